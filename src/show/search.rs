//! Finds the definitions and groups that a query means, and puts them in order.

use indexmap::IndexSet;

use super::describe::{self, NotesByKind, ShownDefinition, ShownGroup};
use super::rank::{Entry, Match, Query, Target, rank};
use crate::check::Program;
use crate::syntax::ast::Kind;
use crate::syntax::fold_key;
use crate::syntax::keywords::BASIC_RULE;

/// How many matches of some words are printed in full.
const IN_FULL: usize = 3;
/// A match is only named if it has less than this share of the best score.
const NEARLY_AS_GOOD: f64 = 0.75;
const MIN_RELATED_SCORE: f64 = 0.5;
/// How many other rules are suggested beside one that was asked for by name.
const MAX_RELATED: usize = 6;

/// Every definition and group, described and ready to be searched.
pub struct Index<'a> {
    program: &'a Program,
    definitions: Vec<ShownDefinition>,
    groups: Vec<ShownGroup>,
    entries: Vec<Entry>,
}

/// What a query found.
#[derive(Default)]
pub struct Found {
    /// Best first, unless they are a listing.
    pub matches: Vec<Target>,
    /// How many of the matches are printed in full. The others are only named.
    pub in_full: usize,
    /// Rules that did not match, but that an editor may want instead.
    pub related: Vec<Target>,
    /// Whether the query is a kind or is empty, so that no match is the best.
    pub is_listing: bool,
    /// Whether the query is the whole of a name or a title of the best match.
    pub is_sure: bool,
    /// Whether some match has every word of the query, letter for letter.
    pub has_all_words: bool,
}

impl<'a> Index<'a> {
    pub fn new(program: &'a Program) -> Self {
        let rulebook = &program.rulebook;
        let definitions: Vec<_> = rulebook
            .definitions
            .values()
            .map(|definition| describe::definition(rulebook, definition))
            .collect();
        let groups: Vec<_> = rulebook.groups.iter().map(|group| describe::group(rulebook, group)).collect();
        let of_definitions =
            rulebook.ids().map(|id| Entry::of_definition(program, id, &definitions[id.index()]));
        let of_groups =
            groups.iter().enumerate().map(|(i, shown)| Entry::of_group(i, &rulebook.groups[i], shown));
        let entries = of_definitions.chain(of_groups).collect();
        Self { program, definitions, groups, entries }
    }

    /// `text` must be in lower case.
    pub fn search(&self, text: &str) -> Found {
        let select = |is_wanted: &dyn Fn(Target) -> bool| -> Vec<&Entry> {
            self.entries.iter().filter(|entry| is_wanted(entry.target)).collect()
        };
        // The sequence is no definition, so nothing has its name.
        if text == Kind::Sequence.word() {
            let matches: Vec<_> =
                select(&|it| self.mentions(it, text)).iter().map(|entry| entry.target).collect();
            return Found { in_full: matches.len(), matches, is_listing: true, ..Found::default() };
        }
        let mut named = select(&|target| self.is_named(target, text) || self.is_also_called(target, text));
        let is_listing =
            text.trim().is_empty() || named.iter().any(|it| self.heading(it.target).kind == text);
        if named.is_empty() && !is_listing {
            return self.search_words(text);
        }
        if named.is_empty() {
            named = select(&|_| true);
        }
        if !is_listing {
            named.sort_by(|first, second| second.weight.total_cmp(&first.weight));
        }
        let mut matches: IndexSet<Target> = named.iter().map(|entry| entry.target).collect();
        matches.extend(self.amending_groups(&matches, text));
        let in_full = matches.len();
        // Another name is often plain words too, so whatever mentions them still matches.
        if !matches.iter().any(|target| self.is_named(*target, text)) {
            matches.extend(select(&|target| self.mentions(target, text)).iter().map(|entry| entry.target));
        }
        let related = if is_listing { Vec::new() } else { self.related(&matches, text) };
        Found {
            matches: matches.into_iter().collect(),
            in_full,
            related,
            is_listing,
            is_sure: true,
            has_all_words: true,
        }
    }

