//! Reads what the runtime wrote, and turns it into observations.

use std::io::{BufRead, BufReader, Read};

use cfgtest_runtime::{Record, RecordKind};
use cfgtest_syntax::Function;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::probe::Plan;
use crate::{Error, Observations};

/// Each process has limits of its own. These hold for one function over all processes, in probes.
const STRETCH_PROBES: usize = 3_000_000;
const CALL_PROBES: usize = 3_000_000;

/// The records of each function that was called, by its key.
pub(crate) fn read(file: impl Read) -> Result<FxHashMap<u64, Recorded>, Error> {
    let mut functions: FxHashMap<u64, Recorded> = FxHashMap::default();
    let mut owners: FxHashMap<u64, u64> = FxHashMap::default();
    let mut file = BufReader::new(file);
    let mut bytes = [0; Record::SIZE];
    while !file.fill_buf()?.is_empty() {
        file.read_exact(&mut bytes).map_err(|_| Error::DamagedRecords)?;
        let record = Record::from_bytes(&bytes);
        let key = match record.kind {
            RecordKind::Entry => record.to,
            RecordKind::WindowsCut | RecordKind::TracesCut => {
                *owners.get(&record.to).ok_or(Error::DamagedRecords)?
            }
            RecordKind::Window(_) | RecordKind::Trace => {
                *owners.get(&record.from).ok_or(Error::DamagedRecords)?
            }
        };
        owners.insert(record.to, key);
        functions
            .entry(key)
            .or_insert_with(|| Recorded::new(key))
            .add(record)
            .ok_or(Error::DamagedRecords)?;
    }
    Ok(functions)
}

/// All that was recorded of one function.
pub(crate) struct Recorded {
    windows: Tree,
    /// Each step that cut its window short, as that window and a probe.
    cutting_steps: FxHashSet<(u32, u32)>,
    traces: Tree,
    windows_cut: bool,
    traces_cut: bool,
}

/// Lists of probes that share their beginnings.
struct Tree {
    links: Vec<Link>,
    by_id: FxHashMap<u64, u32>,
}

/// The last `length` probes on the way through `before`.
#[derive(Clone, Copy)]
struct Link {
    before: u32,
    probe: u32,
    length: u32,
    /// Another list holds all of this one.
    is_continued: bool,
}

impl Recorded {
    fn new(key: u64) -> Self {
        let (windows, traces) = (Tree::new(key), Tree::new(key));
        Self { windows, cutting_steps: FxHashSet::default(), traces, windows_cut: false, traces_cut: false }
    }

    fn add(&mut self, record: Record) -> Option<()> {
        match record.kind {
            RecordKind::Entry => {}
            RecordKind::WindowsCut => self.windows_cut = true,
            RecordKind::TracesCut => self.traces_cut = true,
            RecordKind::Trace => _ = self.traces.extend(record, u32::MAX)?,
            RecordKind::Window(length) => {
                let from = self.windows.extend(record, length)?;
                if length <= self.windows.links[from as usize].length {
                    self.cutting_steps.insert((from, record.probe));
                }
            }
        }
        Some(())
    }

    /// `whole_calls` says that windows or traces, if none are cut, show each call from its start to its end.
    pub fn observations(
        &self,
        function: &Function,
        plan: &Plan,
        whole_calls: bool,
    ) -> Result<Observations, Error> {
        let cut_probes = self.cutting_steps.iter().map(|&(_, probe)| probe);
        let mut probes =
            self.windows.links.iter().chain(&self.traces.links).map(|link| link.probe).chain(cut_probes);
        if probes.any(|probe| probe as usize >= plan.codes().len()) {
            return Err(Error::DamagedRecords);
        }
        let mut seen = Observations { lacks_stretches: self.windows_cut, ..Observations::default() };
        self.add_stretches(function, plan, &mut seen);
        seen.lacks_calls =
            !whole_calls || self.traces_cut || seen.lacks_stretches && self.traces.links.len() == 1;
        let mut budget = CALL_PROBES;
        for end in self.traces.ends().filter(|&end| end > 0) {
            let Some(left) = budget.checked_sub(self.traces.links[end as usize].length as usize) else {
                seen.lacks_calls = true;
                break;
            };
            budget = left;
            seen.add_call(plan.decode(function, &self.traces.probes(end)));
        }
        Ok(seen)
    }

    fn add_stretches(&self, function: &Function, plan: &Plan, seen: &mut Observations) {
        let ends = self.windows.ends().map(|window| (window, None));
        let steps = self.cutting_steps.iter().map(|&(window, probe)| (window, Some(probe)));
        let mut budget = STRETCH_PROBES;
        for (window, last) in ends.chain(steps) {
            let mut probes = self.windows.probes(window);
            probes.extend(last);
            if let Some(left) = budget.checked_sub(probes.len()) {
                budget = left;
                seen.add_stretch(plan.decode(function, &probes));
            } else {
                seen.lacks_stretches = true;
                break;
            }
        }
        if seen.lacks_stretches {
            let links = &self.windows.links;
            let steps = links[1..]
                .iter()
                .map(|link| (link.before, link.probe))
                .chain(self.cutting_steps.iter().copied());
            let pairs: FxHashSet<[u32; 2]> =
                steps.map(|(window, probe)| [links[window as usize].probe, probe]).collect();
            pairs.iter().for_each(|pair| seen.add_stretch(plan.decode(function, pair)));
        }
    }
}

impl Tree {
    fn new(key: u64) -> Self {
        let entry = Link { before: 0, probe: 0, length: 1, is_continued: false };
        Self { links: vec![entry], by_id: FxHashMap::from_iter([(key, 0)]) }
    }

    /// Adds the list that `record` makes, of at most `longest` probes. Gives the one that it extends.
    fn extend(&mut self, record: Record, longest: u32) -> Option<u32> {
        let before = *self.by_id.get(&record.from)?;
        let link = &mut self.links[before as usize];
        link.is_continued = true;
        let length = longest.min(link.length + 1);
        self.by_id.entry(record.to).or_insert_with(|| {
            self.links.push(Link { before, probe: record.probe, length, is_continued: false });
            self.links.len() as u32 - 1
        });
        Some(before)
    }

    fn ends(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.links).filter(|(_, link)| !link.is_continued).map(|(index, _)| index)
    }

    fn probes(&self, end: u32) -> Vec<u32> {
        let last = self.links[end as usize];
        let back = std::iter::successors(Some(last), |link| Some(self.links[link.before as usize]));
        let mut probes: Vec<u32> = back.take(last.length as usize).map(|link| link.probe).collect();
        probes.reverse();
        probes
    }
}
