//! Runs the command in a folder of its own, and keeps a transcript that can be reviewed alone.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use proptest::test_runner::{Config, RngSeed};
use regex::Regex;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_rankfile");

/// A temporary folder that begins with a copy of `examples/`.
pub struct Desk {
    folder: TempDir,
    transcript: String,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy(&Path::new(ROOT).join("examples"), &folder.path().join("examples"));
        Self { folder, transcript: String::new() }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file, and shows it in the transcript.
    pub fn file(&mut self, name: &str, text: &str) -> &mut Self {
        self.transcript += &format!("── {name} ──\n{}\n\n", text.trim_matches('\n'));
        self.unshown(name, text.trim_start_matches('\n'))
    }

    /// Writes a file that is too large, or too odd, to show.
    pub fn unshown(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Runs a line of shell in which `rankfile` is the binary under test.
    pub fn run(&mut self, line: &str) -> Ran {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&path));
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.path()).env("PATH", std::env::join_paths(folders).unwrap());
        let done = shell
            .env("HOME", self.path())
            .env("NO_COLOR", "1")
            .env_remove("RANKFILE_RULES")
            .output()
            .unwrap();
        let here = self.path().canonicalize().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(here.to_str().unwrap(), "/desk");
        let ran = Ran {
            status: done.status.code().unwrap_or(-1),
            out: text(&done.stdout),
            err: text(&done.stderr),
        };
        let status = if ran.status == 0 { String::new() } else { format!("(exit status {})\n", ran.status) };
        self.transcript += &format!("$ {line}\n{}{}{status}\n", ran.err, ran.out);
        ran
    }

    /// Runs a command that must succeed, with `--format json`.
    pub fn json(&mut self, line: &str) -> serde_json::Value {
        let ran = self.run(&format!("{line} --format json"));
        assert_eq!(ran.status, 0, "{line}\n{}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// The files and commands so far, with what each printed.
    pub fn transcript(&self) -> String {
        steady(&self.transcript)
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target)
        } else {
            fs::copy(entry.path(), target).map(drop).unwrap()
        }
    }
}

/// Hides what any edit to the shipped rules would change: their line numbers, and fingerprints.
pub fn steady(text: &str) -> String {
    static CHANGES: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r"(\brules/[\w/-]+\.rules):\d+(:\d+)?", "$1:N"),
            (r"(?m)^(\[\d+\] +\S+) +", "$1  "),
            (r"\b[0-9a-f]{32,}\b", "HASH"),
            (r"(?m)(\(|  )[0-9a-f]{8}\b", "${1}########"),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
    });
    CHANGES
        .iter()
        .fold(text.to_owned(), |text, (pattern, with)| pattern.replace_all(&text, *with).into_owned())
}

/// The shipped rulesets and cookbook packs, as `list` gives them.
pub fn shipped() -> Vec<serde_json::Value> {
    let list = Desk::new().json("rankfile list");
    ["rulesets", "cookbook"].iter().flat_map(|key| list[key].as_array().unwrap().clone()).collect()
}

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
