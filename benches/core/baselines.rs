//! Solvers written for one game each.

use std::collections::HashMap;

use crate::common::memoized;

/// The first player's margin, by a rolling row.
pub fn coin_line(coins: &[i32]) -> i32 {
    #[inline(always)]
    fn rolling(coins: &[i32]) -> i32 {
        let (mut shorter, mut margins) = (vec![0; coins.len() + 1], vec![0; coins.len() + 1]);
        for len in 1..=coins.len() {
            let rows = coins.len() + 1 - len;
            let (lefts, rights) = (&coins[..rows], &coins[len - 1..]);
            let (after_left, after_right) = (&shorter[1..=rows], &shorter[..rows]);
            for (at, margin) in margins[..rows].iter_mut().enumerate() {
                *margin = (lefts[at] - after_left[at]).max(rights[at] - after_right[at]);
            }
            std::mem::swap(&mut shorter, &mut margins);
        }
        shorter[0]
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(coins: &[i32]) -> i32 {
            rolling(coins)
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(coins) };
    }
    rolling(coins)
}

/// The best total from the first row, right and down off the board, by a rolling row.
pub fn grid_path(squares: &[i64], columns: usize) -> i64 {
    // Going forwards reads memory in order. `arrived` is the best total on reaching each square.
    let mut arrived = vec![0; columns];
    let mut best = i64::MIN;
    for row in squares.chunks_exact(columns) {
        let mut left = i64::MIN;
        for (square, above) in row.iter().zip(&mut arrived) {
            left = square + left.max(*above);
            *above = left;
        }
        best = best.max(left);
    }
    arrived.into_iter().fold(best, i64::max)
}

/// Whether the mover wins, and in how many moves, by a rolling window.
pub fn number_line(pos: usize, steps: &[usize]) -> (bool, u64) {
    // A win in d is FAR - d, and a loss in d is d - FAR.
    const FAR: i64 = 1 << 60;
    let mask = (steps.iter().max().unwrap_or(&0) + 1).next_power_of_two() - 1;
    let mut window = vec![-FAR; mask + 1];
    for at in 1..=pos {
        let mut worst = FAR + 1;
        for &step in steps {
            if step <= at {
                worst = worst.min(window[(at - step) & mask]);
            }
        }
        window[at & mask] = if worst < 0 { -worst - 1 } else { 1 - worst };
    }
    let score = window[pos & mask];
    (score > 0, FAR.abs_diff(score.abs()))
}

/// The first player's margin, by recursion over `std`'s `HashMap`.
pub fn coin_line_recursive(
    coins: &[i32],
    first: usize,
    len: usize,
    memo: &mut HashMap<(usize, usize), i32>,
) -> i32 {
    if len == 0 {
        return 0;
    }
    memoized(memo, (first, len), |memo| {
        let left = coins[first] - coin_line_recursive(coins, first + 1, len - 1, memo);
        left.max(coins[first + len - 1] - coin_line_recursive(coins, first, len - 1, memo))
    })
}

/// The Grundy values of the octal game 0.127, for heaps up to `last`.
pub fn octal_127(last: usize) -> Vec<u8> {
    let mut values = vec![0_u8, 1, 0];
    for heap in 3..=last {
        let (mut seen, rest) = ([false; 256], heap - 3);
        seen[usize::from(values[heap - 2])] = true;
        for (small, large) in values[..=rest / 2].iter().zip(values[..=rest].iter().rev()) {
            seen[usize::from(small ^ large)] = true;
        }
        values.push(seen.iter().take_while(|&&seen| seen).count() as u8);
    }
    values
}
