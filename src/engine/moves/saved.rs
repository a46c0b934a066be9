//! The explored states and their moves, as a checkpoint holds them.

use std::io;

use super::bits::BLOCK;
use super::draft::{Draft, Role};
use crate::checkpoint::{Decode, Encode, Reader, Writer};
use crate::collections::Packed;
use crate::error::Error;
use crate::runtime::{Monitor, chunks};
use crate::table::{unzigzag, zigzag};
use crate::value::{Best, PayoffKind};

/// States in order of number, with the moves out of each.
#[derive(Default)]
pub struct SavedGraph {
    degrees: Vec<u32>,
    /// Each finished state's number, and its score.
    ends: Vec<i64>,
    /// 1 for a hole.
    holes: Packed,
    children: Vec<u32>,
    rewards: Packed,
    keep_turns: Packed,
}

impl SavedGraph {
    pub fn extend(
        &mut self,
        kind: PayoffKind,
        draft: &Draft,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        for (number, (&role, best)) in
            (self.degrees.len()..).zip(draft.roles.iter().zip(&draft.best))
        {
            if role == Role::End {
                self.ends.extend([number as i64, best.score(kind)]);
            }
            self.holes.push((role == Role::Hole).into(), monitor)?;
        }
        self.degrees.extend(&draft.degrees);
        monitor.make_room(&mut self.children, draft.children.len())?;
        for (at, &child) in draft.children.iter().enumerate() {
            self.children.push(child as u32);
            self.rewards.push(zigzag(draft.rewards.get(at).copied().unwrap_or(0)), monitor)?;
            self.keep_turns.push(draft.keep_turns[at].into(), monitor)?;
        }
        Ok(())
    }

    /// One for each block.
    pub fn drafts(&self, kind: PayoffKind) -> impl Iterator<Item = Draft> {
        let (mut ends, mut moves) = (self.ends.as_chunks::<2>().0.iter().peekable(), 0..);
        chunks(0..self.degrees.len(), BLOCK).map(move |numbers| {
            let mut draft = Draft::with_room(numbers.len());
            for number in numbers {
                let (role, best) = match ends.next_if(|end| end[0] == number as i64) {
                    Some(&[_, score]) => (Role::End, Best::with_score(kind, score)),
                    None if self.holes.get(number) == 1 => (Role::Hole, Best::NONE),
                    None => (Role::Unfinished, Best::NONE),
                };
                draft.push_state(role, best, self.degrees[number] as usize);
                for at in moves.by_ref().take(self.degrees[number] as usize) {
                    draft.children.push(self.children[at].into());
                    let label = (unzigzag(self.rewards.get(at)), self.keep_turns.get(at) == 1);
                    draft.push_label(kind, label);
                }
            }
            draft
        })
    }
}

impl Encode for SavedGraph {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        let Self { degrees, ends, holes, children, rewards, keep_turns } = self;
        out.write_all(&[degrees, ends, holes, children, rewards, keep_turns])
    }
}

impl Decode for SavedGraph {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(Self {
            degrees: from.read()?,
            ends: from.read()?,
            holes: from.read()?,
            children: from.read()?,
            rewards: from.read()?,
            keep_turns: from.read()?,
        })
    }
}
