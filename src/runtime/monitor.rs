//! Limits, progress and cancellation.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bytemuck::Zeroable;

use super::disk::Disk;
use super::extent::Extent;
use super::memory::{self, Allowance};
use super::workers::lock;
use crate::error::{Error, Stop};

/// A switch that stops a solve from another thread. Its clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every solve that holds this switch end soon, with [`Stop::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Turns the switch back, so that a solution can answer further questions.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A report on a running solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What the engine is doing, in a word or two.
    pub stage: &'static str,
    /// The states handled in this stage.
    pub done: u64,
    /// The states that this stage must handle, where that is known or can be estimated.
    pub total: Option<u64>,
    /// The [layer](crate::Layered) that it has reached, if it takes them in turn.
    pub layer: Option<usize>,
    /// The time spent in this stage.
    pub elapsed: Duration,
    /// The bytes that the process holds.
    pub memory: u64,
    /// The bytes in its temporary files and its checkpoint.
    pub disk: u64,
}

impl Progress {
    /// States handled a second, in this stage.
    pub fn rate(&self) -> f64 {
        self.done as f64 / self.elapsed.as_secs_f64().max(1e-9)
    }

    /// The time that this stage still needs at its present rate, where that can be known.
    pub fn time_left(&self) -> Option<Duration> {
        let left = self.total?.saturating_sub(self.done);
        Duration::try_from_secs_f64(left as f64 / self.rate()).ok()
    }
}

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The limits of a solve, and where it reports progress.
#[derive(Clone, Default)]
pub struct Limits {
    pub states: Option<u64>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub disk: Option<u64>,
    /// The folder for what does not fit in memory.
    pub scratch: Option<PathBuf>,
    /// The most memory for work with that folder, if less than is spare.
    pub buffer: Option<u64>,
    pub cancel: Cancel,
    pub observer: Option<Observer>,
    /// When the time limit began to run, if that was before the solve.
    pub started: Option<Instant>,
    pub heartbeat: Heartbeat,
}

/// Shows another thread whether the work is still checking its limits.
#[derive(Clone, Default)]
pub struct Heartbeat(Arc<AtomicU64>);

impl Heartbeat {
    const STOPPING: u64 = u64::MAX;

    /// A number that changes every few milliseconds while limits are being checked. `None` once the
    /// work has seen a limit and is stopping.
    pub fn read(&self) -> Option<u64> {
        Some(self.0.load(Relaxed)).filter(|&beat| beat != Self::STOPPING)
    }

    pub fn beat(&self, number: u64) {
        self.0.store(number, Relaxed);
    }
}

/// Counts the work of one solve, on any number of threads, and enforces its limits.
pub struct Monitor {
    limits: Limits,
    started: Instant,
    /// Found on first use, since asking the system for its free memory is slow.
    allowance: OnceLock<Allowance>,
    pub disk: Disk,
    /// What the present algorithm would need in a scratch folder. 0 if it has no use for one.
    disk_needed: AtomicU64,
    states: AtomicU64,
    resumed: AtomicU64,
    done: AtomicU64,
    stage: Mutex<Stage>,
    /// When memory is next measured, in microseconds from the start.
    next_check: AtomicU64,
    /// The least memory since it was last trimmed.
    trimmed: AtomicU64,
}

struct Stage {
    name: &'static str,
    total: Option<u64>,
    layer: Option<usize>,
    started: Instant,
    reported: Instant,
}

const CHECK_EVERY_MICROS: u64 = 4_000;
/// How often the system is asked what other processes have left free.
const REFRESH_EVERY_MICROS: u64 = 50_000;
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Smaller allocations are left to the periodic check of memory.
const SMALL_ALLOCATION: u64 = 1 << 20;
/// A failed allocation aborts the process, so work stops while this much address space is left.
const SPARE_ADDRESS_SPACE: u64 = 32 << 20;
/// Shorter parts compress badly, and longer ones make a single look-up slow.
const PART_LEN: usize = 1 << 14;

impl Monitor {
    pub fn new(limits: Limits) -> Self {
        let started = Instant::now();
        let stage = Stage { name: "solving", total: None, layer: None, started, reported: started };
        Self {
            started: limits.started.unwrap_or(started),
            disk: Disk::new(limits.scratch.clone(), limits.disk),
            disk_needed: AtomicU64::new(0),
            trimmed: AtomicU64::new(0),
            limits,
            allowance: OnceLock::new(),
            states: AtomicU64::new(0),
            resumed: AtomicU64::new(0),
            done: AtomicU64::new(0),
            stage: Mutex::new(stage),
            next_check: AtomicU64::new(CHECK_EVERY_MICROS),
        }
    }

