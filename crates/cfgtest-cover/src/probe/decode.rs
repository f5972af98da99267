//! Follows a list of probes through the graph.
//!
//! What lies between two probes is filled in only where the graph leaves no choice. A jump that a macro hides, or a
//! guard that runs twice, gives two probes that the graph does not join: one walk ends there, and another starts.

use cfgtest_graph::{Decision, Edge, Evaluation, Next, NodeId, Path, Side};
use cfgtest_runtime::Role;
use cfgtest_syntax::{Function, NodeKind, TestKind};

use super::{Meaning, Plan, Probe};

/// What some probes show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decoded {
    /// The walks through the graph, in order. A call with no hidden jump makes one.
    pub walks: Vec<Path>,
    /// The evaluations, each with the index of its decision. One that was seen only in part has no outcome.
    pub evaluations: Vec<(usize, Evaluation)>,
}

impl Plan {
    /// What it shows that these probes of `function` fired one after another. They need not be a whole call.
    ///
    /// # Panics
    ///
    /// If one of the numbers is not that of a probe.
    pub fn decode(&self, function: &Function, probes: &[u32]) -> Decoded {
        let decisions = function.subject().decisions;
        let mut decoder =
            Decoder { plan: self, function, decisions, decoded: Decoded::default(), open: Vec::new() };
        let mut walk = Path::new();
        let mut before = None;
        for probe in probes.iter().map(|&number| &self.probes[number as usize]) {
            let mut known = walk.len();
            if !before.is_some_and(|before| decoder.advance(before, probe, &mut walk)) {
                walk.truncate(known);
                decoder.end(std::mem::replace(&mut walk, probe.own_walk()), before);
                known = 1;
            }
            decoder.evaluate(&walk[known - 1..], probe);
            before = Some(probe);
        }
        decoder.end(walk, before);
        decoder.decoded
    }
}

impl Probe {
    /// What this probe shows alone.
    fn own_walk(&self) -> Path {
        match &self.meaning {
            Meaning::Entry => vec![NodeId(0), self.landing],
            Meaning::Left(node) => vec![*node, self.landing],
            Meaning::Arrival { into, or_break: false, .. } if into.len() == 1 => {
                vec![into[0].0, self.landing]
            }
            _ => vec![self.landing],
        }
    }
}

struct Decoder<'a> {
    plan: &'a Plan,
    function: &'a Function,
    decisions: &'a [Decision],
    decoded: Decoded,
    /// The evaluations under way, innermost last, each with its decision and the condition that is due.
    open: Vec<(usize, usize, Evaluation)>,
}

