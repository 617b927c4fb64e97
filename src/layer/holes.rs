//! Fills the holes in a note, such as `text "Up to {cap} ranks count."`, with figures from the clauses.
//!
//! A *figure* is a number or some dice in a clause, and the clause's *shape* is all the rest of it. A hole follows an
//! amendment that changes only figures. After any other it keeps the figure that its author saw, because the words
//! around it may no longer fit.

use std::ops::Range;
use std::sync::Arc;

use super::definition::BASE_LABEL;
use super::{ClauseVersion, DefId, Definition, Group, Key, Origin, Rulebook};
use crate::syntax::ast::{Clause, Declaration, Edit, Verb};
use crate::syntax::token::tokens;

/// The kinds of note that may have holes.
const NOTES_WITH_HOLES: &[&str] = &["text", "answer"];

/// What a note belongs to. A hole may name one of its owner's clauses by the label alone.
#[derive(Clone, Copy)]
pub enum NoteOwner<'a> {
    Definition(&'a Definition),
    Group(&'a Group),
}

/// One figure of a clause that is in force.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quote {
    pub id: DefId,
    /// The index of the clause in its definition.
    pub clause: usize,
    shape: String,
    /// The index of the figure in the clause.
    figure: usize,
}

/// A hole, as written: `{PATH}`, `{PATH 2}` for the second figure, or `{PATH: SINGULAR|PLURAL}`.
struct Hole<'t> {
    range: Range<usize>,
    path: String,
    figure: usize,
    forms: Option<(&'t str, &'t str)>,
}

/// A note with its holes filled.
#[derive(Default)]
pub struct FilledNote {
    pub text: String,
    pub quotes: Vec<Quote>,
    /// The holes that name no figure. They stay in the text as they were typed.
    pub unknown: Vec<String>,
}

impl Rulebook {
    /// A definition's latest note of a kind, with its holes filled.
    pub fn filled_note(&self, definition: &Definition, kind: &str) -> Option<String> {
        Some(self.fill(NoteOwner::Definition(definition), kind)?.text)
    }

    /// A group's note of a kind, with its holes filled.
    pub fn filled_group_note(&self, group: &Group, kind: &str) -> Option<String> {
        Some(self.fill(NoteOwner::Group(group), kind)?.text)
    }

    /// Returns `None` if the owner has no note of that kind.
    pub fn fill(&self, owner: NoteOwner<'_>, kind: &str) -> Option<FilledNote> {
        let (text, layer, edits) = match owner {
            NoteOwner::Definition(definition) => {
                let (origin, _) = definition.noted_by(kind)?;
                let group = origin.group.map(|group| &self.groups[group].syntax.declarations[..]);
                (definition.note(kind)?, origin.layer, group.unwrap_or_default())
            }
            NoteOwner::Group(group) => {
                (group.note(kind)?, group.noted_by(kind)?.0, &group.syntax.declarations[..])
            }
        };
        let author = Author { rulebook: self, owner, layer, edits };
        let mut filled = FilledNote::default();
        let mut copied = 0;
        for hole in holes(text).filter(|_| NOTES_WITH_HOLES.contains(&kind)) {
            let Some((figure, quote)) = author.look_up(&hole) else {
                filled.unknown.push(text[hole.range].to_owned());
                continue;
            };
            filled.text.extend([&text[copied..hole.range.start], &figure]);
            if let Some((singular, plural)) = hole.forms {
                filled.text.extend([" ", if figure == "1" { singular } else { plural }]);
            }
            filled.quotes.extend(quote);
            copied = hole.range.end;
        }
        filled.text += &text[copied..];
        Some(filled)
    }

    /// Returns the figures that a `replace` changes, or `None` if the clause does anything else.
    pub fn changed_figures(&self, id: DefId, replacement: &Arc<Clause>) -> Option<Vec<Quote>> {
        self.definitions[id].clauses.iter().enumerate().find_map(|(clause, history)| {
            let pair = history.versions.windows(2).find(|pair| Arc::ptr_eq(&pair[1].clause, replacement))?;
            let ((old_shape, old), (shape, new)) =
                (split_figures(&pair[0].clause), split_figures(replacement));
            let changed = (0..new.len()).filter(|&figure| old.get(figure) != new.get(figure));
            let quote = |figure| Quote { id, clause, shape: shape.clone(), figure };
            (old_shape == shape).then(|| changed.map(quote).collect())
        })
    }
}

/// Whoever wrote a note, which decides what its holes mean.
struct Author<'a> {
    rulebook: &'a Rulebook,
    owner: NoteOwner<'a>,
    layer: usize,
    /// The edits of the group that the note is in, if any.
    edits: &'a [Arc<Declaration>],
}

