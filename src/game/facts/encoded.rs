//! States as plain bits.

use std::ops::RangeInclusive;

use crate::game::plain::{self, Fields};
use crate::game::{Game, Plain, Rules};

/// A game that can write any state in a fixed number of bits.
///
/// Engines then keep sorted codes in place of states. A [layered](crate::Layered) game takes a few bytes
/// a state, one with cycles about sixteen at most, and any game can be saved. The fewer the bits, the
/// smaller the tables; up to 64 is the fast case. [`Facts::packed`](crate::Facts::packed) writes this from
/// the ranges of a state's fields, and [`Facts::plain`](crate::Facts::plain) from their types.
///
/// # Contract
///
/// * `decode` gives back the state that `encode` wrote, and equal states have equal codes.
/// * A code has no bit set past the first [`bits`](Self::bits).
pub trait Encoded: Game {
    /// How many bits a code may use.
    fn bits(&self) -> u32;

    /// Writes the state into `code`, which is zeros, and has a word for each 64 bits or part of that.
    fn encode(&self, state: &Self::State, code: &mut [u64]);

    /// Reads a code that `encode` wrote.
    fn decode(&self, code: &[u64]) -> Self::State;
}

pub(crate) struct CodeFns<G: Game> {
    pub(in crate::game) bits: fn(&G) -> u32,
    pub(in crate::game) encode: fn(&G, &G::State, &mut [u64]),
    pub(in crate::game) decode: fn(&G, &[u64]) -> G::State,
}

impl<G: Encoded> CodeFns<G> {
    pub(in crate::game) const STATED: Self =
        Self { bits: G::bits, encode: G::encode, decode: G::decode };
}

impl<G: Game<State: Plain>> CodeFns<G> {
    pub(in crate::game) const PLAIN: Option<Self> = match G::State::WIDTH {
        plain::NO_CODE => None,
        _ => Some(Self {
            bits: |_| G::State::WIDTH,
            encode: |_, state, code| plain::encode(state, code),
            decode: |_, code| plain::decode(code),
        }),
    };

    pub(in crate::game) const PACKED: Self =
        Self { bits: |game| with_range(game, plain::packed_bits), encode: pack, decode: unpack };
}

pub(crate) type PackedRange<G> = fn(&G) -> RangeInclusive<<G as Game>::State>;

#[inline(always)]
fn with_range<G: Game, R>(game: &G, ask: impl FnOnce([&G::State; 2]) -> R) -> R {
    let range = G::FACTS.packed_range.expect("only a packed game has this code")(game);
    ask([range.start(), range.end()])
}

#[inline(always)]
fn pack<G: Game<State: Plain>>(game: &G, state: &G::State, code: &mut [u64]) {
    with_range(
        game,
        #[inline(always)]
        |range| plain::pack(state, range, code),
    );
}

#[inline(always)]
fn unpack<G: Game<State: Plain>>(game: &G, code: &[u64]) -> G::State {
    with_range(
        game,
        #[inline(always)]
        |range| plain::unpack(code, range),
    )
}

/// A view of a game that turns states into codes and back.
pub(crate) trait Encoding: Copy {
    type State;
    /// `code` must be zeros.
    fn encode(self, state: &Self::State, code: &mut [u64]);
    fn decode(self, code: &[u64]) -> Self::State;
}

impl<G: Game> Rules<'_, G> {
    pub const ENCODED: bool = G::FACTS.code.is_some();

    /// At least 1.
    pub fn bits(self) -> u32 {
        G::FACTS.code.map_or(1, |fns| (fns.bits)(self.game).max(1))
    }
}

impl<G: Game> Encoding for Rules<'_, G> {
    type State = G::State;

    #[inline(always)]
    fn encode(self, state: &G::State, code: &mut [u64]) {
        if let Some(fns) = G::FACTS.code {
            (fns.encode)(self.game, state, code);
        }
    }

    #[inline(always)]
    fn decode(self, code: &[u64]) -> G::State {
        (G::FACTS.code.expect("only an encoded game has codes").decode)(self.game, code)
    }
}
