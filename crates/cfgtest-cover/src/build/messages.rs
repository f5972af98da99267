//! What cargo prints under `--message-format=json`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::home::{Home, real_path};
use super::{Artifact, CompileError, ErrorPlace, Target};

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub(super) enum Message {
    CompilerArtifact(CompilerArtifact),
    CompilerMessage(CompilerMessage),
    BuildFinished { success: bool },
}

#[derive(Deserialize)]
pub(super) struct CompilerArtifact {
    manifest_path: PathBuf,
    pub target: Target,
    profile: Profile,
    pub filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

#[derive(Deserialize)]
pub(super) struct CompilerMessage {
    manifest_path: PathBuf,
    message: Diagnostic,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    spans: Vec<DiagnosticSpan>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct DiagnosticSpan {
    file_name: PathBuf,
    byte_start: u32,
    line_start: u32,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: DiagnosticSpan,
}

impl From<CompilerArtifact> for Artifact {
    fn from(CompilerArtifact { manifest_path, target, profile, executable, .. }: CompilerArtifact) -> Self {
        Self { manifest_path, target, is_test: profile.test, executable }
    }
}

impl CompilerMessage {
    /// `None` for a warning or a note. `root` is the folder in which cargo runs rustc.
    pub fn into_error(self, home: &Home, root: &Path) -> Option<CompileError> {
        let Diagnostic { message, level, mut spans, rendered } = self.message;
        if !level.starts_with("error") {
            return None;
        }
        spans.sort_by_key(|span| !span.is_primary);
        let calls = spans.iter().flat_map(|span| {
            std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|expansion| &expansion.span))
        });
        let place = |span: &DiagnosticSpan| {
            let name = span.file_name.strip_prefix(home.mirror()).map(|rest| Path::new("/").join(rest));
            let file = real_path(&root.join(name.as_ref().unwrap_or(&span.file_name)));
            ErrorPlace { file, line: span.line_start, offset: span.byte_start }
        };
        let rendered = rendered.unwrap_or_else(|| message.clone());
        Some(CompileError {
            manifest_path: self.manifest_path,
            places: calls.map(place).collect(),
            message,
            rendered,
        })
    }
}
