//! Warns where a result hangs on the order of names, and says how to settle it.
//!
//! Many ties are harmless, as when a rule only needs someone to speak for a side. So each is tried the other way,
//! where that is cheap, and is reported only if some figure changes.

use indexmap::{IndexMap, IndexSet};

use crate::budget::Budget;
use crate::check::Type;
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::eval::{Favourite, Tie};
use crate::results::Method;
use crate::round::{Distribution, OddsQuery, OddsResult, RunContext};
use crate::syntax::ast::Kind;

/// Figures that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-9;
/// Trying ties the other way may take this fraction of a command's work.
const WORK_SHARE: u64 = 10;

/// What comes of settling a tie the other way, from the least to the most telling.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum TieImpact {
    Nothing,
    /// It was too costly to try.
    Unknown,
    /// With the largest change in a chance, or 0 if only other figures change.
    Changes(f64),
}

/// The warnings for some odds.
pub fn in_odds(query: OddsQuery<'_>, result: &OddsResult<'_>) -> Diagnostics {
    // A tie cannot move a chance by more than its own, so one that is rarer than the stated error is no news.
    let least = match Method::of(result.trials) {
        Method::Exact => ROUNDING,
        Method::Sampled { error, .. } => error,
    };
    let met = result.tie_chances.iter().filter(|(_, chance)| **chance > least);
    let allowed = if result.trials.is_some() { 0 } else { query.context.command_work() / WORK_SHARE };
    let mut budget = Budget::new(allowed);
    let warnings = warnings(query.context, met.map(|(tie, _)| &result.ties[*tie]), |context| {
        let other = (budget.remaining() > 0)
            .then(|| OddsQuery { context, tells_ties: false, ..query }.exactly(&mut budget));
        if let Some(Ok(Some(other))) = other {
            return difference(&query, result, &other);
        }
        budget.spend(budget.remaining()).ok();
        TieImpact::Unknown
    });
    query.context.budget.spend(budget.spent());
    warnings
}

fn difference(query: &OddsQuery<'_>, a: &OddsResult<'_>, b: &OddsResult<'_>) -> TieImpact {
    let spreads = |(a, b): (&Distribution, &Distribution)| {
        let chance = |spread: &Distribution, value| spread.get(value).copied().unwrap_or(0.0);
        a.keys().chain(b.keys()).map(|value| chance(a, value) - chance(b, value)).collect::<Vec<_>>()
    };
    let wins = |result: &OddsResult<'_>, side: usize| result.margins[side].values().sum::<f64>();
    let mut chances = vec![a.draw - b.draw, a.parted() - b.parted(), a.undecided() - b.undecided()];
    chances
        .extend((0..2).flat_map(|side| [a.prevails(side) - b.prevails(side), wins(a, side) - wins(b, side)]));
    chances
        .extend(a.margins.iter().zip(&b.margins).chain(a.answers.iter().zip(&b.answers)).flat_map(spreads));
    let mut averages = vec![a.rounds() - b.rounds()];
    averages.extend(a.scores.iter().zip(&b.scores).chain(a.left.iter().zip(&b.left)).map(|(a, b)| a - b));
    for (measure, (a, b)) in query.measures.iter().zip(a.measures.iter().zip(&b.measures)) {
        let gaps = if measure.is_flag { &mut chances } else { &mut averages };
        gaps.push(a - b);
    }
    let [chance, average] =
        [chances, averages].map(|gaps| gaps.into_iter().map(f64::abs).fold(0.0, f64::max));
    if chance.max(average) > ROUNDING || a.failures.len() != b.failures.len() {
        TieImpact::Changes(chance)
    } else {
        TieImpact::Nothing
    }
}

/// One warning for each choice that matters. `reverse` runs the combat again with one tie settled the other way.
pub fn warnings<'a, 'p>(
    context: RunContext<'p>,
    ties: impl Iterator<Item = &'a Tie>,
    mut reverse: impl FnMut(RunContext<'p>) -> TieImpact,
) -> Diagnostics {
    let mut effects: IndexMap<Favourite, TieImpact> = IndexMap::new();
    // Ties that one key of one chooser would settle are one choice, however many rules meet them.
    let mut choices: IndexMap<_, (&Tie, IndexSet<usize>, TieImpact)> = IndexMap::new();
    for tie in ties {
        let favourite = tie.reversal();
        let effect = *effects
            .entry(favourite)
            .or_insert_with(|| reverse(RunContext { favourite: Some(favourite), ..context }));
        if effect != TieImpact::Nothing {
            let choice = choices.entry((tie.chooser, tie.key.ok_or(tie.site)));
            let (_, rivals, most) = choice.or_insert((tie, IndexSet::new(), effect));
            rivals.extend(tie.preferred.iter().chain([&tie.passed_over]));
            *most = if effect > *most { effect } else { *most };
        }
    }
    let mut warnings = Diagnostics::default();
    for (tie, mut rivals, effect) in choices.into_values() {
        rivals.sort_unstable();
        warnings.push(warning(context, tie, &rivals, effect));
    }
    warnings
}

fn warning(context: RunContext<'_>, tie: &Tie, rivals: &IndexSet<usize>, effect: TieImpact) -> Diagnostic {
    let RunContext { program, combat, .. } = context;
    let names = joined(rivals.iter().map(|rival| combat.name(tie.thing, *rival)), "and");
    let chooser = tie.chooser.and_then(|(thing, index)| combat.named(thing, index));
    let whose = chooser.map(|chooser| format!(" in a choice for {}", chooser.name)).unwrap_or_default();
    let consequence = match effect {
        TieImpact::Changes(chance @ 0.0005..) => {
            format!("would move a chance by up to {:.1} points", chance * 100.0)
        }
        TieImpact::Changes(ROUNDING..) => "would move the chances by less than 0.1 points".to_owned(),
        TieImpact::Changes(_) => "would change the result".to_owned(),
        TieImpact::Unknown | TieImpact::Nothing => "might change the result".to_owned(),
    };
    let message = format!("{names} can tie{whose}, and the first by name is taken; another {consequence}");
    let definition = &program.rulebook.definitions[tie.definition];
    let passed_over = combat.name(tie.thing, tie.passed_over);
    let remedy = match tie
        .key
        .map(|id| (program.rulebook.definitions[id].name(), &program.checked[id].signature))
    {
        Some((key, signature)) => match (signature.result == Type::FLAG, signature.parameters.is_empty()) {
            (true, true) => format!("give `{key} = true` to just the one that you mean"),
            (true, false) => {
                format!("say which you mean, as in `{key} = {{ {} = true }}`", toml::Value::from(passed_over))
            }
            (false, _) => format!("give a higher `{key}` for the one that you mean"),
        },
        None if definition.kind() == Kind::Next => "make the rule give one result from both ends".to_owned(),
        None => {
            "in the rule, add a key after `by` that tells them apart, or `name` if any will do".to_owned()
        }
    };
    let at = chooser.or(combat.named(tie.thing, tie.passed_over)).map(|named| &named.span);
    Diagnostic::warning("decided_by_name", message).maybe_at(at, "").help(format!(
        "{remedy}; the rule is `{} {}`, at {}",
        definition.kind(),
        definition.key(),
        tie.place
    ))
}
