//! The text of one path after another. Neighbours in a listing share most of their nodes, and so most of their text.

use cfgtest_graph::NodeId;

/// Text that is made of a piece for each node of a path.
#[derive(Debug, Default)]
pub(crate) struct PathText {
    path: Vec<NodeId>,
    text: String,
    /// Where the piece of each node ends.
    ends: Vec<usize>,
}

impl PathText {
    /// The names of the nodes of `path`, with `separator` between them.
    pub fn join(&mut self, path: &[NodeId], names: &[String], separator: &str) -> &str {
        self.update(path, 0, |text, at| {
            text.push_str(if at == 0 { "" } else { separator });
            text.push_str(&names[path[at].index()]);
        })
    }

    /// The text of `path`. `push` adds the piece for a position, which may depend on `lookahead` later nodes.
    pub fn update(
        &mut self,
        path: &[NodeId],
        lookahead: usize,
        mut push: impl FnMut(&mut String, usize),
    ) -> &str {
        let shared = self.path.iter().zip(path).take_while(|(old, new)| old == new).count();
        let kept = shared.saturating_sub(lookahead);
        self.path.truncate(shared);
        self.path.extend_from_slice(&path[shared..]);
        self.ends.truncate(kept);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
        for at in kept..path.len() {
            push(&mut self.text, at);
            self.ends.push(self.text.len());
        }
        &self.text
    }

    /// The latest text, and where each of its pieces ends.
    pub fn pieces(&self) -> (&str, &[usize]) {
        (&self.text, &self.ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_is_as_if_made_afresh() {
        let names = ["a", "bb", "ccc"].map(String::from);
        let mut text = PathText::default();
        let paths: [(&[u32], &str); 5] =
            [(&[0, 1, 2], "a bb ccc"), (&[0, 1], "a bb"), (&[0, 2, 1], "a ccc bb"), (&[], ""), (&[1], "bb")];
        for (path, expected) in paths {
            let path: Vec<_> = path.iter().copied().map(NodeId).collect();
            assert_eq!(text.join(&path, &names, " "), expected);
        }
    }
}
