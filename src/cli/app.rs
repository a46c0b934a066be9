//! A game's own options, and the way in to the command line.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgAction, value_parser};

use super::arguments::{self, Arguments, Command};
use super::commands;
use super::failure::{Exit, Failure, InputError};
use super::host::Host;
use super::options::Options;
use super::positions::{Build, Positions};
use super::program::{AnyProgram, Program};
use super::session::Session;
use super::sum::game_or_sum;
use super::watchdog::{Phase, Watchdog};
use crate::game::Game;

/// Runs the command line on a game that has no options of its own.
pub fn run<G: Game>(game: G) -> ExitCode {
    let game = Arc::new(game);
    App::new("Solves a game exactly.").run(|_| Ok(Program::shared(Arc::clone(&game))))
}

/// The command line of a game that has options or input of its own.
///
/// An option may have any name. If that is also a common one's, such as `--seed`, the common option
/// becomes `--solver-seed`.
///
/// ```no_run
/// # use perfect_play::{Game, Outcome, Step};
/// # struct Matches(u32);
/// # impl Game for Matches {
/// #     type State = u32;
/// #     type Move = u32;
/// #     type Payoff = Outcome;
/// #     fn start(&self) -> u32 { self.0 }
/// #     fn payoff(&self, _: &u32) -> Option<Outcome> { None }
/// #     fn moves(&self, &left: &u32) -> impl IntoIterator<Item = u32> { 1..=left.min(2) }
/// #     fn play(&self, left: &u32, taken: &u32) -> Step<Self> { Step::to(left - taken) }
/// # }
/// use perfect_play::cli::App;
///
/// fn main() -> std::process::ExitCode {
///     App::new("Take one or two matches.")
///         .option("matches", "21", "How many matches there are")
///         .run(|options| Ok(Matches(options.get("matches")?)))
/// }
/// ```
#[derive(Debug)]
#[must_use]
pub struct App {
    about: String,
    options: Vec<Arg>,
    input: Option<Arg>,
}

impl App {
    /// A program that `--help` describes with `about`.
    pub fn new(about: &str) -> Self {
        Self { about: about.into(), options: Vec::new(), input: None }
    }

    /// Adds `--name VALUE`, with a default.
    pub fn option(self, name: &str, default: &str, help: &str) -> Self {
        self.add(valued(name, help).default_value(default.to_owned()))
    }

    /// Adds `--name VALUE`, which may be absent.
    pub fn optional(self, name: &str, help: &str) -> Self {
        self.add(valued(name, help))
    }

    /// Adds the switch `--name`.
    pub fn flag(self, name: &str, help: &str) -> Self {
        self.add(named(name, help).action(ArgAction::SetTrue))
    }

    /// Adds `[FILE]`, which [`Options::input`] reads. Without it, that reads standard input.
    pub fn input(mut self, help: &str) -> Self {
        let help = format!("{help} [default: standard input]");
        let file = Arg::new(arguments::INPUT).value_name("FILE").help(help);
        self.input = Some(file.value_parser(value_parser!(std::path::PathBuf)));
        self
    }

    fn add(mut self, option: Arg) -> Self {
        self.options.retain(|earlier| earlier.get_id() != option.get_id());
        self.options.push(option.global(true).help_heading("Options of this game"));
        self
    }

    /// Reads the process's arguments, makes the game with `build`, and carries out the command.
    /// Return the result from `main`.
    ///
    /// `build` gives a game, or a [`Program`](super::Program) that changes how the command line handles it.
    /// A sweep calls it for each set of options.
    ///
    /// The limits bind `build` and the game's methods too. If one of them is still running past a limit,
    /// or after Ctrl-C, the process ends there, with the usual message and status.
    pub fn run<P: Into<AnyProgram>>(
        self,
        build: impl Fn(&Options) -> Result<P, InputError>,
    ) -> ExitCode {
        self.run_process(&|options| build(options).map(P::into))
    }

    /// Like [`run`](Self::run), with the arguments, input and output of the `host`.
    ///
    /// # Errors
    ///
    /// The status and the message with which a process would end.
    pub fn run_in<P: Into<AnyProgram>>(
        self,
        host: Host,
        build: impl Fn(&Options) -> Result<P, InputError>,
    ) -> Result<(), Exit> {
        self.run_command(host, &|options| build(options).map(P::into)).map_err(Failure::exit)
    }

    fn run_process(self, build: Build<'_>) -> ExitCode {
        let host = Host::new(std::env::args_os(), io::stdout());
        self.run_command(host, build).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    fn run_command(self, host: Host, build: Build<'_>) -> Result<(), Failure> {
        let (mut arguments, matches) =
            Arguments::parse(&host.arguments, &self.about, &self.options, self.input)?;
        (arguments.keyboard, arguments.guest) = (host.keyboard, host.guest);
        let watchdog = match arguments.guest {
            Some(_) => Watchdog::idle(&arguments.settings.limits),
            None => Watchdog::start(&arguments.settings.limits, arguments.answers_in_json()),
        };
        let build = &|options: &Options| arguments.variant.of(game_or_sum(build, options)?);
        let options = Options::new(&self.options, &matches, &arguments);
        let mut out = BufWriter::with_capacity(1 << 16, host.output);
        if let Command::Sweep { variations, .. } = &arguments.command {
            return commands::sweep(build, &options, &arguments, variations, &watchdog, &mut out);
        }
        let Positions { groups, runs } =
            Positions::new(build, &options, &arguments).map_err(Failure::Input)?;
        if groups.len() > 1 && arguments.needs_one_game() {
            return Err(Failure::input(
                "the positions belong to different games, and --save, --checkpoint and --hosts take one",
            ));
        }
        let sessions = groups.into_iter().map(|group| Session::new(group, &arguments, &watchdog));
        let mut sessions = sessions.collect::<Result<Vec<_>, _>>()?;
        for (group, run) in runs {
            sessions[group].run = run;
            commands::run(&mut sessions[group], build, &options, &mut out)
                .map_err(|failure| sessions[group].explain(failure, &mut out))?;
        }
        out.flush()?;
        watchdog.enter(Phase::Done);
        if !matches!(arguments.command, Command::Play { .. }) {
            sessions.into_iter().for_each(Session::finish);
        }
        Ok(())
    }
}

fn named(name: &str, help: &str) -> Arg {
    Arg::new(format!("{}{name}", arguments::OWN)).long(name.to_owned()).help(help.to_owned())
}

fn valued(name: &str, help: &str) -> Arg {
    named(name, help).value_name(name.to_uppercase()).allow_negative_numbers(true)
}
