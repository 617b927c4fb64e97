//! Tests each limit with a file just inside it and one just beyond it, on a small stack and with capped resources.

use crate::small_game::{exercise::GAME, game_dir, pack};
use crate::support::{CommandOutput, TestDir};

/// The caps are far above what any case needs, and only stop one that runs away.
fn run_capped(dir: &mut TestDir, command: &str) -> CommandOutput {
    dir.run(&format!("ulimit -s 1024; ulimit -v 2000000; ulimit -t 120; rankfile {command}"))
}

fn assert_refused(dir: &mut TestDir, command: &str, message: &str) {
    let output = run_capped(dir, command);
    let stderr = output.stderr.replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        output.status == 1 && stderr.contains(message),
        "{command} gave {}: {stderr:.2000}",
        output.status
    );
}

fn assert_accepted(dir: &mut TestDir, command: &str) -> String {
    let output = run_capped(dir, command);
    assert_eq!(output.status, 0, "{command}: {:.2000}", output.stderr);
    output.stdout
}

const RESOLVE: &str = "resolve three.toml --rules pack.rules";

fn pack_dir(body: &str) -> TestDir {
    let mut dir = game_dir();
    dir.unrecorded_file("pack.rules", pack("pack", body));
    dir
}

/// Asserts that the pack `body(limit)` is accepted, and that `body(limit + 1)` is refused with this message.
fn assert_limit(limit: usize, message: &str, body: impl Fn(usize) -> String) {
    assert_accepted(&mut pack_dir(&body(limit)), RESOLVE);
    assert_refused(&mut pack_dir(&body(limit + 1)), RESOLVE, message);
}

