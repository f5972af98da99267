//! Leaving some requirements out, without listing any.

use crate::automaton::Automaton;
use crate::{FlowGraph, NodeId, NodeSet, Path};

/// Says which requirements to keep. Set it as [`Subject::filter`](crate::Subject::filter).
///
/// - A requirement that is a path is kept if [`keeps`](Self::keeps) says so.
/// - One that several paths would meet is kept if one of them is.
/// - An evaluation is kept if its path holds nothing forbidden and a test of its decision is touched.
///   An MC/DC requirement is kept if both evaluations of its pair are.
/// - A basis is that of the graph without its forbidden nodes and edges, if any of that is touched.
///
/// ```
/// use cfgtest_graph::{Count, Criterion, Filter, FlowGraph, NodeId, Subject};
///
/// let graph = FlowGraph::from_pairs(3, &[(0, 1), (0, 2), (1, 2)]);
/// let filter = Filter::new(&graph, &[vec![NodeId(0), NodeId(2)]], None);
/// let subject = Subject { filter: Some(&filter), ..Subject::new(&graph) };
/// assert_eq!(Criterion::PrimePath.requirements(&subject)?.count(), Count::from(1));
/// # Ok::<(), cfgtest_graph::NotApplicable>(())
/// ```
#[derive(Clone, Debug)]
pub struct Filter {
    graph: FlowGraph,
    automaton: Automaton,
    /// Whether each state ends in a forbidden path.
    is_forbidden: Vec<bool>,
    touching: Option<NodeSet>,
}

impl Filter {
    /// Keeps the paths that hold none of `forbidden`, in which `[n]` is a node and `[a, b]` an edge.
    /// With `touching`, they must also hold one of those nodes.
    pub fn new(graph: &FlowGraph, forbidden: &[Path], touching: Option<&[NodeId]>) -> Self {
        let automaton = Automaton::new(graph, forbidden.iter().map(Vec::as_slice));
        let mut is_forbidden = vec![false; automaton.len()];
        automaton.ends.iter().flatten().for_each(|&end| is_forbidden[end as usize] = true);
        for &state in &automaton.order {
            is_forbidden[state as usize] |=
                automaton.shorter(state).is_some_and(|end| is_forbidden[end as usize]);
        }
        let touching = touching.map(|nodes| {
            let mut set = NodeSet::new(graph.node_count());
            nodes.iter().for_each(|&node| _ = set.insert(node));
            set
        });
        Self { graph: graph.clone(), automaton, is_forbidden, touching }
    }

    /// Whether `path` holds nothing forbidden, and touches what it must.
    pub fn keeps(&self, path: &[NodeId]) -> bool {
        !self.forbids(path) && path.iter().any(|&node| self.is_touched(node))
    }

    /// Whether `path` holds one of the forbidden paths.
    pub fn forbids(&self, path: &[NodeId]) -> bool {
        self.automaton.run(&self.graph, path).any(|state| self.is_forbidden[state as usize])
    }

    pub(crate) fn forbids_any(&self) -> bool {
        !self.automaton.ends.is_empty()
    }

    fn is_touched(&self, node: NodeId) -> bool {
        self.touching.as_ref().is_none_or(|nodes| nodes.contains(node))
    }
}

/// All that a [`Sieve`] needs to know of a path so far. It determines the path's last node.
pub(crate) type Progress = u32;

/// A filter or none, applied to a path one node at a time.
#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a>(pub(crate) Option<&'a Filter>);

impl Sieve<'_> {
    /// A bound on [`Progress`].
    pub(crate) fn state_count(self, graph: &FlowGraph) -> usize {
        self.0.map_or(graph.node_count(), |filter| 2 * filter.automaton.len())
    }

    /// Extends a path by `to`, unless that is forbidden.
    #[inline]
    pub(crate) fn step(self, progress: Option<Progress>, to: NodeId) -> Option<Progress> {
        let Some(filter) = self.0 else { return Some(to.0) };
        let state = filter.automaton.step(&filter.graph, progress.map(|progress| progress / 2), to);
        let touched = progress.is_some_and(|progress| self.accepts(progress)) || filter.is_touched(to);
        (!filter.is_forbidden[state as usize]).then_some(2 * state + u32::from(touched))
    }

    /// Whether a path that has got so far is kept.
    #[inline]
    pub(crate) fn accepts(self, progress: Progress) -> bool {
        self.0.is_none() || progress & 1 == 1
    }

    pub(crate) fn keeps(self, path: &[NodeId]) -> bool {
        self.0.is_none_or(|filter| filter.keeps(path))
    }

    pub(crate) fn forbids(self, path: &[NodeId]) -> bool {
        self.0.is_some_and(|filter| filter.forbids(path))
    }

    pub(crate) fn touches(self, mut nodes: impl Iterator<Item = NodeId>) -> bool {
        self.0.is_none_or(|filter| filter.touching.is_none() || nodes.any(|node| filter.is_touched(node)))
    }
}
