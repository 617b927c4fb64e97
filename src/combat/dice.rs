//! Amounts that a combat gives as dice, such as `"D6"`, `"2D6"` or `"D3+1"`.

use std::fmt;

use crate::limits;
use crate::syntax::{fold_name, is_dash};

/// Some dice, and a number that is added to their total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiceAmount {
    pub count: i64,
    pub faces: i64,
    pub modifier: i64,
}

impl DiceAmount {
    /// Reads dice with an optional modifier on either side, in any letter case and spacing.
    pub fn parse(text: &str) -> Option<Self> {
        let straighten = |c: char| if is_dash(c.encode_utf8(&mut [0; 4])) { '-' } else { c };
        let text: String = fold_name(text).replace(" d", "d").chars().map(straighten).collect();
        let number = |digits: &str| {
            let digits = digits.trim();
            digits
                .parse::<i64>()
                .ok()
                .filter(|number| digits.starts_with(|c: char| c.is_ascii_digit()) && *number <= limits::DICE)
        };
        let (dice, modifier) = match (text.split_once('+'), text.split_once('-')) {
            (Some((first, second)), _) if first.contains('d') => (first, number(second)?),
            (Some((first, second)), _) => (second, number(first)?),
            (None, Some((first, second))) => (first, -number(second)?),
            (None, None) => (text.as_str(), 0),
        };
        let (count, faces) = dice.trim().split_once('d')?;
        let (count, faces) = (if count.is_empty() { 1 } else { number(count)? }, number(faces)?);
        (count > 0 && faces > 0).then_some(Self { count, faces, modifier })
    }

    pub fn lowest(self) -> i64 {
        self.count + self.modifier
    }

    pub fn highest(self) -> i64 {
        self.count * self.faces + self.modifier
    }
}

/// The canonical spelling, as in `2D6+1`.
impl fmt::Display for DiceAmount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = if self.count == 1 { String::new() } else { self.count.to_string() };
        let modifier = if self.modifier == 0 { String::new() } else { format!("{:+}", self.modifier) };
        write!(formatter, "{count}D{}{modifier}", self.faces)
    }
}
