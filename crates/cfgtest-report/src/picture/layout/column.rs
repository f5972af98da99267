//! The layout for a graph of any size, in O(n log n): the nodes in one column, in the source's order.
//!
//! An edge to the next node goes straight down. Any other runs in a lane beside the column, on the right if
//! it goes down and on the left if it goes up. Edges to one node share a lane.

use std::collections::BTreeMap;

use graphlay::{Point, Rect, Size};

use super::{Geometry, Route, label_size};
use crate::picture::scene::{Arrow, Scene};

const ROW_GAP: f64 = 30.0;
const LANE_GAP: f64 = 12.0;
/// Edges come in this far above a node's middle and leave this far below it.
const PORT: f64 = 6.0;

pub(super) fn arrange(scene: &Scene, sizes: &[Size]) -> Geometry {
    let mut top = 0.0;
    let stack = |&size: &Size| {
        let rect = Rect::from_center(Point::new(0.0, top + size.height / 2.0), size);
        top = rect.max.y + ROW_GAP;
        rect
    };
    let boxes: Vec<Rect> = sizes.iter().map(stack).collect();
    let widest_label = scene.arrows.iter().filter_map(label_size).map(|size| size.width).fold(0.0, f64::max);
    let first_lane = boxes.iter().map(|rect| rect.max.x).fold(0.0, f64::max) + widest_label + 20.0;
    let down = lanes(scene.arrows.iter().filter(|arrow| arrow.to > arrow.from + 1));
    let up = lanes(scene.arrows.iter().filter(|arrow| arrow.to <= arrow.from));
    let route = |arrow: &Arrow| {
        let (from, to, label) = (boxes[arrow.from], boxes[arrow.to], label_size(arrow));
        if arrow.to == arrow.from + 1 {
            return straight(from, to, label);
        }
        let (side, lanes) = if arrow.to > arrow.from { (1.0, &down) } else { (-1.0, &up) };
        beside(from, to, side * (first_lane + lanes[&arrow.to] as f64 * LANE_GAP), label)
    };
    Geometry { routes: scene.arrows.iter().map(route).collect(), boxes }
}

/// The lane of each node that `arrows` go to, counted outwards. Lanes in use at one height differ.
fn lanes<'a>(arrows: impl Iterator<Item = &'a Arrow>) -> BTreeMap<usize, usize> {
    // Each node has two heights: the one at which edges come in, then the one at which they leave.
    let mut heights = BTreeMap::new();
    for arrow in arrows {
        let (top, bottom) = heights.entry(arrow.to).or_insert((2 * arrow.to, 2 * arrow.to));
        (*top, *bottom) = ((2 * arrow.from + 1).min(*top), (2 * arrow.from + 1).max(*bottom));
    }
    // A stretch inside another ends first, and so gets the inner lane: the two do not cross.
    let mut stretches: Vec<_> = heights.into_iter().map(|(to, (top, bottom))| (bottom, top, to)).collect();
    stretches.sort_unstable();
    let mut ends = LaneEnds(vec![0; 2 * stretches.len().next_power_of_two()]);
    stretches.into_iter().map(|(bottom, top, to)| (to, ends.take(top, bottom))).collect()
}

/// The height from which each lane is free, in the leaves of a binary tree whose other nodes hold the least below them.
struct LaneEnds(Vec<usize>);

impl LaneEnds {
    /// Takes the innermost lane that is free at `top`, down to `bottom`.
    fn take(&mut self, top: usize, bottom: usize) -> usize {
        let (leaves, tree) = (self.0.len() / 2, &mut self.0);
        let mut at = 1;
        while at < leaves {
            at = 2 * at + usize::from(tree[2 * at] > top);
        }
        let lane = at - leaves;
        tree[at] = bottom + 1;
        while at > 1 {
            at /= 2;
            tree[at] = tree[2 * at].min(tree[2 * at + 1]);
        }
        lane
    }
}

fn straight(from: Rect, to: Rect, label: Option<Size>) -> Route {
    let middle = |size: Size| Point::new(size.width / 2.0 + 8.0, from.max.y + ROW_GAP / 2.0 - 3.0);
    Route {
        points: vec![Point::new(0.0, from.max.y), Point::new(0.0, to.min.y)],
        label: label.map(|size| Rect::from_center(middle(size), size)),
    }
}

fn beside(from: Rect, to: Rect, lane: f64, label: Option<Size>) -> Route {
    let side = lane.signum();
    let start = Point::new(side * from.max.x, from.center().y + PORT);
    let end = Point::new(side * to.max.x, to.center().y - PORT);
    let middle = |size: Size| Point::new(start.x + side * (size.width / 2.0 + 6.0), start.y + 9.0);
    Route {
        points: vec![start, Point::new(lane, start.y), Point::new(lane, end.y), end],
        label: label.map(|size| Rect::from_center(middle(size), size)),
    }
}
