//! The command line.

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::{Output, analyze, check, cover, generate};
use crate::status::Status;

const COMPLETION_EXAMPLES: &str = "\
Examples:
  cfgtest completions bash > ~/.local/share/bash-completion/completions/cfgtest
  cfgtest completions zsh > ~/.zfunc/_cfgtest
  cfgtest completions fish > ~/.config/fish/completions/cfgtest.fish";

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
    /// Print a script that completes cfgtest's options in a shell
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        shell: Shell,
    },
}

impl Cli {
    pub fn run(self) -> anyhow::Result<Status> {
        match self.command {
            None => analyze::run(&self.analyze),
            Some(Command::Check(args)) => check::run(&args),
            Some(Command::Cover(args)) => cover::run(&args),
            Some(Command::Generate(args)) => generate::run(&args),
            Some(Command::Completions { shell }) => completions(shell),
        }
    }
}

fn completions(shell: Shell) -> anyhow::Result<Status> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    Output { file: None }.write(|out, _| out.write_all(&script))?;
    Ok(Status::Fine)
}
