//! The rulebook for players.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::{ROOT, TestDir, redact};

const GAME: &str = r#"
ruleset game "Skirmish"
choice kind "Kind" = foot, horse, beast
fact unit.kind "Kind": kind = foot
fact unit.models "Models": number 1..20 = 5
fact unit.banner "Carries a banner": flag = no
fact unit.cover "In cover": flag = no
outcome unit.hurt "Wounds taken": number = 0
outcome unit.routed "Routed": flag = no
table weight(kind) "Weight" {
  foot      | 1
  otherwise | 2
}
value chart(attack: number, defence: number) "To hit chart" { gives 4 + defence - attack  at least 2 }
value unit.left "Models left" = unit.models - unit.hurt
value unit.hits(foe: unit) "Hits an enemy" {
  let needed = chart(weight(unit.kind), weight(foe.kind))
  gives d6 >= needed because "{needed}+"
}
value unit.steady "Steady" { alive: only if unit.left > 0  light: unless unit.kind in [horse, beast] }
bonus wounds "Wounds" = sum(u.hurt for u in enemy.units)
bonus mass "Mass" for best unit {
  text "A point for every two models, up to 3."
  source "Page 4"
  gives (unit.left at start) / 2
  cap: at most 3 because "no more than 3 count"
  order: only if unit.steady
}
tiebreak banner "Banner" { gives 1  only if any(u in side.units where u.banner and not u.cover) }
step strike "Strike" for each unit, foe in enemy.units by unit.models {
  at the table
  add count(roll(unit.left, unit.hits(foe))) to foe.hurt
}
step rout "Rout" for each unit { only if side.loses  set unit.routed to d6 <= side.margin }
sequence { strike, score, rout }
next unit.models = unit.left
forbid hidden_horse "no" for each unit when unit.cover and unit.kind is not foot
house rule tough "Tough beasts" { amend step rout { unless unit.kind is beast } }
"#;
const CLUB: &str = r#"
ruleset club "Club night"
version "2"
extends "game.rules"
withdraw tough
house rule deep "Deep blocks" {
  reason "Size should count."
  amend bonus mass { replace cap: at most 4  drop order when unit.banner }
  amend fact unit.models: number 1..30
  amend table weight { beast | 3 }
  remove tiebreak banner
  example "Ten against five" {
    side Red { unit Spears { models: 10, banner: yes } }
    side Blue { unit Axes { hurt: 1 } }
    expect Red.points.mass is 4 and not Spears.routed
    expect chance(Axes.routed) is 1 in 2
  }
}
ruling cover_stays "Cover lasts" { question "Is `cover` lost?" answer "No." source "FAQ 1" }
optional house rule rally "Rallying" {
  step rally "Rally" for each unit { set unit.routed to no when unit.banner }
  amend sequence { insert rally after rout }
  odds example "Two lone models" {
    side Red { unit Spears { models: 1 } }
    side Blue { unit Axes { models: 1 } }
    expect average(Axes.hurt) is 1/2
  }
}
"#;

/// Converts HTML to plain text, with a line for each block element.
fn plain_text(page: &str) -> String {
    static REPLACEMENTS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
        [
            (r"(?s)^.*<body>|<!--.*", ""),
            ("<h2>", "\n\n## "),
            ("<h[1345]>", "\n# "),
            (r"<(li|p|tr|dt)\b[^>]*>", "\n  "),
            ("</(td|th|dt)>|<small>", " | "),
            ("<[^>]*>", ""),
            (r"(?m) +$", ""),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
    });
    REPLACEMENTS
        .iter()
        .fold(page.to_owned(), |text, (pattern, with)| pattern.replace_all(&text, *with).into_owned())
}

fn first_captures(pattern: &Regex, text: &str) -> Vec<String> {
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn club_dir() -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME).file("club.rules", CLUB);
    dir
}

