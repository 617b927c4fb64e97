//! Looks for the mistakes that loading does not meet: those in groups that are off, and in examples.

use crate::diagnostic::Diagnostics;
use crate::example::expectation;
use crate::example::{self, Variants};
use crate::load::Loader;
use crate::run::{Rules, Selection};

/// Every error and warning in some rulesets.
pub fn loaded(selection: &Selection, loader: &dyn Loader) -> Diagnostics {
    Rules::load_anyway(selection, true, loader).map_or_else(|errors| errors, |rules| check(&rules))
}

/// Every error and warning in some rules, which may have been loaded despite errors.
pub fn check(rules: &Rules) -> Diagnostics {
    let rulebook = &rules.program().rulebook;
    let mut found = rules.warnings().clone();
    let mut variants = Variants::new(rules);
    for (origin, example) in example::own(rulebook) {
        if !found.is_full() {
            let checked = variants.combat(*origin, example).and_then(|combat| {
                if !std::ptr::eq(combat.rules.program(), rules.program()) {
                    found.append(combat.rules.warnings().clone());
                }
                expectation::queries(&combat, example)
            });
            found.append(checked.err().unwrap_or_default());
        }
    }
    let own =
        rulebook.groups.iter().enumerate().filter(|(_, group)| rulebook.stack.roots.contains(&group.layer));
    for (index, _) in own.filter(|(_, group)| !group.on && group.syntax.examples.is_empty()) {
        if !found.is_full() {
            found.append(
                variants.with(Some(index)).map_or_else(|errors| errors, |rules| rules.warnings().clone()),
            );
        }
    }
    found.sort();
    found
}
