//! Basis-path coverage, in the order of gradual path testing.
//!
//! Each path leaves what the earlier ones cover once, by the shortest way that comes back to it. That adds
//! one to the complexity of what is covered, so there are as many paths as the graph's complexity.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always};
use crate::routes::{Approaches, path_to};
use crate::{Count, FlowGraph, NodeId, NodeSet, Path, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "basis",
    description: "as many linearly independent test paths as the complexity",
    family: Family::Graph,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    let complexity = |graph: FlowGraph| graph.edges().len() + 2 - graph.reachable().iter().count();
    testable_part(subject).map_or(0, complexity).into()
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let Some(graph) = testable_part(subject) else { return ControlFlow::Continue(()) };
    let is_real = |node: &NodeId| node.index() < subject.graph.node_count();
    let mut covered =
        Covered { nodes: NodeSet::new(graph.node_count()), edges: vec![false; graph.edges().len()] };
    covered.nodes.insert(graph.initial()[0]);
    covered.nodes.insert(graph.finals()[0]);
    while let Some(excursion) = covered.shortest_excursion(&graph) {
        let mut is_covered = covered.edges.iter();
        let mut path =
            Approaches::new(&graph.with_edges(|_| is_covered.next() == Some(&true))).complete(&excursion);
        path.retain(is_real);
        let steps = excursion.windows(2).map(|step| [step[0], step[1]]);
        let new_edges = steps.clone().filter(|step| step.iter().all(is_real)).collect();
        sink.give(&Requirement::Basis { path, new_edges })?;
        for [from, to] in steps {
            covered.nodes.insert(to);
            graph.edge_index(from, to).into_iter().for_each(|edge| covered.edges[edge] = true);
        }
    }
    ControlFlow::Continue(())
}

/// What lies on a test path that the filter allows, with one source and one sink.
fn testable_part(subject: &Subject<'_>) -> Option<FlowGraph> {
    let sieve = subject.sieve();
    let graph = subject.graph.with_edges(|edge| !sieve.forbids(&[edge.from, edge.to]));
    let mut nodes = graph.on_test_paths();
    graph.initial().iter().filter(|&&node| sieve.forbids(&[node])).for_each(|&node| nodes.remove(node));
    let is_wanted = nodes.iter().next().is_some() && sieve.touches(nodes.iter());
    is_wanted.then(|| graph.joined(&nodes, graph.finals()))
}

/// What the paths so far have taken.
struct Covered {
    nodes: NodeSet,
    edges: Vec<bool>,
}

impl Covered {
    /// A shortest path of new edges from a covered node to a covered node.
    fn shortest_excursion(&self, graph: &FlowGraph) -> Option<Path> {
        let mut seen = self.nodes.clone();
        let mut queue: Vec<_> = self.nodes.iter().zip(0..).collect();
        for head in 0.. {
            let node = queue.get(head)?.0;
            for edge in graph.edge_range(node).filter(|&edge| !self.edges[edge]) {
                let next = graph.edges()[edge].to;
                if self.nodes.contains(next) {
                    return Some([path_to(&queue, head), vec![next]].concat());
                }
                if seen.insert(next) {
                    queue.push((next, head));
                }
            }
        }
        None
    }
}
