//! Where the labels of edges go. A label says which side of a test its edge is, so it belongs near that test.

use graphlay::{Point, Rect, Size};

use super::{Geometry, Route, label_size, near};
use crate::picture::scene::Scene;

/// How much of a straight stretch stays in sight on each side of a label.
const CLEAR: f64 = 10.0;
/// How far apart the places that are tried are, and how many are tried on each stretch.
const STEP: f64 = 16.0;
const TRIES: usize = 6;

/// Puts each label on its edge, at the first place where it covers nothing else or, failing that, the least.
pub(super) fn place(scene: &Scene, geometry: &mut Geometry) {
    let mut taken = geometry.boxes.clone();
    for (index, arrow) in scene.arrows.iter().enumerate() {
        let Some(size) = label_size(arrow) else { continue };
        let routes = &geometry.routes;
        let covered = |place: Rect| {
            let lines =
                routes.iter().flat_map(Route::segments).filter(|&line| near(place, line, 2.0)).count();
            lines + 4 * taken.iter().filter(|&&other| near(place, other, 2.0)).count()
        };
        // A label always covers one line: its own.
        let free = places(&routes[index], size).find(|&place| covered(place) <= 1);
        let label = free.or_else(|| places(&routes[index], size).min_by_key(|&place| covered(place)));
        geometry.routes[index].label = label;
        taken.extend(label);
    }
}

/// Places on the stretches that are long enough, from the start on. Then the middle of every stretch.
fn places(route: &Route, size: Size) -> impl Iterator<Item = Rect> {
    let stretches = route.points.windows(2).map(|ends| (ends[0], ends[1]));
    let along = stretches.clone().flat_map(move |(from, to)| {
        let (across, down) = (to.x - from.x, to.y - from.y);
        let length = across.abs().max(down.abs());
        let reach = CLEAR + if across.abs() > down.abs() { size.width / 2.0 } else { size.height / 2.0 };
        let distances = (0..TRIES).map(move |tried| reach + tried as f64 * STEP);
        distances.take_while(move |distance| distance + reach <= length).map(move |distance| {
            Point::new(from.x + across * distance / length, from.y + down * distance / length)
        })
    });
    let middles = stretches.map(|(from, to)| Rect::from_point(from).extend(to).center());
    along.chain(middles).map(move |middle| Rect::from_center(middle, size))
}
