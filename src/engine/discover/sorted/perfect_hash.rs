//! A minimal perfect hash of a layer's unfinished states, which numbers them while its inner moves are solved.
//!
//! Source: Belazzougui, Botelho and Dietzfelbinger, "Hash, displace, and compress" (2009), in the partitioned
//! form of Pibiri and Trani's PTHash (2021).
//! Cost: linear to build, on all cores, and under three bytes for each such state. Under one if the solve streams.
//!
//! Finding a key's rank reads several cache lines, and the passes do that for each move many times. This
//! reads one. It cannot tell that a key is absent, but every child is known to be in the set, and a move that
//! ends the game is never looked up.
//!
//! A *part* is the keys that share their leading bits, and has a range of cells.
//! Within it keys hash to buckets of about three. Each bucket has a *pilot*, the first number under which
//! all of its keys hash to free cells. Checkpoints hold cells in this order, so it can never change.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use crate::checkpoint::{Decode, Encode, Reader, Writer, from_bytes, to_bytes};
use crate::collections::{SortedKeys, bucket_of};
use crate::engine::AnyJob;
use crate::engine::moves::draft::Role;
use crate::error::Error;
use crate::runtime::cpu::{prefetch_far, tuned};
use crate::runtime::{Extent, Monitor, chunks, memory};
use crate::table::{Entries, EntryParts, FinishedEntries, Stay};

const AHEAD: usize = 64;
const KEYS_PER_BUCKET: usize = 3;
/// Parts have from this many keys to twice as many on average, so that one is built within the cache.
const KEYS_PER_PART: usize = 4096;
/// The pilot of a bucket with one key is that key's cell within the part, with this bit set.
const DIRECT: usize = 1 << 15;

pub struct PerfectHash {
    part_bits: u32,
    /// The first cell of each part, and then the total.
    firsts: Vec<usize>,
    /// The same for the ranks of its keys.
    first_ranks: Vec<usize>,
    pilots: Vec<u16>,
    parts: Vec<Kept>,
}

#[derive(Clone)]
struct Part {
    /// For each cell, its key's rank within the part.
    ranks: Vec<u16>,
    /// An entry for each key, in order of rank. Until the layer is solved, only those of the ends are right.
    entries: Entries,
}

impl Encode for Part {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&self.ranks, &self.entries])
    }
}

impl Decode for Part {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read().map(|(ranks, entries)| Self { ranks, entries })
    }
}

/// Parts are read only in order, so they can be on disk.
enum Kept {
    InMemory(Part),
    OnDisk(Extent),
}

impl Kept {
    fn new(part: Part, monitor: &Monitor) -> Result<Self, Error> {
        if monitor.streams() {
            monitor.write(&[&to_bytes(&part)?]).map(Self::OnDisk)
        } else {
            Ok(Self::InMemory(part))
        }
    }

    fn load(&self, monitor: &Monitor) -> Result<Cow<'_, Part>, Error> {
        match self {
            Self::InMemory(part) => Ok(Cow::Borrowed(part)),
            Self::OnDisk(extent) => from_bytes(&extent.read()?, monitor).map(Cow::Owned),
        }
    }
}

/// For some keys, entries that hold the payoffs, and what each key stands for.
pub type Payoffs<'a> = dyn Fn(&[u64]) -> Result<(Entries, Vec<Role>), Error> + Sync + 'a;