fn concat_n(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn size_of_a_combat() {
    let combat = |units, fighters, bytes: usize| {
        let unit = |n: usize| {
            format!(
                "[[unit]]\nname = 'U{n}'\nside = 'S{}'\nnerve = 7\nmodels = 2\nengages = 'U{}'\n",
                n.min(1),
                usize::from(n == 0)
            )
        };
        let text =
            concat_n(units, unit) + &concat_n(fighters, |n| format!("[[unit.fighter]]\nname = 'F{n}'\n"));
        let mut dir = pack_dir("remove step nerve");
        dir.unrecorded_file("three.toml", format!("{text}{}", "\n".repeat(bytes.saturating_sub(text.len()))));
        dir
    };
    assert_accepted(&mut combat(64, 192, 1 << 20), RESOLVE);
    assert_refused(&mut combat(65, 0, 0), RESOLVE, "limit of 64 units");
    assert_refused(&mut combat(2, 255, 0), RESOLVE, "256 fighters");
    assert_refused(&mut combat(2, 0, (1 << 20) + 1), RESOLVE, "limit of 1 MiB");
    assert_refused(&mut game_dir(), "resolve - < /dev/zero", "limit of 1 MiB");
}

#[test]
fn nesting_in_a_combat() {
    let toml = format!("a = {}", nested("[", "", "]", 100_000));
    for text in
        [format!("{{\"a\": {}}}", nested("[", "", "]", 100_000)), toml, "a.".repeat(100_000) + "a = 1"]
    {
        assert_refused(game_dir().unrecorded_file("deep", text), "resolve deep", "×");
    }
}

#[test]
fn size_of_rule_files() {
    assert_limit(2 << 20, "limit of 2 MiB", |bytes| "#".repeat(bytes - pack("pack", "").len()));
    let sum = |terms| format!("bonus long = 0{}", "+1".repeat(terms));
    assert!(assert_accepted(&mut pack_dir(&sum(50_000)), RESOLVE).contains("+50000"));
    assert_refused(&mut pack_dir(&sum(200_000)), RESOLVE, "limit of 400000 words and signs");
    // Each of these counts as 131,072 words and signs.
    let parts = |count| {
        let mut dir = pack_dir(&"include \"part.rules\"\n".repeat(count));
        dir.unrecorded_file("part.rules", "#".repeat(2 << 20));
        dir
    };
    assert_accepted(&mut parts(3), RESOLVE);
    assert_refused(&mut parts(4), RESOLVE, "limit of 400000 words and signs");
}

#[test]
fn number_and_depth_of_files() {
    // The pack, the game and `core` are files too.
    let many = |count: usize| {
        let mut dir = pack_dir(&"include \"part.rules\"\n".repeat(count - 3));
        dir.unrecorded_file("part.rules", "");
        dir
    };
    assert_accepted(&mut many(512), RESOLVE);
    assert_refused(&mut many(513), RESOLVE, "512 files");
    let deep = |depth| {
        let mut dir = pack_dir("include \"2.rules\"");
        for n in 2..=depth {
            dir.unrecorded_file(
                &format!("{n}.rules"),
                if n < depth { format!("include \"{}.rules\"", n + 1) } else { String::new() },
            );
        }
        dir
    };
    assert_accepted(&mut deep(32), RESOLVE);
    assert_refused(&mut deep(33), RESOLVE, "32 deep");
}

#[test]
fn nesting() {
    let message = "nested more deeply than the limit of 128";
    assert_limit(128, message, |depth| format!("bonus b = {}", nested("(1 + ", "1", ")", depth)));
    assert_limit(128, message, |depth| format!("bonus b = {}", nested("max(1, ", "1", ")", depth)));
    assert_limit(128, message, |depth| {
        format!("value most = yes  bonus b = {}", nested("if most then ", "1", " else 0", depth))
    });
    assert_limit(128, message, |depth| format!("bonus b = {}", nested("-", "1", "", depth)));
    assert_limit(128, message, |depth| {
        format!("bonus b = side{}.score_so_far  value side.score_so_far = 1", ".enemy".repeat(depth - 1))
    });
    for text in ["(".repeat(100_000), nested("(", "side", &format!("){}", ".enemy".repeat(60)), 60)] {
        assert_refused(&mut pack_dir(&format!("value v = {text}")), RESOLVE, message);
    }
    assert_refused(
        &mut pack_dir(&format!("warn w \"{{{}}}\" when yes", "[".repeat(10_000))),
        RESOLVE,
        message,
    );
    assert_refused(&mut pack_dir(&format!("value v = {}", "f([".repeat(60))), RESOLVE, "this stops where");
}

#[test]
fn chain_of_definitions() {
    let link = |n: usize| format!("value v{} = {}\n", n + 1, nested("(1 + ", &format!("v{n}"), ")", 12));
    assert_limit(200, "limit of 200 definitions", |links| {
        format!("bonus b = v{}\nvalue v0 = 1\n{}", links - 1, concat_n(links - 1, link))
    });
    assert_refused(
        &mut pack_dir(&concat_n(5_000, |n| format!("value v{n} = v{}\n", (n + 1) % 5_000))),
        RESOLVE,
        "limit of 200",
    );
}

#[test]
fn counts_in_a_ruleset() {
    let count_in_game = |keywords: &[&str]| {
        GAME.lines().filter(|line| keywords.iter().any(|word| line.trim().starts_with(word))).count()
    };
    let values = |count| concat_n(count, |n| format!("value v{n} = 1\n"));
    assert_accepted(&mut pack_dir(&values(9_900)), RESOLVE);
    assert_refused(&mut pack_dir(&values(10_000)), RESOLVE, "limit of 10000 declarations");
    assert_limit(1_000 - count_in_game(&["bonus", "tiebreak"]), "limit of 1000 bonuses", |count| {
        concat_n(count, |n| format!("bonus b{n} = 1\n"))
    });
    assert_limit(997, "limit of 1000 places", |count| {
        concat_n(count, |n| format!("step s{n} {{}}\namend sequence {{ insert s{n} before score }}\n"))
    });
    assert_limit(991, "limit of 1000 options", |count| {
        format!("choice c = {}", concat_n(count, |n| format!("o{n}, ")))
    });
}

#[test]
fn counts_in_a_declaration() {
    assert_limit(500, "limit of 500 clauses", |count| format!("bonus b {{ {} }}", "plus 1 ".repeat(count)));
    assert_limit(500, "limit of 500 expectations", |count| {
        format!("example \"E\" {{ {} }}", "expect yes ".repeat(count))
    });
    assert_limit(32, "limit of 32 names", |count| {
        format!("value v({}last) = 1", concat_n(count - 1, |n| format!("p{n}, ")))
    });
    assert_limit(2_500, "limit of 2500 cells", |count| {
        format!("table t(a) {{\n{}}}", concat_n(count, |n| format!("{n} | 1\n")))
    });
    assert_limit(200, "limit of 200 letters", |count| format!("bonus {} = 1", "n".repeat(count)));
    assert_limit(200, "limit of 200 letters", |count| format!("bonus b \"{}\" = 1", "é".repeat(count)));
    assert_limit(2_000, "limit of 2000 letters", |count| {
        format!("bonus b = 1 {{ source \"{}\" }}", "p".repeat(count))
    });
    let overriding =
        |count| format!("bonus b {{ gives 1 {} }}", "gives previous + 1 when combat.night ".repeat(count));
    assert_accepted(&mut pack_dir(&overriding(100)), RESOLVE);
    assert_refused(&mut pack_dir(&overriding(499)), RESOLVE, "pairs of clauses");
}

fn pack_that_rolls(amount: &str) -> String {
    format!(
        "outcome combat.total: number = 0 {{ reported }}\nstep s {{ set combat.total to {amount} }}\namend sequence {{ insert s after score }}"
    )
}

#[test]
fn dice() {
    let fight = "fight three.toml --rules pack.rules --seed 1";
    assert_accepted(&mut pack_dir(&pack_that_rolls("1000d1000 + sum(roll(10000, d6))")), fight);
    assert_refused(&mut pack_dir(&pack_that_rolls("1001d6")), fight, "the limit is 1 to 1000 dice");
    assert_refused(&mut pack_dir(&pack_that_rolls("d1001")), fight, "1 to 1000 faces");
    assert_refused(&mut pack_dir(&pack_that_rolls("sum(roll(10001, d6))")), fight, "limit of 10000 results");
    assert_refused(
        &mut pack_dir(&pack_that_rolls("sum(roll(10000, sum(roll(10000, d6))))")),
        fight,
        "steps of work",
    );
}

/// A sum over lists within lists, of ten to the power `depth` terms.
fn nested_sum(depth: usize) -> String {
    nested("sum(", "1", " for n in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9])", depth)
}

#[test]
fn work_in_a_round() {
    assert!(
        assert_accepted(&mut pack_dir(&format!("bonus b = {}", nested_sum(4))), RESOLVE).contains("+10000")
    );
    assert_refused(
        &mut pack_dir(&format!("bonus b = {}", nested_sum(12))),
        RESOLVE,
        "`b` takes more than the limit of 10000000 steps",
    );
    let doubling = concat_n(60, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    assert_refused(
        &mut pack_dir(&format!("value v0 = [1]\n{doubling}bonus b = count(v60)")),
        RESOLVE,
        "steps of work",
    );
    // The same chain on numbers is cheap, because each value is memoised.
    assert!(
        assert_accepted(&mut pack_dir(&format!("value v0 = 0\n{doubling}bonus b = v60 + 7")), RESOLVE)
            .contains("+7")
    );
}

#[test]
fn only_the_person_running_can_raise_the_work() {
    let list = concat_n(23, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    let mut dir = pack_dir(&format!(
        "value v0 = [1]\n{list}value big = v21\nwarn w \"Long\" when any(big) and any(v22)"
    ));
    assert_refused(&mut dir, RESOLVE, "--effort");
    assert_accepted(&mut dir, &format!("{RESOLVE} --effort 10"));
}

#[test]
fn work_in_all_the_examples_and_groups() {
    let example = |n| {
        format!(
            "example \"{n}\" {{ side A {{ unit X {{}} }} side B {{ unit Y {{}} }} expect count(v60) > 0 }}\n"
        )
    };
    let doubling = concat_n(60, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    let message = "examples and optional groups take more than the limit";
    assert_refused(
        &mut pack_dir(&format!("value v0 = [1]\n{doubling}{}", concat_n(3_000, example))),
        "test pack.rules",
        message,
    );
    let groups = |count| {
        concat_n(count, |n| {
            format!("optional ruling r{n} {{ value v{n} = 1 + yes  example \"{n}\" {{}} }}\n")
        })
    };
    assert!(
        !run_capped(&mut pack_dir(&groups(50)), "test pack.rules --format json").stdout.contains(message)
    );
    assert!(
        run_capped(&mut pack_dir(&groups(200)), "test pack.rules --format json").stdout.contains(message)
    );
}

#[test]
fn a_fight_that_never_ends_is_left_undecided() {
    let mut dir = pack_dir("remove step blows\nremove step nerve");
    let odds = dir.json("rankfile odds three.toml --rules pack.rules --finish");
    assert_eq!((odds["undecided"].as_f64(), odds["average_rounds"].as_f64()), (Some(1.0), Some(100.0)));
    let fight = dir.json("rankfile fight three.toml --rules pack.rules --finish");
    assert_eq!((fight["rounds"].as_array().unwrap().len(), &fight["over"]), (100, &false.into()));
}

#[test]
fn too_many_states_are_sampled() {
    let method = |amount| {
        let mut dir = pack_dir(&format!("remove step blows\nremove step nerve\n{}", pack_that_rolls(amount)));
        assert_accepted(&mut dir, "odds three.toml --rules pack.rules --format json")
    };
    assert!(method("d100 * 1000 + d1000").contains("\"method\":\"exact\""));
    assert!(method("60d1000").contains("\"method\":\"sampled\",\"trials\":100000"));
}

#[test]
fn explanations_are_cut() {
    let explained = |width| {
        let list = concat_n(width, |n| format!("{n}, "));
        let mut dir = pack_dir(&format!("value f(n) = n\nbonus b = sum(f(n) for n in [{list}])"));
        assert_accepted(&mut dir, &format!("{RESOLVE} --explain"))
            .contains("cut here, at the limit of 10000 lines")
    };
    assert_eq!([explained(2_000), explained(10_000)], [false, true]);
}

#[test]
fn diagnostics_are_cut() {
    let report = |count| {
        run_capped(&mut pack_dir(&concat_n(count, |n| format!("value v{n} = missing\n"))), "check pack.rules")
            .stderr
    };
    for (count, is_cut) in [(100, false), (101, true), (5_000, true)] {
        let report = report(count);
        assert_eq!(
            (report.matches("rankfile::").count(), report.contains("Only the first 100")),
            (100, is_cut)
        );
    }
    let huge = run_capped(
        &mut pack_dir(&format!("value v = {0}missing{0}", " ".repeat(500_000))),
        "check pack.rules",
    )
    .stderr;
    assert!(huge.contains("missing") && huge.len() < 2_000, "{}", huge.len());
}

#[test]
fn a_refusal_names_its_limit_and_its_place() {
    let mut dir = game_dir();
    dir.file("pack.rules", &pack("pack", "value many = 2000d6")).run("rankfile check pack.rules");
    insta::assert_snapshot!(dir.transcript());
}
