//! Every subset of the facts gives the same table, on any number of threads and with any room for moves.
//!
//! The large games are there for what a small one never reaches: several blocks, the perfect hash, the search
//! on all threads, and the turn from passes to a stored graph.

use std::sync::Arc;

use perfect_play::{Error, Need, Outcome, Request};
use proptest::prelude::*;

use crate::agreement::kind;
use crate::random_game::{
    Board, ENCODED, Edge, INDEXED, Kind, LAYERED, NEIGHBOURS, Number, RandomGame, SYMMETRIC,
    UNMOVES, cases,
};
use crate::reference::{self, Answers};

/// Each state's value, its distance, and for some its best move. `None` for a game with a gaining cycle.
type Table = Option<Vec<(Option<i64>, Option<u64>, Option<usize>)>>;
/// Symmetry, threads, and the room for moves.
type Setting = (bool, usize, u64);

const NO_ROOM: u64 = 0;
const ON_DISK: u64 = 1;
const IN_MEMORY: u64 = u64::MAX;
/// So little for all else too that the layers of a small game stream.
const STREAMING: u64 = 64;

fn table<P: Number, const STATED: u8>(
    board: &Arc<Board>,
    (symmetry, threads, room): Setting,
) -> Table {
    let request = Request::new(Need::Table).symmetry(symmetry).threads(threads).move_cache(room);
    let request = match room {
        STREAMING => request.scratch(std::env::temp_dir()).scratch_buffer(room),
        _ => request,
    };
    let solution = match request.solve(RandomGame::<P, STATED>::new(board)) {
        Err(Error::GainingCycle { .. }) => return None,
        solution => solution.unwrap(),
    };
    let row = |state: usize| {
        let position = solution.at(&state).unwrap();
        let best = (state < 500).then(|| position.best_move().unwrap()).flatten();
        (
            position.value().map(Number::number),
            position.distance().moves(),
            best.map(|best| best.mv),
        )
    };
    Some(board.states().map(row).collect())
}

/// Symmetry is left out by switching it off, which spares compiling each game twice.
fn every_subset<P: Number>() -> [fn(&Arc<Board>, Setting) -> Table; 16] {
    macro_rules! subsets {
        ($($others:expr),*) => {
            [$(
                table::<P, { SYMMETRIC | $others }>,
                table::<P, { SYMMETRIC | ENCODED | $others }>,
                table::<P, { SYMMETRIC | INDEXED | $others }>,
                table::<P, { SYMMETRIC | ENCODED | INDEXED | $others }>,
            )*]
        };
    }
    subsets!(0, LAYERED, UNMOVES, LAYERED | UNMOVES)
}

fn assert_agree<P: Number>(
    tables: impl Iterator<Item = Table>,
    board: &Board,
    wanted: Option<Answers>,
) {
    let mut first = None;
    for (number, table) in tables.enumerate() {
        assert_eq!(table.is_some(), wanted.is_some(), "table {number}");
        let Some((table, wanted)) = table.zip(wanted.as_ref()) else { continue };
        let first: &Vec<_> = first.get_or_insert_with(|| table.clone());
        for ((state, &(value, distance, best)), &(_, first_distance, first_best)) in
            board.states().zip(&table).zip(first)
        {
            // A score's distance is known where the game has cycles, and to an algorithm that assumes some.
            let wanted_distance =
                if P::OUTCOMES { wanted[state].1 } else { first_distance.or(distance) };
            assert_eq!(
                (value, distance, best),
                (wanted[state].0, wanted_distance, first_best),
                "table {number}, state {state}"
            );
        }
    }
}

