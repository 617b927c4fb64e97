//! Finds the rules that one combat needs: the army rules, and the groups that its printed names switch on.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use crate::combat::{Draft, ListedName, NAME_LISTS, Sense, fold_key, names_in};
use crate::diagnostic::Diagnostics;
use crate::layer::PrintedIndex;
use crate::load::Stack;
use crate::syntax::ast::{Data, Datum, Declaration, Edit, GroupDeclaration, Item, Kind};
use crate::syntax::fill_placeholder;
use crate::syntax::keywords::BASIC_RULE;

/// How many sets of army rules one [`Rules`] remembers.
const CACHED_VARIANTS: usize = 32;

/// The stack with the army rules in it, if there are any to add. It is built when a combat first needs it.
pub(super) type ArmyStack = OnceLock<Result<Option<(Stack, PrintedIndex)>, Diagnostics>>;

/// The rules that earlier combats have needed, by whether they have the army rules and by the groups that were switched on.
pub(super) type VariantCache = Arc<Mutex<FxHashMap<(bool, BTreeSet<usize>), Rules>>>;

impl Rules {
    /// Returns the rules under which a combat is played. They are these, unless it names what they have yet to load.
    pub(crate) fn for_draft(&self, draft: &Draft) -> Result<Self, Diagnostics> {
        let program = self.program();
        let lists = draft.name_lists(program);
        let index = &program.rulebook.printed;
        // Even a pack's own printed name may stand for a key of the army rules.
        let is_flag = |name: &str| {
            let name = ListedName::new(name, index);
            name.exact_flag(program).is_some() && index.find(&name.loose).is_none()
        };
        let has_only_flags = lists.iter().flat_map(|list| names_in(list, index)).all(is_flag);
        let keys = draft.unknown_keys(program);
        self.for_names_and_keys(&lists, &keys, !has_only_flags || !keys.is_empty())
    }

    /// Returns these rules with their army rules, and with the group of each printed name switched on.
    pub(crate) fn for_names(&self, lists: &[String]) -> Result<Self, Diagnostics> {
        self.for_names_and_keys(lists, &[], true)
    }

    /// Also switches on each of the army rules that declares one of some keys.
    pub(crate) fn for_names_and_keys(
        &self,
        lists: &[String],
        keys: &[&str],
        wants_armies: bool,
    ) -> Result<Self, Diagnostics> {
        let (rulebook, cache) = (&self.program().rulebook, self.variant_cache());
        let with_armies = if wants_armies { self.stack_with_armies()? } else { None };
        let (stack, index) =
            with_armies.map_or((&*rulebook.stack, &rulebook.printed), |(stack, index)| (stack, index));
        let (mut groups, mut given_keys) = self.groups_named(lists, stack, index);
        given_keys.extend(keys.iter().map(|key| (*key).to_owned()));
        groups.extend(groups_declaring(&given_keys, stack));
        if with_armies.is_none() {
            groups.retain(|group| !rulebook.groups[*group].on);
            if groups.is_empty() {
                return Ok(self.clone());
            }
        }
        let key = (with_armies.is_some(), groups);
        if let Some(rules) = cache.lock().ok().and_then(|variants| variants.get(&key).cloned()) {
            return Ok(rules);
        }
        let rules = self.on_stack(Arc::new(using(stack, &key.1)), key.1.len())?;
        if let Ok(mut variants) = cache.lock() {
            if variants.len() == CACHED_VARIANTS {
                variants.clear();
            }
            variants.insert(key, rules.clone());
        }
        Ok(rules)
    }

