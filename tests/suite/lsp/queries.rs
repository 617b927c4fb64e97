//! Completion, hover, definitions, references and the outline, mostly in text that does not parse.

use proptest::prelude::*;
use serde_json::Value;

use super::client::{CURSOR, Client, format_range};
use crate::support::{TestDir, seeded_config};

const BASE: &str = r#"ruleset base "A small game"
choice kind "Kind" = foot, horse
fact unit.brave "Brave": flag = no { text "It *never* runs." }
fact unit.sort: kind = foot
fact fighter.skill: number = 3
next fighter.skill = fighter.skill + 1
outcome unit.hurt: number = 0
value reach = 2
value unit.foes = [u in enemy.units where u.engages(unit) is not none]
value unit.depth "Depth" {
  gives reach
  cap: at most 3
}
value fighter.edge(rival: fighter) {
  let mates = unit.fighters
  gives fighter.skill - rival.skill
}
bonus deep for best unit { gives unit.depth because "{unit.depth} deep" }
step strike for each unit, foe in unit.foes { hit: add 1 to foe.hurt }
sequence { strike, score }
optional house rule lucky "Luck" { fact unit.luck: flag = no }
example "Two units" {
  side Red { unit Guards { brave: yes } }
  side Blue { unit "Wild men" { skill: 2, fighter Chief {} } }
}
"#;
const HEAD: &str = "ruleset club extends \"base.rules\"\n";

fn client() -> Client {
    let mut dir = TestDir::new();
    dir.file("base.rules", BASE)
        .file("rival.rules", "ruleset rival extends \"base.rules\"\nvalue unit.far = unit.depth")
        .file("stranger.rules", "ruleset stranger\nvalue unit.depth = 1");
    Client::new(dir)
}

/// Sends the request for each snippet, as the body of club.rules. Returns a transcript with each result formatted
/// by `show`.
fn request_transcript(method: &str, snippets: &[&str], show: impl Fn(&Value) -> String) -> String {
    let mut client = client();
    let answer = |snippet: &&str| {
        let result = client.request_at_cursor(method, "club.rules", &format!("{HEAD}{snippet}"));
        format!("{snippet}\n→ {}\n\n", show(&result))
    };
    let answers: String = snippets.iter().map(answer).collect();
    format!("── base.rules ──\n{BASE}\n── club.rules ──\n{HEAD}\n{answers}")
}

