//! A small game for tests in which the shipped rules are not the point. The fuzzers play it too.

#[path = "../../fuzz/exercise.rs"]
pub mod exercise;

use crate::support::Desk;

/// A desk with the game in `game.rules`, and a combat for it in `three.toml`.
pub fn desk() -> Desk {
    let mut desk = Desk::new();
    desk.unshown("game.rules", exercise::GAME).unshown("three.toml", exercise::COMBAT);
    desk
}

/// The text of a pack that extends the game.
pub fn pack(name: &str, body: &str) -> String {
    format!("ruleset {name}\nextends \"game.rules\"\n{body}")
}

/// Defines snapshot tests, each of which gives its text to `$transcript`.
macro_rules! snapshots {
    ($transcript:expr; $($name:ident: $text:expr,)*) => {
        $(#[test]
        fn $name() {
            let transcript = $transcript($text);
            insta::assert_snapshot!(transcript);
        })*
    };
}
pub(crate) use snapshots;
