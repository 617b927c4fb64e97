//! Runs a ruleset's examples.

use serde::Serialize;

use super::coverage::{Coverage, coverage};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::words::counted;
use crate::example::expectation;
use crate::example::{self, Variants};
use crate::report::page::{BAD, BOLD, DIM, GOOD, Page, Printable, cell};
use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules};

#[derive(Serialize)]
pub struct Tested {
    pub format: u32,
    pub rules: Identity,
    pub passed: usize,
    pub failed: usize,
    pub examples: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub title: String,
    pub group: Option<String>,
    pub place: String,
    pub passed: bool,
    pub errors: Diagnostics,
}

pub fn test(rules: &Rules, options: &Options) -> Tested {
    let rulebook = &rules.program().rulebook;
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let mut examples = Vec::new();
    for (origin, example) in example::own(rulebook) {
        let judged = variants
            .combat(*origin, example)
            .and_then(|combat| expectation::judge(&combat, example, options));
        examples.push(Verdict {
            title: example.title.text.clone(),
            group: origin.group.map(|group| rulebook.groups[group].syntax.name.text.clone()),
            place: example.title.span.place(),
            passed: judged.is_ok(),
            errors: judged.err().unwrap_or_default(),
        });
    }
    let passed = examples.iter().filter(|verdict| verdict.passed).count();
    Tested {
        format: FORMAT,
        rules: rules.identity(),
        passed,
        failed: examples.len() - passed,
        examples,
        coverage: None,
    }
}

impl Tested {
    /// Adds what the examples that passed leave uncovered.
    pub fn cover(&mut self, rules: &Rules, options: &Options) -> Result<(), Diagnostics> {
        self.coverage = Some(coverage(rules, self.examples.iter().map(|verdict| verdict.passed), options)?);
        Ok(())
    }
}

impl Printable for Tested {
    fn write(&self, page: &mut Page) {
        page.say(0, self.rules.described(), BOLD);
        for verdict in &self.examples {
            let mark = if verdict.passed { cell("ok      ", GOOD) } else { cell("FAILED  ", BAD) };
            let group = verdict.group.as_ref().map(|group| format!("  ({group})")).unwrap_or_default();
            page.line(2, &[mark, cell(&verdict.title, crate::report::page::PLAIN), cell(group, DIM)]);
        }
        match (self.passed, self.failed) {
            (0, 0) => page.say(0, "It has no examples.", BOLD),
            (passed, 0) => page.say(0, format!("{} passed.", counted(passed, "example")), GOOD),
            (passed, failed) => {
                page.say(0, format!("{} failed, and {passed} passed.", counted(failed, "example")), BAD)
            }
        }
        self.coverage.iter().for_each(|coverage| coverage.write(page));
    }
}
