//! Facts about the game, none of which changes an answer. The rules use the index to list all
//! boards, and need none of the others.

use std::ops::ControlFlow;

use perfect_play::{
    Facts, Game, Indexed, Layered, Neighbour, Neighbours, Step, Symmetric, Unmoves,
};

use super::board::take_lowest;
use super::rules::{Board, Quixo};

pub const FACTS: Facts<Quixo> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Only one of a board's eight rotations and reflections is solved.
    .symmetric()
    // Solves one layer at a time, and drops the layers that are no longer needed.
    .layered()
    // Keeps values in flat arrays, at a byte a board, with no stored states.
    .indexed()
    // Retrograde analysis runs in place, and stores no graph of moves.
    .unmoves()
    // Each pass makes only the moves that it needs: those that leave the layer, or those that stay.
    .neighbours()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(|game, f| write!(f, "Quixo {0}x{0}", game.side));

/// The smallest of the eight symmetric boards.
impl Symmetric for Quixo {
    #[inline(always)]
    fn canonical(&self, board: &Board) -> Board {
        let [mine, theirs] = self.symmetries.least_bitboards([board.mine, board.theirs]);
        Board { mine, theirs }
    }
}

/// The layer is the number of blank tiles, which no move increases.
impl Layered for Quixo {
    #[inline(always)]
    fn layer(&self, board: &Board) -> usize {
        (self.tiles ^ board.mine ^ board.theirs).count_ones() as usize
    }
}

/// See `ranking.rs`.
impl Indexed for Quixo {
    #[inline(always)]
    fn size(&self, blanks: usize) -> usize {
        self.ranking.size(blanks)
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> usize {
        self.ranking.rank(self.layer(board), board)
    }

    #[inline(always)]
    fn state(&self, blanks: usize, index: usize) -> Option<Board> {
        Some(self.ranking.board(blanks, index))
    }
}

/// Only predecessors in the same layer are needed, so the pushed tile already had its player's mark.
impl Unmoves for Quixo {
    #[inline(always)]
    fn unmoves(&self, &Board { mine, theirs }: &Board) -> impl IntoIterator<Item = Step<Self>> {
        let mut pushes = self.pushes_to.of(theirs);
        std::iter::from_fn(move || {
            let back = self.pushes[take_lowest(&mut pushes)?].reversed();
            Some(Step::to(Board {
                mine: back.apply(theirs) | 1 << back.to,
                theirs: back.apply(mine),
            }))
        })
    }
}

/// A push of a blank tile leaves the layer, and a push of the mover's own stays in it.
impl Neighbours for Quixo {
    #[inline(always)]
    fn exits(&self, board: &Board) -> impl IntoIterator<Item = usize> {
        let mut pushes = self.pushes_from.of(self.tiles ^ board.mine ^ board.theirs);
        std::iter::from_fn(move || take_lowest(&mut pushes))
    }

    #[inline(always)]
    fn children(
        &self,
        board: &Board,
        _: usize,
        mut visit: impl FnMut(Neighbour<Board>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut pushes = self.pushes_from.of(board.mine);
        while let Some(push) = take_lowest(&mut pushes) {
            visit(Neighbour::State(self.play(board, &push).state))?;
        }
        ControlFlow::Continue(())
    }
}
