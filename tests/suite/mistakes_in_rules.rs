//! Diagnostics for broken rules: those that `check` finds, and those that only running a combat finds.

use crate::small_game::{game_dir, pack, snapshots};

fn diagnostics_transcript(command: &str, body: &str) -> String {
    let mut dir = game_dir();
    let output = dir.file("pack.rules", &pack("pack", body)).run(command);
    assert!(
        output.stderr.starts_with("rankfile::") && output.status == i32::from(output.stderr.contains('×')),
        "{}",
        output.stderr
    );
    dir.transcript()
}

snapshots! { |body| diagnostics_transcript("rankfile check pack.rules", body);
    habits_from_other_languages: r#"
// A comment
value a = 1 == 1 && 2 != 3 || !true
value b = 3 ≥ 2 × 1;
value c: 3
value d = 1 <> 2
value e = false
value f = 1 < 2 < 3
"#,
    a_roll_read_at_two_moments: r#"
value unit.surge {
  let total = d6 + unit.size
  gives if d2 is 1 then total at start else total
}
"#,
    unfinished: r#"
value a = (1 +
value b = if yes then 1
value c = [1, 2
step s { add 1 }
bonus to_come
amend value unit.ranks
table t(a)
choice colour
forbid nothing
amend value unit.size { replace at most 3 }
"#,
    unclosed: r#"
value a "No end = 1
house rule first {
  amend value unit.ranks {
    plus 1
}
value b { gives 1 because "{unit.size" }
"#,
    a_brace_too_many: "value c = 1 }",
    every_broken_clause_of_a_declaration: r#"
bonus b for each unit {
  gives 1 +
  fine: plus 1 when unit.banner
  big: plus 1 when unit.size is more than 5
  gievs 2 when unit.drum
}
"#,
    broken_declarations_cause_no_echoes: r#"
house rule broken {
  fact unit.brave: flag = = no
  value sound = nothing_at_all
  choice mood = calm, angry sad
}
amend value unit.ranks { brave: plus plus }
amend value unit.ranks { drop brave }
step rally { set }
amend sequence { insert rally after nerve }
bonus uses for each unit { gives sound when unit.brave and calm is angry and unit.truly_unknown }
"#,
    a_broken_extends_causes_no_echoes: r#"extends whfb 6
amend value unit.rank_bonus { plus unit.extra_ranks }
bonus b = count(u in side.units where u.standard)
"#,
    examples_are_checked_despite_other_mistakes: r#"
amend value unit.rnaks { plus 1 }
example "Bad key" { side A { unit X { modles: 5 } } side B { unit Y {} } }
example "Bad names" {
  side A { unit Spears {} } side B { unit Y {} }
  expect Spaers.size is 1
  expect "The Lost".size is 1
  expect forbid too_wdie
}
example "Copy" like "Bad nmaes" {}
example "Ping" like "Pong" {}
example "Pong" like "Ping" {}
optional ruling off { value never_laid = 1 + yes }
"#,
    misshapen_examples: r#"
example "No sides" { unit X {} }
example "Lone word" { side A { unit X { banner } } }
example "Two words" { side A { unit X { kind: heavy horse } } }
example "No dot" { expect A wins }
example "No chance" { expect chance(yes) is 1 in 0 }
example "Wrong place" { side A { banner: yes, unit X { night: yes } } side B { unit Y {} } }
"#,
    joined_chances: r#"
example "First" { expect chance(d6 > 1) is 5 in 6 and yes }
example "Second" { expect yes and chance(d6 > 1) is 5 in 6 }
example "An average" { expect average(d6) is 3.5 or yes }
"#,
    names: r#"
value army.strength = 1
value a = rnaks
value unit.b = unit.widht + size + unit.models + enemy.banner + unit.kills
value unit.c = unit.troops.kind is hrose
value side.d = side.points.rnaks + fighter.models
fact unit.e: boolean
next unit.size = 1
value unit.f = "Spears".size
"#,
    declared_twice: r#"version "1"
version "2"
value unit.size = 1
value unit.side = 1
amend value unit.ranks { cap: at most 2 }
ruling fury { value only_here = 1 }
value reader = only_here
sequence { score }
amend sequence { insert nerve before blows }
"#,
    types: r#"
value unit.a = 1 + unit.banner
value unit.b { only if unit.size }
value unit.c = unit.fighters.models
value unit.d = unit.fighters is unit.fighters
value unit.e = unit.troops.kind is foot or horse
value unit.f { gives yes  plus 1 }
value unit.g { gives foot when unit.banner }
value unit.h = unit.points.kills
amend value unit.size = yes
"#,
    types_of_facts: r#"
outcome unit.a: list of unit
fact unit.b: flag 1..2
fact unit.c: number mutual
fact unit.d: number own
fact unit.e: number 5..1
amend fact unit.banner: number
next unit.rivals = []
"#,
    arguments: r#"
value unit.a = to_hit(foot, 2) + unit.gap + unit.size(1)
value unit.b = sum(1, 2) + count(unit.side(1).units)
value unit.c = given(unit.size)
value unit.d = [f in unit.fighters by f.models]
value unit.e = count(roll(2, [d6]))
"#,
    arithmetic: r#"
amend value unit.ranks { times 1/2 }
value a = 7 / 0
value b = 10000000000000000000
value c = 2.5
"#,
    cycles: r#"
value a = b + 1
value b = c
value c = a
value d { let x = y  let y = x  gives x }
amend value unit.size { plus unit.ranks }
"#,
    dice_and_timing: r#"
value luck = d6
bonus lucky = luck
bonus smug { gives 1 when side.wins }
step early for each unit { add d3 to unit.troops.slain }
step late for each unit { say "{d6}" }
amend sequence { insert early before score  insert late after score }
"#,
    misplaced_clauses: r#"
value unit.a { gives 1  say "no" }
value b = previous
value c { let x = 1 when yes  gives x }
value d { y: let x = 1  gives x }
value e { gives 1  at the table }
value unit.f = unit.charged next round
step s for each unit { gives 1  set unit.banner to yes  add 1 to unit.size }
step t for each foe { say "who" }
step unplaced { say "never" }
amend sequence { insert s after score  insert t after s }
remove value unit.ranks { drop cap }
"#,
    tables: r#"
table ragged(a, b) {
    | 1 | 2
  1 | 4 | 5
  2 | 3
}
table odd(a) { 1 | 4.5 }
table twice(a) {
  1..3 | 1
  3..  | 2
}
table mixed(a) {
  1    | 1
  foot | 2
  2    | hrose
}
table flat(a, b) { 1 | 2 }
"#,
    warnings: r#"
value luck = d6
value twice = luck + luck
value meant = luck + luck again
amend value unit.ranks { at most 4  plus 0  minus unit.troops.slain }
"#,
}

snapshots! { |body| diagnostics_transcript("rankfile resolve three.toml --rules pack.rules", body);
    faults_that_a_combat_meets: r#"
table by_width(width) { 1..3 | 1 }
bonus huge = 999999999999999999 * count(combat.units)
bonus shared = 6 / count(side.bystanders)
bonus wide for each unit = by_width(unit.width)
"#,
    nothing_to_pick: r#"
step s for each side { set one_of(side.bystanders).broken to yes }
amend sequence { insert s after nerve }
"#,
    two_steps_decide_one_outcome: r#"
step s for each unit { set unit.broken to yes  set unit.broken to no }
amend sequence { insert s after score }
"#,
    a_fact_that_the_score_needs: r#"
fact unit.age "Years under arms": number
bonus veterans for best unit = unit.age
"#,
}

#[test]
fn a_failing_example_says_what_it_found() {
    let example = r#"
example "Stale" {
  side A { unit X { models: 20, nerve: 7 } } side B { unit Y { models: 5, nerve: 7 } }
  expect A.points.ranks is 2
  expect chance(Y.broken) is 1 in 2
  expect warn lone
}"#;
    insta::assert_snapshot!(diagnostics_transcript("rankfile test pack.rules", example));
}

#[test]
fn whole_files() {
    let mut dir = game_dir();
    dir.unrecorded_file("empty.rules", "# Nothing yet.\n").run("rankfile check empty.rules");
    dir.unrecorded_file("word.rules", b"PK\x03\x04\0\0").run("rankfile check word.rules");
    dir.run("mkdir folder.rules; rankfile check folder.rules missing.rules three.toml");
    dir.file("a.rules", "ruleset a\nextends \"b.rules\"").file("b.rules", "ruleset b\nextends \"a.rules\"");
    dir.run("rankfile check a.rules");
    dir.file("c.rules", "ruleset whfb6\ninclude \"game.rules\"").run("rankfile check c.rules");
    dir.run("rankfile check whfb6_fqa; rankfile show game.rules nonsense");
    dir.run("rankfile new game; rankfile new 6th; rankfile new nowhere/club");
    insta::assert_snapshot!(dir.transcript());
}
