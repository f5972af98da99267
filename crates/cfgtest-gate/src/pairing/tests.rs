//! Random histories, in which the true pairs are known, and the cases that they do not reach.

use fastrand::Rng;

use super::*;

fn body(random: &mut Rng) -> Vec<String> {
    (0..random.usize(60..200)).map(|_| format!("w{}", random.u32(..5000))).collect()
}

fn paired(old: &[Record], new: &[Record]) -> Vec<Option<usize>> {
    pair(&old.iter().collect::<Vec<_>>(), &new.iter().collect::<Vec<_>>())
}

#[test]
fn edited_moved_renamed_and_shuffled_functions_find_their_past() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let (mut old, mut new) = (Vec::new(), Vec::new());
        for at in 0..30 {
            // Few names, so that most functions have namesakes.
            let (mut file, mut path) = (format!("{}.rs", at % 3), format!("T<A>::f{}", at % 5));
            let mut words = body(&mut random);
            old.push(Record::sample(&file, &path, 20, &words.join(" ")));
            for _ in 0..random.usize(..3) {
                words.insert(random.usize(..words.len()), "edit".to_owned());
            }
            // Namesakes change together: to drop one and add another would be a rewrite in place.
            match (at % 15 + seed) % 5 {
                0 => file.insert_str(0, "moved/"),
                1 => path = path.replace("<A>", "<'a, B>"),
                2 => path.push_str("_renamed"),
                _ => {}
            }
            new.push((Record::sample(&file, &path, random.u32(20..23), &words.join(" ")), Some(at as usize)));
        }
        new.push((Record::sample("0.rs", "fresh", 20, &body(&mut random).join(" ")), None));
        random.shuffle(&mut new);
        let (new, truth): (Vec<_>, Vec<_>) = new.into_iter().unzip();
        assert_eq!(paired(&old, &new), truth, "seed {seed}");
    }
}

#[test]
fn a_namesake_elsewhere_with_another_body_is_a_stranger() {
    let mut random = Rng::with_seed(1);
    let old = [Record::sample("a.rs", "run", 30, &body(&mut random).join(" "))];
    let new = [Record::sample("b.rs", "run", 20, &body(&mut random).join(" "))];
    assert_eq!(paired(&old, &new), [None]);
}

#[test]
fn a_part_inherits_only_if_it_is_called_and_the_giver_has_lost_it() {
    let words = body(&mut Rng::with_seed(1)).join(" ");
    let old = [Record::sample("a.rs", "f", 20, &words)];
    let with = |complexity, body: &str| {
        paired(
            &old,
            &[Record::sample("a.rs", "f", complexity, body), Record::sample("a.rs", "g", 19, &words)],
        )
    };
    assert_eq!(with(2, "g()"), [Some(0), Some(0)]);
    assert_eq!(with(2, "h()"), [Some(0), None]);
    assert_eq!(with(19, "g()"), [Some(0), None]);
}

#[test]
fn a_wrapper_that_takes_in_its_callee_takes_its_past() {
    let words = body(&mut Rng::with_seed(1)).join(" ");
    // With the very same body it would count as renamed, called or not.
    let new = [Record::sample("a.rs", "f", 19, &words)];
    let from =
        |body| paired(&[Record::sample("a.rs", "f", 1, body), Record::sample("a.rs", "g", 20, &words)], &new);
    assert_eq!(from("g()"), [Some(1)]);
    assert_eq!(from("h()"), [Some(0)]);
}

#[test]
fn too_many_namesakes_to_compare_still_all_pair() {
    let mut random = Rng::with_seed(1);
    let mut all = |file, word| {
        let body = |_| format!("{word} {} {}", random.u8(..), random.u8(..));
        (0..1100).map(body).map(|body| Record::sample(file, "f", 20, &body)).collect::<Vec<_>>()
    };
    let (old, edited) = (all("a.rs", "old"), all("a.rs", "new"));
    let moved: Vec<_> =
        old.iter().rev().map(|old| Record { file: "b.rs".to_owned(), ..old.clone() }).collect();
    for new in [edited, moved] {
        assert!(paired(&old, &new).iter().all(Option::is_some));
    }
}
