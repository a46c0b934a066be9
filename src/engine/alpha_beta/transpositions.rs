//! The bounds that the search remembers.

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::DefaultHashBuilder;

use super::compact::Compact;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::prefetch;
use crate::table::Scrambler;
use crate::value::Bounds;

/// A table of fixed size, which may be swapped for a larger one between searches.
pub(super) struct Transpositions<G: Game> {
    store: Store<G>,
    bucket_bits: u32,
    most_bytes: u64,
    /// The bucket bits of the smallest compact table, while a switch to one is still to come.
    compact_bits: Option<u32>,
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
/// A wide code needs a compact table of up to 512 MB. Where that has more bucket bits than this, the
/// search begins with the general table, and switches once that would be about as large.
const MAX_FIRST_COMPACT_BITS: u32 = 16;

impl<G: Game> Transpositions<G> {
    pub fn new(rules: Rules<'_, G>, most_bytes: u64, monitor: &Monitor) -> Result<Self, Error> {
        let most_bytes = most_bytes.min(monitor.spare_memory() / 2);
        let least_bits = Compact::least_bits(rules.bits());
        let mut table = Self {
            store: Store::General(Vec::new()),
            bucket_bits: 0,
            most_bytes,
            compact_bits: None,
            scrambler: Scrambler::thorough(rules.bits()),
            hasher: DefaultHashBuilder::default(),
        };
        let fits = Rules::<G>::ENCODED
            && rules.bits() <= 64
            && Compact::BUCKET_BYTES << least_bits <= most_bytes;
        if fits && least_bits <= MAX_FIRST_COMPACT_BITS {
            table.bucket_bits =
                FIRST_BITS.min(table.most_bits(Compact::BUCKET_BYTES)).max(least_bits);
            table.store = Store::Compact(Compact::new(table.bucket_bits, monitor)?);
        } else {
            table.generalise(monitor)?;
            table.compact_bits = fits.then_some(least_bits);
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
        (self.bucket_bits < self.largest() || self.compact_bits.is_some())
            .then_some(slots << self.bucket_bits)
    }

    fn largest(&self) -> u32 {
        self.most_bits(match self.store {
            Store::Compact(_) => Compact::BUCKET_BYTES,
            Store::General(_) => size_of::<Mutex<Bucket<G>>>() as u64,
        })
    }

    pub fn grow(&mut self, rules: Rules<'_, G>, monitor: &Monitor) -> Result<(), Error> {
        let next_bytes = (size_of::<Mutex<Bucket<G>>>() as u64) << (self.bucket_bits + 2);
        match self.compact_bits.take_if(|bits| 2 * next_bytes >= Compact::BUCKET_BYTES << *bits) {
            Some(bits) => self.switch_to_compact(rules, bits, monitor),
            None => self.resize((self.bucket_bits + 2).min(self.largest()), monitor),
        }
    }

    /// Entries that a compact slot cannot hold are dropped, which only costs time.
    fn switch_to_compact(
        &mut self,
        rules: Rules<'_, G>,
        bucket_bits: u32,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let compact = Compact::new(bucket_bits, monitor)?;
        for bucket in self.buckets() {
            for slot in bucket.lock().unwrap_or_else(PoisonError::into_inner).iter().flatten() {
                if let Some(key) = self.scrambler.short_key(rules, &slot.state) {
                    compact.put(key, slot.bounds, slot.effort);
                }
            }
        }
        (self.store, self.bucket_bits) = (Store::Compact(compact), bucket_bits);
        Ok(())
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
                monitor.make_room(&mut larger, 1 << bucket_bits)?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Limits;
    use crate::{Encoded, Facts, Outcome, Step};

    /// A game with no moves, whose codes have so many bits.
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
        let widest = Transpositions::new(Rules::new(&Wide(64), false), 1 << 31, &monitor).unwrap();
        assert!(widest.compact().is_none() && size_of_val(widest.buckets()) < 1 << 20);

        let rules = Rules::new(&Wide(58), false);
        let mut table = Transpositions::new(rules, 1 << 31, &monitor).unwrap();
        table.put(table.key(rules, &7).unwrap(), &7, Bounds::win_in(5), 0);
        while table.compact().is_none() {
            table.grow(rules, &monitor).unwrap();
        }
        assert_eq!(table.get(table.key(rules, &7).unwrap(), &7), Bounds::win_in(5));
    }
}
