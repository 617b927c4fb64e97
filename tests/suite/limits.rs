//! Each limit is met by a file just inside it and crossed by one just beyond, on a small stack and capped resources.

use crate::small_game::{exercise::GAME, game_dir, pack};
use crate::support::{CommandOutput, TestDir};

/// The caps are far above what any case needs, and only stop one that runs away.
fn capped(dir: &mut TestDir, command: &str) -> CommandOutput {
    dir.run(&format!("ulimit -s 1024; ulimit -v 2000000; ulimit -t 120; rankfile {command}"))
}

fn refuses(dir: &mut TestDir, command: &str, words: &str) {
    let output = capped(dir, command);
    let said = output.stderr.replace('│', "").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(output.status == 1 && said.contains(words), "{command} gave {}: {said:.2000}", output.status);
}

fn accepts(dir: &mut TestDir, command: &str) -> String {
    let output = capped(dir, command);
    assert_eq!(output.status, 0, "{command}: {:.2000}", output.stderr);
    output.stdout
}

const RESOLVE: &str = "resolve three.toml --rules pack.rules";

fn with(body: &str) -> TestDir {
    let mut dir = game_dir();
    dir.unrecorded_file("pack.rules", pack("pack", body));
    dir
}

/// The pack of size `most` works, and the next is refused.
fn edge(most: usize, words: &str, body: impl Fn(usize) -> String) {
    accepts(&mut with(&body(most)), RESOLVE);
    refuses(&mut with(&body(most + 1)), RESOLVE, words);
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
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
        let text = each(units, unit) + &each(fighters, |n| format!("[[unit.fighter]]\nname = 'F{n}'\n"));
        let mut dir = with("remove step nerve");
        dir.unrecorded_file("three.toml", format!("{text}{}", "\n".repeat(bytes.saturating_sub(text.len()))));
        dir
    };
    accepts(&mut combat(64, 192, 1 << 20), RESOLVE);
    refuses(&mut combat(65, 0, 0), RESOLVE, "limit of 64 units");
    refuses(&mut combat(2, 255, 0), RESOLVE, "256 fighters");
    refuses(&mut combat(2, 0, (1 << 20) + 1), RESOLVE, "limit of 1 MiB");
    refuses(&mut game_dir(), "resolve - < /dev/zero", "limit of 1 MiB");
}

#[test]
fn nesting_in_a_combat() {
    let toml = format!("a = {}", nested("[", "", "]", 100_000));
    for text in
        [format!("{{\"a\": {}}}", nested("[", "", "]", 100_000)), toml, "a.".repeat(100_000) + "a = 1"]
    {
        refuses(game_dir().unrecorded_file("deep", text), "resolve deep", "×");
    }
}

#[test]
fn size_of_rule_files() {
    edge(2 << 20, "limit of 2 MiB", |bytes| "#".repeat(bytes - pack("pack", "").len()));
    let sum = |terms| format!("bonus long = 0{}", "+1".repeat(terms));
    assert!(accepts(&mut with(&sum(50_000)), RESOLVE).contains("+50000"));
    refuses(&mut with(&sum(200_000)), RESOLVE, "limit of 400000 words and signs");
    // Each of these counts as 131,072 words and signs.
    let parts = |count| {
        let mut dir = with(&"include \"part.rules\"\n".repeat(count));
        dir.unrecorded_file("part.rules", "#".repeat(2 << 20));
        dir
    };
    accepts(&mut parts(3), RESOLVE);
    refuses(&mut parts(4), RESOLVE, "limit of 400000 words and signs");
}

#[test]
fn number_and_depth_of_files() {
    // The pack, the game and `core` are files too.
    let many = |count: usize| {
        let mut dir = with(&"include \"part.rules\"\n".repeat(count - 3));
        dir.unrecorded_file("part.rules", "");
        dir
    };
    accepts(&mut many(512), RESOLVE);
    refuses(&mut many(513), RESOLVE, "512 files");
    let deep = |depth| {
        let mut dir = with("include \"2.rules\"");
        for n in 2..=depth {
            dir.unrecorded_file(
                &format!("{n}.rules"),
                if n < depth { format!("include \"{}.rules\"", n + 1) } else { String::new() },
            );
        }
        dir
    };
    accepts(&mut deep(32), RESOLVE);
    refuses(&mut deep(33), RESOLVE, "32 deep");
}

