//! Layers whose keys are dense enough to be packed give the answers of a plain table.

use perfect_play::{
    Distance, Encoded, Error, Facts, Game, Layered, Need, Outcome, Request, Solution, Step,
};

const TOP: u32 = 5;
const WIDTH: u32 = 100_000;

/// A token falls one row or two, to columns that a hash picks. Its code has `gap` zeros below the column.
#[derive(Clone, Copy)]
struct Rain {
    gap: u32,
}

fn mix(number: u32) -> u32 {
    (u64::from(number).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32
}

impl Game for Rain {
    type State = (u32, u32);
    type Move = (u32, u32);
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().layered().encoded().identified(|game, f| write!(f, "rain {}", game.gap));

    fn start(&self) -> (u32, u32) {
        (TOP, 0)
    }

    fn payoff(&self, &(row, column): &(u32, u32)) -> Option<Outcome> {
        let ends = [Outcome::Loss, Outcome::Draw, Outcome::Win];
        (row == 0 || mix(column + row).is_multiple_of(9)).then(|| ends[mix(column) as usize % 3])
    }

    fn moves(&self, &(row, column): &(u32, u32)) -> impl IntoIterator<Item = (u32, u32)> {
        [(row - 1, mix(column + row) % WIDTH), (row.saturating_sub(2), mix(column ^ 77) % WIDTH)]
    }

    fn play(&self, _: &(u32, u32), &to: &(u32, u32)) -> Step<Self> {
        Step::to(to)
    }

    fn roots(&self) -> impl IntoIterator<Item = (u32, u32)> {
        (0..WIDTH).map(|column| (TOP, column))
    }
}

impl Layered for Rain {
    fn layer(&self, at: &(u32, u32)) -> usize {
        at.0 as usize
    }

    fn reach(&self) -> usize {
        2
    }
}

impl Encoded for Rain {
    fn bits(&self) -> u32 {
        20 + self.gap
    }

    fn encode(&self, &(row, column): &(u32, u32), code: &mut [u64]) {
        code[0] = u64::from(row << 17 | column) << self.gap;
    }

    fn decode(&self, code: &[u64]) -> (u32, u32) {
        let code = (code[0] >> self.gap) as u32;
        (code >> 17, code % (1 << 17))
    }
}

/// For each row and column: 100 - d for a win in d, d - 100 for a loss, and `None` where play never comes.
fn plain_scores() -> Vec<Vec<Option<i32>>> {
    fn score(at: (u32, u32), known: &mut Vec<Vec<Option<i32>>>) -> i32 {
        let game = Rain { gap: 0 };
        let found = known[at.0 as usize][at.1 as usize].unwrap_or_else(|| match game.payoff(&at) {
            Some(end) => 100 * (end as i32 - 1),
            None => {
                let best = game.moves(&at).into_iter().map(|to| -score(to, known)).max().unwrap();
                best - best.signum()
            }
        });
        *known[at.0 as usize][at.1 as usize].insert(found)
    }
    let mut known = vec![vec![None; WIDTH as usize]; TOP as usize + 1];
    (0..WIDTH).for_each(|column| _ = score((TOP, column), &mut known));
    known
}

fn assert_agrees(solution: &Solution<Rain>, scores: &[Vec<Option<i32>>]) {
    let score = |value: Option<Outcome>, distance: Distance| {
        (value.unwrap() as i32 - 1) * (100 - distance.moves().unwrap_or(0) as i32)
    };
    let mut listed = vec![vec![None; WIDTH as usize]; TOP as usize + 1];
    let list = |position: perfect_play::Position<'_, Rain>| {
        let &(row, column) = position.state();
        listed[row as usize][column as usize] = Some(score(position.value(), position.distance()));
        Ok(())
    };
    solution.for_each_state(list).unwrap();
    assert!(listed == scores);
    for at in (0..=TOP).flat_map(|row| (0..WIDTH).step_by(7).map(move |column| (row, column))) {
        match (solution.at(&at), scores[at.0 as usize][at.1 as usize]) {
            (Ok(found), Some(wanted)) => assert_eq!(score(found.value(), found.distance()), wanted),
            (Err(Error::Unreachable { .. }), None) => {}
            // A finished game is worth its payoff, whether or not play comes to it.
            (found, _) => assert!(solution.game().payoff(&at).is_some(), "{at:?}: {found:?}"),
        }
    }
    let wins = scores.iter().flatten().filter(|&&score| score > Some(0)).count();
    assert_eq!(solution.stats().unwrap().values[&Outcome::Win], wins as u64);
}

/// With a gap of 6 the keys are packed, but too far apart for a bitmap of ranks. With 30 they are not packed.
#[test]
fn packed_layers_agree_with_a_plain_table() {
    let (scores, folder) = (plain_scores(), tempfile::tempdir().unwrap());
    for (gap, threads) in [(0, 1), (0, 3), (6, 2), (30, 2)] {
        let request = Request::new(Need::Table).threads(threads);
        assert_agrees(&request.solve(Rain { gap }).unwrap(), &scores);
    }
    let (game, request) = (Rain { gap: 0 }, Request::new(Need::Table));
    let kept = request.clone().checkpoint(folder.path().join("checkpoint")).solve(game).unwrap();
    assert_agrees(&kept, &scores);
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    kept.save(&first).unwrap();
    request.solve(game).unwrap().save(&second).unwrap();
    assert_agrees(&perfect_play::load(&second, game).unwrap(), &scores);
    assert!(std::fs::read(first).unwrap() == std::fs::read(second).unwrap());
}
