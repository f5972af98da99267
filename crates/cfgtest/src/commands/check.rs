//! The `check` command.

mod baseline;
mod branches;
mod explain;
mod scan;
mod since;

use std::path::PathBuf;

use anyhow::ensure;
use cfgtest_gate::{Discounts, Limits};
use cfgtest_project::{Changes, Comparison, Discount, Project, Selection, SourceFile};
use cfgtest_report::findings::{self, Review};
use cfgtest_report::{Opaque, Palette, Report, json};

use self::baseline::BaselineFile;
use self::scan::{Scanned, Scanner};
use self::since::Since;
use super::output::{Output, show_problems};
use super::problems::unreadable;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  cfgtest check                                Every function below here, against the limit of 15
  cfgtest check src --max-complexity 10        A stricter limit
  cfgtest check --update-baseline              Accept today's offenders
  cfgtest check --staged --since HEAD          Judge the next commit
  cfgtest check --since main --format github   Annotate what a branch has made worse";

/// Fail if a function is too complex, or if an old offender has got worse
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The highest cyclomatic complexity that passes [default: 15]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_complexity: Option<u32>,
    /// The highest number of prime paths that passes [default: no limit]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_prime_paths: Option<u64>,
    /// What to count less of
    #[arg(long, value_name = "KINDS", value_delimiter = ',', help_heading = "Limits")]
    discount: Vec<DiscountKind>,
    /// Check the files that differ from HEAD, as they stand in git's index
    #[arg(long, help_heading = "Old code")]
    staged: bool,
    /// Fail only what is new or worse than at the merge base with REV
    #[arg(long, value_name = "REV", help_heading = "Old code")]
    since: Option<String>,
    /// Fail only what is new or worse than in FILE [default: the nearest cfgtest-baseline.jsonl]
    #[arg(long, value_name = "FILE", help_heading = "Old code")]
    baseline: Option<PathBuf>,
    /// Record today's offenders in the baseline
    #[arg(long, conflicts_with_all = ["staged", "since"], help_heading = "Old code")]
    update_baseline: bool,
    /// How to write the results
    #[arg(long, value_name = "F", default_value = "text", help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum DiscountKind {
    /// A `match` counts once, however many arms it has
    Match,
    /// A `?` does not count
    Try,
    /// Everything counts, whatever cfgtest.toml says
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Diagnostics for a terminal
    Text,
    /// The checked functions and the violations
    Json,
    /// A pull-request comment
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A GitLab Code Quality report
    Gitlab,
    /// Diagnostics for reviewdog
    Rdjson,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let asks_git = args.staged || args.since.is_some();
    ensure!(
        !asks_git || args.paths.iter().all(|path| path.as_os_str() != "-"),
        "`-` cannot be combined with `--since` or `--staged`: git knows no history of standard input"
    );
    let project = Project::discover()?;
    let baseline = BaselineFile::open(args, &project)?;
    let comparison = Comparison { since: args.since.as_deref(), staged: args.staged };
    let changes = asks_git.then(|| project.changes(comparison)).transpose()?;
    let Selection { files, errors } = select(args, &project, changes.as_ref());
    args.output
        .spare(files.iter().map(|file| &*file.path).chain(baseline.as_ref().map(BaselineFile::path)))?;

    let scanner = Scanner { args, project: &project, baseline: baseline.as_ref() };
    let (mut scanned, since) = match changes.as_ref().filter(|_| args.since.is_some()) {
        Some(changes) => {
            let (mut scanned, since) =
                rayon::join(|| scanner.scan(&files), || Since::read(&scanner, changes));
            since.pair(&scanner, &mut scanned);
            (scanned, Some(since))
        }
        None => (scanner.scan(&files), None),
    };
    let mut review = Review::default();
    review.errors.extend(errors.into_iter().map(unreadable));
    if let Some(baseline) = &baseline {
        review.notes.extend(baseline.apply(&scanner, changes.as_ref(), &mut scanned)?);
    }
    explain::fill(&mut review, &scanner, &scanned, since.as_ref());

    let status = match (review.errors.is_empty(), review.violations.is_empty()) {
        (false, _) => Status::Error,
        (true, false) => Status::Failed,
        (true, true) => Status::Fine,
    };
    show_problems(&review.errors);
    write(args, &project, review, scanned)?;
    Ok(status)
}

fn select(args: &Args, project: &Project, changes: Option<&Changes>) -> Selection {
    let Some(changes) = changes else { return project.select_included(&args.paths) };
    let mut selection = changes.select(&args.paths);
    selection.files.retain(|file| !project.config.excludes(&file.path));
    selection
}

fn write(args: &Args, project: &Project, review: Review, scanned: Vec<Scanned>) -> anyhow::Result<()> {
    let locate = |name: &str| project.repository_name(name);
    let format = match args.format {
        Format::Text => return args.output.write(|out, palette| review.write_text(out, palette)),
        Format::Markdown => return args.output.write(|out, _| review.write_markdown(out, locate)),
        Format::Json => return args.output.write(|out, _| json::write(&document(review, scanned), out)),
        Format::Github => findings::Format::Github,
        Format::Sarif => findings::Format::Sarif,
        Format::Gitlab => findings::Format::Gitlab,
        Format::Rdjson => findings::Format::Rdjson,
    };
    args.output.write(|out, _| findings::write(format, &review.findings(locate), out))?;
    // The log of a CI job should say why it failed, though the findings go elsewhere.
    let _ = review.write_summary(&mut anstream::stderr(), Palette::COLOURED);
    Ok(())
}

fn document(review: Review, scanned: Vec<Scanned>) -> Report {
    let (functions, opaque): (Vec<_>, Vec<Vec<Opaque>>) =
        scanned.into_iter().map(|file| (file.entries, file.opaque)).unzip();
    Report {
        functions: functions.into_iter().flatten().collect(),
        opaque: opaque.concat(),
        errors: review.errors,
        violations: Some(review.violations),
        ..Report::default()
    }
}

impl Args {
    /// The limits for `file`: those of the flags, or else of the configuration, or else the defaults.
    fn limits(&self, project: &Project, file: &SourceFile) -> Limits {
        let configured = project.config.limits(&file.path);
        let discounts = |flag, setting| match self.discount.as_slice() {
            [] => project.config.discount.contains(&setting),
            flags => flags.contains(&flag),
        };
        Limits {
            complexity: self
                .max_complexity
                .or(configured.max_complexity)
                .unwrap_or(Limits::default().complexity),
            prime_paths: self.max_prime_paths.or(configured.max_prime_paths),
            discounts: Discounts {
                matches: discounts(DiscountKind::Match, Discount::Match),
                tries: discounts(DiscountKind::Try, Discount::Try),
            },
        }
    }
}
