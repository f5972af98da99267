//! `--fail-under`.

use std::io::Write;
use std::str::FromStr;

use cfgtest_cover::Reason;
use cfgtest_graph::Criterion;
use cfgtest_report::{Entry, Measurement, Palette, Report, Tally, Totals, printable};

use crate::status::Status;

/// The most functions that one complaint names.
const NAMED: usize = 5;
const MILLION: u32 = 1_000_000;

/// The least share of a criterion's requirements that must be covered.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub criterion: Criterion,
    percent: f64,
}

impl FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, number) = text.split_once('=').unwrap_or((Criterion::Edge.name(), text));
        let criterion = name.trim().parse::<Criterion>().map_err(|error| error.to_string())?;
        let percent =
            number.trim().trim_end_matches('%').parse().ok().filter(|it| (0.0..=100.0).contains(it));
        Ok(Self {
            criterion,
            percent: percent.ok_or("expected a percentage from 0 to 100, like 90 or mcdc=75")?,
        })
    }
}

/// What came of the thresholds.
pub struct Verdict {
    pub status: Status,
    complaints: Vec<String>,
}

/// `is_measured` says that tests ran with probes in some selected function, even if `--since` has left it out.
pub fn judge(thresholds: &[Threshold], report: &Report, is_measured: bool) -> Verdict {
    let mut complaints: Vec<String> = thresholds.iter().filter_map(|it| it.complaint(report)).collect();
    let status = if complaints.is_empty() { Status::Fine } else { Status::Failed };
    let blocker = blocker(report, is_measured).filter(|_| !thresholds.is_empty());
    let status = if blocker.is_some() { Status::Error } else { status };
    complaints.extend(blocker);
    Verdict { status, complaints }
}

impl Verdict {
    pub fn show(&self) {
        for complaint in &self.complaints {
            _ = writeln!(anstream::stderr(), "{}: {complaint}", Palette::COLOURED.bad("error"));
        }
    }
}

impl Threshold {
    fn complaint(&self, report: &Report) -> Option<String> {
        let Self { criterion, percent } = *self;
        match report.totals(criterion)? {
            Totals::Pooled(tally) => (!self.is_met(&tally))
                .then(|| format!("{criterion} coverage is under {percent}%: {}", share(&tally))),
            // One function's paths would drown all others, so each function is judged alone.
            Totals::Functions { .. } => {
                let under = report.functions.iter().filter_map(|entry| {
                    let tally = entry.coverage()?.tally(criterion).filter(|tally| !self.is_met(tally))?;
                    Some(format!("{}: {}", named(entry), share(tally)))
                });
                listed(under).map(|list| format!("{criterion} coverage is under {percent}% in:{list}"))
            }
        }
    }

    /// A count that is only a lower bound cannot show that any share is reached.
    fn is_met(&self, tally: &Tally) -> bool {
        let millionths = (self.percent * f64::from(MILLION / 100)).round() as u32;
        millionths == 0
            || tally.count.is_exact() && tally.covered.number() * MILLION >= tally.count.number() * millionths
    }
}

/// Why no threshold can be said to hold, if so.
fn blocker(report: &Report, is_measured: bool) -> Option<String> {
    let has_reason = |entry: &Entry, wanted: Reason| matches!(entry.measurement.as_deref(), Some(Measurement::Unmeasured { reason, .. }) if reason == wanted.name());
    let unjudged = [(Reason::ProbesBroke, "probes broke"), (Reason::NotInRun, "the stored run lacks")];
    let unjudged = unjudged.into_iter().find_map(|(reason, words)| {
        let list = listed(report.functions.iter().filter(|entry| has_reason(entry, reason)).map(named))?;
        Some(format!("--fail-under cannot pass, as {words} these functions:{list}"))
    });
    // A change to no function leaves nothing to judge. A change to unmeasured ones must not pass unjudged.
    let has_coverage =
        report.functions.is_empty() || report.functions.iter().any(|it| it.coverage().is_some());
    let is_measured = is_measured && has_coverage;
    unjudged.or_else(|| {
        (!is_measured)
            .then(|| "--fail-under cannot pass, as no test ran or no function was measured".to_owned())
    })
}

fn share(tally: &Tally) -> String {
    let percent = tally.percent().map(|it| format!(" ({it})")).unwrap_or_default();
    format!("{} of {}{percent}", tally.covered, tally.count)
}

fn named(entry: &Entry) -> String {
    printable(&format!("{} at {}:{}", entry.path, entry.file, entry.line)).into_owned()
}

fn listed(mut items: impl Iterator<Item = String>) -> Option<String> {
    let mut list: String = items.by_ref().take(NAMED).map(|item| format!("\n  {item}")).collect();
    if let rest @ 1.. = items.count() {
        list += &format!("\n  and {rest} more");
    }
    Some(list).filter(|list| !list.is_empty())
}
