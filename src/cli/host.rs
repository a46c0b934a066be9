//! The command line within another program, such as an interpreter.

use std::ffi::OsString;
use std::fmt;
use std::io::{BufRead, Write};
use std::sync::Mutex;

use crate::runtime::Cancel;

/// What [`App::run_in`](super::App::run_in) takes in the place of the process's own arguments, input and output.
#[must_use]
pub struct Host {
    pub(super) arguments: Vec<OsString>,
    pub(super) output: Box<dyn Write>,
    pub(super) keyboard: Keyboard,
    pub(super) guest: Option<Cancel>,
}

/// The lines that a person types, and whether those show by themselves, as in a terminal. `None` is standard input.
pub(super) type Keyboard = Mutex<Option<(Box<dyn BufRead + Send>, bool)>>;

impl Host {
    /// The first of the `arguments` is the program's name. Answers go to `output`.
    pub fn new(
        arguments: impl IntoIterator<Item: Into<OsString>>,
        output: impl Write + 'static,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { arguments, output: Box::new(output), keyboard: Mutex::default(), guest: None }
    }

    /// Has `play` read these lines. Unless they are `echoed` already, as by a terminal, it repeats them.
    pub fn keyboard(self, lines: impl BufRead + Send + 'static, echoed: bool) -> Self {
        Self { keyboard: Mutex::new(Some((Box::new(lines), echoed))), ..self }
    }

    /// For a process that has other work too. The command then never ends the process and leaves its signals alone, so
    /// limits bind only the engines. `cancel` stops the explorer, whose page a notebook on this machine may show in a frame.
    pub fn guest(self, cancel: &Cancel) -> Self {
        Self { guest: Some(cancel.clone()), ..self }
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("arguments", &self.arguments).finish_non_exhaustive()
    }
}
