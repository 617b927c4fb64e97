//! Completion: lists what may be written at a token, given what is [`Expected`] there.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::expected::{Expected, key_owners};
use super::scope::Participant;
use super::token_tree::is_string;
use super::view::Site;
use crate::check::{Function, OTHER, Scalar, Type, built_in_names};
use crate::layer::{Definition, Key, Namespace, SCORE};
use crate::load::{CORE, shipped};
use crate::syntax::ast::{Edit, Kind, Thing};
use crate::syntax::keywords::{KeywordList, Menu, OWNED_KINDS};

#[derive(Default, Serialize)]
pub struct Completions {
    /// The text that the chosen item replaces.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

#[derive(Serialize)]
pub struct Completion {
    pub text: String,
    pub sort: CompletionKind,
    /// A few words to show beside it.
    pub detail: String,
}

/// What a completion names. Editors choose its icon by this.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CompletionKind {
    Keyword,
    Ruleset,
    Group,
    Example,
    /// A fact or an outcome.
    Fact,
    /// Any other definition.
    Rule,
    Function,
    Local,
    Label,
    Option,
}

/// Returns the completions for a token, or `None` in a number or in a string that names nothing.
pub fn at(site: Site<'_>) -> Option<Completions> {
    let (expected, token) = (site.expected(), site.token());
    let range = match expected {
        Expected::Ruleset => site.ruleset_name(),
        Expected::Example | Expected::Party if is_string(token) => token.range(),
        _ if is_string(token) || token.text.starts_with(|c: char| c.is_ascii_digit()) => return None,
        _ => token.range(),
    };
    let mut completer = Completer { site, items: Vec::new() };
    completer.add_expected(expected);
    // Where a text is offered twice, the first and likelier one stays.
    let mut seen = FxHashSet::default();
    completer.items.retain(|item| !item.text.is_empty() && seen.insert(item.text.clone()));
    Some(Completions { range, items: completer.items })
}

/// Collects the completions for one token, the likeliest first.
struct Completer<'a> {
    site: Site<'a>,
    items: Vec<Completion>,
}

impl<'a> Completer<'a> {
    fn add_expected(&mut self, expected: Expected) {
        let site = self.site;
        match expected {
            Expected::Free | Expected::Path => {}
            Expected::Keyword(menus) => {
                for menu in menus {
                    self.add_menu(menu);
                }
            }
            Expected::Ruleset => {
                for name in shipped::names().filter(|name| *name != CORE) {
                    self.add(name, CompletionKind::Ruleset, "");
                }
            }
            Expected::Group => self.add_groups(),
            Expected::Example => self.add_examples(),
            Expected::Defined(kind, owner) => self.add_definition_names(kind, owner),
            Expected::Type => {
                self.add_menu(Menu::Types);
                self.add_definitions(|definition| definition.kind() == Kind::Choice);
            }
            Expected::Option(Some(key)) => self.add_options(|choice| choice.key() == key),
            Expected::Option(None) => self.add_options(|_| true),
            Expected::Label => self.add_labels(),
            Expected::Operand => self.add_operands(),
            Expected::Member if site.back(2).is(&["points"]) => {
                self.add_definitions(|definition| definition.key().namespace == Namespace::Bonus);
            }
            Expected::Member => {
                for owner in site.owners() {
                    self.add_readable_names(Some(owner));
                }
            }
            Expected::Key(thing) => self.add_example_keys(thing),
            Expected::Datum(Some(key)) => self.add_values_of_type(site.view.type_of(&key)),
            // A key that is not a fact is most likely `special`, which lists flags.
            Expected::Datum(None) => self.add_definitions(|definition| {
                definition.is_stored()
                    && definition.owner() >= Some(Thing::Unit)
                    && site.view.type_of(&definition.key()) == Type::FLAG
            }),
            Expected::Party => self.add_parties(Thing::from_word(&site.back(1).word())),
        }
    }

    fn add(&mut self, text: impl Into<String>, kind: CompletionKind, detail: impl Into<String>) {
        self.items.push(Completion { text: text.into(), sort: kind, detail: detail.into() });
    }

    fn add_menu(&mut self, menu: Menu) {
        for &phrase in KeywordList::in_menu(menu).as_slice() {
            self.add(phrase, CompletionKind::Keyword, "");
        }
    }

