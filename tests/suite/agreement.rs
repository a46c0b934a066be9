//! Every engine, with every mix of facts, against the plain reference on random games.

use std::sync::Arc;

use perfect_play::{
    BestPath, Engine, Error, Game, Minimax, Need, Outcome, Position, Request, Retrograde, Solution,
};
use proptest::prelude::*;

use crate::random_game::{
    Board, ENCODED, INDEXED, Kind, LAYERED, Number, RandomGame, SYMMETRIC, UNMOVES, cases,
};
use crate::reference::{self, Answers};

pub fn kind(single: bool, cycles: bool) -> Kind {
    Kind { single, cycles, payoffs: -5..=5, rewards: 0..=0, stuck: single }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn outcomes(seed: u64, single in prop::bool::weighted(0.2), cycles: bool) {
        let board = Board::random(seed, Kind { payoffs: -1..=1, stuck: true, ..kind(single, cycles) });
        every_mix::<Outcome>(&board, Some(&reference::outcomes(&board)));
    }

    #[test]
    fn scores_with_rewards(seed: u64, single: bool, scale in prop::sample::select(vec![9, 100_000])) {
        let board = Board::random(seed, Kind { rewards: -scale..=scale, ..kind(single, false) });
        every_mix::<i32>(&board, Some(&reference::scores(&board).unwrap()));
    }

    #[test]
    fn final_scores_with_cycles(seed: u64) {
        let board = Board::random(seed, kind(false, true));
        every_mix::<i32>(&board, Some(&reference::scores(&board).unwrap()));
    }

    #[test]
    fn paths_with_cycles(seed: u64, rewards in prop::sample::select(vec![-5..=0, -9..=2, -1..=-1]), one_end: bool) {
        let payoffs = if one_end { 3..=3 } else { -5..=5 };
        let board = Board::random(seed, Kind { rewards, payoffs, ..kind(true, true) });
        every_mix::<i32>(&board, reference::scores(&board).as_ref());
    }

    /// Scores near the limit leave the vectorised loop, and must be exact or refused.
    #[test]
    fn scores_near_overflow(seed: u64, single: bool, scale in 200_000_000..2_000_000_000_i64) {
        let board = Board::random(seed, Kind { rewards: -scale..=scale, ..kind(single, false) });
        let wanted = reference::scores(&board).unwrap();
        let move_values = board.moves.iter().flatten().filter_map(|&e| Some(e.reward + reference::seen(e, wanted[e.to].0?)));
        if move_values.map(i64::abs).all(|move_value| move_value <= i32::MAX.into()) {
            every_mix::<i32>(&board, Some(&wanted));
        } else {
            let bare = perfect_play::solve_all(RandomGame::<i32, 0>::new(&board)).unwrap_err();
            let swept = perfect_play::solve_all(RandomGame::<i32, { LAYERED | INDEXED }>::new(&board)).unwrap_err();
            assert!(matches!((bare, swept), (Error::Overflow { .. }, Error::Overflow { .. })));
        }
    }
}

/// `wanted` is `None` for a game with a gaining cycle.
fn every_mix<P: Number>(board: &Arc<Board>, wanted: Option<&Answers>) {
    let lines = [
        every_engine::<P, 0>(board, wanted),
        every_engine::<P, { INDEXED | SYMMETRIC }>(board, wanted),
        every_engine::<P, { LAYERED | INDEXED | SYMMETRIC }>(board, wanted),
        every_engine::<P, { LAYERED | ENCODED | SYMMETRIC }>(board, wanted),
        every_engine::<P, { INDEXED | UNMOVES | SYMMETRIC }>(board, wanted),
        every_engine::<P, { LAYERED | INDEXED | UNMOVES | ENCODED | SYMMETRIC }>(board, wanted),
    ];
    assert!(
        lines.concat().windows(2).all(|pair| pair[0] == pair[1]),
        "best moves differ: {lines:?}"
    );
}

