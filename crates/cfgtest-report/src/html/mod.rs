//! The HTML report: one file that works offline.
//!
//! The file holds a script, styles and data. The data is an index of all functions, then JSON documents of a few
//! functions each, which the script parses only when one of those is opened.

mod detail;
mod excerpt;
mod index;
mod listing;

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use self::detail::Detail;
use self::index::Index;
use crate::{Order, Report};

const HEAD: &str = include_str!("head.html");

const STYLES: &[&str] = &[
    include_str!("style/base.css"),
    include_str!("style/overview.css"),
    include_str!("style/function.css"),
    include_str!("style/source.css"),
    include_str!("style/graph.css"),
    include_str!("style/requirements.css"),
];

/// They run as one script, in this order. Only the first and the last do more than declare things.
const SCRIPTS: &[&str] = &[
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/numbers.js"),
    include_str!("script/links.js"),
    include_str!("script/overview.js"),
    include_str!("script/columns.js"),
    include_str!("script/table.js"),
    include_str!("script/highlight.js"),
    include_str!("script/source.js"),
    include_str!("script/viewport.js"),
    include_str!("script/graph.js"),
    include_str!("script/requirements.js"),
    include_str!("script/heading.js"),
    include_str!("script/function.js"),
    include_str!("script/main.js"),
];

/// How many functions share an element. A browser is slow to read thousands of elements.
const GROUP: usize = 64;
/// How many functions are rendered, in parallel, before any of them is written.
const BATCH: usize = 32 * GROUP;

/// Writes `report` as a web page. A function of which it keeps only a summary is listed, with no graph.
///
/// ```
/// let mut page = Vec::new();
/// cfgtest_report::html::write(&cfgtest_report::Report::default(), &mut page)?;
/// assert!(page.starts_with(b"<!doctype html>"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEAD}<style>\n{}</style>\n</head>\n<body>", STYLES.join("\n"))?;
    writeln!(out, "<noscript>This report needs JavaScript.</noscript>")?;
    let mut entries = report.ranked(if report.is_measured() { Order::Missed } else { Order::Complexity });
    // The script sorts them. It takes them in the report's own order, which is that of their addresses.
    entries.sort_unstable_by_key(|&entry| std::ptr::from_ref(entry));
    out.write_all(data(&Index::of(report, &entries))?.as_bytes())?;
    // It runs at once, so the overview is there while the browser still reads the functions.
    writeln!(out, "<script type=\"module\" async>\n{}</script>", SCRIPTS.join("\n"))?;
    for batch in entries.chunks(BATCH) {
        let groups = batch
            .par_chunks(GROUP)
            .with_max_len(1)
            .map(|group| data(&group.par_iter().map(|entry| Detail::of(report, entry)).collect::<Vec<_>>()));
        out.write_all(groups.collect::<io::Result<String>>()?.as_bytes())?;
    }
    writeln!(out, "</body>\n</html>")
}

/// An element that holds `value`. With no `<` inside, no text of the user's can end it or start a comment.
fn data(value: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string(value)?.replace('<', r"\u003c");
    Ok(format!("<script type=\"application/json\">{json}</script>\n"))
}
