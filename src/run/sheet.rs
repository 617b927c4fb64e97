//! Draws up a score sheet: each line with its reasons, and with the rulings that changed it.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Rules;
use super::explain::Explainer;
use crate::check::{Program, Type};
use crate::diagnostic::Diagnostics;
use crate::eval::Evaluator;
use crate::eval::trace::{ClauseEffect, Subject, Trace};
use crate::layer::{DefId, Origin};
use crate::results::{Change, Line, Reason, Sheet, Side};
use crate::round::RunContext;
use crate::syntax::ast::{Annotation, Kind, Reach, Thing};

const BONUSES: &[Kind] = &[Kind::Bonus, Kind::Tiebreak];
/// Each suspect means checking the rules again, so there is a limit to how many are tried.
const SUSPECTS: usize = 40;

/// An evaluator for the combat as `played` has it, under rules that may differ.
fn replay<'p>(context: RunContext<'p>, played: &Evaluator<'_>) -> Evaluator<'p> {
    let mut evaluator = context.evaluator(played.lineup.clone());
    played.written().for_each(|(slot, term)| evaluator.write(slot, term));
    evaluator
}

fn points(evaluator: &mut Evaluator<'_>, bonus: DefId, of: Thing, owner: usize) -> Option<i64> {
    evaluator.points(bonus, of, owner).number()
}

/// The sheet for an evaluator that has just scored.
pub fn draw(
    rules: &Rules,
    context: RunContext<'_>,
    played: &Evaluator<'_>,
    explain: bool,
) -> Result<Sheet, Diagnostics> {
    let RunContext { program, combat, .. } = context;
    let mut evaluator = replay(context, played);
    evaluator.trace = Some(Trace::default());
    evaluator.fix_result();
    let (winner, margin) = evaluator.verdict();
    evaluator.within_limits()?;
    let trace = evaluator.trace.take().unwrap_or_default();
    let others: Vec<_> = suspects(program, &trace)
        .into_iter()
        .filter_map(|origin| Some((origin, without(rules, context, played, origin)?)))
        .collect();
    let mut explainer = Explainer::new(context, &trace);
    let mut sides = Vec::new();
    for side in combat.as_listed(Thing::Side) {
        let mut lines = Vec::new();
        for (index, bonus) in program.of_kind(BONUSES).enumerate() {
            let mut line = line(&mut evaluator, &trace, bonus, side);
            let own =
                Some(program.rulebook.definitions[bonus].origin).filter(|origin| is_patch(program, *origin));
            let changes = others.iter().map(|(origin, points)| (*origin, points[side][index]));
            let changes = own
                .map(|origin| (origin, 0))
                .into_iter()
                .chain(changes.filter(|(origin, _)| Some(*origin) != own));
            line.changed_by = changes
                .filter(|(_, points)| *points != line.points)
                .map(|(origin, points)| Change {
                    added: Some(origin) == own,
                    ..change(program, origin, points)
                })
                .collect();
            if let Some(note) = evaluator.note_of_points(bonus, Thing::Side, side).filter(|_| explain) {
                line.explanation = explainer.explain(note);
            }
            lines.push(line);
        }
        let score = evaluator.score(side).number().unwrap_or(0);
        sides.push(Side { name: combat.name(Thing::Side, side).to_owned(), score, lines });
    }
    let winner = winner.number().and_then(|side| combat.sides.get(usize::try_from(side).ok()?));
    let (winner, margin) = (winner.map(|side| side.name.clone()), margin.number().unwrap_or(0));
    Ok(Sheet { scored: program.is_scored(), sides, winner, margin })
}

fn line(evaluator: &mut Evaluator<'_>, trace: &Trace<'_>, bonus: DefId, side: usize) -> Line {
    let (program, combat) = (evaluator.program, evaluator.combat);
    let definition = &program.rulebook.definitions[bonus];
    let mut line = Line {
        bonus: definition.name().to_owned(),
        title: definition.title(),
        points: points(evaluator, bonus, Thing::Side, side).unwrap_or(0),
        source: definition.note("source").map(str::to_owned),
        place: definition.span().place(),
        units: Vec::new(),
        reasons: Vec::new(),
        changed_by: Vec::new(),
        explanation: Vec::new(),
    };
    let units = combat.as_listed(Thing::Unit).into_iter().filter(|unit| combat.units[*unit].side == side);
    let earners: Vec<(Thing, usize)> = match definition.reach() {
        Reach::Side => vec![(Thing::Side, side)],
        _ => units.map(|unit| (Thing::Unit, unit)).collect(),
    };
    for (thing, owner) in earners {
        let own = points(evaluator, bonus, thing, owner).unwrap_or(0);
        let counts = own != 0
            && (definition.reach() != Reach::BestUnit || (own == line.points && line.units.is_empty()));
        let unit = (thing == Thing::Unit).then(|| combat.name(thing, owner).to_owned());
        line.units.extend(unit.clone().filter(|_| counts));
        let reasons = evaluator
            .note_of_points(bonus, thing, owner)
            .map(|note| reasons(program, trace, note))
            .unwrap_or_default();
        let telling = reasons.into_iter().filter(|reason| counts || (own == 0 && reason.denied));
        line.reasons.extend(telling.map(|reason| Reason { unit: unit.clone(), ..reason }));
    }
    line
}

