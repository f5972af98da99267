//! The requirements and test paths of each criterion.

use std::io;

use cfgtest_graph::{DefUse, NodeId, Requirement, TourKind};
use cfgtest_syntax::Details;

use super::graph::id;
use super::writer::Json;
use crate::path_text::PathText;
use crate::{Entry, Listing, Report, Source, Verdict};

/// Adds a member for each criterion of `entry`.
pub(super) fn write(json: &mut Json<'_>, report: &Report, entry: &Entry, source: &Source) -> io::Result<()> {
    let ids = source.graph().nodes().map(|node| serde_json::to_string(&id(source, node)));
    let mut writer =
        CriterionWriter { entry, source, ids: ids.collect::<Result<_, _>>()?, path: PathText::default() };
    report.listings(entry).try_for_each(|listing| {
        json.key(listing.criterion.name()).object(|json| writer.criterion(json, &listing))
    })
}

/// How many nodes of a test path are written at once.
const PIECE: usize = 4096;

struct CriterionWriter<'a> {
    entry: &'a Entry,
    source: &'a Source,
    /// The id of each node, as JSON.
    ids: Vec<String>,
    path: PathText,
}

impl CriterionWriter<'_> {
    fn criterion(&mut self, json: &mut Json<'_>, listing: &Listing<'_>) -> io::Result<()> {
        match listing.not_applicable {
            Some(reason) => json.field("count", ()).field("not_applicable", reason.to_string()),
            None => json.count("count", &listing.count),
        };
        for (key, count) in [("covered", &listing.covered), ("excluded", &listing.excluded)] {
            if let Some(count) = count {
                json.count(key, count);
            }
        }
        let listed = json.key("requirements").array(|json| {
            listing.try_for_each(|_, requirement, verdict| {
                json.record(|json| {
                    self.requirement(json, requirement);
                    self.verdict(json, requirement, verdict);
                })
            })
        })?;
        json.field("truncated", listed.truncated)
            .flag("planned_in_batches", listing.plans_in_batches(listed));
        json.key("test_paths").array(|json| {
            listing.try_for_each_test_path(listed, |path, _| {
                json.element().array(|json| {
                    // One of the fewest paths may have millions of nodes.
                    path.chunks(PIECE)
                        .try_for_each(|piece| json.elements(self.path.join(piece, &self.ids, ",")))
                })
            })
        })
    }

    fn requirement(&mut self, json: &mut Json<'_>, requirement: &Requirement) {
        match (requirement, self.source.details()) {
            (Requirement::DefUse(pair), Some(details)) => def_use(json, details, pair),
            (Requirement::Evaluation { decision: index, evaluation }, Some(details)) => {
                decision(json, details, *index);
                json.field("values", &evaluation.values).field("outcome", evaluation.outcome);
            }
            (Requirement::Independence { decision: index, condition, pair }, Some(details)) => {
                decision(json, details, *index);
                json.field("condition", &details.decision_sources[*index].conditions[*condition]);
                json.field("index", condition).field("pair", pair.each_ref().map(|each| &each.values));
            }
            _ => {}
        }
        if let Some(path) = requirement.path() {
            json.key("path").raw("[").raw(self.path.join(path, &self.ids, ",")).raw("]");
        }
        if let Requirement::Basis { new_edges, .. } = requirement {
            let named = |edge: &[NodeId; 2]| edge.map(|node| id(self.source, node));
            json.field("new_edges", new_edges.iter().map(named).collect::<Vec<_>>());
        }
    }

    fn verdict(&self, json: &mut Json<'_>, requirement: &Requirement, verdict: Verdict) {
        json.optional("covered", verdict.covered);
        if verdict.covered.is_some() && matches!(requirement, Requirement::Independence { .. }) {
            json.field("pair_ran", verdict.pair_ran);
        }
        if let Some(tour) = verdict.tour {
            let kind = match tour.kind {
                TourKind::Direct => "direct",
                TourKind::Sidetrips => "sidetrips",
                TourKind::Detours => "detours",
            };
            json.field("tour", kind).field("test", tour.test);
        }
        json.flag("infeasible", verdict.infeasible).flag("untourable", verdict.untourable);
        json.optional(
            "sidetrip",
            self.entry.generated.as_ref().and_then(|found| found.sidetrip(requirement)),
        );
    }
}

fn def_use(json: &mut Json<'_>, details: &Details, pair: &DefUse) {
    json.field("variable", &details.variables[pair.variable.0 as usize].name);
    json.field("def", pair.def.0).field("use", pair.used.0).optional("to", pair.to.map(|to| to.0));
    json.field("def_line", pair.def_line).field("use_line", pair.use_line);
}

fn decision(json: &mut Json<'_>, details: &Details, index: usize) {
    let source = &details.decision_sources[index];
    json.field("line", source.line).field("decision", &source.text).field("conditions", &source.conditions);
}