    fn stack_with_armies(&self) -> Result<Option<&(Stack, PrintedIndex)>, Diagnostics> {
        let load = || {
            let mut diagnostics = Diagnostics::default();
            let stack = self.program().rulebook.stack.with_armies(&mut diagnostics);
            diagnostics.into_result()?;
            let index = stack.as_ref().map(PrintedIndex::new);
            Ok(stack.zip(index))
        };
        self.army_stack().get_or_init(load).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// Returns the optional groups that declare some names, or the names that those stand for. It also returns the
    /// keys that a pack's names give, which may belong to army rules.
    fn groups_named(
        &self,
        lists: &[String],
        stack: &Stack,
        index: &PrintedIndex,
    ) -> (BTreeSet<usize>, FxHashSet<String>) {
        let mut pending: Vec<&str> = lists.iter().flat_map(|list| names_in(list, index)).collect();
        let (mut seen, mut groups, mut keys) = (FxHashSet::default(), BTreeSet::new(), FxHashSet::default());
        while let Some(text) = pending.pop() {
            if !seen.insert(text) {
                continue;
            }
            // An `X` in a name that another stands for is looked up as any amount would be.
            let name = ListedName::new(&fill_placeholder(text, "99"), index);
            if let Some(Sense::Printed(meaning)) = name.sense(self.program(), stack, index) {
                groups.extend(meaning.origin.group);
                let entries = meaning.printed.entries.iter();
                if !stack.layers[meaning.origin.layer].is_army_rules() {
                    keys.extend(entries.clone().map(|entry| fold_key(&entry.key.text)));
                }
                let lists = entries.filter(|entry| NAME_LISTS.contains(&fold_key(&entry.key.text).as_str()));
                pending.extend(lists.flat_map(|entry| texts(&entry.datum)));
            }
        }
        let declared: Vec<_> = declared_groups(stack).collect();
        groups.retain(|group| declared[*group].1.optional);
        (groups, keys)
    }
}

/// Returns the groups of the army rules that declare some keys, and the basic rules that build on those and may read them.
fn groups_declaring(keys: &FxHashSet<String>, stack: &Stack) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    if keys.is_empty() {
        return found;
    }
    let is_key = |edit: &Arc<Declaration>| {
        edit.edit == Edit::Declare
            && matches!(edit.kind, Kind::Fact | Kind::Outcome)
            && keys.contains(&edit.name.text)
    };
    let groups: Vec<(usize, &GroupDeclaration)> = declared_groups(stack)
        .enumerate()
        .filter(|(_, (layer, group))| group.optional && stack.layers[*layer].is_army_rules())
        .map(|(index, (_, group))| (index, group))
        .collect();
    let mut pending: Vec<_> =
        groups.iter().filter(|(_, group)| group.declarations.iter().any(is_key)).collect();
    while let Some((index, group)) = pending.pop() {
        if found.insert(*index) {
            let builds_on_it =
                |other: &GroupDeclaration| other.needs.iter().any(|needed| needed.text == group.name.text);
            pending
                .extend(groups.iter().filter(|(_, other)| other.kind == BASIC_RULE && builds_on_it(other)));
        }
    }
    found
}

fn texts(datum: &Datum) -> Vec<&str> {
    match &datum.value {
        Data::Text(text) => vec![text],
        Data::List(items) => items.iter().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Every group of a stack with its layer, in the order of their indices.
fn declared_groups(stack: &Stack) -> impl Iterator<Item = (usize, &GroupDeclaration)> {
    let items =
        stack.layers.iter().enumerate().flat_map(|(index, it)| it.items.iter().map(move |it| (index, it)));
    items.filter_map(
        |(layer, item)| if let Item::Group(group) = item { Some((layer, &**group)) } else { None },
    )
}

/// Adds a `use` for each group to the group's own layer, so that a pack or a switch can still turn it off.
fn using(stack: &Stack, groups: &BTreeSet<usize>) -> Stack {
    let mut used = stack.clone();
    for (_, (layer, group)) in declared_groups(stack).enumerate().filter(|(index, _)| groups.contains(index))
    {
        used.layers[layer].items.push(Item::Switch {
            on: true,
            only: false,
            names: vec![group.name.clone()],
        });
    }
    used
}
