//! The answers that chance changes: values within a turn, and the order of moves.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::any::{AnyPosition, AnySolution};
use super::moves::AnyChoice;
use super::progress::{self, may_tie};
use crate::error::Error;
use crate::game::{AnyState, LONGEST_TURN};
use crate::value::{Interval, Mean};

/// The values of the states within a turn that one question has met.
pub type Turn = HashMap<AnyState, Interval>;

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
        let own = Interval::of_entry(self.entry);
        let may_be_best = |at: &usize| may_tie(Interval::of_entry(choices[*at].entry), own);
        let tied = Vec::from_iter((0..choices.len()).filter(may_be_best));
        let mut best = 0;
        if tied.len() > 1 && progress::may_deviate(rules, own) && solution.may_have_cycles() {
            let children =
                Vec::from_iter(tied.iter().map(|&at| rules.canonical(&choices[at].step.state)));
            let value = &mut |state: &AnyState| solution.interval(state, turn, 0);
            best = solution.progress.best_child(
                rules,
                &solution.monitor,
                value,
                &self.state,
                children,
            )?;
        }
        if let Some(&at) = tied.get(best) {
            choices[..=at].rotate_right(1);
        }
        Ok(choices)
    }
}
