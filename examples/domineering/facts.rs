//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{
    Bounded, Bounds, Decomposable, Encoded, Facts, Layered, Outcome, Partizan, Symmetric,
};

use super::rules::{Domineering, Position};

pub const FACTS: Facts<Domineering> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // A board and its reflections are solved once.
    .symmetric()
    // Play cannot cycle, and the whole game is solved one layer at a time.
    .layered()
    // A bit for each cell, and one for the turn.
    .encoded()
    // Alpha-beta cuts off a board on which one player is sure of more moves than the other can have.
    .bounded()
    // Positions have canonical forms, and regions that do not touch are valued apart.
    .partizan()
    .decomposable()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(|game, f| write!(f, "Domineering {}", game.boards));

impl Symmetric for Domineering {
    #[inline(always)]
    fn canonical(&self, &position: &Position) -> Position {
        let Some(symmetries) = &self.symmetries else { return position };
        let [empty] = symmetries.least_bitboards([position.empty as u64]);
        Position { empty: empty.into(), ..position }
    }
}

impl Partizan for Domineering {
    #[inline(always)]
    fn pass(&self, &position: &Position) -> Position {
        Position { is_lefts: !position.is_lefts, ..position }
    }
}

impl Decomposable for Domineering {
    #[inline(always)]
    fn parts(
        &self,
        &Position { empty, is_lefts }: &Position,
    ) -> impl IntoIterator<Item = Position> {
        let regions =
            self.boards.connected_parts(empty).filter(|(region, _)| region.count_ones() > 1);
        regions.map(move |(region, shift)| Position { empty: region >> shift, is_lefts })
    }
}

impl Encoded for Domineering {
    fn bits(&self) -> u32 {
        self.boards.code_bits(1)
    }

    #[inline(always)]
    fn encode(&self, &Position { empty, is_lefts }: &Position, code: &mut [u64]) {
        self.boards.encode([empty], is_lefts, code);
    }

    #[inline(always)]
    fn decode(&self, code: &[u64]) -> Position {
        let ([empty], is_lefts) = self.boards.decode(code);
        Position { empty, is_lefts }
    }
}

impl Layered for Domineering {
    #[inline(always)]
    fn layer(&self, position: &Position) -> usize {
        position.empty.count_ones() as usize / 2
    }
}

/// Compares the moves that each player is sure to get with the most that the other can make.
impl Bounded for Domineering {
    #[inline(always)]
    fn bounds(&self, &Position { empty, is_lefts }: &Position) -> Bounds<Outcome> {
        let (mine, theirs) =
            (self.most_dominoes(empty, is_lefts).0, self.most_dominoes(empty, !is_lefts).0);
        if mine > theirs && self.sure_moves(empty, is_lefts, true) > theirs {
            Bounds::between(Outcome::Win, Outcome::Win).over_within(2 * theirs + 1)
        } else if theirs >= mine && self.sure_moves(empty, !is_lefts, false) >= mine {
            Bounds::between(Outcome::Loss, Outcome::Loss).over_within(2 * mine)
        } else {
            Bounds::ANY
        }
    }
}

impl Domineering {
    /// A move is safe if the opponent can cover neither of its cells. Of the other moves, each reply spoils two at most.
    #[inline(always)]
    fn sure_moves(&self, empty: u128, is_upright: bool, moves_first: bool) -> u32 {
        let theirs = self.places(empty, !is_upright);
        let exposed = theirs | theirs << self.step(!is_upright);
        let (safe, covered) = self.most_dominoes(empty & !exposed, is_upright);
        let (others, _) = self.most_dominoes(empty ^ covered, is_upright);
        safe + (others + if moves_first { 2 } else { 0 }) / 3
    }

    /// The most dominoes that fit on `cells` together, and the cells that they cover.
    #[inline(always)]
    fn most_dominoes(&self, cells: u128, is_upright: bool) -> (u32, u128) {
        let (step, mut places, mut covered) =
            (self.step(is_upright), self.places(cells, is_upright), 0);
        while places != 0 {
            let firsts = places & !(places << step);
            covered |= firsts | firsts << step;
            places &= !covered;
        }
        (covered.count_ones() / 2, covered)
    }
}
