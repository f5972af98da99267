//! Graphviz's DOT language.

use std::io::{self, Write};

use super::scene::{Arrow, Figure, Mark, Role, Scene};

const HEADER: &str = r##"digraph cfgtest {
  graph [fontname="Helvetica", fontsize=12, labelloc=t, nodesep=0.35, ranksep=0.35];
  node [fontname="Courier", fontsize=11, shape=box, style="rounded,filled", color="#94a3b8", fillcolor="#f8fafc", height=0.3];
  edge [fontname="Helvetica", fontsize=9, color="#64748b", fontcolor="#475569", arrowsize=0.7];"##;

/// One `digraph`, with a cluster for each scene.
pub(super) fn write(scenes: impl Iterator<Item = Scene>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    for (n, scene) in scenes.enumerate() {
        writeln!(out, "  subgraph cluster_{n} {{")?;
        writeln!(out, r#"    label="{}\n{}";"#, escape(&scene.title), escape(&scene.caption))?;
        writeln!(out, "    peripheries=0;")?;
        for (id, figure) in scene.figures.iter().enumerate() {
            writeln!(out, r#"    f{n}_{id} [label="{}"{}];"#, label(figure), figure_style(figure))?;
        }
        for arrow in &scene.arrows {
            writeln!(out, "    f{n}_{} -> f{n}_{}{};", arrow.from, arrow.to, arrow_attributes(arrow))?;
        }
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}

fn label(figure: &Figure) -> String {
    match &figure.tagged_lines()[..] {
        [line] => escape(line),
        lines => lines.iter().map(|line| escape(line) + r"\l").collect(),
    }
}

/// In a label a backslash starts an escape like `\N`, and an ampersand an HTML entity.
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn figure_style(figure: &Figure) -> &'static str {
    match (figure.mark, figure.role) {
        (Mark::Missed, _) => {
            r##", style="rounded,filled,dashed,bold", color="#dc2626", fillcolor="#fef2f2""##
        }
        (Mark::Excluded, _) => r##", style="rounded,dotted", fontcolor="#64748b""##,
        (_, Role::Test) => r##", style=filled, color="#d97706", fillcolor="#fffbeb""##,
        (_, Role::Entry | Role::Exit | Role::EndState) => r##", fillcolor="#334155", fontcolor=white"##,
        (_, Role::Block | Role::State) => "",
    }
}

fn arrow_attributes(arrow: &Arrow) -> String {
    let label = arrow.long_label().map(|label| format!(r#"label=" {label}""#));
    let colour = match arrow.mark {
        Mark::Missed => Some(r##"style="dashed,bold", color="#dc2626", fontcolor="#b91c1c""##),
        Mark::Excluded => Some("style=dotted"),
        Mark::None => arrow.back.then_some(r##"color="#7c3aed""##),
    };
    let head = arrow.back.then_some("arrowhead=empty");
    let attributes: Vec<&str> = [label.as_deref(), colour, head].into_iter().flatten().collect();
    if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) }
}
