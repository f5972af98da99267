//! Random programs are run twice with the same coin: by an interpreter of their tree, and along their graph.
//! Both must make the same calls in the same order.

use std::fmt::{self, Display, Formatter};
use std::hash::{DefaultHasher, Hash, Hasher};

use cfgtest_graph::{FlowGraph, NodeId};
use cfgtest_syntax::{Function, NodeKind, TestKind};
use fastrand::Rng;

use crate::support::{details, function};

#[test]
fn each_run_of_a_program_is_a_path_of_its_graph() {
    for seed in 0..1500 {
        let program = Writer { rng: Rng::with_seed(seed), names: 0, labels: Vec::new() }.block(3);
        let function = function(&program.to_string());
        assert_well_formed(&function);
        for coin in 0..12 {
            let mut run = Run { coin, calls: Vec::new() };
            let _ = run.block(&program);
            assert_eq!(walk(&function, coin), run.calls, "coin {coin}: {program}");
        }
    }
}

fn assert_well_formed(function: &Function) {
    let graph = &function.graph;
    for (id, kind) in function.kinds.iter().enumerate() {
        let successors = graph.successors(NodeId(id as u32));
        let is_mergeable = |next: NodeId| {
            function.kinds[next.index()] == NodeKind::Block && graph.predecessors(next).len() == 1
        };
        match (kind, successors) {
            (NodeKind::Exit, []) | (NodeKind::Entry, [_]) => {}
            (NodeKind::Block, &[next]) => assert!(!is_mergeable(next)),
            (NodeKind::Test(_), [yes, no]) => assert_ne!(yes, no),
            wrong => panic!("{wrong:?}"),
        }
    }
    assert_eq!(reach(graph, graph.initial()[0], FlowGraph::successors), graph.node_count());
    assert_eq!(reach(graph, graph.finals()[0], FlowGraph::predecessors), graph.node_count());
}

fn reach(graph: &FlowGraph, start: NodeId, next: fn(&FlowGraph, NodeId) -> &[NodeId]) -> usize {
    let (mut seen, mut todo) = (std::collections::HashSet::from([start]), vec![start]);
    while let Some(node) = todo.pop() {
        todo.extend(next(graph, node).iter().filter(|&&node| seen.insert(node)));
    }
    seen.len()
}

/// Follows the graph, knowing only the text of its nodes.
fn walk(function: &Function, coin: u64) -> Vec<String> {
    let mut run = Run { coin, calls: Vec::new() };
    let mut node = NodeId(0);
    while !run.is_spent() {
        let text = &details(function).nodes[node.index()].text;
        let holds = match function.kinds[node.index()] {
            NodeKind::Exit => break,
            NodeKind::Entry | NodeKind::Test(TestKind::Loop) => true,
            NodeKind::Block => names(text, 's').all(|name| run.call(name).is_ok()),
            NodeKind::Test(TestKind::FirstArm | TestKind::LaterArm) => {
                let (value, pattern) = text.split_once(" matches ").unwrap();
                pattern.contains(&run.value(value).to_string())
            }
            NodeKind::Test(_) => run.test(names(text, 'c').next().unwrap()) == Ok(true),
        };
        node = *function.graph.successors(node).get(usize::from(!holds)).unwrap_or(&node);
    }
    run.calls
}

fn names(text: &str, letter: char) -> impl Iterator<Item = &str> {
    let is_name =
        move |word: &&str| word.strip_prefix(letter).is_some_and(|number| number.parse::<u32>().is_ok());
    text.split(|c: char| !c.is_alphanumeric()).filter(is_name)
}

struct Block(Vec<Statement>);

enum Statement {
    Call(String),
    Try(String),
    Jump(Stop),
    Decision(Condition),
    LetElse(String, Block),
    If(Condition, Block, Block),
    Match(String, Vec<Arm>),
    Labelled(usize, Header, Block),
}

enum Header {
    Block,
    Loop,
    While(Condition),
    For(String),
}

struct Arm {
    /// The digits that it matches, or none for `_`.
    values: Vec<u64>,
    guard: Option<Condition>,
    body: Block,
}

