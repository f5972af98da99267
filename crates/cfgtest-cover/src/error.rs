//! What can stop a measurement.

use std::io;

/// Why tests could not be built, run or measured.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written, or a program started. The message names it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Cargo could not describe the workspace. This is what it said.
    #[error("{0}")]
    Workspace(String),
    /// The tests do not build even without probes. This is what rustc and cargo said.
    #[error("the tests do not build")]
    Build(String),
    /// A signal ended cargo.
    #[error("cargo was stopped by a signal")]
    Interrupted,
    /// The probes wrote something that makes no sense, as they do when the disk is full.
    #[error("the record of what ran is damaged; is the disk full?")]
    DamagedRecords,
}
