//! A module for each command.

pub mod analyze;
pub mod check;
pub mod cover;
pub mod generate;
