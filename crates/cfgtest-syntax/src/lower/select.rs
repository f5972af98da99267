//! `select!`, like a `match` on its branches.

use super::builder::Sides;
use super::macro_arguments::SelectBranch;
use super::sinks::TestSource;
use super::{Lowering, Position};
use crate::{Span, TestKind};

impl Lowering<'_, '_> {
    pub(super) fn select(&mut self, branches: &[SelectBranch], position: Position) {
        // Every future and precondition is evaluated before any branch is taken.
        let mut mark = self.sinks.mark();
        self.values(branches.iter().flat_map(|branch| &branch.operands));
        if let [only] = branches {
            self.sinks.forget_macros(mark);
            self.code(mark, |source| source.token(only.head));
        }
        let mut head = self.builder.current();
        let join = self.builder.slot();
        let missed = self.sinks.silent_group();
        for (index, branch) in branches.iter().enumerate() {
            let next = self.builder.slot();
            if index + 1 < branches.len() {
                let sides = Sides { yes: self.builder.slot(), no: next };
                head = self.test(TestKind::Select, sides, mark, |source| {
                    TestSource::select(source, source.token(branch.head))
                });
                mark = self.sinks.mark();
                self.sinks.silent_test(head, missed);
                self.builder.enter(sides.yes);
            }
            let body = self.builder.current();
            self.sinks.branch(missed, body, |source| source.body(&branch.body));
            self.sinks.markable(body, |source| Span {
                start: source.token(branch.head).start,
                end: source.end(&branch.body),
            });
            self.scoped(|lowering| {
                lowering.sinks.variables(|variables, source| {
                    branch.pattern.iter().for_each(|pattern| variables.bind(source, pattern, head))
                });
                lowering.run(&branch.body, position);
            });
            self.builder.goto(join);
            self.builder.enter(next);
        }
        self.builder.enter(join);
    }
}
