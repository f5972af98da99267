//! What a picture shows, whatever its format.

use cfgtest_graph::{Criterion, FlowGraph, NodeId, Path, Side};
use cfgtest_syntax::NodeKind;

use super::text::{clipped, rows};
use crate::{Entry, Measurement, Ran, Report, Source};

/// The graph of one function, with its labels. No text in it holds a control character.
#[derive(Debug)]
pub(crate) struct Scene {
    pub title: String,
    pub caption: String,
    /// One for each node.
    pub figures: Vec<Figure>,
    /// One for each edge, indexed like [`FlowGraph::edges`].
    pub arrows: Vec<Arrow>,
}

#[derive(Debug)]
pub(crate) struct Figure {
    /// What stands in small type before the text: a node's id, or that it is initial or final. It is ASCII.
    pub tag: String,
    pub lines: Vec<String>,
    pub role: Role,
    pub mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Entry,
    Exit,
    Block,
    Test,
    /// A node of a plain graph.
    State,
    /// One that is initial or final.
    EndState,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    pub when: Option<Side>,
    pub never: bool,
    /// It closes a loop.
    pub back: bool,
    pub mark: Mark,
    /// It was missed though its start was reached, so this is where the tests turned away.
    pub first_missed: bool,
}

/// What sets a node or an edge apart from those that ran, or were not measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    Missed,
    /// No run can take it.
    Excluded,
}

impl Scene {
    /// The scene of `entry`, whose graph is `source`.
    pub fn of(report: &Report, entry: &Entry, source: &Source) -> Self {
        let graph = source.graph();
        let (node_marks, edge_marks) = marks(report, entry, graph);
        let arrows =
            graph.edges().iter().zip(graph.back_edges()).zip(&edge_marks).map(|((edge, back), &mark)| {
                let (from, to) = (edge.from.index(), edge.to.index());
                let mark = if edge.never { Mark::Excluded } else { mark };
                let first_missed = mark == Mark::Missed && node_marks[from] == Mark::None;
                Arrow { from, to, when: edge.when, never: edge.never, back, mark, first_missed }
            });
        let key = if edge_marks.contains(&Mark::Missed) { " (dashed: missed)" } else { "" };
        Self {
            title: clipped(&entry.path, 80),
            caption: caption(entry) + key,
            arrows: arrows.collect(),
            figures: graph.nodes().zip(&node_marks).map(|(node, &mark)| figure(source, node, mark)).collect(),
        }
    }
}

impl Figure {
    /// The text with the tag before it, for formats that have one size of type.
    pub fn tagged_lines(&self) -> Vec<String> {
        let mut lines = self.lines.clone();
        match self.role {
            Role::State => {}
            Role::EndState => lines[0] = format!("{} ({})", lines[0], self.tag),
            _ => lines[0] = format!("{}: {}", self.tag, lines[0]),
        }
        lines
    }

    /// Its CSS classes.
    pub fn classes(&self) -> String {
        let role = match self.role {
            Role::Test => Some("test"),
            Role::Entry | Role::Exit | Role::EndState => Some("terminal"),
            Role::Block | Role::State => None,
        };
        classes([Some("node"), role, self.mark.class()])
    }
}

impl Arrow {
    /// One short word, to fit between other edges.
    pub fn label(&self) -> Option<&'static str> {
        match self.when {
            _ if self.never => Some("never"),
            Some(Side::True) => Some("true"),
            Some(Side::False) => Some("false"),
            None => self.first_missed.then_some("missed"),
        }
    }

    /// The label for formats whose readers make room for it.
    pub fn long_label(&self) -> Option<String> {
        let missed = if self.first_missed && self.when.is_some() { ": missed" } else { "" };
        self.label().map(|label| format!("{label}{missed}"))
    }

    /// Its CSS classes.
    pub fn classes(&self) -> String {
        classes([Some("edge"), self.back.then_some("back"), self.mark.class()])
    }
}

impl Mark {
    pub fn class(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::Missed => Some("missed"),
            Self::Excluded => Some("excluded"),
        }
    }
}

impl From<&Ran> for Mark {
    fn from(ran: &Ran) -> Self {
        match ran {
            Ran::Covered => Self::None,
            Ran::Missed => Self::Missed,
            Ran::Excluded => Self::Excluded,
        }
    }
}

fn classes(names: [Option<&str>; 3]) -> String {
    names.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The marks of the nodes and of the edges, from a run of the tests or from test paths that were given.
fn marks(report: &Report, entry: &Entry, graph: &FlowGraph) -> (Vec<Mark>, Vec<Mark>) {
    match (entry.coverage(), &report.request.tests) {
        (Some(ran), _) => {
            (ran.nodes.iter().map(Mark::from).collect(), ran.edges.iter().map(Mark::from).collect())
        }
        (None, Some(tests)) => marks_off_paths(graph, &tests.paths),
        (None, None) => (vec![Mark::None; graph.node_count()], vec![Mark::None; graph.edges().len()]),
    }
}

fn marks_off_paths(graph: &FlowGraph, paths: &[Path]) -> (Vec<Mark>, Vec<Mark>) {
    let mut nodes = vec![Mark::Missed; graph.node_count()];
    let mut edges = vec![Mark::Missed; graph.edges().len()];
    for node in paths.iter().flatten() {
        nodes[node.index()] = Mark::None;
    }
    for edge in
        paths.iter().flat_map(|path| path.windows(2)).filter_map(|step| graph.edge_index(step[0], step[1]))
    {
        edges[edge] = Mark::None;
    }
    // What no initial node reaches gives no requirement, so it is not missed.
    for node in graph.unreachable() {
        nodes[node.index()] = Mark::Excluded;
        edges[graph.edge_range(node)].fill(Mark::Excluded);
    }
    (nodes, edges)
}

fn caption(entry: &Entry) -> String {
    let place = match entry.source {
        Some(Source::Plain(_)) => clipped(&entry.file, 60),
        _ => format!("{}:{}", clipped(&entry.file, 60), entry.line),
    };
    let ran = match entry.measurement.as_deref() {
        Some(Measurement::Unmeasured { .. }) => Some(", not measured".to_owned()),
        Some(Measurement::Measured(coverage)) => coverage
            .tally(Criterion::Edge)
            .map(|edges| format!(", {} of {} edges ran", edges.covered, edges.count)),
        None => None,
    };
    format!("{place}, complexity {}{}", entry.complexity.value(), ran.unwrap_or_default())
}

fn figure(source: &Source, node: NodeId, mark: Mark) -> Figure {
    let Some(function) = source.function() else { return state(source, node, mark) };
    let text = source.details().map_or("", |details| &details.nodes[node.index()].text);
    let (role, text) = match function.kinds[node.index()] {
        NodeKind::Entry => (Role::Entry, "entry"),
        NodeKind::Exit => (Role::Exit, "exit"),
        NodeKind::Block => (Role::Block, text),
        NodeKind::Test(_) => (Role::Test, text),
    };
    Figure { tag: node.0.to_string(), lines: rows(text), role, mark }
}

fn state(source: &Source, node: NodeId, mark: Mark) -> Figure {
    let tag = match (source.graph().is_initial(node), source.graph().is_final(node)) {
        (true, true) => "initial, final",
        (true, false) => "initial",
        (false, true) => "final",
        (false, false) => "",
    };
    let role = if tag.is_empty() { Role::State } else { Role::EndState };
    Figure { tag: tag.to_owned(), lines: rows(&source.node_name(node)), role, mark }
}
