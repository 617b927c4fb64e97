//! The top of every report: the title, the rules, and who fights whom.

use std::fmt;

use indexmap::IndexMap;
use serde_json::Value;

use super::page::{BAD, BOLD, DIM, NOTE, PLAIN, Page, Printable};
use crate::diagnostic::words::{counted, joined};
use crate::results::{Assumption, Engagement, Heading, Identity, LeftOut};

/// How many digits of a fingerprint are printed.
const SHORT_FINGERPRINT_DIGITS: usize = 8;

impl Identity {
    /// The name with its switches, as in "whfb6 with fourth_rank".
    pub(crate) fn label(&self) -> String {
        format!("{}{}", self.name, self.switches())
    }

    pub(crate) fn short_fingerprint(&self) -> &str {
        &self.fingerprint[..SHORT_FINGERPRINT_DIGITS]
    }

    /// The name, version, switches and fingerprint, as in "whfb6 1.0.0 (3fa9c1d2)".
    pub(crate) fn full_label(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let default = if self.default { ", the default" } else { "" };
        let armies = match self.army_rules {
            0 => String::new(),
            count => format!(" + {}", counted(count, "army rule")),
        };
        let (switches, fingerprint) = (self.switches(), self.short_fingerprint());
        let mut label = format!("{}{version}{switches}{armies} ({fingerprint}){default}", self.name);
        for (word, groups) in [("with", &self.also_with), ("without", &self.also_without)] {
            if !groups.is_empty() {
                label += &format!(", and so {word} {}", joined(groups, "and"));
            }
        }
        if let Some(release) = self.release.as_ref().filter(|_| self.release != self.version) {
            label += &format!(", on version {release} of the shipped rules");
        }
        label
    }

    /// As in " with a and b without c", or empty.
    fn switches(&self) -> String {
        let mut text = String::new();
        for (word, groups) in [("with", &self.with), ("without", &self.without)] {
            if !groups.is_empty() {
                text += &format!(" {word} {}", joined(groups, "and"));
            }
        }
        text
    }
}

impl Heading {
    /// Says who fights whom.
    pub(crate) fn situation(&self) -> String {
        let mut sentences = Vec::new();
        for Engagement { unit, attacks, arc } in &self.engagements {
            sentences.push(match arc.as_str() {
                "front" => format!("{unit} and {attacks} fight front to front."),
                arc => format!("{unit} attack the {} of {attacks}.", arc.replace('_', " ")),
            });
        }
        if !self.bystanders.is_empty() {
            sentences.push(format!("Not fighting: {}.", joined(&self.bystanders, "and")));
        }
        sentences.join(" ")
    }

    pub(super) fn write_title(&self, page: &mut Page) {
        if let Some(title) = &self.title {
            page.paragraph(0, title, BOLD);
        }
    }

    /// Takes in what another result leaves out and assumes, so that one heading can stand for both.
    #[cfg(feature = "cli")]
    pub(super) fn add_caveats(&mut self, other: &Self) {
        let left_out: Vec<_> =
            other.left_out.iter().filter(|it| !self.left_out.contains(it)).cloned().collect();
        let assumed: Vec<_> = other.assumed.iter().filter(|it| !self.assumed.contains(it)).cloned().collect();
        self.left_out.extend(left_out);
        self.assumed.extend(assumed);
    }

    /// Says what is set, what is left out, and what is assumed.
    fn write_caveats(&self, page: &mut Page) {
        write_settings(page, &self.set);
        self.left_out.iter().for_each(|left_out| page.paragraph(0, left_out.to_string(), BAD));
        self.assumed.iter().for_each(|assumption| page.paragraph(0, assumption.to_string(), DIM));
    }

    pub(super) fn write_situation(&self, page: &mut Page) {
        page.blank_line();
        page.paragraph(0, self.situation(), PLAIN);
        self.write_caveats(page);
        page.blank_line();
    }
}

/// Lists the keys that have been overridden, if there are any.
pub(crate) fn write_settings(page: &mut Page, set: &IndexMap<String, Value>) {
    let setting = |(key, value): (&String, &Value)| match value {
        Value::String(text) => format!("{key} = {text}"),
        number => format!("{key} = {number}"),
    };
    if !set.is_empty() {
        page.paragraph(0, format!("Set: {}.", set.iter().map(setting).collect::<Vec<_>>().join(", ")), NOTE);
    }
}

impl Printable for Heading {
    fn write(&self, page: &mut Page) {
        self.write_title(page);
        page.paragraph(0, format!("Rules: {}", self.rules.full_label()), DIM);
        self.write_situation(page);
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fighter = self.fighter.as_ref().map(|fighter| format!("{fighter} in ")).unwrap_or_default();
        write!(f, "Left out for {fighter}{}: {}.", self.unit, self.rules.join("; "))
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Assumed for {}: {}", joined(&self.rules, "and"), self.text)
    }
}
