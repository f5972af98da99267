//! Finds what no test could run. Whatever did run is never among it.

use cfgtest_graph::{Edge, Filter, NodeId, NodeSet, Path, Side};
use cfgtest_syntax::Function;
use rustc_hash::FxHashSet;

use crate::Observations;

/// Something that is marked as unable to run, and ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contradiction {
    /// This edge, which `// cfgtest: unreachable` marks.
    Unreachable([NodeId; 2]),
    /// The path at this index of [`Scope::infeasible`](super::Scope::infeasible).
    Infeasible(usize),
}

/// The paths through which no requirement counts. `nodes` and `edges` are those that ran.
pub(super) fn find(
    function: &Function,
    seen: &Observations,
    nodes: &NodeSet,
    edges: &[bool],
    infeasible: &[Path],
) -> (Vec<Path>, Vec<Contradiction>) {
    let graph = &function.graph;
    let Some(probes) = function.details.as_ref().map(|details| &details.probes) else {
        return Default::default();
    };
    let has_run = |edge: &Edge| graph.edge_index(edge.from, edge.to).is_some_and(|index| edges[index]);
    let edge_of = |&(test, side): &(NodeId, Side)| graph.outcome(test, side);
    let marked = probes.marked_unreachable.iter().filter_map(edge_of);
    let mut contradictions: Vec<_> = marked
        .clone()
        .filter(|edge| has_run(edge))
        .map(|edge| Contradiction::Unreachable([edge.from, edge.to]))
        .collect();

    let mut forbidden = Vec::new();
    for (index, path) in infeasible.iter().enumerate() {
        let filter = Filter::new(graph, std::slice::from_ref(path), None);
        if seen.walks().any(|walk| filter.forbids(walk)) {
            contradictions.push(Contradiction::Infeasible(index));
        } else {
            forbidden.push(path.clone());
        }
    }

    let ruled_out = marked.chain(seen.impossible.iter().filter_map(edge_of));
    let doomed = probes.unreachable_blocks.iter().flat_map(|&block| graph.edges_from(block));
    let single =
        forbidden.iter().filter(|path| path.len() == 2).filter_map(|path| graph.edge(path[0], path[1]));
    let closed: FxHashSet<&Edge> =
        ruled_out.chain(doomed).chain(single).filter(|edge| !has_run(edge)).collect();
    if !closed.is_empty() || graph.edges().iter().any(|edge| edge.never) {
        forbidden.extend(cut_off(function, &closed, nodes, has_run));
    }
    (forbidden, contradictions)
}

/// The edges `closed` and those marked `never`, with all that leads only to the former or follows only on either.
fn cut_off(
    function: &Function,
    closed: &FxHashSet<&Edge>,
    nodes: &NodeSet,
    has_run: impl Fn(&Edge) -> bool,
) -> Vec<Path> {
    let graph = &function.graph;
    // An endless loop is no dead end, so its way out stays open for this.
    let leads_on = graph.with_edges(|edge| !closed.contains(edge)).reaching(graph.finals());
    let is_open =
        |edge: &Edge| has_run(edge) || !edge.never && !closed.contains(edge) && leads_on.contains(edge.to);
    let is_start =
        |node: &NodeId| nodes.contains(*node) || graph.is_initial(*node) && leads_on.contains(*node);
    let reached = graph.with_edges(is_open).reached_from(&graph.nodes().filter(is_start).collect::<Vec<_>>());
    let dead_nodes = graph.nodes().filter(|&node| !reached.contains(node)).map(|node| vec![node]);
    dead_nodes
        .chain(graph.edges().iter().filter(|edge| !is_open(edge)).map(|edge| vec![edge.from, edge.to]))
        .collect()
}
