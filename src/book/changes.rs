//! The page of changes: what differs from the edition, with the old rule, the new one and the reason.

use indexmap::IndexSet;

use super::BookWriter;
use super::document::{Node, Span};
use super::passage::GENERATED;
use crate::diagnostic::words::joined;
use crate::diff::changes::{Action, Patch, changes};
use crate::diff::wording::{ChangeWriter, Statement, Wording};
use crate::layer::DefId;
use crate::load::Layer;
use crate::run::Rules;
use crate::syntax::ast::Item;

impl BookWriter<'_> {
    /// A section for each patch, and then each chart that differs.
    pub fn changes(&self, base: &Rules) -> Vec<Node> {
        let writer = ChangeWriter::new(base, self.rules);
        let patches = changes(base, self.rules);
        let mut nodes: Vec<Node> = patches.iter().filter_map(|it| self.change(it, writer.word(it))).collect();
        nodes.extend(self.withdrawn_army_rules());
        let is_changed = |id: &DefId| self.charts[*id].as_ref().is_some_and(|chart| chart.is_changed());
        nodes.extend(self.rulebook.ids().filter(is_changed).filter_map(|id| self.chart(id, Vec::new())));
        let lead = if nodes.is_empty() {
            "No rule is changed."
        } else {
            "Whatever a change does not mention stays as it was."
        };
        nodes.insert(0, Node::paragraph("lead", [Span::plain(lead)]));
        nodes
    }

    /// An army rule is off until a unit names it, so withdrawing one makes no patch.
    fn withdrawn_army_rules(&self) -> impl Iterator<Item = Node> {
        let layers = &self.rulebook.stack.layers;
        let army_rules = self.rulebook.groups.iter().filter(|it| !it.on && layers[it.layer].is_army_rules());
        army_rules.filter_map(|group| {
            let withdraws_it = |item: &Item| {
                matches!(item, Item::Switch { on: false, names, .. } if names.iter().any(|it| group.is_called(&it.text)))
            };
            let pack = layers.iter().find(|layer| layer.is_pack() && layer.items.iter().any(withdraws_it))?;
            let body = vec![
                Node::paragraph("now", [Span::Lead("Now:".to_owned()), Span::plain("It is withdrawn.")]),
                Node::paragraph("see", [Span::Aside(format!("Withdrawn by “{}”.", pack.title()))]),
            ];
            Node::section("change", None, &group.title(), body)
        })
    }

    fn change(&self, patch: &Patch, Wording { was, now }: Wording) -> Option<Node> {
        let labelled =
            |label: &str, spans: Vec<Span>| [Span::Lead(label.to_owned())].into_iter().chain(spans);
        let note = |kind| patch.notes.get(kind).map(|text| vec![self.prose(text)]);
        let is_dropped = patch.action == Action::Dropped;
        let mut body = Vec::new();
        body.extend(note("question").map(|question| Node::paragraph("was", labelled("Asked:", question))));
        if !was.is_empty() {
            body.push(Node::paragraph("was", labelled("Was:", self.statements(&was))));
        }
        if is_dropped {
            body.push(Node::paragraph("now", labelled("Now:", vec![Span::plain("It is withdrawn.")])));
        } else if !now.is_empty() {
            let label = match (was.is_empty(), patch.action) {
                (true, _) if patch.notes.contains_key("question") => "Answer:",
                (true, Action::Added) => "New:",
                (false, Action::Added) if patch.edits.iter().all(|edit| edit.action == Action::Added) => {
                    "Now also:"
                }
                _ => "Now:",
            };
            body.push(Node::paragraph("now", labelled(label, self.statements(&now))));
        }
        if body.is_empty() && patch.edits.is_empty() {
            return None;
        }
        body.extend(
            note("reason").filter(|_| !is_dropped).map(|why| Node::paragraph("why", labelled("Why:", why))),
        );
        body.push(Node::paragraph("see", [Span::Aside(self.credit(patch))]));
        Node::section("change", None, &patch.title, body)
    }

    fn statements(&self, statements: &IndexSet<Statement>) -> Vec<Span> {
        let text = |statement: &Statement| self.prose(&statement.to_string());
        let remark = statements.iter().any(|it| it.generated).then(|| Span::Aside(GENERATED.to_owned()));
        statements.iter().map(text).chain(remark).collect()
    }

    /// Says which pack made a change.
    fn credit(&self, patch: &Patch) -> String {
        let layers = &self.rulebook.stack.layers;
        let name = |layer: &Layer| {
            format!(
                "“{}”{}",
                layer.title(),
                layer.version.as_ref().map(|it| format!(" {it}")).unwrap_or_default()
            )
        };
        let switches_it = |layer: &&Layer| {
            let is_named = |item: &Item| matches!(item, Item::Switch { names, .. } if names.iter().any(|name| name.text == patch.name));
            layer.is_pack() && layer.items.iter().any(is_named)
        };
        let switchers: Vec<String> = layers.iter().filter(switches_it).map(name).collect();
        let source =
            patch.notes.get("source").map(|source| format!(" Source: {source}.")).unwrap_or_default();
        match (patch.action, switchers.is_empty()) {
            (Action::Dropped, true) => "Switched off for this book, or by another change.".to_owned(),
            (Action::Dropped, false) => format!("Withdrawn by {}.", joined(switchers, "and")),
            (_, true) => format!("From {}.{source}", name(&layers[patch.origin.layer])),
            (_, false) => {
                format!(
                    "From {}, switched on by {}.{source}",
                    name(&layers[patch.origin.layer]),
                    joined(switchers, "and")
                )
            }
        }
    }
}
