//! What an item's attributes say of how it is compiled.

use std::ops::Range;

use crate::predicate::{DEPTH, implies_test};
use crate::tokens::{Kind, Tokens, string_value};

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// The predicates of its `#[cfg]`s.
    pub cfgs: Vec<String>,
    /// It is a test, or is compiled for tests only.
    pub test: bool,
    pub naked: bool,
    /// The values of its `#[path]`s.
    pub paths: Vec<String>,
}

impl Attributes {
    /// Adds the attribute whose tokens, less `#[` and `]`, are `meta`.
    pub fn add(&mut self, tokens: &Tokens, meta: Range<usize>) {
        if tokens.text(meta.start) == "cfg" && tokens.kind(meta.start + 1) == Kind::Paren {
            self.add_cfg(tokens, tokens.inside(meta.start + 1));
        } else {
            self.add_conditional(tokens, meta, DEPTH);
        }
    }

    pub fn add_cfg(&mut self, tokens: &Tokens, predicate: Range<usize>) {
        self.test |= implies_test(tokens, predicate.clone(), DEPTH);
        self.cfgs.push(tokens.squeezed(predicate));
    }

    /// Reads the attributes that count even if only some builds apply them.
    fn add_conditional(&mut self, tokens: &Tokens, meta: Range<usize>, depth: u8) {
        let path = meta.clone().take_while(|&at| matches!(tokens.kind(at), Kind::Word | Kind::PathSeparator));
        let Some(name) = path.last() else { return };
        match (tokens.text(name), tokens.kind(name + 1)) {
            ("cfg_attr", Kind::Paren) => {
                self.add_each(tokens, tokens.split_at_commas(tokens.inside(name + 1)).skip(1), depth)
            }
            ("unsafe", Kind::Paren) => {
                self.add_each(tokens, tokens.split_at_commas(tokens.inside(name + 1)), depth)
            }
            ("path", Kind::Equals) => self.paths.extend(string_value(tokens.text(name + 2))),
            ("naked", _) => self.naked = true,
            (name, _) => self.test |= marks_test(name),
        }
    }

    fn add_each(&mut self, tokens: &Tokens, metas: impl Iterator<Item = Range<usize>>, depth: u8) {
        if let Some(depth) = depth.checked_sub(1) {
            metas.for_each(|meta| self.add_conditional(tokens, meta, depth));
        }
    }
}

fn marks_test(name: &str) -> bool {
    let known = ["test", "bench", "rstest", "test_case", "test_matrix", "quickcheck", "proptest", "gtest"];
    known.contains(&name) || name.ends_with("_test")
}
