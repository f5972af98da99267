//! A graph as a table, with a row for each node.

use cfgtest_graph::{NodeId, Side};
use cfgtest_syntax::{Details, Function, NodeKind, shortened};

use super::more;
use super::page::{Cell, Depth, Page, Table};
use crate::palette::Tone;
use crate::phrases::{counted, some_of};
use crate::words::kind_name;
use crate::{Entry, Ran, Source};

/// Paths refer to these rows, so a low limit does not cut them short.
const ROWS_AT_ANY_LIMIT: usize = 200;
const LINES_OF_A_BLOCK: usize = 3;
const CODE_WIDTH: usize = 64;
const NAMES_IN_A_CELL: usize = 20;

pub(super) fn write(page: &mut Page<'_>, entry: &Entry, source: &Source, limit: usize) {
    let graph = source.graph();
    page.heading(
        "Graph",
        &format!("{}, {}", counted(graph.node_count(), "node"), counted(graph.edges().len(), "edge")),
    );
    let most = limit.max(ROWS_AT_ANY_LIMIT);
    let nodes = graph.nodes().take(most);
    let table = match source.function().zip(source.details()) {
        Some((function, details)) => {
            let header = [
                Cell::number("node"),
                Cell::number("line"),
                Cell::text("kind"),
                Cell::text("next"),
                Cell::text("code"),
            ];
            Table {
                header: header.into(),
                rows: nodes.flat_map(|node| code_rows(entry, function, details, node)).collect(),
            }
        }
        None => {
            let header = ["node", "next", "reaches"].map(Cell::text).into();
            Table { header, rows: nodes.map(|node| plain_row(source, node, limit)).collect() }
        }
    };
    page.table(Depth::Section, &table);
    more(page, graph.node_count(), most, "--limit 0");
}

/// The names of the first of `nodes`, and how many more there are.
pub(super) fn names(source: &Source, nodes: impl Iterator<Item = NodeId>) -> String {
    some_of(nodes.map(|node| source.node_name(node)), NAMES_IN_A_CELL, " ")
}

fn plain_row(source: &Source, node: NodeId, limit: usize) -> Vec<Cell<'_>> {
    let (graph, most) = (source.graph(), if limit == usize::MAX { limit } else { NAMES_IN_A_CELL });
    let next = graph.successors(node);
    let name = |node| source.node_name(node);
    vec![
        Cell::code(name(node)).toned(Tone::Label),
        Cell::code(some_of(next.iter().copied().map(name), most, " ")),
        Cell::code(some_of(graph.reached_from(next).iter().map(name), most, " ")),
    ]
}

fn code_rows<'a>(
    entry: &Entry,
    function: &Function,
    details: &'a Details,
    node: NodeId,
) -> Vec<Vec<Cell<'a>>> {
    let (source, kind) = (&details.nodes[node.index()], function.kinds[node.index()]);
    let text = if matches!(kind, NodeKind::Entry | NodeKind::Exit) { "" } else { &source.text };
    let mut code: Vec<_> = text.lines().map(|line| Cell::code(shortened(line, CODE_WIDTH))).collect();
    if code.len() > LINES_OF_A_BLOCK {
        // The last statement is the one that jumps, or gives the value.
        let left_out = Cell::text(format!("… {} more", code.len() - 2)).toned(Tone::Faint);
        code.splice(1..code.len() - 1, [left_out]);
    }
    let mut code = code.into_iter();
    let first = [
        Cell::number(node.0).toned(Tone::Label),
        Cell::number(source.line).toned(Tone::Faint),
        Cell::text(kind_name(kind)).toned(if matches!(kind, NodeKind::Test(_)) {
            Tone::Plain
        } else {
            Tone::Faint
        }),
        next(entry, function, node),
        code.next().unwrap_or_default(),
    ];
    let later = code.map(|line| std::iter::repeat_n(Cell::default(), 4).chain([line]).collect());
    std::iter::once(first.into()).chain(later).collect()
}

/// `true → 2, false → 5 (missed)`
fn next(entry: &Entry, function: &Function, node: NodeId) -> Cell<'static> {
    let mut tone = Tone::Plain;
    let ways = function.graph.edge_range(node).map(|index| {
        let edge = &function.graph.edges()[index];
        let side = edge.when.map_or("", |side| if side == Side::True { "true " } else { "false " });
        let mark = match entry.coverage().map(|coverage| coverage.edges[index]) {
            _ if edge.never => " (never)",
            Some(Ran::Excluded) => " (excluded)",
            Some(Ran::Missed) => {
                tone = Tone::Bad;
                " (missed)"
            }
            _ => "",
        };
        format!("{side}→ {}{mark}", edge.to.0)
    });
    let text = ways.collect::<Vec<_>>().join(", ");
    Cell::text(text).toned(tone)
}
