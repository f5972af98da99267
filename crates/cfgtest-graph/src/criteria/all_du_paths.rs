//! All-du-paths coverage: every simple way from each definition to each use.
//!
//! The part up to the use is a simple path, so it may be a cycle. A p-use then adds one of its edges.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always};
use crate::components::Components;
use crate::data_flow::{Effects, Liveness, is_test};
use crate::search::{Counter, Lister, Outlook, Rules, Step, Survey, Terrain, Walk, last_step};
use crate::{Count, DefUse, Demand, FlowGraph, NodeId, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "all-du-paths",
    description: "for each definition, each du-path to each use",
    family: Family::DataFlow,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    let effects = Effects::new(subject.graph, subject.accesses);
    let mut counter = Counter::new(walk(subject));
    for variable in effects.variables() {
        counter.forget();
        counter.walk.rules.liveness.load(variable);
        variable.iter().filter(|effect| effect.is_definition()).for_each(|def| counter.count_from(def.node));
    }
    counter.total()
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let effects = Effects::new(subject.graph, subject.accesses);
    let mut lister = Lister::new(walk(subject));
    for variable in effects.variables() {
        lister.forget();
        lister.walk.rules.liveness.load(variable);
        let mut definitions = variable.iter().filter(|effect| effect.is_definition());
        definitions.try_for_each(|def| lister.list_from(def.node, sink))?;
    }
    ControlFlow::Continue(())
}

fn walk<'a>(subject: &Subject<'a>) -> Walk<'a, DuPaths<'a>> {
    let graph = subject.graph;
    let (liveness, components) = (Liveness::new(graph), Components::new(graph));
    let rules =
        DuPaths { graph, liveness, components, on_path: vec![false; graph.node_count()], found: [None; 2] };
    Walk::new(graph, subject.sieve(), rules)
}

struct DuPaths<'a> {
    graph: &'a FlowGraph,
    liveness: Liveness<'a>,
    components: Components,
    on_path: Vec<bool>,
    /// The lines of the definition and of the p-use that the last step completed, and the same for a c-use.
    found: [Option<[u32; 2]>; 2],
}

impl DuPaths<'_> {
    /// The lines of the definition and the use, if the last node of `path` uses what its first defines.
    fn use_at_end(&self, path: &[NodeId]) -> Option<[u32; 2]> {
        let def = self.liveness.effect(path[0])?;
        match last_step(path) {
            (None, _) => def.tests_own,
            (_, node) => Some([def.defines?, self.liveness.use_at(node)?]),
        }
    }

    /// Whether the value leaves the last node of `path`, with the path still able to grow.
    fn carries(&self, path: &[NodeId]) -> bool {
        match last_step(path) {
            (None, def) => self.liveness.effect(def).is_some_and(|def| def.defines.is_some()),
            (_, node) => node != path[0] && self.liveness.passes(node),
        }
    }
}

impl Rules for DuPaths<'_> {
    fn enter(&mut self, path: &[NodeId]) -> Step {
        let (Some(from), node) = last_step(path) else { return Step::Onward(0) };
        let before = &path[..path.len() - 1];
        let arrives = self.carries(before) && self.liveness.is_live(node) && !self.on_path[node.index()];
        self.found = [
            self.use_at_end(before).filter(|_| is_test(self.graph, from)),
            self.use_at_end(path).filter(|_| arrives && !is_test(self.graph, node)),
        ];
        let found = self.found.iter().flatten().count() as u32;
        if !arrives {
            return Step::Last(found);
        }
        // The first node is left unmarked until the path comes back to it.
        self.on_path[node.index()] = true;
        Step::Onward(found)
    }

    fn leave(&mut self, path: &[NodeId]) {
        self.on_path[last_step(path).1.index()] = false;
    }

    fn describe(&mut self, path: &[NodeId], survey: &mut Survey) -> Outlook {
        let (def, node) = (path[0], last_step(path).1);
        if node == def || self.graph.predecessors(node).len() < 2 || !self.liveness.passes(node) {
            return Outlook::Unshared;
        }
        let (mut may_be_used, mut may_return) = (self.liveness.use_at(node).is_some(), false);
        let terrain = |next: NodeId| {
            if self.on_path[next.index()] {
                return Terrain::Wall;
            }
            let is_inside = self.components.together(node, next);
            may_return |= next == def;
            may_be_used |=
                if is_inside { self.liveness.use_at(next).is_some() } else { self.liveness.is_live(next) };
            let leads_on =
                is_inside && next != def && self.liveness.is_live(next) && self.liveness.passes(next);
            if leads_on { Terrain::Open } else { Terrain::Ignored }
        };
        survey.explore(self.graph, node, |_| false, terrain);
        survey.description.push(if may_return { def.0 } else { u32::MAX });
        if may_be_used { Outlook::Described } else { Outlook::Hopeless }
    }

    fn emit(&self, path: &[NodeId], sink: &mut Sink<'_>) -> ControlFlow<()> {
        let (Some(def), (Some(from), node)) = (self.liveness.effect(path[0]), last_step(path)) else {
            return ControlFlow::Continue(());
        };
        for (lines, (used, to)) in self.found.into_iter().zip([(from, Some(node)), (node, None)]) {
            let Some([def_line, use_line]) = lines else { continue };
            let (variable, path, demand) = (def.variable, path.to_vec(), Demand::ThisPath);
            sink.give(&Requirement::DefUse(DefUse {
                variable,
                def: def.node,
                def_line,
                used,
                use_line,
                to,
                path,
                demand,
            }))?;
        }
        ControlFlow::Continue(())
    }
}
