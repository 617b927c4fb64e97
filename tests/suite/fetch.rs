//! Git sources, against real repositories in the test's temporary folder.

use std::fs;

use crate::support::{CommandOutput, TestDir};

const LEAGUE: &str = "ruleset league\ninclude \"parts/prize.rules\"\n";
const CLUB: &str = "ruleset club\nextends \"league.rules\" from \"file:///hub/league\" at \"v1\"\n";
const SHOW_PRIZE: &str = "rankfile show club.rules prize | grep -m1 -o 'gives.*'";

/// A folder in which `file:///hub/league` is a repository tagged `v1`, and `club.rules` extends it.
pub fn league_dir() -> TestDir {
    let mut dir = TestDir::new();
    // The alias keeps the temporary folder's name out of messages.
    let hub = dir.path().join("hub").display().to_string();
    let user = "[user]\nname = Organiser\nemail = organiser@example.org\n";
    dir.unrecorded_file(".gitconfig", format!("{user}[url \"file://{hub}/\"]\ninsteadOf = file:///hub/\n"));
    dir.file("hub/league/league.rules", LEAGUE).file("hub/league/parts/prize.rules", "bonus prize = 1");
    publish(&mut dir, "league", "v1");
    dir.file("club.rules", CLUB);
    dir
}

fn publish(dir: &mut TestDir, repository: &str, tag: &str) {
    let line =
        format!("cd hub/{repository} && git init -q && git add -A && git commit -qm . && git tag -f {tag}");
    assert_eq!(dir.run(&format!("{line} >/dev/null")).status, 0);
}

fn move_the_tag(dir: &mut TestDir) {
    publish(dir.file("hub/league/parts/prize.rules", "bonus prize = 2"), "league", "v1");
}

fn prize_clause(dir: &mut TestDir) -> String {
    dir.run(SHOW_PRIZE).stdout.trim().to_owned()
}

fn read_lock(dir: &TestDir) -> String {
    fs::read_to_string(dir.path().join("club.lock")).unwrap()
}

#[track_caller]
fn assert_refused(output: CommandOutput, expected: &str) {
    let message = output.stderr.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(output.status == 1 && message.contains(expected), "{}", output.stderr);
}

