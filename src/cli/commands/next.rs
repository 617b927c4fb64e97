//! `resolve --next`: writes the combat file of the following round.

use std::path::Path;

use crate::cli::args::{OutputFormat, ResolveArgs};
use crate::cli::terminal::Terminal;
use crate::cli::{files, output};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::export::{self, WrittenToml};
use crate::report::page::{GOOD, Page, Printable};
use crate::report::percent;
use crate::results::Step;
use crate::round::RoundStart;
use crate::run::{Aftermath, Combat, CombatFile, Options, Question, Sequel};
use crate::share::seal::seal;

/// The command that seals the file.
const COMMAND: &str = "resolve";

struct NextReport<'a> {
    path: &'a str,
    round: i64,
    /// The steps whose dice were rolled.
    steps: &'a [Step],
}

impl Printable for NextReport<'_> {
    fn write(&self, page: &mut Page) {
        page.blank_line();
        self.steps.iter().for_each(|step| step.write(page));
        page.paragraph(0, format!("Wrote {}, for round {}.", self.path, self.round), GOOD);
    }
}

pub fn several_combats_error() -> Diagnostic {
    Diagnostic::error("bad_arguments", "`--next` follows one combat").help("name only one")
}

pub fn write(
    combat: &Combat,
    path: &str,
    args: &ResolveArgs,
    terminal: &mut Terminal,
) -> Result<(), Diagnostics> {
    let options = args.rules.effort.options();
    let aftermath = combat.aftermath(args.seed, &options)?;
    let (start, chance) = only_next_round(combat, &aftermath, &options)?;
    let mut warnings = Diagnostics::default();
    let mut heading = String::from("# Add what happens in this round, such as the wounds.\n");
    if aftermath.sequels.len() > 1 {
        let assumption = format!("the combat goes on, which has a chance of {}", percent(chance));
        heading += &format!("# It assumes that {assumption}.\n");
        let warning = Diagnostic::warning("assumed", format!("{path} assumes that {assumption}"));
        warnings.push(warning.help(how_to_settle(combat, &options)));
    }

    let relative = |name: &String| files::ruleset_relative_to(Path::new(path), name);
    let names: Vec<String> = combat.rules.selection().names.iter().map(relative).collect::<Result<_, _>>()?;
    let tables = export::with_rules(export::next_round(combat, start), &names, &combat.rules);
    let text = format!("{heading}\n{}\n", WrittenToml::new(&tables).text);
    let sealed = format!("{text}# {}\n", seal(COMMAND, &text));
    output::write_unless_edited(COMMAND, "--next", Path::new(path), &sealed)?;

    let written = CombatFile::read(&Source::new(path, text)).and_then(|file| combat.rules.combat(&file));
    if let Err(errors) = written.and_then(|next| next.resolve(&options)) {
        let message = format!("{path} must be edited before it is used: {}", errors.first_error());
        warnings.push(Diagnostic::warning("needs_editing", message));
    }
    terminal.report(&warnings);
    if terminal.format == OutputFormat::Text {
        terminal.print_text(&NextReport { path, round: combat.roster.round + 1, steps: &aftermath.steps });
    }
    Ok(())
}

/// Returns how the next round begins, with the chance that there is one. Fails unless it can begin in exactly one way.
fn only_next_round<'a>(
    combat: &Combat,
    aftermath: &'a Aftermath,
    options: &Options,
) -> Result<(&'a RoundStart, f64), Diagnostic> {
    let mut starts = aftermath.sequels.iter().filter_map(|(sequel, chance)| match sequel {
        Sequel::Next(start) => Some((start, *chance)),
        Sequel::Over { .. } => None,
    });
    match (starts.next(), starts.next()) {
        (Some(only), None) => Ok(only),
        (None, _) if !aftermath.sequels.is_empty() => Err(over_error(combat, aftermath)),
        _ => Err(Diagnostic::error("undecided", "the next round depends on dice that have not been rolled")
            .help(how_to_settle(combat, options))),
    }
}

fn over_error(combat: &Combat, aftermath: &Aftermath) -> Diagnostic {
    let fates = aftermath.fates.chances.iter().map(|(owner, flags)| {
        let titles = flags.keys().map(|key| aftermath.fates.titles[key].to_lowercase());
        format!("{owner}: {}.", joined(titles, "and"))
    });
    let holder = match aftermath.sequels[..] {
        [(Sequel::Over { prevailed: Some(side) }, _)] => {
            Some(format!("{} hold the field.", combat.roster.sides[side].name))
        }
        _ => None,
    };
    let lines: Vec<String> = fates.chain(holder).collect();
    Diagnostic::error("combat_over", "the combat is over, so there is no next round to write")
        .maybe_help((!lines.is_empty()).then(|| lines.join("\n")))
}

fn how_to_settle(combat: &Combat, options: &Options) -> String {
    let definitions = &combat.rules.program().rulebook.definitions;
    let describe = |question: &Question| {
        let keys = question.flags.iter().map(|(flag, _)| format!("`{}`", definitions[flag.id].name()));
        format!("{} for {}", joined(keys, "and"), combat.owner_name(&question.flags[0].0))
    };
    let questions = combat.questions(options).asked;
    let open: Vec<String> = questions.iter().filter(|it| it.answer.is_none()).map(describe).collect();
    if open.is_empty() {
        return "add `--seed 1`, or any other number, to have them rolled".to_owned();
    }
    format!(
        "say what happened, with `true` or `false` in {}; or add `--seed 1` to have it rolled",
        joined(open, "and")
    )
}
