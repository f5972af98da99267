//! `cfgtest cover`, on crates that it builds. Builds are slow, so each test asks several things of one.

mod oracle;
mod programs;

use crate::support::{Run, Sandbox, cfgtest};

const MANIFEST: &str =
    "[package]\nname = \"subject\"\nversion = \"0.0.0\"\nedition = \"2024\"\n[workspace]\n";

/// A package of these files.
fn package(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::with(&[&[("Cargo.toml", MANIFEST)], files].concat())
}

fn cover(sandbox: &Sandbox, args: &[&str]) -> Run {
    let mut command = cfgtest(sandbox.path());
    command.env("CARGO_TARGET_DIR", sandbox.path().join("target")).env_remove("RUST_BACKTRACE");
    command.arg("cover").args(args).output().unwrap().into()
}
