//! The result of `matchups`, which is also its JSON.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::field::SIDES;
use crate::diagnostic::Diagnostics;
use crate::results::{Assumption, Identity, LeftOut, Method, Odds};

/// The odds of every unit against every other.
#[derive(Serialize, JsonSchema)]
pub struct Matchups {
    /// The version of the JSON, which is 1.
    pub format: u32,
    /// The rules that were used. Any after the first are compared with it.
    pub rules: Vec<Identity>,
    /// What the fights call each of those.
    #[serde(skip)]
    pub labels: Vec<String>,
    /// The most rounds that were played, or none for fights to the finish.
    pub rounds: Option<u32>,
    /// The points to which the units were resized, if they were.
    pub cost: Option<u32>,
    /// The keys that were overridden.
    pub set: IndexMap<String, serde_json::Value>,
    /// The units, in the order of their armies.
    pub units: Vec<Entrant>,
    /// Every fight, in order of its rules, its charger and its target.
    pub matchups: Vec<Matchup>,
    /// How each unit does under each of the rules, with the best first. One that cannot fight at all is left out.
    pub standings: Vec<Standing>,
    /// What each unit gains under each of the rules after the first, with the greatest gain first.
    pub changes: Vec<Gain>,
    /// The rules of the units that are not modelled.
    pub left_out: Vec<LeftOut>,
    /// What the fights take for granted about the units' rules.
    pub assumed: Vec<Assumption>,
    /// The warnings of all the fights.
    #[schemars(with = "Vec<crate::diagnostic::json::JsonDiagnostic<'static>>")]
    pub warnings: Diagnostics,
}

/// A unit that takes part.
#[derive(Serialize, JsonSchema)]
pub struct Entrant {
    /// Its name. If both armies have one of that name, the second's has a number after it.
    pub name: String,
    /// The title of its army.
    pub army: String,
    #[serde(skip)]
    pub army_index: usize,
    /// How much of it there is as a fight begins, which is usually its models.
    pub size: Option<i64>,
    /// Its points, with those of the characters who have joined it.
    pub cost: Option<f64>,
}

/// One unit's charge into the front of another.
#[derive(Serialize, JsonSchema)]
pub struct Matchup {
    /// The name of the rules.
    pub rules: String,
    /// The unit that charges.
    pub charger: String,
    /// The unit that is charged.
    pub target: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The index of its rules.
    #[serde(skip)]
    pub column: usize,
    /// The indices of the charger and the target.
    #[serde(skip)]
    pub units: [usize; 2],
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Outcome {
    Fought(Figures),
    Refused {
        /// Why the pair cannot fight.
        reason: String,
    },
}

/// The figures of a fight, as `odds` gives them.
#[derive(PartialEq, Serialize, JsonSchema)]
pub struct Figures {
    #[serde(flatten)]
    pub method: Method,
    /// Each unit's chance of holding the field.
    pub prevails: ByRole,
    /// The chance that the fight ends with neither holding it.
    pub parted: f64,
    /// The chance that it is still going after the last round.
    pub undecided: f64,
    /// How many rounds are played, on average.
    pub average_rounds: f64,
    /// The points that each unit loses on average, if both have a cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_lost: Option<ByRole>,
}

/// A figure for each unit in a fight.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct ByRole {
    pub charger: f64,
    pub target: f64,
}

/// A unit's averages over its fights. A fight counts as 1 if the unit holds the field, 0 if its enemy does, and
/// otherwise a half.
#[derive(Serialize, JsonSchema)]
pub struct Standing {
    /// The name of the rules.
    pub rules: String,
    /// The name of the unit.
    pub unit: String,
    /// Over all its fights.
    pub overall: f64,
    /// `overall` is within this of the truth, at least 95 times in 100.
    pub error: f64,
    /// Over the fights in which it charges.
    pub charging: Option<f64>,
    /// Over the fights in which it is charged.
    pub charged: Option<f64>,
    /// The points that it loses in a fight, over those in which both units have a cost.
    pub points_lost: Option<f64>,
    /// The points that its enemy loses in those.
    pub points_destroyed: Option<f64>,
    #[serde(skip)]
    pub column: usize,
    #[serde(skip)]
    pub index: usize,
}

/// How a unit's overall figure differs from that under the first rules, over the fights that both rules allow.
#[derive(Serialize, JsonSchema)]
pub struct Gain {
    /// The name of the rules that are compared with the first.
    pub rules: String,
    /// The name of the unit.
    pub unit: String,
    #[serde(flatten)]
    pub difference: Difference,
    #[serde(skip)]
    pub column: usize,
}

/// One figure under two sets of rules.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Difference {
    /// Under the first rules.
    pub before: f64,
    /// Under the others.
    pub after: f64,
    /// `after` less `before`.
    pub change: f64,
    /// The sampling error of `change`.
    pub error: f64,
    /// Whether there is a change, but one so small that the dice may have made it.
    pub within_error: bool,
}

impl Matchup {
    /// `indices` are those of the rules, the charger and the target.
    pub fn new(rules: String, [charger, target]: [String; 2], indices: [usize; 3], outcome: Outcome) -> Self {
        Self { rules, charger, target, outcome, column: indices[0], units: [indices[1], indices[2]] }
    }

    pub fn figures(&self) -> Option<&Figures> {
        if let Outcome::Fought(figures) = &self.outcome { Some(figures) } else { None }
    }
}

impl From<&Odds> for Outcome {
    fn from(odds: &Odds) -> Self {
        let by_role = |sides: &IndexMap<String, f64>| {
            Some(ByRole { charger: *sides.get(SIDES[0])?, target: *sides.get(SIDES[1])? })
        };
        Self::Fought(Figures {
            method: odds.method,
            prevails: by_role(&odds.prevails).unwrap_or(ByRole { charger: 0.0, target: 0.0 }),
            parted: odds.parted,
            undecided: odds.undecided,
            average_rounds: odds.average_rounds,
            points_lost: by_role(&odds.points_lost),
        })
    }
}
