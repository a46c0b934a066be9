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
//! # Both ways
//!
//! [`TwoWay`] also steps to the right, so play can loop. Retrograde analysis solves it, outwards from
//! 0, in the same time and a byte or two a position. Whatever it never reaches is a draw.
//!
//! On the endless line a finite part is enough, since **every position above the longest step `M` is
//! a draw**. Suppose that some position other than 0 is lost, and take one, `p`, that is lost
//! soonest. The mover can step to `p + M`, so that is won, by a step to a position that is lost
//! sooner than `p`, and that can only be 0. But `p + M > M` is too far from 0 for one step. So only
//! 0 is lost, and nothing above `M` is won.
//!
//! In misère play 0 is won, so by the same argument nothing is lost, and all else is a draw.
//!
//! So the rules stop the game, as a draw, past a horizon of at least `M`. A wall would not do: with
//! steps 2 and 5 on the line 0 to 1, position 1 is lost only because the wall leaves it no move.

use std::fmt;

use perfect_play::{
    Axes, Disc, Facts, Game, Heaps, Indexed, Layered, Mapped, Need, Notation, Outcome, Picture,
    Removal, Request, Step, Tile, Unmoves,
};

/// The limit on positions and steps, so that their sums fit.
pub const MAX_POSITION: u64 = 1_000_000_000_000_000_000;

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

/// The line from 0 to `last`, with steps to the left.
#[derive(Clone)]
pub struct NumberLine {
    pub pos: u64,
    pub last: u64,
    /// Whether the line goes on past `last`, which then only ends the part that is solved.
    pub endless: bool,
    pub steps: Vec<u64>,
}

impl NumberLine {
    /// A longer part of the line, if `pos` lies past this one.
    pub fn reaching(&self, &pos: &u64) -> Option<Self> {
        (pos > self.last).then(|| Self { last: pos, ..self.clone() })
    }

    fn longest_step(&self) -> u64 {
        self.steps.iter().copied().max().unwrap_or(0)
    }
}

impl Game for NumberLine {
    type State = u64;
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().notation().layered().indexed().heaps().mapped().identified(Self::identity);

    fn start(&self) -> u64 {
        self.pos
    }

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

impl Layered for NumberLine {
    fn layer(&self, &pos: &u64) -> usize {
        pos as usize
    }

    fn reach(&self) -> usize {
        self.longest_step() as usize
    }

    fn layers(&self) -> usize {
        self.last as usize + 1
    }
}

impl Indexed for NumberLine {
    fn size(&self, _: usize) -> usize {
        1
    }

    fn index(&self, _: &u64) -> usize {
        0
    }

    fn state(&self, layer: usize, _: usize) -> Option<u64> {
        Some(layer as u64)
    }
}

/// The token's distance from 0 is a heap, and a step takes from it.
impl Heaps for NumberLine {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        self.steps.iter().copied().map(Removal::subtract)
    }

    fn heaps(&self, &pos: &u64) -> impl IntoIterator<Item = u64> {
        [pos]
    }
}

impl Mapped for NumberLine {
    fn axes(&self) -> Axes {
        Axes::line("position")
    }

    fn point(&self, &pos: &u64) -> Option<[i64; 2]> {
        Some([pos as i64, 0])
    }
}

impl NumberLine {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "number line 0 to {}, steps {:?}", self.last, self.steps)
    }
}

impl Notation for NumberLine {
    fn state_name(&self, pos: &u64) -> String {
        pos.to_string()
    }

    fn parse_state(&self, text: &str) -> Result<u64, String> {
        let last = if self.endless { MAX_POSITION } else { self.last };
        text.parse()
            .ok()
            .filter(|&pos| pos <= last)
            .ok_or_else(|| format!("write a number from 0 to {last}"))
    }

    fn move_aliases(&self, _: &u64, step: &u64) -> Vec<String> {
        vec![format!("-{step}")]
    }

    fn picture(&self, &pos: &u64) -> Option<Picture<u64>> {
        Some(strip(pos, self.last, self.moves(&pos).into_iter().map(|step| (step, pos - step))))
    }
}

