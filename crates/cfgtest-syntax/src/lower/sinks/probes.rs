//! Collects the places for probes.

use cfgtest_graph::{NodeId, Side};
use syn::{BinOp, Block, Expr, ExprBinary, ExprLit, ExprMethodCall, Lit, Pat};

use super::decisions::Recorded;
use super::marks::{Markable, place_marks};
use crate::directive::Directives;
use crate::lower::builder::SlotId;
use crate::lower::condition::peel;
use crate::lower::layout::Layout;
use crate::lower::pattern::walk;
use crate::lower::statement::is_value;
use crate::lower::{Head, Source};
use crate::{Arrival, Comparison, Landing, NodeKind, Operator, Probes, Site, Span};

#[derive(Default)]
pub struct ProbeSink {
    probes: Probes,
    markables: Vec<Markable>,
    /// How many foreign macro calls no statement or test has taken yet.
    pending_macros: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    sites: usize,
    silent: usize,
    comparisons: usize,
    returns: usize,
    unreachable_blocks: usize,
    markables: usize,
    pending_macros: usize,
}

/// The way into `slot`. Its sides are filled in once the graph is laid out.
pub fn arrival(missed: Option<usize>, slot: SlotId) -> Arrival {
    Arrival { missed, into: Vec::new(), to: slot.provisional() }
}

const COMPARING_METHODS: &[&str] = &[
    "starts_with",
    "ends_with",
    "strip_prefix",
    "strip_suffix",
    "contains",
    "eq_ignore_ascii_case",
    "split_once",
    "rsplit_once",
    "cmp",
    "partial_cmp",
    "total_cmp",
    "eq",
    "ne",
];

impl ProbeSink {
    pub fn mark(&self) -> Mark {
        let Probes { sites, silent, comparisons, returns, unreachable_blocks, .. } = &self.probes;
        Mark {
            sites: sites.len(),
            silent: silent.len(),
            comparisons: comparisons.len(),
            returns: returns.len(),
            unreachable_blocks: unreachable_blocks.len(),
            markables: self.markables.len(),
            pending_macros: self.pending_macros,
        }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        self.probes.sites.truncate(mark.sites);
        self.probes.silent.truncate(mark.silent);
        self.probes.comparisons.truncate(mark.comparisons);
        self.probes.returns.truncate(mark.returns);
        self.probes.unreachable_blocks.truncate(mark.unreachable_blocks);
        self.markables.truncate(mark.markables);
    }

    pub fn add(&mut self, site: Site) {
        self.probes.sites.push(site);
    }

    pub fn body(&mut self, source: Source, body: &Block) {
        self.probes.start = Some(source.opening(source.block(body)));
        self.probes.tail = body.stmts.last().filter(|last| is_value(last)).map(|last| source.statement(last));
    }

    /// The body of a closure that has no braces.
    pub fn bare_body(&mut self, body: Span) {
        self.probes.tail = Some(body);
    }

    pub fn returned(&mut self, source: Source, whole: &Expr, value: Option<&Expr>) {
        self.probes.returns.push((source.expr(whole), value.map(|value| source.expr(value))));
    }

    pub fn silent_group(&mut self) -> usize {
        self.probes.silent.push(Vec::new());
        self.probes.silent.len() - 1
    }

    pub fn silent_test(&mut self, test: SlotId, group: usize) {
        self.probes.silent[group].push(test.provisional());
    }

    pub fn condition(&mut self, source: Source, test: SlotId, operand: &Expr) {
        let (test, span) = (test.provisional(), source.expr(operand));
        self.add(Site::Condition { test, operand: span, fixed: predicate_of(source, operand) });
    }

    pub fn literal(&mut self, span: Span) {
        self.probes.literals.push(span);
    }

    pub fn binary(&mut self, source: Source, binary: &ExprBinary) {
        let symbol = match binary.op {
            BinOp::Eq(_) => "==",
            BinOp::Ne(_) => "!=",
            BinOp::Lt(_) => "<",
            BinOp::Le(_) => "<=",
            BinOp::Gt(_) => ">",
            BinOp::Ge(_) => ">=",
            _ => return,
        };
        self.compare(source.expr(&binary.left), source.expr(&binary.right), Operator::Binary(symbol));
    }

    pub fn method_call(&mut self, source: Source, call: &ExprMethodCall) {
        if call.args.len() == 1 && COMPARING_METHODS.iter().any(|name| call.method == name) {
            self.compare(
                source.expr(&call.receiver),
                source.expr(&call.args[0]),
                Operator::Method(call.method.to_string()),
            );
        }
    }

    pub fn pattern(&mut self, source: Source, pattern: &Pat, value: Span) {
        let is_constant = |name: &syn::Ident| !name.to_string().contains(char::is_lowercase);
        let mut compares = false;
        walk(pattern, &mut |part| {
            compares |= match part {
                Pat::Lit(_) | Pat::Range(_) => true,
                Pat::Ident(name) => is_constant(&name.ident),
                Pat::Path(path) => path.path.segments.last().is_some_and(|last| is_constant(&last.ident)),
                _ => false,
            };
            match part {
                Pat::Lit(literal) => self.literal(source.token(literal.lit.span())),
                Pat::Range(range) => {
                    let bounds =
                        range.start.iter().chain(&range.end).filter(|bound| matches!(***bound, Expr::Lit(_)));
                    self.probes.literals.extend(bounds.map(|bound| source.expr(bound)));
                }
                _ => {}
            }
        });
        if compares {
            self.compare(value, source.flat(pattern), Operator::Pattern);
        }
    }

