//! A solve with a false fact is right or is refused.

use std::sync::Arc;

use perfect_play::{
    Bounded, Bounds, Error, Facts, Game, Grundy, Heaps, Need, Ordered, Outcome, Players, Removal,
    Request, Step, Symmetric, solve,
};

use crate::agreement::kind;
use crate::examples::connect_four::ConnectFour;
use crate::examples::sliding_puzzle::Puzzle;
use crate::random_game::{Board, Kind, RandomGame};

const CANONICAL: u8 = 0;
const CANDIDATES: u8 = 1;
const BOUNDS: u8 = 2;

type State<G> = <G as Game>::State;
type Claim<G, T> = Box<dyn Fn(&State<G>) -> T + Send + Sync>;
type Filter<G> = Box<dyn Fn(&State<G>, usize) -> bool + Send + Sync>;

/// The rules of a game, with none of its facts and one that may be false.
struct Claiming<G: Game, const FACT: u8> {
    game: G,
    canonical: Claim<G, State<G>>,
    /// Whether the move in this place is a candidate.
    keeps: Filter<G>,
    bounds: Claim<G, Bounds<G::Payoff>>,
}

impl<G: Game, const FACT: u8> Claiming<G, FACT> {
    fn truly(game: G) -> Self {
        let (canonical, keeps) = (Box::new(Clone::clone), Box::new(|_: &_, _| true));
        Self { game, canonical, keeps, bounds: Box::new(|_| Bounds::ANY) }
    }
}

impl<G: Game, const FACT: u8> Game for Claiming<G, FACT> {
    type State = G::State;
    type Move = G::Move;
    type Payoff = G::Payoff;

    const FACTS: Facts<Self> = match FACT {
        CANONICAL => Facts::new().symmetric(),
        CANDIDATES => Facts::new().ordered(),
        _ => Facts::new().bounded(),
    };

    fn start(&self) -> G::State {
        self.game.start()
    }
    fn payoff(&self, state: &G::State) -> Option<G::Payoff> {
        self.game.payoff(state)
    }
    fn moves(&self, state: &G::State) -> impl IntoIterator<Item = G::Move> {
        self.game.moves(state)
    }
    fn play(&self, state: &G::State, mv: &G::Move) -> Step<Self> {
        let step = self.game.play(state, mv);
        Step::to(step.state).scoring(step.reward).keeping_turn(step.keeps_turn)
    }
    fn players(&self) -> Players {
        self.game.players()
    }
}

impl<G: Game, const FACT: u8> Symmetric for Claiming<G, FACT> {
    fn canonical(&self, state: &G::State) -> G::State {
        (self.canonical)(state)
    }
}

impl<G: Game, const FACT: u8> Ordered for Claiming<G, FACT> {
    fn candidates(&self, state: &G::State) -> impl IntoIterator<Item = (G::Move, i32)> {
        let moves = self.game.moves(state).into_iter().enumerate();
        moves.filter(|&(place, _)| (self.keeps)(state, place)).map(|(_, mv)| (mv, 0))
    }
}

impl<G: Game, const FACT: u8> Bounded for Claiming<G, FACT> {
    fn bounds(&self, state: &G::State) -> Bounds<G::Payoff> {
        (self.bounds)(state)
    }
}

fn broken_fact<T>(result: Result<T, Error>) -> &'static str {
    match result {
        Err(Error::Contract { fact, .. }) => fact,
        other => panic!("{:?}", other.err()),
    }
}

/// Tells whether the false fact would have changed the answer.
fn is_right_or_refused<G: Game>(game: impl Fn() -> G, wanted: Option<G::Payoff>) -> bool {
    match solve(game()) {
        Ok(solution) => assert_eq!(solution.value(), wanted),
        refused => drop(broken_fact(refused)),
    }
    let trusted = Request::new(Need::Value).trust_facts(true).solve(game());
    trusted.is_ok_and(|solution| solution.value() != wanted)
}

