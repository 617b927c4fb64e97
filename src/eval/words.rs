//! Puts results into words.

use super::{Evaluator, Frame, Value};
use crate::check::{Fragment, Program, Scalar, Type};
use crate::combat::Roster;
use crate::diagnostic::words::joined;
use crate::syntax::{CANNOT, DASH_NUMBER};
use crate::tape::{NO, Term};

/// One number as what it stands for.
pub fn show(program: &Program, combat: &Roster, value: i64, of: Scalar) -> String {
    match of {
        Scalar::Flag => if value == 0 { "no" } else { "yes" }.to_owned(),
        Scalar::Thing(thing) => combat.name(thing, value as usize).to_owned(),
        Scalar::Choice(_) | Scalar::Option(_) => program
            .vocabulary
            .options
            .get_index(value as usize)
            .map_or_else(String::new, |option| option.replace('_', " ")),
        Scalar::Number if value == CANNOT => "-".to_owned(),
        Scalar::Number | Scalar::Unknown => value.to_string(),
    }
}

fn known(value: &Value, of: Type) -> Option<Vec<i64>> {
    if !of.list {
        return Some(vec![value.term().number()?]);
    }
    let items = value.clone().items();
    items
        .iter()
        .filter(|item| item.present != NO)
        .map(|item| item.present.number().and(item.value.number()))
        .collect()
}

impl<'p> Evaluator<'p> {
    /// Gives nothing unless the value is known.
    pub fn show(&mut self, value: &Value, of: Type) -> Option<String> {
        if value.is_cannot() && value.term() == Term::Known(DASH_NUMBER) {
            return Some("-".to_owned());
        }
        let shown: Vec<String> = known(value, of)?
            .into_iter()
            .map(|value| show(self.program, self.combat, value, of.scalar))
            .collect();
        self.spent += shown.iter().map(|text| 1 + text.len() as u64 / 8).sum::<u64>();
        Some(if shown.is_empty() { "none".to_owned() } else { joined(shown, "and") })
    }

    /// Fills the holes in some words. Gives nothing unless all are known.
    pub fn say(&mut self, words: &'p [Fragment], frame: Frame<'p>) -> Option<String> {
        let mut said = Some(String::new());
        self.unnoted(|evaluator| {
            // "{needed}+" reads "-", with no plus, if no roll can reach it.
            let mut drops_plus = false;
            for (index, word) in words.iter().enumerate() {
                let text = match word {
                    Fragment::Text(text) => Some(text[usize::from(std::mem::take(&mut drops_plus))..].to_owned()),
                    Fragment::Hole { code, of, forms } => {
                        let value = evaluator.value(code, frame);
                        drops_plus = value.is_cannot()
                            && matches!(words.get(index + 1), Some(Fragment::Text(text)) if text.starts_with('+'));
                        if drops_plus { Some("-".to_owned()) } else { evaluator.fill(&value, *of, forms.as_ref()) }
                    }
                };
                let room = evaluator.spend(text.as_ref().map_or(0, |text| text.len() / 8));
                said = said.take().zip(text).filter(|_| room).map(|(said, text)| said + &text);
            }
        });
        said
    }

    fn fill(&mut self, value: &Value, of: Type, forms: Option<&(String, String)>) -> Option<String> {
        let Some((one, many)) = forms else { return self.show(value, of) };
        let numbers = known(value, of)?;
        let count = if of.list { numbers.len() as i64 } else { numbers[0] };
        let form = if count == 1 { one } else { many };
        Some(if of == Type::FLAG { form.clone() } else { format!("{} {form}", self.show(value, of)?) })
    }
}
