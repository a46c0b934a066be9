//! Which algorithm the planner takes: a case for each row of the table in `docs/architecture.md`.

use std::sync::{Arc, Mutex};

use perfect_play::{
    AStar, Encoded, Error, Expected, Facts, Game, Minimax, Need, Notation, Outcome, Request,
    Retrograde, Solution, Step,
};

use crate::agreement::kind;
use crate::examples::connect_four::ConnectFour;
use crate::examples::dobutsu::Dobutsu;
use crate::examples::quixo::Quixo;
use crate::examples::sliding_puzzle::Puzzle;
use crate::random_dice::{Dice, RandomDice};
use crate::random_game::{
    Board, ENCODED, Edge, INDEXED, Kind, LAYERED, RandomGame, SYMMETRIC, UNMOVES,
};
use crate::verification::entries;

/// A game that is 12 moves long, with this many states at each depth and this many moves from each. With `cycles`, a move leads back to the start.
pub fn board(width: usize, moves: usize, cycles: bool) -> Arc<Board> {
    let (mut random, len) = (fastrand::Rng::with_seed(1), 12 * width);
    let mut edges = |state: usize| {
        let below =
            (state / width).checked_sub(1).map_or(0..0, |depth| depth * width..(depth + 1) * width);
        let targets = (0..moves).filter_map(|_| random.choice(below.clone()));
        let back = (cycles && state / width == 10).then_some(len - 1);
        Vec::from_iter(back.into_iter().chain(targets).map(|to| Edge {
            to,
            reward: 0,
            keeps_turn: false,
        }))
    };
    let edges = Vec::from_iter((0..len).map(&mut edges));
    let payoffs =
        Vec::from_iter((0..len).map(|state| (state < width).then_some(state as i64 % 3 - 1)));
    let starts =
        if cycles { vec![0, len] } else { Vec::from_iter((0..=12).map(|depth| depth * width)) };
    Arc::new(Board::new(
        Kind { payoffs: -1..=1, ..kind(false, cycles) },
        edges,
        payoffs,
        starts,
        30,
    ))
}

fn request<G: Game>(need: Need) -> Request<G> {
    Request::new(need).symmetry(false)
}

#[track_caller]
fn assert_ran<G: Game>(solved: Result<Solution<G>, Error>, engine: &str, algorithm: &str) {
    let solution = solved.unwrap();
    assert_eq!((solution.engine(), solution.algorithm()), (engine, algorithm));
}

macro_rules! game {
    ($payoff:ty, $board:expr $(, $fact:ident)*) => {
        RandomGame::<$payoff, { SYMMETRIC $(| $fact)* }>::new(&$board)
    };
}

#[test]
fn tables_without_cycles() {
    let (small, large) = (board(20, 3, false), board(4000, 8, false));
    assert_ran(request(Need::Table).solve(game!(Outcome, small)), "minimax", "depth-first search");
    assert_ran(
        request(Need::Table).solve(game!(Outcome, small, ENCODED)),
        "minimax",
        "depth-first search",
    );
    assert_ran(
        request(Need::Value).solve(game!(i32, small, LAYERED, INDEXED)),
        "minimax",
        "dense sweep",
    );
    assert_ran(
        request(Need::Table).solve(game!(i32, small, INDEXED)),
        "minimax",
        "indexed depth-first search",
    );
    assert_ran(
        request(Need::Table).solve(game!(i32, small, LAYERED, ENCODED)),
        "minimax",
        "sorted layers",
    );
    assert_ran(
        request(Need::Table).solve(game!(Outcome, large, ENCODED)),
        "retrograde",
        "sorted retrograde",
    );
    assert_ran(
        request(Need::Table).solve(game!(i32, large, ENCODED)),
        "minimax",
        "hashed induction",
    );
    assert_ran(
        request(Need::Table).solve_with(&Minimax, game!(Outcome, large)),
        "minimax",
        "hashed induction",
    );
    let folder = tempfile::tempdir().unwrap();
    assert_ran(
        request(Need::Table).checkpoint(folder.path()).solve(game!(i32, large, ENCODED)),
        "minimax",
        "depth-first search",
    );
}

