//! Fail-soft negamax alpha-beta with a null window and a transposition table, on one thread.
//!
//! Source: Knuth and Moore, "An analysis of alpha-beta pruning" (1975); the enhanced transposition
//! cutoffs are from Plaat, Schaeffer, Pijls and de Bruin (1996).
//! Cost: about the square root of the game tree if the best move is tried first, and less with transpositions.
//!
//! The search has an explicit stack, so a game may be millions of moves deep.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use hashbrown::HashMap;

use super::frame::{Child, Frame, add_ply, decides};
use super::history::History;
use super::transposition_table::TranspositionTable;
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::value::{AnyPayoff, Best, Bounds, NO_PATH, Points};

/// What the threads of one test have in common.
pub(super) struct Shared<'a, G: Game> {
    pub table: &'a TranspositionTable<G>,
    pub monitor: &'a Monitor,
    /// The keys of costly states that some thread is in. Empty for one thread.
    pub busy: &'a [AtomicU64],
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
    /// The open moves of every state on the path, the next to try last. The first is the root.
    children: Vec<Child<G>>,
    path: Vec<Frame<G::Payoff>>,
    candidates: Vec<(G::Move, i32)>,
    swaps: Vec<(i64, usize)>,
    history: History,
    /// For each depth, 32 times a running mean of the states that a search from there expands.
    costs: [u32; DEPTHS],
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
const COSTLY: u32 = 16;
/// The table grows only to hold entries that took a search of this many states. The others are cheap to find again, and
/// a small table is much quicker to read.
const WORTH_KEEPING: u64 = 4;
/// The rank of a move that was deferred because another thread is in it.
const DEFERRED: i64 = i64::MIN;
/// The next move is picked from this many. A longer list is sorted first.
const PICKED_FROM: usize = 16;

impl<G: Game> Searcher<G> {
    pub fn new() -> Self {
        Self {
            children: Vec::new(),
            path: Vec::new(),
            candidates: Vec::new(),
            swaps: Vec::new(),
            history: History::new(),
            costs: [4 * 32 * COSTLY; DEPTHS],
            kept: 0,
            nodes: 0,
            counted: 0,
            next_cycle_check: 0,
        }
    }

    pub fn test(
        &mut self,
        rules: Rules<'_, G>,
        shared: &Shared<'_, G>,
        state: &G::State,
        threshold: i128,
    ) -> Result<Ended, Error> {
        self.children.clear();
        self.next_cycle_check = DEPTHS;
        let key = shared.table.key(rules, state).ok_or_else(|| rules.too_wide(state.clone()))?;
        self.children.push(Child {
            state: state.clone(),
            key,
            bounds: rules.bounds(state),
            reward: Default::default(),
            rank: 0,
            history_cell: 0,
            keeps_turn: true,
        });
        let ended = search(rules.game, rules.symmetry, self, shared, threshold);
        self.unwind(shared, 0);
        self.count(shared)?;
        ended
    }

