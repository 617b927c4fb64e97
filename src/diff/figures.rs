//! Flattens two results into named figures, and sets those side by side.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::result::RunResult;
use crate::diagnostic::Severity;
use crate::diagnostic::words::joined;
use crate::limits::NEGLIGIBLE;
use crate::results::{Fates, Heading, Method, Odds, Resolution, Sheet};

/// Exact figures that are closer than this differ only by rounding.
pub const EPSILON: f64 = 1e-9;

/// One figure of a result, under the old rules and the new.
#[derive(Serialize)]
pub struct Figure {
    /// What it is, such as `winner`, `score`, `points.ranks` or `chance.broken`.
    pub name: String,
    /// The side, unit or fighter that it is about.
    pub owner: Option<String>,
    pub title: String,
    pub old: Option<FigureValue>,
    pub new: Option<FigureValue>,
    /// Whether it differs by more than rounding or sampling can explain.
    pub changed: bool,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum FigureValue {
    Points(i64),
    Chance(f64),
    Average(f64),
    Words(String),
}

#[derive(PartialEq, Eq, Hash)]
struct FigureKey {
    owner: Option<String>,
    name: String,
}

struct TitledValue {
    title: String,
    value: FigureValue,
}

/// The figures of one result, in the order in which they were added.
#[derive(Default)]
struct FigureSet(IndexMap<FigureKey, TitledValue>);

/// Pairs the figures of two results. Who holds the field comes first, and the rest are grouped by owner.
pub fn compare_figures(old: &RunResult, new: &RunResult) -> Vec<Figure> {
    let (FigureSet(old_figures), FigureSet(new_figures)) =
        (FigureSet::new(old, new), FigureSet::new(new, old));
    let tolerance = sampling_noise(old).max(sampling_noise(new)).max(EPSILON);
    let both_ran = !old.is_refused() && !new.is_refused();

    let mut keys: IndexSet<&FigureKey> = old_figures.keys().chain(new_figures.keys()).collect();
    let owners: IndexSet<_> = [&None].into_iter().chain(keys.iter().map(|&key| &key.owner)).collect();
    keys.sort_by_cached_key(|key| (key.name != "prevails", owners.get_index_of(&&key.owner)));

    let pair = |key: &FigureKey| {
        let TitledValue { title, value } = new_figures.get(key).or(old_figures.get(key))?;
        // A result leaves out points and chances that are 0.
        let implied = match value {
            FigureValue::Points(_) if both_ran => Some(FigureValue::Points(0)),
            FigureValue::Chance(_) if both_ran => Some(FigureValue::Chance(0.0)),
            _ => None,
        };
        let [old, new] = [&old_figures, &new_figures]
            .map(|figures| figures.get(key).map(|figure| figure.value.clone()).or(implied.clone()));
        let changed = match (&old, &new) {
            (Some(FigureValue::Chance(old)), Some(FigureValue::Chance(new))) => (old - new).abs() > tolerance,
            (Some(FigureValue::Average(old)), Some(FigureValue::Average(new))) => {
                (old - new).abs() > tolerance * (2.0 + old.abs())
            }
            // An average that only one result has cannot be compared.
            _ if matches!(value, FigureValue::Average(_)) => false,
            _ if both_ran => old != new,
            // If a ruleset refuses the combat, the only possible change is that the other does not.
            _ => key.name == "refusal" && old.is_some() != new.is_some(),
        };
        Some(Figure {
            name: key.name.clone(),
            owner: key.owner.clone(),
            title: title.clone(),
            old,
            new,
            changed,
        })
    };
    keys.into_iter().filter_map(pair).collect()
}

/// The largest gap between two chances that this result's sampling can explain.
fn sampling_noise(result: &RunResult) -> f64 {
    match result.method() {
        Some(Method::Sampled { error, .. }) => 2.0 * error,
        _ => 0.0,
    }
}

impl FigureSet {
    /// The figures of `result` that can be compared with those of `other`.
    fn new(result: &RunResult, other: &RunResult) -> Self {
        // Results that stop at different steps have fates that are not about the same thing.
        let fates_are_comparable = result.stopped_at() == other.stopped_at();
        let mut figures = Self::default();
        let (heading, fates) = match result {
            RunResult::Resolution(resolution) => {
                figures.add_sheet(&resolution.sheet);
                if !fates_are_comparable {
                    figures.add_needs(resolution);
                }
                (&resolution.heading, &resolution.fates)
            }
            RunResult::Odds(odds) => {
                figures.add_odds(odds);
                (&odds.heading, &odds.fates)
            }
            RunResult::Refused(errors) => {
                if let Some(error) = errors.iter().find(|error| error.severity() == Severity::Error) {
                    figures.add(None, "refusal", "Refused", FigureValue::Words(error.message().to_owned()));
                }
                return figures;
            }
        };
        if fates_are_comparable {
            figures.add_fates(fates);
        }
        figures.add_warnings(heading);
        figures
    }

