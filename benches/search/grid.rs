//! One shortest path from corner to corner of a grid, against `pathfinding`'s A*. Both have the Manhattan distance.

use pathfinding::prelude::astar;
use perfect_play::{Bounded, Bounds, Facts, Game, Need, Players, Request, Step};

use crate::common::{race, report};

const SIDE: u32 = 1500;
const GOAL: u32 = SIDE * SIDE - 1;

/// What it costs to enter each square, row by row. A wall is 0.
#[derive(Clone, Copy)]
struct Grid(&'static [u8]);

impl Grid {
    fn random(percent_walls: u8, dearest: u8) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let is_near_corner = |square: u32| square < 3 * SIDE || GOAL - square < 3 * SIDE;
        let cost = |square| {
            let is_wall = random.u8(..100) < percent_walls && !is_near_corner(square);
            if is_wall { 0 } else { random.u8(1..=dearest) }
        };
        Self(Vec::from_iter((0..=GOAL).map(cost)).leak())
    }

    #[inline(always)]
    fn neighbours(self, square: u32) -> impl Iterator<Item = u32> {
        let (row, column) = (square / SIDE, square % SIDE);
        let ways = [
            (column + 1 < SIDE, 1),
            (row + 1 < SIDE, SIDE),
            (column > 0, u32::MAX),
            (row > 0, SIDE.wrapping_neg()),
        ];
        let inside =
            ways.into_iter().filter(|way| way.0).map(move |way| square.wrapping_add(way.1));
        inside.filter(move |&next| self.0[next as usize] > 0)
    }

    #[inline(always)]
    fn cost(self, square: u32) -> i32 {
        self.0[square as usize].into()
    }
}

#[inline(always)]
fn manhattan(square: u32) -> i32 {
    (2 * (SIDE - 1) - square / SIDE - square % SIDE) as i32
}

impl Game for Grid {
    type State = u32;
    type Move = u32;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().bounded();

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> u32 {
        0
    }

    fn payoff(&self, &square: &u32) -> Option<i32> {
        (square == GOAL).then_some(0)
    }

    fn moves(&self, &square: &u32) -> impl IntoIterator<Item = u32> {
        self.neighbours(square)
    }

    fn play(&self, _: &u32, &next: &u32) -> Step<Self> {
        Step::to(next).scoring(-self.cost(next))
    }
}

impl Bounded for Grid {
    fn bounds(&self, &square: &u32) -> Bounds<i32> {
        Bounds::at_most(-manhattan(square))
    }
}

pub fn paths() {
    for (name, walls, dearest) in
        [("costs of 1 to 9", 0, 9), ("35% walls", 35, 1), ("20% walls", 20, 1), ("no walls", 0, 1)]
    {
        let grid = Grid::random(walls, dearest);
        let ours = || {
            let solution =
                Request::new(Need::Line).threads(1).solve(grid).expect("no limit is set");
            solution.line().expect("no limit is set").iter().map(|step| grid.cost(step.mv)).sum()
        };
        let baseline = || {
            let steps =
                |&square: &u32| grid.neighbours(square).map(move |next| (next, grid.cost(next)));
            astar(&0, steps, |&square| manhattan(square), |&square| square == GOAL)
                .expect("there is a path")
                .1
        };
        let (_, [ours, baseline]) = race::<i32, 2>(5, [&ours, &baseline]);
        report(&format!("a grid with {name}"), ours, baseline);
    }
}
