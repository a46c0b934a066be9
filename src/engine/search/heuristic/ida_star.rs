//! One iteration of IDA*: depth-first search of all lines whose `f` stays within a limit.
//!
//! Source: Korf, "Depth-first iterative-deepening" (1985), from the frontier of A* as in Bu and Korf, "A*+IDA*" (2019).
//! The transposition table is that of Reinefeld and Marsland (1994).
//! Cost: linear in the lines, of which many may lead to one state. Memory is the path, and a table of fixed size.
//!
//! Threads take the frontier's states in order. A line that is found lowers the limit, as in branch and bound. Of equal
//! lines the one from the earlier state counts, so the same line is found on any number of threads.

use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use hashbrown::DefaultHashBuilder;

use super::cost::{Cost, DEAD, Reached, Seen};
use super::databases::Guide;
use super::frontier::{Frontier, Task};
use crate::engine::{Halt, Unsuited};
use crate::game::Game;
use crate::runtime::cpu::{prefetch, tuned};
use crate::runtime::lock;

/// What the threads of an iteration have in common.
pub(super) struct Iteration<'a, G: Game> {
    pub guide: &'a Guide<'a, G>,
    pub frontier: Mutex<Frontier<'a, G>>,
    pub limit: Cost,
    /// No line is better than one of this cost.
    pub lower: Cost,
    pub breaks_ties: bool,
    /// The entries of each thread's transposition table: a power of two.
    pub table_len: usize,
    /// The iteration is given up once it has made this many moves.
    pub budget: u64,
    pub tally: Tally,
}

/// What the threads have done so far.
#[derive(Default)]
pub(super) struct Tally {
    moves: AtomicU64,
    is_given_up: AtomicBool,
    best: Mutex<Option<Found>>,
}

pub(super) struct Iterated {
    /// The places of the moves of the best line.
    pub line: Option<Vec<u32>>,
    /// The least `f` above the limit.
    pub next_f: i64,
    pub moves: u64,
    pub is_given_up: bool,
}

/// A whole line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    cost: Cost,
    task: u32,
    /// The places of the moves from the task's state on.
    places: Vec<u32>,
}

impl<G: Game> Iteration<'_, G> {
    /// Searches on a thread for each searcher, and adds what they have `seen`.
    pub fn run(&self, searchers: &[Mutex<Searcher<G>>], seen: &mut Seen) -> Result<Iterated, Halt> {
        let ended = self.guide.job.workers.map(searchers, &|searcher| {
            let mut searcher = lock(searcher);
            let ended = searcher.run(self).map(|()| (searcher.next_f, searcher.seen));
            self.tally.is_given_up.fetch_or(ended.is_err(), Relaxed);
            Ok(ended)
        })?;
        let (frontier, best) = (lock(&self.frontier), lock(&self.tally.best));
        let mut next_f = frontier.next_f;
        for ended in ended {
            let (f, more) = ended?;
            next_f = next_f.min(f);
            seen.join(more);
        }
        let line =
            best.as_ref().map(|best| [&frontier.line_to(best.task)[..], &best.places].concat());
        Ok(Iterated {
            line,
            next_f,
            moves: self.tally.moves.load(Relaxed),
            is_given_up: self.tally.is_given_up.load(Relaxed),
        })
    }

    /// The cost of the best line that has been found.
    pub fn best(&self) -> Option<Cost> {
        lock(&self.tally.best).as_ref().map(|best| best.cost)
    }

    /// The greatest cost at which a line of this task would be the best so far. `None` if the task is of no more use.
    fn limit_of(&self, task: u32) -> Option<Cost> {
        match *lock(&self.tally.best) {
            _ if self.tally.is_given_up.load(Relaxed) => None,
            None => Some(self.limit),
            Some(Found { cost, task: other, .. }) if task < other => Some(cost),
            Some(Found { cost, .. }) if cost <= self.lower => None,
            Some(Found { cost, .. }) if self.breaks_ties => {
                Some(Cost { moves: cost.moves - 1, ..cost })
            }
            Some(Found { cost, .. }) => Some(Cost::at_any_length(cost.points - 1)),
        }
    }
}

