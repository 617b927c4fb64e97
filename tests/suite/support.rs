//! Runs the binary in a temporary folder, and records its input and output as a transcript for snapshots.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use regex::Regex;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_rankfile");

/// A temporary folder that starts with a copy of `examples/`, and a transcript of what is done in it.
pub struct TestDir {
    folder: TempDir,
    transcript: String,
}

pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TestDir {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy_dir(&Path::new(ROOT).join("examples"), &folder.path().join("examples"));
        Self { folder, transcript: String::new() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file, and records it in the transcript.
    pub fn file(&mut self, name: &str, text: &str) -> &mut Self {
        self.transcript += &format!("── {name} ──\n{}\n\n", text.trim_matches('\n'));
        self.unrecorded_file(name, text.trim_start_matches('\n'))
    }

    /// Writes a file without recording it in the transcript.
    pub fn unrecorded_file(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Prepares to run a program in this folder, cut off from the developer's own settings and repository.
    pub fn command(&self, program: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        // In a git hook, `GIT_DIR` and others point at the developer's repository.
        for (name, _) in std::env::vars_os() {
            if ["GIT_", "XDG_", "RANKFILE_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.current_dir(self.path()).env("PATH", std::env::join_paths(folders).unwrap());
        command.env("HOME", self.path()).env("GIT_CONFIG_NOSYSTEM", "1").env("NO_COLOR", "1");
        command
    }

    /// Runs a line of shell in which `rankfile` is the binary under test.
    pub fn run(&mut self, line: &str) -> CommandOutput {
        let raw = self.command("sh").args(["-c", line]).output().unwrap();
        let root = self.path().canonicalize().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(root.to_str().unwrap(), "/desk");
        let output = CommandOutput {
            status: raw.status.code().unwrap_or(-1),
            stdout: text(&raw.stdout),
            stderr: text(&raw.stderr),
        };
        let status =
            if output.status == 0 { String::new() } else { format!("(exit status {})\n", output.status) };
        self.transcript += &format!("$ {line}\n{}{}{status}\n", output.stderr, output.stdout);
        output
    }

    /// Runs a command that must succeed, with `--format json`.
    pub fn json(&mut self, line: &str) -> serde_json::Value {
        let output = self.run(&format!("{line} --format json"));
        assert_eq!(output.status, 0, "{line}\n{}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// The files and commands so far, with what each printed.
    pub fn transcript(&self) -> String {
        redact(&self.transcript)
    }
}

fn copy_dir(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_dir(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Masks line numbers in the shipped rules, and fingerprints, so that snapshots survive edits to those rules.
pub fn redact(text: &str) -> String {
    static REDACTIONS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (r"(\brules/[\w/-]+\.rules):\d+(:\d+)?", "$1:N"),
            (r"(?m)^(\[\d+\] +\S+) +", "$1  "),
            (r"\b[0-9a-f]{32,}\b", "HASH"),
            (r"(edited since\. )[0-9a-f]+", "${1}HASH"),
            (r"(?m)(\(|  )[0-9a-f]{8}\b", "${1}########"),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
    });
    REDACTIONS
        .iter()
        .fold(text.to_owned(), |text, (pattern, with)| pattern.replace_all(&text, *with).into_owned())
}

/// The shipped rulesets and cookbook packs, as `list` gives them.
pub fn shipped_rulesets() -> Vec<serde_json::Value> {
    let list = TestDir::new().json("rankfile list");
    ["rulesets", "cookbook"].iter().flat_map(|key| list[key].as_array().unwrap().clone()).collect()
}

/// A proptest configuration with a fixed seed, so that every run tries the same cases.
pub fn seeded_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
