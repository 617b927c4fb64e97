//! The chapters that give the rules in force: the round, the special rules and the rulings.

use super::BookWriter;
use super::document::{Node, Span};
use super::outline::{Part, bonuses};
use crate::layer::{DefId, Definition, Group};
use crate::passage::Speaker;

pub const SHEET_ANCHOR: &str = "sheet";
const SCORE_ANCHOR: &str = "score";

/// One step of the round, as the book numbers them.
pub struct Stage {
    pub title: String,
    pub anchor: String,
    /// `None` for the score, which has no definition.
    pub step: Option<DefId>,
}

/// The HTML `id` of the place where a step or a bonus is told.
fn anchor(definition: &Definition) -> String {
    let suffix = if definition.is_shadowed { "-shadowed" } else { "" };
    format!("{}-{}{suffix}", definition.kind(), definition.key())
}

/// Two layers may each have a group of one name, but only one of them is on.
pub fn group_anchor(name: &str) -> String {
    format!("group-{name}")
}

impl BookWriter<'_> {
    /// The steps that players need to know of, in order.
    pub fn stages(&self) -> Vec<Stage> {
        let program = self.passages.program;
        let stage = |&id: &DefId| {
            let definition = &self.rulebook.definitions[id];
            let is_shown = !self.passages.is_bookkeeping(id) || !self.part(Part::Rule(id)).is_empty();
            is_shown.then(|| Stage { title: definition.title(), anchor: anchor(definition), step: Some(id) })
        };
        let score =
            Stage { title: "Work out the score".to_owned(), anchor: SCORE_ANCHOR.to_owned(), step: None };
        let before = program.before_score.iter().filter_map(stage);
        before
            .chain(program.is_scored().then_some(score))
            .chain(program.after_score.iter().filter_map(stage))
            .collect()
    }

    /// Each step in order, and then what carries over and what is forbidden.
    pub fn round(&self) -> Vec<Node> {
        let key = "A paragraph marked like this is a change to the game. Where it disagrees with the words above it, it holds.";
        let mut sections = Vec::from_iter(self.base.map(|_| Node::paragraph("changed", [Span::plain(key)])));
        for (number, Stage { title, anchor, step }) in (1..).zip(self.stages()) {
            let body = step.map_or_else(|| self.score(), |id| self.part(Part::Rule(id)));
            let title = format!("{number}. {title}");
            sections.push(Node::Section { class: "step", anchor: Some(anchor), title, body });
        }
        let result = (!self.passages.program.is_scored()).then_some((Part::Result, "The result"));
        let rest = [(Part::BetweenRounds, "Between rounds"), (Part::NotAllowed, "What is not allowed")];
        let parts = result.into_iter().chain(rest);
        sections
            .extend(parts.filter_map(|(part, title)| Node::section("step", None, title, self.part(part))));
        sections
    }

    fn score(&self) -> Vec<Node> {
        let bonus = |id: DefId| {
            let definition = &self.rulebook.definitions[id];
            Node::section("rule", Some(anchor(definition)), &definition.title(), self.part(Part::Rule(id)))
        };
        let result = Node::section("rule", None, "The result", self.part(Part::Result));
        bonuses(self.passages.program).filter_map(bonus).chain(result).collect()
    }

    /// The special rules that are not told under another rule, and any house rule that edits nothing, by title.
    pub fn special_rules(&self) -> Vec<Node> {
        let is_listed = |&group: &usize| {
            let has_no_place = !self.outline.chief_concerns.contains_key(&group);
            let is_hosted = self.passages.host(Speaker::Group(group)).is_some();
            let group = &self.rulebook.groups[group];
            (group.is_special() && !is_hosted) || (has_no_place && !group.is_clarification())
        };
        let mut groups: Vec<usize> = self.worded_groups().filter(is_listed).collect();
        groups.sort_by_cached_key(|group| self.rulebook.groups[*group].title().to_lowercase());
        let section = |index: usize| {
            let group = &self.rulebook.groups[index];
            let mut body = vec![Node::paragraph("words", self.group_words(index))];
            body.extend(self.notes(Speaker::Group(index)));
            body.extend(self.part(Part::SpecialRule(index)));
            Node::section("rule", Some(group_anchor(group.name())), &group.title(), body)
        };
        groups.into_iter().filter_map(section).collect()
    }

    /// The rulings that only confirm the rules. Any other stands beside the rule that it changes.
    pub fn questions(&self) -> Vec<Node> {
        let confirms = |group: &usize| {
            self.rulebook.groups[*group].is_clarification()
                && !self.outline.chief_concerns.contains_key(group)
        };
        self.worded_groups().filter(confirms).map(|group| self.group_note(group)).collect()
    }

    fn worded_groups(&self) -> impl Iterator<Item = usize> {
        (0..self.rulebook.groups.len()).filter(|group| self.passages.words(Speaker::Group(*group)).is_some())
    }

    /// The passages and charts of one part. Each has a heading, but for the step or bonus whose part it is.
    fn part(&self, part: Part) -> Vec<Node> {
        let mut nodes = Vec::new();
        for &id in self.outline.entries.get(&part).into_iter().flatten() {
            let mut body = self.passage(id);
            if self.is_chart_on_sheet(id) {
                let text = "The chart is on the reference sheet.".to_owned();
                body.push(Node::paragraph("see", [Span::Link { text, anchor: SHEET_ANCHOR.to_owned() }]));
            } else {
                body.extend(self.charts[id].as_ref().map(|chart| Node::Table(chart.to_table())));
            }
            if !body.is_empty() || (part == Part::Rule(id) && !self.passages.is_bookkeeping(id)) {
                body.extend(self.special_rule_links(id, part));
            }
            if part == Part::Rule(id) {
                nodes.extend(body);
            } else {
                nodes.extend(Node::section(
                    "rule",
                    None,
                    &self.passages.title(Speaker::Definition(id)),
                    body,
                ));
            }
        }
        nodes
    }

    /// Links to the special rules that edit a passage, other than the one whose part it is in.
    fn special_rule_links(&self, id: DefId, part: Part) -> Option<Node> {
        let is_near = |edited: &DefId| self.passages.is_specific(*edited);
        let editors = self.outline.editors.get(&Speaker::Definition(id))?.iter();
        let editors =
            editors.filter(|(_, edited)| edited.iter().any(is_near)).filter_map(|(origin, _)| origin.group);
        let mut groups: Vec<&Group> = editors
            .filter(|&group| part != Part::SpecialRule(group) && self.is_only_linked(group))
            .map(|group| &self.rulebook.groups[group])
            .collect();
        groups.sort_by_cached_key(|group| group.title().to_lowercase());
        let last = groups.len().checked_sub(1)?;
        let link = |(index, group): (usize, &Group)| Span::Link {
            text: format!("{}{}", group.title(), if index == last { "" } else { ";" }),
            anchor: group_anchor(group.name()),
        };
        let links = groups.into_iter().enumerate().map(link);
        Some(Node::paragraph("see", [Span::plain("Special rules:")].into_iter().chain(links)))
    }
}
