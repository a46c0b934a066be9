//! Memoized negamax by depth-first search: any game without cycles.
//!
//! Source: backward induction (Zermelo, 1913), in the negamax form of Knuth and Moore (1975).
//! Cost: linear in the moves. Memory is each state once, with about ten bytes beside it.
//!
//! The search has an explicit stack, so a game may be millions of moves deep.

use crate::checkpoint::{Encode, Piece, Snapshot};
use crate::collections::Interner;
use crate::engine::{AnyJob, Attempt, Built, Halt, Unsuited};
use crate::error::Error;
use crate::game::{AnyState, Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Codes, Entries, NumberedStates, NumberedTable, Numbering, mark};
use crate::value::{Best, Payoff, Points};

/// The search gives up past this many states or moves, or at this depth.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub states: u64,
    pub moves: u64,
    pub depth: usize,
}

impl Budget {
    pub const UNLIMITED: Self = Self { states: u64::MAX, moves: u64::MAX, depth: usize::MAX };
}

/// In moves.
const POLL_EVERY: u32 = 1024;

pub fn solve<G: Game>(job: &AnyJob, budget: Budget) -> Attempt {
    search::<G>(job, budget, job.numbering(job.fills_index(), Piece::Memo)?)
}

/// A search that leaves the checkpoint and the index alone.
pub fn survey<G: Game>(job: &AnyJob, budget: Budget) -> Attempt {
    search::<G>(job, budget, (Numbering::Hashed(Interner::new()), Snapshot::default()))
}

fn search<G: Game>(
    job: &AnyJob,
    budget: Budget,
    (mut numbering, snapshot): (Numbering<G>, Snapshot),
) -> Attempt {
    let (rules, by_index) = (job.typed::<G>(), numbering.layer_starts().is_some());
    job.monitor.restart("searching", None);
    let (memo, codes) = Memo::resume(&job.monitor, snapshot, budget)?;
    numbering.restore(rules, codes, &job.monitor)?;
    let mut search = Search { rules, numbering, memo, moves: Vec::new() };
    let searched = search.run(job);
    if let Ok(()) | Err(Halt::Failed(Error::Stopped { .. })) = searched {
        search.memo.save(&search.numbering.codes(rules))?;
    }
    searched?;
    let states = NumberedStates::boxed(&job.game, search.numbering);
    let table = NumberedTable::shared(states, search.memo.entries);
    Ok(Built { table, by_index, has_cycles: false })
}

struct Search<'a, G: Game> {
    rules: Rules<'a, G>,
    numbering: Numbering<G>,
    memo: Memo<'a>,
    /// The moves of the path's states whose scores are still to be backed up.
    moves: Vec<Edge<G::Payoff>>,
}

/// The part of the search that knows states only by their numbers.
struct Memo<'a> {
    monitor: &'a Monitor,
    snapshot: Snapshot,
    /// A state is `ABSENT` until it is entered, and `BUSY` while it is on the path.
    entries: Entries,
    path: Vec<Frame>,
    budget: Budget,
    uncounted: u64,
    until_poll: u32,
}

struct Frame {
    state: u32,
    /// Where this state's moves begin in `Search::moves`.
    first_move: usize,
    best: Best,
}

#[derive(Clone, Copy)]
struct Edge<P: Payoff> {
    child: u32,
    keeps_turn: bool,
    reward: P::Reward,
}

tuned! {
    /// Solves `root` and all that it reaches.
    fn descend<G: Game>(search: &mut Search<'_, G>, root: u32) -> Result<(), Halt> {
        search.solve_from(root)
    }
}

