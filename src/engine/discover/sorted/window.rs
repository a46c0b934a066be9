//! Looking children up in layers on disk, by a block nested-loop join.
//!
//! Source: Blasgen and Eswaran, "Storage and access in relational data bases" (1977).
//! Cost: a layer's moves are made once for each window.
//!
//! A *window* is as much of the lower layers as fits in memory. The upper layer streams past each window in turn, and its
//! states keep the best move so far. Making moves again costs about as much as writing their probes and reading them
//! back, and it takes no disk.

use std::ops::{Range, RangeInclusive};

use super::kernels::ByLayer;
use super::shard::Shards;
use crate::engine::AnyJob;
use crate::engine::exchange::Exchange;
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::runtime::memory;

/// With more windows a solve would take too long to be of use, so it is left to run out of memory.
const MAX_WINDOWS: u64 = 256;
/// Ranks within a window have 32 bits.
const MAX_BYTES: u64 = 3 << 31;

/// From one layer and head up to another. An index is its own head.
#[derive(Clone, PartialEq)]
pub struct Window(Range<(usize, u64)>);

impl Window {
    pub const ALL: Self = Self((0, 0)..(usize::MAX, 0));
    pub const EMPTY: Self = Self((0, 0)..(0, 0));

    /// Those that it has of one layer.
    fn heads(&self, layer: usize) -> Option<RangeInclusive<u64>> {
        let Range { start, end } = self.0;
        let (first, end) = (start.max((layer, 0)), end.min((layer + 1, 0)));
        (first < end).then(|| first.1..=end.1.wrapping_sub(1))
    }

    /// Drops the probes that lead outside it. Each has `len` words.
    pub fn select(&self, exits: &mut ByLayer, len: usize) {
        exits.retain_mut(|(layer, probes)| {
            match self.heads(*layer) {
                Some(heads) if heads == (0..=u64::MAX) => {}
                Some(heads) => retain(probes, len, *heads.start(), heads.end() - heads.start()),
                None => probes.clear(),
            }
            !probes.is_empty()
        });
    }
}

tuned! {
    /// Keeps the records whose first word is at most `span` above `least`, with no branch on that.
    fn retain(records: &mut Vec<u64>, len: usize, least: u64, span: u64) {
        let mut kept = 0;
        if let (pairs, true) = (records.as_chunks_mut::<2>().0, len == 2) {
            for at in 0..pairs.len() {
                let pair = pairs[at];
                pairs[kept] = pair;
                kept += usize::from(pair[0].wrapping_sub(least) <= span);
            }
        } else {
            for at in (0..records.len()).step_by(len) {
                let is_inside = records[at].wrapping_sub(least) <= span;
                (0..len).for_each(|word| records[kept * len + word] = records[at + word]);
                kept += usize::from(is_inside);
            }
        }
        records.truncate(kept * len);
    }
}

/// What is in memory of the layers on disk.
#[derive(Default)]
pub struct Loaded {
    pub shards: Shards,
    /// Whether each shard is a whole layer, and so may serve the next layer too.
    are_whole: bool,
}

impl Loaded {
    pub fn clear(&mut self) {
        if !std::mem::take(&mut self.shards).is_empty() {
            memory::trim();
        }
    }

    /// Loads these of the `finished` layers, if every process then has `reserved` bytes to spare. Tells whether it did.
    pub fn load_whole(
        &mut self,
        finished: &Shards,
        layers: Range<usize>,
        reserved: u64,
        job: &AnyJob,
        exchange: &mut dyn Exchange,
    ) -> Result<bool, Error> {
        let is_stale = |layer: &usize, _: &mut _| !self.are_whole || *layer < layers.start;
        let dropped: usize =
            self.shards.extract_if(.., is_stale).map(|(_, shard)| shard.cells).sum();
        if dropped > 1 << 16 {
            memory::trim();
        }
        let next = self.shards.keys().next_back().map_or(layers.start, |last| last + 1);
        let missing = || finished.range(next..layers.end);
        let bytes: u64 = missing().map(|(_, shard)| shard.window_bytes()).sum();
        let spare = job.buffer().min(MAX_BYTES).checked_sub(bytes + reserved);
        if exchange.any(spare.is_none())? {
            return Ok(false);
        }
        let spare = spare.unwrap_or(0) as usize / (2 * layers.len().max(1));
        for (&layer, shard) in missing() {
            self.shards.insert(layer, shard.window(0..=u64::MAX, spare, job)?);
        }
        self.are_whole = true;
        Ok(true)
    }

    /// Divides these layers into windows of equal size, which are the same for every process.
    pub fn divide(
        &mut self,
        finished: &Shards,
        layers: Range<usize>,
        job: &AnyJob,
        exchange: &mut dyn Exchange,
    ) -> Result<Vec<Window>, Error> {
        self.clear();
        let mut sizes = Vec::new();
        for (&layer, shard) in finished.range(layers) {
            let heads =
                if shard.keys.is_some() { 1 << 64 } else { job.rules().size(layer) as u128 };
            sizes.push((layer, exchange.max(shard.window_bytes() as usize)? as u64, heads));
        }
        let total: u64 = sizes.iter().map(|&(_, bytes, _)| bytes).sum();
        let room = exchange.min(job.buffer().min(MAX_BYTES) as usize)? as u64;
        let count = total.div_ceil(room.max(1)).clamp(1, MAX_WINDOWS);
        let cut = |number: u64| {
            let mut before = (u128::from(total) * u128::from(number) / u128::from(count)) as u64;
            for &(layer, bytes, heads) in sizes.iter().filter(|_| number < count) {
                if before < bytes {
                    return (layer, (heads * u128::from(before) / u128::from(bytes)) as u64);
                }
                before -= bytes;
            }
            Window::ALL.0.end
        };
        let starts = [Window::ALL.0.start].into_iter().chain((1..count).map(cut));
        Ok(starts.zip((1..=count).map(cut)).map(|(start, end)| Window(start..end)).collect())
    }

    /// Replaces what is loaded with the part of these layers that lies in the window.
    pub fn load(
        &mut self,
        finished: &Shards,
        layers: Range<usize>,
        window: &Window,
        job: &AnyJob,
    ) -> Result<(), Error> {
        self.clear();
        self.are_whole = *window == Window::ALL;
        for (&layer, shard) in finished.range(layers) {
            if let Some(heads) = window.heads(layer) {
                self.shards.insert(layer, shard.window(heads, 0, job)?);
            }
        }
        Ok(())
    }
}