enum Condition {
    Test(String),
    Not(Box<Condition>),
    Join(Box<Condition>, &'static str, Box<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Break(usize),
    Continue(usize),
    Return,
    Panic,
}

struct Writer {
    rng: Rng,
    names: usize,
    /// The labels in scope, and whether each is a loop's.
    labels: Vec<(usize, bool)>,
}

impl Writer {
    fn name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    fn block(&mut self, depth: u8) -> Block {
        Block((0..self.rng.usize(0..4)).map(|_| self.statement(depth)).collect())
    }

    fn statement(&mut self, depth: u8) -> Statement {
        match self.rng.u8(0..if depth == 0 { 6 } else { 16 }) {
            0..3 => Statement::Call(self.name('s')),
            3 => Statement::Try(self.name('c')),
            4 => Statement::Jump(self.stop()),
            5 => Statement::Decision(self.condition(2)),
            6 => Statement::LetElse(self.name('c'), self.block(depth - 1)),
            7..10 => Statement::If(self.condition(2), self.block(depth - 1), self.block(depth - 1)),
            10..12 => Statement::Match(self.name('v'), self.arms(depth - 1)),
            _ => self.labelled(depth - 1),
        }
    }

    fn stop(&mut self) -> Stop {
        match (self.rng.choice(self.labels.clone()), self.rng.u8(0..6)) {
            (Some((label, true)), 0..2) => Stop::Continue(label),
            (Some((label, _)), 0..4) => Stop::Break(label),
            (_, 4) => Stop::Panic,
            _ => Stop::Return,
        }
    }

    fn condition(&mut self, depth: u8) -> Condition {
        match self.rng.u8(0..if depth == 0 { 1 } else { 5 }) {
            0 | 1 => Condition::Test(self.name('c')),
            2 => Condition::Not(Box::new(self.join(depth))),
            _ => self.join(depth),
        }
    }

    fn join(&mut self, depth: u8) -> Condition {
        let operator = if self.rng.bool() { "&&" } else { "||" };
        Condition::Join(Box::new(self.condition(depth - 1)), operator, Box::new(self.condition(depth - 1)))
    }

    fn arms(&mut self, depth: u8) -> Vec<Arm> {
        let arm = |writer: &mut Self| {
            let values = (0..writer.rng.u8(0..3)).map(|_| writer.rng.u64(0..3)).collect();
            Arm { values, guard: writer.rng.bool().then(|| writer.condition(1)), body: writer.block(depth) }
        };
        let mut arms: Vec<Arm> = (0..self.rng.u8(0..4)).map(|_| arm(self)).collect();
        arms.push(Arm { values: Vec::new(), guard: None, body: self.block(depth) });
        arms
    }

    fn labelled(&mut self, depth: u8) -> Statement {
        let header = match self.rng.u8(0..4) {
            0 => Header::Block,
            1 => Header::Loop,
            2 => Header::While(self.condition(1)),
            _ => Header::For(self.name('c')),
        };
        let label = self.labels.len();
        self.labels.push((label, !matches!(header, Header::Block)));
        let mut body = self.block(depth);
        self.labels.pop();
        // Each round spends some of the run's budget.
        body.0.insert(0, Statement::Call(self.name('s')));
        Statement::Labelled(label, header, body)
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|statement| write!(f, "{statement}; "))
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Call(name) => write!(f, "{name}()"),
            Self::Try(name) => write!(f, "let n = g({name}?)"),
            Self::Jump(Stop::Break(label)) => write!(f, "break 'l{label}"),
            Self::Jump(Stop::Continue(label)) => write!(f, "continue 'l{label}"),
            Self::Jump(Stop::Return) => write!(f, "return"),
            Self::Jump(Stop::Panic) => write!(f, "panic!()"),
            Self::Decision(condition) => write!(f, "g({condition} && s0())"),
            Self::LetElse(name, otherwise) => write!(f, "let Some(n) = {name} else {{ {otherwise} return }}"),
            Self::If(condition, yes, no) => write!(f, "if {condition} {{ {yes} }} else {{ {no} }}"),
            Self::Match(value, arms) => {
                write!(f, "match {value} {{ {} }}", arms.iter().map(Arm::to_string).collect::<String>())
            }
            Self::Labelled(label, Header::Block, body) => write!(f, "'l{label}: {{ {body} }}"),
            Self::Labelled(label, Header::Loop, body) => write!(f, "'l{label}: loop {{ {body} }}"),
            Self::Labelled(label, Header::While(condition), body) => {
                write!(f, "'l{label}: while {condition} {{ {body} }}")
            }
            Self::Labelled(label, Header::For(name), body) => {
                write!(f, "'l{label}: for n in {name} {{ {body} }}")
            }
        }
    }
}

