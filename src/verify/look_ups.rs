//! Looking up many states of a table on disk in the order of its file, so that each block is read once for all of them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::{SmallVec, smallvec};

use crate::checkpoint::Kind;
use crate::collections::{Scrambler, find_key};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Child};
use crate::solution::AnySolution;
use crate::table::{Entries, encode, mark};
use crate::value::AnyEntry;

/// The states are taken in about this many ranges, each of so few blocks that the table's cache holds them.
const RANGES: usize = 512;

/// A state's layer, and then its key or its index.
type Place = SmallVec<[u64; 4]>;

/// The entries of some states and of their children.
#[derive(Default)]
pub struct LookUps {
    /// `None` where the table is in the order of the index.
    keys: Option<Scrambler>,
    /// Sorted and distinct.
    places: Vec<u64>,
    /// For each place, a mark and a score.
    entries: Vec<[AtomicU64; 2]>,
}

impl LookUps {
    /// Lists what is to be looked up.
    pub fn new(solution: &AnySolution, states: &[(AnyState, AnyEntry)]) -> Self {
        let (rules, is_keyed) =
            (solution.rules(), solution.table.file_order() == Some(Kind::Keyed));
        let mut list =
            Self { keys: is_keyed.then(|| Scrambler::new(rules.bits())), ..Self::default() };
        let mut places = Vec::new();
        for (state, _) in states.iter().filter(|(state, _)| rules.payoff(state).is_none()) {
            places.extend(list.place(rules, state));
            rules.for_each_child(state, rules.symmetry, &mut |Child { step, payoff, .. }| {
                places.extend(payoff.is_none().then(|| list.place(rules, &step.state)).flatten());
            });
        }
        places.sort_unstable();
        places.dedup();
        list.entries.resize_with(places.len(), Default::default);
        list.places = Vec::with_capacity(places.len() * list.width());
        places.iter().for_each(|place| list.places.extend(place));
        list
    }

    fn width(&self) -> usize {
        1 + self.keys.map_or(1, |keys| keys.words)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.places[..]) + size_of_val(&self.entries[..])
    }

    fn place(&self, rules: AnyRules<'_>, state: &AnyState) -> Option<Place> {
        let Some(keys) = self.keys else {
            return rules.locate(state).map(|(layer, index)| smallvec![layer as u64, index as u64]);
        };
        let mut place = keys.key(rules, state)?;
        place.insert(0, rules.layer(state) as u64);
        Some(place)
    }

    /// The layer and the head of a place.
    fn start(&self, at: usize) -> [u64; 2] {
        [0, 1].map(|word| self.places[at * self.width() + word])
    }

    /// How many places lie before this layer and head.
    fn before(&self, start: [u64; 2]) -> usize {
        let mut range = 0..self.entries.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if self.start(middle) < start {
                middle + 1..range.end
            } else {
                range.start..middle
            };
        }
        range.start
    }

    /// Looks up all that these have listed.
    pub fn make(solution: &AnySolution, all: &[Self]) -> Result<(), Error> {
        let (rules, mut starts) = (solution.rules(), vec![[0; 2], [u64::MAX; 2]]);
        let step = (all.iter().map(|list| list.entries.len()).sum::<usize>() / RANGES / 16).max(1);
        for (number, list) in all.iter().enumerate() {
            starts.extend(
                (number.wrapping_mul(7919) % step..list.entries.len())
                    .step_by(step)
                    .map(|at| list.start(at)),
            );
        }
        starts.sort_unstable();
        let cuts = Vec::from_iter(starts.iter().step_by(16).chain(starts.last()));
        solution.workers.map(cuts.windows(2), &|ends| {
            for list in all {
                for at in list.before(*ends[0])..list.before(*ends[1]) {
                    let place = &list.places[at * list.width()..][..list.width()];
                    let state = match list.keys {
                        Some(keys) => Some(keys.state(rules, &place[1..])),
                        None => rules.stored_state(place[0] as usize, place[1] as usize),
                    };
                    // A state that does not come back from its place is left to a look-up of its own.
                    let state = state.filter(|state| {
                        list.place(rules, state).is_some_and(|own| own[..] == *place)
                    });
                    let entry =
                        state.map(|state| solution.table.get(rules, &state)).transpose()?.flatten();
                    let (mark, score) =
                        entry.map_or((mark::ABSENT, 0), |entry| encode(rules.info.kind, entry));
                    list.entries[at]
                        .iter()
                        .zip([mark, score])
                        .for_each(|(word, number)| word.store(number, Relaxed));
                }
            }
            solution.monitor.poll()
        })?;
        Ok(())
    }

    /// `None` unless it has been looked up, and was found.
    pub fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Option<AnyEntry> {
        let place = self.entries.first().and_then(|_| self.place(rules, state))?;
        let [mark, score] =
            self.entries[find_key(&self.places, &place)?].each_ref().map(|word| word.load(Relaxed));
        (mark != mark::ABSENT).then(|| Entries::decode_one(rules.info.kind, mark, score))
    }
}
