//! Findings, as code review tools take them. Every format is written from the same list.
//!
//! ```
//! use cfgtest_report::findings::{self, Finding, Format};
//!
//! let finding = Finding::new(&findings::COMPLEXITY, "src/a.rs", 12, "`parse` has complexity 18 (limit 15)");
//! let mut out = Vec::new();
//! findings::write(Format::Github, &[finding], &mut out)?;
//! assert!(out.starts_with(b"::error file=src/a.rs,line=12,"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod finding;
mod github;
mod gitlab;
mod rdjson;
mod review;
mod sarif;

use std::collections::HashMap;
use std::io::{self, Write};

pub use finding::{COMPLEXITY, Columns, Finding, Level, PRIME_PATHS, Rule, UNREADABLE};
pub use review::{Change, Numbers, Review};
use twox_hash::XxHash3_64;

/// A format for annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// GitHub Actions workflow commands.
    Github,
    /// SARIF 2.1.0.
    Sarif,
    /// A GitLab Code Quality report.
    Gitlab,
    /// reviewdog's diagnostic format.
    Rdjson,
}

/// Writes `findings`, which must come worst first: a format with a cap keeps those at the front.
pub fn write(format: Format, findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    let document = match format {
        Format::Github => return github::write(findings, out),
        Format::Sarif => sarif::document(findings),
        Format::Gitlab => gitlab::document(findings),
        Format::Rdjson => rdjson::document(findings),
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

/// A name for each finding that is its alone, and that stays the same when lines move or numbers change.
fn fingerprints(findings: &[Finding]) -> Vec<String> {
    let mut order: Vec<_> = (0..findings.len()).collect();
    order.sort_by_key(|&at| findings[at].line);
    let mut seen = HashMap::new();
    let mut fingerprints = vec![String::new(); findings.len()];
    for at in order {
        let Finding { rule, file, identity, .. } = &findings[at];
        let repeats = seen.entry((rule.id, file, identity)).and_modify(|count| *count += 1).or_insert(0);
        let key = format!("{}\0{file}\0{identity}\0{repeats}", rule.id);
        fingerprints[at] = format!("{:016x}", XxHash3_64::oneshot(key.as_bytes()));
    }
    fingerprints
}
