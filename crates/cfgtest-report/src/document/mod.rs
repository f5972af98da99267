//! What a report says to people. Text and Markdown say the same, and differ only in [`Markup`].

mod coverage;
mod function;
mod graph;
pub(crate) mod page;
mod paths;
mod requirements;
mod summary;
mod truth_table;

use std::io::{self, Write};

use self::page::{Depth, Markup, Page};
use crate::in_order::write_each;
use crate::palette::Tone;
use crate::phrases::counted;
use crate::{Entry, Order, Report};

/// How many things a side note names before it only counts the rest.
const NAMED: usize = 5;

pub(crate) fn write(report: &Report, markup: &dyn Markup, out: &mut dyn Write) -> io::Result<()> {
    let in_full = report.request.detailed;
    if in_full {
        write_each(&report.ranked(Order::Place), &report.request, out, |index, entry, out| {
            Page::write(markup, out, |page| {
                if index > 0 {
                    page.gap();
                    page.gap();
                }
                function::write(page, report, entry)
            })
        })?;
    }
    Page::write(markup, out, |page| {
        match (in_full, report.is_measured()) {
            // The errors say why there is nothing.
            _ if report.functions.is_empty() && !report.errors.is_empty() => {}
            _ if report.functions.is_empty() => page.line(Depth::Top, Tone::Plain, "No functions found."),
            (true, _) => {}
            (false, true) => coverage::write(page, report),
            (false, false) => summary::write(page, report),
        }
        closing_notes(page, report);
        Ok(())
    })
}

fn closing_notes(page: &mut Page<'_>, report: &Report) {
    if !report.opaque.is_empty() {
        page.gap();
        opaque_macros(page, report);
    }
    for note in &report.notes {
        page.gap();
        page.line(Depth::Top, Tone::Warning, note);
    }
}

fn opaque_macros(page: &mut Page<'_>, report: &Report) {
    let calls = format!(
        "{} could not be read as items, and may hide functions",
        counted(report.opaque.len(), "macro call")
    );
    if report.request.detailed {
        return page.line(Depth::Top, Tone::Faint, format!("{calls}; `--format json` says where."));
    }
    page.line(Depth::Top, Tone::Warning, format!("{calls}:"));
    for opaque in report.opaque.iter().take(NAMED) {
        page.line(
            Depth::Section,
            Tone::Plain,
            format!("`{}!` at {}:{}", opaque.name, opaque.file, opaque.line),
        );
    }
    more(page, report.opaque.len(), NAMED, "--format json");
}

/// Says how many of `total` are past the first `shown`, if any, and which `option` lists them.
fn more(page: &mut Page<'_>, total: usize, shown: usize, option: &str) {
    if total > shown {
        page.line(
            Depth::Section,
            Tone::Faint,
            format!("… and {} more; `{option}` lists all.", total - shown),
        );
    }
}

/// `src/lib.rs:12`
fn place(entry: &Entry) -> String {
    format!("{}:{}", entry.file, entry.line)
}

/// The arguments that select `entry` alone, or nearly so, as a shell takes them.
fn arguments_for(entry: &Entry) -> String {
    let quoted = |word: &str| {
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c));
        if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let file = if &*entry.file == "<stdin>" { "-" } else { &entry.file };
    format!("{} --fn {}", quoted(file), quoted(&entry.path))
}
