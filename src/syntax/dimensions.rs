//! A width and a depth, such as `25x50`, packed into the one number that a combat stores for a fact.

use std::fmt;

use serde::Serialize;

use super::fold_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Dimensions {
    width: i64,
    depth: i64,
}

impl Dimensions {
    /// The packed form is `width * RADIX + depth`, so each side is less than this.
    pub const RADIX: i64 = 10_000;

    /// Reads `25x50`. It allows spaces, `×` or `*` for the `x`, and `mm` after either number.
    pub fn parse(text: &str) -> Option<Self> {
        let text = fold_name(text);
        let (width, depth) = text.split_once(['x', '×', '*'])?;
        let side = |text: &str| {
            let digits = text.trim().trim_end_matches("mm").trim_end();
            let number: i64 = digits.parse().ok()?;
            (digits.bytes().all(|byte| byte.is_ascii_digit()) && (1..Self::RADIX).contains(&number))
                .then_some(number)
        };
        Some(Self { width: side(width)?, depth: side(depth)? })
    }

    pub fn pack(self) -> i64 {
        self.width * Self::RADIX + self.depth
    }

    pub fn unpack(packed: i64) -> Self {
        Self { width: packed / Self::RADIX, depth: packed % Self::RADIX }
    }
}

impl fmt::Display for Dimensions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.depth)
    }
}
