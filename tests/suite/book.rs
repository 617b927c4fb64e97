//! The rulebook for players.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::{TestDir, redact};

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
            (r"(?s)^.*<body>", ""),
            ("<h2>", "\n\n## "),
            ("<h[134]>", "\n# "),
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

#[test]
fn a_pack_in_plain_words() {
    let mut dir = club_dir();
    dir.run("rankfile book club.rules -o club.html");
    let page = std::fs::read_to_string(dir.path().join("club.html")).unwrap();
    let fingerprint =
        &dir.json("rankfile show club.rules")["rules"]["fingerprint"].as_str().unwrap()[..8].to_owned();
    insta::assert_snapshot!(redact(&format!(
        "{GAME}{CLUB}{}",
        plain_text(&page).replace(fingerprint, "FINGERPRINT")
    )));
    assert_eq!(
        dir.run("rankfile bundle club.rules -o one.rules >/dev/null && rankfile book one.rules").stdout,
        page
    );
}

#[test]
fn a_switch_is_a_change() {
    let text = plain_text(&club_dir().run("rankfile book club.rules --with rally --without deep").stdout);
    assert!(text.contains("With | Rallying") && text.contains("Rally comes after Rout."), "{text}");
    assert!(!text.contains("Optional rules") && !text.contains("more than 4"), "{text}");
}

#[test]
fn a_pack_that_reconciles_its_bases_has_a_book() {
    let mut dir = club_dir();
    dir.file("a.rules", "ruleset a extends \"game.rules\" amend bonus mass { replace cap: at most 5 }");
    dir.file("b.rules", "ruleset b extends \"game.rules\" amend bonus mass { replace cap: at most 6 }");
    dir.file(
        "c.rules",
        "ruleset c extends \"a.rules\", \"b.rules\" amend bonus mass { replace cap: at most 7 }",
    );
    let text = plain_text(&dir.run("rankfile book c.rules").stdout);
    assert!(text.contains("Built on | A") && text.contains("Now It is never more than 7."), "{text}");
}

#[test]
fn a_shadowed_chart_keeps_its_own_cells_and_links() {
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
    let page = dir.run("rankfile book club.rules").stdout;
    let text = plain_text(&page).split_whitespace().collect::<Vec<_>>().join(" ");
    for chart in [
        "# League table Rank | Result | 1 or less | 51 | 2 or more | 52 |",
        "# League value Rank | Result | 1 | 501 | 2 | 502 |",
        "# Club table New Rank | Result | 1 or less | 71 | 2 or more | 72 |",
        "# Club value New Rank | Result | 1 | 701 | 2 | 702 |",
    ] {
        assert!(text.contains(chart), "{chart} is not in {text}");
    }
    let link = Regex::new(r##"href="#(table-[^"]*)">(?i:league) table"##).unwrap();
    assert_eq!(first_captures(&link, &page), ["table-morale-shadowed"]);
    assert_eq!(page.matches(r#"id="table-morale-shadowed""#).count(), 1);
}

#[test]
fn the_shipped_books_are_whole() {
    static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" id="([^"]*)""#).unwrap());
    static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?:href|src)="([^"]*)""#).unwrap());
    static LINE_WITH_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(.*(?:[a-z]_[a-z]|\b(?:unit|side|fighter)\.[a-z]|[`{}\[\]…*]|&[lg]t;).*)$").unwrap()
    });
    for rules in ["whfb6_faq", "whfb4_faq"] {
        let output = TestDir::new().run(&format!("rankfile book {rules}"));
        assert_eq!((output.status, output.stderr.as_str()), (0, ""));
        let ids = first_captures(&ID, &output.stdout);
        assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
        for link in first_captures(&LINK, &output.stdout) {
            assert!(link.strip_prefix('#').is_some_and(|id| ids.iter().any(|it| it == id)), "{link}");
        }
        let code = first_captures(&LINE_WITH_CODE, &plain_text(&output.stdout));
        assert_eq!(code.into_iter().filter(|line| !line.contains("://")).collect::<Vec<_>>(), [""; 0]);
    }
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
    assert!(page.matches("&lt;script&gt;").count() > 50 && page.contains("Worked examples"));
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
