//! Lists the groups of a stack, and finds the one that a name means.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::words::{quoted, suggestion, suggestion_or_list, title_from};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::{Stack, shipped};
use crate::syntax::ast::{Annotation, GroupDeclaration, Item, Mark, Name};
use crate::syntax::fold_key;
use crate::syntax::keywords::{ALSO_CALLED, BASIC_RULE, KeywordList, Role, SPECIAL_RULE};

/// A ruling, erratum, house rule, special rule or basic rule: edits that are switched on and off together.
#[derive(Clone, Debug)]
pub struct Group {
    pub syntax: Arc<GroupDeclaration>,
    /// The index of the layer that declares it.
    pub layer: usize,
    /// Each `amend` of its title, notes and marks, with the index of its layer.
    rewordings: Vec<(usize, Arc<GroupDeclaration>)>,
    pub on: bool,
    /// Whether it is not as its game has it, only because some other group was switched.
    pub is_knock_on: bool,
    /// Whether its game has it on, whatever a pack or the user has switched.
    pub is_usually_on: bool,
    /// Whether it is `for` some games, and none of them is in use.
    pub is_for_other_games: bool,
}

impl Group {
    pub fn name(&self) -> &str {
        &self.syntax.name.text
    }

    /// Its title, or else one made from its name.
    pub fn title(&self) -> String {
        self.wordings().find_map(|(_, it)| it.title.clone()).unwrap_or_else(|| title_from(self.name()))
    }

    /// Its rewordings, the latest first, and then its declaration. Each comes with the index of its layer.
    fn wordings(&self) -> impl Iterator<Item = (usize, &GroupDeclaration)> {
        let rewordings = self.rewordings.iter().rev().map(|(layer, rewording)| (*layer, &**rewording));
        rewordings.chain([(self.layer, &*self.syntax)])
    }

    /// Returns its latest note of a kind, such as `reason`.
    pub fn note(&self, kind: &str) -> Option<&str> {
        self.wordings().find_map(|(_, it)| Annotation::find(&it.notes, kind))
    }

    /// Returns the layer and the declaration or rewording that have its latest note of a kind.
    pub fn noted_by(&self, kind: &str) -> Option<(usize, &GroupDeclaration)> {
        self.wordings().find(|(_, it)| Annotation::find(&it.notes, kind).is_some())
    }

    pub fn is_common(&self) -> bool {
        self.wordings().any(|(_, it)| it.marks.contains(&Mark::Common))
    }

    /// Whether it is marked as book-keeping, and has not been given a `text` since.
    pub fn is_quiet(&self) -> bool {
        let is_marked = |it: &GroupDeclaration| it.marks.contains(&Mark::Quiet);
        let mut wordings = self.wordings().map(|(_, it)| it);
        wordings
            .find(|it| is_marked(it) || Annotation::find(&it.notes, "text").is_some())
            .is_some_and(is_marked)
    }

    /// Whether it is a ruling or an erratum.
    pub fn is_clarification(&self) -> bool {
        const KINDS: &[&str] = KeywordList::with_role(Role::Clarifies).as_slice();
        KINDS.contains(&self.syntax.kind.as_str())
    }

    /// Whether it applies only to the units that have it.
    pub fn is_special(&self) -> bool {
        self.syntax.kind == SPECIAL_RULE
    }

    /// Whether it is a plain part of a game, and not a change to one.
    pub fn is_basic(&self) -> bool {
        self.syntax.kind == BASIC_RULE
    }

    /// Whether a folded name is its own, or one of its other names.
    pub fn is_called(&self, name: &str) -> bool {
        self.name() == name || Annotation::has_other_name(&self.syntax.notes, name)
    }
}

/// Every group of a stack, in order of declaration.
pub(super) struct GroupIndex<'a> {
    pub stack: &'a Stack,
    /// Each is on unless it is `optional`, a duplicate, or `for` other games.
    pub groups: Vec<Group>,
    /// A name has several groups if a pack has taken it from a base.
    by_name: IndexMap<&'a str, Vec<usize>>,
    by_other_name: IndexMap<String, Vec<usize>>,
}

impl<'a> GroupIndex<'a> {
    pub fn new(stack: &'a Stack, diagnostics: &mut Diagnostics) -> Self {
        let mut index =
            Self { stack, groups: Vec::new(), by_name: IndexMap::new(), by_other_name: IndexMap::new() };
        for (layer, item) in items_with_layer(stack) {
            if let Item::Group(group) = item {
                index.add(layer, group, diagnostics);
            }
        }
        for (layer, item) in items_with_layer(stack) {
            if let Item::Rewording(rewording) = item {
                index.reword(layer, rewording, diagnostics);
            }
        }
        index
    }

    fn reword(&mut self, layer: usize, rewording: &Arc<GroupDeclaration>, diagnostics: &mut Diagnostics) {
        let name = &rewording.name;
        if let Some(note) =
            rewording.notes.iter().find(|note| ["since", ALSO_CALLED].contains(&note.kind.as_str()))
        {
            let message = format!("`{}` belongs where the group is declared", note.kind);
            diagnostics
                .push(Diagnostic::error("misplaced", message).at(&name.span, "it is written in this one"));
        }
        if let Some(id) = self.require(&name.text, Some((layer, &name.span)), diagnostics) {
            self.groups[id].rewordings.push((layer, Arc::clone(rewording)));
        }
    }

