//! The table of functions, with their complexity and prime paths.

use cfgtest_graph::Count;

use super::page::{Cell, Depth, Page, Table};
use super::{arguments_for, place};
use crate::palette::Tone;
use crate::phrases::counted;
use crate::{Entry, Order, Report};

/// McCabe's advice is to split a function above the first complexity. Above the second it is hard to test at all.
const HIGH: [usize; 2] = [10, 20];

pub(super) fn write(page: &mut Page<'_>, report: &Report) {
    let shown = report.ranked(Order::Place);
    let header = vec![
        Cell::number("complexity"),
        Cell::number("prime paths"),
        Cell::text("function"),
        Cell::text("place"),
    ];
    page.table(Depth::Top, &Table { header, rows: shown.iter().map(|entry| row(entry)).collect() });
    page.gap();

    let all = &report.functions;
    let files = counted(all.chunk_by(|a, b| a.file == b.file).count(), "file");
    let top = if shown.len() < all.len() { format!("The top {} of ", shown.len()) } else { String::new() };
    let complexity: usize = all.iter().map(|entry| entry.complexity.value()).sum();
    let paths = counted(all.iter().map(|entry| &entry.prime_paths).sum::<Count>(), "prime path");
    let functions = counted(all.len(), "function");
    page.line(
        Depth::Top,
        Tone::Strong,
        format!("{top}{functions} in {files}. In all: complexity {complexity}, {paths}."),
    );
    if let Some(worst) = all.iter().rev().max_by_key(|entry| entry.complexity.value()) {
        let which = if all.len() == 1 { "its paths" } else { "the paths of the most complex" };
        page.line(Depth::Top, Tone::Faint, format!("To see {which}: `cfgtest {}`", arguments_for(worst)));
    }
}

fn row(entry: &Entry) -> Vec<Cell<'_>> {
    let complexity = entry.complexity.value();
    let tone =
        [Tone::Plain, Tone::Warning, Tone::Bad][HIGH.iter().filter(|&&high| complexity > high).count()];
    vec![
        Cell::number(complexity).toned(tone),
        Cell::number(&entry.prime_paths),
        Cell::code(&entry.path),
        Cell::code(place(entry)).toned(Tone::Faint),
    ]
}