    fn search_words(&self, text: &str) -> Found {
        let ranked = rank(&self.entries, &Query::new(text), |target| self.mentions(target, text));
        let Some(best) = ranked.first() else { return Found::default() };
        let matches: Vec<Target> = ranked.iter().map(|it| it.target).collect();
        Found {
            in_full: ranked.iter().take(IN_FULL).filter(|it| it.score >= NEARLY_AS_GOOD * best.score).count(),
            related: self.rules_behind(best.target).into_iter().filter(|it| !matches.contains(it)).collect(),
            has_all_words: matches.iter().any(|target| self.mentions(*target, text)),
            matches,
            is_listing: false,
            is_sure: best.is_sure,
        }
    }

    /// The groups that amend a definition which was asked for by name, apart from the plain parts of the game.
    fn amending_groups(&self, named: &IndexSet<Target>, text: &str) -> Vec<Target> {
        let headings =
            named.iter().map(|target| self.heading(*target)).filter(|heading| heading.kind != text);
        let amendments: IndexSet<String> =
            headings.map(|it| format!("amend {} {}", it.kind, it.name)).collect();
        let amends = |group: &ShownGroup| {
            group.kind != BASIC_RULE && group.changes.iter().any(|change| amendments.contains(change))
        };
        (0..self.groups.len()).filter(|&index| amends(&self.groups[index])).map(Target::Group).collect()
    }

    /// The best matches for the words of a name, and for the title of what has that name.
    fn related(&self, named: &IndexSet<Target>, text: &str) -> Vec<Target> {
        let Some(&best) = named.first() else { return Vec::new() };
        let search = |words: &str| rank(&self.entries, &Query::new(words), |_| false);
        let mut ranked: Vec<Match> = [text, self.heading(best).title].into_iter().flat_map(search).collect();
        ranked.retain(|it| it.score >= MIN_RELATED_SCORE && !named.contains(&it.target));
        ranked.sort_by(|first, second| second.score.total_cmp(&first.score));
        let similar: IndexSet<Target> = ranked.into_iter().map(|it| it.target).collect();
        let related = self.rules_behind(best).into_iter().chain(similar.into_iter().take(MAX_RELATED));
        related.filter(|target| !named.contains(target)).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The rules that give a definition its effect: those that read a fact, or the bonuses that decide who wins.
    fn rules_behind(&self, target: Target) -> Vec<Target> {
        let (Target::Definition(id), program) = (target, self.program) else { return Vec::new() };
        if [program.core.wins, program.core.loses, program.core.margin].contains(&id) {
            return program.of_kind(&[Kind::Bonus, Kind::Tiebreak]).map(Target::Definition).collect();
        }
        if program.rulebook.definitions[id].kind() != Kind::Fact {
            return Vec::new();
        }
        let readers = program.of_kind(&[Kind::Bonus, Kind::Tiebreak, Kind::Value, Kind::Step]);
        let readers =
            readers.filter(|reader| program.checked[*reader].reads.iter().any(|(read, _)| *read == id));
        readers.take(MAX_RELATED).map(Target::Definition).collect()
    }

    /// Whether the query is its kind, its name with or without its owner, or its kind and then its name.
    fn is_named(&self, target: Target, text: &str) -> bool {
        let Heading { kind, name, .. } = self.heading(target);
        let queried_name = text.strip_prefix(kind).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(text);
        kind == text || name == queried_name || name.rsplit('.').next() == Some(queried_name)
    }

    fn is_also_called(&self, target: Target, text: &str) -> bool {
        self.heading(target).also_called.iter().any(|name| fold_key(name) == fold_key(text))
    }

    /// Whether every word of the query occurs, letter for letter, in its heading or its notes.
    fn mentions(&self, target: Target, text: &str) -> bool {
        let Heading { kind, name, title, notes, .. } = self.heading(target);
        let texts: Vec<&str> =
            [kind, name, title].into_iter().chain(notes.values().map(String::as_str)).collect();
        let all = texts.join(" ").to_lowercase();
        text.split_whitespace().all(|word| all.contains(word))
    }

    pub fn heading(&self, target: Target) -> Heading<'_> {
        match target {
            Target::Definition(id) => {
                let ShownDefinition { kind, name, title, also_called, notes, .. } =
                    &self.definitions[id.index()];
                Heading { kind, name, title, also_called, notes }
            }
            Target::Group(index) => {
                let ShownGroup { kind, name, title, also_called, notes, .. } = &self.groups[index];
                Heading { kind, name, title, also_called, notes }
            }
        }
    }
}

/// What definitions and groups both have.
pub struct Heading<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub title: &'a str,
    also_called: &'a [String],
    notes: &'a NotesByKind,
}
