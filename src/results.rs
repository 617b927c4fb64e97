//! What [`Combat`](crate::Combat) returns. Each result serialises to the command's JSON and displays as its text.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::Diagnostics;

/// The version of the JSON. Fields may be added within a version.
pub const FORMAT: u32 = 1;

/// What every result begins with.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Heading {
    /// The version of the JSON, which is 1.
    pub format: u32,
    /// The combat's title.
    pub title: Option<String>,
    /// The rules that were used.
    pub rules: Identity,
    /// Who fights whom, each pair once.
    pub engagements: Vec<Engagement>,
    /// The units that fight nobody.
    pub bystanders: Vec<String>,
    /// The keys that were overridden, each named as in `Spearmen.width`. A value is a whole number, or else the text given.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub set: IndexMap<String, serde_json::Value>,
    /// The rules of its units that are not modelled, and so play no part in the result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// What the result takes for granted about the units' rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    /// Warnings about things that may not be what the file's author meant.
    #[cfg_attr(feature = "cli", schemars(with = "Vec<crate::diagnostic::json::JsonDiagnostic<'static>>"))]
    pub warnings: Diagnostics,
}

/// The rules of one unit or fighter that are not modelled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LeftOut {
    /// The unit.
    pub unit: String,
    /// The champion, character or mount, unless they are the whole unit's.
    pub fighter: Option<String>,
    /// Their printed names.
    pub rules: Vec<String>,
}

/// Something that a combat does not state, and that some printed rules take for granted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Assumption {
    /// The printed names.
    pub rules: Vec<String>,
    /// What is assumed.
    pub text: String,
}

/// Which rules are in force.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Identity {
    /// The ruleset's name. Those of combined packs are joined with ` + `.
    pub name: String,
    /// Its version, if there is one ruleset and it has one.
    pub version: Option<String>,
    /// A hash that is equal for equal rules, whatever their comments and layout.
    pub fingerprint: String,
    /// Whether these are the default rules, used because none were named.
    pub default: bool,
    /// The groups that were switched on.
    pub with: Vec<String>,
    /// The groups that were switched off.
    pub without: Vec<String>,
    /// The groups that came on with those that were switched, because they are needed or had been replaced.
    pub also_with: Vec<String>,
    /// The groups, and then any other rules, that went off with those that were switched.
    pub also_without: Vec<String>,
    /// How many more groups the printed names in the combat switched on. The fingerprint covers them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub army_rules: usize,
    /// The version of the shipped rules, if it is an earlier release's.
    pub release: Option<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// One unit in contact with another.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Engagement {
    /// The attacker.
    pub unit: String,
    /// The unit that it attacks.
    pub attacks: String,
    /// The arc of that unit, such as `front` or `left_flank`.
    pub arc: String,
}

/// One side's half of a score sheet.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Side {
    /// Its name, as first typed in the combat file.
    pub name: String,
    /// The sum of its lines.
    pub score: i64,
    /// Every bonus and tiebreak, including those worth 0.
    pub lines: Vec<Line>,
}

/// One bonus on a score sheet.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Line {
    /// Its name in the rules.
    pub bonus: String,
    /// Its title.
    pub title: String,
    /// What it is worth here.
    pub points: i64,
    /// The book or page that it comes from.
    pub source: Option<String>,
    /// The file and line that declare it.
    pub place: String,
    /// The units that earned it, if it is one that units earn.
    pub units: Vec<String>,
    /// Why it is worth that, or why it was denied.
    pub reasons: Vec<Reason>,
    /// The rulings and house rules without which it would be worth something else.
    pub changed_by: Vec<Change>,
    /// How it was worked out, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explanation: Vec<Working>,
}

/// The `because` words of one clause.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reason {
    /// The words.
    pub text: String,
    /// The unit whose points they explain.
    pub unit: Option<String>,
    /// Whether the clause took the points away.
    pub denied: bool,
    /// The file and line of the clause.
    pub place: String,
}

