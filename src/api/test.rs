//! `test`: runs a ruleset's examples.

use std::fmt;

use serde::Serialize;

use super::ProgressCallback;
use crate::diagnostic::Diagnostics;
use crate::diagnostic::words::counted;
use crate::example::{self, Variants, expectation};
use crate::report::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules};
use crate::verify::coverage::{Coverage, coverage};

/// Options for [`Rules::test`] and [`TestReport::add_coverage`]. Start from the default, and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct TestOptions {
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Is told how much is done, from 0 to 1, while coverage is measured.
    pub progress: Option<ProgressCallback>,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self { effort: 1, progress: None }
    }
}

impl fmt::Debug for TestOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestOptions").field("effort", &self.effort).finish_non_exhaustive()
    }
}

impl TestOptions {
    fn run_options(&self) -> Options {
        Options { effort: self.effort.max(1), ..Options::default() }
    }
}

/// Which of a ruleset's examples pass, from [`Rules::test`].
///
/// It displays as the text of `rankfile test`, and serialises to that command's JSON.
#[derive(Serialize)]
pub struct TestReport {
    format: u32,
    rules: Identity,
    passed: usize,
    failed: usize,
    examples: Vec<ExampleResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Coverage>,
    #[serde(skip)]
    tested: Rules,
}

/// Whether one example passed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExampleResult {
    /// The example's title.
    pub title: String,
    /// The name of the ruling, house rule or special rule that it belongs to.
    pub group: Option<String>,
    /// The file and line that declare it, as in `club.rules:12`.
    pub place: String,
    /// Whether it ran, and all that it expects was true.
    pub passed: bool,
    /// Why it failed. Empty if it passed.
    pub errors: Diagnostics,
}

impl Rules {
    /// Runs the examples that the selected rulesets declare themselves, as `rankfile test` does.
    ///
    /// An example in an optional group runs with that group on. One that cannot run counts as a failure.
    pub fn test(&self, options: &TestOptions) -> TestReport {
        let options = options.run_options();
        let rulebook = &self.program().rulebook;
        let mut variants = Variants::new(self);
        variants.effort = options.effort.into();
        let mut examples = Vec::new();
        for (origin, example) in example::root_examples(rulebook) {
            let result = variants
                .combat(*origin, example)
                .and_then(|combat| expectation::verify(&combat, example, &options));
            examples.push(ExampleResult {
                title: example.title.text.clone(),
                group: origin.group.map(|group| rulebook.groups[group].syntax.name.text.clone()),
                place: example.title.span.file_and_line(),
                passed: result.is_ok(),
                errors: result.err().unwrap_or_default(),
            });
        }
        let passed = examples.iter().filter(|example| example.passed).count();
        TestReport {
            format: FORMAT,
            rules: self.identity(),
            passed,
            failed: examples.len() - passed,
            examples,
            coverage: None,
            tested: self.clone(),
        }
    }
}

impl TestReport {
    /// Returns whether no example failed.
    pub fn passed(&self) -> bool {
        self.failed == 0
    }

    /// Returns the result of every example, in the order of the files.
    pub fn examples(&self) -> &[ExampleResult] {
        &self.examples
    }

    /// Returns the results of the examples that failed.
    pub fn failures(&self) -> impl Iterator<Item = &ExampleResult> {
        self.examples.iter().filter(|example| !example.passed)
    }

    /// Adds to the text and the JSON what `--coverage` does: the clauses that no passing example needs, and
    /// the groups that have no example. It runs the examples again for each clause, so it is slow.
    ///
    /// # Errors
    /// If it passes the limit on work. The report is then unchanged.
    pub fn add_coverage(&mut self, options: &TestOptions) -> Result<(), Diagnostics> {
        let options = Options { progress: options.progress.clone(), ..options.run_options() };
        let passed = self.examples.iter().map(|example| example.passed);
        self.coverage = Some(coverage(&self.tested, passed, &options)?);
        Ok(())
    }
}

impl Printable for TestReport {
    fn write(&self, page: &mut Page) {
        page.paragraph(0, self.rules.full_label(), BOLD);
        for example in &self.examples {
            let status = if example.passed { cell("ok      ", GOOD) } else { cell("FAILED  ", BAD) };
            let group = example.group.as_ref().map(|group| format!("  ({group})")).unwrap_or_default();
            page.line(2, &[status, cell(&example.title, PLAIN), cell(group, DIM)]);
        }
        match (self.passed, self.failed) {
            (0, 0) => page.paragraph(0, "It has no examples.", BOLD),
            (passed, 0) => page.paragraph(0, format!("{} passed.", counted(passed, "example")), GOOD),
            (passed, failed) => {
                page.paragraph(
                    0,
                    format!("{} failed, and {passed} passed.", counted(failed, "example")),
                    BAD,
                );
            }
        }
        if let Some(coverage) = &self.coverage {
            coverage.write(page);
        }
    }
}
