//! The thresholds of IDA*'s iterations.
//!
//! Where costs take many values, the least `f` that was cut off would add only a few states. So the threshold rises in strides
//! that about double the work, after Sarkar, Chakrabarti, Ghose and De Sarkar (1991).

pub(super) struct Thresholds {
    last: Option<i64>,
    stride: i64,
    last_moves: u64,
    /// The moves after which the next iteration is given up, so that A* can have its turn.
    pub budget: u64,
}

impl Thresholds {
    pub fn new() -> Self {
        Self { last: None, stride: 0, last_moves: 0, budget: 1 << 22 }
    }

    /// `least` is a lower bound on the cost.
    pub fn next(&self, least: i64) -> i64 {
        self.last.map_or(least, |last| least.max(last.saturating_add(self.stride)))
    }

    /// Takes in an iteration that found no line.
    pub fn after(&mut self, threshold: i64, moves: u64) {
        let risen = self.last.map_or(0, |last| threshold.saturating_sub(last));
        self.stride = match moves / self.last_moves.max(1) {
            0..2 => risen.saturating_mul(2),
            2..4 => risen,
            _ => risen / 2,
        };
        (self.last, self.last_moves) = (Some(threshold), moves);
        self.budget = self.budget.max(moves.saturating_mul(64));
    }

    pub fn after_giving_up(&mut self) {
        (self.stride, self.budget) = (self.stride / 2, self.budget.saturating_mul(4));
    }
}
