//! The requirements of one function under one criterion, streamed.

mod test_paths;

use std::ops::ControlFlow;

use cfgtest_graph::{
    Count, Criterion, NodeId, NotApplicable, Requirement, Requirements, Subject, Tour, TourMode, Tourable,
    Touring,
};

use crate::{Entry, MeasuredRequirements, Request, Source, Tally};

/// The counts of one criterion for one function, and a way to list its requirements.
pub struct Listing<'a> {
    /// The criterion.
    pub criterion: Criterion,
    /// All its requirements, listed or not, less those that are excluded.
    pub count: Count,
    /// Those that tests cover, if tests were given or run.
    pub covered: Option<Count>,
    /// Those that no test could run, if tests were run.
    pub excluded: Option<Count>,
    /// Why the criterion has no meaning for this graph, if so. Nothing is then listed.
    pub not_applicable: Option<NotApplicable>,
    request: &'a Request,
    subject: Subject<'a>,
    supply: Supply<'a>,
    missed_only: bool,
}

enum Supply<'a> {
    Nothing,
    Measured(&'a dyn MeasuredRequirements),
    Derived { requirements: Requirements<'a>, touring: Option<Box<Touring<'a>>>, tourable: Option<Tourable> },
}

/// What is known of one requirement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// Whether tests cover it, if tests were given or run.
    pub covered: Option<bool>,
    /// For MC/DC, which evaluations of its pair the tests have made.
    pub pair_ran: [bool; 2],
    /// The given test path that tours it.
    pub tour: Option<Tour>,
    /// The user has marked it infeasible.
    pub infeasible: bool,
    /// No test path of the graph can tour it.
    pub untourable: bool,
}

impl Verdict {
    /// A requirement that a run of the tests did or did not cover.
    pub fn measured(covered: bool) -> Self {
        Self { covered: Some(covered), pair_ran: [covered; 2], ..Self::default() }
    }
}

/// What [`Listing::try_for_each`] went through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    /// The number of requirements.
    pub len: usize,
    /// There are more, or may be.
    pub truncated: bool,
    /// Each of them is a whole test path, and so the only one that tours it.
    pub all_whole: bool,
}

impl<'a> Listing<'a> {
    pub(crate) fn all(entry: &'a Entry, request: &'a Request) -> impl Iterator<Item = Self> {
        let asked = if entry.measurement.is_some() { &[][..] } else { &request.criteria };
        entry.source.iter().flat_map(move |source| {
            let measured = entry.coverage().into_iter().flat_map(move |coverage| {
                let supply = &*coverage.requirements;
                coverage.tallies.iter().map(move |tally| Self::measured(source, request, tally, supply))
            });
            measured
                .chain(asked.iter().map(move |&criterion| Self::derived(entry, source, request, criterion)))
        })
    }

    /// Leaves the covered requirements out of what is listed.
    pub fn missed_only(self) -> Self {
        Self { missed_only: true, ..self }
    }

