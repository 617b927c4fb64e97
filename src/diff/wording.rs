//! Says in players' words what each patch changes. `diff` and the book's page of changes both print this.

use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use super::changes::{Action, EditTarget, Patch, RuleEdit};
use crate::english::{English, Revision};
use crate::layer::{ClauseHistory, DefId, Namespace, Origin, Rulebook};
use crate::passage::{Passages, Speaker};
use crate::run::Rules;
use crate::syntax::keywords::SPECIAL_RULE;

/// The most old rules that are quoted above a patch's own words.
const MAX_QUOTED: usize = 2;

/// What one patch changes.
#[derive(Default, Serialize)]
pub struct Wording {
    pub was: IndexSet<Statement>,
    /// Empty for a patch that was dropped.
    pub now: IndexSet<Statement>,
}

/// What one rule says.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Statement {
    /// The rule's title, unless it is the patch's own.
    pub rule: Option<String>,
    pub text: String,
    /// Whether it was made from the clauses, for want of an author's words.
    pub generated: bool,
}

/// One of the two rulesets.
struct Version<'a> {
    passages: Passages<'a>,
    english: English<'a>,
    rulebook: &'a Rulebook,
}

/// Words the patches between two rulesets.
pub struct ChangeWriter<'a> {
    old: Version<'a>,
    new: Version<'a>,
    unworded: IndexSet<(DefId, Origin)>,
}

impl Statement {
    fn own(text: &str) -> Self {
        Self { rule: None, text: text.to_owned(), generated: false }
    }

