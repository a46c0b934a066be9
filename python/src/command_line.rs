//! The library's command line, with Python's arguments, input and output.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};

use perfect_play::Cancel;
use perfect_play::cli::{AnyProgram, App, Host, InputError, Options};
use pyo3::exceptions::{PyBrokenPipeError, PyValueError};
use pyo3::prelude::*;

use crate::question::Question;
use crate::solver::Solver;
use crate::watch::{catch, raise};

/// Ends a command that runs as a guest.
#[derive(Default)]
#[pyclass(frozen, module = "perfect_play._native")]
pub struct Stop(Cancel);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set(&self) {
        self.0.cancel();
    }
}

/// From the attributes of `perfect_play._commands.Command`.
#[derive(FromPyObject)]
pub struct Command {
    about: String,
    /// The name, the help, and whether it is a switch.
    options: Vec<(String, String, bool)>,
    arguments: Vec<OsString>,
    /// Takes the text of each option and whether the command is `check`, and gives a solver and a question.
    build: Py<PyAny>,
    write: Py<PyAny>,
    read_line: Py<PyAny>,
    is_echoed: bool,
    stop: Option<Py<Stop>>,
    /// Whether other threads need the GIL.
    is_threaded: bool,
}

struct Output(Py<PyAny>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Python::attach(|py| match self.0.call1(py, (bytes,)) {
            Ok(_) => Ok(bytes.len()),
            // A buffer is flushed as an exception unwinds, and a second one would abort the process.
            Err(error)
                if std::thread::panicking() || error.is_instance_of::<PyBrokenPipeError>(py) =>
            {
                Err(error.into())
            }
            Err(error) => raise(error),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Keyboard {
    read_line: Py<PyAny>,
    unread: io::Cursor<Vec<u8>>,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            let line = Python::attach(|py| self.read_line.call0(py)?.extract::<Vec<u8>>(py));
            self.unread = io::Cursor::new(line.unwrap_or_else(|error| raise(error)));
        }
        self.unread.read(buffer)
    }
}

fn program(
    build: &Py<PyAny>,
    names: &[&String],
    options: &Options,
) -> Result<AnyProgram, InputError> {
    let mut texts = BTreeMap::new();
    for &name in names {
        if options.has(name)? {
            texts
                .insert(name, options.get_with(name, |text| Ok::<_, Infallible>(text.to_owned()))?);
        }
    }
    Python::attach(|py| {
        let made = build.bind(py).call1((texts, options.is_checking())).and_then(|made| {
            let (solver, question): (Bound<'_, Solver>, Question<'_>) = made.extract()?;
            solver.get().program(&question)
        });
        made.map_err(|error| match error.is_instance_of::<PyValueError>(py) {
            true => error.value(py).to_string().into(),
            false => raise(error),
        })
    })
}

/// Gives the exit status, and the error or the help.
#[pyfunction]
pub fn run_command(py: Python<'_>, command: Command) -> PyResult<(u8, String)> {
    let Command {
        about,
        options,
        arguments,
        build,
        write,
        read_line,
        is_echoed,
        stop,
        is_threaded,
    } = command;
    let run = move || {
        let app =
            options.iter().fold(App::new(&about), |app, (name, help, is_switch)| match is_switch {
                true => app.flag(name, help),
                false => app.optional(name, help),
            });
        let keyboard = BufReader::new(Keyboard { read_line, unread: io::Cursor::default() });
        let host = Host::new(arguments, Output(write)).keyboard(keyboard, is_echoed);
        let host = stop.iter().fold(host, |host, stop| host.guest(&stop.get().0));
        let names = Vec::from_iter(options.iter().map(|(name, ..)| name));
        catch(|| app.run_in(host, |options| program(&build, &names, options)))
    };
    let ended = if is_threaded { py.detach(run) } else { run() }?;
    Ok(ended.map_or_else(|exit| (exit.status, exit.message), |()| (0, String::new())))
}
