//! What may be written at a place.

use std::ops::Range;

use serde::Serialize;

use super::keywords as words;
use super::scope::Participant;
use super::sketch::is_string;
use super::slot::{Expected, owners};
use super::view::Site;
use crate::check::{Function, OTHER, built_in_names};
use crate::check::{Scalar, Type};
use crate::layer::{Definition, Key, SCORE, Space};
use crate::load::{CORE, shipped};
use crate::syntax::ast::{Edit, Kind, Thing};

#[derive(Default, Serialize)]
pub struct Completions {
    /// The text that a choice takes the place of.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

#[derive(Serialize)]
pub struct Completion {
    pub text: String,
    pub sort: Sort,
    /// A few words to show beside it.
    pub detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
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

pub fn at(site: Site<'_>) -> Option<Completions> {
    let (slot, token) = (site.slot(), site.token());
    let mut offers = Offers { site, items: Vec::new() };
    let mut range = token.range();
    match slot {
        Expected::Ruleset => range = site.ruleset_name(),
        Expected::Example | Expected::Party if is_string(token) => {}
        _ if is_string(token) || token.text.starts_with(|c: char| c.is_ascii_digit()) => return None,
        _ => {}
    }
    offers.fill(slot);
    let mut seen = rustc_hash::FxHashSet::default();
    offers.items.retain(|item| !item.text.is_empty() && seen.insert(item.text.clone()));
    Some(Completions { range, items: offers.items })
}

struct Offers<'a> {
    site: Site<'a>,
    items: Vec<Completion>,
}

impl Offers<'_> {
    fn add(&mut self, text: impl Into<String>, sort: Sort, detail: impl Into<String>) {
        self.items.push(Completion { text: text.into(), sort, detail: detail.into() });
    }

    fn keywords(&mut self, words: &[&str]) {
        words.iter().for_each(|word| self.add(*word, Sort::Keyword, ""));
    }

    fn fill(&mut self, slot: Expected) {
        let (site, rulebook) = (self.site, &self.site.view.rulebook);
        let is_name = site.node().is_some_and(|node| node.name == site.index);
        match slot {
            Expected::Free | Expected::Path => {}
            Expected::Keyword(lists) => lists.iter().for_each(|list| self.keywords(list)),
            Expected::Ruleset => {
                shipped::names()
                    .filter(|name| *name != CORE)
                    .for_each(|name| self.add(name, Sort::Ruleset, ""));
            }
            Expected::Group if site.node().is_some_and(|node| node.is_group()) => {}
            Expected::Group => {
                let wanted_on = site.node().is_some_and(|node| node.word == "withdraw");
                let mut groups: Vec<_> = rulebook.groups.iter().collect();
                groups.sort_by_key(|group| group.on != wanted_on);
                groups.into_iter().for_each(|it| self.add(&it.syntax.name.text, Sort::Group, it.title()));
            }
            Expected::Example if is_name => {}
            Expected::Example => {
                for (origin, example) in rulebook.examples.iter().rev() {
                    self.add(quoted(&example.title.text), Sort::Example, rulebook.author(*origin));
                }
            }
            Expected::Defined(kind, owner) => self.defined(kind, owner, is_name),
            Expected::Type => {
                self.keywords(words::TYPES);
                self.definitions(|it| it.kind() == Kind::Choice);
            }
            Expected::Option(choice) => self.options(|it| choice.as_ref().is_none_or(|key| it.key() == *key)),
            Expected::Label => self.labels(),
            Expected::Operand => self.operands(),
            Expected::Member if site.back(2).is(&["points"]) => {
                self.definitions(|it| it.key().space == Space::Bonus)
            }
            Expected::Member => site.owners().into_iter().for_each(|owner| self.readings(Some(owner))),
            Expected::Key(thing) => {
                owners(thing)
                    .for_each(|owner| self.definitions(|it| it.is_stored() && it.owner() == Some(owner)));
                self.keywords(match thing {
                    Thing::Combat => &["expect", "side", "text", "source"],
                    Thing::Side => &["unit"],
                    Thing::Unit => &["fighter", "special"],
                    Thing::Fighter => &["special"],
                });
            }
            Expected::Datum(Some(key)) => self.members_of(site.view.type_of(&key)),
            Expected::Datum(None) => self.definitions(|it| {
                it.is_stored()
                    && it.owner() >= Some(Thing::Unit)
                    && site.view.type_of(&it.key()) == Type::FLAG
            }),
            Expected::Party => self.cast(Thing::from_word(&site.back(1).word())),
        }
    }

    fn definitions(&mut self, take: impl Fn(&Definition) -> bool) {
        for definition in self.site.view.rulebook.definitions.values().filter(|it| take(it)) {
            let sort = if definition.is_stored() { Sort::Fact } else { Sort::Rule };
            self.add(definition.name(), sort, format!("{}: {}", definition.kind(), definition.title()));
        }
    }

