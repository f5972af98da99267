//! The layered layout, by graphlay.

use graphlay::{
    Direction, Edge, Effort, Graph, LayoutOptions, Limits, MergeEdges, Node, NodeId, PortSides,
    RankConstraint, Rect, Size,
};

use super::{Geometry, Route, labels, near};
use crate::picture::scene::{Arrow, Role, Scene};

/// graphlay's time grows faster than the graph, and past these sizes its drawing is no easier to read
/// than a column. They count work, not seconds, so that the same graph always gives the same picture.
const LIMITS: Limits = Limits { max_nodes: Some(150), max_edges: Some(250), max_dummies: Some(1500) };

/// `None` for a graph that is past the limits, has no branch to spread out, or gets no clear drawing.
pub(super) fn arrange(scene: &Scene, sizes: &[Size]) -> Option<Geometry> {
    if scene.arrows.iter().all(|arrow| arrow.to == arrow.from + 1) {
        return None;
    }
    let nodes = scene.figures.iter().zip(sizes).map(|(figure, &size)| node(figure.role, size)).collect();
    let graph = Graph { nodes, edges: scene.arrows.iter().map(edge).collect() };
    // Edges read best when they may use the sides of nodes, but graphlay then sometimes runs one under a node.
    let drawings = [PortSides::Any, PortSides::FacingPreferred, PortSides::FacingOnly].into_iter();
    let mut geometry = drawings.map_while(|sides| draw(&graph, sides)).find(is_clear)?;
    labels::place(scene, &mut geometry);
    Some(geometry)
}

fn draw(graph: &Graph, sides: PortSides) -> Option<Geometry> {
    let layout = graphlay::layout(graph, &options(sides)).ok()?;
    Some(Geometry {
        boxes: layout.nodes.iter().map(|node| Rect::from_center(node.center, node.size)).collect(),
        routes: layout.edges.into_iter().map(|edge| Route { points: edge.points, label: None }).collect(),
    })
}

/// No edge runs under a node, or along its border.
fn is_clear(Geometry { boxes, routes }: &Geometry) -> bool {
    routes.iter().all(|route| {
        let ends = [route.points.first(), route.points.last()];
        let ends_at = |rect: Rect| ends.iter().flatten().any(|&&end| near(Rect::from_point(end), rect, 1.0));
        let runs_on = |rect: Rect| {
            let gap = if ends_at(rect) { -0.5 } else { 3.0 };
            route.segments().any(|segment| near(segment, rect, gap))
        };
        !boxes.iter().copied().any(runs_on)
    })
}

fn node(role: Role, size: Size) -> Node {
    let rank = match role {
        Role::Entry => RankConstraint::First,
        Role::Exit => RankConstraint::Last,
        _ => RankConstraint::Free,
    };
    // Edges into the top of the exit merge into one. At its sides they would crowd.
    let port_sides = (role == Role::Exit).then_some(PortSides::FacingOnly);
    Node { size, rank, port_sides, ..Node::default() }
}

fn edge(arrow: &Arrow) -> Edge {
    Edge {
        // The steps that follow the source's order make the straight line down the middle.
        weight: if arrow.to == arrow.from + 1 { 3.0 } else { 1.0 },
        reverse_for_ranking: arrow.back && arrow.from != arrow.to,
        ..Edge::new(NodeId(arrow.from as u32), NodeId(arrow.to as u32))
    }
}

fn options(sides: PortSides) -> LayoutOptions {
    let mut options = LayoutOptions::layered_default();
    options.direction = Direction::TopBottom;
    options.effort = Effort::Fast;
    options.limits = LIMITS;
    options.spacing.layer_gap = 38.0;
    options.spacing.node_gap = 36.0;
    options.spacing.stub = 14.0;
    options.spacing.dummy_gap = 26.0;
    options.spacing.port_gap = 12.0;
    options.spacing.port_stroke_clear = 8.0;
    options.spacing.self_loop_gap = 12.0;
    options.routing.bundle_parallel = false;
    options.self_loops.size = 22.0;
    options.routing.merge_edges = MergeEdges::Joins;
    options.routing.port_sides = sides;
    options
}
