//! The commands, and the options that every game has.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, arg, value_parser};
use same_file::Handle;

use super::failure::Failure;
use super::options::choose;
use super::sweep::Variation;
use super::view::AnyGame;
use crate::engine::{Need, Settings};
use crate::solution::Format;

/// The id of the game's input file.
pub const INPUT: &str = "input file";
/// Begins the ids of the game's own options, to keep them apart from ours.
pub const OWN: &str = "own ";

pub enum Command {
    Solve {
        line: bool,
    },
    Analyze,
    Stats,
    Export(Format),
    Check {
        seed: u64,
    },
    Verify,
    Play {
        second: bool,
    },
    #[cfg(feature = "explore")]
    Explore {
        port: Option<u16>,
    },
    Grundy {
        sequence: bool,
    },
    Sweep(Vec<Variation>),
    Plot(Option<PathBuf>),
}

const FORMATS: &[(&str, Format)] = &[
    ("csv", Format::Csv),
    ("jsonl", Format::JsonLines),
    ("dot", Format::Dot),
    ("edges", Format::Edges),
];

pub struct Arguments {
    pub command: Command,
    pub position: Option<String>,
    pub after: Option<String>,
    pub positions: Option<PathBuf>,
    /// The game's input file, if one was named.
    pub input: Option<PathBuf>,
    /// As it was typed.
    engine: Option<String>,
    pub settings: Settings,
    pub save: Option<PathBuf>,
    pub load: Option<PathBuf>,
    #[cfg(feature = "cluster")]
    pub cluster: Option<crate::Cluster>,
    pub json: bool,
    pub quiet: bool,
}

impl Arguments {
    /// Also returns the matches, which hold the values of the game's own options.
    pub fn parse(
        words: &[OsString],
        about: &str,
        own: &[Arg],
        input: Option<Arg>,
    ) -> Result<(Self, ArgMatches), Failure> {
        let takes_input = input.is_some();
        let mut top =
            grammar(about, own, input).try_get_matches_from(words).map_err(Failure::Usage)?;
        let line_first = top.get_flag("line");
        let (name, matches) = match top.remove_subcommand() {
            Some(_) if top.try_contains_id(INPUT).unwrap_or(false) => {
                return Err(Failure::input("the command must come before the file"));
            }
            Some(command) => command,
            None => ("solve".to_owned(), top),
        };
        check_combination(&matches)?;
        let command = match name.as_str() {
            "solve" => Command::Solve { line: line_first || matches.get_flag("line") },
            _ if line_first => return Err(Failure::input("--line goes with solve")),
            "analyze" => Command::Analyze,
            "stats" => Command::Stats,
            "check" => Command::Check { seed: matches.get_one("seed").copied().unwrap_or(1) },
            "grundy" => Command::Grundy { sequence: matches.get_flag("sequence") },
            "sweep" => {
                Command::Sweep(matches.get_many("vary").into_iter().flatten().cloned().collect())
            }
            "plot" => Command::Plot(matches.get_one("output").cloned()),
            "play" => Command::Play { second: matches.get_flag("second") },
            #[cfg(feature = "explore")]
            "explore" => Command::Explore { port: matches.get_one("port").copied() },
            #[cfg(not(feature = "explore"))]
            "explore" => return Err(missing_feature("explore")),
            "verify" => Command::Verify,
            _ => Command::Export(match matches.get_one("format") {
                Some(&format) => format,
                None if matches.get_flag("json") => Format::JsonLines,
                None => Format::Csv,
            }),
        };
        let mut settings = Settings::new(Need::Value);
        settings.symmetry = !matches.get_flag("no-symmetry");
        settings.outcome_only = matches.get_flag("outcome-only");
        settings.threads = matches.get_one::<u16>("threads").map(|&count| count.into());
        settings.limits.states = matches.get_one("max-states").copied();
        settings.limits.memory = matches.get_one("max-memory").copied();
        settings.limits.time = matches.get_one("timeout").copied();
        settings.checkpoint = matches.get_one("checkpoint").cloned();
        let hosts = matches.get_one::<PathBuf>("hosts").zip(matches.get_one::<usize>("process"));
        if hosts.is_some()
            && !matches!(command, Command::Solve { .. } | Command::Analyze | Command::Stats)
        {
            return Err(Failure::input(format!(
                "a cluster answers solve, analyze and stats. For {name}, --save its table and --load that"
            )));
        }
        #[cfg(not(feature = "cluster"))]
        if hosts.is_some() {
            return Err(missing_feature("cluster"));
        }
        let arguments = Self {
            #[cfg(feature = "cluster")]
            cluster: hosts
                .map(|(path, &process)| {
                    super::hosts::read(path, process, matches.get_one("listen"))
                })
                .transpose()
                .map_err(Failure::Input)?,
            command,
            position: matches.get_one("position").cloned(),
            after: matches.get_one("after").cloned(),
            positions: matches.get_one("positions").cloned(),
            input: matches.try_get_one(INPUT).ok().flatten().cloned(),
            engine: matches.get_one("engine").cloned(),
            settings,
            save: matches.get_one("save").cloned(),
            load: matches.get_one("load").cloned(),
            json: matches.get_flag("json"),
            quiet: matches.get_flag("quiet"),
        };
        if arguments.positions.is_some()
            && !matches!(
                arguments.command,
                Command::Solve { .. } | Command::Analyze | Command::Grundy { sequence: false }
            )
        {
            return Err(Failure::input("--positions goes with solve, analyze or grundy"));
        }
        let files = [&arguments.save, &arguments.load, &arguments.settings.checkpoint];
        if files.iter().any(|file| file.is_some())
            && matches!(
                arguments.command,
                Command::Check { .. } | Command::Grundy { .. } | Command::Sweep(_)
            )
        {
            return Err(Failure::input(format!(
                "--save, --load and --checkpoint do not go with {name}"
            )));
        }
        arguments.protect_inputs(takes_input, matches.get_one("hosts"))?;
        Ok((arguments, matches))
    }

