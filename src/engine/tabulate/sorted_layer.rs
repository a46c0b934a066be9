//! Solving one sorted layer: how its states are numbered, and in how many passes its exits are looked up.

use super::layer::{self, Pass, Question};
use crate::checkpoint::Snapshot;
use crate::collections::SortedKeys;
use crate::engine::discover::ranking::{Ranking, Wanted};
use crate::engine::discover::sorted::perfect_hash::PerfectHash;
use crate::engine::discover::sorted::ranking::ShardRanking;
use crate::engine::discover::sorted::setup::Setup;
use crate::engine::discover::sorted::shard::{Shard, Shards};
use crate::engine::discover::sorted::window::{Loaded, Window};
use crate::engine::exchange::Exchange;
use crate::engine::moves::cache::MoveCache;
use crate::error::Error;
use crate::table::{FinishedEntries, Stay};

/// What a state may take at the peak, with all that belongs to it: 16 bytes, less a margin for buffers, for the
/// allocator and for entries that widen. The cache of moves gets what is left.
const BYTES_PER_STATE: f64 = 12.5;

pub struct LayerSolver<'a> {
    pub setup: Setup<'a>,
    /// Whether any layer may have.
    pub has_inner_moves: bool,
    pub exchange: &'a mut dyn Exchange,
    pub unfinished: Snapshot,
    pub loaded: Loaded,
}

impl LayerSolver<'_> {
    /// Gives the entries by rank. The `finished` layers are on disk if the solve streams, and otherwise ready for look-ups.
    pub fn solve(
        &mut self,
        shard: &mut Shard,
        finished: &Shards,
    ) -> Result<FinishedEntries, Error> {
        let (setup @ Setup { job, partition, cycles, .. }, layer) = (self.setup, shard.layer);
        if self.has_inner_moves && !job.monitor.streams() {
            shard.prepare_to_find(0, job)?;
        }
        let payoffs = |keys: &[u64]| {
            let (draft, _) = setup.moves(layer, keys, Wanted::Payoffs)?;
            Ok((draft.first_entries(job, cycles)?, draft.roles))
        };
        let Some(keys) = shard.keys.as_ref().filter(|_| self.has_inner_moves) else {
            return self.solve_cells(shard, None, finished);
        };
        match (PerfectHash::new(keys, &payoffs, job)?, keys) {
            (Some(hash), _) => {
                job.monitor.worked((shard.cells - hash.len()) as u64)?;
                let entries = self.solve_cells(shard, Some(&hash), finished)?;
                hash.into_entries(entries, job)
            }
            (None, SortedKeys::Set(_)) => self.solve_cells(shard, None, finished),
            (None, SortedKeys::Parts(parts)) => {
                let mut copy = Shard::of_keys(partition, layer, SortedKeys::Parts(parts.clone()));
                copy.prepare_to_find(0, job)?;
                self.solve_cells(&copy, None, finished)
            }
        }
    }

    fn solve_cells(
        &mut self,
        shard: &Shard,
        hash: Option<&PerfectHash>,
        finished: &Shards,
    ) -> Result<FinishedEntries, Error> {
        let setup @ Setup { job, partition, cycles, is_cluster, .. } = self.setup;
        let cells = hash.map_or(shard.cells, PerfectHash::len);
        // A cell has an entry, and a few bits for the passes.
        let own_bytes = cells as u64 * if job.rules().has_outcomes() { 2 } else { 3 };
        let mut pass = Pass { cells, are_new: shard.keys.is_none(), earlier: None, share: 1.0 };
        let (in_reach, exits) =
            (shard.layer.saturating_sub(job.rules().reach())..shard.layer, &mut None);
        let below = if !job.monitor.streams() {
            (finished, &Window::ALL)
        } else if self.has_inner_moves
            && self.loaded.load_whole(finished, in_reach, 2 * own_bytes, job, self.exchange)?
        {
            (&self.loaded.shards, &Window::ALL)
        } else {
            let (entries, has_inner_moves) = self.solve_exits(shard, hash, finished, pass)?;
            if !has_inner_moves {
                return Ok(entries);
            }
            self.loaded.clear();
            pass = Pass { cells, are_new: false, earlier: Some(exits.insert(entries)), share: 0.0 };
            (&self.loaded.shards, &Window::EMPTY)
        };

        let key_bytes =
            shard.keys.as_ref().map_or(0, SortedKeys::bytes) + hash.map_or(0, PerfectHash::bytes);
        let used = (key_bytes as u64 + own_bytes) as f64 / (shard.cells + 1) as f64;
        let reserved = if job.monitor.streams() { 2 * own_bytes } else { 0 };
        let cache = MoveCache::new(
            job,
            (BYTES_PER_STATE - used).max(2.0) / partition.processes as f64,
            reserved,
        );
        // Progress that was saved by rank is of no use with the hash, nor the other way round.
        let snapshot = (!is_cluster)
            .then_some((&self.unfinished, 2 * shard.layer + usize::from(hash.is_some())));
        let question = Question { job, cycles, is_whole_game: false, cache: &cache, snapshot };
        let mut ranking = ShardRanking::new(setup, shard, below, hash, self.exchange)?;
        let mut first_pass = |ranking: &mut dyn Ranking| pass.in_memory(&question, ranking);
        Ok(FinishedEntries::Plain(layer::solve(&question, &mut ranking, &mut first_pass)?.0))
    }

    /// Gives each state the value of its payoff or its best exit, on disk. Also tells whether the layer has inner moves.
    fn solve_exits(
        &mut self,
        shard: &Shard,
        hash: Option<&PerfectHash>,
        finished: &Shards,
        pass: Pass<'_>,
    ) -> Result<(FinishedEntries, bool), Error> {
        let setup @ Setup { job, cycles, .. } = self.setup;
        let in_reach = shard.layer.saturating_sub(job.rules().reach())..shard.layer;
        let is_loaded =
            self.loaded.load_whole(finished, in_reach.clone(), 0, job, self.exchange)?;
        let windows = match is_loaded {
            true => vec![Window::ALL],
            false => self.loaded.divide(finished, in_reach.clone(), job, self.exchange)?,
        };
        let cache = MoveCache::new(job, 0.0, 0);
        let question =
            Question { job, cycles, is_whole_game: false, cache: &cache, snapshot: None };
        let (mut best, mut has_inner_moves) = (None, false);
        for (number, window) in windows.iter().enumerate() {
            if !is_loaded {
                self.loaded.load(finished, in_reach.clone(), window, job)?;
            }
            let is_last = number + 1 == windows.len();
            let (are_new, share) = (pass.are_new && is_last, 1.0 / windows.len() as f64);
            let pass = Pass { are_new, earlier: best.as_ref(), share, ..pass };
            let mut ranking = ShardRanking::new(
                setup,
                shard,
                (&self.loaded.shards, window),
                hash,
                self.exchange,
            )?;
            let stay = if is_last && hash.is_none() { Stay::ForGood } else { Stay::Brief };
            let parts;
            (parts, has_inner_moves) = pass.to_disk(&question, &mut ranking, stay)?;
            best = Some(FinishedEntries::OnDisk(parts));
        }
        Ok((best.unwrap_or_default(), has_inner_moves))
    }
}
