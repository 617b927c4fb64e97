//! Decides which groups are on.
//!
//! A group is *wanted* unless it is `optional`. Each layer's `use` and `withdraw` lines change that, from the lowest
//! layer up, and then the user's switches do. A group is on if it is wanted, and all that it `needs` are on.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Key;
use super::groups::{Group, GroupIndex, items_with_layer};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::Stack;
use crate::syntax::ast::{Annotation, Edit, Item, Name};

/// The user's `--with` or `--without` for one group.
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    pub on: bool,
}

/// A `use` or `withdraw` of one group in a rule file.
struct Directive<'a> {
    layer: usize,
    group: usize,
    on: bool,
    span: &'a Span,
}

/// How one group depends on others. All are indices of groups.
#[derive(Clone, Default)]
struct Relations {
    needs: Vec<usize>,
    needed_by: Vec<usize>,
    instead_of: Vec<usize>,
    replaced_by: Vec<usize>,
}

/// Which groups are wanted so far.
#[derive(Clone)]
struct Wishes {
    wanted: Vec<bool>,
    /// Pairs of a group and one that it has taken the place of, which comes back if the first is switched off.
    displaced: Vec<(usize, usize)>,
}

pub(super) struct Switchboard<'a> {
    index: GroupIndex<'a>,
    relations: Vec<Relations>,
    /// In the order of the layers.
    directives: Vec<Directive<'a>>,
    /// The layers that have a `use only`.
    exclusive_layers: FxHashSet<usize>,
}

impl<'a> Switchboard<'a> {
    pub fn new(stack: &'a Stack, diagnostics: &mut Diagnostics) -> Self {
        let index = GroupIndex::new(stack, diagnostics);
        let mut find =
            |layer: usize, name: &Name| index.require(&name.text, Some((layer, &name.span)), diagnostics);
        let mut relations = vec![Relations::default(); index.groups.len()];
        for (id, Group { syntax, layer, .. }) in index.groups.iter().enumerate() {
            for needed in syntax.needs.iter().filter_map(|name| find(*layer, name)) {
                relations[id].needs.push(needed);
                relations[needed].needed_by.push(id);
            }
            for replaced in syntax.instead_of.iter().filter_map(|name| find(*layer, name)) {
                relations[id].instead_of.push(replaced);
                relations[replaced].replaced_by.push(id);
            }
        }
        let (mut directives, mut exclusive_layers) = (Vec::new(), FxHashSet::default());
        for (layer, item) in items_with_layer(stack) {
            let Item::Switch { on, only, names } = item else { continue };
            exclusive_layers.extend(only.then_some(layer));
            for name in names {
                directives.extend(find(layer, name).map(|group| Directive {
                    layer,
                    group,
                    on: *on,
                    span: &name.span,
                }));
            }
        }
        Self { index, relations, directives, exclusive_layers }
    }

    /// Returns every group, marked on or off. Those in `left_out` are off whatever else says.
    pub fn resolve(
        self,
        switches: &[Switch],
        left_out: &[usize],
        diagnostics: &mut Diagnostics,
    ) -> Vec<Group> {
        let stack = self.index.stack;
        let mut switched: Vec<(usize, bool)> = switches
            .iter()
            .filter_map(|switch| Some((self.index.require(&switch.name, None, diagnostics)?, switch.on)))
            .collect();
        // Switching off comes last, so that it always works.
        switched.sort_by_key(|(_, on)| !on);
        self.report_conflicts(&switched, diagnostics);
        self.report_unmet_needs(diagnostics);

        let mut wishes = self.wishes_after(|_| true);
        let before = wishes.wanted.clone();
        for &(group, on) in &switched {
            self.switch(&mut wishes, &before, group, on);
        }
        let mut wanted = wishes.wanted;
        for (group, warning) in self.taken_over() {
            if std::mem::take(&mut wanted[group]) {
                diagnostics.push(warning);
            }
        }
        for &group in left_out {
            wanted[group] = false;
        }
        let on = self.with_needs_met(wanted);
        for &(group, _) in switched.iter().filter(|(group, asked)| *asked && !on[*group]) {
            diagnostics.push(self.stays_off_error(group, &on));
        }

        let is_game = |layer: usize| stack.layers[layer].cites_a_book();
        let as_published = self.with_needs_met(self.wanted_after(is_game));
        let directed = self.directives.iter().filter(|it| !is_game(it.layer)).map(|it| (it.group, it.on));
        let asked_for: FxHashMap<usize, bool> = directed.chain(switched).collect();
        let mut groups = self.index.groups;
        for (id, group) in groups.iter_mut().enumerate() {
            group.on = on[id];
            group.is_usually_on = as_published[id];
            group.is_knock_on = on[id] != *asked_for.get(&id).unwrap_or(&as_published[id]);
        }
        groups
    }

