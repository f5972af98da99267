//! The `generate` command: searches for inputs that take missed paths, and writes them as tests.

mod targets;
mod writing;

use std::io::Write;
use std::time::Duration;

use cfgtest_cover::build::CargoArgs;
use cfgtest_generate::{Error, Options, Outcome, Target};
use cfgtest_graph::Criterion;
use cfgtest_project::Project;
use cfgtest_report::printable;
use cfgtest_syntax::Wants;

use self::targets::Targets;
use super::format::Format;
use super::listing::ListingOptions;
use super::measuring::sources::{Choice, Sources};
use super::measuring::{judging, runs};
use super::output::{Output, warn};
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  cfgtest generate --fn parse                        Print tests for what the present ones miss in parse
  cfgtest generate --fn parse --write                Add them to the crate
  cfgtest generate --fn parse --criterion mcdc       Aim at MC/DC
  cfgtest generate src/eval.rs --all --seconds 2     Every function of one file";
const SEARCH: &str = "Search";

/// Find inputs for the paths that no test runs, and write the tests
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,

    /// Take every function of the paths, in place of --fn
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    listing: ListingOptions,

    /// Add the tests to the crate, beside their functions
    #[arg(long)]
    write: bool,

    /// How long to search each function, at most
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds, help_heading = SEARCH)]
    seconds: Duration,

    /// With the same seed, a search that finishes gives the same tests
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = SEARCH)]
    seed: u64,

    /// Past N tests for a function, write more only for its edges and conditions
    #[arg(long, value_name = "N", default_value_t = 64, help_heading = SEARCH)]
    max_tests: usize,

    /// Call the code with arbitrary arguments and nothing to stop it from deleting files or using the network
    #[arg(long, help_heading = SEARCH)]
    no_sandbox: bool,

    /// Try random inputs alone. The benchmark measures the search against this.
    #[arg(long, hide = true)]
    random_inputs: bool,

    /// What to write
    #[arg(long, value_name = "F", default_value = "text", help_heading = "Output")]
    format: Format,

    #[command(flatten)]
    output: Output,

    /// Arguments for cargo test, such as --features
    #[arg(last = true, value_name = "ARGS")]
    cargo: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    anyhow::ensure!(
        args.all || !args.choice.selection.is_everything(),
        "name a function with --fn, or take them all with --all"
    );
    let request = judging::measurable(args.listing.request(args.format.default_limit()))?;
    let project = Project::discover()?;
    let cargo = CargoArgs { nextest: false, args: args.cargo.clone() };
    let sources = Sources::read(&project, &args.choice, &cargo)?;
    args.output.spare(sources.inputs())?;

    let mut run = runs::measure(&project, &sources, &cargo, &request.criteria)?;
    let mut results = judging::take_results(&sources, &mut run)?;
    let targets = Targets::new(&sources, &results);
    let mut outcomes = args.search(&project, &sources, &cargo, &targets.all, &request.criteria)?;
    // What was found is shown even if it cannot be written.
    let unwritten = if args.write { writing::add_tests(&sources, &mut outcomes) } else { Vec::new() };
    targets.credit(&mut outcomes, &mut results);
    let is_refused = |outcome: &Outcome| outcome.effort.is_none() && outcome.generated.refusal.is_some();
    let has_searched = !outcomes.iter().all(is_refused);

    let mut report = judging::report(&sources, results, request, None);
    report.request.detailed = true;
    report.notes.extend(runs::notes(&sources, &run));
    report.errors.extend(unwritten);
    targets.attach(outcomes, &mut report);
    args.format.write(&report, &args.output)?;
    if args.format != Format::Text {
        report.notes.iter().for_each(warn);
    }
    anyhow::ensure!(has_searched, "none of the selected functions can be searched");
    Ok(if report.errors.is_empty() { Status::Fine } else { Status::Error })
}

impl Args {
    fn search(
        &self,
        project: &Project,
        sources: &Sources,
        cargo: &CargoArgs,
        targets: &[Target],
        criteria: &[Criterion],
    ) -> anyhow::Result<Vec<Outcome>> {
        let options = Options {
            args: cargo,
            syntax: &project.config.options(Wants::Probes),
            criteria,
            seed: self.seed,
            budget: self.seconds,
            most_tests: self.max_tests,
            sandbox: !self.no_sandbox,
            compile: self.write,
            blind: self.random_inputs,
            progress: &|line| _ = writeln!(anstream::stderr(), "   {}", printable(line)),
        };
        cfgtest_generate::generate(&sources.workspace, targets, &options).map_err(|error| match error {
            Error::NoSandbox(_) => {
                anyhow::anyhow!("{error}; --no-sandbox runs it unconfined, which can destroy files")
            }
            Error::Build(cfgtest_cover::Error::Build(ref complaint)) => {
                _ = write!(anstream::stderr(), "{complaint}");
                error.into()
            }
            _ => error.into(),
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, like 10 or 0.5")
}
