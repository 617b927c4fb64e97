//! The chapters that give the rules: the round, the score, the charts and the glossary.

use maud::{Markup, html};

use super::BookWriter;
use super::home::{Chapter, sources};
use super::markup::anchor;
use crate::layer::{DefId, Space};
use crate::syntax::ast::{Annotation, Kind};

impl BookWriter<'_> {
    /// A step or a bonus, and then the terms that only it uses.
    fn section(&self, id: DefId, number: Option<usize>) -> Markup {
        let terms = sources(self.rules.program(), id)
            .into_iter()
            .filter(|term| self.homes[*term] == Chapter::Under(id));
        let definition = &self.rulebook.definitions[id];
        html! { section.rule id=(anchor(definition)) {
            div.head {
                h3 { @if let Some(number) = number { span.number { (number) } " " } (self.headword(id)) }
                @if let Some(group) = definition.origin.group {
                    @let syntax = &self.rulebook.groups[group].syntax;
                    @let text = Annotation::find(&syntax.notes, "text").filter(|_| definition.note("text").is_none());
                    p.see { "From the " (syntax.kind) " " (self.group_link(group)) "." }
                    @if let Some(text) = text { p { (self.prose(text)) } }
                }
                (self.body(id))
            }
            (self.entries(terms))
        } }
    }

    pub fn round(&self) -> Markup {
        let program = self.rules.program();
        let steps = || {
            let all =
                self.rulebook.sequence.iter().map(|step| self.rulebook.find(Space::Step, None, &step.text));
            all.filter(|step| step.is_some() || program.is_scored())
        };
        let after = |id: &str, title: &str, intro: &str, kinds| {
            let entries = self.entries(program.of_kind(kinds));
            html! {
                @if !entries.0.is_empty() {
                    section.rule id=(id) { div.head { h3 { (title) } p { (intro) } } (entries) }
                }
            }
        };
        html! {
            p.intro {
                "A round is played in these steps. "
                "Within a step, everyone acts at once unless it says otherwise. "
                "A fighter is all the models of a unit that share a profile. Read each rule from the top: "
                "where two lines disagree, the lower one holds."
            }
            ol.order { @for step in steps() { li { @match step {
                Some(id) => {
                    (self.phrase(&self.term(id))) (self.badge(self.entries[id].is_new, self.is_changed(id)))
                },
                None => a href="#score" { "Work out the score" },
            } } } }
            @for (index, step) in steps().enumerate() { @match step {
                Some(id) => (self.section(id, Some(index + 1))),
                None => section.rule { div.head {
                    h3 { span.number { (index + 1) } " Work out the score" }
                    p { "Each side adds up its points, as " a href="#score" { "The score" } " describes."
                    " They stand for the rest of the round." }
                } },
            } }
            (after("between", "Between rounds", "If the combat goes on, only these change.", &[Kind::Next]))
            (after("refused", "What is not allowed", "No combat may be fought in these ways.", &[Kind::Forbid]))
        }
    }

    pub fn score(&self) -> Markup {
        let program = self.rules.program();
        if !program.is_scored() {
            return self.entries(self.at_home(Chapter::Verdict));
        }
        html! {
            p.intro { "A side’s score is the sum of these." }
            @for id in program.of_kind(&[Kind::Bonus]).chain(program.of_kind(&[Kind::Tiebreak])) {
                (self.section(id, None))
            }
            section.rule { div.head { h3 { "The result" } } (self.entries(self.at_home(Chapter::Verdict))) }
        }
    }

    pub fn charts(&self) -> Markup {
        html! { @for (id, chart) in self.rulebook.ids().zip(&self.charts) { @if let Some(chart) = chart {
            section.rule.chart id=(anchor(&self.rulebook.definitions[id])) {
                div.head { h3 { (self.headword(id)) } }
                div.beside { (chart.grid()) div { (self.body(id)) } }
            }
        } } }
    }

    pub fn glossary(&self) -> Markup {
        let mut terms: Vec<DefId> = self.at_home(Chapter::Glossary).collect();
        terms.sort_by_cached_key(|id| self.title(*id).to_lowercase());
        self.entries(terms)
    }
}
