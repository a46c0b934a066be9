//! Numbers for states that have no index of their own.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::DefaultHashBuilder;

use crate::error::{Error, Stop};
use crate::runtime::cpu::prefetch_far;
use crate::runtime::{Monitor, Workers, chunks};

/// Numbers states from 0, in the order in which they arrive.
///
/// The hash table holds only the numbers, so it costs 6 to 9 bytes a state whatever the size of a
/// state, and its random order never shows.
pub struct Interner<S> {
    states: Vec<S>,
    slots: Slots,
    hasher: DefaultHashBuilder,
}

/// Linear probing. The bits of a slot that its number does not need hold some of the hash, which
/// spares most comparisons of states.
///
/// ```text
///   slot:  [ hash | number + 1 ], or 0
/// ```
struct Slots {
    slots: Vec<AtomicU32>,
    number_mask: u32,
    /// The most states that they take.
    capacity: usize,
}

/// A batch prefetches this many look-ups ahead.
const AHEAD: usize = 32;

impl<S: Eq + Hash + Sync> Interner<S> {
    pub fn new() -> Self {
        let slots = Slots { slots: vec![AtomicU32::new(0)], number_mask: 0, capacity: 0 };
        Self { states: Vec::new(), slots, hasher: DefaultHashBuilder::default() }
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    pub fn hash(&self, state: &S) -> u64 {
        self.hasher.hash_one(state)
    }

    pub fn find(&self, state: &S) -> Option<u32> {
        self.probe(self.hash(state), state).ok()
    }

    /// The state's number, or else the free slot that it would take.
    #[inline(always)]
    fn probe(&self, hash: u64, state: &S) -> Result<u32, usize> {
        self.slots.probe(hash, |number| self.states[number as usize] == *state)
    }

    /// Finds many states at once, so that their cache misses overlap. Gives each one's hash, and its number.
    #[inline(always)]
    pub fn find_all(&self, states: &[S], mut found: impl FnMut(u64, Option<u32>)) {
        let mut hashes = [0; 8 * AHEAD];
        for batch in states.chunks(hashes.len()) {
            for (state, hash) in batch.iter().zip(&mut hashes) {
                *hash = self.hash(state);
                self.slots.prefetch(*hash);
            }
            for &hash in &hashes[..batch.len()] {
                prefetch_far(&self.states, self.slots.probe(hash, |_| true).unwrap_or(0) as usize);
            }
            for (state, &hash) in batch.iter().zip(&hashes) {
                found(hash, self.probe(hash, state).ok());
            }
        }
    }

    /// The state's number, which is the next unused one if the state is new.
    #[inline(always)]
    pub fn intern(&mut self, state: S, monitor: &Monitor) -> Result<u32, Error> {
        if self.states.len() == self.slots.capacity {
            self.grow(1, monitor, &Workers::new(Some(1)))?;
        }
        Ok(self.insert(self.hash(&state), state))
    }

    /// Interns states whose hashes are known, and replaces each hash with its state's number.
    pub fn intern_all(
        &mut self,
        states: Vec<S>,
        hashes: &mut [u64],
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<(), Error> {
        if self.states.len() + states.len() > self.slots.capacity {
            self.grow(states.len(), monitor, workers)?;
        }
        for (at, state) in states.into_iter().enumerate() {
            hashes.get(at + AHEAD).into_iter().for_each(|&hash| self.slots.prefetch(hash));
            hashes[at] = self.insert(hashes[at], state).into();
        }
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, hash: u64, state: S) -> u32 {
        self.probe(hash, &state).unwrap_or_else(|free| {
            let number = self.states.len() as u32;
            self.slots.slots[free].store(self.slots.slot(hash, number), Relaxed);
            self.states.push(state);
            number
        })
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize, monitor: &Monitor, workers: &Workers) -> Result<(), Error> {
        let (states, hasher) = (&self.states, &self.hasher);
        let hashes = |numbers: Range<usize>, hashes: &mut Vec<u64>| {
            states[numbers].iter().for_each(|state| hashes.push(hasher.hash_one(state)));
        };
        self.slots.rebuild(states.len(), more, &hashes, monitor, workers)?;
        let room = self.slots.capacity - self.states.len();
        monitor.make_exact_room(&mut self.states, room)
    }
}

impl Slots {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        // The product spreads a hash whose high bits are poorly mixed.
        ((u128::from(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * self.slots.len() as u128) >> 64)
            as usize
    }

    #[inline(always)]
    fn after(&self, place: usize) -> usize {
        if place + 1 == self.slots.len() { 0 } else { place + 1 }
    }

    #[inline(always)]
    fn slot(&self, hash: u64, number: u32) -> u32 {
        hash as u32 & !self.number_mask | (number + 1)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch_far(&self.slots, self.home(hash));
    }

    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place].load(Relaxed);
            let number = (slot & self.number_mask).wrapping_sub(1);
            if slot == 0 {
                return Err(place);
            } else if (slot ^ hash as u32) <= self.number_mask && is_it(number) {
                return Ok(number);
            }
            place = self.after(place);
        }
    }

    /// Makes room for `more` states beside the `len` that there are. Rebuilding from their list reads
    /// them in order, and lets the old table be freed first.
    fn rebuild(
        &mut self,
        len: usize,
        more: usize,
        hashes_of: &(dyn Fn(Range<usize>, &mut Vec<u64>) + Sync),
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<(), Error> {
        const MAX_STATES: usize = u32::MAX as usize - 1;
        if len + more > MAX_STATES {
            return Err(monitor.stopped(Stop::States(MAX_STATES as u64)));
        }
        let capacity = (len + more + len.min(1 << 20).max(len / 2) + 16).min(MAX_STATES);
        // A lazy table may be asked again after a stop, so until all is done this must count as full.
        *self = Self { slots: vec![AtomicU32::new(0)], number_mask: 0, capacity: len };
        self.slots = monitor.zeros(capacity + capacity / 2)?;
        self.number_mask = u32::MAX >> (capacity as u32).leading_zeros();
        workers.map(chunks(0..len, 1 << 14), &|numbers| {
            let mut hashes = Vec::with_capacity(numbers.len());
            hashes_of(numbers.clone(), &mut hashes);
            for (at, number) in numbers.enumerate() {
                hashes.get(at + AHEAD).into_iter().for_each(|&hash| self.prefetch(hash));
                self.claim(hashes[at], number as u32, workers.count() > 1);
            }
            monitor.poll()
        })?;
        self.capacity = capacity;
        Ok(())
    }

    #[inline(always)]
    fn claim(&self, hash: u64, number: u32, is_shared: bool) {
        let (mut place, slot) = (self.home(hash), self.slot(hash, number));
        loop {
            let cell = &self.slots[place];
            if cell.load(Relaxed) == 0 {
                if !is_shared {
                    return cell.store(slot, Relaxed);
                } else if cell.compare_exchange(0, slot, Relaxed, Relaxed).is_ok() {
                    return;
                }
            }
            place = self.after(place);
        }
    }
}
