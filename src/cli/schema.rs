//! Prints a JSON Schema.

use clap::{Subcommand, ValueHint};

use super::args::Switches;
use super::disk::Disk;
use super::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::results::{Fight, Odds, Resolution};
use crate::run::Rules;
use crate::schema;

#[derive(Subcommand)]
pub enum Of {
    /// Combat files, with every key that a ruleset declares
    #[command(after_help = "Example:\n  rankfile schema combat --rules club.rules > combat.json")]
    Combat {
        /// A shipped ruleset or a .rules file. Repeat it to combine packs
        #[arg(long, short, value_name = "RULES", value_hint = ValueHint::FilePath)]
        rules: Vec<String>,
        #[command(flatten)]
        switches: Switches,
    },
    /// What `resolve --format json` prints
    Resolve,
    /// What `fight --format json` prints
    Fight,
    /// What `odds --format json` prints
    Odds,
}

pub fn schema(of: &Of, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let schema = match of {
        Of::Combat { rules, switches } => schema::combat(&Rules::load(&switches.select(rules), &Disk)?),
        Of::Resolve => schema::result::<Resolution>(),
        Of::Fight => schema::result::<Fight>(),
        Of::Odds => schema::result::<Odds>(),
    };
    terminal.write(&format!("{schema:#}\n"));
    Ok(())
}
