//! Games and an engine as a user writes them, with the facts that take one line.

use std::collections::HashMap;

use perfect_play::{
    Distance, Engine, Entry, Error, Facts, Game, Job, Layered, Misere, Need, Outcome, Players,
    Request, Solution, Step, Symmetric, Table, check, plain, solve, solve_all,
};
use proptest::prelude::*;

use crate::random_game::{Board, Number, RandomGame, SYMMETRIC, cases};
use crate::verification::{boards, entries};

/// Edward de Bono's L game. It holds every place for an L, as a set of squares.
struct LGame(Vec<u16>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pieces {
    mine: u16,
    theirs: u16,
    coins: u16,
}

plain!(Pieces { mine, theirs, coins });

fn squares(mut set: u16) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The eight images, by flipping and transposing in turn.
fn images(mut set: u16) -> [u16; 8] {
    std::array::from_fn(|turn| {
        let swap = |set: u16, mask: u16, gap: u32| {
            let differing = (set ^ set >> gap) & mask;
            set ^ differing ^ differing << gap
        };
        set = match turn % 2 {
            0 => swap(set.swap_bytes(), 0x0f0f, 4),
            _ => swap(swap(set, 0x0a0a, 3), 0x00cc, 6),
        };
        set
    })
}

impl Game for LGame {
    type State = Pieces;
    type Move = (u16, u16);
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().symmetric().plain().identified(|_, f| write!(f, "the L game"));

    fn start(&self) -> Pieces {
        Pieces { mine: 0x0446, theirs: 0x6220, coins: 0x8001 }
    }

    fn payoff(&self, _: &Pieces) -> Option<Outcome> {
        None
    }

    fn moves(
        &self,
        &Pieces { mine, theirs, coins }: &Pieces,
    ) -> impl IntoIterator<Item = (u16, u16)> {
        let mut moves = Vec::new();
        for &place in self.0.iter().filter(|&&place| place != mine && place & (theirs | coins) == 0)
        {
            moves.push((place, coins));
            for staying in squares(coins) {
                moves.extend(squares(!(place | theirs | coins)).map(|to| (place, staying | to)));
            }
        }
        moves
    }

    fn play(&self, pieces: &Pieces, &(place, coins): &(u16, u16)) -> Step<Self> {
        Step::to(Pieces { mine: pieces.theirs, theirs: place, coins })
    }
}

impl Symmetric for LGame {
    fn canonical(&self, pieces: &Pieces) -> Pieces {
        let [mine, theirs, coins] = [pieces.mine, pieces.theirs, pieces.coins].map(images);
        let image = |at: usize| Pieces { mine: mine[at], theirs: theirs[at], coins: coins[at] };
        (0..8).map(image).min().unwrap()
    }
}

#[test]
fn the_l_game_is_a_draw() {
    let game =
        || LGame([0, 1, 2, 4, 5, 6].iter().flat_map(|shift| images(0x311 << shift)).collect());
    let solution = solve_all(game()).unwrap();
    assert_eq!((solution.value(), solution.stats().unwrap().states), (Some(Outcome::Draw), 2296));
    let unreduced = Request::new(Need::Table).symmetry(false).solve(game()).unwrap();
    assert_eq!(unreduced.stats().unwrap().states, 18_368);

    let refusal = Request::new(Need::Value).solve_with(&Memo, game()).unwrap_err();
    assert!(matches!(refusal, Error::Cycle { cycle, .. } if cycle[0].starts_with('(')));
}

/// The towers of Hanoi. A state is the peg of each disc, from the smallest.
struct Hanoi(usize);

impl Game for Hanoi {
    type State = Vec<u8>;
    type Move = (usize, u8);
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new()
        .plain()
        .ranged(|game: &Self, _| vec![0; game.0]..=vec![2; game.0])
        .identified(|game: &Self, f| write!(f, "Hanoi with {} discs", game.0));

    fn start(&self) -> Vec<u8> {
        vec![0; self.0]
    }

    fn payoff(&self, pegs: &Vec<u8>) -> Option<i32> {
        pegs.iter().all(|&peg| peg == 2).then_some(0)
    }

    fn moves(&self, pegs: &Vec<u8>) -> impl IntoIterator<Item = (usize, u8)> {
        let all = (0..self.0).flat_map(|disc| (0..3).map(move |to| (disc, to)));
        all.filter(|&(disc, to)| {
            to != pegs[disc] && pegs[..disc].iter().all(|&peg| peg != to && peg != pegs[disc])
        })
    }

    fn play(&self, pegs: &Vec<u8>, &(disc, to): &(usize, u8)) -> Step<Self> {
        let mut pegs = pegs.clone();
        pegs[disc] = to;
        Step::to(pegs).scoring(-1)
    }

    fn players(&self) -> Players {
        Players::One
    }
}

#[test]
fn a_range_of_vectors_is_an_index() {
    check(&Hanoi(4)).assert_ok();
    let solution = solve_all(Hanoi(5)).unwrap();
    assert_eq!((solution.value(), solution.verify().unwrap()), (Some(1 - (1 << 5)), 243));
    for outside in [vec![0; 4], vec![3; 5]] {
        assert!(matches!(solution.at(&outside), Err(Error::Unreachable { .. })));
    }
    #[cfg(feature = "store")]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        solution.save(&file).unwrap();
        assert_eq!(entries(&perfect_play::load(&file, Hanoi(5)).unwrap()), entries(&solution));
    }
}

