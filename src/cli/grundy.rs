//! `grundy`.

use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::failure::{Failure, is_interruption};
use super::move_names::name_at;
use super::session::Session;
use super::view::AnyState;
use super::words::Name;
use crate::engine::{Grundy, Period, Settings};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::Monitor;
use crate::text::Count;

/// How far a period is sought beyond the position, unless `--max-states` says: a moment's work.
const HEAPS_THAT_BREAK: u64 = 20_000;
const HEAPS_THAT_DO_NOT: u64 = 1_000_000;
/// A longer sequence is cut after its second period.
const LONGEST_SEQUENCE: u64 = 100_000_000;

/// [`Grundy`], without the game's type.
pub trait AnyGrundy {
    fn value(&mut self, state: &AnyState) -> Result<u64, Error>;
    fn winning_move(&mut self, state: &AnyState) -> Result<Option<Name>, Error>;
    /// The period, if one is proven with modest effort.
    fn period(&mut self) -> Result<Option<Period>, Error>;
    fn states_visited(&self) -> u64;
    fn sequence(
        &mut self,
        state: &AnyState,
        take: &mut dyn FnMut(String, u64) -> Result<(), Error>,
    ) -> Result<(), Error>;
}

pub struct Values<G: Game> {
    grundy: Grundy<G>,
    effort: Option<u64>,
}

impl<G: Game> Values<G> {
    pub fn new(game: Arc<G>, settings: Settings) -> Self {
        let (rules, effort) =
            (SharedRules { game, symmetry: settings.symmetry }, settings.limits.states);
        Self { grundy: Grundy::within(rules, Arc::new(Monitor::new(settings.limits))), effort }
    }

    fn rules(&self) -> Rules<'_, G> {
        Rules::new(self.grundy.game(), false)
    }
}

impl<G: Game> AnyGrundy for Values<G> {
    fn value(&mut self, state: &AnyState) -> Result<u64, Error> {
        self.grundy.value(state.of::<G>())
    }

    fn winning_move(&mut self, state: &AnyState) -> Result<Option<Name>, Error> {
        let found = self.grundy.find_move(state.of::<G>(), 0)?;
        Ok(found.map(|(place, mv)| name_at(self.rules(), state.of::<G>(), place, &mv)))
    }

    fn period(&mut self) -> Result<Option<Period>, Error> {
        let breaks = self.rules().removals().iter().any(|removal| removal.leaves(2));
        match self.grundy.period(self.effort.unwrap_or(if breaks {
            HEAPS_THAT_BREAK
        } else {
            HEAPS_THAT_DO_NOT
        })) {
            Err(error) if is_interruption(&error) => Err(error),
            // The answer does not rest on a period, so a limit only ends the search for one.
            found => Ok(found.unwrap_or(None)),
        }
    }

    fn states_visited(&self) -> u64 {
        self.grundy.states_visited()
    }

    fn sequence(
        &mut self,
        state: &AnyState,
        take: &mut dyn FnMut(String, u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !Rules::<G>::HEAPS {
            return self
                .grundy
                .known()
                .try_for_each(|(state, value)| take(self.rules().state_name(state), value));
        }
        let mut last = self.rules().heaps(state.of::<G>()).into_iter().fold(0, u64::max);
        if last > LONGEST_SEQUENCE
            && let Some(Period { preperiod, period }) = self.period()?
        {
            last = last.min(preperiod + 2 * period - 1);
        }
        (0..=last).try_for_each(|heap| take(heap.to_string(), self.grundy.heap(heap)?))
    }
}

pub fn grundy(
    session: &mut Session<'_>,
    sequence: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let mut values = session.game.grundy(session.begin());
    for spot in session.spots() {
        let (state, value) = (spot.state(), values.value(spot.state())?);
        if sequence {
            session.hide_bar();
            let mut csv = crate::solution::Csv::new(
                out,
                &[if session.traits.heaps { "heap" } else { "state" }, "grundy"],
            )?;
            values.sequence(state, &mut |name, value| {
                csv.write([Some(name), Some(value.to_string())])
            })?;
            return Ok(csv.flush()?);
        }
        let (name, best, period) =
            (session.game.name(state), values.winning_move(state)?, values.period()?);
        let text = if session.arguments.json {
            let (preperiod, period) = period.map(|found| (found.preperiod, found.period)).unzip();
            let (outcome, states) =
                (if value == 0 { "loss" } else { "win" }, values.states_visited());
            json!({ "position": name, "grundy": value, "value": outcome, "best_move": best, "preperiod": preperiod, "period": period, "states": states }).to_string()
        } else if session.arguments.positions.is_some() {
            format!("{name}: {value}")
        } else {
            let verdict = best.map_or("loses".into(), |best| format!("wins, by {best}"));
            let pattern = match period {
                Some(Period { preperiod, period }) => format!(
                    "Proven: from the heap {} on, the values repeat with the period {}.",
                    Count(preperiod),
                    Count(period)
                ),
                None if session.traits.heaps => format!(
                    "The first {} heaps prove no period. --max-states sets how far to look.",
                    Count(values.states_visited())
                ),
                None => String::new(),
            };
            format!(
                "Position: {name}\nGrundy value: {value}\nThe player to move {verdict}.\n{pattern}"
            )
        };
        session.print(out, &text)?;
    }
    Ok(())
}
