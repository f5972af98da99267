//! Listing paths as a stream, in memory that does not grow with their number.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{ENTRY_BYTES, MEMORY, Outlook, Rules, Walk};
use crate::criteria::Sink;
use crate::{NodeId, NodeSet};

/// Hands over the requirements from each start that it is given, in the order of the graph's edges.
///
/// Descriptions cost time, and are only needed to keep out of dead ends. So a path is described only at a
/// node from which some path has already led nowhere.
pub(crate) struct Lister<'a, R> {
    pub(crate) walk: Walk<'a, R>,
    suspects: NodeSet,
    dead_ends: FxHashSet<Box<[u32]>>,
    dead_end_bytes: usize,
    /// So many nodes of the path are known to lead on to something.
    fruitful: usize,
}

impl<'a, R: Rules> Lister<'a, R> {
    pub(crate) fn new(walk: Walk<'a, R>) -> Self {
        let suspects = NodeSet::new(walk.graph.node_count());
        Self { walk, suspects, dead_ends: FxHashSet::default(), dead_end_bytes: 0, fruitful: 0 }
    }

    /// Lists from each of `starts`.
    pub(crate) fn list(
        mut self,
        mut starts: impl Iterator<Item = NodeId>,
        sink: &mut Sink<'_>,
    ) -> ControlFlow<()> {
        starts.try_for_each(|start| self.list_from(start, sink))
    }

    pub(crate) fn list_from(&mut self, start: NodeId, sink: &mut Sink<'_>) -> ControlFlow<()> {
        // An earlier listing may have been broken off.
        while !self.walk.path.is_empty() {
            self.walk.retreat();
        }
        self.fruitful = 0;
        self.descend(start, sink)?;
        while !self.walk.path.is_empty() {
            match self.walk.next_untried() {
                Some(next) => self.descend(next, sink)?,
                None => self.ascend(),
            }
        }
        ControlFlow::Continue(())
    }

    /// Drops what is known, for rules that have changed.
    pub(crate) fn forget(&mut self) {
        self.dead_ends = FxHashSet::default();
        self.dead_end_bytes = 0;
    }

    #[inline]
    fn descend(&mut self, node: NodeId, sink: &mut Sink<'_>) -> ControlFlow<()> {
        let length = self.walk.path.len();
        let found = self.walk.advance(node);
        let is_wanted = sink.wants_start(&self.walk.path);
        // What the sink turns down says nothing of other paths, so it must not count as a dead end.
        if found > 0 || !is_wanted {
            self.fruitful = length;
        }
        if found > 0 && is_wanted {
            self.walk.rules.emit(&self.walk.path, sink)?;
        }
        if !is_wanted || !self.walk.may_go_on() || self.suspects.contains(node) && self.is_dead_end() {
            self.walk.retreat();
        }
        ControlFlow::Continue(())
    }

    fn is_dead_end(&mut self) -> bool {
        match self.walk.describe() {
            Outlook::Unshared => false,
            Outlook::Hopeless => true,
            Outlook::Described => self.dead_ends.contains(self.walk.survey.description.as_slice()),
        }
    }

    #[inline]
    fn ascend(&mut self) {
        let length = self.walk.path.len();
        let node = self.walk.path[length - 1];
        if self.fruitful < length && !self.walk.graph.successors(node).is_empty() {
            self.note_dead_end(node);
        }
        self.fruitful = self.fruitful.min(length - 1);
        self.walk.retreat();
    }

    fn note_dead_end(&mut self, node: NodeId) {
        let outlook = self.walk.describe();
        if outlook != Outlook::Unshared {
            self.suspects.insert(node);
        }
        if outlook == Outlook::Described {
            if self.dead_end_bytes > MEMORY {
                self.forget();
            }
            let description = self.walk.survey.description.as_slice();
            self.dead_end_bytes += ENTRY_BYTES + size_of_val(description);
            self.dead_ends.insert(description.into());
        }
    }
}