/// A group, or a pack's own amendments, that changed a line.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Change {
    /// `ruling`, `erratum`, `house rule`, `special rule` or `ruleset`.
    pub kind: String,
    /// Its name in the rules.
    pub name: String,
    /// Its title.
    pub title: String,
    /// The book or page that it comes from.
    pub source: Option<String>,
    /// The file and line that declare it.
    pub place: String,
    /// What the line would be worth without it.
    pub points_without: i64,
    /// Whether it added the bonus, rather than changing an existing one.
    pub added: bool,
}

/// One line of an explanation. It belongs to the nearest line above it with a lower depth.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Working {
    /// How deeply it is nested, from 0.
    pub depth: usize,
    /// What was read, or the clause that applied.
    pub text: String,
    /// The value that it gave.
    pub result: String,
    /// The file and line of the clause, or of the fact in the combat file.
    pub place: Option<String>,
}

/// What became of the units, by the name of each and then by the name of the outcome.
/// Chances of 0 are left out.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fates {
    /// The chance of each flag, from 0 to 1.
    pub chances: IndexMap<String, IndexMap<String, f64>>,
    /// The average of each `reported` number.
    pub averages: IndexMap<String, IndexMap<String, f64>>,
    /// The title of each outcome above.
    pub titles: IndexMap<String, String>,
}

/// How some odds were found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(tag = "method", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// By counting every possible roll.
    Exact,
    /// By seeded trials, because the combat is too large.
    #[non_exhaustive]
    Sampled {
        /// The number of trials.
        trials: u64,
        /// Each chance is within this of the truth, 95 times in 100.
        error: f64,
    },
}

/// What was said and rolled in one step.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// Its name in the rules, or `score`.
    pub step: String,
    /// Its title.
    pub title: String,
    /// Its sentences and rolls, in order.
    pub events: Vec<Event>,
}

/// A sentence, or a set of dice rolled for one purpose.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Event {
    /// The sentence, or what the dice were rolled for.
    pub text: String,
    /// Each roll: `3+4` for dice that are added, and `1/5` for one roll after another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dice: Vec<String>,
    /// How many rolls succeeded, if they were tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successes: Option<usize>,
}

/// A fact that a step could not go on without.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Need {
    /// The step's name.
    pub step: String,
    /// The unit that lacks it, unless it belongs to a side or to the combat.
    pub unit: Option<String>,
    /// The listed fighter or the side that lacks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The key to give.
    pub key: String,
    /// The fact's title.
    pub title: String,
}

/// A round whose wounds are known: its score, and the chances of what follows.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Resolution {
    /// The combat and the rules.
    #[serde(flatten)]
    pub heading: Heading,
    /// The score.
    #[serde(flatten)]
    pub sheet: Sheet,
    /// What is certain in the other steps, such as what a loser needs to roll.
    pub steps: Vec<Step>,
    /// How the chances were found.
    #[serde(flatten)]
    pub method: Method,
    /// What may become of the units, as far as the steps got.
    #[serde(flatten)]
    pub fates: Fates,
    /// What stopped the steps, if anything did.
    pub needs: Vec<Need>,
}

/// The score of one round.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sheet {
    /// False if the rules keep no score. Every round is then a draw, at 0 to 0.
    pub scored: bool,
    /// Both sides, in the order of the combat file.
    pub sides: Vec<Side>,
    /// The side that won, or none for a draw.
    pub winner: Option<String>,
    /// What the round was won by.
    pub margin: i64,
    /// How many house rules and the like were past the limit, and so are not named even if they changed a line.
    #[serde(skip)]
    pub(crate) untried_patches: usize,
}