/// Returns a book as Markdown.
fn book(dir: &mut TestDir, arguments: &str) -> String {
    let output = dir.run(&format!("rankfile book {arguments} --format markdown"));
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

#[test]
fn a_pack_in_plain_words() {
    let mut dir = club_dir();
    let fingerprint =
        dir.json("rankfile show club.rules")["rules"]["fingerprint"].as_str().unwrap()[..8].to_owned();
    let text = book(&mut dir, "club.rules").replace(&fingerprint, "FINGERPRINT");
    insta::assert_snapshot!(redact(&format!("{GAME}{CLUB}{text}")));
    let page = dir.run("rankfile book club.rules").stdout;
    assert_eq!(
        dir.run("rankfile bundle club.rules -o one.rules >/dev/null && rankfile book one.rules").stdout,
        page
    );
}

#[test]
fn a_switch_is_a_change() {
    let text = book(&mut club_dir(), "club.rules --with rally --without deep");
    assert!(text.contains("**With:** Rallying") && text.contains("“Rally” comes after “Rout”."), "{text}");
    assert!(!text.contains("more than 4"), "{text}");
    assert!(!book(&mut club_dir(), "club.rules").contains("Rally"));
}

#[test]
fn changes_are_measured_from_the_game_and_credited_to_each_pack() {
    let mut dir = club_dir();
    dir.file("a.rules", "ruleset a extends \"game.rules\" amend bonus mass { replace cap: at most 5 }");
    dir.file(
        "b.rules",
        "ruleset b extends \"game.rules\" amend bonus mass { replace cap: at most 6 times 2 }",
    );
    dir.file(
        "c.rules",
        "ruleset c extends \"a.rules\", \"b.rules\" amend bonus mass { replace cap: at most 7 }",
    );
    let text = book(&mut dir, "c.rules --changes");
    for part in
        ["Changes from Skirmish", "Multiply by 2.", "*From “B”.*", "never more than 7.", "*From “C”.*"]
    {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert!(!text.contains("more than 5") && !text.contains("The round"), "{text}");
}

#[test]
fn a_shadowed_chart_keeps_its_own_cells() {
    let rules = |header: &str, whose: &str, figure: u32, note: &str| {
        format!(
            r#"{header}
table morale(rank) "{whose} table" {{
  {note}
  ..1 | {figure}1
  2.. | {figure}2
}}
value nerve(rank: number) "{whose} value" = {figure}00 + rank {{ {note} }}
bonus {whose} = morale(count(side.units)) + nerve(count(side.units))"#
        )
    };
    let mut dir = TestDir::new();
    dir.file("league.rules", &rules("ruleset league", "League", 5, r#"since "2""#));
    dir.file("club.rules", &rules(r#"ruleset club extends "league.rules""#, "Club", 7, ""));
    let text = book(&mut dir, "club.rules").split_whitespace().collect::<Vec<_>>().join(" ");
    for (title, rows) in [
        ("League table", "| 1 or less | 51 | | 2 or more | 52 |"),
        ("League value", "| 1 | 501 | | 2 | 502 |"),
        ("Club table", "| 1 or less | 71 | | 2 or more | 72 |"),
        ("Club value", "| 1 | 701 | | 2 | 702 |"),
    ] {
        let chart = format!("# {title} | Rank | Result | |---|---| {rows}");
        assert!(text.contains(&chart), "{chart} is not in {text}");
    }
}

#[test]
fn each_shipped_book_is_whole_and_in_its_authors_words() {
    static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" id="([^"]*)""#).unwrap());
    static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?:href|src)="([^"]*)""#).unwrap());
    static LINE_WITH_CODE: LazyLock<Regex> = LazyLock::new(|| {
        let code = r"[a-z]_[a-z]|\b(?:unit|side|fighter)\.[a-z]|[`{}\[\]…*]|&[lg]t;|Worded from its clauses";
        Regex::new(&format!("(?m)^(.*(?:{code}).*)$")).unwrap()
    });
    for rules in ["whfb4", "whfb4_faq", "whfb6", "whfb6_faq", "whfb7", "whfb8", "old_world", "wap3", "sovl"] {
        let mut dir = TestDir::new();
        let output = dir.run(&format!("rankfile book {rules}"));
        assert_eq!((output.status, output.stderr.as_str()), (0, ""));
        let ids = first_captures(&ID, &output.stdout);
        assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
        for link in first_captures(&LINK, &output.stdout) {
            assert!(link.strip_prefix('#').is_some_and(|id| ids.iter().any(|it| it == id)), "{link}");
        }
        let text = plain_text(&output.stdout);
        let code = first_captures(&LINE_WITH_CODE, &text);
        assert_eq!(code.into_iter().filter(|line| !line.contains("://")).collect::<Vec<_>>(), [""; 0]);
        assert!(output.stdout.matches(r#"class="card""#).count() >= 3, "{rules} has too few examples");

        // Every ruling that is on is told, and no group that is off.
        for group in dir.json(&format!("rankfile show {rules}"))["groups"].as_array().unwrap() {
            if let Some(answer) =
                group["notes"]["answer"].as_str().filter(|it| it.len() > 30 && !it.contains(['`', '&']))
            {
                assert_eq!(text.contains(answer), group["on"] == true, "{rules}: {}", group["name"]);
            }
        }
        if rules == "whfb8" {
            let words = text.split_whitespace().filter(|word| *word != "|").count();
            assert!(words < 8_000, "{words}");
            assert!(!text.contains("outnumber") && !text.contains("unit strength"));
        }
    }
}

#[test]
fn each_cookbook_pack_has_words_for_players() {
    let output = TestDir::new().run(&format!("rankfile check {ROOT}/rules/house/*.rules"));
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn the_sheet_tells_of_a_change_beside_all_that_it_contradicts() {
    let mut dir = TestDir::new();
    dir.file(
        "league.rules",
        r#"ruleset league extends old_world, house/deep_infantry
           house rule nerve { text "Defeat costs {cap} at most."  amend value unit.break_penalty { cap: at most 3 } }"#,
    );
    let text = book(&mut dir, "league.rules");
    let after = |start: &str, end: &str| text.split_once(start).unwrap().1.split_once(end).unwrap().0;
    assert!(after("### Highest rank bonus", "###").contains("count up to 3 extra ranks"), "{text}");
    assert!(after("**Break tests.**", "\n## ").contains("Defeat costs 3 at most."), "{text}");
    assert!(after("### Deep infantry", "Regular").contains("**Was:** Extra ranks:"), "{text}");
    assert!(after("### Nerve", "Defeat").contains("**Was:** Break tests:"), "{text}");
}

const WORDED: &str = r#"
ruleset worded
fact unit.models: number = 5
fact unit.tired "Is tired": flag = no
value deep = 4
value unit.depth = unit.models / deep
bonus ranks "Ranks" for best unit {
  text "One for each {deep: model|models}, up to {cap}."
  gives unit.depth
  cap: at most 3
}
bonus drill "Drill" for best unit { text "Drill is worth {base}, or {ranks.cap} at most."  gives 1 }
special rule weary "Weary" { text "The tired lose {tired}."  amend bonus ranks { tired: minus 1 when unit.tired } }
step tally { quiet }
sequence { tally, score }
"#;

/// Returns the chapter on the round, and the codes of the warnings from `check`.
fn amended(amendment: &str) -> (String, Vec<String>) {
    let mut dir = TestDir::new();
    dir.file("worded.rules", WORDED)
        .file("pack.rules", &format!("ruleset pack extends \"worded.rules\"\n{amendment}"));
    let found = dir.json("rankfile check pack.rules")["diagnostics"].clone();
    let codes = found.as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().to_owned());
    (book(&mut dir, "pack.rules").split_once("\n## The round").unwrap().1.to_owned(), codes.collect())
}

#[test]
fn words_never_go_stale() {
    // Each case has an amendment, what the round must then say, and whether `check` warns.
    let cases: [(&str, &[&str], bool); 12] = [
        ("", &["One for each 4 models, up to 3.", "The tired lose 1."], false),
        ("amend bonus ranks { replace cap: at most 5 }", &["up to 5.", "or 5 at most"], false),
        ("amend value deep = 1", &["One for each 1 model,"], false),
        ("amend bonus ranks { replace tired: minus 2 when unit.tired }", &["The tired lose 2."], false),
        (
            "amend bonus ranks { text \"Deep is {twice} times as good.\" twice: times 2 }",
            &["Deep is 2 times"],
            false,
        ),
        (
            "house rule h { text \"No limit.\" amend bonus ranks { drop cap } }",
            &[
                "up to 3.\n\n> **H (house rule).** No limit.",
                "or 3 at most.\n\n> **H (house rule).** No limit.",
            ],
            false,
        ),
        ("amend bonus ranks { drop cap }", &["This no longer holds: “It is never more than 3.”"], true),
        (
            "amend bonus ranks { replace cap: at most 5 when unit.tired }",
            &["up to 3.", "never more than 5."],
            true,
        ),
        ("amend value unit.depth { plus 1 }", &["up to 3.\n\n> **Pack.** **Depth:** Add 1."], true),
        (
            "amend value unit.depth { text \"Depth counts double.\" times 2 }",
            &["up to 3.\n\n> **Pack.** Depth counts double."],
            false,
        ),
        (
            "house rule h { text \"Nobody tires.\" amend bonus ranks { drop tired } }",
            &["The tired lose 1.\n\n> **H (house rule).** Nobody tires."],
            false,
        ),
        ("withdraw weary", &["> **Withdrawn:** Weary."], false),
    ];
    for (amendment, parts, is_warned) in cases {
        let (round, codes) = amended(amendment);
        for part in parts {
            assert!(round.contains(part), "{amendment}: {part} is not in {round}");
        }
        assert_eq!(codes, Vec::from_iter(is_warned.then_some("stale_text")), "{amendment}");
        assert!(!round.contains("Tally"), "{round}");
    }
}

#[test]
fn a_rule_is_told_where_its_author_says() {
    let (round, codes) = amended(
        r#"amend special rule weary "Worn out" { text "Fatigue costs {tired}."  under "drill" }
           ruling also { answer "Even uphill."  under "weary" }"#,
    );
    let drill = round.split_once("#### Drill").unwrap().1;
    assert!(drill.contains("**Worn out.** Fatigue costs 1.") && drill.contains("Even uphill."), "{round}");
    assert!(!round.contains("Special rules") && codes.is_empty(), "{round}");
}

#[test]
fn an_option_may_be_called_as_a_mark_is() {
    let rules = "ruleset a choice rarity = common, quiet\ntable worth(rarity) {\n  quiet\n  common | 1\n  quiet | 2\n}\n\
        example \"E\" { side A { unit A {} } side B { unit B {} } expect worth(common) + worth(quiet) is 3 }";
    let mut dir = TestDir::new();
    assert_eq!(dir.file("a.rules", rules).run("rankfile test a.rules").status, 0);
    assert!(!book(&mut dir, "a.rules").contains("| Rarity"));
}

#[test]
fn mistakes_in_the_words_are_explained() {
    let mut dir = TestDir::new();
    dir.file("worded.rules", WORDED).file(
        "pack.rules",
        r#"ruleset pack extends "worded.rules"
house rule a { text "Up to {caps}, or {3} {not a name}."  under "rank" }
house rule b { amend bonus drill for each unit  amend bonus ranks for each unit }
"#,
    );
    dir.file(
        "wrong.rules",
        "ruleset wrong extends \"worded.rules\"\nhouse rule a { once }\namend special rule wary { since \"2\" }\n",
    );
    dir.run("rankfile check pack.rules wrong.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn text_stays_text() {
    let evil = "<script>\u{1b}[0m</style>&";
    let quoted = Regex::new(r#""[A-Z][^"]*""#).unwrap();
    let mut dir = TestDir::new();
    for (name, text) in [("game.rules", GAME), ("club.rules", CLUB)] {
        let text = quoted.replace_all(text, |old: &regex::Captures<'_>| format!("\"{evil} {}", &old[0][1..]));
        dir.unrecorded_file(name, text.replace("Spears", &format!("\"{evil}\"")));
    }
    dir.run("rankfile book club.rules -o club.html");
    let page = std::fs::read_to_string(dir.path().join("club.html")).unwrap();
    assert!(page.matches("&lt;script&gt;").count() > 30 && page.contains("Worked examples"));
    let markdown = book(&mut dir, "club.rules");
    assert!(markdown.contains("&lt;script>") && !markdown.contains(['<', '\u{1b}']));
    assert!(!page.contains("<script") && !page.contains('\u{1b}') && page.matches("</style>").count() == 1);
}

#[test]
fn deep_nesting_is_cut_short() {
    let sum = (0..40).fold("1".to_owned(), |inner, _| format!("sum({inner} for u in side.units)"));
    let output = TestDir::new()
        .file("deep.rules", &format!("ruleset deep bonus deep = {sum}"))
        .run("rankfile book deep.rules");
    assert!(output.status == 0 && output.stdout.contains('…'), "{}", output.stderr);
}

#[test]
fn nothing_is_lost_or_untrue() {
    let mut dir = TestDir::new();
    let example = r#"example "Wrong" { side A { unit A {} } side B { unit B {} } expect A.side.wins }"#;
    dir.file("club.rules", &format!("ruleset club\n{example}"));
    dir.run("rankfile book club.rules -o club.rules 2>&1 | tail -4");
    dir.run("rankfile book club.rules -o club.html --format json; grep -c Wrong club.html");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_withdrawn_army_rule_is_on_the_page_of_changes() {
    let mut dir = TestDir::new();
    dir.file("club.rules", "ruleset club extends whfb6\nwithdraw common_banner");
    let page = dir.run("rankfile book club.rules --changes -o club.md && cat club.md").stdout;
    assert!(page.contains("### War Banner\n\n**Now:** It is withdrawn."), "{page}");
}
