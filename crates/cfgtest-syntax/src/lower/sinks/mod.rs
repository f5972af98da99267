//! What the walk records beside the graph. Spans and text are asked for through closures, which run only for a
//! sink that is wanted, so a plain scan pays for none of them.
//!
//! Until the graph is laid out, the node ids in here are provisional: they stand for slots.

mod decisions;
mod marks;
mod nodes;
mod probes;
mod variables;
mod wording;

use cfgtest_graph::AccessKind;
use proc_macro2::TokenStream;
use syn::{Block, Expr, Macro, Pat};

pub use self::decisions::Operand;
use self::decisions::Recorded;
use self::nodes::Nodes;
use self::probes::ProbeSink;
pub use self::probes::arrival;
use self::variables::Variables;
pub use self::wording::TestSource;
use super::builder::{Sides, SlotId};
use super::condition::has_let;
use super::layout::Layout;
use super::{Head, Source};
use crate::directive::Directives;
use crate::{Body, Details, OpaqueMacro, Site, Span, Wants};

pub struct Sinks<'a> {
    source: Source<'a>,
    words: Option<Box<Words>>,
    variables: Option<Box<Variables>>,
    probes: Option<Box<ProbeSink>>,
}

#[derive(Default)]
struct Words {
    nodes: Nodes,
    decisions: Vec<Recorded>,
    unreachable: Vec<Span>,
    opaque: Vec<OpaqueMacro>,
}

/// How much each sink held at some point.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    nodes: nodes::Mark,
    decisions: usize,
    variables: variables::Mark,
    probes: probes::Mark,
}

impl<'a> Sinks<'a> {
    pub fn new(source: Source<'a>, wants: Wants) -> Self {
        Self {
            source,
            words: (wants >= Wants::Words).then(Box::default),
            variables: (wants >= Wants::DataFlow).then(Box::default),
            probes: (wants >= Wants::Probes).then(Box::default),
        }
    }

    pub fn are_wanted(&self) -> bool {
        self.words.is_some()
    }

    fn words<T>(&mut self, note: impl FnOnce(&mut Words, Source) -> T) -> Option<T> {
        self.words.as_mut().map(|words| note(words, self.source))
    }

    pub fn variables<T>(&mut self, note: impl FnOnce(&mut Variables, Source) -> T) -> Option<T> {
        self.variables.as_mut().map(|variables| note(variables, self.source))
    }

    pub fn probes<T>(&mut self, note: impl FnOnce(&mut ProbeSink, Source) -> T) -> Option<T> {
        self.probes.as_mut().map(|probes| note(probes, self.source))
    }

    pub fn mark(&self) -> Mark {
        let Some(words) = &self.words else { return Mark::default() };
        Mark {
            nodes: words.nodes.mark(),
            decisions: words.decisions.len(),
            variables: self.variables.as_ref().map(|variables| variables.mark()).unwrap_or_default(),
            probes: self.probes.as_ref().map(|probes| probes.mark()).unwrap_or_default(),
        }
    }

    /// Takes the code since `mark` out of its slots, for the statement or test that holds it to take instead.
    pub fn unsettle(&mut self, mark: Mark) {
        self.words(|words, _| words.nodes.roll_back(mark.nodes));
        self.variables(|variables, _| variables.unsettle(mark.variables));
    }

    /// Also forgets its decisions and its sites.
    pub fn roll_back(&mut self, mark: Mark) {
        self.unsettle(mark);
        self.words(|words, _| words.decisions.truncate(mark.decisions));
        self.probes(|probes, _| probes.roll_back(mark.probes));
    }

    pub fn code(&mut self, slot: SlotId, mark: Mark, span: impl FnOnce(Source) -> Span) {
        let Some(words) = &mut self.words else { return };
        let span = span(self.source);
        words.nodes.code(slot, mark.nodes, span);
        self.variables(|variables, _| variables.settle(slot, mark.variables));
        self.land_macros(slot, mark, |_| span);
    }

    pub fn test(&mut self, slot: SlotId, mark: Mark, test: impl FnOnce(Source) -> TestSource) {
        self.words(|words, source| words.nodes.test(slot, mark.nodes, test(source)));
        self.variables(|variables, _| variables.settle(slot, mark.variables));
        // The test's own probe shows that they came back.
        self.forget_macros(mark);
    }

    /// Notes that `expr` has nodes of its own, and is no part of the code around it.
    pub fn hole(&mut self, expr: &Expr) {
        self.words(|words, source| words.nodes.hole(source.expr(expr)));
    }

    pub fn arguments_hole(&mut self, call: &Macro) {
        self.words(|words, source| {
            let brackets = source.token(call.delimiter.span().join());
            words.nodes.hole(Span { start: brackets.start + 1, end: brackets.end - 1 });
        });
    }

    pub fn decision(&mut self, decision: &Expr, sides: Sides, operands: Vec<Operand>) {
        self.words(|words, source| {
            words.decisions.push(Recorded { span: source.expr(decision), sides, operands })
        });
    }

    /// Notes a decision of one condition, which a macro tests.
    pub fn lone_condition(&mut self, condition: &Expr, test: SlotId) {
        // Only the difference between the two sides matters.
        let sides = Sides { yes: test, no: SlotId::EXIT };
        let span = self.words(|_, source| source.expr(condition));
        let operand = span.map(|span| Operand { start: test, slot: test, is_tested: true, sides, span });
        self.decision(condition, sides, operand.into_iter().collect());
    }

