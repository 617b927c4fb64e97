//! `rules.txt`: every name in the shipped rules, each in a line of a pack that uses it. The packs must still check.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;

use super::check_each_release;
use super::json::{items, text};
use super::manifest::{self, Manifest};
use super::sandbox::Sandbox;

const FILE: &str = "rules.txt";
const COMMENT: &str = "\
Each heading lists shipped rulesets. A pack that extends one of them may have the lines below it.
NAME+optional is the ruleset NAME with its optional groups on. A,B is a pack that extends both.";
const OPTIONAL: &str = "+optional";

#[test]
fn packs_can_still_use_every_shipped_name() {
    check_each_release(|release| {
        let mut packs = Manifest::new();
        for (rulesets, lines) in manifest::read(&release.join(FILE)) {
            for ruleset in rulesets.split(' ') {
                packs.entry(ruleset.to_owned()).or_default().extend(lines.iter().cloned());
            }
        }
        let (mut sandbox, mut broken) = (Sandbox::new(release), Vec::new());
        for (ruleset, lines) in &packs {
            for (index, message) in errors(&mut sandbox, ruleset, lines) {
                let line = index.map_or("", |index| &lines[index]);
                broken.push(format!("in a pack that extends {ruleset}, {message}\n    {line}"));
            }
        }
        broken
    });
}

/// Checks a pack of these lines. Returns each error, with the index of its line if it has one.
fn errors(sandbox: &mut Sandbox, ruleset: &str, lines: &[String]) -> Vec<(Option<usize>, String)> {
    let base = ruleset.trim_end_matches(OPTIONAL);
    sandbox.write("probe.rules", &format!("ruleset probe extends {base}\n{}\n", lines.join("\n")));
    let output = sandbox.run("rankfile check probe.rules --format json");
    let checked: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
    let locate = |error: &Value| {
        let place = items(&error["places"]).find(|place| place["file"] == "probe.rules");
        let index = place.and_then(|place| (place["line"].as_u64()? as usize).checked_sub(2));
        (index, text(&error["message"]).to_owned())
    };
    let errors: Vec<_> =
        items(&checked["diagnostics"]).filter(|it| it["severity"] == "error").map(locate).collect();
    assert_eq!(errors.is_empty(), output.status == 0, "{}", output.stderr);
    errors
}

/// The ways to write one line, strictest first. The first that the release accepts is recorded.
type Candidates = Vec<String>;

pub fn record(sandbox: &mut Sandbox, release: &Path) {
    let list = sandbox.json("rankfile list");
    let mut packs = Manifest::new();
    for entry in items(&list["rulesets"]) {
        let name = text(&entry["name"]);
        let examples = example_titles(sandbox, name);
        let lines = lines_for(sandbox, name, "", &examples);
        let optional: Vec<&str> = items(&entry["optional"]).map(|group| text(&group["name"])).collect();
        if !optional.is_empty() {
            let mut added = lines_for(sandbox, name, &format!("--with {}", optional.join(",")), &examples);
            added.retain(|line| !lines.contains(line));
            packs.insert(format!("{name}{OPTIONAL}"), added);
        }
        packs.insert(name.to_owned(), lines);
    }

    let mut cookbook = Manifest::new();
    for name in items(&list["cookbook"]).map(|entry| text(&entry["name"])) {
        let examples = example_titles(sandbox, name);
        let mut lines = lines_for(sandbox, name, "", &examples);
        // What it inherits is checked with the edition that it extends.
        lines.retain(|line| !packs.values().any(|known| known.contains(line)));
        add_to_shared_pack(sandbox, &mut cookbook, name, lines);
    }
    packs.extend(cookbook);
    manifest::write(&release.join(FILE), COMMENT, &grouped(&packs));
}

fn example_titles(sandbox: &mut Sandbox, ruleset: &str) -> Vec<String> {
    let tested = sandbox.json(&format!("rankfile test {ruleset}"));
    items(&tested["examples"]).map(|example| text(&example["title"]).to_owned()).collect()
}

/// Lines that use every group and definition of a shipped ruleset, and each example whose group is on.
fn lines_for(sandbox: &mut Sandbox, ruleset: &str, flags: &str, examples: &[String]) -> Vec<String> {
    let shown = sandbox.json(&format!("rankfile show {ruleset} {flags}"));
    let groups_off = items(&shown["groups"]).filter(|group| group["on"] == false);
    let examples_off: Vec<&str> = groups_off.flat_map(|group| items(&group["examples"])).map(text).collect();
    let mut uses = uses_of(&shown);
    uses.extend(examples.iter().filter(|it| !examples_off.contains(&it.as_str())).map(|it| vec![like(it)]));
    accepted(sandbox, ruleset, uses)
}

/// Adds a ruleset and its lines to the first pack that they fit in, since each pack costs the test a whole load.
fn add_to_shared_pack(sandbox: &mut Sandbox, packs: &mut Manifest, ruleset: &str, lines: Vec<String>) {
    for (bases, known) in packs.clone() {
        let (joined_bases, joined_lines) = (format!("{bases},{ruleset}"), [known, lines.clone()].concat());
        if errors(sandbox, &joined_bases, &joined_lines).is_empty() {
            packs.shift_remove(&bases);
            packs.insert(joined_bases, joined_lines);
            return;
        }
    }
    packs.insert(ruleset.to_owned(), lines);
}

