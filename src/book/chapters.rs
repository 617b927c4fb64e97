//! The chapters that give the rules in force: the round, the score, the charts and the glossary.

use maud::{Markup, html};

use super::BookWriter;
use super::location::{Location, supporting_terms};
use super::markup::{anchor, is_blank};
use crate::layer::{DefId, Namespace};
use crate::syntax::ast::{Annotation, Kind};

impl BookWriter<'_> {
    /// The order of the steps, then each step in full, and then what carries over and what is forbidden.
    pub fn round(&self) -> Markup {
        // `None` is the score, which is in the sequence but has no definition.
        let mut steps: Vec<Option<DefId>> = self
            .rulebook
            .sequence
            .iter()
            .map(|step| self.rulebook.find(Namespace::Step, None, &step.text))
            .collect();
        if !self.rules.program().is_scored() {
            steps.retain(Option::is_some);
        }
        let between_rounds = self.kind_section(
            &[Kind::Next],
            "between",
            "Between rounds",
            "If the combat goes on, only these change.",
        );
        let forbidden = self.kind_section(
            &[Kind::Forbid],
            "refused",
            "What is not allowed",
            "No combat may be fought in these ways.",
        );
        html! {
            p.intro {
                "A round is played in these steps. "
                "Within a step, everyone acts at once unless it says otherwise. "
                "A fighter is all the models of a unit that share a profile. Read each rule from the top: "
                "where two lines disagree, the lower one holds."
            }
            ol.order {
                @for step in &steps {
                    li {
                        @match *step {
                            Some(id) => { (self.term_link(id)) (self.status_badge(id)) },
                            None => a href="#score" { "Work out the score" },
                        }
                    }
                }
            }
            @for (number, step) in (1..).zip(steps) {
                @match step {
                    Some(id) => (self.rule_section(id, Some(number))),
                    None => (score_step_section(number)),
                }
            }
            (between_rounds)
            (forbidden)
        }
    }

    /// Each bonus, and then how the result is decided.
    pub fn score(&self) -> Markup {
        let program = self.rules.program();
        let verdict = self.entry_columns(self.located_at(Location::Verdict));
        if !program.is_scored() {
            return verdict;
        }
        html! {
            p.intro { "A side’s score is the sum of these." }
            @for id in program.of_kind(&[Kind::Bonus]).chain(program.of_kind(&[Kind::Tiebreak])) {
                (self.rule_section(id, None))
            }
            section.rule { div.head { h3 { "The result" } } (verdict) }
        }
    }

    pub fn charts(&self) -> Markup {
        html! {
            @for (id, chart) in self.rulebook.ids().zip(&self.charts) {
                @if let Some(chart) = chart {
                    section.rule.chart id=(anchor(&self.rulebook.definitions[id])) {
                        div.head { h3 { (self.heading(id)) } }
                        div.beside { (chart.to_html()) div { (self.body(id)) } }
                    }
                }
            }
        }
    }

    pub fn glossary(&self) -> Markup {
        let mut terms: Vec<DefId> = self.located_at(Location::Glossary).collect();
        terms.sort_by_cached_key(|id| self.title(*id).to_lowercase());
        self.entry_columns(terms)
    }

    /// A step with its number, or a bonus, followed by the terms that are explained under it.
    fn rule_section(&self, id: DefId, number: Option<usize>) -> Markup {
        let definition = &self.rulebook.definitions[id];
        let mut terms = supporting_terms(self.rules.program(), id);
        terms.retain(|term| self.locations[*term] == Location::Under(id));
        html! {
            section.rule id=(anchor(definition)) {
                div.head {
                    h3 {
                        @if let Some(number) = number { span.number { (number) } " " }
                        (self.heading(id))
                    }
                    @if let Some(group) = definition.origin.group {
                        @let syntax = &self.rulebook.groups[group].syntax;
                        @if !self.rulebook.groups[group].is_basic() {
                            p.see { "From the " (syntax.kind) " " (self.group_link(group)) "." }
                        }
                        // A rule with no summary of its own borrows its group's.
                        @if definition.note("text").is_none() {
                            @if let Some(text) = Annotation::find(&syntax.notes, "text") { p { (self.prose(text)) } }
                        }
                    }
                    (self.body(id))
                }
                (self.entry_columns(terms))
            }
        }
    }

    /// A section with every definition of some kinds. It is blank if there are none.
    fn kind_section(&self, kinds: &'static [Kind], html_id: &str, title: &str, intro: &str) -> Markup {
        let entries = self.entry_columns(self.rules.program().of_kind(kinds));
        html! {
            @if !is_blank(&entries) {
                section.rule id=(html_id) { div.head { h3 { (title) } p { (intro) } } (entries) }
            }
        }
    }
}

/// Stands for the score among the steps, and refers the reader to its chapter.
fn score_step_section(number: usize) -> Markup {
    html! {
        section.rule {
            div.head {
                h3 { span.number { (number) } " Work out the score" }
                p {
                    "Each side adds up its points, as " a href="#score" { "The score" } " describes."
                    " They stand for the rest of the round."
                }
            }
        }
    }
}
