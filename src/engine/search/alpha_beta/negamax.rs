//! Fail-soft negamax alpha-beta with a null window and a transposition table, on one thread.
//!
//! Source: Knuth and Moore, "An analysis of alpha-beta pruning" (1975); the enhanced transposition
//! cutoffs are from Plaat, Schaeffer, Pijls and de Bruin (1996).
//! Cost: about the square root of the game tree if the best move is tried first, and less with transpositions.
//!
//! The search has an explicit stack, so a game may be millions of moves deep.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use super::frame::{Child, Node, add_ply, decides, horizon};
use super::ordering::Ordering;
use super::stack::Stack;
use super::transposition_table::TranspositionTable;
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game, Rules};
use crate::runtime::cpu::tuned;
use crate::runtime::{Monitor, lock};
use crate::value::{AnyPayoff, Bounds};

/// What the threads of one test have in common.
pub(super) struct Shared<'a, G: Game> {
    pub table: &'a TranspositionTable<G>,
    pub monitor: &'a Monitor,
    /// The keys of costly states that some thread is in. Empty for one thread.
    pub busy: &'a [AtomicU64],
    /// The models with which each thread blends its own.
    pub common: &'a Mutex<Option<Ordering>>,
    /// Set by the first thread to end.
    pub over: &'a AtomicBool,
    /// How many entries worth keeping have been stored in the table.
    pub entries: &'a AtomicU64,
    /// The most states to expand.
    pub budget: u64,
}

pub(super) enum Ended {
    Proved(Bounds<AnyPayoff>),
    BoundTooLarge,
    TableFull,
    /// By another thread, or by the budget.
    Interrupted,
}

impl Ended {
    /// Of several threads' results, the one with the highest priority counts.
    pub fn priority(&self) -> u8 {
        match self {
            Self::Proved(_) => 3,
            Self::BoundTooLarge => 2,
            Self::TableFull => 1,
            Self::Interrupted => 0,
        }
    }
}

/// One thread's search. It is aligned, so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Searcher<G: Game> {
    stack: Stack<G>,
    nodes: u64,
    counted: u64,
    /// The entries worth keeping that have been stored since the last count.
    kept: u64,
    /// The depth at which the path is next searched for a cycle.
    next_cycle_check: usize,
}

const POLL_EVERY: u64 = 128;
const DEPTHS: usize = 128;
/// A state is marked as busy only at depths where a search expands about this many states.
const COSTLY: f32 = 20.0;
/// The table grows only to hold entries that took a search of this many states. The others are cheap to find again, and
/// a small table is much quicker to read.
const WORTH_KEEPING: u64 = 4;
/// The rank of a move that was deferred because another thread is in it.
const DEFERRED: i64 = i64::MIN;

impl<G: Game> Searcher<G> {
    pub fn new() -> Self {
        Self { stack: Stack::new(), kept: 0, nodes: 0, counted: 0, next_cycle_check: 0 }
    }

    pub fn test(
        &mut self,
        rules: Rules<'_, G>,
        shared: &Shared<'_, G>,
        state: &G::State,
        threshold: i128,
    ) -> Result<Ended, Error> {
        self.stack.children.clear();
        // A horizon ends every line, so a cycle then does no harm.
        self.next_cycle_check = horizon(Rules::<G>::KIND, threshold).map_or(DEPTHS, |_| usize::MAX);
        let key = shared.table.key(rules, state).ok_or_else(|| rules.too_wide(state.clone()))?;
        self.stack.children.push(Child {
            state: state.clone(),
            key,
            bounds: rules.bounds(state),
            reward: Default::default(),
            rank: 0,
            replies: 0,
            keeps_turn: true,
        });
        let ended = search(rules.game, rules.symmetry, self, shared, threshold);
        self.unwind(shared, 0);
        self.count(shared)?;
        ended
    }

