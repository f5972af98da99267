//! The `cover` command.

use crate::status::Status;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<Status> {
    anyhow::bail!("`cover` is not built yet")
}

/// Runs as cargo's rustc wrapper, if that is how the program was called.
pub fn as_rustc_wrapper() -> Option<std::process::ExitCode> {
    cfgtest_cover::build::run_as_wrapper()
}
