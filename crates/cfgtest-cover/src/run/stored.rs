//! Version 1 of the file in which a run is stored. It speaks of nodes, so it does not depend on how probes work.

use std::collections::BTreeSet;
use std::io::{self, Write};

use cfgtest_graph::{NodeId, Path, Side};
use serde::{Deserialize, Serialize};

use super::{FileRun, FunctionId, FunctionRun, Reason, Run, RunError, Unmeasured};
use crate::Observations;

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Header {
    format: Format,
    version: u32,
}

#[derive(Deserialize, Serialize)]
enum Format {
    #[serde(rename = "cfgtest-run")]
    Run,
}

#[derive(Deserialize, Serialize)]
struct Document {
    format: Format,
    version: u32,
    passed: bool,
    tested: BTreeSet<String>,
    files: Vec<File>,
}

#[derive(Deserialize, Serialize)]
struct File {
    name: String,
    digest: String,
    functions: Vec<Function>,
}

#[derive(Default, Deserialize, Serialize)]
struct Function {
    path: String,
    line: u32,
    column: u32,
    graph: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unmeasured: Option<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stretches: Vec<Vec<u32>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    calls: Vec<Vec<u32>>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    evaluations: BTreeSet<(usize, Vec<Option<bool>>, Option<bool>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    impossible: Vec<(u32, bool)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_stretches: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_calls: bool,
}

pub(super) fn parse(text: &str) -> Result<Run, RunError> {
    let text = text.trim_start_matches('\u{feff}');
    let malformed = |error: serde_json::Error| RunError::Malformed(error.to_string());
    let header: Header = serde_json::from_str(text).map_err(malformed)?;
    if header.version != VERSION {
        return Err(RunError::Version(header.version));
    }
    let Document { passed, tested, files, .. } = serde_json::from_str(text).map_err(malformed)?;
    let file = |File { name, digest, functions }| {
        (name, FileRun { digest, functions: functions.into_iter().map(Function::into_entry).collect() })
    };
    Ok(Run { passed, tested, files: files.into_iter().map(file).collect() })
}

pub(super) fn write(run: &Run, mut out: impl Write) -> io::Result<()> {
    let files = run.files.iter().map(|(name, file)| File {
        name: name.clone(),
        digest: file.digest.clone(),
        functions: file.functions.iter().map(Function::from_entry).collect(),
    });
    let (passed, tested) = (run.passed, run.tested.clone());
    let document = Document { format: Format::Run, version: VERSION, passed, tested, files: files.collect() };
    serde_json::to_writer(&mut out, &document)?;
    writeln!(out)
}

impl Function {
    fn from_entry((id, result): (&FunctionId, &FunctionRun)) -> Self {
        let FunctionId { line, column, path, graph } = id.clone();
        let named = Self { path, line, column, graph, ..Self::default() };
        match result {
            Err(Unmeasured { reason, detail }) => {
                Self { unmeasured: Some(*reason), detail: detail.clone(), ..named }
            }
            Ok(seen) => Self {
                stretches: packed(&seen.stretches),
                calls: packed(&seen.calls),
                evaluations: seen.evaluations.clone(),
                impossible: seen
                    .impossible
                    .iter()
                    .map(|&(test, side)| (test.0, side == Side::True))
                    .collect(),
                lacks_stretches: seen.lacks_stretches,
                lacks_calls: seen.lacks_calls,
                ..named
            },
        }
    }

    fn into_entry(self) -> (FunctionId, FunctionRun) {
        let id = FunctionId { line: self.line, column: self.column, path: self.path, graph: self.graph };
        let outcome = |(test, holds)| (NodeId(test), Side::from(holds));
        let seen = Observations {
            stretches: unpacked(self.stretches),
            calls: unpacked(self.calls),
            evaluations: self.evaluations,
            impossible: self.impossible.into_iter().map(outcome).collect(),
            lacks_stretches: self.lacks_stretches,
            lacks_calls: self.lacks_calls,
        };
        (id, self.unmeasured.map_or(Ok(seen), |reason| Err(Unmeasured { reason, detail: self.detail })))
    }
}

/// Each walk as the number of nodes that it shares with the one before, and then its other nodes.
/// The walks through a long `match` would otherwise take space for every arm that each passes.
fn packed(walks: &BTreeSet<Path>) -> Vec<Vec<u32>> {
    let earlier = std::iter::once(&[][..]).chain(walks.iter().map(Vec::as_slice));
    let pack = |(walk, earlier): (&Path, &[NodeId])| {
        let shared = walk.iter().zip(earlier).take_while(|(own, other)| own == other).count();
        std::iter::once(shared as u32).chain(walk[shared..].iter().map(|node| node.0)).collect()
    };
    walks.iter().zip(earlier).map(pack).collect()
}

/// What is not a packed walk gives an empty one, which fits no function.
fn unpacked(walks: Vec<Vec<u32>>) -> BTreeSet<Path> {
    let mut walk = Path::new();
    let unpack = |packed: Vec<u32>| {
        match packed.split_first().filter(|(shared, _)| **shared as usize <= walk.len()) {
            Some((&shared, rest)) => _ = walk.splice(shared as usize.., rest.iter().copied().map(NodeId)),
            None => walk.clear(),
        }
        walk.clone()
    };
    walks.into_iter().map(unpack).collect()
}
