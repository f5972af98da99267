//! What is to be measured.

use std::path::PathBuf;
use std::sync::Arc;

use cfgtest_syntax::Function;

/// A source file, and those of its functions that are to be measured.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its absolute path.
    pub path: PathBuf,
    /// Its path from the workspace's root, with `/` between the parts. A stored run knows it by this.
    pub name: String,
    /// Its text.
    pub text: Arc<str>,
    /// The functions, read with [`Wants::Probes`](cfgtest_syntax::Wants::Probes), in source order.
    pub functions: Vec<Arc<Function>>,
}

impl SourceFile {
    pub(crate) fn real_path(&self) -> PathBuf {
        crate::build::real_path(&self.path)
    }
}
