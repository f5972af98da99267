//! The `git` commands that are run, and what they print.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use bstr::ByteSlice;

use crate::file::read_limited;

/// Why git could not say what has changed.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// The working folder is in no repository.
    #[error("this folder is not in a git repository")]
    NoRepository,
    /// The program did not start.
    #[error("`git` could not be run: {0}")]
    NotRun(#[from] io::Error),
    /// The revision names no commit.
    #[error("unknown revision `{0}`")]
    UnknownRevision(String),
    /// The clone's history ends before the merge base with the revision.
    #[error(
        "this is a shallow clone that does not reach the merge base with `{0}`; fetch that revision with its \
         history (`git fetch --unshallow`, `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab)"
    )]
    Shallow(String),
    /// `HEAD` shares no history with the revision.
    #[error("`HEAD` and `{0}` have no merge base")]
    Unrelated(String),
    /// Git failed, with this message.
    #[error("git failed: {0}")]
    Failed(String),
}

/// The top of the working tree around the absolute path `folder`.
///
/// Git itself gives a wrong answer in a hook that has changed folder, where `GIT_DIR` is set.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// How one file differs. Each side is an absolute path and a blob's id, if a plain file stands there.
pub(super) struct Difference {
    pub old: Option<(PathBuf, String)>,
    pub new: Option<(PathBuf, String)>,
    pub unmerged: bool,
}

#[derive(Debug)]
pub(super) struct Repository {
    pub root: PathBuf,
    /// One process serves every blob.
    reader: Mutex<Option<BlobReader>>,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self, GitError> {
        let root = repository_root(folder).ok_or(GitError::NoRepository)?;
        Ok(Self { root: root.to_owned(), reader: Mutex::new(None) })
    }

    /// The commit that is being merged into `HEAD`, if a merge is under way.
    pub fn merge_head(&self) -> Option<String> {
        // As a rule a look at the folder saves running git.
        let folder = self.root.join(".git");
        if folder.is_dir() && !folder.join("MERGE_HEAD").exists() {
            return None;
        }
        let id = self.run(&["rev-parse", "--quiet", "--verify", "MERGE_HEAD"]).ok()?;
        Some(id.trim().to_str_lossy().into_owned())
    }

    /// The merge base of `revision` and `HEAD`, as it will be once `merging` is merged.
    pub fn merge_base(&self, revision: &str, merging: Option<&str>) -> Result<String, GitError> {
        let found =
            self.run(&[&["merge-base", "--end-of-options", revision, "HEAD"], merging.as_slice()].concat());
        found.map(|id| id.trim().to_str_lossy().into_owned()).map_err(|_| self.why_no_base(revision))
    }

    fn why_no_base(&self, revision: &str) -> GitError {
        let commit = format!("{revision}^{{commit}}");
        let revision = revision.to_owned();
        match self.run(&["rev-parse", "--is-shallow-repository"]) {
            Err(error) => error,
            Ok(shallow) if shallow.starts_with(b"true") => GitError::Shallow(revision),
            Ok(_) => match self.run(&["rev-parse", "--verify", "--end-of-options", &commit]) {
                Ok(_) => GitError::Unrelated(revision),
                Err(_) => GitError::UnknownRevision(revision),
            },
        }
    }

    /// Compares `revision`, or else `HEAD` if there is one yet, with the index or the working tree.
    pub fn differences(&self, revision: Option<&str>, staged: bool) -> Result<Vec<Difference>, GitError> {
        let mut args = vec!["diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules"];
        args.extend(staged.then_some("--cached").into_iter().chain(revision).chain(["--", "*.rs"]));
        let output = self.run(&args)?;
        let mut fields = output.split_str("\0");
        let mut differences = Vec::new();
        while let Some(header) = fields.next().filter(|header| !header.is_empty()) {
            let difference = self.difference(&header.to_str_lossy(), &mut fields);
            differences
                .push(difference.ok_or_else(|| GitError::Failed("its diff has an unknown form".into()))?);
        }
        Ok(differences)
    }