    fn generated(rule: &str, text: String) -> Option<Self> {
        (!text.is_empty()).then(|| Self { rule: Some(rule.to_owned()), text, generated: true })
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.rule {
            Some(rule) => write!(f, "{rule}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl<'a> Version<'a> {
    fn new(rules: &'a Rules) -> Self {
        let program = rules.program();
        Self { passages: Passages::new(program), english: English::new(program), rulebook: &program.rulebook }
    }

    fn statement(&self, speaker: Speaker) -> Option<Statement> {
        Some(Statement {
            rule: Some(self.passages.title(speaker)),
            ..Statement::own(self.passages.words(speaker)?)
        })
    }

    fn group_words(&self, origin: Origin) -> Option<&str> {
        self.passages.words(Speaker::Group(origin.group?))
    }

    fn counterpart(&self, speaker: Speaker, other: &Self) -> Option<Speaker> {
        match speaker {
            Speaker::Definition(id) => self.rulebook.counterpart(id, other.rulebook).map(Speaker::Definition),
            Speaker::Group(group) => {
                let origin =
                    self.rulebook.counterpart_origin(self.rulebook.group_origin(group), other.rulebook)?;
                origin.group.map(Speaker::Group)
            }
        }
    }

    fn id_of(&self, edit: &RuleEdit) -> Option<DefId> {
        self.rulebook.id_of(edit.key.as_ref()?)
    }

    /// The words that tell of what an edit changes: those of the group that wrote the clause, or
    /// those that describe the definition.
    fn words_about(&self, edit: &RuleEdit) -> Option<Speaker> {
        let id = self.id_of(edit)?;
        let has_label = |it: &&ClauseHistory| edit.label.as_deref().is_some_and(|label| it.has_label(label));
        let clause = self.rulebook.definitions[id].clauses.iter().find(has_label);
        let author = clause.and_then(|clause| clause.versions.last()?.origin.group).map(Speaker::Group);
        author
            .filter(|author| self.passages.words(*author).is_some())
            .or_else(|| self.passages.describing(id))
    }
}

impl<'a> ChangeWriter<'a> {
    pub fn new(old: &'a Rules, new: &'a Rules) -> Self {
        let (old, new) = (Version::new(old), Version::new(new));
        Self { unworded: new.passages.unworded(), old, new }
    }

    pub fn word(&self, patch: &Patch) -> Wording {
        let Wording { was, now } = self.statements(patch);
        // Whoever prints these has just given the patch's title.
        let untitled = |it: Statement| Statement { rule: it.rule.filter(|rule| *rule != patch.title), ..it };
        let now = now.into_iter().filter(|_| patch.action != Action::Dropped);
        Wording { was: was.into_iter().map(untitled).collect(), now: now.map(untitled).collect() }
    }

    fn statements(&self, patch: &Patch) -> Wording {
        let mut wording = Wording::default();
        if patch.action == Action::Dropped {
            match self.old.group_words(patch.origin) {
                Some(words) => wording.was.extend([Statement::own(words)]),
                None => self.add_edits(patch, &mut wording),
            }
            return wording;
        }
        let old_origin = self.new.rulebook.counterpart_origin(patch.origin, self.old.rulebook);
        let old_words = old_origin.and_then(|origin| self.old.group_words(origin));
        let Some(words) = self.new.group_words(patch.origin).filter(|words| Some(*words) != old_words) else {
            self.add_edits(patch, &mut wording);
            return wording;
        };
        wording.now.insert(Statement::own(words));
        if let Some(old_words) = old_words {
            wording.was.insert(Statement::own(old_words));
        } else if !is_wholly_new(patch) {
            let told = patch.edits.iter().filter_map(|edit| self.old.statement(self.old.words_about(edit)?));
            wording.was = told.collect();
            wording.was.truncate(MAX_QUOTED);
        }
        wording
    }

    /// Words a patch that has no new words of its own, one definition at a time.
    fn add_edits(&self, patch: &Patch, wording: &mut Wording) {
        for edits in patch.edits.chunk_by(|a, b| a.key == b.key) {
            let first = &edits[0];
            let (old_id, new_id) = (self.old.id_of(first), self.new.id_of(first));
            if matches!(first.part, EditTarget::Cell | EditTarget::Step) || first.key.is_none() {
                wording.was.extend(listed(edits, self.old.rulebook, |edit| edit.old.as_deref()));
                wording.now.extend(listed(edits, self.new.rulebook, |edit| edit.new.as_deref()));
                continue;
            }
            let is_played = old_id.is_some_and(|id| self.old.passages.is_played[id])
                || new_id.is_some_and(|id| self.new.passages.is_played[id]);
            if !is_played && first.kind != "forbid" {
                continue;
            }
            let is_reworded = self.add_new_words(old_id, new_id, patch.origin, wording);
            let is_unworded = new_id.is_some_and(|id| self.unworded.contains(&(id, patch.origin)));
            if !is_unworded && new_id.is_some_and(|id| self.new.passages.is_bookkeeping(id)) {
                continue;
            }
            let revision = match (old_id, new_id) {
                (_, Some(id)) if patch.action == Action::Added && (is_unworded || !is_played) => {
                    self.new.english.revision(id, patch.origin)
                }
                (Some(old), Some(new)) if is_unworded || !is_reworded => {
                    Revision::between(&self.old.english.sentences(old), &self.new.english.sentences(new))
                }
                (None, Some(new)) if is_unworded => Revision::between(&[], &self.new.english.sentences(new)),
                (Some(old), None) if self.old.passages.is_passage(old) => {
                    let removed = Revision::between(&self.old.english.sentences(old), &[]).removed;
                    let removed = if is_reworded { String::new() } else { removed };
                    Revision { removed, added: "It is taken out.".to_owned() }
                }
                _ => continue,
            };
            if revision.removed.is_empty() && !is_wholly_new(patch) && !is_reworded {
                wording
                    .was
                    .extend(self.old.words_about(first).and_then(|speaker| self.old.statement(speaker)));
            }
            wording.was.extend(Statement::generated(&first.title, revision.removed));
            wording.now.extend(Statement::generated(&first.title, revision.added));
        }
    }

    /// Adds the words about a definition that differ between the rulesets. Returns whether there are any.
    fn add_new_words(
        &self,
        old_id: Option<DefId>,
        new_id: Option<DefId>,
        author: Origin,
        wording: &mut Wording,
    ) -> bool {
        let (old, new) = (&self.old, &self.new);
        let about = |id| new.passages.telling_of(id, author).into_iter().chain(new.passages.describing(id));
        let pairs = new_id.into_iter().flat_map(about).map(|it| (new.counterpart(it, old), Some(it)));
        let removed = old_id.filter(|_| new_id.is_none()).map(|id| (Some(Speaker::Definition(id)), None));
        let mut is_reworded = false;
        for (was, now) in pairs.chain(removed) {
            let (was, now) = (was.and_then(|it| old.statement(it)), now.and_then(|it| new.statement(it)));
            if was.as_ref().map(|it| &it.text) != now.as_ref().map(|it| &it.text) {
                wording.was.extend(was);
                wording.now.extend(now);
                is_reworded = true;
            }
        }
        is_reworded
    }
}

/// Whether a patch has no old rule to show. A special rule takes nothing from those who lack it, and a new step or
/// bonus takes the place of nothing.
fn is_wholly_new(patch: &Patch) -> bool {
    let declares_rule = |edit: &RuleEdit| {
        edit.part == EditTarget::Definition && ["step", "bonus", "tiebreak"].contains(&edit.kind)
    };
    let mut edits = patch.edits.iter().filter(|edit| edit.part != EditTarget::Step);
    patch.kind == SPECIAL_RULE
        || (edits.clone().all(|edit| edit.action == Action::Added) && edits.any(declares_rule))
}

/// Lists the old or the new side of some edits to a table's cells, to the order of the steps or to printed names.
fn listed(edits: &[RuleEdit], rulebook: &Rulebook, side: fn(&RuleEdit) -> Option<&str>) -> Option<Statement> {
    let step_title = |name: &str| match rulebook.find(Namespace::Step, None, name) {
        Some(id) => format!("“{}”", rulebook.definitions[id].title()),
        None => format!("the {name}"),
    };
    let sentence = |edit: &RuleEdit| {
        let (label, text) = (edit.label.as_deref().unwrap_or_default(), side(edit));
        Some(match (edit.part, text) {
            (EditTarget::Step, Some(place)) => {
                let place = place
                    .split_once(' ')
                    .map_or(place.to_owned(), |(word, step)| format!("{word} {}", step_title(step)));
                format!("{} comes {place}.", step_title(label))
            }
            (EditTarget::Step, None) if edit.new.is_none() => format!("{} is not played.", step_title(label)),
            (EditTarget::Cell, text) => format!("For {}, it is {}.", label.replace('_', " "), text?),
            (_, text) => format!("{}.", text?),
        })
    };
    let sentences: Vec<String> = edits.iter().filter_map(sentence).collect();
    Statement::generated(&edits.first()?.title, sentences.join(" "))
}
