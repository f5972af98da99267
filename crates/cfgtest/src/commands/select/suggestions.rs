//! What to say of a name that stands for no function.

use std::collections::BTreeSet;

use cfgtest_report::printable;

const SUGGESTIONS: usize = 5;
/// The least likeness, from 0 to 1, of a name that is worth suggesting.
const LIKENESS: f64 = 0.6;

/// Says that `name` is none of `paths`, and which of them come near.
pub fn complaint<'a>(name: &str, paths: impl Iterator<Item = &'a str>) -> String {
    let last = |path: &str| path.rsplit("::").next().unwrap_or(path).to_lowercase();
    let wanted = last(name);
    let likeness = |path: &str| {
        let have = last(path);
        let floor = if have.contains(&wanted) { LIKENESS } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&have, &wanted).max(floor)
    };
    let distinct: BTreeSet<&str> = paths.collect();
    let mut near: Vec<_> = (distinct.into_iter().map(|path| (likeness(path), path)))
        .filter(|(likeness, _)| *likeness >= LIKENESS)
        .map(|(likeness, path)| ((likeness, strsim::sorensen_dice(path, name)), path))
        .collect();
    near.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let near: Vec<_> =
        near.iter().take(SUGGESTIONS).map(|(_, path)| format!("`{}`", printable(path))).collect();
    let help = match near.as_slice() {
        [] => "run cfgtest without --fn to list the functions".to_owned(),
        [one] => format!("did you mean {one}?"),
        several => format!("did you mean one of {}?", several.join(", ")),
    };
    format!("no function is named `{}`\n  help: {help}", printable(name))
}
