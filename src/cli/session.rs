//! One run of a command: its game, its positions, and what it shows while it works.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use super::AnyProgram;
use super::arguments::Arguments;
use super::failure::Failure;
use super::input::read_text;
use super::oracle::Oracle;
use super::progress::{self, Bar};
use super::spot::Spot;
use super::view::{AnyGame, AnySolution, Traits};
use crate::engine::{AlphaBeta, Need, Settings};
use crate::error::Error;
use crate::text::{Count, counted};

pub struct Session<'a> {
    pub game: Box<dyn AnyGame>,
    pub traits: Traits,
    pub arguments: &'a Arguments,
    /// `None` is the automatic choice.
    engine: Option<String>,
    /// At least one.
    pub spots: Vec<Spot>,
    bar: Option<Bar>,
    started: Instant,
    pub solution: Option<Arc<dyn AnySolution>>,
}

#[derive(serde::Serialize)]
pub struct Work {
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed_states: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states_per_process: Option<Vec<u64>>,
}

impl<'a> Session<'a> {
    pub fn new(
        AnyProgram(mut game): AnyProgram,
        arguments: &'a Arguments,
    ) -> Result<Self, Failure> {
        let spots = spots(&mut *game, arguments).map_err(Failure::Input)?;
        let bar = if arguments.quiet { None } else { Bar::new() };
        Ok(Self {
            traits: game.traits(),
            engine: arguments.engine(&*game)?,
            game,
            arguments,
            spots,
            bar,
            started: Instant::now(),
            solution: None,
        })
    }

    /// The settings for work that is about to begin, which Ctrl-C and the progress bar then follow.
    pub fn begin(&self) -> Settings {
        let mut settings = self.arguments.settings.clone();
        settings.outcome_only |= self.traits.outcome_only;
        if let Some(bar) = self.bar.clone() {
            settings.limits.observer = Some(Arc::new(move |progress| bar.show(progress)));
        }
        progress::set_working(true);
        settings
    }

    /// Solves or loads, and saves if that was asked for.
    pub fn solve(&mut self, need: Need) -> Result<Arc<dyn AnySolution>, Error> {
        let (arguments, mut settings) = (self.arguments, self.begin());
        settings.need = match &arguments.save {
            Some(path) => self.game.prepare_to_save(path).map(|()| Need::Table)?,
            // Neither keeps a table in memory, and both answer whatever they are asked later.
            None if self.engine.as_deref() == Some(AlphaBeta::NAME) || arguments.load.is_some() => {
                need
            }
            None => need.max(self.traits.need),
        };
        let positions: Vec<_> = self.spots.iter().map(Spot::state).collect();
        let solution = match () {
            #[cfg(feature = "cluster")]
            () if let Some(cluster) = &arguments.cluster => {
                self.game.join(settings, cluster)?.expect("only process 0 carries out a command")
            }
            () => self.game.solve(
                settings,
                self.engine.as_deref(),
                arguments.load.as_deref(),
                &positions,
            )?,
        };
        arguments.save.iter().try_for_each(|path| solution.save(path))?;
        Ok(Arc::clone(self.solution.insert(solution.into())))
    }

    /// For a command that waits for a person, and that Ctrl-C therefore simply ends.
    pub fn oracle(&mut self, with_bar: bool) -> Result<Oracle, Error> {
        let Arguments { save, load, settings, .. } = self.arguments;
        let has_files = save.is_some() || load.is_some() || settings.checkpoint.is_some();
        let table = has_files.then(|| self.solve(Need::Line)).transpose()?;
        let mut settings = self.begin();
        settings.limits.observer.take_if(|_| !with_bar);
        progress::set_working(false);
        Ok(Oracle::new(settings, self.engine.clone(), table))
    }

    /// What a JSON answer says of the work.
    pub fn work(&self) -> Work {
        let solution = self.solution.as_ref();
        Work {
            resumed_states: self
                .arguments
                .settings
                .checkpoint
                .as_ref()
                .and(solution)
                .map(|solution| solution.states_resumed()),
            states_per_process: solution.and_then(|solution| solution.states_per_process()),
        }
    }

    /// Prints a piece of the answer, clear of the progress bar.
    pub fn print(&self, out: &mut dyn Write, text: &str) -> io::Result<()> {
        self.hide_bar();
        writeln!(out, "{}", text.trim_end())?;
        out.flush()
    }

    /// Says what the work took.
    pub fn finish(self) {
        self.hide_bar();
        if let Some(solution) = self.solution.as_ref().filter(|_| !self.arguments.quiet) {
            let (engine, states) = (solution.engine(), counted(solution.states_visited(), "state"));
            let seconds = self.started.elapsed().as_secs_f64();
            let resumed = self.work().resumed_states.filter(|&states| states > 0);
            let resumed = resumed
                .map_or(String::new(), |states| format!(", {} of them resumed,", Count(states)));
            // The answer is out, so a closed stderr is no failure.
            let _ = writeln!(io::stderr(), "({engine}: {states}{resumed} in {seconds:.2} s)");
        }
    }

    pub fn hide_bar(&self) {
        self.bar.iter().for_each(Bar::hide);
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.hide_bar();
        progress::set_working(false);
    }
}

fn spots(game: &mut dyn AnyGame, arguments: &Arguments) -> Result<Vec<Spot>, String> {
    let after = arguments.after.as_deref().unwrap_or_default();
    let Some(path) = &arguments.positions else {
        return Ok(vec![Spot::parse(game, arguments.position.as_deref(), after)?]);
    };
    let mut spots = Vec::new();
    for (number, line) in (1..).zip(read_text(Some(path))?.lines().map(str::trim)) {
        if line.trim_matches([',', ';', '"']).is_empty() {
            continue;
        }
        // A spreadsheet quotes a cell that holds a comma.
        let unquoted = || Some(line.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\""));
        let spot = Spot::parse(game, Some(line), after).or_else(|why| {
            unquoted().map_or(Err(why), |text| Spot::parse(game, Some(&text), after))
        });
        spots.push(spot.map_err(|why| format!("{}, line {number}: {why}", path.display()))?);
    }
    if spots.is_empty() {
        return Err(format!("{} holds no position", path.display()));
    }
    Ok(spots)
}
