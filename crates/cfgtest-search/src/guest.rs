//! What takes the place of `host.rs` in a worker. Cargo does not build this file.

// A worker links no other crate, so it is given these two files of `cfgtest-runtime`.
#[path = "peek.rs"]
mod peek;
#[path = "record.rs"]
mod record;

pub(crate) use {peek::Peek, record::Code};

crate::platform::replace_c_functions!();
