//! The frozen rules of earlier releases: pinning them, and falling back on them.

use std::collections::BTreeSet;

use crate::support::TestDir;

const EDITIONS: [&str; 7] = ["whfb4", "whfb4_faq", "whfb6", "whfb6_faq", "whfb7", "whfb8", "old_world"];

fn definitions(dir: &mut TestDir, rules: &str) -> BTreeSet<String> {
    let shown = dir.json(&format!("rankfile show {rules}"));
    shown["definitions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap().to_owned())
        .collect()
}

/// A pack that uses one of these misses later corrections, so the list should grow only for a good reason.
#[test]
fn each_name_that_has_gone_has_advice() {
    let advice = include_str!("../../rules/releases/1.0.0.toml");
    let (mut dir, mut gone) = (TestDir::new(), BTreeSet::new());
    for edition in EDITIONS {
        gone.extend(&definitions(&mut dir, &format!("{edition}@1.0.0")) - &definitions(&mut dir, edition));
    }
    for name in &gone {
        assert!(advice.contains(&format!("\n{} = ", name.rsplit('.').next().unwrap())), "{name}");
    }
    insta::assert_snapshot!(Vec::from_iter(gone).join("\n"));
}

#[test]
fn an_amendment_to_a_name_that_has_gone_still_has_its_effect() {
    let mut dir = TestDir::new();
    dir.file(
        "old.rules",
        r#"
ruleset old
extends whfb8
amend value fighter.hit_die = 6
odds example "Every attack hits" like "One blow" { expect average(Orcs.wounds_lost) is 1/2 }"#,
    );
    assert_eq!(dir.run("rankfile test old.rules").status, 0);
    dir.file("later.rules", "ruleset later\nextends warhammer_later");
    assert_eq!(dir.run("rankfile check later.rules").status, 0);
    dir.file(
        "typo.rules",
        "ruleset typo\nextends whfb8\namend value fighter.hit_die = 6\nvalue x = nonsense",
    );
    assert_eq!(dir.run("rankfile check typo.rules").status, 1);
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_pack_that_needs_nothing_old_gets_the_current_rules() {
    let mut dir = TestDir::new();
    dir.file(
        "pack.rules",
        "ruleset pack\nextends whfb8\nvalue fighter.quickness = 3\nspecial rule overkill {}",
    );
    let result = dir.json("rankfile resolve examples/figure-2.toml --rules pack.rules");
    assert!(result["rules"]["release"].is_null());
}

#[test]
fn a_pinned_version_misses_a_correction() {
    let mut dir = TestDir::new();
    let profile = "m = 4, ws = 3, s = 3, t = 3, i = 3, ld = 7, unbreakable = true";
    let units = format!(
        "unit = [{{ name = 'A', side = 'Red', a = 1, {profile} }}, {{ name = 'B', side = 'Blue', a = 0, regenerates_on = 4, {profile} }}]"
    );
    dir.file("now.toml", &format!("rules = 'whfb8'\n{units}"));
    dir.file("then.toml", &format!("rules = 'whfb8@1.0.0'\n{units}"));
    let mut slain = |file: &str| {
        dir.json(&format!("rankfile odds {file}"))["averages"]["B"]["casualties"].as_f64().unwrap()
    };
    assert!((slain("now.toml") - 0.125).abs() < 1e-9);
    assert!((slain("then.toml") - 0.25).abs() < 1e-9);
}

#[test]
fn versions_that_cannot_be_had() {
    let mut dir = TestDir::new();
    dir.run("rankfile check whfb8@0.9");
    dir.file("mixed.rules", "ruleset mixed\nextends whfb6 at \"1.0.0\", house/totem at \"1.1.0\"");
    dir.run("rankfile check mixed.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_bundle_keeps_its_pin() {
    let mut dir = TestDir::new();
    dir.file("season.rules", "ruleset season\nextends whfb8 at \"1.0.0\"");
    assert_eq!(dir.run("rankfile bundle season.rules -o all.rules").status, 0);
    let result = dir.json("rankfile resolve examples/figure-2.toml --rules all.rules");
    assert_eq!(result["rules"]["release"], "1.0.0");
    assert_eq!(result["warnings"].as_array().unwrap().len(), 0);
}