#[inline(always)]
fn hash(head: u64) -> u64 {
    let product = (head ^ head >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    product ^ product >> 32
}

/// The square makes the first buckets large. They are placed while most cells are free.
#[inline(always)]
fn bucket(hash: u64, buckets: usize) -> usize {
    ((((hash >> 32).pow(2) >> 32) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn cell(hash: u64, pilot: usize, cells: usize) -> usize {
    let mixed = (hash ^ (pilot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .wrapping_mul(0xff51_afd7_ed55_8ccd);
    (((mixed >> 32) * cells as u64) >> 32) as usize
}

impl PerfectHash {
    /// `None` for a set so small that ranks are as quick, or in the rare case that no pilot is found.
    pub fn new(
        set: &SortedKeys,
        payoffs: &Payoffs<'_>,
        job: &AnyJob,
    ) -> Result<Option<Self>, Error> {
        let Some(least) = (set.len() / KEYS_PER_PART).checked_ilog2() else { return Ok(None) };
        // Keys that differ only in their unscrambled bits share a part, so one may be too large at first.
        for bits in least..least + 3 {
            let first_ranks = set.first_ranks(bits, &job.workers)?;
            if first_ranks.windows(2).all(|ends| ends[1] - ends[0] <= DIRECT) {
                return Self::of_parts(set, first_ranks, payoffs, job);
            }
        }
        Ok(None)
    }

    fn of_parts(
        set: &SortedKeys,
        first_ranks: Vec<usize>,
        payoffs: &Payoffs<'_>,
        job: &AnyJob,
    ) -> Result<Option<Self>, Error> {
        let (words, part_bits) = (set.scrambler().words, (first_ranks.len() - 1).ilog2());
        let placed = job.workers.map(first_ranks.windows(2), &|ends| {
            let mut keys = Vec::new();
            set.read_range(ends[0]..ends[1], &mut keys)?;
            let (entries, roles) = payoffs(&keys)?;
            let unfinished =
                Vec::from_iter((0..roles.len()).filter(|&rank| roles[rank] == Role::Unfinished));
            let hashes = Vec::from_iter(unfinished.iter().map(|&rank| hash(keys[rank * words])));
            let (mut pilots, mut ranks) =
                (vec![0; hashes.len() / KEYS_PER_BUCKET + 1], vec![0; hashes.len()]);
            job.monitor.poll()?;
            if !place(&hashes, &mut pilots, &mut ranks) {
                return Ok(None);
            }
            ranks.iter_mut().for_each(|rank| *rank = unfinished[usize::from(*rank)] as u16);
            Ok(Some((hashes.len(), pilots, Kept::new(Part { ranks, entries }, &job.monitor)?)))
        })?;
        let Some(placed) = placed.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut table =
            Self { part_bits, firsts: vec![0], first_ranks, pilots: Vec::new(), parts: Vec::new() };
        placed.iter().for_each(|(cells, ..)| table.firsts.push(table.len() + cells));
        table.pilots = job.monitor.zeros(table.buckets(placed.len() - 1).end)?;
        for (_, pilots, part) in placed {
            let buckets = table.buckets(table.parts.len());
            table.pilots[buckets].copy_from_slice(&pilots);
            table.parts.push(part);
        }
        Ok(Some(table))
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    pub fn bytes(&self) -> usize {
        let bytes = |part: &Kept| match part {
            Kept::InMemory(part) => 2 * part.ranks.len() + part.entries.bytes(),
            Kept::OnDisk(_) => 0,
        };
        2 * self.pilots.len() + self.parts.iter().map(bytes).sum::<usize>()
    }

    #[inline(always)]
    fn cells(&self, part: usize) -> Range<usize> {
        self.firsts[part]..self.firsts[part + 1]
    }

    /// At least one.
    #[inline(always)]
    fn buckets(&self, part: usize) -> Range<usize> {
        let Range { start, end } = self.cells(part);
        let first = start / KEYS_PER_BUCKET + part;
        first..first + (end - start) / KEYS_PER_BUCKET + 1
    }

    /// Replaces each key of `words` words with its cell. A key that is absent gets some cell, or one past the last.
    pub fn find(&self, keys: &mut Vec<u64>, words: usize) {
        find(self, keys, words);
    }

    /// Replaces `keys` with those of these cells, which rise.
    pub fn keys_at(
        &self,
        set: &SortedKeys,
        cells: impl Iterator<Item = usize>,
        keys: &mut Vec<u64>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let (mut cells, mut wanted) = (cells.peekable(), Vec::new());
        keys.clear();
        while let Some(&next) = cells.peek() {
            let number = self.firsts[1..].partition_point(|&end| end <= next);
            let (own, part) = (self.cells(number), self.parts[number].load(monitor)?);
            let rank =
                |cell: usize| self.first_ranks[number] + usize::from(part.ranks[cell - own.start]);
            let ranks = std::iter::from_fn(|| cells.next_if(|&cell| cell < own.end).map(rank));
            if let SortedKeys::Set(set) = set {
                let buckets = set.buckets_of(number as u64, self.part_bits);
                ranks.for_each(|rank| set.push_key(rank, buckets.clone(), keys));
            } else {
                wanted.extend(ranks);
            }
        }
        if wanted.is_empty() { Ok(()) } else { set.read_ranks(wanted.into_iter(), keys) }
    }

    /// The entries of all keys by rank, given those of the cells. They are on disk if the solve streams.
    pub fn into_entries(
        self,
        solved: FinishedEntries,
        job: &AnyJob,
    ) -> Result<FinishedEntries, Error> {
        let (kind, monitor, workers) = (job.rules().info.kind, &*job.monitor, &*job.workers);
        drop(self.pilots);
        let (count, mut parts) = (self.parts.len(), self.parts.into_iter().zip(&self.firsts));
        let (mut in_memory, mut on_disk) = (Vec::new(), EntryParts::default());
        for batch in chunks(0..count, if monitor.streams() { 32 * workers.count() } else { count })
        {
            let cells = self.firsts[batch.start]..self.firsts[batch.end];
            let solved = solved.read(cells.clone(), monitor, workers)?;
            in_memory = workers.map(parts.by_ref().take(batch.len()), &|(part, first)| {
                let Part { ranks, mut entries } = match part {
                    Kept::InMemory(part) => part,
                    on_disk => on_disk.load(monitor)?.into_owned(),
                };
                for (rank, cell) in ranks.into_iter().zip(first - cells.start..) {
                    entries.copy(kind, rank.into(), &solved, cell, monitor)?;
                }
                monitor.poll().map(|()| entries)
            })?;
            if monitor.streams() {
                let entries = Entries::concat(std::mem::take(&mut in_memory), monitor)?;
                on_disk.append(EntryParts::write(&entries, Stay::ForGood, monitor, workers)?);
            }
        }
        drop(solved);
        if count > 256 {
            memory::trim();
        }
        Ok(match monitor.streams() {
            true => FinishedEntries::OnDisk(on_disk),
            false => FinishedEntries::Plain(Entries::concat(in_memory, monitor)?),
        })
    }
}

tuned! {
    fn find(table: &PerfectHash, keys: &mut Vec<u64>, words: usize) {
        let count = keys.len() / words;
        // Each pilot is fetched while the next keys are hashed.
        let mut waiting = [(0, 0, 0, 0); AHEAD];
        for at in 0..count + AHEAD {
            let (hashed, pilot, first, cells) = waiting[at % AHEAD];
            if at >= AHEAD {
                let pilot = usize::from(table.pilots[pilot]);
                let place = std::hint::select_unpredictable(pilot >= DIRECT, pilot % DIRECT, cell(hashed, pilot, cells));
                keys[at - AHEAD] = (first + place) as u64;
            }
            if at < count {
                let (part, hashed) = (bucket_of(keys[at * words], table.part_bits), hash(keys[at * words]));
                let (cells, buckets) = (table.cells(part), table.buckets(part));
                let pilot = buckets.start + bucket(hashed, buckets.end - buckets.start);
                prefetch_far(&table.pilots, pilot);
                waiting[at % AHEAD] = (hashed, pilot, cells.start, cells.end - cells.start);
            }
        }
        keys.truncate(count);
    }
}

tuned! {
    /// Finds the pilots of one part, from its largest bucket to its smallest. Tells whether it found all.
    fn place(hashes: &[u64], pilots: &mut [u16], ranks: &mut [u16]) -> bool {
        const FREE: u16 = u16::MAX;
        let (cells, buckets) = (hashes.len(), pilots.len());
        let (members, starts) = counting_sort(cells, buckets, |rank| bucket(hashes[rank], buckets));
        let size = |bucket: usize| usize::from(starts[bucket + 1] - starts[bucket]);
        let (order, _) = counting_sort(buckets, 256, |bucket| 255 - size(bucket).min(255));
        let (own_hashes, mut next_free) = (Vec::from_iter(members.iter().map(|&rank| hashes[usize::from(rank)])), 0);
        ranks.fill(FREE);
        'buckets: for bucket in order.into_iter().map(usize::from).take_while(|&bucket| size(bucket) > 0) {
            let own = usize::from(starts[bucket])..usize::from(starts[bucket + 1]);
            let (members, hashes) = (&members[own.clone()], &own_hashes[own]);
            if let [only] = *members {
                next_free += ranks[next_free..].iter().take_while(|&&rank| rank != FREE).count();
                (ranks[next_free], pilots[bucket]) = (only, (DIRECT + next_free) as u16);
                continue;
            }
            for pilot in 0..DIRECT {
                if hashes.iter().fold(FREE, |all, &hash| all & ranks[cell(hash, pilot, cells)]) != FREE {
                    continue;
                }
                // Two of its own keys may still share a cell.
                let claim = |&(&hash, &rank): &(&u64, &u16)| std::mem::replace(&mut ranks[cell(hash, pilot, cells)], rank) == FREE;
                let claimed = hashes.iter().zip(members).take_while(claim).count();
                if claimed == members.len() {
                    pilots[bucket] = pilot as u16;
                    continue 'buckets;
                }
                hashes[..claimed].iter().for_each(|&hash| ranks[cell(hash, pilot, cells)] = FREE);
            }
            return false;
        }
        true
    }
}

/// The numbers below `len` in order of their class, and where each class begins.
#[inline(always)]
fn counting_sort(
    len: usize,
    classes: usize,
    class: impl Fn(usize) -> usize,
) -> (Vec<u16>, Vec<u16>) {
    let (mut sorted, mut starts) = (vec![0; len], vec![0_u16; classes + 1]);
    (0..len).for_each(|number| starts[class(number)] += 1);
    (1..=classes).for_each(|class| starts[class] += starts[class - 1]);
    for number in (0..len).rev() {
        starts[class(number)] -= 1;
        sorted[usize::from(starts[class(number)])] = number as u16;
    }
    (sorted, starts)
}
