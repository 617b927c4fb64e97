//! The fingerprint changes with every rule, and with nothing else.

use std::collections::HashMap;

use rankfile::{Rules, Selection, Source};

const GAME: &str = r#"ruleset game "A game"
version "1"
choice mood "Mood" = calm, angry
fact unit.mood: mood = calm { common text "How it feels." }
fact unit.size: number 1..20 = 5
fact unit.gap: number per unit mutual = 0
fact fighter.guard: target own = 4
fact unit.spare: flag = no
outcome unit.hurt: number = 0 { stop: at most 9 }
outcome unit.gone: flag = no
table chart(size, mood) {
            | calm | angry
  1..5      | 1    | 2
  6..       | 3    | 4+
}
table extra(size) {
  1 | 7
  otherwise | 8
}
value half(n: number) = n / 2
value unit.might {
  let big = unit.size > 10
  gives chart(unit.size, unit.mood) because "by the chart"
  more: plus extra(unit.size) when big
  cap: at most 6
  here: unless unit.gone
}
bonus might for best unit { gives unit.might at start }
tiebreak luck { gives half(count(u in side.units where u.size > 3)) }
step strike for each unit, foe in enemy.units by unit.size {
  at the table
  hit: add count(roll(unit.size, d6 >= 4)) to foe.hurt
  told: say "{unit} strike."
}
step flee for each unit { run: set unit.gone to side.loses }
step rest { done: only if yes }
sequence { strike, score, flee, rest }
next unit.size = max(1, unit.size - unit.hurt)
forbid huge "too big" for each unit when unit.size > 19
optional house rule bold { amend value unit.might { replace cap: at most 7 } }
ruling meek { amend value unit.might { drop more when unit.spare } }
"#;

fn fingerprint(files: &[(&str, &str)], names: &[&str]) -> String {
    let files: Vec<Source> = files.iter().map(|(name, text)| Source::new(*name, *text)).collect();
    Rules::load(&Selection::new(names.iter().copied()), &files).unwrap().identity().fingerprint
}

fn fingerprint_of(text: &str) -> String {
    fingerprint(&[("game.rules", text)], &["game.rules"])
}

/// The fingerprint of `GAME` with `old` replaced by `new`. If `old` is empty, `new` is appended.
fn fingerprint_after_edit(old: &str, new: &str) -> String {
    assert!(GAME.contains(old), "{old}");
    fingerprint_of(&if old.is_empty() { format!("{GAME}{new}") } else { GAME.replacen(old, new, 1) })
}

#[test]
fn every_change_of_rule_gives_another() {
    let mut seen = HashMap::from([(fingerprint_of(GAME), ("", ""))]);
    for (old, new) in [
        ("calm, angry", "calm, angry, glum"),
        ("mood = calm", "mood = angry"),
        ("1..20", "1..21"),
        ("1..20", "0..20"),
        ("1..20 = 5", "1..20"),
        ("per unit mutual", "per unit"),
        ("per unit mutual", "per fighter"),
        ("target own", "target"),
        ("target own", "number own"),
        ("fact unit.spare", "outcome unit.spare"),
        ("at most 9", "at most 8"),
        ("| calm | angry", "| angry | calm"),
        ("1..5 ", "0..5 "),
        ("4+", "5+"),
        ("  otherwise | 8", "}\namend table extra {\n  otherwise | 8"),
        ("n / 2", "n % 2"),
        ("> 10", ">= 10"),
        ("plus extra", "minus extra"),
        ("when big", "when not big"),
        ("at most 6", "at least 6"),
        ("unless", "only if"),
        ("best unit", "each unit"),
        (" at start", ""),
        ("tiebreak", "bonus"),
        ("u.size > 3", "u.size > 3 + 1 * 2"),
        ("u.size > 3", "u.size > (3 + 1) * 2"),
        ("enemy.units by", "side.units by"),
        ("enemy.units by", "enemy.units where foe.spare by"),
        ("by unit.size", "by -unit.size"),
        ("d6", "d8"),
        ("d6", "2d6"),
        ("foe.hurt", "unit.hurt"),
        ("done: only if yes", "at the table done: only if yes"),
        ("flee, rest", "rest, flee"),
        ("max(1,", "min(1,"),
        ("forbid", "warn"),
        ("> 19", "> 18"),
        ("when unit.spare", ""),
        ("", "use bold"),
        ("", "withdraw meek"),
        ("", "amend sequence { drop rest }"),
        ("", "remove forbid huge"),
        ("", "amend fact unit.spare { unless unit.size is 1 }"),
        ("", "amend step strike { replace hit: say \"Nothing.\" }"),
        ("", "amend table chart {\n | calm\n 2 | 9\n}"),
        ("", "amend value side.wins { only if side.score > 1 }"),
    ] {
        let collision = seen.insert(fingerprint_after_edit(old, new), (old, new));
        assert_eq!(collision, None, "{:?}", (old, new));
    }
}

#[test]
fn words_and_layout_change_nothing() {
    let plain = fingerprint_of(GAME);
    for text in [
        GAME.to_uppercase(),
        GAME.replace('\n', "  # a comment\r\n\n\t"),
        GAME.replace(' ', "\u{a0} "),
        format!("\u{feff}{}", GAME.trim_end()),
    ] {
        assert_eq!(fingerprint_of(&text), plain, "{text}");
    }
    for (old, new) in [
        ("game \"A game\"\nversion \"1\"", "other"),
        ("\"Mood\" = calm, angry", "= angry, calm"),
        ("{ common text \"How it feels.\" }", ""),
        ("  1 | 7\n  otherwise | 8", "| otherwise | 8 |\n| 1 | 7 |"),
        ("4+", "4"),
        ("d6", "1D6"),
        ("by the chart", "as the chart says"),
        ("here: ", ""),
        ("too big", "far too big"),
        ("at most 7", "at most 8"),
        ("", "amend step strike { drop told }"),
        ("", "example \"One\" { side A { unit A {} } side B { unit B {} } }"),
    ] {
        assert_eq!(fingerprint_after_edit(old, new), plain, "{old} → {new}");
    }
}

#[test]
fn independent_packs_combine_in_any_order() {
    let files = [
        ("game.rules", GAME),
        ("a.rules", "ruleset a extends \"game.rules\" bonus a = 1 amend value unit.might { plus 1 }"),
        ("b.rules", "ruleset b extends \"game.rules\" bonus b = 1 amend value unit.might { plus 2 }"),
        ("ab.rules", "ruleset both extends \"a.rules\", \"b.rules\""),
        ("ba.rules", "ruleset both extends \"b.rules\", \"a.rules\""),
    ];
    let first = fingerprint(&files, &["a.rules", "b.rules"]);
    for names in [&["b.rules", "a.rules"][..], &["ab.rules"], &["ba.rules"]] {
        assert_eq!(fingerprint(&files, names), first);
    }
    assert_ne!(fingerprint(&files, &["a.rules"]), first);
}
