//! States that encode, name and number themselves.

mod digits;
mod fields;
mod lists;
mod records;
mod words;

use self::digits::{CodeReader, CodeWriter, Cursor, PopDigit, PushDigit};
pub use self::fields::{Fields, Plain};
pub(super) use self::fields::{NO_CODE, rank_of};
use self::words::Words;

/// What [`plain!`](crate::plain!) expands to. No part of the API.
pub mod expansion {
    pub use super::digits::{PopDigit, PushDigit};
    pub use super::fields::Fields;
    pub use super::records::{variant_width, width_of};
    pub use super::words::Words;
}

/// Fields follow each other from the lowest bit up. Saved tables depend on this layout.
#[inline]
pub(super) fn encode<T: Plain>(state: &T, code: &mut [u64]) {
    let mut at = 0;
    T::put(state, &mut |field, width| {
        let (word, shift, field) = (at as usize / 64, at % 64, field & u64::MAX >> (64 - width));
        code[word] |= field << shift;
        if shift + width > 64 {
            code[word + 1] |= field >> (64 - shift);
        }
        at += width;
    });
}

#[inline]
pub(super) fn decode<T: Plain>(code: &[u64]) -> T {
    let mut at = 0;
    T::take(&mut |width| {
        let (word, shift) = (at as usize / 64, at % 64);
        let high = if shift + width > 64 { code[word + 1] << (64 - shift) } else { 0 };
        at += width;
        (code[word] >> shift | high) & u64::MAX >> (64 - width)
    })
}

pub(super) fn packed_bits<T: Plain>(range: [&T; 2]) -> u32 {
    let mut cursor = Cursor::START;
    T::rank(range[0], range, &mut cursor);
    cursor.bits()
}

/// A state outside the range gets a code of too many bits, which every engine refuses.
#[inline(always)]
pub(super) fn pack<T: Plain>(state: &T, range: [&T; 2], code: &mut [u64]) {
    let mut writer = CodeWriter { code, cursor: Cursor::START, is_inside: true };
    T::rank(state, range, &mut writer);
    if !writer.is_inside {
        code.fill(u64::MAX);
    }
}

#[inline(always)]
pub(super) fn unpack<T: Plain>(code: &[u64], range: [&T; 2]) -> T {
    T::unrank(range, &mut CodeReader { code, cursor: Cursor::START, rest: 0 })
}

pub(super) fn name<T: Plain>(state: &T) -> String {
    let mut text = String::new();
    T::write(state, &mut text);
    text
}

/// Brackets may be left out, and then a vector takes all the words that are left.
pub(super) fn parse<T: Plain>(text: &str) -> Option<T> {
    [true, false].into_iter().find_map(|strict| {
        let words = &mut Words { rest: text, strict };
        T::read(words).filter(|_| words.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Mark {
        Empty,
        Cross,
        Nought,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Board {
        marks: [Mark; 2],
        held: Option<i8>,
        turn: Turn,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Turn(bool);

    crate::plain!(
        enum Mark {
            Empty,
            Cross,
            Nought,
        }
    );
    crate::plain!(Board { marks, held, turn });
    crate::plain!(Turn { 0 });

    #[test]
    fn fields_cross_words_and_come_back() {
        type State = (bool, [i16; 5], Option<u64>, Option<u8>, i8, u128);
        let state: State = (true, [-1, 2, -3, 4, i16::MIN], Some(!1), None, -7, !5);
        let mut code = [0; 5];
        encode(&state, &mut code);
        assert_eq!((State::WIDTH, decode(&code), code[4] >> 35), (291, state, 0));
        assert_eq!(name(&state), format!("{state:?}").replace(' ', ""));
        assert_eq!(parse(&name(&state)), Some(state));
        assert_eq!(
            ["1,2", "1", "1 2 3", "1,-2"].map(parse::<[u8; 2]>),
            [Some([1, 2]), None, None, None]
        );
    }

    /// Saved tables depend on these codes.
    #[test]
    fn a_packed_code_is_a_number_in_mixed_radix_in_each_word() {
        let packed = |state: &(i8, [u8; 45], Option<bool>), range| {
            let mut code = [0; 2];
            pack(state, range, &mut code);
            code
        };
        let range = [&(-2, [1; 45], None), &(2, [3; 45], Some(true))];
        // 5 × 3^38 fits the first word, and 3^8 is left for the second.
        assert_eq!(packed_bits(range), 64 + 13);
        assert_eq!(packed(range[1], range), [5 * 3_u64.pow(38) - 1, 3_u64.pow(8) - 1]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let held = random.bool().then(|| random.bool());
            let state = (random.i8(-2..=2), std::array::from_fn(|_| random.u8(1..=3)), held);
            assert_eq!(unpack(&packed(&state, range), range), state);
        }
        assert_eq!(packed(&(3, [1; 45], None), range), [u64::MAX; 2]);
        assert_eq!([packed_bits([&7, &7]), packed_bits([&0, &u64::MAX])], [1, 65]);
    }

    #[test]
    fn vectors_have_names_and_ranges() {
        type State = (Vec<Vec<u8>>, [Vec<Option<bool>>; 2], i8);
        let state: State = (vec![vec![], vec![1, 2]], [vec![None, Some(true)], vec![]], -1);
        assert_eq!(name(&state), "([[],[1,2]],[[None,Some(true)],[]],-1)");
        assert_eq!((parse(&name(&state)), State::WIDTH), (Some(state), NO_CODE));
        assert_eq!(parse("7 1,2,3"), Some((7_u8, vec![1_u8, 2, 3])));
        assert_eq!(parse::<Vec<[u8; 0]>>("1"), None);

        let range = [&vec![1_u8, 0], &vec![2, 2]];
        assert_eq!((Vec::count(range), Vec::unrank(range, &mut 3_usize)), (6, vec![2, 1]));
        let ranks = [vec![2, 1], vec![2], vec![2, 1, 0]].map(|pegs| rank_of(&pegs, range));
        assert_eq!(ranks, [3, usize::MAX, usize::MAX]);
    }

    /// Saved tables depend on the code and on the order.
    #[test]
    fn a_range_numbers_each_of_its_states_once() {
        let least = Board { marks: [Mark::Empty, Mark::Cross], held: None, turn: Turn(false) };
        let greatest = Board { marks: [Mark::Nought; 2], held: Some(2), turn: Turn(true) };
        let range = [&least, &greatest];
        assert_eq!(Board::count(range), 3 * 2 * 4 * 2);
        for index in 0..Board::count(range) {
            let (board, mut code) = (Board::unrank(range, &mut { index }), [0]);
            assert_eq!(rank_of(&board, range), index);
            encode(&board, &mut code);
            assert_eq!((decode(&code), parse(&name(&board))), (board, Some(board)));
        }
        let (board, mut code) = (Board::unrank(range, &mut 40_usize), [0]);
        encode(&board, &mut code);
        assert_eq!(
            (&*name(&board), code),
            ("([Cross,Nought],Some(1),true)", [0b10_0000_0011_1001])
        );
        assert_eq!(parse("cross nought some 1 TRUE"), Some(board));

        for outside in
            [Board { held: Some(-1), ..least }, Board { marks: [Mark::Empty; 2], ..least }]
        {
            assert_eq!(rank_of(&outside, range), usize::MAX);
        }
        assert_eq!(Board::count([&greatest, &least]), 0);
        assert_eq!(<[i64; 2]>::count([&[i64::MIN; 2], &[i64::MAX; 2]]), usize::MAX);
        assert_eq!(i8::unrank([&-128, &127], &mut 255_usize), 127);
    }
}
