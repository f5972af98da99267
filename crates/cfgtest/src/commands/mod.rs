//! A module for each command, and the options that they share.

pub mod analyze;
pub mod check;
pub mod cover;
mod format;
pub mod generate;
mod listing;
mod measuring;
mod output;
mod problems;
mod ranking;
mod select;

pub use self::output::Output;
