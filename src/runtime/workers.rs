//! Threads whose results do not depend on how many there are.

use std::num::NonZero;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

/// A pool of threads that is started on first use, so that a small solve never pays for it.
pub struct Workers {
    wanted: Option<usize>,
    count: OnceLock<usize>,
    /// With the id of the process that started it.
    pool: Mutex<Option<(u32, Option<Arc<ThreadPool>>)>>,
}

impl Workers {
    /// `None` takes one thread for each core.
    pub fn new(wanted: Option<usize>) -> Self {
        Self { wanted, count: OnceLock::new(), pool: Mutex::new(None) }
    }

    pub fn count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        *self.count.get_or_init(|| self.wanted.unwrap_or_else(cores))
    }

    /// Does `work` on every item, and returns the results in order, or the first item's error.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: &(dyn Fn(T) -> Result<R, Error> + Sync),
    ) -> Result<Vec<R>, Error> {
        let mut slots = Vec::new();
        for item in items {
            slots.push(Mutex::new((Some(item), None)));
        }
        self.run(slots.len(), &|number| {
            let (item, result) = &mut *lock(&slots[number]);
            *result = item.take().map(work).transpose()?;
            Ok(())
        })?;
        let mut results = Vec::with_capacity(slots.len());
        for slot in slots {
            results.extend(slot.into_inner().unwrap_or_else(PoisonError::into_inner).1);
        }
        Ok(results)
    }

    /// `None` if the system refuses to start threads. The caller's own then does the work.
    fn pool(&self) -> Option<Arc<ThreadPool>> {
        let (mut pool, process) = (lock(&self.pool), std::process::id());
        // Threads do not survive `fork`. Dropping their pool could wait for a lock that one of them held.
        std::mem::forget(pool.take_if(|(owner, _)| *owner != process));
        let start = || ThreadPoolBuilder::new().num_threads(self.count()).build().ok();
        pool.get_or_insert_with(|| (process, start().map(Arc::new))).1.clone()
    }

    /// This has no type parameter, so that rayon is compiled once and not for every kernel of every game.
    fn run(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        let serial = || (0..count).try_for_each(work);
        let shared = count > 1 && self.count() > 1;
        let pool = shared.then(|| self.pool()).flatten();
        let Some(pool) = pool.filter(|pool| pool.current_thread_index().is_none()) else {
            return serial();
        };
        let parallel = || {
            let numbers = (0..count).into_par_iter().with_max_len(1);
            pool.install(|| numbers.find_map_first(|number| work(number).err())).map_or(Ok(()), Err)
        };
        if rayon::current_thread_index().is_none() {
            return parallel();
        }
        // A thread of the caller's own rayon pool would steal that pool's jobs while it waits, and
        // such a job may need a lock that this thread holds. Joining a plain thread steals nothing.
        thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, parallel) {
            Ok(waiter) => waiter.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => serial(),
        })
    }
}

/// Locks a mutex, even one whose holder panicked: the panic is passed on by the thread that met it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cuts `range` into pieces of at most `size`.
pub fn chunks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let end = range.end;
    range.step_by(size).map(move |start| start..end.min(start.saturating_add(size)))
}
