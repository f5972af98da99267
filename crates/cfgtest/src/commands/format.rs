//! The formats in which any report can be written.

use cfgtest_report::{Report, html, json, markdown, picture, text};

use super::listing::{LIMIT_FOR_HTML, LIMIT_FOR_JSON, LIMIT_FOR_PEOPLE};
use super::output::{Output, show_problems};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Tables and paths for a terminal
    #[default]
    Text,
    /// One document for scripts
    Json,
    /// The same as text, for a pull request
    #[value(alias = "md")]
    Markdown,
    /// Graphs for Graphviz
    Dot,
    /// Graphs that GitHub and GitLab draw
    Mermaid,
    /// A picture of the graphs
    Svg,
    /// One page with source, graphs and paths
    Html,
}

impl Format {
    /// The `--limit` that holds unless one is given.
    pub fn default_limit(self) -> usize {
        match self {
            Self::Html => LIMIT_FOR_HTML,
            Self::Json => LIMIT_FOR_JSON,
            _ => LIMIT_FOR_PEOPLE,
        }
    }

    /// Whether it draws every function's graph, and so has no summary.
    pub fn draws_graphs(self) -> bool {
        !matches!(self, Self::Text | Self::Json | Self::Markdown)
    }

    /// Writes `report`, and then its errors to standard error, where a long report does not scroll them away.
    pub fn write(self, report: &Report, output: &Output) -> anyhow::Result<()> {
        let written = output.write(|out, palette| match self {
            Self::Text => text::write(report, out, palette),
            Self::Json => json::write(report, out),
            Self::Markdown => markdown::write(report, out),
            Self::Dot => picture::write_dot(report, out),
            Self::Mermaid => picture::write_mermaid(report, out),
            Self::Svg => picture::write_svg(report, out),
            Self::Html => html::write(report, out),
        });
        show_problems(&report.errors);
        written
    }
}
