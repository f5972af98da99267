//! The file that records the offenders that are accepted.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use cfgtest_graph::Count;
use serde::{Deserialize, Serialize};

use crate::name::unnumbered;
use crate::{Measure, Record, may_come_from};

const VERSION: u32 = 1;
const AT_LEAST: &str = "at least ";

/// The functions that may stay over their limits, so long as they get no worse.
///
/// Its text is a line of JSON for each, sorted, after one that gives the version.
///
/// ```
/// let baseline = cfgtest_gate::Baseline::parse("{\"cfgtest-baseline\":1}\n")?;
/// assert!(baseline.records.is_empty());
/// assert_eq!(baseline.to_string(), "{\"cfgtest-baseline\":1}\n");
/// # Ok::<(), cfgtest_gate::BaselineError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// The offenders. Namesakes are in source order.
    pub records: Vec<Record>,
}

/// Why a text is no baseline.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BaselineError {
    /// It does not start as one.
    #[error("this is not a cfgtest baseline: its first line should be {{\"cfgtest-baseline\":{VERSION}}}")]
    Foreign,
    /// It has a version that this release does not know.
    #[error("this baseline has version {0}, which needs a newer cfgtest")]
    Version(u32),
    /// A merge left its markers in it.
    #[error("the baseline is damaged: line {0} is a merge conflict marker; keep the lines of both sides")]
    Conflict(usize),
    /// A line is no entry.
    #[error("the baseline is damaged: line {line} is no entry: {cause}")]
    Damaged {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

#[derive(Deserialize, Serialize)]
struct Header {
    #[serde(rename = "cfgtest-baseline")]
    version: u32,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    file: String,
    path: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cfg: Vec<String>,
    complexity: u32,
    later_arms: u32,
    tries: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    prime_paths: Option<String>,
    body: String,
}

impl Baseline {
    /// Reads the text of a baseline.
    pub fn parse(text: &str) -> Result<Self, BaselineError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());
        let header = lines.next().and_then(|(_, line)| serde_json::from_str::<Header>(line).ok());
        match header.ok_or(BaselineError::Foreign)?.version {
            VERSION => Ok(Self { records: lines.map(read_line).collect::<Result<_, _>>()? }),
            other => Err(BaselineError::Version(other)),
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut records: Vec<_> = self.records.iter().collect();
        // Closures keep their order in the source, where `#10` comes after `#9`.
        records.sort_by_cached_key(|record| (&record.file, unnumbered(&record.path), &record.cfgs));
        writeln!(f, "{}", serde_json::to_string(&Header { version: VERSION }).map_err(|_| fmt::Error)?)?;
        for record in records {
            // With a blank line between them, git merges changes to neighbouring entries.
            writeln!(f, "\n{}", serde_json::to_string(&Entry::of(record)).map_err(|_| fmt::Error)?)?;
        }
        Ok(())
    }
}

/// Those of `places`, which index `entries`, that are not a second line for one of the functions `now`.
///
/// A merge can leave a line from each side. The spare one would give a copy of the function a past.
pub fn without_repeats(
    entries: &[Record],
    places: impl Iterator<Item = usize>,
    now: &[&Record],
) -> Vec<usize> {
    let mut groups = HashMap::<_, (Vec<usize>, Vec<&Record>)>::new();
    for at in places {
        groups.entry((&entries[at].file, &entries[at].path, &entries[at].cfgs)).or_default().0.push(at);
    }
    for record in now {
        groups.entry((&record.file, &record.path, &record.cfgs)).and_modify(|group| group.1.push(record));
    }
    let mut kept = Vec::new();
    for (mut lines, standing) in groups.into_values() {
        let room = standing.len().max(1);
        if lines.len() > room {
            let is_current = |at: usize| standing.iter().any(|now| entries[at].body == now.body);
            lines.sort_by_cached_key(|&at| Reverse((is_current(at), entries[at].measure.complexity)));
            // A line with quite another body is that of a namesake, which may have moved.
            let spare = lines.split_off(room).into_iter();
            kept.extend(
                spare.filter(|&at| !lines.iter().any(|&line| may_come_from(&entries[at], &entries[line]))),
            );
        }
        kept.extend(lines);
    }
    kept.sort_unstable();
    kept
}

fn read_line((line, text): (usize, &str)) -> Result<Record, BaselineError> {
    if text.starts_with(['<', '=', '>', '|']) {
        return Err(BaselineError::Conflict(line));
    }
    let entry =
        serde_json::from_str(text).map_err(|error| error.to_string().replace(" line 1 column", " column"));
    entry.and_then(Entry::into_record).map_err(|cause| BaselineError::Damaged { line, cause })
}

impl Entry {
    fn of(record: &Record) -> Self {
        let Measure { complexity, later_arms, tries, ref prime_paths } = record.measure;
        let count =
            |count: &Count| format!("{}{}", if count.is_exact() { "" } else { AT_LEAST }, count.number());
        Self {
            file: record.file.clone(),
            path: record.path.clone(),
            cfg: record.cfgs.clone(),
            complexity,
            later_arms,
            tries,
            prime_paths: prime_paths.as_ref().map(count),
            body: record.body.to_string(),
        }
    }

    fn into_record(self) -> Result<Record, String> {
        let Self { file, path, cfg, complexity, later_arms, tries, prime_paths, body } = self;
        if later_arms.saturating_add(tries) >= complexity {
            return Err("its `complexity` is less than its parts".to_owned());
        }
        let count = |text: String| match text.strip_prefix(AT_LEAST) {
            Some(bound) => bound.parse().map(Count::AtLeast),
            None => text.parse().map(Count::Exact),
        };
        let prime_paths = prime_paths.map(count).transpose().map_err(|_| "its `prime_paths` is no count")?;
        let body = body.parse().map_err(|()| "its `body` is not 64 hexadecimal digits")?;
        let measure = Measure { complexity, later_arms, tries, prime_paths };
        Ok(Record { file, path, cfgs: cfg, measure, body, calls: Vec::new() })
    }
}
