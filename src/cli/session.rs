//! One run of a command: its game, its positions, and what it shows while it works.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Instant;

use super::arguments::{Arguments, EngineName};
use super::failure::Failure;
use super::input::read_text;
use super::progress::{self, Bar};
use super::spot::Spot;
use super::view::{AnyGame, AnySolution, Program, Traits};
use super::words::counted;
use crate::engine::Need;
use crate::error::Error;

pub struct Session<'a> {
    pub game: Box<dyn AnyGame>,
    pub traits: Traits,
    pub arguments: &'a Arguments,
    /// At least one.
    pub spots: Vec<Spot>,
    bar: Option<Bar>,
    started: Instant,
    solution: Option<Arc<dyn AnySolution>>,
}

impl<'a> Session<'a> {
    pub fn new(Program(mut game): Program, arguments: &'a Arguments) -> Result<Self, Failure> {
        let spots = spots(&mut *game, arguments).map_err(Failure::Input)?;
        let bar = if arguments.quiet { None } else { Bar::new() };
        Ok(Self {
            traits: game.traits(),
            game,
            arguments,
            spots,
            bar,
            started: Instant::now(),
            solution: None,
        })
    }

    pub fn solve(&mut self, need: Need) -> Result<Arc<dyn AnySolution>, Error> {
        let mut settings = self.arguments.settings.clone();
        // Alpha-beta keeps no table, but answers whatever it is asked later.
        let searches = self.arguments.engine == EngineName::AlphaBeta;
        settings.need = if searches { need } else { need.max(self.traits.need) };
        if let Some(bar) = self.bar.clone() {
            settings.limits.observer = Some(Arc::new(move |progress| bar.show(progress)));
        }
        progress::set_working(true);
        let positions: Vec<_> = self.spots.iter().map(Spot::state).collect();
        let solution = self.game.solve(settings, self.arguments.engine, &positions)?;
        Ok(Arc::clone(self.solution.insert(solution.into())))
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
            // The answer is out, so a closed stderr is no failure.
            let _ = writeln!(io::stderr(), "({engine}: {states} in {seconds:.2} s)");
        }
    }

    fn hide_bar(&self) {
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
