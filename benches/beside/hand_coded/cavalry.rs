//! `cavalry-old_world.toml`: ten knights charge ten boar riders, under The Old World.
//!
//! Each unit has seven troopers, among them a standard bearer and a musician. It also has a champion, a
//! battle standard bearer and a lord. The two lords fight a challenge for as long as both live.

use super::blows::{NO_SAVE, Scores};
use super::{Dice, Ending, MOST_ROUNDS};

const WIDTH: u32 = 5;
/// The most Initiative that a charge adds, at one point for each inch.
const FULL_CHARGE: u32 = 3;
const MOST_OVERKILL: u32 = 5;

struct Profile {
    skill: u32,
    strength: u32,
    toughness: u32,
    initiative: u32,
    ward: u32,
}

/// What a weapon adds to a blow.
struct Weapon {
    strength: u32,
    piercing: u32,
    armour_bane: bool,
}

const HAND_WEAPON: Weapon = Weapon { strength: 0, piercing: 0, armour_bane: false };

/// What never changes about a unit.
struct Roster {
    lord: Profile,
    bearer: Profile,
    /// The troopers and their champion.
    rider: Profile,
    mount: Profile,
    armour: u32,
    rider_leadership: u32,
    /// The riders' weapon in a charge. In other rounds it adds nothing to a blow.
    charging_weapon: Weapon,
    /// Spears let the second rank fight, except in a charge.
    spears: bool,
}

const KNIGHTS: Roster = Roster {
    lord: Profile { skill: 6, strength: 4, toughness: 4, initiative: 6, ward: 5 },
    bearer: Profile { skill: 5, strength: 4, toughness: 4, initiative: 5, ward: NO_SAVE },
    rider: Profile { skill: 4, strength: 3, toughness: 3, initiative: 3, ward: NO_SAVE },
    mount: Profile { skill: 3, strength: 3, toughness: 3, initiative: 3, ward: NO_SAVE },
    // The combat file says 1+, but no armour is better than 2+.
    armour: 2,
    rider_leadership: 8,
    charging_weapon: Weapon { strength: 2, piercing: 2, armour_bane: true },
    spears: false,
};

const BOAR_RIDERS: Roster = Roster {
    lord: Profile { skill: 6, strength: 4, toughness: 5, initiative: 4, ward: 5 },
    bearer: Profile { skill: 5, strength: 4, toughness: 5, initiative: 3, ward: NO_SAVE },
    rider: Profile { skill: 3, strength: 3, toughness: 4, initiative: 2, ward: NO_SAVE },
    mount: Profile { skill: 3, strength: 3, toughness: 4, initiative: 3, ward: NO_SAVE },
    armour: 3,
    rider_leadership: 7,
    charging_weapon: Weapon { strength: 1, piercing: 1, armour_bane: false },
    spears: true,
};

const ROSTERS: [Roster; 2] = [KNIGHTS, BOAR_RIDERS];

const LORD_ATTACKS: u32 = 4;
const BEARER_ATTACKS: u32 = 3;
const CHAMPION_ATTACKS: u32 = 2;
const LORD_LEADERSHIP: u32 = 9;
const BEARER_LEADERSHIP: u32 = 8;

/// The wounds that each part of a unit has left.
#[derive(Clone, Copy)]
struct Unit {
    lord: u32,
    bearer: u32,
    /// The troopers and their champion, who is the last of them to fall.
    riders: u32,
}

/// A part of a unit that can be struck.
#[derive(Clone, Copy)]
enum Target {
    Lord,
    Bearer,
    Riders,
}

impl Unit {
    fn models(self) -> u32 {
        self.riders + self.bearer.min(1) + self.lord.min(1)
    }

    fn wounds(self) -> u32 {
        self.riders + self.bearer + self.lord
    }

    fn troopers(self) -> u32 {
        self.riders.saturating_sub(1)
    }

    /// Who takes the blows outside the challenge: the riders, and then the character with fewer wounds.
    fn exposed(self, challenge: bool) -> Option<Target> {
        let lord_is_free = self.lord > 0 && !challenge;
        if self.riders > 0 {
            Some(Target::Riders)
        } else if lord_is_free && (self.bearer == 0 || self.lord < self.bearer) {
            Some(Target::Lord)
        } else {
            (self.bearer > 0).then_some(Target::Bearer)
        }
    }

