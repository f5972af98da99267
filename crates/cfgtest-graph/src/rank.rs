//! Linear independence of paths.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;

use crate::{FlowGraph, NodeId};

/// The entries of a vector that are not 0.
type Row = BTreeMap<usize, BigInt>;

/// The rank of a growing set of paths, each taken as the number of times that it takes each edge.
///
/// The test paths of a graph have its complexity as their rank.
///
/// ```
/// use cfgtest_graph::{FlowGraph, NodeId, PathRank};
///
/// let graph = FlowGraph::from_pairs(3, &[(0, 1), (1, 1), (1, 2)]);
/// let mut rank = PathRank::new(&graph);
/// assert!(rank.add(&[0, 1, 2].map(NodeId)));
/// assert!(rank.add(&[0, 1, 1, 2].map(NodeId)));
/// assert!(!rank.add(&[0, 1, 1, 1, 2].map(NodeId)));
/// ```
#[derive(Clone, Debug)]
pub struct PathRank<'a> {
    graph: &'a FlowGraph,
    /// Independent rows, by their last column.
    rows: BTreeMap<usize, Row>,
}

impl<'a> PathRank<'a> {
    /// Starts with no paths.
    pub fn new(graph: &'a FlowGraph) -> Self {
        Self { graph, rows: BTreeMap::new() }
    }

    /// The greatest number of the paths that are linearly independent.
    pub fn rank(&self) -> usize {
        self.rows.len()
    }

    /// Adds a test path, and says whether the rank grew.
    pub fn add(&mut self, path: &[NodeId]) -> bool {
        // Where a path starts has a column too, for the edge from the source that joins the initial nodes.
        let start = path.first().map(|start| self.graph.edges().len() + start.index());
        let mut row: Row = start.map(|column| (column, BigInt::ONE)).into_iter().collect();
        for edge in path.windows(2).filter_map(|step| self.graph.edge_index(step[0], step[1])) {
            *row.entry(edge).or_default() += 1;
        }
        self.insert(row)
    }

    /// Gaussian elimination without fractions.
    fn insert(&mut self, mut row: Row) -> bool {
        while let Some((&column, factor)) = row.last_key_value() {
            let Some(pivot) = self.rows.get(&column) else {
                self.rows.insert(column, row);
                return true;
            };
            let factor = factor.clone();
            row.values_mut().for_each(|value| *value *= &pivot[&column]);
            pivot.iter().for_each(|(&column, value)| *row.entry(column).or_default() -= value * &factor);
            row.retain(|_, value| *value != BigInt::ZERO);
            let divisor = row.values().fold(BigInt::ZERO, |divisor, value| divisor.gcd(value));
            row.values_mut().for_each(|value| *value /= &divisor);
        }
        false
    }
}
