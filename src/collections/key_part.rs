//! Some keys that share their leading bits, in memory or on disk.
//!
//! ```text
//!   on disk:  [ 0 | Differences ]
//!             [ width | the least head | each head less that, in `width` bytes | the tails ]
//! ```

use std::borrow::Cow;
use std::ops::Range;

use super::{Differences, Scrambler};
use crate::error::Error;
use crate::runtime::cpu::tuned;
use crate::runtime::{Extent, Monitor};

#[derive(Clone)]
pub enum KeyPart {
    Plain(Vec<u64>),
    /// Sorted keys of one word.
    Packed(Differences),
    /// With its length in words.
    OnDisk(usize, Extent),
}

impl Default for KeyPart {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl KeyPart {
    /// Writes keys in any order, and perhaps with repeats.
    pub fn write(keys: &[u64], scrambler: Scrambler, monitor: &Monitor) -> Result<Self, Error> {
        Ok(Self::OnDisk(keys.len(), monitor.write(&[&narrow(keys, scrambler)])?))
    }

    /// Writes sorted, distinct keys, in fewer bytes where they are dense.
    pub fn write_sorted(
        keys: &[u64],
        scrambler: Scrambler,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let span = keys.last().map_or(0, |last| last.wrapping_sub(keys[0]) >> scrambler.spare);
        if scrambler.words > 1 || span > u32::MAX.into() || keys.len() < 32 {
            return Self::write(keys, scrambler, monitor);
        }
        let mut bytes = vec![0];
        Differences::new(keys, scrambler.spare, &mut Vec::new()).write(&mut bytes);
        Ok(Self::OnDisk(keys.len(), monitor.write(&[&bytes])?))
    }

    pub fn words(&self) -> usize {
        match self {
            Self::Plain(keys) => keys.len(),
            Self::Packed(keys) => keys.len(),
            Self::OnDisk(words, _) => *words,
        }
    }

    /// In memory.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Plain(keys) => size_of_val(&keys[..]),
            Self::Packed(keys) => keys.bytes(),
            Self::OnDisk(..) => 0,
        }
    }

    /// The same keys in memory.
    pub fn load(&self, scrambler: Scrambler) -> Result<Cow<'_, Self>, Error> {
        let Self::OnDisk(words, extent) = self else { return Ok(Cow::Borrowed(self)) };
        let part = match extent.read()?.split_first() {
            Some((0, bytes)) => Differences::parse(bytes, *words).map(Self::Packed),
            Some((&width @ 1..=8, bytes)) => {
                widen(bytes, width.into(), *words, scrambler).map(Self::Plain)
            }
            _ => None,
        };
        part.map(Cow::Owned).ok_or_else(|| extent.damaged())
    }

    /// Appends these of its words.
    pub fn read(
        &self,
        words: Range<usize>,
        scrambler: Scrambler,
        keys: &mut Vec<u64>,
    ) -> Result<(), Error> {
        match self {
            _ if words.is_empty() => {}
            Self::Plain(own) => keys.extend(&own[words]),
            Self::Packed(own) => own.read(words, scrambler.spare, keys),
            Self::OnDisk(..) => self.load(scrambler)?.read(words, scrambler, keys)?,
        }
        Ok(())
    }

    pub fn into_keys(self, scrambler: Scrambler) -> Result<Vec<u64>, Error> {
        let mut keys = Vec::new();
        match self {
            Self::Plain(keys) => Ok(keys),
            Self::Packed(_) => self.read(0..self.words(), scrambler, &mut keys).map(|()| keys),
            Self::OnDisk(..) => self.load(scrambler)?.into_owned().into_keys(scrambler),
        }
    }

    /// The place of a key, in a sorted part.
    pub fn find(&self, key: &[u64], scrambler: Scrambler) -> Result<Option<usize>, Error> {
        Ok(match self {
            Self::Plain(keys) => find_key(keys, key),
            Self::Packed(keys) => keys.find(key[0] >> scrambler.spare),
            Self::OnDisk(..) => self.load(scrambler)?.find(key, scrambler)?,
        })
    }
}

/// Binary search among sorted keys, each as long as `key`.
pub fn find_key(keys: &[u64], key: &[u64]) -> Option<usize> {
    if let [head] = key {
        return keys.binary_search(head).ok();
    }
    let (mut places, key_at) =
        (0..keys.len() / key.len(), |place: usize| &keys[place * key.len()..][..key.len()]);
    while !places.is_empty() {
        let middle = places.start.midpoint(places.end);
        match key_at(middle).cmp(key) {
            std::cmp::Ordering::Less => places.start = middle + 1,
            std::cmp::Ordering::Equal => return Some(middle),
            std::cmp::Ordering::Greater => places.end = middle,
        }
    }
    None
}

tuned! {
    /// Each head is written and read as a whole word, over the beginning of the next. So a word of padding ends the heads.
    fn narrow(keys: &[u64], scrambler: Scrambler) -> Vec<u8> {
        let Scrambler { words, spare, .. } = scrambler;
        let heads: Cow<'_, [u64]> = if words == 1 { keys.into() } else { keys.iter().step_by(words).copied().collect() };
        let (mut least, mut greatest) = (u64::MAX, 0);
        for &head in heads.iter() {
            (least, greatest) = (least.min(head), greatest.max(head));
        }
        let width = (greatest.saturating_sub(least) >> spare).max(1).ilog2() as usize / 8 + 1;
        let mut bytes = vec![0; 9 + width * heads.len() + 8];
        bytes[0] = width as u8;
        bytes[1..9].copy_from_slice(&least.to_le_bytes());
        for (at, head) in heads.iter().enumerate() {
            bytes[9 + width * at..][..8].copy_from_slice(&((head - least) >> spare).to_le_bytes());
        }
        if words > 1 {
            bytes.extend(keys.chunks_exact(words).flat_map(|key| &key[1..]).flat_map(|word| word.to_le_bytes()));
        }
        bytes
    }
}

tuned! {
    fn widen(bytes: &[u8], width: usize, len: usize, scrambler: Scrambler) -> Option<Vec<u64>> {
        let (Scrambler { words, spare, .. }, mask) = (scrambler, u64::MAX >> (64 - 8 * width));
        let (least, bytes) = bytes.split_first_chunk()?;
        let (heads, tails) = bytes.split_at_checked((len / words).checked_mul(width)? + 8)?;
        let (least, mut all) = (u64::from_le_bytes(*least), vec![0; len / words]);
        for (at, head) in all.iter_mut().enumerate() {
            *head = least.wrapping_add((u64::from_le_bytes(*heads[at * width..].first_chunk()?) & mask) << spare);
        }
        if words == 1 {
            return Some(all);
        }
        let tails = tails.as_chunks().0.chunks(words - 1).map(|tail| tail.iter().map(|&word| u64::from_le_bytes(word)));
        let keys = Vec::from_iter(all.into_iter().zip(tails).flat_map(|(head, tail)| [head].into_iter().chain(tail)));
        (keys.len() == len).then_some(keys)
    }
}