    /// Takes off wounds, and gives the number beyond the target's last.
    fn suffer(&mut self, target: Target, wounds: u32) -> u32 {
        let left = match target {
            Target::Lord => &mut self.lord,
            Target::Bearer => &mut self.bearer,
            Target::Riders => &mut self.riders,
        };
        let lost = wounds.min(*left);
        *left -= lost;
        wounds - lost
    }

    /// The points for a second rank of four, close order at unit strength 10, and the two standards.
    fn bonuses(self) -> u32 {
        u32::from(self.models() >= WIDTH + 4)
            + u32::from(self.models() >= 5)
            + u32::from(self.troopers() > 0)
            + u32::from(self.bearer > 0)
    }

    /// The musician is the last trooper to fall before the standard bearer.
    fn has_musician(self) -> bool {
        self.troopers() > 1
    }

    fn leadership(self, roster: &Roster) -> u32 {
        if self.lord > 0 {
            LORD_LEADERSHIP
        } else if self.bearer > 0 {
            BEARER_LEADERSHIP
        } else {
            roster.rider_leadership
        }
    }
}

/// Plays the fight to its end.
pub fn fight(dice: &mut Dice) -> Ending {
    let mut units = [Unit { lord: 3, bearer: 2, riders: 8 }; 2];
    let mut charges = [FULL_CHARGE, 0];
    for round in 1..=MOST_ROUNDS {
        let before = units;
        let overkill = strike_blows(&mut units, charges, dice);
        charges = [0; 2];
        let mut models = units.map(Unit::models);
        if models.contains(&0) {
            return Ending::in_place(round, models);
        }

        let mut scores = [0, 1].map(|side| {
            let wounds = before[1 - side].wounds() - units[1 - side].wounds();
            wounds + overkill[side].min(MOST_OVERKILL) + units[side].bonuses()
        });
        if scores[0] == scores[1] {
            scores = units.map(|unit| u32::from(unit.has_musician()));
        }
        if scores[0] == scores[1] {
            continue;
        }
        let winner = usize::from(scores[1] > scores[0]);
        let loser = 1 - winner;

        let margin = scores[winner] - scores[loser];
        let overwhelmed = models[winner] > 2 * models[loser];
        match break_test(units[loser], &ROSTERS[loser], margin, overwhelmed, dice) {
            // The winners follow up.
            Reaction::GiveGround => continue,
            Reaction::FallBack => {
                let inches = dice.d6().max(dice.d6());
                if dice.two_d6() >= inches {
                    // Pursuers who catch up count as charging that far.
                    charges[winner] = inches.min(FULL_CHARGE);
                    continue;
                }
            }
            Reaction::Break => {
                let inches = dice.two_d6();
                if dice.two_d6() >= inches {
                    models[loser] = 0;
                }
            }
        }
        return Ending { prevails: Some(winner), rounds: round, models_left: models };
    }
    Ending::in_place(MOST_ROUNDS, units.map(Unit::models))
}

/// Strikes a round's blows in order of Initiative, and gives each side's overkill. `charges` has the inches
/// that each side charged, or 0 if it did not.
fn strike_blows(units: &mut [Unit; 2], charges: [u32; 2], dice: &mut Dice) -> [u32; 2] {
    let challenge = units[0].lord > 0 && units[1].lord > 0;
    let stances = [0, 1].map(|side| Stance::new(&ROSTERS[side], units[side], charges[side], challenge));
    let quickest = (KNIGHTS.lord.initiative + charges[0]).max(BOAR_RIDERS.lord.initiative + charges[1]);
    let mut overkill = [0; 2];
    for initiative in (BOAR_RIDERS.rider.initiative..=quickest).rev() {
        // Equals strike together, so both see the units as they were before this step.
        let [knights, boars] = *units;
        overkill[0] += stances[0].strike(initiative, &KNIGHTS, knights, &BOAR_RIDERS, &mut units[1], dice);
        overkill[1] += stances[1].strike(initiative, &BOAR_RIDERS, boars, &KNIGHTS, &mut units[0], dice);
    }
    overkill
}

