//! The dense sweep: bottom-up dynamic programming, one layer after another in order of index.
//!
//! Source: Bellman, "Dynamic Programming" (1957).
//! Cost: linear in the moves. Memory is the layers within a move's reach, and a byte or two for each
//! state that the question needs.

use std::ops::Range;

use super::dimensions::Dimensions;
use super::kernels::Cell;
use super::replay::Replay;
use super::ring::{NewRing, Ring};
use super::tiles;
use crate::checkpoint::Layers;
use crate::engine::layer_store::{LayerStore, single};
use crate::engine::{AnyJob, Attempt, Built, Need};
use crate::game::Game;

pub fn solve<G: Game>(job: &AnyJob) -> Attempt {
    let rules = job.typed::<G>();
    let dimensions = Dimensions::new(job, &|layers| {
        let (mut widest, mut total) = (0, 0);
        for layer in layers {
            (widest, total) = (widest.max(rules.size(layer)), total + rules.size(layer) as u128);
        }
        (widest, total)
    })?;
    sweep(job, dimensions, size_of::<Cell<G>>(), Ring::<G>::boxed)
}

fn sweep(job: &AnyJob, dimensions: Dimensions, cell_bytes: usize, new_ring: NewRing) -> Attempt {
    let replay = (job.need == Need::Line).then(|| Replay::new(dimensions)).flatten();
    let keeps_all = job.need >= Need::Line && replay.is_none();
    let ring_bytes = (dimensions.ring_cells() as u64).saturating_mul(cell_bytes as u64);
    let streams = keeps_all && job.monitor.streams();
    let kept_bytes = if keeps_all && !streams { dimensions.cells } else { 0 };
    job.monitor.expect_disk(if keeps_all { dimensions.cells } else { 0 });
    job.monitor.admit(dimensions.cells, ring_bytes.saturating_add(kept_bytes))?;
    job.monitor.restart("sweeping", Some(dimensions.cells));

    let mut ring = new_ring(job, dimensions)?;
    let mut store = LayerStore::resume(job, Layers::Sweep)?;
    let mut next = store.next_layer();
    for layer in next.saturating_sub(dimensions.reach)..next {
        ring.unpack(&single(layer, store.read(layer, 0..job.rules().size(layer))?));
    }
    let mut tops = Vec::new();
    let needed = job.needed_layers();
    let keeps = |batch: &Range<usize>| {
        replay.as_ref().map_or_else(|| needed.any_of(batch.clone()), |replay| replay.keeps(batch))
    };
    while let Some(mut batch) = dimensions.batches(next..dimensions.layers).next() {
        // Tiles may go as far as the next layer that is kept.
        let height = if dimensions.may_tile() { tiles::MAX_HEIGHT } else { 1 };
        let unkept = (next..dimensions.layers - 1)
            .take(height - 1)
            .take_while(|&layer| !keeps(&(layer..layer + 1)))
            .count();
        let states = if unkept >= tiles::MIN_HEIGHT
            && let Some((top, states)) = ring.sweep_tiles(next..next + unkept + 1)?
        {
            batch = top..top + 1;
            states
        } else {
            ring.sweep(batch.clone())?
        };
        job.monitor.found(states)?;
        next = batch.end;
        if keeps(&batch) {
            job.monitor.enter_layer(batch.start);
            match ring.pack(batch)? {
                run if replay.is_some() => tops.push(run),
                run if streams => store.write(&run)?,
                run => store.hold(run),
            }
        }
    }
    Ok(Built::new(match replay {
        Some(replay) => replay.into_table(job, new_ring, tops),
        None => store.into_table()?,
    }))
}
