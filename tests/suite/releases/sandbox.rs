//! A temporary copy of a release's files, in which `rankfile` is either this build or the release's own.

use std::path::Path;

use serde_json::Value;

use crate::support::{BINARY, CommandOutput, TestDir};

/// With the author and date fixed, the commit is the one that the lock file pins. The alias gives the repository
/// the same address in every temporary folder.
const PUBLISH_LEAGUE: &str = r#"
    set -e
    export GIT_CONFIG_NOSYSTEM=1
    export GIT_DIR="$HOME/hub/league" GIT_WORK_TREE="$PWD/league" GIT_INDEX_FILE="$HOME/index"
    export GIT_AUTHOR_NAME=League GIT_AUTHOR_EMAIL=league@example.org GIT_AUTHOR_DATE='1000000000 +0000'
    export GIT_COMMITTER_NAME=League GIT_COMMITTER_EMAIL=league@example.org GIT_COMMITTER_DATE='1000000000 +0000'
    printf '[url "file://%s/hub/"]\ninsteadOf = file:///hub/\n' "$HOME" >"$HOME/.gitconfig"
    mkdir -p "$GIT_DIR"
    git init -q --object-format=sha1
    git add -A
    git commit -qm Rules
    git tag v1"#;

pub struct Sandbox {
    dir: TestDir,
    /// Shell commands that come before each line.
    prelude: String,
}

impl Sandbox {
    /// Runs this build on the files of a release.
    pub fn new(release: &Path) -> Self {
        Self::with_binary(release, Path::new(BINARY))
    }

    pub fn with_binary(release: &Path, binary: &Path) -> Self {
        let mut dir = TestDir::new();
        let copied = dir.run(&format!("cp -R '{}/files' files", release.display()));
        assert_eq!(copied.status, 0, "{}", copied.stderr);
        let folder = binary.parent().unwrap().display();
        Self { dir, prelude: format!("cd files && export PATH='{folder}':\"$PATH\"") }
    }

    /// Makes `league/` the git repository that `cup/cup.rules` extends.
    pub fn publish_league(&mut self) {
        self.succeed(PUBLISH_LEAGUE);
    }

    pub fn write(&mut self, name: &str, text: &str) {
        self.dir.unrecorded_file(&format!("files/{name}"), text);
    }

    /// Runs a line of shell.
    pub fn run(&mut self, line: &str) -> CommandOutput {
        self.dir.run(&format!("{} || exit\n{line}", self.prelude))
    }

    /// Runs a line that must succeed, and returns its output.
    pub fn succeed(&mut self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status, 0, "{line}\n{}", output.stderr);
        output.stdout
    }

    /// Runs a command that must succeed, with `--format json`.
    pub fn json(&mut self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{line} --format json"))).unwrap()
    }
}
