//! A function's graph, and what else is known of its code.

use std::io;

use cfgtest_graph::{NodeId, Side};
use cfgtest_syntax::Details;
use serde::Serialize;

use super::writer::Json;
use crate::words::kind_name;
use crate::{Entry, Ran, Request, Source};

/// A node's id: a number in a function, a name in a plain graph.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Id<'a> {
    Number(u32),
    Name(&'a str),
}

pub(super) fn id(source: &Source, node: NodeId) -> Id<'_> {
    match source {
        Source::Rust { .. } => Id::Number(node.0),
        Source::Plain(plain) => Id::Name(&plain.names[node.index()]),
    }
}

fn ids(source: &Source, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Id<'_>> {
    nodes.into_iter().map(|node| id(source, node)).collect()
}

/// Adds `graph` and its fellows to the object of `entry`.
pub(super) fn write(
    json: &mut Json<'_>,
    request: &Request,
    entry: &Entry,
    source: &Source,
) -> io::Result<()> {
    let (graph, coverage) = (source.graph(), entry.coverage());
    json.key("graph").object(|json| {
        json.field("initial", ids(source, graph.initial().iter().copied()));
        json.field("final", ids(source, graph.finals().iter().copied()));
        if let Source::Plain(_) = source {
            json.field("single_entry_single_exit", graph.is_single_entry_single_exit());
            json.field("unreachable", ids(source, graph.unreachable()));
        }
        json.objects("nodes", graph.nodes(), |json, each| {
            node(json, request, source, each);
            json.optional("ran", coverage.map(|coverage| ran(coverage.nodes[each.index()])));
        })?;
        json.objects("edges", graph.edges().iter().enumerate(), |json, (index, edge)| {
            json.field("from", id(source, edge.from)).field("to", id(source, edge.to));
            json.field("when", edge.when.map(|side| side == Side::True)).flag("never", edge.never);
            json.optional("ran", coverage.map(|coverage| ran(coverage.edges[index])));
        })
    })?;
    let Some(details) = source.details() else { return Ok(()) };
    json.objects("unreachable", &details.unreachable, |json, [first, last]| {
        json.field("line", first).field("end_line", last);
    })?;
    json.objects("opaque", &details.opaque, |json, opaque| {
        json.field("line", opaque.line).field("macro", &opaque.name);
    })?;
    if request.has_data_flow() { anomalies(json, source, details) } else { Ok(()) }
}

fn node(json: &mut Json<'_>, request: &Request, source: &Source, node: NodeId) {
    json.field("id", id(source, node));
    let graph = source.graph();
    if let Some((function, details)) = source.function().zip(source.details()) {
        let words = &details.nodes[node.index()];
        json.field("kind", kind_name(function.kinds[node.index()])).field("line", words.line);
        json.field("text", &words.text).optional("outcomes", words.outcomes.as_ref());
    } else if graph.node_count() <= request.limit {
        // These lists grow with the square of the graph, so the limit holds for them too.
        json.field("reaches", ids(source, graph.reached_from(graph.successors(node)).iter()));
    }
}

fn ran(ran: Ran) -> &'static str {
    match ran {
        Ran::Covered => "covered",
        Ran::Missed => "missed",
        Ran::Excluded => "excluded",
    }
}

fn anomalies(json: &mut Json<'_>, source: &Source, details: &Details) -> io::Result<()> {
    let words = source.words();
    json.objects("anomalies", source.anomalies(), |json, anomaly| {
        let variable = &details.variables[anomaly.variable.0 as usize].name;
        json.field("kind", anomaly.kind.code()).field("variable", variable).field("line", anomaly.first.line);
        json.field("then_line", anomaly.second.map(|second| second.line)).field("always", anomaly.always);
        json.optional("message", words.as_ref().map(|words| words.anomaly(&anomaly)));
    })
}
