//! The whole game in figures.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use hashbrown::HashMap;

use super::{Position, Solution};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::table::{Internal, until_break};
use crate::value::{Entry, Points};

/// Counts of a game's distinct states, finished ones too, up to symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats<P> {
    /// All states.
    pub states: u64,
    /// The states of each value.
    pub values: BTreeMap<P, u64>,
    /// The states from which a lone player can reach no end.
    pub no_path: u64,
    /// For a win and for a loss, the states at each distance. Empty for a scored game.
    pub distances: BTreeMap<P, BTreeMap<u64, u64>>,
    /// The entry of the longest wins or, in a scored game, of the longest lines whose length is
    /// known. [`Solution::positions_with`] finds their states.
    pub hardest: Option<Entry<P>>,
}

#[cfg(feature = "cli")]
impl<P: crate::Payoff> Stats<P> {
    /// The same counts, without the type of the payoff.
    pub(crate) fn erased(self) -> Stats<crate::AnyPayoff> {
        Stats {
            states: self.states,
            values: self.values.into_iter().map(|(value, n)| (value.into(), n)).collect(),
            no_path: self.no_path,
            hardest: self.hardest.map(Entry::erased),
            distances: self.distances.into_iter().map(|(value, n)| (value.into(), n)).collect(),
        }
    }
}

impl<G: Game> Solution<G> {
    /// Counts the states by value and distance.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved.
    pub fn stats(&self) -> Result<Stats<G::Payoff>, Error> {
        let mut values = HashMap::<_, u64>::new();
        let mut distances = BTreeMap::<_, BTreeMap<u64, u64>>::new();
        let mut hardest = None::<Entry<G::Payoff>>;
        let (mut calls, mut within_limits) = (0_u64, Ok(()));
        self.whole_table()?.tally(
            &mut |entry, states| {
                calls += 1;
                if calls % 65_536 == 0 && within_limits.is_ok() {
                    within_limits = self.monitor().poll();
                }
                if within_limits.is_err() {
                    return;
                }
                *values.entry(entry.value).or_default() += states;
                let hardness =
                    |entry: Entry<_>| (entry.distance.moves(), std::cmp::Reverse(entry.value));
                let counts =
                    entry.value.is_some_and(|value| !Rules::<G>::OUTCOMES || value.points() > 0);
                if counts
                    && entry.distance.moves() > Some(0)
                    && hardest.is_none_or(|so_far| hardness(entry) > hardness(so_far))
                {
                    hardest = Some(entry);
                }
                if Rules::<G>::OUTCOMES
                    && let Some((value, moves)) = entry.value.zip(entry.distance.moves())
                {
                    *distances.entry(value).or_default().entry(moves).or_default() += states;
                }
            },
            Internal,
        )?;
        within_limits?;
        Ok(Stats {
            states: values.values().sum(),
            no_path: values.get(&None).copied().unwrap_or(0),
            values: values.into_iter().filter_map(|(value, n)| Some((value?, n))).collect(),
            distances,
            hardest,
        })
    }

    /// The first positions, up to symmetry, that have this value and distance.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved.
    pub fn positions_with(
        &self,
        entry: Entry<G::Payoff>,
        most: usize,
    ) -> Result<Vec<Position<'_, G>>, Error> {
        let (table, mut found) = (self.whole_table()?, Vec::new());
        let _ = until_break::<G>(
            |visit| table.select(entry, visit, Internal),
            |state, entry| {
                found.push(Position::new(self, state.clone(), entry));
                Ok(if found.len() < most { Continue(()) } else { Break(()) })
            },
        )?;
        found.truncate(most);
        Ok(found)
    }
}