/// Writes each line once, under the names of all the rulesets that have it.
fn grouped(packs: &Manifest) -> Manifest {
    let mut rulesets: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for (ruleset, lines) in packs {
        for line in lines {
            rulesets.entry(line).or_default().push(ruleset);
        }
    }
    let mut manifest = Manifest::new();
    for (line, rulesets) in rulesets {
        manifest.entry(rulesets.join(" ")).or_default().push(line.to_owned());
    }
    manifest.sort_keys();
    manifest
}

/// Replaces each line that the release refuses with its next candidate, until the pack checks.
fn accepted(sandbox: &mut Sandbox, ruleset: &str, mut uses: Vec<Candidates>) -> Vec<String> {
    loop {
        let lines: Vec<String> = uses.iter().map(|candidates| candidates[0].clone()).collect();
        let errors = errors(sandbox, ruleset, &lines);
        if errors.is_empty() {
            return lines;
        }
        let refused: BTreeSet<usize> = errors.iter().filter_map(|(index, _)| *index).collect();
        assert!(!refused.is_empty(), "{ruleset}: {errors:?}");
        for index in refused {
            assert!(uses[index].len() > 1, "{ruleset} refuses `{}`: {errors:?}", lines[index]);
            uses[index].remove(0);
        }
    }
}

/// Lines that use every group and definition that `show` printed.
fn uses_of(shown: &Value) -> Vec<Candidates> {
    let mut uses = Vec::new();
    for group in items(&shown["groups"]) {
        let switch = if group["on"] == true { "use" } else { "withdraw" };
        uses.push(vec![format!("{switch} {}", text(&group["name"]))]);
    }
    for definition in items(&shown["definitions"]) {
        uses.push(vec![amendment(definition)]);
        match text(&definition["kind"]) {
            "fact" | "outcome" | "value" => uses.push(reads(definition)),
            "choice" => uses.push(vec![options(definition)]),
            _ => {}
        }
    }
    uses
}

/// Amends a definition by its name, and names each of its labels, `let`s, parameters and loop variables.
fn amendment(definition: &Value) -> String {
    let mut clauses = Vec::new();
    for clause in items(&definition["clauses"]) {
        let Some(label) = clause["label"].as_str() else { continue };
        let amended = if text(&clause["text"]).starts_with("let ") {
            format!("replace let {label} = previous")
        } else if label == "base" && definition["kind"] == "value" {
            // A value that is an option must keep a `gives` with no `when`.
            "replace base: gives previous".to_owned()
        } else {
            format!("drop {label} when no")
        };
        if !clauses.contains(&amended) {
            clauses.push(amended);
        }
    }
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\(|, )(\w+): \w|, (\w+) in ").unwrap());
    for found in VARIABLE.captures_iter(&signature(definition)) {
        let (_, [name]) = found.extract();
        clauses.push(format!("let reads_{name} = {name}"));
    }
    if clauses.is_empty() {
        clauses.push("text \"\"".to_owned());
    }
    format!("amend {} {} {{ {} }}", text(&definition["kind"]), text(&definition["name"]), clauses.join("  "))
}

/// Reads a definition with arguments of the right types: as a number, as a flag, as a list, or else as anything.
fn reads(definition: &Value) -> Candidates {
    let (name, signature) = (text(&definition["name"]), signature(definition));
    static PARAMETER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\(|, )(\w+): ([\w ]+)| (per) (\w+)").unwrap());
    let parameters: Vec<[&str; 2]> = PARAMETER.captures_iter(&signature).map(|it| it.extract().1).collect();
    let list = |part: fn(&[&str; 2]) -> String| {
        let parts: Vec<String> = parameters.iter().map(part).collect();
        if parts.is_empty() { String::new() } else { format!("({})", parts.join(", ")) }
    };
    let declared = list(|[name, kind]| format!("a_{name}: {kind}"));
    let read = format!("{name}{}", list(|[name, _]| format!("a_{name}")));
    let reader =
        name.split_once('.').map_or(format!("reads_{name}"), |(owner, name)| format!("{owner}.reads_{name}"));
    [format!("{read} + 0"), format!("not {read}"), format!("count({read})"), read]
        .map(|expression| format!("value {reader}{declared} = {expression}"))
        .into()
}

/// Names every option of a choice.
fn options(choice: &Value) -> String {
    let (name, signature) = (text(&choice["name"]), signature(choice));
    let (_, options) = signature.split_once(" = ").unwrap();
    format!("value reads_choice_{name}(it: {name}) = it in [{options}]")
}

fn like(title: &str) -> String {
    let title = title.replace('"', "\\\"");
    format!("example \"Like: {title}\" like \"{title}\" {{ expect yes }}")
}

/// A definition's heading, without its title or message.
fn signature(definition: &Value) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" "(\\.|[^"])*""#).unwrap());
    QUOTED.replace_all(text(&definition["heading"]), "").into_owned()
}