#[test]
fn tables_with_cycles() {
    let (board, acyclic) = (board(20, 3, true), board(20, 3, false));
    assert_ran(
        request(Need::Value).solve(game!(Outcome, board, INDEXED, UNMOVES)),
        "retrograde",
        "in-place retrograde",
    );
    assert_ran(
        request(Need::Table).solve(game!(i32, board, INDEXED, UNMOVES)),
        "retrograde",
        "indexed retrograde",
    );
    assert_ran(
        request(Need::Table).solve(game!(Outcome, board, ENCODED)),
        "retrograde",
        "sorted retrograde",
    );
    assert_ran(
        request(Need::Table).solve(game!(Outcome, board)),
        "retrograde",
        "hashed retrograde",
    );
    assert_ran(
        request(Need::Table).solve_with(&Retrograde, game!(Outcome, acyclic)),
        "retrograde",
        "hashed retrograde",
    );
    assert_ran(
        request(Need::Table).solve(Puzzle::new(2, 3).unwrap()),
        "path",
        "in-place retrograde",
    );
}

#[test]
fn one_position() {
    assert_ran(
        request(Need::Value).solve(game!(i32, board(20, 3, false), LAYERED, ENCODED)),
        "minimax",
        "depth-first search",
    );
    assert_ran(
        request(Need::Value).solve(ConnectFour::new(4, 3).unwrap()),
        "alpha-beta",
        "alpha-beta",
    );
    assert_ran(request(Need::Value).solve(Puzzle::new(3, 3).unwrap()), "path", "A*+IDA*");
    assert_ran(
        request(Need::Value).solve_with(&AStar::new(), Puzzle::new(2, 2).unwrap()),
        "a-star",
        "A*+IDA*",
    );
    // The survey stops at the limit on states as it would at its own budget.
    let large = game!(Outcome, board(4000, 4, false));
    assert_ran(
        request(Need::Value).outcome_only(true).max_states(12_000).solve(large),
        "alpha-beta",
        "alpha-beta",
    );
}

#[test]
fn one_position_of_a_game_with_cycles() {
    assert_ran(
        request(Need::Value).solve(game!(Outcome, board(20, 3, true), ENCODED)),
        "retrograde",
        "hashed retrograde",
    );
    let won = Dobutsu.parse_state(".l./.g./.G./L..:CCEE").unwrap();
    let solution = Request::new(Need::Line).at(won).solve(Dobutsu).unwrap();
    assert_eq!(
        (solution.entry().to_string(), solution.line().unwrap().len()),
        ("win in 10".into(), 10)
    );
    assert_ran(Ok(solution), "iterative-deepening", "iterative deepening");
    // The table would take 847 GB.
    let game = Quixo::new(5);
    let near = game.parse_state("xxxx./...../o..../o..../oo...").unwrap();
    let solution = Request::new(Need::Moves).at(near).max_memory(1 << 32).solve(game).unwrap();
    assert_eq!(
        (solution.algorithm(), solution.entry().to_string()),
        ("iterative deepening", "win in 1".into())
    );
}

#[test]
fn a_position_that_leads_to_few_states_is_solved_where_the_table_does_not_fit() {
    let game = game!(i32, board(4000, 2, false), LAYERED, INDEXED);
    assert_ran(
        request(Need::Value).max_states(10_000).solve(game),
        "minimax",
        "depth-first search",
    );
}

#[test]
fn a_deep_game_is_not_left_to_alpha_beta() {
    let chain = Vec::from_iter((0..3000).map(|state| (state.to_string(), (state + 1).to_string())));
    let moves = Vec::from_iter(chain.iter().map(|(from, to)| (&**from, &**to, (), false)));
    let game = crate::pitfalls::graph::<Outcome>(perfect_play::Players::Two, &moves, &[]);
    assert_ran(request(Need::Value).solve(game), "minimax", "depth-first search");
}

#[test]
fn chance() {
    let (dice, solve) = (Dice::random(1, 8), || Request::new(Need::Table));
    let hashed: Solution<RandomDice<0>> = solve().solve(RandomDice(dice.clone())).unwrap();
    let indexed = Request::new(Need::Table).solve(RandomDice::<INDEXED>(dice)).unwrap();
    assert!(hashed.algorithm().starts_with("hashed") && indexed.algorithm().starts_with("indexed"));
    assert_eq!(
        (hashed.engine(), hashed.value().map(Expected::get).is_some()),
        ("expectimax", indexed.value().is_some())
    );
}

