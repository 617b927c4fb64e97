//! Who holds the field, how a fight ends, and games that keep no score.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::round::{DUEL, PAIR, assert_near, pair_dir};
use crate::support::TestDir;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The chance that the combat ends with either side holding the field or with neither, or goes on.
fn total_chance(odds: &Value) -> f64 {
    let prevails: f64 = odds["prevails"].as_object().unwrap().values().map(number).sum();
    prevails + number(&odds["parted"]) + number(&odds["undecided"])
}

#[test]
fn equals_who_strike_at_once_may_both_fall() {
    // In a round each falls alone 2 times in 9, and both fall once.
    let mut dir = pair_dir(DUEL);
    let odds = dir.json("rankfile odds pair.toml --finish");
    assert_near(&odds["prevails"]["Blue"], 2.0 / 5.0);
    assert_near(&odds["parted"], 1.0 / 5.0);
    assert_near(&odds["endings"][2]["prevails"]["Red"], 16.0 / 81.0 * 2.0 / 9.0);
    assert_near(&odds["endings"][2]["undecided"], 64.0 / 729.0);
    assert_near(&odds["left"]["sides"]["Blue"]["units"]["Ants"]["average"], 2.0 / 5.0);
    let one = dir.json("rankfile odds pair.toml");
    assert_near(&one["prevails"]["Blue"], 2.0 / 9.0);
    assert_near(&one["parted"], 1.0 / 9.0);
    assert_near(&total_chance(&one).into(), 1.0);
}

#[test]
fn the_rules_say_who_holds_the_field_and_what_is_left() {
    let mut dir = pair_dir(&format!(
        "{DUEL}
        fact side.defends: flag = no
        amend value side.prevails {{ drop stays when side.defends }}
        amend value unit.left_at_end \"Lives left\" = unit.lives - unit.hits"
    ));
    dir.file("pair.toml", &format!("{PAIR}side.Red.defends = true"));
    let odds = dir.json("rankfile odds pair.toml --finish");
    assert_near(&odds["prevails"]["Red"], 3.0 / 5.0);
    assert_near(&odds["parted"], 0.0);
    dir.file("pair.toml", &PAIR.replace("\" }", "\", lives = 9 }"));
    let left = &dir.json("rankfile odds pair.toml --rounds 3")["left"];
    assert_eq!((&left["title"], &left["sides"]["Red"]["start"]), (&json!("Lives left"), &json!(9)));
    assert_near(&left["sides"]["Red"]["average"], 8.0);
}

#[test]
fn the_first_round_is_counted_once_when_later_ones_begin_alike() {
    let rules = DUEL.replace("next unit.lives = unit.lives - unit.hits", "");
    // The second question has too many answers for exact odds.
    for (more, error) in [("", 1e-11), ("--ask 'max(roll(4, d1000))'", 0.01)] {
        let odds = pair_dir(&rules).json(&format!("rankfile odds pair.toml --rounds 4 {more}"));
        assert_eq!(odds["method"] == "exact", more.is_empty());
        for (found, wanted) in
            [(&odds["wins"]["Blue"], 2.0), (&odds["draw"], 5.0), (&odds["scores"]["Red"], 3.0)]
        {
            assert!((number(found) - wanted / 9.0).abs() < error, "{found} is not {wanted} in 9");
        }
    }
}

#[test]
fn in_the_old_world_a_loser_that_is_followed_fights_on() {
    let odds = TestDir::new().json("rankfile odds examples/blocks.toml --rules old_world");
    let fates = &odds["chances"]["Halberdiers"];
    assert!(number(&fates["gave_ground"]) > 0.1);
    assert_near(&odds["prevails"]["Orcs & Goblins"], number(&fates["broken"]) + number(&fates["got_clear"]));
    assert_near(&total_chance(&odds).into(), 1.0);
}

