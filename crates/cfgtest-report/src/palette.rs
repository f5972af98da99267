//! The colours of text output.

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
