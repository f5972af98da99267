//! Sorts what ran by file and by line.

use std::collections::BTreeMap;

use cfgtest_syntax::{Function, LineIndex, NodeKind};

use crate::{Coverage, Entry, Ran, Report, Source};

/// The measured functions of one file.
pub(super) struct File<'a> {
    pub name: &'a str,
    pub functions: Vec<Measured<'a>>,
    pub lines: Lines,
}

pub(super) struct Measured<'a> {
    pub entry: &'a Entry,
    pub function: &'a Function,
    pub is_called: bool,
    pub lines: Lines,
}

#[derive(Default)]
pub(super) struct Lines(pub BTreeMap<u32, Line>);

#[derive(Default)]
pub(super) struct Line {
    pub has_run: bool,
    /// For each test on the line, whether each of its sides that counts was taken.
    pub tests: Vec<Vec<bool>>,
}

/// How many of something ran, and how many there are.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub covered: usize,
    pub all: usize,
}

pub(super) fn files(report: &Report) -> impl Iterator<Item = File<'_>> {
    report.functions.chunk_by(|a, b| a.file == b.file).filter_map(|entries| {
        let Some(Source::Rust { text, .. }) = &entries[0].source else { return None };
        let index = LineIndex::new(text);
        let functions: Vec<_> = entries.iter().filter_map(|entry| Measured::new(entry, &index)).collect();
        let mut lines = Lines::default();
        for (number, line) in functions.iter().flat_map(|function| &function.lines.0) {
            let merged = lines.0.entry(*number).or_default();
            merged.has_run |= line.has_run;
            merged.tests.extend(line.tests.iter().cloned());
        }
        (!lines.0.is_empty()).then(|| File { name: &entries[0].file, functions, lines })
    })
}

impl<'a> Measured<'a> {
    fn new(entry: &'a Entry, index: &LineIndex) -> Option<Self> {
        let (Coverage { nodes, edges, .. }, function) =
            (entry.coverage()?, entry.source.as_ref()?.function()?);
        let mut lines = Lines::default();
        for (id, node) in function.graph.nodes().zip(&function.details.as_ref()?.nodes) {
            let has_run = nodes[id.index()] == Ran::Covered;
            let numbers = match function.kinds[id.index()] {
                _ if nodes[id.index()] == Ran::Excluded => Vec::new(),
                NodeKind::Entry => vec![entry.line],
                NodeKind::Exit => Vec::new(),
                // The later lines of a statement may be those of a closure.
                NodeKind::Block => node.spans.iter().map(|&span| *index.lines(span).start()).collect(),
                NodeKind::Test(_) => {
                    let sides =
                        edges[function.graph.edge_range(id)].iter().filter(|&&side| side != Ran::Excluded);
                    lines
                        .0
                        .entry(node.line)
                        .or_default()
                        .tests
                        .push(sides.map(|&it| it == Ran::Covered).collect());
                    vec![node.line]
                }
            };
            numbers.into_iter().for_each(|number| lines.0.entry(number).or_default().has_run |= has_run);
        }
        let is_called = nodes.contains(&Ran::Covered);
        (!lines.0.is_empty()).then_some(Self { entry, function, is_called, lines })
    }
}

impl Lines {
    pub fn lines(&self) -> Share {
        self.0.values().map(|line| line.has_run).collect()
    }

    pub fn branches(&self) -> Share {
        self.0.values().flat_map(Line::sides).collect()
    }
}

impl Line {
    pub fn sides(&self) -> impl Iterator<Item = bool> {
        self.tests.iter().flatten().copied()
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(items: I) -> Self {
        let add = |share: Self, is_covered| Self {
            covered: share.covered + usize::from(is_covered),
            all: share.all + 1,
        };
        items.into_iter().fold(Self::default(), add)
    }
}
