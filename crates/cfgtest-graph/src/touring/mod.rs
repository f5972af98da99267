//! Which requirements given test paths tour.

mod judge;
mod matcher;

use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;

use judge::{Judge, Trace};
pub use matcher::Matcher;
use rustc_hash::FxHashMap;

use crate::criteria::Sink;
use crate::{Count, Criterion, Demand, Filter, NodeId, Path, Requirement, Requirements, Subject, VariableId};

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
    subject: Subject<'a>,
    alternatives: OnceCell<FxHashMap<Choice, Requirement>>,
}

/// A requirement that any of several paths would meet, less the one that stands as its example.
#[derive(PartialEq, Eq, Hash)]
enum Choice {
    RoundTrip(NodeId),
    AnyUse(VariableId, NodeId),
    ThisUse(VariableId, NodeId, judge::Use),
}

impl Choice {
    fn of(requirement: &Requirement) -> Option<Self> {
        match requirement {
            Requirement::RoundTrip(cycle) => Some(Self::RoundTrip(cycle[0])),
            Requirement::DefUse(pair) => match pair.demand {
                Demand::AnyUse => Some(Self::AnyUse(pair.variable, pair.def)),
                Demand::ThisUse => Some(Self::ThisUse(pair.variable, pair.def, (pair.used, pair.to))),
                Demand::ThisPath => None,
            },
            _ => None,
        }
    }
}

impl<'a> Touring<'a> {
    /// A requirement is marked infeasible if each path that would meet it holds one of the paths `infeasible`.
    pub fn new(subject: &Subject<'a>, tests: &'a [Path], mode: TourMode, infeasible: &[Path]) -> Self {
        Self {
            judge: Judge::new(subject),
            tests: tests.iter().map(|test| Trace::new(test)).collect(),
            mode,
            infeasible: Filter::new(subject.graph, infeasible, None),
            subject: *subject,
            alternatives: OnceCell::new(),
        }
    }

    /// The first of the most direct tours that the mode allows.
    pub fn tour(&self, requirement: &Requirement) -> Option<Tour> {
        if let &Requirement::Independence { decision, condition, .. } = requirement {
            let test = self.judge.completes_pair(decision, condition, &self.tests)?;
            return Some(Tour { test, kind: TourKind::Direct });
        }
        let loosest = self.loosest(|| self.feasible(requirement).is_none());
        let kinds = [TourKind::Direct, TourKind::Sidetrips, TourKind::Detours];
        kinds.into_iter().take_while(|&kind| kind <= loosest).find_map(|kind| {
            let test = self.tests.iter().position(|test| self.judge.tours(test, requirement, kind))?;
            Some(Tour { test, kind })
        })
    }

    /// `requirement` with a path that holds nothing infeasible, if it has one.
    pub fn feasible<'r>(&'r self, requirement: &'r Requirement) -> Option<&'r Requirement> {
        if !requirement.path().is_some_and(|path| self.infeasible.forbids(path)) {
            return Some(requirement);
        }
        self.alternatives.get_or_init(|| self.find_alternatives()).get(&Choice::of(requirement)?)
    }

    fn find_alternatives(&self) -> FxHashMap<Choice, Requirement> {
        let subject = Subject { filter: Some(&self.infeasible), ..self.subject };
        let criteria = [Criterion::SimpleRoundTrip, Criterion::AllDefs, Criterion::AllUses];
        let kept = criteria.iter().filter_map(|criterion| criterion.requirements(&subject).ok());
        kept.flat_map(|kept| kept.list(usize::MAX))
            .filter_map(|kept| Some((Choice::of(&kept)?, kept)))
            .collect()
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