    fn defined(&mut self, kind: Kind, owner: Option<Thing>, is_name: bool) {
        let node = self.site.node();
        let is_new = is_name && node.is_some_and(|node| node.edit == Edit::Declare);
        let kind = if is_new && kind == Kind::Next { Kind::Fact } else { kind };
        if !is_new || node.is_some_and(|node| node.kind() == Some(Kind::Next)) {
            let start = self.items.len();
            self.definitions(|it| it.kind() == kind && (it.owner() == owner || owner.is_none()));
            // With no owner typed yet, each name brings its own.
            let all = self
                .site
                .view
                .rulebook
                .definitions
                .values()
                .filter(|it| it.kind() == kind && owner.is_none());
            self.items[start..].iter_mut().zip(all).for_each(|(item, it)| item.text = it.key().to_string());
        } else if owner.is_none() && matches!(kind, Kind::Fact | Kind::Outcome | Kind::Value) {
            self.keywords(words::THINGS);
        }
        if node.is_some_and(|node| node.kind() == Some(Kind::Sequence)) {
            self.keywords(&[SCORE]);
            self.keywords(words::PLACEMENTS);
        }
    }

    fn options(&mut self, take: impl Fn(&Definition) -> bool) {
        let all = self.site.view.rulebook.definitions.values();
        for choice in all.filter(|it| it.kind() == Kind::Choice && take(it)) {
            choice.options().into_iter().for_each(|option| self.add(option, Sort::Option, choice.title()));
        }
    }

    fn labels(&mut self) {
        let site = self.site;
        let is_let = site.back(1).is(&["let"]);
        if !site.back(1 + usize::from(is_let)).is(&["replace", "drop"]) {
            return;
        }
        for labelled in site.definition().into_iter().flat_map(|it| &it.clauses) {
            let clause =
                labelled.versions.last().map(|version| version.clause.to_string()).unwrap_or_default();
            if let Some(label) = labelled.shown_label().filter(|_| !is_let || clause.starts_with("let ")) {
                self.add(label, Sort::Label, clause);
            }
        }
        if site.back(1).is(&["replace"]) {
            self.keywords(&["let"]);
        }
    }

    /// What expressions read by name, with this owner.
    fn readings(&mut self, owner: Option<Thing>) {
        let view = self.site.view;
        self.definitions(|it| it.key().space == Space::Reading && it.owner() == owner);
        if owner.is_some() {
            built_in_names(owner).into_iter().for_each(|name| self.add(name, Sort::Rule, "built in"));
        }
        let is_broken = |key: &&Key| view.rulebook.absent.iter().all(|(_, it)| Key::of(it) != **key);
        let own = view.declared.iter().filter(|key| key.space == Space::Reading && key.owner == owner);
        let broken = own.filter(|key| !view.rulebook.definitions.contains_key(*key)).filter(is_broken);
        broken.for_each(|key| self.add(&key.name, Sort::Rule, ""));
    }

    fn members_of(&mut self, of: Type) {
        match of.scalar {
            Scalar::Flag => self.keywords(words::FLAGS),
            Scalar::Thing(thing) => self.cast(Some(thing)),
            Scalar::Choice(id) => {
                let choice = self.site.view.rulebook.definitions[id].key();
                self.options(|it| it.key() == choice);
            }
            _ => {}
        }
    }

    fn cast(&mut self, wanted: Option<Thing>) {
        let here = self.site.sketch.span(self.site.index);
        for Participant { thing, name, span } in self.site.participants() {
            let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
            if wanted.is_none_or(|wanted| wanted == thing) && span != here {
                self.add(if is_word { name.to_owned() } else { quoted(name) }, Sort::Local, thing.word());
            }
        }
    }

    fn operands(&mut self) {
        let site = self.site;
        // What is compared with a choice is likely one of its options.
        let mut operator = site.parent().filter(|open| open.is(&["["])).unwrap_or(site).back(1);
        let is_compared = operator.is(&["is", "in", "not"]);
        while operator.is_keyword(&["is", "in", "not"]) {
            operator = operator.back(1);
        }
        if is_compared {
            self.members_of(operator.type_of_term());
        }
        for name in site.locals().into_iter().filter(|name| name.token().start != site.token().start) {
            self.add(name.word(), Sort::Local, "");
        }
        if site.node().is_some_and(|node| node.word == "example") {
            self.cast(None);
            self.keywords(if site.back(1).is(&["expect"]) { words::CLAIMS } else { &[] });
        }
        let subject = site.subject();
        let in_scope = |name: &&str| Thing::from_word(name).unwrap_or(Thing::Side) <= subject;
        let subjects = built_in_names(None).into_iter().rev().filter(in_scope);
        subjects.chain(site.far_end().map(|_| OTHER)).for_each(|name| self.add(name, Sort::Local, ""));
        self.readings(None);
        Function::all().for_each(|f| self.add(f.name(), Sort::Function, f.example()));
        self.keywords(words::OPERANDS);
        self.options(|_| true);
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}
