//! The requirements of one criterion for one subject.

use std::ops::ControlFlow;

use super::List;
use crate::{Count, Criterion, NodeId, Requirement, Subject};

/// The requirements after which counting them one by one is given up.
const MOST_LISTED: usize = 20_000_000;

/// What a criterion requires of a subject, to be counted or listed.
///
/// The order is always the same, and a capped listing is the start of the whole one.
#[derive(Clone, Copy, Debug)]
pub struct Requirements<'a> {
    criterion: Criterion,
    subject: Subject<'a>,
}

impl<'a> Requirements<'a> {
    pub(super) fn new(criterion: Criterion, subject: Subject<'a>) -> Self {
        Self { criterion, subject }
    }

    /// How many there are. Where that would take more than about a second to find, it is a lower bound.
    pub fn count(&self) -> Count {
        (self.criterion.definition().count)(&self.subject)
    }

    /// The first `limit` of them.
    pub fn list(&self, limit: usize) -> Vec<Requirement> {
        let mut listed = Vec::new();
        if limit > 0 {
            _ = self.try_for_each(|requirement| {
                listed.push(requirement.clone());
                if listed.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        listed
    }

    /// Streams them until `visit` breaks. Memory does not grow with their number.
    pub fn try_for_each<B>(&self, mut visit: impl FnMut(&Requirement) -> ControlFlow<B>) -> ControlFlow<B> {
        let mut result = ControlFlow::Continue(());
        _ = self.pour(&mut Sink::new(&mut |requirement| {
            visit(requirement).map_break(|value| result = ControlFlow::Break(value))
        }));
        result
    }

    pub(crate) fn pour(&self, sink: &mut Sink<'_>) -> ControlFlow<()> {
        (self.criterion.definition().list)(&self.subject, sink)
    }
}

/// Counts the requirements of a criterion that has few enough to list.
pub(super) fn count_by_listing(subject: &Subject<'_>, list: List) -> Count {
    let mut count = 0;
    let mut tally = |_: &Requirement| {
        count += 1;
        if count < MOST_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let is_exact = list(subject, &mut Sink::new(&mut tally)).is_continue();
    Count::new(count, is_exact)
}

type Visit<'s> = &'s mut dyn FnMut(&Requirement) -> ControlFlow<()>;
type WantsStart<'s> = &'s mut dyn FnMut(&[NodeId]) -> bool;

/// Where a criterion puts its requirements.
pub(crate) struct Sink<'s> {
    visit: Visit<'s>,
    wants_start: Option<WantsStart<'s>>,
    /// Lent out for each path in turn, to save an allocation.
    buffer: Requirement,
}

impl<'s> Sink<'s> {
    pub(crate) fn new(visit: Visit<'s>) -> Self {
        Self { visit, wants_start: None, buffer: Requirement::Path(Vec::new()) }
    }

    /// Lets a search skip every path that begins with one that `wants_start` turns down.
    pub(crate) fn wanting(self, wants_start: WantsStart<'s>) -> Self {
        Self { wants_start: Some(wants_start), ..self }
    }

    #[inline]
    pub(crate) fn wants_start(&mut self, path: &[NodeId]) -> bool {
        self.wants_start.as_mut().is_none_or(|wants| wants(path))
    }

    pub(crate) fn give(&mut self, requirement: &Requirement) -> ControlFlow<()> {
        (self.visit)(requirement)
    }

    pub(crate) fn path(&mut self, path: &[NodeId]) -> ControlFlow<()> {
        if let Requirement::Path(buffer) = &mut self.buffer {
            path.clone_into(buffer);
        }
        (self.visit)(&self.buffer)
    }

    /// Gives `path` if the subject's filter keeps it.
    pub(super) fn offer(&mut self, subject: &Subject<'_>, path: &[NodeId]) -> ControlFlow<()> {
        if subject.sieve().keeps(path) { self.path(path) } else { ControlFlow::Continue(()) }
    }
}
