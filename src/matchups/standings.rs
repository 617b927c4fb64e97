//! Averages each unit's fights, and finds how they change from one set of rules to another.
//!
//! All fights are sampled with the same dice, so their errors may all lean one way. The error of an average is
//! therefore the average of the errors.

use super::result::{Difference, Entrant, Figures, Gain, Matchup, Standing};
use crate::limits::NEGLIGIBLE;
use crate::results::Method;

/// Exact figures that are closer than this differ only by rounding.
const EPSILON: f64 = 1e-9;
/// How many standard errors take in 95% of samples.
const STANDARD_ERRORS: f64 = 1.96;

impl Figures {
    /// The charger's chance to hold the field, plus half the chance that nobody does.
    pub fn charger_share(&self) -> f64 {
        self.prevails.charger + self.unsettled() / 2.0
    }

    /// The chance that nobody holds the field. What a fight to the finish leaves over counts as none.
    pub fn unsettled(&self) -> f64 {
        self.parted + if self.undecided < NEGLIGIBLE { 0.0 } else { self.undecided }
    }

    /// The error of that share. It is less than the stated error, unless the fight is even.
    fn error(&self) -> f64 {
        let Method::Sampled { trials, .. } = self.method else { return 0.0 };
        let mean_square = self.prevails.charger + self.unsettled() / 4.0;
        // The last term allows for a result that is too rare to have been seen.
        let variance = (mean_square - self.charger_share().powi(2)).max(0.0) + 3.0 / trials as f64;
        STANDARD_ERRORS * (variance / trials as f64).sqrt()
    }
}

impl Difference {
    fn new(before: f64, after: f64, error: f64) -> Self {
        let change = if (after - before).abs() < EPSILON { 0.0 } else { after - before };
        Self { before, after, change, error, within_error: change != 0.0 && change.abs() <= error }
    }

    /// Compares the charger's share of one fight. If the same dice gave the same figures, nothing has changed.
    pub fn of_fight(before: &Matchup, after: &Matchup) -> Option<Self> {
        let (before, after) = before.figures().zip(after.figures())?;
        let error = if before == after { 0.0 } else { before.error().hypot(after.error()) };
        Some(Self::new(before.charger_share(), after.charger_share(), error))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Turns the charger's share of a fight into a unit's own.
fn share_of(unit: usize, matchup: &Matchup, charger_share: f64) -> f64 {
    let share = if matchup.units[0] == unit { charger_share } else { 1.0 - charger_share };
    if share < 2.0 * NEGLIGIBLE { 0.0 } else { share }
}

/// Cuts all the fights into those under each set of rules.
pub fn columns<'a>(labels: &[String], matchups: &'a [Matchup]) -> Vec<&'a [Matchup]> {
    matchups.chunks(matchups.len() / labels.len()).collect()
}

pub fn standings(labels: &[String], units: &[Entrant], matchups: &[Matchup]) -> Vec<Standing> {
    let mut all = Vec::new();
    for (column, matchups) in columns(labels, matchups).into_iter().enumerate() {
        let standing = |(unit, entrant): (usize, &Entrant)| {
            let own = matchups.iter().filter(|matchup| matchup.units.contains(&unit));
            let fights: Vec<(&Matchup, &Figures)> = own.filter_map(|it| Some((it, it.figures()?))).collect();
            let share =
                |(matchup, figures): &(&Matchup, &Figures)| share_of(unit, matchup, figures.charger_share());
            let in_role =
                |role: usize| mean(fights.iter().filter(|(it, _)| it.units[role] == unit).map(share));
            let points = |is_own: bool| {
                mean(fights.iter().filter_map(|(matchup, figures)| {
                    let lost = figures.points_lost?;
                    Some(if (matchup.units[0] == unit) == is_own { lost.charger } else { lost.target })
                }))
            };
            Some(Standing {
                rules: labels[column].clone(),
                unit: entrant.name.clone(),
                overall: mean(fights.iter().map(share))?,
                error: mean(fights.iter().map(|(_, figures)| figures.error()))?,
                charging: in_role(0),
                charged: in_role(1),
                points_lost: points(true),
                points_destroyed: points(false),
                column,
                index: unit,
            })
        };
        all.extend(units.iter().enumerate().filter_map(standing));
    }
    all.sort_by(|a, b| a.column.cmp(&b.column).then(b.overall.total_cmp(&a.overall)));
    all
}

pub fn changes(labels: &[String], units: &[Entrant], matchups: &[Matchup]) -> Vec<Gain> {
    let (columns, mut all) = (columns(labels, matchups), Vec::new());
    for (column, matchups) in columns.iter().enumerate().skip(1) {
        let gain = |(unit, entrant): (usize, &Entrant)| {
            let own = columns[0].iter().zip(*matchups).filter(|(before, _)| before.units.contains(&unit));
            let fights: Vec<(&Matchup, Difference)> = own
                .filter_map(|(before, after)| Some((before, Difference::of_fight(before, after)?)))
                .collect();
            let before = mean(fights.iter().map(|(matchup, it)| share_of(unit, matchup, it.before)))?;
            let after = mean(fights.iter().map(|(matchup, it)| share_of(unit, matchup, it.after)))?;
            let difference = Difference::new(before, after, mean(fights.iter().map(|(_, it)| it.error))?);
            Some(Gain { rules: labels[column].clone(), unit: entrant.name.clone(), difference, column })
        };
        all.extend(units.iter().enumerate().filter_map(gain));
    }
    all.sort_by(|a, b| a.column.cmp(&b.column).then(b.difference.change.total_cmp(&a.difference.change)));
    all
}