    fn add(&mut self, layer: usize, group: &'a Arc<GroupDeclaration>, diagnostics: &mut Diagnostics) {
        let id = self.groups.len();
        let namesakes = self.by_name.entry(&group.name.text).or_default();
        // A pack may take a name that its base has gained, or that is only a basic rule's.
        let may_take_name = |first: &Group| {
            let since = Annotation::find(&first.syntax.notes, "since");
            (first.is_basic() || since.or(self.stack.layers[first.layer].since()).is_some())
                && first.layer != layer
                && self.stack.overrides(layer, first.layer)
        };
        let clash = namesakes.last().map(|&first| &self.groups[first]).filter(|first| !may_take_name(first));
        let is_duplicate = clash.is_some();
        if let Some(first) = clash {
            diagnostics.push(duplicate_error(&group.name, &first.syntax));
            for declaration in &group.declarations {
                diagnostics.suppress(&declaration.name.text);
            }
        } else {
            namesakes.push(id);
        }
        for other in Annotation::other_names(&group.notes) {
            self.by_other_name.entry(fold_key(other)).or_default().push(id);
        }
        let is_unknown =
            |name: &str| self.stack.layer_named(name).is_none() && shipped::names().all(|it| it != name);
        for game in group.games.iter().filter(|game| is_unknown(&game.text)) {
            let error =
                Diagnostic::error("unknown_ruleset", format!("no shipped ruleset is called `{}`", game.text));
            diagnostics.push(error.at(&game.span, "").maybe_help(suggestion(&game.text, shipped::names())));
        }
        let is_for_other_games = !self.stack.fits_games(&group.games);
        let on = !group.optional && !is_duplicate && !is_for_other_games;
        self.groups.push(Group {
            syntax: Arc::clone(group),
            layer,
            rewordings: Vec::new(),
            on,
            is_knock_on: false,
            is_usually_on: on,
            is_for_other_games,
        });
    }

    /// Finds the group that a name means in one layer or, if `layer` is `None`, to the user.
    pub fn find(&self, name: &str, layer: Option<usize>) -> Option<usize> {
        let candidates = self.by_name.get(name).or_else(|| self.by_other_name.get(name))?;
        let is_visible =
            |id: &&usize| layer.is_none_or(|layer| self.stack.overrides(layer, self.groups[**id].layer));
        candidates.iter().rfind(is_visible).or(candidates.last()).copied()
    }

    /// Like [`find`](Self::find), but reports a name that no group has.
    pub fn require(
        &self,
        name: &str,
        at: Option<(usize, &Span)>,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let found = self.find(name, at.map(|(layer, _)| layer));
        if found.is_none() && !diagnostics.is_full() {
            diagnostics.push(self.unknown_group_error(name, at.map(|(_, span)| span)));
        }
        found
    }

    /// Names the shipped rulesets that have a group which these rules lack.
    fn elsewhere_help(&self, name: &str) -> Option<String> {
        // An earlier release's rulesets have other groups.
        let holders = if self.stack.release.is_none() { shipped::with_group(name) } else { Vec::new() };
        (!holders.is_empty()).then(|| {
            format!("it belongs to {}: name that with `--rules`, or in `extends`", quoted(holders, "or"))
        })
    }

    fn unknown_group_error(&self, name: &str, span: Option<&Span>) -> Diagnostic {
        // The author may have tried to withdraw a definition, such as a bonus.
        let kind = items_with_layer(self.stack).find_map(|(_, item)| match item {
            Item::Declaration(edit) if edit.name.text == name && edit.owner.is_none() => Some(edit.kind),
            _ => None,
        });
        let known: Vec<&str> = self.by_name.keys().copied().collect();
        let help = match kind {
            Some(kind) => {
                Some(format!("it is a {kind}: a rule file takes it out with `remove {kind} {name}`"))
            }
            None => {
                self.elsewhere_help(name).or_else(|| suggestion_or_list(name, &known, "these rules have"))
            }
        };
        Diagnostic::error(
            "unknown_group",
            format!("no ruling, house rule or special rule is called `{name}`"),
        )
        .maybe_at(span, "")
        .maybe_help(help)
    }
}

pub(super) fn items_with_layer(stack: &Stack) -> impl Iterator<Item = (usize, &Item)> {
    stack
        .layers
        .iter()
        .enumerate()
        .flat_map(|(index, layer)| layer.items.iter().map(move |item| (index, item)))
}

fn duplicate_error(name: &Name, first: &GroupDeclaration) -> Diagnostic {
    Diagnostic::error("duplicate", format!("there is already a {} called `{}`", first.kind, name.text))
        .at(&name.span, "declared again here")
        .at(&first.name.span, "first declared here")
        .help("give this one another name")
}
