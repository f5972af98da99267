//! SARIF 2.1.0, with what GitHub's code scanning requires of it.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{COMPLEXITY, Finding, Level, Rule, UNREADABLE, fingerprints};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a whole upload that has more.
const MOST_RESULTS: usize = 25_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn document(findings: &[Finding]) -> Value {
    // GitHub wants a rule even when there are no results.
    let used = findings.iter().map(|finding| finding.rule).chain(findings.is_empty().then_some(&COMPLEXITY));
    let rules: BTreeMap<_, _> = used.map(|rule| (rule.id, rule)).collect();
    let results = findings.iter().zip(fingerprints(findings)).take(MOST_RESULTS);
    let left_out = (findings.len() > MOST_RESULTS).then(|| {
        json!({ "message": { "text": format!("{} more results were left out.", findings.len() - MOST_RESULTS) } })
    });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "cfgtest",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(descriptor).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": findings.iter().all(|finding| *finding.rule != UNREADABLE),
                "toolExecutionNotifications": left_out.as_slice(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results.map(|(finding, fingerprint)| result(finding, &fingerprint)).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.title },
        "fullDescription": { "text": rule.description },
        "help": { "text": rule.help },
    })
}

fn result(finding: &Finding, fingerprint: &str) -> Value {
    let mut region = json!({ "startLine": finding.line, "endLine": finding.line, "startColumn": 1 });
    if let Some(columns) = &finding.columns {
        region["startColumn"] = columns.characters.start.into();
        region["endColumn"] = columns.characters.end.into();
    }
    json!({
        "ruleId": finding.rule.id,
        "level": match finding.level {
            Level::Error => "error",
            Level::Warning => "warning",
        },
        "message": { "text": literal(&finding.message) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": utf8_percent_encode(&finding.file, ESCAPED).to_string() },
            "region": region,
        } }],
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
    })
}

/// Keeps code like `table[i](0)` from being read as SARIF's embedded link.
fn literal(message: &str) -> String {
    message.replace("](", "] (")
}
