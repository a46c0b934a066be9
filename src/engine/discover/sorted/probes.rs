//! Exits, written down to be looked up in batches, and the replies to them.
//!
//! ```text
//!   probe:  [ the child's key … | 2 * parent + keeps turn | reward, in a scored game ]
//!                               └─────────────────────── label ─────────────────────┘
//!   reply:  [ the child's mark | its score in zigzag code, in a scored game ]
//! ```

use super::shard::{ABSENT, Shard};
use crate::collections::BATCH;
use crate::runtime::cpu::tuned;
use crate::table::{FinishedEntries, mark, unzigzag, zigzag};
use crate::value::{Best, NO_PATH, Objective, PayoffKind, Valuation};

/// The words of a probe that follow its key.
#[inline(always)]
pub const fn label_len(kind: PayoffKind) -> usize {
    if kind.is_outcome() { 1 } else { 2 }
}

#[inline(always)]
pub fn push_label(
    kind: PayoffKind,
    parent: usize,
    (reward, keeps_turn): (i64, bool),
    probes: &mut Vec<u64>,
) {
    probes.push(2 * parent as u64 + u64::from(keeps_turn));
    if !kind.is_outcome() {
        probes.push(reward as u64);
    }
}

/// The parent's place, the reward, and whether the turn is kept.
#[inline(always)]
fn read_label(kind: PayoffKind, label: &[u64]) -> (usize, i64, bool) {
    (
        (label[0] / 2) as usize,
        if kind.is_outcome() { 0 } else { label[1] as i64 },
        label[0] % 2 == 1,
    )
}

/// A probe that found no child, or whose score overflowed, by its parent's place.
pub enum Miss {
    Absent(usize),
    Overflow(usize),
}

#[inline(always)]
const fn reply_len(kind: PayoffKind) -> usize {
    if kind.is_outcome() { 1 } else { 2 }
}

#[inline(always)]
fn score_of(mark: u64, code: u64) -> i64 {
    if mark == mark::OPEN { NO_PATH } else { unzigzag(code) }
}

tuned! {
    /// The replies to records of `len` words, each of which begins with a key.
    pub fn reply(kind: PayoffKind, shard: Option<&Shard>, records: &[u64], len: usize) -> Vec<u64> {
        let count = records.len() / len * reply_len(kind);
        let Some(shard @ Shard { entries: FinishedEntries::Plain(entries), .. }) = shard else { return vec![0; count] };
        let (mut replies, mut cells) = (Vec::with_capacity(count), Vec::new());
        for batch in records.chunks(BATCH * len) {
            shard.find(batch, len, &mut cells);
            let mark_of = |cell: u64| if cell == ABSENT { mark::ABSENT } else { entries.marks.get(cell as usize) };
            if kind.is_outcome() {
                entries.marks.gather(&cells, &mut replies);
                continue;
            }
            cells.iter().for_each(|&cell| entries.prefetch(kind, cell as usize));
            for &cell in &cells {
                let mark = mark_of(cell);
                let has_score = mark > mark::OPEN;
                replies.extend([mark, if has_score { zigzag(entries.score(kind, mark, cell as usize)) } else { 0 }]);
            }
        }
        replies
    }
}

tuned! {
    /// Backs the replies up to their parents. `labels` has one every `len` words.
    pub fn back_up(kind: PayoffKind, replies: &[u64], labels: &[u64], len: usize, best: &mut [Best]) -> Result<(), Miss> {
        kind.specialise(#[inline(always)] |kind| {
            for (reply, label) in replies.chunks_exact(reply_len(kind)).zip(labels.chunks(len)) {
                let (parent, reward, keeps_turn) = read_label(kind, label);
                if reply[0] == mark::ABSENT {
                    return Err(Miss::Absent(parent));
                }
                let child = if kind.is_outcome() { mark::outcome_score(reply[0]) } else { score_of(reply[0], reply[1]) };
                best[parent].add(kind, child, reward, keeps_turn).ok_or(Miss::Overflow(parent))?;
            }
            Ok(())
        })
    }
}

/// [`back_up`] for scores with distances.
pub fn back_up_valuations(
    objective: Objective,
    replies: &[u64],
    labels: &[u64],
    len: usize,
    best: &mut [Valuation],
) -> Result<(), Miss> {
    for (&[mark, score], label) in replies.as_chunks().0.iter().zip(labels.chunks(len)) {
        let (parent, reward, keeps_turn) = read_label(objective.kind, label);
        if mark == mark::ABSENT {
            return Err(Miss::Absent(parent));
        }
        let child = Valuation {
            points: score_of(mark, score),
            distance: mark.saturating_sub(mark::FIRST_DISTANCE),
        };
        let by_move = objective.of_move(child, reward, keeps_turn).ok_or(Miss::Overflow(parent))?;
        best[parent] = objective.better(best[parent], by_move);
    }
    Ok(())
}
