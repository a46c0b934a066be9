//! The sliding puzzle: slide tiles into the blank until they stand as in the goal, which by default is in order,
//! with the blank in the last corner. Each move scores −1.
//!
//! * Recurrence: `best(board) = -1 + max(best(next))`, over the boards one slide away.
//! * Base case: the goal is worth 0.
//! * Order: for the whole game, breadth first, backwards from the goal. For one position, A* and IDA*, with
//!   the bounds and abstractions in `facts.rs`.
//! * Cost: for the whole game, a byte for each of the n!/2 solvable boards: 240 MB at 3×4. For a hard
//!   position at 4×4, 70 MB of pattern databases.

use perfect_play::{Facts, Game, Indexed, Permutations, Players, Step};

use super::board::{insert, remove};
use super::facts;

pub struct Puzzle {
    pub columns: u32,
    pub goal: Board,
    /// For each square of the blank: its neighbours, and whether a solvable board with the blank
    /// there has an odd permutation of the tiles.
    pub blanks: Vec<(Vec<u32>, bool)>,
    /// For each pair of tiles, by their byte of `Board::squares`: how far they are from their goals.
    pub distances: [[u8; 256]; 8],
    pub orders: Permutations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The tiles in reading order, from 0, with the blank left out. The first is in the low bits.
    pub tiles: u64,
    /// The square of each tile, in the same form.
    pub squares: u64,
    pub blank: u32,
}

impl Game for Puzzle {
    type State = Board;
    /// The square of the tile that slides.
    type Move = u32;
    type Payoff = i32;

    const FACTS: Facts<Self> = facts::FACTS;

    fn players(&self) -> Players {
        Players::One
    }

    /// The tiles in reverse order, with the last two swapped if that is needed to make it solvable.
    fn start(&self) -> Board {
        self.state(0, self.size(0) - 1).expect("the index has no holes")
    }

    #[inline(always)]
    fn payoff(&self, board: &Board) -> Option<i32> {
        (board.tiles == self.goal.tiles && board.blank == self.goal.blank).then_some(0)
    }

    #[inline(always)]
    fn moves(&self, board: &Board) -> impl IntoIterator<Item = u32> {
        self.blanks[board.blank as usize].0.iter().copied()
    }

    #[inline(always)]
    fn play(&self, &Board { tiles, squares, blank }: &Board, &square: &u32) -> Step<Self> {
        let (others, tile) = remove(tiles, square - u32::from(square > blank));
        Step::to(Board {
            tiles: insert(others, blank - u32::from(blank > square), tile),
            squares: squares ^ u64::from(square ^ blank) << (4 * tile),
            blank: square,
        })
        .scoring(-1)
    }

    fn roots(&self) -> impl IntoIterator<Item = Board> {
        self.states()
    }
}
