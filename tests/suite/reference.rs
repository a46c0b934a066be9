//! Slow, plain solvers, to hold the engines against.

use crate::random_game::{Board, Edge};

/// The value of each state, as a number, and for a win or a loss its distance.
pub type Answers = Vec<(Option<i64>, Option<u64>)>;

pub fn seen(edge: Edge, child: i64) -> i64 {
    if edge.keeps_turn { child } else { -child }
}

/// Round `d` finds the wins and the losses in `d` moves.
pub fn outcomes(board: &Board) -> Answers {
    let ended = |state: usize| board.payoffs[state].or(board.moves[state].is_empty().then_some(-1));
    let mut known: Vec<_> =
        (0..board.moves.len()).map(|state| Some((ended(state)?.signum(), 0))).collect();
    for round in 1..=known.len() as u64 {
        let before = known.clone();
        for state in (0..known.len()).filter(|&state| before[state].is_none()) {
            let best = board.moves[state]
                .iter()
                .map(|&edge| before[edge.to].map_or(0, |(sign, _)| seen(edge, sign)));
            known[state] = best.max().filter(|&sign| sign != 0).map(|sign| (sign, round));
        }
        if known == before {
            break;
        }
    }
    let answer = |known: Option<(i64, u64)>| known.filter(|&(sign, _)| sign != 0).unzip();
    known.into_iter().map(answer).map(|(sign, distance)| (sign.or(Some(0)), distance)).collect()
}

/// Applies the recurrence until nothing changes. `None` if a single player's totals never settle.
pub fn scores(board: &Board) -> Option<Answers> {
    let mut values = vec![(!board.kind.single).then_some(0); board.moves.len()];
    for _ in 0..values.len() + 2 {
        let best = |state: usize| {
            board.moves[state]
                .iter()
                .filter_map(|&edge| Some(edge.reward + seen(edge, values[edge.to]?)))
                .max()
        };
        let next: Vec<_> =
            (0..values.len()).map(|state| board.payoffs[state].or_else(|| best(state))).collect();
        if next == values {
            return Some(values.into_iter().map(|value| (value, None)).collect());
        }
        values = next;
    }
    None
}