    /// Returns which groups are on as the author of one layer sees them, with no later layer and no switch.
    pub fn seen_from(&self, layer: usize) -> Vec<bool> {
        self.with_needs_met(self.wanted_after(|other| self.index.stack.overrides(layer, other)))
    }

    /// Returns which groups are wanted, once the layers that `counts` accepts have had their say.
    fn wanted_after(&self, counts: impl Fn(usize) -> bool) -> Vec<bool> {
        self.wishes_after(counts).wanted
    }

    fn wishes_after(&self, counts: impl Fn(usize) -> bool) -> Wishes {
        let groups = &self.index.groups;
        let mut wishes =
            Wishes { wanted: groups.iter().map(|group| group.on).collect(), displaced: Vec::new() };
        for layer in (0..self.index.stack.layers.len()).filter(|&layer| counts(layer)) {
            let before = wishes.wanted.clone();
            if self.exclusive_layers.contains(&layer) {
                self.keep_only_listed(&mut wishes.wanted, layer);
            }
            for id in (0..groups.len()).filter(|&id| groups[id].layer == layer && groups[id].on) {
                self.displace_rivals(&mut wishes, &before, id);
            }
            for directive in self.directives.iter().filter(|directive| directive.layer == layer) {
                self.switch(&mut wishes, &before, directive.group, directive.on);
            }
        }
        wishes
    }

    /// Switches off what a group is `instead of`. `before` is what was wanted before the current layer had its say.
    fn displace_rivals(&self, wishes: &mut Wishes, before: &[bool], group: usize) {
        for &rival in &self.relations[group].instead_of {
            wishes.wanted[rival] = false;
            wishes.displaced.extend(before[rival].then_some((group, rival)));
        }
    }

    /// Applies a layer's `use only` to the groups of its bases. It gives way to a sibling's `use`.
    fn keep_only_listed(&self, wanted: &mut [bool], layer: usize) {
        let is_base = |other: usize| other != layer && self.index.stack.overrides(layer, other);
        let uses = self.directives.iter().filter(|directive| directive.on && !is_base(directive.layer));
        let listed: FxHashSet<usize> = uses.map(|directive| directive.group).collect();
        for (id, group) in self.index.groups.iter().enumerate() {
            // A part of an unlisted group is off already. It stays wanted, and so comes back with that group.
            let is_part_of_unlisted = self.relations[id].needs.iter().any(|needed| !listed.contains(needed));
            if is_base(group.layer) && !listed.contains(&id) && !is_part_of_unlisted {
                wanted[id] = false;
            }
        }
    }

