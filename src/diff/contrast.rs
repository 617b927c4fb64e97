//! One combat under the old rules and the new.

use serde::Serialize;

use super::common::known_to;
use super::figures::{Figure, figures};
use crate::combat::Draft;
use crate::diagnostic::Diagnostics;
use crate::results::{Heading, Method, Odds, Resolution};
use crate::run::{Options, Rules};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunKind {
    Resolve,
    Odds,
}

#[derive(Serialize)]
pub struct Contrast {
    pub command: RunKind,
    pub old: Outcome,
    pub new: Outcome,
    pub figures: Vec<Figure>,
}

#[derive(Serialize)]
pub struct Outcome {
    /// The keys and options that these rules do not know, and so were not given.
    pub left_out: Vec<String>,
    #[serde(flatten)]
    pub ran: Ran,
}

#[derive(Serialize)]
pub enum Ran {
    #[serde(rename = "result")]
    Resolved(Box<Resolution>),
    #[serde(rename = "result")]
    Surveyed(Box<Odds>),
    #[serde(rename = "errors")]
    Refused(Diagnostics),
}

impl Contrast {
    pub fn new([old, new]: [&Rules; 2], draft: &Draft, command: RunKind, options: &Options) -> Self {
        let [old, new] = [(old, new), (new, old)].map(|(own, other)| {
            let (file, left_out) = known_to(own.program(), other.program(), draft);
            let ran = own.combat(&file).and_then(|combat| match command {
                RunKind::Resolve => combat.resolve(options).map(|it| Ran::Resolved(Box::new(it))),
                RunKind::Odds => combat.odds(options).map(|it| Ran::Surveyed(Box::new(it))),
            });
            Outcome { left_out, ran: ran.unwrap_or_else(Ran::Refused) }
        });
        let figures = figures(&old.ran, &new.ran);
        Self { command, old, new, figures }
    }

    /// Runs a file as it asks to be run: by `resolve` if it says what happened or lacks what `odds` needs.
    pub fn of_file(rules: [&Rules; 2], draft: &Draft, options: &Options) -> Self {
        let tells_outcomes = |(own, other): (&Rules, &Rules)| {
            let program = own.program();
            own.combat(&known_to(program, other.program(), draft).0).is_ok_and(|combat| {
                let mut given = combat.roster.given.keys();
                given.any(|slot| program.checked[slot.id()].stored.is_some_and(|it| it.is_outcome))
            })
        };
        if ![(rules[0], rules[1]), (rules[1], rules[0])].into_iter().any(tells_outcomes) {
            let odds = Self::new(rules, draft, RunKind::Odds, options);
            if !odds.outcomes().iter().all(|it| it.ran.lacks_facts()) {
                return odds;
            }
        }
        Self::new(rules, draft, RunKind::Resolve, options)
    }

    pub fn outcomes(&self) -> [&Outcome; 2] {
        [&self.old, &self.new]
    }

    pub fn differs(&self) -> bool {
        self.figures.iter().any(|figure| figure.changed)
    }
}

impl Ran {
    fn lacks_facts(&self) -> bool {
        matches!(self, Self::Refused(errors) if errors.iter().any(|it| it.code() == "missing_fact"))
    }

    pub fn heading(&self) -> Option<&Heading> {
        match self {
            Self::Resolved(result) => Some(&result.heading),
            Self::Surveyed(odds) => Some(&odds.heading),
            Self::Refused(_) => None,
        }
    }

    pub fn method(&self) -> Option<Method> {
        match self {
            Self::Resolved(result) => Some(result.method),
            Self::Surveyed(odds) => Some(odds.method),
            Self::Refused(_) => None,
        }
    }
}
