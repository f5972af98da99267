//! One function in full.

use std::io;

use cfgtest_graph::{FlowGraph, NodeId};
use cfgtest_syntax::{Details, FunctionKind};

use super::coverage::has_missed;
use super::page::{Cell, Depth, Page, Table};
use super::paths::PathWriter;
use super::{NAMED, graph, more, place, requirements};
use crate::palette::Tone;
use crate::phrases::{counted, some_of};
use crate::{Entry, Generated, Kind, Measurement, Report, Source};

pub(super) fn write(page: &mut Page<'_>, report: &Report, entry: &Entry) -> io::Result<()> {
    page.title(&entry.path, &if entry.kind == Kind::Graph { entry.file.to_string() } else { place(entry) });
    if let Some(line) = in_one_line(entry) {
        page.line(Depth::Section, Tone::Plain, line);
        return Ok(());
    }
    let rows = facts(entry)
        .into_iter()
        .map(|(name, fact)| vec![Cell::text(name).toned(Tone::Faint), Cell::text(fact)]);
    page.table(Depth::Section, &Table { header: vec![Cell::default(); 2], rows: rows.collect() });
    if let Some(source) = &entry.source {
        // Once tests have run, the graph is there only to explain what they missed.
        if entry.measurement.is_none() || has_missed(entry) {
            graph::write(page, entry, source, report.request.limit);
        }
        let mut paths = PathWriter::new(entry, source);
        report
            .listings(entry)
            .try_for_each(|listing| requirements::write(page, &report.request, &mut paths, listing))?;
        if report.request.has_data_flow() && (entry.measurement.is_none() || entry.coverage().is_some()) {
            anomalies(page, source, report.request.limit);
        }
    }
    entry.generated.iter().for_each(|found| generated(page, found));
    Ok(())
}

/// All there is to say of a closure with no branch. A function can hold dozens of them.
fn in_one_line(entry: &Entry) -> Option<&'static str> {
    let is_part = matches!(entry.kind, Kind::Rust(FunctionKind::Closure | FunctionKind::Async));
    let has_decisions = entry.source.as_ref()?.details().is_some_and(|details| !details.decisions.is_empty());
    match entry.measurement.as_deref() {
        _ if !is_part || has_decisions || entry.complexity.value() > 1 => None,
        None => Some("complexity 1: any call covers its one path"),
        Some(Measurement::Measured(_)) if has_missed(entry) => Some("complexity 1: its one path is missed"),
        Some(Measurement::Measured(_)) => Some("complexity 1: its one path is covered"),
        Some(Measurement::Unmeasured { .. }) => None,
    }
}

type Facts = Vec<(&'static str, String)>;

fn facts(entry: &Entry) -> Facts {
    let mut facts = vec![("complexity", complexity(entry)), ("prime paths", entry.prime_paths.to_string())];
    match &entry.source {
        Some(source @ Source::Plain(_)) => facts.extend(plain_facts(source)),
        Some(source) => facts.extend(source.details().into_iter().flat_map(code_facts)),
        None => {}
    }
    if let Some(Measurement::Unmeasured { explanation, .. }) = entry.measurement.as_deref() {
        facts.push(("not measured", explanation.clone()));
    }
    facts.retain(|(_, fact)| !fact.is_empty());
    facts
}

/// `3 = 3 regions = 8 edges − 7 nodes + 2 = 2 predicates + 1`
fn complexity(entry: &Entry) -> String {
    let complexity = &entry.complexity;
    let mut regions = counted(complexity.regions, "region");
    if complexity.crossings > 0 {
        regions += &format!(" (with {})", counted(complexity.crossings, "crossing"));
    }
    let is_counted_as_it_is =
        |graph: &&FlowGraph| entry.kind != Kind::Graph || graph.is_single_entry_single_exit();
    let graph = entry.source.as_ref().map(Source::graph).filter(is_counted_as_it_is);
    let sizes = graph.map(|graph| (graph.edges().len(), graph.node_count()));
    let edges_nodes = match sizes {
        Some((edges, nodes)) if edges + 2 == nodes + complexity.edges_nodes => {
            format!("{} − {} + 2", counted(edges, "edge"), counted(nodes, "node"))
        }
        _ => "edges − nodes + 2 (of what is reachable, with its ends joined)".to_owned(),
    };
    let predicates = counted(complexity.predicates.saturating_sub(1), "predicate");
    let equals = if complexity.agrees() { "=" } else { "≠" };
    format!("{} = {regions} {equals} {edges_nodes} {equals} {predicates} + 1", complexity.value())
}

fn plain_facts(source: &Source) -> Facts {
    let graph = source.graph();
    let names = |nodes: &[NodeId]| graph::names(source, nodes.iter().copied());
    let (reached, ending) = (graph.reached_from(graph.initial()), graph.reaching(graph.finals()));
    let stuck: Vec<_> = reached.iter().filter(|&node| !ending.contains(node)).collect();
    let shape = if graph.is_single_entry_single_exit() { "" } else { "not " };
    vec![
        ("initial", names(graph.initial())),
        ("final", names(graph.finals())),
        ("shape", format!("{shape}single-entry single-exit")),
        ("unreachable", names(&graph.unreachable())),
        ("reach no end", names(&stuck)),
    ]
}

fn code_facts(details: &Details) -> Facts {
    let lines = details.unreachable.iter().map(|&[first, last]| {
        if first == last { format!("line {first}") } else { format!("lines {first}–{last}") }
    });
    let macros = details.opaque.iter().map(|opaque| format!("{}! at line {}", opaque.name, opaque.line));
    vec![("unreachable", some_of(lines, NAMED, ", ")), ("macros not read", some_of(macros, NAMED, ", "))]
}

fn anomalies(page: &mut Page<'_>, source: &Source, limit: usize) {
    let Some(words) = source.words() else { return };
    let anomalies = source.anomalies();
    if anomalies.is_empty() {
        return page.heading("Anomalies", "none");
    }
    let always = anomalies.iter().filter(|anomaly| anomaly.always).count();
    page.heading("Anomalies", &format!("{always} on every path, {} on some", anomalies.len() - always));
    let rows = anomalies.iter().take(limit).map(|anomaly| {
        vec![Cell::text(anomaly.kind.code()).toned(Tone::Warning), Cell::code(words.anomaly(anomaly))]
    });
    page.table(Depth::Section, &Table { header: vec![Cell::default(); 2], rows: rows.collect() });
    more(page, anomalies.len(), limit, "--limit 0");
}

fn generated(page: &mut Page<'_>, generated: &Generated) {
    if !generated.failures.is_empty() {
        page.heading("Findings", &format!("{} did not return", counted(generated.failures.len(), "call")));
        let rows = generated.failures.iter().map(|failure| {
            let verb = Cell::text(failure.kind.name_and_verb().1).toned(Tone::Bad);
            vec![Cell::code(&failure.call), verb, Cell::code(&failure.message)]
        });
        page.table(Depth::Section, &Table { header: vec![Cell::default(); 3], rows: rows.collect() });
    }
    let count = generated.tests.len();
    let summary = match (&generated.refusal, &generated.written_to) {
        (Some(refusal), _) => format!("none, as {refusal}"),
        _ if count == 0 => "none".to_owned(),
        (None, Some(file)) => format!("{count}, added to {file}"),
        (None, None) => format!("{count}; `--write` adds them to the crate"),
    };
    page.heading("New tests", &summary);
    generated.notes.iter().for_each(|note| page.line(Depth::Section, Tone::Warning, note));
    if count > 0 {
        page.gap();
        page.code(&generated.module);
    }
}