    pub fn unreachable(&mut self, span: impl FnOnce(Source) -> Span) {
        self.words(|words, source| words.unreachable.push(span(source)));
    }

    pub fn opaque(&mut self, call: OpaqueMacro) {
        self.words(|words, _| words.opaque.push(call));
    }

    /// Notes what is done to `expr`, if that is a variable.
    pub fn access(&mut self, expr: &Expr, kind: AccessKind) {
        self.variables(|variables, source| variables.access(source, expr, kind));
    }

    /// Notes a use of each variable that tokens which are not read as code name.
    pub fn mention(&mut self, tokens: &TokenStream) {
        self.variables(|variables, source| variables.mention(source, tokens.clone()));
    }

    /// Lets a closure see the variables around it.
    pub fn lend_variables(&mut self, closure: &mut Self) {
        self.variables(|outer, _| closure.variables(|inner, _| outer.lend(inner)));
    }

    pub fn take_back_variables(&mut self, closure: &mut Self) {
        self.variables(|outer, _| closure.variables(|inner, _| outer.take_back(inner)));
    }

    pub fn site(&mut self, site: impl FnOnce(Source) -> Site) {
        self.probes(|probes, source| probes.add(site(source)));
    }

    /// Starts the list of one construct's pattern tests.
    pub fn silent_group(&mut self) -> Option<usize> {
        self.probes(|probes, _| probes.silent_group())
    }

    /// The same for an `if` or a `while`, which needs one only if its condition has a `let`.
    pub fn silent_group_for(&mut self, condition: &Expr) -> Option<usize> {
        self.probes(|probes, _| has_let(condition).then(|| probes.silent_group())).flatten()
    }

    pub fn silent_test(&mut self, test: SlotId, group: Option<usize>) {
        self.probes(|probes, _| group.map(|group| probes.silent_test(test, group)));
    }

    pub fn pattern_test(
        &mut self,
        test: SlotId,
        group: Option<usize>,
        pattern: &Pat,
        value: impl FnOnce(Source) -> Span,
    ) {
        self.silent_test(test, group);
        self.probes(|probes, source| probes.pattern(source, pattern, value(source)));
    }

    /// Notes a branch of a construct that may have silent tests.
    pub fn branch(&mut self, group: Option<usize>, slot: SlotId, body: impl FnOnce(Source) -> Body) {
        if group.is_some() {
            self.site(|source| Site::Branch { arrival: arrival(group, slot), body: body(source) });
        }
    }

    pub fn block_branch(&mut self, group: Option<usize>, slot: SlotId, block: &Block) {
        self.branch(group, slot, |source| Body::Block(source.opening(source.block(block))));
        self.markable(slot, |source| source.block(block));
    }

    /// Notes that `slot` is compiled only under a predicate, if it has one.
    pub fn conditional(&mut self, slot: SlotId, predicate: impl FnOnce(Source) -> Option<String>) {
        self.probes(|probes, source| {
            predicate(source)
                .map(|predicate| probes.add(Site::Conditional { arrival: arrival(None, slot), predicate }))
        });
    }

    /// Notes the text of a branch, which `// cfgtest: unreachable` may mark.
    pub fn markable(&mut self, slot: SlotId, span: impl FnOnce(Source) -> Span) {
        self.probes(|probes, source| probes.markable(slot, span(source), false));
    }

    /// The same for the false side of the test just made, which has no text of its own.
    pub fn way_out(&mut self, slot: SlotId) {
        let test = self.words(|words, _| words.nodes.last_anchor()).flatten();
        self.probes(|probes, _| test.map(|at| probes.markable(slot, Span { start: at, end: at }, true)));
    }

    /// Notes that `value`, in `slot`, holds the foreign macro calls since `mark`.
    pub fn land_macros(&mut self, slot: SlotId, mark: Mark, value: impl FnOnce(Source) -> Span) {
        self.probes(|probes, source| probes.land_in(slot, mark.probes, || value(source)));
    }

    pub fn forget_macros(&mut self, mark: Mark) {
        self.probes(|probes, _| probes.forget_macros(mark.probes));
    }

    pub fn finish(self, head: &Head, layout: &Layout, directives: &mut Directives) -> Option<Box<Details>> {
        let (source, words) = (self.source, self.words?);
        let recorded = decisions::reachable(words.decisions, &layout.slots);
        let (variables, accesses) =
            self.variables.map(|variables| variables.finish(&layout.slots)).unwrap_or_default();
        let probes = self
            .probes
            .map(|probes| probes.finish(source, head, layout, &recorded, directives))
            .unwrap_or_default();
        Some(Box::new(Details {
            nodes: words.nodes.finish(source, head, layout),
            decisions: recorded.iter().map(|decision| decision.logic(&layout.slots)).collect(),
            decision_sources: recorded.iter().map(|decision| decision.source(source)).collect(),
            unreachable: words
                .unreachable
                .iter()
                .map(|span| [source.line(span.start), source.line(span.end.saturating_sub(1))])
                .collect(),
            opaque: words.opaque,
            variables,
            accesses,
            probes,
        }))
    }
}
