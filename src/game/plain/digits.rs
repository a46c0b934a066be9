//! Numbers in mixed radix, with a digit for each field. The first field is the lowest digit. Saved tables
//! depend on that.

/// A number that is being written.
pub trait PushDigit {
    /// Adds a digit above those so far. One that is not below its base is out of range.
    fn push(&mut self, digit: usize, base: usize);
}

/// A number that is being read.
pub trait PopDigit {
    /// Removes the lowest digit.
    fn pop(&mut self, base: usize) -> usize;
}

/// An index, which is one word.
pub struct Rank {
    index: usize,
    stride: usize,
    is_inside: bool,
}

impl Rank {
    pub const ZERO: Self = Self { index: 0, stride: 1, is_inside: true };

    /// `usize::MAX` if a digit was out of range.
    #[inline(always)]
    pub fn index(self) -> usize {
        if self.is_inside { self.index } else { usize::MAX }
    }
}

impl PushDigit for Rank {
    #[inline(always)]
    fn push(&mut self, digit: usize, base: usize) {
        self.is_inside &= digit < base;
        self.index = self.index.wrapping_add(digit.wrapping_mul(self.stride));
        self.stride = self.stride.wrapping_mul(base);
    }
}

impl PopDigit for usize {
    #[inline(always)]
    fn pop(&mut self, base: usize) -> usize {
        // The highest digit is often the only one that varies, and needs no division.
        let (digit, rest) = match base {
            ..=1 => (0, *self),
            _ if *self < base => (*self, 0),
            _ => (*self % base, *self / base),
        };
        *self = rest;
        digit
    }
}

/// Where a code's next digit goes. A digit that would not fit its word begins the next.
#[derive(Clone, Copy)]
pub struct Cursor {
    word: usize,
    stride: u64,
}

impl Cursor {
    pub const START: Self = Self { word: 0, stride: 1 };

    /// Gives the digit's own place.
    #[inline(always)]
    fn advance(&mut self, base: usize) -> Self {
        let base = base.max(1) as u64;
        let place = self
            .stride
            .checked_mul(base)
            .map_or(Self { word: self.word + 1, stride: 1 }, |_| *self);
        *self = Self { stride: place.stride * base, ..place };
        place
    }

    /// The bits so far. They never fill their last word, so that a word of all ones is no code.
    pub fn bits(self) -> u32 {
        let bits = 64 * self.word as u32 + (64 - (self.stride - 1).leading_zeros());
        bits + u32::from(bits.is_multiple_of(64))
    }
}

impl PushDigit for Cursor {
    fn push(&mut self, _: usize, base: usize) {
        self.advance(base);
    }
}

pub struct CodeWriter<'a> {
    pub code: &'a mut [u64],
    pub cursor: Cursor,
    pub is_inside: bool,
}

impl PushDigit for CodeWriter<'_> {
    #[inline(always)]
    fn push(&mut self, digit: usize, base: usize) {
        let Cursor { word, stride } = self.cursor.advance(base);
        // Counts saturate, so the greatest digit of the widest base may stand for many values.
        self.is_inside &= digit < base.min(usize::MAX - 1);
        self.code[word] = self.code[word].wrapping_add((digit as u64).wrapping_mul(stride));
    }
}

pub struct CodeReader<'a> {
    pub code: &'a [u64],
    pub cursor: Cursor,
    /// The digits of the present word that are still unread.
    pub rest: u64,
}

impl PopDigit for CodeReader<'_> {
    #[inline(always)]
    fn pop(&mut self, base: usize) -> usize {
        let (place, base) = (self.cursor.advance(base), base.max(1) as u64);
        let digits = if place.stride == 1 { self.code[place.word] } else { self.rest };
        self.rest = digits / base;
        (digits % base) as usize
    }
}
