//! `schema`: prints a JSON Schema.

use crate::cli::args::SchemaKind;
use crate::cli::loader::DiskLoader;
use crate::cli::terminal::Terminal;
use crate::diagnostic::Diagnostics;
use crate::matchups::Matchups;
use crate::results::{Fight, Odds, Resolution};
use crate::run::Rules;
use crate::schema;

pub fn schema(kind: &SchemaKind, terminal: &mut Terminal) -> Result<(), Diagnostics> {
    let schema = match kind {
        SchemaKind::Combat { rules, switches } => {
            schema::combat(&Rules::load(&switches.select(rules), &DiskLoader)?)
        }
        SchemaKind::Resolve => schema::result::<Resolution>(),
        SchemaKind::Fight => schema::result::<Fight>(),
        SchemaKind::Odds => schema::result::<Odds>(),
        SchemaKind::Matchups => schema::result::<Matchups>(),
    };
    terminal.write(&format!("{schema:#}\n"));
    Ok(())
}
