//! reviewdog's diagnostic format.

use serde_json::{Value, json};

use super::{Finding, Level};

pub(super) fn document(findings: &[Finding]) -> Value {
    json!({ "source": { "name": "cfgtest" }, "diagnostics": findings.iter().map(diagnostic).collect::<Value>() })
}

fn diagnostic(finding: &Finding) -> Value {
    let line = finding.line;
    let range = match &finding.columns {
        Some(columns) => json!({
            "start": { "line": line, "column": columns.bytes.start },
            "end": { "line": line, "column": columns.bytes.end },
        }),
        None => json!({ "start": { "line": line } }),
    };
    json!({
        "message": finding.message,
        "location": { "path": finding.file, "range": range },
        "severity": match finding.level {
            Level::Error => "ERROR",
            Level::Warning => "WARNING",
        },
        "code": { "value": finding.rule.id },
    })
}