#[test]
fn one_false_claim_in_a_small_game_never_changes_the_answer() {
    let mut misled = [0; 3];
    for seed in 0..400_u64 {
        let cycles = seed % 2 == 0;
        let rewards = if cycles { 0..=0 } else { -5..=5 };
        let board: Arc<Board> = Board::random(seed, Kind { rewards, ..kind(false, cycles) });
        let game = || RandomGame::<i32, 0>::new(&board);
        let truth = solve(game()).unwrap();
        // The claim is about a state on the best line, where it matters most.
        let Some(first) = truth.best_move().unwrap() else { continue };
        let (odd, start) = (first.step.state, game().start());
        let other = board.states().nth(seed as usize % board.states().count()).unwrap();
        let canonical = || Claiming::<_, CANONICAL> {
            canonical: Box::new(move |&state| if state == odd { other } else { state }),
            ..Claiming::truly(game())
        };
        let candidates = || Claiming::<_, CANDIDATES> {
            keeps: Box::new(move |&state, place| (state, place) != (start, first.mv)),
            ..Claiming::truly(game())
        };
        let bounds = || Claiming::<_, BOUNDS> {
            bounds: Box::new(move |&state| Bounds::at_most(if state == odd { -1 } else { 999 })),
            ..Claiming::truly(game())
        };
        misled[0] += usize::from(is_right_or_refused(canonical, truth.value()));
        misled[1] += usize::from(is_right_or_refused(candidates, truth.value()));
        misled[2] += usize::from(is_right_or_refused(bounds, truth.value()));
    }
    assert!(misled.iter().all(|&count| count >= 10), "{misled:?}");
}

#[test]
fn a_sample_finds_false_facts_of_a_large_game() {
    let game = || ConnectFour::new(7, 6).unwrap();
    let five_columns = Claiming::<_, CANDIDATES> {
        keeps: Box::new(|_, place| place != 5),
        ..Claiming::truly(game())
    };
    assert_eq!(
        broken_fact(Request::new(Need::Value).max_states(1000).solve(five_columns)),
        "Ordered"
    );
    let no_loss = Claiming::<_, BOUNDS> {
        bounds: Box::new(|_| Bounds::between(Outcome::Draw, Outcome::Win)),
        ..Claiming::truly(game())
    };
    assert_eq!(broken_fact(Request::new(Need::Value).max_states(1000).solve(no_loss)), "Bounded");
}

/// The line that is found keeps within the bounds, so only the states beside it show the fault.
#[test]
fn a_heuristic_that_overestimates_off_the_line_is_refused() {
    let puzzle = || Puzzle::new(3, 3).unwrap();
    let request = || Request::new(Need::Line).at(puzzle().read("867254301").unwrap());
    let line = request().solve(puzzle()).unwrap().line().unwrap();
    let before_last = line[line.len() - 3].step.state;
    let beside = puzzle()
        .moves(&line[line.len() - 2].step.state)
        .into_iter()
        .map(|mv| puzzle().play(&line[line.len() - 2].step.state, &mv).state)
        .find(|state| *state != before_last && puzzle().payoff(state).is_none())
        .unwrap();
    let rules = puzzle();
    let bounds = Box::new(
        move |state: &_| if *state == beside { Bounds::at_most(-9) } else { rules.bounds(state) },
    );
    let game = Claiming::<_, BOUNDS> { bounds, ..Claiming::truly(puzzle()) };
    let request = Request::new(Need::Line).at(puzzle().read("867254301").unwrap());
    assert_eq!(broken_fact(request.solve(game)), "Bounded");
}

/// Takes one, two or three, and claims to take one or two.
struct Matches(u64);

impl Game for Matches {
    type State = u64;
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().heaps();

    fn start(&self) -> u64 {
        self.0
    }
    fn payoff(&self, _: &u64) -> Option<Outcome> {
        None
    }
    fn moves(&self, &left: &u64) -> impl IntoIterator<Item = u64> {
        1..=left.min(3)
    }
    fn play(&self, left: &u64, taken: &u64) -> Step<Self> {
        Step::to(left - taken)
    }
}

impl Heaps for Matches {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        [1, 2].map(Removal::subtract)
    }
    fn heaps(&self, &left: &u64) -> impl IntoIterator<Item = u64> {
        [left]
    }
}

#[test]
fn grundy_values_are_refused_where_the_removals_are_not_the_moves() {
    let game = || Matches(1 << 50);
    assert_eq!(broken_fact(Grundy::new(game()).start()), "Heaps");
    assert_eq!(broken_fact(Grundy::new(game()).period(100)), "Heaps");
    assert_eq!(broken_fact(Request::new(Need::Value).outcome_only(true).solve(game())), "Heaps");
}
