//! Dividing the work between A* and IDA*, and choosing the limits of IDA*.
//!
//! A move costs IDA* about an eighth of what it costs A*, but IDA* searches a state again for each line to it.
//! So A* does the work where many lines meet, for as long as it has memory. Elsewhere it gets a small share.
//!
//! Of the best lines, the answer is the shortest, and of those the first. To be sure of the shortest, a search must go on
//! through every state whose `f` equals the value. That is skipped while all moves that it has made cost the same.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::a_star::Graph;
use super::cost::{Cost, Seen, UNBOUNDED, is_dead};
use super::databases::{AnyDatabases, Builder, Guide, databases_of};
use super::frontier::Frontier;
use super::ida_star::{Iteration, Searcher};
use crate::engine::{AnyJob, Halt};
use crate::game::{AnyState, Game, Rules};
use crate::runtime::lock;

/// What has been proven of a state's cost so far.
#[derive(Clone, Copy)]
pub(super) struct Proven {
    pub least: i64,
    pub greatest: Option<i64>,
}

impl Proven {
    pub const NOTHING: Self = Self { least: 2 * UNBOUNDED + 1, greatest: None };

    fn found(&mut self, line: Option<Cost>) {
        self.greatest = self.greatest.into_iter().chain(line.map(|line| line.points)).min();
    }
}

/// A [`Search`] of any game.
pub(super) trait LineSearch: Send {
    /// The places of the moves of the best line from an unfinished state. `None` if it leads to no end.
    fn best_line(
        &mut self,
        job: &AnyJob,
        state: &AnyState,
        proven: &mut Proven,
    ) -> Result<Option<Vec<u32>>, Halt>;
}

pub(super) struct Search<G: Game> {
    /// One for each thread.
    searchers: Vec<Mutex<Searcher<G>>>,
    databases: Option<Box<dyn AnyDatabases>>,
    max_bytes: u64,
    seen: Seen,
    /// Of all questions so far, in moves of IDA*.
    work: u64,
    /// If a table of the whole game may fit: the work after which that is the quicker way.
    max_work: Option<u64>,
}

/// The work of a move of A*.
const A_STAR_WORK: u64 = 8;
/// A* makes this many moves first. Ties are broken until then, whatever the moves cost.
const FIRST_MOVES: u64 = 1 << 13;
/// A transposition table of this size stays in the cache.
const SMALL_TABLE_BYTES: u64 = 1 << 18;

enum Ended {
    /// With the best line, if there is one.
    Solved(Option<Vec<u32>>),
    DatabasesDue,
}

/// How one iteration of IDA* went.
struct Iterated {
    line: Option<Vec<u32>>,
    next_f: i64,
    moves: u64,
    is_given_up: bool,
}

impl<G: Game> LineSearch for Search<G> {
    fn best_line(
        &mut self,
        job: &AnyJob,
        state: &AnyState,
        proven: &mut Proven,
    ) -> Result<Option<Vec<u32>>, Halt> {
        loop {
            if let Some(databases) = &mut self.databases {
                Builder::of(job).build_due(&mut **databases, self.work)?;
            }
            if let Ended::Solved(line) = self.attempt(job, state.get(), proven)? {
                // A later question could not have the table solved layer by layer.
                self.max_work.take_if(|_| Rules::<G>::LAYERED);
                return Ok(line);
            }
        }
    }
}

impl<G: Game> Search<G> {
    pub fn new(job: &AnyJob, max_bytes: u64, max_work: Option<u64>) -> Self {
        Self {
            searchers: (0..job.workers.count()).map(|_| Mutex::new(Searcher::new())).collect(),
            databases: databases_of(job.rules()),
            max_bytes,
            seen: Seen::NOTHING,
            work: 0,
            max_work,
        }
    }

