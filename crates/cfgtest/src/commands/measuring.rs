//! What `cover` and `generate` share: choosing functions, running their tests, and judging what ran.

pub mod diff;
pub mod judging;
mod marks;
pub mod runs;
pub mod sources;
