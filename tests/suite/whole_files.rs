//! A full disk or Ctrl-C leaves no half file, and no temporary one.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::fetch::{fetch_with_git_prelude, league_dir};
use crate::support::{BINARY, TestDir};

const SIGINT: i32 = 2;

#[test]
fn a_failed_write_leaves_nothing_in_the_way() {
    let mut dir = league_dir();
    dir.file("old.rules", "ruleset old extends \"small.rules\"\nbonus  prize=1")
        .file("new.rules", "ruleset new extends \"small.rules\"\nbonus prize = 2")
        .run("rankfile new small --extends core && rankfile fetch club.rules");
    for command in [
        "new mine",
        "new game --extends core",
        "diff old.rules new.rules --tries 20 --save found.toml",
        "bundle old.rules -o one.rules",
        "book club.rules -o club.html",
        "fmt old.rules",
    ] {
        let listing = "find . -type f -exec cksum {} + | sort";
        let before = dir.run(listing).stdout;
        // As on a full disk, a file can be created but not written to.
        let output = dir.run(&format!("trap '' XFSZ; ulimit -f 0; rankfile {command}"));
        assert!(output.status == 1 && output.stderr.contains("cannot write"), "{command}: {}", output.stderr);
        assert_eq!(dir.run(listing).stdout, before, "{command}");
        assert_eq!(dir.run(&format!("rankfile {command}")).status, 0, "{command}");
    }
}

#[test]
fn a_new_game_has_both_its_files_or_neither() {
    let mut dir = TestDir::new();
    // The rules' name fits in the 255 bytes that a file's name may have, and the combat's does not.
    let output = dir.run(&format!("rankfile new {} --extends core", "é".repeat(124)));
    assert!(output.status == 1 && output.stderr.contains("cannot write"), "{}", output.stderr);
    assert_eq!(dir.run("ls -A").stdout, "examples\n");
}

#[test]
fn a_new_file_has_the_usual_permissions() {
    let output = TestDir::new().run("umask 027; rankfile new club >/dev/null; ls -l club.rules | cut -c1-10");
    assert_eq!(output.stdout, "-rw-r-----\n");
}

#[test]
fn ctrl_c_stops_fmt_between_files() {
    const FILES: usize = 1000;
    let (untidy, tidy) = ("value  a=1", "value a = 1\n");
    for _ in 0..5 {
        let mut dir = TestDir::new();
        for number in 0..FILES {
            dir.unrecorded_file(&format!("pack/{number:04}.rules"), untidy);
        }
        let pack = dir.path().join("pack");
        let mut fmt = dir.command(BINARY).args(["fmt", "pack"]).stdout(Stdio::null()).spawn().unwrap();
        let has_begun = "until grep -q 'a = 1' pack/0000.rules; do :; done";
        dir.run(&format!("{has_begun}; kill -INT {}", fmt.id()));
        let status = fmt.wait().unwrap();
        // On a busy machine it may finish first.
        assert!(status.signal() == Some(SIGINT) || status.success(), "{status}");
        let texts: Vec<String> = fs::read_dir(pack)
            .unwrap()
            .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
            .collect();
        assert_eq!(texts.len(), FILES);
        assert!(texts.iter().all(|text| text == untidy || text == tidy));
    }
}

#[test]
fn ctrl_c_stops_fetch_and_removes_its_repository() {
    for step in ["ls-remote", "fetch", "cat-file"] {
        let mut dir = league_dir();
        // A terminal sends the signal to both rankfile and git.
        let prelude =
            format!("case \"$*\" in *' {step} '*) echo >> \"$HOME/runs\"; kill -INT $PPID $$;; esac");
        let output = fetch_with_git_prelude(&mut dir, &prelude);
        assert_eq!((output.status, output.stderr.trim()), (128 + SIGINT, ""), "{step}");
        assert_eq!(dir.run("ls -A tmp; ls -d club.lock .rankfile; cat runs").stdout, "\n", "{step}");
    }
}
