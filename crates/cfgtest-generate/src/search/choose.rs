//! From the pool to the cases that become tests: shrunk, steady and none of them redundant.

use std::collections::BTreeSet;

use cfgtest_graph::Requirement;
use cfgtest_search::{Seen, Value};

use super::bench::{Bench, Stop};
use super::gaps::{Calls, Gap, Gaps, What};
use super::pool::{Pool, is_essential};
use crate::call::Callable;
use crate::write::body;

/// The most calls that go into shrinking one input.
pub const SHRINKS: usize = 2_500;
/// Each case is called in this many processes, this often in each, to see what varies.
const WITNESSES: u32 = 3;
const REPEATS: usize = 8;

/// An input that deserves a test.
pub struct Case {
    pub input: Value,
    /// The statements of the test.
    pub body: Vec<String>,
    /// What was the same about its result on every call.
    pub result: Option<Seen>,
    pub calls: Calls,
    /// The requirement that it was shrunk for, with the index of its subject.
    pub purpose: Option<(usize, Requirement)>,
    gaps: BTreeSet<Gap>,
}

pub struct Chosen {
    pub cases: Vec<Case>,
    pub notes: Vec<String>,
}

pub fn choose(
    bench: &Bench,
    callable: &Callable,
    gaps: &Gaps,
    pool: &Pool,
    most_tests: usize,
) -> Result<Chosen, Stop> {
    // An input for a gap that is hard to reach meets many others on its way.
    let mut wanted: Vec<_> = pool.best.iter().collect();
    wanted.sort_by(|(a, one), (b, other)| {
        a.rank.cmp(&b.rank).then(other.weight.0.cmp(&one.weight.0)).then(b.cmp(a))
    });
    let (mut cases, mut met, mut is_cut) = (Vec::new(), BTreeSet::new(), false);
    for (gap, sample) in wanted {
        let is_optional = !is_essential(gaps.criteria[gap.rank]);
        if met.contains(gap) || (is_cut && is_optional) {
            continue;
        }
        if cases.len() >= most_tests && is_optional {
            cases = without_redundant(gaps, cases);
            is_cut = cases.len() >= most_tests;
            if is_cut {
                continue;
            }
        }
        if let Some(case) = shrunk(bench, gaps, gap, &sample.input)? {
            met.extend(case.gaps.iter().cloned());
            cases.push(case);
        }
    }
    let mut objections = BTreeSet::new();
    let steady = observe(bench, callable, gaps, cases, &mut objections)?;
    let mut notes: Vec<_> =
        objections.iter().map(|why| format!("Some inputs get no test, as they {why}.")).collect();
    notes.extend(
        is_cut.then(|| format!("More tests were found than {most_tests}; `--max-tests` sets that limit.")),
    );
    let mut cases = without_redundant(gaps, steady);
    cases.sort_by(|a, b| {
        bench.weight(&a.input).partial_cmp(&bench.weight(&b.input)).unwrap_or(std::cmp::Ordering::Equal)
    });
    Ok(Chosen { cases, notes })
}

fn shrunk(bench: &Bench, gaps: &Gaps, gap: &Gap, input: &Value) -> Result<Option<Case>, Stop> {
    let met_by = |input: &Value| -> Result<Option<(BTreeSet<Gap>, Calls)>, Stop> {
        let calls = bench.returned(input, false)?.map(|run| bench.decode(&run));
        Ok(calls.map(|calls| (gaps.met_by(&calls), calls)).filter(|(met, _)| met.contains(gap)))
    };
    let input = bench.shrink(input.clone(), SHRINKS, |input| Ok(met_by(input)?.is_some()))?;
    let purpose = match gap.what {
        What::Listed(at) => Some((gap.subject, gaps.missed[gap.subject].requirement(at).clone())),
        _ => None,
    };
    Ok(met_by(&input)?.map(|(gaps, calls)| Case {
        input,
        body: Vec::new(),
        result: None,
        calls,
        purpose,
        gaps,
    }))
}

/// Calls each case many times, and keeps those that always return and that leave something to assert.
fn observe(
    bench: &Bench,
    callable: &Callable,
    gaps: &Gaps,
    mut cases: Vec<Case>,
    objections: &mut BTreeSet<String>,
) -> Result<Vec<Case>, Stop> {
    // `None` once a call has failed to return.
    let mut common: Vec<Option<Option<Vec<Seen>>>> = vec![Some(None); cases.len()];
    for guise in 0..WITNESSES {
        let witness = bench.witness(guise);
        // Tests run in any order, so each process starts with another case.
        let order =
            (0..cases.len() * REPEATS).map(|turn| if guise % 2 == 0 { turn } else { usize::MAX - turn });
        for at in order.map(|turn| turn % common.len()).collect::<Vec<_>>() {
            let Some(so_far) = common[at].take() else { continue };
            let Some(run) = witness.returned(&cases[at].input, true)? else {
                objections.insert("do not return every time".into());
                continue;
            };
            if let Some(objection) = witness.objection(&cases[at].input, &run)? {
                objections.insert(objection);
                continue;
            }
            let case = &mut cases[at];
            case.calls = witness.decode(&run);
            case.gaps = &case.gaps & &gaps.met_by(&case.calls);
            let both = |seen: Vec<Seen>| seen.iter().zip(&run.seen).map(|(a, b)| a.common(b)).collect();
            common[at] = Some(Some(so_far.map_or(run.seen.clone(), both)));
        }
    }
    let finished = |(case, seen): (Case, Option<Option<Vec<Seen>>>)| {
        let seen = seen.flatten()?;
        let Some(body) = body(callable, &case.input, &seen).filter(|_| !case.gaps.is_empty()) else {
            objections.insert("give no result, or one that cannot be seen or that varies".into());
            return None;
        };
        Some(Case { body, result: seen.into_iter().next(), ..case })
    };
    Ok(cases.into_iter().zip(common).filter_map(finished).collect())
}

/// Drops each case without which the others meet as much.
fn without_redundant(gaps: &Gaps, mut cases: Vec<Case>) -> Vec<Case> {
    let jointly_missed = gaps.jointly_missed(cases.iter().map(|case| &case.calls));
    for at in (0..cases.len()).rev() {
        let others = || cases[..at].iter().chain(&cases[at + 1..]);
        let mut listed = cases[at].gaps.iter().filter(|gap| matches!(gap.what, What::Listed(_)));
        if listed.all(|gap| others().any(|other| other.gaps.contains(gap)))
            && gaps.jointly_missed(others().map(|case| &case.calls)) == jointly_missed
        {
            cases.remove(at);
        }
    }
    cases
}
