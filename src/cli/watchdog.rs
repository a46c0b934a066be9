//! A thread that enforces the limits on code that does not check them.
//!
//! Engines poll their limits, and stop with an error that says how far they came. A game's own code,
//! such as the reader of its input, does not. Nothing can unwind such code from outside, so the
//! watchdog prints the error and ends the process.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::failure::{self, status};
use super::signals::{self, Handlers};
use super::stopped::StoppedJson;
use super::style::Style;
use crate::error::Stop;
use crate::runtime::{Limits, lock, memory};

/// The longest wait between two checks, and so before Ctrl-C takes effect.
const INTERVAL: Duration = Duration::from_millis(20);
/// The checks come sooner near the memory limit, as if memory grew at this rate.
const BYTES_PER_MILLISECOND: u64 = 5_000_000;
/// Work whose heartbeat is older than this is not polling, and will not notice that memory is short.
const SILENCE: Duration = Duration::from_millis(100);
const MIN_MEMORY_MARGIN: u64 = 8_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Reading the input and the positions.
    Preparing,
    /// An engine is at work, and gets the first chance to notice a limit.
    Solving,
    /// Serving a person. Each question then has a time limit of its own.
    Interactive,
    Done,
}

struct Status {
    phase: Phase,
    started: Instant,
    /// That of the game, once it has been made.
    style: Option<Style>,
}

pub struct Watchdog {
    status: Arc<Mutex<Status>>,
    limits: Limits,
    running: Option<(JoinHandle<()>, Option<Handlers>)>,
}

impl Watchdog {
    /// It keeps the time, and enforces nothing.
    pub fn idle(limits: &Limits) -> Self {
        let status = Status { phase: Phase::Preparing, started: Instant::now(), style: None };
        Self { status: Arc::new(Mutex::new(status)), limits: limits.clone(), running: None }
    }

    pub fn start(limits: &Limits, answers_in_json: bool) -> Self {
        let mut watchdog = Self::idle(limits);
        // Signals are only noted by their handlers, so without the thread those must go again.
        // Unit tests share a process, and leave its signals alone.
        let handlers = cfg!(not(test)).then(Handlers::install);
        let (shared, watched) = (Arc::clone(&watchdog.status), limits.clone());
        let thread = thread::Builder::new()
            .name("watchdog".into())
            .spawn(move || watch(&shared, &watched, answers_in_json));
        watchdog.running = thread.ok().map(|thread| (thread, handlers));
        watchdog
    }

    pub fn enter(&self, phase: Phase) {
        lock(&self.status).phase = phase;
    }

    pub fn set_style(&self, style: Style) {
        lock(&self.status).style = Some(style);
    }

    /// Gives the whole time limit to the next row of a sweep.
    pub fn restart(&self) {
        *lock(&self.status) =
            Status { phase: Phase::Preparing, started: Instant::now(), style: None };
        self.limits.heartbeat.beat(0);
    }

    /// When the time limit began to run.
    pub fn started(&self) -> Instant {
        lock(&self.status).started
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.enter(Phase::Done);
        if let Some((thread, _handlers)) = self.running.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

fn watch(status: &Mutex<Status>, limits: &Limits, answers_in_json: bool) {
    let (mut wait, mut affordable, mut interrupted) = (INTERVAL / 4, None, None);
    let mut last_beat = (limits.heartbeat.read(), Instant::now());
    loop {
        thread::park_timeout(wait);
        let Status { phase, started, style } = *lock(status);
        let exit = |reason, phase| {
            let json = StoppedJson::of_stop(reason, style).filter(|_| answers_in_json);
            json.iter().for_each(print_aside);
            exit(reason, phase)
        };
        if phase == Phase::Done {
            return;
        }
        let beat = limits.heartbeat.read();
        if beat != last_beat.0 {
            last_beat = (beat, Instant::now());
        }
        // Work that is stopping may be writing a checkpoint, and is left to finish that.
        let is_stopping = beat.is_none() && phase != Phase::Preparing;
        // An engine may not poll while it grows a table or writes a checkpoint, which takes up to
        // a tenth of its time.
        let grace = match phase {
            Phase::Solving => Duration::from_secs(1).max(started.elapsed() / 10),
            _ => Duration::from_millis(250),
        };

        if signals::is_interrupted() {
            limits.cancel.cancel();
            let waited = interrupted.get_or_insert_with(Instant::now).elapsed();
            if phase != Phase::Solving || (waited > grace && !is_stopping) {
                exit(Stop::Cancelled, phase);
            }
        }
        if let Some(limit) = limits.time
            && phase != Phase::Interactive
            && started.elapsed() > limit.saturating_add(grace)
            && !is_stopping
        {
            exit(Stop::Time(limit), phase);
        }

        let (used, affordable) =
            (memory::used(), *affordable.get_or_insert_with(memory::affordable));
        let limit = limits.memory.map_or(affordable, |limit| limit.min(affordable));
        let ceiling = limit.saturating_add(MIN_MEMORY_MARGIN.max(limit / 16));
        let is_polling = phase != Phase::Preparing && last_beat.1.elapsed() < SILENCE;
        // Other programs may have freed memory since `affordable` was measured.
        let is_short = || {
            Some(limit) == limits.memory || memory::affordable().saturating_sub(used) < limit / 16
        };
        if used > ceiling && !is_polling && !is_stopping && is_short() {
            exit(Stop::Memory(limit), phase);
        }
        wait = Duration::from_millis(1 + ceiling.saturating_sub(used) / BYTES_PER_MILLISECOND)
            .min(INTERVAL);
    }
}

/// Standard output may be blocked, and the process must end all the same. So another thread writes, and is given a moment.
fn print_aside(json: &StoppedJson) {
    let (text, (done, wait)) = (serde_json::to_string(json).unwrap_or_default(), mpsc::channel());
    if thread::Builder::new()
        .spawn(move || done.send(writeln!(io::stdout(), "{text}").is_ok()))
        .is_ok()
    {
        let _ = wait.recv_timeout(SILENCE);
    }
}

pub fn exit(reason: Stop, phase: Phase) -> ! {
    match (reason, phase) {
        (Stop::Cancelled, Phase::Interactive) => {}
        (_, Phase::Preparing) => {
            failure::say(format_args!("error: {reason}, while reading the input and the positions"))
        }
        _ => failure::say(format_args!("error: {reason}")),
    }
    let status = if reason == Stop::Cancelled { status::INTERRUPTED } else { status::LIMIT };
    std::process::exit(status.into())
}
