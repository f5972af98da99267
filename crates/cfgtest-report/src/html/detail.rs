//! What the page shows of one function. `script/data.js` reads it.
//!
//! Nodes and edges are arrays, not objects: a large report has a hundred thousand of them.

use cfgtest_graph::Side;
use cfgtest_syntax::{NodeKind, TestKind};
use serde::Serialize;

use super::excerpt::Excerpt;
use super::listing::{Phrases, Tab};
use crate::picture::{Layout, Scene};
use crate::{Entry, Report, Source, Words};

#[derive(Serialize)]
pub(super) struct Detail<'a> {
    /// Regions, crossings, edges − nodes + 2, and predicates + 1.
    complexity: [usize; 4],
    /// The text and its first line.
    source: Option<(&'a str, u32)>,
    size: [i64; 2],
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge>,
    tabs: Vec<Tab>,
    phrases: Vec<String>,
    notes: Vec<String>,
}

/// Name, line, spans, classes, tag, text, corner, size, indents, outline.
#[derive(Serialize)]
struct Node<'a>(Option<&'a str>, u32, Vec<[usize; 2]>, String, String, Vec<String>, Pair, Pair, Pair, String);

/// Ends, side, the phrase for that side, what to say in the source if it was missed, classes, line, head, label.
#[derive(Serialize)]
struct Edge(
    [usize; 2],
    Option<bool>,
    Option<usize>,
    Option<&'static str>,
    String,
    String,
    String,
    Option<Label>,
);

/// Its text, then its middle and its width.
type Label = (&'static str, [i64; 3]);
type Pair = [i64; 2];

impl<'a> Detail<'a> {
    /// `None` for a function of which the report keeps only a summary.
    pub fn of(report: &'a Report, entry: &'a Entry) -> Option<Self> {
        let source = entry.source.as_ref()?;
        let scene = Scene::of(report, entry, source);
        let layout = Layout::of(&scene);
        let words = source.words();
        let excerpt = match source {
            Source::Rust { function, text } => Some(Excerpt::of(function, text)),
            Source::Plain(_) => None,
        };
        let mut phrases = Phrases::default();
        let tab = |listing| Tab::of(&listing, report, source, words.as_ref(), &mut phrases);
        let tabs = report.listings(entry).map(tab).collect();
        let complexity = entry.complexity;
        Some(Self {
            complexity: [
                complexity.regions,
                complexity.crossings,
                complexity.edges_nodes,
                complexity.predicates,
            ],
            source: excerpt.as_ref().map(|excerpt| (excerpt.text, excerpt.first_line)),
            size: [layout.width, layout.height],
            edges: edges(source, &scene, &layout, words.as_ref(), &mut phrases),
            nodes: nodes(source, scene, layout, excerpt.as_ref()),
            tabs,
            phrases: phrases.into_list(),
            notes: notes(source, words.as_ref()),
        })
    }
}

fn nodes<'a>(
    source: &'a Source,
    scene: Scene,
    layout: Layout,
    excerpt: Option<&Excerpt<'_>>,
) -> Vec<Node<'a>> {
    let figures = scene.figures.into_iter().zip(layout.figures).enumerate();
    let nodes = figures.map(|(index, (figure, placed))| {
        let name = match source {
            Source::Plain(plain) => Some(plain.names[index].as_str()),
            Source::Rust { .. } => None,
        };
        let (line, spans) =
            source.details().zip(excerpt).map_or_else(Default::default, |(details, excerpt)| {
                let node = &details.nodes[index];
                (node.line, node.spans.iter().map(|&span| excerpt.place(span)).collect())
            });
        let classes = figure.classes();
        Node(
            name,
            line,
            spans,
            classes,
            figure.tag,
            figure.lines,
            placed.corner,
            placed.size,
            placed.indents,
            placed.outline,
        )
    });
    nodes.collect()
}

fn edges(
    source: &Source,
    scene: &Scene,
    layout: &Layout,
    words: Option<&Words<'_>>,
    phrases: &mut Phrases,
) -> Vec<Edge> {
    let arrows = source.graph().edges().iter().zip(&scene.arrows).zip(&layout.arrows);
    let edges = arrows.map(|((edge, arrow), placed)| {
        let outcome =
            words.and_then(|words| words.outcome(edge.from, edge.to)).map(|text| phrases.add(&text));
        let (side, label) = (arrow.when.map(|side| side == Side::True), arrow.label().zip(placed.label));
        let kind =
            source.function().filter(|_| arrow.first_missed).map(|function| function.kinds[arrow.from]);
        Edge(
            [arrow.from, arrow.to],
            side,
            outcome,
            kind.zip(edge.when).map(|(kind, side)| gap_note(kind, side)),
            arrow.classes(),
            placed.line.clone(),
            placed.head.clone(),
            label,
        )
    });
    edges.collect()
}

/// Says that a test never took `side`.
fn gap_note(kind: NodeKind, side: Side) -> &'static str {
    let [never_true, never_false] = match kind {
        NodeKind::Test(TestKind::Try | TestKind::Check) => ["never succeeds", "never fails"],
        NodeKind::Test(TestKind::Let | TestKind::FirstArm | TestKind::LaterArm) => {
            ["never matches", "always matches"]
        }
        NodeKind::Test(TestKind::For) => ["never has an item", "never runs out"],
        _ => ["never true", "never false"],
    };
    if side == Side::True { never_true } else { never_false }
}

/// What the graph leaves out, and what is odd in it.
fn notes(source: &Source, words: Option<&Words<'_>>) -> Vec<String> {
    let Some((details, words)) = source.details().zip(words) else {
        let names: Vec<_> =
            source.graph().unreachable().into_iter().map(|node| source.node_name(node)).collect();
        let note = format!("No initial node reaches {}.", names.join(", "));
        return if names.is_empty() { Vec::new() } else { vec![note] };
    };
    let unreachable = details.unreachable.iter().map(|&[first, last]| {
        let lines = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
        format!("No path reaches {lines}.")
    });
    let opaque = details.opaque.iter().map(|call| {
        format!("`{}!` at line {} was not read, and stands as one statement.", call.name, call.line)
    });
    // A function has accesses only if data flow was asked for.
    let odd = if details.accesses.is_empty() { Vec::new() } else { source.anomalies() };
    unreachable.chain(opaque).chain(odd.iter().map(|anomaly| words.anomaly(anomaly) + ".")).collect()
}
