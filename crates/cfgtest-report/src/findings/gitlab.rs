//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{Finding, Level, fingerprints};

pub(super) fn document(findings: &[Finding]) -> Value {
    let item = |(finding, fingerprint): (&Finding, String)| {
        json!({
            "description": finding.message.lines().next().unwrap_or(finding.rule.title),
            "check_name": finding.rule.id,
            "fingerprint": fingerprint,
            "severity": match finding.level {
                Level::Error => "major",
                Level::Warning => "minor",
            },
            "location": { "path": finding.file, "lines": { "begin": finding.line } },
        })
    };
    findings.iter().zip(fingerprints(findings)).map(item).collect()
}
