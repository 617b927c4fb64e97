//! `resolve --next`: the file that it writes, and what it does when the dice are not all known.

use serde_json::Value;

use crate::support::TestDir;

const TROLLS: &str = r#"
rules = "whfb8"
without = ["parry"]

[[unit]]
name = "Trolls"
side = "Green"
type = "monstrous infantry"
models = 4
w = 3
ld = 6
m = 6
charged = true
wounds_taken = 4

[[unit]]
name = "Guards"
side = "Blue"
models = 20
width = 5
ld = 8
m = 4
wounds_taken = 7
broken = false
fighter = [{ name = "Sergeant", role = "champion", wounds_taken = 1 }]
"#;

/// Two enemies of one unit, each of which may break.
const TWO_LOSERS: &str = r#"
unit = [
  { name = "Knights", side = "Blue", models = 6, ld = 8, m = 8 },
  { name = "Orcs", side = "Red", models = 10, width = 10, ld = 7, m = 4, wounds_taken = 3, engages = { Knights = "front" } },
  { name = "Goblins", side = "Red", models = 10, width = 10, ld = 7, m = 4, engages = { Knights = "front" } },
]
"#;

fn read_toml(dir: &TestDir, name: &str) -> Value {
    toml::from_str(&std::fs::read_to_string(dir.path().join(name)).unwrap()).unwrap()
}

