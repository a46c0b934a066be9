//! A* and IDA*, against the plain reference and whole tables; and pattern databases.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use perfect_play::{
    AStar, Abstracted, Bounded, Bounds, Distance, Error, Facts, Game, Need, Notation, Outcome,
    Players, Request, Solution, Step, check, solve, solve_all,
};
use proptest::prelude::*;

use crate::agreement::{check_position, kind};
use crate::examples::sliding_puzzle::Puzzle;
use crate::random_game::{Board, Edge, GUIDED, Kind, Number, RandomGame, SYMMETRIC, cases};
use crate::reference;

const IDA_STAR: AStar = AStar::new().table_bytes(0);
/// A* stops after a few states, and IDA* goes on from its frontier.
const BOTH: AStar = AStar::new().table_bytes(1000);

fn line<G: Game>(solution: &Solution<G>) -> Vec<G::Move> {
    solution.line().unwrap().into_iter().map(|choice| choice.mv).collect()
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn random_scores(seed: u64, cycles: bool, rewards in prop::sample::select(vec![-5..=0, -9..=2, -1..=-1, -900..=-1])) {
        let board = Board::random(seed, Kind { rewards, ..kind(true, cycles) });
        if reference::scores(&board).is_some() {
            every_way::<i32, GUIDED>(&board);
            every_way::<i32, { GUIDED | SYMMETRIC }>(&board);
        }
    }

    #[test]
    fn random_outcomes(seed: u64, cycles: bool) {
        every_way::<Outcome, GUIDED>(&Board::random(seed, Kind { payoffs: -1..=1, ..kind(true, cycles) }));
    }
}

fn every_way<P: Number, const STATED: u8>(board: &Arc<Board>) {
    let game = || RandomGame::<P, STATED>::new(board);
    let (wanted, whole) = (game().answers().clone(), solve_all(game()).unwrap());
    for (engine, threads) in [(AStar::new(), 1), (IDA_STAR, 1), (BOTH, 3)] {
        let request = Request::new(Need::Line).threads(threads);
        let found = board.states().fold(request, Request::at).solve_with(&engine, game()).unwrap();
        for state in board.states() {
            let [found_at, whole_at] =
                [&found, &whole].map(|solution| solution.at(&state).unwrap());
            check_position(board, &wanted, &found, &found_at, Need::Line);
            if whole_at.distance() != Distance::Unknown {
                assert_eq!(found_at.entry(), whole_at.entry());
                let [ours, theirs] =
                    [found_at, whole_at].map(|at| Some(at.best_move().unwrap()?.mv));
                assert_eq!(ours, theirs);
                let [ours, theirs] = [&found, &whole].map(|solution| {
                    let best = solution.at(&state).unwrap().best_moves().unwrap();
                    Vec::from_iter(best.into_iter().map(|choice| choice.mv))
                });
                assert_eq!(ours, theirs);
            }
        }
    }
}

/// A graph that is large enough for the searches to take turns. Moves lead anywhere, or else nearby, where lines often meet.
fn large_board(seed: u64, rewards: RangeInclusive<i64>, is_local: bool) -> Arc<Board> {
    const SIDE: usize = 150;
    let (mut random, states) = (fastrand::Rng::with_seed(seed), SIDE * SIDE);
    let mut moves = vec![Vec::new(); states];
    for (from, moves) in moves.iter_mut().enumerate().skip(1) {
        for step in [1, SIDE, states - 1, states - SIDE] {
            let to = if is_local { (from + step) % states } else { random.usize(..states) };
            moves.push(Edge { to, reward: random.i64(rewards.clone()), keeps_turn: true });
        }
    }
    let payoffs = Vec::from_iter((0..states).map(|state| (state == 0).then_some(0)));
    Arc::new(Board::new(Kind { rewards, ..kind(true, true) }, moves, payoffs, vec![0, states], 30))
}

