//! Numbers for states that have no index of their own.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::error::{Error, Stop};
use crate::runtime::memory::HugePages;
use crate::runtime::{Monitor, chunks};

/// Numbers states from 0, in the order in which they arrive.
///
/// The hash tables hold only the numbers, so an empty slot costs 5 bytes whatever the size of a
/// state, and their random order never shows.
///
/// New states go into a table that fits the cache, and move on to the large one in batches. A search
/// mostly looks up recent states, and the cache misses of a batch overlap.
pub struct Interner<S> {
    states: Vec<S>,
    young: HashTable<u32>,
    old: HashTable<u32, HugePages>,
    hasher: DefaultHashBuilder,
}

const YOUNG: usize = 24_000;

impl<S: Eq + Hash> Interner<S> {
    pub fn new() -> Self {
        Self {
            states: Vec::new(),
            young: HashTable::new(),
            old: HashTable::default(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    pub fn find(&self, state: &S) -> Option<u32> {
        self.find_hashed(self.hasher.hash_one(state), state)
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u64, state: &S) -> Option<u32> {
        let is_it = |&number: &u32| self.states[number as usize] == *state;
        self.young.find(hash, is_it).or_else(|| self.old.find(hash, is_it)).copied()
    }

    /// The state's number, which is the next unused one if the state is new.
    #[inline(always)]
    pub fn intern(&mut self, state: S, monitor: &Monitor) -> Result<u32, Error> {
        let hash = self.hasher.hash_one(&state);
        if let Some(number) = self.find_hashed(hash, &state) {
            return Ok(number);
        }
        if self.young.len() == YOUNG {
            self.age(monitor)?;
        }
        let number = self.states.len() as u32;
        self.states.push(state);
        self.young.insert_unique(hash, number, |&n| self.hasher.hash_one(&self.states[n as usize]));
        Ok(number)
    }

    /// Moves the young states to the old table.
    #[cold]
    fn age(&mut self, monitor: &Monitor) -> Result<(), Error> {
        let len = self.states.len();
        if len + YOUNG >= u32::MAX as usize {
            return Err(monitor.stopped(Stop::States(len as u64)));
        }
        if len > self.old.capacity() {
            // Rebuilding from the list reads the states in order, and frees the old table first.
            self.old = HashTable::default();
            monitor.reserve(12 * len as u64)?;
            self.old = HashTable::with_capacity_in(len, HugePages);
        }
        monitor.make_room(&mut self.states, YOUNG)?;
        self.young.clear();
        for some in chunks(self.old.len()..len, YOUNG) {
            chunks(some, 64).for_each(|batch| self.insert_old(batch));
            monitor.poll()?;
        }
        Ok(())
    }

    fn insert_old(&mut self, numbers: Range<usize>) {
        let hash = |number: usize| self.hasher.hash_one(&self.states[number]);
        // These look-ups only prefetch the slots. Their cache misses overlap, as those of insertions would not.
        for number in numbers.clone() {
            std::hint::black_box(self.old.find(hash(number), |_| true));
        }
        for number in numbers {
            self.old.insert_unique(hash(number), number as u32, |&n| hash(n as usize));
        }
    }
}
