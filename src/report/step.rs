//! What was said and rolled in one step.

use super::page::{ACCENT, BOLD, PLAIN, Page, Printable};
use crate::results::{Event, Step};

impl Printable for Step {
    fn write(&self, page: &mut Page) {
        page.paragraph(0, &self.title, BOLD);
        for Event { text, dice, successes } in &self.events {
            if dice.is_empty() {
                page.paragraph(2, text, PLAIN);
                continue;
            }
            let result = match (successes, dice.len()) {
                (Some(1), 1) => ", passed".to_owned(),
                (Some(_), 1) => ", failed".to_owned(),
                (Some(successes), rolls) => format!(", {successes} of {rolls}"),
                (None, _) => String::new(),
            };
            page.paragraph(4, format!("{text}: {}{result}", dice.join(" ")), ACCENT);
        }
        page.blank_line();
    }
}
