//! Coverage by line, as the tools that show it take it.
//!
//! A line has run if a node on it has. The branches of a line are the sides of its tests. Probes tell whether
//! something ran and not how often, so every count is 0 or 1.

mod cobertura;
mod lcov;
mod lines;

pub use cobertura::write_cobertura;
pub use lcov::write_lcov;
