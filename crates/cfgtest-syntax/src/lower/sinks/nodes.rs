//! The source of each node.

use super::wording::{TEXT_WIDTH, TestSource};
use crate::lower::builder::SlotId;
use crate::lower::layout::Layout;
use crate::lower::{Head, Source};
use crate::tokens::shortened;
use crate::{Node, Span};

#[derive(Default)]
pub struct Nodes {
    pieces: Vec<Piece>,
    /// The expressions with nodes of their own that no statement or test has taken yet.
    holes: Vec<Span>,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    pieces: usize,
    holes: usize,
}

/// A statement or a test.
struct Piece {
    slot: SlotId,
    holes: Vec<Span>,
    what: What,
}

enum What {
    Code(Span),
    Test(TestSource),
}

impl Nodes {
    pub fn mark(&self) -> Mark {
        Mark { pieces: self.pieces.len(), holes: self.holes.len() }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.pieces.truncate(mark.pieces);
        self.holes.truncate(mark.holes);
    }

    pub fn hole(&mut self, span: Span) {
        self.holes.push(span);
    }

    pub fn code(&mut self, slot: SlotId, mark: Mark, span: Span) {
        self.add(slot, mark, What::Code(span));
    }

    pub fn test(&mut self, slot: SlotId, mark: Mark, test: TestSource) {
        self.add(slot, mark, What::Test(test));
    }

    fn add(&mut self, slot: SlotId, mark: Mark, what: What) {
        let mut holes = self.holes.split_off(mark.holes);
        holes.sort_unstable();
        self.pieces.push(Piece { slot, holes, what });
    }

    /// Where the last piece stands, if it is a test.
    pub fn last_anchor(&self) -> Option<u32> {
        self.pieces
            .last()
            .and_then(|piece| if let What::Test(test) = &piece.what { Some(test.anchor) } else { None })
    }

    pub fn finish(self, source: Source, head: &Head, layout: &Layout) -> Vec<Node> {
        let mut nodes = vec![Node::default(); layout.kinds.len()];
        for piece in self.pieces {
            if let Some(node) = layout.slots.node(piece.slot.provisional()) {
                piece.add_to(&mut nodes[node.index()], source);
            }
        }
        let end = |span: Span, text: &str| Node {
            line: source.line(span.start),
            spans: vec![span],
            text: text.into(),
            outcomes: None,
        };
        let tokens = source.tokens;
        nodes[0] = end(head.name_span, "entry");
        nodes[layout.kinds.len() - 1] =
            end(tokens.span(tokens.within(head.span).end.saturating_sub(1)), "exit");
        // An empty block stands where its test does.
        for index in 1..nodes.len() {
            if nodes[index].line == 0 {
                nodes[index].line = nodes[index - 1].line;
            }
        }
        nodes
    }
}

impl Piece {
    fn add_to(self, node: &mut Node, source: Source) {
        match self.what {
            What::Test(test) => {
                let spans = test
                    .spans
                    .iter()
                    .flat_map(|&span| around(span, &self.holes))
                    .filter_map(|part| trim(source, part))
                    .collect();
                *node = Node {
                    line: source.line(test.anchor),
                    spans,
                    text: test.text,
                    outcomes: Some(test.outcomes),
                };
            }
            What::Code(span) => {
                let parts = around(span, &self.holes);
                let spans = parts.iter().filter_map(|&part| trim(source, part));
                node.spans.extend(spans);
                if node.line == 0 {
                    node.line = source.line(node.spans.first().unwrap_or(&span).start);
                } else {
                    node.text.push('\n');
                }
                node.text += &text(source, &parts);
            }
        }
    }
}

/// The parts of `span` before, between and after those of the sorted `holes` that lie in it.
fn around(span: Span, holes: &[Span]) -> Vec<Span> {
    let mut start = span.start;
    let holes = holes
        .iter()
        .filter(|&&hole| span.contains(hole))
        .copied()
        .chain([Span { start: span.end, end: span.end }]);
    holes
        .map(|hole| Span { start: std::mem::replace(&mut start, hole.end).min(hole.start), end: hole.start })
        .collect()
}

/// `part` less the white space and comments at its ends, unless that is all it holds.
fn trim(source: Source, part: Span) -> Option<Span> {
    let tokens = source.tokens.within(part);
    (!tokens.is_empty() && part.start < part.end).then(|| {
        let whole = source.tokens.span_of(tokens);
        Span { start: whole.start.max(part.start), end: whole.end.min(part.end) }
    })
}

/// The parts with `…` for each hole between them: `let n = ….len()`.
fn text(source: Source, parts: &[Span]) -> String {
    let mut text = String::new();
    for (index, &part) in parts.iter().enumerate() {
        let (words, raw) = (source.tokens.excerpt(part, TEXT_WIDTH), source.text(part));
        if index > 0 {
            let is_spaced =
                raw.starts_with(char::is_whitespace) && !words.starts_with(['.', ',', ')', ']', '?']);
            text.push_str(if is_spaced { "… " } else { "…" });
        }
        text.push_str(&words);
        if index + 1 < parts.len() && raw.ends_with(char::is_whitespace) && !words.ends_with(['(', '[']) {
            text.push(' ');
        }
    }
    shortened(text, TEXT_WIDTH).into_owned()
}
