//! The transposition table: bounds on the states that have been searched.
//!
//! Source: Greenblatt, Eastlake and Crocker (1967). The general table has the two-level replacement scheme
//! of Breuker, Uiterwijk and van den Herik (1994). The compact one replaces the smallest subtree of four.
//! Cost: one cache miss a probe. The table grows with the work, up to a limit.
//!
//! An entry holds its whole state or its whole code, so there are no hash collisions.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::DefaultHashBuilder;

use super::compact_table::CompactTable;
use crate::collections::Scrambler;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::prefetch;
use crate::runtime::{Monitor, Workers, lock};
use crate::value::Bounds;

/// A table of fixed size, which may be swapped for a larger one between searches.
pub(super) struct TranspositionTable<G: Game> {
    store: Store<G>,
    bucket_bits: u32,
    max_bytes: u64,
    /// The bucket bits of the smallest compact table, if one is to replace the general table later.
    compact_bits: Option<u32>,
    scrambler: Scrambler,
    hasher: DefaultHashBuilder,
}

enum Store<G: Game> {
    Compact(CompactTable),
    /// Any state and any bounds. The first slot keeps the entry with the largest subtree, and the second the newest.
    General(Vec<Mutex<Bucket<G>>>),
}

type Bucket<G> = [Option<Slot<G>>; 2];

struct Slot<G: Game> {
    state: G::State,
    bounds: Bounds<G::Payoff>,
    effort: u8,
}

/// A table starts small, so that an easy position costs nothing and stays in the cache.
const FIRST_BITS: u32 = 12;
/// A wide code needs a compact table of up to 512 MB. Where that has more bucket bits than this, the
/// search begins with the general table, and switches once that would be about as large.
const MAX_FIRST_COMPACT_BITS: u32 = 16;

impl<G: Game> TranspositionTable<G> {
    /// Of the general table.
    const BUCKET_BYTES: u64 = size_of::<Mutex<Bucket<G>>>() as u64;

    pub fn new(rules: Rules<'_, G>, max_bytes: u64, monitor: &Monitor) -> Result<Self, Error> {
        let max_bytes = max_bytes.min(monitor.spare_memory() / 2);
        let min_bits = CompactTable::min_bits(rules.bits());
        let mut table = Self {
            store: Store::General(Vec::new()),
            bucket_bits: 0,
            max_bytes,
            compact_bits: None,
            scrambler: Scrambler::fully_mixed(rules.bits()),
            hasher: DefaultHashBuilder::default(),
        };
        let fits = rules.facts().encoded
            && rules.bits() <= 64
            && CompactTable::BUCKET_BYTES << min_bits <= max_bytes;
        if fits && min_bits <= MAX_FIRST_COMPACT_BITS {
            table.bucket_bits =
                FIRST_BITS.min(table.max_bits(CompactTable::BUCKET_BYTES)).max(min_bits);
            table.store = Store::Compact(CompactTable::new(table.bucket_bits, monitor)?);
        } else {
            table.generalise(monitor)?;
            table.compact_bits = fits.then_some(min_bits);
        }
        Ok(table)
    }

    fn max_bits(&self, bucket_bytes: u64) -> u32 {
        (self.max_bytes / bucket_bytes).max(2).ilog2()
    }

    /// Replaces the store with an empty general table: at first, or when a bound does not fit a compact slot.
    pub fn generalise(&mut self, monitor: &Monitor) -> Result<(), Error> {
        self.store = Store::General(Vec::new());
        self.resize_general(FIRST_BITS.min(self.largest()), monitor)
    }

    /// The table should grow after this many entries. `None` if this is the largest.
    pub fn capacity(&self) -> Option<u64> {
        let slots = if matches!(self.store, Store::Compact(_)) { 4 } else { 1 };
        (self.bucket_bits < self.largest() || self.compact_bits.is_some())
            .then_some(slots << self.bucket_bits)
    }

    fn largest(&self) -> u32 {
        self.max_bits(match self.store {
            Store::Compact(_) => CompactTable::BUCKET_BYTES,
            Store::General(_) => Self::BUCKET_BYTES,
        })
    }

    pub fn grow(
        &mut self,
        rules: Rules<'_, G>,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<(), Error> {
        let next_bytes = Self::BUCKET_BYTES << (self.bucket_bits + 2);
        let is_due = |bits: &mut u32| 2 * next_bytes >= CompactTable::BUCKET_BYTES << *bits;
        let bucket_bits = (self.bucket_bits + 2).min(self.largest());
        match (self.compact_bits.take_if(is_due), &mut self.store) {
            (Some(bits), _) if const { Rules::<G>::ENCODED } => {
                self.switch_to_compact(rules, bits, monitor)
            }
            (_, Store::General(_)) => self.resize_general(bucket_bits, monitor),
            (_, Store::Compact(compact)) => {
                let larger = CompactTable::new(bucket_bits, monitor)?;
                compact.copy_to(&larger, monitor, workers)?;
                (*compact, self.bucket_bits) = (larger, bucket_bits);
                Ok(())
            }
        }
    }

