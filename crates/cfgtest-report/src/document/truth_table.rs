//! The requirements of a condition criterion, as a truth table for each decision.

use std::io;

use cfgtest_graph::{Evaluation, Requirement};
use cfgtest_syntax::{DecisionSource, Details, shortened};

use super::page::{Cell, Depth, Page, Table};
use crate::palette::Tone;
use crate::phrases::some_of;
use crate::{Listed, Listing, Verdict};

/// If a decision's conditions are wider than this in all, they are numbered and listed above the table.
const HEADER_WIDTH: usize = 56;
const CAPTION_WIDTH: usize = 84;
/// A longer table is split, so that it need not be held whole.
const ROWS_IN_A_TABLE: usize = 1000;

pub(super) fn write(page: &mut Page<'_>, details: &Details, listing: &Listing<'_>) -> io::Result<Listed> {
    let mut open = TruthTable::default();
    let mut tables = 0;
    let mut close = |table: TruthTable, page: &mut Page<'_>| {
        if !table.rows.is_empty() {
            (0..tables.min(1)).for_each(|_| page.gap());
            table.write(page, &details.decision_sources[table.decision]);
            tables += 1;
        }
        page.pass_on()
    };
    let listed = listing.try_for_each(|_, requirement, verdict| {
        let (Requirement::Evaluation { decision, .. } | Requirement::Independence { decision, .. }) =
            *requirement
        else {
            return Ok(());
        };
        if decision != open.decision || open.rows.len() >= ROWS_IN_A_TABLE {
            close(std::mem::replace(&mut open, TruthTable { decision, rows: Vec::new() }), page)?;
        }
        open.add(requirement, verdict);
        io::Result::Ok(())
    })?;
    close(open, page)?;
    Ok(listed)
}

#[derive(Default)]
struct TruthTable {
    decision: usize,
    rows: Vec<Row>,
}

struct Row {
    evaluation: Evaluation,
    /// For MC/DC, the conditions to whose pairs it belongs.
    pair_for: Vec<usize>,
    ran: Option<bool>,
}

impl TruthTable {
    fn add(&mut self, requirement: &Requirement, verdict: Verdict) {
        match requirement {
            Requirement::Evaluation { evaluation, .. } => {
                self.rows.push(Row {
                    evaluation: evaluation.clone(),
                    pair_for: Vec::new(),
                    ran: verdict.covered,
                });
            }
            Requirement::Independence { condition, pair, .. } => {
                for (evaluation, ran) in pair.iter().zip(verdict.pair_ran) {
                    self.add_half(evaluation, *condition, verdict.covered.map(|_| ran));
                }
            }
            _ => {}
        }
    }

    /// Pairs share their evaluations, and each is shown once.
    fn add_half(&mut self, evaluation: &Evaluation, condition: usize, ran: Option<bool>) {
        match self.rows.iter_mut().find(|row| row.evaluation == *evaluation) {
            Some(row) => row.pair_for.push(condition),
            None => self.rows.push(Row { evaluation: evaluation.clone(), pair_for: vec![condition], ran }),
        }
    }

    fn write(&self, page: &mut Page<'_>, source: &DecisionSource) {
        let conditions = &source.conditions;
        let is_numbered = conditions.len() > 1
            && conditions.iter().map(|text| text.len() + 2).sum::<usize>() > HEADER_WIDTH;
        let name =
            |index: usize| if is_numbered { format!("c{}", index + 1) } else { conditions[index].clone() };
        let whole = if conditions.len() > 1 {
            format!(": `{}`", shortened(&source.text, CAPTION_WIDTH))
        } else {
            String::new()
        };
        page.line(Depth::Section, Tone::Label, format!("line {}{whole}", source.line));
        // In a long decision, a capped listing leaves most conditions out of every row.
        let is_used = |&index: &usize| {
            !is_numbered || self.rows.iter().any(|row| row.evaluation.values[index].is_some())
        };
        let columns: Vec<usize> = (0..conditions.len()).filter(is_used).collect();
        if is_numbered {
            let rows = columns.iter().map(|&index| {
                vec![Cell::text(name(index)).toned(Tone::Faint), Cell::code(&conditions[index])]
            });
            page.table(Depth::Section, &Table { header: vec![Cell::default(); 2], rows: rows.collect() });
        }
        let mut header: Vec<_> = columns.iter().map(|&index| Cell::code(name(index))).collect();
        let has_pairs = conditions.len() > 1 && self.rows.iter().any(|row| !row.pair_for.is_empty());
        let has_ran = self.rows.iter().any(|row| row.ran.is_some());
        header.push(Cell::text("outcome"));
        header.extend(has_pairs.then(|| Cell::text("in the pair for")));
        header.extend(has_ran.then(|| Cell::text("tests")));
        let rows = self.rows.iter().map(|row| row.cells(&columns, name)).collect();
        page.table(Depth::Section, &Table { header, rows });
    }
}

impl Row {
    fn cells(&self, columns: &[usize], name: impl Fn(usize) -> String) -> Vec<Cell<'static>> {
        let letter = |value: Option<bool>, [yes, no]: [&'static str; 2]| match value {
            Some(value) => Cell::text(if value { yes } else { no }),
            None => Cell::text("-").toned(Tone::Faint),
        };
        let mut cells: Vec<_> =
            columns.iter().map(|&index| letter(self.evaluation.values[index], ["T", "F"])).collect();
        cells.push(letter(self.evaluation.outcome, ["true", "false"]));
        if !self.pair_for.is_empty() && self.evaluation.values.len() > 1 {
            cells.push(Cell::code(some_of(self.pair_for.iter().map(|&index| name(index)), 8, ", ")));
        }
        let verdict = |ran| {
            if ran { Cell::text("ran").toned(Tone::Good) } else { Cell::text("missing").toned(Tone::Bad) }
        };
        cells.extend(self.ran.map(verdict));
        cells
    }
}