    /// Refuses to write over a file that the command reads, by any of its names.
    fn protect_inputs(&self, takes_input: bool, hosts: Option<&PathBuf>) -> Result<(), Failure> {
        let stdin = Path::new("-");
        let input = takes_input.then(|| self.input.as_deref().unwrap_or(stdin));
        let texts = [input, self.positions.as_deref(), hosts.map(PathBuf::as_path)];
        // Opening a pipe would wait for its other end.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let refuse = |option: &str, output: Option<&Path>, kept: &[Option<&Path>]| {
            let Some(output) = output else { return Ok(()) };
            let is_output = |path: &Path| {
                let handle = if path == stdin { Handle::stdin().ok() } else { open(path) };
                (path == output && path != stdin) || (handle.is_some() && handle == open(output))
            };
            match kept.iter().flatten().any(|path| is_output(path)) {
                true => Err(Failure::input(format!(
                    "{option} would overwrite {}, which this command also uses as input. Choose another name",
                    output.display()
                ))),
                false => Ok(()),
            }
        };
        refuse("--save", self.save.as_deref(), &texts)?;
        let Command::Plot(output) = &self.command else { return Ok(()) };
        refuse(
            "--output",
            output.as_deref(),
            &[&texts[..], &[self.load.as_deref(), self.save.as_deref()]].concat(),
        )
    }

    /// Whether some option ties all positions to one table.
    pub fn needs_one_game(&self) -> bool {
        #[cfg(feature = "cluster")]
        if self.cluster.is_some() {
            return true;
        }
        self.save.is_some() || self.settings.checkpoint.is_some()
    }

    /// The name of the engine that was asked for, or `None` for the automatic choice.
    pub fn engine(&self, game: &dyn AnyGame) -> Result<Option<String>, Failure> {
        let Some(typed) = &self.engine else { return Ok(None) };
        let named = game.engines().into_iter().map(|name| (name, Some(name.to_owned())));
        choose(typed, &Vec::from_iter([("auto", None)].into_iter().chain(named)))
            .map_err(|why| Failure::input(format!("invalid value '{typed}' for --engine: {why}")))
    }
}

