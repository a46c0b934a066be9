//! An order of moves that is learned while searching, for a game that states none.
//!
//! Moves cannot be compared or hashed, so one is known by its place in the list of moves, and by the
//! length of that list. A place that has often refuted is tried early.

pub(super) struct History(Vec<i32>);

/// Places and lengths are taken modulo this.
const SIDE: usize = 64;
const CEILING: i32 = 1 << 14;

impl History {
    pub fn new() -> Self {
        Self(vec![0; SIDE * SIDE])
    }

    #[inline(always)]
    pub fn cell(place: usize, moves: usize) -> u16 {
        (moves % SIDE * SIDE + place % SIDE) as u16
    }

    /// Extra turns come first, then high rewards, then a good record.
    #[inline(always)]
    pub fn priority(&self, cell: u16, reward: i64, keeps_turn: bool) -> i32 {
        i32::from(keeps_turn) << 30
            | (reward.clamp(-8191, 8191) as i32 + 8192) << 16
            | (self.0[usize::from(cell)] + CEILING)
    }

    /// Moves the record towards its ceiling or its floor, the more so the more the search cost.
    #[inline(always)]
    pub fn learn(&mut self, cell: u16, refuted: bool, effort: u8) {
        let (record, weight) = (&mut self.0[usize::from(cell)], 1 + i32::from(effort).pow(2));
        *record += ((if refuted { CEILING } else { -CEILING }) - *record) * weight / 1024;
    }
}
