//! The formats of `cover`: those of any report, those of line coverage, and annotations.

use cfgtest_graph::Criterion;
use cfgtest_report::{Report, coverage, findings};
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::annotations::{self, Context};
use crate::commands::format::Format;
use crate::commands::output::{Output, show_problems};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverFormat {
    Report(Format),
    Lcov,
    Cobertura,
    Annotations(findings::Format),
}

impl ValueEnum for CoverFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Report(Format::Text),
            Self::Report(Format::Json),
            Self::Report(Format::Markdown),
            Self::Report(Format::Html),
            Self::Report(Format::Dot),
            Self::Report(Format::Mermaid),
            Self::Report(Format::Svg),
            Self::Lcov,
            Self::Cobertura,
            Self::Annotations(findings::Format::Github),
            Self::Annotations(findings::Format::Sarif),
            Self::Annotations(findings::Format::Gitlab),
            Self::Annotations(findings::Format::Rdjson),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Report(format) => return format.to_possible_value(),
            Self::Lcov => ("lcov", "An LCOV tracefile, with branches and MC/DC"),
            Self::Cobertura => ("cobertura", "Cobertura XML"),
            Self::Annotations(findings::Format::Github) => ("github", "Annotations for GitHub Actions"),
            Self::Annotations(findings::Format::Sarif) => ("sarif", "SARIF 2.1.0, for code scanning"),
            Self::Annotations(findings::Format::Gitlab) => ("gitlab", "A GitLab Code Quality report"),
            Self::Annotations(findings::Format::Rdjson) => ("rdjson", "Diagnostics for reviewdog"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl CoverFormat {
    pub fn default_limit(self) -> usize {
        if let Self::Report(format) = self { format.default_limit() } else { Format::Text.default_limit() }
    }

    pub fn draws_graphs(self) -> bool {
        matches!(self, Self::Report(format) if format.draws_graphs())
    }

    pub fn shows_notes(self) -> bool {
        matches!(self, Self::Report(Format::Text))
    }

    /// A criterion that it shows whether or not it is asked for.
    pub fn criterion(self) -> Option<Criterion> {
        (self == Self::Lcov).then_some(Criterion::Mcdc)
    }

    pub fn write(self, report: &Report, output: &Output, context: &Context<'_>) -> anyhow::Result<()> {
        let folder = context.project.folder.to_string_lossy();
        let written = match self {
            Self::Report(format) => return format.write(report, output),
            Self::Lcov => output.write(|out, _| coverage::write_lcov(report, out)),
            Self::Cobertura => output.write(|out, _| coverage::write_cobertura(report, &folder, out)),
            Self::Annotations(format) => {
                output.write(|out, _| findings::write(format, &annotations::findings(report, context), out))
            }
        };
        show_problems(&report.errors);
        written
    }
}