    fn compare(&mut self, left: Span, right: Span, operator: Operator) {
        self.probes.comparisons.push(Comparison { left, right, operator });
    }

    pub fn unreachable_block(&mut self, block: SlotId) {
        self.probes.unreachable_blocks.push(block.provisional());
    }

    pub fn markable(&mut self, slot: SlotId, span: Span, is_way_out: bool) {
        self.markables.push(Markable { slot, span, is_way_out });
    }

    pub fn foreign_macro(&mut self) {
        self.pending_macros += 1;
    }

    pub fn forget_macros(&mut self, mark: Mark) {
        self.pending_macros = mark.pending_macros;
    }

    pub fn land_in(&mut self, slot: SlotId, mark: Mark, value: impl FnOnce() -> Span) {
        if self.pending_macros > mark.pending_macros {
            self.forget_macros(mark);
            self.add(Site::Foreign { node: slot.provisional(), landing: Landing::Value(value()) });
        }
    }

    /// Moves the landing in the statement that has just ended in `slot` to behind it, where a probe disturbs less.
    pub fn land_after(&mut self, slot: SlotId, statement: impl FnOnce() -> Span) {
        if let Some(Site::Foreign { node, landing }) = self.probes.sites.last_mut()
            && let Landing::Value(value) = *landing
            && *node == slot.provisional()
        {
            let statement = statement();
            if statement.contains(value) {
                *landing = Landing::Statement(statement.end);
            }
        }
    }

    /// Drops a landing at `offset`, which would be passed in builds that lack the statement before it.
    pub fn forget_landing(&mut self, offset: u32) {
        self.probes.sites.pop_if(
            |site| matches!(site, Site::Foreign { landing, .. } if *landing == Landing::Statement(offset)),
        );
    }

    pub fn finish(
        self,
        source: Source,
        head: &Head,
        layout: &Layout,
        decisions: &[Recorded],
        directives: &mut Directives,
    ) -> Probes {
        let mut probes = self.probes;
        let resolver = Resolver { layout, ways_in: layout.slots.ways_in() };
        for (decision, last) in decisions
            .iter()
            .enumerate()
            .filter_map(|(index, decision)| Some((index, decision.operands.last()?)))
        {
            if !last.is_tested {
                probes.sites.push(Site::LastOperand {
                    decision,
                    node: last.slot.provisional(),
                    operand: last.span,
                });
            }
        }
        probes.sites.retain_mut(|site| resolver.site(site));
        probes.silent.iter_mut().for_each(|group| group.retain_mut(|test| resolver.node(test)));
        probes.unreachable_blocks.retain_mut(|block| resolver.node(block));
        let marked = place_marks(source, head.body, self.markables, directives);
        Probes {
            unprobed: head.unprobed,
            is_async: head.is_async,
            returns_impl: source.tokens.within(head.returns).any(|at| source.tokens.text(at) == "impl"),
            marked_unreachable: marked
                .iter()
                .flat_map(|slot| &resolver.ways_in[slot.index()])
                .copied()
                .collect(),
            ..probes
        }
    }
}

/// Puts real node ids for provisional ones. Each method gives `false` for what no path reaches.
struct Resolver<'a> {
    layout: &'a Layout,
    ways_in: Vec<Vec<(NodeId, Side)>>,
}

impl Resolver<'_> {
    fn site(&self, site: &mut Site) -> bool {
        match site {
            Site::Condition { test: node, .. }
            | Site::LastOperand { node, .. }
            | Site::Try { test: node, .. }
            | Site::Check { test: node, .. }
            | Site::ChainedLet { test: node, .. }
            | Site::LetElse { test: node, .. }
            | Site::Cfg { test: node, .. }
            | Site::Diverge { block: node, .. } => self.node(node),
            Site::Guard { arrival, .. }
            | Site::Branch { arrival, .. }
            | Site::LoopEnd { arrival, .. }
            | Site::Conditional { arrival, .. } => self.arrival(arrival),
            Site::Foreign { node, .. } => {
                self.node(node) && self.layout.kinds[node.index()] == NodeKind::Block
            }
            Site::Quoted { .. } | Site::Ensured { .. } => true,
        }
    }

    fn arrival(&self, arrival: &mut Arrival) -> bool {
        arrival.into.clone_from(&self.ways_in[arrival.to.index()]);
        // A true side may have been given an empty block.
        if let [(test, Side::True)] = arrival.into[..] {
            arrival.to = self.layout.graph.successors(test)[0];
            return true;
        }
        self.node(&mut arrival.to)
    }

    fn node(&self, node: &mut NodeId) -> bool {
        self.layout.slots.node(*node).map(|real| *node = real).is_some()
    }
}

/// The `cfg` predicate that tells the value of an operand which is the same in every run of a build.
fn predicate_of(source: Source, operand: &Expr) -> Option<String> {
    let (operand, negated) = peel(operand);
    let predicate = match operand {
        Expr::Lit(ExprLit { lit: Lit::Bool(literal), .. }) => {
            if literal.value { "all()" } else { "any()" }.to_owned()
        }
        Expr::Macro(call) if call.mac.path.segments.last()?.ident == "cfg" => {
            source.one_line(source.flat(&call.mac.tokens)).trim_end_matches(',').to_owned()
        }
        _ => return None,
    };
    Some(if negated { format!("not({predicate})") } else { predicate })
}
