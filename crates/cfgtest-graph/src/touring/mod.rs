//! Which requirements given test paths tour.

mod judge;
mod matcher;

use std::cell::Cell;
use std::ops::ControlFlow;

use judge::{Judge, Trace};
pub use matcher::Matcher;

use crate::criteria::Sink;
use crate::{Count, Filter, NodeId, Path, Requirement, Requirements, Subject};

/// The nodes of test paths that are looked at before a count is given up.
const WORK: usize = 2_000_000_000;

/// Which tours count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TourMode {
    /// Only direct ones.
    #[default]
    Direct,
    /// Those with sidetrips too.
    Sidetrips,
    /// Those with sidetrips or detours too.
    Detours,
    /// Direct ones and, for a requirement that is marked infeasible, those with sidetrips.
    BestEffort,
}

/// How a test path holds a required one, from the strictest way to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TourKind {
    /// As a subpath.
    Direct,
    /// It holds its edges in order.
    Sidetrips,
    /// It holds its nodes in order.
    Detours,
}

/// A test path that meets a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tour {
    /// Its index among the test paths.
    pub test: usize,
    /// How it does.
    pub kind: TourKind,
}

/// Some test paths, held against requirements.
///
/// A sidetrip or a detour from a du-path must not end the definition. A path does not show the value of a
/// condition that is computed rather than tested, so it meets no requirement on that value.
///
/// ```
/// use cfgtest_graph::{FlowGraph, NodeId, Requirement, Subject, TourKind, TourMode, Touring};
///
/// let graph = FlowGraph::from_pairs(3, &[(0, 1), (1, 1), (1, 2)]);
/// let tests = [[0, 1, 1, 2].map(NodeId).to_vec()];
/// let touring = Touring::new(&Subject::new(&graph), &tests, TourMode::Sidetrips, &[]);
/// let tour = touring.tour(&Requirement::Path([0, 1, 2].map(NodeId).to_vec()));
/// assert_eq!(tour.map(|tour| tour.kind), Some(TourKind::Sidetrips));
/// ```
pub struct Touring<'a> {
    judge: Judge<'a>,
    tests: Vec<Trace<'a>>,
    mode: TourMode,
    infeasible: Filter,
}

impl<'a> Touring<'a> {
    /// A requirement is marked infeasible if it holds one of the paths `infeasible`.
    pub fn new(subject: &Subject<'a>, tests: &'a [Path], mode: TourMode, infeasible: &[Path]) -> Self {
        Self {
            judge: Judge::new(subject),
            tests: tests.iter().map(|test| Trace::new(test)).collect(),
            mode,
            infeasible: Filter::new(subject.graph, infeasible, None),
        }
    }

    /// The first of the most direct tours that the mode allows.
    pub fn tour(&self, requirement: &Requirement) -> Option<Tour> {
        if let &Requirement::Independence { decision, condition, .. } = requirement {
            let test = self.judge.completes_pair(decision, condition, &self.tests)?;
            return Some(Tour { test, kind: TourKind::Direct });
        }
        let loosest = self.loosest(|| self.is_infeasible(requirement));
        let kinds = [TourKind::Direct, TourKind::Sidetrips, TourKind::Detours];
        kinds.into_iter().take_while(|&kind| kind <= loosest).find_map(|kind| {
            let test = self.tests.iter().position(|test| self.judge.tours(test, requirement, kind))?;
            Some(Tour { test, kind })
        })
    }

    /// Whether `requirement` is marked infeasible.
    pub fn is_infeasible(&self, requirement: &Requirement) -> bool {
        requirement.path().is_some_and(|path| self.infeasible.forbids(path))
    }

    /// How many of `requirements` are toured. Only paths whose start is toured are looked at, so there may
    /// be far too many to list.
    pub fn covered(&self, requirements: &Requirements<'_>) -> Count {
        let cost = 64 + self.tests.iter().map(|test| test.path.len()).sum::<usize>();
        let work = Cell::new(0);
        let may_work = || work.replace(work.get() + cost) < WORK;
        let loosest = self.loosest(|| self.infeasible.forbids_any());
        let mut is_started =
            |start: &[NodeId]| may_work() && self.tests.iter().any(|test| test.holds(start, loosest));
        let mut covered = 0usize;
        let mut tally = |requirement: &Requirement| {
            covered += usize::from(self.tour(requirement).is_some());
            if may_work() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        _ = requirements.pour(&mut Sink::new(&mut tally).wanting(&mut is_started));
        Count::new(covered, may_work())
    }

    fn loosest(&self, is_infeasible: impl Fn() -> bool) -> TourKind {
        match self.mode {
            TourMode::Sidetrips => TourKind::Sidetrips,
            TourMode::Detours => TourKind::Detours,
            TourMode::BestEffort if is_infeasible() => TourKind::Sidetrips,
            TourMode::Direct | TourMode::BestEffort => TourKind::Direct,
        }
    }
}
