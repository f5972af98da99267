//! Complete round-trip coverage: every way round every loop, from every node of it.

use super::prime_path::{self, Wanted};
use super::{Definition, Family, always};

pub(super) const DEFINITION: Definition = Definition {
    name: "complete-round-trip",
    description: "each prime path that is a cycle",
    family: Family::Graph,
    applies: always,
    list: |subject, sink| prime_path::list(subject, Wanted::Cycles, sink),
    count: |subject| prime_path::count(subject, Wanted::Cycles),
};
