//! Threads whose results do not depend on how many there are.

use std::num::NonZero;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

/// A pool of threads that is started on first use, so that a small solve never pays for it.
pub struct Workers {
    wanted: Option<usize>,
    count: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// `None` takes one thread for each core.
    pub fn new(wanted: Option<usize>) -> Self {
        Self { wanted, count: OnceLock::new(), pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        *self.count.get_or_init(|| self.wanted.unwrap_or_else(cores))
    }

    /// Does `work` on every item, and returns the results in order, or the first item's error.
    ///
    /// `work` is a trait object so that rayon is not compiled anew for every kernel.
    pub fn map<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: &(dyn Fn(T) -> Result<R, Error> + Sync),
    ) -> Result<Vec<R>, Error> {
        self.map_all(items.into_iter().collect(), work)
    }

    fn map_all<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: &(dyn Fn(T) -> Result<R, Error> + Sync),
    ) -> Result<Vec<R>, Error> {
        // If the system refuses to start threads, the caller's own does the work.
        let start = || ThreadPoolBuilder::new().num_threads(self.count()).build().ok();
        let shared = items.len() > 1 && self.count() > 1;
        let Some(pool) = shared.then(|| self.pool.get_or_init(start).as_ref()).flatten() else {
            return items.into_iter().map(work).collect();
        };
        let first_failure = AtomicUsize::new(usize::MAX);
        let attempt = |(number, item)| {
            let result = (number < first_failure.load(Relaxed)).then(|| work(item));
            if let Some(Err(_)) = result {
                first_failure.fetch_min(number, Relaxed);
            }
            result
        };
        let results: Vec<_> = pool
            .install(|| items.into_par_iter().with_max_len(1).enumerate().map(attempt).collect());
        results.into_iter().flatten().collect()
    }
}

/// Cuts `range` into pieces of at most `size`.
pub fn chunks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let end = range.end;
    range.step_by(size).map(move |start| start..end.min(start.saturating_add(size)))
}
