//! The bounds that the search remembers.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::DefaultHashBuilder;

use super::compact::Compact;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::prefetch;
use crate::runtime::{Monitor, memory};
use crate::table::Scrambler;
use crate::value::Bounds;

/// A table of fixed size, which may be swapped for a larger one between searches.
pub(super) struct Transpositions<G: Game> {
    store: Store<G>,
    bucket_bits: u32,
    most_bytes: u64,
    scrambler: Scrambler,
    hasher: DefaultHashBuilder,
}

enum Store<G: Game> {
    Compact(Compact),
    /// Any state and any bounds. The first slot keeps what cost the most, and the second the newest.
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

impl<G: Game> Transpositions<G> {
    pub fn new(rules: Rules<'_, G>, most_bytes: u64, monitor: &Monitor) -> Result<Self, Error> {
        let most_bytes = most_bytes.min(monitor.spare_memory() / 2);
        let least_bits = Compact::least_bits(rules.bits());
        let mut table = Self {
            store: Store::General(Vec::new()),
            bucket_bits: 0,
            most_bytes,
            scrambler: Scrambler::thorough(rules.bits()),
            hasher: DefaultHashBuilder::default(),
        };
        if Rules::<G>::ENCODED
            && rules.bits() <= 64
            && Compact::BUCKET_BYTES << least_bits <= most_bytes
        {
            table.bucket_bits =
                FIRST_BITS.min(table.most_bits(Compact::BUCKET_BYTES)).max(least_bits);
            table.store = Store::Compact(Compact::new(table.bucket_bits, monitor)?);
        } else {
            table.generalise(monitor)?;
        }
        Ok(table)
    }

    fn most_bits(&self, bucket_bytes: u64) -> u32 {
        (self.most_bytes / bucket_bytes).max(2).ilog2()
    }

    /// Starts again, with a table for any bounds.
    pub fn generalise(&mut self, monitor: &Monitor) -> Result<(), Error> {
        self.store = Store::General(Vec::new());
        self.resize(FIRST_BITS.min(self.most_bits(size_of::<Mutex<Bucket<G>>>() as u64)), monitor)
    }

    /// After so many entries a larger table would pay. `None` if this is the largest.
    pub fn capacity(&self) -> Option<u64> {
        let slots = if matches!(self.store, Store::Compact(_)) { 4 } else { 1 };
        (self.bucket_bits < self.largest()).then_some(slots << self.bucket_bits)
    }

    fn largest(&self) -> u32 {
        self.most_bits(match self.store {
            Store::Compact(_) => Compact::BUCKET_BYTES,
            Store::General(_) => size_of::<Mutex<Bucket<G>>>() as u64,
        })
    }

    pub fn grow(&mut self, monitor: &Monitor) -> Result<(), Error> {
        self.resize((self.bucket_bits + 2).min(self.largest()), monitor)
    }

    fn resize(&mut self, bucket_bits: u32, monitor: &Monitor) -> Result<(), Error> {
        match &mut self.store {
            Store::Compact(compact) => {
                let larger = Compact::new(bucket_bits, monitor)?;
                compact.copy_to(&larger);
                (*compact, self.bucket_bits) = (larger, bucket_bits);
            }
            Store::General(buckets) => {
                monitor.reserve((size_of::<Mutex<Bucket<G>>>() as u64) << bucket_bits)?;
                let mut larger = Vec::new();
                memory::make_room(&mut larger, 1 << bucket_bits);
                larger.resize_with(1 << bucket_bits, Mutex::default);
                let old = std::mem::replace(buckets, larger);
                self.bucket_bits = bucket_bits;
                for slot in old
                    .into_iter()
                    .flat_map(|bucket| bucket.into_inner().unwrap_or_default())
                    .flatten()
                {
                    self.put(
                        self.hasher.hash_one(&slot.state),
                        &slot.state,
                        slot.bounds,
                        slot.effort,
                    );
                }
            }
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
    fn compact(&self) -> Option<&Compact> {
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

    /// `effort` is from 0 to 15. Tells whether this kind of table can hold such bounds.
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
