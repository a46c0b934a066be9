//! A game whose rules and facts are known only at run time gets every engine.

use std::sync::Arc;

use perfect_play::{
    AStar, AlphaBeta, AnyState, BestPath, Bounded, Bounds, DynGame, Dynamic, Engine, Expected,
    Game, Layered, Minimax, Need, Ordered, Players, Request, Retrograde, Step, Symmetric,
};

use crate::agreement::kind;
use crate::random_dice::{Dice, RandomDice};
use crate::random_game::{Board, ENCODED, GUIDED, Kind, LAYERED, RandomGame, SYMMETRIC};

/// A game, and which of its facts to state.
struct Loaded<G>(G, u8);

fn number(state: &AnyState) -> &usize {
    state.downcast_ref().unwrap()
}

fn step<G: Game<State = usize>>(step: Step<G>) -> Step<Dynamic<G::Payoff>> {
    Step::to(AnyState::new(step.state)).scoring(step.reward).keeping_turn(step.keeps_turn)
}

impl DynGame<i32> for Loaded<RandomGame<i32, LAYERED>> {
    fn start(&self) -> AnyState {
        AnyState::new(self.0.start())
    }
    fn payoff(&self, state: &AnyState) -> Option<i32> {
        self.0.payoff(number(state))
    }
    fn moves(&self, state: &AnyState) -> usize {
        self.0.moves(number(state)).into_iter().count()
    }
    fn play(&self, state: &AnyState, place: usize) -> Step<Dynamic<i32>> {
        step(self.0.play(number(state), &place))
    }
    fn players(&self) -> Players {
        self.0.players()
    }
    fn canonical(&self, state: &AnyState) -> Option<AnyState> {
        (self.1 & SYMMETRIC != 0).then(|| AnyState::new(self.0.canonical(number(state))))
    }
    fn layer(&self, state: &AnyState) -> Option<usize> {
        (self.1 & LAYERED != 0).then(|| self.0.layer(number(state)))
    }
    fn bounds(&self, state: &AnyState) -> Option<Bounds<i32>> {
        (self.1 & GUIDED != 0).then(|| self.0.bounds(number(state)))
    }
    fn candidates(&self, state: &AnyState) -> Option<Vec<(usize, i32)>> {
        (self.1 & GUIDED != 0).then(|| self.0.candidates(number(state)).into_iter().collect())
    }
    fn bits(&self) -> Option<u32> {
        (self.1 & ENCODED != 0).then_some(10)
    }
    fn encode(&self, state: &AnyState, code: &mut [u64]) {
        code[0] = *number(state) as u64;
    }
    fn decode(&self, code: &[u64]) -> AnyState {
        AnyState::new(code[0] as usize)
    }
}

impl DynGame<Expected> for RandomDice<0> {
    fn start(&self) -> AnyState {
        AnyState::new(Game::start(self))
    }
    fn payoff(&self, state: &AnyState) -> Option<Expected> {
        Game::payoff(self, number(state))
    }
    fn moves(&self, state: &AnyState) -> usize {
        Game::moves(self, number(state)).into_iter().count()
    }
    fn play(&self, state: &AnyState, place: usize) -> Step<Dynamic<Expected>> {
        step(Game::play(self, number(state), &place))
    }
    fn players(&self) -> Players {
        Game::players(self)
    }
    fn is_chance(&self, state: &AnyState) -> bool {
        Game::is_chance(self, number(state))
    }
    fn odds(&self, state: &AnyState, place: usize) -> f64 {
        Game::odds(self, number(state), &place)
    }
}

fn loaded(board: &Arc<Board>, stated: u8) -> Dynamic<i32> {
    Dynamic::new(Box::new(Loaded(RandomGame::<i32, LAYERED>::new(board), stated)))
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
fn chance() {
    for dice in (0..40).map(|seed| Dice::random(seed, 12)) {
        let typed = perfect_play::solve(RandomDice::<0>(dice.clone())).unwrap();
        let dynamic = perfect_play::solve(Dynamic::new(Box::new(RandomDice::<0>(dice)))).unwrap();
        assert_eq!(dynamic.value(), typed.value());
    }
}

#[test]
fn an_error_holds_its_states() {
    let cyclic = |seed| {
        let board = Board::random(seed, kind(false, true));
        let refusal = Request::new(Need::Table).solve_with(&Minimax, loaded(&board, 0)).err()?;
        Some((board, refusal))
    };
    let (board, refusal) = (0..).find_map(cyclic).unwrap();
    let states = Vec::from_iter(refusal.states().map(|state| *number(state)));
    for (at, &state) in states.iter().enumerate() {
        assert!(board.moves[state].iter().any(|edge| edge.to == states[(at + 1) % states.len()]));
    }
    assert!(!states.is_empty() && refusal.states::<u8>().next().is_none(), "{refusal}");
}
