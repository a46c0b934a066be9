//! The sweep's inner loops.
//!
//! [`evaluate`] is exact and general. [`quick`] is shaped so that the optimiser can vectorise it,
//! and hands back whatever it cannot vouch for.

use std::ops::Range;

use crate::engine::Halt;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::value::{Cell as _, Points, Sealed, worth};

/// A worth in the payoff's own width. The least value is a hole, or no path.
pub(super) type Cell<G> = <<G as Game>::Payoff as Sealed>::Cell;

#[inline(always)]
pub(super) fn load<G: Game>(cell: Cell<G>) -> i64 {
    if cell == Cell::<G>::MIN { worth::NO_PATH } else { cell.points() }
}

#[inline(always)]
pub(super) fn store<G: Game>(worth: i64) -> Cell<G> {
    if worth == worth::NO_PATH { Cell::<G>::MIN } else { Cell::<G>::from_points(worth) }
}

/// Where the ring keeps each layer.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub mask: usize,
    pub stride: usize,
    pub reach: usize,
}

impl Layout {
    #[inline(always)]
    pub fn row(self, layer: usize) -> usize {
        (layer & self.mask) * self.stride
    }

    /// Whether `lower` is below `layer`, and near enough to be in the ring still.
    #[inline(always)]
    fn reaches(self, layer: usize, lower: usize) -> bool {
        layer.wrapping_sub(lower).wrapping_sub(1) < self.reach
    }
}

/// The ring, but for the row of the layer that is being written.
pub(super) struct Below<'a, G: Game> {
    pub layout: Layout,
    pub layer: usize,
    pub before: &'a [Cell<G>],
    pub after: &'a [Cell<G>],
    pub tame: bool,
}

impl<G: Game> Below<'_, G> {
    #[inline(always)]
    fn row(&self, lower: usize) -> &[Cell<G>] {
        let start = self.layout.row(lower);
        match start.checked_sub(self.before.len() + self.layout.stride) {
            Some(start) => &self.after[start..],
            None => &self.before[start..],
        }
    }
}

/// What a kernel met.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub cells: u64,
    pub holes: u64,
    /// Whether every cell lies in the middle half of its type's range.
    pub tame: bool,
}

impl Tally {
    pub const EMPTY: Self = Self { cells: 0, holes: 0, tame: true };

    pub fn and(self, other: Self) -> Self {
        Self {
            cells: self.cells + other.cells,
            holes: self.holes + other.holes,
            tame: self.tame && other.tame,
        }
    }
}

/// The worth of one state. `find` gives the cell at a layer and index, if that is solved and kept.
#[inline(always)]
fn evaluate<G: Game>(
    rules: Rules<'_, G>,
    state: &G::State,
    find: impl Fn(usize, usize) -> Option<Cell<G>>,
) -> Result<Cell<G>, Halt> {
    if let Some(worth) = rules.final_worth(state)? {
        return Ok(store::<G>(worth));
    }
    let has_dead_ends = !Rules::<G>::OUTCOMES && rules.is_lone();
    let mut best = worth::NO_PATH;
    for mv in rules.game.moves(state) {
        let step = rules.step(state, &mv);
        let child = match find(rules.layer(&step.state), rules.index(&step.state)) {
            Some(cell) if cell != Cell::<G>::MIN || has_dead_ends => load::<G>(cell),
            _ => outside(rules, state.clone(), step.state).map_err(|halt| *halt)?,
        };
        best = best.max(rules.across(state, child, step.reward, step.keeps_turn)?);
    }
    Ok(store::<G>(rules.conclude(state, best)?))
}

/// The worth of a child that the ring does not hold. States come by value, so that the caller
/// can keep them in registers.
#[cold]
#[inline(never)]
fn outside<G: Game>(
    rules: Rules<'_, G>,
    state: G::State,
    child: G::State,
) -> Result<i64, Box<Halt>> {
    let halt = match rules.final_worth(&child) {
        Ok(Some(worth)) => return Ok(worth),
        Ok(None) if rules.layer(&child) == rules.layer(&state) => Halt::Unfit,
        Ok(None) => rules.misplaced(&state, &child).into(),
        Err(error) => error.into(),
    };
    Err(Box::new(halt))
}

tuned! {
    /// Sweeps many small layers in one loop.
    pub(super) fn narrow<G: Game>(
        game: &G,
        symmetry: bool,
        layers: Range<usize>,
        layout: Layout,
        ring: &mut [Cell<G>],
    ) -> Result<Tally, Halt> {
        let rules = Rules::new(game, symmetry);
        let mut tally = Tally { tame: false, ..Tally::EMPTY };
        for layer in layers {
            for index in 0..rules.size(layer) {
                let find = |lower, at| {
                    let solved = match layout.reaches(layer, lower) {
                        true => at < rules.size(lower),
                        false => lower == layer && at < index,
                    };
                    if solved { ring.get(layout.row(lower) + at).copied() } else { None }
                };
                let cell = match rules.state(layer, index) {
                    Some(state) => evaluate(rules, &state, find)?,
                    None => {
                        tally.holes += 1;
                        Cell::<G>::MIN
                    }
                };
                ring[layout.row(layer) + index] = cell;
                tally.cells += 1;
            }
        }
        Ok(tally)
    }
}