    fn add(&mut self, owner: Option<&str>, name: &str, title: &str, value: FigureValue) {
        let key = FigureKey { owner: owner.map(str::to_owned), name: name.to_owned() };
        self.0.insert(key, TitledValue { title: title.to_owned(), value });
    }

    fn add_sheet(&mut self, sheet: &Sheet) {
        let winner = sheet.winner.clone().unwrap_or_else(|| "a draw".to_owned());
        self.add(None, "winner", "Winner", FigureValue::Words(winner));
        self.add(None, "margin", "Margin", FigureValue::Points(sheet.margin));
        for side in &sheet.sides {
            self.add(Some(&side.name), "score", "Score", FigureValue::Points(side.score));
            for line in side.lines.iter().filter(|line| line.points != 0) {
                let name = format!("points.{}", line.bonus);
                self.add(Some(&side.name), &name, &line.title, FigureValue::Points(line.points));
            }
        }
    }

    fn add_needs(&mut self, resolution: &Resolution) {
        let keys: IndexSet<&String> = resolution.needs.iter().map(|need| &need.key).collect();
        if !keys.is_empty() {
            self.add(None, "needs", "Needed for the chances", FigureValue::Words(joined(keys, "and")));
        }
    }

    fn add_odds(&mut self, odds: &Odds) {
        use FigureValue::{Average, Chance};
        for (side, chance) in &odds.prevails {
            self.add(Some(side), "prevails", "Holds the field", Chance(*chance));
        }
        if odds.parted > 0.0 {
            self.add(None, "parted", "Neither side holds the field", Chance(odds.parted));
        }
        let undecided = if odds.undecided < NEGLIGIBLE { 0.0 } else { odds.undecided };
        self.add(None, "undecided", "The combat is still going", Chance(undecided));
        if let Some(left) = &odds.left {
            self.add(None, "average_rounds", "Rounds, on average", Average(odds.average_rounds));
            let title = format!("{}, on average", left.title);
            for (side, left) in &left.sides {
                self.add(Some(side), "left", &title, Average(left.total.average));
            }
        }
        self.add(None, "draw", "The first round is drawn", Chance(odds.draw));
        for (side, chance) in &odds.wins {
            self.add(Some(side), "wins", "Wins the first round", Chance(*chance));
            self.add(Some(side), "score", "Score, on average", Average(odds.scores[side]));
        }
    }

    fn add_fates(&mut self, fates: &Fates) {
        for (owner, chances) in &fates.chances {
            for (key, chance) in chances {
                self.add(
                    Some(owner),
                    &format!("chance.{key}"),
                    &fates.titles[key],
                    FigureValue::Chance(*chance),
                );
            }
        }
        for (owner, averages) in &fates.averages {
            for (key, average) in averages {
                let title = format!("{}, on average", fates.titles[key]);
                self.add(Some(owner), &format!("average.{key}"), &title, FigureValue::Average(*average));
            }
        }
    }

    /// Adds the messages of the `warn` rules that apply, as one figure.
    fn add_warnings(&mut self, heading: &Heading) {
        let from_rules = heading.warnings.iter().filter(|warning| warning.code() == "queried");
        let messages: Vec<&str> = from_rules.map(|warning| warning.message()).collect();
        if !messages.is_empty() {
            self.add(None, "warning", "Warning", FigureValue::Words(messages.join("; ")));
        }
    }
}
