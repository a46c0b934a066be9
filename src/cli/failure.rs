//! How the program ends when it has no answer.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::error::{Error, FileProblem, PeerProblem, Stop};

pub const INTERRUPTED: u8 = 130;

pub enum Failure {
    /// Includes `--help`.
    Usage(clap::Error),
    Input(String),
    /// A check has found what it looks for.
    Refuted(String),
    Library(Error),
}

impl Failure {
    pub fn input(problem: impl Display) -> Self {
        Self::Input(problem.to_string())
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Usage(usage) => {
                // Nothing more can be said if the terminal is gone.
                let _ = usage.print();
                return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
            }
            // Whoever reads our output, such as `head`, has seen enough.
            Self::Library(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Input(message) => (2, message),
            Self::Refuted(message) => (1, message),
            Self::Library(error) => (status(&error), error.to_string()),
        };
        let _ = writeln!(io::stderr(), "error: {message}");
        ExitCode::from(status)
    }
}

pub fn is_interruption(error: &Error) -> bool {
    status(error) == INTERRUPTED
}

fn status(error: &Error) -> u8 {
    match error {
        Error::Stopped { reason: Stop::Cancelled, .. }
        | Error::NoPeriod { reason: Stop::Cancelled, .. } => INTERRUPTED,
        Error::Stopped { .. }
        | Error::TooLarge { .. }
        | Error::NoPeriod { .. }
        | Error::TooManyMoves { .. } => 3,
        Error::Peer { problem: PeerProblem::Stopped(_), .. } => 3,
        Error::Unreachable { .. } | Error::MissingFact { .. } | Error::Invalid { .. } => 2,
        Error::File { problem: FileProblem::Read(error) | FileProblem::Write(error), .. }
            if error.kind() == io::ErrorKind::NotFound =>
        {
            2
        }
        _ => 1,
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