    /// Where another thread is already in one of the moves, makes that the first. A single move may cause the cutoff, so
    /// work on two would be wasted.
    #[inline(never)]
    fn join(&mut self, shared: &Shared<'_, G>, first_child: usize) {
        let children = &mut self.stack.children[first_child..];
        let is_busy = |child: &Child<G>| busy_slot(shared, child.key).load(Relaxed) == child.key;
        if let Some(at) = children.iter().rposition(is_busy) {
            children[at].rank = i64::MAX;
            let last = children.len() - 1;
            children.swap(at, last);
        }
    }

    /// Takes the last state off the path, and leaves what was proved of it in its `Child`. Tells
    /// whether the table could hold that.
    #[inline(always)]
    fn leave(&mut self, rules: Rules<'_, G>, shared: &Shared<'_, G>, is_cutoff: bool) -> bool {
        let Some(mut frame) = self.stack.path.pop() else { return true };
        if !is_cutoff {
            frame.bounds.greatest =
                frame.bounds.greatest.min(add_ply(Rules::<G>::KIND, frame.best));
        }
        self.stack.children.truncate(frame.first_child);
        let (child, nodes) =
            (&mut self.stack.children[frame.first_child - 1], self.nodes - frame.nodes_before);
        child.bounds = frame.bounds;
        if frame.is_marked_busy {
            busy_slot(shared, child.key).store(0, Relaxed);
        }
        if nodes > 1 {
            self.stack.ordering.learn(rules, &frame, child, nodes, is_cutoff);
        }
        // A state with many moves is costly to expand again, and is likely to have many parents.
        let worth = nodes + u64::from(frame.probes / 4);
        self.kept += u64::from(worth >= WORTH_KEEPING);
        let effort = (worth.ilog2() * 2).div_ceil(3).min(15) as u8;
        shared.table.put(child.key, &child.state, child.bounds, effort)
    }

    /// Drops the states of the path from `depth` on, with nothing proved.
    #[inline(never)]
    fn unwind(&mut self, shared: &Shared<'_, G>, depth: usize) {
        while self.stack.path.len() > depth
            && let Some(frame) = self.stack.path.pop()
        {
            if frame.is_marked_busy {
                busy_slot(shared, self.stack.children[frame.first_child - 1].key).store(0, Relaxed);
            }
            self.stack.children.truncate(frame.first_child);
        }
    }

    fn count(&mut self, shared: &Shared<'_, G>) -> Result<u64, Error> {
        let new = self.nodes - std::mem::replace(&mut self.counted, self.nodes);
        shared.monitor.found(new)?;
        Ok(shared.entries.fetch_add(std::mem::take(&mut self.kept), Relaxed))
    }

    /// Checks the limits and the other threads, and now and then looks for a cycle.
    #[cold]
    fn poll(
        &mut self,
        rules: Rules<'_, G>,
        shared: &Shared<'_, G>,
        spent: u64,
    ) -> Result<Option<Ended>, Error> {
        if !shared.busy.is_empty() && self.stack.ordering.should_blend() {
            let (kind, common) = (Rules::<G>::KIND, &mut *lock(shared.common));
            let has_horizon =
                self.stack.path.first().is_some_and(|root| horizon(kind, root.threshold).is_some());
            self.stack
                .ordering
                .blend(common.get_or_insert_with(|| Ordering::new(kind)), has_horizon);
        }
        let entries = self.count(shared)?;
        // In a finite game, only a cycle lets the path grow for ever.
        if self.stack.path.len() >= self.next_cycle_check {
            self.next_cycle_check = 2 * self.stack.path.len();
            let state_at = |depth: usize| {
                AnyState::new(
                    self.stack.children[self.stack.path[depth].first_child - 1].state.clone(),
                )
            };
            refuse_cycle(rules.erased(), self.stack.path.len(), &state_at)?;
        }
        if shared.over.load(Relaxed) || spent >= shared.budget {
            return Ok(Some(Ended::Interrupted));
        } else if shared.table.capacity().is_some_and(|capacity| entries > capacity) {
            return Ok(Some(Ended::TableFull));
        }
        // Another thread may have finished a state of the path.
        for depth in 0..if shared.busy.is_empty() { 0 } else { self.stack.path.len().min(DEPTHS) } {
            let child = &mut self.stack.children[self.stack.path[depth].first_child - 1];
            child.bounds = child.bounds.and(shared.table.get(child.key, &child.state));
            if decides(child.bounds, self.stack.path[depth].threshold) {
                self.unwind(shared, depth);
                break;
            }
        }
        Ok(None)
    }
}

