//! The loops that make moves and number their children: the only code of this path that is compiled for each game.

use std::sync::{Arc, Mutex, PoisonError};

use super::explore::{self, SNAPSHOT};
use super::states::States;
use crate::checkpoint::{Encode, Snapshot};
use crate::collections::{BATCH, Interner};
use crate::engine::graph::Cycles;
use crate::engine::ranked::{Draft, Role};
use crate::engine::{AnyJob, Attempt};
use crate::error::Error;
use crate::game::{AnyState, Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::{Codes, NumberedTable, Numbering};
use crate::value::Best;

/// Gives up past `max_states`. `cycle` is a known cycle, which the error names if the game also has rewards.
pub fn solve<G: Game>(job: &AnyJob, cycles: Cycles, cycle: &[String], max_states: u64) -> Attempt {
    let (numbering, snapshot) = job.numbering::<G>(SNAPSHOT)?;
    let mut states =
        Typed { job, numbering, unnumbered: std::array::from_fn(|_| Mutex::default()) };
    let entries = explore::solve(job, &mut states, &snapshot, cycles, cycle, max_states)?;
    Ok(Arc::new(NumberedTable { game: job.game.clone(), numbering: states.numbering, entries }))
}

struct Typed<'a, G: Game> {
    job: &'a AnyJob,
    numbering: Numbering<G>,
    /// For each task of a round, its children that have no number yet.
    unnumbered: [Mutex<Unnumbered<G::State>>; explore::TASKS_PER_ROUND],
}

struct Unnumbered<S> {
    states: Vec<S>,
    hashes: Vec<u64>,
    /// The places of their moves.
    moves: Vec<usize>,
}

impl<S> Default for Unnumbered<S> {
    fn default() -> Self {
        Self { states: Vec::new(), hashes: Vec::new(), moves: Vec::new() }
    }
}

impl<G: Game> States for Typed<'_, G> {
    fn len(&self) -> usize {
        self.numbering.len()
    }

    fn is_hashed(&self) -> bool {
        matches!(self.numbering, Numbering::Hashed(_))
    }

    fn state_bytes(&self) -> Option<usize> {
        (!std::mem::needs_drop::<G::State>()).then_some(size_of::<G::State>())
    }

    fn start(&mut self, saved: Codes) -> Result<(), Error> {
        let (rules, monitor) = (self.job.typed::<G>(), &*self.job.monitor);
        self.numbering.restore(rules, saved, monitor)?;
        if self.is_hashed() {
            for (count, root) in self.job.roots::<G>().enumerate() {
                self.numbering.number_out_of_line(rules, root, monitor)?;
                monitor.poll_at(count)?;
            }
        }
        Ok(())
    }

    fn expand(&self, numbers: &[u32], task: Option<usize>) -> Result<Draft, Error> {
        let (rules, mut new) = (self.job.typed::<G>(), Unnumbered::default());
        let draft = expand(rules, &self.numbering, numbers, &mut new, self.job)?;
        match (task, new.moves.first()) {
            (Some(task), _) => {
                *self.unnumbered[task].lock().unwrap_or_else(PoisonError::into_inner) = new
            }
            (None, Some(&at)) => {
                let parent = self.state(numbers[draft.row_of(at)] as usize);
                return Err(self.job.rules().inconsistent(&parent));
            }
            (None, None) => {}
        }
        Ok(draft)
    }

    fn predecessors(&self, numbers: &[u32]) -> Vec<u64> {
        let (rules, mut found) = (self.job.typed::<G>(), Vec::new());
        if const { Rules::<G>::REVERSIBLE } {
            for &number in numbers {
                for step in rules.unmoves(&self.numbering.state(rules, number)) {
                    found.extend(
                        self.numbering.find(rules, &rules.canonical(step.state)).map(u64::from),
                    );
                }
            }
        }
        found
    }

    fn number(&mut self, task: usize, draft: &mut Draft) -> Result<(), Error> {
        let new = self.unnumbered[task].get_mut().unwrap_or_else(PoisonError::into_inner);
        let Unnumbered { states, mut hashes, moves } = std::mem::take(new);
        if let Numbering::Hashed(interner) = &mut self.numbering {
            interner.intern_all(states, &mut hashes, &self.job.monitor, &self.job.workers)?;
        } else if let Some(state) = states.first() {
            return Err(self.job.rules().not_in_index(&AnyState::new(state.clone())));
        }
        for (&at, &number) in moves.iter().zip(&hashes) {
            draft.children[at] = number;
        }
        Ok(())
    }

    fn state(&self, number: usize) -> AnyState {
        AnyState::new(self.numbering.state(self.job.typed(), number as u32))
    }

    fn save(&self, snapshot: &Snapshot, graph: &dyn Encode) -> Result<(), Error> {
        snapshot.save(&[&self.numbering.codes(self.job.typed()), graph])
    }
}

tuned! {
    fn expand<G: Game>(
        rules: Rules<'_, G>,
        numbering: &Numbering<G>,
        numbers: &[u32],
        new: &mut Unnumbered<G::State>,
        job: &AnyJob,
    ) -> Result<Draft, Error> {
        let (kind, mut draft, mut children) = (Rules::<G>::KIND, Draft::with_room(numbers.len()), Vec::new());
        for &number in numbers {
            let Some(state) = numbering.try_state(rules, number) else {
                draft.push_state(Role::Hole, Best::NONE, 0);
                continue;
            };
            if let Some(score) = rules.terminal_score(&state)? {
                draft.push_state(Role::End, Best::with_score(kind, score), 0);
                continue;
            }
            let before = draft.keep_turns.len();
            for mv in rules.game.moves(&state) {
                let step = rules.step(&state, &mv);
                draft.push_label(kind, step.label());
                children.push(step.state);
                if children.len() == BATCH {
                    look_up(rules, numbering, &mut children, &mut draft.children, new);
                    job.monitor.poll_at(draft.children.len() / BATCH * 64 - 1)?;
                }
            }
            if draft.keep_turns.len() == before {
                rules.score(&state, Best::NONE)?;
            }
            draft.push_state(Role::Unfinished, Best::NONE, draft.keep_turns.len() - before);
        }
        look_up(rules, numbering, &mut children, &mut draft.children, new);
        Ok(draft)
    }
}

/// Appends the number of each child to `numbers`, or else moves the child to `new`.
#[inline(never)]
fn look_up<G: Game>(
    rules: Rules<'_, G>,
    numbering: &Numbering<G>,
    children: &mut Vec<G::State>,
    numbers: &mut Vec<u64>,
    new: &mut Unnumbered<G::State>,
) {
    let (first, absent, mut hashes) = (numbers.len(), Interner::<G::State>::ABSENT, [0; BATCH]);
    numbers.resize(first + children.len(), absent);
    match numbering {
        Numbering::Hashed(interner) => {
            interner.find_all(children, &mut hashes, &mut numbers[first..])
        }
        Numbering::Dense { .. } if const { Rules::<G>::INDEXED } => {
            for (child, number) in children.iter().zip(&mut numbers[first..]) {
                *number = numbering.find(rules, child).map_or(absent, u64::from);
            }
        }
        Numbering::Dense { .. } => {}
    }
    for (place, child) in children.drain(..).enumerate() {
        if numbers[first + place] == absent {
            new.states.push(child);
            new.hashes.push(hashes[place]);
            new.moves.push(first + place);
        }
    }
}
