//! Where the labels of edges go. A label says which side of a test its edge is, so it belongs near that test.

use graphlay::{Point, Rect, Size};

use super::{Geometry, Route, label_size, near};
use crate::picture::scene::Scene;

/// How much of a straight stretch stays in sight on each side of a label.
const CLEAR: f64 = 10.0;
/// How far apart the places that are tried are, and how many are tried on each stretch.
const STEP: f64 = 16.0;
const TRIES: usize = 6;

/// Puts each label at the first place by its edge where it covers nothing else or, failing that, the least.
pub(super) fn place(scene: &Scene, geometry: &mut Geometry) {
    let mut taken = geometry.boxes.clone();
    for (index, arrow) in scene.arrows.iter().enumerate() {
        let Some(size) = label_size(arrow) else { continue };
        let (before, rest) = geometry.routes.split_at(index);
        let covered = |place: &Rect| {
            let touches = |other: &Rect| near(*place, *other, 2.0);
            let lines = before.iter().chain(&rest[1..]).flat_map(Route::segments).filter(touches).count();
            lines + 4 * taken.iter().copied().filter(touches).count()
        };
        let places = places(&rest[0], size);
        let label = places.clone().find(|place| covered(place) == 0).or_else(|| places.min_by_key(covered));
        geometry.routes[index].label = label;
        taken.extend(label);
    }
}

/// For each straight stretch in turn: places on it, if it is long enough, then one on each side of it.
fn places(route: &Route, size: Size) -> impl Iterator<Item = Rect> + Clone {
    let middles = route.points.windows(2).flat_map(move |ends| {
        let (across, down) = (ends[1].x - ends[0].x, ends[1].y - ends[0].y);
        let length = across.abs().max(down.abs()).max(1.0);
        let at = move |share: f64| Point::new(ends[0].x + across * share, ends[0].y + down * share);
        let (reach, aside) = if across.abs() > down.abs() {
            (CLEAR + size.width / 2.0, Point::new(0.0, size.height / 2.0 + 2.0))
        } else {
            (CLEAR + size.height / 2.0, Point::new(size.width / 2.0 + 3.0, 0.0))
        };
        let distances = (0..TRIES).map(move |tried| reach + tried as f64 * STEP);
        let on = distances.take_while(move |far| far + reach <= length).map(move |far| at(far / length));
        let middle = at(f64::min(0.5, reach / length));
        let beside = [-1.0, 1.0].map(|side| Point::new(middle.x + side * aside.x, middle.y + side * aside.y));
        // A label beside a stretch much shorter than itself would lie over the next one.
        on.chain(beside.into_iter().filter(move |_| length >= reach))
    });
    // The last resort, which every edge has.
    middles.chain(route.points.get(1).copied()).map(move |middle| Rect::from_center(middle, size))
}