    fn definitions(&self) -> impl Iterator<Item = &'a Definition> + use<'a> {
        self.site.view.rulebook.definitions.values()
    }

    fn add_definition(&mut self, text: impl Into<String>, definition: &Definition) {
        let kind = if definition.is_stored() { CompletionKind::Fact } else { CompletionKind::Rule };
        self.add(text, kind, format!("{}: {}", definition.kind(), definition.title()));
    }

    fn add_definitions(&mut self, is_wanted: impl Fn(&Definition) -> bool) {
        for definition in self.definitions().filter(|definition| is_wanted(definition)) {
            self.add_definition(definition.name(), definition);
        }
    }

    /// Whether the token is the name of the item that it is in.
    fn is_item_name(&self) -> bool {
        self.site.node().is_some_and(|node| node.name == self.site.index)
    }

    /// Adds the groups for a `use`, a `withdraw` or a `needs`. Those that it would change come first.
    fn add_groups(&mut self) {
        let node = self.site.node();
        // A group's own name is a new one.
        if node.is_some_and(|node| node.is_group()) && self.is_item_name() {
            return;
        }
        let is_withdrawal = node.is_some_and(|node| node.word == "withdraw");
        let mut groups: Vec<_> = self.site.view.rulebook.groups.iter().collect();
        groups.sort_by_key(|group| group.on != is_withdrawal);
        for group in groups {
            self.add(&group.syntax.name.text, CompletionKind::Group, group.title());
        }
    }

    /// Adds the titles that may follow `like`, the latest first.
    fn add_examples(&mut self) {
        if self.is_item_name() {
            return;
        }
        let rulebook = &self.site.view.rulebook;
        for (origin, example) in rulebook.examples.iter().rev() {
            self.add(
                string_literal(&example.title.text),
                CompletionKind::Example,
                rulebook.describe_origin(*origin),
            );
        }
    }

    /// Adds what may stand where a definition is named: in a heading, in a sequence, or after `expect warn`.
    fn add_definition_names(&mut self, kind: Kind, owner: Option<Thing>) {
        let node = self.site.node();
        let is_new = self.is_item_name() && node.is_some_and(|node| node.edit == Edit::Declare);
        if !is_new {
            self.add_existing(kind, owner);
        } else if kind == Kind::Next {
            // A new `next` takes the name of its fact.
            self.add_existing(Kind::Fact, owner);
        } else if owner.is_none() && OWNED_KINDS.contains(&kind.word()) {
            self.add_menu(Menu::Things);
        }
        if node.is_some_and(|node| node.kind() == Some(Kind::Sequence)) {
            self.add(SCORE, CompletionKind::Keyword, "");
            self.add_menu(Menu::Placements);
        }
    }

    /// Adds the definitions of a kind. If no owner has been typed yet, each name comes with its own.
    fn add_existing(&mut self, kind: Kind, owner: Option<Thing>) {
        for definition in self.definitions().filter(|definition| definition.kind() == kind) {
            if owner.is_none() {
                self.add_definition(definition.key().to_string(), definition);
            } else if definition.owner() == owner {
                self.add_definition(definition.name(), definition);
            }
        }
    }

    /// Adds the options of each choice that is wanted.
    fn add_options(&mut self, is_wanted: impl Fn(&Definition) -> bool) {
        let choices = self.definitions().filter(|definition| definition.kind() == Kind::Choice);
        for choice in choices.filter(|choice| is_wanted(choice)) {
            for option in choice.options() {
                self.add(option, CompletionKind::Option, choice.title());
            }
        }
    }

    /// Adds the labels that may follow `replace`, `replace let` or `drop`. Any other label is a new one.
    fn add_labels(&mut self) {
        let site = self.site;
        let follows_let = site.back(1).is(&["let"]);
        let verb = site.back(if follows_let { 2 } else { 1 });
        if !verb.is(&["replace", "drop"]) {
            return;
        }
        for history in site.definition().into_iter().flat_map(|definition| &definition.clauses) {
            let clause =
                history.versions.last().map(|version| version.clause.to_string()).unwrap_or_default();
            if let Some(label) = history.shown_label()
                && (!follows_let || clause.starts_with("let "))
            {
                self.add(label, CompletionKind::Label, clause);
            }
        }
        if site.back(1).is(&["replace"]) {
            self.add("let", CompletionKind::Keyword, "");
        }
    }