    /// Puts the last child on the path, with those of its moves that no bound decides. Tells whether
    /// one of the others is a cutoff.
    #[inline(always)]
    fn expand(
        &mut self,
        rules: Rules<'_, G>,
        shared: &Shared<'_, G>,
        threshold: i128,
    ) -> Result<bool, Error> {
        let first_child = self.children.len();
        let Child { state, bounds, .. } = &self.children[first_child - 1];
        let (state, bounds) = (state.clone(), *bounds);
        let nodes_before = self.nodes;
        self.nodes += 1;
        self.path.push(Frame {
            first_child,
            threshold,
            best: NO_PATH,
            bounds,
            nodes_before,
            has_searched_a_move: false,
            is_marked_busy: false,
        });
        let Some(frame) = self.path.last_mut() else { return Ok(false) };

        self.candidates.clear();
        rules.push_candidates(&state, &mut self.candidates);
        if self.candidates.is_empty() {
            let lost = rules.score(&state, Best::NONE)?;
            frame.bounds = Bounds::of_scores(lost, lost);
            return Ok(true);
        }
        for (place, (mv, priority)) in self.candidates.iter().enumerate() {
            let step = rules.play(&state, mv);
            let (reward, keeps_turn, history_cell) =
                (step.reward, step.keeps_turn, History::cell(place, self.candidates.len()));
            let bounds = match rules.terminal_score(&step.state)? {
                Some(score) => Bounds::of_scores(score, score),
                None => rules.bounds(&step.state).and(Bounds::UNFINISHED),
            };
            let priority = match rules.facts().ordered {
                true => *priority,
                false => self.history.priority(history_cell, reward.points(), keeps_turn),
            };
            let child = Child::<G> {
                state: step.state,
                key: 0,
                bounds,
                reward,
                rank: i64::from(priority) << 32 | i64::from(!(place as u32)),
                history_cell,
                keeps_turn,
            };
            if bounds.least == bounds.greatest || decides(bounds, frame.threshold_of(&child)) {
                if frame.back_up(&child).ok_or_else(|| rules.overflow(state.clone()))? {
                    return Ok(true);
                }
                continue;
            }
            self.children.push(child);
        }

        // Enhanced transposition cutoffs: probe every child before searching any. A fetch from the table is slow, so
        // none begins until the bounds have failed to give a cutoff.
        for child in &mut self.children[first_child..] {
            if rules.uses_symmetry() {
                child.state = rules.canonical(child.state.clone());
            }
            child.key = shared
                .table
                .key(rules, &child.state)
                .ok_or_else(|| rules.too_wide(child.state.clone()))?;
            shared.table.prefetch(child.key);
        }
        for at in (first_child..self.children.len()).rev() {
            let child = &mut self.children[at];
            child.bounds = child.bounds.and(shared.table.get(child.key, &child.state));
            if decides(child.bounds, frame.threshold_of(child)) {
                if frame.back_up(child).ok_or_else(|| rules.overflow(state.clone()))? {
                    return Ok(true);
                }
                self.children.swap_remove(at);
            }
        }
        if self.children.len() - first_child > PICKED_FROM {
            self.sort_from(first_child);
        }
        Ok(false)
    }

    #[inline(never)]
    fn sort_from(&mut self, first_child: usize) {
        let children = &mut self.children[first_child..];
        sorting_swaps(&mut children.iter().map(|child| child.rank), &mut self.swaps);
        for (at, &(_, other)) in self.swaps.iter().enumerate() {
            children.swap(at, other);
        }
    }

    /// Puts the most promising open move last. The first move often causes a cutoff, so sorting
    /// them all would be wasted.
    #[inline(always)]
    fn pick(&mut self) {
        let Some(frame) = self.path.last() else { return };
        let last = self.children.len() - 1;
        let (mut best, mut rank) = (last, self.children[last].rank);
        for at in frame.first_child.max(last.saturating_sub(PICKED_FROM))..last {
            let other = self.children[at].rank;
            (best, rank) = (select_unpredictable(other > rank, at, best), rank.max(other));
        }
        if best != last {
            self.children.swap(best, last);
        }
    }

    /// Takes the last state off the path, and leaves what was proved of it in its `Child`. Tells
    /// whether the table could hold that.
    #[inline(always)]
    fn leave(&mut self, rules: Rules<'_, G>, shared: &Shared<'_, G>, is_cutoff: bool) -> bool {
        let Some(mut frame) = self.path.pop() else { return true };
        if !is_cutoff {
            frame.bounds.greatest =
                frame.bounds.greatest.min(add_ply(Rules::<G>::KIND, frame.best));
        }
        self.children.truncate(frame.first_child);
        let (child, nodes) =
            (&mut self.children[frame.first_child - 1], self.nodes - frame.nodes_before);
        child.bounds = frame.bounds;
        if frame.is_marked_busy {
            busy_slot(shared, child.key).store(0, Relaxed);
        }
        if !shared.busy.is_empty() {
            let cost = &mut self.costs[self.path.len() % DEPTHS];
            *cost = *cost - *cost / 32 + nodes.min(1 << 16) as u32;
        }
        self.kept += u64::from(nodes >= WORTH_KEEPING);
        let effort = (nodes.ilog2() * 2).div_ceil(3).min(15) as u8;
        if !rules.facts().ordered
            && let Some(parent) = self.path.last()
        {
            let cut_off =
                (i128::from(child.bounds.least) >= parent.threshold_of(child)) == child.keeps_turn;
            self.history.learn(child.history_cell, cut_off, effort);
        }
        shared.table.put(child.key, &child.state, child.bounds, effort)
    }

