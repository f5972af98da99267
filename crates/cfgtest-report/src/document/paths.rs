//! Rows of paths: their nodes, and the source's words for them.

use std::io;

use cfgtest_graph::{Criterion, Demand, NodeId, Path, Requirement};
use unicode_width::UnicodeWidthStr;

use super::page::{Page, PathLayout, PathRow};
use crate::palette::Tone;
use crate::path_text::PathText;
use crate::phrases::{manner, obstacles, some_of};
use crate::words::THEN;
use crate::{Entry, Listed, Listing, Source, Verdict, Words, printable};

/// How many requirements are looked at to choose the width of the columns.
const SAMPLE: usize = 256;
/// How many labels or edges a remark names.
const NAMED_IN_A_REMARK: usize = 12;

/// Writes the paths of one function.
pub(super) struct PathWriter<'a> {
    pub entry: &'a Entry,
    pub source: &'a Source,
    words: Option<Words<'a>>,
    names: Vec<String>,
    nodes: PathText,
    outcomes: PathText,
}

impl<'a> PathWriter<'a> {
    pub fn new(entry: &'a Entry, source: &'a Source) -> Self {
        let names =
            source.graph().nodes().map(|node| printable(&source.node_name(node)).into_owned()).collect();
        Self {
            entry,
            source,
            words: source.words(),
            names,
            nodes: PathText::default(),
            outcomes: PathText::default(),
        }
    }

    /// Streams a row for each listed requirement.
    pub fn requirements(&mut self, page: &mut Page<'_>, listing: &Listing<'_>) -> io::Result<Listed> {
        let layout = self.layout_for(listing);
        let mut is_first = true;
        listing.try_for_each(|index, requirement, verdict| {
            if std::mem::take(&mut is_first) {
                page.paths(&layout);
            }
            let remark = self.remark(requirement, verdict);
            let tone =
                verdict.covered.map_or(Tone::Label, |covered| if covered { Tone::Good } else { Tone::Bad });
            let row = PathRow {
                prefix: listing.label_prefix(),
                number: index + 1,
                tone,
                remark: &remark,
                ..PathRow::EMPTY
            };
            let told = self.words.as_ref().filter(|_| matches!(requirement, Requirement::DefUse(_)));
            let told = told.map(|words| words.requirement(requirement));
            self.row(page, &layout, row, shown_path(requirement), told)
        })
    }

    /// Writes a row for each test path, with the indexes of the requirements that it tours.
    /// So many have been `written` before.
    pub fn test_paths(
        &mut self,
        page: &mut Page<'_>,
        prefix: Option<&str>,
        written: usize,
        plan: &[(Path, Vec<usize>)],
    ) -> io::Result<()> {
        let Some(path_width) = plan.iter().take(SAMPLE).map(|(path, _)| self.width(path)).max() else {
            return Ok(());
        };
        let layout = PathLayout {
            label_width: 1 + (written + plan.len()).to_string().len(),
            path_width,
            words_width: self.words.as_ref().map(Words::longest_outcome),
            remarks: prefix.and(Some("tours")),
        };
        page.paths(&layout);
        plan.iter().zip(written + 1..).try_for_each(|((path, tours), number)| {
            let labels = |prefix| tours.iter().map(move |index| format!("{prefix}{}", index + 1));
            let remark =
                prefix.map(|prefix| format!("tours {}", some_of(labels(prefix), NAMED_IN_A_REMARK, " ")));
            let remark = remark.unwrap_or_default();
            let row = PathRow { prefix: "T", number, remark: &remark, ..PathRow::EMPTY };
            self.row(page, &layout, row, path, None)
        })
    }

    fn layout_for(&self, listing: &Listing<'_>) -> PathLayout {
        let (mut path_width, mut last, mut seen, mut has_remarks) =
            (0, 0, 0, listing.criterion == Criterion::Basis);
        let sampled = listing.try_for_each(|index, requirement, verdict| {
            path_width = path_width.max(self.width(shown_path(requirement)));
            has_remarks |= !self.remark(requirement, verdict).is_empty();
            (last, seen) = (index + 1, seen + 1);
            if seen < SAMPLE { Ok(()) } else { Err(()) }
        });
        let digits = if sampled.is_ok() {
            last.to_string().len()
        } else {
            listing.count.number().to_string().len().min(9)
        };
        let remarks = (has_remarks || sampled.is_err()).then_some("notes");
        PathLayout {
            label_width: listing.label_prefix().len() + digits,
            path_width,
            words_width: self.words.as_ref().map(Words::longest_outcome),
            remarks,
        }
    }

    fn width(&self, path: &[NodeId]) -> usize {
        path.iter().map(|node| self.names[node.index()].width() + 1).sum::<usize>().saturating_sub(1)
    }

    /// Fills in the path of `row` and its words, unless those are `told` already.
    fn row(
        &mut self,
        page: &mut Page<'_>,
        layout: &PathLayout,
        row: PathRow<'_>,
        path: &[NodeId],
        told: Option<String>,
    ) -> io::Result<()> {
        let row = PathRow { path: self.nodes.join(path, &self.names, " "), ..row };
        let Some(words) = &self.words else { return page.path_row(layout, &row) };
        if told.is_none()
            && !self.outcomes.update(path, 2, |text, at| words.push_step(text, path, at)).is_empty()
        {
            let (words, breaks) = self.outcomes.pieces();
            return page.path_row(layout, &PathRow { words, breaks, ..row });
        }
        let told = told.unwrap_or_else(|| words.straight(path));
        let words = printable(&told);
        let is_break =
            |&at: &usize| [THEN, ", after ", ", or by "].iter().any(|joint| words[at..].starts_with(joint));
        let breaks: Vec<usize> = words.match_indices(", ").map(|(at, _)| at).filter(is_break).collect();
        page.path_row(layout, &PathRow { words: &words, breaks: &breaks, ..row })
    }

    fn remark(&self, requirement: &Requirement, verdict: Verdict) -> String {
        let mut parts = Vec::new();
        if let Requirement::Basis { new_edges, .. } = requirement {
            let edges = new_edges
                .iter()
                .map(|[from, to]| format!("{}→{}", self.names[from.index()], self.names[to.index()]));
            parts.extend(
                (!new_edges.is_empty()).then(|| format!("new: {}", some_of(edges, NAMED_IN_A_REMARK, " "))),
            );
        }
        if let Some(tour) = verdict.tour {
            parts.push(format!("toured by test {}{}", tour.test + 1, manner(tour.kind)));
        } else if verdict.covered == Some(false) && self.entry.measurement.is_none() {
            parts.push("not toured".to_owned());
        }
        parts.extend(obstacles(verdict));
        let sidetrip = self.entry.generated.as_ref().and_then(|found| found.sidetrip(requirement));
        parts.extend(sidetrip.map(|call| format!("{} tours it with sidetrips", printable(call))));
        if parts.is_empty() { String::new() } else { parts.join("; ") }
    }
}

/// The path of a def-use pair is only an example, unless the criterion asks for that very one.
fn shown_path(requirement: &Requirement) -> &[NodeId] {
    match requirement {
        Requirement::DefUse(pair) if pair.demand != Demand::ThisPath => &[],
        _ => requirement.path().unwrap_or_default(),
    }
}