#[test]
fn large_graphs_give_the_line_of_the_whole_table() {
    for (seed, rewards) in (0..).zip([-1..=-1, -3..=0, -1000..=-1]) {
        for is_local in [false, true] {
            let (board, far) = (large_board(seed, rewards.clone(), is_local), 75 * 151);
            let game = || RandomGame::<i32, GUIDED>::new(&board);
            let whole = Request::new(Need::Table).at(far).solve(game()).unwrap();
            // Where lines often meet, IDA* takes exponential time unless most states fit in memory.
            let cramped = AStar::new().table_bytes(if is_local { 500_000 } else { 100_000 });
            for (engine, threads) in [(AStar::new(), 1), (AStar::new(), 3), (cramped, 3)] {
                let request = Request::new(Need::Line).at(far).threads(threads);
                let found = request.solve_with(&engine, game()).unwrap();
                assert_eq!((found.entry(), line(&found)), (whole.entry(), line(&whole)));
            }
        }
    }
}

/// Moves as `(from, to, reward)` in order of `from`, and an upper bound for each state. The last state is the end.
struct Listed(Vec<(usize, usize, i64)>, Vec<i64>);

impl Game for Listed {
    type State = usize;
    type Move = (usize, usize, i64);
    type Payoff = i64;

    const FACTS: Facts<Self> = Facts::new().bounded();

    fn players(&self) -> Players {
        Players::One
    }
    fn start(&self) -> usize {
        0
    }
    fn payoff(&self, &state: &usize) -> Option<i64> {
        (state == self.1.len()).then_some(0)
    }
    fn moves(&self, &state: &usize) -> impl IntoIterator<Item = Self::Move> {
        let first = self.0.partition_point(|mv| mv.0 < state);
        self.0[first..].iter().copied().take_while(move |mv| mv.0 == state)
    }
    fn play(&self, _: &usize, &(_, to, reward): &Self::Move) -> Step<Self> {
        Step::to(to).scoring(reward)
    }
}

impl Bounded for Listed {
    fn bounds(&self, &state: &usize) -> Bounds<i64> {
        Bounds::at_most(self.1[state])
    }
}

#[test]
fn the_pitfalls_of_heuristic_search() {
    const NONE: i64 = i64::MAX;
    for engine in [AStar::new(), AStar::new().table_bytes(0)] {
        let value = |moves: &[_], bounds: &[_]| {
            let game = Listed(moves.into(), bounds.into());
            Request::new(Need::Line)
                .solve_with(&engine, game)
                .map(|found| (found.value(), line(&found).len()))
        };
        // The first end that is generated is not the best.
        assert_eq!(value(&[(0, 2, -9), (0, 1, -1), (1, 2, -1)], &[0, 0]).unwrap(), (Some(-2), 2));
        // State 2 is first reached by the longer way, since the bound of 1 is not consistent.
        let moves = [(0, 1, -1), (0, 2, -3), (1, 2, -1), (2, 3, -5)];
        assert_eq!(value(&moves, &[0, -6, 0]).unwrap(), (Some(-7), 3));
        // A gain; a free cycle; no path.
        assert_eq!(value(&[(0, 2, -1), (0, 1, -2), (1, 2, 2)], &[2, 2]).unwrap(), (Some(0), 2));
        assert_eq!(value(&[(0, 1, -1), (1, 1, 0), (1, 2, -1)], &[0, 0]).unwrap(), (Some(-2), 2));
        assert_eq!(value(&[(0, 1, -1), (1, 0, -1)], &[0, 0]).unwrap(), (None, 0));
        let gaining = value(&[(0, 1, 2), (1, 0, -1), (1, 2, 0)], &[NONE, NONE]);
        assert!(matches!(gaining, Err(Error::GainingCycle { .. })));
        assert_eq!(value(&[(0, 1, -NONE), (1, 2, 1)], &[0, 1]).unwrap(), (Some(1 - NONE), 2));
        assert!(matches!(
            value(&[(0, 1, -NONE), (1, 2, -1)], &[0, 0]),
            Err(Error::Overflow { .. })
        ));
        assert!(matches!(
            value(&[(0, 1, -1)], &[-5]),
            Err(Error::Contract { fact: "Bounded", .. })
        ));
    }
}