/// A line with steps both ways. If it is endless, its `last` is the horizon.
pub struct TwoWay(NumberLine);

impl TwoWay {
    pub fn new(mut line: NumberLine) -> Self {
        if line.endless {
            line.last = line.last.max(line.longest_step());
        }
        Self(line)
    }

    pub fn reaching(&self, pos: &u64) -> Option<Self> {
        self.0.reaching(pos).map(Self)
    }

    /// The furthest that the token can go.
    fn edge(&self) -> u64 {
        self.0.last + if self.0.endless { self.0.longest_step() } else { 0 }
    }
}

impl Game for TwoWay {
    type State = u64;
    type Move = i64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().notation().indexed().unmoves().mapped().identified(Self::identity);

    fn start(&self) -> u64 {
        self.0.pos
    }

    fn payoff(&self, &pos: &u64) -> Option<Outcome> {
        if pos > self.0.last { Some(Outcome::Draw) } else { self.0.payoff(&pos) }
    }

    fn moves(&self, &pos: &u64) -> impl IntoIterator<Item = i64> {
        let steps = [-1, 1]
            .into_iter()
            .flat_map(|way| self.0.steps.iter().map(move |&step| way * step as i64));
        let edge = self.edge();
        steps.filter(move |&step| pos.checked_add_signed(step).is_some_and(|to| to <= edge))
    }

    fn play(&self, pos: &u64, &step: &i64) -> Step<Self> {
        Step::to(pos.wrapping_add_signed(step))
    }

    fn roots(&self) -> impl IntoIterator<Item = u64> {
        0..=self.edge()
    }
}

impl Indexed for TwoWay {
    fn size(&self, _: usize) -> usize {
        self.edge() as usize + 1
    }

    fn index(&self, &pos: &u64) -> usize {
        pos as usize
    }

    fn state(&self, _: usize, index: usize) -> Option<u64> {
        Some(index as u64)
    }
}

/// Every step can be taken back by another.
impl Unmoves for TwoWay {
    fn unmoves(&self, pos: &u64) -> impl IntoIterator<Item = Step<Self>> {
        self.moves(pos).into_iter().map(|step| self.play(pos, &step))
    }
}

impl Mapped for TwoWay {
    fn axes(&self) -> Axes {
        self.0.axes()
    }

    fn point(&self, pos: &u64) -> Option<[i64; 2]> {
        self.0.point(pos)
    }
}

impl TwoWay {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.identity(f)?;
        write!(f, " both ways{}", if self.0.endless { ", endless" } else { "" })
    }
}

impl Notation for TwoWay {
    fn state_name(&self, pos: &u64) -> String {
        self.0.state_name(pos)
    }

    fn parse_state(&self, text: &str) -> Result<u64, String> {
        self.0.parse_state(text)
    }

    fn move_name(&self, _: &u64, step: &i64) -> String {
        format!("{step:+}")
    }

    fn picture(&self, &pos: &u64) -> Option<Picture<i64>> {
        Some(strip(
            pos,
            self.edge(),
            self.moves(&pos).into_iter().map(|step| (step, pos.wrapping_add_signed(step))),
        ))
    }
}

/// The part of the line from 0 to `last` that lies round the token, in up to five rows of ten.
fn strip<M>(pos: u64, last: u64, moves: impl Iterator<Item = (M, u64)>) -> Picture<M> {
    let first = (pos / 10).saturating_sub(2).min((last / 10).saturating_sub(4)) * 10;
    let count = (last - first + 1).min(50) as usize;
    let tile = |row: usize, column: usize| match first + (10 * row + column) as u64 {
        number if number > last => Tile::default(),
        number => {
            Tile::text(number).dark(number == 0).disc((number == pos).then_some(Disc::Shared))
        }
    };
    let clicks = moves.filter_map(|(mv, to)| {
        to.checked_sub(first).map(|at| (mv, [at as usize / 10, at as usize % 10]))
    });
    Picture::new(count.div_ceil(10), count.min(10), tile).clicks(clicks)
}