/// What is settled about a unit's blows as a round begins.
struct Stance {
    /// Inches charged, which add to Initiative.
    charge: u32,
    challenge: bool,
    /// Troopers behind the front rank. Nobody steps up, so the slain cost the front rank its attacks first.
    behind: u32,
    /// Whether the troopers behind attack too.
    supports: bool,
}

impl Stance {
    fn new(roster: &Roster, unit: Unit, charge: u32, challenge: bool) -> Self {
        let behind = unit.models().saturating_sub(WIDTH);
        Self { charge, challenge, behind, supports: roster.spears && charge == 0 }
    }

    /// Strikes the blows that `unit` has at one Initiative, and gives their overkill.
    // Inlined so that the rosters become constants in each side's copy.
    #[inline(always)]
    fn strike(
        &self,
        initiative: u32,
        roster: &Roster,
        unit: Unit,
        enemy_roster: &Roster,
        enemy: &mut Unit,
        dice: &mut Dice,
    ) -> u32 {
        let is_due = |profile: &Profile| profile.initiative + self.charge == initiative;
        let weapon = if self.charge > 0 { &roster.charging_weapon } else { &HAND_WEAPON };
        let exposed = enemy.exposed(self.challenge);
        let rival = if self.challenge { (enemy.lord > 0).then_some(Target::Lord) } else { exposed };

        let mut overkill = 0;
        let mut attack = |attacks: u32, attacker: &Profile, weapon: &Weapon, target: Option<Target>| {
            let Some(target) = target else { return };
            let wounds = scores(attacker, weapon, enemy_roster, target).unsaved_wounds(attacks, dice);
            let surplus = enemy.suffer(target, wounds);
            if self.challenge && matches!(target, Target::Lord) {
                overkill += surplus;
            }
        };

        let (lord, bearer, champion) = (unit.lord.min(1), unit.bearer.min(1), unit.riders.min(1));
        let in_front = unit.troopers().saturating_sub(self.behind);
        if is_due(&roster.lord) {
            attack(lord * LORD_ATTACKS, &roster.lord, weapon, rival);
        }
        if is_due(&roster.bearer) {
            attack(bearer * BEARER_ATTACKS, &roster.bearer, weapon, exposed);
        }
        if is_due(&roster.rider) {
            let troopers = if self.supports { unit.troopers() } else { in_front };
            attack(troopers + champion * CHAMPION_ATTACKS, &roster.rider, weapon, exposed);
        }
        if is_due(&roster.mount) {
            // A mount attacks only from the front rank, and only while its rider lives.
            attack(in_front + champion + bearer, &roster.mount, &HAND_WEAPON, exposed);
            attack(lord, &roster.mount, &HAND_WEAPON, rival);
        }
        overkill
    }
}

/// The scores for one blow. No two Weapon Skills here are far enough apart to hit on a 2 or a 5.
fn scores(attacker: &Profile, weapon: &Weapon, enemy: &Roster, target: Target) -> Scores {
    let defender = match target {
        Target::Lord => &enemy.lord,
        Target::Bearer => &enemy.bearer,
        Target::Riders => &enemy.rider,
    };
    Scores {
        hit: if attacker.skill > defender.skill { 3 } else { 4 },
        wound: (4 + defender.toughness - attacker.strength - weapon.strength).clamp(2, 6),
        armour: enemy.armour + weapon.piercing,
        ward: defender.ward,
        armour_bane: weapon.armour_bane,
    }
}

enum Reaction {
    GiveGround,
    FallBack,
    Break,
}

/// The loser's test. One that is `overwhelmed`, by more than two to one, breaks where it would fall back.
fn break_test(unit: Unit, roster: &Roster, margin: u32, overwhelmed: bool, dice: &mut Dice) -> Reaction {
    let leadership = unit.leadership(roster);
    // A double 1 always gives ground.
    let gives_ground = leadership.saturating_sub(margin).max(2);
    let breaks_above = if overwhelmed { gives_ground } else { leadership };
    let mut roll = dice.two_d6();
    // The battle standard gives a second chance.
    if roll > breaks_above && unit.bearer > 0 {
        roll = dice.two_d6();
    }
    if roll <= gives_ground {
        Reaction::GiveGround
    } else if roll <= breaks_above {
        Reaction::FallBack
    } else {
        Reaction::Break
    }
}
