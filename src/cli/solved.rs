//! A solution, behind the view that the commands have of it.

use std::io::Write;
use std::path;
use std::sync::Arc;

use super::move_names::{name_at, named_moves};
use super::spot::Spot;
use super::style::{Answer, Style, Units};
use super::styled::ply;
use super::view::{AnySolution, AnyState, Ply, Rated};
use super::words::Name;
use crate::error::Error;
use crate::game::Game;
use crate::solution::{Choice, Format, Position, Solution, Stats};
use crate::value::{AnyPayoff, Entry, Points};

pub(super) struct Solved<G: Game> {
    pub solution: Solution<G>,
    pub style: Arc<Style<G>>,
}

impl<G: Game> Solved<G> {
    fn at(&self, state: &AnyState) -> Result<Position<'_, G>, Error> {
        self.solution.at(state.of::<G>())
    }

    fn rated(&self, from: &AnyState, choice: Choice<G>) -> Rated {
        let name = name_at(self.solution.rules(), from.of::<G>(), choice.place, &choice.mv);
        (ply(name, choice.step), choice.entry.erased())
    }

    fn answer(&self, spot: &Spot) -> Result<Answer<'_, G>, Error> {
        let position = self.at(spot.state())?;
        let mut answer = Answer {
            game: self.solution.game(),
            states: spot.states().map(|state| state.of::<G>().clone()).collect(),
            total: position.value().map(|value| spot.total(value.points())),
            position,
            score: None,
            units: self.style.units,
        };
        let score = self.style.score.as_ref().and_then(|score| score(&answer));
        answer.score = score.map(|score| self.style.units.show(score));
        Ok(answer)
    }
}

impl<G: Game> AnySolution for Solved<G> {
    fn engine(&self) -> &str {
        self.solution.engine()
    }

    fn states_visited(&self) -> u64 {
        self.solution.states_visited()
    }

    fn states_per_process(&self) -> Option<Vec<u64>> {
        #[cfg(feature = "cluster")]
        return self.solution.states_per_process().map(Vec::from);
        #[cfg(not(feature = "cluster"))]
        None
    }

    fn states_resumed(&self) -> u64 {
        self.solution.states_resumed()
    }

    fn covers(&self, state: &AnyState) -> bool {
        self.style
            .extend
            .as_ref()
            .is_none_or(|extend| extend(self.solution.game(), state.of::<G>()).is_none())
    }

    fn uses_symmetry(&self) -> bool {
        self.solution.rules().uses_symmetry()
    }

    fn names_with(&self, entry: Entry<AnyPayoff>, most: usize) -> Result<Vec<Name>, Error> {
        let value = entry.value.map(|value| G::Payoff::from_points(value.points()));
        let positions =
            self.solution.positions_with(Entry { value, distance: entry.distance }, most)?;
        let mut names: Vec<_> = positions
            .iter()
            .map(|position| self.solution.rules().state_name(position.state()))
            .collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        Ok(names.into_iter().map(Name).collect())
    }

    fn svg(&self) -> Result<String, Error> {
        self.solution.svg(&|score| self.style.units.show(score))
    }

    fn verify(&self) -> Result<u64, Error> {
        self.solution.verify()
    }

    fn save(&self, path: &path::Path) -> Result<(), Error> {
        self.solution.save(path)
    }

    fn entry(&self, state: &AnyState) -> Result<Entry<AnyPayoff>, Error> {
        Ok(self.at(state)?.entry().erased())
    }

    fn best_move(&self, state: &AnyState) -> Result<Option<Rated>, Error> {
        Ok(self.at(state)?.best_move()?.map(|choice| self.rated(state, choice)))
    }

    fn moves(&self, state: &AnyState) -> Result<Vec<Rated>, Error> {
        let (rules, choices) = (self.solution.rules(), self.at(state)?.moves()?);
        let mut names = Vec::new();
        for (place, (_, name)) in named_moves(rules, state.of::<G>()).enumerate() {
            self.solution.monitor().poll_at(place)?;
            names.push(name);
        }
        let rated = |choice: Choice<G>| {
            (ply(std::mem::take(&mut names[choice.place]), choice.step), choice.entry.erased())
        };
        Ok(choices.into_iter().map(rated).collect())
    }

    fn follow_line(&self, state: &AnyState, take: &mut dyn FnMut(Ply)) -> Result<bool, Error> {
        let mut from = state.clone();
        self.at(state)?.follow_line(|choice| {
            let (ply, _) = self.rated(&from, choice);
            from = ply.state.clone();
            take(ply);
        })
    }

    fn stats(&self) -> Result<Stats<AnyPayoff>, Error> {
        Ok(self.solution.stats()?.erased())
    }

    fn export(&self, format: Format, out: &mut dyn Write) -> Result<(), Error> {
        let (units, as_rewards) = (self.style.units, Units { costs: false, ..self.style.units });
        self.solution
            .export_with(format, out, &|score| units.show(score), &|score| as_rewards.show(score))
    }

    fn score(&self, spot: &Spot) -> Result<Option<Option<String>>, Error> {
        self.style.score.as_ref().map(|_| Ok(self.answer(spot)?.score)).transpose()
    }

    fn summary(&self, spot: &Spot) -> Result<Option<String>, Error> {
        self.style.summary.as_ref().map(|summary| summary(&self.answer(spot)?)).transpose()
    }
}
