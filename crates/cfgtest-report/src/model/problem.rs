//! What could not be read, shown as rustc shows its errors.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use cfgtest_syntax::{Place, SyntaxError};

use crate::Palette;
use crate::user_text::{is_in_line, printable, rest_of_line};

/// How many characters of a line are kept on each side of a fault. Generated code has lines of megabytes.
const CONTEXT: usize = 100;

/// A file, or a part of one, that could not be read.
///
/// ```
/// use cfgtest_report::Problem;
///
/// let problem = Problem::on_line("a.rs", "fn f() {}\nfnn g() {}\n", 2, "expected an item");
/// assert_eq!(problem.place.map(|place| (place.line, place.column)), Some((2, 1)));
/// assert!(problem.render().contains("fnn g() {}"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file, as the user would name it.
    pub file: String,
    /// Where in it, unless the whole file is at fault.
    pub place: Option<Place>,
    /// What is wrong.
    pub message: String,
    excerpt: Option<Excerpt>,
}

/// The source line of a problem, or the part of it around the fault.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Excerpt {
    text: String,
    fault: (usize, usize),
}

impl Problem {
    /// A problem with a whole file.
    pub fn new(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self { file: file.into(), place: None, message: message.into(), excerpt: None }
    }

    /// A problem at a place whose text is not to hand.
    pub fn placed(file: impl Into<String>, place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::new(file, message) }
    }

    /// A problem with one whole line of `text`, counted from 1.
    pub fn on_line(file: impl Into<String>, text: &str, line: usize, message: impl Into<String>) -> Self {
        let mut lines = text.split_inclusive('\n');
        let offset: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let whole = lines.next().unwrap_or_default().trim_end();
        let indent = whole.len() - whole.trim_start().len();
        let column = whole[..indent].chars().count() as u32 + 1;
        let excerpt = Excerpt::around(text, offset + indent..offset + whole.len());
        Self { excerpt, ..Self::placed(file, Place { line: line as u32, column }, message) }
    }

    /// A problem with the word that starts at `place` in `text`.
    pub fn at_word(file: impl Into<String>, text: &str, place: Place, message: impl Into<String>) -> Self {
        let line = text.trim_start_matches('\u{feff}').lines().nth((place.line as usize).saturating_sub(1));
        let excerpt = line.and_then(|line| {
            let start = line
                .char_indices()
                .nth((place.column as usize).saturating_sub(1))
                .map_or(line.len(), |(at, _)| at);
            let length = line[start..].find([' ', '\t', ',']).unwrap_or(line.len() - start);
            Excerpt::around(line, start..start + length)
        });
        Self { excerpt, ..Self::placed(file, place, message) }
    }

    /// An error that parsing `text` gave.
    pub fn syntax(file: impl Into<String>, text: &str, error: &SyntaxError) -> Self {
        let excerpt = Excerpt::around(text, error.span.range());
        Self { excerpt, ..Self::placed(file, error.place, &error.message) }
    }

    /// `src/lib.rs:12:4`, or the file alone.
    pub(crate) fn location(&self) -> String {
        match self.place {
            Some(Place { line, column }) => format!("{}:{line}:{column}", self.file),
            None => self.file.clone(),
        }
    }

    /// The message, the place and the source line, with ANSI colours for a stream that strips them as needed.
    pub fn render(&self) -> String {
        self.render_with(&[], Palette::COLOURED)
    }

    /// As [`render`](Self::render), followed by `footers`: each a word such as `help`, and its text.
    pub(crate) fn render_with(&self, footers: &[(&str, String)], palette: Palette) -> String {
        let file = printable(&self.file);
        let title = Level::ERROR.primary_title(&self.message);
        let group = match (self.place, &self.excerpt) {
            (None, _) => Group::with_title(Level::ERROR.primary_title(format!("{file}: {}", self.message))),
            (Some(Place { line, column }), None) => {
                title.element(Origin::path(&*file).line(line as usize).char_column(column as usize))
            }
            (Some(place), Some(Excerpt { text, fault: (start, end) })) => {
                let snippet = Snippet::source(text).path(&*file).line_start(place.line as usize);
                title.element(snippet.annotation(AnnotationKind::Primary.span(*start..*end)))
            }
        };
        let footers = footers.iter().map(|(name, text)| {
            let lines: Vec<_> = text.lines().map(printable).collect();
            Level::NOTE.with_name(*name).message(lines.join("\n"))
        });
        let renderer = if palette == Palette::PLAIN { Renderer::plain() } else { Renderer::styled() };
        let rendered = renderer.render(&[group.elements(footers)]);
        let Some((Place { line, column }, excerpt)) = self.place.zip(self.excerpt.as_ref()) else {
            return rendered;
        };
        // The renderer counts columns in the excerpt, which may start inside a long line.
        let counted = excerpt.text[..excerpt.fault.0].chars().count() + 1;
        rendered.replacen(&format!("{file}:{line}:{counted}"), &format!("{file}:{line}:{column}"), 1)
    }
}

impl Excerpt {
    fn around(text: &str, fault: Range<usize>) -> Option<Self> {
        let (before, rest) = text.split_at_checked(fault.start)?;
        let (lead, tail) = (rest_of_line(before.chars().rev(), CONTEXT), rest_of_line(rest.chars(), CONTEXT));
        let cut = |next: Option<char>| if next.is_some_and(is_in_line) { "..." } else { "" };
        let (outside, lead) = before.split_at(before.len() - lead);
        let lead = format!("{}{lead}", cut(outside.chars().next_back()));
        let marked = rest.get(..fault.len().min(tail)).map_or(0, str::len);
        let text = format!("{lead}{}{}", &rest[..tail], cut(rest[tail..].chars().next()));
        Some(Self { text, fault: (lead.len(), lead.len() + marked) })
    }
}
