//! Chooses a probe for each site.
//!
//! A probe must change nothing that a test can see. So an operand is passed through a call, which keeps its
//! temporaries alive, and never put in a block or a variable, which would not.

use cfgtest_graph::{NodeId, Side};
use cfgtest_runtime::{Code, Role, entry_slot};
use cfgtest_syntax::{Arrival, Body, Details, Function, Landing, NodeKind, Site, Span, TestKind, Unprobed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{Edits, Layer};
use super::frame::{Frame, RECORDER};
use super::proofs::{blocks_that_need_proof, landing_offset};
use super::{Meaning, Plan, Probe, Style};
use crate::build::{RUNTIME_CRATE, mark_statement};

pub(super) fn plan(function: &Function, text: &str, key: u64, style: Style) -> Result<Plan, Unprobed> {
    let details = function.details.as_deref().expect("probes need a function's details");
    if let Some(reason) = details.probes.unprobed {
        return Err(reason);
    }
    let mut planner = Planner::new(function, details, text, key, style);
    for site in &details.probes.sites {
        planner.site(site);
    }
    let Planner { mut plan, frame, marks, .. } = planner;
    let entry = match style {
        Style::Calls => format!("let mut {RECORDER} = {RUNTIME_CRATE}::enter({key});"),
        Style::Traced => format!("let mut {RECORDER} = {RUNTIME_CRATE}::enter_traced({key});"),
        Style::Inline => format!("{RUNTIME_CRATE}::start!({RECORDER}, {}, {key});", entry_slot(key)),
    };
    let start = format!("{entry} if false {{ {marks} }}");
    plan.edits = frame.around(&start, &plan.edits);
    Ok(plan)
}

struct Planner<'a> {
    function: &'a Function,
    details: &'a Details,
    text: &'a str,
    style: Style,
    frame: Frame<'a>,
    plan: Plan,
    marks: String,
    /// An offset within each site that shows a test, sorted.
    site_offsets: Vec<u32>,
    /// The outermost guard that was met last.
    guard: Span,
    /// The group that the arms of each `match` share.
    arm_groups: FxHashMap<usize, u32>,
    /// For each block that needs a proof, where the last foreign macro in it comes back.
    last_foreign: FxHashMap<NodeId, u32>,
    /// Those of them that have one. Several macros can come back at one place.
    proved: FxHashSet<NodeId>,
}

impl<'a> Planner<'a> {
    fn new(function: &'a Function, details: &'a Details, text: &'a str, key: u64, style: Style) -> Self {
        let node_count = function.graph.node_count();
        let mut constructs = vec![None; node_count];
        for (construct, tests) in details.probes.silent.iter().enumerate() {
            tests.iter().for_each(|test| constructs[test.index()] = Some(construct));
        }
        let conditions = details.decisions.iter().enumerate().flat_map(|(decision, it)| {
            it.conditions
                .iter()
                .enumerate()
                .filter_map(move |(index, it)| Some((it.test?, (decision, index))))
        });
        let last_foreign = blocks_that_need_proof(function, details);
        let plan = Plan {
            key,
            probes: vec![
                Probe {
                    code: Code::ENTRY,
                    meaning: Meaning::Entry,
                    landing: function.graph.successors(NodeId(0))[0],
                },
                Probe { code: Code::EXIT, meaning: Meaning::Exit, landing: NodeId(node_count as u32 - 1) },
            ],
            edits: Edits::default(),
            constructs,
            needs_proof: function.graph.nodes().map(|node| last_foreign.contains_key(&node)).collect(),
            conditions: conditions.collect(),
            conditional: Vec::new(),
        };
        let (frame, marks) = (Frame::new(function, &details.probes, text), mark_statement(&plan.mark()));
        let mut site_offsets: Vec<u32> = details.probes.sites.iter().filter_map(offset).collect();
        site_offsets.sort_unstable();
        let (guard, arm_groups, proved) = Default::default();
        Self {
            function,
            details,
            text,
            style,
            frame,
            plan,
            marks,
            site_offsets,
            guard,
            arm_groups,
            last_foreign,
            proved,
        }
    }

