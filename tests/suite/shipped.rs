//! The shipped rulesets and cookbook packs.

use crate::support::{Desk, shipped};

#[test]
fn every_one_checks_without_a_warning_and_passes_its_examples() {
    let mut desk = Desk::new();
    for ruleset in shipped() {
        let name = ruleset["name"].as_str().unwrap();
        let ran = desk.run(&format!("rankfile check {name} && rankfile test {name}"));
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{name}");
    }
}
