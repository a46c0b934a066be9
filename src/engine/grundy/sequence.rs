//! The nim-sequence of an octal game: the Grundy values of single heaps, in order.
//!
//! Source: Guy and Smith, "The G-values of various games" (1956).
//! Cost: linear in the heaps, or quadratic if a move may break a heap, until a period is proven.

use super::period::{self, Period};
use crate::error::{Error, Stop};
use crate::game::Removal;
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;

/// Limits are checked after this many options.
const POLL_EVERY: u64 = 1 << 18;
/// A proof is tried after this many options for each heap, so that it takes about a hundredth of the time.
const OPTIONS_PER_TRY: u64 = 2000;
const MAX_HEAPS: usize = u32::MAX as usize;

#[derive(Default)]
pub(super) struct Sequence {
    removals: Vec<Removal>,
    values: Vec<u32>,
    /// A power of two above every value, and so above every exclusive or of two.
    bound: usize,
    seen: Vec<bool>,
    period: Option<Period>,
    /// The heaps at the last try at a proof, and the options that were evaluated since.
    tried_at: usize,
    evaluated: u64,
    look_ups: usize,
}

impl Sequence {
    pub fn new(removals: Vec<Removal>) -> Self {
        Self { removals, bound: 1, ..Self::default() }
    }

    pub fn value(&mut self, heap: u64, monitor: &Monitor) -> Result<u64, Error> {
        // A value that is known, or follows from the period, does no other work that would poll.
        self.look_ups = self.look_ups.wrapping_add(1);
        monitor.poll_at(self.look_ups)?;
        if heap >= self.values.len() as u64 {
            self.extend(heap.saturating_add(1), monitor)?;
        }
        Ok(self.values[self.period.map_or(heap, |period| period.reduce(heap)) as usize].into())
    }

    pub fn period(&mut self, heaps: u64, monitor: &Monitor) -> Result<Option<Period>, Error> {
        self.extend(heaps, monitor)?;
        self.try_to_prove(monitor)?;
        Ok(self.period)
    }

    fn max_taken(&self) -> u64 {
        self.removals.iter().map(|removal| removal.take).max().unwrap_or(0)
    }

    /// Goes on until there are `heaps` values, or a period.
    fn extend(&mut self, heaps: u64, monitor: &Monitor) -> Result<(), Error> {
        // A proof needs at least as many heaps as the largest move takes.
        let fewest = heaps.min(self.max_taken()).saturating_sub(self.values.len() as u64);
        if fewest > MAX_HEAPS as u64 {
            return Err(Error::too_many_states(MAX_HEAPS as u64, fewest));
        }
        while self.period.is_none() && (self.values.len() as u64) < heaps {
            self.advance(heaps, monitor).map_err(|error| match error {
                Error::Stopped { reason, .. } => {
                    Error::NoPeriod { reason, heaps: self.values.len() as u64 }
                }
                other => other,
            })?;
        }
        Ok(())
    }

    fn advance(&mut self, heaps: u64, monitor: &Monitor) -> Result<(), Error> {
        let (before, until) = (self.values.len(), self.evaluated + POLL_EVERY);
        let next_try = (2 * self.tried_at).clamp(64, MAX_HEAPS);
        if before == MAX_HEAPS {
            return Err(monitor.stopped(Stop::States(MAX_HEAPS as u64)));
        }
        while self.evaluated < until && (self.values.len() as u64) < heaps.min(next_try as u64) {
            let value = if self.bound <= 64 { self.small_mex() } else { self.any_mex() };
            self.bound = self.bound.max((value + 1).next_power_of_two());
            self.values.push(value as u32);
        }
        monitor.found((self.values.len() - before) as u64)?;
        if self.values.len() == next_try
            || self.evaluated >= OPTIONS_PER_TRY * self.values.len() as u64
        {
            self.try_to_prove(monitor)?;
        }
        Ok(())
    }

    fn try_to_prove(&mut self, monitor: &Monitor) -> Result<(), Error> {
        if self.period.is_none() && self.tried_at < self.values.len() {
            monitor.reserve(size_of_val(&self.values[..]) as u64)?;
            let breaks = self.removals.iter().any(|removal| removal.leaves(2));
            self.period = period::prove(&self.values, self.max_taken(), breaks);
            (self.tried_at, self.evaluated) = (self.values.len(), 0);
        }
        Ok(())
    }

    /// The next heap's value, while all values are below 64 and a set of them fits in a word.
    fn small_mex(&mut self) -> usize {
        let mut seen = 0_u64;
        for (whole, smaller, larger) in options(&self.removals, &self.values) {
            seen |= whole.map_or(0, |value| 1 << value)
                | if smaller.is_empty() { 0 } else { splits(smaller, larger) };
            self.evaluated += smaller.len() as u64;
        }
        self.evaluated += 1 + self.removals.len() as u64;
        seen.trailing_ones() as usize
    }

    fn any_mex(&mut self) -> usize {
        self.seen.clear();
        self.seen.resize(self.bound, false);
        let seen = &mut self.seen[..];
        for (whole, smaller, larger) in options(&self.removals, &self.values) {
            whole.into_iter().for_each(|value| seen[value as usize] = true);
            let splits = smaller.iter().zip(larger.iter().rev());
            splits.for_each(|(a, b)| seen[(a ^ b) as usize] = true);
            self.evaluated += smaller.len() as u64;
        }
        self.evaluated += 1 + self.removals.len() as u64;
        seen.iter().take_while(|&&seen| seen).count()
    }
}

/// For each removal from the next heap: the value of what it leaves unbroken, and the values of the
/// smaller parts of its splits, which pair with those of the larger ones in reverse.
#[inline(always)]
fn options<'a>(
    removals: &'a [Removal],
    values: &'a [u32],
) -> impl Iterator<Item = (Option<u32>, &'a [u32], &'a [u32])> {
    removals.iter().filter_map(move |removal| {
        let rest = (values.len() as u64).checked_sub(removal.take)? as usize;
        let whole = removal.leaves(u8::from(rest > 0)).then(|| values[rest]);
        let splits = if removal.leaves(2) { rest / 2 } else { 0 };
        Some((whole, values.get(1..=splits).unwrap_or_default(), &values[rest - splits..rest]))
    })
}

tuned! {
    @avx512 = true;
    /// The values of the splits, as a set of bits.
    fn splits(smaller: &[u32], larger: &[u32]) -> u64 {
        smaller.iter().zip(larger.iter().rev()).fold(0, |seen, (&a, &b)| seen | 1 << (u64::from(a ^ b) % 64))
    }
}