    fn site(&mut self, site: &Site) {
        match site {
            Site::Condition { test, operand, fixed } => self.condition(*test, *operand, fixed.as_deref()),
            &Site::LastOperand { decision, node, operand } => self.last_operand(decision, node, operand),
            &Site::Try { test, operand, polled } => self.tried(test, operand, polled),
            &Site::Check { test, call, condition } => self.check(test, call, condition),
            &Site::ChainedLet { test, end } => self.held(test, end, |hit| format!(" && {hit}")),
            &Site::LetElse { test, end } => self.held(test, end, |hit| format!(" {hit};")),
            Site::Guard { arrival, guard, has_let } => self.guard(arrival, *guard, *has_let),
            Site::Branch { arrival, body } => self.branch(arrival, *body),
            Site::LoopEnd { arrival, whole, .. } => self.loop_end(arrival, *whole),
            Site::Cfg { test, statement, predicate } => self.cfg(*test, *statement, predicate),
            Site::Conditional { arrival, predicate } => {
                arrival.into.iter().for_each(|&outcome| self.conditional(outcome, predicate));
            }
            &Site::Diverge { block, call } => self.diverge(block, call),
            &Site::Foreign { node, landing } => self.foreign(node, landing),
            &Site::Quoted { condition } => self.quote(condition, "assertion failed: ", ""),
            &Site::Ensured { condition } => self.ensured(condition),
        }
    }

    fn condition(&mut self, test: NodeId, operand: Span, fixed: Option<&str>) {
        self.operand(test, operand, "cond");
        if let Some(predicate) = fixed {
            self.either_way(test, predicate);
        }
    }

    fn tried(&mut self, test: NodeId, operand: Span, polled: bool) {
        self.operand(test, operand, if polled { "polled" } else { "tried" });
    }

    fn operand(&mut self, test: NodeId, operand: Span, function: &str) {
        let outcomes = [Side::False, Side::True].map(|side| (Meaning::Left(test), self.target(test, side)));
        self.two_sided(outcomes, operand, function);
    }

    fn last_operand(&mut self, decision: usize, node: NodeId, operand: Span) {
        let proves = self.last_foreign.get(&node).is_some_and(|&end| end <= operand.end);
        let within =
            |value| (Meaning::Within { at: operand.end, proves, value: Some((decision, value)) }, node);
        self.two_sided([false, true].map(within), operand, "cond");
    }

    fn two_sided(&mut self, sides: [(Meaning, NodeId); 2], operand: Span, function: &str) {
        let (group, role) = (self.next_number(), self.role_at(operand.end));
        let codes = sides.map(|(meaning, landing)| self.add(meaning, landing, group, role));
        if self.style == Style::Inline && function == "cond" {
            // An operand's temporaries die with it in any case.
            let [no, yes] = codes.map(|code| self.statement(code));
            let after = format!(") && {{ {yes} true }} || {{ {no} false }})");
            self.plan.edits.wrap_in(Layer::Operand, operand, "((", after);
        } else {
            self.pass_through(Layer::Operand, operand, function, codes[0]);
        }
    }

    /// The exit shows the false side. Probing the condition itself would change the message that quotes it.
    fn check(&mut self, test: NodeId, call: Span, condition: Option<Span>) {
        let waits = self.frame.may_cancel() && self.text[call.range()].contains("await");
        if let Some(condition) = condition.filter(|&condition| self.is_quoting_ensure(call, condition)) {
            self.ensured(condition);
        }
        if let Some(condition) = condition.filter(|_| waits) {
            return self.operand(test, condition, "cond");
        }
        let code = self.add_alone(Meaning::Left(test), self.target(test, Side::True), call.end);
        let (before, after) =
            if self.frame.may_cancel() && !waits { Frame::SUSPEND_CANCELLING } else { ("", "") };
        let after = format!("{after}, &mut {RECORDER}, {code})");
        self.plan.edits.wrap_in(Layer::Construct, call, format!("{RUNTIME_CRATE}::pass({before}"), after);
    }

    fn held(&mut self, test: NodeId, at: u32, text: impl Fn(&str) -> String) {
        let code = self.add_alone(Meaning::Left(test), self.target(test, Side::True), at);
        self.plan.edits.insert(at, text(&hit(code)));
    }

    fn guard(&mut self, arrival: &Arrival, guard: Span, has_let: bool) {
        if self.role_at(guard.end) != Role::Guard {
            self.guard = guard;
        }
        if !self.is_silent(arrival) {
            return;
        }
        let code = self.add_alone(meaning(arrival, false), arrival.to, guard.end);
        let (open, close) = if has_let { ("", "") } else { ("(", ")") };
        self.plan.edits.wrap_in(Layer::Guard, guard, format!("{} && {open}", hit(code)), close);
    }