/// One thread's search. It is aligned, so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Searcher<G: Game> {
    /// The states that are still to be tried, with their hashes. The next is last.
    waiting: Vec<(Reached<G::State>, u64)>,
    /// Those of the state that is being expanded, and their cells in the databases.
    children: Vec<Reached<G::State>>,
    cells: Vec<usize>,
    path: Vec<Frame<G::State>>,
    /// The path as a hash table with chaining, to find cycles. Each holds a depth plus 1, or 0.
    heads: Box<[u32; HEADS]>,
    /// The transposition table.
    table: Vec<Option<Entered<G::State>>>,
    iteration: u32,
    hasher: DefaultHashBuilder,
    /// The states expanded and the moves made since the last poll.
    uncounted: [u64; 2],
    seen: Seen,
    /// The least `f` above the limit.
    next_f: i64,
}

/// A state that this thread has entered, with its cost in points and in moves, and the number of the iteration.
type Entered<S> = (S, i64, u32, u32);

struct Frame<S> {
    state: S,
    points: i64,
    place: u32,
    head: u16,
    /// The next in the chain.
    next: u32,
}

const HEADS: usize = 1 << 10;
/// In moves.
const POLL_EVERY: u64 = 1 << 13;
/// Tasks that a thread takes at once. Many are tiny.
const TASKS: usize = 4;

impl<G: Game> Searcher<G> {
    pub const ENTRY_BYTES: usize = size_of::<Option<Entered<G::State>>>();

    pub fn new() -> Self {
        Self {
            waiting: Vec::new(),
            children: Vec::new(),
            cells: Vec::new(),
            path: Vec::new(),
            heads: Box::new([0; HEADS]),
            table: Vec::new(),
            iteration: 0,
            hasher: DefaultHashBuilder::default(),
            uncounted: [0; 2],
            seen: Seen::NOTHING,
            next_f: DEAD,
        }
    }

    /// Takes tasks until none is left that could matter.
    fn run(&mut self, shared: &Iteration<'_, G>) -> Result<(), Halt> {
        (self.iteration, self.next_f) = (self.iteration.wrapping_add(1), DEAD);
        if self.table.len() != shared.table_len || self.iteration == 0 {
            self.table = Vec::new();
            shared.guide.job.monitor.make_exact_room(&mut self.table, shared.table_len)?;
            self.table.resize_with(shared.table_len, || None);
        }
        let mut tasks = Vec::new();
        while shared.limit_of(u32::MAX).is_some() {
            let mut frontier = lock(&shared.frontier);
            while tasks.len() < TASKS
                && let Some(task) = frontier.next(shared.guide)?
            {
                let is_end = task.start.rest.is_end;
                tasks.push(task);
                // The walk may be long, and this may be the answer.
                if is_end {
                    break;
                }
            }
            drop(frontier);
            if tasks.is_empty() {
                break;
            }
            tasks.drain(..).try_for_each(|task| search(self, shared, task))?;
        }
        self.poll(shared)
    }

    #[cold]
    fn poll(&mut self, shared: &Iteration<'_, G>) -> Result<(), Halt> {
        let [states, moves] = std::mem::take(&mut self.uncounted);
        if shared.tally.moves.fetch_add(moves, Relaxed) > shared.budget {
            shared.tally.is_given_up.store(true, Relaxed);
        }
        Ok(shared.guide.job.monitor.found(states)?)
    }

    #[inline(always)]
    fn truncate_path(&mut self, len: usize) {
        while self.path.len() > len
            && let Some(frame) = self.path.pop()
        {
            self.heads[usize::from(frame.head) % HEADS] = frame.next;
        }
    }

