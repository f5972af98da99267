//! The `cfgtest` command.

mod cli;
mod commands;
mod status;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if let Some(code) = commands::cover::as_rustc_wrapper() {
        return code;
    }
    status::exit_code(cli::Cli::parse().run())
}