/// clap would check these only among the options that stand on one side of the command.
fn check_combination(matches: &ArgMatches) -> Result<(), Failure> {
    const CONFLICTS: [(&str, &str); 5] = [
        ("positions", "position"),
        ("load", "checkpoint"),
        ("load", "engine"),
        ("hosts", "load"),
        ("hosts", "engine"),
    ];
    const NEEDS: [(&str, &str); 3] =
        [("hosts", "process"), ("process", "hosts"), ("listen", "hosts")];
    let has = |name| matches.contains_id(name);
    if let Some((one, other)) = CONFLICTS.into_iter().find(|&(one, other)| has(one) && has(other)) {
        return Err(Failure::input(format!("--{one} cannot be used with --{other}")));
    }
    match NEEDS.into_iter().find(|&(one, other)| has(one) && !has(other)) {
        Some((one, other)) => Err(Failure::input(format!("--{one} needs --{other}"))),
        None => Ok(()),
    }
}

#[cfg(not(all(feature = "explore", feature = "cluster")))]
fn missing_feature(name: &str) -> Failure {
    Failure::input(format!(
        "this program was built without perfect-play's feature `{name}`. For an example, add `--features {name}` to the cargo command"
    ))
}

fn grammar(about: &str, own: &[Arg], input: Option<Arg>) -> clap::Command {
    let line = arg!(--line "Also tell best play, move by move");
    let format = arg!(--format <FORMAT> "csv and jsonl: the table; dot: the graph; edges: the rules [default: csv]");
    let command = |name: &'static str, about: &'static str| {
        clap::Command::new(name).about(about).args(&input)
    };
    let commands = [
        command("solve", "The value of a position, and a best move (the default)").arg(&line),
        command("analyze", "Every legal move, best first"),
        command("stats", "The whole game in figures"),
        command("export", "The whole game as text").arg(one_of(format, FORMATS)),
        command(
            "check",
            "Whether the rules keep the contracts of their traits. --max-states sets the effort",
        )
        .arg(
            arg!(--seed <N> "The seed of the sample, for a large game [default: 1]")
                .value_parser(value_parser!(u64)),
        ),
        command("verify", "Whether the solution, fresh or loaded, is right in every state"),
        command("grundy", "The Grundy value of an impartial game, and its period where one is proven")
            .arg(arg!(--sequence "List the values up to this position, as CSV")),
        command("sweep", "One row of CSV for each set of this game's options").arg(
            arg!(--vary <VALUES> "NAME=A..B, with B included, or NAME='X Y Z'. May be given several times")
                .required(true).action(clap::ArgAction::Append).value_parser(Variation::parse),
        ),
        command("plot", "A picture of the solution, as SVG")
            .arg(arg!(--output <FILE> "Where to write it [default: standard output]").value_parser(value_parser!(PathBuf))),
        command("play", "A game against perfect play, in the terminal").arg(arg!(--second "Let the solver move first")),
        command("explore", "A page on which to walk through the game, in a browser on this machine").arg(
            arg!(--port <PORT> "0 takes any that is free [default: 8080, if that is free]").value_parser(value_parser!(u16)),
        ),
    ];
    let groups = [
        ("Position", vec![
            arg!(--position <TEXT> "Ask about this position instead of the start").allow_hyphen_values(true),
            arg!(--after <MOVES> "First play these moves, separated by spaces").allow_hyphen_values(true),
            arg!(--positions <FILE> "Ask about each line of this file")
                .value_parser(value_parser!(PathBuf)),
        ]),
        ("Solving", vec![
            arg!(--engine <ENGINE> "auto, minimax, alpha-beta, retrograde, path, or one of the game's own [default: auto]"),
            arg!(--"outcome-only" "Skip the distance, where that is faster"),
            arg!(--"no-symmetry" "Keep symmetric positions apart"),
            arg!(--threads <N> "How many threads may work [default: one for each core]")
                .value_parser(value_parser!(u16).range(1..=1024)),
        ]),
        ("Limits", vec![
            arg!(--"max-states" <N> "Stop past this many states").value_parser(count),
            arg!(--"max-memory" <SIZE> "Stop short of this much memory, such as 200MB or 4GB [default: what is free]")
                .value_parser(size),
            arg!(--timeout <SECONDS> "Stop after this long").value_parser(seconds),
        ]),
        ("Files", vec![
            arg!(--save <FILE> "Solve the whole game, and save its table").value_parser(value_parser!(PathBuf)),
            arg!(--load <FILE> "Answer from a saved table").value_parser(value_parser!(PathBuf)),
            arg!(--checkpoint <DIR> "Solve the whole game, keep the progress in this folder, and resume from it").value_parser(value_parser!(PathBuf)),
        ]),
        ("Cluster", vec![
            arg!(--hosts <FILE> "Share the whole game among processes. The file has a host:port for each, one a line")
                .value_parser(value_parser!(PathBuf)),
            arg!(--process <I> "Which of those this is, from 0. Process 0 prints the answer").value_parser(value_parser!(usize)),
            arg!(--listen <ADDRESS> "Listen on this address, such as 0.0.0.0, rather than on this process's line of --hosts"),
        ]),
        ("Output", vec![
            arg!(--json "Answer in JSON"),
            arg!(--quiet "Print no progress and no timings"),
        ]),
    ];
    let common = groups.into_iter().flat_map(|(heading, options)| {
        options.into_iter().map(move |option| option.global(true).help_heading(heading))
    });
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    let (program, file) = (
        program.file_stem().unwrap_or_default().display(),
        if input.is_some() { " [FILE]" } else { "" },
    );
    // The game's own option keeps its name, so that a later release's new one breaks no program.
    let is_taken = |name: &str| own.iter().any(|option| option.get_long() == Some(name));
    let give_way = |option: Arg| match option.get_long().filter(|name| is_taken(name)) {
        Some(name) => option.clone().long(format!("solver-{name}")),
        None => option,
    };
    clap::Command::new("game")
        .disable_help_flag(is_taken("help"))
        .override_usage(format!("{program} [COMMAND] [OPTIONS]{file}"))
        .about(about.to_owned())
        .args_override_self(true)
        .max_term_width(100)
        .args(&input)
        .arg(give_way(line))
        .args(own)
        .args(common.map(give_way))
        .subcommands(commands.map(|command| command.mut_args(give_way)))
}

