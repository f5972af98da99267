//! The six criteria of Rapps and Weyuker that choose among the uses that each definition reaches:
//! `all-defs`, `all-uses`, `all-p-uses`, `all-c-uses`, `all-p-uses-some-c` and `all-c-uses-some-p`.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always};
use crate::data_flow::{Effect, Effects, Liveness, is_test};
use crate::filter::Progress;
use crate::marks::Marks;
use crate::routes::path_to;
use crate::{Count, DefUse, Demand, NodeId, Requirement, Subject};

macro_rules! definition {
    ($name:literal, $description:literal, $choice:expr) => {
        Definition {
            name: $name,
            description: concat!("for each definition, ", $description),
            family: Family::DataFlow,
            applies: always,
            list: |subject, sink| list(subject, $choice, sink),
            count: |subject| count(subject, $choice),
        }
    };
}

pub(super) const ALL_DEFS: Definition = definition!(
    "all-defs",
    "some use that it reaches",
    Choice { p_uses: false, c_uses: false, or_any: true }
);
pub(super) const ALL_USES: Definition =
    definition!("all-uses", "each use that it reaches", Choice { p_uses: true, c_uses: true, or_any: false });
pub(super) const ALL_P_USES: Definition = definition!(
    "all-p-uses",
    "each use in a test that it reaches",
    Choice { p_uses: true, c_uses: false, or_any: false }
);
pub(super) const ALL_C_USES: Definition = definition!(
    "all-c-uses",
    "each use in a computation that it reaches",
    Choice { p_uses: false, c_uses: true, or_any: false }
);
pub(super) const ALL_P_USES_SOME_C: Definition = definition!(
    "all-p-uses-some-c",
    "each use in a test that it reaches, or else some other use",
    Choice { p_uses: true, c_uses: false, or_any: true }
);
pub(super) const ALL_C_USES_SOME_P: Definition = definition!(
    "all-c-uses-some-p",
    "each use in a computation that it reaches, or else some other use",
    Choice { p_uses: false, c_uses: true, or_any: true }
);

/// The nodes that are visited before a count is given up.
const WORK: usize = 100_000_000;

/// Which uses of a definition are required.
#[derive(Clone, Copy)]
struct Choice {
    p_uses: bool,
    c_uses: bool,
    /// Where that leaves none, any one use is.
    or_any: bool,
}

fn count(subject: &Subject<'_>, choice: Choice) -> Count {
    let (mut total, mut work) = (0, 0);
    let finished = for_each_definition(subject, choice, |reach, _| {
        total += reach.uses.len();
        work += reach.queue.len();
        if work > WORK { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    Count::new(total, finished.is_continue())
}

fn list(subject: &Subject<'_>, choice: Choice, sink: &mut Sink<'_>) -> ControlFlow<()> {
    for_each_definition(subject, choice, |reach, def| {
        reach.uses.sort_by_key(|found| reach.queue[found.entry].0);
        reach.uses.iter().try_for_each(|&Found { entry, to, lines: [def_line, use_line] }| {
            let mut path = path_to(&reach.queue, entry);
            path.extend(to);
            let (variable, used, demand) = (def.variable, reach.queue[entry].0, reach.demand);
            sink.give(&Requirement::DefUse(DefUse {
                variable,
                def: def.node,
                def_line,
                used,
                use_line,
                to,
                path,
                demand,
            }))
        })
    })
}

fn for_each_definition(
    subject: &Subject<'_>,
    choice: Choice,
    mut visit: impl FnMut(&mut Reach<'_>, &Effect) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let effects = Effects::new(subject.graph, subject.accesses);
    let mut reach = Reach::new(subject);
    for variable in effects.variables() {
        reach.liveness.load(variable);
        for def in variable.iter().filter(|effect| effect.is_definition()) {
            reach.search(def, choice);
            visit(&mut reach, def)?;
        }
    }
    ControlFlow::Continue(())
}

/// A use that a definition reaches.
#[derive(Clone, Copy)]
struct Found {
    /// Where the search met it.
    entry: usize,
    to: Option<NodeId>,
    lines: [u32; 2],
}

/// A breadth-first search from a definition, which meets each use by a shortest path that the filter keeps.
struct Reach<'a> {
    subject: Subject<'a>,
    liveness: Liveness<'a>,
    queue: Vec<(NodeId, usize)>,
    /// One for each entry of the queue.
    progress: Vec<Progress>,
    seen: Marks,
    /// The nodes of the c-uses, and after them the edges of the p-uses, that are in `uses`.
    met: Marks,
    uses: Vec<Found>,
    demand: Demand,
}

impl<'a> Reach<'a> {
    fn new(subject: &Subject<'a>) -> Self {
        let (queue, progress, seen, met, uses) = Default::default();
        let liveness = Liveness::new(subject.graph);
        Self { subject: *subject, liveness, queue, progress, seen, met, uses, demand: Demand::ThisUse }
    }

    fn search(&mut self, def: &Effect, choice: Choice) {
        self.begin(def);
        let wants_only_one = !choice.p_uses && !choice.c_uses;
        let mut head = 0;
        while let Some(def_line) = def.defines
            && let Some(&(node, _)) = self.queue.get(head)
            && (self.uses.is_empty() || !wants_only_one)
        {
            if let Some(use_line) = self.liveness.use_at(node).filter(|_| head > 0) {
                self.note_use(head, [def_line, use_line]);
            }
            if head == 0 || self.liveness.passes(node) {
                self.go_on(head);
            }
            head += 1;
        }
        self.choose(choice);
    }

    fn begin(&mut self, def: &Effect) {
        let (graph, sieve) = (self.subject.graph, self.subject.sieve());
        self.seen.reset(sieve.state_count(graph));
        self.met.reset(graph.node_count() + graph.edges().len());
        self.queue.clear();
        self.progress.clear();
        self.uses.clear();
        if let Some(progress) = sieve.step(None, def.node) {
            self.queue.push((def.node, 0));
            self.progress.push(progress);
            def.tests_own.into_iter().for_each(|lines| self.note_use(0, lines));
        }
    }

    fn go_on(&mut self, entry: usize) {
        for &next in self.subject.graph.successors(self.queue[entry].0) {
            if self.liveness.is_live(next)
                && let Some(progress) = self.subject.sieve().step(Some(self.progress[entry]), next)
                && self.seen.insert(progress as usize)
            {
                self.queue.push((next, entry));
                self.progress.push(progress);
            }
        }
    }

    fn note_use(&mut self, entry: usize, lines: [u32; 2]) {
        let (graph, sieve) = (self.subject.graph, self.subject.sieve());
        let (node, progress) = (self.queue[entry].0, self.progress[entry]);
        if !is_test(graph, node) {
            if sieve.accepts(progress) && self.met.insert(node.index()) {
                self.uses.push(Found { entry, to: None, lines });
            }
            return;
        }
        for (edge, &to) in graph.edge_range(node).zip(graph.successors(node)) {
            let is_kept = sieve.step(Some(progress), to).is_some_and(|progress| sieve.accepts(progress));
            if is_kept && self.met.insert(graph.node_count() + edge) {
                self.uses.push(Found { entry, to: Some(to), lines });
            }
        }
    }

    fn choose(&mut self, choice: Choice) {
        let nearest = self.uses.first().copied();
        self.uses.retain(|found| if found.to.is_some() { choice.p_uses } else { choice.c_uses });
        self.demand = Demand::ThisUse;
        if self.uses.is_empty() && choice.or_any {
            self.uses.extend(nearest);
            self.demand = Demand::AnyUse;
        }
    }
}
