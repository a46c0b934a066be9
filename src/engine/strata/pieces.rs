//! Sorted layers in a checkpoint. A layer is known by its *place*, counted from the top.

use crate::disk::{Keep, Reader};
use crate::engine::Job;
use crate::error::Error;
use crate::game::Game;
use crate::table::{Entries, KeySet, Scrambler, Shelf};

/// A layer whose moves have all been made.
pub(crate) struct Expanded {
    pub layer: usize,
    /// The lowest layer that they lead to.
    pub lowest: usize,
    pub keys: KeySet,
}

impl Expanded {
    fn read(scrambler: Scrambler, from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            layer: from.take()?,
            lowest: from.take()?,
            keys: KeySet::restore(scrambler, from)?,
        })
    }

    pub fn restore<G: Game>(
        job: &Job<G>,
        scrambler: Scrambler,
        place: usize,
    ) -> Result<Option<Self>, Error> {
        job.restore(&format!("keys-{place}"), |from| Self::read(scrambler, from))
    }

    pub fn save<G: Game>(&self, job: &Job<G>, place: usize) -> Result<(), Error> {
        let Some(checkpoint) = &job.checkpoint else { return Ok(()) };
        checkpoint.write(&format!("keys-{place}"), |out| {
            out.put(&self.layer)?;
            out.put(&self.lowest)?;
            self.keys.save(out)
        })
    }
}

fn reread<G: Game, T>(
    job: &Job<G>,
    name: &str,
    parse: impl FnOnce(&mut Reader<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    job.checkpoint.as_ref().ok_or(Error::NotKept)?.reread(name, &job.monitor, parse)
}

/// Keys that were put away.
pub(super) fn keys<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
    place: usize,
) -> Result<KeySet, Error> {
    Ok(reread(job, &format!("keys-{place}"), |from| Expanded::read(scrambler, from))?.keys)
}

/// The `len` entries of a layer: from the checkpoint, or else by `solve` and into it.
pub(super) fn entries_or_else<G: Game>(
    job: &Job<G>,
    place: usize,
    len: usize,
    solve: impl FnOnce() -> Result<Entries, Error>,
) -> Result<Entries, Error> {
    let name = format!("entries-{place}");
    if let Some(entries) = job.restore(&name, Entries::read)?.filter(|entries| entries.len() == len)
    {
        job.monitor.worked(len as u64)?;
        return Ok(entries);
    }
    let entries = solve()?;
    job.checkpoint
        .iter()
        .try_for_each(|checkpoint| checkpoint.write(&name, |out| out.put(&entries)))?;
    Ok(entries)
}

/// All `count` layers, from the lowest.
pub(super) fn shelves<G: Game>(
    job: &Job<G>,
    scrambler: Scrambler,
    count: usize,
) -> (Shelf<KeySet>, Shelf<Entries>) {
    let (for_keys, for_entries) = (job.clone(), job.clone());
    let keys = Shelf::stored(&job.monitor, move |number| {
        let keys = keys(&for_keys, scrambler, count - 1 - number)?;
        let bytes = keys.bytes();
        Ok((keys, bytes))
    });
    let entries = Shelf::stored(&job.monitor, move |number| {
        let entries =
            reread(&for_entries, &format!("entries-{}", count - 1 - number), Entries::read)?;
        let bytes = entries.bytes();
        Ok((entries, bytes))
    });
    (keys, entries)
}
