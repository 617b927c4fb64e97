//! A small game for tests in which the shipped rules do not matter. The fuzzers use it too.

#[path = "../../fuzz/exercise.rs"]
pub mod exercise;

use crate::support::TestDir;

/// A folder with the game in `game.rules`, and a combat for it in `three.toml`.
pub fn game_dir() -> TestDir {
    let mut dir = TestDir::new();
    dir.unrecorded_file("game.rules", exercise::GAME).unrecorded_file("three.toml", exercise::COMBAT);
    dir
}

/// The text of a pack that extends the game.
pub fn pack(name: &str, body: &str) -> String {
    format!("ruleset {name}\nextends \"game.rules\"\n{body}")
}

/// Defines snapshot tests, each of which passes its input to `$transcript` and snapshots the result.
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
