//! An ending that stops at its first capture, so that distance is to conversion: plies to a capture or a mate.
//!
//! That settles the fifty-move rule exactly. A capture resets the clock and leaves at most four men, whose
//! longest mate takes 80 plies, so the rule cannot bear on what follows.

use std::ops::ControlFlow;

use perfect_play::{
    Error, Facts, Game, Indexed, Layered, Neighbour, Neighbours, Outcome, Solution, Step,
    Symmetric, Unmoves, solve_all,
};

use super::board::{Position, members};
use super::rules::{Ending, Move};

pub struct Conversion {
    ending: Ending,
    /// For each layer but the highest, the ending of its men.
    smaller: Vec<Solution<Ending>>,
}

impl Conversion {
    pub fn solve(ending: Ending) -> Result<Solution<Self>, Error> {
        let layers = 0..Layered::layer(&ending, &ending.start()) as u8;
        let smaller = layers.map(|layer| solve_all(ending.of(layer << 2 | 3)));
        solve_all(Self { smaller: smaller.collect::<Result<_, _>>()?, ending })
    }
}

impl Ending {
    /// The ending of a set of these men.
    pub fn of(&self, men: u8) -> Self {
        Self::new(members(men).skip(2).map(|man| self.men[man]).collect())
    }
}

impl Position {
    /// The same position in [the ending of its own men](Ending::of).
    pub fn without_gaps(self) -> Self {
        let men = members(self.present()).enumerate();
        men.fold(Self::new(0, self.turn()), |own, (at, man)| own.placing(at, self.place(man)))
    }
}

impl Game for Conversion {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().symmetric().layered().indexed().unmoves().neighbours();

    fn start(&self) -> Position {
        self.ending.start()
    }
    #[inline(always)]
    fn payoff(&self, position: &Position) -> Option<Outcome> {
        let Some(smaller) = self.smaller.get(self.layer(position)) else {
            return self.ending.payoff(position);
        };
        smaller.at(&position.without_gaps()).expect("an ending holds every position").value()
    }
    #[inline(always)]
    fn moves(&self, position: &Position) -> impl IntoIterator<Item = Move> {
        self.ending.moves(position)
    }
    #[inline(always)]
    fn play(&self, position: &Position, mv: &Move) -> Step<Self> {
        Step::to(self.ending.play(position, mv).state)
    }
    fn roots(&self) -> impl IntoIterator<Item = Position> {
        self.states()
    }
}

// The facts are those of the ending.

impl Symmetric for Conversion {
    #[inline(always)]
    fn canonical(&self, position: &Position) -> Position {
        self.ending.canonical(position)
    }
}

impl Layered for Conversion {
    #[inline(always)]
    fn layer(&self, position: &Position) -> usize {
        self.ending.layer(position)
    }
    fn reach(&self) -> usize {
        self.ending.reach()
    }
}

impl Indexed for Conversion {
    fn size(&self, layer: usize) -> usize {
        self.ending.size(layer)
    }
    fn canonical_size(&self, layer: usize) -> usize {
        self.ending.canonical_size(layer)
    }
    #[inline(always)]
    fn index(&self, position: &Position) -> usize {
        self.ending.index(position)
    }
    #[inline(always)]
    fn state(&self, layer: usize, index: usize) -> Option<Position> {
        self.ending.state(layer, index)
    }
}

impl Unmoves for Conversion {
    #[inline(always)]
    fn unmoves(&self, position: &Position) -> impl IntoIterator<Item = Step<Self>> {
        self.ending.unmoves(position).into_iter().map(|step| Step::to(step.state))
    }
}

impl Neighbours for Conversion {
    #[inline(always)]
    fn exits(&self, position: &Position) -> impl IntoIterator<Item = Move> {
        self.ending.exits(position)
    }
    #[inline(always)]
    fn children(
        &self,
        position: &Position,
        index: usize,
        visit: impl FnMut(Neighbour<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.ending.children(position, index, visit)
    }
    #[inline(always)]
    fn parents(
        &self,
        position: &Position,
        index: usize,
        visit: impl FnMut(Neighbour<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.ending.parents(position, index, visit)
    }
}
