//! The report of `matchups`. With rules to compare, it leads with who gains and who loses.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::grid::{Grid, GridCell, REFUSED, SHADES, change_cell, odds_cell};
use super::result::{Difference, Gain, Matchup, Matchups, Outcome, Standing};
use super::standings::columns;
use crate::diagnostic::words::{counted, joined};
use crate::report::page::{
    ACCENT, BAD, BOLD, DIM, GOOD, NOTE, PLAIN, Page, Printable, TextCell, cell, figure,
};
use crate::report::{average, bar, percent, rounds_covered, write_settings};
use crate::results::Method;

/// How many of the fights that change most are listed.
const CHANGED_FIGHTS: usize = 5;
/// How many of the fights that are refused for one reason are named.
const NAMED_FIGHTS: usize = 2;
const BAR_WIDTH: usize = 16;
/// A cell shows both units' chances if, in some fight, the chance that neither holds the field is above this.
const NOTABLE_CHANCE: f64 = 0.05;

impl Printable for Matchups {
    fn write(&self, page: &mut Page) {
        self.write_heading(page);
        let columns = columns(&self.labels, &self.matchups);
        for column in 1..columns.len() {
            self.write_comparison(page, column, columns[0], columns[column]);
        }
        for (column, matchups) in columns.iter().enumerate() {
            self.write_standings(page, column);
            self.write_odds(page, column, matchups);
        }
        self.write_refusals(page);
        self.left_out.iter().for_each(|left_out| page.paragraph(0, left_out, BAD));
        self.assumed.iter().for_each(|assumption| page.paragraph(0, assumption, DIM));
        page.blank_line();
        self.write_method(page);
    }
}

fn points(change: f64) -> String {
    if change == 0.0 { "0".to_owned() } else { format!("{:+.1}", 100.0 * change) }
}

/// The cells for before, after and the change.
fn difference_cells(difference: &Difference) -> [TextCell; 3] {
    let (mark, style) = match difference.change {
        _ if difference.within_error => ("~", DIM),
        0.0 => ("", DIM),
        change => ("", if change > 0.0 { GOOD } else { BAD }),
    };
    let change = figure(format!("{mark}{}", points(difference.change)), style);
    [figure(percent(difference.before), PLAIN), figure(percent(difference.after), PLAIN), change]
}

fn is_real(difference: &Difference) -> bool {
    difference.change != 0.0 && !difference.within_error
}

impl Matchups {
    fn write_heading(&self, page: &mut Page) {
        let mut armies: Vec<_> =
            self.units.iter().map(|unit| (unit.army_index, unit.army.as_str())).collect();
        armies.dedup();
        page.paragraph(0, joined(armies.iter().map(|(_, title)| title), "against"), BOLD);
        for (index, rules) in self.rules.iter().enumerate() {
            page.paragraph(
                0,
                format!("{} {}", if index == 0 { "Rules:" } else { "Compared with:" }, rules.full_label()),
                DIM,
            );
        }
        page.blank_line();
        let foes = if armies.len() > 1 { "each unit of the other army" } else { "each other unit" };
        let resized =
            self.cost.map(|cost| format!(" Units are resized to about {cost} points.")).unwrap_or_default();
        let text = format!(
            "Each unit charges the front of {foes}.{resized} A unit's overall figure is the share of its fights in \
             which it holds the field, {}. It gets half of any in which neither does.",
            rounds_covered(self.rounds).to_lowercase()
        );
        page.paragraph(0, text, PLAIN);
        write_settings(page, &self.set);
        page.blank_line();
    }

    /// The units by army, with the best under the first rules first.
    fn order(&self) -> Vec<usize> {
        let place = |unit: usize| self.standings.iter().position(|it| it.index == unit).unwrap_or(usize::MAX);
        let mut order: Vec<usize> = (0..self.units.len()).collect();
        order.sort_by_key(|unit| (self.units[*unit].army_index, place(*unit)));
        order
    }

