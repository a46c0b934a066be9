//! A game whose rules and facts are known only at run time gets every engine.

use std::sync::Arc;

use perfect_play::{
    AStar, AlphaBeta, BestPath, Bounded, Bounds, Encoded, Engine, Fact, Facts, Game, Layered,
    Minimax, Need, Ordered, Players, Request, Retrograde, Step, Symmetric, smallvec,
};

use crate::agreement::kind;
use crate::random_game::{Board, ENCODED, GUIDED, Kind, LAYERED, RandomGame, SYMMETRIC};

/// A game, and which of its facts to state.
struct Loaded(RandomGame<i32, LAYERED>, u8);

impl Loaded {
    fn states(&self, fact: Fact) -> bool {
        0 != self.1
            & match fact {
                Fact::Symmetric => SYMMETRIC,
                Fact::Layered => LAYERED,
                Fact::Encoded => ENCODED,
                _ => GUIDED,
            }
    }
}

impl Game for Loaded {
    type State = usize;
    type Move = usize;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::<Self>::new()
        .symmetric()
        .layered()
        .encoded()
        .bounded()
        .ordered()
        .features(|_, &state| smallvec![state as u8])
        .only_where(Self::states);

    fn start(&self) -> usize {
        self.0.start()
    }
    fn payoff(&self, state: &usize) -> Option<i32> {
        self.0.payoff(state)
    }
    fn moves(&self, state: &usize) -> impl IntoIterator<Item = usize> {
        self.0.moves(state)
    }
    fn play(&self, state: &usize, place: &usize) -> Step<Self> {
        let step = self.0.play(state, place);
        Step::to(step.state).scoring(step.reward).keeping_turn(step.keeps_turn)
    }
    fn players(&self) -> Players {
        self.0.players()
    }
}

impl Symmetric for Loaded {
    fn canonical(&self, state: &usize) -> usize {
        assert!(self.states(Fact::Symmetric));
        self.0.canonical(state)
    }
}

impl Layered for Loaded {
    fn layer(&self, state: &usize) -> usize {
        if self.states(Fact::Layered) { self.0.layer(state) } else { 0 }
    }
    fn reach(&self) -> usize {
        if self.states(Fact::Layered) { usize::MAX } else { 0 }
    }
}

impl Encoded for Loaded {
    fn bits(&self) -> u32 {
        10
    }
    fn encode(&self, state: &usize, code: &mut [u64]) {
        assert!(self.states(Fact::Encoded));
        code[0] = *state as u64;
    }
    fn decode(&self, code: &[u64]) -> usize {
        code[0] as usize
    }
}

impl Bounded for Loaded {
    fn bounds(&self, state: &usize) -> Bounds<i32> {
        if self.states(Fact::Bounded) { self.0.bounds(state) } else { Bounds::ANY }
    }
}

impl Ordered for Loaded {
    fn candidates(&self, state: &usize) -> impl IntoIterator<Item = (usize, i32)> {
        assert!(self.states(Fact::Ordered));
        self.0.candidates(state)
    }
}

fn loaded(board: &Arc<Board>, stated: u8) -> Loaded {
    Loaded(RandomGame::new(board), stated)
}

#[test]
fn every_engine_agrees_with_the_reference_under_any_facts() {
    let (alpha_beta, a_star) = (AlphaBeta::new(), AStar::new());
    for seed in 0..120 {
        let (single, cycles) = (seed % 2 == 0, seed % 3 == 0);
        let rewards = if single {
            -5..=0
        } else if cycles {
            0..=0
        } else {
            -5..=5
        };
        let board = Board::random(seed, Kind { rewards, ..kind(single, cycles) });
        let (typed, stated) =
            (RandomGame::<i32, LAYERED>::new(&board), fastrand::Rng::with_seed(seed).u8(..));
        let wanted = typed.answers()[typed.start()].0.map(|value| value as i32);
        let is_bounded = stated & GUIDED != 0 && typed.payoff(&typed.start()).is_none();
        let engines: [(bool, &dyn Engine<_>); 5] = [
            (single, &BestPath),
            (single && is_bounded, &a_star),
            (!single, &Retrograde),
            (!single && !cycles, &Minimax),
            (!single && !cycles, &alpha_beta),
        ];
        for (_, engine) in engines.into_iter().filter(|(applies, _)| *applies) {
            let solution =
                Request::new(Need::Line).solve_with(engine, loaded(&board, stated)).unwrap();
            assert_eq!(solution.value(), wanted, "{} with the seed {seed}", engine.name());
        }
        let whole = perfect_play::solve_all(loaded(&board, stated)).unwrap();
        assert_eq!(
            (whole.value(), whole.verify().unwrap()),
            (wanted, whole.states_visited()),
            "{seed}"
        );
    }
}

#[test]
fn the_planner_goes_by_the_facts_that_are_stated_at_run_time() {
    let board = (0..)
        .map(|seed| Board::random(seed, kind(false, false)))
        .find(|board| board.payoffs.last() == Some(&None))
        .unwrap();
    let algorithm = |need, stated| {
        Request::new(need).solve(loaded(&board, stated)).unwrap().algorithm().to_owned()
    };
    assert_eq!(
        [0, LAYERED | ENCODED].map(|stated| algorithm(Need::Table, stated)),
        ["depth-first search", "sorted layers"]
    );
    assert_eq!(
        [0, GUIDED].map(|stated| algorithm(Need::Value, stated)),
        ["depth-first search", "alpha-beta"]
    );
}

#[test]
fn an_error_holds_its_states() {
    let cyclic = |seed| {
        let board = Board::random(seed, kind(false, true));
        let refusal = Request::new(Need::Table).solve_with(&Minimax, loaded(&board, 0)).err()?;
        Some((board, refusal))
    };
    let (board, refusal) = (0..).find_map(cyclic).unwrap();
    let states = Vec::from_iter(refusal.states::<usize>().copied());
    for (at, &state) in states.iter().enumerate() {
        assert!(board.moves[state].iter().any(|edge| edge.to == states[(at + 1) % states.len()]));
    }
    assert!(!states.is_empty() && refusal.states::<u8>().next().is_none(), "{refusal}");
}