#[cfg(feature = "cli")]
#[test]
fn the_rows_that_need_a_particular_game() {
    let chain = String::from_iter((0..3000).map(|state| format!("n{state} n{}\n", state + 1)));
    for (line, input, last_words) in [
        ("octal_game --heap 1000000 --outcome-only", "", "chosen: Grundy values"),
        ("number_line --pos 30000 --moves 1 --engine minimax", "", "chosen: dense sweep"),
        ("game_graph stats", &*chain, "chosen: indexed depth-first search"),
    ] {
        let answer = crate::program::json(&format!("{line} --explain"), input);
        let last = answer["plan"].as_array().unwrap().last().unwrap().as_str().unwrap();
        assert!(last.contains(last_words), "{line}: {last}");
    }
}

#[test]
fn the_plan_says_why_each_faster_algorithm_was_passed_over() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&lines);
    let request =
        request(Need::Table).explain(move |line| heard.lock().unwrap().push(line.to_owned()));
    request.solve(game!(Outcome, board(20, 3, true), ENCODED)).unwrap();
    let lines = lines.lock().unwrap();
    assert_eq!(lines[0], "survey: the game has a cycle");
    assert!(
        lines.contains(
            &"passed over: in-place retrograde, since it needs `Indexed` and `Unmoves`".into()
        ),
        "{lines:?}"
    );
    assert_eq!(
        lines[lines.len() - 1],
        "chosen: sorted retrograde, since the game may have cycles, and is `Encoded`"
    );
}

/// Stones are added to a row of pits in turn, so all lines to a state are equally long, unless a pit `may_take_two`.
struct Pits<const WORDS: usize> {
    may_take_two: bool,
}

impl<const WORDS: usize> Game for Pits<WORDS> {
    type State = [u8; 6];
    type Move = (usize, u8);
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().encoded();

    fn start(&self) -> [u8; 6] {
        [0; 6]
    }

    fn payoff(&self, pits: &[u8; 6]) -> Option<Outcome> {
        let sum: u8 = pits.iter().zip(1..).map(|(stones, weight)| stones * weight).sum();
        (sum % 37 == 36).then_some(if pits[0].is_multiple_of(2) {
            Outcome::Draw
        } else {
            Outcome::Win
        })
    }

    fn moves(&self, &pits: &[u8; 6]) -> impl IntoIterator<Item = (usize, u8)> {
        let two = self.may_take_two.then_some((0, 2));
        (0..6).map(|pit| (pit, 1)).chain(two).filter(move |&(pit, stones)| pits[pit] + stones < 7)
    }

    fn play(&self, pits: &[u8; 6], &(pit, stones): &(usize, u8)) -> Step<Self> {
        let mut pits = *pits;
        pits[pit] += stones;
        // A few states of the last depths are made one, which several depths then share.
        Step::to(if pits.iter().sum::<u8>() >= 34 && pits[0] == 6 { [6; 6] } else { pits })
    }
}

impl<const WORDS: usize> Encoded for Pits<WORDS> {
    fn bits(&self) -> u32 {
        64 * WORDS as u32 - 16
    }

    fn encode(&self, pits: &[u8; 6], code: &mut [u64]) {
        code[WORDS - 1] = pits.iter().fold(0, |code, &stones| code << 8 | u64::from(stones));
    }

    fn decode(&self, code: &[u64]) -> [u8; 6] {
        std::array::from_fn(|pit| (code[WORDS - 1] >> (40 - 8 * pit)) as u8)
    }
}

#[test]
fn depth_gives_layers_where_lines_to_a_state_are_equally_long() {
    fn solve<const WORDS: usize>(may_take_two: bool, algorithm: &str) {
        let game = || Pits::<WORDS> { may_take_two };
        let (ours, general) = (
            request(Need::Table).solve(game()).unwrap(),
            request(Need::Table).solve_with(&Retrograde, game()).unwrap(),
        );
        assert_eq!((ours.algorithm(), general.algorithm()), (algorithm, "sorted retrograde"));
        assert!(entries(&ours) == entries(&general));
        assert_eq!(ours.states_visited(), general.states_visited());
    }
    solve::<1>(false, "sorted layers by depth");
    solve::<2>(false, "sorted layers by depth");
    solve::<1>(true, "sorted retrograde");
}
