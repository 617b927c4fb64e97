//! `check`, `test`, `show` and `list`: the commands that report on rules.

use crate::api::TestOptions;
use crate::catalogue;
use crate::cli::args::{CheckArgs, ShowArgs, TestArgs};
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::run::Rules;

pub fn check(args: &CheckArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.rules {
        let report = args.switches.select([name]).check(&DiskLoader);
        terminal.report(report.diagnostics());
        terminal.print(&report);
    }
    Ok(())
}

pub fn test(args: &TestArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    for name in &args.check.rules {
        let selection = args.check.switches.select([name]);
        let Some(rules) = terminal.ok_or_report(Rules::load(&selection, &DiskLoader)) else { continue };
        terminal.report(rules.warnings());
        let options =
            TestOptions { effort: args.effort.times, strict: args.strict, ..TestOptions::default() };
        let mut report = rules.test(&options);
        report.add_other_games(&DiskLoader, &options);
        if args.coverage {
            let result =
                report.add_coverage(&TestOptions { progress: terminal.progress_bar("Covering"), ..options });
            terminal.ok_or_report(result);
        }
        terminal.report(&report.diagnostics());
        terminal.print(&report);
    }
    Ok(())
}

pub fn show(args: &ShowArgs, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let rules = Rules::load(&args.switches.select([&args.rules]), &DiskLoader)?;
    terminal.report(rules.warnings());
    terminal.print(&rules.show(&args.words.join(" "))?);
    Ok(())
}

pub fn list(terminal: &mut Terminal) -> Result<(), Diagnostics> {
    terminal.print(&catalogue::catalogue(&DiskLoader)?);
    Ok(())
}