#[test]
fn the_slain_go_and_wounds_stay() {
    let mut dir = TestDir::new();
    dir.file("one.toml", TROLLS).run("rankfile resolve one.toml --next two.toml | tail -n 1; cat two.toml");
    let next = read_toml(&dir, "two.toml");
    let [trolls, guards] = [&next["unit"][0], &next["unit"][1]];
    assert_eq!((&trolls["models"], &trolls["wounds_carried"]), (&3.into(), &1.into()));
    assert_eq!((&guards["models"], &guards["fighter"][0]["models"]), (&13.into(), &0.into()));
    assert_eq!(dir.run("rankfile resolve two.toml | tail -n +4").stderr, "");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn what_is_not_known_is_assumed_asked_for_or_rolled() {
    let mut dir = TestDir::new();
    dir.run("rankfile resolve examples/figure-2.toml --next a.toml >/dev/null");
    dir.run("rankfile resolve examples/figure-2.toml --next a.toml --seed 1 | tail -n 6");
    dir.run("rankfile resolve examples/figure-2.toml --next b.toml --set Knights.broken=true >/dev/null");
    dir.file("two.toml", TWO_LOSERS).run("rankfile resolve two.toml --next b.toml >/dev/null");
    dir.run("rankfile resolve two.toml examples/figure-2.toml --next b.toml");
    assert!(!dir.path().join("b.toml").exists());
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_unit_that_flees_is_gone_and_the_sides_keep_their_order() {
    let mut dir = TestDir::new();
    let units = TWO_LOSERS.replace("wounds_taken = 3", "wounds_taken = 3, broken = true");
    dir.file(
        "one.toml",
        &units.replace("m = 4, engages", "m = 4, broken = false, panicked = false, engages"),
    );
    assert_eq!(dir.run("rankfile resolve one.toml --next two.toml --seed 1").status, 0);
    let next = read_toml(&dir, "two.toml");
    let names: Vec<&Value> = next["unit"].as_array().unwrap().iter().map(|unit| &unit["name"]).collect();
    assert_eq!(names, ["Knights", "Goblins"]);
}

#[test]
fn an_edited_file_is_not_replaced() {
    let mut dir = TestDir::new();
    let line = "rankfile resolve one.toml --next two.toml";
    assert_eq!(dir.file("one.toml", TROLLS).run(&format!("{line} && {line}")).status, 0);
    dir.run("echo 'wounds_taken = 2' >> two.toml");
    assert_eq!(dir.run(line).status, 1);
    assert_eq!(read_toml(&dir, "two.toml")["unit"][1]["fighter"][0]["wounds_taken"], 2);
}

#[test]
fn a_pack_is_named_from_the_new_files_folder() {
    let mut dir = TestDir::new();
    dir.file("club.rules", "ruleset club extends whfb8\nbonus luck { gives 1 }").file("one.toml", TROLLS);
    dir.run("mkdir later && rankfile resolve one.toml --rules club.rules --next later/two.toml");
    let [first, second] = ["one.toml --rules club.rules", "later/two.toml"]
        .map(|combat| dir.json(&format!("rankfile resolve {combat}"))["rules"].clone());
    assert_eq!(first, second);
}

#[test]
fn a_game_whose_next_round_breaks_its_own_rules_gets_a_warning() {
    let mut dir = TestDir::new();
    dir.file(
        "tiring.rules",
        "ruleset tiring extends whfb8\nfact unit.vigour: number 1..3 = 3\nnext unit.vigour = unit.vigour - 1\n\
         forbid spent \"{unit} are too tired to fight\" for each unit when unit.vigour is 2",
    );
    dir.unrecorded_file("one.toml", TROLLS)
        .run("rankfile resolve one.toml --rules tiring.rules --next two.toml >/dev/null");
    insta::assert_snapshot!(dir.transcript());
}

/// A pack stops anything from happening in the first round, so the odds of two rounds are those of the second.
#[test]
fn the_written_round_has_the_odds_that_the_second_round_of_a_fight_has() {
    const TRUCE: &str = "amend value fighter.attacks { truce: times 0 when unit.first_round }\n\
                         amend value side.wins { truce: unless any(u in side.units where u.first_round) }";
    for rules in ["whfb4", "whfb6_faq", "whfb7", "whfb8", "wap3", "old_world"] {
        let mut dir = TestDir::new();
        dir.file("truce.rules", &format!("ruleset truce extends {rules}\n{TRUCE}"));
        let profile =
            "ws = 3, s = 3, t = 3, i = 3, a = 1, ld = 7, m = 4, models = 10, width = 5, charged = true";
        let unit = |name, weapon| {
            format!("{{ name = \"{name}\", side = \"{name}s\", {profile}, weapon = \"{weapon}\" }}")
        };
        dir.file(
            "one.toml",
            &format!(
                "rules = \"truce.rules\"\nunit = [{}, {}]",
                unit("Ant", "lance"),
                unit("Bee", "halberd")
            ),
        );
        dir.json("rankfile resolve one.toml --next two.toml");
        let [whole, rest] =
            ["one.toml --rounds 2", "two.toml"].map(|it| dir.json(&format!("rankfile odds {it}")));
        let chance = |odds: &Value| odds["prevails"]["Ants"].as_f64().unwrap();
        assert!(chance(&rest) > 0.01 && (chance(&whole) - chance(&rest)).abs() < 1e-12, "{rules}");
    }
}

#[test]
fn a_character_from_an_army_is_written_out_as_he_joined() {
    let mut dir = TestDir::new();
    dir.run("rankfile import examples/lists/fen.ros -o fen.toml");
    let unit =
        |name, keys| format!("[[unit]]\nname = \"{name}\"\nside = \"{name}\"\nfrom = \"fen.toml\"\n{keys}\n");
    let ours = unit("Ours", "like = \"Eel Catchers\"\njoined_by = [\"Fen Reeve\"]\nfrenzy = true");
    let theirs = unit("Theirs", "like = \"Eel Catchers\"\nfrenzy = true\nbroken = false\ngave_ground = true");
    dir.file("one.toml", &(ours + &theirs)).json("rankfile resolve one.toml --next two.toml");
    dir.run("rm fen.toml");
    let fighters = read_toml(&dir, "two.toml")["unit"][0]["fighter"].clone();
    let reeve = fighters.as_array().unwrap().iter().find(|it| it["name"] == "Fen Reeve").unwrap().clone();
    assert_eq!(reeve["joined"], true);
    let odds = dir.json("rankfile odds two.toml");
    assert_eq!(odds["left_out"][0]["rules"][0], "Bell of the Drowned");
}