/// A combat played with seeded dice.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fight {
    /// The combat and the rules.
    #[serde(flatten)]
    pub heading: Heading,
    /// The same seed gives the same fight.
    pub seed: u64,
    /// The rounds that were played.
    pub rounds: Vec<Round>,
    /// Whether the combat ended.
    pub over: bool,
    /// The side that holds the field. None if the combat goes on, or ended with neither holding it.
    pub prevailed: Option<String>,
}

/// One round of a fight.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Round {
    /// The steps in which something happened, with `score` in its place among them.
    pub steps: Vec<Step>,
    /// The score.
    #[serde(flatten)]
    pub sheet: Sheet,
    /// What became of the units. Every chance is 1.
    #[serde(flatten)]
    pub fates: Fates,
}

/// The chances over every possible roll.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Odds {
    /// The combat and the rules.
    #[serde(flatten)]
    pub heading: Heading,
    /// How the chances were found.
    #[serde(flatten)]
    pub method: Method,
    /// The most rounds that were played, or none for a fight to the finish.
    pub rounds: Option<u32>,
    /// Each side's chance that the combat ends with it holding the field.
    pub prevails: IndexMap<String, f64>,
    /// The chance that it ends with neither holding the field. With `prevails` and `undecided` it sums to 1.
    pub parted: f64,
    /// The same chances round by round, for as many rounds as were worked out.
    pub endings: Vec<Ending>,
    /// What each side has left when the combat ends, or after the last round. None if one round was asked for.
    pub left: Option<Left>,
    /// The points of each side whose units all have a `cost`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub costs: IndexMap<String, f64>,
    /// How many of those points each such side loses, on average.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub points_lost: IndexMap<String, f64>,
    /// False if the rules keep no score. Every round is then a draw, at 0 to 0.
    pub scored: bool,
    /// Each side's chance to win the first round.
    pub wins: IndexMap<String, f64>,
    /// The chance that the first round is drawn.
    pub draw: f64,
    /// Each side's chance to win the first round by each margin.
    pub margins: IndexMap<String, Vec<Chance<i64>>>,
    /// Each side's average score in the first round.
    pub scores: IndexMap<String, f64>,
    /// What may become of the units, over all the rounds.
    #[serde(flatten)]
    pub fates: Fates,
    /// The chance that the combat is still going after the last round.
    pub undecided: f64,
    /// How many rounds are played, on average.
    pub average_rounds: f64,
    /// One for each expression that was asked about.
    pub answers: Vec<Answer>,
}

/// The chances that a combat ends in one particular round. They are not conditional on reaching that round.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Ending {
    /// The number of the round, from 1.
    pub round: u32,
    /// Each side's chance that it ends in this round, with that side holding the field.
    pub prevails: IndexMap<String, f64>,
    /// The chance that it ends in this round with neither side holding the field.
    pub parted: f64,
    /// The chance that it is still going after this round.
    pub undecided: f64,
}

/// What is left of the units that fought, by the rules' `unit.left_at_end`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Left {
    /// What is counted, such as "Models left".
    pub title: String,
    /// What is left of each side, by its name.
    pub sides: IndexMap<String, SideLeft>,
}

/// What is left of one side.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SideLeft {
    /// The sum over its units.
    #[serde(flatten)]
    pub total: Remainder,
    /// What is left of each unit, by its name. Those that fought nobody as the combat began are left out.
    pub units: IndexMap<String, Remainder>,
}

/// How much there was of something, and how much is left.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Remainder {
    /// The amount as the combat began, if the rules can work that out before a round is played.
    pub start: Option<i64>,
    /// The average amount at the end.
    pub average: f64,
}

/// One value, and how likely it is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chance<T> {
    /// The value.
    pub value: T,
    /// Its chance, from 0 to 1.
    pub chance: f64,
}

/// The values that an expression can have at the end of the last round played.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// The expression.
    pub ask: String,
    /// Numbers, flags or names.
    pub values: Vec<Chance<serde_json::Value>>,
    /// Their average, if they are numbers.
    pub average: Option<f64>,
}
