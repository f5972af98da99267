//! Finds the crate that holds each target, and whether it can be called there.

use std::path::PathBuf;

use cfgtest_cover::build::{self, Package, Workspace};
use cfgtest_project::index::Index;

use crate::Target;
use crate::call::Callable;

/// The index of a target, and why it gets no tests.
pub type Refusal = (usize, String);

/// A library or a program, with the functions of it that are to be searched.
pub struct Crate {
    pub package: String,
    pub manifest: PathBuf,
    pub root: PathBuf,
    pub edition: String,
    /// The arguments with which cargo picks it.
    pub selector: Vec<String>,
    pub index: Index,
    pub jobs: Vec<Job>,
}

/// A target that can be called.
pub struct Job {
    /// Its index.
    pub target: usize,
    pub callable: Callable,
}

impl Crate {
    /// The crates that hold `targets`, and the targets that cannot be called.
    pub fn holding(workspace: &Workspace, targets: &[Target]) -> (Vec<Self>, Vec<Refusal>) {
        let (mut crates, mut refusals) = (Vec::new(), Vec::new());
        for (at, target) in targets.iter().enumerate() {
            match Self::place(&mut crates, workspace, target) {
                Ok((unit, callable)) => crates[unit].jobs.push(Job { target: at, callable }),
                Err(refusal) => refusals.push((at, refusal)),
            }
        }
        (crates, refusals)
    }

    /// Gives the place in `crates` of the one that holds `target`, which is added if it is new.
    fn place(
        crates: &mut Vec<Self>,
        workspace: &Workspace,
        target: &Target,
    ) -> Result<(usize, Callable), String> {
        let function = &target.subjects[0].function;
        if function.parent.is_some() {
            return Err("it stands inside another function, where no test can call it".into());
        }
        let package = workspace.package_of(&target.file).ok_or("it is in no package of this workspace")?;
        let mut candidates: Vec<_> =
            package.targets.iter().filter_map(|it| Some((selector(it)?, it))).collect();
        candidates.sort_by_key(|(selector, _)| selector.len());
        for (selector, candidate) in candidates {
            let known = crates.iter().position(|unit| unit.root == candidate.src_path);
            let at = known.unwrap_or(crates.len());
            crates.extend(known.is_none().then(|| Self::new(package, candidate, selector)));
            let index = &crates[at].index;
            if let Some(signature) = index.signature(&target.file, function.name_span.start as usize) {
                return Ok((at, Callable::new(index, signature)?));
            }
        }
        Err("it is no item of a module or an impl of a library or a program: it may be in a trait or a macro"
            .into())
    }

    fn new(package: &Package, target: &build::Target, selector: Vec<String>) -> Self {
        Self {
            package: package.name.clone(),
            manifest: package.manifest_path.clone(),
            root: target.src_path.clone(),
            edition: target.edition.clone(),
            selector,
            index: Index::load(&target.src_path, &target.edition),
            jobs: Vec::new(),
        }
    }
}

fn selector(target: &build::Target) -> Option<Vec<String>> {
    if target.is("bin") {
        return Some(vec!["--bin".into(), target.name.clone()]);
    }
    ["lib", "rlib", "dylib", "cdylib", "staticlib"]
        .iter()
        .any(|kind| target.is(kind))
        .then(|| vec!["--lib".into()])
}
