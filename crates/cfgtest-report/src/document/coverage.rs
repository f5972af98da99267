//! The table of what tests covered, by file and function.

use std::collections::{BTreeMap, HashMap};

use cfgtest_graph::Criterion;

use super::page::{Cell, Depth, Page, Table};
use super::{NAMED, arguments_for, more, place};
use crate::palette::Tone;
use crate::phrases::counted;
use crate::{Entry, Measurement, Order, Report, Tally, Totals};

/// In a report on more functions than this, those with nothing missed get no row.
const ROWS_FOR_ALL: usize = 40;

pub(super) fn write(page: &mut Page<'_>, report: &Report) {
    let measured: Vec<&Entry> = report.functions.iter().filter(|entry| entry.coverage().is_some()).collect();
    let Some(coverage) = measured.first().and_then(|entry| entry.coverage()) else {
        page.line(Depth::Top, Tone::Bad, "No function was measured.");
        return unmeasured(page, report);
    };
    let criteria: Vec<Criterion> = coverage.tallies.iter().map(|tally| tally.criterion).collect();
    let mut shown = report.ranked(Order::Missed);
    let shows_all = measured.len() <= ROWS_FOR_ALL || report.request.limit == usize::MAX;
    shown.retain(|entry| entry.coverage().is_some() && (shows_all || has_missed(entry)));
    page.table(Depth::Top, &table(&measured, &shown, &criteria));
    page.gap();
    if shown.len() < measured.len() {
        let rest = counted(measured.len() - shown.len(), "more function");
        let why =
            if report.request.top.is_some() { "" } else { " with nothing missed; `--limit 0` shows all" };
        page.line(Depth::Top, Tone::Faint, format!("… and {rest}{why}."));
    }
    for &criterion in &criteria {
        page.line(Depth::Top, Tone::Strong, format!("{criterion}: {}", total(report.totals(criterion))));
    }
    unmeasured(page, report);
    if let Some(worst) = shown.iter().find(|entry| has_missed(entry)) {
        page.gap();
        let command = format!("`cfgtest cover {}`", arguments_for(worst));
        page.line(Depth::Top, Tone::Faint, format!("To see what is missed in the first: {command}"));
    }
}

/// `6 of 8 covered (75.0%), 2 excluded`
pub(super) fn sentence(tally: &Tally, verb: &str) -> String {
    let share = tally.percent().map(|percent| format!(" ({percent})")).unwrap_or_default();
    let excluded = if tally.excluded.number().bits() > 0 {
        format!(", {} excluded", tally.excluded)
    } else {
        String::new()
    };
    format!("{} of {} {verb}{share}{excluded}", tally.covered, tally.count)
}

pub(super) fn has_missed(entry: &Entry) -> bool {
    entry.coverage().is_some_and(|coverage| !coverage.tallies.iter().all(Tally::is_complete))
}

fn total(totals: Option<Totals>) -> String {
    match totals {
        Some(Totals::Pooled(tally)) => sentence(&tally, "covered"),
        Some(Totals::Functions { complete, measured }) => {
            format!("all covered in {complete} of {}", counted(measured, "function"))
        }
        None => String::new(),
    }
}

/// A file stands where the first of its functions would. Files with no function to show come last.
fn table<'a>(measured: &[&'a Entry], shown: &[&'a Entry], criteria: &[Criterion]) -> Table<'a> {
    let mut by_file: HashMap<&str, (usize, Vec<&Entry>)> = HashMap::new();
    for (rank, entry) in shown.iter().enumerate() {
        by_file.entry(&entry.file).or_insert((rank, Vec::new())).1.push(entry);
    }
    let mut files: Vec<&[&Entry]> = measured.chunk_by(|a, b| a.file == b.file).collect();
    files.sort_by_key(|file| by_file.get(&*file[0].file).map_or(usize::MAX, |(rank, _)| *rank));

    let mut rows = Vec::new();
    for file in files {
        let name = [Cell::code(&*file[0].file).toned(Tone::Strong), Cell::default()];
        let totals =
            criteria.iter().flat_map(|&criterion| match Totals::of(file.iter().copied(), criterion) {
                Some(Totals::Pooled(tally)) => cells(Some(&tally)),
                _ => cells(None),
            });
        rows.push(name.into_iter().chain(totals).collect());
        for entry in by_file.get(&*file[0].file).into_iter().flat_map(|(_, entries)| entries) {
            let name = [Cell::code(&entry.path).nested(), Cell::number(entry.line).toned(Tone::Faint)];
            let tally = |&criterion| entry.coverage().and_then(|coverage| coverage.tally(criterion));
            rows.push(name.into_iter().chain(criteria.iter().flat_map(|each| cells(tally(each)))).collect());
        }
    }
    let columns = criteria.iter().flat_map(|criterion| [Cell::number(criterion), Cell::number("%")]);
    let header = [Cell::text("file and function"), Cell::number("line")].into_iter().chain(columns).collect();
    Table { header, rows }
}

fn cells<'a>(tally: Option<&Tally>) -> [Cell<'a>; 2] {
    let Some(tally) = tally else { return Default::default() };
    let tone = match tally.covered.number().bits() {
        _ if tally.is_complete() => Tone::Good,
        0 => Tone::Bad,
        _ => Tone::Warning,
    };
    let share = Cell::number(tally.percent().unwrap_or_default()).toned(tone);
    [Cell::number(format!("{}/{}", tally.covered, tally.count)), share]
}

fn unmeasured(page: &mut Page<'_>, report: &Report) {
    let mut by_reason: BTreeMap<&str, Vec<(&Entry, &str)>> = BTreeMap::new();
    for entry in &report.functions {
        if let Some(Measurement::Unmeasured { reason, explanation }) = entry.measurement.as_deref() {
            by_reason.entry(reason).or_default().push((entry, explanation));
        }
    }
    let most = if report.request.limit == usize::MAX { usize::MAX } else { NAMED };
    for (reason, entries) in by_reason {
        page.heading("Not measured", &format!("{} ({reason})", counted(entries.len(), "function")));
        let rows = entries.iter().take(most).map(|&(entry, explanation)| {
            vec![
                Cell::code(&entry.path),
                Cell::code(place(entry)).toned(Tone::Faint),
                Cell::text(explanation),
            ]
        });
        page.table(Depth::Section, &Table { header: vec![Cell::default(); 3], rows: rows.collect() });
        more(page, entries.len(), most, "--limit 0");
    }
}
