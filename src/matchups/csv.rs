//! The fights as CSV, with a row for each.

use super::result::{Matchup, Matchups, Outcome};
use crate::diagnostic::words::show_controls;
use crate::results::{LeftOut, Method};

const HEADER: &str = "rules,charger,target,method,error,charger_prevails,target_prevails,parted,undecided,average_rounds,\
    charger_points_lost,target_points_lost,left_out,reason\n";

/// Quotes some text. An apostrophe goes before anything that a spreadsheet would take for a formula.
fn text_field(text: &str) -> String {
    // A spreadsheet that splits at semicolons pays no heed to these quotation marks.
    let part = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{}", if is_formula { "'" } else { "" }, part.replace('"', "\"\""))
    };
    if text.is_empty() {
        return String::new();
    }
    format!("\"{}\"", show_controls(text).split(';').map(part).collect::<Vec<_>>().join(";"))
}

impl Matchups {
    pub fn to_csv(&self) -> String {
        HEADER.to_owned() + &self.matchups.iter().map(|matchup| self.csv_row(matchup)).collect::<String>()
    }

    fn csv_row(&self, matchup: &Matchup) -> String {
        let (mut method, mut numbers, mut reason) = ("", [None; 8], "");
        match &matchup.outcome {
            Outcome::Fought(it) => {
                method = if it.method == Method::Exact { "exact" } else { "sampled" };
                let chances =
                    [it.method.error(), it.prevails.charger, it.prevails.target, it.parted, it.undecided];
                numbers[..5].copy_from_slice(&chances.map(Some));
                numbers[5] = Some(it.average_rounds);
                numbers[6] = it.points_lost.map(|lost| lost.charger);
                numbers[7] = it.points_lost.map(|lost| lost.target);
            }
            Outcome::Refused { reason: why } => reason = why,
        }
        let is_in_fight = |left_out: &&LeftOut| [&matchup.charger, &matchup.target].contains(&&left_out.unit);
        let left_out: Vec<String> =
            self.left_out.iter().filter(is_in_fight).map(LeftOut::to_string).collect();

        let mut fields: Vec<String> =
            [&matchup.rules, &matchup.charger, &matchup.target].map(|it| text_field(it)).into();
        fields.push(method.to_owned());
        fields.extend(numbers.map(|number| number.map(|number| format!("{number:.6}")).unwrap_or_default()));
        fields.extend([text_field(&left_out.join(" ")), text_field(reason)]);
        fields.join(",") + "\n"
    }
}
