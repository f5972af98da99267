//! Simple round-trip coverage: one way round from each node of a loop.

use std::ops::ControlFlow;

use super::prime_path::{self, Wanted};
use super::{Definition, Family, Sink, always, count_by_listing};
use crate::components::Components;
use crate::routes::Finder;
use crate::search::Lister;
use crate::{Count, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "simple-round-trip",
    description: "for each node on a cycle, one prime path that starts and ends there",
    family: Family::Graph,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    if subject.filter.is_some() {
        return count_by_listing(subject, list);
    }
    let components = Components::new(subject.graph);
    subject.graph.reachable().iter().filter(|&node| components.is_on_cycle(node)).count().into()
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let (graph, sieve) = (subject.graph, subject.sieve());
    let (reachable, components) = (graph.reachable(), Components::new(graph));
    let (mut finder, mut lister) = (Finder::default(), None);
    for start in reachable.iter() {
        let rest =
            finder.find(graph, start, |_, node| components.together(start, node), |node| node == start);
        let Some(rest) = rest else { continue };
        let mut cycle = Some([&[start], rest.as_slice()].concat()).filter(|cycle| sieve.keeps(cycle));
        if cycle.is_none() {
            // The filter turns the shortest down, so the first that it keeps is taken.
            let new_lister = || Lister::new(prime_path::walk(graph, sieve, &reachable, Wanted::Cycles));
            let mut take = |other: &Requirement| {
                cycle = other.path().map(<[_]>::to_vec);
                ControlFlow::Break(())
            };
            _ = lister.get_or_insert_with(new_lister).list_from(start, &mut Sink::new(&mut take));
        }
        if let Some(cycle) = cycle {
            sink.give(&Requirement::RoundTrip(cycle))?;
        }
    }
    ControlFlow::Continue(())
}