/// The words of a bonus's clauses, and of the numbers that its amounts read.
fn reasons(program: &Program, trace: &Trace<'_>, bonus: usize) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![bonus];
    while let Some(note) = pending.pop() {
        let mut reads = if seen.insert(note) { trace.reads(note) } else { continue };
        match &trace.notes[note].subject {
            Subject::Reading { id, .. }
                if note != bonus && program.checked[*id].signature.result != Type::NUMBER =>
            {
                continue;
            }
            Subject::Reading { id, .. }
                if note != bonus && BONUSES.contains(&program.rulebook.definitions[*id].kind()) =>
            {
                continue;
            }
            // What a value reads only to choose between its clauses explains nothing.
            Subject::Reading { .. } => {
                reads.retain(|read| matches!(trace.notes[*read].subject, Subject::Clause { .. }))
            }
            Subject::Clause { part, effect, words, .. } => {
                let denied = matches!(effect, ClauseEffect::Denied { worth_something: true });
                let speaks = denied || matches!(effect, ClauseEffect::Counted(_) | ClauseEffect::Dropped);
                if let Some(text) =
                    words.clone().filter(|text| speaks && reasons.iter().all(|old| old.text != *text))
                {
                    reasons.push(Reason { text, unit: None, denied, place: part.span().place() });
                }
                if !matches!(effect, ClauseEffect::Counted(_)) {
                    continue;
                }
            }
            Subject::Group => {}
        }
        pending.extend(reads.into_iter().rev());
    }
    reasons
}

/// Whether an origin is a patch, which a sheet names, and not a shipped rulebook's own text.
fn is_patch(program: &Program, origin: Origin) -> bool {
    let layers = &program.rulebook.stack.layers;
    let is_pack = !layers[origin.layer].shipped
        && layers[origin.layer].ancestors.iter().any(|base| {
            program.of_kind(BONUSES).any(|bonus| program.rulebook.definitions[bonus].origin.layer == *base)
        });
    origin.group.is_some() || is_pack
}

/// The patches that had a hand in the score.
fn suspects(program: &Program, trace: &Trace<'_>) -> Vec<Origin> {
    let mut origins = IndexSet::new();
    let mut read = FxHashSet::default();
    for note in &trace.notes {
        match &note.subject {
            Subject::Clause { id, part, .. }
                if part.version.origin != program.rulebook.definitions[*id].origin =>
            {
                origins.insert(part.version.origin);
            }
            Subject::Reading { id, .. } if read.insert(*id) => {
                // These leave no clause of their own in the trace.
                let definition = &program.rulebook.definitions[*id];
                let headers = definition
                    .amendments
                    .iter()
                    .filter(|(_, edit)| edit.reach.is_some() || !edit.cells.is_empty());
                origins.extend(headers.map(|(origin, _)| *origin));
                origins.extend(
                    definition
                        .clauses
                        .iter()
                        .flat_map(|labelled| &labelled.versions[1..])
                        .map(|version| version.origin),
                );
            }
            _ => {}
        }
    }
    origins.retain(|origin| is_patch(program, *origin));
    origins.sort_unstable();
    origins.drain(origins.len().saturating_sub(SUSPECTS)..).collect()
}

/// Each side's points for each bonus, if one patch amended nothing.
fn without(
    rules: &Rules,
    context: RunContext<'_>,
    played: &Evaluator<'_>,
    patch: Origin,
) -> Option<[Vec<i64>; 2]> {
    let program = rules.unpatched(patch)?;
    let mut evaluator = replay(RunContext { program: &program, ..context }, played);
    let mut of = |side| {
        program
            .of_kind(BONUSES)
            .map(|bonus| points(&mut evaluator, bonus, Thing::Side, side))
            .collect::<Option<_>>()
    };
    Some([of(0)?, of(1)?]).filter(|_| evaluator.within_limits().is_ok())
}

fn change(program: &Program, origin: Origin, points_without: i64) -> Change {
    let layer = &program.rulebook.stack.layers[origin.layer];
    let (kind, name, title, notes) = match origin.group.map(|group| &program.rulebook.groups[group]) {
        Some(group) => (group.syntax.kind.as_str(), &group.syntax.name, group.title(), &group.syntax.notes),
        None => (
            "ruleset",
            &layer.name,
            layer.title.clone().unwrap_or_else(|| layer.name.text.clone()),
            &layer.notes,
        ),
    };
    let source = Annotation::find(notes, "source").map(str::to_owned);
    Change {
        kind: kind.to_owned(),
        name: name.text.clone(),
        title,
        source,
        place: name.span.place(),
        points_without,
        added: false,
    }
}
