//! Runs git, to read one commit's rule files. Nothing is checked out, so no hook or filter runs.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::disk::plainly;
use crate::diagnostic::Source;
use crate::diagnostic::words::suggestion_or_list;
use crate::limits;
use crate::load::remote::LOCAL;
use crate::share::lock::{Files, is_commit};

/// What would lead git into the repository that the command was run from, as it is in a hook.
const ELSEWHERE: [&str; 7] = [
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
];

/// A repository, and an empty one to fetch it into. Errors are a few words, with advice on further lines.
pub struct Repository<'a> {
    address: &'a str,
    scratch: TempDir,
    /// Its tags and branches, each by its full name.
    references: Vec<String>,
}

impl<'a> Repository<'a> {
    pub fn open(address: &'a str) -> Result<Self, String> {
        let scratch =
            TempDir::new().map_err(|error| format!("there is no room to work: {}", plainly(&error)))?;
        let mut repository = Self { address, scratch, references: Vec::new() };
        let listing = repository
            .text(&["ls-remote", "--refs", "--tags", "--heads", "--", address])?
            .map_err(|said| {
                format!("git cannot reach the repository\ncheck its address and your connection{said}")
            })?;
        repository.references =
            listing.lines().filter_map(|line| Some(line.split_once('\t')?.1.to_owned())).collect();
        let format =
            if listing.find('\t') == Some(64) { "--object-format=sha256" } else { "--object-format=sha1" };
        repository.text(&["init", "--bare", "--template=", format])?.map_err(interrupted)?;
        Ok(repository)
    }

    /// Fetches a tag, branch or commit, and gives the commit's whole name if there is one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, String> {
        let fetch =
            |what: &[&str]| self.text(&[&["fetch", "--no-tags", "--no-recurse-submodules"], what].concat());
        let named = [format!("refs/tags/{revision}"), format!("refs/heads/{revision}")];
        let found = match named.iter().find(|name| !is_commit(revision) && self.references.contains(name)) {
            Some(name) => {
                fetch(&["--depth=1", "--", self.address, name])?.map(|_| "FETCH_HEAD").map_err(interrupted)?
            }
            None if !revision.bytes().all(|byte| byte.is_ascii_hexdigit()) => return Ok(None),
            None => {
                // A server may refuse to give a commit by its name alone, and none knows one by a part of it.
                if !is_commit(revision) || fetch(&["--depth=1", "--", self.address, revision])?.is_err() {
                    fetch(&[
                        "--",
                        self.address,
                        "refs/tags/*:refs/all/tags/*",
                        "refs/heads/*:refs/all/heads/*",
                    ])?
                    .map_err(interrupted)?;
                }
                revision
            }
        };
        let commit = self.text(&["rev-parse", "--verify", &format!("{found}^{{commit}}")])?;
        Ok(commit.ok().map(|commit| commit.trim().to_owned()))
    }

    /// Advice for a tag that is not there.
    pub fn near(&self, revision: &str) -> String {
        let tags: Vec<&str> =
            self.references.iter().filter_map(|name| name.strip_prefix("refs/tags/")).collect();
        suggestion_or_list(revision, &tags, "its tags are").unwrap_or_else(|| "it has no tags".to_owned())
    }

    /// The plain text files of a commit that are rule files or lock files. No symbolic link is one.
    pub fn files(&self, commit: &str) -> Result<Files, String> {
        let listing = self.text(&["ls-tree", "-r", "-z", "--long", commit])?.map_err(interrupted)?;
        let mut wanted = Vec::new();
        for (about, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            if let ["100644" | "100755", "blob", object, size] =
                about.split_whitespace().collect::<Vec<_>>()[..]
                && [".rules", ".lock"].iter().any(|ending| path.to_lowercase().ends_with(ending))
            {
                wanted.extend(
                    size.parse()
                        .ok()
                        .filter(|size| *size <= limits::RULE_BYTES)
                        .map(|size| (path, object, size)),
                );
            }
        }
        let (files, bytes) = (limits::FETCHED_FILES, limits::FETCHED_BYTES);
        if wanted.len() > files || wanted.iter().map(|(.., size)| size).sum::<usize>() > bytes {
            return Err(format!(
                "the limit for a repository is {files} rule files, of {} MiB in all",
                bytes >> 20
            ));
        }
        let mut files = Files::new();
        for (path, object, _) in wanted {
            let bytes = self.run(&["cat-file", "blob", object])?.map_err(interrupted)?;
            files.extend(
                Source::from_bytes(path, &bytes).map(|file| (path.to_owned(), file.text().to_owned())),
            );
        }
        Ok(files)
    }

    fn text(&self, arguments: &[&str]) -> Result<Result<String, String>, String> {
        Ok(self.run(arguments)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// The outer error is that git did not start. The inner is a line with what it said as it failed.
    fn run(&self, arguments: &[&str]) -> Result<Result<Vec<u8>, String>, String> {
        let mut git = Command::new("git");
        git.args(["-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "-c", "maintenance.auto=false"])
            .args(arguments);
        git.current_dir(self.scratch.path())
            .env("GIT_DIR", self.scratch.path())
            .env("GIT_TERMINAL_PROMPT", "0");
        git.env("GIT_ALLOW_PROTOCOL", if self.address.starts_with(LOCAL) { "file" } else { "https:ssh" });
        for name in ELSEWHERE {
            git.env_remove(name);
        }
        let done = git.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                "git is not installed\ninstall it, or ask the pack's author for a bundle".to_owned()
            }
            _ => format!("git cannot be run: {}", plainly(&error)),
        })?;
        let said = String::from_utf8_lossy(&done.stderr);
        let reason = said.lines().find(|line| line.starts_with("fatal:")).or(said.lines().last());
        let said = reason.map(|line| format!("\ngit says: {}", line.trim_start_matches("fatal:").trim()));
        Ok(if done.status.success() { Ok(done.stdout) } else { Err(said.unwrap_or_default()) })
    }
}

fn interrupted(said: String) -> String {
    format!("git stopped before it had finished\nnothing has been changed, so try again{said}")
}
