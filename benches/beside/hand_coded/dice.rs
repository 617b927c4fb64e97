//! Seeded six-sided dice.

/// Dice drawn from Wang Yi's wyrand generator, one draw for each die.
pub struct Dice {
    state: u64,
}

impl Dice {
    /// Dice that give the same rolls for the same seed.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    fn draw(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0xa076_1d64_78bd_642f);
        let product = u128::from(self.state) * u128::from(self.state ^ 0xe703_7ed1_a0b4_28db);
        (product >> 64) as u64 ^ product as u64
    }

    /// One die. Scaling a 64-bit draw biases it far less than any number of trials could show.
    pub(super) fn d6(&mut self) -> u32 {
        ((u128::from(self.draw()) * 6) >> 64) as u32 + 1
    }

    /// The sum of two dice.
    pub(super) fn two_d6(&mut self) -> u32 {
        self.d6() + self.d6()
    }

    /// How many of `count` dice show `needed` or more. No dice are rolled for a score above 6.
    pub(super) fn successes(&mut self, count: u32, needed: u32) -> u32 {
        if needed > 6 {
            return 0;
        }
        (0..count).map(|_| u32::from(self.d6() >= needed)).sum()
    }

    /// How many of `count` dice show less than `needed`.
    pub(super) fn failures(&mut self, count: u32, needed: u32) -> u32 {
        count - self.successes(count, needed)
    }
}
