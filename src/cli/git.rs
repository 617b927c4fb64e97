//! Runs git, to read one commit's rule files. Nothing is checked out, so no hook or filter runs.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::files::describe_error;
use crate::diagnostic::Source;
use crate::diagnostic::words::suggestion_or_list;
use crate::limits;
use crate::load::remote::LOCAL;
use crate::share::lock::{CommitFiles, is_commit_hash};

/// Environment variables that would point git at the user's own repository. They are set in a git hook.
const INHERITED_VARIABLES: [&str; 7] = [
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
];

/// The hexadecimal digits of a SHA-256 hash.
const SHA256_DIGITS: usize = 64;

enum GitError {
    /// Git did not start. Holds the whole message.
    NotStarted(String),
    /// Git ran and failed. Holds a line to append to a message, which quotes git if it said anything.
    Failed(String),
}

/// Words a failure that the caller has no better explanation for.
impl From<GitError> for String {
    fn from(error: GitError) -> Self {
        match error {
            GitError::NotStarted(message) => message,
            GitError::Failed(quotation) => {
                format!(
                    "git stopped before it had finished\nnothing has been changed, so try again{quotation}"
                )
            }
        }
    }
}

/// Returns `None` for a command that ran and failed, where that is an answer and not an error.
fn allow_failure(result: Result<String, GitError>) -> Result<Option<String>, String> {
    match result {
        Ok(output) => Ok(Some(output)),
        Err(GitError::Failed(_)) => Ok(None),
        Err(GitError::NotStarted(message)) => Err(message),
    }
}

/// A remote repository, with a temporary bare one to fetch it into. Errors are a loader's: a few words, with
/// advice on further lines.
pub struct Repository<'a> {
    address: &'a str,
    scratch: TempDir,
    /// The full names of its tags and branches.
    references: Vec<String>,
}

impl<'a> Repository<'a> {
    /// Lists the remote's tags and branches, and prepares to fetch from it.
    pub fn open(address: &'a str) -> Result<Self, String> {
        let scratch = TempDir::new()
            .map_err(|error| format!("there is no room to work: {}", describe_error(&error)))?;
        let mut repository = Self { address, scratch, references: Vec::new() };
        let listing = match repository.run(&["ls-remote", "--refs", "--tags", "--heads", "--", address]) {
            Err(GitError::Failed(quotation)) => {
                return Err(format!(
                    "git cannot reach the repository\ncheck its address and your connection{quotation}"
                ));
            }
            result => result?,
        };
        // Each line is a hash, a tab and a name.
        repository.references = listing
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .map(|(_, name)| name.to_owned())
            .collect();
        let hash = if listing.find('\t') == Some(SHA256_DIGITS) { "sha256" } else { "sha1" };
        repository.run(&["init", "--bare", "--template=", &format!("--object-format={hash}")])?;
        Ok(repository)
    }

