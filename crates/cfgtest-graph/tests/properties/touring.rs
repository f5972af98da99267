use cfgtest_graph::{Criterion, NodeId, Subject, TourKind, TourMode, Touring};

use crate::random::*;

/// Tries every way to find the items of `part` among those of `whole`, in order.
fn is_subsequence<T: PartialEq>(part: &[T], whole: &[T]) -> bool {
    part.is_empty()
        || (0..whole.len()).any(|at| whole[at] == part[0] && is_subsequence(&part[1..], &whole[at + 1..]))
}

fn kind_of_tour(test: &[NodeId], required: &[NodeId]) -> Option<TourKind> {
    let [required_edges, edges] = [required, test].map(|path| path.windows(2).collect::<Vec<_>>());
    if holds(test, required) {
        Some(TourKind::Direct)
    } else if required.len() > 1 && is_subsequence(&required_edges, &edges) {
        Some(TourKind::Sidetrips)
    } else {
        is_subsequence(required, test).then_some(TourKind::Detours)
    }
}

#[test]
fn each_mode_allows_the_tours_that_it_names() {
    for_seeds(1000, |rng| {
        let graph = either(rng, 8);
        let subject = Subject::new(&graph);
        let tests = [6, 12].map(|steps| walk(rng, &graph, graph.initial()[0], steps));
        let infeasible = Restriction::random(rng, &graph).forbidden;
        let mode =
            [TourMode::Direct, TourMode::Sidetrips, TourMode::Detours, TourMode::BestEffort][rng.usize(..4)];
        let touring = Touring::new(&subject, &tests, mode, &infeasible);
        for criterion in [Criterion::Node, Criterion::EdgePair, Criterion::PrimePath, Criterion::SimplePath] {
            let mut covered = 0;
            for requirement in listed(criterion, &subject) {
                let path = requirement.path().unwrap();
                let loosest = match mode {
                    TourMode::Detours => TourKind::Detours,
                    TourMode::Sidetrips => TourKind::Sidetrips,
                    TourMode::BestEffort if infeasible.iter().any(|part| holds(path, part)) => {
                        TourKind::Sidetrips
                    }
                    _ => TourKind::Direct,
                };
                let tours = tests
                    .iter()
                    .zip(0..)
                    .filter_map(|(test, index)| Some((kind_of_tour(test, path)?, index)));
                let expected = tours.filter(|&(kind, _)| kind <= loosest).min();
                assert_eq!(touring.tour(&requirement).map(|tour| (tour.kind, tour.test)), expected);
                covered += usize::from(expected.is_some());
            }
            assert_eq!(touring.covered(&criterion.requirements(&subject).unwrap()), covered.into());
        }
    });
}

#[test]
fn any_simple_cycle_from_its_node_is_a_round_trip() {
    for_seeds(500, |rng| {
        let graph = function(rng, 8);
        let subject = Subject::new(&graph);
        let tests = [walk(rng, &graph, NodeId(0), 12)];
        let touring = Touring::new(&subject, &tests, TourMode::Direct, &[]);
        for trip in listed(Criterion::SimpleRoundTrip, &subject) {
            let node = trip.path().unwrap()[0];
            let mut parts = (2..12).flat_map(|length| tests[0].windows(length));
            let is_made = parts.any(|part| part[0] == node && last(part) == node && is_simple(part));
            assert_eq!(touring.tour(&trip).is_some(), is_made);
        }
    });
}
