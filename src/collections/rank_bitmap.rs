//! The ranks of dense keys, from a bitmap of all possible keys without its empty words.
//!
//! ```text
//!   head:  [ group | word: 6 bits | bit: 5 bits | spare ]
//! ```
//!
//! A group says which of its 64 words are stored, and where they begin. A word says which of its 32 keys are
//! present, and the rank of the first. A look-up counts the bits below its own in each, and needs no search.

use bytemuck::Zeroable;

use super::{BATCH, Scrambler, SortedKeys};
use crate::error::Error;
use crate::runtime::cpu::{prefetch, tuned};
use crate::runtime::{Monitor, Workers};

const GROUP_BITS: u32 = 11;

pub struct RankBitmap {
    spare: u32,
    /// Above 0 only in a window of a layer.
    first_group: usize,
    groups: Vec<Group>,
    /// The last is empty.
    words: Vec<Word>,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Group {
    stored: u64,
    first: u32,
}

#[derive(Clone, Copy)]
struct Word {
    present: u32,
    first: u32,
}

// SAFETY: both hold only integers.
unsafe impl Zeroable for Group {}
// SAFETY: as above.
unsafe impl Zeroable for Word {}

impl RankBitmap {
    /// `None` if the keys are too sparse, or it would take more than `max_bytes`.
    pub fn new(
        keys: &SortedKeys,
        max_bytes: usize,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Option<Self>, Error> {
        let (Scrambler { words, spare, .. }, (prefixes, parts)) =
            (keys.scrambler(), keys.by_prefix());
        let group_bits = (64 - spare).saturating_sub(GROUP_BITS);
        let per_part = group_bits.checked_sub(prefixes.bits).map_or(0, |bits| 1_usize << bits);
        let (groups, first_group) = (parts.len() * per_part, prefixes.first * per_part);
        let is_dense =
            words == 1 && (1..=keys.len()).contains(&groups) && keys.len() < u32::MAX as usize;
        if !is_dense || groups * size_of::<Group>() > max_bytes {
            return Ok(None);
        }
        let read = |ranks| {
            let mut part = Vec::new();
            keys.read_range(ranks, &mut part)?;
            monitor.poll().map(|()| part)
        };
        let counts = workers.map(parts.clone(), &|ranks| Ok(count_words(&read(ranks)?, spare)))?;
        let total: usize = counts.iter().sum();
        if groups * size_of::<Group>() + total * size_of::<Word>() > max_bytes {
            return Ok(None);
        }
        let mut bitmap = Self {
            spare,
            first_group,
            groups: monitor.zeros(groups)?,
            words: monitor.zeros(total + 1)?,
        };
        let (mut words, mut first) = (&mut bitmap.words[..], 0);
        let groups = bitmap.groups.chunks_mut(per_part);
        let tasks = parts.into_iter().zip(counts).zip(groups).map(|((ranks, count), groups)| {
            first += count;
            (ranks, groups, words.split_off_mut(..count).unwrap_or_default(), first - count)
        });
        workers.map(tasks, &|(ranks, groups, words, first)| {
            fill(&read(ranks.clone())?, spare, [ranks.start, first], groups, words);
            Ok(())
        })?;
        Ok(Some(bitmap))
    }

    /// Like [`KeySet::find_all`](super::KeySet::find_all).
    pub fn find_all(&self, records: &[u64], len: usize, ranks: &mut [u32; BATCH]) {
        find_all(self, records, len, ranks);
    }
}

tuned! {
    fn count_words(keys: &[u64], spare: u32) -> usize {
        let changes = keys.windows(2).filter(|pair| (pair[0] ^ pair[1]) >> spare >= 32);
        changes.count() + usize::from(!keys.is_empty())
    }
}

tuned! {
    /// `firsts` are the rank of the first key and the place of the first word.
    fn fill(keys: &[u64], spare: u32, firsts: [usize; 2], groups: &mut [Group], words: &mut [Word]) {
        // Going down, the last write to a word or a group is that of its first key. No branch is needed.
        let (mut at, mut last, mut present, mut stored) = (words.len(), u64::MAX, 0, 0);
        for (place, key) in keys.iter().map(|key| key >> spare).enumerate().rev() {
            let changed = std::mem::replace(&mut last, key) ^ key;
            at -= usize::from(changed >= 32);
            present = present & u32::from(changed < 32).wrapping_neg() | 1 << (key % 32);
            stored = stored & u64::from(changed < 1 << GROUP_BITS).wrapping_neg() | 1 << (key / 32 % 64);
            words[at] = Word { present, first: (firsts[0] + place) as u32 };
            groups[(key >> GROUP_BITS) as usize & (groups.len() - 1)] = Group { stored, first: (firsts[1] + at) as u32 };
        }
    }
}

tuned! {
    fn find_all(bitmap: &RankBitmap, records: &[u64], len: usize, ranks: &mut [u32; BATCH]) {
        let (RankBitmap { spare, first_group, groups, words }, mut keys) = (bitmap, [0; BATCH]);
        let mut count = 0;
        for (key, record) in keys.iter_mut().zip(records.chunks_exact(len)) {
            (*key, count) = ((record[0] >> spare) - ((*first_group as u64) << GROUP_BITS), count + 1);
            prefetch(groups, (*key >> GROUP_BITS) as usize);
        }
        let empty = words.len() as u32 - 1;
        for (key, word) in keys[..count].iter().zip(&mut *ranks) {
            let group = groups[(key >> GROUP_BITS) as usize];
            let up_to = group.stored << (63 - key / 32 % 64);
            *word = if up_to >> 63 == 1 { group.first + up_to.count_ones() - 1 } else { empty };
            prefetch(words, *word as usize);
        }
        for (key, rank) in keys[..count].iter().zip(ranks) {
            let word = words[*rank as usize];
            let up_to = word.present << (31 - key % 32);
            *rank = if up_to >> 31 == 1 { word.first + up_to.count_ones() - 1 } else { u32::MAX };
        }
    }
}