impl Display for Arm {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let values: Vec<String> = self.values.iter().map(u64::to_string).collect();
        let pattern = if values.is_empty() { "_".into() } else { values.join(" | ") };
        let guard = self.guard.as_ref().map(|guard| format!("if {guard}")).unwrap_or_default();
        write!(f, "{pattern} {guard} => {{ {} }} ", self.body)
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Test(name) => write!(f, "{name}"),
            Self::Not(inner) => write!(f, "!{inner}"),
            Self::Join(left, operator, right) => write!(f, "({left} {operator} {right})"),
        }
    }
}

/// One run. Its outcomes depend on the coin and on the calls so far, so that both interpreters get the same.
struct Run {
    coin: u64,
    calls: Vec<String>,
}

impl Run {
    fn is_spent(&self) -> bool {
        self.calls.len() >= 60
    }

    fn toss(&self, name: &str, time: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.coin, name, time).hash(&mut hasher);
        hasher.finish()
    }

    fn call(&mut self, name: &str) -> Result<(), Stop> {
        if self.is_spent() {
            return Err(Stop::Panic);
        }
        self.calls.push(name.into());
        Ok(())
    }

    fn test(&mut self, name: &str) -> Result<bool, Stop> {
        self.call(name).map(|()| !self.toss(name, self.calls.len()).is_multiple_of(3))
    }

    /// Guards make no `s` calls, so every arm sees the same value.
    fn value(&self, name: &str) -> u64 {
        self.toss(name, self.calls.iter().filter(|call| call.starts_with('s')).count()) % 4
    }

    fn block(&mut self, block: &Block) -> Result<(), Stop> {
        block.0.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Stop> {
        match statement {
            Statement::Call(name) => self.call(name),
            Statement::Try(name) => self.test(name)?.then_some(()).ok_or(Stop::Return),
            Statement::Jump(stop) => Err(*stop),
            Statement::Decision(condition) => {
                self.condition(condition).and_then(|holds| if holds { self.call("s0") } else { Ok(()) })
            }
            Statement::LetElse(name, otherwise) => self
                .test(name)
                .and_then(|holds| if holds { Ok(()) } else { self.block(otherwise).and(Err(Stop::Return)) }),
            Statement::If(condition, yes, no) => {
                self.condition(condition).and_then(|holds| self.block(if holds { yes } else { no }))
            }
            Statement::Match(name, arms) => self.arms(self.value(name), arms),
            Statement::Labelled(label, header, body) => self.labelled(*label, header, body),
        }
    }

    fn condition(&mut self, condition: &Condition) -> Result<bool, Stop> {
        Ok(match condition {
            Condition::Test(name) => self.test(name)?,
            Condition::Not(inner) => !self.condition(inner)?,
            Condition::Join(left, "&&", right) => self.condition(left)? && self.condition(right)?,
            Condition::Join(left, _, right) => self.condition(left)? || self.condition(right)?,
        })
    }

    fn arms(&mut self, value: u64, arms: &[Arm]) -> Result<(), Stop> {
        for arm in arms.iter().filter(|arm| arm.values.is_empty() || arm.values.contains(&value)) {
            if arm.guard.as_ref().map_or(Ok(true), |guard| self.condition(guard))? {
                return self.block(&arm.body);
            }
        }
        Ok(())
    }

    fn labelled(&mut self, label: usize, header: &Header, body: &Block) -> Result<(), Stop> {
        while self.enters(header)? {
            match self.block(body) {
                Err(stop) if stop == Stop::Break(label) => break,
                Err(stop) if stop != Stop::Continue(label) => return Err(stop),
                _ if matches!(header, Header::Block) => break,
                _ => {}
            }
        }
        Ok(())
    }

    fn enters(&mut self, header: &Header) -> Result<bool, Stop> {
        match header {
            Header::Block | Header::Loop => Ok(true),
            Header::While(condition) => self.condition(condition),
            Header::For(name) => self.test(name),
        }
    }
}
