//! What the moves of some states lead to: as a kernel writes it down, and packed.

use super::bits::Bits;
use super::rows::Moves;
use crate::collections::Packed;
use crate::engine::{AnyJob, Cycles};
use crate::error::Error;
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, mark, zigzag};
use crate::value::{Best, Objective, PayoffKind, Valuation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An index that stands for no state.
    Hole,
    End,
    Unfinished,
}

#[derive(Default)]
pub struct Draft {
    pub roles: Vec<Role>,
    /// Each state's payoff, or the best of its exits so far.
    pub best: Vec<Best>,
    /// How many inner moves each state has.
    pub degrees: Vec<u32>,
    /// For each inner move its child's cell, or until that is looked up its key.
    pub children: Vec<u64>,
    pub keep_turns: Vec<bool>,
    /// Empty in a game of outcomes.
    pub rewards: Vec<i64>,
    /// Whether any move has a reward, exits too.
    pub has_rewards: bool,
}

pub struct Expansion {
    /// Empty unless exits were wanted.
    pub entries: Entries,
    /// Those that are neither holes nor ends.
    pub unfinished: Bits,
    /// The states that have inner moves, by their place in the task.
    pub open: Bits,
    pub moves: Moves,
    pub has_rewards: bool,
}

impl Draft {
    pub fn with_room(states: usize) -> Self {
        Self {
            roles: Vec::with_capacity(states),
            best: Vec::with_capacity(states),
            degrees: Vec::with_capacity(states),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn push_state(&mut self, role: Role, best: Best, degree: usize) {
        self.roles.push(role);
        self.best.push(best);
        self.degrees.push(degree as u32);
    }

    /// All of an inner move but its child.
    #[inline(always)]
    pub fn push_label(&mut self, kind: PayoffKind, (reward, keeps_turn): (i64, bool)) {
        self.keep_turns.push(keeps_turn);
        if !kind.is_outcome() {
            self.rewards.push(reward);
        }
    }

    /// The state that has the inner move `at`.
    pub fn row_of(&self, at: usize) -> usize {
        let mut end = 0;
        let passed = self.degrees.iter().take_while(|&&degree| {
            end += degree as usize;
            end <= at
        });
        passed.count()
    }

    /// Moves the other's states to the end of these.
    pub fn append(&mut self, mut other: Self) {
        if self.roles.is_empty() {
            *self = other;
            return;
        }
        self.roles.append(&mut other.roles);
        self.best.append(&mut other.best);
        self.degrees.append(&mut other.degrees);
        self.children.append(&mut other.children);
        self.keep_turns.append(&mut other.keep_turns);
        self.rewards.append(&mut other.rewards);
        self.has_rewards |= other.has_rewards;
    }

    /// `best` with distances, where it holds only payoffs and moves that end the game.
    pub fn valuations(&self, objective: Objective) -> Vec<Valuation> {
        let valuation = |(best, &role): (&Best, &Role)| Valuation {
            points: best.score(objective.kind),
            distance: (role == Role::Unfinished).into(),
        };
        self.best.iter().zip(&self.roles).map(valuation).collect()
    }

    /// The entries that `best` gives.
    pub fn entries(&self, kind: PayoffKind, monitor: &Monitor) -> Result<Entries, Error> {
        pack(kind, &self.best, monitor)
    }

    /// The same before any exit has been looked up, and with distances for scores if cycles are assumed.
    pub fn first_entries(&self, job: &AnyJob, cycles: Cycles) -> Result<Entries, Error> {
        let objective = job.rules().objective();
        match cycles == Cycles::Assumed && !objective.kind.is_outcome() {
            true => Entries::of_valuations(objective, &self.valuations(objective), &job.monitor),
            false => self.entries(objective.kind, &job.monitor),
        }
    }

    pub fn finish(self, mut entries: Entries, monitor: &Monitor) -> Result<Expansion, Error> {
        if entries.len() > 0 && self.roles.contains(&Role::Hole) {
            for hole in Bits::of(&self.roles, |&role| role == Role::Hole).cells() {
                entries.marks.set(hole, mark::ABSENT, monitor)?;
            }
        }
        let (moves, has_none) = (pack_moves(&self, monitor)?, self.keep_turns.is_empty());
        let open = if has_none { Bits::NONE } else { Bits::of(&self.degrees, |&moves| moves > 0) };
        let unfinished = Bits::of(&self.roles, |&role| role == Role::Unfinished);
        Ok(Expansion { entries, unfinished, open, moves, has_rewards: self.has_rewards })
    }
}

tuned! {
    fn pack(kind: PayoffKind, best: &[Best], monitor: &Monitor) -> Result<Entries, Error> {
        kind.specialise(#[inline(always)] |kind| Entries::from_scores(kind, best, |best| Some(best.score(kind)), monitor))
    }
}

tuned! {
    fn pack_moves(draft: &Draft, monitor: &Monitor) -> Result<Moves, Error> {
        Ok(Moves {
            degrees: Packed::from_fn(&draft.degrees, |&degree| degree.into(), monitor)?,
            children: Packed::from_fn(&draft.children, |&child| child, monitor)?,
            rewards: match draft.rewards.is_empty() {
                true => Packed::zeros(draft.keep_turns.len()),
                false => Packed::from_fn(&draft.rewards, |&reward| zigzag(reward), monitor)?,
            },
            keep_turns: Packed::from_fn(&draft.keep_turns, |&keeps| keeps.into(), monitor)?,
        })
    }
}
