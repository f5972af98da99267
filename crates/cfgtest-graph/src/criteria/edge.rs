//! Edge coverage, also known as branch coverage.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always, count_by_listing};
use crate::{FlowGraph, NodeId, NodeSet, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "edge",
    description: "each edge",
    family: Family::Graph,
    applies: always,
    list,
    count: |subject| count_by_listing(subject, list),
};

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let graph = subject.graph;
    let reachable = graph.reachable();
    for node in reachable.iter() {
        let successors = graph.successors(node);
        // A node with no edge stands for itself, so that edges subsume nodes.
        if successors.is_empty() && is_source(graph, &reachable, node) {
            sink.offer(subject, &[node])?;
        }
        successors.iter().try_for_each(|&next| sink.offer(subject, &[node, next]))?;
    }
    ControlFlow::Continue(())
}

/// Whether no edge that can be reached leads to `node`.
pub(super) fn is_source(graph: &FlowGraph, reachable: &NodeSet, node: NodeId) -> bool {
    !graph.predecessors(node).iter().any(|&from| reachable.contains(from))
}
