//! One run of a command: its game, its positions, and what it shows while it works.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::arguments::Arguments;
use super::failure::{self, Failure};
use super::oracle::Oracle;
use super::positions::Group;
use super::progress::Bar;
use super::spot::Spot;
use super::view::{AnyGame, AnySolution, Traits};
use super::watchdog::{Phase, Watchdog};
use crate::engine::{AlphaBeta, Need, Settings};
use crate::error::Error;
use crate::escape::printable_json;
use crate::text::{Count, counted};

pub struct Session<'a> {
    pub game: Box<dyn AnyGame>,
    pub traits: Traits,
    pub arguments: &'a Arguments,
    /// `None` is the automatic choice.
    engine: Option<String>,
    /// At least one.
    spots: Vec<Spot>,
    /// Those that the command should answer now.
    pub run: Range<usize>,
    watchdog: &'a Watchdog,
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
        Group { game, spots }: Group,
        arguments: &'a Arguments,
        watchdog: &'a Watchdog,
    ) -> Result<Self, Failure> {
        let bar = if arguments.quiet { None } else { Bar::new() };
        Ok(Self {
            traits: game.traits(),
            engine: arguments.engine(&*game)?,
            game,
            arguments,
            run: 0..spots.len(),
            spots,
            watchdog,
            bar,
            started: Instant::now(),
            solution: None,
        })
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots[self.run.clone()]
    }

    /// The settings for work that is about to begin, which Ctrl-C and the progress bar then follow.
    pub fn begin(&self) -> Settings {
        let mut settings = self.arguments.settings.clone();
        settings.outcome_only |= self.traits.outcome_only;
        if let Some(bar) = self.bar.clone() {
            settings.limits.observer = Some(Arc::new(move |progress| bar.show(progress)));
        }
        settings.limits.started = Some(self.watchdog.started());
        self.watchdog.enter(Phase::Solving);
        settings
    }

    /// Solves or loads, and saves if that was asked for.
    pub fn solve(&mut self, need: Need) -> Result<Arc<dyn AnySolution>, Error> {
        if let Some(solution) = &self.solution {
            return Ok(Arc::clone(solution));
        }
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
        settings.limits.started = None;
        self.watchdog.enter(Phase::Interactive);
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
        match self.arguments.json && text.starts_with('{') {
            true => writeln!(out, "{}", printable_json(text.into()))?,
            false => writeln!(out, "{}", text.trim_end())?,
        }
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
            failure::say(format_args!("({engine}: {states}{resumed} in {seconds:.2} s)"));
        }
    }

    pub fn hide_bar(&self) {
        self.bar.iter().for_each(Bar::hide);
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.hide_bar();
    }
}
