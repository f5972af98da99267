//! Reads the Rust functions that the arguments select.

use std::sync::Arc;

use cfgtest_project::{Project, Source};
use cfgtest_report::{Entry, Opaque, Problem, Report};
use cfgtest_syntax::Wants;

use super::Args;
use crate::commands::output::show_problems;
use crate::commands::problems::{opaque_macros, syntax_errors, unreadable};
use crate::commands::select::Selection;

/// A report on the selected functions. It keeps their graphs if it `wants` more than a graph's numbers.
pub fn read(args: &Args, wants: Wants) -> anyhow::Result<Report> {
    let project = Project::discover()?;
    let selected = project.select(&args.sources);
    args.output.spare(selected.files.iter().map(|file| &*file.path))?;
    let mut report =
        Report { errors: selected.errors.into_iter().map(unreadable).collect(), ..Report::default() };
    let mut passed_over = Vec::new();
    for file in project.parse_each(&selected.files, wants, |source| Kept::of(source, &args.selection, wants))
    {
        match file {
            Ok(kept) => {
                report.functions.extend(kept.functions);
                report.errors.extend(kept.errors);
                report.opaque.extend(kept.opaque);
                passed_over.extend(kept.passed_over);
            }
            Err(error) => report.errors.push(unreadable(error)),
        }
    }
    let picked = report.functions.iter().map(|entry| (&*entry.file, &*entry.path));
    let all = picked.chain(passed_over.iter().map(|(file, path)| (&**file, &**path)));
    // The function may be missing because its file is broken.
    args.selection.require_matches(all).inspect_err(|_| show_problems(&report.errors))?;
    Ok(report)
}

/// What is kept of a file once its text and its graphs are dropped.
struct Kept {
    functions: Vec<Entry>,
    errors: Vec<Problem>,
    opaque: Vec<Opaque>,
    /// The file and path of each function that `--fn` does not name, for suggestions.
    passed_over: Vec<(Arc<str>, String)>,
}

impl Kept {
    fn of(source: Source<'_>, selection: &Selection, wants: Wants) -> Self {
        let (errors, opaque) = (syntax_errors(&source), opaque_macros(&source));
        let mut kept = Self { functions: Vec::new(), errors, opaque, passed_over: Vec::new() };
        let (file, functions): (Arc<str>, _) = (source.file.name.as_str().into(), source.parsed.functions);
        if wants == Wants::Graph {
            kept.functions = functions.iter().map(|function| Entry::summary(&file, function)).collect();
            return kept;
        }
        let text = source.text.into();
        for (is_picked, function) in selection.pick(&file, &functions).into_iter().zip(functions) {
            if is_picked {
                kept.functions.push(Entry::detailed(&file, &text, function));
            } else {
                kept.passed_over.push((Arc::clone(&file), function.path));
            }
        }
        kept
    }
}
