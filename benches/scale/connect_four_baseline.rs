//! All of Connect Four 5×5, by recursion over `std`'s `HashMap`.

use std::collections::HashMap;

use crate::common::memoized;

const SIDE: u32 = 5;
const BOTTOM: u64 = 0o01_01_01_01_01;
const CELLS: u64 = BOTTOM * ((1 << SIDE) - 1);

fn has_line(stones: u64) -> bool {
    [1, SIDE, SIDE + 1, SIDE + 2].iter().any(|gap| {
        let pairs = stones & stones >> gap;
        pairs & pairs >> (2 * gap) != 0
    })
}

/// A win in d moves is 100 - d, and a loss d - 100.
fn score(mine: u64, both: u64, memo: &mut HashMap<u64, i8>) -> i8 {
    memoized(memo, mine + both, |memo| {
        if has_line(mine ^ both) {
            return -100;
        }
        let (mut open, mut best) = ((both + BOTTOM) & CELLS, None);
        while open != 0 {
            best = best.max(Some(-score(mine ^ both, both | open & open.wrapping_neg(), memo)));
            open &= open - 1;
        }
        best.map_or(0, |best: i8| best - best.signum())
    })
}

/// How many positions are lost, drawn and won.
pub fn counts() -> [u64; 3] {
    let mut memo = HashMap::new();
    score(0, 0, &mut memo);
    let mut counts = [0; 3];
    memo.values().for_each(|score| counts[(score.signum() + 1) as usize] += 1);
    counts
}
