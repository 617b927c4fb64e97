//! The report of `resolve`: a score sheet, and the chances of what follows it.

use super::fates::write_fates;
use super::footnotes::Footnotes;
use super::page::{NOTE, PLAIN, Page, Printable};
use crate::diagnostic::words::joined;
use crate::layer::SCORE;
use crate::results::{Need, Resolution};

impl Resolution {
    /// If missing facts stopped the steps, says which to give.
    pub(super) fn missing_facts_note(&self) -> Option<String> {
        let describe = |need: &Need| {
            let owner = need.owner.as_deref().or(need.unit.as_deref()).unwrap_or("the combat");
            format!("`{}` ({}) for {owner}", need.key, need.title)
        };
        let step = self.needs.first()?.step.replace('_', " ");
        Some(format!("To go on from {step}, give {}.", joined(self.needs.iter().map(describe), "and")))
    }
}

impl Printable for Resolution {
    fn write(&self, page: &mut Page) {
        let mut footnotes = Footnotes::default();
        self.heading.write(page);
        for step in &self.steps {
            if step.step != SCORE {
                step.write(page);
            } else if self.sheet.scored {
                self.sheet.write(page, 0, &mut footnotes);
            }
        }
        if !self.sheet.scored && self.fates.chances.is_empty() && self.needs.is_empty() {
            page.paragraph(0, "These rules keep no score, and nothing is left to chance.", PLAIN);
        }
        write_fates(page, "Chances", &self.fates.chance_rows());
        for note in [self.method.caveat(), self.missing_facts_note()].into_iter().flatten() {
            page.paragraph(0, note, NOTE);
        }
        footnotes.write(page);
        self.sheet.write_explanations(page);
    }
}
