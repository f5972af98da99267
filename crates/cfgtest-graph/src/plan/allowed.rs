//! Test paths that keep clear of what a filter forbids.

use crate::filter::Progress;
use crate::marks::Marks;
use crate::routes::path_to;
use crate::{NodeId, Path, Subject};

/// A shortest test path that holds `required`, nothing forbidden and no further `never` edge, if there is one.
pub(super) fn complete(subject: &Subject<'_>, required: &[NodeId]) -> Option<Path> {
    let (graph, sieve) = (subject.graph, subject.sieve());
    let (seen, queue, stages) = Default::default();
    let mut search = Search { seen, queue, stages };
    search.seen.reset(2 * sieve.state_count(graph));
    for &start in graph.initial() {
        search.add(start, search.queue.len(), sieve.step(None, start), None);
    }
    for head in 0.. {
        let (node, (progress, joint)) = (search.queue.get(head)?.0, search.stages[head]);
        match joint {
            Some(joint) if graph.is_final(node) => {
                let (mut path, before) = (path_to(&search.queue, head), path_to(&search.queue, joint).len());
                path.splice(before - 1..=before, required.iter().copied());
                return Some(path);
            }
            // The whole of `required` is one step of the search.
            None if node == required[0] => {
                let after =
                    required[1..].iter().try_fold(progress, |so_far, &to| sieve.step(Some(so_far), to));
                search.add(required[required.len() - 1], head, after, Some(head));
            }
            _ => {}
        }
        for edge in graph.edges_from(node).iter().filter(|edge| !edge.never) {
            search.add(edge.to, head, sieve.step(Some(progress), edge.to), joint);
        }
    }
    None
}

struct Search {
    seen: Marks,
    queue: Vec<(NodeId, usize)>,
    /// For each entry of the queue, the filter's state, and the entry from which the required path was taken.
    stages: Vec<(Progress, Option<usize>)>,
}

impl Search {
    fn add(&mut self, node: NodeId, from: usize, progress: Option<Progress>, joint: Option<usize>) {
        if let Some(progress) = progress
            && self.seen.insert(2 * progress as usize + usize::from(joint.is_some()))
        {
            self.queue.push((node, from));
            self.stages.push((progress, joint));
        }
    }
}