fn labels(items: &Value) -> Vec<&str> {
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

fn format_locations(found: &Value) -> String {
    let place = |it: &Value| {
        format!("{} {}", it["uri"].as_str().unwrap().rsplit('/').next().unwrap(), format_range(&it["range"]))
    };
    found.as_array().unwrap().iter().map(place).collect::<Vec<_>>().join(", ")
}

#[test]
fn completion() {
    let snippets = [
        "‸",
        "house rule x {\n  ‸",
        "amend ‸",
        "amend value ‸",
        "amend value fighter.‸",
        "next ‸",
        "value unit.‸",
        "fact unit.x: ‸",
        "value unit.x = unit.‸\nvalue unit.broken = (",
        "value unit.x = unit.troops.sk‸ + 1",
        "value unit.x = unit.foes.‸",
        "value unit.x = side.points.‸",
        "value unit.x = unit.sort is ‸",
        "value unit.x = unit.sort not in [foot, ‸",
        "value unit.x = 1 ‸",
        "value side.x = any(u in side.units where any(f in u.fighters where f.‸",
        "value side.x = sum(f.‸ for f in [u.fighters for u in side.units])",
        "value side.x(a: unit, b) { let c = 1 gives count(d in side.units where ‸",
        "value side.x = one_of(best(u in side.units by 1)).troops.‸",
        "fact unit.gap: number per fighter = other.‸",
        "amend value fighter.edge { plus rival.‸",
        "amend value fighter.edge { plus sum(m.‸ for m in mates) }",
        "amend step strike { say \"{foe.‸}\" }",
        "amend bonus deep { plus ‸",
        "amend value unit.depth { replace ‸",
        "amend value unit.depth {\n  drop ‸\n}",
        "amend value fighter.edge { replace let ‸",
        "amend value unit.depth {\n  ‸\n}",
        "amend step strike { again: ‸",
        "amend choice kind { drop ‸",
        "amend sequence { insert x after ‸",
        "use ‸",
        "use only ‸",
        "house rule mine {\n  needs ‸\n}",
        "house rule mine for ‸ {}",
        "amend value unit.depth { reroll ‸",
        "optional house rule mine {\n  fact fighter.mine: flag = no\n  value unit.x = unit.troops.‸\n}",
        "include \"missing.rules\"\nvalue unit.x = unit.troops.‸",
        "example \"x\" like ‸",
        "example \"x\" like \"Two units\" { side Red { unit ‸",
        "example \"x\" { side Red { unit A { brave: yes, ‸",
        "example \"x\" { side Red { unit A { fighter B { save: 4+\n ‸",
        "example \"x\" { side Red { unit A { sort: ‸",
        "example \"x\" { side Red { unit A { special: [‸",
        "example \"x\" { side Red { unit A { engages: { B: ‸",
        "example \"x\" like \"Two units\" {\n  expect ‸",
        "example \"x\" like \"Two units\" { expect Chief.‸",
        "example \"x\" like \"Two units\" { expect \"Wild men\".troops.‸",
        "# unit.‸",
        "text \"unit.‸\"",
    ];
    let first_labels = |items: &Value| {
        let all = labels(items);
        all[..all.len().min(16)].join(", ") + if all.len() > 16 { ", ..." } else { "" }
    };
    insta::assert_snapshot!(request_transcript("completion", &snippets, first_labels));
}

#[test]
fn a_ruleset_name_is_replaced_whole() {
    let items =
        client().request_at_cursor("completion", "club.rules", "ruleset club\nextends whfb6, house/gri‸");
    assert!(labels(&items).contains(&"whfb6_faq"));
    assert_eq!(format_range(&items[0]["textEdit"]["range"]), "1:15-1:24");
}

#[test]
fn a_file_of_no_ruleset_is_read_under_the_default() {
    let items = client().request_at_cursor(
        "completion",
        "loose.rules",
        "fact unit.mine: flag = no\nvalue unit.x = unit.‸",
    );
    assert!(["mine", "rank_bonus"].iter().all(|name| labels(&items).contains(name)));
}

#[test]
fn hover() {
    let snippets = [
        "house rule deeper { amend value unit.depth { replace cap: at most 4 } }\nvalue unit.x = unit.dep‸th +",
        "amend value unit.depth { replace c‸ap: at most 4 }",
        "value unit.x = unit.‸brave",
        "example \"x\" { side Red { unit A { ski‸ll: 1",
        "value unit.x = unit.sort is hor‸se",
        "value unit.x = unit.lu‸ck",
        "use luc‸ky",
        "value side.x = any(u in side.units where u‸.brave)",
        "value side.x = any(u in side.un‸its)",
        "value x = ab‸s(1)",
        "value x = noth‸ing",
    ];
    let text = |hover: &Value| hover["contents"]["value"].as_str().unwrap_or("nothing").to_owned();
    insta::assert_snapshot!(request_transcript("hover", &snippets, text));
}

#[test]
fn definition() {
    let snippets = [
        "value unit.x = unit.dep‸th and (",
        "amend value unit.depth { drop ca‸p }",
        "amend value unit.depth { replace ba‸se: gives 1 }",
        "amend value fighter.edge { plus riv‸al.skill }",
        "amend value fighter.edge { plus count(mat‸es) }",
        "amend step strike { say \"{fo‸e}\" }",
        "value side.x = count(u in side.units) + count(u in enemy.units where ‸u.brave)",
        "value side.x = side.points.de‸ep",
        "amend next fighter.sk‸ill = 1",
        "fact unit.x: ki‸nd = horse",
        "fact unit.x: kind = ho‸rse",
        "amend sequence { drop str‸ike }",
        "withdraw lu‸cky",
        "extends \"riv‸al.rules\"",
        "example \"x\" like \"two un‸its\" {}",
        "example \"x\" like \"Two units\" { expect Gua‸rds.brave }",
        "value broken = (\nvalue x = bro‸ken",
    ];
    insta::assert_snapshot!(request_transcript("definition", &snippets, format_locations));
}

#[test]
fn references() {
    let snippets = [
        "value side.depth = 1\nvalue unit.x = unit.dep‸th + side.depth",
        "amend value unit.depth { drop c‸ap }\nvalue x { cap: at most 1 }",
        "value side.x = count(u‸ in side.units where u.brave) + count(u in enemy.units)",
        "example \"x\" { side Red { unit A { special: [bra‸ve] } } }",
        "use lu‸cky",
    ];
    insta::assert_snapshot!(request_transcript("references", &snippets, format_locations));
}

#[test]
fn outline() {
    fn lines(symbols: &Value, indent: &str) -> String {
        let line = |it: &Value| {
            let [name, detail] = ["name", "detail"].map(|key| it[key].as_str().unwrap());
            format!(
                "\n{indent}{name} ({detail}) {}{}",
                format_range(&it["range"]),
                lines(&it["children"], "    ")
            )
        };
        symbols.as_array().unwrap().iter().map(line).collect()
    }
    let whole = "house rule a \"A\" {\n  amend value unit.depth { at most 1 }\n  example \"E\" { expect forbid x }\n}\n\
        value f(x) \"F\" = 1\nstep s { at the table }\namend sequence { drop s }";
    let broken = "ruling a {\n  value b = (1 +\n  fact unit.c: flag {\n}\nvalue\nbonus d { gives";
    insta::assert_snapshot!(request_transcript("documentSymbol", &[whole, broken], |symbols| lines(
        symbols, "  "
    )));
}

proptest! {
    #![proptest_config(seeded_config(2))]

    /// `Client::request_at_cursor` fails on an error response, which is what a panic in the server becomes.
    #[test]
    fn every_request_is_answered_in_any_wreck(edits in prop::collection::vec((0..BASE.len(), 0..40usize, "[\"{}()\\[\\].:,é🎲 \n#]{0,3}"), 40)) {
        let mut client = client();
        let mut text = String::new();
        for (index, (at, cut, typed)) in edits.iter().enumerate() {
            let chars: Vec<char> = if index % 4 == 0 { BASE } else { &text }.chars().filter(|c| *c != CURSOR).collect();
            let (before, after) = chars.split_at(chars.len().min(*at));
            text = before.iter().copied().chain(typed.chars()).chain([CURSOR]).chain(after.iter().copied().skip(*cut)).collect();
            for method in ["completion", "hover", "definition", "references", "documentSymbol", "formatting"] {
                client.request_at_cursor(method, "base.rules", &text);
            }
        }
    }
}

#[test]
fn hints_in_a_pack_for_sovl_have_no_warhammer_word() {
    let mut client = Client::new(TestDir::new());
    for (method, snippet) in [
        ("completion", "‸"),
        ("completion", "amend value fighter.‸"),
        ("completion", "value unit.x = unit.‸"),
        ("completion", "value unit.x = ‸"),
        ("completion", "use ‸"),
        ("completion", "example \"x\" like ‸"),
        ("completion", "example \"x\" { side Red { unit Guards { ‸"),
        ("hover", "value unit.x = unit.rank_‸bonus"),
        ("hover", "value unit.x = unit.tro‸ops"),
    ] {
        let text = format!("ruleset club extends sovl\n{snippet}");
        let reply = client.request_at_cursor(method, "club.rules", &text).to_string();
        assert!(reply.len() > 80, "{snippet}: {reply}");
        // The protocol's own word for a column.
        crate::other_games::assert_no_warhammer(snippet, &reply.replace("\"character\":", ""));
    }
}
