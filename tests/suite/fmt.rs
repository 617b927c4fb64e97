//! `fmt`: its layout, what it leaves alone, and how it writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proptest::prelude::*;
use regex::{Captures, Regex};

use crate::support::{ROOT, TestDir, seeded_config};

/// Formats a file and returns the transcript. Asserts that a second run would change nothing.
fn format_transcript(text: &str) -> String {
    let mut dir = TestDir::new();
    assert_eq!(dir.file("a.rules", text).run("rankfile fmt a.rules && cat a.rules").stderr, "");
    let transcript = dir.transcript();
    assert_eq!(dir.run("rankfile fmt --check a.rules").stderr, "");
    transcript
}

#[test]
fn spacing_case_and_quotes() {
    insta::assert_snapshot!(format_transcript(
        r#"


RULESET club   “Tuesday night”
VERSION"1.0"
Extends whfb6 ,"b.rules","c.rules" FROM "file:///league" AT "v1"
use a ,b   WITHDRAW c



OPTIONAL   HOUSE
   RULE deep "Deep
   blocks"{

        Reason „It’s \"deep\"”
  FACT unit . gap"Gap" :NUMBER 1 .. 9 PER  UNIT MUTUAL=1{COMMON}
	AMEND VALUE unit.x( a:LIST  OF unit,b ){
REPLACE cap :AT   MOST-4*( 2+ - b )WHEN NOT( unit.y AT  START )BECAUSE"{b:one|many}"

drop   flanked   LET z=[u.size FOR u IN a WHERE u.type NOT  IN[one,two,]]
gives 2D6+max (1,5+) gives 5+
- 1

}}
choice kind=a ,b,
amend choice kind{ADD c,d, DROP a}
bonus b FOR  BEST UNIT{
gives 1}
step s{
}
sequence{a b,score,}
amend sequence{
INSERT a AFTER b, drop c}
ODDS EXAMPLE"One"LIKE"Two"{
side A{unit"B c"{models:5 save:4+,special:[fear frenzy,] engages:{X:front Y:rear,} aims:{ }}unit D{},}
expect CHANCE( A.wins )IS 5  IN 6 expect average(A.score)>=25 / 36
expect chance(A.wins) is 83.3 %
}"#
    ));
}

#[test]
fn long_lines_break_at_sensible_places() {
    insta::assert_snapshot!(format_transcript(
        r#"
value unit.short "Fits on one line" =
  1 +
  2
value unit.chain = if unit.size > 20 then 3
  else if unit.size > 10 then 2 else 1
value unit.long "A value whose amount does not fit" = sum(friend.size for friend in side.units where friend.charged)
bonus deep { deep: gives 1 when unit.size > 20 and unit.width > 4 and any(foe in unit.foes where foe.size < unit.size and foe.width < unit.width) because "it is deeper than its foe" }
bonus own {
  kept: gives 1 when unit.size > 20 and
    unit.width > 4 and any(foe in unit.foes where foe.size < unit.size and foe.width < unit.width)
  text "A note that runs on and on is wrapped between its words, since a line break in a string reads as one space and so changes nothing."
  because_of: plus 1 because "a hole such as {count(friend in side.units where friend.size > unit.size): friend is|friends are} stays whole"
}
step volley "Throw axes before the blows" for each fighter, target in fighter.targets by unit.charged, fighter.initiative { at the table }
choice many = infantry, heavy_infantry, monstrous_infantry, swarm, cavalry, light_cavalry, monstrous_cavalry, war_beasts
example "Lines of keys stay" {
  side Empire { unit Knights { type: cavalry, models: 6,
    m: 7, ws: 4, s: 3, t: 3, i: 3, a: 1, ld: 8, save: 1+, weapon: lance, shield: yes, ward: 5+, always_strikes_first: yes } }
}"#
    ));
}

