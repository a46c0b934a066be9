//! Where the solved layers of an indexed game go: into memory, or into the checkpoint.

use std::sync::Arc;

use super::Job;
use crate::disk::Reader;
use crate::error::Error;
use crate::game::Game;
use crate::table::{Shelf, Slab, SlabTable, Slabs, Table, mark};

/// Smaller slabs share a piece of the checkpoint.
const PIECE_CELLS: usize = 1 << 22;

pub(super) struct Stock<'a, G: Game> {
    job: &'a Job<G>,
    /// The form of engine, which names the pieces.
    form: &'static str,
    /// Those that stay in memory.
    pub kept: Slabs,
    /// Those that are yet to be written.
    slabs: Slabs,
    cells: usize,
    /// The first layer of each piece, and then the first that is in none.
    firsts: Vec<usize>,
}

fn read_slabs(from: &mut Reader<'_>) -> Result<Vec<Slab>, Error> {
    (0..from.take::<u64>()?).map(|_| from.take()).collect()
}

impl<'a, G: Game> Stock<'a, G> {
    /// Hands over the slabs that the checkpoint holds, from the lowest.
    pub fn resume(
        job: &'a Job<G>,
        form: &'static str,
        mut restore: impl FnMut(Slab),
    ) -> Result<Self, Error> {
        let mut stock = Self {
            job,
            form,
            kept: Slabs::default(),
            slabs: Slabs::default(),
            cells: 0,
            firsts: vec![0],
        };
        while let Some(slabs) =
            job.restore(&format!("{form}-{}", stock.next_layer()), read_slabs)?
        {
            stock.firsts.extend(slabs.last().map(|slab| slab.layers.end));
            for slab in slabs {
                job.monitor.restored(slab.entries.count(|mark| mark != mark::ABSENT));
                restore(slab);
            }
        }
        Ok(stock)
    }

    /// The first layer that the checkpoint does not hold.
    pub fn next_layer(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    /// Takes note of the next slab, as soon as it is solved.
    pub fn record(&mut self, slab: &Slab) -> Result<(), Error> {
        let Some(checkpoint) = &self.job.checkpoint else { return Ok(()) };
        self.cells += slab.entries.len();
        if self.cells < PIECE_CELLS && slab.layers.end < self.job.layers() && !checkpoint.is_due() {
            self.slabs.0.push(slab.clone());
            return Ok(());
        }
        checkpoint.write(&format!("{}-{}", self.form, self.next_layer()), |out| {
            out.put(&(self.slabs.0.len() + 1))?;
            self.slabs.0.iter().chain([slab]).try_for_each(|slab| out.put(slab))
        })?;
        self.firsts.push(slab.layers.end);
        (self.slabs, self.cells) = (Slabs::default(), 0);
        Ok(())
    }

    pub fn into_table(mut self) -> Box<dyn Table<G>> {
        let (rules, form) = (self.job.shared.clone(), self.form);
        let Some(checkpoint) = self.job.checkpoint.clone() else {
            return Box::new(SlabTable::new(rules, self.kept));
        };
        self.firsts.pop();
        let (firsts, monitor) = (self.firsts.clone(), Arc::clone(&self.job.monitor));
        let groups = Shelf::stored(&self.job.monitor, move |group| {
            let slabs =
                checkpoint.reread(&format!("{form}-{}", firsts[group]), &monitor, read_slabs)?;
            let bytes = slabs.iter().map(|slab| size_of::<Slab>() + slab.entries.bytes()).sum();
            Ok((Slabs(slabs), bytes))
        });
        Box::new(SlabTable { rules, firsts: self.firsts, groups })
    }
}
