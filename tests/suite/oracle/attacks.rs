//! Checks re-rolls, natural rolls and random attacks under the shipped editions, against the dice worked out directly.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rankfile::{CombatFile, Options, Rules, Selection, Source};

use crate::support::seeded_config;

const REROLLS: [&str; 4] = ["failures", "successes", "1s", "5s"];
const ROLLS: [&str; 3] = ["hits", "wounds", "saved_by_armour"];
/// The Wounds of each model that is struck.
const WOUNDS: usize = 3;

#[derive(Debug)]
struct Attack {
    edition: &'static str,
    /// The re-rolls that are granted for each of [`ROLLS`].
    rerolls: [Vec<&'static str>; 3],
    poison: bool,
    killing_blow: bool,
    toughness: i64,
    /// Each of two models has one attack, or D3.
    is_random: bool,
}

/// The chance of each face that stands, when the die needs `needed` and is rolled again at most once.
fn faces(needed: i64, rerolls: &[&str]) -> impl Iterator<Item = (i64, f64)> {
    let is_rerolled = move |face: i64| {
        rerolls.iter().any(|which| match *which {
            "failures" => face < needed,
            "successes" => face >= needed,
            _ => *which == format!("{face}s"),
        })
    };
    let again = (1..=6).filter(|face| is_rerolled(*face)).count() as f64 / 6.0;
    (1..=6).map(move |face| (face, (f64::from(!is_rerolled(face)) + again) / 6.0))
}

fn convolve(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; a.len() + b.len() - 1];
    for (i, p) in a.iter().enumerate() {
        for (j, q) in b.iter().enumerate() {
            sum[i + j] += p * q;
        }
    }
    sum
}

impl Attack {
    /// The chance of each number of wounds from one attack, which hits on 4+ at Strength 3 against a 4+ save.
    fn one_attack(&self) -> Vec<f64> {
        let [to_hit, to_wound, to_save] = &self.rerolls;
        let unsaved: f64 = faces(4, to_save).filter(|(face, _)| *face < 4).map(|(_, chance)| chance).sum();
        let mut wounds = vec![0.0; WOUNDS + 1];
        for (hit, p) in faces(4, to_hit).filter(|(face, _)| *face >= 4) {
            let is_poisoned = self.poison && hit == 6;
            if is_poisoned && self.edition != "old_world" {
                wounds[1] += p * unsaved;
                continue;
            }
            let needed = (self.toughness + 1 - 2 * i64::from(is_poisoned)).max(2);
            for (face, q) in faces(needed, to_wound).filter(|(face, _)| *face >= needed) {
                if self.killing_blow && face == 6 {
                    wounds[WOUNDS] += p * q;
                } else {
                    wounds[1] += p * q * unsaved;
                }
            }
        }
        wounds[0] = 1.0 - wounds.iter().sum::<f64>();
        wounds
    }

    fn expected(&self) -> Vec<f64> {
        let one = self.one_attack();
        let two = convolve(&one, &one);
        let three = convolve(&two, &one);
        let chance =
            |total: usize| [&one, &two, &three].iter().filter_map(|it| it.get(total)).sum::<f64>() / 3.0;
        let model = if self.is_random { (0..three.len()).map(chance).collect() } else { one.clone() };
        convolve(&model, &model)
    }

    fn found(&self) -> Vec<f64> {
        let Self { edition, poison, killing_blow, toughness, .. } = self;
        let mut pack = format!("ruleset pack extends {edition}\n");
        for (roll, rerolls) in ROLLS.iter().zip(&self.rerolls) {
            for which in rerolls {
                pack += &format!("amend value fighter.{roll} {{ reroll {which} }}\n");
            }
        }
        let attacks = if self.is_random { "\"D3\"" } else { "1" };
        let both = "m = 4, ws = 3, s = 3, i = 3, ld = 7, unbreakable = true";
        let combat = format!(
            "unit = [
              {{ name = 'A', side = 'Red', models = 2, t = 3, a = {attacks}, poison = {poison}, killing_blow = {killing_blow}, {both} }},
              {{ name = 'B', side = 'Blue', models = 9, t = {toughness}, a = 0, w = {WOUNDS}, save = 4, {both} }},
            ]"
        );
        let rules =
            Rules::load(&Selection::new(["pack.rules"]), &vec![Source::new("pack.rules", pack)]).unwrap();
        let mut options = Options::default();
        options.ask.push("B.wounds_lost".to_owned());
        let file = CombatFile::read(&Source::new("combat.toml", combat)).unwrap();
        let odds = rules.combat(&file).unwrap().odds(&options).unwrap();
        let mut chances = vec![0.0; self.expected().len()];
        for answer in &odds.answers[0].values {
            chances[answer.value.to_string().parse::<usize>().unwrap()] = answer.chance;
        }
        chances
    }
}

fn attack() -> impl Strategy<Value = Attack> {
    let rerolls = || subsequence(&REROLLS[..], 0..=2);
    let edition = select(&["whfb6", "whfb7", "whfb8", "old_world"][..]);
    (edition, [rerolls(), rerolls(), rerolls()], any::<[bool; 3]>(), 2..=5_i64).prop_map(
        |(edition, rerolls, [poison, killing_blow, is_random], toughness)| Attack {
            edition,
            rerolls,
            poison,
            killing_blow,
            toughness,
            is_random,
        },
    )
}

proptest! {
    #![proptest_config(seeded_config(40))]

    #[test]
    fn rerolls_reach_poison_and_killing_blow(attack in attack()) {
        let (expected, found) = (attack.expected(), attack.found());
        prop_assert!(expected.iter().zip(&found).all(|(a, b)| (a - b).abs() < 1e-12), "{expected:?}\n{found:?}");
    }
}