    /// Fetches a tag, branch or commit, and returns the commit's full hash, or `None` if there is no such thing.
    pub fn fetch_revision(&self, revision: &str) -> Result<Option<String>, String> {
        let fetched = if let Some(reference) = self.find_reference(revision) {
            self.fetch(&["--depth=1", "--", self.address, &reference])?;
            "FETCH_HEAD"
        } else if revision.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            self.fetch_commit(revision)?;
            revision
        } else {
            return Ok(None);
        };
        let commit = allow_failure(self.run(&["rev-parse", "--verify", &format!("{fetched}^{{commit}}")]))?;
        Ok(commit.map(|commit| commit.trim().to_owned()))
    }

    /// Returns the full name of the tag, or else the branch, with this name. A full hash always means a commit.
    fn find_reference(&self, revision: &str) -> Option<String> {
        if is_commit_hash(revision) {
            return None;
        }
        let candidates = [format!("refs/tags/{revision}"), format!("refs/heads/{revision}")];
        candidates.into_iter().find(|name| self.references.contains(name))
    }

    /// Fetches one commit if it can, or else everything: a server may refuse to send a commit by its hash, and
    /// none accepts an abbreviated hash.
    fn fetch_commit(&self, hash: &str) -> Result<(), String> {
        if is_commit_hash(hash)
            && allow_failure(self.fetch(&["--depth=1", "--", self.address, hash]))?.is_some()
        {
            return Ok(());
        }
        self.fetch(&["--", self.address, "refs/tags/*:refs/all/tags/*", "refs/heads/*:refs/all/heads/*"])?;
        Ok(())
    }

    fn fetch(&self, arguments: &[&str]) -> Result<String, GitError> {
        self.run(&[&["fetch", "--no-tags", "--no-recurse-submodules"], arguments].concat())
    }

    /// Returns the advice for a tag that does not exist.
    pub fn suggest_tag(&self, revision: &str) -> String {
        let tags: Vec<&str> =
            self.references.iter().filter_map(|name| name.strip_prefix("refs/tags/")).collect();
        suggestion_or_list(revision, &tags, "its tags are").unwrap_or_else(|| "it has no tags".to_owned())
    }

    /// Reads the rule files and lock files of a fetched commit. Symbolic links, and files that are too large or
    /// are not text, are skipped.
    pub fn read_files(&self, commit: &str) -> Result<CommitFiles, String> {
        let listing = self.run(&["ls-tree", "-r", "-z", "--long", commit])?;
        let blobs: Vec<Blob<'_>> =
            listing.split('\0').filter_map(Blob::parse).filter(Blob::is_wanted).collect();
        let (max_files, max_bytes) = (limits::FETCHED_FILES, limits::FETCHED_BYTES);
        if blobs.len() > max_files || blobs.iter().map(|blob| blob.size).sum::<usize>() > max_bytes {
            let mebibytes = max_bytes >> 20;
            return Err(format!(
                "the limit for a repository is {max_files} rule files, of {mebibytes} MiB in all"
            ));
        }
        let mut files = CommitFiles::new();
        for blob in blobs {
            let bytes = self.run_for_bytes(&["cat-file", "blob", blob.hash])?;
            if let Ok(source) = Source::from_bytes(blob.path, &bytes) {
                files.insert(blob.path.to_owned(), source.text().to_owned());
            }
        }
        Ok(files)
    }

    /// Runs git in the scratch repository, and returns its standard output.
    fn run(&self, arguments: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.run_for_bytes(arguments)?).into_owned())
    }

    fn run_for_bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        let mut git = Command::new("git");
        git.args(["-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "-c", "maintenance.auto=false"])
            .args(arguments)
            .current_dir(self.scratch.path())
            .env("GIT_DIR", self.scratch.path())
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("GIT_ALLOW_PROTOCOL", if self.address.starts_with(LOCAL) { "file" } else { "https:ssh" })
            .stdin(Stdio::null());
        for name in INHERITED_VARIABLES {
            git.env_remove(name);
        }
        let output = git.output().map_err(|error| {
            GitError::NotStarted(match error.kind() {
                ErrorKind::NotFound => {
                    "git is not installed\ninstall it, or ask the pack's author for a bundle".to_owned()
                }
                _ => format!("git cannot be run: {}", describe_error(&error)),
            })
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let reason = stderr.lines().find(|line| line.starts_with("fatal:")).or(stderr.lines().last());
        let quotation =
            reason.map(|line| format!("\ngit says: {}", line.trim_start_matches("fatal:").trim()));
        Err(GitError::Failed(quotation.unwrap_or_default()))
    }
}

/// A regular file in a commit.
struct Blob<'a> {
    path: &'a str,
    hash: &'a str,
    size: usize,
}

impl<'a> Blob<'a> {
    /// Parses an entry of `git ls-tree --long`. Returns `None` for a symbolic link or a submodule.
    fn parse(entry: &'a str) -> Option<Self> {
        let (metadata, path) = entry.split_once('\t')?;
        match metadata.split_whitespace().collect::<Vec<_>>()[..] {
            ["100644" | "100755", "blob", hash, size] => Some(Self { path, hash, size: size.parse().ok()? }),
            _ => None,
        }
    }

    fn is_wanted(&self) -> bool {
        let path = self.path.to_lowercase();
        (path.ends_with(".rules") || path.ends_with(".lock")) && self.size <= limits::RULE_BYTES
    }
}
