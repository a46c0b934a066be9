//! The history heuristic: a move ordering that is learned while searching, for a game that states none.
//!
//! Source: Schaeffer, "The history heuristic and alpha-beta search enhancements in practice" (1989).
//! Cost: a few instructions a move, and 16 kB a thread.
//!
//! Moves cannot be compared or hashed, so one is known by its place in the list of moves, and by the
//! length of that list. A place that has often caused a cutoff is tried early.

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

    /// Extra turns come first, then high rewards, then the history score.
    #[inline(always)]
    pub fn priority(&self, cell: u16, reward: i64, keeps_turn: bool) -> i32 {
        i32::from(keeps_turn) << 30
            | (reward.clamp(-8191, 8191) as i32 + 8192) << 16
            | (self.0[usize::from(cell)] + CEILING)
    }

    /// Moves the history score up after a cutoff and down otherwise, by more if the search was costly.
    #[inline(always)]
    pub fn learn(&mut self, cell: u16, cut_off: bool, effort: u8) {
        let (score, weight) = (&mut self.0[usize::from(cell)], 1 + i32::from(effort).pow(2));
        *score += ((if cut_off { CEILING } else { -CEILING }) - *score) * weight / 1024;
    }
}
