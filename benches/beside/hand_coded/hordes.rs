//! `hordes40-whfb8.toml`: forty halberdiers charge forty frenzied savages, under the 8th edition.
//!
//! Each unit has a champion, a standard and a musician. The champion has the profile of his troops but for
//! one more attack, and he is the last to fall, so the number of models says all there is about a unit.

use super::blows::{NO_SAVE, Scores};
use super::{Dice, Ending, MOST_ROUNDS};

const HALBERDIERS: usize = 0;
const SAVAGES: usize = 1;

const MODELS: u32 = 40;
const WIDTH: u32 = 10;
const LEADERSHIP: u32 = 7;

/// Weapon Skill 4 against 3, and Strength 4 with the halberd against Toughness 4.
const HALBERDIER_BLOW: Scores = Scores { hit: 3, wound: 4, armour: NO_SAVE, ward: 6, armour_bane: false };
/// Weapon Skill 3 against 4, and Strength 3 against Toughness 3.
const SAVAGE_BLOW: Scores = Scores { hit: 4, wound: 4, armour: 6, ward: NO_SAVE, armour_bane: false };

/// Plays the fight to its end.
pub fn fight(dice: &mut Dice) -> Ending {
    let mut models = [MODELS; 2];
    let mut frenzied = true;
    for round in 1..=MOST_ROUNDS {
        let before = models;
        strike_blows(&mut models, frenzied, dice);
        if models.contains(&0) {
            return Ending::in_place(round, models);
        }

        let mut scores = [0, 1].map(|side| before[1 - side] - models[1 - side] + bonuses(models[side]));
        // The charge scores a point.
        scores[HALBERDIERS] += u32::from(round == 1);
        if scores[0] == scores[1] {
            scores = models.map(|models| u32::from(has_musician(models)));
        }
        if scores[0] == scores[1] {
            continue;
        }
        let winner = usize::from(scores[1] > scores[0]);
        let loser = 1 - winner;
        frenzied &= winner == SAVAGES;

        let steadfast = ranks(models[loser]) > ranks(models[winner]);
        let penalty = if steadfast { 0 } else { scores[winner] - scores[loser] };
        // A double 1 always holds.
        if dice.two_d6() > LEADERSHIP.saturating_sub(penalty).max(2) {
            models[loser] = flee(models[loser], dice);
            return Ending { prevails: Some(winner), rounds: round, models_left: models };
        }
    }
    Ending::in_place(MOST_ROUNDS, models)
}

/// The halberdiers have the higher Initiative, so only the savages who survive them strike back.
fn strike_blows(models: &mut [u32; 2], frenzied: bool, dice: &mut Dice) {
    // A front rank reaches one model past each of the enemy's corners.
    let files = [0, 1].map(|side| models[side].min(models[1 - side] + 2).min(WIDTH));

    let halberds = attacks(models[HALBERDIERS], files[HALBERDIERS], 1);
    models[SAVAGES] = models[SAVAGES].saturating_sub(HALBERDIER_BLOW.unsaved_wounds(halberds, dice));

    // Two hand weapons add an attack, and so does frenzy.
    let clubs = attacks(models[SAVAGES], files[SAVAGES], 2 + u32::from(frenzied));
    models[HALBERDIERS] = models[HALBERDIERS].saturating_sub(SAVAGE_BLOW.unsaved_wounds(clubs, dice));
}

/// The attacks of a unit that has `files` in contact. Models step up to replace the slain.
fn attacks(models: u32, files: u32, each: u32) -> u32 {
    let champion = u32::from(models > 0);
    // A horde supports with two ranks, at one attack a model.
    let second_rank = models.saturating_sub(WIDTH).min(files);
    let third_rank = models.saturating_sub(2 * WIDTH).min(files);
    models.min(files) * each + champion + second_rank + third_rank
}

/// A short last rank counts if it has five models.
fn ranks(models: u32) -> u32 {
    models / WIDTH + u32::from(models % WIDTH >= 5)
}

/// The standard bearer is the last to fall before the champion.
fn has_standard(models: u32) -> bool {
    models > 1
}

/// The musician is the last to fall before the standard bearer.
fn has_musician(models: u32) -> bool {
    models > 2
}

/// The points for a unit's ranks and standard.
fn bonuses(models: u32) -> u32 {
    ranks(models).saturating_sub(1).min(3) + u32::from(has_standard(models))
}

/// The models of a broken unit that get away. Its standard bearer dies where he stands.
fn flee(models: u32, dice: &mut Dice) -> u32 {
    let fled = dice.two_d6();
    let pursued = dice.two_d6();
    if pursued >= fled { 0 } else { models - u32::from(has_standard(models)) }
}
