//! Edge-pair coverage: each way in to a node with each way out.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always, count_by_listing};
use crate::Subject;

pub(super) const DEFINITION: Definition = Definition {
    name: "edge-pair",
    description: "each path of two edges",
    family: Family::Graph,
    applies: always,
    list,
    count: |subject| count_by_listing(subject, list),
};

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let graph = subject.graph;
    let reachable = graph.reachable();
    for first in reachable.iter() {
        // A shorter path that is part of no longer one stands for itself, so that pairs subsume edges.
        let is_source = super::edge::is_source(graph, &reachable, first);
        if is_source && graph.successors(first).is_empty() {
            sink.offer(subject, &[first])?;
        }
        for &second in graph.successors(first) {
            if is_source && graph.successors(second).is_empty() {
                sink.offer(subject, &[first, second])?;
            }
            graph
                .successors(second)
                .iter()
                .try_for_each(|&third| sink.offer(subject, &[first, second, third]))?;
        }
    }
    ControlFlow::Continue(())
}