    fn branch(&mut self, arrival: &Arrival, body: Body) {
        if !self.is_silent(arrival) {
            return;
        }
        let (Body::Block(at) | Body::MissingElse(at) | Body::Expr(Span { start: at, .. })) = body;
        let (number, role) = (self.next_number(), self.role_at(at));
        let (group, role) =
            match arrival.missed.filter(|&construct| role == Role::Plain && self.has_arms(construct)) {
                Some(construct) => (*self.arm_groups.entry(construct).or_insert(number), Role::Arm),
                None => (number, role),
            };
        let code = self.add(meaning(arrival, false), arrival.to, group, role);
        let hit = self.statement(code);
        match body {
            Body::Block(at) => self.plan.edits.insert(at, format!(" {hit}")),
            Body::Expr(span) => self.plan.edits.wrap_in(Layer::Branch, span, format!("{{ {hit} "), " }"),
            Body::MissingElse(at) => self.plan.edits.continue_expression(at, format!(" else {{ {hit} }}")),
        }
    }

    fn loop_end(&mut self, arrival: &Arrival, whole: Span) {
        let code = self.add_alone(meaning(arrival, true), arrival.to, whole.end);
        let hit = self.statement(code);
        self.plan.edits.wrap_in(Layer::Construct, whole, "{ ", format!("; {hit} }}"));
    }

    /// The false side has no probe: one that stood there might follow a twin that is the block's value.
    fn cfg(&mut self, test: NodeId, statement: Span, predicate: &str) {
        self.held(test, statement.start, |hit| format!("#[cfg({predicate})] {hit}; "));
        self.either_way(test, predicate);
    }

    fn either_way(&mut self, test: NodeId, predicate: &str) {
        self.conditional((test, Side::True), predicate);
        self.conditional((test, Side::False), &format!("not({predicate})"));
    }

    fn conditional(&mut self, outcome: (NodeId, Side), predicate: &str) {
        let mark = self.plan.conditional_mark(self.plan.conditional.len());
        self.marks += &format!(" #[cfg({predicate})] {}", mark_statement(&mark));
        self.plan.conditional.push(outcome);
    }

    fn diverge(&mut self, block: NodeId, call: Span) {
        let exit = self.plan.probes[1].landing;
        if let Some(argument) = function_argument(self.text, call) {
            let code = self.add_alone(Meaning::Left(block), exit, call.end);
            return self.pass_through(Layer::Branch, argument, "pass", code);
        }
        // A probe before the call would fire before those in its arguments.
        let statement = if self.has_probes(Span { end: call.end - 1, ..call }) {
            format!("{RUNTIME_CRATE}::doomed(&mut {RECORDER})")
        } else {
            hit(self.add_alone(Meaning::Left(block), exit, call.end))
        };
        self.plan.edits.wrap_in(Layer::Construct, call, format!("{{ {statement}; "), " }");
    }

    fn foreign(&mut self, node: NodeId, landing: Landing) {
        let at = landing_offset(landing);
        if self.last_foreign.get(&node) != Some(&at) || !self.proved.insert(node) {
            return;
        }
        // It fires after a last operand that ends at the same offset.
        let code = self.add_alone(Meaning::Within { at: at + 1, proves: true, value: None }, node, at);
        match landing {
            Landing::Statement(at) => self.plan.edits.insert(at, format!(" {};", hit(code))),
            Landing::Value(span)
                if !self.text[..span.start as usize].trim_end().ends_with([';', '{', '}']) =>
            {
                self.pass_through(Layer::Proof, span, "pass", code);
            }
            // At the end of a block a macro may expand to statements, which need braces.
            Landing::Value(span) => {
                let after = format!(" }}, &mut {RECORDER}, {code})");
                self.plan.edits.wrap_in(Layer::Proof, span, format!("{RUNTIME_CRATE}::pass({{ "), after);
            }
        }
    }

    /// Gives a macro the message that it would have made by quoting `condition` without probes.
    fn quote(&mut self, condition: Span, before: &str, after: &str) {
        let mut quoted = String::new();
        for line in self.text[condition.range()].lines().map(str::trim) {
            let is_joined =
                quoted.is_empty() || quoted.ends_with(['(', '[']) || line.starts_with(['.', ')', ']']);
            quoted.extend([if is_joined { "" } else { " " }, line]);
        }
        // A lone `{}` would make the payload a `String`, and a lone literal treats braces by edition.
        let message = format!(", \"{{}}{{}}\", {:?}, \"\"", [before, &quoted, after].concat());
        self.plan.edits.wrap_in(Layer::Function, condition, "", message);
    }