    fn difference<'a>(&self, header: &str, paths: &mut impl Iterator<Item = &'a [u8]>) -> Option<Difference> {
        let words: Vec<_> = header.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_blob, new_blob, status] = words.try_into().ok()?;
        let from = paths.next()?;
        let to = if status.starts_with('R') { paths.next()? } else { from };
        let unmerged = status == "U";
        Some(Difference {
            old: is_plain(old_mode).then(|| (self.path(from), old_blob.to_owned())),
            new: (is_plain(new_mode) || unmerged).then(|| (self.path(to), new_blob.to_owned())),
            unmerged,
        })
    }

    pub fn start_listing_untracked(&self) -> Result<Child, GitError> {
        Ok(self.git(&["ls-files", "-z", "--others", "--exclude-standard", "--", "*.rs"]).spawn()?)
    }

    pub fn untracked(&self, listing: Child) -> Result<Vec<PathBuf>, GitError> {
        let output = finish(listing)?;
        Ok(output.split_str("\0").filter(|name| !name.is_empty()).map(|name| self.path(name)).collect())
    }

    /// The path and the blob of each plain file of `revision`, or else of the index.
    pub fn listing(&self, revision: Option<&str>) -> Result<Vec<(PathBuf, String)>, GitError> {
        let (output, blob_column) = match revision {
            Some(revision) => (self.run(&["ls-tree", "-r", "-z", revision])?, 2),
            None => (self.run(&["ls-files", "--stage", "-z"])?, 1),
        };
        let entry = |line: &[u8]| {
            let (columns, name) = line.split_once_str("\t")?;
            let columns = columns.to_str().ok().filter(|columns| is_plain(columns))?;
            Some((self.path(name), columns.split(' ').nth(blob_column)?.to_owned()))
        };
        let is_needed = |line: &&[u8]| line.ends_with(b".rs") || line.ends_with(b"Cargo.toml");
        Ok(output.split_str("\0").filter(is_needed).filter_map(entry).collect())
    }

    pub fn read(&self, blob: &str) -> io::Result<String> {
        let mut slot = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reader = slot.take().map_or_else(|| BlobReader::start(self), Ok)?;
        // After an error the reader may be out of step, so it is not put back.
        let text = reader.read(blob)?;
        *slot = Some(reader);
        Ok(text)
    }

    fn path(&self, name: &[u8]) -> PathBuf {
        self.root.join(name.to_path_lossy())
    }

    fn run(&self, args: &[&str]) -> Result<Vec<u8>, GitError> {
        finish(self.git(args).spawn()?)
    }

    fn git(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(args).current_dir(&self.root).env("GIT_OPTIONAL_LOCKS", "0");
        // Each of these would make `*.rs` miss files.
        for variable in ["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS"] {
            command.env_remove(variable);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Whether a mode is that of a file, rather than of a link, a submodule or nothing.
fn is_plain(mode: &str) -> bool {
    mode.starts_with("100")
}

fn finish(child: Child) -> Result<Vec<u8>, GitError> {
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(GitError::Failed(output.stderr.trim().to_str_lossy().into_owned()));
    }
    Ok(output.stdout)
}

/// A running `git cat-file --batch`.
#[derive(Debug)]
struct BlobReader {
    child: Child,
}

impl BlobReader {
    fn start(repository: &Repository) -> io::Result<Self> {
        let mut command = repository.git(&["cat-file", "--batch"]);
        Ok(Self { child: command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn()? })
    }

    fn read(&mut self, blob: &str) -> io::Result<String> {
        let missing = || io::Error::other(format!("git does not have its content, {blob}"));
        let (input, output) =
            self.child.stdin.as_mut().zip(self.child.stdout.as_mut()).ok_or_else(missing)?;
        input.write_all(format!("{blob}\n").as_bytes())?;
        let mut output = BufReader::new(output);
        let mut header = String::new();
        output.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok()).ok_or_else(missing)?;
        let text = read_limited(output.by_ref().take(size), size)?;
        // A line end follows the content. Its absence means that git died part of the way through.
        output.read_exact(&mut [0])?;
        Ok(text)
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        // With both pipes closed git ends, even in the middle of a blob.
        self.child.stdout = None;
        let _ = self.child.wait();
    }
}