    fn write_grid<'a>(&self, page: &mut Page, cells: impl Iterator<Item = (&'a Matchup, Option<GridCell>)>) {
        let cells = cells.map(|(matchup, cell)| (matchup.units, cell.unwrap_or((REFUSED.to_owned(), NOTE))));
        Grid { units: &self.units, order: &self.order(), cells: cells.collect() }.write(page);
    }

    fn write_comparison(&self, page: &mut Page, column: usize, before: &[Matchup], after: &[Matchup]) {
        let gains: Vec<&Gain> = self.changes.iter().filter(|gain| gain.column == column).collect();
        let differences =
            || before.iter().zip(after).map(|(before, after)| (before, Difference::of_fight(before, after)));
        let mut changed: Vec<_> =
            differences().filter_map(|(fight, it)| Some((fight, it.filter(is_real)?))).collect();
        changed.sort_by(|(_, a), (_, b)| b.change.abs().total_cmp(&a.change.abs()));

        page.paragraph(0, format!("Who gains and who loses under {}", self.labels[column]), BOLD);
        if gains.iter().all(|gain| gain.difference.change == 0.0) && changed.is_empty() {
            page.paragraph(2, "Nobody: it changes none of these fights.", PLAIN);
            return page.blank_line();
        }
        let header = |first: &str| {
            let labels = [&self.labels[0], &self.labels[column], "Change"].map(|label| figure(label, DIM));
            std::iter::once(cell(first, DIM)).chain(labels).collect::<Vec<_>>()
        };
        let largest = gains.iter().map(|gain| gain.difference.change.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let mut rows = vec![header("Overall")];
        for Gain { unit, difference, .. } in &gains {
            let (word, style) = if difference.change > 0.0 { ("gains", GOOD) } else { ("loses", BAD) };
            let bar = format!("{word} {}", bar(difference.change.abs() / largest, BAR_WIDTH));
            let cells = std::iter::once(cell(unit, PLAIN)).chain(difference_cells(difference));
            rows.push(cells.chain(is_real(difference).then(|| cell(bar, style))).collect());
        }
        page.table(2, &rows);
        if differences().filter_map(|(_, difference)| difference).any(|difference| difference.error > 0.0) {
            page.paragraph(2, "~ marks a change that is within the sampling error.", DIM);
        }
        page.blank_line();
        if changed.is_empty() {
            return;
        }

        page.paragraph(0, format!("The fights that change most, of {} that do", changed.len()), BOLD);
        let mut rows = vec![header("For the charger")];
        for (Matchup { charger, target, .. }, difference) in changed.iter().take(CHANGED_FIGHTS) {
            let fight = cell(format!("{charger} into {target}"), PLAIN);
            rows.push(std::iter::once(fight).chain(difference_cells(difference)).collect());
        }
        page.table(2, &rows);
        page.blank_line();
        page.paragraph(0, "The change in each fight, for the row that charges the column", BOLD);
        self.write_grid(
            page,
            differences().map(|(fight, difference)| (fight, difference.as_ref().map(change_cell))),
        );
    }

    fn write_standings(&self, page: &mut Page, column: usize) {
        let standings: Vec<&Standing> = self.standings.iter().filter(|it| it.column == column).collect();
        let has_points = standings.iter().any(|standing| standing.points_lost.is_some());
        let has_costs = self.units.iter().any(|unit| unit.cost.is_some());
        let is_shown = [true, has_costs, true, true, has_points, has_points, true];
        let row = |first: TextCell, figures: [Option<String>; 7], style| {
            let figures = figures.into_iter().zip(is_shown).filter(|(_, is_shown)| *is_shown);
            let figures = figures.map(|(text, _)| figure(text.unwrap_or_else(|| "-".to_owned()), style));
            std::iter::once(first).chain(figures).collect::<Vec<_>>()
        };
        let headings = ["Size", "Points", "Charging", "Charged", "Destroys", "Loses", "Overall"];
        let mut rows = vec![row(TextCell::default(), headings.map(|heading| Some(heading.to_owned())), DIM)];
        let name_width = self.units.iter().map(|unit| unit.name.width()).max().unwrap_or(0);
        let figures_width: usize =
            headings.iter().zip(is_shown).map(|(it, is_shown)| (it.len() + 2) * usize::from(is_shown)).sum();
        let bar_width = page.width.saturating_sub(name_width + figures_width + 4).min(BAR_WIDTH);
        let whole = |points: f64| format!("{points:.0}");
        for it in standings {
            let unit = &self.units[it.index];
            let figures = [
                unit.size.map(|size| average(size as f64)),
                unit.cost.map(whole),
                it.charging.map(percent),
                it.charged.map(percent),
                it.points_destroyed.map(whole),
                it.points_lost.map(whole),
                Some(percent(it.overall)),
            ];
            let mut cells = row(cell(&unit.name, PLAIN), figures, PLAIN);
            cells.push(cell(bar(it.overall, bar_width), ACCENT));
            rows.push(cells);
        }
        page.paragraph(0, format!("How each unit does{}", self.under(column)), BOLD);
        page.table(2, &rows);
        if has_points {
            page.paragraph(2, "It destroys and loses that many points in a fight, on average.", DIM);
        }
        page.blank_line();
    }

    fn under(&self, column: usize) -> String {
        if self.labels.len() > 1 { format!(" under {}", self.labels[column]) } else { String::new() }
    }

    fn write_odds(&self, page: &mut Page, column: usize, matchups: &[Matchup]) {
        let shows_both =
            self.matchups.iter().filter_map(Matchup::figures).any(|it| it.unsettled() > NOTABLE_CHANCE);
        let whose =
            if shows_both { "that the row, and then the column, holds" } else { "that the row holds" };
        page.paragraph(0, format!("Each row charges each column{}", self.under(column)), BOLD);
        let shades = SHADES.join(" ");
        page.paragraph(
            2,
            format!(
                "The chance in 100 {whose} the field. Shades go {shades} from worst to best for the row."
            ),
            DIM,
        );
        self.write_grid(
            page,
            matchups.iter().map(|it| (it, it.figures().map(|figures| odds_cell(figures, shows_both)))),
        );
    }

    fn write_refusals(&self, page: &mut Page) {
        let mut by_reason: IndexMap<&str, Vec<&Matchup>> = IndexMap::new();
        for matchup in &self.matchups {
            if let Outcome::Refused { reason } = &matchup.outcome {
                by_reason.entry(reason).or_default().push(matchup);
            }
        }
        if !by_reason.is_empty() {
            page.paragraph(
                0,
                format!("Pairs that cannot fight are marked {REFUSED}, and count for neither unit"),
                BOLD,
            );
        }
        for (reason, fights) in by_reason {
            let name = |it: &&Matchup| format!("{} into {}{}", it.charger, it.target, self.under(it.column));
            let more = (fights.len() > NAMED_FIGHTS).then(|| format!("{} more", fights.len() - NAMED_FIGHTS));
            let names = joined(fights.iter().take(NAMED_FIGHTS).map(name).chain(more), "and");
            page.paragraph(2, format!("{names}: {reason}"), BAD);
        }
        page.blank_line();
    }

    fn write_method(&self, page: &mut Page) {
        let methods = self.matchups.iter().filter_map(|matchup| Some(matchup.figures()?.method));
        let (exact, sampled): (Vec<Method>, Vec<Method>) =
            methods.partition(|method| *method == Method::Exact);
        if sampled.is_empty() {
            page.paragraph(0, "These odds are exact.", DIM);
        } else {
            let error = 100.0 * sampled.iter().map(|method| method.error()).fold(0.0, f64::max);
            let text = format!(
                "Of {}, {} sampled: each chance is within {error:.1} points of the truth, 95 times in 100.",
                counted(sampled.len() + exact.len(), "fight"),
                match sampled.len() {
                    _ if exact.is_empty() => "all are".to_owned(),
                    1 => "1 is".to_owned(),
                    count => format!("{count} are"),
                },
            );
            page.paragraph(0, text, NOTE);
        }
        if self.rounds == Some(1) {
            page.paragraph(0, "`--finish` fights each to its end.", DIM);
        }
    }
}
