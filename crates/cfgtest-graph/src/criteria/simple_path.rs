//! Simple-path coverage: the test paths that take no edge twice.

use super::{Definition, Family, always};
use crate::components::Components;
use crate::search::{Counter, Lister, Outlook, Rules, Step, Survey, Terrain, Walk, last_step};
use crate::{FlowGraph, NodeId, NodeSet, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "simple-path",
    description: "each test path that takes no edge twice",
    family: Family::Graph,
    applies: always,
    list: |subject, sink| Lister::new(walk(subject)).list(subject.graph.initial().iter().copied(), sink),
    count: |subject| Counter::new(walk(subject)).count(subject.graph.initial().iter().copied()),
};

fn walk<'a>(subject: &Subject<'a>) -> Walk<'a, Trails<'a>> {
    let graph = subject.graph;
    let (components, can_finish) = (Components::new(graph), graph.reaching(graph.finals()));
    Walk::new(
        graph,
        subject.sieve(),
        Trails { graph, components, can_finish, taken: vec![false; graph.edges().len()] },
    )
}

struct Trails<'a> {
    graph: &'a FlowGraph,
    components: Components,
    can_finish: NodeSet,
    taken: Vec<bool>,
}

impl Trails<'_> {
    /// Sets whether the last edge of `path` is taken, and says whether it was.
    fn mark(&mut self, path: &[NodeId], is_taken: bool) -> bool {
        let (from, node) = last_step(path);
        let edge = from.and_then(|from| self.graph.edge_index(from, node));
        edge.is_some_and(|edge| std::mem::replace(&mut self.taken[edge], is_taken))
    }
}

impl Rules for Trails<'_> {
    fn enter(&mut self, path: &[NodeId]) -> Step {
        let (_, node) = last_step(path);
        if !self.can_finish.contains(node) || self.mark(path, true) {
            return Step::BARRED;
        }
        Step::Onward(u32::from(self.graph.is_final(node)))
    }

    fn leave(&mut self, path: &[NodeId]) {
        self.mark(path, false);
    }

    fn describe(&mut self, path: &[NodeId], survey: &mut Survey) -> Outlook {
        let (_, node) = last_step(path);
        if self.graph.predecessors(node).len() < 2 {
            return Outlook::Unshared;
        }
        let mut may_finish = self.graph.is_final(node);
        let terrain = |next| {
            let is_inside = self.components.together(node, next);
            may_finish |= if is_inside { self.graph.is_final(next) } else { self.can_finish.contains(next) };
            if is_inside { Terrain::Open } else { Terrain::Ignored }
        };
        survey.explore(self.graph, node, |edge| self.taken[edge], terrain);
        if may_finish { Outlook::Described } else { Outlook::Hopeless }
    }
}
