//! A program with options, input and answers of its own. Run as a test, it runs itself as a user would.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use perfect_play::cli::{self, Answer, AnyProgram, App, InputError, Options, Program};
use perfect_play::{Engine, Entry, Error, Facts, Game, Job, Need, Outcome, Players, Step, Table};

/// A walk past tolls, which pays for each one that it lands on.
struct Tolls {
    tolls: Vec<i32>,
    strides: Vec<usize>,
}

impl Game for Tolls {
    type State = usize;
    type Move = usize;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new()
        .plain()
        .ranged(|game: &Self, _| 0..=game.tolls.len())
        .identified(|game: &Self, f| write!(f, "{:?} by {:?}", game.tolls, game.strides));

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> usize {
        0
    }

    fn payoff(&self, &at: &usize) -> Option<i32> {
        (at == self.tolls.len()).then_some(0)
    }

    fn moves(&self, at: &usize) -> impl IntoIterator<Item = usize> {
        self.strides.iter().copied().filter(move |stride| at + stride <= self.tolls.len())
    }

    fn play(&self, at: &usize, stride: &usize) -> Step<Self> {
        Step::to(at + stride).scoring(-self.tolls[at + stride - 1])
    }
}

struct Backwards;

impl Engine<Tolls> for Backwards {
    fn name(&self) -> &str {
        "backwards"
    }

    fn solve(&self, job: &Job<Tolls>) -> Result<Box<dyn Table<Tolls>>, Error> {
        let mut known = HashMap::<usize, Entry<i32>>::new();
        for at in (0..=job.game().tolls.len()).rev() {
            known.insert(at, job.evaluate(&at, |next| Ok(known[next]))?);
        }
        Ok(Box::new(known))
    }
}

fn summary(answer: &Answer<'_, Tolls>) -> Result<String, Error> {
    let Answer { game, states, position, total, score, .. } = answer;
    let (from, moves) = (states.last().unwrap(), position.line()?.len());
    let (total, score) = (answer.show(total.unwrap()), score.as_deref().unwrap());
    Ok(format!("{total} in {moves} moves from {from}, of {} tolls; {score}", game.tolls.len()))
}

fn program(options: &Options) -> Result<AnyProgram, InputError> {
    let mut tolls: Vec<i32> =
        options.input()?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    if options.flag("reverse")? {
        tolls.reverse();
    }
    if options.has("last")? {
        tolls.push(options.get("last")?);
    }
    let factor = options.number("factor", 1..=9)?
        * options.get_with("percent", |text| text.trim_end_matches('%').parse::<i32>())?;
    let surcharge: i32 = options.choices("extras", &[("none", 0), ("bridge", 5)])?.iter().sum();
    let tolls = tolls.iter().map(|toll| toll * factor / 100 + surcharge).collect();
    let program = Program::new(Tolls { tolls, strides: options.numbers("strides", 1..=9)? })
        .engine(Backwards)
        .decimals(options.choice("unit", &[("cents", 0), ("euros", 2)])?)
        .costs(true)
        .need(Need::Line)
        .outcome_only(false)
        .score(|answer| answer.total.map(|total| 2 * total))
        .summary(summary)
        .extend(|_, _| None);
    Ok(program.into())
}

fn app() -> ExitCode {
    App::new("Finds the cheapest walk past some tolls.")
        .option("strides", "1,2", "How far a move may go")
        .option("factor", "1", "Multiplies each toll")
        .option("percent", "100%", "The part of each toll to pay")
        .option("extras", "none", "What is added to each toll")
        .option("unit", "cents", "How to print a cost")
        .optional("last", "One more toll")
        .flag("reverse", "Walk the other way")
        .input("The tolls")
        .run(program)
}

#[expect(dead_code, reason = "it needs only to compile")]
fn other_ways_to_begin<G: Game<Payoff = Outcome>>(game: fn() -> G) -> [ExitCode; 3] {
    [
        cli::run(game()),
        App::new("").run(|_| Ok(game())),
        App::new("").run(|_| Ok(Program::new(game()).misere(true))),
    ]
}

const AS_PROGRAM: &str = "PERFECT_PLAY_AS_PROGRAM";

#[track_caller]
fn expect(arguments: &str, status: i32, printed: &str) {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    input.write_all(b"10 50 20 30").unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .env(AS_PROGRAM, "")
        .args(arguments.split_whitespace())
        .stdin(Stdio::from(input.reopen().unwrap()))
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let is_right = output.status.code() == Some(status) && stdout.contains(printed);
    assert!(is_right, "`{arguments}`: {output:?}");
}

fn main() -> ExitCode {
    if std::env::var_os(AS_PROGRAM).is_some() {
        return app();
    }
    expect("", 0, "60 in 3 moves from 0, of 4 tolls; 120");
    expect("--engine backwards --after 2", 0, "80 in 1 moves from 2");
    expect("--reverse --last 1 --factor 4 --percent 50%", 0, "62 in 3 moves");
    expect("--strides 1 --extras bridge --unit euros", 0, "1.3 in 4 moves");
    expect("--json", 0, "\"score\"");
    expect("stats --json", 0, "\"states\"");
    expect("export", 0, "state,");
    expect("sweep --vary factor=1..3", 0, "180");
    expect("plot", 0, "<svg");
    for command in ["analyze", "check", "verify"] {
        expect(command, 0, "");
    }
    expect("--help", 0, "How far a move may go");
    expect("--factor 10", 2, "");
    expect("--max-states 1", 3, "");
    ExitCode::SUCCESS
}
