//! States that encode, name and number themselves.

mod fields;
mod lists;
mod records;
mod words;

pub(super) use self::fields::NO_CODE;
pub use self::fields::{Fields, Plain, Rank};
use self::words::Words;

/// What [`plain!`](crate::plain!) expands to. No part of the API.
pub mod expansion {
    pub use super::fields::{Fields, Rank};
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

    #[test]
    fn vectors_have_names_and_ranges() {
        type State = (Vec<Vec<u8>>, [Vec<Option<bool>>; 2], i8);
        let state: State = (vec![vec![], vec![1, 2]], [vec![None, Some(true)], vec![]], -1);
        assert_eq!(name(&state), "([[],[1,2]],[[None,Some(true)],[]],-1)");
        assert_eq!((parse(&name(&state)), State::WIDTH), (Some(state), NO_CODE));
        assert_eq!(parse("7 1,2,3"), Some((7_u8, vec![1_u8, 2, 3])));
        assert_eq!(parse::<Vec<[u8; 0]>>("1"), None);

        let range = [&vec![1_u8, 0], &vec![2, 2]];
        assert_eq!((Vec::count(range), Vec::unrank(range, &mut 3)), (6, vec![2, 1]));
        let ranks = [vec![2, 1], vec![2], vec![2, 1, 0]].map(|pegs| Rank::of(&pegs, range));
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
            assert_eq!(Rank::of(&board, range), index);
            encode(&board, &mut code);
            assert_eq!((decode(&code), parse(&name(&board))), (board, Some(board)));
        }
        let (board, mut code) = (Board::unrank(range, &mut 40), [0]);
        encode(&board, &mut code);
        assert_eq!(
            (&*name(&board), code),
            ("([Cross,Nought],Some(1),true)", [0b10_0000_0011_1001])
        );
        assert_eq!(parse("cross nought some 1 TRUE"), Some(board));

        for outside in
            [Board { held: Some(-1), ..least }, Board { marks: [Mark::Empty; 2], ..least }]
        {
            assert_eq!(Rank::of(&outside, range), usize::MAX);
        }
        assert_eq!(Board::count([&greatest, &least]), 0);
        assert_eq!(<[i64; 2]>::count([&[i64::MIN; 2], &[i64::MAX; 2]]), usize::MAX);
        assert_eq!(i8::unrank([&-128, &127], &mut 255), 127);
    }
}
