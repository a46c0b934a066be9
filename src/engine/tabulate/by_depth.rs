//! Layers for a game that states none: a state's layer follows from its depth in breadth-first search.
//!
//! Cost: that of sorted layers, and then one merge of them all.
//!
//! In most games without cycles, such as those that place a stone with each move, all lines to a state are equally long. A state
//! that several depths have is solved at each, with the same result. So that is only waste, and a sample shows when there is too much.

use crate::collections::{Differences, KeyPart, KeyParts, Packed, Scrambler, SortedKeys};
use crate::engine::discover::sorted::radix_sort;
use crate::engine::discover::sorted::shard::{Shard, Shards};
use crate::engine::{AnyJob, Halt, Unsuited};
use crate::error::Error;
use crate::runtime::{chunks, memory};
use crate::table::{Entries, FinishedEntries};

/// The keys of each layer that are looked for in those above it.
const SAMPLE: usize = 64;
/// About this many keys are merged at a time.
const MERGED: usize = 1 << 15;

/// The states that have been found, and an estimate of those that were found before.
#[derive(Default)]
pub struct Repeats {
    states: usize,
    repeated: usize,
}

impl Repeats {
    /// A cycle makes every state on it a repeat sooner or later, so this also ends the search of a game that has one.
    pub fn check(&mut self, layer: usize, keys: &SortedKeys, above: &[Shard]) -> Result<(), Halt> {
        let (step, mut key) = (keys.len().div_ceil(SAMPLE).max(1), Vec::new());
        for rank in (step / 2..keys.len()).step_by(step) {
            keys.read_range(rank..rank + 1, &mut key)?;
            for other in above.iter().rev().take(SAMPLE).filter_map(|shard| shard.keys.as_ref()) {
                if other.find(&key)?.is_some() {
                    self.repeated += step;
                    break;
                }
            }
        }
        self.states += keys.len();
        match self.repeated > self.states / 32 + 16 || layer <= 1 {
            true => Err(Halt::NotApplicable(Unsuited::UnequalLines)),
            false => Ok(()),
        }
    }
}

/// All layers as one, in which each state is once.
pub fn merge(
    shards: Shards,
    scrambler: Scrambler,
    job: &AnyJob,
) -> Result<(SortedKeys, FinishedEntries), Error> {
    let (monitor, workers, Scrambler { words, spare, .. }) =
        (&*job.monitor, &*job.workers, scrambler);
    let layers =
        Vec::from_iter(shards.into_values().filter_map(|shard| Some((shard.keys?, shard.entries))));
    let total: usize = layers.iter().map(|(keys, _)| keys.len()).sum();
    let bits = (total / MERGED).max(1).ilog2().min(64 - spare);
    monitor.restart("merging", Some(total as u64));
    memory::trim();
    let cuts = layers
        .iter()
        .map(|(keys, _)| keys.first_ranks(bits, workers))
        .collect::<Result<Vec<_>, _>>()?;
    let merged = workers.map(chunks(0..1 << bits, 8), &|prefixes| {
        let (mut sorter, mut some, mut parts) = (Sorter::default(), Vec::new(), Vec::new());
        for prefix in prefixes {
            let (mut keys, mut marks) = (Vec::new(), Vec::new());
            for ((own, entries), cuts) in layers.iter().zip(&cuts) {
                let ranks = cuts[prefix]..cuts[prefix + 1];
                own.read_range(ranks.clone(), &mut some)?;
                keys.extend(&some);
                entries.read(ranks, monitor, workers)?.marks.read_into(&mut some);
                marks.extend(&some);
            }
            sorter.sort(&mut keys, &mut marks, scrambler, bits);
            monitor.found(marks.len() as u64)?;
            let entries = Entries::of_marks(Packed::of(&marks, monitor)?);
            parts.push(match words == 1 && 64 - spare - bits <= 32 {
                true => (KeyPart::Packed(Differences::new(&keys, spare, &mut Vec::new())), entries),
                false => (KeyPart::Plain(keys), entries),
            });
        }
        Ok(parts)
    })?;
    drop(layers);
    memory::trim();
    let (keys, entries) = merged.into_iter().flatten().unzip();
    Ok((
        SortedKeys::Parts(KeyParts::new(scrambler, keys)),
        FinishedEntries::Plain(Entries::concat(entries, monitor)?),
    ))
}

/// Memory to reuse.
#[derive(Default)]
struct Sorter {
    tagged: Vec<u64>,
    scratch: Vec<u64>,
}

impl Sorter {
    /// Sorts keys that share their first `shared` bits, each with its mark, and drops repeats.
    fn sort(
        &mut self,
        keys: &mut Vec<u64>,
        marks: &mut Vec<u64>,
        scrambler: Scrambler,
        shared: u32,
    ) {
        let (Scrambler { words, spare, .. }, any) =
            (scrambler, marks.iter().fold(0, |any, mark| any | mark));
        // A state has the same mark in every layer, so where that fits below its key, the two can be sorted as one number.
        if words == 1 && any < 1 << spare.min(63) {
            self.tagged.clear();
            self.tagged.extend(keys.iter().zip(&*marks).map(|(key, mark)| key | mark));
            radix_sort::sort(&mut self.tagged, scrambler, shared, &mut self.scratch);
            let low = (1 << spare) - 1;
            *keys = self.tagged.iter().map(|tagged| tagged & !low).collect();
            *marks = self.tagged.iter().map(|tagged| tagged & low).collect();
            return;
        }
        let mut rows = Vec::from_iter(
            keys.chunks_exact(words)
                .zip(marks.iter().copied())
                .map(|(key, mark)| (key[0], key, mark)),
        );
        rows.sort_unstable();
        rows.dedup();
        *marks = rows.iter().map(|row| row.2).collect();
        *keys = Vec::from_iter(rows.iter().map(|row| row.1)).concat();
    }
}
