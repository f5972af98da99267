//! A module for each command, and the options that they share.

pub mod analyze;
pub mod check;
pub mod cover;
mod format;
pub mod generate;
mod listing;
mod output;
mod problems;
mod select;

pub use self::output::Output;
