//! A solved game as a picture.

mod canvas;
mod histogram;
mod map;
mod palette;

use std::collections::BTreeMap;
use std::io::Write;

use self::map::Map;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::solution::{ShowScore, Solution};
use crate::table::Internal;
use crate::text::{Count, capitalised};
use crate::value::{AnyPayoff, Points};

/// All that a picture shows, without the game's types. An outcome is -1, 0 or 1.
struct Figure<'a> {
    title: String,
    subtitle: String,
    outcomes: bool,
    lone: bool,
    show: ShowScore<'a>,
    values: BTreeMap<i64, u64>,
    no_path: u64,
    /// For each distance, the states that are lost and those that are not.
    distances: BTreeMap<i64, [u64; 2]>,
    map: Option<Map>,
}

impl<G: Game> Solution<G> {
    /// Writes an SVG picture: the states by value and by distance and, for a
    /// [`Mapped`](crate::Mapped) game, their map. Large tables are binned, so it stays under a megabyte or so.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, and [`Error::Io`].
    pub fn plot(&self, mut out: impl Write) -> Result<(), Error> {
        Ok(out.write_all(self.svg(&|score| score.to_string())?.as_bytes())?)
    }

    pub(crate) fn svg(&self, show: ShowScore<'_>) -> Result<String, Error> {
        let (rules, lone) = (self.rules(), self.rules().is_lone());
        let (mut values, mut distances, mut no_path) =
            (hashbrown::HashMap::<_, u64>::new(), BTreeMap::<_, [u64; 2]>::new(), 0);
        self.whole_table()?.tally(
            &mut |entry, states| {
                let Some(value) = entry.value.map(Points::points) else { return no_path += states };
                *values.entry(value).or_default() += states;
                if let Some(moves) = entry.distance.moves() {
                    distances.entry(moves as i64).or_default()
                        [usize::from(value >= 0 || !Rules::<G>::OUTCOMES)] += states;
                }
            },
            Internal,
        )?;
        let verdict = match self.value().map(Into::into) {
            Some(AnyPayoff::Score(score)) => show(score),
            _ => self.entry().to_string(),
        };
        let states = Count(no_path + values.values().sum::<u64>());
        let reduced = if rules.uses_symmetry() { ", up to symmetry" } else { "" };
        let position: String = rules.state_name(self.position().state()).chars().take(60).collect();
        let figure = Figure {
            title: capitalised(&rules.name()),
            subtitle: format!("States{reduced}: {states}. Position {position}: {verdict}."),
            outcomes: Rules::<G>::OUTCOMES,
            lone,
            show,
            values: values.into_iter().collect(),
            no_path,
            distances,
            map: Map::of(self)?,
        };
        canvas::draw(&figure).map_err(|error| Error::Other(error.to_string().into()))
    }
}
