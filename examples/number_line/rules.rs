//! A token stands on the number line. Players take turns to move it towards 0 by one of the allowed
//! steps. Whoever lands on 0 wins, and whoever cannot move loses.
//!
//! * Recurrence: `wins(p)` if `wins(p - step)` is false for some step that is at most `p`.
//! * Base case: at 0 the game is over, and the player to move has **lost**. (Some statements label 0
//!   a win, for the player who has just arrived there.)
//! * Order: upwards from 0; each position is a layer.
//! * Cost: positions times steps in time, and a window of the longest step in memory. For the outcome
//!   alone, Grundy values are found only until they are proven to repeat.
//!
//! `two_way.rs` has the variant with steps in both directions.

use perfect_play::{Facts, Game, Need, Outcome, Request, Step};

use super::facts;

/// The limit on positions and steps, so that their sums fit 64 bits.
pub const MAX_POSITION: u64 = 1_000_000_000_000_000_000;

/// The line from 0 to `last`, with steps to the left.
#[derive(Clone)]
pub struct NumberLine {
    pub pos: u64,
    pub last: u64,
    /// Whether the line goes on past `last`, which is then just the end of the solved part.
    pub endless: bool,
    pub steps: Vec<u64>,
}

impl Game for NumberLine {
    type State = u64;
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> u64 {
        self.pos
    }

    #[inline]
    fn payoff(&self, &pos: &u64) -> Option<Outcome> {
        (pos == 0).then_some(Outcome::Loss)
    }

    fn moves(&self, &pos: &u64) -> impl IntoIterator<Item = u64> {
        self.steps.iter().copied().filter(move |&step| step <= pos)
    }

    fn play(&self, pos: &u64, step: &u64) -> Step<Self> {
        Step::to(pos - step)
    }

    fn roots(&self) -> impl IntoIterator<Item = u64> {
        0..=self.last
    }
}

impl NumberLine {
    /// The game extended to `pos`, if that lies past `last`.
    pub fn reaching(&self, &pos: &u64) -> Option<Self> {
        (pos > self.last).then(|| Self { last: pos, ..self.clone() })
    }

    #[inline]
    pub fn longest_step(&self) -> u64 {
        self.steps.iter().copied().max().unwrap_or(0)
    }
}

/// Whether the player who moves first from `pos`, towards 0, can force a win.
///
/// # Panics
///
/// If memory runs out before `pos` is reached or a period is proven.
#[allow(dead_code, reason = "for programs that include these rules")]
pub fn first_player_wins(pos: u64, moves: &[u64]) -> bool {
    let game = NumberLine { pos, last: pos, endless: true, steps: moves.to_vec() };
    let solution = Request::new(Need::Value).outcome_only(true).solve(game);
    solution.expect("the position is within reach").value() == Some(Outcome::Win)
}
