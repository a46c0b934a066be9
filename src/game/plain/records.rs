//! Plain tuples, and the macro that makes a user's own types plain.

use super::Plain;

/// Makes your own struct, or enum without fields, a [`Plain`](crate::Plain) state or a part of one.
///
/// List every field or variant, or for a tuple struct `0, 1`. Saved tables depend on their order.
/// A struct is written as the tuple of its fields, and a variant by its name.
///
/// ```
/// enum Mark { Empty, Cross, Nought }
/// struct Board { squares: [Mark; 9], passes: u8 }
///
/// perfect_play::plain!(enum Mark { Empty, Cross, Nought });
/// perfect_play::plain!(Board { squares, passes });
/// ```
#[macro_export]
macro_rules! plain {
    (enum $name:ident { $($variant:ident),+ $(,)? }) => {
        $crate::plain!(@variants $name, $([$name::$variant] stringify!($variant)),+);
    };
    ($name:ident { $($field:tt),+ $(,)? }) => {
        impl $crate::Plain for $name {}
        $crate::plain!(@fields [] $name, $($field),+);
    };

    // The rules that begin with `@` are no part of the API. They import no type, which might hide `$name`.
    (@build $name:ident, $($field:tt: $value:expr),+) => { $name { $($field: $value),+ } };
    (@build ($($_part:tt)+), $($field:tt: $value:expr),+) => { ($($value,)+) };
    (@fields [$($part:ident)*] $name:tt, $($field:tt),+) => { const _: () = {
        use $crate::__plain;

        const IS_TUPLE: bool = [$(stringify!($field)),+].len() > 1;

        impl<$($part: __plain::Fields),*> __plain::Fields for $name {
            const WIDTH: u32 = 0_u32$(.saturating_add(__plain::width_of(|this: &Self| &this.$field)))+;

            #[inline(always)]
            fn put(this: &Self, field: &mut impl FnMut(u64, u32)) {
                $(__plain::Fields::put(&this.$field, field);)+
            }

            #[inline(always)]
            fn take(field: &mut impl FnMut(u32) -> u64) -> Self {
                $crate::plain!(@build $name, $($field: __plain::Fields::take(field)),+)
            }

            fn write(this: &Self, name: &mut String) {
                name.extend(IS_TUPLE.then_some('('));
                $(
                    __plain::Fields::write(&this.$field, name);
                    name.push(',');
                )+
                name.pop();
                name.extend(IS_TUPLE.then_some(')'));
            }

            fn read(words: &mut __plain::Words<'_>) -> Option<Self> {
                let fields = |words: &mut __plain::Words<'_>| {
                    Some($crate::plain!(@build $name, $($field: __plain::Fields::read(words)?),+))
                };
                if IS_TUPLE { words.within(['(', ')'], fields) } else { fields(words) }
            }

            #[inline(always)]
            fn count([least, greatest]: [&Self; 2]) -> usize {
                1_usize$(.saturating_mul(__plain::Fields::count([&least.$field, &greatest.$field])))+
            }

            #[inline(always)]
            fn rank(this: &Self, [least, greatest]: [&Self; 2], rank: &mut impl __plain::PushDigit) {
                $(__plain::Fields::rank(&this.$field, [&least.$field, &greatest.$field], rank);)+
            }

            #[inline(always)]
            fn unrank([least, greatest]: [&Self; 2], index: &mut impl __plain::PopDigit) -> Self {
                $crate::plain!(@build $name, $($field: __plain::Fields::unrank([&least.$field, &greatest.$field], index)),+)
            }
        }
    }; };
    (@variants $name:ty, $([$($variant:tt)+] $word:expr),+) => { const _: () = {
        use $crate::__plain;

        const WORDS: &[&str] = &[$($word),+];

        #[inline(always)]
        #[allow(clippy::redundant_pattern_matching, reason = "`bool` is one such type")]
        fn place_of(this: &$name) -> usize {
            // Refuses to compile if a variant is left out.
            match this {
                $($($variant)+ => {})+
            }
            [$(matches!(this, $($variant)+)),+].iter().take_while(|&&is| !is).count()
        }

        /// A damaged file may hold any place, so one past the end gives some variant.
        #[inline(always)]
        fn variant_at(place: usize) -> $name {
            [$($($variant)+),+].into_iter().nth(place.min(WORDS.len() - 1)).expect("it is listed")
        }

        impl $crate::Plain for $name {}

        impl __plain::Fields for $name {
            const WIDTH: u32 = __plain::variant_width(WORDS.len());

            #[inline(always)]
            fn put(this: &Self, field: &mut impl FnMut(u64, u32)) {
                field(place_of(this) as u64, <Self as __plain::Fields>::WIDTH);
            }

            #[inline(always)]
            fn take(field: &mut impl FnMut(u32) -> u64) -> Self {
                variant_at(field(<Self as __plain::Fields>::WIDTH) as usize)
            }

            fn write(this: &Self, name: &mut String) {
                name.push_str(WORDS[place_of(this)]);
            }

            fn read(words: &mut __plain::Words<'_>) -> Option<Self> {
                let word = words.word()?;
                let loosely = || WORDS.iter().position(|known| known.eq_ignore_ascii_case(word));
                WORDS.iter().position(|&known| known == word).or_else(loosely).map(variant_at)
            }

            #[inline(always)]
            fn count(range: [&Self; 2]) -> usize {
                __plain::Fields::count(range.map(place_of).each_ref())
            }

            #[inline(always)]
            fn rank(this: &Self, range: [&Self; 2], rank: &mut impl __plain::PushDigit) {
                __plain::Fields::rank(&place_of(this), range.map(place_of).each_ref(), rank);
            }

            #[inline(always)]
            fn unrank(range: [&Self; 2], index: &mut impl __plain::PopDigit) -> Self {
                variant_at(__plain::Fields::unrank(range.map(place_of).each_ref(), index))
            }
        }
    }; };
}

/// The width of a field, whose type the macro cannot name.
pub const fn width_of<S, T: super::Fields>(_: fn(&S) -> &T) -> u32 {
    T::WIDTH
}

/// The bits that tell this many variants apart: at least 1.
pub const fn variant_width(variants: usize) -> u32 {
    ((variants - 1) | 1).ilog2() + 1
}

macro_rules! tuples {
    ($(($($field:tt $part:ident),*))*) => {$(
        impl<$($part: Plain),*> Plain for ($($part,)*) {}
        crate::plain!(@fields [$($part)*] ($($part,)*), $($field),*);
    )*};
}

tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F));