#[test]
fn tables_are_aligned() {
    insta::assert_snapshot!(format_transcript(
        r#"
table wound(s, t) {
source "Club sheet"
| |1|2 .. 10|
|---|---|---|
|1|4+|–| # hopeless
# the rest
OTHERWISE|2+|3+
}
table steady(type) { Infantry,cavalry|YES
 épée|no }
amend table steady { monster | yes }"#
    ));
}

#[test]
fn every_comment_is_kept() {
    insta::assert_snapshot!(format_transcript(
        r#"
   # At the top, with a "quote and a { brace.

# Above.
value a = 1 # After.
value b { # After a brace.

      # Above a clause.
  gives 1 + # Inside an expression.
  # And on a line of its own.
  2

  # Before the brace.

} # After the block.
step empty {
  # Alone.
}
sequence {
  a,  # 1
  longer, b # 2
  , score # 3
}
example "c" { side A { x: 1, # one
  y: [a, # two
  b] } }
#At the end."#
    ));
}

#[test]
fn files_folders_and_pipes() {
    let mut dir = TestDir::new();
    dir.file("pack/main.rules", "ruleset main\ninclude  \"parts/one.rules\"\n")
        .file("pack/parts/one.rules", "value one = 1\n")
        .file("pack/.hidden/two.rules", "value  two=2")
        .file("pack/broken.rules", "value  three = 3 +\nvalue  four = 4")
        .unrecorded_file("pack/binary.rules", [0xff, 0, 1]);
    dir.run("rankfile fmt pack --check");
    dir.run("rankfile fmt pack missing.rules examples --format json");
    dir.run("cat pack/main.rules pack/broken.rules; echo; cat pack/.hidden/two.rules; echo");
    dir.run("rankfile fmt pack/main.rules pack/parts --check");
    dir.run(r"printf '\357\273\277value  a=1\r\n\r\nvalue b=2' | rankfile fmt -");
    dir.run("echo 'value  a=1' | rankfile fmt - --format json");
    dir.run("echo 'value  a=1' | rankfile fmt - --check");
    dir.run("echo 'value a =' | rankfile fmt -");
    dir.run("printf '' | rankfile fmt -");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_link_and_permissions_survive() {
    let mut dir = TestDir::new();
    dir.file("real/a.rules", "value  a=1").file("locked.rules", "value  a=1");
    dir.run("chmod 750 real/a.rules && chmod 444 locked.rules && ln -s real/a.rules link.rules");
    dir.run("rankfile fmt link.rules locked.rules");
    dir.run("test -L link.rules && ls -A real && ls -l real/a.rules | cut -c1-10 && cat real/a.rules locked.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_bundle_keeps_its_lines() {
    let mut dir = TestDir::new();
    dir.file("club.rules", "ruleset club\n\n\n\nvalue  a=1\n");
    let output = dir.run(
        "rankfile bundle club.rules -o b.rules && cp b.rules was && rankfile fmt b.rules && cmp b.rules was",
    );
    assert_eq!(output.status, 0, "{}", output.stderr);
}

#[test]
fn deep_and_long_input_is_laid_out() {
    let deep = format!("value a = {}1{}\n", "max(1, ".repeat(120), ")".repeat(120));
    let long = format!("value b = 1{}\n", " + 1".repeat(20_000));
    let mut dir = TestDir::new();
    let output = dir
        .unrecorded_file("a.rules", deep + &long)
        .run("rankfile fmt a.rules && rankfile fmt --check a.rules");
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn the_shipped_rules_are_formatted() {
    let output = TestDir::new().run(&format!("rankfile fmt --check '{ROOT}/rules'"));
    assert_eq!(output.status, 0, "{}", output.stderr);
}

#[test]
fn a_checkout_on_windows_keeps_its_line_feeds() {
    let mut dir = TestDir::new();
    dir.file("a.rules", "value a = 1\n")
        .run(&format!("cp '{ROOT}/.gitattributes' . && git init -q && git add -A"));
    let output = dir.run("rm a.rules && git -c core.autocrlf=true checkout-index -a && cat a.rules");
    assert_eq!(output.stdout, "value a = 1\n");
}

fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let all = paths.into_iter().flat_map(|path| if path.is_dir() { rule_files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|it| it == "rules")).collect()
}

/// Rewrites each run of spaces, line break and keyword outside strings, comments and the rows of tables.
fn mangle(text: &str, bytes: &[u8], change: impl Fn(&str, u8) -> String) -> String {
    static PIECES: LazyLock<Regex> = LazyLock::new(|| {
        let kept = r##"(?m)"(?:[^"\\]|\\.)*"|#.*|^[^"#\n]*\|.*"##;
        Regex::new(&format!(r"{kept}|(, +|\n| +|\b(?:gives|unless|when|amend|expect|and|where) )")).unwrap()
    });
    let mut bytes = bytes.iter().cycle();
    let piece = |found: &Captures<'_>| match found.get(1) {
        Some(piece) => change(piece.as_str(), *bytes.next().unwrap()),
        None => found[0].to_owned(),
    };
    PIECES.replace_all(text, piece).into_owned()
}

fn run_fmt(dir: &mut TestDir, text: &str) -> String {
    let output = dir.unrecorded_file("a.rules", text).run("rankfile fmt - < a.rules");
    assert_eq!(output.status, 0, "{}\n{text}", output.stderr);
    output.stdout
}

fn any_shipped_file() -> impl Strategy<Value = String> {
    prop::sample::select(rule_files(&Path::new(ROOT).join("rules")))
        .prop_map(|it| fs::read_to_string(it).unwrap())
}

/// Randomly adds a line break, blank lines or a comment.
fn vary_line_breaks(piece: &str, byte: u8) -> String {
    match byte % 8 {
        0 if piece != "\n" => format!("{piece}\n"),
        1 if piece.starts_with(',') => format!("{piece}# note {byte}\n"),
        2 if piece == "\n" => format!("\n\n\n# line {byte}\n"),
        _ => piece.to_owned(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 50, ..seeded_config(24) })]

    #[test]
    fn spaces_and_case_make_no_difference(text in any_shipped_file(), bytes in prop::collection::vec(any::<u8>(), 97)) {
        let respaced = mangle(&text, &bytes, |piece, byte| {
            let blank = ["", " ", "\t", "   ", "\u{a0}"][usize::from(byte) % 5];
            if piece == "\n" { format!("{blank}\r\n{blank}") } else { piece.to_uppercase() + blank }
        });
        let mut dir = TestDir::new();
        prop_assert_eq!(run_fmt(&mut dir, &respaced), run_fmt(&mut dir, &text));
    }

    #[test]
    fn a_second_run_changes_nothing(text in any_shipped_file(), bytes in prop::collection::vec(any::<u8>(), 97)) {
        let text = mangle(&text, &bytes, vary_line_breaks);
        let mut dir = TestDir::new();
        let once = run_fmt(&mut dir, &text);
        prop_assert_eq!(once.matches('#').count(), text.matches('#').count());
        prop_assert!(once.lines().all(|line| line.trim_end() == line));
        prop_assert_eq!(run_fmt(&mut dir, &once), once);
    }
}

#[test]
fn mangled_rules_keep_their_fingerprint() {
    let mut dir = TestDir::new();
    let rules = Path::new(ROOT).join("rules");
    let bytes: Vec<u8> = (0..=250).map(|step: u8| step.wrapping_mul(step) / 3).collect();
    for path in rule_files(&rules) {
        let text = mangle(&fs::read_to_string(&path).unwrap(), &bytes, vary_line_breaks);
        dir.unrecorded_file(&format!("copy/{}", path.strip_prefix(&rules).unwrap().display()), text);
    }
    assert_eq!(dir.run("rankfile fmt copy && rankfile fmt copy --check").stderr, "");
    for name in ["whfb4_faq", "whfb6_faq", "whfb8"] {
        let show = format!("rankfile show {name} sequence");
        assert_eq!(dir.json(&format!("RANKFILE_RULES=copy {show}"))["rules"], dir.json(&show)["rules"]);
    }
}