/// Gives the best move of every state, for each way to solve the whole game.
fn every_engine<P: Number, const STATED: u8>(
    board: &Arc<Board>,
    wanted: Option<&Answers>,
) -> Vec<Vec<Option<usize>>> {
    let game = || RandomGame::<P, STATED>::new(board);
    let Kind { single, cycles, .. } = board.kind;
    let engines: [(bool, Option<&dyn Engine<_>>); 4] = [
        (true, None),
        (!single && !cycles, Some(&Minimax)),
        (!single || P::OUTCOMES, Some(&Retrograde)),
        (single, Some(&BestPath)),
    ];
    let mut best_moves = Vec::new();
    for (_, engine) in engines.into_iter().filter(|&(applies, _)| applies) {
        for (symmetry, threads) in [(false, 1), (true, 3)] {
            let solve =
                |request: Request<_>| match (request.symmetry(symmetry).threads(threads), engine) {
                    (request, Some(engine)) => request.solve_with(engine, game()),
                    (request, None) => request.solve(game()),
                };
            // The spot check does not depend on the engine or the question, so once is enough.
            let whole = solve(Request::new(Need::Table).trust_facts(engine.is_some()));
            let Some(wanted) = wanted else {
                assert!(matches!(whole, Err(Error::GainingCycle { .. })), "{whole:?}");
                continue;
            };
            let whole = whole.unwrap();
            let classes = board
                .states()
                .filter(|state| !symmetry || STATED & SYMMETRIC == 0 || state % 2 == 0);
            check_table(&whole, classes.collect());
            let at = |state| whole.at(&state).unwrap();
            board
                .states()
                .for_each(|state| check_position(board, wanted, &whole, &at(state), Need::Table));
            best_moves.push(
                board.states().map(|state| Some(at(state).best_move().unwrap()?.mv)).collect(),
            );

            let asked = [game().start(), board.holes.len() / 4 * 2];
            for need in [Need::Value, Need::Moves, Need::Line] {
                let request = Request::new(need).trust_facts(true);
                let part = solve(request.at(asked[0]).at(asked[1])).unwrap();
                asked.iter().for_each(|state| {
                    check_position(board, wanted, &part, &part.at(state).unwrap(), need)
                });
            }
        }
    }
    best_moves
}

fn check_table<G: Game<State = usize>>(solution: &Solution<G>, classes: Vec<usize>) {
    let mut listed = Vec::new();
    let list = |position: Position<'_, G>| {
        assert_eq!(position.entry(), solution.at(position.state())?.entry());
        listed.push(*position.state());
        Ok(())
    };
    solution.for_each_state(list).unwrap();
    listed.sort_unstable();
    assert_eq!(listed, classes);
    assert_eq!(solution.stats().unwrap().states, classes.len() as u64);
    assert_eq!(solution.states_visited(), classes.len() as u64);
}

pub fn check_position<G>(
    board: &Board,
    wanted: &Answers,
    solution: &Solution<G>,
    position: &Position<'_, G>,
    need: Need,
) where
    G: Game<State = usize, Move = usize, Payoff: Number>,
{
    let state = *position.state();
    let (value, distance) = wanted[state];
    let context = || format!("state {state}, by {}, needing {need:?}", solution.engine());
    assert_eq!(position.value().map(Number::number), value, "{}", context());
    if G::Payoff::OUTCOMES {
        assert_eq!(position.distance().moves(), distance, "{}", context());
    }
    if need < Need::Moves {
        return;
    }

    let (moves, best) = (position.moves().unwrap(), position.best_move().unwrap());
    assert_eq!(moves.len(), board.moves[state].len());
    assert!(moves.is_sorted_by(|a, b| a.entry.value >= b.entry.value));
    for choice in &moves {
        let edge = board.moves[state][choice.mv];
        let move_value = wanted[edge.to].0.map(|child| edge.reward + reference::seen(edge, child));
        assert_eq!(choice.entry.value.map(Number::number), move_value, "{}", context());
    }
    assert_eq!(
        best.map(|best| best.mv),
        moves.first().filter(|_| value.is_some()).map(|first| first.mv)
    );
    if need < Need::Line {
        return;
    }

    let line = position.line().unwrap();
    let last = line.last().map_or(state, |choice| choice.step.state);
    if let Some(value) =
        value.filter(|&value| value != 0 || (board.kind.single && !G::Payoff::OUTCOMES))
    {
        assert!(board.moves[last].is_empty(), "the line does not end: {}", context());
        let from = std::iter::once(state).chain(line.iter().map(|choice| choice.step.state));
        let edges: Vec<_> =
            from.zip(&line).map(|(from, choice)| board.moves[from][choice.mv]).collect();
        let end = wanted[last].0.unwrap();
        assert_eq!(
            edges.iter().rfold(end, |rest, &edge| edge.reward + reference::seen(edge, rest)),
            value
        );
        assert!(position.distance().moves().is_none_or(|moves| moves == line.len() as u64));
    }
}