    /// The limits for a part of this work that counts its own states, up to `max_states`, and whose table stays in memory.
    pub fn limits_for_part(&self, max_states: u64) -> Limits {
        let states = Some(max_states.min(self.limits.states.unwrap_or(u64::MAX)));
        Limits { states, started: Some(self.started), scratch: None, ..self.limits.clone() }
    }

    /// Starts a stage of `total` states.
    pub fn begin(&self, name: &'static str, total: Option<u64>) {
        let mut stage = lock(&self.stage);
        *stage = Stage { name, total, layer: None, started: Instant::now(), ..*stage };
        self.done.store(0, Relaxed);
    }

    pub fn enter_layer(&self, layer: usize) {
        lock(&self.stage).layer = Some(layer);
    }

    /// Sets the states that this stage has yet to handle.
    pub fn expect_states(&self, left: Option<u64>) {
        lock(&self.stage).total = left.map(|left| left.saturating_add(self.done.load(Relaxed)));
    }

    /// Says what the present algorithm would need in a scratch folder, for the error if memory runs out.
    pub fn expect_disk(&self, bytes: u64) {
        self.disk_needed.store(bytes, Relaxed);
    }

    /// Starts an algorithm, and resets the counts that an earlier one left when it gave up.
    pub fn restart(&self, name: &'static str, total: Option<u64>) {
        self.states.store(0, Relaxed);
        self.resumed.store(0, Relaxed);
        self.begin(name, total);
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    pub fn resumed(&self) -> u64 {
        self.resumed.load(Relaxed)
    }

    /// Counts states that come from a file.
    pub fn restored(&self, count: u64) {
        self.states.fetch_add(count, Relaxed);
        self.resumed.fetch_add(count, Relaxed);
        // They took no time, so they must not count towards the rate.
        let mut stage = lock(&self.stage);
        stage.total = stage.total.map(|total| total.saturating_sub(count));
    }

    /// Counts states that other processes have found, or that a cluster has `resumed`.
    pub fn count_elsewhere(&self, count: u64, resumed: bool) -> Result<(), Error> {
        self.states.fetch_add(count, Relaxed);
        self.resumed.fetch_add(if resumed { count } else { 0 }, Relaxed);
        self.found(0)
    }

    /// Counts states that are met for the first time.
    pub fn found(&self, count: u64) -> Result<(), Error> {
        let states = self.states.fetch_add(count, Relaxed) + count;
        match self.limits.states {
            Some(limit) if states > limit => Err(self.stopped(Stop::States(limit))),
            _ => self.worked(count),
        }
    }

    /// Counts work on states that were met before.
    pub fn worked(&self, count: u64) -> Result<(), Error> {
        self.done.fetch_add(count, Relaxed);
        self.poll()
    }

    /// Checks the time limit, cancellation and, every few milliseconds, memory.
    pub fn poll(&self) -> Result<(), Error> {
        if self.limits.cancel.is_cancelled() {
            return Err(self.stopped(Stop::Cancelled));
        }
        let elapsed = self.started.elapsed();
        if let Some(limit) = self.limits.time.filter(|&limit| elapsed >= limit) {
            return Err(self.stopped(Stop::Time(limit)));
        }
        let now = elapsed.as_micros() as u64;
        let due = self.next_check.load(Relaxed);
        if now >= due {
            let used = self.used_memory();
            let is_cramped =
                memory::free_address_space().is_some_and(|free| free < SPARE_ADDRESS_SPACE);
            if used > self.memory_limit() || is_cramped {
                // `next_check` stays in the past, so that every other thread stops too.
                return Err(self.out_of_memory());
            }
            self.next_check.store(now + CHECK_EVERY_MICROS, Relaxed);
            if now / REFRESH_EVERY_MICROS > (due - CHECK_EVERY_MICROS) / REFRESH_EVERY_MICROS {
                self.allowance().refresh();
            }
            self.limits.heartbeat.beat(now);
            self.report(used);
        }
        Ok(())
    }

    /// Near the limit, memory that the allocator has kept is first handed back.
    fn used_memory(&self) -> u64 {
        let (used, limit) = (memory::used(), self.memory_limit());
        if used <= limit.min(self.trimmed.load(Relaxed).max(limit / 16 * 15) + limit / 64) {
            self.trimmed.fetch_min(used, Relaxed);
            return used;
        }
        memory::trim();
        self.trimmed.store(memory::used(), Relaxed);
        self.trimmed.load(Relaxed)
    }

    /// For a loop of cheap steps: polls once in every 1,024.
    #[inline]
    pub fn poll_at(&self, step: usize) -> Result<(), Error> {
        if step % 1024 == 1023 { self.poll() } else { Ok(()) }
    }

    fn report(&self, memory: u64) {
        let (Some(observer), Ok(mut stage)) = (&self.limits.observer, self.stage.try_lock()) else {
            return;
        };
        if stage.reported.elapsed() >= REPORT_EVERY {
            stage.reported = Instant::now();
            let (done, elapsed) = (self.done.load(Relaxed), stage.started.elapsed());
            let (total, disk) = (stage.total.map(|total| total.max(done)), self.disk.used());
            let Stage { name: stage, layer, .. } = *stage;
            observer(&Progress { stage, done, total, layer, elapsed, memory, disk });
        }
    }

    /// Refuses a table of known size that would pass a limit.
    pub fn admit(&self, states: u64, bytes: u64) -> Result<(), Error> {
        if let Some(limit) = self.limits.states.filter(|&limit| states > limit) {
            return Err(Error::too_many_states(limit, states));
        }
        self.reserve(bytes).map_err(|_| Error::TooLarge {
            reason: Stop::Memory(self.memory_limit()),
            needed: bytes.saturating_add(memory::used()),
            disk: self.disk_needed(),
        })
    }

    /// Stops unless `bytes` more can be allocated.
    pub fn reserve(&self, bytes: u64) -> Result<(), Error> {
        let fits = || bytes < SMALL_ALLOCATION || bytes <= self.spare_memory();
        if !fits() {
            memory::trim();
            return if fits() { Ok(()) } else { Err(self.out_of_memory()) };
        }
        Ok(())
    }

    /// Allocates `len` zeros, if they fit.
    pub fn zeros<T: Zeroable>(&self, len: usize) -> Result<Vec<T>, Error> {
        self.reserve((len as u64).saturating_mul(size_of::<T>() as u64))?;
        memory::zeros(len).ok_or_else(|| self.out_of_memory())
    }

    /// Makes room for `more` items, if the system grants it.
    #[inline(always)]
    pub fn make_room<T>(&self, array: &mut Vec<T>, more: usize) -> Result<(), Error> {
        memory::make_room(array, more).map_err(|_| self.out_of_memory())
    }

    /// Like [`make_room`](Self::make_room), but with no room to spare.
    pub fn make_exact_room<T>(&self, array: &mut Vec<T>, more: usize) -> Result<(), Error> {
        memory::make_exact_room(array, more).map_err(|_| self.out_of_memory())
    }

    pub fn spare_memory(&self) -> u64 {
        let spare = self.memory_limit().saturating_sub(memory::used());
        memory::free_address_space()
            .map_or(spare, |free| spare.min(free.saturating_sub(SPARE_ADDRESS_SPACE)))
    }

    /// Whether finished layers go to disk, and all else that does not fit in memory.
    pub fn streams(&self) -> bool {
        self.limits.scratch.is_some()
    }

    /// The memory that streaming may take now.
    pub fn buffer(&self) -> u64 {
        self.spare_memory().min(self.limits.buffer.unwrap_or(u64::MAX))
    }

    /// About how many keys or entries are written and read together.
    pub fn part_len(&self) -> usize {
        self.limits.buffer.map_or(PART_LEN, |bytes| (bytes as usize / 256).clamp(4, PART_LEN))
    }

    /// Writes the parts to a temporary file, one after another.
    pub fn write(&self, parts: &[&[u8]]) -> Result<Extent, Error> {
        self.disk.write(parts)?.ok_or_else(|| self.out_of_disk())
    }

    pub fn out_of_disk(&self) -> Error {
        self.stopped(Stop::Disk(self.disk.limit))
    }

    fn disk_needed(&self) -> Option<u64> {
        Some(self.disk_needed.load(Relaxed)).filter(|&bytes| bytes > 0 && !self.streams())
    }

    fn allowance(&self) -> &Allowance {
        self.allowance.get_or_init(|| Allowance::new(self.limits.memory))
    }

    pub fn memory_limit(&self) -> u64 {
        self.allowance().limit()
    }

    #[cold]
    fn out_of_memory(&self) -> Error {
        self.stopped(Stop::Memory(self.memory_limit()))
    }

    pub fn stopped(&self, reason: Stop) -> Error {
        self.limits.heartbeat.beat(Heartbeat::STOPPING);
        let disk = self.disk_needed().filter(|_| matches!(reason, Stop::Memory(_)));
        Error::Stopped { reason, states: self.states(), proven: None, disk }
    }
}