#[test]
fn a_pin_holds_until_it_is_updated() {
    let mut dir = league_dir();
    dir.run("rankfile check club.rules");
    dir.run("rankfile fetch club.rules && cat club.lock");
    dir.run("rankfile show club.rules prize");
    move_the_tag(&mut dir);
    dir.run("rankfile fetch club.rules");
    assert_eq!(prize_clause(&mut dir), "gives 1");
    dir.run("rm -r .rankfile && rankfile check club.rules");
    dir.run("rankfile fetch club.rules");
    assert_eq!(prize_clause(&mut dir), "gives 1");
    dir.run("rankfile fetch club.rules --update --format json");
    assert_eq!(prize_clause(&mut dir), "gives 2");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn nothing_needs_git_once_it_is_fetched() {
    let mut dir = league_dir();
    dir.file("night/tuesday.rules", "ruleset tuesday extends \"../club.rules\"");
    dir.run("rankfile fetch night/tuesday.rules && rm -rf hub");
    let offline = "r=$(command -v rankfile); PATH=/nowhere;";
    for command in ["check night/tuesday.rules", "fetch club.rules", "new other --extends club.rules"] {
        assert_eq!(dir.run(&format!("{offline} $r {command}")).status, 0, "{command}");
    }
    assert_refused(dir.run(&format!("{offline} $r fetch club.rules --update")), "git is not installed");
}

#[test]
fn a_commit_may_be_named_whole_or_in_part() {
    let mut dir = league_dir();
    let commit = dir.run("git -C hub/league rev-parse HEAD").stdout;
    move_the_tag(&mut dir);
    for name in [commit.trim(), &commit[..9]] {
        assert_eq!(
            dir.file("club.rules", &CLUB.replace("v1", name)).run("rankfile fetch club.rules").status,
            0
        );
        assert_eq!(prize_clause(&mut dir), "gives 1");
        assert_eq!(read_lock(&dir).matches("[[source]]").count(), 1, "the old pin is dropped");
    }
}

#[test]
fn untidy_files_have_the_same_pin() {
    let mut dir = league_dir();
    let content =
        |dir: &mut TestDir| dir.json("rankfile fetch club.rules --update")["locks"][0]["sources"][0].clone();
    let clean = content(&mut dir);
    dir.unrecorded_file(
        "hub/league/league.rules",
        "\u{feff}ruleset\tleague  \r\n\tinclude \"parts/prize.rules\"",
    );
    publish(&mut dir, "league", "v1");
    let untidy = content(&mut dir);
    assert!(clean["content"] == untidy["content"] && clean["commit"] != untidy["commit"]);
    dir.unrecorded_file("club.lock", format!("\u{feff}{}", read_lock(&dir).replace('\n', " \r\n")));
    assert_eq!(prize_clause(&mut dir), "gives 1");
}

#[test]
fn a_wrong_pin_is_refused() {
    let mut dir = league_dir();
    dir.run("rankfile fetch club.rules && cp club.lock good");
    dir.run("for f in .rankfile/*; do sed 's/= 1/= 9/' $f > x && mv x $f; done; rankfile check club.rules");
    dir.run("rankfile fetch club.rules");
    assert_eq!(prize_clause(&mut dir), "gives 1");
    let edits = [
        "s/sha256:/sha256:0/".to_owned(),
        format!("s/^commit.*/commit = \"{}\"/", "1".repeat(40)),
        "s|^commit.*|commit = \"../../good\"|".to_owned(),
        "s/^content.*//".to_owned(),
        "s/format = 1/format = 2/".to_owned(),
    ];
    for edit in edits {
        assert_eq!(
            dir.run(&format!("sed '{edit}' good > club.lock; rankfile show club.rules 2>/dev/null")).status,
            1
        );
        let before = read_lock(&dir);
        assert_eq!(dir.run("rankfile fetch club.rules").status, 1);
        assert_eq!(read_lock(&dir), before);
    }
    dir.run("rankfile fetch club.rules --update && cmp club.lock good");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_failed_fetch_leaves_the_lock_whole() {
    let mut dir = league_dir();
    dir.run("rankfile fetch club.rules");
    let before = read_lock(&dir);
    move_the_tag(&mut dir);
    let more = |source: &str| format!("{CLUB}extends {source}");
    for (source, expected) in [
        (r#""a.rules" from "file:///hub/nothing" at "v1""#, "git cannot reach the repository"),
        (r#""league.rules" from "file:///hub/league" at "v2""#, "did you mean `v1`?"),
        (r#""league.rules" from "file:///hub/league" at "abcdef1""#, "no tag or commit `abcdef1`"),
        (r#""leage.rules" from "file:///hub/league" at "v1""#, "did you mean `league.rules`?"),
        (r#""league.rules" from "file:///hub/league""#, "name a tag or a commit"),
    ] {
        assert_refused(
            dir.file("club.rules", &more(source)).run("rankfile fetch club.rules --update"),
            expected,
        );
        assert_eq!(read_lock(&dir), before);
    }
    // First git is killed during the fetch. Then both git and rankfile are.
    let git = dir.file("club.rules", CLUB).run("command -v git").stdout;
    for (victims, status) in [("$$", 1), ("$PPID $$", 137)] {
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *' fetch '*) kill -9 {victims};; esac\nexec {} \"$@\"",
            git.trim()
        );
        let line =
            "chmod +x bin/git; TMPDIR=$PWD PATH=$PWD/bin:$PATH rankfile fetch club.rules --update; exit $?";
        let output = dir.file("bin/git", &script).run(line);
        assert!(
            output.status == status && (status != 1 || output.stderr.contains("git stopped")),
            "{}",
            output.stderr
        );
        assert_eq!((read_lock(&dir), prize_clause(&mut dir)), (before.clone(), "gives 1".to_owned()));
    }
}

#[test]
fn only_safe_addresses_reach_git() {
    let mut dir = TestDir::new();
    // The real git is not on the PATH, so nothing here can be contacted.
    dir.file("bin/git", "#!/bin/sh\necho \"$GIT_ALLOW_PROTOCOL\" > \"$HOME/ran\"; exit 1")
        .run("chmod +x bin/git");
    let mut protocols = |address: &str, revision: &str| {
        dir.file(
            "club.rules",
            &format!("ruleset club extends \"a.rules\" from \"{address}\" at \"{revision}\""),
        );
        let output = dir.run("rm -f ran; r=$(command -v rankfile); PATH=$PWD/bin $r fetch club.rules");
        assert_eq!(output.status, 1);
        fs::read_to_string(dir.path().join("ran")).map_err(|_| output.stderr)
    };
    for address in [
        "http://example.invalid/a.git",
        "git://example.invalid/a.git",
        "ext::sh -c true",
        "--upload-pack=true",
        "ssh://-oProxyCommand=true/a",
        "ssh://me@-host/a",
        "me@example.invalid:-a",
        "helper::me@example.invalid:a",
        "file://example.invalid/a",
        "../league",
        "/league",
        "",
    ] {
        assert!(
            protocols(address, "v1").unwrap_err().contains("must be an https, ssh or file one"),
            "{address}"
        );
    }
    for revision in ["--all", "a..b", "v1:refs/x", "HEAD^{tree}", "v1@{1}", "v 1", "*", ""] {
        assert!(
            protocols("file:///hub/a", revision).unwrap_err().contains("a tag or a commit"),
            "{revision}"
        );
    }
    for address in
        ["https://example.invalid/~me/a.git", "ssh://me@example.invalid:22/a", "me@example.invalid:a.git"]
    {
        assert_eq!(protocols(address, "v1.2").as_deref(), Ok("https:ssh\n"));
    }
}

#[test]
fn a_fetched_pack_stays_in_its_tree() {
    let mut dir = league_dir();
    dir.file("hub/secret.rules", "bonus secret = 1")
        .run("ln -s ../secret.rules hub/league/link.rules; ln -s .. hub/league/up");
    for line in [
        r#"include "../secret.rules""#,
        r#"include "link.rules""#,
        r#"include "up/secret.rules""#,
        r#"extends "a.rules" from "file:///hub/private" at "v1""#,
    ] {
        publish(dir.file("hub/league/league.rules", &format!("ruleset league\n{line}")), "league", "v1");
        assert_eq!(dir.run("rankfile fetch club.rules").status, 1);
    }
    assert!(!dir.path().join("club.lock").exists());
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn no_hook_runs() {
    let mut dir = league_dir();
    dir.file("hooks/reference-transaction", "#!/bin/sh\ntouch \"$HOME/hooked\"");
    let commit = dir.run("chmod +x hooks/*; git config --global core.hooksPath $PWD/hooks; git -C hub/league rev-parse --short HEAD");
    assert_eq!(
        dir.file("club.rules", &CLUB.replace("v1", commit.stdout.trim()))
            .run("rankfile fetch club.rules")
            .status,
        0
    );
    assert!(!dir.path().join("hooked").exists());

    dir.run("git -C hub/league tag hooks-work");
    assert!(dir.path().join("hooked").exists(), "git itself must run the hook, or this test shows nothing");
}

#[test]
fn the_sources_of_a_fetched_pack_keep_its_own_pins() {
    let mut dir = league_dir();
    dir.file("hub/league/cup.rules", &CLUB.replace("club", "cup")).run("rankfile fetch hub/league/cup.rules");
    publish(&mut dir, "league", "cup");
    move_the_tag(&mut dir);
    let cup = "ruleset club\nextends \"cup.rules\" from \"file:///hub/league\" at \"cup\"\n";
    dir.file("club.rules", cup).run("rankfile fetch club.rules --update");
    assert_eq!(prize_clause(&mut dir), "gives 1");
    dir.file(
        "club.rules",
        &cup.replace("club\n", "club\nextends \"league.rules\" from \"file:///hub/league\" at \"v1\"\n"),
    );
    dir.run("rankfile fetch club.rules --update");
    assert_eq!(prize_clause(&mut dir), "gives 2");
    insta::assert_snapshot!(dir.transcript());
}

/// Fetches `club.rules` through a git that first runs some lines of shell.
pub fn fetch_with_git_prelude(dir: &mut TestDir, prelude: &str) -> CommandOutput {
    let git = dir.run("command -v git").stdout;
    dir.unrecorded_file("bin/git", format!("#!/bin/sh\n{prelude}\nexec {} \"$@\"", git.trim()));
    dir.run("chmod +x bin/git; mkdir -p tmp; TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH rankfile fetch club.rules; exit $?")
}

#[test]
fn an_annotated_tag_may_be_named_by_its_hash() {
    let mut dir = league_dir();
    let hashes = dir.run("cd hub/league && git tag -am . v2 && git rev-parse v2 HEAD").stdout;
    let (tag, commit) = hashes.trim().split_once('\n').unwrap();
    let fetched = dir.file("club.rules", &CLUB.replace("v1", tag)).json("rankfile fetch club.rules");
    assert_eq!(fetched["locks"][0]["sources"][0]["commit"], commit);
    assert_eq!(prize_clause(&mut dir), "gives 1");
    let restored = dir.json("rm -r .rankfile; rankfile fetch club.rules");
    assert_eq!(restored["locks"][0]["sources"][0]["status"], "restored");
    dir.unrecorded_file("club.lock", read_lock(&dir).replace("annotated_tag = true", ""));
    assert_refused(dir.run("rankfile check club.rules"), "does not name its one commit");
}

#[test]
fn a_published_pin_cannot_redirect_a_hash() {
    let mut dir = league_dir();
    let first = dir.run("git -C hub/league tag old && git -C hub/league rev-parse HEAD").stdout;
    move_the_tag(&mut dir);
    dir.run("rankfile fetch club.rules");
    let false_pin = read_lock(&dir).replace("\"v1\"", &format!("\"{}\"\nannotated_tag = true", first.trim()));
    dir.file("hub/league/cup.lock", &false_pin);
    publish(
        dir.file("hub/league/cup.rules", &CLUB.replace("club", "cup").replace("v1", first.trim())),
        "league",
        "cup",
    );
    dir.file("club.rules", &CLUB.replace("league.rules", "cup.rules").replace("v1", "cup"));
    assert_refused(dir.run("rankfile fetch club.rules"), "the commit does not hold what");
}

#[test]
fn a_tag_may_have_any_name_that_git_allows() {
    let mut dir = league_dir();
    for tag in ["league@1.0.0", "@county/league@1.0.0", "_spring(2026)#2", "été=1,5"] {
        publish(dir.file("hub/league/notes", tag), "league", &format!("'{tag}'"));
        dir.file("club.rules", &CLUB.replace("v1", tag));
        let output = dir.run("rankfile fetch club.rules && rankfile bundle club.rules -o one.rules");
        assert!(output.stdout.contains(&format!("league@{tag}/parts/prize.rules")), "{}", output.stderr);
    }
}

#[test]
fn the_complaint_of_ssh_is_quoted() {
    let mut dir = TestDir::new();
    // This stands in for ssh, so nothing is contacted.
    dir.file("ssh", "#!/bin/sh\necho 'me@example.invalid: Permission denied (publickey).' >&2; exit 255")
        .file("club.rules", &CLUB.replace("file:///hub/", "me@example.invalid:"));
    dir.run("chmod +x ssh; GIT_SSH=$PWD/ssh rankfile fetch club.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_host_that_only_serves_files_will_do() {
    let mut dir = league_dir();
    let refusal = "fatal: dumb http transport does not support shallow capabilities";
    let prelude = format!("case \"$*\" in *--depth*) echo '{refusal}' >&2; exit 128;; esac");
    assert_eq!(fetch_with_git_prelude(&mut dir, &prelude).stderr, "");
    assert_eq!(prize_clause(&mut dir), "gives 1");
}

#[test]
fn an_old_git_will_do() {
    let mut dir = league_dir();
    let refuse = |option: &str| {
        let refusal = format!("error: unknown option {option}\\nusage: git init\\n\\n");
        format!("case \"$*\" in *--{option}*) printf '{refusal}' >&2; exit 129;; esac")
    };
    let output = fetch_with_git_prelude(&mut dir, &refuse("bare"));
    assert_refused(output, "git says: unknown option bare nothing has been changed");
    dir.run("rm bin/git");
    assert_eq!(fetch_with_git_prelude(&mut dir, &refuse("object-format")).stderr, "");
    assert_eq!(prize_clause(&mut dir), "gives 1");
}

#[test]
fn either_hash_function_will_do_whatever_the_default() {
    for (used, default, digits) in [("sha256", "sha1", 64), ("sha1", "sha256", 40)] {
        let mut dir = league_dir();
        dir.run(&format!("rm -rf hub/league/.git; git init -q --object-format={used} hub/league"));
        publish(&mut dir, "league", "v1");
        let fetched = dir.json(&format!("GIT_DEFAULT_HASH={default} rankfile fetch club.rules"));
        assert_eq!(fetched["locks"][0]["sources"][0]["commit"].as_str().unwrap().len(), digits);
    }
}

#[test]
fn repositories_with_one_name_can_be_bundled() {
    let mut dir = league_dir();
    // Their index files are the same, but lead to different prizes.
    for (repository, name) in [("league", "league"), ("north/league", "north")] {
        dir.file(
            &format!("hub/{repository}/league.rules"),
            &format!("ruleset {name} include \"index.rules\""),
        )
        .file(&format!("hub/{repository}/index.rules"), "include \"parts/prize.rules\"");
    }
    publish(&mut dir, "league", "v1");
    publish(dir.file("hub/north/league/parts/prize.rules", "bonus north_prize = 2"), "north/league", "v1");
    let north = "extends \"league.rules\" from \"file:///hub/north/league\" at \"v1\"";
    dir.file("club.rules", &format!("{CLUB}{north}"));
    dir.run("rankfile fetch club.rules && rankfile bundle club.rules -o one.rules && rankfile bundle one.rules -o two.rules");
    for bundle in ["one", "two"] {
        let shown = dir.run(&format!("rankfile show {bundle}.rules bonus | grep -o 'gives.*' | sort"));
        assert_eq!(shown.stdout, "gives 1\ngives 2\n", "{}", dir.transcript());
    }
}

#[test]
fn a_file_that_is_left_out_says_why() {
    let mut dir = league_dir();
    dir.unrecorded_file("hub/league/latin.rules", b"ruleset latin \"R\xe8gles\"")
        .unrecorded_file("hub/league/big.rules", "#".repeat(3 << 20));
    publish(&mut dir, "league", "v1");
    let cases = [
        ("latin.rules", "it is not plain UTF-8 text"),
        ("big.rules", "it is larger than the limit of 2 MiB"),
    ];
    for (file, reason) in cases {
        dir.file("club.rules", &CLUB.replace("league.rules", file));
        assert_refused(dir.run("rankfile fetch club.rules"), reason);
    }
    assert_eq!(dir.file("club.rules", CLUB).run("rankfile fetch club.rules").status, 0);
    for (file, reason) in cases {
        dir.file("club.rules", &CLUB.replace("league.rules", file));
        for command in ["check club.rules", "fetch club.rules", "book club.rules"] {
            assert_refused(dir.run(&format!("rankfile {command}")), reason);
        }
    }
}

#[test]
fn the_tests_may_be_run_from_a_git_hook() {
    let mut dir = TestDir::new();
    let tests = std::env::current_exe().unwrap();
    let hook = "GIT_DIR=$PWD/mine/.git GIT_INDEX_FILE=$PWD/mine/.git/index";
    let test = "--exact fetch::a_commit_may_be_named_whole_or_in_part";
    let output = dir.run(&format!("git init -q mine && {hook} '{}' {test}", tests.display()));
    assert!(output.stdout.contains("ok. 1 passed"), "{}", output.stdout);
    assert_eq!(dir.run("git -C mine rev-list --all --count; git -C mine ls-files").stdout, "0\n");
}
