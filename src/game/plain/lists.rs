//! Plain arrays and vectors.

use smallvec::SmallVec;

use super::{Fields, Plain, Rank, Words};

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
fn rank<T: Fields>(items: &[T], [least, greatest]: [&[T]; 2], rank: &mut Rank) {
    rank.push(0, usize::from(items.len() == least.len() && items.len() == greatest.len()));
    for (item, ends) in items.iter().zip(least.iter().zip(greatest)) {
        T::rank(item, ends.into(), rank);
    }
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
    fn rank(this: &Self, [least, greatest]: [&Self; 2], so_far: &mut Rank) {
        rank(this, [least, greatest], so_far);
    }

    #[inline(always)]
    fn unrank([least, greatest]: [&Self; 2], index: &mut usize) -> Self {
        std::array::from_fn(|at| T::unrank([&least[at], &greatest[at]], index))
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
            fn rank(this: &Self, [least, greatest]: [&Self; 2], so_far: &mut Rank) {
                rank(this, [least, greatest], so_far);
            }

            #[inline(always)]
            fn unrank([least, greatest]: [&Self; 2], index: &mut usize) -> Self {
                least.iter().zip(greatest).map(|ends| T::unrank(ends.into(), index)).collect()
            }
        }
    };
}

vector!(Vec<T>);
vector!(SmallVec<[T; N]>, N);
