//! Which process owns a state.

use super::post::Piles;
use crate::engine::strata::Keys;
use crate::game::{Game, Rules};

/// Neighbours in an index that stay together.
pub const RUN: usize = 32;

/// Checkpoints depend on who owns which key, so that can never change.
#[derive(Clone, Copy)]
pub struct Partition {
    pub me: usize,
    pub processes: usize,
    pub keys: Keys,
}

impl Partition {
    #[inline(always)]
    fn spread(self, number: u64) -> usize {
        (((number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * self.processes as u64) >> 32)
            as usize
    }

    /// Of each group of runs, every process has one, so shares of an index need no keys.
    #[inline(always)]
    pub fn first_owner(self, layer: usize, group: usize) -> usize {
        self.spread((group + layer) as u64)
    }

    /// The owner of the key that begins with `head`.
    #[inline(always)]
    pub fn owner<G: Game>(self, layer: usize, head: u64) -> usize {
        if Rules::<G>::INDEXED {
            let run = head as usize / RUN;
            (run + self.first_owner(layer, run / self.processes)) % self.processes
        } else {
            self.spread(self.keys.scrambler.scrambled_part(head))
        }
    }

    /// Parts records, each of which begins with a key, among their owners. Of each record the first
    /// `sent` words go to the first piles, and the `kept` that follow to the second.
    pub fn deal<G: Game>(
        self,
        layer: usize,
        records: &[u64],
        sent: usize,
        kept: usize,
    ) -> [Piles; 2] {
        // With constant lengths, copying is no call.
        match (sent, kept) {
            (1, 0) => self.scatter::<G>(layer, records, 1, 0),
            (1, 1) => self.scatter::<G>(layer, records, 1, 1),
            (1, 2) => self.scatter::<G>(layer, records, 1, 2),
            _ => self.scatter::<G>(layer, records, sent, kept),
        }
    }

    #[inline(always)]
    fn scatter<G: Game>(
        self,
        layer: usize,
        records: &[u64],
        sent: usize,
        kept: usize,
    ) -> [Piles; 2] {
        let share = records.len() / (sent + kept) / self.processes * 9 / 8;
        let [mut going, mut staying] =
            [sent, kept].map(|len| Piles::new(self.processes, share * len));
        for record in records.chunks_exact(sent + kept) {
            let owner = self.owner::<G>(layer, record[0]);
            going.0[owner].extend_from_slice(&record[..sent]);
            staying.0[owner].extend_from_slice(&record[sent..]);
        }
        [going, staying]
    }
}
