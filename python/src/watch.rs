//! Limits, progress, Ctrl-C and exceptions, both while the rules are called and while Rust works alone.
//!
//! The methods of a `Game` cannot fail. So an exception unwinds the engine, and is caught where Python called it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use perfect_play::{Cancel, Progress, Stop, memory};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::{errors, room};

const POLL_EVERY: Duration = Duration::from_millis(50);

/// From the attributes of `perfect_play._settings.Limits`.
#[derive(Default, FromPyObject)]
pub struct Limits {
    max_states: Option<u64>,
    max_memory: Option<u64>,
    timeout: Option<f64>,
    /// The seconds that an engine has to stop by itself, in which it saves its checkpoint and says what it has proven.
    grace: f64,
    /// Takes the stage, the states done, their total if that is known, and the bytes held.
    report: Option<Py<PyAny>>,
    /// Takes an exception on one of the explorer's threads, where no caller waits for it.
    on_failure: Option<Py<PyAny>>,
}

/// Which thread does some work.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The caller's own, with the GIL. Rules in Python are called only there.
    Here,
    /// Another, without the GIL. The caller's waits, since only the main thread can see Ctrl-C.
    Background,
}

#[derive(Default)]
pub struct Watch {
    pub cancel: Cancel,
    pub max_states: AtomicU64,
    /// How many states have been met.
    pub states: AtomicU64,
    is_timed: AtomicBool,
    /// `None` between questions.
    run: Mutex<Option<Run>>,
}

struct Run {
    limits: Limits,
    caller: ThreadId,
    started: Instant,
    next_poll: Instant,
    is_calling_rules: bool,
    latest: Option<Progress>,
    /// It is slow to find, so a small game never asks.
    memory_limit: Option<u64>,
    /// Why the work is to stop, and since when.
    stop: Option<(PyErr, Instant)>,
}

/// The payload with which an exception unwinds.
struct Raised(PyErr);

pub fn raise(error: PyErr) -> ! {
    resume_unwind(Box::new(Raised(error)))
}

