//! Builds with probes and, if that fails, finds out whose fault it is.
//!
//! Probes are taken from the functions that errors point at, then from their files, then from their packages.
//! An error that outlasts all that is the user's own, and is by then shown in the user's own text.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Planned;
use crate::build::{Builder, Built, CargoArgs, CompileError, Replacement, Workspace};
use crate::hash::digest;
use crate::probe::Spliced;
use crate::{Error, Reason, Unmeasured};

/// What rustc says when the standard library meets a `#[panic_handler]`.
const SECOND_HANDLER: &str = "duplicate lang item";

/// The functions that probes broke in the last build. An identical build need not find them again.
#[derive(Default, Deserialize, Serialize)]
struct Memo {
    build: String,
    /// What rustc said, by key.
    broken: BTreeMap<u64, String>,
}

pub(super) fn build(
    builder: &mut Builder<'_>,
    workspace: &Workspace,
    args: &CargoArgs,
    files: &mut [Planned<'_>],
) -> Result<Built, Error> {
    let memo_path = builder.folder().join("broken.json");
    let mut spliced: Vec<_> = files.iter().map(Planned::splice).collect();
    let texts = spliced.iter().flatten().map(|it| &it.text);
    let build = digest(texts.chain(&args.args));
    let memo = fs_err::read(&memo_path).ok().and_then(|bytes| serde_json::from_slice::<Memo>(&bytes).ok());
    let mut memo = memo.filter(|memo| memo.build == build).unwrap_or(Memo { build, ..Memo::default() });
    loop {
        for (file, spliced) in files.iter_mut().zip(&mut spliced) {
            if remove_probes(file, &memo.broken) {
                *spliced = file.splice();
            }
        }
        let replacements: Vec<_> = (files.iter().zip(&spliced))
            .filter_map(|(file, spliced)| {
                Some(Replacement { path: &file.real_path, text: &spliced.as_ref()?.text })
            })
            .collect();
        let built = builder.build(args, &replacements)?;
        if built.succeeded {
            fs_err::write(memo_path, serde_json::to_vec(&memo).map_err(std::io::Error::from)?)?;
            return Ok(built);
        }
        let suspects = Suspects { workspace, files, spliced: &spliced }.of(&built);
        if suspects.is_empty() {
            return Err(Error::Build(built.complaint()));
        }
        memo.broken.extend(suspects.into_iter().rev().map(|(key, message)| (key, message.to_owned())));
    }
}

/// Tells whether any were removed.
fn remove_probes(file: &mut Planned<'_>, broken: &BTreeMap<u64, String>) -> bool {
    let mut is_changed = false;
    for plan in &mut file.plans {
        if let Some(message) = plan.as_ref().ok().and_then(|plan| broken.get(&plan.key())) {
            *plan = Err(match message.contains(SECOND_HANDLER) {
                true => Reason::PanicHandler.into(),
                false => Unmeasured { reason: Reason::ProbesBroke, detail: Some(message.clone()) },
            });
            is_changed = true;
        }
    }
    is_changed
}

struct Suspects<'a> {
    workspace: &'a Workspace,
    files: &'a [Planned<'a>],
    spliced: &'a [Option<Spliced>],
}

impl Suspects<'_> {
    /// The keys of the fewest functions whose probes may have caused the failure, each with the error.
    fn of<'b>(&self, built: &'b Built) -> Vec<(u64, &'b str)> {
        let searches: [fn(&Self, &CompileError) -> Vec<u64>; 3] = [Self::function, Self::file, Self::package];
        for search in searches {
            let blamed =
                |error: &'b CompileError| search(self, error).into_iter().map(|key| (key, &*error.message));
            let suspects: Vec<_> = built.errors.iter().flat_map(blamed).collect();
            if !suspects.is_empty() {
                return suspects;
            }
        }
        // The probes of one crate can break the linking of another, and rustc can die without a word.
        let has_crashed = built.errors.is_empty() && built.cargo_said.contains("could not compile");
        let clash = built.errors.iter().find(|error| error.message.contains(SECOND_HANDLER));
        let message = clash.map(|error| &*error.message).or(has_crashed.then_some("rustc gave up"));
        message
            .iter()
            .flat_map(|&message| self.keys(|_| true).into_iter().map(move |key| (key, message)))
            .collect()
    }

    fn function(&self, error: &CompileError) -> Vec<u64> {
        let innermost = error.places.iter().find_map(|place| {
            let index = self.files.iter().position(|file| file.real_path == place.file)?;
            let (file, spliced) = (&self.files[index], self.spliced[index].as_ref()?);
            let plans = file.file.functions.iter().zip(&file.plans).rev();
            let mut around = plans.filter(|(function, _)| spliced.is_within(place.offset, function.span));
            around.find_map(|(_, plan)| plan.as_ref().ok())
        });
        innermost.iter().map(|plan| plan.key()).collect()
    }

    fn file(&self, error: &CompileError) -> Vec<u64> {
        self.keys(|file| error.places.iter().any(|place| place.file == file.real_path))
    }

    fn package(&self, error: &CompileError) -> Vec<u64> {
        let manifest = |path: &Path| self.workspace.package_of(path).map(|package| &package.manifest_path);
        self.keys(|file| manifest(&file.file.path) == Some(&error.manifest_path))
    }

    fn keys(&self, is_wanted: impl Fn(&Planned<'_>) -> bool) -> Vec<u64> {
        let plans = self.files.iter().filter(|file| is_wanted(file)).flat_map(|file| &file.plans);
        plans.flatten().map(|plan| plan.key()).collect()
    }
}