    /// Switches a group on, with all that it needs. Or switches it off, and brings back those that it replaced.
    fn switch(&self, wishes: &mut Wishes, before: &[bool], group: usize, on: bool) {
        if !on {
            if std::mem::take(&mut wishes.wanted[group]) {
                for &(_, rival) in wishes.displaced.iter().filter(|(by, _)| *by == group) {
                    let is_still_displaced =
                        self.relations[rival].replaced_by.iter().any(|&by| wishes.wanted[by]);
                    wishes.wanted[rival] = !is_still_displaced;
                }
            }
            return;
        }
        let mut pending = vec![group];
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                self.displace_rivals(wishes, before, id);
                for &rival in &self.relations[id].replaced_by {
                    wishes.wanted[rival] = false;
                }
                wishes.wanted[id] = true;
                pending.extend(&self.relations[id].needs);
            }
        }
        wishes.wanted[group] = true;
    }

    fn with_needs_met(&self, mut on: Vec<bool>) -> Vec<bool> {
        let mut off: Vec<usize> = (0..on.len()).filter(|&id| !on[id]).collect();
        while let Some(id) = off.pop() {
            off.extend(self.relations[id].needed_by.iter().filter(|&&other| std::mem::take(&mut on[other])));
        }
        on
    }

    /// Returns each group with a `since` note that a later layer has its own version of, with the warning.
    fn taken_over(&self) -> Vec<(usize, Diagnostic)> {
        let (stack, groups) = (self.index.stack, &self.index.groups);
        let mut found = Vec::new();
        let mut declared: Option<FxHashMap<Key, (usize, &Name)>> = None;
        for (id, group) in groups.iter().enumerate() {
            let Some(since) = Annotation::find(&group.syntax.notes, "since") else { continue };
            let declared = declared.get_or_insert_with(|| last_declarations(stack));
            // A declaration with its own `since` gives way alone, and leaves its group on.
            let own = group.syntax.declarations.iter().filter(|edit| {
                edit.edit == Edit::Declare && Annotation::find(&edit.notes, "since").is_none()
            });
            let same_names = own.filter_map(|edit| declared.get(&Key::of(edit)).copied());
            let namesake =
                self.index.find(group.name(), None).map(|it| (groups[it].layer, &groups[it].syntax.name));
            let is_later =
                |(layer, _): &(usize, _)| *layer != group.layer && stack.overrides(*layer, group.layer);
            let Some((_, name)) = namesake.into_iter().chain(same_names).find(is_later) else { continue };
            let message = format!(
                "`{}` has had the {} `{}` since version {since}, and this takes its place",
                stack.layers[group.layer].name.text,
                group.syntax.kind,
                group.name()
            );
            let help = "take this one out to use that one, or rename it to have both";
            found.push((id, Diagnostic::warning("shadowed", message).at(&name.span, "").help(help)));
        }
        found
    }

    /// Reports siblings of which one uses a group and another withdraws it, unless the user has switched it.
    fn report_conflicts(&self, switched: &[(usize, bool)], diagnostics: &mut Diagnostics) {
        let mut last_by_group: IndexMap<usize, IndexMap<usize, &Directive<'_>>> = IndexMap::new();
        for directive in &self.directives {
            last_by_group.entry(directive.group).or_default().insert(directive.layer, directive);
        }
        for (group, by_layer) in last_by_group {
            let is_overridden = |layer: usize| {
                by_layer.keys().any(|&upper| upper != layer && self.index.stack.overrides(upper, layer))
            };
            let in_force = |on: bool| by_layer.values().find(|it| it.on == on && !is_overridden(it.layer));
            if let (Some(used), Some(withdrawn)) = (in_force(true), in_force(false))
                && switched.iter().all(|(other, _)| *other != group)
            {
                let name = self.index.groups[group].name();
                let help = format!(
                    "settle it in a ruleset that extends both, with `use {name}` or `withdraw {name}`"
                );
                let error = Diagnostic::error(
                    "conflict",
                    format!("one ruleset uses `{name}` and another withdraws it"),
                );
                diagnostics
                    .push(error.at(used.span, "used here").at(withdrawn.span, "withdrawn here").help(help));
            }
        }
    }

    /// Reports a group that is meant to be on, but needs one that its own ruleset leaves off.
    fn report_unmet_needs(&self, diagnostics: &mut Diagnostics) {
        let mut views: FxHashMap<usize, (Vec<bool>, Vec<bool>)> = FxHashMap::default();
        for (id, group) in
            self.index.groups.iter().enumerate().filter(|(id, _)| !self.relations[*id].needs.is_empty())
        {
            let (wanted, on) = views.entry(group.layer).or_insert_with(|| {
                let wanted = self.wanted_after(|other| self.index.stack.overrides(group.layer, other));
                (wanted.clone(), self.with_needs_met(wanted))
            });
            for name in group.syntax.needs.iter().filter(|_| wanted[id]) {
                if self.index.find(&name.text, Some(group.layer)).is_some_and(|needed| !on[needed]) {
                    let message = format!("`{}` needs `{}`, which is off", group.name(), name.text);
                    let help = format!("switch it on with `use {}`", name.text);
                    diagnostics.push(Diagnostic::error("inactive", message).at(&name.span, "").help(help));
                }
            }
        }
    }

    /// The error for a group that the user switched on, and that is off all the same.
    fn stays_off_error(&self, id: usize, on: &[bool]) -> Diagnostic {
        let Relations { needs, instead_of, replaced_by, .. } = &self.relations[id];
        let name = |id: usize| self.index.groups[id].name();
        let reason = if let Some(&needed) = needs.iter().find(|&&needed| !on[needed]) {
            format!("it needs `{}`, which is off", name(needed))
        } else if let Some(&rival) = instead_of.iter().chain(replaced_by).find(|&&rival| on[rival]) {
            format!("`{}` takes its place", name(rival))
        } else {
            "a pack has its own rule in its place".to_owned()
        };
        Diagnostic::error("bad_switch", format!("`{}` cannot be switched on, because {reason}", name(id)))
    }
}

/// Returns the layer and the name of the last declaration of each key, whether or not its group is on.
fn last_declarations(stack: &Stack) -> FxHashMap<Key, (usize, &Name)> {
    let mut declared = FxHashMap::default();
    for (layer, item) in items_with_layer(stack) {
        for edit in item.declarations().iter().filter(|edit| edit.edit == Edit::Declare) {
            declared.insert(Key::of(edit), (layer, &edit.name));
        }
    }
    declared
}
