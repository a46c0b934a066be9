//! The pass downwards, which finds the states of each layer.

use std::collections::BTreeMap;

use super::PART;
use super::gather::{Gathered, piece_bits};
use super::run::{Run, Spare};
use crate::engine::{Halt, Job, fitting};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::{KeySet, Scrambler};

/// The children of a layer are merged in rounds, to bound the memory that they take unmerged.
const ROUNDS: usize = 4;
const SMALLEST_ROUND: usize = 1 << 20;
/// The most parts in a round. With more, their pieces grow too short to read quickly.
const MOST_PARTS: usize = 256;

/// Keys by layer.
type Found = BTreeMap<usize, Vec<u64>>;

pub(super) fn layers<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
) -> Result<BTreeMap<usize, KeySet>, Halt> {
    let (rules, monitor) = (job.rules(), &*job.monitor);
    monitor.begin_afresh("exploring", None);
    let mut pending = BTreeMap::new();
    gather_roots(job, scrambler, &mut pending)?;

    let mut layers = BTreeMap::new();
    let spare = Spare::default();
    while let Some((layer, gathered)) = pending.pop_last() {
        let keys = KeySet::new(scrambler, gathered.into_pieces(), monitor, &job.workers)?;
        let round = (keys.len() / ROUNDS).max(SMALLEST_ROUND);
        let part = (round / MOST_PARTS).max(PART);
        let piece_bits = piece_bits(round.min(keys.len()), scrambler);
        let parts: Vec<_> = keys.parts(part).collect();
        for parts in parts.chunks(round / part + 1) {
            let runs = job.workers.map(parts, &|buckets| {
                let (mut parents, mut children) = (spare.take(), spare.take_empty());
                keys.read(buckets.clone(), &mut parents);
                let expanded =
                    expand(rules.game, rules.symmetry, scrambler, layer, &parents, &mut children);
                let Some(mut found) = fitting(expanded)? else { return Ok(None) };
                found.extend((!children.is_empty()).then(|| (layer - 1, children)));
                let runs = found.into_iter().map(|(lower, keys)| {
                    let run =
                        Run::new(&keys, scrambler.words, piece_bits, std::mem::take(&mut parents));
                    spare.give(keys);
                    (lower, run)
                });
                let runs: Vec<_> = runs.collect();
                monitor.poll()?;
                Ok(Some(runs))
            })?;
            let mut by_layer = BTreeMap::<_, Vec<_>>::new();
            for (lower, run) in runs
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .ok_or(Halt::Unfit)?
                .into_iter()
                .flatten()
            {
                by_layer.entry(lower).or_default().push(run);
            }
            for (lower, runs) in by_layer {
                pending.entry(lower).or_insert_with(|| Gathered::new(scrambler)).merge(
                    &runs,
                    monitor,
                    &job.workers,
                )?;
                runs.into_iter().for_each(|run| spare.give(run.words));
            }
        }
        layers.insert(layer, keys);
    }
    Ok(layers)
}

fn gather_roots<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
    pending: &mut BTreeMap<usize, Gathered>,
) -> Result<(), Error> {
    let rules = job.rules();
    let mut roots = job.roots().peekable();
    while roots.peek().is_some() {
        let mut found = Found::new();
        for root in roots.by_ref().take(SMALLEST_ROUND) {
            let keys = found.entry(rules.layer(&root)).or_default();
            if !scrambler.push_key(rules, &root, keys) {
                return Err(rules.too_wide(root));
            } else if scrambler.state(rules, &keys[keys.len() - scrambler.words..]) != root {
                return Err(rules.broken(
                    "Encoded",
                    &root,
                    "its code decodes to another state".into(),
                ));
            }
        }
        for (layer, keys) in found {
            let run =
                Run::new(&keys, scrambler.words, piece_bits(keys.len(), scrambler), Vec::new());
            pending.entry(layer).or_insert_with(|| Gathered::new(scrambler)).merge(
                &[run],
                &job.monitor,
                &job.workers,
            )?;
        }
    }
    Ok(())
}

tuned! {
    /// Appends the keys of children in the next layer to `next`, and returns those of lower ones.
    fn expand<G: Game>(
        game: &G,
        symmetry: bool,
        scrambler: Scrambler,
        layer: usize,
        parents: &[u64],
        next: &mut Vec<u64>,
    ) -> Result<Found, Halt> {
        let rules = Rules::new(game, symmetry);
        let (mut further, reach) = (Found::new(), rules.reach());
        for key in parents.chunks_exact(scrambler.words) {
            let state = scrambler.state(rules, key);
            if game.payoff(&state).is_some() {
                continue;
            }
            for mv in game.moves(&state) {
                let child = rules.step(&state, &mv).state;
                let lower = rules.layer(&child);
                let keys = match layer.checked_sub(lower) {
                    Some(1) if reach > 0 => &mut *next,
                    Some(0) => return Err(Halt::Unfit),
                    Some(fall) if fall <= reach || game.payoff(&child).is_some() => further.entry(lower).or_default(),
                    _ => return Err(rules.misplaced(&state.clone(), &child.clone()).into()),
                };
                if !scrambler.push_key(rules, &child, keys) {
                    return Err(rules.too_wide(child).into());
                }
            }
        }
        Ok(further)
    }
}