#[test]
fn the_answer_comes_first() {
    let mut dir = TestDir::new();
    dir.run("rankfile odds examples/blocks.toml --finish");
    dir.run("rankfile odds examples/figure-2.toml --rounds 2 2> /dev/null | head -22");
    dir.run("rankfile odds examples/blocks.toml --finish --compare old_world | head -16");
    dir.run(
        "rankfile diff whfb6 house/step_up examples/blocks.toml --finish --tries 0 | sed -n '/^Your/,$p'",
    );
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_game_with_no_score_prints_no_score_sheet() {
    let unscored = DUEL.replace("bonus hits", "value side.hits");
    let mut dir = pair_dir(&unscored.replace("score, ", ""));
    let lines = [
        "fight pair.toml --seed 4 --finish",
        "odds pair.toml",
        "odds pair.toml --finish",
        "resolve pair.toml",
    ];
    let printed = lines.map(|line| dir.run(&format!("rankfile {line}")).stdout);
    dir.file("hardy.rules", "ruleset hardy\nextends \"game.rules\"\namend fact unit.lives = 2");
    dir.run("rankfile odds pair.toml --finish --compare hardy.rules");
    dir.run("rankfile diff game.rules hardy.rules pair.toml --tries 0");
    assert_snapshot!(dir.transcript());
    assert!(!dir.run("rankfile book game.rules -o book.html && cat book.html").stdout.contains("the score"));
    let fight = dir.json("rankfile fight pair.toml --seed 4");
    assert_eq!(
        (&fight["rounds"][0]["scored"], &fight["rounds"][0]["steps"][1]["step"]),
        (&json!(false), &json!("count"))
    );

    // A `score` with nothing to add up is no different.
    let mut dir = pair_dir(&unscored);
    for (line, printed) in lines.iter().zip(printed) {
        let body = |text: &str| text.lines().skip(1).collect::<Vec<_>>().join("\n");
        assert_eq!(body(&dir.run(&format!("rankfile {line}")).stdout), body(&printed));
    }
}

#[test]
fn a_game_with_no_score_cannot_read_one() {
    let mut dir = TestDir::new();
    for rules in
        ["bonus luck = 1", "value side.sad = side.loses", "amend value side.wins = no", "step rest { }"]
    {
        let text = format!("ruleset game\nstep wait {{ }}\nsequence {{ wait }}\n{rules}");
        assert_eq!(dir.file("game.rules", &text).run("rankfile check game.rules").status, 1);
    }
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_pack_keeps_a_name_that_its_base_has_gained() {
    let mut dir = TestDir::new();
    let plain = TestDir::new().json("rankfile odds examples/blocks.toml --finish");
    dir.file(
        "old.rules",
        "ruleset old\nextends whfb6\nvalue side.prevails = 5\nfact unit.left_at_end: flag = yes\nnext unit.left_at_end = no\n\
         amend value side.prevails { plus 1 when any(u in side.units where u.left_at_end) }",
    );
    dir.run("rankfile check old.rules");
    assert_snapshot!(dir.transcript());
    let odds =
        dir.json("rankfile odds examples/blocks.toml --finish --rules old.rules --ask Empire.prevails");
    assert_near(&odds["prevails"]["Empire"], number(&plain["prevails"]["Empire"]));
    assert_near(
        &odds["left"]["sides"]["Empire"]["average"],
        number(&plain["left"]["sides"]["Empire"]["average"]),
    );
    assert_near(&odds["answers"][0]["average"], 6.0 - number(&plain["endings"][0]["undecided"]));
    let edits = dir.json("rankfile diff whfb6 old.rules --tries 20")["changes"][0]["edits"].clone();
    assert!(edits.as_array().unwrap().iter().all(|edit| edit["action"] == "added"), "{edits}");
    assert_eq!(dir.run("rankfile book old.rules -o old.html").status, 0);
    // A sibling pack still amends the `side.prevails` of `core`.
    dir.file("new.rules", "ruleset new\nextends whfb6\namend value side.prevails = no");
    assert_near(
        &dir.json("rankfile odds examples/blocks.toml --finish -r old.rules -r new.rules")["parted"],
        1.0,
    );
}
