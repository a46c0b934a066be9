//! `sweep`: a row of results for each set of the game's options.

use std::collections::HashMap;
use std::io::Write;
use std::time::Instant;

use super::canonical;
use super::grundy::period;
use crate::cli::arguments::{Arguments, Command};
use crate::cli::failure::{Failure, is_interruption};
use crate::cli::options::Options;
use crate::cli::output::{Json, Object};
use crate::cli::positions::{Build, Group};
use crate::cli::session::Session;
use crate::cli::variation::Variation;
use crate::cli::watchdog::Watchdog;
use crate::engine::{Need, Settings, grundy};
use crate::escape::printable_json;
use crate::solution::Csv;

/// The cells of a row, by the names of their columns. One that is missing is empty.
type Results = HashMap<&'static str, Json>;

struct Sweep<'a> {
    build: Build<'a>,
    options: &'a Options,
    arguments: &'a Arguments,
    variations: &'a [Variation],
    watchdog: &'a Watchdog,
}

pub fn sweep(
    build: Build<'_>,
    options: &Options,
    arguments: &Arguments,
    variations: &[Variation],
    watchdog: &Watchdog,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    for (place, Variation { name, .. }) in variations.iter().enumerate() {
        if !options.names().any(|known| known == name) {
            let names: Vec<_> = options.names().collect();
            let why = match names.is_empty() {
                true => "this game has no options of its own".into(),
                false => format!("this game's own options are {}", names.join(", ")),
            };
            return Err(Failure::input(format!("cannot vary '{name}': {why}")));
        } else if variations[..place].iter().any(|earlier| earlier.name == *name) {
            return Err(Failure::input(format!("'{name}' is varied twice")));
        }
    }
    let sweep = Sweep { build, options, arguments, variations, watchdog };
    let results = sweep.result_columns()?;
    let varied = variations.iter().map(|variation| &*variation.name);
    let columns = Vec::from_iter(varied.chain(results.iter().copied()));

    let mut places = vec![0; variations.len()];
    let rows = std::iter::successors(Some(places.clone()), |_| {
        // The last option changes fastest.
        let turning = (0..places.len()).rfind(|&at| places[at] < variations[at].last())?;
        places[turning] += 1;
        places[turning + 1..].fill(0);
        Some(places.clone())
    });
    let mut rows = rows.map(|places| sweep.row(&places, &results));
    if arguments.json {
        return rows.try_for_each(|row| {
            let json = serde_json::to_string(&Object(columns.iter().zip(row?).collect()))?;
            writeln!(out, "{}", printable_json(json))?;
            Ok(out.flush()?)
        });
    }
    let mut csv = Csv::new(out, &columns)?;
    rows.try_for_each(|row| {
        csv.write(row?.into_iter().map(Json::into_text))?;
        Ok(csv.flush()?)
    })
}

impl Sweep<'_> {
    fn is_canonical(&self) -> bool {
        matches!(self.arguments.command, Command::Sweep { canonical: true, .. })
    }

    /// The name and the value of each option that is varied.
    fn varied(&self, places: &[u64]) -> impl Iterator<Item = (String, String)> {
        let variations = self.variations.iter().zip(places);
        variations.map(|(variation, &place)| (variation.name.clone(), variation.value(place)))
    }

    /// They depend on whether any game of the sweep has heaps or chance, judged by the first set of options and each
    /// option's last value. If all of those fail alike, the error is in the fixed options, and the sweep is refused.
    fn result_columns(&self) -> Result<Vec<&'static str>, Failure> {
        let (count, mut built) = (self.variations.len(), Vec::new());
        for moved in 0..=count {
            let place = |at: usize| if at + 1 == moved { self.variations[at].last() } else { 0 };
            let places = Vec::from_iter((0..count).map(place));
            self.watchdog.restart();
            let game = (self.build)(&self.options.with(self.varied(&places)));
            game.iter().try_for_each(|game| self.arguments.engine(&game.solver).map(drop))?;
            built.push(game.map(|game| game.rules().info).map_err(|error| error.to_string()));
        }
        if let Err(error) = &built[0]
            && built.iter().all(|other| other.as_ref().err() == Some(error))
        {
            return Err(Failure::input(error));
        }
        if self.is_canonical() {
            return Ok([&canonical::COLUMNS[..], &["states", "seconds", "error"]].concat());
        }
        let mut columns = vec!["value"];
        if built.iter().flatten().any(|info| info.kind.has_chance()) {
            columns.extend(["lower", "upper"]);
        }
        columns.extend(self.arguments.exact.then_some("exact"));
        columns.push("distance");
        if built.iter().flatten().any(|info| info.facts.heaps) {
            columns.extend(["period", "preperiod"]);
        }
        columns.extend(["states", "seconds", "error"]);
        Ok(columns)
    }

    fn row(&self, places: &[u64], result_columns: &[&str]) -> Result<Vec<Json>, Failure> {
        let (started, mut results) = (Instant::now(), Results::new());
        let error = match self.solve(places, &mut results) {
            Ok(()) => Json::Null,
            Err(Failure::Library(error)) if !is_interruption(&error) => {
                Json::Word(error.to_string())
            }
            Err(Failure::Input(problem)) => Json::Word(problem),
            Err(other) => return Err(other),
        };
        let seconds = Json::Number(format!("{:.6}", started.elapsed().as_secs_f64()));
        results.extend([("seconds", seconds), ("error", error)]);
        let varied = self.varied(places).map(|(_, text)| {
            let is_number = text.parse::<i128>().is_ok_and(|number| number.to_string() == text);
            if is_number { Json::Number(text) } else { Json::Word(text) }
        });
        let results = result_columns.iter().map(|&name| results.remove(name).unwrap_or_default());
        Ok(varied.chain(results).collect())
    }

    fn solve(&self, places: &[u64], results: &mut Results) -> Result<(), Failure> {
        self.watchdog.restart();
        let options = self.options.with(self.varied(places));
        let group = Group::single(self.build, &options, self.arguments).map_err(Failure::Input)?;
        let mut session = Session::new(group, self.arguments, self.watchdog)?;
        if self.is_canonical() {
            let mut values = canonical::values(&session)?;
            results.extend(canonical::cells(&values.value(session.state())?)?);
            results.insert("states", values.monitor().states().into());
            return Ok(());
        }
        let solution = session.solve(Need::Value)?;
        let entry = self.arguments.told(solution.entry_at(session.state())?);
        let [lower, upper] = session.style.bounds(entry.value).flatten().unwrap_or_default();
        results.extend([
            ("value", session.style.json(entry.value)),
            ("lower", lower),
            ("upper", upper),
            ("exact", session.fraction(session.state()).flatten().map_or(Json::Null, Json::Word)),
            ("distance", entry.distance.moves().map_or(Json::Null, Json::from)),
            ("states", solution.monitor.states().into()),
        ]);
        if session.program.rules().info.facts.heaps {
            // Evaluating the position first extends the sequence, which may then prove a period.
            // The solve has checked the facts.
            let settings = Settings { trusts_facts: true, ..session.begin() };
            let mut values = session.program.solver.grundy(&[], settings)?;
            if solution.report.engine == grundy::NAME {
                values.value(session.state())?;
            }
            if let Some(found) = period(&mut values, self.arguments.settings.limits.states)? {
                results.insert("period", found.period.into());
                results.insert("preperiod", found.preperiod.into());
            }
        }
        Ok(())
    }
}
