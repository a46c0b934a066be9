//! A solution's answers, with states and moves by name.

use super::names::{Name, Ply};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::solution::{AnyChoice, AnySolution};
use crate::value::{AnyEntry, Entry, Outcome};

impl AnyRules<'_> {
    /// The entry of a state that has no move: its payoff, or else a loss or no path.
    pub fn ending(self, state: &AnyState) -> Option<AnyEntry> {
        let payoff = self.payoff(state).or(self.has_outcomes().then_some(Outcome::Loss.into()));
        let has_ended = self.legal_moves(state).next().is_none();
        has_ended.then(|| payoff.map_or(Entry::NO_PATH, AnyEntry::terminal))
    }
}

impl AnySolution {
    fn ply(&self, from: &AnyState, AnyChoice { mv, step, place, .. }: AnyChoice) -> Ply {
        Ply { name: self.rules().name_of_move(from, place, &mv), mv: mv.into(), place, step }
    }

    /// A best move, with its entry for the player who makes it.
    pub fn best_ply(&self, state: &AnyState) -> Result<Option<(Ply, AnyEntry)>, Error> {
        let best = self.at(state.clone())?.best_move()?;
        Ok(best.map(|choice @ AnyChoice { entry, .. }| (self.ply(state, choice), entry)))
    }

    /// Every legal move, best first.
    pub fn ranked_moves(&self, state: &AnyState) -> Result<Vec<(Name, AnyChoice)>, Error> {
        let (choices, mut names) = (self.at(state.clone())?.moves()?, Vec::new());
        for (place, (name, _)) in self.rules().named_moves(state).enumerate() {
            self.monitor.poll_at(place)?;
            names.push(name);
        }
        let named = |choice: AnyChoice| (std::mem::take(&mut names[choice.place]), choice);
        Ok(choices.into_iter().map(named).collect())
    }

    /// Passes each move of best play to `visit`, and tells whether the line ends the game.
    pub fn follow_line(&self, state: &AnyState, mut visit: impl FnMut(Ply)) -> Result<bool, Error> {
        self.at(state.clone())?.follow_line(&mut |from, choice| visit(self.ply(from, choice)))
    }

    /// The names of the first positions with this entry, shortest first.
    pub fn names_with(&self, entry: AnyEntry, limit: usize) -> Result<Vec<Name>, Error> {
        let positions = self.positions_with(entry, limit)?;
        let mut names = Vec::from_iter(positions.iter().map(|at| self.rules().name_of(&at.state)));
        names.sort_by(|Name(a), Name(b)| (a.len(), a).cmp(&(b.len(), b)));
        Ok(names)
    }
}
