//! The loops that make a layer's moves, on one machine or on each of a cluster.
//!
//! They write down what the moves lead to, and look nothing up. To evaluate a layer, that is a *probe*
//! for each move:
//!
//! ```text
//!   [ the child's key … | 2 * parent + keeps turn | reward, in a scored game ]
//!                       └─────────────────────── label ─────────────────────┘
//! ```

use std::collections::BTreeMap;

use super::key_map::KeyMap;
use crate::collections::Scrambler;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::Entries;
use crate::value::{Best, PayoffKind};

/// Keys or probes, with the layer that they belong to. No list is empty.
pub type ByLayer = Vec<(usize, Vec<u64>)>;

/// Roots are handed over this many at a time.
const ROOTS: usize = 1 << 20;

/// The only code of sorted layers that is compiled for each game. A `buffer` is memory to reuse.
pub trait Kernels: Sync {
    /// Passes the keys of the job's roots to `visit`, some at a time.
    fn roots(
        &self,
        job: &AnyJob,
        scrambler: Scrambler,
        visit: &mut dyn FnMut(ByLayer) -> Result<(), Error>,
    ) -> Result<(), Error>;

    /// The keys of the children of `parents`.
    fn children(
        &self,
        scrambler: Scrambler,
        layer: usize,
        parents: &[u64],
        buffer: Vec<u64>,
    ) -> Result<ByLayer, Error>;

    /// The probes of `parents`, and the places of those that are holes. What needs no probe goes into `best`.
    fn probes(
        &self,
        keys: KeyMap,
        layer: usize,
        parents: &[u64],
        best: &mut [Best],
        buffer: Vec<u64>,
    ) -> Result<(ByLayer, Vec<usize>), Error>;

    /// Appends a probe for each unmove of a state within its layer. The probe's key is the predecessor's.
    #[cfg(feature = "cluster")]
    fn predecessors(&self, keys: KeyMap, layer: usize, key: &[u64], probes: &mut Vec<u64>);
}

impl<G: Game> Kernels for Rules<'_, G> {
    fn roots(
        &self,
        job: &AnyJob,
        scrambler: Scrambler,
        visit: &mut dyn FnMut(ByLayer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if const { !Self::ENCODED } {
            return Ok(());
        }
        let (mut buckets, mut count) = (LayerBuckets::new(0, 0, Vec::new()), 0);
        for root in job.roots::<G>() {
            let keys = buckets.other(self.layer(&root));
            if !scrambler.push_key(*self, &root, keys) {
                return Err(self.too_wide(root));
            } else if scrambler.state(*self, &keys[keys.len() - scrambler.words..]) != root {
                return Err(self.erased().undecodable(&AnyState::new(root)));
            }
            count += 1;
            if count % ROOTS == 0 {
                visit(buckets.finish())?;
            }
        }
        visit(buckets.finish())
    }

    fn children(
        &self,
        scrambler: Scrambler,
        layer: usize,
        parents: &[u64],
        buffer: Vec<u64>,
    ) -> Result<ByLayer, Error> {
        if const { Self::ENCODED } {
            children(self.game, self.symmetry, scrambler, layer, parents, buffer)
        } else {
            Ok(Vec::new())
        }
    }

    fn probes(
        &self,
        keys: KeyMap,
        layer: usize,
        parents: &[u64],
        best: &mut [Best],
        buffer: Vec<u64>,
    ) -> Result<(ByLayer, Vec<usize>), Error> {
        probes(self.game, self.symmetry, keys, layer, parents, best, buffer)
    }

    #[cfg(feature = "cluster")]
    fn predecessors(&self, keys: KeyMap, layer: usize, key: &[u64], probes: &mut Vec<u64>) {
        if const { Self::REVERSIBLE }
            && let Some(state) = keys.of::<G>().state(*self, layer, key)
        {
            for step in self.unmoves(&state) {
                let (before, label) = (probes.len(), step.label());
                if self.layer(&step.state) == layer
                    && keys.of::<G>().push(*self, layer, &self.canonical(step.state), probes)
                {
                    push_label(Self::KIND, 0, label, probes);
                } else {
                    probes.truncate(before);
                }
            }
        }
    }
}

/// Records by layer. Most moves descend just one layer, so that layer's list needs no look-up.
struct LayerBuckets {
    layer: usize,
    reach: usize,
    next: Vec<u64>,
    others: BTreeMap<usize, Vec<u64>>,
}

impl LayerBuckets {
    #[inline]
    fn new(layer: usize, reach: usize, mut buffer: Vec<u64>) -> Self {
        buffer.clear();
        Self { layer, reach, next: buffer, others: BTreeMap::new() }
    }

    #[inline(always)]
    fn is_in_reach(&self, lower: usize) -> bool {
        self.layer.checked_sub(lower).is_some_and(|fall| fall <= self.reach)
    }

    #[inline(always)]
    fn of(&mut self, lower: usize) -> &mut Vec<u64> {
        if lower + 1 == self.layer { &mut self.next } else { self.other(lower) }
    }

    #[inline(always)]
    fn other(&mut self, layer: usize) -> &mut Vec<u64> {
        list_in(&mut self.others, layer)
    }

    #[inline(always)]
    fn finish(&mut self) -> ByLayer {
        into_lists(std::mem::take(&mut self.others), self.layer, std::mem::take(&mut self.next))
    }
}

