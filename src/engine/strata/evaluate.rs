//! The pass upwards, which values a layer from those below it.
//!
//! The moves of some hundred states are first written down as *probes*, and then looked up together,
//! so that the waits for memory overlap.
//!
//! ```text
//!   probe:  [ the child's key … | 2 * parent + keeps turn | reward, in a scored game ]
//! ```

use std::collections::BTreeMap;

use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{BATCH, Entries, Scrambler, Stratum};
use crate::value::{Points, worth};

/// The solved layers below `layer`.
pub(super) struct Below<'a> {
    pub scrambler: Scrambler,
    pub layer: usize,
    pub reach: usize,
    pub strata: &'a BTreeMap<usize, Stratum>,
}

/// States whose probes are written together.
const PARENTS: usize = 512;

/// The entries of the states whose keys are `parents`.
pub(super) fn evaluate<G: Game>(
    rules: Rules<'_, G>,
    below: &Below<'_>,
    parents: &[u64],
    monitor: &Monitor,
) -> Result<Entries, Error> {
    let (game, symmetry, scrambler) = (rules.game, rules.symmetry, below.scrambler);
    let mut best = vec![worth::NO_PATH; parents.len() / scrambler.words];
    let mut next = Vec::new();
    for (parents, best) in parents.chunks(PARENTS * scrambler.words).zip(best.chunks_mut(PARENTS)) {
        let state_of = |parent: usize| {
            scrambler.state(rules, &parents[parent * scrambler.words..][..scrambler.words])
        };
        next.clear();
        let further = write_probes(game, symmetry, below, parents, best, &mut next)?;
        let next = (!next.is_empty()).then(|| (below.layer - 1, &next));
        for (lower, probes) in further.iter().map(|(&lower, probes)| (lower, probes)).chain(next) {
            let stratum = below.strata.get(&lower).ok_or_else(|| changed(rules, &state_of(0)))?;
            look_up::<G>(scrambler, stratum, probes, best).map_err(|miss| match miss {
                Miss::Absent(parent) => changed(rules, &state_of(parent)),
                Miss::Overflow(parent) => rules.overflow(&state_of(parent)),
            })?;
        }
        if !Rules::<G>::OUTCOMES
            && let Some(parent) = best.iter().position(|&best| best == worth::NO_PATH)
        {
            rules.conclude(&state_of(parent), worth::NO_PATH)?;
        }
    }
    pack::<G>(&best, monitor)
}

fn probe_len<G: Game>(scrambler: Scrambler) -> usize {
    scrambler.words + if Rules::<G>::OUTCOMES { 1 } else { 2 }
}

tuned! {
    /// Appends the probes for the next layer to `next`, and returns those for lower ones. Puts into
    /// `best` what needs no probe.
    fn write_probes<G: Game>(
        game: &G,
        symmetry: bool,
        below: &Below<'_>,
        parents: &[u64],
        best: &mut [i64],
        next: &mut Vec<u64>,
    ) -> Result<BTreeMap<usize, Vec<u64>>, Error> {
        let (rules, scrambler) = (Rules::new(game, symmetry), below.scrambler);
        let mut further = BTreeMap::<_, Vec<_>>::new();
        for ((key, best), parent) in parents.chunks_exact(scrambler.words).zip(best).zip(0_u64..) {
            let state = scrambler.state(rules, key);
            if let Some(worth) = rules.final_worth(&state)? {
                *best = worth::unconclude::<G::Payoff>(worth);
                continue;
            }
            for mv in game.moves(&state) {
                let step = rules.step(&state, &mv);
                let lower = rules.layer(&step.state);
                let probes = match below.layer.wrapping_sub(lower) {
                    fall if fall > below.reach => {
                        let end = rules.final_worth(&step.state)?.ok_or_else(|| changed(rules, &state.clone()))?;
                        *best = rules.across(&state, end, step.reward, step.keeps_turn)?.max(*best);
                        continue;
                    }
                    1 => &mut *next,
                    _ => further.entry(lower).or_default(),
                };
                scrambler.push_key(rules, &step.state, probes);
                probes.push(2 * parent + u64::from(step.keeps_turn));
                if !Rules::<G>::OUTCOMES {
                    probes.push(step.reward.points() as u64);
                }
            }
        }
        Ok(further)
    }
}

/// What went wrong at which parent.
enum Miss {
    Absent(usize),
    Overflow(usize),
}

tuned! {
    fn look_up<G: Game>(scrambler: Scrambler, stratum: &Stratum, probes: &[u64], best: &mut [i64]) -> Result<(), Miss> {
        let (Stratum { keys, entries }, len) = (stratum, probe_len::<G>(scrambler));
        let mut ranks = [0; BATCH];
        for batch in probes.chunks(BATCH * len) {
            keys.find_all(batch, len, &mut ranks);
            ranks[..batch.len() / len].iter().for_each(|&rank| entries.prefetch::<G::Payoff>(rank as usize));
            for (probe, &rank) in batch.chunks_exact(len).zip(&ranks) {
                let label = &probe[scrambler.words..];
                let (parent, keeps_turn) = ((label[0] / 2) as usize, label[0] % 2 == 1);
                if rank == u32::MAX {
                    return Err(Miss::Absent(parent));
                }
                let child = entries.decode_worth::<G::Payoff>(entries.marks.get(rank as usize), rank as usize);
                let reward = Points::from_points(label.get(1).map_or(0, |&points| points as i64));
                let worth = worth::across::<G::Payoff>(child, reward, keeps_turn).ok_or(Miss::Overflow(parent))?;
                best[parent] = best[parent].max(worth);
            }
        }
        Ok(())
    }
}

tuned! {
    fn pack<G: Game>(best: &[i64], monitor: &Monitor) -> Result<Entries, Error> {
        Entries::from_worths::<G::Payoff, _>(best, |&best| Some(worth::conclude::<G::Payoff>(best)), monitor)
    }
}

#[cold]
fn changed<G: Game>(rules: Rules<'_, G>, state: &G::State) -> Error {
    rules.broken("Game", state, "moves lead to other states than they did before".into())
}
