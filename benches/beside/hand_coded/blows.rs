//! The rolls that turn attacks into unsaved wounds.

use super::Dice;

/// The score of a save that a model does not have.
pub const NO_SAVE: u32 = 7;

/// The score needed on each roll of an attack.
pub struct Scores {
    pub hit: u32,
    pub wound: u32,
    pub armour: u32,
    pub ward: u32,
    /// Whether a 6 to wound makes the armour save one point harder.
    pub armour_bane: bool,
}

impl Scores {
    /// Rolls a number of attacks, and gives the wounds that are not saved. Each roll is made for all the
    /// attacks at once, which spares the processor a guess at every die.
    pub fn unsaved_wounds(&self, attacks: u32, dice: &mut Dice) -> u32 {
        let hits = dice.successes(attacks, self.hit);
        let through_armour = if self.armour_bane {
            let (mut wounds, mut sixes) = (0, 0);
            for _ in 0..hits {
                let roll = dice.d6();
                wounds += u32::from(roll >= self.wound);
                sixes += u32::from(roll == 6);
            }
            dice.failures(wounds - sixes, self.armour) + dice.failures(sixes, self.armour + 1)
        } else {
            let wounds = dice.successes(hits, self.wound);
            dice.failures(wounds, self.armour)
        };
        dice.failures(through_armour, self.ward)
    }
}
