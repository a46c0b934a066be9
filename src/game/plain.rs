//! States that encode themselves.

/// A state made of integers and `bool`s, in arrays, `Option`s and tuples of up to six. It needs no
/// encoding or notation of its own: see [`Facts::plain`](super::Facts::plain).
///
/// This trait is sealed.
pub trait Plain: Bits {}

impl<T: Bits> Plain for T {}

/// Fields follow each other from the lowest bit up. Saved tables depend on this layout.
pub trait Bits: Sized {
    const WIDTH: u32;
    fn put(&self, code: &mut [u64], at: &mut u32);
    fn take(code: &[u64], at: &mut u32) -> Self;
    /// Reads the words of its `Debug` form.
    fn read(words: &mut Words<'_>) -> Option<Self>;
}

type Words<'a> = dyn Iterator<Item = &'a str> + 'a;

/// Brackets, spaces and commas only separate the fields.
pub(super) fn parse<T: Bits>(text: &str) -> Option<T> {
    let mut words = text
        .split(|letter: char| letter.is_whitespace() || "()[],/".contains(letter))
        .filter(|word| !word.is_empty());
    T::read(&mut words).filter(|_| words.next().is_none())
}

#[inline]
fn put(field: u64, width: u32, code: &mut [u64], at: &mut u32) {
    let (word, shift, field) = (*at as usize / 64, *at % 64, field & u64::MAX >> (64 - width));
    code[word] |= field << shift;
    if shift + width > 64 {
        code[word + 1] |= field >> (64 - shift);
    }
    *at += width;
}

#[inline]
fn take(width: u32, code: &[u64], at: &mut u32) -> u64 {
    let (word, shift) = (*at as usize / 64, *at % 64);
    let high = if shift + width > 64 { code[word + 1] << (64 - shift) } else { 0 };
    *at += width;
    (code[word] >> shift | high) & u64::MAX >> (64 - width)
}

macro_rules! integers {
    ($($int:ty: $width:expr),*) => {$(
        impl Bits for $int {
            const WIDTH: u32 = $width;

            #[inline]
            fn put(&self, code: &mut [u64], at: &mut u32) {
                put(*self as u64, $width, code, at);
            }

            #[inline]
            fn take(code: &[u64], at: &mut u32) -> Self {
                take($width, code, at) as Self
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                words.next()?.parse().ok()
            }
        }
    )*};
}

integers!(u8: 8, u16: 16, u32: 32, u64: 64, usize: 64, i8: 8, i16: 16, i32: 32, i64: 64, isize: 64);

impl Bits for bool {
    const WIDTH: u32 = 1;

    #[inline]
    fn put(&self, code: &mut [u64], at: &mut u32) {
        put((*self).into(), 1, code, at);
    }

    #[inline]
    fn take(code: &[u64], at: &mut u32) -> Self {
        take(1, code, at) == 1
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        words.next()?.parse().ok()
    }
}

impl<T: Bits> Bits for Option<T> {
    const WIDTH: u32 = 1 + T::WIDTH;

    fn put(&self, code: &mut [u64], at: &mut u32) {
        self.is_some().put(code, at);
        match self {
            Some(value) => value.put(code, at),
            None => *at += T::WIDTH,
        }
    }

    fn take(code: &[u64], at: &mut u32) -> Self {
        bool::take(code, at).then_some(T::take(code, at))
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        match words.next()? {
            "None" => Some(None),
            "Some" => T::read(words).map(Some),
            _ => None,
        }
    }
}

impl<T: Bits, const N: usize> Bits for [T; N] {
    const WIDTH: u32 = N as u32 * T::WIDTH;

    fn put(&self, code: &mut [u64], at: &mut u32) {
        self.iter().for_each(|item| item.put(code, at));
    }

    fn take(code: &[u64], at: &mut u32) -> Self {
        std::array::from_fn(|_| T::take(code, at))
    }

    fn read(words: &mut Words<'_>) -> Option<Self> {
        (0..N).map(|_| T::read(words)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

macro_rules! tuples {
    ($(($($field:tt $type:ident),*))*) => {$(
        impl<$($type: Bits),*> Bits for ($($type,)*) {
            const WIDTH: u32 = 0 $(+ $type::WIDTH)*;

            fn put(&self, code: &mut [u64], at: &mut u32) {
                $(self.$field.put(code, at);)*
            }

            fn take(code: &[u64], at: &mut u32) -> Self {
                ($($type::take(code, at),)*)
            }

            fn read(words: &mut Words<'_>) -> Option<Self> {
                Some(($($type::read(words)?,)*))
            }
        }
    )*};
}

tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E) (0 A, 1 B, 2 C, 3 D, 4 E, 5 F));

#[cfg(test)]
mod tests {
    use super::Bits;

    #[test]
    fn fields_cross_words_and_come_back() {
        type State = (bool, [i16; 5], Option<u64>, Option<u8>, i8);
        let (state, mut code): (State, _) =
            ((true, [-1, 2, -3, 4, i16::MIN], Some(!1), None, -7), [0; 3]);
        state.put(&mut code, &mut 0);
        assert_eq!((State::WIDTH, State::take(&code, &mut 0)), (163, state));
        assert_eq!((code[2] >> 35, super::parse(&format!("{state:?}"))), (0, Some(state)));
        assert_eq!(
            ["1,2", "1", "1 2 3", "1,-2"].map(super::parse::<[u8; 2]>),
            [Some([1, 2]), None, None, None]
        );
    }
}
