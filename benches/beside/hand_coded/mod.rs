//! Two of the benchmark's fights, each written directly in Rust and played die by die.
//!
//! They show how fast a simulator can be when it knows one fight and has no rules to read. Each plays the
//! same rules as its combat file in `benches/fights`, and leaves out those that cannot arise there.

mod blows;
pub mod cavalry;
mod dice;
pub mod hordes;

pub use dice::Dice;

/// A fight that lasts this long is left undecided.
const MOST_ROUNDS: u32 = 100;

/// How one fight ended. Side 0 is the side of the first unit in the combat file.
pub struct Ending {
    /// The side that holds the field. There is none if both are wiped out, or the rounds run out.
    pub prevails: Option<usize>,
    /// Rounds fought, counting the last.
    pub rounds: u32,
    /// Models on each side at the end. Those that flee and are not caught still count.
    pub models_left: [u32; 2],
}

impl Ending {
    /// The ending of a fight in which nobody ran. A side prevails if it alone has models left.
    fn in_place(rounds: u32, models_left: [u32; 2]) -> Self {
        let prevails = match models_left.map(|models| models > 0) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        };
        Self { prevails, rounds, models_left }
    }
}
