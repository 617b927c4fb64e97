//! Switching groups on and off: what goes with a group, what is refused, and the switches of a combat file.

use rankfile::{CombatFile, Options, Rules, Selection, Source};

use crate::small_game::{game_dir, pack};
use crate::support::{TestDir, shipped_rulesets};

const CHAIN: &str = r#"
special rule drums { value beat = 1  bonus drums = beat }
special rule echo { bonus echo = beat + 1 }
special rule louder { amend value beat { plus 1 } }
special rule pipes { needs drums  bonus pipes = 4 }
optional special rule horns { instead of drums  bonus horns = 8 }
optional special rule choir { needs horns  bonus choir = 16 }
bonus applause = 32 * beat
"#;

/// Returns what the pack adds to the first side's score, and what else the switches took on and off.
fn outcome(dir: &mut TestDir, flags: &str) -> (i64, String) {
    let mut resolve = |options: &str| dir.json(&format!("rankfile resolve three.toml {options}"));
    let (plain, result) = (resolve("--rules game.rules"), resolve(&format!("--rules pack.rules {flags}")));
    let score = |result: &serde_json::Value| {
        let lines = result["sides"][0]["lines"].as_array().unwrap().iter();
        lines.filter(|line| line["bonus"] != "drum").map(|line| line["points"].as_i64().unwrap()).sum::<i64>()
    };
    let rules = &result["rules"];
    (
        score(&result) - score(&plain),
        format!("{} {}", rules["also_with"], rules["also_without"]).replace('"', ""),
    )
}

#[test]
fn a_group_that_a_switch_has_replaced_is_still_checked_and_tested() {
    let mut dir = game_dir();
    let fifes = r#"special rule fifes {
      needs drums
      example "Two beats" { side A { unit Ants {} } side B { unit Bees {} } expect beat is 2 }
    }"#;
    dir.file("pack.rules", &pack("pack", &format!("{CHAIN}{fifes}")));
    let output = dir.run("rankfile check pack.rules --with horns && rankfile test pack.rules --with horns");
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    assert!(output.stdout.contains("ok      Two beats"), "{}", output.stdout);
    assert!(
        output.stdout.contains("The examples of fifes cannot run with your switches"),
        "{}",
        output.stdout
    );
    for flags in ["--with horns", "--without drums"] {
        let report = dir.json(&format!("rankfile test pack.rules {flags}"));
        assert_eq!(report["ruled_out"], serde_json::json!(["fifes"]), "{flags}");
    }
    for flags in ["", "--without fifes", "--without pipes"] {
        let report = dir.json(&format!("rankfile test pack.rules {flags}"));
        assert_eq!((report["passed"].as_u64(), report.get("ruled_out")), (Some(1), None), "{flags}");
    }
}

#[test]
fn a_group_takes_with_it_what_only_serves_it() {
    let mut dir = game_dir();
    dir.file("pack.rules", &pack("pack", CHAIN));
    for (flags, points, knock_ons) in [
        ("", 2 + 3 + 4 + 64, "[] []"),
        ("--without louder", 1 + 2 + 4 + 32, "[] []"),
        ("--without drums", 0, "[] [echo,louder,pipes,applause]"),
        ("--with choir", 8 + 16, "[horns] [drums,echo,louder,pipes,applause]"),
        ("--with drums --without horns", 2 + 3 + 4 + 64, "[] []"),
    ] {
        assert_eq!(outcome(&mut dir, flags), (points, knock_ons.to_owned()), "{flags}");
    }
}

#[test]
fn a_group_comes_back_only_if_its_place_was_taken() {
    let mut dir = game_dir();
    let rivals = "basic rule old { bonus old = 1 }\noptional basic rule rare { bonus rare = 2 }\nbasic rule idle { bonus idle = 4 }";
    dir.file("library.rules", &pack("library", rivals));
    dir.file(
        "pack.rules",
        "ruleset pack\nextends \"library.rules\"\nuse only fury\nbasic rule new { instead of old, rare  bonus new = 8 }",
    );
    assert_eq!(outcome(&mut dir, "").0, 8);
    assert_eq!(outcome(&mut dir, "--without new").0, 1);
    assert_eq!(outcome(&mut dir, "--with rare").0, 2);
    assert_eq!(outcome(&mut dir, "--with idle").0, 12);
}

