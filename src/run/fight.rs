//! `fight`: plays a combat with seeded dice, and narrates it.

use super::attribution::untried_warning;
use super::sheet::score_sheet;
use super::ties::{self, TieImpact};
use super::{Combat, Options, OutcomeSource};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::eval::{Evaluator, Tie, story::Story};
use crate::results::{Fight, Heading, Round};
use crate::round::{self, Carry, Measure, RunContext};
use crate::tape::{Dice, FaultCode, Term, YES};

/// The most times that a fight is replayed to see whether its ties matter.
const MAX_REPLAYS: u64 = 4;
/// The work that a whole fight may take, as a multiple of the limit for one round. It is far less than other
/// commands get, because the story is kept in memory.
const ROUNDS_OF_WORK: u64 = 5;

impl Combat {
    /// Plays the combat step by step with seeded dice. The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, go wrong on it, or need a fact that it lacks.
    pub fn fight(&self, options: &Options) -> Result<Fight, Diagnostics> {
        let context = self.run_context(OutcomeSource::Dice, options);
        let heading = self.heading(context)?;
        let (mut fight, ties) = self.play_fight(context, heading.clone(), options)?;
        let mut replays = Budget::new(MAX_REPLAYS);
        let replay_options = Options { explain: false, ..options.clone() };
        let warnings = ties::warnings(context, ties.iter(), |context| {
            if replays.spend(1).is_err() {
                return TieImpact::Unknown;
            }
            match self.play_fight(context, heading.clone(), &replay_options) {
                Ok((replay, _)) if have_same_results(&fight, &replay) => TieImpact::Nothing,
                _ => TieImpact::Changes(0.0),
            }
        });
        fight.heading.warnings.append(warnings);
        if let Some(warning) = untried_warning(fight.rounds.iter().map(|round| &round.sheet)) {
            fight.heading.warnings.push(warning);
        }
        Ok(fight)
    }

    /// Plays rounds until the combat ends or enough have been played. Also returns the ties that names decided.
    fn play_fight(
        &self,
        context: RunContext<'_>,
        heading: Heading,
        options: &Options,
    ) -> Result<(Fight, Vec<Tie>), Diagnostics> {
        let mut fight =
            Fight { heading, seed: options.seed, rounds: Vec::new(), over: false, prevailed: None };
        let measures = round::measures(context);
        let carry = Carry::new(context, []);
        let mut budget = Budget::new(ROUNDS_OF_WORK * context.round_work());
        // Each round has a new evaluator, and these three pass from one to the next.
        let mut state = carry.initial_state();
        let mut dice = Some(Dice::new(options.seed, 0));
        let mut ties = Some(Vec::new());
        loop {
            let mut evaluator = carry.begin_round(&state, |_, column| Term::Known(state[column]));
            evaluator.dice = dice;
            evaluator.ties = ties;
            evaluator.story = Some(Story::default());
            fight.rounds.push(self.play_round(context, &mut evaluator, &measures, options)?);

            let goes_on = Carry::goes_on(&mut evaluator);
            check_faults(context, &evaluator, goes_on.fault())?;
            fight.over = goes_on != YES;
            if fight.over {
                let prevailing = Carry::prevailing(&mut evaluator);
                check_faults(context, &evaluator, prevailing.iter().filter_map(|term| term.fault()))?;
                let side = prevailing.iter().position(|term| *term == YES);
                fight.prevailed = side.map(|side| self.roster.sides[side].name.clone());
            }
            if fight.over || fight.rounds.len() as u64 >= u64::from(options.max_rounds()) {
                return Ok((fight, evaluator.ties.into_iter().flatten().map(|(tie, _)| tie).collect()));
            }

            state = carry
                .next_state(&mut evaluator)
                .iter()
                .map(|term| if let Term::Known(value) = term { *value } else { 0 })
                .collect();
            check_faults(context, &evaluator, carry.normalize(&mut state, &evaluator.faults).err())?;
            budget.spend(evaluator.work()).map_err(|_| work_limit_error(budget.limit()))?;
            dice = evaluator.dice;
            ties = evaluator.ties;
        }
    }

    fn play_round<'p>(
        &self,
        context: RunContext<'p>,
        evaluator: &mut Evaluator<'p>,
        measures: &[Measure],
        options: &Options,
    ) -> Result<Round, Diagnostics> {
        let mut stages = round::play_to_score(evaluator);
        check_faults(context, evaluator, round::known_faults(&stages))?;
        let sheet = score_sheet(&self.rules, context, evaluator, options)?;
        stages.extend(round::play_steps(evaluator, &context.program.after_score));
        let terms: Vec<Term> = measures.iter().map(|measure| measure.read(evaluator)).collect();
        let measure_faults = terms.iter().filter_map(|term| term.fault());
        check_faults(context, evaluator, round::known_faults(&stages).into_iter().chain(measure_faults))?;
        let figures = terms.iter().map(|term| term.number().unwrap_or(0) as f64);
        let fates = self.fates(measures.iter().zip(figures));
        Ok(Round { steps: self.narrated_steps(stages), sheet, fates })
    }
}

/// Whether two fights have the same scores and fates in every round, however their stories differ.
fn have_same_results(a: &Fight, b: &Fight) -> bool {
    let is_same_round = |(a, b): (&Round, &Round)| {
        a.sheet.sides.iter().zip(&b.sheet.sides).all(|(a, b)| a.score == b.score)
            && a.sheet.winner == b.sheet.winner
            && a.fates.chances == b.fates.chances
            && a.fates.averages == b.fates.averages
    };
    a.rounds.len() == b.rounds.len()
        && a.prevailed == b.prevailed
        && a.rounds.iter().zip(&b.rounds).all(is_same_round)
}

/// Fails if the evaluator has passed a limit, or if there are any `faults`.
fn check_faults<'p>(
    context: RunContext<'p>,
    evaluator: &Evaluator<'p>,
    faults: impl IntoIterator<Item = FaultCode>,
) -> Result<(), Diagnostics> {
    evaluator.check_budget()?;
    let faults: Vec<FaultCode> = faults.into_iter().collect();
    if faults.is_empty() { Ok(()) } else { Err(context.report_faults(&evaluator.faults, &faults)) }
}

fn work_limit_error(limit: u64) -> Diagnostic {
    let message = format!("telling this fight takes more than the limit of {limit} steps of work");
    Diagnostic::error("limit", message).help("ask for fewer rounds, or raise the limit with `--effort`")
}
