//! `test`: runs a ruleset's examples.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::ProgressCallback;
use crate::diagnostic::words::{counted, joined};
use crate::diagnostic::{Diagnostics, Severity};
use crate::example::{self, Variants, expectation};
use crate::layer::Origin;
use crate::load::Loader;
use crate::report::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, Printable, cell};
use crate::results::{FORMAT, Identity};
use crate::run::{Options, Rules};
use crate::syntax::ast::Example;
use crate::verify::combined::{self, CombinedExample};
use crate::verify::coverage::{Coverage, GameRun, coverage};

/// Options for [`Rules::test`] and [`TestReport::add_coverage`]. Start from the default, and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct TestOptions {
    /// Multiplies the limits on work. The default is 1.
    pub effort: u32,
    /// Is told how much is done, from 0 to 1, while coverage is measured.
    pub progress: Option<ProgressCallback>,
    /// Makes the test fail if an example of a combined pack has changed and is not accepted, as `--strict` does.
    pub strict: bool,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self { effort: 1, progress: None, strict: false }
    }
}

impl fmt::Debug for TestOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TestOptions")
            .field("effort", &self.effort)
            .field("strict", &self.strict)
            .finish_non_exhaustive()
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
    /// The examples of the packs that the rules combine.
    combined: Vec<CombinedExample>,
    /// The games whose examples have not been run.
    untested: Vec<String>,
    /// The groups that the user's switches rule out. Their examples ran with none of those switches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ruled_out: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Coverage>,
    #[serde(skip)]
    is_strict: bool,
    #[serde(skip)]
    tested: Rules,
    /// The rules under each game that has been tested, with the examples that passed.
    #[serde(skip)]
    runs: Vec<(Rules, Vec<Arc<Example>>)>,
}

/// Whether one example passed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExampleResult {
    /// The example's title.
    pub title: String,
    /// The name of the ruling, house rule or special rule that it belongs to.
    pub group: Option<String>,
    /// The game that it was run under, if that is not the one that the tested rules mean.
    pub game: Option<String>,
    /// The file and line that declare it, as in `club.rules:12`.
    pub place: String,
    /// Whether it ran, and all that it expects was true.
    pub passed: bool,
    /// Why it failed. Empty if it passed.
    pub errors: Diagnostics,
}

impl Rules {
    /// Runs the examples that the selected rulesets declare themselves, as `rankfile test` does, and then those of
    /// the packs that they combine.
    ///
    /// An example in an optional group runs with that group on. One that cannot run counts as a failure.
    /// Those that are `for` other games are left to [`TestReport::add_other_games`].
    pub fn test(&self, options: &TestOptions) -> TestReport {
        let mut report = TestReport {
            format: FORMAT,
            rules: self.identity(),
            passed: 0,
            failed: 0,
            examples: Vec::new(),
            combined: combined::run(self, &options.run_options()),
            is_strict: options.strict,
            untested: example::other_games(self).iter().map(|game| game.name.text.clone()).collect(),
            ruled_out: Vec::new(),
            coverage: None,
            tested: self.clone(),
            runs: Vec::new(),
        };
        report.run(self, example::root_examples(&self.program().rulebook), None, options);
        report
    }
}

