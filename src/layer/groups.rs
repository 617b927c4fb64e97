//! Decides which groups are on.
//!
//! A group is on unless it is `optional`. A `use` or `withdraw` overrides that, and the user's switches override
//! everything.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::words::{suggestion_or_list, title_from};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::Stack;
use crate::syntax::ast::{GroupDeclaration, Item, Name};

/// A ruling, erratum, house rule or special rule: edits that are switched on and off together.
#[derive(Clone, Debug)]
pub struct Group {
    pub syntax: Arc<GroupDeclaration>,
    /// The index of the layer that declares it.
    pub layer: usize,
    pub on: bool,
}

impl Group {
    /// Its title, or else one made from its name.
    pub fn title(&self) -> String {
        self.syntax.title.clone().unwrap_or_else(|| title_from(&self.syntax.name.text))
    }
}

/// The user's `--with` or `--without` for one group.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    pub on: bool,
}

/// A `use` or `withdraw` of one group in a rule file.
struct Directive<'a> {
    layer: usize,
    on: bool,
    span: &'a Span,
}

/// Returns every group in the stack, in order of declaration, each marked on or off.
pub fn resolve(stack: &Stack, switches: &[Switch], diagnostics: &mut Diagnostics) -> Vec<Group> {
    let (mut groups, index_by_name) = collect_groups(stack, diagnostics);
    let names: Vec<&str> = index_by_name.keys().copied().collect();
    for (name, directives) in collect_directives(stack) {
        let Some(&index) = index_by_name.get(name) else {
            if !diagnostics.is_full() {
                diagnostics.push(unknown_group_error(stack, name, &names, Some(directives[0].span)));
            }
            continue;
        };
        let in_force = directives_in_force(stack, &directives);
        let used = in_force.iter().find(|directive| directive.on);
        let withdrawn = in_force.iter().find(|directive| !directive.on);
        groups[index].on = used.is_some();
        if let (Some(used), Some(withdrawn)) = (used, withdrawn)
            && !switches.iter().any(|switch| switch.name == name)
        {
            diagnostics.push(conflict_error(name, used.span, withdrawn.span));
        }
    }
    for switch in switches {
        match index_by_name.get(switch.name.as_str()) {
            Some(&index) => groups[index].on = switch.on,
            None => diagnostics.push(unknown_group_error(stack, &switch.name, &names, None)),
        }
    }
    groups
}

/// Returns the groups in their default states, and the index of each name. A duplicate is reported and stays off.
fn collect_groups<'a>(
    stack: &'a Stack,
    diagnostics: &mut Diagnostics,
) -> (Vec<Group>, IndexMap<&'a str, usize>) {
    let mut groups: Vec<Group> = Vec::new();
    let mut index_by_name: IndexMap<&str, usize> = IndexMap::new();
    for (layer, item) in items_with_layer(stack) {
        let Item::Group(group) = item else { continue };
        let first = *index_by_name.entry(&group.name.text).or_insert(groups.len());
        let is_duplicate = first != groups.len();
        if is_duplicate {
            diagnostics.push(duplicate_error(&group.name, &groups[first].syntax));
            for declaration in &group.declarations {
                diagnostics.suppress(&declaration.name.text);
            }
        }
        groups.push(Group { syntax: Arc::clone(group), layer, on: !group.optional && !is_duplicate });
    }
    (groups, index_by_name)
}

/// Returns every `use` and `withdraw`, by the name of its group.
fn collect_directives(stack: &Stack) -> IndexMap<&str, Vec<Directive<'_>>> {
    let mut by_name: IndexMap<&str, Vec<Directive<'_>>> = IndexMap::new();
    for (layer, item) in items_with_layer(stack) {
        let Item::Switch { on, names } = item else { continue };
        for name in names {
            by_name.entry(&name.text).or_default().push(Directive { layer, on: *on, span: &name.span });
        }
    }
    by_name
}

fn items_with_layer(stack: &Stack) -> impl Iterator<Item = (usize, &Item)> {
    stack
        .layers
        .iter()
        .enumerate()
        .flat_map(|(index, layer)| layer.items.iter().map(move |item| (index, item)))
}

/// Keeps each layer's last directive for a group, unless a layer that extends it has one too.
fn directives_in_force<'a>(stack: &Stack, directives: &'a [Directive<'a>]) -> Vec<&'a Directive<'a>> {
    let last_by_layer: IndexMap<usize, &Directive<'_>> =
        directives.iter().map(|directive| (directive.layer, directive)).collect();
    let is_overridden =
        |layer: usize| last_by_layer.keys().any(|&upper| upper != layer && stack.overrides(upper, layer));
    last_by_layer.values().copied().filter(|directive| !is_overridden(directive.layer)).collect()
}

fn conflict_error(name: &str, used: &Span, withdrawn: &Span) -> Diagnostic {
    Diagnostic::error("conflict", format!("one ruleset uses `{name}` and another withdraws it"))
        .at(used, "used here")
        .at(withdrawn, "withdrawn here")
        .help(format!("settle it in a ruleset that extends both, with `use {name}` or `withdraw {name}`"))
}

fn duplicate_error(name: &Name, first: &GroupDeclaration) -> Diagnostic {
    Diagnostic::error("duplicate", format!("there is already a {} called `{}`", first.kind, name.text))
        .at(&name.span, "declared again here")
        .at(&first.name.span, "first declared here")
        .help("give this one another name")
}

fn unknown_group_error(stack: &Stack, name: &str, known: &[&str], span: Option<&Span>) -> Diagnostic {
    // The author may have tried to withdraw a definition, such as a bonus.
    let kind = items_with_layer(stack).find_map(|(_, item)| match item {
        Item::Declaration(edit) if edit.name.text == name && edit.owner.is_none() => Some(edit.kind),
        _ => None,
    });
    let help = match kind {
        Some(kind) => Some(format!("it is a {kind}: a rule file takes it out with `remove {kind} {name}`")),
        None => suggestion_or_list(name, known, "these rules have"),
    };
    Diagnostic::error("unknown_group", format!("no ruling, house rule or special rule is called `{name}`"))
        .maybe_at(span, "")
        .maybe_help(help)
}