#[test]
fn a_long_cycle_that_gains_is_refused() {
    for (ring, bytes) in [(3000, u64::MAX), (8000, u64::MAX), (8000, 1 << 20), (20, 1010)] {
        let moves =
            [(0, ring, 0)].into_iter().chain((0..ring).map(|state| (state, (state + 1) % ring, 1)));
        let game = Listed(moves.collect(), vec![i64::MAX; ring]);
        let found = Request::new(Need::Value).solve_with(&AStar::new().table_bytes(bytes), game);
        assert!(matches!(found, Err(Error::GainingCycle { .. })), "{found:?}");
    }
}

/// An endless board, with a bound that is exact. Every square between the start and the goal lies on a best line.
struct Plane(i32);

impl Game for Plane {
    type State = [i32; 2];
    type Move = [i32; 2];
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().bounded();

    fn players(&self) -> Players {
        Players::One
    }
    fn start(&self) -> [i32; 2] {
        [self.0; 2]
    }
    fn payoff(&self, &square: &[i32; 2]) -> Option<i32> {
        (square == [0; 2]).then_some(0)
    }
    fn moves(&self, _: &[i32; 2]) -> impl IntoIterator<Item = [i32; 2]> {
        [[1, 0], [0, 1], [-1, 0], [0, -1]]
    }
    fn play(&self, [x, y]: &[i32; 2], [right, up]: &[i32; 2]) -> Step<Self> {
        Step::to([x + right, y + up]).scoring(-1)
    }
}

impl Bounded for Plane {
    fn bounds(&self, [x, y]: &[i32; 2]) -> Bounds<i32> {
        Bounds::at_most(-x.abs() - y.abs())
    }
}

#[test]
fn the_line_is_the_same_with_any_memory_and_threads() {
    let game = || {
        let puzzle = Puzzle::new(4, 4).unwrap();
        puzzle.with_goal(puzzle.read("0123456789abcdef").unwrap())
    };
    let position = game().parse_state("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15").unwrap();
    let lines = [(u64::MAX, 1), (20_000, 3), (0, 2)].map(|(bytes, threads)| {
        let request = Request::new(Need::Line).at(position).threads(threads);
        line(&request.solve_with(&AStar::new().table_bytes(bytes), game()).unwrap())
    });
    assert!(lines.iter().all(|line| line.len() == 45 && *line == lines[0]));
}

#[test]
fn an_exact_bound_leads_straight_to_the_goal_however_far() {
    let found = Request::new(Need::Line).max_states(2_000_000).solve(Plane(50_000)).unwrap();
    assert_eq!((found.value(), line(&found).len()), (Some(-100_000), 100_000));
}

/// The Towers of Hanoi on four pegs. A state holds two bits for each disc, the smallest first, and the goal is peg 0.
struct Hanoi {
    discs: Range<u32>,
    /// The discs of each abstraction.
    parts: Vec<Range<u32>>,
}

impl Game for Hanoi {
    type State = u32;
    type Move = (u32, u32);
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new()
        .abstracted()
        .plain()
        .identified(|game: &Self, f| write!(f, "Hanoi {:?}", game.discs));

    fn players(&self) -> Players {
        Players::One
    }
    fn start(&self) -> u32 {
        self.discs.clone().map(|disc| 3 << (2 * disc)).sum()
    }
    fn payoff(&self, &pegs: &u32) -> Option<i32> {
        (pegs == 0).then_some(0)
    }
    fn moves(&self, &pegs: &u32) -> impl IntoIterator<Item = (u32, u32)> {
        let (mut covered, mut moves) = ([false; 4], Vec::new());
        for disc in self.discs.clone() {
            if !std::mem::replace(&mut covered[(pegs >> (2 * disc) & 3) as usize], true) {
                moves.extend((0..4).filter(|&to| !covered[to as usize]).map(|to| (disc, to)));
            }
        }
        moves
    }
    fn play(&self, pegs: &u32, (disc, to): &(u32, u32)) -> Step<Self> {
        Step::to(pegs & !(3 << (2 * disc)) | to << (2 * disc)).scoring(-1)
    }
}

impl Bounded for Hanoi {
    fn bounds(&self, _: &u32) -> Bounds<i32> {
        Bounds::at_most(0)
    }
}