#[test]
fn refusals() {
    let mut dir = game_dir();
    dir.file("pack.rules", &pack("pack", CHAIN));
    for flags in ["--with pipes --without drums", "--with echo --without drums"] {
        assert_eq!(dir.run(&format!("rankfile resolve three.toml --rules pack.rules {flags}")).status, 1);
    }
    dir.file("unmet.rules", &pack("unmet", "house rule rage { needs fury }"))
        .run("rankfile check unmet.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_combat_file_switches_groups_and_the_flags_win() {
    let mut dir = TestDir::new();
    let units = "unit = [{ name = 'A', side = 'Red', models = 9 }, { name = 'B', side = 'Blue', models = 8, musician = true }]";
    dir.file(
        "old.toml",
        &format!("rules = 'whfb8'\nwith = ['Outnumbering']\nwithout = 'musicians'\n{units}"),
    );
    let mut winner =
        |flags: &str| dir.json(&format!("rankfile resolve old.toml {flags}"))["winner"].to_string();
    assert_eq!(winner(""), "\"Red\"");
    assert_eq!(winner("--without outnumbering"), "null");
    assert_eq!(winner("--without outnumbering --with musicians"), "\"Blue\"");

    let mut dir = TestDir::new();
    dir.file("typo.toml", &format!("with = ['outnumbring']\n{units}")).run("rankfile resolve typo.toml");
    dir.file("both.toml", &format!("with = 'poison'\nwithout = 'poison'\n{units}"))
        .run("rankfile resolve both.toml");
    dir.file("8th.toml", &format!("rules = 'whfb8'\nwithout = ['horde']\n{units}"));
    dir.run("rankfile resolve 8th.toml --compare whfb7 | head -n 12");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_combat_files_switch_settles_a_conflict_between_packs() {
    let mut dir = TestDir::new();
    for cap in [2, 4] {
        let rule = format!(
            "house rule cap_{cap} {{ amend value unit.rank_bonus {{ replace cap: at most {cap} }} }}"
        );
        dir.file(&format!("{cap}.rules"), &format!("ruleset pack_{cap}\nextends whfb6\n{rule}"));
    }
    let units = "unit = [{ name = 'A', side = 'Red', models = 30, width = 5 }, { name = 'B', side = 'Blue', models = 30, width = 30 }]";
    let combat = format!("rules = ['2.rules', '4.rules']\n{units}");
    assert_eq!(dir.file("both.toml", &combat).run("rankfile resolve both.toml").status, 1);
    dir.file("one.toml", &format!("without = 'cap_2'\n{combat}"));
    for flags in ["", "--rules 2.rules --rules 4.rules"] {
        assert_eq!(
            dir.json(&format!("rankfile resolve one.toml {flags}"))["sides"][0]["score"],
            4,
            "{flags}"
        );
    }
}

#[test]
fn a_group_that_a_base_gains_gives_way_to_a_packs_own_name() {
    let mut dir = TestDir::new();
    let gained = r#"special rule luck {
      since "1.1.0"
      value luck = charm
      value charm = 1 { since "1.2.0" }
      bonus lucky = luck
    }"#;
    dir.file("base.rules", &format!("ruleset base\nextends whfb6\n{gained}"));
    for (own, points, warnings) in [
        ("", 1, 0),
        ("value luck = 4  bonus mine = luck", 4, 1),
        ("value charm = 4  bonus mine = charm", 1 + 4, 1),
        ("house rule luck { bonus mine = 8 }", 8, 1),
    ] {
        dir.file("pack.rules", &format!("ruleset pack\nextends \"base.rules\"\n{own}"));
        dir.file("even.toml", "unit = [{ name = 'A', side = 'Red' }, { name = 'B', side = 'Blue' }]");
        let command = "rankfile resolve even.toml --rules pack.rules";
        assert_eq!(dir.json(command)["sides"][0]["score"], points, "{own}");
        assert_eq!(dir.run(command).stderr.matches("rankfile::shadowed").count(), warnings, "{own}");
    }
}

#[test]
fn the_keys_of_a_rule_that_is_switched_off_are_ignored() {
    let mut dir = TestDir::new();
    dir.file(
        "banner.toml",
        "unit = [{ name = 'A', side = 'Red', war_banner = true }, { name = 'B', side = 'Blue' }]",
    );
    let output = dir.run("rankfile resolve banner.toml --rules house/war_banner --without war_banner");
    assert!(output.stdout.contains("draw"));
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn the_library_says_when_it_has_not_applied_a_combats_switches() {
    let text = "without = 'poison'\nunit = [{ name = 'A', side = 'Red' }, { name = 'B', side = 'Blue' }]";
    let file = CombatFile::read(&Source::new("combat.toml", text)).unwrap();
    let codes = |selection: Selection| -> Vec<String> {
        let combat = Rules::load(&selection, &Vec::<Source>::new()).unwrap().combat(&file).unwrap();
        let warnings = combat.resolve(&Options::default()).unwrap().heading.warnings;
        warnings.iter().map(|warning| warning.code().to_owned()).collect()
    };
    assert_eq!(codes(Selection::new(["whfb6"])), ["ignored_switch"]);
    assert_eq!(codes(Selection::new(["whfb6"]).for_combat(&file)), [""; 0]);
}

/// The snapshot lists each switch that is refused, or that takes anything with it.
#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn every_group_of_every_shipped_ruleset_can_be_flipped() {
    let (mut dir, mut report, mut flipped) = (TestDir::new(), String::new(), 0);
    let [warhammer, sovl] = ["figure-3-full", "sovl/flank"].map(|name| {
        let text = std::fs::read_to_string(dir.path().join(format!("examples/{name}.toml"))).unwrap();
        CombatFile::read(&Source::new("combat.toml", text)).unwrap()
    });
    for ruleset in shipped_rulesets() {
        let combat = if ruleset["family"] == "sovl" { &sovl } else { &warhammer };
        let name = ruleset["name"].as_str().unwrap();
        let shown = dir.json(&format!("rankfile show {name}"));
        assert_eq!(shown["rules"]["also_without"].as_array().unwrap().len(), 0, "{name}");
        for group in shown["groups"].as_array().unwrap() {
            let (group, is_on) = (group["name"].as_str().unwrap(), group["on"] == true);
            let selection = Selection::new([name]);
            let selection = if is_on { selection.without(group) } else { selection.with(group) };
            let switch = format!("{name} --{} {group}", if is_on { "without" } else { "with" });
            flipped += 1;
            let note = match Rules::load(&selection, &Vec::<Source>::new()) {
                Ok(rules) => {
                    assert!(rules.warnings().iter().next().is_none(), "{switch}\n{}", rules.warnings());
                    if ruleset["playable"] == true {
                        let odds = rules.combat(combat).and_then(|combat| combat.odds(&Options::default()));
                        odds.unwrap_or_else(|errors| panic!("{switch}\n{errors}"));
                    }
                    let identity = rules.identity();
                    let with = identity.also_with.iter().map(|name| format!(" +{name}"));
                    with.chain(identity.also_without.iter().map(|name| format!(" -{name}"))).collect()
                }
                Err(errors) => {
                    let errors: Vec<_> = errors.iter().collect();
                    let is_plain = errors.len() == 1 && errors[0].message().contains("cannot be switched on");
                    assert!(!is_on && is_plain, "{switch}\n{errors:?}");
                    format!(" {}", errors[0].message())
                }
            };
            if !note.is_empty() && !name.contains('/') && !name.ends_with("_faq") {
                report += &format!("{switch}:{note}\n");
            }
        }
    }
    assert!(flipped > 2_000);
    insta::assert_snapshot!(report);
}