impl Decoder<'_> {
    /// Extends `walk` from where `before` fired to where `probe` did, if the graph joins them.
    fn advance(&self, before: &Probe, probe: &Probe, walk: &mut Path) -> bool {
        let mut at = before.landing;
        if self.is_there_already(before, probe) {
            return true;
        }
        let mut is_proved = matches!(before.meaning, Meaning::Within { proves: true, .. });
        for _ in 0..self.function.graph.node_count() {
            if self.plan.needs_proof[at.index()] && !is_proved {
                return false;
            }
            let Some(edge) = self.way_on(at, probe) else { return false };
            walk.push(edge.to);
            if is_reached_by(probe, edge) {
                return true;
            }
            (at, is_proved) = (edge.to, false);
        }
        false
    }

    fn is_there_already(&self, before: &Probe, probe: &Probe) -> bool {
        before.landing == probe.landing
            && match (&before.meaning, &probe.meaning) {
                (Meaning::Within { at: earlier, .. }, Meaning::Within { at, .. }) => earlier < at,
                (_, Meaning::Within { .. } | Meaning::Exit) => true,
                (Meaning::Left(test), Meaning::Arrival { .. }) => self
                    .function
                    .graph
                    .edge(*test, before.landing)
                    .is_some_and(|edge| is_reached_by(probe, edge)),
                _ => false,
            }
    }

    /// The edge by which a call must have left `node` if `probe` was the next to fire.
    fn way_on(&self, node: NodeId, probe: &Probe) -> Option<&Edge> {
        let graph = &self.function.graph;
        let NodeKind::Test(kind) = self.function.kinds[node.index()] else {
            return graph.edges_from(node).first();
        };
        let own_construct = self.plan.constructs[node.index()];
        match &probe.meaning {
            Meaning::Left(test) if *test == node => graph.edge(node, probe.landing),
            Meaning::Arrival { construct, into, .. }
                if own_construct.is_some() && *construct == own_construct =>
            {
                let holds = into.binary_search(&(node, Side::True)).is_ok();
                graph.outcome(node, Side::from(holds))
            }
            Meaning::Exit if kind == TestKind::Check => graph.outcome(node, Side::False),
            _ => graph.outcome(node, Side::False).filter(|_| kind == TestKind::Cfg),
        }
    }

    /// Notes the conditions that the steps `walk` decided, and the one that `probe` shows.
    fn evaluate(&mut self, walk: &[NodeId], probe: &Probe) {
        for step in walk.windows(2) {
            if let Some(&(decision, condition)) = self.plan.conditions.get(&step[0]) {
                let side = self.function.graph.edge(step[0], step[1]).and_then(|edge| edge.when);
                self.note(decision, condition, side == Some(Side::True));
            }
        }
        if let Meaning::Within { value: Some((decision, value)), .. } = probe.meaning {
            self.note(decision, self.decisions[decision].conditions.len() - 1, value);
        }
    }

    fn note(&mut self, decision: usize, condition: usize, value: bool) {
        let conditions = &self.decisions[decision].conditions;
        let place = self.open.iter().rposition(|&(open, ..)| open == decision);
        let mut open = place.map(|place| self.open.remove(place));
        let continued = open.take_if(|(_, due, _)| *due == condition).map(|(.., evaluation)| evaluation);
        self.decoded.evaluations.extend(open.map(|(.., abandoned)| (decision, abandoned)));
        let mut evaluation =
            continued.unwrap_or_else(|| Evaluation { values: vec![None; conditions.len()], outcome: None });
        evaluation.values[condition] = Some(value);
        match if value { conditions[condition].on_true } else { conditions[condition].on_false } {
            Next::Condition(due) => self.open.push((decision, due, evaluation)),
            Next::Outcome(outcome) => {
                evaluation.outcome = evaluation.values[0].map(|_| outcome);
                self.decoded.evaluations.push((decision, evaluation));
            }
        }
    }

    /// A guard that fails may run again, for another side of an or-pattern. Only a later probe shows that it did not.
    fn fails_guard(&self, probe: &Probe) -> bool {
        let Meaning::Left(test) = probe.meaning else { return false };
        let side = self.function.graph.edge(test, probe.landing).and_then(|edge| edge.when);
        probe.code.is(Role::Guard)
            && self.plan.conditions.get(&test).is_some_and(|&(decision, condition)| {
                self.decisions[decision].conditions[condition].after(side == Some(Side::True))
                    == Next::Outcome(false)
            })
    }

    /// Ends `walk`, whose `last` probe no other joins.
    fn end(&mut self, mut walk: Path, last: Option<&Probe>) {
        if last.is_some_and(|last| self.fails_guard(last)) {
            walk.pop();
        }
        self.decoded
            .evaluations
            .extend(self.open.drain(..).map(|(decision, _, evaluation)| (decision, evaluation)));
        if !walk.is_empty() {
            self.decoded.walks.push(walk);
        }
    }
}

/// Whether `probe` fires once a call has taken `edge`.
fn is_reached_by(probe: &Probe, edge: &Edge) -> bool {
    edge.to == probe.landing
        && match &probe.meaning {
            Meaning::Entry => false,
            Meaning::Exit | Meaning::Within { .. } => true,
            Meaning::Left(node) => edge.from == *node,
            Meaning::Arrival { into, or_break, .. } => {
                edge.when.map_or(*or_break, |side| into.binary_search(&(edge.from, side)).is_ok())
            }
        }
}
