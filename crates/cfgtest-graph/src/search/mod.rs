//! Counting and listing the paths that obey some [`Rules`], of which there may be exponentially many.
//!
//! Both are depth-first searches. Where two paths meet, the rules describe all that decides how they can go
//! on, and the search does the work for each description once.

mod counting;
mod listing;

use std::ops::ControlFlow;
use std::slice;

pub(crate) use counting::Counter;
pub(crate) use listing::Lister;

use crate::criteria::Sink;
use crate::filter::{Progress, Sieve};
use crate::marks::Marks;
use crate::{FlowGraph, NodeId};

/// How many bytes of descriptions a search keeps. Past that it forgets them all and goes on.
const MEMORY: usize = 32 << 20;

/// What one remembered description takes beside its own words.
const ENTRY_BYTES: usize = 96;

/// Which paths are wanted. Each method is given the whole path so far.
pub(crate) trait Rules {
    /// Judges the step to the last node of `path`. A path of one node starts a search.
    fn enter(&mut self, path: &[NodeId]) -> Step;

    /// Undoes a [`Step::Onward`].
    fn leave(&mut self, path: &[NodeId]);

    /// Describes, in `survey`, what beside its last node decides how `path` can go on.
    fn describe(&mut self, path: &[NodeId], survey: &mut Survey) -> Outlook;

    /// Hands over the requirements that the step to the last node of `path` found.
    fn emit(&self, path: &[NodeId], sink: &mut Sink<'_>) -> ControlFlow<()> {
        sink.path(path)
    }
}

/// The verdict on a step, with the number of requirements that it completes.
pub(crate) enum Step {
    /// The path goes no further.
    Last(u32),
    /// It may go on.
    Onward(u32),
}

impl Step {
    pub(crate) const BARRED: Self = Self::Last(0);
}

/// What is known of the ways on from a path.
#[derive(PartialEq)]
pub(crate) enum Outlook {
    /// Other paths seldom come here, so a description is not worth its cost.
    Unshared,
    /// None completes a requirement.
    Hopeless,
    /// They are those of any path with the same description.
    Described,
}

/// How a [`Survey`] treats a node.
pub(crate) enum Terrain {
    /// It is searched on from.
    Open,
    /// The path so far has closed it, so it belongs to the description.
    Wall,
    /// It is the same for every path.
    Ignored,
}

/// The description of where a path can still go: the walls around that region.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) description: Vec<u32>,
    seen: Marks,
    stack: Vec<NodeId>,
    /// The steps that the search and its surveys have taken.
    work: u64,
}

impl Survey {
    /// Explores from `from`. It adds to the description each edge that `is_closed`, and each wall.
    /// `terrain` is asked once about each node.
    #[inline]
    pub(crate) fn explore(
        &mut self,
        graph: &FlowGraph,
        from: NodeId,
        is_closed: impl Fn(usize) -> bool,
        mut terrain: impl FnMut(NodeId) -> Terrain,
    ) {
        self.seen.reset(graph.node_count());
        self.seen.insert(from.index());
        self.stack.push(from);
        while let Some(node) = self.stack.pop() {
            self.work += graph.edge_range(node).len() as u64;
            for (edge, &next) in graph.edge_range(node).zip(graph.successors(node)) {
                if is_closed(edge) {
                    self.description.push(edge as u32);
                } else if self.seen.insert(next.index()) {
                    match terrain(next) {
                        Terrain::Open => self.stack.push(next),
                        Terrain::Wall => self.description.push(next.0),
                        Terrain::Ignored => {}
                    }
                }
            }
        }
    }
}

/// A node of the path, with the ways on that are yet to be tried.
struct Frame<'a> {
    untried: slice::Iter<'a, NodeId>,
    progress: Progress,
}

/// The path that a search has got to.
pub(crate) struct Walk<'a, R> {
    pub(crate) rules: R,
    graph: &'a FlowGraph,
    sieve: Sieve<'a>,
    path: Vec<NodeId>,
    frames: Vec<Frame<'a>>,
    survey: Survey,
}

impl<'a, R: Rules> Walk<'a, R> {
    pub(crate) fn new(graph: &'a FlowGraph, sieve: Sieve<'a>, rules: R) -> Self {
        Self { rules, graph, sieve, path: Vec::new(), frames: Vec::new(), survey: Survey::default() }
    }

    /// Adds `node` to the path, and returns how many kept requirements end there.
    /// The path then has one node more than there are frames, unless it may go on.
    #[inline]
    fn advance(&mut self, node: NodeId) -> u32 {
        self.path.push(node);
        let Some(progress) = self.sieve.step(self.frames.last().map(|frame| frame.progress), node) else {
            return 0;
        };
        let found = match self.rules.enter(&self.path) {
            Step::Last(found) => found,
            Step::Onward(found) => {
                self.frames.push(Frame { untried: self.graph.successors(node).iter(), progress });
                found
            }
        };
        if self.sieve.accepts(progress) { found } else { 0 }
    }

    #[inline]
    fn may_go_on(&self) -> bool {
        self.frames.len() == self.path.len()
    }

    /// Takes the last node off the path.
    #[inline]
    fn retreat(&mut self) {
        if self.may_go_on() {
            self.rules.leave(&self.path);
            self.frames.pop();
        }
        self.path.pop();
    }

    #[inline]
    fn next_untried(&mut self) -> Option<NodeId> {
        self.frames.last_mut()?.untried.next().copied()
    }

    #[inline]
    fn describe(&mut self) -> Outlook {
        self.survey.description.clear();
        self.survey.description.extend(self.frames.last().map(|frame| frame.progress));
        self.rules.describe(&self.path, &mut self.survey)
    }
}

/// The last node of a path, and the one before it.
#[inline]
pub(crate) fn last_step(path: &[NodeId]) -> (Option<NodeId>, NodeId) {
    (path.len().checked_sub(2).map(|index| path[index]), path[path.len() - 1])
}
