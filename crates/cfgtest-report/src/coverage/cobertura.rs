//! Cobertura's XML, as `coverage-04.dtd` has it. A folder is a package and a file is a class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::lines::{File, Lines, Measured, Share, files};
use crate::{Report, printable};

type Xml<'a> = Writer<&'a mut dyn Write>;

/// Writes the lines and branches of a measured report. The files' names start from the folder `source`.
///
/// The timestamp is 0, so that the same run gives the same bytes.
pub fn write_cobertura(report: &Report, source: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut packages: BTreeMap<&str, Vec<File<'_>>> = BTreeMap::new();
    for file in files(report) {
        packages.entry(file.name.rsplit_once('/').map_or(".", |(folder, _)| folder)).or_default().push(file);
    }
    let all = Figures::of_files(packages.values().flatten());
    let totals = [
        ("lines-covered", all.lines.covered),
        ("lines-valid", all.lines.all),
        ("branches-covered", all.branches.covered),
        ("branches-valid", all.branches.all),
        ("timestamp", 0),
    ];
    let mut attributes = all.attributes(&[("version", env!("CARGO_PKG_VERSION"))]);
    attributes.extend(totals.map(|(name, number)| (name, number.to_string())));

    let mut xml = Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut xml, "coverage", &attributes, |xml| {
        element(xml, "sources", &[], |xml| {
            xml.create_element("source").write_text_content(BytesText::new(&printable(source))).map(drop)
        })?;
        element(xml, "packages", &[], |xml| {
            packages.iter().try_for_each(|(name, files)| package(xml, name, files))
        })
    })?;
    writeln!(xml.into_inner())
}

fn package(xml: &mut Xml<'_>, folder: &str, files: &[File<'_>]) -> io::Result<()> {
    element(xml, "package", &Figures::of_files(files).attributes(&[("name", folder)]), |xml| {
        element(xml, "classes", &[], |xml| files.iter().try_for_each(|file| class(xml, file)))
    })
}

fn class(xml: &mut Xml<'_>, file: &File<'_>) -> io::Result<()> {
    let attributes = Figures::of_files([file]).attributes(&[("name", file.name), ("filename", file.name)]);
    element(xml, "class", &attributes, |xml| {
        element(xml, "methods", &[], |xml| {
            file.functions.iter().try_for_each(|function| method(xml, function))
        })?;
        lines(xml, &file.lines)
    })
}

fn method(xml: &mut Xml<'_>, function: &Measured<'_>) -> io::Result<()> {
    let (entry, own) = (function.entry, &function.lines);
    let figures =
        Figures { lines: own.lines(), branches: own.branches(), complexity: entry.complexity.value() };
    element(xml, "method", &figures.attributes(&[("name", &entry.path), ("signature", "")]), |xml| {
        lines(xml, own)
    })
}

fn lines(xml: &mut Xml<'_>, lines: &Lines) -> io::Result<()> {
    element(xml, "lines", &[], |xml| {
        lines.0.iter().try_for_each(|(number, line)| {
            let Share { covered, all } = line.sides().collect();
            let (number, hits) = (number.to_string(), u8::from(line.has_run).to_string());
            let sides = (all > 0).then(|| format!("{}% ({covered}/{all})", covered * 100 / all));
            let attributes =
                [("number", &*number), ("hits", &hits), ("branch", if all > 0 { "true" } else { "false" })];
            let sides = sides.as_deref().map(|sides| ("condition-coverage", sides));
            xml.create_element("line")
                .with_attributes(attributes)
                .with_attributes(sides)
                .write_empty()
                .map(drop)
        })
    })
}

fn element(
    xml: &mut Xml<'_>,
    name: &str,
    attributes: &[(&str, String)],
    content: impl FnOnce(&mut Xml<'_>) -> io::Result<()>,
) -> io::Result<()> {
    let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
    xml.create_element(name).with_attributes(attributes).write_inner_content(content).map(drop)
}

struct Figures {
    lines: Share,
    branches: Share,
    complexity: usize,
}

impl Figures {
    fn of_files<'a>(files: impl IntoIterator<Item = &'a File<'a>> + Clone) -> Self {
        let lines = || files.clone().into_iter().flat_map(|file| file.lines.0.values());
        let functions = files.clone().into_iter().flat_map(|file| &file.functions);
        Self {
            lines: lines().map(|line| line.has_run).collect(),
            branches: lines().flat_map(|line| line.sides()).collect(),
            complexity: functions.map(|function| function.entry.complexity.value()).sum(),
        }
    }

    /// `first`, then the figures.
    fn attributes(&self, first: &[(&'static str, &str)]) -> Vec<(&'static str, String)> {
        let figures = [
            ("line-rate", rate(self.lines)),
            ("branch-rate", rate(self.branches)),
            ("complexity", self.complexity.to_string()),
        ];
        first.iter().map(|&(name, value)| (name, printable(value).to_string())).chain(figures).collect()
    }
}

/// Rounded down, so that 1 means all.
fn rate(share: Share) -> String {
    ((share.covered * 10_000).checked_div(share.all).unwrap_or(10_000) as f64 / 10_000.0).to_string()
}
