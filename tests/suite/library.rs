//! The library's facade, used only through its public API.

mod manual;

use std::sync::{Arc, Mutex};

use rankfile::{
    Book, BookOptions, Bundle, ChangeAction, CheckReport, CombatBuilder, CombatFile, Diagnostics,
    DiffOptions, DiffReport, FighterBuilder, Options, Rules, Selection, ShowReport, Source, TestOptions,
    TestReport, UnitBuilder,
};
use serde::Serialize;

use crate::small_game::exercise::{COMBAT, GAME};
use crate::small_game::{self, pack};
use crate::support::TestDir;

const PAGE: &str = include_str!("../../docs/library.md");

/// A change to the small game, for tests of `diff`. A diff of shipped rules runs all their examples, which is slow.
const LUCK: &str = r#"
house rule luck "Luck" {
  fact unit.lucky "Lucky": flag = no
  bonus luck "Luck" for best unit {
    gives 1
    held: only if unit.lucky
  }
  example "Luck is worth a point" {
    side Blue { unit Guards { lucky: yes } }
    side Red { unit Raiders {} }
    expect Blue.points.luck is 1
  }
}
"#;

/// Returns the text of the first fenced block in a language.
fn code_block<'a>(markdown: &'a str, language: &str) -> &'a str {
    let (_, rest) = markdown.split_once(&format!("```{language}")).unwrap();
    let (_, body) = rest.split_once('\n').unwrap();
    body.split_once("\n```").unwrap().0
}

/// The pack that the manual's examples use.
fn club_text() -> &'static str {
    code_block(PAGE, "rules")
}

fn load(selection: &Selection, text: &str) -> Rules {
    Rules::load(selection, &vec![Source::new("club.rules", text)]).unwrap()
}

fn club() -> Rules {
    load(&Selection::new(["club.rules"]), club_text())
}

/// Returns the small game, without the lucky pack and with it.
fn game_and_lucky() -> [Rules; 2] {
    let files = vec![Source::new("game.rules", GAME), Source::new("lucky.rules", pack("lucky", LUCK))];
    ["game.rules", "lucky.rules"].map(|name| Rules::load(&Selection::new([name]), &files).unwrap())
}

/// Returns a folder with all those files, for the command.
fn test_dir() -> TestDir {
    let mut dir = small_game::game_dir();
    dir.file("club.rules", club_text()).file("lucky.rules", &pack("lucky", LUCK));
    dir
}

fn codes(diagnostics: &Diagnostics) -> Vec<&'static str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code()).collect()
}

fn json(result: &impl Serialize) -> String {
    serde_json::to_string(result).unwrap() + "\n"
}

fn diff_options(tries: usize) -> DiffOptions {
    let mut options = DiffOptions::default();
    options.tries = tries;
    options
}

fn assert_matches_command(report: &(impl Serialize + ToString), command: &str) {
    let mut dir = test_dir();
    assert_eq!(report.to_string(), dir.run(command).stdout, "{command}");
    assert_eq!(json(report), dir.run(&format!("{command} --format json")).stdout, "{command}");
}

#[test]
fn reports_have_the_text_and_json_of_their_commands() {
    let rules = club();
    let files = vec![Source::new("club.rules", club_text())];
    assert_matches_command(&Selection::new(["club.rules"]).check(&files), "rankfile check club.rules");
    assert_matches_command(&rules.check(), "rankfile check club.rules");
    assert_matches_command(&rules.show("Rank Bonus").unwrap(), "rankfile show club.rules rank bonus");

    let mut report = rules.test(&TestOptions::default());
    assert_matches_command(&report, "rankfile test club.rules");
    report.add_coverage(&TestOptions::default()).unwrap();
    assert_matches_command(&report, "rankfile test club.rules --coverage");
}

#[test]
fn a_diff_is_the_commands() {
    let [old, new] = game_and_lucky();
    let mut report = old.diff(&new, &diff_options(40));
    let file = CombatFile::read(&Source::new("three.toml", COMBAT)).unwrap();
    report.add_combat("three.toml", &file, &Options::default()).unwrap();
    let command = "rankfile diff game.rules lucky.rules three.toml --tries 40";
    assert_matches_command(&report, command);
    assert_eq!(report.to_markdown(), test_dir().run(&format!("{command} --format markdown")).stdout);
}

#[test]
fn a_book_and_a_bundle_are_the_commands() {
    let (rules, mut dir) = (club(), test_dir());
    assert_eq!(
        rules.book(&BookOptions::default()).unwrap().text(),
        dir.run("rankfile book club.rules").stdout
    );
    let bundled = dir.run("rankfile bundle club.rules -o all.rules > log && cat all.rules").stdout;
    assert_eq!(rules.bundle().unwrap().text(), bundled);
}

#[test]
fn a_failed_example_carries_its_errors() {
    let rules = load(&Selection::new(["club.rules"]), &club_text().replace("at most 2", "at most 1"));
    let report = rules.test(&TestOptions::default());
    assert!(!report.passed());
    let [failure] = report.failures().collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert_eq!(failure.group.as_deref(), Some("shallow_ranks"));
    assert!(failure.errors.has_errors());
    // `check` runs no example.
    assert!(rules.check().passed());
}

