//! Dividing the work between A* and IDA*.
//!
//! A move costs IDA* about an eighth of what it costs A*, but IDA* searches a state again for each line to it.
//! So A* does the work where many lines meet, for as long as it has memory. Elsewhere it gets a small share.
//!
//! Of the best lines, the answer is the shortest, and of those the first. To be sure of the shortest, a search must go on
//! through every state whose `f` equals the value. That is skipped while all moves that it has made cost the same.

use std::sync::Mutex;

use super::a_star::Graph;
use super::builder::{AnyDatabases, Builder};
use super::consistency;
use super::cost::{Cost, Seen, UNBOUNDED, is_dead};
use super::databases::{Guide, databases_of};
use super::frontier::Frontier;
use super::ida_star::{Iterated, Iteration, Searcher, Tally};
use super::thresholds::Thresholds;
use crate::engine::{AnyJob, Halt, Unsuited};
use crate::game::{AnyState, Game};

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

/// The places of a line's moves, each among the moves of its state.
type Line = Vec<u32>;

/// A [`Search`] of any game.
pub(super) trait LineSearch: Send {
    /// The best line from an unfinished state. `None` if it leads to no end.
    fn best_line(&mut self, state: &AnyState, proven: &mut Proven) -> Result<Option<Line>, Halt>;
}

pub(super) struct Search<G: Game> {
    job: AnyJob,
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

/// The search of one position, with the databases as they are.
struct Round<'a, G: Game> {
    guide: &'a Guide<'a, G>,
    searchers: &'a [Mutex<Searcher<G>>],
    max_bytes: u64,
    root: &'a G::State,
    proven: &'a mut Proven,
    seen: &'a mut Seen,
    work: &'a mut u64,
    /// The round ends after this much work.
    due: u64,
    graph: Graph<G>,
    thresholds: Thresholds,
    /// The moves that both searches have made, and those that A* may have made by its next turn.
    moves: u64,
    a_star_moves: u64,
    was_given_up: bool,
}

enum Ended {
    /// With the best line, if there is one.
    Solved(Option<Line>),
    OutOfWork,
}

impl<G: Game> LineSearch for Search<G> {
    fn best_line(&mut self, state: &AnyState, proven: &mut Proven) -> Result<Option<Line>, Halt> {
        let (job, root, max_work) = (&self.job, state.get(), self.max_work.unwrap_or(u64::MAX));
        while self.work < max_work {
            if let Some(databases) = &mut self.databases {
                let before = databases.sums().len();
                Builder::of(job).build_due(&mut **databases, self.work)?;
                if databases.sums().len() > before && !job.trusts_facts {
                    consistency::test_on_walks(job, &**databases, state)?;
                }
            }
            let databases = self.databases.as_deref();
            let guide = &Guide::new(job, databases);
            let round = Round {
                guide,
                searchers: &self.searchers,
                max_bytes: self.max_bytes,
                root,
                proven,
                seen: &mut self.seen,
                work: &mut self.work,
                due: databases
                    .map_or(u64::MAX, |all| all.schedule().due(job.databases.is_some()))
                    .min(max_work),
                graph: Graph::new(guide, root, self.max_bytes)?,
                thresholds: Thresholds::new(),
                moves: 0,
                a_star_moves: FIRST_MOVES,
                was_given_up: false,
            };
            if let Ended::Solved(line) = round.run(self.max_work.is_some())? {
                // A later question has no way back to the search, so it turns only to a table that is known to fit.
                self.max_work
                    .take_if(|&mut work| job.rules().info.facts.layered || work == u64::MAX);
                if !job.trusts_facts
                    && let Some((databases, line)) = databases.zip(line.as_ref())
                {
                    consistency::test_on_line(job, databases, state, line)?;
                }
                return Ok(line);
            }
        }
        Err(Halt::NotApplicable(Unsuited::TableIsQuicker))
    }
}

impl<G: Game> Search<G> {
    pub fn new(job: &AnyJob, max_bytes: u64, max_work: Option<u64>) -> Self {
        Self {
            job: job.clone(),
            searchers: (0..job.workers.count()).map(|_| Mutex::new(Searcher::new())).collect(),
            databases: databases_of(job.rules()),
            max_bytes,
            seen: Seen::NOTHING,
            work: 0,
            max_work,
        }
    }
}