#[test]
fn nesting() {
    let words = "nested more deeply than the limit of 128";
    edge(128, words, |depth| format!("bonus b = {}", nested("(1 + ", "1", ")", depth)));
    edge(128, words, |depth| format!("bonus b = {}", nested("max(1, ", "1", ")", depth)));
    edge(128, words, |depth| {
        format!("value most = yes  bonus b = {}", nested("if most then ", "1", " else 0", depth))
    });
    edge(128, words, |depth| format!("bonus b = {}", nested("-", "1", "", depth)));
    edge(128, words, |depth| {
        format!("bonus b = side{}.score_so_far  value side.score_so_far = 1", ".enemy".repeat(depth - 1))
    });
    for text in ["(".repeat(100_000), nested("(", "side", &format!("){}", ".enemy".repeat(60)), 60)] {
        refuses(&mut with(&format!("value v = {text}")), RESOLVE, words);
    }
    refuses(&mut with(&format!("warn w \"{{{}}}\" when yes", "[".repeat(10_000))), RESOLVE, words);
    refuses(&mut with(&format!("value v = {}", "f([".repeat(60))), RESOLVE, "this stops where");
}

#[test]
fn chain_of_definitions() {
    let link = |n: usize| format!("value v{} = {}\n", n + 1, nested("(1 + ", &format!("v{n}"), ")", 12));
    edge(200, "limit of 200 definitions", |links| {
        format!("bonus b = v{}\nvalue v0 = 1\n{}", links - 1, each(links - 1, link))
    });
    refuses(
        &mut with(&each(5_000, |n| format!("value v{n} = v{}\n", (n + 1) % 5_000))),
        RESOLVE,
        "limit of 200",
    );
}

#[test]
fn counts_in_a_ruleset() {
    let starts = |words: &[&str]| {
        GAME.lines().filter(|line| words.iter().any(|word| line.trim().starts_with(word))).count()
    };
    let values = |count| each(count, |n| format!("value v{n} = 1\n"));
    accepts(&mut with(&values(9_950)), RESOLVE);
    refuses(&mut with(&values(10_000)), RESOLVE, "limit of 10000 declarations");
    edge(1_000 - starts(&["bonus", "tiebreak"]), "limit of 1000 bonuses", |count| {
        each(count, |n| format!("bonus b{n} = 1\n"))
    });
    edge(997, "limit of 1000 places", |count| {
        each(count, |n| format!("step s{n} {{}}\namend sequence {{ insert s{n} before score }}\n"))
    });
    edge(991, "limit of 1000 options", |count| format!("choice c = {}", each(count, |n| format!("o{n}, "))));
}

#[test]
fn counts_in_a_declaration() {
    edge(500, "limit of 500 clauses", |count| format!("bonus b {{ {} }}", "plus 1 ".repeat(count)));
    edge(500, "limit of 500 expectations", |count| {
        format!("example \"E\" {{ {} }}", "expect yes ".repeat(count))
    });
    edge(32, "limit of 32 names", |count| {
        format!("value v({}last) = 1", each(count - 1, |n| format!("p{n}, ")))
    });
    edge(2_500, "limit of 2500 cells", |count| {
        format!("table t(a) {{\n{}}}", each(count, |n| format!("{n} | 1\n")))
    });
    edge(200, "limit of 200 letters", |count| format!("bonus {} = 1", "n".repeat(count)));
    edge(200, "limit of 200 letters", |count| format!("bonus b \"{}\" = 1", "é".repeat(count)));
    edge(2_000, "limit of 2000 letters", |count| {
        format!("bonus b = 1 {{ source \"{}\" }}", "p".repeat(count))
    });
    let overriding =
        |count| format!("bonus b {{ gives 1 {} }}", "gives previous + 1 when combat.night ".repeat(count));
    accepts(&mut with(&overriding(100)), RESOLVE);
    refuses(&mut with(&overriding(499)), RESOLVE, "pairs of clauses");
}

fn rolling(amount: &str) -> String {
    format!(
        "outcome combat.total: number = 0 {{ reported }}\nstep s {{ set combat.total to {amount} }}\namend sequence {{ insert s after score }}"
    )
}

#[test]
fn dice() {
    let fight = "fight three.toml --rules pack.rules --seed 1";
    accepts(&mut with(&rolling("1000d1000 + sum(roll(10000, d6))")), fight);
    refuses(&mut with(&rolling("1001d6")), fight, "the limit is 1 to 1000 dice");
    refuses(&mut with(&rolling("d1001")), fight, "1 to 1000 faces");
    refuses(&mut with(&rolling("sum(roll(10001, d6))")), fight, "limit of 10000 results");
    refuses(&mut with(&rolling("sum(roll(10000, sum(roll(10000, d6))))")), fight, "steps of work");
}