impl Abstracted for Hanoi {
    type Abstraction = Self;

    fn abstractions(&self) -> Vec<Vec<Self>> {
        vec![
            self.parts
                .iter()
                .map(|discs| Self { discs: discs.clone(), parts: Vec::new() })
                .collect(),
        ]
    }
    fn project(&self, part: &Self, pegs: &u32) -> u32 {
        pegs & part.start()
    }
}

/// The 41 moves for nine discs are the Frame–Stewart number.
#[test]
fn pattern_databases_spare_most_of_a_search() {
    let [plain, guided] =
        [vec![], vec![0..2, 2..9]].map(|parts| solve(Hanoi { discs: 0..9, parts }).unwrap());
    assert_eq!((guided.value(), line(&guided)), (Some(-41), line(&plain)));
    assert!(guided.states_visited() < plain.states_visited() / 2);
}

#[test]
fn abstractions_that_do_not_add_up_are_found_by_check_and_by_a_solve() {
    check(&Hanoi { discs: 0..5, parts: vec![0..2, 2..5] }).assert_ok();
    let report = check(&Hanoi { discs: 0..5, parts: vec![0..3, 2..5] });
    assert!(report.faults.iter().any(|fault| fault.fact == "Abstracted"), "{report}");
    let refusal = solve(Hanoi { discs: 0..9, parts: vec![0..3, 2..9] }).unwrap_err();
    assert!(matches!(refusal, Error::Contract { fact: "Abstracted", .. }), "{refusal}");
}

#[cfg(feature = "store")]
#[test]
fn pattern_databases_are_saved_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let solve = || {
        let game = Hanoi { discs: 0..8, parts: vec![0..2, 2..8] };
        Request::new(Need::Line).databases(folder.path()).solve(game)
    };
    let [built, loaded] = [solve().unwrap(), solve().unwrap()];
    assert_eq!((loaded.value(), line(&loaded)), (Some(-33), line(&built)));
    let files = Vec::from_iter(folder.path().read_dir().unwrap().map(|file| file.unwrap().path()));
    assert_eq!(files.len(), 2);
    std::fs::write(&files[0], &std::fs::read(&files[0]).unwrap()[..300]).unwrap();
    assert!(solve().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn the_sliding_puzzle_agrees_with_its_whole_table_for_any_goal() {
    for (rows, columns, goal) in [(3, 3, "213405678"), (2, 4, "70123456"), (4, 2, "12034576")] {
        let game = || {
            let puzzle = Puzzle::new(rows, columns).unwrap();
            puzzle.with_goal(puzzle.read(goal).unwrap())
        };
        check(&game()).assert_ok();
        let (whole, mut count) = (solve_all(game()).unwrap(), 0);
        let found = Request::new(Need::Line).solve_with(&AStar::new(), game()).unwrap();
        let compare = |position: perfect_play::Position<'_, Puzzle>| {
            count += 1;
            if count % 499 == 0 {
                assert_eq!(
                    found.at(position.state())?.line()?.len() as i32,
                    -position.value().unwrap()
                );
            }
            Ok(())
        };
        whole.for_each_state(compare).unwrap();
    }
}

/// The first and the twelfth of Korf's hundred take 57 and 45 moves.
#[test]
fn the_fifteen_puzzle_is_solved_or_bounded_within_the_limits() {
    let request = |position| {
        let puzzle = Puzzle::new(4, 4).unwrap();
        let puzzle = puzzle.with_goal(puzzle.read("0123456789abcdef").unwrap());
        let request = Request::new(Need::Line).at(puzzle.parse_state(position).unwrap());
        request.max_states(2_000_000).solve(puzzle)
    };
    assert_eq!(request("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15").unwrap().value(), Some(-45));
    let error = request("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3").unwrap_err();
    let Error::Stopped { proven: Some(bounds), .. } = error else { panic!("{error}") };
    let greatest = bounds.greatest().unwrap().value.unwrap().to_string();
    assert!((-57..-45).contains(&greatest.parse::<i32>().unwrap()), "{bounds}");
}
