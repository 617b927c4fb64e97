//! The report of `fight`: each round, step by step.

use super::footnotes::Footnotes;
use super::page::{BOLD, DIM, Page, Printable};
use crate::layer::SCORE;
use crate::results::Fight;

impl Printable for Fight {
    fn write(&self, page: &mut Page) {
        let mut footnotes = Footnotes::default();
        self.heading.write(page);
        for (index, round) in self.rounds.iter().enumerate() {
            if self.rounds.len() > 1 {
                page.paragraph(0, format!("── Round {} ──", index + 1), BOLD);
                page.blank_line();
            }
            for step in &round.steps {
                if step.step != SCORE {
                    step.write(page);
                } else if round.sheet.scored {
                    page.paragraph(0, &step.title, BOLD);
                    round.sheet.write(page, 2, &mut footnotes);
                    round.sheet.write_explanations(page);
                    page.blank_line();
                }
            }
        }
        let verdict = match &self.prevailed {
            Some(side) => format!("The combat is over, and {side} hold the field."),
            None if self.over => "The combat is over, and neither side holds the field.".to_owned(),
            None => "The combat goes on.".to_owned(),
        };
        page.paragraph(0, verdict, BOLD);
        page.paragraph(0, format!("Seed {0}: `--seed {0}` plays this fight again.", self.seed), DIM);
        footnotes.write(page);
    }
}
