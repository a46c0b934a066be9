//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{Decomposable, Encoded, Facts, Layered, Partizan, Symmetric};

use super::rules::{Clobber, Position};

pub const FACTS: Facts<Clobber> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Boards are solved once if they differ only by a reflection, by their colours, or by stones that can never move.
    .symmetric()
    // Play cannot cycle, and the whole game is solved one layer at a time.
    .layered()
    // Two bits for each cell, and one for the turn.
    .encoded()
    // Positions have canonical forms, and groups that do not touch are valued apart.
    .partizan()
    .decomposable()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(|game, f| write!(f, "Clobber {}", game.boards));

impl Symmetric for Clobber {
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        let live = self.live_stones(position);
        let (mut mine, mut theirs) = (position.mine & live, position.theirs & live);
        if let Some(symmetries) = &self.symmetries {
            let least = symmetries.least_bitboards([mine as u64, theirs as u64]);
            (mine, theirs) = (least[0].into(), least[1].into());
        }
        Position { mine, theirs, is_lefts: true }
    }
}

impl Partizan for Clobber {
    #[inline(always)]
    fn pass(&self, &Position { mine, theirs, is_lefts }: &Position) -> Position {
        Position { mine: theirs, theirs: mine, is_lefts: !is_lefts }
    }
}

impl Decomposable for Clobber {
    #[inline(always)]
    fn parts(
        &self,
        &Position { mine, theirs, is_lefts }: &Position,
    ) -> impl IntoIterator<Item = Position> {
        let groups = self
            .boards
            .connected_parts(mine | theirs)
            .filter(move |(group, _)| group & mine != 0 && group & theirs != 0);
        groups.map(move |(group, shift)| Position {
            mine: (group & mine) >> shift,
            theirs: (group & theirs) >> shift,
            is_lefts,
        })
    }
}

impl Encoded for Clobber {
    fn bits(&self) -> u32 {
        self.boards.code_bits(2)
    }

    #[inline(always)]
    fn encode(&self, &Position { mine, theirs, is_lefts }: &Position, code: &mut [u64]) {
        self.boards.encode([mine, theirs], is_lefts, code);
    }

    #[inline(always)]
    fn decode(&self, code: &[u64]) -> Position {
        let ([mine, theirs], is_lefts) = self.boards.decode(code);
        Position { mine, theirs, is_lefts }
    }
}

impl Layered for Clobber {
    #[inline(always)]
    fn layer(&self, position: &Position) -> usize {
        self.live_stones(position).count_ones() as usize
    }

    /// A move may leave any number of stones with no enemy.
    fn reach(&self) -> usize {
        usize::MAX
    }
}

impl Clobber {
    /// The stones whose connected group has both colours. No other can ever move or be taken.
    #[inline(always)]
    fn live_stones(&self, position: &Position) -> u128 {
        let ([(_, across), (step, down)], stones) =
            (self.contacts(position), position.mine | position.theirs);
        self.boards.flood(across | across << 1 | down | down << step, stones)
    }
}
