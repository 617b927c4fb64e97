//! `show`: what a player's words find, and the amendment that it offers. A unit test pastes every amendment.

use insta::assert_snapshot;
use rankfile::Rules;
use serde_json::Value;

use crate::support::TestDir;

const EDITIONS: &str = "whfb6 whfb8 old_world";

/// The rulesets to ask, a query, and its best match.
const QUERIES: &[(&str, &str, &str)] = &[
    (EDITIONS, "BSB", "bonus battle_standard"),
    (EDITIONS, "ASF", "fact fighter.always_strikes_first"),
    (EDITIONS, "KB", "special rule killing_blow"),
    (EDITIONS, "Ld", "fact fighter.ld"),
    (EDITIONS, "Ld test", "value unit.passes_on"),
    (EDITIONS, "leadership", "value unit.leadership"),
    (EDITIONS, "ward save", "value fighter.saved_by_ward"),
    (EDITIONS, "armor save", "value fighter.saved_by_armour"),
    (EDITIONS, "saves armour", "value fighter.saved_by_armour"),
    (EDITIONS, "re-roll wounds", "value fighter.wounds"),
    (EDITIONS, "rerolls to wound", "value fighter.wounds"),
    (EDITIONS, "reroll 1s to hit", "value fighter.hits"),
    (EDITIONS, "re-rolling failed ward saves", "value fighter.saved_by_ward"),
    (EDITIONS, "to hit", "value fighter.hits"),
    (EDITIONS, "save modifier", "value fighter.armour_penalty"),
    (EDITIONS, "wound chart", "value wound_chart"),
    (EDITIONS, "rank bonus", "value unit.rank_bonus"),
    (EDITIONS, "max rank bonus", "value unit.rank_bonus"),
    (EDITIONS, "ranks", "bonus ranks"),
    (EDITIONS, "flank", "bonus flank"),
    (EDITIONS, "flank bonus", "bonus flank"),
    (EDITIONS, "standard bearer", "bonus standard"),
    (EDITIONS, "combat res", "value side.wins"),
    (EDITIONS, "pursuit distance", "value unit.pursuit_roll"),
    (EDITIONS, "flee distance", "value unit.flee_roll"),
    (EDITIONS, "strike order", "value fighter.strike_order"),
    ("whfb6 whfb8", "great weapon", "value fighter.weapon_strength"),
    ("whfb6 whfb8", "break test", "value unit.passes_break_test"),
    ("whfb6 whfb8", "reroll break tests", "value unit.passes_break_test"),
    ("old_world", "break test", "value unit.break_roll"),
    ("whfb8 old_world", "stomps", "special rule stomps"),
    ("whfb8", "charging bonus", "bonus charge"),
    ("whfb6", "outnumbered", "bonus outnumber"),
    ("sovl", "rear bonus", "bonus rear"),
    ("sovl", "save chart", "table save_chart"),
    ("sovl", "heavy armour", "fact fighter.heavy_armor"),
];

fn show(rules: &Rules, query: &str) -> Value {
    serde_json::to_value(rules.show(query).unwrap()).unwrap()
}

fn heading(shown: &Value) -> String {
    format!("{} {}", shown["kind"].as_str().unwrap_or_default(), shown["name"].as_str().unwrap_or_default())
}

fn pack(game: &str, body: &str) -> String {
    format!("ruleset x\nextends {game}\n{body}\n")
}

#[test]
fn a_players_words_find_the_rule() {
    let mut misses = Vec::new();
    for game in ["whfb6", "whfb8", "old_world", "sovl"] {
        let rules = Rules::shipped(game).unwrap();
        for (_, query, expected) in QUERIES.iter().filter(|(games, ..)| games.contains(game)) {
            let shown = show(&rules, query);
            let best = heading(&shown["best"]);
            if best != *expected
                || ![&shown["definitions"][0], &shown["groups"][0]].map(heading).contains(&best)
            {
                misses.push(format!("{game}: \"{query}\" finds {best}"));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

const GAME: &str = r#"
ruleset game
fact unit.rows "Rows": number = 1
fact unit.drilled "Close order drill": flag = no
value unit.depth "Depth bonus" {
  gives unit.rows because "{unit.rows} rows"
  cap: at most 3 because "no more than 3 count"
  pikes: plus 1
  more: gives previous + 1
}
amend value unit.depth { replace cap: at most previous + 1 when unit.drilled }
value unit.holds "Nerve test" {
  let natural = d6
  gives natural >= 4
}
table worth(rows, drilled) "Worth of rows" {
       | yes | no
  1..2 | 2   | 1
  3..  | 4+  | -
}
bonus depth for best unit { gives unit.depth }
optional house rule ours { amend value unit.depth { extra: plus 1 } }
house rule our_holds { amend value unit.depth { extra: plus 2 } }
"#;

#[test]
fn the_amendment_fits_the_match_and_the_words() {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME);
    for words in
        ["depth bonuses", "pike depth", "re-roll nerve", "reroll 1s nerv test", "worth chart", "COD", "ours"]
    {
        dir.run(&format!("rankfile show game.rules {words}"));
        let mut check = TestDir::new();
        let amendment = check.file("game.rules", GAME).json(&format!("rankfile show game.rules {words}"));
        check.file("x.rules", &pack("\"game.rules\"", amendment["amendment"].as_str().unwrap()));
        assert_eq!(check.run("rankfile check x.rules").status, 0, "{}", check.transcript());
    }
    dir.run("rankfile show game.rules rows --without our_holds --with ours");
    assert_snapshot!(dir.transcript());
}