impl Author<'_> {
    /// Returns a hole's figure and, if its clause is in force, where that figure is.
    fn look_up(&self, hole: &Hole<'_>) -> Option<(String, Option<Quote>)> {
        let path = hole.path.as_str();
        let own = match self.owner {
            NoteOwner::Definition(definition) => vec![definition.key()],
            NoteOwner::Group(_) => Vec::new(),
        };
        let in_group =
            self.edits.iter().filter(|edit| labelled(edit, path).is_some()).map(|edit| Key::of(edit));
        let by_label = own.into_iter().chain(in_group).map(|key| (key, path));
        let names = [Some((path, BASE_LABEL)), Some((path, Verb::Default.word())), path.rsplit_once('.')]
            .into_iter()
            .flatten();
        let by_name = names.flat_map(|(name, label)| Key::named(name).map(move |key| (key, label)));
        by_label.chain(by_name).find_map(|(key, label)| {
            self.in_force(&key, label, hole.figure).or_else(|| self.switched_off(&key, label, hole.figure))
        })
    }

    fn in_force(&self, key: &Key, label: &str, figure: usize) -> Option<(String, Option<Quote>)> {
        let rulebook = self.rulebook;
        let id = rulebook.find_in_layer(Some(self.layer), key.namespace, key.owner, &key.name)?;
        let histories = &rulebook.definitions[id].clauses;
        let is_own = |version: &ClauseVersion| {
            let mut clauses = self.edits.iter().flat_map(|edit| &edit.clauses);
            version.origin.layer == self.layer
                && version.clause.verb != Verb::Drop
                && clauses.any(|clause| Arc::ptr_eq(clause, &version.clause))
        };
        let is_seen = |origin: Origin| rulebook.stack.overrides(self.layer, origin.layer);
        let labelled = || histories.iter().enumerate().filter(|(_, history)| history.has_label(label));
        let own = labelled().find_map(|(clause, it)| Some((clause, it.versions.iter().position(is_own)?)));
        let (clause, start) = own.or_else(|| {
            // The note of a group that is off means the clause that the group would put in place of this one.
            let is_off = matches!(self.owner, NoteOwner::Group(group) if !group.on);
            if is_off
                && self
                    .edits
                    .iter()
                    .any(|edit| Key::of(edit) == *key && self::labelled(edit, label).is_some())
            {
                return None;
            }
            let (clause, history) = labelled().find(|(_, history)| is_seen(history.versions[0].origin))?;
            let is_whole = |version: &ClauseVersion| {
                is_seen(version.origin)
                    && version.clause.when.is_none()
                    && split_figures(&version.clause).1.len() > figure
            };
            Some((clause, history.versions.iter().rposition(is_whole).unwrap_or(0)))
        })?;
        let mut versions = histories[clause].versions[start..].iter().map(|it| split_figures(&it.clause));
        let (shape, first) = versions.next()?;
        let figures = versions.rfind(|(later, _)| *later == shape).map_or(first, |(_, latest)| latest);
        Some((figures.into_iter().nth(figure)?, Some(Quote { id, clause, shape, figure })))
    }

    /// Looks among the edits that are not in force, the author's own first.
    fn switched_off(&self, key: &Key, label: &str, figure: usize) -> Option<(String, Option<Quote>)> {
        let absent = self.rulebook.absent.iter().map(|(_, edit)| edit);
        let mut edits = self.edits.iter().chain(absent).filter(|edit| edit.name.text == key.name);
        let clause = edits.find_map(|edit| labelled(edit, label).filter(|_| Key::of(edit) == *key))?;
        Some((split_figures(clause).1.into_iter().nth(figure)?, None))
    }
}

/// Finds the clause of one edit that has a label.
fn labelled<'a>(edit: &'a Declaration, label: &str) -> Option<&'a Clause> {
    let has_label = |clause: &&Arc<Clause>| clause.label.as_ref().is_some_and(|name| name.text == label);
    let is_base = |clause: &&Arc<Clause>| {
        label == BASE_LABEL && edit.edit == Edit::Declare && clause.verb == Verb::Gives
    };
    edit.clauses.iter().find(has_label).or_else(|| edit.clauses.iter().find(is_base)).map(|clause| &**clause)
}

/// Splits a clause into its shape and its figures.
fn split_figures(clause: &Clause) -> (String, Vec<String>) {
    let text = clause.to_string();
    let (mut shape, mut figures) = (String::new(), Vec::new());
    for token in tokens(&text, 0..text.len()) {
        // `reroll 1s` names a face of the die.
        let word =
            token.text.strip_suffix('s').filter(|face| face.parse::<u32>().is_ok()).unwrap_or(token.text);
        let is_figure = word.strip_prefix('d').unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || c == 'd');
        if is_figure {
            figures.push(word.to_uppercase());
        }
        shape.extend([if is_figure { "#" } else { token.text }, " "]);
    }
    (shape, figures)
}

/// Finds the holes in a note. Braces around anything but a name are plain text.
fn holes(text: &str) -> impl Iterator<Item = Hole<'_>> {
    text.match_indices('{').filter_map(|(start, _)| {
        let rest = &text[start + 1..];
        let inside = &rest[..rest.find(['{', '}']).filter(|end| rest[*end..].starts_with('}'))?];
        let (name, forms) =
            inside.split_once(':').map_or((inside, None), |(name, forms)| (name, Some(forms)));
        let (path, figure) = match name.trim().split_once(' ') {
            Some((path, number)) => (path, number.trim().parse::<usize>().ok()?.checked_sub(1)?),
            None => (name.trim(), 0),
        };
        let is_name = path.starts_with(char::is_alphabetic)
            && path.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
        let forms = forms.map(|forms| forms.split_once('|').unwrap_or((forms, forms)));
        is_name.then(|| Hole {
            range: start..start + inside.len() + 2,
            path: path.to_lowercase(),
            figure,
            forms: forms.map(|(singular, plural)| (singular.trim(), plural.trim())),
        })
    })
}
