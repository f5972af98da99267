//! `--write`.

use cfgtest_generate::{Outcome, with_tests};
use cfgtest_project::read_text;
use cfgtest_report::Problem;

use crate::commands::measuring::sources::{File, Sources};
use crate::commands::output::write_file;

/// Adds each outcome's tests to the file of its function, and gives what kept any from being added.
pub fn add_tests(sources: &Sources, outcomes: &mut [Outcome]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for file in &sources.files {
        let belongs = |outcome: &&mut Outcome| {
            outcome.destination.as_ref().is_some_and(|it| it.file == file.source.path)
        };
        let mut own: Vec<_> = outcomes.iter_mut().filter(belongs).collect();
        match add_to(file, &own) {
            Ok(()) => {
                own.iter_mut().for_each(|outcome| outcome.generated.written_to = Some(file.name.to_string()))
            }
            Err(error) => problems.push(Problem::new(&*file.name, format!("{error:#}"))),
        }
    }
    problems
}

fn add_to(file: &File, outcomes: &[&mut Outcome]) -> anyhow::Result<()> {
    if outcomes.is_empty() {
        return Ok(());
    }
    let tests = outcomes.iter().flat_map(|it| it.destination.iter().cycle().zip(&it.generated.tests));
    let text = with_tests(&file.source.text, tests);
    let is_as_read = read_text(&file.source.path).is_ok_and(|now| *now == *file.source.text);
    anyhow::ensure!(is_as_read, "it changed during the search, so no tests were added to it");
    write_file(&file.source.path, |out| out.write_all(text.as_bytes()))
}
