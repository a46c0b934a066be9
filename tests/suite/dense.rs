//! The dense sweep's quick loops give the answer of a plain one, whatever breaks the pattern that they expect.

use perfect_play::{Error, Facts, Game, Indexed, Layered, Need, Outcome, Request, Step};

const ROWS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Oddity {
    None,
    FarMove,
    SideMove,
    End,
    HugeReward,
    Overflow,
}

/// A token goes down a row, and a column or two aside. The rows differ in width, and one square is odd.
#[derive(Clone, Copy)]
struct Slope {
    oddity: Oddity,
    odd: [usize; 2],
}

fn width(row: usize) -> usize {
    5000 - row - row % 3
}

impl Game for Slope {
    type State = [usize; 2];
    type Move = [usize; 2];
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().layered().indexed();

    fn start(&self) -> [usize; 2] {
        [ROWS, self.odd[1]]
    }

    fn payoff(&self, &at: &[usize; 2]) -> Option<i32> {
        (at[0] == 0 || (at == self.odd && self.oddity == Oddity::End)).then_some(at[1] as i32 % 50)
    }

    fn moves(&self, &[row, column]: &[usize; 2]) -> impl IntoIterator<Item = [usize; 2]> {
        let below = |column: usize| [row - 1, column.min(width(row - 1) - 1)];
        match self.oddity {
            Oddity::FarMove if [row, column] == self.odd => [below(0), below(4400)],
            Oddity::SideMove if [row, column] == self.odd => [[row, column - 1]; 2],
            _ => [below(column.saturating_sub(1)), below(column + 2)],
        }
    }

    fn play(&self, &from: &[usize; 2], &[row, column]: &[usize; 2]) -> Step<Self> {
        Step::to([row, column]).keeping_turn(column % 7 == 0).scoring(match self.oddity {
            Oddity::HugeReward if from == self.odd => 3 << 29,
            Oddity::Overflow if from[0].abs_diff(self.odd[0]) < 9 => i32::MAX,
            _ => ((row * 31 + column * column) % 101) as i32,
        })
    }

    fn roots(&self) -> impl IntoIterator<Item = [usize; 2]> {
        self.states()
    }
}

impl Layered for Slope {
    fn layer(&self, at: &[usize; 2]) -> usize {
        at[0]
    }
}

impl Indexed for Slope {
    fn size(&self, row: usize) -> usize {
        width(row)
    }

    fn index(&self, at: &[usize; 2]) -> usize {
        at[1]
    }

    fn state(&self, row: usize, column: usize) -> Option<[usize; 2]> {
        Some([row, column])
    }
}

fn top_row(game: Slope) -> Vec<i64> {
    let mut rows: Vec<Vec<i64>> = Vec::new();
    for row in 0..=ROWS {
        rows.push(Vec::new());
        for at in (0..width(row)).map(|column| [row, column]) {
            let by_move = |to: [usize; 2]| {
                let (step, child) = (game.play(&at, &to), rows[to[0]][to[1]]);
                i64::from(step.reward) + if step.keeps_turn { child } else { -child }
            };
            let best = || game.moves(&at).into_iter().map(by_move).max().unwrap();
            let value = game.payoff(&at).map_or_else(best, i64::from);
            rows[row].push(value);
        }
    }
    rows.pop().unwrap()
}

#[test]
fn tiles_agree_with_a_plain_loop() {
    use Oddity::*;
    for (oddity, threads) in
        [(None, 1), (None, 3), (FarMove, 2), (SideMove, 1), (End, 2), (HugeReward, 1)]
    {
        let game = Slope { oddity, odd: [300, 1565] };
        let solution = Request::new(Need::Value).threads(threads).solve(game).unwrap();
        let value = |column| i64::from(solution.at(&[ROWS, column]).unwrap().value().unwrap());
        assert_eq!(Vec::from_iter((0..width(ROWS)).map(value)), top_row(game), "{oddity:?}");
        assert_eq!(solution.states_visited(), (0..=ROWS).map(width).sum::<usize>() as u64);
    }
    let overflows = Request::new(Need::Value).solve(Slope { oddity: Overflow, odd: [300, 0] });
    assert!(matches!(overflows, Err(Error::Overflow { .. })));
}

/// Take one or two from a heap. At 100 chance moves, which a game of outcomes does not allow.
struct Heap;

impl Game for Heap {
    type State = usize;
    type Move = usize;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().layered().ranged(|_, layer| layer..=layer);

    fn start(&self) -> usize {
        9000
    }

    fn payoff(&self, _: &usize) -> Option<Outcome> {
        None
    }

    fn is_chance(&self, &heap: &usize) -> bool {
        heap == 100
    }

    fn moves(&self, &heap: &usize) -> impl IntoIterator<Item = usize> {
        1..=heap.min(2)
    }

    fn play(&self, heap: &usize, taken: &usize) -> Step<Self> {
        Step::to(heap - taken)
    }
}

impl Layered for Heap {
    fn layer(&self, &heap: &usize) -> usize {
        heap
    }

    fn reach(&self) -> usize {
        2
    }
}

#[test]
fn the_loop_for_single_states_refuses_chance() {
    let error = Request::new(Need::Value).solve(Heap).unwrap_err();
    assert!(error.to_string().contains("Expected"), "{error}");
}
