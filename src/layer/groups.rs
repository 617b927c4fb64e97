//! Settles which groups are on.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::words::{suggestion_or_list, title_from};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::Stack;
use crate::syntax::ast::{self, Item, Name};

/// A ruling, erratum, house rule or special rule.
#[derive(Clone, Debug)]
pub struct Group {
    pub syntax: Arc<ast::GroupDeclaration>,
    pub layer: usize,
    pub on: bool,
}

impl Group {
    pub fn title(&self) -> String {
        self.syntax.title.clone().unwrap_or_else(|| title_from(&self.syntax.name.text))
    }
}

/// A choice by whoever runs the rules, which outranks every `use` and `withdraw`.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    pub on: bool,
}

pub fn settle(stack: &Stack, switches: &[Switch], diagnostics: &mut Diagnostics) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut by_name: IndexMap<&str, usize> = IndexMap::new();
    let mut said: IndexMap<&str, Vec<(usize, bool, &Name)>> = IndexMap::new();
    for (layer, items) in stack.layers.iter().map(|layer| &layer.items).enumerate() {
        for item in items {
            match item {
                Item::Group(group) => {
                    let first = *by_name.entry(&group.name.text).or_insert(groups.len());
                    groups.push(Group {
                        syntax: Arc::clone(group),
                        layer,
                        on: !group.optional && first == groups.len(),
                    });
                    if first != groups.len() - 1 {
                        diagnostics.push(duplicate(&group.name, &groups[first].syntax));
                        group.declarations.iter().for_each(|it| diagnostics.excuse(&it.name.text));
                    }
                }
                Item::Switch { on, names } => {
                    names
                        .iter()
                        .for_each(|name| said.entry(&name.text).or_default().push((layer, *on, name)));
                }
                _ => {}
            }
        }
    }
    let names: Vec<&str> = by_name.keys().copied().collect();
    for (name, said) in &said {
        let Some(&group) = by_name.get(name) else {
            if !diagnostics.is_full() {
                diagnostics.push(unknown(stack, name, &names, Some(&said[0].2.span)));
            }
            continue;
        };
        // Each layer's last word stands, unless a layer above it has spoken.
        let last_words: IndexMap<usize, (bool, &Name)> =
            said.iter().map(|(layer, on, name)| (*layer, (*on, *name))).collect();
        let stands =
            |layer: usize| !last_words.keys().any(|&upper| upper != layer && stack.overrides(upper, layer));
        let standing =
            |wanted: bool| last_words.iter().find(|(layer, (on, _))| *on == wanted && stands(**layer));
        groups[group].on = standing(true).is_some();
        if let (Some((_, (_, used))), Some((_, (_, withdrawn)))) = (standing(true), standing(false))
            && !switches.iter().any(|switch| switch.name == *name)
        {
            let error =
                Diagnostic::error("conflict", format!("one ruleset uses `{name}` and another withdraws it"))
                    .at(&used.span, "used here")
                    .at(&withdrawn.span, "withdrawn here")
                    .help(format!(
                        "settle it in a ruleset that extends both, with `use {name}` or `withdraw {name}`"
                    ));
            diagnostics.push(error);
        }
    }
    for switch in switches {
        match by_name.get(switch.name.as_str()) {
            Some(&group) => groups[group].on = switch.on,
            None => diagnostics.push(unknown(stack, &switch.name, &names, None)),
        }
    }
    groups
}

fn duplicate(name: &Name, first: &ast::GroupDeclaration) -> Diagnostic {
    Diagnostic::error("duplicate", format!("there is already a {} called `{}`", first.kind, name.text))
        .at(&name.span, "declared again here")
        .at(&first.name.span, "first declared here")
        .help("give this one another name")
}

fn unknown(stack: &Stack, name: &str, names: &[&str], span: Option<&Span>) -> Diagnostic {
    let namesake = stack.layers.iter().flat_map(|layer| &layer.items).find_map(|item| match item {
        Item::Declaration(it) if it.name.text == name && it.owner.is_none() => Some(it.kind),
        _ => None,
    });
    Diagnostic::error("unknown_group", format!("no ruling, house rule or special rule is called `{name}`"))
        .maybe_at(span, "")
        .maybe_help(suggestion_or_list(name, names, "these rules have"))
        .maybe_help(
            namesake
                .map(|kind| format!("it is a {kind}: a rule file takes it out with `remove {kind} {name}`")),
        )
}
