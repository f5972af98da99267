//! Random programs whose every test is decided by a tape of bits, so that the path of each call is known.

use cfgtest_graph::{Evaluation, NodeId, Path, Side};
use cfgtest_syntax::{Function, NodeKind, TestKind};
use fastrand::Rng;

/// What the programs call. Each of `bit`, `some` and `next` takes one bit from the tape, and `bits` four.
pub const PRELUDE: &str = "
thread_local!(static TAPE: std::cell::Cell<&'static str> = const { std::cell::Cell::new(\"\") });
fn bit(_: u8) -> bool {
    let (first, rest) = TAPE.get().split_at(1);
    TAPE.set(rest);
    first == \"1\"
}
fn some() -> Option<()> { bit(0).then_some(()) }
fn items() -> impl Iterator<Item = ()> { std::iter::from_fn(some) }
fn bits() -> [bool; 4] { [(); 4].map(|()| bit(0)) }
fn play(function: fn(u8, u8) -> Option<()>, tape: &'static str) {
    TAPE.set(tape);
    let _ = std::panic::catch_unwind(|| function(0, 0));
    assert_eq!(TAPE.get(), \"\");
}
";

const PATTERNS: [&str; 4] = ["[true, ..]", "[_, true, ..]", "[.., true, _]", "[.., true]"];

pub fn function(name: &str, rng: &mut Rng) -> String {
    let mut writer = Writer { rng, loops: 0, budget: 4 };
    let body = [writer.construct(), writer.block()].join("\n");
    format!("pub fn {name}(mut x: u8, mut y: u8) -> Option<()> {{\n{body}\nSome(())\n}}\n")
}

struct Writer<'a> {
    rng: &'a mut Rng,
    loops: usize,
    /// How many more constructs there may be.
    budget: usize,
}

impl Writer<'_> {
    fn block(&mut self) -> String {
        let mut statements: Vec<_> = (0..self.rng.usize(0..3)).map(|_| self.statement()).collect();
        if self.rng.u8(0..6) == 0 {
            statements.push(self.jump());
        }
        statements.join("\n")
    }

    fn statement(&mut self) -> String {
        if self.budget > 0 && self.rng.bool() {
            self.budget -= 1;
            return self.construct();
        }
        self.pick(&["x = y;", "y = x;", "x = 1;", "y ^= 1;", "x ^= y;", "some()?;"]).to_owned()
    }

    fn jump(&mut self) -> String {
        match self.rng.u8(0..if self.loops > 0 { 8 } else { 2 }) {
            0 => "return None;".to_owned(),
            1 => "panic!();".to_owned(),
            kind => format!(
                "{} 'l{};",
                ["break", "continue"][usize::from(kind % 2)],
                self.rng.usize(..self.loops)
            ),
        }
    }

    fn construct(&mut self) -> String {
        match self.rng.u8(0..11) {
            0 => format!("if {} {{ {} }}", self.head(), self.block()),
            1 => format!("if {} {{ {} }} else {{ {} }}", self.head(), self.block(), self.block()),
            2 => format!(
                "if {} {{ {} }} else if {} {{ {} }}",
                self.head(),
                self.block(),
                self.head(),
                self.block()
            ),
            3 => format!("let Some(()) = some() else {{ {} }};", self.jump()),
            4 => format!("let _ = {} && {};", self.condition(1), self.condition(1)),
            5 | 6 => self.arms(),
            7 => self.in_loop("for () in items()".to_owned(), Self::block),
            8 => self.in_loop("loop".to_owned(), Self::arms),
            9 => self.in_loop("loop".to_owned(), |it| format!("if {} {{ {} }}", it.head(), it.jump())),
            _ => {
                let head = format!("while {}", self.head());
                self.in_loop(head, Self::block)
            }
        }
    }

    fn in_loop(&mut self, head: String, body: fn(&mut Self) -> String) -> String {
        self.loops += 1;
        let body = body(self);
        self.loops -= 1;
        format!("'l{}: {head} {{\n{body}\n}}", self.loops)
    }

    fn arms(&mut self) -> String {
        let count = self.rng.usize(1..=PATTERNS.len());
        let exit = self.rng.usize(..=count);
        let mut arms = String::new();
        for (index, pattern) in PATTERNS[..count].iter().chain(&["_"]).enumerate() {
            let guard =
                (index < count && self.rng.u8(0..3) == 0).then(|| format!("if {}", self.condition(1)));
            let body = if index == exit { self.jump() } else { self.block() };
            arms += &format!("{pattern} {} => {{ {body} }}\n", guard.unwrap_or_default());
        }
        format!("match bits() {{\n{arms}}}")
    }

    fn head(&mut self) -> String {
        let lets =
            ["let Some(()) = some()", "let Some(()) = some() && bit(x)", "bit(y) && let Some(()) = some()"];
        if self.rng.u8(0..3) == 0 { self.pick(&lets).to_owned() } else { self.condition(2) }
    }

    fn condition(&mut self, depth: u8) -> String {
        if depth == 0 || self.rng.u8(0..3) > 0 {
            return self.pick(&["bit(x)", "bit(y)", "bit(0)"]).to_owned();
        }
        let (not, operator) = (self.pick(&["", "", "!"]), self.pick(&["&&", "||"]));
        format!("{not}({} {operator} {})", self.condition(depth - 1), self.condition(depth - 1))
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }
}

/// A call, worked out from the graph and some bits alone.
pub struct Call {
    pub tape: String,
    pub path: Path,
    pub evaluations: Vec<(usize, Evaluation)>,
}

/// A call with random bits, unless it goes on for too long.
pub fn call(function: &Function, text: &str, rng: &mut Rng) -> Option<Call> {
    let details = function.details.as_deref()?;
    let (mut path, mut tape, mut evaluations) = (vec![NodeId(0)], Vec::new(), Vec::new());
    let (mut matched, mut decision_starts) = (0, Vec::new());
    while let Some(&node) = path.last().filter(|&&node| !function.graph.is_final(node)) {
        let source: String =
            details.nodes[node.index()].spans.iter().map(|span| &text[span.range()]).collect();
        let kind = function.kinds[node.index()];
        let draws = ["bit(", "some()"].map(|call| source.matches(call).count()).iter().sum::<usize>()
            + usize::from(kind == NodeKind::Test(TestKind::For));
        tape.extend((0..draws).map(|_| rng.bool()));
        let starts_here = |decision: &cfgtest_graph::Decision| decision.conditions[0].test == Some(node);
        decision_starts.extend(details.decisions.iter().position(starts_here).map(|it| (it, tape.len() - 1)));
        if kind == NodeKind::Test(TestKind::FirstArm) {
            matched = tape.len();
            tape.extend([(); 4].map(|()| rng.u8(0..3) == 0));
        }
        let holds = match kind {
            NodeKind::Test(TestKind::FirstArm | TestKind::LaterArm) => {
                tape[matched + PATTERNS.iter().position(|pattern| source.contains(pattern)).unwrap()]
            }
            NodeKind::Test(TestKind::Loop) => true,
            _ => tape.last() == Some(&true),
        };
        let edge = function.graph.outcome(node, Side::from(holds));
        path.push(edge.map_or(function.graph.successors(node)[0], |edge| edge.to));
        if path.len() > 120 {
            return None;
        }
    }
    for (decision, start) in decision_starts {
        let mut bits = tape[start..].iter().copied();
        evaluations.push((decision, details.decisions[decision].evaluate(|_| bits.next())));
    }
    Some(Call { tape: tape.iter().map(|&bit| if bit { '1' } else { '0' }).collect(), path, evaluations })
}
