//! A source file, and how its bytes become text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::git::Stored;
use crate::paths::{relative_name, shown};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// A file that was selected. Its text is read when it is needed.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its path as reports show it: as the user gave it, with `/` and no `./`. Standard input is `<stdin>`.
    pub name: String,
    /// Its absolute path. Standard input counts as a file of the working folder.
    pub path: PathBuf,
    pub(crate) size: u64,
    pub(crate) content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Disk,
    /// What standard input or another pipe gave, which can be read only once.
    Piped(Arc<str>),
    /// A blob of git's index or of a revision.
    Git {
        blob: String,
        state: Arc<Stored>,
    },
}

impl SourceFile {
    /// The file at the absolute `path`, named from `folder`, unless it is known that none is there.
    pub fn on_disk(path: &Path, folder: &Path) -> Option<Self> {
        let size = match path.metadata() {
            Ok(metadata) => metadata.is_file().then_some(metadata.len())?,
            Err(error) => (error.kind() == io::ErrorKind::PermissionDenied).then_some(0)?,
        };
        Some(Self { name: relative_name(path, folder), path: path.to_owned(), size, content: Content::Disk })
    }

    /// Whether the text is that of the file at `path` on disk.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.content, Content::Disk)
    }

    /// The text, with any BOM and carriage returns still in it.
    pub fn read(&self) -> Result<String, FileError> {
        let text = match &self.content {
            Content::Disk => read_file(&self.path),
            Content::Piped(text) => Ok(text.to_string()),
            Content::Git { blob, state } => state.files.read(blob),
        };
        text.map_err(|error| FileError::unreadable(&self.name, &error))
    }
}

/// Why a file or a folder could not be used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{file}: {message}")]
pub struct FileError {
    /// Its path as reports show it.
    pub file: String,
    /// What is wrong.
    pub message: String,
}

impl FileError {
    pub(crate) fn unreadable(file: &str, error: &io::Error) -> Self {
        let message = match error.kind() {
            io::ErrorKind::NotFound => "no such file or folder".to_owned(),
            _ => format!("cannot be read: {error}"),
        };
        Self { file: file.to_owned(), message }
    }
}

/// Reads any text file that a user names, or standard input for `-`, within [`MAX_FILE_BYTES`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let text = if path == Path::new("-") { read_limited(io::stdin().lock(), 0) } else { read_file(path) };
    text.map_err(|error| FileError::unreadable(&shown(path), &error))
}

pub(crate) fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size)
}

/// Reads to the end. `size` is what is expected, and may be too low.
pub(crate) fn read_limited(reader: impl Read, size: u64) -> io::Result<String> {
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    String::from_utf8(bytes).map_err(|error| {
        let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
        if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
            return io::Error::other("it is UTF-16; save it as UTF-8");
        }
        let line = bytes[..valid].split(|byte| *byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}