/// A sum over lists within lists, of ten to the power `depth` terms.
fn lists(depth: usize) -> String {
    nested("sum(", "1", " for n in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9])", depth)
}

#[test]
fn work_in_a_round() {
    assert!(accepts(&mut with(&format!("bonus b = {}", lists(4))), RESOLVE).contains("+10000"));
    refuses(
        &mut with(&format!("bonus b = {}", lists(12))),
        RESOLVE,
        "`b` takes more than the limit of 10000000 steps",
    );
    let doubling = each(60, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    refuses(&mut with(&format!("value v0 = [1]\n{doubling}bonus b = count(v60)")), RESOLVE, "steps of work");
    // A number that doubles is worked out once at each link.
    assert!(
        accepts(&mut with(&format!("value v0 = 0\n{doubling}bonus b = v60 + 7")), RESOLVE).contains("+7")
    );
}

#[test]
fn only_the_person_running_can_raise_the_work() {
    let list = each(23, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    let mut dir =
        with(&format!("value v0 = [1]\n{list}value big = v21\nwarn w \"Long\" when any(big) and any(v22)"));
    refuses(&mut dir, RESOLVE, "--effort");
    accepts(&mut dir, &format!("{RESOLVE} --effort 10"));
}

#[test]
fn work_in_all_the_examples_and_groups() {
    let example = |n| {
        format!(
            "example \"{n}\" {{ side A {{ unit X {{}} }} side B {{ unit Y {{}} }} expect count(v60) > 0 }}\n"
        )
    };
    let doubling = each(60, |n| format!("value v{} = v{n} + v{n}\n", n + 1));
    let words = "examples and optional groups take more than the limit";
    refuses(
        &mut with(&format!("value v0 = [1]\n{doubling}{}", each(3_000, example))),
        "test pack.rules",
        words,
    );
    let groups = |count| {
        each(count, |n| format!("optional ruling r{n} {{ value v{n} = 1 + yes  example \"{n}\" {{}} }}\n"))
    };
    assert!(!capped(&mut with(&groups(50)), "test pack.rules --format json").stdout.contains(words));
    assert!(capped(&mut with(&groups(200)), "test pack.rules --format json").stdout.contains(words));
}

#[test]
fn a_fight_that_never_ends_is_left_undecided() {
    let mut dir = with("remove step blows\nremove step nerve");
    let odds = dir.json("rankfile odds three.toml --rules pack.rules --finish");
    assert_eq!((odds["undecided"].as_f64(), odds["average_rounds"].as_f64()), (Some(1.0), Some(100.0)));
    let fight = dir.json("rankfile fight three.toml --rules pack.rules --finish");
    assert_eq!((fight["rounds"].as_array().unwrap().len(), &fight["over"]), (100, &false.into()));
}

#[test]
fn too_many_states_are_sampled() {
    let method = |amount| {
        let mut dir = with(&format!("remove step blows\nremove step nerve\n{}", rolling(amount)));
        accepts(&mut dir, "odds three.toml --rules pack.rules --format json")
    };
    assert!(method("d100 * 1000 + d1000").contains("\"method\":\"exact\""));
    assert!(method("60d1000").contains("\"method\":\"sampled\",\"trials\":100000"));
}

#[test]
fn explanations_are_cut() {
    let explained = |width| {
        let list = each(width, |n| format!("{n}, "));
        let mut dir = with(&format!("value f(n) = n\nbonus b = sum(f(n) for n in [{list}])"));
        accepts(&mut dir, &format!("{RESOLVE} --explain")).contains("cut here, at the limit of 10000 lines")
    };
    assert_eq!([explained(2_000), explained(10_000)], [false, true]);
}

#[test]
fn diagnostics_are_cut() {
    let report = |count| {
        capped(&mut with(&each(count, |n| format!("value v{n} = missing\n"))), "check pack.rules").stderr
    };
    for (count, is_cut) in [(100, false), (101, true), (5_000, true)] {
        let report = report(count);
        assert_eq!(
            (report.matches("rankfile::").count(), report.contains("Only the first 100")),
            (100, is_cut)
        );
    }
    let huge =
        capped(&mut with(&format!("value v = {0}missing{0}", " ".repeat(500_000))), "check pack.rules")
            .stderr;
    assert!(huge.contains("missing") && huge.len() < 2_000, "{}", huge.len());
}

#[test]
fn a_refusal_names_its_limit_and_its_place() {
    let mut dir = game_dir();
    dir.file("pack.rules", &pack("pack", "value many = 2000d6")).run("rankfile check pack.rules");
    insta::assert_snapshot!(dir.transcript());
}
