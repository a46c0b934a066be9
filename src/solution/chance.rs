//! The order of moves in a game with chance.

use std::cmp::Reverse;

use super::any::{AnyChoice, AnyPosition, AnySolution, Turn};
use super::progress::{self, may_tie};
use crate::error::Error;
use crate::game::AnyState;
use crate::value::Interval;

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
        if tied.len() > 1 && progress::may_deviate(rules, own) && solution.report.may_have_cycles {
            let children =
                Vec::from_iter(tied.iter().map(|&at| rules.canonical(&choices[at].step.state)));
            let value = &mut |state: &AnyState| solution.interval(state, turn, 0);
            let AnySolution { progress, monitor, .. } = solution;
            best = progress.best_child(rules, monitor, value, &self.state, children)?;
        }
        if let Some(&at) = tied.get(best) {
            choices[..=at].rotate_right(1);
        }
        Ok(choices)
    }
}
