//! The `analyze` command.

use crate::status::Status;

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<Status> {
    anyhow::bail!("`analyze` is not built yet")
}
