//! The published schemas match what `schema` prints, and validate real results and combats.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::small_game::{exercise::COMBAT, game_dir};
use crate::support::{ROOT, TestDir};

fn validator(schema: Value) -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).map_err(|error| format!("{error:#}"))
}

/// `INSTA_UPDATE=always` rewrites the files.
#[test]
fn the_published_files_are_up_to_date() {
    for name in ["combat", "resolve", "fight", "odds", "matchups"] {
        let printed = TestDir::new().run(&format!("rankfile schema {name}")).stdout;
        let path = Path::new(ROOT).join(format!("schemas/{name}.json"));
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            fs::write(&path, &printed).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap() == printed,
            "run `rankfile schema {name} > schemas/{name}.json`"
        );
    }
}

#[test]
fn results_fit_their_schemas() {
    let mut dir = game_dir();
    dir.unrecorded_file("lacking.toml", COMBAT.replace("nerve = 7", ""));
    for arguments in [
        "resolve examples/figure-3.toml --rules whfb6_faq --explain",
        "resolve lacking.toml --rules game.rules",
        "odds examples/blocks.toml --set cost=100",
        "matchups examples/lists/fen.ros --compare old_world --error 0.1",
        "fight three.toml --rules game.rules --seed 1 --finish --explain",
        "odds three.toml --rules game.rules --finish --ask Spears.size --ask Spears.broken --ask Spears.side",
    ] {
        let validate =
            validator(dir.json(&format!("rankfile schema {}", arguments.split(' ').next().unwrap())));
        let mut result = dir.json(&format!("rankfile {arguments}"));
        assert_eq!(validate(&result), Ok(()), "{arguments}");
        let name = if result["rules"].is_array() { "/rules/0/name" } else { "/rules/name" };
        *result.pointer_mut(name).unwrap() = json!(6);
        assert!(validate(&result).is_err());
    }
}

#[test]
fn the_example_combats_fit_the_default_schema() {
    let validate = validator(TestDir::new().json("rankfile schema combat"));
    let paths = fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let combats: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect();
    assert!(combats.len() >= 5);
    for path in combats {
        let combat = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        assert_eq!(validate(&combat), Ok(()), "{}", path.display());
    }
}

#[test]
fn the_schema_of_a_ruleset_agrees_with_its_reader() {
    let mut dir = game_dir();
    let validate = validator(dir.json("rankfile schema combat --rules game.rules --with fury"));
    let valid: Value = toml::from_str(&COMBAT.replace("heavy horse", "heavy_horse")).unwrap();
    for (key, value, is_valid) in [
        ("furious", json!(true), true),
        ("save", json!("-"), true),
        ("save", json!(0), false),
        ("save", json!("+1"), false),
        ("nerve", json!(10), true),
        ("nerve", json!(11), false),
        ("kind", json!("dragon"), false),
        ("engages", json!({ "Spears": "rear" }), true),
        ("engages", json!({ "Spears": "side" }), false),
        ("night", json!(true), false),
        ("size", json!(3), false),
    ] {
        let mut combat = valid.clone();
        combat["unit"][1][key] = value;
        let output = dir
            .unrecorded_file("combat.json", combat.to_string())
            .run("rankfile resolve combat.json -r game.rules --with fury");
        assert_eq!(
            (validate(&combat).is_ok(), output.status == 0),
            (is_valid, is_valid),
            "{key}: {}",
            output.stderr
        );
    }
}

#[test]
fn no_schema_has_a_format_that_strict_validators_refuse() {
    for name in ["combat", "resolve", "fight", "odds", "matchups"] {
        let printed = TestDir::new().run(&format!("rankfile schema {name}")).stdout;
        assert!(!printed.is_empty() && !printed.contains("\"format\": \""), "{name}");
    }
}
