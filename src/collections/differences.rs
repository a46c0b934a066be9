//! Rising numbers, stored as the differences between neighbours.
//!
//! Each difference has a *class* of four bits, which gives its length, and then its digits. As in Elias's
//! gamma code, the leading 1 of a short difference is not stored. Classes lie apart from digits, so that
//! finding where a difference begins never waits for the one before it.

use std::ops::Range;

use crate::runtime::cpu::tuned;

const MAX_BITS: u32 = 32;
const PER_BLOCK: usize = 128;

/// For each class, how many digits are stored.
const WIDTHS: [u32; 16] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 15, 20, MAX_BITS];
/// The classes below this one stand for one length each.
const FIRST_LONG: usize = 12;

/// For each class, the leading 1 that is not stored, and the mask of the digits that are.
const PARTS: [(u64, u64); 16] = {
    let (mut parts, mut class) = ([(0, 0); 16], 1);
    while class < 16 {
        let power = 1 << WIDTHS[class];
        parts[class] = (if class < FIRST_LONG { power } else { 0 }, power - 1);
        class += 1;
    }
    parts
};

/// For each length in bits, the first class that holds it.
const CLASSES: [u8; 65] = {
    let (mut classes, mut length, mut class) = ([15; 65], 0, 0);
    while length <= MAX_BITS as usize {
        if length > if class < FIRST_LONG { class } else { WIDTHS[class] as usize } {
            class += 1;
        }
        classes[length] = class as u8;
        length += 1;
    }
    classes
};

/// Distinct numbers in rising order, less than 2^32 apart.
#[derive(Clone)]
pub struct Differences {
    len: usize,
    least: u64,
    blocks: Vec<Block>,
    digits: Vec<u8>,
}

/// Reading can begin at any block.
#[derive(Clone)]
struct Block {
    /// Less the least of all.
    first: u32,
    /// In bits. A difference has fewer digits than its size, so this is below `first`.
    offset: u32,
    classes: [u8; PER_BLOCK / 2],
}

impl Differences {
    /// Of `keys`, without their lowest `spare` bits. `scratch` is memory to reuse.
    pub fn new(keys: &[u64], spare: u32, scratch: &mut Vec<u8>) -> Self {
        encode(keys, spare, scratch)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + self.digits.len()
    }

    /// Appends the keys at these places, with `spare` zeros below each.
    pub fn read(&self, places: Range<usize>, spare: u32, keys: &mut Vec<u64>) {
        decode(self, places, spare, keys);
    }

    /// Appends all of it but its length.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.least.to_le_bytes());
        for Block { first, offset, classes } in &self.blocks {
            bytes.extend([first, offset].map(|number| number.to_le_bytes()).as_flattened());
            bytes.extend(classes);
        }
        bytes.extend(&self.digits);
    }

    /// The inverse of [`write`](Self::write).
    pub fn parse(bytes: &[u8], len: usize) -> Option<Self> {
        const BLOCK_BYTES: usize = 8 + PER_BLOCK / 2;
        let (least, bytes) = bytes.split_first_chunk()?;
        let (blocks, digits) = bytes.split_at_checked(len.div_ceil(PER_BLOCK) * BLOCK_BYTES)?;
        let blocks = Vec::from_iter(blocks.as_chunks::<BLOCK_BYTES>().0.iter().map(|bytes| {
            let [first, offset] = [0, 1].map(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
            Block { first, offset, classes: std::array::from_fn(|at| bytes[8 + at]) }
        }));
        let is_sound = blocks.iter().all(|block| block.offset as usize / 8 <= digits.len());
        // With this padding no block can read past the end, whatever its classes say.
        let digits = [digits, &[0; PER_BLOCK * MAX_BITS as usize / 8 + 8]].concat();
        is_sound.then_some(Self { len, least: u64::from_le_bytes(*least), blocks, digits })
    }

    /// The place of a number.
    pub fn find(&self, number: u64) -> Option<usize> {
        let first = u32::try_from(number.checked_sub(self.least)?).ok()?;
        let block = self.blocks.partition_point(|block| block.first <= first).checked_sub(1)?;
        let mut reader = Reader::new(self, block);
        let places = block * PER_BLOCK..self.len.min((block + 1) * PER_BLOCK);
        let mut numbers = places.map(|place| {
            let pair = self.blocks[block].classes[place % PER_BLOCK / 2];
            (place, reader.next(pair >> (4 * (place % 2))))
        });
        numbers.find(|&(_, found)| found >= number).filter(|found| found.1 == number).map(|f| f.0)
    }
}

