use std::collections::BTreeSet;

use cfgtest_graph::{
    Condition, Criterion, Decision, Edge, Evaluation, Filter, FlowGraph, Next, NodeId, Plan, Requirement,
    Side, Subject, TourMode, Touring,
};
use fastrand::Rng;

use crate::random::*;

enum Formula {
    Condition(usize),
    Not(Box<Formula>),
    /// `&&` if it stops at `false`, `||` if at `true`. The right operand starts at the given condition.
    Operator(bool, usize, Box<[Formula; 2]>),
}

impl Formula {
    fn random(rng: &mut Rng, first: usize, end: usize) -> Self {
        if end - first == 1 {
            return Self::Condition(first);
        }
        let middle = rng.usize(first + 1..end);
        let operands = [Self::random(rng, first, middle), Self::random(rng, middle, end)];
        let formula = Self::Operator(rng.bool(), middle, Box::new(operands));
        if rng.u32(..4) == 0 { Self::Not(Box::new(formula)) } else { formula }
    }

    fn run(&self, inputs: u32, values: &mut [Option<bool>]) -> bool {
        match self {
            Self::Condition(index) => *values[*index].insert(inputs >> index & 1 == 1),
            Self::Not(inner) => !inner.run(inputs, values),
            Self::Operator(stop, _, operands) if operands[0].run(inputs, values) == *stop => *stop,
            Self::Operator(_, _, operands) => operands[1].run(inputs, values),
        }
    }

    fn lower(&self, on_true: Next, on_false: Next, conditions: &mut Vec<Condition>) {
        match self {
            Self::Condition(index) => {
                conditions.push(Condition { test: Some(NodeId(*index as u32)), on_true, on_false })
            }
            Self::Not(inner) => inner.lower(on_false, on_true, conditions),
            Self::Operator(stop, middle, operands) => {
                let right = Next::Condition(*middle);
                let (left_true, left_false) = if *stop { (on_true, right) } else { (right, on_false) };
                operands[0].lower(left_true, left_false, conditions);
                operands[1].lower(on_true, on_false, conditions);
            }
        }
    }
}

type Row = (Vec<Option<bool>>, Option<bool>);

fn row(evaluation: &Evaluation) -> Row {
    (evaluation.values.clone(), evaluation.outcome)
}

/// An `if` with a random condition, and the truth table of that.
struct Case {
    graph: FlowGraph,
    decisions: [Decision; 1],
    size: usize,
    rows: BTreeSet<Row>,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let size = rng.usize(1..8);
        let formula = Formula::random(rng, 0, size);
        let mut conditions = Vec::new();
        formula.lower(Next::Outcome(true), Next::Outcome(false), &mut conditions);
        let [yes, no] = [size, size + 1].map(|node| NodeId(node as u32));
        let mut edges = vec![Edge::plain(yes, no)];
        for condition in &conditions {
            for (next, side) in [(condition.on_true, Side::True), (condition.on_false, Side::False)] {
                let to = match next {
                    Next::Condition(index) => NodeId(index as u32),
                    Next::Outcome(outcome) => [no, yes][usize::from(outcome)],
                };
                edges.push(Edge { when: Some(side), ..Edge::plain(condition.test.unwrap(), to) });
            }
        }
        let row = |inputs| {
            let mut values = vec![None; size];
            let outcome = formula.run(inputs, &mut values);
            (values, Some(outcome))
        };
        let graph = FlowGraph::new(size + 2, edges, &[NodeId(0)], &[no]);
        Self { graph, decisions: [Decision { conditions }], size, rows: (0..1 << size).map(row).collect() }
    }

    fn subject(&self) -> Subject<'_> {
        Subject { decisions: &self.decisions, ..Subject::new(&self.graph) }
    }
}

fn rows(criterion: Criterion, subject: &Subject<'_>) -> Vec<Row> {
    let to_row = |requirement| match requirement {
        Requirement::Evaluation { evaluation, .. } => row(&evaluation),
        other => panic!("{other:?}"),
    };
    sorted(listed(criterion, subject).into_iter().map(to_row))
}

#[test]
fn each_condition_is_required_both_ways() {
    for_seeds(200, |rng| {
        let case = Case::random(rng);
        let only = |at, value| (0..case.size).map(|index| (index == at).then_some(value)).collect::<Vec<_>>();
        let expected = (0..case.size).flat_map(|at| [only(at, true), only(at, false)]);
        assert_eq!(
            sorted(rows(Criterion::Condition, &case.subject()).into_iter().map(|row| row.0)),
            sorted(expected)
        );
    });
}

#[test]
fn multiple_condition_is_the_truth_table() {
    for_seeds(500, |rng| {
        let case = Case::random(rng);
        assert_eq!(rows(Criterion::MultipleCondition, &case.subject()), sorted(case.rows.clone()));

        let at = rng.usize(..case.size);
        let edge = case.graph.outcome(NodeId(at as u32), Side::True).unwrap();
        let filter = Filter::new(&case.graph, &[vec![edge.from, edge.to]], None);
        let subject = Subject { filter: Some(&filter), ..case.subject() };
        let expected = case.rows.iter().filter(|row| row.0[at] != Some(true)).cloned();
        assert_eq!(rows(Criterion::MultipleCondition, &subject), sorted(expected));
    });
}

#[test]
fn mcdc_takes_one_more_evaluation_than_there_are_conditions() {
    for_seeds(1500, |rng| {
        let case = Case::random(rng);
        let mut used = BTreeSet::new();
        for (index, requirement) in listed(Criterion::Mcdc, &case.subject()).into_iter().enumerate() {
            let Requirement::Independence { condition, pair: [a, b], .. } = requirement else { panic!() };
            let differ = |at: &usize| {
                a.values[*at].is_some() && b.values[*at].is_some() && a.values[*at] != b.values[*at]
            };
            assert_eq!((condition, a.values[index]), (index, Some(true)));
            assert_eq!(sorted((0..case.size).filter(differ)), [index]);
            assert_ne!(a.outcome, b.outcome);
            assert!(a.shows_independence(&b, index));
            used.extend([row(&a), row(&b)]);
        }
        assert_eq!(used.len(), case.size + 1);
        assert!(used.is_subset(&case.rows));
    });
}

#[test]
fn each_condition_criterion_subsumes_the_next_and_edges() {
    let chain = [Criterion::MultipleCondition, Criterion::Mcdc, Criterion::Condition, Criterion::Edge];
    for_seeds(200, |rng| {
        let case = Case::random(rng);
        let subject = case.subject();
        for (index, &stronger) in chain.iter().enumerate() {
            let plan = if rng.bool() { Plan::Short } else { Plan::Fewest };
            let tests = plan.test_paths(&subject, &listed(stronger, &subject)).paths;
            let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
            for &weaker in &chain[index..] {
                assert!(
                    listed(weaker, &subject).iter().all(|requirement| touring.tour(requirement).is_some())
                );
            }
        }
    });
}

#[test]
fn a_path_does_not_show_the_value_of_a_computed_operand() {
    let mut case = Case::random(&mut Rng::with_seed(1));
    case.decisions[0].conditions[case.size - 1].test = None;
    let subject = case.subject();
    let requirements = listed(Criterion::Condition, &subject);
    let plan = Plan::Short.test_paths(&subject, &requirements);
    assert_eq!(plan.tours.iter().flatten().collect::<BTreeSet<_>>().len(), requirements.len());
    let touring = Touring::new(&subject, &plan.paths, TourMode::Direct, &[]);
    assert_eq!(requirements.iter().filter(|requirement| touring.tour(requirement).is_none()).count(), 2);
}
