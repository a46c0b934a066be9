//! `sweep`: a row of results for each set of the game's options.

use std::io::Write;
use std::time::Instant;

use super::grundy::period;
use crate::cli::arguments::Arguments;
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
    let (kinds, varied) = (sweep.kinds()?, variations.iter().map(|variation| &*variation.name));
    let results = [
        ("value", true),
        ("lower", kinds.has_chance),
        ("upper", kinds.has_chance),
        ("exact", arguments.exact),
        ("distance", true),
        ("period", kinds.has_heaps),
        ("preperiod", kinds.has_heaps),
    ];
    let shown = results.iter().filter(|(_, is_shown)| *is_shown).map(|&(name, _)| name);
    let columns = Vec::from_iter(varied.chain(shown).chain(["states", "seconds", "error"]));

    let mut places = vec![0; variations.len()];
    let rows = std::iter::successors(Some(places.clone()), |_| {
        // The last option changes fastest.
        let turning = (0..places.len()).rfind(|&at| places[at] < variations[at].last())?;
        places[turning] += 1;
        places[turning + 1..].fill(0);
        Some(places.clone())
    });
    let mut rows = rows.map(|places| sweep.row(&places, results.map(|(_, is_shown)| is_shown)));
    if arguments.json {
        return rows.try_for_each(|row| {
            writeln!(
                out,
                "{}",
                printable_json(serde_json::to_string(&Object(columns.iter().zip(row?).collect()))?)
            )?;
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
    fn options(&self, places: &[u64]) -> Options {
        let values = self
            .variations
            .iter()
            .zip(places)
            .map(|(variation, &place)| (variation.name.clone(), variation.value(place)));
        self.options.with(values)
    }

    /// Whether any game of the sweep has heaps or chance, judged by the first set of options and each option's last value.
    /// If all of those fail alike, the error is in the fixed options, and the sweep is refused.
    fn kinds(&self) -> Result<Kinds, Failure> {
        let count = self.variations.len();
        let sets = (0..=count).map(|moved| {
            Vec::from_iter(
                (0..count).map(|at| if at + 1 == moved { self.variations[at].last() } else { 0 }),
            )
        });
        let mut built = Vec::new();
        for places in sets {
            self.watchdog.restart();
            let game = (self.build)(&self.options(&places));
            game.iter().try_for_each(|game| self.arguments.engine(&game.solver).map(drop))?;
            built.push(game.map(|game| game.rules().info));
        }
        match &built[0] {
            Err(error)
                if built.iter().all(|other| {
                    other.as_ref().is_err_and(|other| other.to_string() == error.to_string())
                }) =>
            {
                Err(Failure::input(error))
            }
            _ => Ok(Kinds {
                has_heaps: built.iter().flatten().any(|info| info.facts.heaps),
                has_chance: built.iter().flatten().any(|info| info.kind.has_chance()),
            }),
        }
    }

    fn row(&self, places: &[u64], is_shown: [bool; 7]) -> Result<Vec<Json>, Failure> {
        let (started, mut results) = (Instant::now(), Results::default());
        let error = match self.solve(places, &mut results) {
            Ok(()) => Json::Null,
            Err(Failure::Library(error)) if !is_interruption(&error) => {
                Json::Word(error.to_string())
            }
            Err(Failure::Input(problem)) => Json::Word(problem),
            Err(other) => return Err(other),
        };
        let varied = self.variations.iter().zip(places).map(|(variation, &place)| match variation
            .value(place)
        {
            text if text.parse::<i128>().is_ok_and(|number| number.to_string() == text) => {
                Json::Number(text)
            }
            text => Json::Word(text),
        });
        let ([lower, upper], [period, preperiod]) =
            (results.bounds, results.period.map(Json::from));
        let cells = [
            results.value,
            lower,
            upper,
            results.exact,
            results.distance.into(),
            period,
            preperiod,
        ];
        let seconds = Json::Number(format!("{:.6}", started.elapsed().as_secs_f64()));
        Ok(varied
            .chain(
                cells
                    .into_iter()
                    .zip(is_shown)
                    .filter_map(|(cell, is_shown)| is_shown.then_some(cell)),
            )
            .chain([results.states.into(), seconds, error])
            .collect())
    }

    fn solve(&self, places: &[u64], results: &mut Results) -> Result<(), Failure> {
        self.watchdog.restart();
        let group = Group::single(self.build, &self.options(places), self.arguments)
            .map_err(Failure::Input)?;
        let mut session = Session::new(group, self.arguments, self.watchdog)?;
        let solution = session.solve(Need::Value)?;
        let entry = solution.entry_at(session.lines()[0].state())?;
        (results.value, results.distance) =
            (session.style.json(entry.value), entry.distance.moves());
        results.bounds = session.style.bounds(entry.value).flatten().unwrap_or_default();
        results.exact =
            session.fraction(session.lines()[0].state()).flatten().map_or(Json::Null, Json::Word);
        results.states = Some(solution.monitor.states());
        if session.program.rules().info.facts.heaps {
            // Evaluating the position first extends the sequence, which may then prove a period.
            // The solve has checked the facts.
            let settings = Settings { trusts_facts: true, ..session.begin() };
            let mut values = session.program.solver.grundy(&[], settings)?;
            if solution.report.engine == grundy::NAME {
                values.value(session.lines()[0].state())?;
            }
            results.period = period(&mut values, self.arguments.settings.limits.states)?
                .map_or([None; 2], |found| [Some(found.period), Some(found.preperiod)]);
        }
        Ok(())
    }
}

struct Kinds {
    has_heaps: bool,
    has_chance: bool,
}

#[derive(Default)]
struct Results {
    value: Json,
    bounds: [Json; 2],
    exact: Json,
    distance: Option<u64>,
    period: [Option<u64>; 2],
    states: Option<u64>,
}
