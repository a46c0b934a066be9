//! The periodicity theorem: proving that a sequence of Grundy values repeats for ever.
//!
//! Source: Guy and Smith, "The G-values of various games" (1956).
//! Cost: linear in the heaps, for all periods together.
//!
//! Say that no move takes more than `t` counters, and that the values so far have the period `p`
//! from the heap `n` on.
//!
//! * If no move breaks a heap, a value follows from the `t` before it. So once a window of more than
//!   `t` values has come again, all that follows does.
//! * Otherwise, by the theorem of Guy and Smith, it is enough that the period has held up to the heap
//!   `2n + 2p + t`. Any split of a larger heap has a part of at least `n + p`, and taking `p` from that
//!   part matches its options with those of the heap that is `p` smaller.

/// How a sequence repeats. Both numbers are the least that hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Period {
    /// The first heap from which the values repeat.
    pub preperiod: u64,
    /// After how many heaps they do.
    pub period: u64,
}

impl Period {
    /// The least heap with the same value.
    pub(super) fn reduce(self, heap: u64) -> u64 {
        heap.checked_sub(self.preperiod).map_or(heap, |past| self.preperiod + past % self.period)
    }
}

/// Tries every period, least first, in linear time: the Z algorithm, run from the end.
pub(super) fn prove(values: &[u32], max_taken: u64, breaks: bool) -> Option<Period> {
    let (len, from_end) = (values.len(), |back: usize| values[values.len() - 1 - back]);
    // How many of the last values equal those a period before them.
    let mut matches = vec![0_u32];
    let mut furthest = 0..0;
    (1..len).find_map(|period| {
        let mut matched = if furthest.contains(&period) {
            (matches[period - furthest.start] as usize).min(furthest.end - period)
        } else {
            0
        };
        while period + matched < len && from_end(matched) == from_end(period + matched) {
            matched += 1;
        }
        matches.push(matched as u32);
        if period + matched > furthest.end {
            furthest = period..period + matched;
        }
        let (preperiod, period) = ((len - period - matched) as u64, period as u64);
        let needed = if breaks { 2 * (preperiod.max(1) + period) } else { preperiod + period };
        (len as u64 > needed.saturating_add(max_taken)).then_some(Period { preperiod, period })
    })
}