struct Reader<'a> {
    digits: &'a [u8],
    offset: usize,
    number: u64,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn new(list: &'a Differences, block: usize) -> Self {
        let Block { first, offset, .. } = list.blocks[block];
        Self {
            digits: &list.digits,
            offset: offset as usize,
            number: list.least + u64::from(first),
        }
    }

    /// Takes the class from the low four bits.
    #[inline(always)]
    fn next(&mut self, class: u8) -> u64 {
        let class = usize::from(class % 16);
        // SAFETY: `offset` is a sum of the widths that `encode` wrote, and it left eight bytes after the last. `parse` leaves more.
        let word = unsafe { self.digits.as_ptr().add(self.offset / 8).cast::<[u8; 8]>().read() };
        let (leading, mask) = PARTS[class];
        self.number += leading | u64::from_le_bytes(word) >> (self.offset % 8) & mask;
        self.offset += WIDTHS[class] as usize;
        self.number
    }
}

tuned! {
    fn decode(list: &Differences, places: Range<usize>, spare: u32, keys: &mut Vec<u64>) {
        keys.reserve(places.len());
        let mut numbers = [[0; 2]; PER_BLOCK / 2];
        for block in places.start / PER_BLOCK..places.end.div_ceil(PER_BLOCK) {
            let mut reader = Reader::new(list, block);
            for (two, &pair) in numbers.iter_mut().zip(&list.blocks[block].classes) {
                *two = [reader.next(pair), reader.next(pair >> 4)];
            }
            let first = block * PER_BLOCK;
            let wanted = places.start.saturating_sub(first)..PER_BLOCK.min(places.end - first);
            keys.extend(numbers.as_flattened()[wanted].iter().map(|number| number << spare));
        }
    }
}

tuned! {
    fn encode(keys: &[u64], spare: u32, scratch: &mut Vec<u8>) -> Differences {
        scratch.resize(scratch.len().max(4 * keys.len() + 8), 0);
        let (digits, mut blocks) = (&mut scratch[..], Vec::with_capacity(keys.len().div_ceil(PER_BLOCK)));
        // `waiting` holds the digits of the byte that `offset` lies in.
        let (mut offset, mut waiting) = (0, 0_u64);
        let least = keys.first().map_or(0, |key| key >> spare);
        for keys in keys.chunks(PER_BLOCK) {
            let (start, mut last, mut classes) = (offset, keys[0], [0; PER_BLOCK]);
            for (&key, slot) in keys.iter().zip(&mut classes) {
                let difference = (key - std::mem::replace(&mut last, key)) >> spare;
                *slot = CLASSES[(64 - difference.leading_zeros()) as usize];
                let class = usize::from(*slot % 16);
                waiting |= (difference & PARTS[class].1) << (offset % 8);
                digits[offset / 8..offset / 8 + 8].copy_from_slice(&waiting.to_le_bytes());
                waiting >>= (offset % 8 + WIDTHS[class] as usize) & !7;
                offset += WIDTHS[class] as usize;
            }
            let classes = std::array::from_fn(|at| classes[2 * at] | classes[2 * at + 1] << 4);
            blocks.push(Block { first: ((keys[0] >> spare) - least) as u32, offset: start as u32, classes });
        }
        Differences { len: keys.len(), least, blocks, digits: digits[..offset / 8 + 8].to_vec() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_of_every_length_are_read_and_found() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in [0, 1, 2, 127, 128, 129, 1000] {
            let mut numbers = Vec::from_iter(
                (0..len).map(|_| (1 << 50) + (random.u64(..) >> random.u32(32..64))),
            );
            numbers.sort_unstable();
            numbers.dedup();
            let keys = Vec::from_iter(numbers.iter().map(|number| number << 8));
            let list = Differences::new(&keys, 8, &mut vec![255; 99]);
            for _ in 0..20 {
                let (start, mut read) = (random.usize(..=keys.len()), Vec::new());
                let places = start..random.usize(start..=keys.len());
                list.read(places.clone(), 8, &mut read);
                assert_eq!(read, keys[places]);
            }
            for near in numbers.iter().flat_map(|&n| [n.saturating_sub(1), n, n + 1]).chain([5]) {
                assert_eq!(list.find(near), numbers.binary_search(&near).ok());
            }
        }
    }
}
