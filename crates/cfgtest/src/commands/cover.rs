//! The `cover` command: runs the tests with probes, and reports which requirements they covered.

mod annotations;
mod format;
mod thresholds;

use cfgtest_cover::build::CargoArgs;
pub use cfgtest_cover::build::run_as_wrapper as as_rustc_wrapper;
use cfgtest_project::{Comparison, Project};
use cfgtest_report::Request;

use self::format::CoverFormat;
use self::thresholds::Threshold;
use super::listing::ListingOptions;
use super::measuring::judging;
use super::measuring::runs::{self, Storage};
use super::measuring::sources::{Choice, Sources};
use super::output::{Output, warn};
use super::ranking::Ranking;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  cfgtest cover                                      Edges and prime paths of every function, worst first
  cfgtest cover --fn parse                           What the tests miss in parse
  cfgtest cover --last --criterion mcdc              Another view of the last run, without running again
  cfgtest cover --since main --fail-under 90         Judge what a branch has changed
  cfgtest cover --format lcov -o lcov.info -- --workspace --all-features";

/// Run the tests, and show which paths they took
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    listing: ListingOptions,

    /// Run the tests with cargo-nextest
    #[arg(long, conflicts_with_all = ["load", "last"])]
    nextest: bool,

    /// Fail if less than PERCENT of the edges, or of the criterion's requirements, are covered
    #[arg(long, value_name = "[CRITERION=]PERCENT", help_heading = "For CI")]
    fail_under: Vec<Threshold>,

    /// Judge only requirements through lines that have changed since the merge base with REV
    #[arg(long, value_name = "REV", help_heading = "For CI")]
    since: Option<String>,

    #[command(flatten)]
    storage: Storage,

    /// What to write
    #[arg(long, value_name = "F", default_value = "text", help_heading = "Output")]
    format: CoverFormat,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    ranking: Ranking,

    /// Arguments for cargo test
    #[arg(last = true, value_name = "ARGS", conflicts_with_all = ["load", "last"])]
    cargo: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let request = args.request()?;
    let project = Project::discover()?;
    let comparison = args.since.as_deref().map(|since| Comparison { since: Some(since), staged: false });
    let changes = comparison.map(|comparison| project.changes(comparison)).transpose()?;
    let cargo = CargoArgs { nextest: args.nextest, args: args.cargo.clone() };
    let sources = Sources::read(&project, &args.choice, &cargo)?;
    args.output.spare(sources.inputs().chain(args.storage.inputs()))?;

    let mut run = args.storage.obtain(&project, &sources, &cargo, &request.criteria)?;
    let results = judging::take_results(&sources, &mut run)?;
    let is_measured = !run.tested.is_empty() && results.iter().flatten().any(Result::is_ok);
    let mut report = judging::report(&sources, results, request, changes.as_ref());
    report.notes.extend(runs::notes(&sources, &run));
    let verdict = thresholds::judge(&args.fail_under, &report, is_measured);

    let mut asked = args.listing.asked.clone();
    asked.extend(args.fail_under.iter().map(|threshold| threshold.criterion));
    let context =
        annotations::Context { project: &project, changes: changes.as_ref(), asked, status: verdict.status };
    args.format.write(&report, &args.output, &context)?;
    if !args.format.shows_notes() {
        report.notes.iter().for_each(warn);
    }
    verdict.show();
    let tests = if run.passed { Status::Fine } else { Status::Failed };
    Ok(verdict.status.max(tests).max(if report.errors.is_empty() { Status::Fine } else { Status::Error }))
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        let mut request = self.listing.request(self.format.default_limit());
        request.detailed = !self.choice.selection.is_everything() || self.format.draws_graphs();
        let judged = self.fail_under.iter().map(|threshold| threshold.criterion);
        for criterion in judged.chain(self.format.criterion()) {
            if !request.criteria.contains(&criterion) {
                request.criteria.push(criterion);
            }
        }
        judging::measurable(self.ranking.applied_to(request))
    }
}
