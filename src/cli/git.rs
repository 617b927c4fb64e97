//! Runs git, to read one commit's rule files. Nothing is checked out, so no hook or filter runs.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::files::describe_error;
use crate::diagnostic::Source;
use crate::diagnostic::words::suggestion_or_list;
use crate::disk::InterruptGuard;
use crate::limits;
use crate::load::remote::LOCAL;
use crate::share::lock::{CommitFiles, LeftOutFiles, LeftOutReason, is_commit_hash};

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

/// The most lines of git's complaint that a message quotes.
const QUOTED_LINES: usize = 4;

enum GitError {
    /// Git did not start. Holds the whole message.
    NotStarted(String),
    /// Git ran and failed. Holds lines to append to a message, which quote git if it said anything.
    Failed(String),
}

/// Words a failure that the caller has no better explanation for.
impl From<GitError> for String {
    fn from(error: GitError) -> Self {
        match error {
            GitError::NotStarted(message) => message,
            GitError::Failed(quotation) => {
                format!(
                    "git stopped before it had finished{quotation}\nnothing has been changed, so try again"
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
    /// The hash function of its commits, by git's name for it.
    hash_function: &'static str,
    /// It comes after `scratch`, so that the folder is removed before Ctrl-C takes effect.
    guard: InterruptGuard,
}

impl<'a> Repository<'a> {
    /// Lists the remote's tags and branches, and prepares to fetch from it.
    pub fn open(address: &'a str) -> Result<Self, String> {
        let guard = InterruptGuard::new();
        let scratch = TempDir::new()
            .map_err(|error| format!("there is no room to work: {}", describe_error(&error)))?;
        let mut repository = Self { address, scratch, references: Vec::new(), hash_function: "sha1", guard };
        let listing = match repository.run(&["ls-remote", "--refs", "--tags", "--heads", "--", address]) {
            Err(GitError::Failed(quotation)) => {
                return Err(format!(
                    "git cannot reach the repository{quotation}\n\
                     check its address; a private one also needs an ssh key or a credential helper"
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
        if listing.find('\t') == Some(SHA256_DIGITS) {
            repository.hash_function = "sha256";
        }
        repository.run(&["init", "--bare", "--template="])?;
        Ok(repository)
    }

    /// Fetches a tag, branch or commit, and returns the commit's full hash, or `None` if there is no such thing.
    pub fn fetch_revision(&self, revision: &str) -> Result<Option<String>, String> {
        let fetched = if let Some(reference) = self.find_reference(revision) {
            self.fetch_reference(&reference)?;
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

    /// Fetches a tag or a branch, without its history if it can. A host that only serves files must send it all.
    fn fetch_reference(&self, reference: &str) -> Result<(), String> {
        if allow_failure(self.fetch(&["--depth=1", "--", self.address, reference]))?.is_none() {
            self.fetch(&["--", self.address, reference])?;
        }
        Ok(())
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
        self.run(&[&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], arguments].concat())
    }

    /// Returns the advice for a tag that does not exist.
    pub fn suggest_tag(&self, revision: &str) -> String {
        let tags: Vec<&str> =
            self.references.iter().filter_map(|name| name.strip_prefix("refs/tags/")).collect();
        suggestion_or_list(revision, &tags, "its tags are").unwrap_or_else(|| "it has no tags".to_owned())
    }

    /// Reads the rule files and lock files of a fetched commit, and says which of them it has left out.
    pub fn read_files(&self, commit: &str) -> Result<(CommitFiles, LeftOutFiles), String> {
        let listing = self.run(&["ls-tree", "-r", "-z", "--long", commit])?;
        let (mut blobs, mut left_out) = (Vec::new(), LeftOutFiles::new());
        for blob in listing.split('\0').filter_map(Blob::parse).filter(Blob::is_wanted) {
            if blob.is_link {
                left_out.insert(blob.path.to_owned(), LeftOutReason::Link);
            } else if blob.size > limits::RULE_BYTES {
                left_out.insert(blob.path.to_owned(), LeftOutReason::TooLarge);
            } else {
                blobs.push(blob);
            }
        }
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
            } else {
                left_out.insert(blob.path.to_owned(), LeftOutReason::NotText);
            }
        }
        Ok((files, left_out))
    }

    /// Runs git in the scratch repository, and returns its standard output.
    fn run(&self, arguments: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.run_for_bytes(arguments)?).into_owned())
    }

    fn run_for_bytes(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        // Ctrl-C also reaches a git that is running, which then fails.
        if self.guard.is_interrupted() {
            return Err(GitError::NotStarted("it was interrupted".to_owned()));
        }
        let mut git = Command::new("git");
        git.args(["-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "-c", "maintenance.auto=false"])
            .args(arguments)
            .current_dir(self.scratch.path())
            .env("GIT_DIR", self.scratch.path())
            // Git before 2.29 ignores this, but would refuse `--object-format`.
            .env("GIT_DEFAULT_HASH", self.hash_function)
            // `quote_complaint` looks for English words.
            .env("LANGUAGE", "en")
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
        Err(GitError::Failed(quote_complaint(&String::from_utf8_lossy(&output.stderr))))
    }
}

/// Quotes git's first error with the lines before it, which is where ssh and the host give the cause. What follows
/// it is general advice.
fn quote_complaint(stderr: &str) -> String {
    let mut lines = Vec::new();
    for line in stderr.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let error = line.strip_prefix("fatal:").or(line.strip_prefix("error:"));
        lines.push(error.unwrap_or(line).trim());
        if error.is_some() {
            break;
        }
    }
    let last_lines = &lines[lines.len().saturating_sub(QUOTED_LINES)..];
    last_lines.iter().flat_map(|line| ["\ngit says: ", line]).collect()
}

/// A file or a symbolic link in a commit.
struct Blob<'a> {
    path: &'a str,
    hash: &'a str,
    size: usize,
    is_link: bool,
}

impl<'a> Blob<'a> {
    /// Parses an entry of `git ls-tree --long`. Returns `None` for a submodule.
    fn parse(entry: &'a str) -> Option<Self> {
        let (metadata, path) = entry.split_once('\t')?;
        match metadata.split_whitespace().collect::<Vec<_>>()[..] {
            [mode, "blob", hash, size] => {
                Some(Self { path, hash, size: size.parse().ok()?, is_link: mode == "120000" })
            }
            _ => None,
        }
    }

    fn is_wanted(&self) -> bool {
        let path = self.path.to_lowercase();
        path.ends_with(".rules") || path.ends_with(".lock")
    }
}