fn one_of<T: Copy + Send + Sync + 'static>(
    option: Arg,
    choices: &'static [(&'static str, T)],
) -> Arg {
    let words = PossibleValuesParser::new(choices.iter().map(|&(word, _)| word));
    option.ignore_case(true).value_parser(words.try_map(move |word| choose(&word, choices)))
}

fn count(text: &str) -> Result<u64, &'static str> {
    let text = text.replace([',', '_'], "");
    let scientific =
        || text.parse::<f64>().ok().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
    text.parse().ok().or_else(scientific).ok_or("write a whole number, such as 5000000 or 5e6")
}

fn size(text: &str) -> Result<u64, &'static str> {
    const ADVICE: &str = "write a size with its unit, such as 200MB, 4GB or 512MiB";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).ok_or(ADVICE)?);
    let unit = unit.to_ascii_lowercase();
    let unit = unit.strip_suffix('b').unwrap_or(&unit);
    let (base, prefix) =
        unit.strip_suffix('i').map_or((1000.0_f64, unit), |prefix| (1024.0, prefix));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix).ok_or(ADVICE)?;
    let number = number.trim().parse::<f64>().ok().filter(|&n| n > 0.0).ok_or(ADVICE)?;
    Ok((number * base.powi(power as i32)) as u64)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|s| Duration::try_from_secs_f64(s).ok())
        .ok_or("write a number of seconds, such as 60 or 0.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_people_write_them() {
        assert_eq!(
            ["200MB", "1.5 gb", "2G", "1KiB"].map(size),
            [200_000_000, 1_500_000_000, 2_000_000_000, 1024].map(Ok)
        );
        assert!(["200", "MB", "-1GB", "3 parsecs"].iter().all(|text| size(text).is_err()));
        assert_eq!(["1,000", "5e6"].map(count), [Ok(1000), Ok(5_000_000)]);
        assert!(["-1", "0.5", "nan"].iter().all(|text| count(text).is_err()));
        assert!(["-1", "inf", "soon"].iter().all(|text| seconds(text).is_err()));
    }
}
