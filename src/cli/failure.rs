//! How the program ends when it has no answer.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use self::status::{BAD_INPUT, INTERRUPTED, LIMIT, NO_ANSWER};
use crate::error::{Error, FileProblem, PeerProblem, Stop};
use crate::escape::printable_lines;

/// Any error in a game's options or input. It is printed, and the program ends with status 2.
pub type InputError = Box<dyn std::error::Error + Send + Sync>;

/// The exit statuses.
pub mod status {
    pub const NO_ANSWER: u8 = 1;
    pub const BAD_INPUT: u8 = 2;
    pub const LIMIT: u8 = 3;
    pub const INTERRUPTED: u8 = 130;
}

/// Writes a line to standard error. A failure to write is ignored, so that it cannot change the exit status.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable_lines(&message.to_string()));
}

pub enum Failure {
    /// Includes `--help`.
    Usage(clap::Error),
    Input(String),
    /// `check` has found a fault.
    Faulty(String),
    Library(Error),
    /// With what the program adds to it.
    Explained(Error, String),
}

impl Failure {
    pub fn input(problem: impl Display) -> Self {
        Self::Input(problem.to_string())
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        if let Self::Usage(usage) = &self {
            // Only clap prints it in colour. Nothing more can be said if the terminal is gone.
            let _ = usage.print();
            return self.exit().status.into();
        }
        let Exit { status, message } = self.exit();
        if status != 0 {
            let _ = writeln!(io::stderr(), "{message}");
        }
        status.into()
    }

    pub fn exit(self) -> Exit {
        let (status, message) = match self {
            Self::Usage(usage) => {
                let status = if usage.use_stderr() { BAD_INPUT } else { 0 };
                return Exit { status, message: usage.to_string().trim_end().into() };
            }
            // Whoever reads our output, such as `head`, has seen enough.
            Self::Library(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Exit { status: 0, message: String::new() };
            }
            Self::Input(message) => (BAD_INPUT, message),
            Self::Faulty(message) => (NO_ANSWER, message),
            Self::Library(error) => (status(&error), message(&error)),
            Self::Explained(error, more) => {
                (status(&error), format!("{}. {more}", message(&error)))
            }
        };
        Exit { status, message: format!("error: {}", printable_lines(&message)) }
    }
}

/// How a command ends if it gives no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// That of the process. It is 0 after `--help`.
    pub status: u8,
    /// The error, or else the help.
    pub message: String,
}

pub fn is_interruption(error: &Error) -> bool {
    status(error) == INTERRUPTED
}

fn message(error: &Error) -> String {
    match error {
        Error::Stopped { disk: Some(_), .. } | Error::TooLarge { disk: Some(_), .. } => {
            format!("{error}: add --scratch DIR")
        }
        _ if error.is_disk_full() => format!("the disk is full: {error}"),
        _ => error.to_string(),
    }
}

fn status(error: &Error) -> u8 {
    match error {
        _ if error.is_disk_full() => LIMIT,
        Error::Stopped { reason: Stop::Cancelled, .. }
        | Error::NoPeriod { reason: Stop::Cancelled, .. } => INTERRUPTED,
        Error::Stopped { .. }
        | Error::TooLarge { .. }
        | Error::NoPeriod { .. }
        | Error::Imprecise { .. }
        | Error::NoFraction { .. }
        | Error::TooManyMoves { .. } => LIMIT,
        Error::Peer { problem: PeerProblem::Stopped(_), .. } => LIMIT,
        Error::Unreachable { .. } | Error::MissingFact { .. } | Error::Invalid { .. } => BAD_INPUT,
        Error::File { problem: FileProblem::Read(error) | FileProblem::Write(error), .. }
            if error.kind() == io::ErrorKind::NotFound =>
        {
            BAD_INPUT
        }
        _ => NO_ANSWER,
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Library(error.into())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}
