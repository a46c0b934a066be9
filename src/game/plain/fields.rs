//! What a plain state can do, for integers, `bool` and `Option`.

use super::digits::{PopDigit, PushDigit, Rank};
use super::words::Words;

/// A state made of integers and `bool`s, in arrays, vectors, `Option`s and tuples of up to six, and in your
/// own types by way of [`plain!`](crate::plain!).
///
/// It needs no encoding, notation or index of its own: see [`Facts::plain`](crate::Facts::plain),
/// [`Facts::packed`](crate::Facts::packed) and [`Facts::ranged`](crate::Facts::ranged). This trait is sealed: only that macro implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plain state",
    note = "for your own struct write `perfect_play::plain!(Name {{ field, field }});`, and for an enum `perfect_play::plain!(enum Name {{ Variant, Variant }});`",
    note = "for any other type, implement `Encoded` and `Notation`"
)]
pub trait Plain: Fields {}

/// The width of a state whose size varies.
pub const NO_CODE: u32 = u32::MAX;

/// The methods behind [`Plain`]. No function takes `self`, so none can shadow a method of the user's.
///
/// A `range` is a least and a greatest value, and holds all whose every field lies between theirs.
pub trait Fields: Sized {
    /// The bits of its code, or `NO_CODE`. Sums and products saturate at that.
    const WIDTH: u32;
    /// Hands over each field, with its width of 1 to 64 bits.
    fn put(this: &Self, field: &mut impl FnMut(u64, u32));
    /// The inverse of `put`.
    fn take(field: &mut impl FnMut(u32) -> u64) -> Self;
    /// Appends its name.
    fn write(this: &Self, name: &mut String);
    /// The inverse of `write`.
    fn read(words: &mut Words<'_>) -> Option<Self>;
    /// How many values the range holds, or `usize::MAX` if that is more.
    fn count(range: [&Self; 2]) -> usize;
    /// Adds its digits, above those that `rank` has.
    fn rank(this: &Self, range: [&Self; 2], rank: &mut impl PushDigit);
    /// The inverse of `rank`, which takes its digits from the bottom of `index`.
    fn unrank(range: [&Self; 2], index: &mut impl PopDigit) -> Self;
}

/// `usize::MAX`, which no engine accepts, for a value outside the range.
#[inline(always)]
pub fn rank_of<T: Fields>(value: &T, range: [&T; 2]) -> usize {
    let mut rank = Rank::ZERO;
    T::rank(value, range, &mut rank);
    rank.index()
}

macro_rules! integers {
    ($($int:ty: $width:expr),*) => {$(
        impl Plain for $int {}

        #[allow(clippy::unnecessary_cast, reason = "one of the types is that of the cast")]
        impl Fields for $int {
            const WIDTH: u32 = $width;

            #[inline(always)]
            fn put(this: &Self, field: &mut impl FnMut(u64, u32)) {
                field(*this as u64, Self::WIDTH.min(64));
                if Self::WIDTH > 64 {
                    field((*this as u128 >> 64) as u64, 64);
                }
            }

            #[inline(always)]
            fn take(field: &mut impl FnMut(u32) -> u64) -> Self {
                let low = u128::from(field(Self::WIDTH.min(64)));
                (if Self::WIDTH > 64 { low | u128::from(field(64)) << 64 } else { low }) as Self
            }

            fn write(this: &Self, name: &mut String) {
                name.push_str(&this.to_string());
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                words.word()?.parse().ok()
            }

            #[inline(always)]
            fn count([least, greatest]: [&Self; 2]) -> usize {
                let gap = usize::try_from(greatest.abs_diff(*least)).unwrap_or(usize::MAX);
                if least <= greatest { gap.saturating_add(1) } else { 0 }
            }

            #[inline(always)]
            fn rank(this: &Self, range: [&Self; 2], rank: &mut impl PushDigit) {
                rank.push(Self::count([range[0], this]).wrapping_sub(1), Self::count(range));
            }

            #[inline(always)]
            fn unrank(range: [&Self; 2], index: &mut impl PopDigit) -> Self {
                range[0].wrapping_add(index.pop(Self::count(range)) as Self)
            }
        }
    )*};
}

integers!(u8: 8, u16: 16, u32: 32, u64: 64, u128: 128, usize: 64);
integers!(i8: 8, i16: 16, i32: 32, i64: 64, i128: 128, isize: 64);

crate::plain!(@variants bool, [false] "false", [true] "true");

impl<T: Plain> Plain for Option<T> {}

/// How many places `None` takes at the beginning of a range, and the least value that follows.
/// After `None`, that is the one whose fields are all 0.
#[inline(always)]
fn after_none<'a, T: Fields>(least: &'a Option<T>, zero: &'a T) -> (usize, &'a T) {
    least.as_ref().map_or((1, zero), |least| (0, least))
}

#[inline(always)]
fn zero<T: Fields>() -> T {
    T::take(&mut |_| 0)
}

impl<T: Fields> Fields for Option<T> {
    const WIDTH: u32 = T::WIDTH.saturating_add(1);

    #[inline(always)]
    fn put(this: &Self, field: &mut impl FnMut(u64, u32)) {
        field(this.is_some().into(), 1);
        T::put(this.as_ref().unwrap_or(&zero()), field);
    }

    #[inline(always)]
    fn take(field: &mut impl FnMut(u32) -> u64) -> Self {
        (field(1) == 1).then_some(T::take(field))
    }

    fn write(this: &Self, name: &mut String) {
        let Some(value) = this else { return name.push_str("None") };
        name.push_str("Some(");
        T::write(value, name);
        name.push(')');
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        match &*words.word()?.to_ascii_lowercase() {
            "none" => Some(None),
            "some" => words.within(['(', ')'], T::read).map(Some),
            _ => None,
        }
    }

    #[inline(always)]
    fn count([least, greatest]: [&Self; 2]) -> usize {
        let zero = zero();
        let (nones, least) = after_none(least, &zero);
        greatest.as_ref().map_or(0, |greatest| T::count([least, greatest])).saturating_add(nones)
    }

    #[inline(always)]
    fn rank(this: &Self, range: [&Self; 2], rank: &mut impl PushDigit) {
        let zero = zero();
        let (nones, least) = after_none(range[0], &zero);
        let digit = match (this, range[1]) {
            (None, _) => nones.wrapping_sub(1),
            (Some(_), None) => usize::MAX,
            (Some(value), Some(greatest)) => {
                rank_of(value, [least, greatest]).saturating_add(nones)
            }
        };
        rank.push(digit, Self::count(range));
    }

    #[inline(always)]
    fn unrank(range: [&Self; 2], index: &mut impl PopDigit) -> Self {
        let zero = zero();
        let (nones, least) = after_none(range[0], &zero);
        let mut digit = index.pop(Self::count(range)).checked_sub(nones)?;
        Some(T::unrank([least, range[1].as_ref()?], &mut digit))
    }
}
