//! The folder under `target/` in which a build with probes lives. It is cargo's target folder too.

use std::collections::HashSet;
use std::env::consts::EXE_SUFFIX;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::{Duration, SystemTime};

use super::{Replacement, platform};
use crate::hash::digest;

const WRAPPER: &str = "cfgtest-rustc";

#[derive(Clone, Debug)]
pub(super) struct Home(pub PathBuf);

impl Home {
    /// The home in which `program` is the wrapper, if it is one.
    pub fn of_wrapper(program: &Path) -> Option<Self> {
        program
            .parent()
            .filter(|_| program.file_stem().is_some_and(|stem| stem == WRAPPER))
            .map(|it| Self(it.into()))
    }

    /// This program under another name, by which it knows its job and its home with no help from the environment.
    pub fn wrapper(&self) -> PathBuf {
        self.0.join(format!("{WRAPPER}{EXE_SUFFIX}"))
    }

    pub fn mirror(&self) -> PathBuf {
        self.0.join("mirror")
    }

    /// Where the absolute `path` is in the mirror.
    pub fn mirrored(&self, path: &Path) -> PathBuf {
        let mut mirrored = self.mirror();
        for component in path.components() {
            match component {
                Component::Prefix(prefix) => match prefix.kind() {
                    Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                        mirrored.push(char::from(letter).to_string())
                    }
                    _ => mirrored.push(digest([prefix.as_os_str().as_encoded_bytes()])),
                },
                Component::RootDir => {}
                _ => mirrored.push(component),
            }
        }
        mirrored
    }

    /// The runtime's source, and a folder for each build of it.
    pub fn runtime(&self) -> PathBuf {
        self.0.join("runtime")
    }

    /// A file that changes when the runtime does.
    pub fn runtime_stamp(&self) -> PathBuf {
        self.runtime().join("stamp")
    }

    pub fn records(&self) -> PathBuf {
        self.0.join("records")
    }

    /// A note for each compiled crate, of the marks in it.
    pub fn notes(&self) -> PathBuf {
        self.0.join("notes")
    }

    pub fn prepare(&self) -> io::Result<()> {
        for folder in [self.runtime(), self.notes(), self.stamps()] {
            fs_err::create_dir_all(folder)?;
        }
        ignore_missing(fs_err::remove_file(self.wrapper()))?;
        platform::link(&std::env::current_exe()?, &self.wrapper())
    }

    /// Touches the stamp of each file whose replacement is not what it was in the last build.
    ///
    /// Cargo watches the user's files, which stay the same when only probes change. So it is told to watch these too.
    pub fn update_stamps(&self, replacements: &[Replacement<'_>]) -> io::Result<()> {
        let mut current = HashSet::new();
        for replacement in replacements {
            let stamp = self.stamp(replacement.path);
            write_if_changed(&stamp, digest([replacement.text]))?;
            current.insert(stamp);
        }
        for entry in fs_err::read_dir(self.stamps())? {
            let entry = entry?;
            if !current.contains(&entry.path()) && entry.metadata()?.len() > 0 {
                fs_err::write(entry.path(), "")?;
            }
        }
        Ok(())
    }

    /// The stamp of a file that was just compiled. A new one is made to look older than the build.
    pub fn existing_stamp(&self, source: &Path) -> io::Result<PathBuf> {
        let stamp = self.stamp(source);
        match fs_err::File::create_new(&stamp) {
            Ok(file) => file.file().set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30))?,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
        Ok(stamp)
    }

    fn stamps(&self) -> PathBuf {
        self.0.join("stamps")
    }

    fn stamp(&self, source: &Path) -> PathBuf {
        self.stamps().join(digest([real_path(source).as_os_str().as_encoded_bytes()]))
    }
}

/// `path` with no links or dots in it, if it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(super) fn ignore_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Tells whether it wrote. A reader finds the old content or the new, whole.
pub(super) fn write_if_changed(path: &Path, content: impl AsRef<[u8]>) -> io::Result<bool> {
    let is_changed = !fs_err::read(path).is_ok_and(|old| old == content.as_ref());
    if is_changed {
        let partial = path.with_extension("partial");
        fs_err::write(&partial, content)?;
        fs_err::rename(partial, path)?;
    }
    Ok(is_changed)
}
