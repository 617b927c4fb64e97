//! A record of how each result was reached. A result that is read twice is noted once and referred to.

use super::Evaluator;
use crate::check::Clause;
use crate::layer::DefId;
use crate::syntax::ast::Thing;

/// The work of making one note. It bounds their memory.
const NOTING: u64 = 8;

#[derive(Default)]
pub struct Trace<'p> {
    pub notes: Vec<TraceNode<'p>>,
    /// For each note being made, what it has read so far.
    open: Vec<Vec<usize>>,
}

pub struct TraceNode<'p> {
    pub subject: Subject<'p>,
    pub reads: Vec<usize>,
}

pub enum Subject<'p> {
    /// Only holds what it read.
    Group,
    Reading {
        id: DefId,
        owner: (Thing, usize),
        arguments: Vec<String>,
        at_start: bool,
        result: Option<String>,
    },
    Clause {
        id: DefId,
        part: &'p Clause,
        effect: ClauseEffect,
        words: Option<String>,
    },
}

pub enum ClauseEffect {
    Passed,
    Denied {
        worth_something: bool,
    },
    /// With the amount that it left.
    Counted(Option<String>),
    /// It applied and changed nothing, as a limit that is not reached.
    Idle,
    Dropped,
}

impl Trace<'_> {
    /// What a note read, looking through groups, each once.
    pub fn reads(&self, note: usize) -> Vec<usize> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut reads = Vec::new();
        let mut pending: Vec<usize> = self.notes[note].reads.iter().rev().copied().collect();
        while let Some(read) = pending.pop() {
            match self.notes[read].subject {
                _ if !seen.insert(read) => {}
                Subject::Group => pending.extend(self.notes[read].reads.iter().rev()),
                _ => reads.push(read),
            }
        }
        reads
    }
}

impl<'p> Evaluator<'p> {
    #[inline]
    pub(super) fn begin_note(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.open.push(Vec::new());
        }
    }

    #[inline]
    pub(super) fn end_note(&mut self, subject: impl FnOnce(&mut Self) -> Subject<'p>) -> Option<usize> {
        let reads = self.trace.as_mut()?.open.pop()?;
        let subject = subject(self);
        self.spent += NOTING;
        let notes = &mut self.trace.as_mut()?.notes;
        notes.push(TraceNode { subject, reads });
        let note = Some(notes.len() - 1);
        self.recall(note);
        note
    }

    pub(super) fn drop_note(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.open.pop();
        }
    }

    /// Notes that something noted before was read again.
    #[inline]
    pub(super) fn recall(&mut self, note: Option<usize>) {
        if let Some(open) = self.trace.as_mut().and_then(|trace| trace.open.last_mut()) {
            open.extend(note);
        }
    }

    /// Walks without adding to the note being made.
    pub(super) fn unnoted(&mut self, walk: impl FnOnce(&mut Self)) {
        self.begin_note();
        walk(self);
        self.drop_note();
    }

    /// Says of the guard that has just failed whether it cost anything.
    pub(super) fn note_denial(&mut self, worth: bool) {
        let Some(Trace { notes, open }) = &mut self.trace else { return };
        for &note in open.last().into_iter().flatten() {
            if let Subject::Clause { effect: ClauseEffect::Denied { worth_something }, .. } =
                &mut notes[note].subject
            {
                *worth_something = worth;
            }
        }
    }
}