    /// Puts a state on the path, unless it has been reached before at no more cost.
    #[inline(always)]
    fn enter(&mut self, reached: &Reached<G::State>, hash: u64) -> Result<bool, Halt> {
        let (Reached { state, g, place, .. }, slot) = (reached, self.slot(hash));
        if let Some((known, points, moves, iteration)) = &self.table[slot]
            && *iteration == self.iteration
            && known == state
            && (Cost { points: *points, moves: *moves }) <= *g
        {
            return Ok(false);
        }
        let head = (hash >> 48) as usize % HEADS;
        let mut link = self.heads[head];
        while let Some(frame) = self.path.get((link as usize).wrapping_sub(1)) {
            if frame.state == *state {
                // A cycle that gains is left to the engines that tabulate.
                return if g.points < frame.points {
                    Err(Halt::NotApplicable(Unsuited::MayGain))
                } else {
                    Ok(false)
                };
            }
            link = frame.next;
        }
        self.table[slot] = Some((state.clone(), g.points, g.moves, self.iteration));
        self.path.push(Frame {
            state: state.clone(),
            points: g.points,
            place: *place,
            head: head as u16,
            next: self.heads[head],
        });
        self.heads[head] = self.path.len() as u32;
        Ok(true)
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.table.len() - 1)
    }

    #[cold]
    fn report(&self, shared: &Iteration<'_, G>, task: u32, end: &Reached<G::State>) {
        let places = self.path.iter().map(|frame| frame.place).chain([end.place]).skip(1).collect();
        let (found, mut best) =
            (Found { cost: end.g.plus(end.rest), task, places }, lock(&shared.tally.best));
        if best.as_ref().is_none_or(|best| found < *best) {
            *best = Some(found);
        }
    }
}

tuned! {
    fn search<G: Game>(searcher: &mut Searcher<G>, shared: &Iteration<'_, G>, task: Task<G::State>) -> Result<(), Halt> {
        let (guide, first_depth, mut limit) = (shared.guide, task.start.g.moves, shared.limit_of(task.number));
        let (mut seen, mut next_f) = (searcher.seen, searcher.next_f);
        let hash = searcher.hasher.hash_one(&task.start.state);
        searcher.children.clear();
        searcher.waiting.clear();
        searcher.waiting.push((task.start, hash));
        while let Some(within) = limit
            && let Some((reached, hash)) = searcher.waiting.pop()
        {
            let depth = (reached.g.moves - first_depth) as usize;
            searcher.truncate_path(depth);
            if reached.g.plus(reached.rest) > within {
                continue;
            } else if reached.rest.is_end {
                searcher.report(shared, task.number, &reached);
                limit = shared.limit_of(task.number);
                continue;
            } else if !searcher.enter(&reached, hash)? {
                continue;
            }
            let parent = match searcher.path.get(depth.wrapping_sub(1)) {
                Some(frame) => Some((&frame.state, frame.points)),
                None => task.parent.as_ref().map(|(state, g)| (state, g.points)),
            };
            let mut place = 0;
            for mv in guide.rules.game.moves(&reached.state) {
                place += 1;
                let (state, g) = guide.rules.play_at_cost(&reached.state, &mv, reached.g, &mut seen)?;
                if parent.is_some_and(|(parent, points)| *parent == state && points <= g.points) {
                    continue;
                }
                let rest = guide.rules.rest(&state, &mut seen)?;
                if g.points + rest.h > within.points {
                    next_f = next_f.min(g.points + rest.h);
                } else {
                    searcher.children.push(Reached { state, g, rest, place: place - 1 });
                }
            }
            guide.raise(&mut searcher.children, &mut searcher.cells);
            while let Some(child) = searcher.children.pop() {
                if child.g.points + child.rest.h > within.points {
                    next_f = next_f.min(child.g.points + child.rest.h);
                } else {
                    let hash = searcher.hasher.hash_one(&child.state);
                    prefetch(&searcher.table, searcher.slot(hash));
                    searcher.waiting.push((child, hash));
                }
            }
            searcher.uncounted = [searcher.uncounted[0] + 1, searcher.uncounted[1] + u64::from(place)];
            if searcher.uncounted[1] >= POLL_EVERY {
                searcher.poll(shared)?;
                limit = shared.limit_of(task.number);
            }
        }
        (searcher.seen, searcher.next_f) = (seen, next_f);
        Ok(())
    }
}
