//! Packs that are laid over whichever edition is in use.

use rankfile::{Rules, Selection, Source};

use crate::support::{TestDir, shipped_rulesets};

const EDITIONS: [&str; 6] = ["whfb4", "whfb6", "whfb7", "whfb8", "old_world", "wap3"];

/// The examples of each pack are run under these editions by `shipped::every_one_checks_...`.
#[test]
fn a_cookbook_pack_fits_the_editions_that_are_listed_and_is_refused_by_the_rest() {
    let cookbook = std::fs::read_to_string(format!("{}/docs/cookbook.md", crate::support::ROOT)).unwrap();
    let mut refusals = String::new();
    for pack in shipped_rulesets().iter().filter(|entry| entry["name"].as_str().unwrap().contains('/')) {
        let name = pack["name"].as_str().unwrap();
        let mut fits = Vec::new();
        for (edition, heading) in EDITIONS.into_iter().zip(["4th", "6th", "7th", "8th", "Old World", "WAP"]) {
            let loaded = Rules::load(&Selection::new([edition, name]), &Vec::<Source>::new());
            let is_listed = pack["fits"].as_array().unwrap().contains(&edition.into());
            assert_eq!(loaded.is_ok(), is_listed, "{name} over {edition}");
            match loaded {
                Ok(rules) => {
                    assert!(rules.warnings().iter().next().is_none(), "{}", rules.warnings());
                    fits.push(heading);
                }
                Err(errors) => refusals.extend(errors.iter().map(|error| format!("{}\n", error.message()))),
            }
        }
        let cell = if fits.len() == EDITIONS.len() { "All".to_owned() } else { fits.join(", ") };
        let row = cookbook.lines().find(|line| line.contains(&format!("[`{name}`]"))).unwrap();
        assert_eq!(row.split('|').nth(4).map(str::trim), Some(cell.as_str()), "{name}");
    }
    insta::assert_snapshot!(refusals);
}

#[test]
fn a_pack_means_its_own_edition_unless_another_is_named() {
    let mut dir = TestDir::new();
    dir.file("club.rules", "ruleset club\nextends house/war_banner, whfb8");
    let mut has_outnumber = |rules: &str| {
        let result = dir.json(&format!("rankfile resolve examples/figure-2.toml {rules}"));
        result["sides"][1]["lines"].as_array().unwrap().iter().any(|line| line["bonus"] == "outnumber")
    };
    assert!(has_outnumber("--rules house/war_banner"));
    assert!(!has_outnumber("--rules whfb8 --rules house/war_banner"));
    assert!(!has_outnumber("--rules house/war_banner --rules whfb8"));
    assert!(!has_outnumber("--rules club.rules"));
}

#[test]
fn two_editions_are_refused() {
    let mut dir = TestDir::new();
    dir.file("sixth.rules", "ruleset sixth\nextends whfb6");
    for rules in ["whfb6 --rules whfb8", "whfb8 --rules sixth.rules", "house/totem --rules house/fearsome"] {
        assert_eq!(dir.run(&format!("rankfile resolve examples/figure-2.toml --rules {rules}")).status, 1);
    }
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn examples_run_under_each_edition_that_they_are_for() {
    let mut dir = TestDir::new();
    dir.file(
        "pack.rules",
        r#"
ruleset pack
extends whfb6 or any warhammer
amend value unit.rank_bonus { drop flanked }
example "Only at home" like "A flank attack" { expect Greenskins.points.ranks is 1 }
example "Four wide" like "Two even blocks" for whfb4, whfb6, whfb7 {
  side Greenskins { unit Orcs { width: 4 } }
  expect Greenskins.points.ranks is 1
}"#,
    );
    assert_eq!(dir.run("rankfile test pack.rules").status, 1);
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_group_for_one_edition_is_checked_and_covered_only_there() {
    let mut dir = TestDir::new();
    dir.file(
        "pack.rules",
        r#"
ruleset pack
extends whfb6 or any warhammer
house rule never_steady for whfb8 {
  amend value unit.steadfast { never: unless unit.size > 0 }
  example "Five ranks are no help" like "Five ranks against four" { expect not Orcs.steadfast }
}"#,
    );
    assert_eq!(dir.run("rankfile check pack.rules").stdout, "pack.rules: no mistakes.\n");
    let report = dir.json("rankfile test --coverage pack.rules");
    assert_eq!(
        [&report["passed"], &report["coverage"]["clauses"], &report["coverage"]["covered"]],
        [1, 1, 1]
    );
    dir.file("typo.rules", "ruleset typo\nextends whfb6 or any warhammer\nhouse rule never for whbf8 {}");
    assert!(dir.run("rankfile check typo.rules").stderr.contains("did you mean `whfb8`?"));
}

#[test]
fn a_pack_for_any_edition_may_start_from_a_faq_and_amend_an_army_rule() {
    let mut dir = TestDir::new();
    let heading = "ruleset club extends whfb6_faq or any warhammer\n";
    let amendment = "use common_banner\namend bonus war_banner_borne { replace base: gives 2 }";
    assert_eq!(
        dir.file("club.rules", &format!("{heading}{amendment}")).run("rankfile check club.rules").status,
        0
    );
    let typo = dir
        .file("club.rules", &format!("{heading}amend bonus flnak {{ plus 1 }}"))
        .run("rankfile check club.rules");
    assert!(typo.stderr.contains("did you mean `flank`"), "{}", typo.stderr);
}
