//! Bit packing for the numbers of a message.

/// Numbers without the bits that are 0 in all of them: their count, how far they were shifted, how many
/// share a word, and the words.
pub type Compressed = (u64, u32, u8, Vec<u64>);

pub fn compress(numbers: &[u64]) -> Compressed {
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

pub fn decompress((count, shift, sharing, words): &Compressed) -> Vec<u64> {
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
            assert_eq!(decompress(&compress(&numbers)), numbers);
        }
    }
}
