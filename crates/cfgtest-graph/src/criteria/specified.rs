//! Specified path coverage: the user says which paths matter.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{Definition, Family, Sink, always, count_by_listing};
use crate::Subject;

pub(super) const DEFINITION: Definition = Definition {
    name: "specified",
    description: "each of the given paths",
    family: Family::Graph,
    applies: always,
    list,
    count: |subject| count_by_listing(subject, list),
};

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let mut seen = FxHashSet::default();
    subject.specified.iter().filter(|&path| seen.insert(path)).try_for_each(|path| sink.offer(subject, path))
}
