//! Node coverage, also known as statement coverage.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always, count_by_listing};
use crate::Subject;

pub(super) const DEFINITION: Definition = Definition {
    name: "node",
    description: "each node",
    family: Family::Graph,
    applies: always,
    list,
    count: |subject| count_by_listing(subject, list),
};

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    subject.graph.reachable().iter().try_for_each(|node| sink.offer(subject, &[node]))
}