    /// Drops the states of the path from `depth` on, with nothing proved.
    #[inline(never)]
    fn unwind(&mut self, shared: &Shared<'_, G>, depth: usize) {
        while self.path.len() > depth
            && let Some(frame) = self.path.pop()
        {
            if frame.is_marked_busy {
                busy_slot(shared, self.children[frame.first_child - 1].key).store(0, Relaxed);
            }
            self.children.truncate(frame.first_child);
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
        let entries = self.count(shared)?;
        // In a finite game, only a cycle lets the path grow for ever.
        if self.path.len() >= self.next_cycle_check {
            self.next_cycle_check = 2 * self.path.len();
            let state_at = |depth: usize| {
                AnyState::new(self.children[self.path[depth].first_child - 1].state.clone())
            };
            refuse_cycle(rules.erased(), self.path.len(), &state_at)?;
        }
        if shared.over.load(Relaxed) || spent >= shared.budget {
            return Ok(Some(Ended::Interrupted));
        } else if shared.table.capacity().is_some_and(|capacity| entries > capacity) {
            return Ok(Some(Ended::TableFull));
        }
        // Another thread may have finished a state of the path.
        for depth in 0..if shared.busy.is_empty() { 0 } else { self.path.len().min(DEPTHS) } {
            let child = &mut self.children[self.path[depth].first_child - 1];
            child.bounds = child.bounds.and(shared.table.get(child.key, &child.state));
            if decides(child.bounds, self.path[depth].threshold) {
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

/// The swaps that sort items by these ranks: item `i` with item `swaps[i]`, for each `i` in turn. Sorting
/// the items themselves would compile a sort for every game.
fn sorting_swaps(ranks: &mut dyn Iterator<Item = i64>, swaps: &mut Vec<(i64, usize)>) {
    swaps.clear();
    swaps.extend(ranks.zip(0..));
    swaps.sort_unstable_by_key(|&(rank, _)| rank);
    for at in 0..swaps.len() {
        while swaps[at].1 < at {
            swaps[at].1 = swaps[swaps[at].1].1;
        }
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
            let (at, depth) = (searcher.children.len() - 1, searcher.path.len());
            let child = &mut searcher.children[at];
            let threshold = searcher.path.last().map_or(root_threshold, |frame| frame.threshold_of(child));
            let is_later_move = searcher.path.last().is_none_or(|frame| frame.has_searched_a_move);
            if is_later_move && !decides(child.bounds, threshold) {
                child.bounds = child.bounds.and(shared.table.get(child.key, &child.state));
            }

            let is_cutoff = if child.bounds.least == child.bounds.greatest || decides(child.bounds, threshold) {
                let Some(frame) = searcher.path.last_mut() else { return Ok(Ended::Proved(child.bounds.erased())) };
                let Some(is_cutoff) = frame.back_up(child) else {
                    return Err(rules.overflow(searcher.children[frame.first_child - 1].state.clone()));
                };
                frame.has_searched_a_move = true;
                searcher.children.truncate(at);
                is_cutoff
            } else {
                let (key, marks_busy) = (child.key, !shared.busy.is_empty() && searcher.costs[depth % DEPTHS] >= 32 * COSTLY);
                if let Some(frame) = searcher.path.last() && marks_busy {
                    if is_later_move && at > frame.first_child && child.rank != DEFERRED && busy_slot(shared, key).load(Relaxed) == key {
                        child.rank = DEFERRED;
                        searcher.pick();
                        continue;
                    }
                    busy_slot(shared, key).store(key, Relaxed);
                }
                let is_cutoff = searcher.expand(rules, shared, threshold)?;
                searcher.path[depth].is_marked_busy = marks_busy && depth > 0;
                is_cutoff
            };
            let exhausted = searcher.path.last().is_some_and(|frame| frame.first_child == searcher.children.len());
            if !is_cutoff && !exhausted {
                searcher.pick();
            } else if !searcher.leave(rules, shared, is_cutoff) {
                return Ok(Ended::BoundTooLarge);
            }
        }
    }
}