// These take single fields, so that a kernel can keep the others in registers.
#[inline(never)]
fn list_in(lists: &mut BTreeMap<usize, Vec<u64>>, layer: usize) -> &mut Vec<u64> {
    lists.entry(layer).or_default()
}

#[inline(never)]
fn into_lists(others: BTreeMap<usize, Vec<u64>>, layer: usize, next: Vec<u64>) -> ByLayer {
    others.into_iter().chain((!next.is_empty()).then(|| (layer - 1, next))).collect()
}

tuned! {
    fn children<G: Game>(game: &G, symmetry: bool, scrambler: Scrambler, layer: usize, parents: &[u64], buffer: Vec<u64>) -> Result<ByLayer, Error> {
        let rules = Rules::new(game, symmetry);
        let mut buckets = LayerBuckets::new(layer, rules.reach(), buffer);
        for key in parents.chunks_exact(scrambler.words) {
            let state = scrambler.state(rules, key);
            if game.payoff(&state).is_some() {
                continue;
            }
            for mv in game.moves(&state) {
                let child = rules.step(&state, &mv).state;
                let lower = rules.layer(&child);
                if !buckets.is_in_reach(lower) && (lower > layer || game.payoff(&child).is_none()) {
                    return Err(rules.misplaced(state.clone(), child));
                } else if !scrambler.push_key(rules, &child, buckets.of(lower)) {
                    return Err(rules.too_wide(child));
                }
            }
        }
        Ok(buckets.finish())
    }
}

tuned! {
    fn probes<G: Game>(
        game: &G,
        symmetry: bool,
        keys: KeyMap,
        layer: usize,
        parents: &[u64],
        best: &mut [Best],
        buffer: Vec<u64>,
    ) -> Result<(ByLayer, Vec<usize>), Error> {
        let (rules, keys, kind) = (Rules::new(game, symmetry), keys.of::<G>(), Rules::<G>::KIND);
        let (mut buckets, mut holes) = (LayerBuckets::new(layer, rules.reach(), buffer), Vec::new());
        for (parent, (key, best)) in parents.chunks_exact(keys.words()).zip(best).enumerate() {
            let Some(state) = keys.state(rules, layer, key) else {
                holes.push(parent);
                continue;
            };
            if let Some(score) = rules.terminal_score(&state)? {
                *best = Best::with_score(kind, score);
                continue;
            }
            let mut can_move = false;
            for mv in game.moves(&state) {
                let step = rules.step(&state, &mv);
                let lower = rules.layer(&step.state);
                let misplaced = || rules.misplaced(state.clone(), step.state.clone());
                can_move = true;
                if !buckets.is_in_reach(lower) {
                    let end = rules.terminal_score(&step.state)?.ok_or_else(misplaced)?;
                    rules.add_move(best, &state, end, step.label())?;
                    continue;
                }
                let probes = buckets.of(lower);
                // A code that is too wide was refused when its state was found.
                if !keys.push(rules, lower, &step.state, probes) && keys.uses_index {
                    return Err(misplaced());
                }
                push_label(kind, parent, step.label(), probes);
            }
            if !can_move {
                rules.score(&state, Best::NONE)?;
            }
        }
        Ok((buckets.finish(), holes))
    }
}

/// The words of a probe that follow its key.
#[inline(always)]
pub const fn label_len(kind: PayoffKind) -> usize {
    if kind.is_outcome() { 1 } else { 2 }
}

#[inline(always)]
fn push_label(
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
pub fn read_label(label: &[u64]) -> (usize, i64, bool) {
    ((label[0] / 2) as usize, label.get(1).map_or(0, |&points| points as i64), label[0] % 2 == 1)
}

/// A probe that found no child, or whose score overflowed.
pub struct Miss {
    parent: usize,
    is_overflow: bool,
}

impl Miss {
    #[cold]
    pub fn error(self, rules: AnyRules<'_>, keys: KeyMap, layer: usize, parents: &[u64]) -> Error {
        let key = &parents[self.parent * keys.words()..][..keys.words()];
        let state = keys.any_state(rules, layer, key).unwrap_or_else(|| rules.start());
        match keys.uses_index {
            _ if self.is_overflow => rules.overflow(&state),
            true => rules.broken(
                "Indexed",
                &state,
                "a move leads to a state that the index does not hold",
            ),
            false => {
                rules.broken("Game", &state, "moves lead to other states than they did before")
            }
        }
    }
}

/// Backs the score of a probe's child up to its parent. The score is `None` if the child is absent.
#[inline(always)]
pub fn back_up(
    kind: PayoffKind,
    label: &[u64],
    child: Option<i64>,
    best: &mut [Best],
) -> Result<(), Miss> {
    let (parent, reward, keeps_turn) = read_label(label);
    let child = child.ok_or(Miss { parent, is_overflow: false })?;
    best[parent].add(kind, child, reward, keeps_turn).ok_or(Miss { parent, is_overflow: true })
}

tuned! {
    pub fn pack(kind: PayoffKind, best: &[Best], monitor: &Monitor) -> Result<Entries, Error> {
        kind.specialise(#[inline(always)] |kind| Entries::from_scores(kind, best, |best| Some(best.score(kind)), monitor))
    }
}