#[test]
fn a_query_that_matches_nothing_is_an_error() {
    assert_eq!(codes(&club().show("zeppelin").unwrap_err()), ["no_match"]);
}

#[test]
fn a_diff_lists_its_changes_in_either_direction() {
    let [old, new] = game_and_lucky();
    let report = old.diff(&new, &diff_options(40));
    assert_eq!(report.changed_example_titles().collect::<Vec<_>>(), ["Luck is worth a point"]);
    let found = CombatFile::read(&report.found_combat().unwrap()).unwrap();
    assert!(new.combat(&found).is_ok());

    let reversed = new.diff(&old, &diff_options(0));
    let changes: Vec<_> =
        reversed.changes().map(|change| (change.action(), change.kind(), change.name())).collect();
    assert_eq!(changes, [(ChangeAction::Dropped, "house rule", "luck")]);
    assert!(reversed.found_combat().is_none());
}

#[test]
fn a_diff_reports_its_progress_to_the_end() {
    let reported = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&reported);
    let mut options = diff_options(0);
    options.progress = Some(Arc::new(move |done| log.lock().unwrap().push(done)));
    let [old, new] = game_and_lucky();
    old.diff(&new, &options);
    let reported = reported.lock().unwrap();
    assert!(reported.iter().all(|done| (0.0..=1.0).contains(done)));
    assert_eq!(reported.last(), Some(&1.0));
}

#[test]
fn a_bundle_loads_as_the_same_rules() {
    let files = vec![
        Source::new("cup.rules", "ruleset cup\nextends \"packs/club.rules\"\n"),
        Source::new("packs/club.rules", club_text()),
    ];
    let rules = Rules::load(&Selection::new(["cup.rules"]), &files).unwrap();
    let bundle = rules.bundle().unwrap();
    assert_eq!(bundle.file_names().collect::<Vec<_>>(), ["cup.rules", "packs/club.rules"]);
    let reloaded = load(&Selection::new(["club.rules"]), bundle.text());
    assert_eq!(reloaded.identity().fingerprint, rules.identity().fingerprint);
}

#[test]
fn shipped_or_switched_rules_cannot_be_bundled() {
    assert_eq!(codes(&Rules::shipped("whfb6").unwrap().bundle().unwrap_err()), ["shipped"]);
    let switched = load(&Selection::new(["club.rules"]).without("shallow_ranks"), club_text());
    assert_eq!(codes(&switched.bundle().unwrap_err()), ["bad_bundle"]);
}

fn resolve(file: &CombatFile) -> Result<String, Diagnostics> {
    Ok(club().combat(file)?.resolve(&Options::default())?.to_string())
}

#[test]
fn a_built_combat_means_what_its_file_does() {
    let knights = UnitBuilder::new("Knights", "Empire")
        .set("models", 4)
        .set("Models", 6_usize)
        .set("special", ["standard", "musician"])
        .set("save", "1+")
        .fighter(FighterBuilder::new("Preceptor").set("role", "champion").set_for("aims", "Boss", 1));
    let orcs = UnitBuilder::new("Black Orcs", "Orcs & Goblins")
        .set("models", 20)
        .set("width", 5)
        .set("wounds taken", 3)
        .set_for("engages", "knights", "rear")
        .set_for("engages", "Knights", "flank")
        .fighter(FighterBuilder::new("Boss").set("role", "champion"));
    let builder = CombatFile::builder()
        .unit(knights)
        .unit(orcs)
        .set("title", String::from("At the ford"))
        .set_on_side("Orcs & Goblins", "won_roll_off", true);
    let toml = builder.to_toml();
    let result = resolve(&builder.build().unwrap()).unwrap();
    assert_eq!(
        test_dir().file("ford.toml", &toml).run("rankfile resolve ford.toml --rules club.rules").stdout,
        result
    );
    insta::assert_snapshot!(toml);
}

#[test]
fn a_built_combat_keeps_any_name() {
    for name in ["Grimgor's \"Immortulz\"", "“Da Boyz”", "a\\b # c", "[unit]", "Skull = 3"] {
        let attackers = UnitBuilder::new("Knights", "Empire").set_for("engages", name, "flank");
        let file = CombatFile::builder().unit(UnitBuilder::new(name, name)).unit(attackers).build().unwrap();
        let result = club().combat(&file).unwrap().resolve(&Options::default()).unwrap();
        assert_eq!(result.heading.engagements[0].attacks, name);
    }
}

#[test]
fn mistakes_in_a_built_combat_quote_its_toml() {
    assert!(CombatFile::builder().build().is_err());
    let builder = CombatFile::builder()
        .unit(UnitBuilder::new("Knights", "Empire").set("modles", 5))
        .unit(UnitBuilder::new("Orcs", "Greenskins").set("models", "many"));
    let errors = resolve(&builder.build().unwrap()).unwrap_err();
    insta::assert_snapshot!(format!("{}\n{}", builder.to_toml(), errors.render(100, false)));
}

/// Losing one of these traits would break a program that uses the library.
#[test]
fn results_can_go_to_other_threads() {
    fn is_shareable<T: Send + Sync + std::fmt::Debug>() {}
    is_shareable::<(CheckReport, TestReport, ShowReport, DiffReport, Book, Bundle)>();
    is_shareable::<(TestOptions, DiffOptions, BookOptions, CombatBuilder)>();
}
