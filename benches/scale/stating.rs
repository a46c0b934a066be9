//! Connect Four with only some of its facts stated.

use perfect_play::{Encoded, Facts, Game, Layered, Outcome, Step, Symmetric};

use crate::connect_four::{Board, ConnectFour};

/// States the first `COUNT` of: symmetry; layers and an encoding.
pub struct Stating<const COUNT: u8>(pub ConnectFour);

impl<const COUNT: u8> Game for Stating<COUNT> {
    type State = Board;
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = match COUNT {
        0 => Facts::new(),
        1 => Facts::new().symmetric(),
        _ => Facts::new().symmetric().layered().encoded(),
    };

    fn start(&self) -> Board {
        self.0.start()
    }

    #[inline]
    fn payoff(&self, board: &Board) -> Option<Outcome> {
        self.0.payoff(board)
    }

    #[inline]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = u64> {
        self.0.moves(board)
    }

    #[inline]
    fn play(&self, board: &Board, cell: &u64) -> Step<Self> {
        Step::to(self.0.play(board, cell).state)
    }
}

impl<const COUNT: u8> Symmetric for Stating<COUNT> {
    #[inline]
    fn canonical(&self, board: &Board) -> Board {
        self.0.canonical(board)
    }
}

impl<const COUNT: u8> Layered for Stating<COUNT> {
    #[inline]
    fn layer(&self, board: &Board) -> usize {
        self.0.layer(board)
    }
}

impl<const COUNT: u8> Encoded for Stating<COUNT> {
    fn bits(&self) -> u32 {
        self.0.bits()
    }

    #[inline]
    fn encode(&self, board: &Board, code: &mut [u64]) {
        self.0.encode(board, code);
    }

    #[inline]
    fn decode(&self, code: &[u64]) -> Board {
        self.0.decode(code)
    }
}
