//! Workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};

use cfgtest_syntax::shortened;

use super::{Finding, Level};
use crate::printable;

/// GitHub drops the annotations of a step beyond this many of one level.
const MOST_OF_A_LEVEL: usize = 10;
const MOST_CHARACTERS: usize = 4096;

pub(super) fn write(findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    let mut shown = 0;
    for (level, command) in [(Level::Error, "error"), (Level::Warning, "warning")] {
        for finding in findings.iter().filter(|finding| finding.level == level).take(MOST_OF_A_LEVEL) {
            write_one(finding, command, out)?;
            shown += 1;
        }
    }
    match findings.len() - shown {
        0 => Ok(()),
        rest => {
            writeln!(out, "{rest} more left out: GitHub shows {MOST_OF_A_LEVEL} of each level for a step.")
        }
    }
}

fn write_one(finding: &Finding, command: &str, out: &mut dyn Write) -> io::Result<()> {
    let Finding { line, file, rule, .. } = finding;
    write!(out, "::{command} file={},line={line},endLine={line},", property(file))?;
    if let Some(columns) = &finding.columns {
        // GitHub's last column is part of the range.
        write!(out, "col={},endColumn={},", columns.characters.start, columns.characters.end - 1)?;
    }
    let lines: Vec<_> = finding.message.lines().map(printable).collect();
    writeln!(out, "title={}::{}", property(rule.title), data(&shortened(lines.join("\n"), MOST_CHARACTERS)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    printable(&data(text)).replace(':', "%3A").replace(',', "%2C")
}