    /// Entries that a compact slot cannot hold are dropped, which only costs time.
    fn switch_to_compact(
        &mut self,
        rules: Rules<'_, G>,
        bucket_bits: u32,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let compact = CompactTable::new(bucket_bits, monitor)?;
        for_each_slot(self.buckets(), &mut |slot| {
            if let Some(key) = self.scrambler.short_key(rules, &slot.state) {
                compact.put(key, slot.bounds, slot.effort);
            }
        });
        (self.store, self.bucket_bits) = (Store::Compact(compact), bucket_bits);
        Ok(())
    }

    fn resize_general(&mut self, bucket_bits: u32, monitor: &Monitor) -> Result<(), Error> {
        monitor.reserve(Self::BUCKET_BYTES << bucket_bits)?;
        let mut larger = Vec::new();
        monitor.make_room(&mut larger, 1 << bucket_bits)?;
        larger.resize_with(1 << bucket_bits, Mutex::default);
        self.bucket_bits = bucket_bits;
        if let Store::General(old) = std::mem::replace(&mut self.store, Store::General(larger)) {
            for_each_slot(&old, &mut |Slot { state, bounds, effort }| {
                self.put(self.hasher.hash_one(state), state, *bounds, *effort);
            });
        }
        Ok(())
    }

    /// The key of a canonical state. `None` if its code has too many bits.
    #[inline(always)]
    pub fn key(&self, rules: Rules<'_, G>, state: &G::State) -> Option<u64> {
        match self.compact() {
            Some(_) => self.scrambler.short_key(rules, state),
            None => Some(self.hasher.hash_one(state)),
        }
    }

    #[inline(always)]
    fn compact(&self) -> Option<&CompactTable> {
        match &self.store {
            Store::Compact(compact) if Rules::<G>::ENCODED => Some(compact),
            _ => None,
        }
    }

    #[inline(always)]
    fn buckets(&self) -> &[Mutex<Bucket<G>>] {
        if let Store::General(buckets) = &self.store { buckets } else { &[] }
    }

    #[inline(always)]
    fn lock(&self, key: u64) -> MutexGuard<'_, Bucket<G>> {
        self.buckets()[(key >> (64 - self.bucket_bits)) as usize]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        match self.compact() {
            Some(compact) => compact.prefetch(key),
            None => prefetch(self.buckets(), (key >> (64 - self.bucket_bits)) as usize),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: u64, state: &G::State) -> Bounds<G::Payoff> {
        match self.compact() {
            Some(compact) => compact.get(key),
            None => self
                .lock(key)
                .iter()
                .flatten()
                .find(|slot| slot.state == *state)
                .map_or(Bounds::ANY, |slot| slot.bounds),
        }
    }

    /// `effort`, from 0 to 15, grows with the logarithm of the subtree's size. Tells whether this kind of table can hold such bounds.
    #[inline(always)]
    pub fn put(&self, key: u64, state: &G::State, bounds: Bounds<G::Payoff>, effort: u8) -> bool {
        if let Some(compact) = self.compact() {
            return compact.put(key, bounds, effort);
        }
        let mut bucket = self.lock(key);
        if let Some(own) = bucket.iter_mut().flatten().find(|slot| slot.state == *state) {
            (own.bounds, own.effort) = (own.bounds.and(bounds), own.effort.max(effort));
        } else {
            bucket[1] = Some(Slot { state: state.clone(), bounds, effort });
            if bucket[0].as_ref().is_none_or(|first| first.effort <= effort) {
                bucket.swap(0, 1);
            }
        }
        true
    }
}

fn for_each_slot<G: Game>(buckets: &[Mutex<Bucket<G>>], visit: &mut dyn FnMut(&Slot<G>)) {
    for bucket in buckets {
        lock(bucket).iter().flatten().for_each(&mut *visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;
    use crate::{Encoded, Facts, Outcome, Step};

    /// A game with no moves, whose codes have this many bits.
    struct Wide(u32);

    impl Game for Wide {
        type State = u64;
        type Move = ();
        type Payoff = Outcome;

        const FACTS: Facts<Self> = Facts::new().encoded();

        fn start(&self) -> u64 {
            0
        }
        fn payoff(&self, _: &u64) -> Option<Outcome> {
            None
        }
        fn moves(&self, _: &u64) -> impl IntoIterator<Item = ()> {
            []
        }
        fn play(&self, &state: &u64, (): &()) -> Step<Self> {
            Step::to(state)
        }
    }

    impl Encoded for Wide {
        fn bits(&self) -> u32 {
            self.0
        }
        fn encode(&self, &state: &u64, code: &mut [u64]) {
            code[0] = state;
        }
        fn decode(&self, code: &[u64]) -> u64 {
            code[0]
        }
    }

    #[test]
    fn a_wide_code_starts_with_a_small_table_and_keeps_its_entries_as_that_grows() {
        let monitor = Monitor::new(Limits::default());
        let widest =
            TranspositionTable::new(Rules::new(&Wide(64), false), 1 << 31, &monitor).unwrap();
        assert!(widest.compact().is_none() && size_of_val(widest.buckets()) < 1 << 20);

        let rules = Rules::new(&Wide(58), false);
        let mut table = TranspositionTable::new(rules, 1 << 31, &monitor).unwrap();
        table.put(table.key(rules, &7).unwrap(), &7, Bounds::win_in(5), 0);
        while table.compact().is_none() {
            table.grow(rules, &monitor, &Workers::new(None)).unwrap();
        }
        assert_eq!(table.get(table.key(rules, &7).unwrap(), &7), Bounds::win_in(5));
    }
}