fn small<P: Number>(board: &Arc<Board>, wanted: Option<Answers>) {
    let settings = [
        (false, 1, NO_ROOM),
        (true, 3, IN_MEMORY),
        (board.moves.len().is_multiple_of(4), 2, STREAMING),
    ];
    let tables = every_subset::<P>()
        .into_iter()
        .flat_map(|table| settings.map(|setting| table(board, setting)));
    assert_agree::<P>(tables, board, wanted);
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn outcomes(seed: u64, single in prop::bool::weighted(0.2), cycles in prop::bool::weighted(0.8)) {
        let board = Board::random(seed, Kind { payoffs: -1..=1, stuck: true, ..kind(single, cycles) });
        small::<Outcome>(&board, Some(reference::outcomes(&board)));
    }

    #[test]
    fn scores(seed: u64, cycles: bool) {
        let board = Board::random(seed, Kind { rewards: if cycles { 0..=0 } else { -9..=9 }, ..kind(false, cycles) });
        small::<i32>(&board, reference::scores(&board));
    }

    #[test]
    fn paths(seed: u64, rewards in prop::sample::select(vec![-5..=0, -9..=2, -1..=-1, 0..=0]), one_end: bool) {
        let board = Board::random(seed, Kind { rewards, payoffs: if one_end { 3..=3 } else { -5..=5 }, ..kind(true, true) });
        small::<i32>(&board, reference::scores(&board));
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn neighbours(seed: u64, cycles in prop::bool::weighted(0.8)) {
        const STATED: u8 = SYMMETRIC | LAYERED | NEIGHBOURS;
        let board = Board::random(seed, Kind { payoffs: -1..=1, stuck: true, ..kind(false, cycles) });
        let game = |board| RandomGame::<Outcome, STATED>::new(board);
        let has_fault = |board| perfect_play::check(&game(board)).faults.iter().any(|fault| fault.fact == "Neighbours");
        let keeps_turn = |board: &Board| board.moves.iter().flatten().filter(|edge| edge.keeps_turn).count();
        let alternating = Board::random(seed, board.kind.clone()).alternating();
        assert_eq!([has_fault(&board), has_fault(&alternating)], [keeps_turn(&board) > keeps_turn(&alternating), false]);

        let tables = [(false, 1, NO_ROOM), (true, 3, NO_ROOM)].map(|setting| table::<Outcome, STATED>(&alternating, setting));
        assert_agree::<Outcome>(tables.into_iter(), &alternating, Some(reference::outcomes(&alternating)));
        perfect_play::solve_all(perfect_play::Misere(game(&alternating))).unwrap().verify().unwrap();
    }
}

/// Three moves a state, to `target(state)`. One state in `ends` is an end. The lower half is a layer, unless a move leaves it.
pub fn large(
    kind: Kind,
    (states, ends, bits): (usize, usize, u32),
    mut target: impl FnMut(usize, &mut fastrand::Rng) -> Option<usize>,
) -> Arc<Board> {
    let (mut random, mut moves, mut payoffs) =
        (fastrand::Rng::with_seed(7), Vec::new(), Vec::new());
    for state in 0..states {
        let targets = Vec::from_iter((0..3).filter_map(|_| target(state, &mut random)));
        let is_end = targets.is_empty() || state % ends == 0;
        let edge = |to| Edge {
            to,
            reward: random.i64(kind.rewards.clone()),
            keeps_turn: kind.single || random.u8(..9) == 0,
        };
        moves.push(if is_end { Vec::new() } else { targets.into_iter().map(edge).collect() });
        payoffs.push(is_end.then(|| random.i64(kind.payoffs.clone())));
    }
    let rises = moves[..states / 2].iter().flatten().any(|edge: &Edge| edge.to >= states / 2);
    let starts = if rises { vec![0, states] } else { vec![0, states / 2, states] };
    Arc::new(Board::new(kind, moves, payoffs, starts, bits))
}

/// Any state of the same half, or of the lower.
pub fn anywhere(states: usize) -> impl FnMut(usize, &mut fastrand::Rng) -> Option<usize> {
    move |state, random| Some(random.usize(..if state < states / 2 { states / 2 } else { states }))
}

/// No facts, an encoding, that with layers or with unmoves, and an index with layers.
fn some_subsets<P: Number>(board: &Arc<Board>) {
    let wanted =
        if P::OUTCOMES { Some(reference::outcomes(board)) } else { reference::scores(board) };
    let ways = [
        (0, 2, ON_DISK),
        (0, 1, NO_ROOM),
        (1, 3, ON_DISK),
        (5, 1, IN_MEMORY),
        (9, 2, NO_ROOM),
        (6, 2, 20_000),
    ];
    let tables = ways
        .into_iter()
        .map(|(subset, threads, room)| every_subset::<P>()[subset](board, (false, threads, room)));
    assert_agree::<P>(tables, board, wanted);
}

#[test]
fn large_games_with_cycles() {
    some_subsets::<Outcome>(&large(
        Kind { payoffs: -1..=1, ..kind(false, true) },
        (12_000, 12, 30),
        anywhere(12_000),
    ));
    some_subsets::<i32>(&large(
        Kind { payoffs: -2..=2, ..kind(false, true) },
        (10_000, 8, 130),
        anywhere(10_000),
    ));
    for rewards in [-1..=-1, -30..=1] {
        some_subsets::<i32>(&large(
            Kind { rewards, ..kind(true, true) },
            (10_000, 500, 64),
            anywhere(10_000),
        ));
    }
}

#[test]
fn deep_games_with_cycles() {
    let nearby = |state: usize, random: &mut fastrand::Rng| {
        Some((state + random.usize(..4)).saturating_sub(3 + state % 2).min(599))
    };
    some_subsets::<Outcome>(&large(
        Kind { payoffs: -1..=-1, ..kind(false, true) },
        (600, 600, 30),
        nearby,
    ));
    some_subsets::<i32>(&large(
        Kind { rewards: -1..=-1, ..kind(true, true) },
        (600, 600, 30),
        nearby,
    ));
}

/// Moves can be taken back on a ring with chords. With one that cannot, the search by forward moves must notice.
#[test]
fn puzzles_whose_moves_can_be_taken_back() {
    const STATES: usize = 1 << 13;
    for one_way in [None, Some((5000, 1)), Some((3, 6001))] {
        let mut turn = 0;
        let neighbour = |state: usize, _: &mut fastrand::Rng| {
            turn = (turn + 1) % 3;
            let chord = state.reverse_bits() >> (usize::BITS - STATES.ilog2());
            let chord = one_way.filter(|&(from, _)| from == state).map_or(chord, |(_, to)| to);
            Some([state + 1, state + STATES - 1, chord][turn] % STATES)
        };
        let kind = Kind { rewards: -2..=-2, payoffs: 1..=1, ..kind(true, true) };
        some_subsets::<i32>(&large(kind, (STATES, STATES, 30), neighbour));
    }
}

/// These have too many moves for the first, depth-first search. Roots are numbered in order, so that moves to
/// greater states allow backward induction, and moves to lesser ones need a stored graph.
#[test]
fn large_games_without_cycles() {
    const STATES: usize = 100_000;
    let rising = |state: usize, random: &mut fastrand::Rng| {
        (state + 1 < STATES).then(|| random.usize(state + 1..STATES))
    };
    let falling = |state: usize, random: &mut fastrand::Rng| {
        (state > 0).then(|| random.usize(..=state / 8).min(state - 1))
    };
    let scored = || Kind { rewards: -9..=9, ..kind(false, false) };
    for board in
        [large(scored(), (STATES, 50, 30), rising), large(scored(), (STATES, 50, 30), falling)]
    {
        for room in [ON_DISK, NO_ROOM] {
            let request = Request::new(Need::Table).symmetry(false).threads(2).move_cache(room);
            let solution = request.solve(RandomGame::<i32, SYMMETRIC>::new(&board)).unwrap();
            assert_eq!(solution.verify().unwrap(), STATES as u64);
        }
    }
}
