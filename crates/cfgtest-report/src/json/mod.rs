//! The one JSON document of every command. Scripts depend on its names.

mod criteria;
mod graph;
mod violation;
mod writer;

use std::io::{self, Write};

use cfgtest_graph::{Complexity, Criterion};
use serde::Serialize;

use self::violation::ViolationObject;
use self::writer::Json;
use crate::in_order::write_each;
use crate::{Entry, Generated, Measurement, Order, Report, Totals};

/// Rises when a name is removed or changes its meaning.
const VERSION: u32 = 1;

/// Writes `report` as JSON, with each function and each requirement on a line of its own.
///
/// ```
/// let mut out = Vec::new();
/// cfgtest_report::json::write(&cfgtest_report::Report::default(), &mut out)?;
/// assert_eq!(out, b"{\"version\":1,\"functions\":[],\"errors\":[],\"opaque\":[]}\n");
/// # std::io::Result::Ok(())
/// ```
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    Json::write(out, |json| json.object(|json| document(json, report)))?;
    out.write_all(b"\n")
}

fn document(json: &mut Json<'_>, report: &Report) -> io::Result<()> {
    json.field("version", VERSION).key("functions").array(|json| {
        write_each(&report.ranked(Order::Place), &report.request, json.writer()?, |index, entry, out| {
            let separator = if index == 0 { "\n" } else { ",\n" };
            Json::write(out, |json| json.raw(separator).object(|json| function(json, report, entry)))
        })
    })?;
    json.objects("errors", &report.errors, |json, error| {
        json.field("file", &error.file).field("line", error.place.map(|place| place.line));
        json.field("column", error.place.map(|place| place.column)).field("message", &error.message);
    })?;
    json.objects("opaque", &report.opaque, |json, opaque| {
        json.field("file", &*opaque.file).field("line", opaque.line).field("macro", &opaque.name);
    })?;
    let violations = report.violations.as_ref().map(|all| all.iter().map(ViolationObject::of));
    json.optional("violations", violations.map(Vec::from_iter));
    json.optional("notes", Some(&report.notes).filter(|notes| !notes.is_empty()));
    if report.is_measured() {
        json.key("totals")
            .object(|json| Criterion::ALL.iter().try_for_each(|&each| totals(json, report, each)))?;
    }
    Ok(())
}

fn totals(json: &mut Json<'_>, report: &Report, criterion: Criterion) -> io::Result<()> {
    let Some(totals) = report.totals(criterion) else { return Ok(()) };
    json.key(criterion.name()).object(|json| {
        match &totals {
            Totals::Pooled(sum) => json
                .count("count", &sum.count)
                .count("covered", &sum.covered)
                .count("excluded", &sum.excluded),
            Totals::Functions { complete, measured } => {
                json.field("functions", measured).field("complete", complete)
            }
        };
        Ok(())
    })
}

#[derive(Serialize)]
struct ComplexityObject {
    value: usize,
    regions: usize,
    crossings: usize,
    edges_nodes: usize,
    predicates: usize,
}

fn function(json: &mut Json<'_>, report: &Report, entry: &Entry) -> io::Result<()> {
    json.field("file", &*entry.file).field("name", &entry.name).field("path", &entry.path);
    json.field("line", entry.line).field("end_line", entry.end_line);
    json.field("kind", entry.kind.name()).field("test", entry.test);
    let Complexity { regions, crossings, edges_nodes, predicates } = entry.complexity;
    let value = entry.complexity.value();
    json.field("complexity", ComplexityObject { value, regions, crossings, edges_nodes, predicates });
    json.count("prime_paths", &entry.prime_paths);
    match entry.measurement.as_deref() {
        Some(Measurement::Unmeasured { reason, explanation }) => {
            json.field("measured", false).field("reason", reason).field("explanation", explanation)
        }
        measured => json.flag("measured", measured.is_some()),
    };
    if let Some(source) = &entry.source {
        graph::write(json, &report.request, entry, source)?;
        json.key("criteria").object(|json| criteria::write(json, report, entry, source))?;
    }
    entry.generated.as_deref().map_or(Ok(()), |found| generated(json, found))
}

fn generated(json: &mut Json<'_>, generated: &Generated) -> io::Result<()> {
    json.optional("refused", generated.refusal.as_ref())
        .optional("written_to", generated.written_to.as_ref());
    json.optional("notes", Some(&generated.notes).filter(|notes| !notes.is_empty()));
    json.objects("tests", &generated.tests, |json, test| {
        json.field("name", &test.name).field("code", &test.code);
    })?;
    json.objects("findings", &generated.failures, |json, failure| {
        json.field("kind", failure.kind.name_and_verb().0).field("call", &failure.call);
        json.field("message", &failure.message);
    })
}
