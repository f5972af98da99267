//! Which nodes a change touches.

use std::path::Path;

use cfgtest_graph::NodeId;
use cfgtest_project::{ChangedLines, Changes};
use cfgtest_syntax::{Function, LineIndex, NodeKind};

/// The changed lines of one file.
pub struct Diff {
    changed: ChangedLines,
    index: LineIndex,
}

impl Diff {
    pub fn new(changes: &Changes, path: &Path, text: &str) -> Self {
        Self { changed: changes.lines(path, text), index: LineIndex::new(text) }
    }

    /// Each node that has a changed line, with the first such line. The entry stands for the signature.
    pub fn changed_nodes(&self, function: &Function) -> impl Iterator<Item = (NodeId, u32)> {
        let nodes = function.graph.nodes().zip(function.details.iter().flat_map(|details| &details.nodes));
        nodes.filter_map(|(id, node)| {
            let line = match function.kinds[id.index()] {
                NodeKind::Entry => (function.place.line..=*self.index.lines(function.body).start())
                    .find(|&line| self.changed.contains(line)),
                NodeKind::Exit => None,
                _ => node.spans.iter().find_map(|&span| self.changed.first_in(self.index.lines(span))),
            };
            Some((id, line?))
        })
    }
}
