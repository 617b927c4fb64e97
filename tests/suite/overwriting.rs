//! No command overwrites a file that a person wrote.

use std::fs;

use crate::support::{ROOT, TestDir};

const COMMANDS: [(&str, &str); 3] =
    [("book club.rules", "out.html"), ("book club.rules", "out.md"), ("bundle club.rules", "out.rules")];

fn club_dir(points: u32) -> TestDir {
    let mut dir = TestDir::new();
    dir.file("club.rules", &format!("ruleset club bonus luck = {points}"));
    dir
}

#[test]
fn a_file_that_a_person_wrote_or_edited_is_kept() {
    for (command, name) in COMMANDS {
        let mut dir = club_dir(1);
        dir.run(&format!("rankfile {command} -o {name}"));
        let written = fs::read_to_string(dir.path().join(name)).unwrap();
        for text in
            ["ruleset mine\n".to_owned(), written.replace("uck", "ock"), format!("{written}My note\n")]
        {
            assert_ne!(text, written);
            let output = dir.unrecorded_file(name, &text).run(&format!("rankfile {command} -o {name}"));
            assert!(output.status == 1 && output.stderr.contains("` left it"), "{command}");
            assert_eq!(fs::read_to_string(dir.path().join(name)).unwrap(), text);
        }
    }
}

#[test]
fn a_file_that_is_empty_or_unedited_is_replaced() {
    let released =
        fs::read_to_string(format!("{ROOT}/tests/releases/1736b08/files/cup-bundle.rules")).unwrap();
    for (command, name) in COMMANDS {
        let [old, new] = [1, 2].map(|points| {
            let mut dir = club_dir(points);
            dir.run(&format!("rankfile {command} -o {name}"));
            fs::read_to_string(dir.path().join(name)).unwrap()
        });
        let released = command.starts_with("bundle").then(|| released.clone());
        for text in [String::new(), old.replace('\n', "\r\n"), old].into_iter().chain(released) {
            let mut dir = club_dir(2);
            let output = dir.unrecorded_file(name, text).run(&format!("rankfile {command} -o {name}"));
            assert_eq!((output.status, output.stderr.as_str()), (0, ""));
            assert_eq!(fs::read_to_string(dir.path().join(name)).unwrap(), new);
        }
    }
}

#[test]
fn a_book_does_not_replace_a_bundle_or_pass_for_a_pdf() {
    let mut dir = club_dir(1);
    dir.run("rankfile bundle club.rules -o season.rules");
    dir.run("rankfile book club.rules -o season.rules");
    dir.run("rankfile book club.rules -o season.pdf");
    insta::assert_snapshot!(dir.transcript());
}
