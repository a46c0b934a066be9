//! What the processes send each other.

use std::collections::BTreeMap;

/// Numbers about one layer, to or from one process.
#[derive(Default)]
pub struct Letter {
    pub peer: usize,
    pub layer: usize,
    /// Comes back with the reply.
    pub id: usize,
    pub words: Vec<u64>,
}

/// Sorts numbers into letters. Those for one layer, the usual one, take the quick way.
pub struct Post {
    usual: usize,
    near: Vec<Vec<u64>>,
    far: BTreeMap<(usize, usize), Vec<u64>>,
}

impl Post {
    /// With room for about `words` numbers in all.
    pub fn new(usual: usize, processes: usize, words: usize) -> Self {
        Self {
            usual,
            near: (0..processes).map(|_| Vec::with_capacity(words / processes)).collect(),
            far: BTreeMap::new(),
        }
    }

    #[inline(always)]
    pub fn to(&mut self, peer: usize, layer: usize) -> &mut Vec<u64> {
        if layer == self.usual { &mut self.near[peer] } else { self.far(peer, layer) }
    }

    #[inline(always)]
    pub fn usual(&mut self, peer: usize) -> &mut Vec<u64> {
        &mut self.near[peer]
    }

    #[inline(never)]
    fn far(&mut self, peer: usize, layer: usize) -> &mut Vec<u64> {
        self.far.entry((peer, layer)).or_default()
    }

    pub fn into_letters(self, id: usize) -> Vec<Letter> {
        let near =
            self.near.into_iter().enumerate().map(|(peer, words)| ((peer, self.usual), words));
        let filled = near.chain(self.far).filter(|(_, words)| !words.is_empty());
        filled.map(|((peer, layer), words)| Letter { peer, layer, id, words }).collect()
    }
}

/// Numbers without the bits that are 0 in all of them: their count, how far they were shifted, how many
/// share a word, and the words.
pub type Squeezed = (u64, u32, u8, Vec<u64>);

pub fn squeeze(numbers: &[u64]) -> Squeezed {
    fn pack<const N: usize>(numbers: &[u64], shift: u32) -> Vec<u64> {
        let word = |some: &[u64]| {
            (0..).zip(some).fold(0, |word, (at, number)| word | number >> shift << (at * 64 / N))
        };
        let (whole, rest) = numbers.as_chunks::<N>();
        whole.iter().map(|some| word(some)).chain([word(rest)]).collect()
    }
    let any = numbers.iter().fold(0, |any, number| any | number);
    let shift = any.trailing_zeros() % 64;
    let (sharing, words) = match any >> shift {
        0..=0xff => (8, pack::<8>(numbers, shift)),
        0x100..=0xffff_ffff => (2, pack::<2>(numbers, shift)),
        _ => (1, pack::<1>(numbers, shift)),
    };
    (numbers.len() as u64, shift, sharing, words)
}

pub fn unsqueeze((count, shift, sharing, words): &Squeezed) -> Vec<u64> {
    fn unpack<const N: usize>(words: &[u64], shift: u32) -> Vec<u64> {
        let mask = u64::MAX >> (64 - 64 / N);
        let numbers = words
            .iter()
            .map(|word| std::array::from_fn(|at| (word >> (at * 64 / N) & mask) << shift));
        Vec::<[u64; N]>::from_iter(numbers).into_flattened()
    }
    let mut numbers = match sharing {
        8 => unpack::<8>(words, shift % 64),
        2 => unpack::<2>(words, shift % 64),
        _ => unpack::<1>(words, shift % 64),
    };
    numbers.truncate(*count as usize);
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_width_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for (bits, count) in (0..=64).flat_map(|bits| [0, 1, 8, 13].map(|count| (bits, count))) {
            let shift = random.u32(..=64 - bits);
            let numbers: Vec<_> = (0..count)
                .map(|_| random.u64(..).unbounded_shr(64 - bits).unbounded_shl(shift))
                .collect();
            assert_eq!(unsqueeze(&squeeze(&numbers)), numbers);
        }
    }
}