    fn attempt(
        &mut self,
        job: &AnyJob,
        root: &G::State,
        proven: &mut Proven,
    ) -> Result<Ended, Halt> {
        let databases = self.databases.as_deref();
        let guide = &Guide::new(job.typed(), databases);
        let max_work = self.max_work.unwrap_or(u64::MAX);
        let due = databases.map_or(u64::MAX, |all| all.schedule().due).min(max_work);
        let mut graph = Graph::new(job, guide, root, self.max_bytes)?;
        let (mut a_star_moves, mut all_moves) = (FIRST_MOVES, 0);
        let (mut limits, mut was_given_up) = (Limits::new(), false);
        while self.work < due {
            let (before, breaks_ties) = (graph.moves, self.breaks_ties(all_moves));
            let grown = graph.grow(job, guide, a_star_moves, breaks_ties);
            proven.found(graph.list.best);
            grown?;
            self.seen.join(graph.seen);
            self.work += A_STAR_WORK * (graph.moves - before);
            all_moves += graph.moves - before;

            let (breaks_ties, best) = (self.breaks_ties(all_moves), graph.list.best);
            let least_f = graph.list.least_f(breaks_ties);
            let Some(least) = least_f.or(best.map(|best| best.points)).filter(|&f| !is_dead(f))
            else {
                return Ok(Ended::Solved(None));
            };
            proven.least = proven.least.max(least);
            let prefers_a_star = graph.has_many_transpositions();
            if least_f.is_some() && prefers_a_star && !graph.is_full {
                a_star_moves = graph.moves + graph.moves / 8 + 1;
                continue;
            } else if least_f.is_some() && prefers_a_star && self.max_work.is_some() {
                return Err(Halt::NotApplicable);
            }

            // Once A* is over, an iteration only has to pick the first of the best lines.
            let shortest = best.filter(|_| least_f.is_none()).map_or(0, |best| best.moves);
            let lower =
                Cost { points: proven.least, moves: if breaks_ties { shortest } else { u32::MAX } };
            let limit =
                Cost::at_any_length(limits.next(proven.least)).min(best.unwrap_or(Cost::MAX));
            let extends = least_f.is_none() && (prefers_a_star || was_given_up);
            let table_bytes = match prefers_a_star && graph.is_full {
                true => {
                    self.max_bytes.min(job.monitor.spare_memory() / 3) / job.workers.count() as u64
                }
                false => 0,
            };
            let table_bytes = table_bytes.max(SMALL_TABLE_BYTES.min(FIRST_MOVES + 8 * self.work));
            let budget = if graph.is_full { u64::MAX } else { limits.budget };
            let iteration = Iteration {
                job,
                guide,
                frontier: Mutex::new(Frontier::new(&mut graph, root, limit, extends)),
                limit,
                lower,
                breaks_ties,
                table_len: 1 << (table_bytes / Searcher::<G>::ENTRY_BYTES as u64).max(1).ilog2(),
                budget: budget.min(due.saturating_sub(self.work).max(FIRST_MOVES)),
                moves: AtomicU64::new(0),
                is_given_up: AtomicBool::new(false),
                best: Mutex::new(None),
            };
            let threads = if least_f.is_none() && !was_given_up { 1 } else { self.searchers.len() };
            let done = iterate(&self.searchers[..threads], iteration, proven)?;
            self.seen.join(graph.seen);
            self.searchers.iter().for_each(|searcher| self.seen.join(lock(searcher).seen));
            (self.work, all_moves) = (self.work + done.moves, all_moves + done.moves);
            was_given_up = done.is_given_up;
            if was_given_up {
                limits.after_giving_up();
                a_star_moves = graph.moves + done.moves / A_STAR_WORK / 2;
            } else if done.line.is_none() && Some(limit) == best {
                let problem = "a line from it is worth more than the bounds on its way allow";
                return Err(job
                    .rules()
                    .broken("Bounded", &AnyState::new(root.clone()), problem)
                    .into());
            } else if done.line.is_none() && !is_dead(done.next_f) {
                limits.after(limit.points, done.moves);
                proven.least = proven.least.max(done.next_f);
                a_star_moves = graph.moves + done.moves / A_STAR_WORK / 64;
            } else if breaks_ties || self.seen.is_uniform() {
                return Ok(Ended::Solved(done.line));
            }
        }
        if self.work < max_work { Ok(Ended::DatabasesDue) } else { Err(Halt::NotApplicable) }
    }

    fn breaks_ties(&self, moves: u64) -> bool {
        moves < FIRST_MOVES || !self.seen.is_uniform()
    }
}

fn iterate<G: Game>(
    searchers: &[Mutex<Searcher<G>>],
    iteration: Iteration<'_, G>,
    proven: &mut Proven,
) -> Result<Iterated, Halt> {
    let ended = iteration.job.workers.map(searchers, &|searcher| {
        let mut searcher = lock(searcher);
        let ended = searcher.run(&iteration).map(|()| searcher.next_f);
        iteration.is_given_up.fetch_or(ended.is_err(), Relaxed);
        Ok(ended)
    })?;
    let (frontier, best) = (lock(&iteration.frontier), lock(&iteration.best));
    proven.found(best.as_ref().map(|best| best.cost));
    Ok(Iterated {
        next_f: ended.into_iter().try_fold(frontier.next_f, |least, f| f.map(|f| f.min(least)))?,
        line: best.as_ref().map(|best| [&frontier.line_to(best.task)[..], &best.places].concat()),
        moves: iteration.moves.load(Relaxed),
        is_given_up: iteration.is_given_up.load(Relaxed),
    })
}

/// The limits of successive iterations. Where costs take many values, the least `f` that was cut off would add only a few
/// states, so the limit rises in strides that about double the work (Sarkar, Chakrabarti, Ghose and De Sarkar, 1991).
struct Limits {
    last: Option<i64>,
    stride: i64,
    last_moves: u64,
    /// The moves after which the next iteration is given up, so that A* can have its turn.
    budget: u64,
}

impl Limits {
    fn new() -> Self {
        Self { last: None, stride: 0, last_moves: 0, budget: 1 << 22 }
    }

    fn next(&self, least: i64) -> i64 {
        self.last.map_or(least, |last| least.max(last.saturating_add(self.stride)))
    }

    fn after(&mut self, limit: i64, moves: u64) {
        let risen = self.last.map_or(0, |last| limit.saturating_sub(last));
        self.stride = match moves / self.last_moves.max(1) {
            0..2 => risen.saturating_mul(2),
            2..4 => risen,
            _ => risen / 2,
        };
        (self.last, self.last_moves) = (Some(limit), moves);
        self.budget = self.budget.max(moves.saturating_mul(64));
    }

    fn after_giving_up(&mut self) {
        (self.stride, self.budget) = (self.stride / 2, self.budget.saturating_mul(4));
    }
}
