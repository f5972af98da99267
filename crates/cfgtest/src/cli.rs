//! The command line.

use clap::{Parser, Subcommand};

use crate::commands::{analyze, check, cover, generate};
use crate::status::Status;

/// The path tester for Rust: control-flow graphs, complexity, and the paths that tests must run.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    analyze: analyze::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    Check(check::Args),
    Cover(cover::Args),
    Generate(generate::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Status> {
        match self.command {
            None => analyze::run(&self.analyze),
            Some(Command::Check(args)) => check::run(&args),
            Some(Command::Cover(args)) => cover::run(&args),
            Some(Command::Generate(args)) => generate::run(&args),
        }
    }
}
