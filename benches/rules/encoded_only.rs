//! Games that state an encoding, and nothing else.

use perfect_play::{Encoded, Facts, Game, Outcome, Step};

use crate::quixo::{Board, Quixo};

pub struct EncodedOnly<G>(pub G);

impl<G: Encoded<Payoff = Outcome>> Game for EncodedOnly<G> {
    type State = G::State;
    type Move = G::Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().encoded();

    fn start(&self) -> G::State {
        self.0.start()
    }

    #[inline(always)]
    fn payoff(&self, state: &G::State) -> Option<Outcome> {
        self.0.payoff(state)
    }

    #[inline(always)]
    fn moves(&self, state: &G::State) -> impl IntoIterator<Item = G::Move> {
        self.0.moves(state)
    }

    #[inline(always)]
    fn play(&self, state: &G::State, mv: &G::Move) -> Step<Self> {
        Step::to(self.0.play(state, mv).state)
    }

    fn roots(&self) -> impl IntoIterator<Item = G::State> {
        self.0.roots()
    }
}

impl<G: Encoded<Payoff = Outcome>> Encoded for EncodedOnly<G> {
    fn bits(&self) -> u32 {
        self.0.bits()
    }

    #[inline(always)]
    fn encode(&self, state: &G::State, code: &mut [u64]) {
        self.0.encode(state, code);
    }

    #[inline(always)]
    fn decode(&self, code: &[u64]) -> G::State {
        self.0.decode(code)
    }
}

/// The example needs no encoding, since it has an index.
impl Encoded for Quixo {
    fn bits(&self) -> u32 {
        2 * self.side * self.side
    }

    #[inline(always)]
    fn encode(&self, board: &Board, code: &mut [u64]) {
        code[0] = u64::from(board.mine) << (self.side * self.side) | u64::from(board.theirs);
    }

    #[inline(always)]
    fn decode(&self, code: &[u64]) -> Board {
        Board {
            mine: (code[0] >> (self.side * self.side)) as u32,
            theirs: code[0] as u32 & self.tiles,
        }
    }
}
