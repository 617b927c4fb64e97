//! One combat under several rulesets, side by side.

use indexmap::IndexMap;

use super::ending::still_going;
use super::page::{BOLD, DIM, NOTE, PLAIN, Page, Printable, TextCell, cell, figure};
use super::sheet::signed;
use super::{average, percent};
use crate::results::{Fates, Heading, Odds, Resolution};

/// Results for one combat, one to a column.
pub struct Comparison<'a, T>(pub &'a [T]);

/// Rows in sections, each found by a key. A ruleset that lacks a row leaves a dash in it.
#[derive(Default)]
struct Grid(IndexMap<String, IndexMap<String, Row>>);

/// A title, and what each column shows.
type Row = (String, IndexMap<usize, String>);

impl Grid {
    /// An empty `key` is the section's own row.
    fn put(&mut self, section: &str, (key, title): (&str, &str), column: usize, shown: String) {
        let row = self.0.entry(section.to_owned()).or_default().entry(key.to_owned());
        row.or_insert_with(|| (title.to_owned(), IndexMap::new())).1.insert(column, shown);
    }

    fn put_fates(&mut self, span: &str, fates: &Fates, column: usize, with_averages: bool) {
        for (owner, title, shown) in fates.figures(with_averages) {
            self.put(&format!("{owner}{span}"), (&title, &title), column, shown);
        }
    }

    fn write<'a>(
        self,
        page: &mut Page,
        headings: impl Iterator<Item = &'a Heading>,
        remarks: impl Iterator<Item = Option<String>>,
    ) {
        let headings: Vec<&Heading> = headings.collect();
        let Some(first) = headings.first() else { return };
        first.title.iter().for_each(|title| page.say(0, title, BOLD));
        first.write_units(page);
        let top = |show: &dyn Fn(&Heading) -> TextCell| {
            std::iter::once(TextCell::default()).chain(headings.iter().map(|it| show(it))).collect()
        };
        let mut rows = vec![
            top(&|it| figure(it.rules.label(), BOLD)),
            top(&|it| figure(it.rules.short_fingerprint(), DIM)),
        ];
        let has_gaps =
            self.0.values().flat_map(IndexMap::values).any(|(_, shown)| shown.len() < headings.len());
        for (section, own) in self.0 {
            if !own.contains_key("") {
                rows.push(vec![cell(&section, BOLD)]);
            }
            for (key, (title, shown)) in own {
                let (title, style) =
                    if key.is_empty() { (title, BOLD) } else { (format!("  {title}"), PLAIN) };
                let figures = (0..headings.len()).map(|column| {
                    shown.get(&column).map_or_else(|| figure("-", DIM), |it| figure(it, style))
                });
                rows.push(std::iter::once(cell(title, style)).chain(figures).collect());
            }
            rows.push(Vec::new());
        }
        page.table(0, &rows);
        if has_gaps {
            page.say(0, "A dash marks what does not come up under those rules.", DIM);
        }
        for (heading, remark) in headings.iter().zip(remarks) {
            remark
                .iter()
                .for_each(|remark| page.say(0, format!("{}: {remark}", heading.rules.label()), NOTE));
        }
    }
}

impl Printable for Comparison<'_, Resolution> {
    fn write(&self, page: &mut Page) {
        let mut grid = Grid::default();
        let lines = |side: usize| self.0.iter().flat_map(move |result| &result.sheet.sides[side].lines);
        for (column, result) in self.0.iter().enumerate().filter(|(_, result)| result.sheet.scored) {
            for (index, side) in result.sheet.sides.iter().enumerate() {
                let section = index.to_string();
                grid.put(&section, ("", &side.name), column, side.score.to_string());
                for line in side
                    .lines
                    .iter()
                    .filter(|line| lines(index).any(|it| it.bonus == line.bonus && it.points != 0))
                {
                    grid.put(&section, (&line.bonus, &line.title), column, signed(line.points));
                }
            }
            grid.put(
                "",
                ("", "Winner"),
                column,
                result.sheet.winner.clone().unwrap_or_else(|| "draw".to_owned()),
            );
            grid.put("", ("margin", "Margin"), column, result.sheet.margin.to_string());
        }
        self.0
            .iter()
            .enumerate()
            .for_each(|(column, result)| grid.put_fates(", chances", &result.fates, column, false));
        grid.write(
            page,
            self.0.iter().map(|it| &it.heading),
            self.0.iter().map(|it| it.lack().or(it.method.caveat())),
        );
    }
}

impl Comparison<'_, Odds> {
    fn put_endings(&self, grid: &mut Grid) {
        let has_parted = self.0.iter().any(|odds| odds.parted > 0.0);
        for (column, odds) in self.0.iter().enumerate() {
            let section = format!("Who holds the field, {}", odds.span().to_lowercase());
            for (index, (side, chance)) in odds.prevails.iter().enumerate() {
                grid.put(&section, (&index.to_string(), side), column, percent(*chance));
            }
            if has_parted {
                grid.put(&section, ("parted", "Neither"), column, percent(odds.parted));
            }
            grid.put(&section, ("undecided", "Still going"), column, still_going(odds.undecided));
            if let Some(left) = &odds.left {
                grid.put(&section, ("rounds", "Rounds, on average"), column, average(odds.average_rounds));
                let section = format!("{}, on average", left.title);
                for (side, left) in &left.sides {
                    grid.put(&section, (side, side), column, average(left.total.average));
                }
            }
        }
    }
}

impl Printable for Comparison<'_, Odds> {
    fn write(&self, page: &mut Page) {
        let mut grid = Grid::default();
        let is_one_round = self.0.iter().all(|odds| odds.rounds == Some(1));
        if !is_one_round {
            self.put_endings(&mut grid);
        }
        for (column, odds) in self.0.iter().enumerate().filter(|(_, odds)| odds.scored) {
            let section = "Who wins the first round";
            for (index, (side, chance)) in odds.wins.iter().enumerate() {
                grid.put(section, (&index.to_string(), side), column, percent(*chance));
                grid.put(section, ("draw", "Draw"), column, percent(odds.draw));
            }
        }
        if is_one_round {
            self.put_endings(&mut grid);
        }
        for (column, odds) in self.0.iter().enumerate() {
            grid.put_fates(&format!(", {}", odds.span().to_lowercase()), &odds.fates, column, true);
        }
        for (column, odds) in self.0.iter().enumerate() {
            for answer in &odds.answers {
                answer.average.iter().for_each(|mean| {
                    grid.put(&answer.ask, ("average", "On average"), column, average(*mean))
                });
                answer.rows().into_iter().for_each(|(label, chance)| {
                    grid.put(&answer.ask, (&label, &label), column, percent(chance))
                });
            }
        }
        grid.write(page, self.0.iter().map(|it| &it.heading), self.0.iter().map(|it| it.method.caveat()));
    }
}
