//! The pass upwards, which values a layer from those below it.
//!
//! The probes of some hundred states are looked up together, so that the waits for memory overlap.

use std::collections::BTreeMap;

use super::Keys;
use super::kernels::{Miss, label_len, weigh, write_probes};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{BATCH, Entries, Scrambler, Stratum};
use crate::value::worth;

/// The solved layers below `layer`.
pub(super) struct Below<'a> {
    pub scrambler: Scrambler,
    pub layer: usize,
    pub strata: &'a BTreeMap<usize, Stratum>,
}

/// States whose probes are written together.
const PARENTS: usize = 512;

/// The entries of the states whose keys are `parents`.
pub(super) fn evaluate<G: Game>(
    rules: Rules<'_, G>,
    &Below { scrambler, layer, strata }: &Below<'_>,
    parents: &[u64],
    monitor: &Monitor,
) -> Result<Entries, Error> {
    let (keys, words) = (Keys { scrambler, prefers_index: false }, scrambler.words);
    let (mut best, mut buffer) = (vec![worth::NO_PATH; parents.len() / words], Vec::new());
    for (parents, best) in parents.chunks(PARENTS * words).zip(best.chunks_mut(PARENTS)) {
        let spare = std::mem::take(&mut buffer);
        let (found, _) =
            write_probes(rules.game, rules.symmetry, keys, layer, parents, best, spare)?;
        for (lower, probes) in found {
            let weighed = match strata.get(&lower) {
                Some(stratum) => look_up::<G>(words, stratum, &probes, best),
                None => weigh::<G>(&probes[words..][..label_len::<G>()], None, best),
            };
            weighed.map_err(|miss| miss.error(rules, keys, layer, parents))?;
            buffer = probes;
        }
    }
    pack::<G>(&best, monitor)
}

tuned! {
    fn look_up<G: Game>(words: usize, stratum: &Stratum, probes: &[u64], best: &mut [i64]) -> Result<(), Miss> {
        let (Stratum { keys, entries }, len) = (stratum, words + label_len::<G>());
        let mut ranks = [0; BATCH];
        for batch in probes.chunks(BATCH * len) {
            keys.find_all(batch, len, &mut ranks);
            ranks[..batch.len() / len].iter().for_each(|&rank| entries.prefetch::<G::Payoff>(rank as usize));
            for (probe, &rank) in batch.chunks_exact(len).zip(&ranks) {
                let worth = || entries.decode_worth::<G::Payoff>(entries.marks.get(rank as usize), rank as usize);
                weigh::<G>(&probe[words..], (rank != u32::MAX).then(worth), best)?;
            }
        }
        Ok(())
    }
}

tuned! {
    /// Concludes each state from the best that its moves give.
    pub(crate) fn pack<G: Game>(best: &[i64], monitor: &Monitor) -> Result<Entries, Error> {
        Entries::from_worths::<G::Payoff, _>(best, |&best| Some(worth::conclude::<G::Payoff>(best)), monitor)
    }
}