    /// Adds the names that an expression can read on an owner, or without one.
    fn add_readable_names(&mut self, owner: Option<Thing>) {
        let (view, rulebook) = (self.site.view, &self.site.view.rulebook);
        self.add_definitions(|definition| {
            definition.key().namespace == Namespace::Readable && definition.owner() == owner
        });
        if owner.is_some() {
            for name in built_in_names(owner) {
                self.add(name, CompletionKind::Rule, "built in");
            }
        }
        // A declaration that is missing from the rulebook for no known reason has a syntax error. Its name is still
        // worth offering.
        for key in
            view.declared.iter().filter(|key| key.namespace == Namespace::Readable && key.owner == owner)
        {
            let is_broken = !rulebook.definitions.contains_key(key)
                && rulebook.absent.iter().all(|(_, declaration)| Key::of(declaration) != *key);
            if is_broken {
                self.add(&key.name, CompletionKind::Rule, "");
            }
        }
    }

    /// Adds what may begin an entry in the braces of a thing.
    fn add_example_keys(&mut self, thing: Thing) {
        for owner in key_owners(thing) {
            self.add_definitions(|definition| definition.is_stored() && definition.owner() == Some(owner));
        }
        self.add_menu(match thing {
            Thing::Combat => Menu::InExample,
            Thing::Side => Menu::InSide,
            Thing::Unit => Menu::InUnit,
            Thing::Fighter => Menu::InFighter,
        });
    }

    /// Adds every value of a type, if its values have names.
    fn add_values_of_type(&mut self, wanted: Type) {
        match wanted.scalar {
            Scalar::Flag => self.add_menu(Menu::Flags),
            Scalar::Thing(thing) => self.add_parties(Some(thing)),
            Scalar::Choice(id) => {
                let key = self.site.view.rulebook.definitions[id].key();
                self.add_options(|choice| choice.key() == key);
            }
            _ => {}
        }
    }

    /// Adds the sides, units and fighters of the enclosing example, or only those that are one kind of thing.
    fn add_parties(&mut self, wanted: Option<Thing>) {
        let being_typed = self.site.tree.span(self.site.index);
        for Participant { thing, name, span } in self.site.participants() {
            if wanted.is_none_or(|wanted| wanted == thing) && span != being_typed {
                let is_word =
                    name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
                self.add(
                    if is_word { name.to_owned() } else { string_literal(name) },
                    CompletionKind::Local,
                    thing.word(),
                );
            }
        }
    }

    fn add_operands(&mut self) {
        let site = self.site;
        if let Some(term) = self.compared_term() {
            self.add_values_of_type(term.type_of_term());
        }
        for local in site.locals().into_iter().filter(|local| local.token().start != site.token().start) {
            self.add(local.word(), CompletionKind::Local, "");
        }
        if site.node().is_some_and(|node| node.word == "example") {
            self.add_parties(None);
            if site.back(1).is(&["expect"]) {
                self.add_menu(Menu::Claims);
            }
        }
        // The subjects in scope, the smallest first. `enemy`, which is not a thing, is in scope wherever `side` is.
        let subject = site.subject();
        for name in built_in_names(None).into_iter().rev() {
            if Thing::from_word(name).unwrap_or(Thing::Side) <= subject {
                self.add(name, CompletionKind::Local, "");
            }
        }
        if site.far_end().is_some() {
            self.add(OTHER, CompletionKind::Local, "");
        }
        self.add_readable_names(None);
        for function in Function::all() {
            self.add(function.name(), CompletionKind::Function, function.example());
        }
        self.add_menu(Menu::Operands);
        self.add_options(|_| true);
    }

    /// Returns the last token of the term that this operand is compared with, as in `TERM is _` or
    /// `TERM not in [a, _]`.
    fn compared_term(&self) -> Option<Site<'a>> {
        const COMPARISON_WORDS: &[&str] = &["is", "in", "not"];
        let operand_start = self.site.parent().filter(|bracket| bracket.is(&["["])).unwrap_or(self.site);
        let mut before = operand_start.back(1);
        if !before.is(COMPARISON_WORDS) {
            return None;
        }
        while before.is_keyword(COMPARISON_WORDS) {
            before = before.back(1);
        }
        Some(before)
    }
}

/// Returns a text as it is written in a rule file, in quotation marks.
fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}
