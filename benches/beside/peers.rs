//! rankfile beside two general engines that are given the same job. Each script prints its answer and its own time.

use std::hint::black_box;
use std::time::Instant;

use rankfile::{CombatFile, Rules, Selection, Source};

use crate::medians;
use crate::process::{RANKFILE, time};

/// The chance that the Halberdiers of examples/blocks.toml hold the field. It has no pursuit, and finds nothing else.
const ICEPOOL_BLOCKS: &str = r#"
import functools, time
from icepool import Reroll, d6

wounds_orc = ((d6 >= 4) & (d6 >= 5) & (d6 < 6)).simplify()
wounds_man = ((d6 >= 4) & (d6 >= 4) & (d6 < 5)).simplify()
volley = functools.cache(lambda attacks, wound: attacks @ wound)
holds = functools.cache(lambda margin: (2 @ d6 <= 7 - margin).simplify())
ranks = lambda models: max(0, min(3, (models + 1) // 5 - 1))

def result(men, orcs, orcs_slain, men_slain):
    men_left, orcs_left = men - men_slain, orcs - orcs_slain
    if men_left <= 0 or orcs_left <= 0:
        return (max(0, men_left), max(0, orcs_left))
    lead = orcs_slain - men_slain + ranks(men) - ranks(orcs) + (men_left > orcs_left) - (men_left < orcs_left)
    if lead == 0:
        return (men_left, orcs_left)
    return holds(abs(lead)).if_else((men_left, orcs_left), (men_left, 0) if lead > 0 else (0, orcs_left))

@functools.cache
def men_prevail(men, orcs):
    if men == 0 or orcs == 0:
        return men > 0
    reply = lambda slain: volley(max(0, min(5, orcs) - slain), wounds_man).map(lambda lost: result(men, orcs, slain, lost))
    after = volley(min(5, men), wounds_orc).map(reply).simplify()
    return after.map(lambda *state: Reroll if state == (men, orcs) else men_prevail(*state), star=True).simplify()

start = time.perf_counter()
chance = float(men_prevail(20, 25).probability(True))
print(chance, time.perf_counter() - start)
"#;

/// benches/peers.rules in Lua, on the inputs of `score::inputs`.
const LUA_SCORE: &str = r#"
local function size(unit) return math.max(0, unit.models - unit.wounds) end
local function strength(side)
  local total = 0
  for _, unit in ipairs(side) do total = total + size(unit) * unit.each end
  return total
end
local function is_strong(unit) return size(unit) * unit.each >= 5 end
local function attackers(side, arc)
  local count = 0
  for _, unit in ipairs(side) do
    if unit.arc == arc and is_strong(unit) then count = count + 1 end
  end
  return count
end
local function score(side, enemy)
  local points, ranks, standard = 0, 0, 0
  for _, foe in ipairs(enemy) do points = points + foe.wounds end
  for _, unit in ipairs(side) do
    local is_flanked = false
    for _, foe in ipairs(enemy) do
      is_flanked = is_flanked or (foe.target == unit.name and foe.arc ~= "front" and is_strong(foe))
    end
    if unit.width >= 4 and not is_flanked then
      local partial = unit.models % unit.width >= 4 and 1 or 0
      ranks = math.max(ranks, math.min(3, math.floor(unit.models / unit.width) + partial - 1))
    end
    if unit.standard then standard = 1 end
  end
  return points + ranks + standard + (side.high_ground and 1 or 0)
    + (strength(side) > strength(enemy) and 1 or 0)
    + (attackers(side, "flank") > attackers(enemy, "flank") and 1 or 0)
    + (attackers(side, "rear") > attackers(enemy, "rear") and 2 or 0)
end

local function unit(name, models, wounds, width, each, target, arc)
  return { name = name, models = models, wounds = wounds, width = width, each = each, target = target, arc = arc }
end
local combats = {}
for n = 0, 1023 do
  combats[n] = {
    { unit("Knights", 5 + n % 7, n % 4, 5, 2, "Orcs", "front") },
    { unit("Orcs", 11 + n % 13, n % 5, 5, 1, "Knights", "front"), unit("Goblins", 20 + n % 23, n % 3, 8, 1, "Knights", "flank") },
  }
end
local total, start = 0, os.clock()
for n = 0, 1024 * 1024 - 1 do
  local combat = combats[n % 1024]
  total = total + score(combat[1], combat[2]) + score(combat[2], combat[1])
end
print(total .. " " .. os.clock() - start)
"#;
/// How many scores each engine works out.
const SCORES: usize = 1024 * 1024;

fn run_script(program: &str, flag: &str, script: &str) -> (f64, f64) {
    let (_, printed) = time(program, &[flag, script]);
    let (answer, seconds) = printed.trim().split_once(' ').unwrap();
    (answer.parse().unwrap(), seconds.parse().unwrap())
}

/// rankfile's time is that of the whole process. icepool's leaves out starting Python.
pub fn compare_with_icepool() {
    let odds = ["odds", "examples/blocks.toml", "--finish", "--format", "json"];
    let [ours, theirs] = medians(5, || {
        let (chance, seconds) = run_script("python3", "-c", ICEPOOL_BLOCKS);
        let result: serde_json::Value = serde_json::from_str(&time(RANKFILE, &odds).1).unwrap();
        assert!((chance - result["prevails"]["Empire"].as_f64().unwrap()).abs() < 1e-6, "{chance}");
        [medians(21, || [time(RANKFILE, &odds).0])[0], seconds]
    });
    println!(
        "rankfile {:.1} ms, icepool {:.0} ms: {:.0} times as long",
        1e3 * ours,
        1e3 * theirs,
        theirs / ours
    );
}

pub fn compare_with_luajit() {
    let files = vec![Source::new("peers.rules", include_str!("../peers.rules"))];
    let rules = Rules::load(&Selection::new(["peers.rules"]), &files).unwrap();
    let combat =
        rules.combat(&CombatFile::read(&Source::new("combat", crate::score::COMBAT)).unwrap()).unwrap();
    let (mut scorer, inputs) = (combat.scorer(&crate::score::OPEN_KEYS).unwrap(), crate::score::inputs());
    let [ours, theirs] = medians(11, || {
        let start = Instant::now();
        let scores =
            (0..SCORES).flat_map(|index| scorer.score(black_box(&inputs[index % inputs.len()])).unwrap());
        let (total, seconds) = (scores.sum::<i64>(), start.elapsed().as_secs_f64());
        let (their_total, their_seconds) = run_script("luajit", "-e", LUA_SCORE);
        assert_eq!(total as f64, their_total);
        [seconds, their_seconds].map(|seconds| 1e9 * seconds / SCORES as f64)
    });
    println!("rankfile {ours:.0} ns, LuaJIT {theirs:.0} ns: {:.2} times as long", theirs / ours);
}
