//! The main command: the graphs, complexity and test requirements of functions, or of a plain graph.

mod functions;
mod graph_files;

use std::path::PathBuf;

use cfgtest_graph::{Criterion, Family};
use cfgtest_report::{Entry, Request};
use cfgtest_syntax::Wants;

use self::graph_files::PathFiles;
use super::format::Format;
use super::listing::ListingOptions;
use super::output::Output;
use super::ranking::Ranking;
use super::select::Selection;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  cfgtest                                    Every function below here
  cfgtest src --top 10                       The ten most complex
  cfgtest src/lib.rs --fn gcd                The paths that tests must run
  cfgtest --fn gcd --criterion mcdc          Truth tables
  cfgtest --fn gcd --format svg -o gcd.svg   A picture of the graph
  cfgtest --graph door.txt --tests runs.txt  What tests tour in your own graph

Exit status:
  0  All is well
  1  A gate or a test failed
  2  Something could not be read, or the call was wrong";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Rust files or folders, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    sources: Vec<PathBuf>,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    listing: ListingOptions,

    /// For all-paths: how often a loop may go round each time that it is entered
    #[arg(long, value_name = "K", default_value_t = 1)]
    loop_bound: u32,

    /// What to write
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    ranking: Ranking,

    /// Read a graph with an edge on each line, in place of Rust
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sources", "names"], help_heading = graph_files::HEADING)]
    graph: Option<PathBuf>,

    #[command(flatten)]
    path_files: PathFiles,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let request = args.request()?;
    args.output.spare(args.graph.iter().chain(args.path_files.all()).map(PathBuf::as_path))?;
    let mut report = match &args.graph {
        Some(file) => graph_files::read_graph(file),
        None => functions::read(args, if request.detailed { args.listing.wants() } else { Wants::Graph })?,
    };
    report.request = request;
    args.path_files.read_into(&mut report)?;
    report.errors.extend(report.functions.iter().filter_map(Entry::disagreement));
    report.errors.sort();
    args.format.write(&report, &args.output)?;
    let status = if report.errors.is_empty() { Status::Fine } else { Status::Error };
    // The process is about to end, which frees it all at once.
    std::mem::forget(report);
    Ok(status)
}

impl Args {
    fn request(&self) -> anyhow::Result<Request> {
        let mut request = self.listing.request(self.format.default_limit());
        request.loop_bound = self.loop_bound;
        request.detailed = self.graph.is_some()
            || self.format.draws_graphs()
            || !self.selection.is_everything()
            || !self.listing.asked.is_empty()
            || self.path_files.all().next().is_some();
        self.path_files.choose_criteria(&mut request.criteria, self.listing.asked.is_empty())?;
        let needs_code = |criterion: &&Criterion| criterion.family() != Family::Graph;
        if let Some(criterion) = request.criteria.iter().find(needs_code).filter(|_| self.graph.is_some()) {
            anyhow::bail!(
                "`{criterion}` needs Rust source: a plain graph has no conditions and no variables"
            );
        }
        Ok(self.ranking.applied_to(request))
    }
}
