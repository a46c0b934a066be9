//! Plain arrays and vectors.

use smallvec::SmallVec;

use super::{Fields, Plain, PopDigit, PushDigit, Words};

fn write<T: Fields>(items: &[T], name: &mut String) {
    name.push('[');
    for (place, item) in items.iter().enumerate() {
        name.push_str(if place == 0 { "" } else { "," });
        T::write(item, name);
    }
    name.push(']');
}

#[inline(always)]
fn count<T: Fields>([least, greatest]: [&[T]; 2]) -> usize {
    let counts = least.iter().zip(greatest).map(|ends| T::count(ends.into()));
    counts.fold(usize::from(least.len() == greatest.len()), usize::saturating_mul)
}

#[inline(always)]
fn rank<T: Fields>(items: &[T], [least, greatest]: [&[T]; 2], rank: &mut impl PushDigit) {
    rank.push(0, usize::from(items.len() == least.len() && items.len() == greatest.len()));
    for (item, ends) in items.iter().zip(least.iter().zip(greatest)) {
        T::rank(item, ends.into(), rank);
    }
}

/// Calls `visit` with each number below `N`. The optimiser would not unroll such a loop over digits, since it
/// sees only afterwards that their bases are constants.
#[inline(always)]
fn unrolled<const N: usize>(mut visit: impl FnMut(usize)) {
    macro_rules! visit {
        ($($at:literal)*) => { $(if const { $at < N } { visit($at) })* };
    }
    visit!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    visit!(32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63);
    (64..N).for_each(visit);
}

impl<T: Plain, const N: usize> Plain for [T; N] {}

impl<T: Fields, const N: usize> Fields for [T; N] {
    const WIDTH: u32 = T::WIDTH.saturating_mul(N as u32);

    #[inline(always)]
    fn put(this: &Self, field: &mut impl FnMut(u64, u32)) {
        this.iter().for_each(|item| T::put(item, field));
    }

    #[inline(always)]
    fn take(field: &mut impl FnMut(u32) -> u64) -> Self {
        std::array::from_fn(|_| T::take(field))
    }

    fn write(this: &Self, name: &mut String) {
        write(this, name);
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        let items =
            |words: &mut Words<'_>| (0..N).map(|_| T::read(words)).collect::<Option<Vec<_>>>();
        words.within(['[', ']'], items)?.try_into().ok()
    }

    #[inline(always)]
    fn count([least, greatest]: [&Self; 2]) -> usize {
        count([least, greatest])
    }

    #[inline(always)]
    fn rank(this: &Self, [least, greatest]: [&Self; 2], so_far: &mut impl PushDigit) {
        unrolled::<N>(
            #[inline(always)]
            |at| T::rank(&this[at], [&least[at], &greatest[at]], so_far),
        );
    }

    #[inline(always)]
    fn unrank([least, greatest]: [&Self; 2], index: &mut impl PopDigit) -> Self {
        let mut items = [const { None }; N];
        unrolled::<N>(
            #[inline(always)]
            |at| items[at] = Some(T::unrank([&least[at], &greatest[at]], index)),
        );
        items.map(
            #[inline(always)]
            |item| item.expect("every item has been visited"),
        )
    }
}

/// A vector has no code. A range holds those that are as long as its ends.
macro_rules! vector {
    ($vector:ty $(, $capacity:ident)?) => {
        impl<T: Plain $(, const $capacity: usize)?> Plain for $vector {}

        impl<T: Fields $(, const $capacity: usize)?> Fields for $vector {
            const WIDTH: u32 = super::NO_CODE;

            fn put(_: &Self, _: &mut impl FnMut(u64, u32)) {}

            fn take(_: &mut impl FnMut(u32) -> u64) -> Self {
                Self::new()
            }

            fn write(this: &Self, name: &mut String) {
                write(this, name);
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                words.within(['[', ']'], |words| {
                    // An item may take no word at all.
                    let most = words.rest.len();
                    (0..most).map_while(|_| (!words.ends_a_list()).then(|| T::read(words))).collect()
                })
            }

            #[inline(always)]
            fn count([least, greatest]: [&Self; 2]) -> usize {
                count([least, greatest])
            }

            #[inline(always)]
            fn rank(this: &Self, [least, greatest]: [&Self; 2], so_far: &mut impl PushDigit) {
                rank(this, [least, greatest], so_far);
            }

            #[inline(always)]
            fn unrank([least, greatest]: [&Self; 2], index: &mut impl PopDigit) -> Self {
                least.iter().zip(greatest).map(|ends| T::unrank(ends.into(), index)).collect()
            }
        }
    };
}

vector!(Vec<T>);
vector!(SmallVec<[T; N]>, N);