fn refuse_cycle(
    rules: AnyRules<'_>,
    depth: usize,
    state_at: &dyn Fn(usize) -> AnyState,
) -> Result<(), Error> {
    let mut depths = HashMap::new();
    match (0..depth).find_map(|again| Some(depths.insert(state_at(again), again)?..again)) {
        Some(cycle) => Err(rules.cycle(&Vec::from_iter(cycle.map(state_at)))),
        None => Ok(()),
    }
}

#[inline(always)]
fn busy_slot<'a, G: Game>(shared: &Shared<'a, G>, key: u64) -> &'a AtomicU64 {
    &shared.busy[(key >> 48) as usize & (shared.busy.len() - 1)]
}

tuned! {
    /// Each turn of the loop takes the last child, and either backs its bound up or expands it.
    fn search<G: Game>(
        game: &G,
        symmetry: bool,
        searcher: &mut Searcher<G>,
        shared: &Shared<'_, G>,
        root_threshold: i128,
    ) -> Result<Ended, Error> {
        let (rules, nodes_before) = (Rules::new(game, symmetry), searcher.nodes);
        loop {
            if searcher.nodes - searcher.counted >= POLL_EVERY
                && let Some(ended) = searcher.poll(rules, shared, searcher.nodes - nodes_before)?
            {
                return Ok(ended);
            }
            let (at, depth) = (searcher.stack.children.len() - 1, searcher.stack.path.len());
            let child = &mut searcher.stack.children[at];
            let threshold = searcher.stack.path.last().map_or(root_threshold, |frame| frame.threshold_of(child));
            let is_later_move = searcher.stack.path.last().is_none_or(|frame| frame.has_searched_a_move);
            if is_later_move && !decides(child.bounds, threshold) {
                child.bounds = child.bounds.and(shared.table.get(child.key, &child.state));
            }

            let is_cutoff = if child.bounds.least == child.bounds.greatest || decides(child.bounds, threshold) {
                let Some(frame) = searcher.stack.path.last_mut() else { return Ok(Ended::Proved(child.bounds.erased())) };
                let Some(is_cutoff) = frame.back_up(child) else {
                    return Err(rules.overflow(searcher.stack.children[frame.first_child - 1].state.clone()));
                };
                frame.has_searched_a_move = true;
                searcher.stack.children.truncate(at);
                is_cutoff
            } else {
                let node = searcher.stack.path.last().map_or(Node::ROOT, |frame| frame.node.child(child.keeps_turn, !is_later_move));
                let key = child.key;
                let marks_busy = !shared.busy.is_empty() && searcher.stack.ordering.cost(Rules::<G>::KIND, node, threshold) >= COSTLY;
                if let Some(frame) = searcher.stack.path.last() && marks_busy {
                    if is_later_move && at > frame.first_child && child.rank != DEFERRED && busy_slot(shared, key).load(Relaxed) == key {
                        child.rank = DEFERRED;
                        searcher.stack.pick();
                        continue;
                    }
                    busy_slot(shared, key).store(key, Relaxed);
                }
                let is_cutoff = searcher.stack.expand(rules, shared.table, threshold, node, searcher.nodes)?;
                searcher.nodes += 1;
                if marks_busy && !is_cutoff && node.expects_cutoff {
                    searcher.join(shared, at + 1);
                }
                searcher.stack.path[depth].is_marked_busy = marks_busy && depth > 0;
                is_cutoff
            };
            let exhausted = searcher.stack.path.last().is_some_and(|frame| frame.first_child == searcher.stack.children.len());
            if !is_cutoff && !exhausted {
                searcher.stack.pick();
            } else if !searcher.leave(rules, shared, is_cutoff) {
                return Ok(Ended::BoundTooLarge);
            }
        }
    }
}
