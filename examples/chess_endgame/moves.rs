//! Legal move generation, on the attack tables of `cozy_chess`.

use cozy_chess::{BitBoard, Color, Piece};
use cozy_chess::{
    get_between_rays, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};

use super::board::{Position, members};
use super::rules::{Ending, Move};

impl Ending {
    #[inline(always)]
    pub fn attacks(&self, position: &Position, man: usize, occupied: BitBoard) -> BitBoard {
        let from = position.square(man);
        match self.men[man].1 {
            Piece::Knight => get_knight_moves(from),
            Piece::Bishop => get_bishop_moves(from, occupied),
            Piece::Rook => get_rook_moves(from, occupied),
            Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
            _ => get_king_moves(from),
        }
    }

    /// The squares that the men of one colour attack.
    #[inline(always)]
    fn attacked_by(&self, position: &Position, colour: Color, occupied: BitBoard) -> BitBoard {
        let mut squares = BitBoard::EMPTY;
        for man in members(position.present() & self.men_by_colour[colour as usize]) {
            squares |= self.attacks(position, man, occupied);
        }
        squares
    }

    #[inline(always)]
    pub fn in_check(&self, position: &Position, colour: Color) -> bool {
        self.attacked_by(position, !colour, position.occupied(!0))
            .has(position.square(colour as usize))
    }

    /// The legal destinations of a man of the side to move. `own` holds that side's squares, and
    /// `occupied` those of all men.
    #[inline(always)]
    pub fn targets(
        &self,
        position: &Position,
        man: usize,
        [own, occupied]: [BitBoard; 2],
    ) -> BitBoard {
        let (us, targets) = (position.turn(), self.attacks(position, man, occupied) - own);
        let danger = self.attacked_by(position, !us, occupied - position.square(man).bitboard());
        if man == us as usize {
            targets - danger
        } else if danger.has(position.square(us as usize)) {
            self.check_evasions(position, man, targets)
        } else {
            targets
        }
    }

    /// The targets that block or capture every enemy that would give check if this man were lifted.
    #[inline(never)]
    fn check_evasions(&self, position: &Position, man: usize, targets: BitBoard) -> BitBoard {
        let (us, king) = (position.turn(), position.square(position.turn() as usize));
        let occupied = position.occupied(!0) - position.square(man).bitboard();
        let enemies = members(position.present() & self.men_by_colour[!us as usize]);
        let checkers = enemies.filter(|&enemy| self.attacks(position, enemy, occupied).has(king));
        checkers.map(|enemy| position.square(enemy)).fold(targets, |targets, from| {
            targets & (get_between_rays(from, king) | from.bitboard())
        })
    }

    /// A move for each man of the side to move, and each of its `targets`.
    #[inline(always)]
    pub fn each_move<F>(
        &self,
        position: &Position,
        targets: F,
    ) -> impl Iterator<Item = Move> + use<F>
    where
        F: Fn(usize, [BitBoard; 2]) -> BitBoard,
    {
        let side = self.men_by_colour[position.turn() as usize];
        let squares = [position.occupied(side), position.occupied(!0)];
        Moves { men: position.present() & side, man: 0, left: BitBoard::EMPTY, squares, targets }
    }
}

/// Generates moves lazily, one man at a time, since engines often stop early.
struct Moves<F> {
    men: u8,
    man: usize,
    left: BitBoard,
    /// The squares of the side to move, and the squares of all men.
    squares: [BitBoard; 2],
    targets: F,
}

impl<F: Fn(usize, [BitBoard; 2]) -> BitBoard> Iterator for Moves<F> {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        while self.left.is_empty() {
            self.man = members(self.men).next()?;
            (self.men, self.left) =
                (self.men & (self.men - 1), (self.targets)(self.man, self.squares));
        }
        let to = self.left.next_square()?;
        self.left.0 &= self.left.0 - 1;
        Some(Move { man: self.man, to })
    }
}