impl<G: Game> Round<'_, G> {
    fn run(mut self, may_tabulate: bool) -> Result<Ended, Halt> {
        while *self.work < self.due {
            self.grow()?;
            let least_f = self.graph.list.least_f(self.breaks_ties());
            let least = least_f.or(self.graph.list.best.map(|best| best.points));
            let Some(least) = least.filter(|&least| !is_dead(least)) else {
                return Ok(Ended::Solved(None));
            };
            self.proven.least = self.proven.least.max(least);
            // A table of layers may choose another of the best lines. The work of A* alone does not depend on the threads,
            // so neither does the turn to that table.
            let prefers_table = may_tabulate
                && (self.guide.job.rules().info.facts.layered
                    || self.graph.has_many_transpositions());
            let (is_open, has_circled) = (least_f.is_some(), self.graph.may_have_circled());
            let prefers_a_star =
                prefers_table || has_circled || self.graph.has_many_transpositions();
            if is_open && prefers_a_star && !self.graph.is_full {
                self.a_star_moves = self.graph.moves + self.graph.moves / 8 + 1;
            } else if is_open && prefers_table {
                return Err(Halt::NotApplicable(Unsuited::TableIsQuicker));
            } else if is_open && has_circled {
                // Plain IDA* finds such a cycle for itself.
                self.graph = Graph::new(self.guide, self.root, 0)?;
            } else if let Some(solved) = self.iterate(!is_open)? {
                return Ok(solved);
            }
        }
        Ok(Ended::OutOfWork)
    }

    fn breaks_ties(&self) -> bool {
        self.moves < FIRST_MOVES || !self.seen.is_uniform()
    }

    fn grow(&mut self) -> Result<(), Halt> {
        let (before, breaks_ties) = (self.graph.moves, self.breaks_ties());
        let grown = self.graph.grow(self.guide, self.a_star_moves, breaks_ties);
        self.proven.found(self.graph.list.best);
        self.seen.join(self.graph.seen);
        *self.work += A_STAR_WORK * (self.graph.moves - before);
        self.moves += self.graph.moves - before;
        grown
    }

    /// Runs an iteration of IDA*. If A* `is_over`, that only has to pick the first of the best lines.
    fn iterate(&mut self, is_over: bool) -> Result<Option<Ended>, Halt> {
        let (breaks_ties, best) = (self.breaks_ties(), self.graph.list.best);
        let shortest = best.filter(|_| is_over).map_or(0, |best| best.moves);
        let threshold = Cost::at_any_length(self.thresholds.next(self.proven.least));
        let limit = threshold.min(best.unwrap_or(Cost::MAX));
        let extends = is_over && (self.was_given_up || self.graph.has_many_transpositions());
        let budget = if self.graph.is_full { u64::MAX } else { self.thresholds.budget };
        let threads = if is_over && !self.graph.is_full { 1 } else { self.searchers.len() };
        let moves = if breaks_ties { shortest } else { u32::MAX };
        let lower = Cost { points: self.proven.least, moves };
        let iteration = Iteration {
            guide: self.guide,
            limit,
            lower,
            breaks_ties,
            table_len: self.table_len(),
            budget: budget.min(self.due.saturating_sub(*self.work).max(FIRST_MOVES)),
            frontier: Mutex::new(Frontier::new(&mut self.graph, self.root, limit, extends)),
            tally: Tally::default(),
        };
        let done = iteration.run(&self.searchers[..threads], self.seen);
        self.proven.found(iteration.best());
        let Iterated { line, next_f, moves, is_given_up } = done?;
        drop(iteration);
        self.seen.join(self.graph.seen);
        (*self.work, self.moves, self.was_given_up) =
            (*self.work + moves, self.moves + moves, is_given_up);
        self.a_star_moves =
            self.graph.moves + moves / A_STAR_WORK / if is_given_up { 2 } else { 64 };

        if is_given_up {
            self.thresholds.after_giving_up();
        } else if line.is_none() && Some(limit) == best {
            let root = AnyState::new(self.root.clone());
            let problem = "a line from it is worth more than the bounds on its way allow";
            return Err(self.guide.job.rules().broken("Bounded", &root, problem).into());
        } else if line.is_none() && !is_dead(next_f) {
            self.thresholds.after(limit.points, moves);
            self.proven.least = self.proven.least.max(next_f);
        } else if breaks_ties || self.seen.is_uniform() {
            return Ok(Some(Ended::Solved(line)));
        }
        Ok(None)
    }

    /// A transposition table is small, unless it has to do the work of a graph that is full.
    fn table_len(&self) -> usize {
        let mut bytes = SMALL_TABLE_BYTES.min(FIRST_MOVES + 8 * *self.work);
        if self.graph.is_full && self.graph.has_many_transpositions() {
            let shared = self.max_bytes.min(self.graph.reserve / 2);
            bytes = bytes.max(shared / self.searchers.len() as u64);
        }
        let entry_bytes = self.graph.bytes_per_state.max(Searcher::<G>::ENTRY_BYTES as u64);
        1 << (bytes / entry_bytes).max(1).ilog2()
    }
}
