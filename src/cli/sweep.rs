//! `sweep`.

use std::io::Write;
use std::time::Instant;

use super::arguments::Arguments;
use super::failure::{Failure, is_interruption};
use super::positions::Group;
use super::session::Session;
use super::watchdog::Watchdog;
use super::words::{Json, Object};
use super::{Build, Options};
use crate::engine::{GRUNDY, Need};
use crate::escape::printable_json;
use crate::solution::Csv;

/// The values that one option runs through.
#[derive(Clone)]
pub struct Variation {
    name: String,
    values: Values,
}

#[derive(Clone)]
enum Values {
    Range { first: i128, last: i128 },
    List(Vec<String>),
}

impl Variation {
    /// Reads `NAME=A..B` or `NAME='X Y Z'`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write NAME=A..B for whole numbers, or NAME='X Y Z' for a list";
        let (name, values) = text.split_once('=').ok_or(FORM)?;
        let words: Vec<_> =
            values.trim_matches(['\'', '"']).split_whitespace().map(String::from).collect();
        let whole = |text: &str| text.parse::<i64>().ok().map(i128::from);
        let range = |word: &str| {
            word.split_once("..")
                .and_then(|(first, last)| whole(first).zip(whole(last.trim_start_matches('='))))
        };
        let values = match &words[..] {
            [] => return Err(FORM),
            [word] if word.contains("..") && !word.contains(['/', '\\']) => {
                match range(word).ok_or(FORM)? {
                    (first, last) if first > last => return Err("the range is empty"),
                    (first, last) => Values::Range { first, last },
                }
            }
            _ => Values::List(words),
        };
        Ok(Self { name: name.trim().trim_start_matches("--").into(), values })
    }

    fn last(&self) -> u64 {
        match &self.values {
            Values::Range { first, last } => (last - first) as u64,
            Values::List(words) => words.len() as u64 - 1,
        }
    }

    fn value(&self, place: u64) -> String {
        match &self.values {
            Values::Range { first, .. } => (first + i128::from(place)).to_string(),
            Values::List(words) => words[place as usize].clone(),
        }
    }
}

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
    let periods: &[_] = if sweep.has_periods()? { &["period", "preperiod"] } else { &[] };
    let varied: Vec<_> = variations.iter().map(|variation| &*variation.name).collect();
    let columns =
        [&varied[..], &["value", "distance"], periods, &["states", "seconds", "error"]].concat();

    let mut places = vec![0; variations.len()];
    let rows = std::iter::successors(Some(places.clone()), |_| {
        // The last option changes fastest.
        let turning = (0..places.len()).rfind(|&at| places[at] < variations[at].last())?;
        places[turning] += 1;
        places[turning + 1..].fill(0);
        Some(places.clone())
    });
    let mut rows = rows.map(|places| sweep.row(&places, !periods.is_empty()));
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

    /// Tries the first set, and each option's last value. If none makes a game, the options are bad.
    fn has_periods(&self) -> Result<bool, Failure> {
        let count = self.variations.len();
        let sets = (0..=count).map(|moved| {
            Vec::from_iter(
                (0..count).map(|at| if at + 1 == moved { self.variations[at].last() } else { 0 }),
            )
        });
        let mut built = Vec::new();
        for places in sets {
            self.watchdog.restart();
            let game = (self.build)(&self.options(&places)).map(|program| program.0);
            game.iter().try_for_each(|game| self.arguments.engine(&**game).map(drop))?;
            built.push(game.map(|game| game.traits().heaps));
        }
        match &built[0] {
            Err(error)
                if built.iter().all(|other| {
                    other.as_ref().is_err_and(|other| other.to_string() == error.to_string())
                }) =>
            {
                Err(Failure::input(error))
            }
            _ => Ok(built.into_iter().flatten().any(|heaps| heaps)),
        }
    }

    fn row(&self, places: &[u64], with_periods: bool) -> Result<Vec<Json>, Failure> {
        let (started, mut found) = (Instant::now(), Found::default());
        let error = match self.solve(places, &mut found) {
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
        let period = found.period.into_iter().filter(|_| with_periods).map(Json::from);
        let seconds = Json::Number(format!("{:.6}", started.elapsed().as_secs_f64()));
        Ok(varied
            .chain([found.value, found.distance.into()])
            .chain(period)
            .chain([found.states.into(), seconds, error])
            .collect())
    }

    fn solve(&self, places: &[u64], found: &mut Found) -> Result<(), Failure> {
        self.watchdog.restart();
        let group = Group::single(self.build, &self.options(places), self.arguments)
            .map_err(Failure::Input)?;
        let mut session = Session::new(group, self.arguments, self.watchdog)?;
        let solution = session.solve(Need::Value)?;
        let entry = solution.entry(session.spots()[0].state())?;
        (found.value, found.distance) = (session.traits.json(entry.value), entry.distance.moves());
        found.states = Some(solution.states_visited());
        if session.traits.heaps {
            // Reaching the position may take the search further than it would go by itself.
            let mut values = session.game.grundy(session.begin());
            if solution.engine() == GRUNDY {
                values.value(session.spots()[0].state())?;
            }
            found.period = values
                .period()?
                .map_or([None; 2], |found| [Some(found.period), Some(found.preperiod)]);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Found {
    value: Json,
    distance: Option<u64>,
    period: [Option<u64>; 2],
    states: Option<u64>,
}

#[cfg(test)]
mod tests {
    use super::Variation;

    fn values(variation: &Variation) -> Vec<String> {
        (0..=variation.last().min(20)).map(|place| variation.value(place)).collect()
    }

    #[test]
    fn ranges_and_lists_give_their_values_and_no_text_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let first = [random.i64(..i64::MAX - 9), i64::MIN, i64::MAX - 9][random.usize(..3)];
            let wanted = Vec::from_iter(
                (first..=first + random.i64(0..10)).map(|number| number.to_string()),
            );
            for text in [
                format!("n={first}..{}", wanted[wanted.len() - 1]),
                format!("--n='{}'", wanted.join(" ")),
            ] {
                let variation = Variation::parse(&text).unwrap();
                assert_eq!((&*variation.name, values(&variation)), ("n", wanted.clone()));
            }

            let parts = ["n", "=", "..", "-", "1", "9223372036854775807", " ", "'", "/", "é"];
            let noise: String = (0..6).map(|_| parts[random.usize(..parts.len())]).collect();
            if let Ok(variation) = Variation::parse(&noise) {
                assert!(values(&variation).iter().all(|value| !value.is_empty()), "{noise}");
            }
        }
    }
}
