//! A Mermaid flowchart.

use std::io::{self, Write};

use super::scene::{Arrow, Figure, Mark, Role, Scene};

const CLASSES: &str = "  classDef test fill:#fffbeb,stroke:#d97706,color:#0f172a
  classDef block fill:#f8fafc,stroke:#94a3b8,color:#0f172a
  classDef terminal fill:#334155,stroke:#334155,color:#ffffff
  classDef missed fill:#fef2f2,stroke:#dc2626,stroke-width:2px,stroke-dasharray:6 3,color:#0f172a
  classDef excluded fill:#ffffff,stroke:#94a3b8,stroke-dasharray:2 3,color:#64748b
  classDef function fill:none,stroke:none";

/// One flowchart, with a subgraph for each scene.
pub(super) fn write(scenes: impl Iterator<Item = Scene>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart TB\n{CLASSES}")?;
    // Mermaid styles a link by its place among all those of the chart.
    let mut links = 0..;
    for (n, scene) in scenes.enumerate() {
        writeln!(out, "  subgraph f{n} [\"{}\"]\n    direction TB", escape(&scene.title))?;
        for (id, figure) in scene.figures.iter().enumerate() {
            writeln!(out, "    f{n}_{id}{}", node(figure))?;
        }
        for (arrow, place) in scene.arrows.iter().zip(&mut links) {
            writeln!(out, "    f{n}_{} {} f{n}_{}", arrow.from, link(arrow), arrow.to)?;
            if let Some(style) = link_style(arrow) {
                writeln!(out, "    linkStyle {place} {style}")?;
            }
        }
        writeln!(out, "  end\n  class f{n} function")?;
    }
    Ok(())
}

fn node(figure: &Figure) -> String {
    let (open, close, class) = match figure.role {
        Role::Test => ("{{", "}}", "test"),
        Role::Block | Role::State => ("(", ")", "block"),
        Role::Entry | Role::Exit | Role::EndState => ("([", "])", "terminal"),
    };
    let lines: Vec<String> = figure.tagged_lines().iter().map(|line| escape(line)).collect();
    format!("{open}\"{}\"{close}:::{}", lines.join("<br>"), figure.mark.class().unwrap_or(class))
}

fn link(arrow: &Arrow) -> String {
    let line = match arrow.mark {
        Mark::None if arrow.back => "==>",
        Mark::None => "-->",
        Mark::Missed | Mark::Excluded => "-.->",
    };
    arrow.long_label().map_or_else(|| line.to_owned(), |label| format!("{line}|\"{label}\"|"))
}

fn link_style(arrow: &Arrow) -> Option<&'static str> {
    match arrow.mark {
        Mark::Missed => Some("stroke:#dc2626,stroke-width:2px"),
        _ => arrow.back.then_some("stroke:#7c3aed,stroke-width:2px"),
    }
}

/// Writes as entity codes whatever Mermaid could read as its own syntax, Markdown, HTML, maths or an icon.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        // Mermaid uses the last three itself, to carry entity codes through its parser.
        if "\"#$%&*:;<>[\\]_`~\u{fb02}\u{b0}\u{b6}".contains(c) {
            escaped += &format!("#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    // A line that holds `direction TB` anywhere is taken for that statement.
    escaped.replace("direction", "#100;irection")
}
