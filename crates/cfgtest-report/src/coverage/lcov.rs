//! An LCOV tracefile, in the records that lcov 1 and 2 both read. Readers before 2.3 skip those for MC/DC.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::ops::ControlFlow;

use cfgtest_graph::{Criterion, Requirement};
use cfgtest_syntax::FunctionKind;

use super::lines::{File, Measured, Share, files};
use crate::{Report, printable};

/// Writes the functions, branches and lines of a measured report, and its MC/DC if that was measured.
pub fn write_lcov(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    files(report).try_for_each(|file| {
        writeln!(out, "TN:\nSF:{}", printable(file.name))?;
        write_functions(&file, out)?;
        write_branches(&file, out)?;
        write_conditions(&file, out)?;
        for (number, line) in &file.lines.0 {
            writeln!(out, "DA:{number},{}", u8::from(line.has_run))?;
        }
        write_totals("L", file.lines.lines(), out)?;
        writeln!(out, "end_of_record")
    })
}

/// lcov takes a function to reach up to the next, so only the outermost are named. Names must differ.
fn write_functions(file: &File<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut end = 0;
    let is_outermost = |it: &&Measured<'_>| {
        it.function.kind == FunctionKind::Fn && it.entry.line > end && {
            end = it.entry.end_line;
            true
        }
    };
    let functions: Vec<_> = file.functions.iter().filter(is_outermost).collect();
    let mut taken = HashSet::new();
    for Measured { entry, is_called, .. } in &functions {
        let name = printable(&entry.path).replace(',', ";");
        let name = if taken.insert(name.clone()) { name } else { format!("{name}@{}", entry.line) };
        writeln!(out, "FN:{},{name}\nFNDA:{},{name}", entry.line, u8::from(*is_called))?;
    }
    write_totals("FN", functions.iter().map(|function| function.is_called).collect(), out)
}

fn write_branches(file: &File<'_>, out: &mut dyn Write) -> io::Result<()> {
    for (number, line) in &file.lines.0 {
        for (block, sides) in line.tests.iter().filter(|sides| !sides.is_empty()).enumerate() {
            for (branch, &is_taken) in sides.iter().enumerate() {
                let taken = if line.has_run { ["0", "1"][usize::from(is_taken)] } else { "-" };
                writeln!(out, "BRDA:{number},{block},{branch},{taken}")?;
            }
        }
    }
    write_totals("BR", file.lines.branches(), out)
}

/// lcov tells the groups of a line apart only by their size, so all conditions of a line make one group.
fn write_conditions(file: &File<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut lines: BTreeMap<u32, Vec<(&str, bool)>> = BTreeMap::new();
    for function in &file.functions {
        conditions(function)
            .for_each(|(line, text, shown)| lines.entry(line).or_default().push((text, shown)));
    }
    lines.retain(|number, _| file.lines.0.contains_key(number));
    for (number, group) in &lines {
        for (index, &(text, is_shown)) in group.iter().enumerate() {
            let (size, taken, text) = (group.len(), u8::from(is_shown), printable(text));
            writeln!(out, "MCDC:{number},{size},t,{taken},{index},{text}")?;
            writeln!(out, "MCDC:{number},{size},f,{taken},{index},{text}")?;
        }
    }
    let senses = lines.values().flatten().flat_map(|&(_, is_shown)| [is_shown; 2]);
    if lines.is_empty() { Ok(()) } else { write_totals("MC", senses.collect(), out) }
}

/// The line of each condition's decision, its text, and whether it was shown to be independent.
fn conditions<'a>(measured: &Measured<'a>) -> impl Iterator<Item = (u32, &'a str, bool)> {
    let mut found = BTreeMap::new();
    let coverage = measured.entry.coverage().filter(|coverage| coverage.tally(Criterion::Mcdc).is_some());
    if let (Some(coverage), Some(source)) = (coverage, &measured.entry.source) {
        _ = coverage.requirements.try_for_each(
            Criterion::Mcdc,
            &source.subject(),
            &mut |requirement, verdict| {
                if let Requirement::Independence { decision, condition, .. } = *requirement {
                    found.insert((decision, condition), verdict.covered == Some(true));
                }
                ControlFlow::Continue(())
            },
        );
    }
    let details = measured.function.details.as_deref();
    found.into_iter().filter_map(move |((decision, condition), is_shown)| {
        let first = details?.decisions[decision].conditions[0].test?;
        let text = &details?.decision_sources[decision].conditions[condition];
        Some((details?.nodes[first.index()].line, text.as_str(), is_shown))
    })
}

fn write_totals(prefix: &str, share: Share, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{prefix}F:{}\n{prefix}H:{}", share.all, share.covered)
}
