//! What this crate has when it is part of cfgtest. In a worker, `guest.rs` takes the place of this file.

pub(crate) use cfgtest_runtime::{passing_probes, Code, Peek};

/// The name and text of each file of the crate that a worker links. The first is its root.
pub fn sources() -> Vec<(&'static str, &'static str)> {
    // By absolute paths, these have no probes in them when cfgtest measures itself.
    macro_rules! files {
        ($($name:literal)*) => { [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $name)))),*] };
    }
    let own = files!(
        "lib.rs" "archive.rs" "caller.rs" "compared.rs" "dial.rs" "harness.rs" "journal.rs" "modular.rs"
        "mutate.rs" "operand.rs" "platform.rs" "probes.rs" "protocol.rs" "random.rs" "recorder.rs" "search.rs"
        "solve.rs" "substitute.rs" "text.rs" "turn.rs" "value.rs" "wire.rs" "worker.rs"
    );
    let shared = cfgtest_runtime::SOURCES.iter().filter(|(name, _)| ["peek.rs", "record.rs"].contains(name));
    own.into_iter().chain([("host.rs", include_str!("guest.rs"))]).chain(shared.copied()).collect()
}
