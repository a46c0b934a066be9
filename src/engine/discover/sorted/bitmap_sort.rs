//! Sorting dense keys and dropping repeats, by setting a bit for each.

use crate::runtime::cpu::tuned;

/// The most bits in which the keys may differ. The bitmap then takes 16 MB, of which little is touched.
pub const MAX_BITS: u32 = 27;
/// The words of a cache line.
const LINE: usize = 8;

/// A bit for each key that shares its leading bits with the others.
#[derive(Default)]
pub struct BitmapSort {
    lines: Vec<[u64; LINE]>,
    /// Not 0 for a line that holds a key. Unlike a bit, a byte is set without being read.
    touched: Vec<u8>,
    /// The words that hold a key, each with its place.
    words: Vec<[u64; 2]>,
}

impl BitmapSort {
    /// Makes it ready for keys that differ in `bits` bits, of which there are at least 15.
    pub fn resize(&mut self, bits: u32) {
        self.lines.resize((1 << bits) / (64 * LINE), [0; LINE]);
        self.touched.resize(self.lines.len(), 0);
    }

    pub fn insert(&mut self, keys: &[u64], spare: u32) {
        insert(self.lines.as_flattened_mut(), &mut self.touched, keys, spare);
    }

    /// Empties it into `keys`, in rising order. Each begins with the bits of `prefix`.
    pub fn drain(&mut self, prefix: u64, spare: u32, keys: &mut Vec<u64>) {
        let words = take_words(&mut self.lines, &mut self.touched, &mut self.words);
        list_bits(&self.words[..words], prefix, spare, keys);
    }
}

tuned! {
    fn insert(words: &mut [u64], touched: &mut [u8], keys: &[u64], spare: u32) {
        for key in keys.iter().map(|key| key >> spare) {
            let word = (key / 64) as usize & (words.len() - 1);
            words[word] |= 1 << (key % 64);
            touched[word / LINE] = 1;
        }
    }
}

tuned! {
    /// Gives their number.
    fn take_words(lines: &mut [[u64; LINE]], touched: &mut [u8], words: &mut Vec<[u64; 2]>) -> usize {
        let mut len = 0;
        for (first, flags) in (0..).step_by(64).zip(touched.as_chunks_mut::<64>().0) {
            let mut left = crate::runtime::cpu::equal_bytes(flags, 1);
            *flags = [0; 64];
            if words.len() < len + 64 * LINE {
                words.resize(len + 64 * LINE, [0; 2]);
            }
            while left != 0 {
                let line = first + left.trailing_zeros() as usize;
                left &= left - 1;
                // Every word is written, and an empty one is overwritten, since a branch would often guess wrong.
                for (place, word) in (line * LINE..).zip(std::mem::take(&mut lines[line])) {
                    words[len] = [word, place as u64];
                    len += usize::from(word != 0);
                }
            }
        }
        len
    }
}

tuned! {
    fn list_bits(words: &[[u64; 2]], prefix: u64, spare: u32, keys: &mut Vec<u64>) {
        // Bits are listed this many at a time, whether or not the word has as many, to spare branches.
        const AT_ONCE: usize = 6;
        let len: usize = words.iter().map(|[word, _]| word.count_ones() as usize).sum();
        keys.resize(len + AT_ONCE, 0);
        let mut at = 0;
        for &[mut word, place] in words {
            let end = at + word.count_ones() as usize;
            while at < end {
                for key in &mut keys[at..at + AT_ONCE] {
                    *key = 64 * place + u64::from(word.trailing_zeros());
                    word &= word.wrapping_sub(1);
                }
                at += AT_ONCE;
            }
            at = end;
        }
        keys.truncate(len);
        keys.iter_mut().for_each(|key| *key = prefix | *key << spare);
    }
}
