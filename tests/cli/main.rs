//! Tests through the real binary.

mod analyze;
mod check;
mod cover;
mod docs;
mod generate;
mod html;
mod pictures;
mod plain_graphs;
mod support;
