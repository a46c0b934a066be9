//! Moves and lines of one state.

use std::cmp::Reverse;
use std::fmt;

use hashbrown::HashMap;

use super::Solution;
use crate::error::Error;
use crate::game::{Game, Rules, Step};
use crate::table::Internal;
use crate::value::{Bounds, Distance, Entry, Points, worth};

/// One state of a [`Solution`].
pub struct Position<'a, G: Game> {
    solution: &'a Solution<G>,
    state: G::State,
    entry: Entry<G::Payoff>,
}

/// A legal move, and what it is worth.
#[non_exhaustive]
pub struct Choice<G: Game> {
    /// The move, on the real board.
    pub mv: G::Move,
    /// Where it leads. For a lone player it always keeps the turn.
    pub step: Step<G>,
    /// The value and distance for the player who makes the move, counting the move itself.
    pub entry: Entry<G::Payoff>,
    /// The move's place in [`Game::moves`], from 0.
    pub(crate) place: usize,
}

impl<'a, G: Game> Position<'a, G> {
    pub(super) fn new(solution: &'a Solution<G>, state: G::State, entry: Entry<G::Payoff>) -> Self {
        Self { solution, state, entry }
    }

    /// The state.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// The value and the distance.
    pub fn entry(&self) -> Entry<G::Payoff> {
        self.entry
    }

    /// The value for the player to move. `None` only where a lone player can reach no end.
    pub fn value(&self) -> Option<G::Payoff> {
        self.entry.value
    }

    /// The moves left under perfect play.
    pub fn distance(&self) -> Distance {
        self.entry.distance
    }

    /// Of the best moves that make progress, the first that [`Game::moves`] lists. `None` where
    /// there is no move, or no path to an end.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] if the request needed less than [`Need::Moves`](crate::Need::Moves).
    pub fn best_move(&self) -> Result<Option<Choice<G>>, Error> {
        if self.entry.value.is_none() {
            return Ok(None);
        }
        let rules = self.solution.rules();
        let mut any = false;
        for (place, mv) in rules.legal_moves(&self.state).enumerate() {
            self.solution.monitor().poll_at(place)?;
            any = true;
            let step = rules.play(&self.state, &mv);
            if rules.game.payoff(&step.state).is_none() {
                match self
                    .solution
                    .source
                    .table
                    .attains(&step, self.entry, Internal)
                    .map_err(|error| self.stopped(error))?
                {
                    Some(true) => return Ok(Some(Choice { mv, step, entry: self.entry, place })),
                    Some(false) => continue,
                    None => {}
                }
            }
            let choice = self.weigh(place, mv)?;
            if self.rank(choice.entry) == self.rank(self.entry) {
                return Ok(Some(choice));
            }
        }
        if any {
            let problem = format!("no move attains its value, {}. Is every fact true?", self.entry);
            return Err(rules.broken("Game", &self.state, problem));
        }
        Ok(None)
    }

    /// Every legal move, best first. Equal moves keep the order of [`Game::moves`].
    ///
    /// # Errors
    ///
    /// As for [`best_move`](Self::best_move).
    pub fn moves(&self) -> Result<Vec<Choice<G>>, Error> {
        self.solution.rules().require_listable(&self.state)?;
        let mut choices = Vec::new();
        for (place, mv) in self.solution.rules().legal_moves(&self.state).enumerate() {
            self.solution.monitor().poll_at(place)?;
            self.solution.monitor().make_room(&mut choices, 1)?;
            choices.push(self.weigh(place, mv)?);
        }
        choices.sort_unstable_by_key(|choice| (Reverse(self.rank(choice.entry)), choice.place));
        Ok(choices)
    }

    /// Best play from here: to the end of the game or, where play is endless, until a state
    /// comes up for the second time.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] if the request needed less than [`Need::Line`](crate::Need::Line).
    pub fn line(&self) -> Result<Vec<Choice<G>>, Error> {
        let mut line = Vec::new();
        self.follow_line(|choice| line.push(choice))?;
        Ok(line)
    }

    /// Hands over the moves of the line one by one, and tells whether it ends the game.
    pub(crate) fn follow_line(&self, mut take: impl FnMut(Choice<G>)) -> Result<bool, Error> {
        // A known distance falls with every move, so then nothing can come up twice.
        let mut seen = self.entry.distance.moves().is_none().then(HashMap::new);
        let mut here = self.clone();
        for length in 1_u64.. {
            let Some(choice) = here.best_move().map_err(|error| self.stopped(error))? else {
                break;
            };
            let next = self.solution.at(&choice.step.state).map_err(|error| self.stopped(error))?;
            take(choice);
            if let Some(seen) = &mut seen {
                seen.insert(here.state, length);
                match seen.get(&next.state) {
                    Some(_) if next.value().is_some_and(|value| value.points() == 0) => {
                        return Ok(false);
                    }
                    Some(&first) => return Err(self.cycle(seen, first)),
                    None => {}
                }
            }
            here = next;
            if length % 1024 == 0 {
                self.solution.monitor().poll()?;
            }
        }
        Ok(self.entry.value.is_some())
    }

    /// Best play was to end the game, but without distances it goes round instead.
    fn cycle(&self, seen: &HashMap<G::State, u64>, first: u64) -> Error {
        let mut states: Vec<_> = seen.iter().filter(|&(_, &length)| length >= first).collect();
        states.sort_by_key(|&(_, length)| length);
        Error::Cycle {
            cycle: states
                .iter()
                .map(|(state, _)| self.solution.rules().state_name(state))
                .collect(),
        }
    }

    fn weigh(&self, place: usize, mv: G::Move) -> Result<Choice<G>, Error> {
        let rules = self.solution.rules();
        let step = rules.play(&self.state, &mv);
        let child = self.solution.source.entry(&step.state).map_err(|error| self.stopped(error))?;
        let entry = worth::of_move(child, step.reward, step.keeps_turn);
        Ok(Choice { mv, step, place, entry: entry.ok_or_else(|| rules.overflow(&self.state))? })
    }

    /// A stop speaks of this position, not of the one that was being searched.
    fn stopped(&self, error: Error) -> Error {
        error.proving(Bounds::of_entry(self.entry).erased())
    }

    /// Orders the moves of this state: by value, and then, where distance decides what counts as
    /// progress, the soonest end for whoever is ahead or alone and the latest for whoever is behind.
    fn rank(&self, entry: Entry<G::Payoff>) -> (Option<G::Payoff>, i128) {
        let timed = match self.entry.distance {
            Distance::Moves(_) => true,
            Distance::None => Rules::<G>::OUTCOMES,
            Distance::Unknown => false,
        };
        let moves = entry.distance.moves().filter(|_| timed).map_or(0, i128::from);
        let alone = self.solution.rules().is_lone() && !Rules::<G>::OUTCOMES;
        let hurries = alone || entry.value.is_some_and(|value| value.points() > 0);
        (entry.value, if hurries { -moves } else { moves })
    }
}

impl<G: Game> Clone for Position<'_, G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }
}

impl<G: Game> fmt::Debug for Position<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("state", &self.state).field("entry", &self.entry).finish()
    }
}

impl<G: Game> Clone for Choice<G> {
    fn clone(&self) -> Self {
        Self { mv: self.mv.clone(), step: self.step.clone(), ..*self }
    }
}

impl<G: Game> fmt::Debug for Choice<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Choice")
            .field("mv", &self.mv)
            .field("step", &self.step)
            .field("entry", &self.entry)
            .finish()
    }
}
