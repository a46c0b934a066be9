//! The answers that chance changes: values within a turn, and which of several moves is best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;

use super::any::{AnyPosition, AnySolution};
use super::moves::AnyChoice;
use crate::error::Error;
use crate::game::{AnyState, LONGEST_TURN};
use crate::value::{Interval, Mean};

/// The values of the states within a turn that one question has met.
pub type Turn = HashMap<AnyState, Interval>;

/// For the states worth 0 that have been asked about, the fewest best moves and rolls that can end the game or change
/// its value. `None` where none can.
pub type Progress = Mutex<HashMap<AnyState, Option<u32>>>;

/// Whether the value may be 0. Elsewhere the lower bounds tell which move makes progress.
fn is_level(value: Interval) -> bool {
    !value.is_none() && value.least_size() <= 0.0
}

/// Whether a move may be as good as the best.
fn may_tie(value: Interval, best: Interval) -> bool {
    value.0[1] >= -best.0[0]
}

impl AnySolution {
    /// The value of a canonical state. `depth` counts the states within the turn before it.
    pub(super) fn interval(
        &self,
        state: &AnyState,
        turn: &mut Turn,
        depth: usize,
    ) -> Result<Interval, Error> {
        let rules = self.rules();
        if let Some(payoff) = rules.real_payoff(state)? {
            return Ok(Interval::exactly(payoff));
        } else if !rules.is_within_turn(state) {
            return self.stored(state, state).map(Interval::of_entry);
        } else if let Some(&value) = turn.get(state) {
            return Ok(value);
        } else if depth > LONGEST_TURN {
            return Err(rules.endless_turn(state));
        }
        let (mut best, mut mean, mut rolls) = (Interval::NONE, Mean::default(), 0);
        for branch in rules.branches(state)?.into_iter().filter(|branch| branch.odds > 0.0) {
            let child = self.interval(&branch.step.state, turn, depth + 1)?;
            let value = child.backed_up(branch.reward, branch.step.keeps_turn);
            mean.add(branch.odds, value);
            (best, rolls) = (best.or(value), rolls + 1);
        }
        let value = if rules.is_chance(state) { mean.finish(rolls) } else { best };
        turn.insert(state.clone(), value);
        self.monitor.poll_at(turn.len()).map(|()| value)
    }

    /// The canonical states that a roll or a best move can lead to.
    fn onward(&self, state: &AnyState, turn: &mut Turn) -> Result<Vec<AnyState>, Error> {
        let (rules, own, mut onward) = (self.rules(), self.interval(state, turn, 0)?, Vec::new());
        for branch in rules.branches(state)?.into_iter().filter(|branch| branch.odds > 0.0) {
            let value = self
                .interval(&branch.step.state, turn, 0)?
                .backed_up(branch.reward, branch.step.keeps_turn);
            if rules.is_chance(state) || may_tie(value, own) {
                onward.push(branch.step.state);
            }
        }
        Ok(onward)
    }

    /// See [`Progress`]. It is found backwards from the ways out of the states worth 0 that `root` leads to.
    fn moves_to_progress(&self, root: AnyState, turn: &mut Turn) -> Result<Option<u32>, Error> {
        let mut known = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut states, mut parents) = (vec![root.clone()], vec![Vec::new()]);
        let (mut numbers, mut queue) = (HashMap::<_, _>::from([(root, 0)]), BinaryHeap::new());
        for number in 0.. {
            let Some(state) = states.get(number).cloned() else { break };
            if let Some(&moves) = known.get(&state) {
                queue.extend(moves.map(|moves| Reverse((moves, number))));
            } else if self.rules().payoff(&state).is_some()
                || !is_level(self.interval(&state, turn, 0)?)
            {
                queue.push(Reverse((0, number)));
            } else {
                for child in self.onward(&state, turn)? {
                    let child = *numbers.entry(child.clone()).or_insert_with(|| {
                        states.push(child);
                        parents.push(Vec::new());
                        states.len() - 1
                    });
                    parents[child].push(number);
                }
            }
            self.monitor.poll_at(number)?;
        }
        let mut found = vec![None; states.len()];
        while let Some(Reverse((moves, number))) = queue.pop() {
            if found[number].is_none() {
                found[number] = Some(moves);
                queue.extend(parents[number].iter().map(|&parent| Reverse((moves + 1, parent))));
            }
        }
        known.extend(states.into_iter().zip(found.iter().copied()));
        Ok(found[0])
    }
}

impl AnyPosition<'_> {
    /// Choices come best first, and rolls in the order of the rules.
    pub(super) fn moves_with_chance(&self) -> Result<Vec<AnyChoice>, Error> {
        let (solution, rules, turn) = (self.solution, self.solution.rules(), &mut Turn::new());
        let (probabilities, mut choices) = (rules.probabilities(&self.state), Vec::new());
        for (place, mv) in rules.legal_moves(&self.state).enumerate() {
            solution.monitor.poll_at(place)?;
            let step = rules.play(&self.state, &mv);
            let child = solution.interval(&rules.canonical(&step.state), turn, 0)?;
            let entry = child.backed_up(step.real_reward(), step.keeps_turn).entry();
            let probability = probabilities.as_ref().map(|all| all[place]);
            choices.push(AnyChoice { mv, step, entry, place, probability });
        }
        if probabilities.is_some() {
            return Ok(choices);
        }
        choices.sort_by_key(|choice| Reverse(choice.entry.value));
        // Waiting for ever is worth 0 too, so there the bounds cannot tell it from going on.
        let own = Interval::of_entry(self.entry);
        let ties =
            |at: &usize| is_level(own) && may_tie(Interval::of_entry(choices[*at].entry), own);
        let tied = Vec::from_iter((0..choices.len()).filter(ties));
        if tied.len() > 1 {
            let mut best = (u32::MAX, usize::MAX, 0);
            for at in tied {
                let moves =
                    solution.moves_to_progress(rules.canonical(&choices[at].step.state), turn)?;
                best = best.min((moves.unwrap_or(u32::MAX), choices[at].place, at));
            }
            choices[..=best.2].rotate_right(1);
        }
        Ok(choices)
    }
}
