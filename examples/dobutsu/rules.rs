//! Dobutsu shogi: a lion, a giraffe, an elephant and a chick each, on three files and four ranks. A piece
//! moves one square. A captured piece changes sides, and may later be dropped on any empty square. A chick
//! that moves to the far rank becomes a hen, until it is captured.
//!
//! * Recurrence: a position is won if some move leaves a lost one, lost if every move leaves a won one, and
//!   otherwise drawn by repetition.
//! * Base case: a mover who can take the lion has won. Otherwise, if the enemy lion stands on the mover's
//!   back rank, the mover has lost.
//! * Order: none is stated. Play goes round in cycles, and the engine finds the order.
//! * Cost: 246,803,167 positions up to the mirror, at under 16 bytes each.

use perfect_play::{Facts, Game, Outcome, Step};

use super::board::{BACK_RANK, CHICK, FAR_RANK, HEN, LION, SQUARES, THEIRS};
use super::board::{each, occupied, piece_on, reach, turned};
use super::facts;

pub struct Dobutsu;

/// Seen by the player to move, who sits at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// A hexadecimal digit for each square, as `board.rs` shows.
    pub board: u64,
    /// The mover's hand and the opponent's: two bits each for the chicks, the elephants and the giraffes.
    pub hands: [u8; 2],
}

/// From a square, or from 12, 13 or 14 for a drop of a chick, an elephant or a giraffe.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: usize,
    pub to: usize,
}

impl Game for Dobutsu {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Position {
        Position { board: 0x3420_1009_0acb, hands: [0; 2] }
    }

    #[inline(always)]
    fn payoff(&self, &Position { board, .. }: &Position) -> Option<Outcome> {
        let lion = SQUARES ^ occupied(board ^ (SQUARES * (THEIRS | LION)));
        if (0..12).fold(0, |attacked, from| attacked | reach(board, from)) & lion != 0 {
            Some(Outcome::Win)
        } else {
            (lion & BACK_RANK != 0).then_some(Outcome::Loss)
        }
    }

    #[inline(always)]
    fn moves(&self, &Position { board, hands }: &Position) -> impl IntoIterator<Item = Move> {
        let (mine, empty) = (occupied(board) & !(board >> 3), SQUARES ^ occupied(board));
        let held = (0..3).map(|kind| u64::from(hands[0] >> (2 * kind) & 3 != 0) << (48 + 4 * kind));
        let targets = move |from| if from < 12 { reach(board, from) & !mine } else { empty };
        each(mine | held.sum::<u64>())
            .flat_map(move |from| each(targets(from)).map(move |to| Move { from, to }))
    }

    #[inline(always)]
    fn play(&self, &Position { board, hands }: &Position, &Move { from, to }: &Move) -> Step<Self> {
        // What each piece adds to a hand. A hen becomes a chick again.
        const IN_HAND: [u8; 8] = [0, 1, 4, 16, 0, 1, 0, 0];
        let (piece, hand) = match from.checked_sub(12) {
            Some(kind) => (CHICK + kind as u64, hands[0] - IN_HAND[kind + 1]),
            None => {
                let (piece, taken) = (piece_on(board, from), piece_on(board, to) & !THEIRS);
                let promotes = piece == CHICK && piece_on(FAR_RANK, to) != 0;
                (if promotes { HEN } else { piece }, hands[0] + IN_HAND[taken as usize])
            }
        };
        let board = board & !(15 << (4 * from) | 15 << (4 * to)) | piece << (4 * to);
        Step::to(Position { board: turned(board), hands: [hands[1], hand] })
    }
}