/// Wythoff's game. The layer is the sum of the heaps, and the same range serves for each.
struct Wythoff(u8);

impl Game for Wythoff {
    type State = [u8; 2];
    type Move = [u8; 2];
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().layered().ranged(|game: &Self, _| [0; 2]..=[game.0; 2]);

    fn start(&self) -> [u8; 2] {
        [self.0, 1]
    }

    fn payoff(&self, _: &[u8; 2]) -> Option<Outcome> {
        None
    }

    fn moves(&self, &[a, b]: &[u8; 2]) -> impl IntoIterator<Item = [u8; 2]> {
        let takes = (1..=self.0).flat_map(|take| [[take, 0], [0, take], [take, take]]);
        takes.filter(move |take| take[0] <= a && take[1] <= b)
    }

    fn play(&self, heaps: &[u8; 2], take: &[u8; 2]) -> Step<Self> {
        Step::to([heaps[0] - take[0], heaps[1] - take[1]])
    }
}

impl Layered for Wythoff {
    fn layer(&self, &[a, b]: &[u8; 2]) -> usize {
        usize::from(a + b)
    }

    fn reach(&self) -> usize {
        usize::MAX
    }

    fn layers(&self) -> usize {
        2 * usize::from(self.0) + 1
    }
}

#[test]
fn every_state_of_a_range_is_a_root() {
    fn lost<G: Game<State = [u8; 2], Payoff = Outcome>>(game: G) -> Vec<[u8; 2]> {
        check(&game).assert_ok();
        let entries = entries(&solve_all(game).unwrap());
        assert_eq!(entries.len(), 11 * 11);
        let lost = entries.into_iter().filter(|(_, entry)| entry.value == Some(Outcome::Loss));
        lost.map(|(heaps, _)| heaps).filter(|heaps| heaps[0] <= heaps[1]).collect()
    }
    assert_eq!(lost(Wythoff(10)), [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10]]);
    assert_eq!(lost(Misere(Wythoff(10))), [[0, 1], [2, 2], [3, 5], [4, 7], [6, 10]]);
}

/// Dots and Boxes. It holds the sides of each box, and a state is the lines that are left.
struct Boxes([u16; 4]);

impl Game for Boxes {
    type State = u16;
    type Move = u16;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().plain().layered();

    fn start(&self) -> u16 {
        self.0.iter().fold(0, |lines, sides| lines | sides)
    }