/// Gives an exception that the work has raised.
pub fn catch<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Raised>() {
        Ok(raised) => raised.0,
        Err(_) => errors::Error::new_err("the solver failed, by a fault in perfect-play"),
    })
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn begin(&self, limits: Limits) {
        let (caller, started) = (thread::current().id(), Instant::now());
        self.is_timed.store(limits.timeout.is_some(), Relaxed);
        self.max_states.store(limits.max_states.unwrap_or(u64::MAX), Relaxed);
        let (next_poll, (is_calling_rules, latest, memory_limit, stop)) =
            (started + POLL_EVERY, Default::default());
        let run = Run {
            limits,
            caller,
            started,
            next_poll,
            is_calling_rules,
            latest,
            memory_limit,
            stop,
        };
        let _before = lock(&self.run).replace(run);
    }

    pub fn end(&self) {
        // Dropping it may run Python code, so the lock is let go first.
        let _run = lock(&self.run).take();
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    pub fn is_busy(&self) -> bool {
        lock(&self.run).is_some()
    }

    fn with<T>(&self, ask: impl FnOnce(&mut Run) -> T) -> Option<T> {
        lock(&self.run).as_mut().map(ask)
    }

    /// Ends the work with an exception.
    #[cold]
    pub fn fail(&self, error: PyErr) -> ! {
        self.cancel.cancel();
        let is_served =
            |run: &mut Run| run.limits.on_failure.is_some() && run.caller != thread::current().id();
        if self.with(is_served) == Some(true) {
            Python::attach(|py| {
                let hook =
                    self.with(|run| Some(run.limits.on_failure.as_ref()?.clone_ref(py))).flatten();
                hook.map(|hook| hook.call1(py, (error.clone_ref(py).into_value(py),)).is_ok())
            });
        }
        raise(error)
    }

    /// Runs Python code from within an engine.
    pub fn attach<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
        Python::attach(work).unwrap_or_else(|error| self.fail(error))
    }

    /// To be called for each call of the rules, of which this is the `count`.
    #[inline]
    pub fn tick(&self, py: Python<'_>, count: u32) -> PyResult<()> {
        // Reading the clock takes a few percent of the time of quick rules.
        if count.is_multiple_of(16) || self.is_timed.load(Relaxed) {
            self.poll(py, true)
        } else {
            Ok(())
        }
    }

    /// For an engine's reports, which come from any of its threads.
    pub fn observe(&self, progress: Option<&Progress>) {
        let is_caller = self.with(|run| {
            run.latest = progress.cloned().or(run.latest.take());
            run.caller == thread::current().id()
        });
        if is_caller == Some(true) {
            self.attach(|py| self.poll(py, false));
        }
    }

    /// Asks the engine to stop if that is due. It is an error if the engine has not done so in time.
    fn poll(&self, py: Python<'_>, is_calling_rules: bool) -> PyResult<()> {
        let now = Instant::now();
        let is_due = self.with(|run| {
            run.is_calling_rules |= is_calling_rules;
            let is_late =
                |(_, since): &mut (_, Instant)| (now - *since).as_secs_f64() > run.limits.grace;
            match run.stop.take_if(is_late) {
                Some((error, _)) => Err(error),
                None => Ok(run.stop.is_none() && now >= run.next_poll),
            }
        });
        if is_due.transpose()? == Some(true)
            && let Err(error) = self.check(py)
        {
            self.cancel.cancel();
            self.with(|run| run.stop = Some((error, now)));
        }
        Ok(())
    }

    #[cold]
    fn check(&self, py: Python<'_>) -> PyResult<()> {
        // Rules that are built-in functions run no bytecode, and so never let another thread have the GIL.
        py.detach(|| {});
        py.check_signals()?;
        let (used, met) = (memory::used(), self.states());
        let Some((stop, progress, report)) = self.with(|run| {
            run.next_poll = Instant::now() + POLL_EVERY;
            let asked = run.limits.max_memory.unwrap_or(u64::MAX);
            let memory = *run.memory_limit.get_or_insert_with(|| memory::affordable().min(asked));
            let timeout =
                run.limits.timeout.and_then(|limit| Duration::try_from_secs_f64(limit).ok());
            let late = timeout.filter(|&limit| run.started.elapsed() >= limit).map(Stop::Time);
            let progress = match (std::mem::take(&mut run.is_calling_rules), &run.latest) {
                (true, _) => ("exploring", met, None, used),
                (false, Some(latest)) => ("solving", latest.done, latest.total, used),
                (false, None) => ("solving", 0, None, used),
            };
            let report = run.limits.report.as_ref().map(|report| report.clone_ref(py));
            (late.or((used > memory).then_some(Stop::Memory(memory))), progress, report)
        }) else {
            return Ok(());
        };
        match stop {
            Some(reason) => Err(errors::stopped(py, reason, met.max(progress.1))),
            None => report.map_or(Ok(()), |report| report.call1(py, progress).map(drop)),
        }
    }

    /// Gives the result of the work if it came to one, and any exception. The exception counts, even beside a result.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        place: Place,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> (Option<T>, Option<PyErr>) {
        self.cancel.reset();
        let done = match place {
            Place::Here => catch(work),
            Place::Background => self.wait_for(py, work),
        };
        let stop = self.with(|run| run.stop.take()).flatten().map(|(error, _)| error);
        match done {
            Ok(result) => (Some(result), stop),
            Err(error)
                if error.is_instance_of::<PyMemoryError>(py) && error.traceback(py).is_none() =>
            {
                (None, Some(errors::out_of_memory(py, self.states())))
            }
            Err(error) => (None, stop.or(Some(error))),
        }
    }

    /// Work that does not stop in time runs on, unseen.
    fn wait_for<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        self.require_headroom(py)?;
        thread::Builder::new().spawn(move || sender.send(catch(work)).is_ok())?;
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL_EVERY)) {
                Ok(done) => return done,
                Err(RecvTimeoutError::Timeout) => self.poll(py, false)?,
                Err(RecvTimeoutError::Disconnected) => unreachable!("the work's panics are caught"),
            }
        }
    }

    pub fn require_headroom(&self, py: Python<'_>) -> PyResult<()> {
        if room::has_headroom() { Ok(()) } else { Err(errors::out_of_memory(py, self.states())) }
    }
}
