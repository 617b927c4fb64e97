//! The result of running a combat under one ruleset, by either `resolve` or `odds`.

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::results::{Heading, Method, Odds, Resolution};
use crate::run::{CombatFile, Options, Rules};

/// The command by which a combat is run.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RunKind {
    Resolve,
    Odds,
}

/// What a run returned.
#[derive(Serialize)]
pub enum RunResult {
    #[serde(rename = "result")]
    Resolution(Box<Resolution>),
    #[serde(rename = "result")]
    Odds(Box<Odds>),
    /// The rules reject the combat, or go wrong on it.
    #[serde(rename = "errors")]
    Refused(Diagnostics),
}

impl RunResult {
    pub(super) fn run(rules: &Rules, file: &CombatFile, command: RunKind, options: &Options) -> Self {
        let result = rules.combat(file).and_then(|combat| match command {
            RunKind::Resolve => {
                combat.resolve(options).map(|resolution| Self::Resolution(Box::new(resolution)))
            }
            RunKind::Odds => combat.odds(options).map(|odds| Self::Odds(Box::new(odds))),
        });
        result.unwrap_or_else(Self::Refused)
    }

    pub fn heading(&self) -> Option<&Heading> {
        match self {
            Self::Resolution(resolution) => Some(&resolution.heading),
            Self::Odds(odds) => Some(&odds.heading),
            Self::Refused(_) => None,
        }
    }

    pub fn method(&self) -> Option<Method> {
        match self {
            Self::Resolution(resolution) => Some(resolution.method),
            Self::Odds(odds) => Some(odds.method),
            Self::Refused(_) => None,
        }
    }

    pub(super) fn is_scored(&self) -> bool {
        match self {
            Self::Resolution(resolution) => resolution.sheet.scored,
            Self::Odds(odds) => odds.scored,
            Self::Refused(_) => false,
        }
    }

    pub(super) fn is_refused(&self) -> bool {
        matches!(self, Self::Refused(_))
    }

    /// Whether the combat was refused for a missing fact.
    pub(super) fn lacks_facts(&self) -> bool {
        matches!(self, Self::Refused(errors) if errors.iter().any(|error| error.code() == "missing_fact"))
    }

    /// The step at which `resolve` stopped for lack of some facts.
    pub(super) fn stopped_at(&self) -> Option<&str> {
        let Self::Resolution(resolution) = self else { return None };
        resolution.needs.first().map(|need| need.step.as_str())
    }
}
