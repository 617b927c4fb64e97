//! `commands.txt`: every command, flag and enumerated value. Each must still parse, if only as a hidden alias.

use std::path::Path;

use regex::Regex;

use super::check_each_release;
use super::manifest::{self, Manifest};
use super::sandbox::Sandbox;

const FILE: &str = "commands.txt";
const COMMENT: &str = "Each command, and the arguments that it takes. `1` stands for any value.";

#[test]
fn every_command_and_flag_is_still_accepted() {
    check_each_release(|release| {
        let (mut sandbox, mut broken) = (Sandbox::new(release), Vec::new());
        for (command, arguments) in manifest::read(&release.join(FILE)) {
            for argument in arguments {
                // An argument that is not accepted is reported before `--help` is reached.
                let output = sandbox.run(&format!("{command} {argument} --help"));
                if output.status != 0 {
                    let error = output.stderr.lines().next().unwrap_or_default();
                    broken.push(format!("`{command} {argument}` is refused: {error}"));
                }
            }
        }
        broken
    });
}

pub fn record(sandbox: &mut Sandbox, release: &Path) {
    let mut manifest = Manifest::new();
    record_command(sandbox, "rankfile", &mut manifest);
    manifest::write(&release.join(FILE), COMMENT, &manifest);
}

fn record_command(sandbox: &mut Sandbox, command: &str, manifest: &mut Manifest) {
    let help = sandbox.succeed(&format!("{command} --help"));
    manifest.insert(command.to_owned(), arguments(&help));
    let listed = help.split("\n\n").find(|section| section.starts_with("Commands:")).unwrap_or_default();
    for name in captures(r"(?m)^  (\w\S*)", listed).into_iter().filter(|name| *name != "help") {
        record_command(sandbox, &format!("{command} {name}"), manifest);
    }
}

/// Each spelling of each flag in a command's long help, with each value that it lists.
fn arguments(help: &str) -> Vec<String> {
    let headings = Regex::new(r"(?m)^ {2,6}(?:-|<|\[).*").unwrap();
    let mut arguments = Vec::new();
    for (heading, description) in headings.find_iter(help).zip(headings.split(help).skip(1)) {
        let mut values = captures(r"(?m)^ +- ([\w-]+)", description);
        values
            .extend(captures(r"\[possible values: (.*)\]", description).iter().flat_map(|it| it.split(", ")));
        let flags = captures(r" (--?[\w-]+)", heading.as_str());
        if flags.is_empty() {
            arguments.extend(values.iter().map(|value| value.to_string()));
        } else if values.is_empty() && heading.as_str().contains('<') {
            values.push("1");
        }
        for flag in flags {
            if values.is_empty() {
                arguments.push(flag.to_owned());
            }
            arguments.extend(values.iter().map(|value| format!("{flag} {value}")));
        }
    }
    arguments
}

fn captures<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}
