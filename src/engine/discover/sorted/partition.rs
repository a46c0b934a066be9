//! Which process owns a state.

use super::key_map::KeyMap;
use crate::engine::exchange::Outboxes;

/// An index is dealt out in stripes of this many consecutive states.
pub const STRIPE: usize = 32;

/// Checkpoints depend on who owns which key, so that can never change.
#[derive(Clone, Copy)]
pub struct Partition {
    pub me: usize,
    pub processes: usize,
    pub keys: KeyMap,
}

impl Partition {
    #[inline(always)]
    fn hash_to_process(self, number: u64) -> usize {
        (((number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * self.processes as u64) >> 32)
            as usize
    }

    /// Each group of stripes has one for every process, in rotation from this owner. A process can
    /// therefore compute where it keeps an index, and stores no keys.
    #[inline(always)]
    pub fn first_owner(self, layer: usize, group: usize) -> usize {
        self.hash_to_process((group + layer) as u64)
    }

    /// The owner of an index, and its cell there.
    #[inline(always)]
    pub fn place_of_index(self, layer: usize, index: usize) -> (usize, usize) {
        let (group, stripe) = (index / STRIPE / self.processes, index / STRIPE % self.processes);
        let owner = stripe + self.first_owner(layer, group);
        (owner.min(owner.wrapping_sub(self.processes)), group * STRIPE + index % STRIPE)
    }

    /// The inverse of [`place_of_index`](Self::place_of_index), for this process.
    #[inline(always)]
    pub fn index_of_cell(self, layer: usize, cell: usize) -> usize {
        let stripe = self.me.wrapping_sub(self.first_owner(layer, cell / STRIPE));
        let stripe = stripe.min(stripe.wrapping_add(self.processes));
        (cell / STRIPE * self.processes + stripe) * STRIPE + cell % STRIPE
    }

    /// The owner of the key that begins with `head`.
    #[inline(always)]
    pub fn owner(self, layer: usize, head: u64) -> usize {
        if self.keys.uses_index {
            self.place_of_index(layer, head as usize).0
        } else {
            self.hash_to_process(self.keys.scrambler.scrambled_part(head))
        }
    }

    /// Splits keys into this process's own, and outboxes for the others.
    pub fn split_own(self, layer: usize, keys: Vec<u64>) -> (Vec<u64>, Outboxes) {
        if self.processes == 1 {
            return (keys, Outboxes(Vec::new()));
        }
        let [mut outboxes, _] = self.route(layer, &keys, self.keys.words(), 0);
        (std::mem::take(&mut outboxes.0[self.me]), outboxes)
    }

    /// Sorts records, each of which begins with a key, by their owners. Of each record the first
    /// `sent` words go to the first outboxes, and the `kept` that follow to the second.
    pub fn route(self, layer: usize, records: &[u64], sent: usize, kept: usize) -> [Outboxes; 2] {
        // With constant lengths, a copy needs no call to `memcpy`.
        match (sent, kept) {
            (1, 0) => self.scatter(layer, records, 1, 0),
            (1, 1) => self.scatter(layer, records, 1, 1),
            (1, 2) => self.scatter(layer, records, 1, 2),
            _ => self.scatter(layer, records, sent, kept),
        }
    }

    #[inline(always)]
    fn scatter(self, layer: usize, records: &[u64], sent: usize, kept: usize) -> [Outboxes; 2] {
        let share = records.len() / (sent + kept) / self.processes * 9 / 8;
        let [mut going, mut staying] =
            [sent, kept].map(|len| Outboxes::new(self.processes, share * len));
        for record in records.chunks_exact(sent + kept) {
            let owner = self.owner(layer, record[0]);
            going.0[owner].extend_from_slice(&record[..sent]);
            staying.0[owner].extend_from_slice(&record[sent..]);
        }
        [going, staying]
    }
}