impl TestReport {
    fn run<'a>(
        &mut self,
        rules: &Rules,
        examples: impl Iterator<Item = &'a (Origin, Arc<Example>)>,
        game: Option<&str>,
        options: &TestOptions,
    ) {
        let options = options.run_options();
        let mut variants = Variants::new(rules).with_effort(options.effort.into());
        let mut passed = Vec::new();
        for entry @ (origin, example) in examples {
            let result = variants
                .combat(*origin, example)
                .and_then(|combat| expectation::verify(&combat, example, &options));
            passed.extend(result.is_ok().then(|| Arc::clone(example)));
            self.record(rules, entry, game, result.err());
            if let Some(group) = origin.group.filter(|group| variants.drops_switches_for(*group)) {
                let name = rules.program().rulebook.groups[group].name().to_owned();
                if !self.ruled_out.contains(&name) {
                    self.ruled_out.push(name);
                }
            }
        }
        self.runs.push((rules.clone(), passed));
    }

    fn record(
        &mut self,
        rules: &Rules,
        (origin, example): &(Origin, Arc<Example>),
        game: Option<&str>,
        errors: Option<Diagnostics>,
    ) {
        self.passed += usize::from(errors.is_none());
        self.failed += usize::from(errors.is_some());
        self.examples.push(ExampleResult {
            title: example.title.text.clone(),
            group: origin.group.map(|group| rules.program().rulebook.groups[group].name().to_owned()),
            game: game.map(str::to_owned),
            place: example.title.span.file_and_line(),
            passed: errors.is_none(),
            errors: errors.unwrap_or_default(),
        });
    }

    /// Lays the rules over each other game that an example is `for`, and runs that game's examples, as
    /// `rankfile test` does. `loader` must be the one that the rules were loaded with.
    pub fn add_other_games(&mut self, loader: &dyn Loader, options: &TestOptions) {
        let (tested, untested) = (self.tested.clone(), std::mem::take(&mut self.untested));
        for game in example::other_games(&tested).iter().filter(|game| untested.contains(&game.name.text)) {
            let name = Some(game.name.text.as_str());
            match game.load(&tested, loader) {
                Ok(rules) => self.run(&rules, game.examples_in(&rules), name, options),
                Err(errors) => {
                    game.examples.iter().for_each(|it| self.record(&tested, it, name, Some(errors.clone())))
                }
            }
        }
    }

    /// Returns whether none of the rules' own examples failed. With [`TestOptions::strict`], those of the combined
    /// packs must also hold, or be accepted.
    pub fn passed(&self) -> bool {
        self.failed == 0 && !(self.is_strict && self.combined.iter().any(CombinedExample::needs_attention))
    }

    /// Returns what the command prints to standard error: why each example failed, and which pack changed each
    /// example of a combined pack.
    pub fn diagnostics(&self) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        for failure in self.failures() {
            diagnostics.append(failure.errors.clone());
        }
        let severity = if self.is_strict { Severity::Error } else { Severity::Warning };
        for changed in self.combined.iter().filter_map(|example| example.diagnostic(severity)) {
            diagnostics.push(changed);
        }
        let rulebook = &self.tested.program().rulebook;
        combined::check_acceptances(rulebook, &mut diagnostics);
        combined::check_needless(&rulebook.stack, &self.combined, &mut diagnostics);
        diagnostics
    }

    /// Returns the result of each of the rules' own examples, in the order of the files.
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
        let runs: Vec<_> = self.runs.iter().map(|(rules, passed)| GameRun { rules, passed }).collect();
        self.coverage = Some(coverage(&self.tested, &runs, &options)?);
        Ok(())
    }
}

impl Printable for TestReport {
    fn write(&self, page: &mut Page) {
        page.paragraph(0, self.rules.full_label(), BOLD);
        for example in &self.examples {
            let status = if example.passed { cell("ok      ", GOOD) } else { cell("FAILED  ", BAD) };
            let group = example.group.as_ref().map(|group| format!("  ({group})")).unwrap_or_default();
            let game = example.game.as_ref().map(|game| format!(", under {game}")).unwrap_or_default();
            page.line(2, &[status, cell(format!("{}{game}", example.title), PLAIN), cell(group, DIM)]);
        }
        if !self.untested.is_empty() {
            page.paragraph(
                0,
                format!("Its examples for {} were not run.", joined(&self.untested, "and")),
                DIM,
            );
        }
        if !self.ruled_out.is_empty() {
            let groups = joined(&self.ruled_out, "and");
            let note =
                format!("The examples of {groups} cannot run with your switches, and ran without them.");
            page.paragraph(0, note, DIM);
        }
        match (self.passed, self.failed) {
            (0, 0) if !self.combined.is_empty() => page.paragraph(0, "It has no examples of its own.", PLAIN),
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
        combined::write(&self.combined, page);
        if let Some(coverage) = &self.coverage {
            coverage.write(page);
        }
    }
}
