//! How a command ended, as an exit status.

use std::process::ExitCode;

/// The verdict of a command that ran to its end. The worst of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    Fine = 0,
    /// A gate or a test failed.
    Failed = 1,
    /// Something could not be read, parsed or built.
    Error = 2,
}

/// Tells the user of an error that stopped the command.
pub fn exit_code(outcome: anyhow::Result<Status>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        anstream::eprintln!("error: {error:#}");
        Status::Error
    });
    ExitCode::from(status as u8)
}
