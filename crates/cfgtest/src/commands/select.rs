//! Which functions `--fn` names.

mod matching;
mod suggestions;

use cfgtest_syntax::{Function, FunctionKind};

use self::matching::names;
use self::suggestions::complaint;

/// The `--fn` option.
#[derive(Debug, Default, clap::Args)]
pub struct Selection {
    /// Only this function, with the closures inside it: a name, or any tail of a path like Lexer::next
    #[arg(long = "fn", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub names: Vec<String>,
}

impl Selection {
    /// No `--fn` was given, so every function is selected.
    pub fn is_everything(&self) -> bool {
        self.names.is_empty()
    }

    /// For each function of `file`: is it named, or a closure or an async block of one that is?
    pub fn pick(&self, file: &str, functions: &[Function]) -> Vec<bool> {
        let mut picked = Vec::with_capacity(functions.len());
        for function in functions {
            let is_part = function.kind != FunctionKind::Fn;
            let inside_picked = is_part && function.parent.is_some_and(|parent| picked[parent]);
            let named = || self.names.iter().any(|name| names(name, file, &function.path));
            picked.push(self.is_everything() || inside_picked || named());
        }
        picked
    }

    /// Fails, suggesting near names, if a `--fn` names none of `functions`: each a file and a path in it.
    pub fn require_matches<'a>(
        &self,
        functions: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> anyhow::Result<()> {
        let unmatched = |name: &&String| !functions.clone().any(|(file, path)| names(name, file, path));
        let complaints: Vec<String> = (self.names.iter().filter(unmatched))
            .map(|name| complaint(name, functions.clone().map(|(_, path)| path)))
            .collect();
        anyhow::ensure!(complaints.is_empty(), complaints.join("\nerror: "));
        Ok(())
    }
}
