//! An invertible hash of codes.

use smallvec::{SmallVec, smallvec};

use crate::game::Encoding;

/// Turns a game's codes into *keys*, whose leading bits are evenly spread however the codes
/// cluster. The map is one to one, so a key still is its state, exactly.
///
/// A key has as many words as a code. The first is its *head*, and the others, its *tail*, are those
/// of the code.
///
/// ```text
///   head:  [ the code's high bits, scrambled | its low bits, unscrambled | spare ]
/// ```
///
/// The unscrambled bits keep similar states adjacent. A move seldom changes much of a code, so their
/// children are adjacent too, and one cache line serves many look-ups.
///
/// Saved tables hold keys, so this map can never change.
#[derive(Clone, Copy, Debug)]
pub struct Scrambler {
    bits: u32,
    pub words: usize,
    /// The bits at the bottom of a head, which are always 0.
    pub spare: u32,
    /// The spare bits and the unscrambled ones.
    unmixed: u32,
}

/// The leading bits of a head.
#[inline(always)]
pub fn bucket_of(head: u64, bits: u32) -> usize {
    head.unbounded_shr(64 - bits) as usize
}

/// Consecutive values of the leading `bits` bits of a head, from the `first` on.
#[derive(Clone, Copy)]
pub struct Prefixes {
    pub bits: u32,
    pub first: usize,
}

impl Prefixes {
    /// All of them, which are a power of two.
    pub fn all(count: usize) -> Self {
        Self { bits: count.ilog2(), first: 0 }
    }
}

/// The most unscrambled bits.
pub const LOW_BITS: u32 = 11;

/// Any odd number is invertible modulo a power of two.
const MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
const INVERSES: [u64; 2] = [inverse(MULTIPLIERS[1]), inverse(MULTIPLIERS[0])];

/// By Newton's method, which doubles the number of right bits each time.
const fn inverse(odd: u64) -> u64 {
    let mut guess = odd;
    while guess.wrapping_mul(odd) != 1 {
        guess = guess.wrapping_mul(2_u64.wrapping_sub(guess.wrapping_mul(odd)));
    }
    guess
}

impl Scrambler {
    pub fn new(bits: u32) -> Self {
        let spare = 64 - bits.min(64);
        Self {
            bits,
            words: bits.div_ceil(64) as usize,
            spare,
            unmixed: spare + LOW_BITS.min(bits / 2),
        }
    }

    /// With every bit scrambled, for a hash table.
    pub fn fully_mixed(bits: u32) -> Self {
        let scrambler = Self::new(bits);
        Self { unmixed: scrambler.spare, ..scrambler }
    }

    /// Multiplies, folds and multiplies the high bits. The fold is its own inverse, since it shifts
    /// by at least half of them.
    #[inline(always)]
    fn mix(self, word: u64, [first, second]: [u64; 2]) -> u64 {
        let high = u64::MAX << self.unmixed;
        let product = (word & high).wrapping_mul(first);
        (product ^ ((product >> (32 - self.unmixed / 2)) & high)).wrapping_mul(second)
            | word & !high
    }

    fn salt(tail: &[u64]) -> u64 {
        tail.iter().fold(0, |salt, word| (salt ^ word).wrapping_mul(MULTIPLIERS[0]).rotate_left(29))
    }

    /// The head without its unscrambled bits, which adjacent keys share.
    #[inline(always)]
    pub fn scrambled_part(self, head: u64) -> u64 {
        head >> self.unmixed
    }

    /// The head for a code of one word.
    #[inline(always)]
    pub fn head(self, code: u64) -> u64 {
        self.mix(code << self.spare, MULTIPLIERS)
    }

    #[inline(always)]
    fn code(self, head: u64) -> u64 {
        self.mix(head, INVERSES) >> self.spare
    }

    /// The key of a state whose code is one word. `None` if that has more than the game's bits.
    #[inline(always)]
    pub fn short_key<R: Encoding>(self, rules: R, state: &R::State) -> Option<u64> {
        let mut code = [0];
        rules.encode(state, &mut code);
        (code[0] <= u64::MAX >> self.spare).then_some(self.head(code[0]))
    }

    /// Appends the state's key to `keys`, and tells whether its code fits the game's bits.
    #[inline(always)]
    pub fn push_key<R: Encoding>(self, rules: R, state: &R::State, keys: &mut Vec<u64>) -> bool {
        if self.words == 1 {
            let key = self.short_key(rules, state);
            keys.push(key.unwrap_or(0));
            return key.is_some();
        }
        let at = keys.len();
        keys.resize(at + self.words, 0);
        rules.encode(state, &mut keys[at..]);
        keys[at] = self.head(keys[at] ^ Self::salt(&keys[at + 1..]));
        keys[at + self.words - 1].leading_zeros() >= self.bits.next_multiple_of(64) - self.bits
    }

    /// The state's key. `None` if its code has more than the game's bits.
    pub fn key<R: Encoding>(self, rules: R, state: &R::State) -> Option<SmallVec<[u64; 4]>> {
        if self.words == 1 {
            return Some(smallvec![self.short_key(rules, state)?]);
        }
        let mut key = Vec::new();
        self.push_key(rules, state, &mut key).then(|| key.into())
    }

    #[inline(always)]
    pub fn state<R: Encoding>(self, rules: R, key: &[u64]) -> R::State {
        if let [head] = *key {
            return rules.decode(&[self.code(head)]);
        }
        let mut code: SmallVec<[u64; 8]> = smallvec![self.code(key[0]) ^ Self::salt(&key[1..])];
        code.extend_from_slice(&key[1..]);
        rules.decode(&code)
    }
}

#[cfg(test)]
mod tests {
    use super::Scrambler;

    #[test]
    fn every_width_is_one_to_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for bits in 1..=64 {
            let scrambler = Scrambler::new(bits);
            for code in (0..200).map(|_| random.u64(..) >> (64 - bits)) {
                let head = scrambler.head(code);
                assert!(
                    head.trailing_zeros() >= scrambler.spare && scrambler.code(head) == code,
                    "{bits} bits"
                );
            }
        }
    }
}
