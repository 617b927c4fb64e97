//! The shipped rulesets and cookbook packs.

use crate::support::{TestDir, shipped_rulesets};

#[test]
fn every_one_checks_without_a_warning_and_passes_its_examples() {
    let mut dir = TestDir::new();
    for ruleset in shipped_rulesets() {
        let name = ruleset["name"].as_str().unwrap();
        let output = dir.run(&format!("rankfile check {name} && rankfile test {name}"));
        assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{name}");
    }
}
