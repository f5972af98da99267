//! `cfgtest.toml`.

use std::path::{Path, PathBuf};

use cfgtest_syntax::{LineIndex, Options, Wants};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use crate::file::read_file;
use crate::{FileError, InfeasibleMark, infeasible, relative_name};

const FILE_NAME: &str = "cfgtest.toml";
const WHOLE_NUMBER: &str = "expected a whole number";

/// A project's settings. The default is what holds with no `cfgtest.toml`.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The folder that holds the file, if there is one.
    pub folder: Option<PathBuf>,
    /// The absolute path of the baseline, if one is named.
    pub baseline: Option<PathBuf>,
    /// What the gate counts less of.
    pub discount: Vec<Discount>,
    /// The paths that coverage leaves out.
    pub infeasible: Vec<InfeasibleMark>,
    limits: Limits,
    overrides: Vec<(Gitignore, Limits)>,
    exclude: Option<Gitignore>,
    macros: Macros,
}

/// The limits that the configuration sets for a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The highest complexity that passes.
    pub max_complexity: Option<u32>,
    /// The highest number of prime paths that passes.
    pub max_prime_paths: Option<u64>,
}

/// A construct that the gate can be told to count less of.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Discount {
    /// A `match` counts once.
    Match,
    /// A `?` does not count.
    Try,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Document {
    max_complexity: Option<u32>,
    max_prime_paths: Option<u64>,
    discount: Vec<Discount>,
    exclude: Vec<String>,
    baseline: Option<PathBuf>,
    limits: Vec<Override>,
    infeasible: Vec<toml::Spanned<InfeasibleMark>>,
    macros: Macros,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Override {
    paths: Vec<String>,
    max_complexity: Option<u32>,
    max_prime_paths: Option<u64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Macros {
    returning: Vec<String>,
    checking: Vec<String>,
}

impl Config {
    /// Reads the nearest `cfgtest.toml` in or above the absolute path `start`.
    pub fn find(start: &Path) -> Result<Self, FileError> {
        let Some(folder) = start.ancestors().find(|folder| folder.join(FILE_NAME).symlink_metadata().is_ok())
        else {
            return Ok(Self::default());
        };
        let path = folder.join(FILE_NAME);
        let file = relative_name(&path, start);
        let text = read_file(&path).map_err(|error| FileError::unreadable(&file, &error))?;
        Self::parse(&text, folder).map_err(|message| FileError { file, message })
    }

    /// Reads the text of a `cfgtest.toml` that stands in `folder`, or says what is wrong with it.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let document: Document = toml::from_str(text).map_err(|error| explain(&error, text))?;
        let overrides =
            document.limits.iter().map(|&Override { ref paths, max_complexity, max_prime_paths }| {
                Ok((globs(paths)?, Limits { max_complexity, max_prime_paths }))
            });
        Ok(Self {
            folder: Some(folder.to_owned()),
            baseline: document.baseline.map(|path| folder.join(path)),
            discount: document.discount,
            limits: Limits {
                max_complexity: document.max_complexity,
                max_prime_paths: document.max_prime_paths,
            },
            overrides: overrides.collect::<Result<_, String>>()?,
            exclude: Some(globs(&document.exclude)?),
            macros: document.macros,
            infeasible: infeasible::checked(document.infeasible, text)?,
        })
    }

    /// How to parse the project's files.
    pub fn options(&self, wants: Wants) -> Options {
        let last_name =
            |name: &String| name.trim_end_matches('!').rsplit("::").next().unwrap_or_default().to_owned();
        Options {
            returning_macros: self.macros.returning.iter().map(last_name).collect(),
            checking_macros: self.macros.checking.iter().map(last_name).collect(),
            wants,
        }
    }

    /// The limits for the file at the absolute `path`. Of the `[[limits]]` that match, the last wins.
    pub fn limits(&self, path: &Path) -> Limits {
        let matching = self.overrides.iter().filter(|(globs, _)| self.matches(globs, path, false));
        matching.fold(self.limits, |earlier, (_, later)| Limits {
            max_complexity: later.max_complexity.or(earlier.max_complexity),
            max_prime_paths: later.max_prime_paths.or(earlier.max_prime_paths),
        })
    }

    /// Whether `exclude` covers the file at the absolute `path`.
    pub fn excludes(&self, path: &Path) -> bool {
        self.excludes_entry(path, false)
    }

    pub(crate) fn excludes_entry(&self, path: &Path, is_folder: bool) -> bool {
        self.exclude.as_ref().is_some_and(|globs| self.matches(globs, path, is_folder))
    }

    /// As in git, what holds for a folder holds for all that is in it.
    fn matches(&self, globs: &Gitignore, path: &Path, is_folder: bool) -> bool {
        let inside = self.folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        let steps = inside.into_iter().flat_map(Path::ancestors).filter(|step| *step != Path::new(""));
        steps.enumerate().any(|(depth, step)| globs.matched(step, is_folder || depth > 0).is_ignore())
    }
}

fn globs(patterns: &[String]) -> Result<Gitignore, String> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern)).map_err(|error| error.to_string())?;
    }
    builder.build().map_err(|error| error.to_string())
}

/// Adds the line to an error and, for an unknown key or value, the nearest known one.
pub(crate) fn explain(error: &toml::de::Error, text: &str) -> String {
    let line = LineIndex::new(text).line(error.span().map_or(0, |span| span.start as u32));
    let message =
        error.message().replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let message = message.replace("expected u32", WHOLE_NUMBER).replace("expected u64", WHOLE_NUMBER);
    // serde quotes the unknown word first, and then those that it knows.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let nearest = quoted.next().filter(|_| message.starts_with("unknown")).and_then(|unknown| {
        let likeness =
            |known: &&str| strsim::jaro_winkler(unknown, known).max(strsim::sorensen_dice(unknown, known));
        quoted.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|known| likeness(known) > 0.7)
    });
    match (nearest, message.split_once(", expected")) {
        (Some(known), Some((fault, _))) => format!("line {line}: {fault}; did you mean `{known}`?"),
        _ => format!("line {line}: {message}"),
    }
}
