//! Sorted layers: a layered, encoded game in which every move descends.
//!
//! A pass downwards finds each layer's states by sorting the children of those above. A pass
//! upwards then values them, looking children up in batches.

mod evaluate;
mod explore;
mod gather;
mod run;

use std::collections::BTreeMap;

use super::{Attempt, Job};
use crate::game::Game;
use crate::table::{Entries, Scrambler, SortedTable, Stratum};

/// The fewest states for one thread at a time.
const PART: usize = 1 << 14;

pub(super) fn solve<G: Game>(job: &Job<G>) -> Attempt<G> {
    let (rules, monitor) = (job.rules(), &*job.monitor);
    let scrambler = Scrambler::new(rules.bits());
    let layers = explore::layers(job, scrambler)?;

    monitor.begin("solving", Some(monitor.states()));
    let needed = job.keeps();
    let (mut strata, mut reachable) = (BTreeMap::new(), 0);
    for (layer, keys) in layers {
        let out_of_reach = reachable..layer.saturating_sub(rules.reach());
        reachable = out_of_reach.end;
        strata.extract_if(out_of_reach, |&lower, _| !needed(lower..lower + 1)).for_each(drop);

        let below = evaluate::Below { scrambler, layer, reach: rules.reach(), strata: &strata };
        let parts = job.workers.map(keys.parts(PART), &|buckets| {
            let mut parents = Vec::new();
            keys.read(buckets, &mut parents);
            let entries = evaluate::evaluate(rules, &below, &parents, monitor)?;
            monitor.worked(entries.len() as u64)?;
            Ok(entries)
        })?;
        strata.insert(layer, Stratum { keys, entries: Entries::concat(parts, monitor)? });
    }
    Ok(Box::new(SortedTable { rules: job.shared.clone(), scrambler, strata }))
}
