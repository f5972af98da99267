//! Pictures of graphs: DOT, Mermaid and SVG.
//!
//! Each writer gives one document, however many functions the report has. A function that the report keeps
//! only a summary of has no picture.

mod dot;
mod layout;
mod mermaid;
mod scene;
mod svg;
mod text;

use std::io::{self, Write};

use rayon::prelude::*;

pub(crate) use self::layout::Layout;
pub(crate) use self::scene::Scene;
use crate::{Order, Report};

/// Writes the graphs of `report` for Graphviz.
///
/// ```
/// let mut dot = Vec::new();
/// cfgtest_report::picture::write_dot(&cfgtest_report::Report::default(), &mut dot)?;
/// assert!(dot.starts_with(b"digraph"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_dot(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    dot::write(scenes(report), out)
}

/// Writes the graphs of `report` as a Mermaid flowchart.
pub fn write_mermaid(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    mermaid::write(scenes(report), out)
}

/// Lays the graphs of `report` out, and writes them as SVG.
pub fn write_svg(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let scenes: Vec<Scene> = scenes(report).collect();
    let layouts: Vec<Layout> = scenes.par_iter().map(Layout::of).collect();
    svg::write(&scenes.into_iter().zip(layouts).collect::<Vec<_>>(), out)
}

fn scenes(report: &Report) -> impl Iterator<Item = Scene> {
    report
        .ranked(Order::Place)
        .into_iter()
        .filter_map(|entry| Some(Scene::of(report, entry, entry.source.as_ref()?)))
}