/// Sweeps `part[from..]`, where `part` is a piece of a layer that begins at the index `offset`.
pub(super) fn wide<G: Game>(
    rules: Rules<'_, G>,
    below: &Below<'_, G>,
    offset: usize,
    part: &mut [Cell<G>],
    from: usize,
) -> Result<Tally, Halt> {
    let (game, symmetry, layer) = (rules.game, rules.symmetry, below.layer);
    let mut tally = Tally::EMPTY;
    let (mut at, mut patience) = (from, 1);
    while at < part.len() {
        let mut end = part.len();
        if below.tame && at == 0 {
            end = 1;
        } else if below.tame && tally.tame {
            let mut run = |stop| {
                quick(game, symmetry, layer, offset, &mut part[..stop], at, below.row(layer - 1))
            };
            let (stop, result) = match run(end) {
                Err(stop) => (stop, run(stop)),
                done => (end, done),
            };
            if result == Ok(true) {
                // Where `quick` keeps stopping early, `exact` takes ever longer turns.
                patience = if stop - at < 256 { 2 * patience } else { 1 };
                tally.cells += (stop - at) as u64;
                (at, end) = (stop, end.min(stop + patience));
            }
        }
        tally = tally.and(exact(game, symmetry, below, offset, &mut part[..end], at)?);
        at = end;
    }
    Ok(tally)
}

tuned! {
    fn exact<G: Game>(
        game: &G,
        symmetry: bool,
        below: &Below<'_, G>,
        offset: usize,
        part: &mut [Cell<G>],
        from: usize,
    ) -> Result<Tally, Halt> {
        let (rules, layer) = (Rules::new(game, symmetry), below.layer);
        let mut tally = Tally { cells: (part.len() - from) as u64, ..Tally::EMPTY };
        for at in from..part.len() {
            let find = |lower, index: usize| match below.layout.reaches(layer, lower) {
                true => below.row(lower).get(index).copied().filter(|_| index < rules.size(lower)),
                false => part[..at].get(index.wrapping_sub(offset)).copied().filter(|_| lower == layer),
            };
            part[at] = match rules.state(layer, offset + at) {
                Some(state) => evaluate(rules, &state, find)?,
                None => {
                    tally.holes += 1;
                    Cell::<G>::MIN
                }
            };
            tally.tame &= part[at].wildness().points() >= 0;
        }
        Ok(tally)
    }
}

tuned! {
    /// Sweeps `part[from..]`, where `from` is not 0, and tells whether what it wrote is right. It
    /// fails at the first state that needs more than the layer just below and the cells before it,
    /// and then vouches for nothing: a loop that hands a flag to an early exit is not vectorised.
    ///
    /// Arithmetic wraps. Every cell that is read is tame, so a sum that wrapped cannot look tame,
    /// and one flag for the whole run stands in for a check on each move.
    fn quick<G: Game>(
        game: &G,
        symmetry: bool,
        layer: usize,
        offset: usize,
        part: &mut [Cell<G>],
        from: usize,
        below: &[Cell<G>],
    ) -> Result<bool, usize> {
        let rules = Rules::new(game, symmetry);
        let zero = Cell::<G>::default();
        // Cutting both slices to the game's own sizes lets the optimiser see through its rules.
        let below = &below[..rules.size(layer - 1)];
        let end = (offset + part.len()).min(rules.size(layer));
        let mut wildness = zero;
        // The cell just written stays in a register, for moves to the next index down.
        let mut last = part[from - 1];
        for here in offset + from..end {
            let at = here - offset;
            let Some(state) = rules.state(layer, here) else { return Err(at) };
            let mut best = Cell::<G>::MIN;
            if let Some(payoff) = game.payoff(&state) {
                best = store::<G>(worth::of_payoff(payoff).unwrap_or(worth::NO_PATH));
                wildness = wildness.or(best.wildness());
            } else {
                let mut moved = false;
                let weighed = game.moves(&state).into_iter().try_for_each(#[inline(always)] |mv| {
                    let step = rules.step(&state, &mv);
                    let (lower, index) = (rules.layer(&step.state), rules.index(&step.state));
                    let child = if lower == layer - 1 {
                        *below.get(index)?
                    } else if lower != layer {
                        return None;
                    } else if index == here - 1 {
                        last
                    } else {
                        *part.get(index.wrapping_sub(offset)).filter(|_| index < here)?
                    };
                    let reward = Cell::<G>::from_points(step.reward.points());
                    let worth = if step.keeps_turn { reward.plus(child) } else { reward.minus(child) };
                    wildness = wildness.or(worth.wildness());
                    (best, moved) = (best.max(worth), true);
                    Some(())
                });
                if weighed.is_none() || !moved {
                    return Err(at);
                }
                best = Cell::<G>::from_points(worth::conclude::<G::Payoff>(best.points()));
            }
            (part[at], last) = (best, best);
        }
        Ok(wildness >= zero)
    }
}