impl<G: Game> Search<'_, G> {
    fn run(&mut self, job: &AnyJob) -> Result<(), Halt> {
        self.poll()?;
        for root in job.roots::<G>() {
            self.count_move()?;
            let root = self.numbering.number_out_of_line(self.rules, root, self.memo.monitor)?;
            if self.memo.entries.marks.get(root as usize) == mark::ABSENT {
                descend(self, root)?;
            }
        }
        self.poll()
    }

    #[inline(always)]
    fn solve_from(&mut self, mut next: u32) -> Result<(), Halt> {
        let kind = Rules::<G>::KIND;
        loop {
            self.enter(next)?;
            next = loop {
                let Memo { path, entries, monitor, .. } = &mut self.memo;
                let Some(frame) = path.last_mut() else { return Ok(()) };
                let Some(&Edge { child, keeps_turn, reward }) =
                    self.moves[frame.first_move..].last()
                else {
                    entries.set_score(
                        kind,
                        frame.state as usize,
                        frame.best.score(kind),
                        monitor,
                    )?;
                    path.pop();
                    continue;
                };
                match entries.marks.get(child as usize) {
                    mark::ABSENT => break child,
                    mark::BUSY => return Err(self.cycle(child).into()),
                    mark => {
                        let score = entries.score(kind, mark, child as usize);
                        if frame.best.add(kind, score, reward.points(), keeps_turn).is_none() {
                            return Err(self
                                .rules
                                .overflow(self.numbering.state(self.rules, frame.state))
                                .into());
                        }
                        self.moves.pop();
                    }
                }
            };
        }
    }

    /// Scores a finished state, or puts an unfinished one on the path.
    #[inline(always)]
    fn enter(&mut self, number: u32) -> Result<(), Halt> {
        let (rules, monitor) = (self.rules, self.memo.monitor);
        let state = self.numbering.state(rules, number);
        self.memo.uncounted += 1;
        if let Some(score) = rules.terminal_score(&state)? {
            return Ok(self.memo.entries.set_score(
                Rules::<G>::KIND,
                number as usize,
                score,
                monitor,
            )?);
        }
        // Looking all children up together lets their cache misses overlap.
        let first_move = self.moves.len();
        for mv in rules.game.moves(&state) {
            let step = rules.step(&state, &mv);
            self.count_move()?;
            let child = self.numbering.number(rules, step.state, monitor)?;
            self.moves.push(Edge { child, keeps_turn: step.keeps_turn, reward: step.reward });
        }
        if self.moves.len() == first_move {
            rules.score(&state, Best::NONE)?;
        }
        self.memo.path.push(Frame { state: number, first_move, best: Best::NONE });
        Ok(self.memo.entries.marks.set(number as usize, mark::BUSY, monitor)?)
    }

    #[inline(always)]
    fn count_move(&mut self) -> Result<(), Halt> {
        self.memo.until_poll -= 1;
        if self.memo.until_poll == 0 { self.poll() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Halt> {
        self.memo.poll(self.numbering.len(), &self.numbering.codes(self.rules))
    }

    #[cold]
    #[inline(never)]
    fn cycle(&self, first: u32) -> Error {
        let state = |number| AnyState::new(self.numbering.state(self.rules, number));
        self.rules.erased().cycle(&self.memo.path_from(first, &state))
    }
}

impl<'a> Memo<'a> {
    /// The path is not saved: the search goes down it again.
    fn resume(
        monitor: &'a Monitor,
        snapshot: Snapshot,
        budget: Budget,
    ) -> Result<(Self, Codes), Error> {
        let (codes, mut entries): (Codes, Entries) = snapshot.load()?.unwrap_or_default();
        for state in 0..entries.len() {
            if entries.marks.get(state) == mark::BUSY {
                entries.marks.set(state, mark::ABSENT, monitor)?;
            }
        }
        monitor.restored(entries.present());
        let (path, until_poll) = (Vec::new(), POLL_EVERY);
        Ok((Self { monitor, snapshot, entries, path, budget, uncounted: 0, until_poll }, codes))
    }

    fn save(&self, codes: &dyn Encode) -> Result<(), Error> {
        self.snapshot.save(&[codes, &self.entries])
    }

    /// Checks the limits, and makes room for the states that can be met before the next call.
    fn poll(&mut self, states: usize, codes: &dyn Encode) -> Result<(), Halt> {
        self.until_poll = POLL_EVERY;
        self.entries.grow(self.entries.len().max(states + POLL_EVERY as usize), self.monitor)?;
        self.monitor.found(std::mem::take(&mut self.uncounted))?;
        if self.snapshot.is_due() {
            self.save(codes)?;
        }
        if self.path.len() >= self.budget.depth {
            return Err(Halt::NotApplicable(Unsuited::Deep));
        }
        self.budget.moves = self.budget.moves.saturating_sub(POLL_EVERY.into());
        let is_spent = self.monitor.states() > self.budget.states || self.budget.moves == 0;
        if is_spent { Err(Halt::NotApplicable(Unsuited::OverBudget)) } else { Ok(()) }
    }

    fn path_from(&self, first: u32, state: &dyn Fn(u32) -> AnyState) -> Vec<AnyState> {
        let numbers = self.path.iter().map(|frame| frame.state);
        numbers.skip_while(|&number| number != first).map(state).collect()
    }
}