    fn payoff(&self, &left: &u16) -> Option<i32> {
        (left == 0).then_some(0)
    }

    fn moves(&self, &left: &u16) -> impl IntoIterator<Item = u16> {
        squares(left)
    }

    fn play(&self, &left: &u16, &line: &u16) -> Step<Self> {
        let closed = self.0.iter().filter(|&sides| sides & left == line).count() as i32;
        Step::to(left ^ line).scoring(closed).keeping_turn(closed > 0)
    }
}

impl Layered for Boxes {
    fn layer(&self, left: &u16) -> usize {
        left.count_ones() as usize
    }
}

#[test]
fn four_boxes_go_three_to_one() {
    let game = || Boxes([(0, 6), (1, 7), (2, 9), (3, 10)].map(|(top, left)| 5 << top | 3 << left));
    let own = Request::new(Need::Table).solve_with(&Memo, game()).unwrap();
    assert_eq!((solve(game()).unwrap().value(), own.value()), (Some(2), Some(2)));
    assert_eq!(own.verify().unwrap(), 4096);
}

/// Recursion with a memo, for any game.
struct Memo;

type Known<G> = HashMap<<G as Game>::State, Entry<<G as Game>::Payoff>>;

impl<G: Game> Engine<G> for Memo {
    fn name(&self) -> &str {
        "memo"
    }

    fn solve(&self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        let mut known = Known::<G>::new();
        job.roots()
            .try_for_each(|root| visit(job, &root, &mut Vec::new(), &mut known).map(drop))?;
        Ok(Box::new(known))
    }
}

fn visit<G: Game>(
    job: &Job<G>,
    state: &G::State,
    path: &mut Vec<G::State>,
    known: &mut Known<G>,
) -> Result<Entry<G::Payoff>, Error> {
    if let Some(&entry) = known.get(state) {
        return Ok(entry);
    } else if let Some(first) = path.iter().position(|earlier| earlier == state) {
        return Err(job.cycle(&path[first..]));
    }
    path.push(state.clone());
    let entry = job.evaluate(state, |child| visit(job, child, path, known))?;
    known.extend(path.pop().map(|state| (state, entry)));
    job.advance(1).map(|()| entry)
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn an_engine_of_ones_own_agrees_with_ours(seed: u64, single: bool) {
        fn agree<P: Number>(board: &std::sync::Arc<Board>) {
            let game = || RandomGame::<P, SYMMETRIC>::new(board);
            let own = Request::new(Need::Table).solve_with(&Memo, game()).unwrap();
            assert_eq!(entries(&own), entries(&solve_all(game()).unwrap()));
        }
        let [outcomes, scores] = boards(seed, single, false);
        agree::<Outcome>(&outcomes);
        agree::<i32>(&scores);
    }
}

/// Asks one question of children that all have the same entry.
struct Asks(Entry<Outcome>);

impl Engine<Wythoff> for Asks {
    fn name(&self) -> &str {
        "asks"
    }

    fn solve(&self, job: &Job<Wythoff>) -> Result<Box<dyn Table<Wythoff>>, Error> {
        let start = job.game().start();
        Ok(Box::new(HashMap::from([(start, job.evaluate(&start, |_| Ok(self.0))?)])))
    }
}

#[test]
fn a_distance_is_never_made_up() {
    let entry = |distance| {
        let engine = Asks(Entry::new(Outcome::Loss, distance));
        Request::new(Need::Value).solve_with(&engine, Wythoff(3)).unwrap().entry().to_string()
    };
    assert_eq!([Distance::Moves(4), Distance::Unknown].map(entry), ["win in 5", "win"]);
}

#[test]
fn solutions_requests_and_errors_cross_threads() {
    fn crossing<T: Send + Sync + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    let solution: Solution<_> =
        crossing(crossing(Request::new(Need::Value)).solve(Hanoi(2)).unwrap());
    assert!(format!("{:?}", crossing(solution.stats().unwrap_err())).contains("`solve_all`"));
}
