//! The figures of two results, side by side.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::contrast::Ran;
use crate::diagnostic::words::joined;
use crate::limits::NEGLIGIBLE;
use crate::results::{Fates, Method};

/// Exact figures that are closer than this differ only by rounding.
pub const ROUNDING: f64 = 1e-9;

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

/// By owner and name, with their titles.
type Figures = IndexMap<(Option<String>, String), (String, FigureValue)>;

impl Ran {
    pub(super) fn is_scored(&self) -> bool {
        match self {
            Self::Resolved(result) => result.sheet.scored,
            Self::Surveyed(odds) => odds.scored,
            Self::Refused(_) => false,
        }
    }

    /// The step that could not go on without some facts.
    fn stopped_at(&self) -> Option<&str> {
        let Self::Resolved(result) = self else { return None };
        result.needs.first().map(|need| need.step.as_str())
    }

    fn figures(&self, with_fates: bool) -> Figures {
        let mut figures = Figures::new();
        let mut put = |owner: Option<&String>, name: &str, title: &str, value| {
            figures.insert((owner.cloned(), name.to_owned()), (title.to_owned(), value));
        };
        let fates: &Fates = match self {
            Self::Resolved(result) => {
                let winner = result.sheet.winner.clone().unwrap_or_else(|| "a draw".to_owned());
                put(None, "winner", "Winner", FigureValue::Words(winner));
                put(None, "margin", "Margin", FigureValue::Points(result.sheet.margin));
                for side in &result.sheet.sides {
                    put(Some(&side.name), "score", "Score", FigureValue::Points(side.score));
                    for line in side.lines.iter().filter(|line| line.points != 0) {
                        let name = format!("points.{}", line.bonus);
                        put(Some(&side.name), &name, &line.title, FigureValue::Points(line.points));
                    }
                }
                if !with_fates && !result.needs.is_empty() {
                    let keys: IndexSet<&String> = result.needs.iter().map(|need| &need.key).collect();
                    put(None, "needs", "Needed for the chances", FigureValue::Words(joined(keys, "and")));
                }
                &result.fates
            }
            Self::Surveyed(odds) => {
                for (side, chance) in &odds.prevails {
                    put(Some(side), "prevails", "Holds the field", FigureValue::Chance(*chance));
                }
                if odds.parted > 0.0 {
                    put(None, "parted", "Neither side holds the field", FigureValue::Chance(odds.parted));
                }
                let undecided = if odds.undecided < NEGLIGIBLE { 0.0 } else { odds.undecided };
                put(None, "undecided", "The combat is still going", FigureValue::Chance(undecided));
                if let Some(left) = &odds.left {
                    put(
                        None,
                        "average_rounds",
                        "Rounds, on average",
                        FigureValue::Average(odds.average_rounds),
                    );
                    let title = format!("{}, on average", left.title);
                    for (side, left) in &left.sides {
                        put(Some(side), "left", &title, FigureValue::Average(left.total.average));
                    }
                }
                put(None, "draw", "The first round is drawn", FigureValue::Chance(odds.draw));
                for (side, chance) in &odds.wins {
                    put(Some(side), "wins", "Wins the first round", FigureValue::Chance(*chance));
                    put(Some(side), "score", "Score, on average", FigureValue::Average(odds.scores[side]));
                }
                &odds.fates
            }
            Self::Refused(errors) => {
                let first = errors.iter().find(|it| it.severity() == crate::Severity::Error);
                first.into_iter().for_each(|it| {
                    put(None, "refusal", "Refused", FigureValue::Words(it.message().to_owned()))
                });
                return figures;
            }
        };
        for (owner, chances) in fates.chances.iter().filter(|_| with_fates) {
            for (key, chance) in chances {
                put(Some(owner), &format!("chance.{key}"), &fates.titles[key], FigureValue::Chance(*chance));
            }
        }
        for (owner, averages) in fates.averages.iter().filter(|_| with_fates) {
            for (key, average) in averages {
                let title = format!("{}, on average", fates.titles[key]);
                put(Some(owner), &format!("average.{key}"), &title, FigureValue::Average(*average));
            }
        }
        let warnings = self.heading().into_iter().flat_map(|heading| heading.warnings.iter());
        let queries: Vec<&str> =
            warnings.filter(|it| it.code() == "queried").map(|it| it.message()).collect();
        if !queries.is_empty() {
            put(None, "warning", "Warning", FigureValue::Words(queries.join("; ")));
        }
        figures
    }
}

pub fn figures(old: &Ran, new: &Ran) -> Vec<Figure> {
    // Chances that stop at different steps are not about the same thing.
    let with_fates = old.stopped_at() == new.stopped_at();
    let [before, after] = [old, new].map(|ran| ran.figures(with_fates));
    let noise =
        |ran: &Ran| if let Some(Method::Sampled { error, .. }) = ran.method() { 2.0 * error } else { 0.0 };
    let noise = noise(old).max(noise(new)).max(ROUNDING);
    let both_ran = old.heading().is_some() && new.heading().is_some();
    let keys: IndexSet<_> = before.keys().chain(after.keys()).collect();
    let owners: IndexSet<_> = [&None].into_iter().chain(keys.iter().map(|(owner, _)| owner)).collect();
    let figure = |key: &(Option<String>, String)| {
        let (title, known) = after.get(key).or(before.get(key))?;
        // Points and chances of 0 are left out of results.
        let nothing = match known {
            FigureValue::Points(_) if both_ran => Some(FigureValue::Points(0)),
            FigureValue::Chance(_) if both_ran => Some(FigureValue::Chance(0.0)),
            _ => None,
        };
        let [old, new] = [&before, &after].map(|own| own.get(key).map(|it| it.1.clone()).or(nothing.clone()));
        let changed = match (&old, &new) {
            (Some(FigureValue::Chance(old)), Some(FigureValue::Chance(new))) => (old - new).abs() > noise,
            (Some(FigureValue::Average(old)), Some(FigureValue::Average(new))) => {
                (old - new).abs() > noise * (2.0 + old.abs())
            }
            _ if matches!(known, FigureValue::Average(_)) => false,
            _ if both_ran => old != new,
            _ => key.1 == "refusal" && old.is_some() != new.is_some(),
        };
        Some(Figure { name: key.1.clone(), owner: key.0.clone(), title: title.clone(), old, new, changed })
    };
    let mut keys: Vec<_> = keys.iter().copied().collect();
    keys.sort_by_key(|(owner, name)| (name != "prevails", owners.get_index_of(&owner)));
    keys.into_iter().filter_map(figure).collect()
}
