//! A pack as one file.

use std::fs;

use rankfile::{Rules, Selection, Source};

use crate::support::{Desk, ROOT};

const CLUB: &str = r#"
ruleset club "Tuesday night rules"
version "2.0"
extends "../league/league.rules"

house rule generous "A bigger prize" {
  amend bonus prize { more: plus 1 }
  example "More" like "Plain" { expect Red.score is 2 }
}
optional house rule mean { amend bonus prize { none: at most 0 } }
"#;
const PRIZE: &str = r#"
# The only points.
bonus prize "Prize" {
  text "A line that begins
bundled file is only text here."
  gives 1 because "for turning up"
}
example "Plain" { side Red { unit A {} } side Blue { unit B {} } }
"#;

fn club() -> Desk {
    let mut desk = Desk::new();
    desk.file("club/club.rules", CLUB)
        .file("league/league.rules", "ruleset league\ninclude \"parts/prize.rules\"");
    desk.file("league/parts/prize.rules", PRIZE);
    desk.file("combat.toml", r#"unit = [{ name = "A", side = "Red" }, { name = "B", side = "Blue" }]"#);
    desk
}

/// Every command must print the same for both, origins and fingerprint included.
#[track_caller]
fn same(desk: &mut Desk, commands: &[&str], pack: &str, bundle: &str) {
    for command in commands {
        let [a, b] =
            [pack, bundle].map(|rules| desk.run(&format!("rankfile {command} {rules} --format json")));
        assert_eq!((a.status, &a.out, &a.err), (0, &b.out, &b.err), "{command}");
    }
}

#[test]
fn the_format() {
    let mut desk = club();
    desk.run("rankfile bundle club/club.rules -o one.rules && cat one.rules");
    desk.run("rankfile resolve combat.toml --rules one.rules");
    insta::assert_snapshot!(desk.transcript());
}

#[test]
fn it_is_used_as_its_pack_is() {
    let mut desk = club();
    desk.run("rankfile bundle club/club.rules -o one.rules");
    let commands = ["show", "test", "show --with mean", "resolve combat.toml --explain --rules"];
    same(&mut desk, &commands, "club/club.rules", "one.rules");
    assert_eq!(desk.run("cp one.rules kept && rankfile fmt one.rules && cmp one.rules kept").status, 0);
    let again = "rm -r club league && rankfile bundle one.rules -o two.rules && cmp one.rules two.rules";
    assert_eq!(desk.run(again).status, 0);

    let text = fs::read_to_string(desk.path().join("one.rules")).unwrap();
    let posted = Source::new("posted.rules", format!("\u{feff}{}", text.replace('\n', " \r\n")));
    let files = vec![posted, Source::new("mine.rules", "ruleset mine extends \"posted.rules\"")];
    for name in ["posted.rules", "mine.rules"] {
        let rules = Rules::load(&Selection::new([name]), &files).unwrap();
        assert!(rules.warnings().is_empty() && text.contains(&rules.identity().fingerprint));
    }
}

#[test]
fn a_pack_over_an_edition_survives() {
    let mut desk = Desk::new();
    let faq = fs::read_to_string(format!("{ROOT}/rules/whfb6_faq.rules")).unwrap();
    desk.unshown("faq.rules", faq.replacen("ruleset whfb6_faq", "ruleset faq", 1));
    desk.run("rankfile bundle faq.rules -o one.rules");
    same(&mut desk, &["show", "resolve examples/figure-3.toml --explain --rules"], "faq.rules", "one.rules");
}

#[test]
fn it_holds_fetched_packs() {
    let mut desk = crate::fetch::league();
    desk.run("rankfile fetch club.rules && rankfile bundle club.rules -o one.rules");
    let shown = desk.run("rankfile show club.rules").out;
    assert_eq!(desk.run("rankfile bundle club.rules -o club.lock").status, 1);
    assert_eq!(desk.run("rm -rf hub .rankfile club.*; rankfile show one.rules").out, shown);
    assert!(shown.contains("league@v1/parts/prize.rules:1"));
}

#[test]
fn bundles_combine_and_share_an_ancestor() {
    let mut desk = club();
    desk.file("cup/club.rules", "ruleset cup extends \"link.rules\"\nbonus cup = 5")
        .run("ln -s ../league/league.rules cup/link.rules");
    desk.run("(cd club && rankfile bundle club.rules -o ../a.rules) && (cd cup && rankfile bundle club.rules -o ../b.rules)");
    desk.file("club.rules", "ruleset both extends \"a.rules\", \"b.rules\", \"league/league.rules\"");
    desk.run("cd league && rankfile bundle ../club.rules -o ../all.rules && grep -E '^(bundled file \"|  where)' ../all.rules");
    desk.run("rankfile resolve combat.toml --rules all.rules");
    insta::assert_snapshot!(desk.transcript());
}

#[test]
fn it_never_writes_over_an_input() {
    let mut desk = club();
    desk.run("ln -s league/parts/prize.rules link.rules; rankfile bundle club/club.rules -o one.rules; cp -r league old");
    for line in [
        "club/club.rules -o club/../club/club.rules",
        "club/club.rules -o link.rules",
        "one.rules -o one.rules",
    ] {
        let ran = desk.run(&format!("rankfile bundle {line}"));
        assert!(ran.status == 1 && ran.err.contains("is one of the files"), "{}", ran.err);
    }
    assert_eq!(desk.run("diff -r league old && rankfile bundle club/club.rules -o one.rules").status, 0);
}

#[test]
fn what_is_amiss_is_said() {
    let mut desk = Desk::new();
    desk.file("club.rules", "ruleset club\ninclude \"prize.rules\"").file("prize.rules", "bonus prize = 1");
    desk.run("rankfile bundle whfb6 -o one.rules");
    desk.run("rankfile bundle club.rules -o nowhere/one.rules");
    desk.run("rankfile bundle club.rules -o one.rules");
    for edit in [
        "s/core \".*\"/core \"0.9\"/",
        "s/= 1/= 2/",
        "s/= 1/= on/",
        "s/= 1/= 1 +/",
        "/file \"prize/,$d",
        "/file \"club/,$d",
    ] {
        desk.run(&format!("sed '{edit}' one.rules > two.rules; rankfile check two.rules"));
    }
    desk.file("mine.rules", "ruleset mine\ninclude \"one.rules\"").run("rankfile check mine.rules");
    insta::assert_snapshot!(desk.transcript());
}
