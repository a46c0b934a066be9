//! The loops that make moves and number their children: the only code of this path that is compiled for each game.

use std::sync::{Arc, Mutex, PoisonError};

use super::explore::{self, SNAPSHOT};
use super::states::States;
use crate::checkpoint::{Encode, Snapshot};
use crate::collections::BATCH;
use crate::engine::graph::Cycles;
use crate::engine::ranked::{Draft, Role};
use crate::engine::{AnyJob, Attempt};
use crate::error::Error;
use crate::game::{AnyState, Game, Rules};
use crate::runtime::cpu::tuned;
use crate::table::{Codes, NumberedTable, Numbering, Unnumbered};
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
        match (task, new.places.first()) {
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
        let (rules, job) = (self.job.typed(), self.job);
        self.numbering.number_all(
            rules,
            std::mem::take(new),
            &mut draft.children,
            &job.monitor,
            &job.workers,
        )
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
                    numbering.look_up(rules, &mut children, &mut draft.children, new);
                    job.monitor.poll_at(draft.children.len() / BATCH * 64 - 1)?;
                }
            }
            if draft.keep_turns.len() == before {
                rules.score(&state, Best::NONE)?;
            }
            draft.push_state(Role::Unfinished, Best::NONE, draft.keep_turns.len() - before);
        }
        numbering.look_up(rules, &mut children, &mut draft.children, new);
        Ok(draft)
    }
}