    /// The `ensure!` of anyhow and eyre quotes a condition that has no message. Another may take no message.
    fn ensured(&mut self, condition: Span) {
        if ["anyhow", "eyre"].iter().any(|name| self.text.contains(name)) {
            self.quote(condition, "Condition failed: `", "`");
        }
    }

    /// Whether `call` is an `ensure!` with no message, around probes or a closure that has some.
    fn is_quoting_ensure(&self, call: Span, condition: Span) -> bool {
        let rest = &self.text[condition.end as usize..call.end as usize];
        rest.trim_start().trim_start_matches(',').trim_start().len() == 1
            && (self.has_probes(condition) || self.text[condition.range()].contains('|'))
    }

    fn has_probes(&self, span: Span) -> bool {
        let first_inside = self.site_offsets.partition_point(|&at| at <= span.start);
        self.site_offsets.get(first_inside).is_some_and(|&at| at <= span.end)
    }

    /// A statement that fires the probe `code`.
    fn statement(&self, code: u64) -> String {
        match self.style {
            Style::Inline => format!("{RUNTIME_CRATE}::step!({RECORDER}, {}, {code});", Code(code).slot()),
            Style::Calls | Style::Traced => format!("{};", hit(code)),
        }
    }

    fn pass_through(&mut self, layer: Layer, span: Span, function: &str, code: u64) {
        let after = format!(", &mut {RECORDER}, {code})");
        self.plan.edits.wrap_in(layer, span, format!("{RUNTIME_CRATE}::{function}("), after);
    }

    /// Adds a probe with a group of its own, which stands at the offset `at`.
    fn add_alone(&mut self, meaning: Meaning, landing: NodeId, at: u32) -> u64 {
        self.add(meaning, landing, self.next_number(), self.role_at(at))
    }

    fn add(&mut self, meaning: Meaning, landing: NodeId, group: u32, role: Role) -> u64 {
        let code = Code::new(self.next_number(), group, role);
        self.plan.probes.push(Probe { code, meaning, landing });
        code.0
    }

    fn next_number(&self) -> u32 {
        self.plan.probes.len() as u32
    }

    fn role_at(&self, at: u32) -> Role {
        if self.guard.start < at && at <= self.guard.end { Role::Guard } else { Role::Plain }
    }

    /// Whether one of the ways in has no probe of its own.
    fn is_silent(&self, arrival: &Arrival) -> bool {
        arrival.into.iter().any(|(test, _)| self.plan.constructs[test.index()].is_some())
    }

    fn has_arms(&self, construct: usize) -> bool {
        let first =
            self.details.probes.silent[construct].first().map(|test| self.function.kinds[test.index()]);
        matches!(first, Some(NodeKind::Test(TestKind::FirstArm | TestKind::Select)))
    }

    fn target(&self, test: NodeId, side: Side) -> NodeId {
        self.function.graph.outcome(test, side).expect("a test has two sides").to
    }
}

fn hit(code: u64) -> String {
    format!("{RUNTIME_CRATE}::hit(&mut {RECORDER}, {code})")
}

fn meaning(arrival: &Arrival, or_break: bool) -> Meaning {
    let mut into = arrival.into.clone();
    into.sort_unstable();
    Meaning::Arrival { construct: arrival.missed, into, or_break }
}

/// An offset inside the construct of a site that shows a test.
fn offset(site: &Site) -> Option<u32> {
    match site {
        Site::Condition { operand, .. } | Site::LastOperand { operand, .. } | Site::Try { operand, .. } => {
            Some(operand.end)
        }
        Site::Branch {
            body: Body::Block(at) | Body::MissingElse(at) | Body::Expr(Span { end: at, .. }),
            ..
        } => Some(*at),
        Site::Check { call, .. } => Some(call.end),
        _ => None,
    }
}

/// The argument of `process::exit(…)`, after which nothing comes between a probe and the exit.
fn function_argument(text: &str, call: Span) -> Option<Span> {
    let (name, rest) = text[call.range()].split_once('(').filter(|(name, _)| !name.contains('!'))?;
    let argument = rest.strip_suffix(')')?.trim_end().trim_end_matches(',');
    let start = call.start + name.len() as u32 + 1;
    (!argument.is_empty() && !argument.contains("//"))
        .then(|| Span { start, end: start + argument.len() as u32 })
}
