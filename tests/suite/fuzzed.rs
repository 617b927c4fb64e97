//! Seeded versions of the fuzzers: valid files with a few words swapped, dropped or added never cause a panic.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::small_game::exercise;
use crate::support::seeded_config;

const WORDS: &str = include_str!("../../fuzz/words.dict");

fn mutations_of(seed: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let entries = WORDS.lines().filter(|line| !line.starts_with('#'));
    let words: Vec<&str> =
        entries.map(|entry| entry.trim_matches('"')).filter(|word| !word.contains('\\')).collect();
    prop::collection::vec((0..5, any::<Index>(), any::<Index>(), any::<char>()), 1..4).prop_map(
        move |edits| {
            let mut pieces: Vec<String> =
                seed.split_inclusive([' ', '\n', '.', '(']).map(str::to_owned).collect();
            for (kind, at, other, letter) in edits {
                let at = at.index(pieces.len());
                match kind {
                    0 => pieces[at].clear(),
                    1 => pieces[at] = other.get(&pieces).clone(),
                    2 => pieces[at] = format!("{} ", other.get(&words)),
                    3 => pieces[at] += words[other.index(words.len())],
                    _ => pieces[at].push(letter),
                }
            }
            pieces.concat().into_bytes()
        },
    )
}

proptest! {
    #![proptest_config(seeded_config(150))]

    #[test]
    fn parser(bytes in mutations_of(exercise::GAME)) {
        exercise::parser(&bytes);
    }

    #[test]
    fn checker(bytes in mutations_of(include_str!("../../fuzz/seeds/rules/packs.rules"))) {
        exercise::checker(&bytes);
    }

    #[test]
    fn rolls_and_switches(bytes in mutations_of(include_str!("../../fuzz/seeds/rules/rolls.rules"))) {
        exercise::checker(&bytes);
    }

    #[test]
    fn combat(bytes in mutations_of(exercise::COMBAT).boxed().prop_union(mutations_of(include_str!("../../fuzz/seeds/combats/two.json")).boxed())) {
        exercise::combat(&bytes);
    }
}
