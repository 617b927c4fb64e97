//! Plays a combat with seeded dice, and tells it.

use super::ties::{self, TieImpact};
use super::{Combat, Options, sheet};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::eval::{Evaluator, Tie, story::Story};
use crate::results::{Fight, Heading, Round};
use crate::round::{self, Carry, Measure, RunContext};
use crate::tape::{Dice, Term, YES};

/// The most times that a fight is played again, to see whether its ties matter.
const RETRIES: usize = 4;

impl Combat {
    /// Plays the combat step by step with seeded dice. The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, go wrong on it, or need a fact that it lacks.
    pub fn fight(&self, options: &Options) -> Result<Fight, Diagnostics> {
        let context = self.context(false, options);
        let heading = self.heading(context)?;
        let (mut fight, ties) = self.play(context, heading.clone(), options)?;
        let mut retries = 0..RETRIES;
        let quiet = Options { explain: false, ..options.clone() };
        let warnings = ties::warnings(context, ties.iter(), |context| {
            match retries.next().map(|_| self.play(context, heading.clone(), &quiet)) {
                Some(Ok((other, _))) if comes_out_alike(&fight, &other) => TieImpact::Nothing,
                Some(_) => TieImpact::Changes(0.0),
                None => TieImpact::Unknown,
            }
        });
        fight.heading.warnings.append(warnings);
        Ok(fight)
    }

    /// Also gives the ties that names decided.
    fn play(
        &self,
        context: RunContext<'_>,
        heading: Heading,
        options: &Options,
    ) -> Result<(Fight, Vec<Tie>), Diagnostics> {
        let mut fight =
            Fight { heading, seed: options.seed, rounds: Vec::new(), over: false, prevailed: None };
        let mut ties = Some(Vec::new());
        let (measures, carry) = (round::measures(context), Carry::new(context, []));
        let (mut state, mut dice) = (carry.first(), Some(Dice::new(options.seed, 0)));
        let mut work = 0;
        loop {
            let mut evaluator = carry.begin(&state, |_, column| Term::Known(state[column]));
            (evaluator.dice, evaluator.ties, evaluator.story) = (dice, ties, Some(Story::default()));
            fight.rounds.push(self.round(context, &mut evaluator, &measures, options.explain)?);
            let goes_on = Carry::goes_on(&mut evaluator);
            sound(context, &evaluator, goes_on.fault())?;
            fight.over = goes_on != YES;
            if fight.over {
                let prevailing = Carry::prevailing(&mut evaluator);
                sound(context, &evaluator, prevailing.iter().filter_map(|term| term.fault()))?;
                let side = prevailing.iter().position(|term| *term == YES);
                fight.prevailed = side.map(|side| self.roster.sides[side].name.clone());
            }
            if fight.over || fight.rounds.len() as u64 >= options.most_rounds().into() {
                return Ok((fight, evaluator.ties.into_iter().flatten().map(|(tie, _)| tie).collect()));
            }
            state = carry
                .leave(&mut evaluator)
                .iter()
                .map(|term| if let Term::Known(value) = term { *value } else { 0 })
                .collect();
            sound(context, &evaluator, carry.tidy(&mut state, &evaluator.faults).err())?;
            // The story is kept, so a fight gets far less work than a command that keeps only figures.
            work += evaluator.work();
            if work > 5 * context.round_work() {
                let message = format!(
                    "telling this fight takes more than the limit of {} steps of work",
                    5 * context.round_work()
                );
                return Err(Diagnostic::error("limit", message)
                    .help("ask for fewer rounds, or raise the limit with `--effort`")
                    .into());
            }
            (dice, ties) = (evaluator.dice, evaluator.ties);
        }
    }

    fn round<'p>(
        &self,
        context: RunContext<'p>,
        evaluator: &mut Evaluator<'p>,
        measures: &[Measure],
        explain: bool,
    ) -> Result<Round, Diagnostics> {
        let mut stages = round::to_score(evaluator);
        sound(context, evaluator, round::known_faults(&stages))?;
        let sheet = sheet::draw(&self.rules, context, evaluator, explain)?;
        stages.extend(round::steps(evaluator, &context.program.after_score));
        let figures: Vec<Term> = measures.iter().map(|measure| measure.read(evaluator)).collect();
        sound(
            context,
            evaluator,
            round::known_faults(&stages).into_iter().chain(figures.iter().filter_map(|term| term.fault())),
        )?;
        let fates =
            self.fates(measures.iter().zip(figures.iter().map(|term| term.number().unwrap_or(0) as f64)));
        Ok(Round { steps: self.told(stages), sheet, fates })
    }
}

fn comes_out_alike(a: &Fight, b: &Fight) -> bool {
    let is_alike = |(a, b): (&Round, &Round)| {
        a.sheet.sides.iter().zip(&b.sheet.sides).all(|(a, b)| a.score == b.score)
            && (&a.sheet.winner, &a.fates.chances, &a.fates.averages)
                == (&b.sheet.winner, &b.fates.chances, &b.fates.averages)
    };
    (a.rounds.len(), &a.prevailed) == (b.rounds.len(), &b.prevailed)
        && a.rounds.iter().zip(&b.rounds).all(is_alike)
}

fn sound<'p>(
    context: RunContext<'p>,
    evaluator: &Evaluator<'p>,
    faults: impl IntoIterator<Item = i64>,
) -> Result<(), Diagnostics> {
    evaluator.within_limits()?;
    let faults: Vec<i64> = faults.into_iter().collect();
    if faults.is_empty() { Ok(()) } else { Err(context.explain(&evaluator.faults, &faults)) }
}
