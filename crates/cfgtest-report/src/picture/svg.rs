//! SVG, with no program but this one.

use std::io::{self, Write};

use quick_xml::escape::partial_escape;
use unicode_width::UnicodeWidthStr;

use super::layout::{LINE, Layout, PlacedArrow, PlacedFigure};
use super::scene::{Arrow, Figure, Mark, Scene};

const STYLE: &str = include_str!("svg.css");
const HEADING_HEIGHT: i64 = 48;
const PADDING: i64 = 12;

/// One document, with the scenes below one another.
pub(super) fn write(drawings: &[(Scene, Layout)], out: &mut dyn Write) -> io::Result<()> {
    let width =
        drawings.iter().map(|(scene, layout)| layout.width.max(heading_width(scene))).max().unwrap_or(0);
    let height: i64 = drawings.iter().map(|(_, layout)| HEADING_HEIGHT + layout.height + PADDING).sum();
    let (width, height) = (width + 2 * PADDING, height + PADDING);
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">"#)?;
    writeln!(out, "<style>\n{STYLE}</style>\n<rect class=\"paper\" {size} rx=\"8\"/>")?;
    let mut top = PADDING;
    for (scene, layout) in drawings {
        write_heading(scene, width / 2, top, out)?;
        write_graph(scene, layout, [(width - layout.width) / 2, top + HEADING_HEIGHT], out)?;
        top += HEADING_HEIGHT + layout.height + PADDING;
    }
    writeln!(out, "</svg>")
}

fn heading_width(scene: &Scene) -> i64 {
    (scene.title.width() * 17 / 2).max(scene.caption.width() * 20 / 3) as i64
}

fn write_heading(scene: &Scene, middle: i64, top: i64, out: &mut dyn Write) -> io::Result<()> {
    for (class, text, y) in [("title", &scene.title, top + 20), ("caption", &scene.caption, top + 38)] {
        writeln!(out, r#"<text class="{class}" x="{middle}" y="{y}">{}</text>"#, partial_escape(text))?;
    }
    Ok(())
}

fn write_graph(scene: &Scene, layout: &Layout, [x, y]: [i64; 2], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"<g class="graph" transform="translate({x} {y})">"#)?;
    // Where edges share a line, one that ran is drawn over one that did not.
    let mut arrows: Vec<_> = scene.arrows.iter().zip(&layout.arrows).collect();
    arrows.sort_by_key(|(arrow, _)| arrow.mark == Mark::None);
    for (arrow, placed) in arrows {
        write_arrow(arrow, placed, out)?;
    }
    for (figure, placed) in scene.figures.iter().zip(&layout.figures) {
        write_figure(figure, placed, out)?;
    }
    writeln!(out, "</g>")
}

fn write_arrow(arrow: &Arrow, placed: &PlacedArrow, out: &mut dyn Write) -> io::Result<()> {
    let PlacedArrow { line, head, label } = placed;
    let classes = arrow.classes();
    write!(out, r#"<g class="{classes}"><path class="line" d="{line}"/><path class="head" d="{head}"/>"#)?;
    if let (Some(text), Some([x, y, width])) = (arrow.label(), label) {
        write!(out, r#"<rect x="{}" y="{}" width="{width}" height="12"/>"#, x - width / 2, y - 6)?;
        write!(out, r#"<text x="{x}" y="{}">{text}</text>"#, y + 3)?;
    }
    writeln!(out, "</g>")
}

fn write_figure(figure: &Figure, placed: &PlacedFigure, out: &mut dyn Write) -> io::Result<()> {
    let PlacedFigure { corner: [x, y], outline, indents: [tag_x, text_x], .. } = placed;
    let baseline = PlacedFigure::BASELINE;
    write!(out, r#"<g class="{}" transform="translate({x} {y})"><path d="{outline}"/>"#, figure.classes())?;
    if !figure.tag.is_empty() {
        write!(out, r#"<text class="tag" x="{tag_x}" y="{baseline}">{}</text>"#, figure.tag)?;
    }
    for (line, y) in figure.lines.iter().zip((baseline..).step_by(LINE as usize)) {
        write!(out, r#"<text x="{text_x}" y="{y}" xml:space="preserve">{}</text>"#, partial_escape(line))?;
    }
    writeln!(out, "</g>")
}
