//! The shapes of nodes and edges, as SVG path data.

use crate::picture::scene::Role;

type Pixel = [i64; 2];

const BEND: i64 = 7;
const HEAD_LENGTH: i64 = 8;
const HEAD_HALF_WIDTH: i64 = 4;

/// The border of a node whose top left corner is at the origin.
pub(super) fn figure(role: Role, [width, height]: Pixel) -> String {
    match role {
        Role::Test => {
            let (across, down) = (width - 14, height - 14);
            format!("M7 0h{across}l7 7v{down}l-7 7h-{across}l-7-7v-{down}z")
        }
        Role::Block => rounded(width, height, 5),
        Role::State | Role::EndState => rounded(width, height, 9),
        Role::Entry | Role::Exit => rounded(width, height, 15),
    }
}

fn rounded(width: i64, height: i64, r: i64) -> String {
    let (across, down) = (width - 2 * r, height - 2 * r);
    format!(
        "M{r} 0h{across}q{r} 0 {r} {r}v{down}q0 {r}-{r} {r}h-{across}q-{r} 0-{r}-{r}v-{down}q0-{r} {r}-{r}z"
    )
}

/// A line through `points` with its corners rounded, and the arrowhead at its end.
pub(super) fn arrow(mut points: Vec<Pixel>) -> (String, String) {
    points.dedup();
    let [.., before, tip] = points[..] else { return Default::default() };
    let base = towards(tip, before, HEAD_LENGTH);
    points.pop();
    points.push(base);

    // The line starts under its node, so that it meets a border that is cut or rounded at that place.
    let [x, y] = towards(points[0], points[1], -6);
    let mut line = format!("M{x} {y}");
    for corner in points.windows(3) {
        let (from, at, to) = (corner[0], corner[1], corner[2]);
        let radius = BEND.min(distance(from, at) / 2).min(distance(at, to) / 2);
        let ([x1, y1], [x, y], [x2, y2]) = (towards(at, from, radius), at, towards(at, to, radius));
        line += &format!("L{x1} {y1}Q{x} {y} {x2} {y2}");
    }
    line += &format!("L{} {}", base[0], base[1]);
    (line, head(base, tip))
}

fn head(base: Pixel, tip: Pixel) -> String {
    let [x, y] = [base[0] - tip[0], base[1] - tip[1]];
    let [side_x, side_y] = [y, -x].map(|v| v * HEAD_HALF_WIDTH / HEAD_LENGTH);
    format!("M{} {}l{} {} {} {}z", tip[0], tip[1], x + side_x, y + side_y, -2 * side_x, -2 * side_y)
}

/// The point `length` from `from` on the way to `to`.
fn towards(from: Pixel, to: Pixel, length: i64) -> Pixel {
    let whole = distance(from, to).max(1);
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * length / whole)
}

fn distance(a: Pixel, b: Pixel) -> i64 {
    ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)).isqrt()
}
