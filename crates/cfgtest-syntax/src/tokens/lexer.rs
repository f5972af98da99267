//! Splits text into tokens. It tells apart only what the outline needs, and leaves the rest to syn.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\r\x0B\x0C\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]+")]
pub enum Kind {
    #[token("//", line_comment)]
    LineComment,
    #[token("/*", block_comment)]
    BlockComment,
    /// Keywords too.
    #[regex(r"(r#)?[_\p{XID_Start}]\p{XID_Continue}*")]
    Word,
    #[regex(r"'(r#)?[_\p{XID_Start}]\p{XID_Continue}*")]
    Lifetime,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    #[regex(r"b?'([^'\\\n]|\\[^\n][^'\n ]{0,16})'")]
    #[regex(r#"[bc]?""#, string)]
    #[regex(r#"[bc]?r#*""#, raw_string)]
    Literal,
    #[token("(")]
    Paren,
    #[token("[")]
    Bracket,
    #[token("{")]
    Brace,
    #[token(")")]
    CloseParen,
    #[token("]")]
    CloseBracket,
    #[token("}")]
    CloseBrace,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("::")]
    PathSeparator,
    #[token("#")]
    Pound,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token("=>")]
    FatArrow,
    #[token("->")]
    Arrow,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("|")]
    Bar,
    #[token(".")]
    Dot,
    #[token("?")]
    Question,
    #[regex(r"[-+*/%^&@$~]")]
    Operator,
    /// What a read past the last token gives.
    End,
}

impl Kind {
    /// The bracket that closes this one.
    pub fn closer(self) -> Option<Self> {
        match self {
            Self::Paren => Some(Self::CloseParen),
            Self::Bracket => Some(Self::CloseBracket),
            Self::Brace => Some(Self::CloseBrace),
            _ => None,
        }
    }

    pub fn opens(self) -> bool {
        self.closer().is_some()
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let (mut depth, mut at) = (1_usize, 0);
    while depth > 0 && at < rest.len() {
        match rest[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    close(lexer, (depth == 0).then_some(at))
}

fn string(lexer: &mut Lexer<Kind>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let is_escaped = |quote: usize| rest[..quote].iter().rev().take_while(|&&b| b == b'\\').count() % 2 == 1;
    let quote = memchr::memchr_iter(b'"', rest).find(|&quote| !is_escaped(quote));
    close(lexer, quote.map(|quote| quote + 1))
}

fn raw_string(lexer: &mut Lexer<Kind>) -> bool {
    let end = format!("\"{}", lexer.slice().trim_matches(|c| c != '#'));
    let length = lexer.remainder().find(&end).map(|at| at + end.len());
    close(lexer, length)
}

/// Takes `length` more bytes into the token. One that never ends takes the rest of the text, and is an error.
fn close(lexer: &mut Lexer<Kind>, length: Option<usize>) -> bool {
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    length.is_some()
}
