//! Where each node and edge of a picture goes. The SVG and the HTML report both draw this.

mod column;
mod labels;
mod layered;
mod outline;

use graphlay::{Point, Rect, Size};
use unicode_width::UnicodeWidthStr;

use super::scene::{Arrow, Figure, Role, Scene};

/// The advance of a 12px monospace character, in the widest of the usual fonts.
const CHARACTER: f64 = 7.25;
/// From one line of a node's text to the next.
pub(crate) const LINE: f64 = 16.0;
/// The advance of a character in the smaller type of tags and edge labels.
const SMALL_CHARACTER: f64 = 6.1;
const MARGIN: f64 = 12.0;

/// A scene with a place for everything, in whole pixels from its top left corner.
#[derive(Debug)]
pub(crate) struct Layout {
    pub width: i64,
    pub height: i64,
    /// One for each of the scene's figures.
    pub figures: Vec<PlacedFigure>,
    /// One for each of the scene's arrows.
    pub arrows: Vec<PlacedArrow>,
}

#[derive(Debug)]
pub(crate) struct PlacedFigure {
    /// The top left corner, from which the other places are measured.
    pub corner: [i64; 2],
    pub size: [i64; 2],
    /// SVG path data.
    pub outline: String,
    /// Where the tag starts, and where the text does. The first baseline is at [`PlacedFigure::BASELINE`].
    pub indents: [i64; 2],
}

impl PlacedFigure {
    pub const BASELINE: i64 = 20;
}

#[derive(Debug)]
pub(crate) struct PlacedArrow {
    /// SVG path data.
    pub line: String,
    /// SVG path data.
    pub head: String,
    /// The middle of the label, and its width.
    pub label: Option<[i64; 3]>,
}

/// What a method of layout works out.
struct Geometry {
    boxes: Vec<Rect>,
    routes: Vec<Route>,
}

struct Route {
    /// From border to border.
    points: Vec<Point>,
    label: Option<Rect>,
}

impl Layout {
    /// Lays `scene` out in layers or, if it is a plain chain or too large for that, in one column.
    pub fn of(scene: &Scene) -> Self {
        let sizes = sizes(scene);
        let geometry = layered::arrange(scene, &sizes).unwrap_or_else(|| column::arrange(scene, &sizes));
        let bounds = geometry.bounds();
        let pixel = |p: Point| [p.x - bounds.min.x, p.y - bounds.min.y].map(|v| (v + MARGIN).round() as i64);
        let place_figure = |(figure, rect): (&Figure, &Rect)| {
            let size = [rect.width(), rect.height()].map(|v| v.round() as i64);
            PlacedFigure {
                corner: pixel(rect.min),
                size,
                outline: outline::figure(figure.role, size),
                indents: indents(figure).map(|v| v.round() as i64),
            }
        };
        let place_arrow = |route: &Route| {
            let (line, head) = outline::arrow(route.points.iter().map(|&point| pixel(point)).collect());
            let label = route.label.map(|rect| (pixel(rect.center()), rect.width().ceil() as i64));
            PlacedArrow { line, head, label: label.map(|([x, y], width)| [x, y, width]) }
        };
        let [width, height] = pixel(bounds.max).map(|v| v + MARGIN as i64);
        Self {
            width,
            height,
            figures: scene.figures.iter().zip(&geometry.boxes).map(place_figure).collect(),
            arrows: geometry.routes.iter().map(place_arrow).collect(),
        }
    }
}

impl Geometry {
    fn bounds(&self) -> Rect {
        let points = self.routes.iter().flat_map(|route| &route.points).map(|&point| Rect::from_point(point));
        let labels = self.routes.iter().filter_map(|route| route.label);
        self.boxes.iter().copied().chain(points).chain(labels).reduce(Rect::union).unwrap_or_default()
    }
}

impl Route {
    fn segments(&self) -> impl Iterator<Item = Rect> {
        self.points.windows(2).map(|ends| Rect::from_point(ends[0]).extend(ends[1]))
    }
}

/// Whether `a` and `b` come closer than `gap`. A negative gap asks for an overlap that deep.
fn near(a: Rect, b: Rect, gap: f64) -> bool {
    a.min.x < b.max.x + gap && b.min.x < a.max.x + gap && a.min.y < b.max.y + gap && b.min.y < a.max.y + gap
}

fn padding(role: Role) -> f64 {
    if role == Role::Block { 10.0 } else { 14.0 }
}

fn indents(figure: &Figure) -> [f64; 2] {
    let tag = if figure.tag.is_empty() { 0.0 } else { figure.tag.len() as f64 * SMALL_CHARACTER + 7.0 };
    [padding(figure.role), padding(figure.role) + tag]
}

fn sizes(scene: &Scene) -> Vec<Size> {
    scene.figures.iter().map(figure_size).collect()
}

/// Sizes are even, so that a node's middle falls on a whole pixel.
fn figure_size(figure: &Figure) -> Size {
    let columns = figure.lines.iter().map(|line| line.width()).max().unwrap_or(0);
    let width = indents(figure)[1] + columns as f64 * CHARACTER + padding(figure.role);
    Size::new((width / 2.0).ceil() * 2.0, figure.lines.len().max(1) as f64 * LINE + 16.0)
}

fn label_size(arrow: &Arrow) -> Option<Size> {
    arrow.label().map(|label| Size::new(label.len() as f64 * SMALL_CHARACTER + 4.0, 12.0))
}

#[cfg(test)]
mod tests;
