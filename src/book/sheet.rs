//! The reference sheet: the order of the round, the bonuses, and the charts and rules that are marked `common`.

use super::BookWriter;
use super::document::{Node, Span};
use super::outline::{Part, bonuses};
use crate::layer::{DefId, Namespace};
use crate::passage::Speaker;

/// A game that marks no chart as `common` gets this many on its sheet.
const DEFAULT_CHARTS: usize = 2;

impl BookWriter<'_> {
    pub fn sheet(&self) -> Vec<Node> {
        let links =
            self.stages().into_iter().map(|stage| Span::Link { text: stage.title, anchor: stage.anchor });
        let links: Vec<Span> = links.collect();
        let order = Vec::from_iter((!links.is_empty()).then_some(Node::List(links)));
        let charts = self.rulebook.ids().filter(|id| self.is_chart_on_sheet(*id));
        let charts =
            charts.filter_map(|id| self.chart(id, self.changes_to([Speaker::Definition(id)].into_iter())));
        let score = bonuses(self.passages.program).flat_map(|id| self.brief(id)).collect();
        let mut sheet = Vec::from_iter(Node::section("rule", None, "The round", order));
        sheet.extend(charts);
        sheet.extend(Node::section("rule", None, "The score", without_repeats(score)));
        sheet.extend(Node::section("rule", None, "Rules to remember", without_repeats(self.common_rules())));
        sheet
    }

    pub fn is_chart_on_sheet(&self, id: DefId) -> bool {
        let charts = || self.rulebook.ids().filter(|id| self.charts[*id].is_some());
        self.charts[id].is_some()
            && (self.passages.is_common(id)
                || (!charts().any(|id| self.passages.is_common(id))
                    && charts().take(DEFAULT_CHARTS).any(|it| it == id)))
    }

    /// The passages and groups that are marked `common`, in the order of the round.
    fn common_rules(&self) -> Vec<Node> {
        let program = self.passages.program;
        let steps = program.before_score.iter().chain(&program.after_score).copied();
        let ids =
            steps.map(Part::Rule).chain([Part::Result]).filter_map(|part| self.outline.entries.get(&part));
        let passages =
            ids.flatten().filter(|id| self.passages.is_common(**id) && self.charts[**id].is_none());
        let mut nodes: Vec<Node> = passages.flat_map(|id| self.brief(*id)).collect();
        for (index, group) in self.rulebook.groups.iter().enumerate() {
            if let Some(words) = self.passages.words(Speaker::Group(index))
                && group.is_common()
            {
                nodes.push(Node::paragraph("words", [Span::lead(&group.title()), self.prose(words)]));
                let parts = self.outline.entries.get(&Part::SpecialRule(index)).into_iter().flatten();
                let speakers = parts.map(|id| Speaker::Definition(*id)).chain([Speaker::Group(index)]);
                nodes.extend(self.changes_to(speakers));
            }
        }
        nodes
    }

    /// A passage without its source, and then whatever changes it from the base. A step or a bonus brings the changes
    /// to all the passages under it, and a bonus brings the `common` ones themselves too.
    fn brief(&self, id: DefId) -> Vec<Node> {
        let is_bonus = self.rulebook.definitions[id].key().namespace == Namespace::Bonus;
        let under = self.outline.entries.get(&Part::Rule(id)).cloned().unwrap_or(vec![id]);
        let shown = under.iter().filter(|it| **it == id || (is_bonus && self.passages.is_common(**it)));
        let words: Vec<Span> = shown
            .filter_map(|it| self.passages.words(Speaker::Definition(*it)))
            .map(|it| self.prose(it))
            .collect();
        let lead = Span::lead(&self.passages.title(Speaker::Definition(id)));
        if !words.is_empty() {
            let changes = self.changes_to(under.into_iter().map(Speaker::Definition));
            return [Node::paragraph("words", [lead].into_iter().chain(words))]
                .into_iter()
                .chain(changes)
                .collect();
        }
        // A rule with no words of its own is told by its notes. Those of a group have its title already.
        let is_titled = self.rulebook.definitions[id].origin.group.is_some();
        let title = (!is_titled).then(|| Node::paragraph("words", [lead]));
        title.into_iter().chain(self.notes(Speaker::Definition(id))).collect()
    }

    /// The notes that tell of changes from the base.
    fn changes_to(&self, speakers: impl Iterator<Item = Speaker>) -> Vec<Node> {
        speakers.flat_map(|speaker| self.notes(speaker)).filter(is_change).collect()
    }
}

fn is_change(node: &Node) -> bool {
    matches!(node, Node::Paragraph { class: "changed", .. })
}

/// Keeps each change only where it first falls.
fn without_repeats(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept = Vec::new();
    for node in nodes {
        if !(is_change(&node) && kept.contains(&node)) {
            kept.push(node);
        }
    }
    kept
}
