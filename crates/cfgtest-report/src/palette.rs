//! The colours of text output, and text made safe for a terminal.

use std::borrow::Cow;
use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

/// Whether text is coloured. Each method marks a value by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    coloured: bool,
}

impl Palette {
    /// No escape sequences.
    pub const PLAIN: Self = Self { coloured: false };
    /// ANSI colours, for a terminal.
    pub const COLOURED: Self = Self { coloured: true };

    /// A heading or a name.
    pub fn strong<T: Display>(self, value: T) -> Painted<T> {
        self.paint(Tone::Strong, value)
    }

    /// What matters less than the text around it.
    pub fn faint<T: Display>(self, value: T) -> Painted<T> {
        self.paint(Tone::Faint, value)
    }

    /// What is covered, or has passed.
    pub fn good<T: Display>(self, value: T) -> Painted<T> {
        self.paint(Tone::Good, value)
    }

    /// What is missed, or has failed.
    pub fn bad<T: Display>(self, value: T) -> Painted<T> {
        self.paint(Tone::Bad, value)
    }

    /// What the reader should not overlook.
    pub fn warning<T: Display>(self, value: T) -> Painted<T> {
        self.paint(Tone::Warning, value)
    }

    pub(crate) fn paint<T: Display>(self, tone: Tone, value: T) -> Painted<T> {
        Painted { style: self.style(tone), value }
    }

    pub(crate) fn style(self, tone: Tone) -> Style {
        match tone {
            _ if !self.coloured => Style::new(),
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Label => AnsiColor::Cyan.on_default(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
            Tone::Warning => AnsiColor::Yellow.on_default(),
        }
    }
}

/// The role of a piece of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Label,
    Good,
    Bad,
    Warning,
}

/// A value that is displayed in a colour. Width and alignment apply to the value.
#[derive(Clone, Copy, Debug)]
pub struct Painted<T> {
    style: Style,
    value: T,
}

impl<T: Display> Display for Painted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.style)?;
        self.value.fmt(f)?;
        write!(f, "{:#}", self.style)
    }
}

/// Users' text with each character that would steer a terminal written as an escape, like `\u{1b}`.
///
/// ```
/// assert_eq!(cfgtest_report::printable("a\x1b[2Jb"), r"a\u{1b}[2Jb");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}