    /// What goes before a requirement's number, from 1, to make its label: the `P` of `P7`.
    pub fn label_prefix(&self) -> &'static str {
        match self.criterion {
            Criterion::Node => "N",
            Criterion::Edge => "E",
            Criterion::PrimePath => "P",
            Criterion::Basis => "B",
            _ => "R",
        }
    }

    /// The counts, if tests were given or run.
    pub fn tally(&self) -> Option<Tally> {
        let excluded = self.excluded.clone().unwrap_or_else(|| 0.into());
        Some(Tally {
            criterion: self.criterion,
            count: self.count.clone(),
            covered: self.covered.clone()?,
            excluded,
        })
    }

    /// Streams the requirements up to the limit until `visit` fails, each with its index among all of them.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(usize, &Requirement, Verdict) -> Result<(), E>,
    ) -> Result<Listed, E> {
        let mut listed = Listed { len: 0, truncated: false, all_whole: true };
        let (mut result, mut seen) = (Ok(()), 0);
        let _ = self.stream(&mut |requirement, verdict| {
            seen += 1;
            if self.missed_only && verdict.covered == Some(true) {
                let missed_come_first = matches!(self.supply, Supply::Measured(_));
                return if missed_come_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            }
            if listed.len == self.request.limit {
                listed.truncated = true;
                return ControlFlow::Break(());
            }
            result = visit(seen - 1, requirement, verdict);
            listed.len += 1;
            listed.all_whole &= self.is_whole(requirement) && !verdict.infeasible;
            if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let falls_short = !self.missed_only && Count::from(listed.len).number() < self.count.number();
        listed.truncated |= falls_short;
        result.map(|()| listed)
    }

    fn empty(source: &'a Source, request: &'a Request, criterion: Criterion) -> Self {
        Self {
            criterion,
            count: 0.into(),
            covered: None,
            excluded: None,
            not_applicable: None,
            request,
            subject: Subject {
                loop_bound: request.loop_bound,
                specified: &request.specified,
                ..source.subject()
            },
            supply: Supply::Nothing,
            missed_only: false,
        }
    }

    fn measured(
        source: &'a Source,
        request: &'a Request,
        tally: &Tally,
        supply: &'a dyn MeasuredRequirements,
    ) -> Self {
        Self {
            count: tally.count.clone(),
            covered: Some(tally.covered.clone()),
            excluded: Some(tally.excluded.clone()),
            supply: Supply::Measured(supply),
            ..Self::empty(source, request, tally.criterion)
        }
    }

    fn derived(entry: &Entry, source: &'a Source, request: &'a Request, criterion: Criterion) -> Self {
        let empty = Self::empty(source, request, criterion);
        let requirements = match criterion.requirements(&empty.subject) {
            Ok(requirements) => requirements,
            Err(reason) => return Self { not_applicable: Some(reason), ..empty },
        };
        let (tests, mode) =
            request.tests.as_ref().map_or((&[][..], TourMode::Direct), |t| (&t.paths, t.mode));
        let touring = (request.tests.is_some() || !request.infeasible.is_empty())
            .then(|| Box::new(Touring::new(&empty.subject, tests, mode, &request.infeasible)));
        let covered =
            request.tests.as_ref().and(touring.as_ref()).map(|touring| touring.covered(&requirements));
        let tourable = matches!(source, Source::Plain(_)).then(|| Tourable::new(source.graph()));
        Self {
            count: if criterion == Criterion::PrimePath {
                entry.prime_paths.clone()
            } else {
                requirements.count()
            },
            covered,
            supply: Supply::Derived { requirements, touring, tourable },
            ..empty
        }
    }

    fn stream(&self, visit: &mut dyn FnMut(&Requirement, Verdict) -> ControlFlow<()>) -> ControlFlow<()> {
        match &self.supply {
            Supply::Nothing => ControlFlow::Continue(()),
            Supply::Measured(supply) => supply.try_for_each(self.criterion, &self.subject, visit),
            Supply::Derived { requirements, touring, tourable } => requirements.try_for_each(|requirement| {
                let feasible =
                    touring.as_ref().map_or(Some(requirement), |touring| touring.feasible(requirement));
                let requirement = feasible.unwrap_or(requirement);
                let tour = touring.as_ref().and_then(|touring| touring.tour(requirement));
                let verdict = Verdict {
                    covered: self.covered.as_ref().map(|_| tour.is_some()),
                    pair_ran: [tour.is_some(); 2],
                    tour,
                    infeasible: feasible.is_none(),
                    untourable: tourable.as_ref().is_some_and(|tourable| !tourable.contains(requirement)),
                };
                visit(requirement, verdict)
            }),
        }
    }

    fn is_whole(&self, requirement: &Requirement) -> bool {
        let (Requirement::Path(path) | Requirement::Basis { path, .. }) = requirement else { return false };
        let graph = self.subject.graph;
        let starts = |&first: &NodeId| graph.predecessors(first).is_empty() && graph.is_initial(first);
        let ends = |&last: &NodeId| graph.successors(last).is_empty() && graph.is_final(last);
        path.first().is_some_and(starts) && path.last().is_some_and(ends)
    }
}
