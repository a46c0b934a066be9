//! The loops that make a layer's moves, on one machine or on each of a cluster.
//!
//! They write down what the moves lead to, and look nothing up. To value a layer, that is a *probe*
//! for each move:
//!
//! ```text
//!   [ the child's key … | 2 * parent + keeps turn | reward, in a scored game ]
//!                       └─────────────────────── label ─────────────────────┘
//! ```

use std::collections::BTreeMap;

use super::Keys;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::Scrambler;
use crate::value::{Points, worth};

/// Keys or probes, by the layer that they belong to. None is empty.
pub(crate) type ByLayer = BTreeMap<usize, Vec<u64>>;

/// Most moves descend just one layer, so their records are kept at hand.
struct Sorter {
    layer: usize,
    reach: usize,
    next: Vec<u64>,
    others: ByLayer,
}

impl Sorter {
    fn new(layer: usize, reach: usize, mut buffer: Vec<u64>) -> Self {
        buffer.clear();
        Self { layer, reach, next: buffer, others: ByLayer::new() }
    }

    #[inline(always)]
    fn is_in_reach(&self, lower: usize) -> bool {
        self.layer.checked_sub(lower).is_some_and(|fall| fall <= self.reach)
    }

    #[inline(always)]
    fn records(&mut self, lower: usize) -> &mut Vec<u64> {
        if lower + 1 == self.layer { &mut self.next } else { others_in(&mut self.others, lower) }
    }

    fn finish(mut self) -> ByLayer {
        self.others.extend((!self.next.is_empty()).then(|| (self.layer - 1, self.next)));
        self.others
    }
}

#[inline(never)]
fn others_in(others: &mut ByLayer, layer: usize) -> &mut Vec<u64> {
    others.entry(layer).or_default()
}

tuned! {
    /// The keys of the children of `parents`. `buffer` is memory to use again.
    pub(crate) fn children<G: Game>(
        game: &G,
        symmetry: bool,
        scrambler: Scrambler,
        layer: usize,
        parents: &[u64],
        buffer: Vec<u64>,
    ) -> Result<ByLayer, Error> {
        let rules = Rules::new(game, symmetry);
        let mut sorter = Sorter::new(layer, rules.reach(), buffer);
        for key in parents.chunks_exact(scrambler.words) {
            let state = scrambler.state(rules, key);
            if game.payoff(&state).is_some() {
                continue;
            }
            for mv in game.moves(&state) {
                let child = rules.step(&state, &mv).state;
                let lower = rules.layer(&child);
                if !sorter.is_in_reach(lower) && (lower > layer || game.payoff(&child).is_none()) {
                    return Err(rules.misplaced(&state.clone(), &child.clone()));
                } else if !scrambler.push_key(rules, &child, sorter.records(lower)) {
                    return Err(rules.too_wide(child));
                }
            }
        }
        Ok(sorter.finish())
    }
}

/// The words of a probe that follow its key.
pub(crate) const fn label_len<G: Game>() -> usize {
    if Rules::<G>::OUTCOMES { 1 } else { 2 }
}

/// The parent's place, whether the turn is kept, and the reward.
#[inline(always)]
pub(crate) fn read_label(label: &[u64]) -> (usize, bool, i64) {
    ((label[0] / 2) as usize, label[0] % 2 == 1, label.get(1).map_or(0, |&points| points as i64))
}

tuned! {
    /// The probes of `parents`, and the places of those that are holes. Puts into `best` what needs no
    /// probe. `buffer` is memory to use again.
    pub(crate) fn write_probes<G: Game>(
        game: &G,
        symmetry: bool,
        keys: Keys,
        layer: usize,
        parents: &[u64],
        best: &mut [i64],
        buffer: Vec<u64>,
    ) -> Result<(ByLayer, Vec<usize>), Error> {
        let rules = Rules::new(game, symmetry);
        let (mut sorter, mut holes) = (Sorter::new(layer, rules.reach(), buffer), Vec::new());
        for (parent, (key, best)) in parents.chunks_exact(keys.words::<G>()).zip(best).enumerate() {
            let Some(state) = keys.state(rules, layer, key) else {
                holes.push(parent);
                continue;
            };
            if let Some(worth) = rules.final_worth(&state)? {
                *best = worth::unconclude::<G::Payoff>(worth);
                continue;
            }
            let mut can_move = false;
            for mv in game.moves(&state) {
                let step = rules.step(&state, &mv);
                let lower = rules.layer(&step.state);
                let misplaced = || rules.misplaced(&state.clone(), &step.state.clone());
                can_move = true;
                if !sorter.is_in_reach(lower) {
                    let end = rules.final_worth(&step.state)?.ok_or_else(misplaced)?;
                    *best = rules.across(&state, end, step.reward, step.keeps_turn)?.max(*best);
                    continue;
                }
                let probes = sorter.records(lower);
                // A code that is too wide was refused when its state was found.
                if !keys.push(rules, lower, &step.state, probes) && keys.are_indices::<G>() {
                    return Err(misplaced());
                }
                probes.push(2 * parent as u64 + u64::from(step.keeps_turn));
                if !Rules::<G>::OUTCOMES {
                    probes.push(step.reward.points() as u64);
                }
            }
            if !can_move {
                rules.conclude(&state.clone(), worth::NO_PATH)?;
            }
        }
        Ok((sorter.finish(), holes))
    }
}

/// What went wrong at which parent.
pub(crate) struct Miss {
    parent: usize,
    is_overflow: bool,
}

impl Miss {
    #[cold]
    pub fn error<G: Game>(
        self,
        rules: Rules<'_, G>,
        keys: Keys,
        layer: usize,
        parents: &[u64],
    ) -> Error {
        let key = &parents[self.parent * keys.words::<G>()..][..keys.words::<G>()];
        let state = keys.state(rules, layer, key).unwrap_or_else(|| rules.game.start());
        let (fact, problem) = match keys.are_indices::<G>() {
            _ if self.is_overflow => return rules.overflow(&state),
            true => ("Indexed", "a move leads to a state that the index does not hold"),
            false => ("Game", "moves lead to other states than they did before"),
        };
        rules.broken(fact, &state, problem.into())
    }
}

/// Raises the `best` of a probe's parent by the worth of its child, which is `None` if it is absent.
#[inline(always)]
pub(crate) fn weigh<G: Game>(
    label: &[u64],
    child: Option<i64>,
    best: &mut [i64],
) -> Result<(), Miss> {
    let (parent, keeps_turn, reward) = read_label(label);
    let child = child.ok_or(Miss { parent, is_overflow: false })?;
    let worth = worth::across::<G::Payoff>(child, Points::from_points(reward), keeps_turn);
    best[parent] = best[parent].max(worth.ok_or(Miss { parent, is_overflow: true })?);
    Ok(())
}
