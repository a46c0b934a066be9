//! Depth-first search with a memo, on a stack of its own: any game without cycles.

use super::{Attempt, Halt, Job, Solved};
use crate::disk::Reader;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::runtime::cpu::tuned;
use crate::table::{Entries, NumberedTable, Numbering, mark};
use crate::value::{Payoff, worth};

/// When to give up: past so many states, unless the search has been so deep.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub states: u64,
    pub depth: usize,
}

pub(super) fn solve<G: Game>(job: &Job<G>) -> Solved<G> {
    let endless = Patience { states: u64::MAX, depth: 0 };
    attempt(job, endless).map_err(|halt| match halt {
        Halt::Failed(error) => error,
        Halt::Unfit => unreachable!("its patience has no end"),
    })
}

pub(super) fn attempt<G: Game>(job: &Job<G>, patience: Patience) -> Attempt<G> {
    job.monitor.begin_afresh("searching", None);
    let mut search = Search {
        job,
        rules: job.rules(),
        monitor: &job.monitor,
        numbering: job.numbering()?,
        entries: Entries::new(0),
        path: Vec::new(),
        waiting: Vec::new(),
        patience,
        uncounted: 0,
        until_poll: POLL_EVERY,
    };
    search.resume()?;
    let searched = search.run();
    if let Ok(()) | Err(Halt::Failed(Error::Stopped { .. })) = searched {
        search.save()?;
    }
    searched?;
    let Search { numbering, entries, .. } = search;
    Ok(Box::new(NumberedTable { rules: job.shared.clone(), numbering, entries }))
}

/// In moves.
const POLL_EVERY: u32 = 1024;

struct Search<'a, G: Game> {
    job: &'a Job<G>,
    rules: Rules<'a, G>,
    monitor: &'a Monitor,
    numbering: Numbering<G>,
    /// A state is `ABSENT` until it is entered, and `BUSY` while it is on the path.
    entries: Entries,
    path: Vec<Frame>,
    /// The moves of the path's states that are still to be weighed.
    waiting: Vec<Edge<G::Payoff>>,
    patience: Patience,
    uncounted: u64,
    until_poll: u32,
}

struct Frame {
    state: u32,
    /// Where this state's moves begin in `waiting`.
    first_move: usize,
    best: i64,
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
        search.enter(root)?;
        while let Some(frame) = search.path.last_mut() {
            let rules = search.rules;
            let Some(&edge) = search.waiting[frame.first_move..].last() else {
                let state = frame.state as usize;
                let worth = worth::conclude::<G::Payoff>(frame.best);
                search.entries.set_worth::<G::Payoff>(state, worth, search.monitor)?;
                search.path.pop();
                continue;
            };
            match search.entries.marks.get(edge.child as usize) {
                mark::ABSENT => search.enter(edge.child)?,
                mark::BUSY => return Err(search.cycle(edge.child).into()),
                mark => {
                    let child = search.entries.decode_worth::<G::Payoff>(mark, edge.child as usize);
                    let Some(worth) = worth::across::<G::Payoff>(child, edge.reward, edge.keeps_turn) else {
                        return Err(rules.overflow(&search.numbering.state(rules, frame.state)).into());
                    };
                    frame.best = frame.best.max(worth);
                    search.waiting.pop();
                }
            }
        }
        Ok(())
    }
}

impl<G: Game> Search<'_, G> {
    fn run(&mut self) -> Result<(), Halt> {
        self.poll()?;
        for root in self.job.roots() {
            let root = self.number(root)?;
            if self.entries.marks.get(root as usize) == mark::ABSENT {
                descend(self, root)?;
            }
        }
        self.poll()
    }

    fn save(&self) -> Result<(), Error> {
        let Some((checkpoint, kind)) = self.job.checkpoint.as_ref().zip(self.numbering.kind())
        else {
            return Ok(());
        };
        checkpoint.write(&format!("memo-{kind}"), |out| {
            self.numbering.save(self.rules, out)?;
            out.put(&self.entries)
        })
    }

    /// The path is not saved: the search finds its way down it again.
    fn resume(&mut self) -> Result<(), Error> {
        let Some(kind) = self.numbering.kind() else { return Ok(()) };
        let read = |from: &mut Reader<'_>| Ok((Numbering::<G>::read_codes(from)?, from.take()?));
        let Some((codes, entries)) = self.job.restore(&format!("memo-{kind}"), read)? else {
            return Ok(());
        };
        self.numbering.restore(self.rules, codes, self.monitor)?;
        self.entries = entries;
        for state in 0..self.entries.len() {
            if self.entries.marks.get(state) == mark::BUSY {
                self.entries.marks.set(state, mark::ABSENT, self.monitor)?;
            }
        }
        self.monitor.restored(self.entries.count(|mark| mark != mark::ABSENT));
        Ok(())
    }

    /// Settles a finished state, or puts an unfinished one on the path.
    #[inline(always)]
    fn enter(&mut self, number: u32) -> Result<(), Halt> {
        let rules = self.rules;
        let state = self.numbering.state(rules, number);
        self.uncounted += 1;
        if let Some(worth) = rules.final_worth(&state)? {
            return Ok(self.entries.set_worth::<G::Payoff>(
                number as usize,
                worth,
                self.monitor,
            )?);
        }
        // Looking all children up together lets their cache misses overlap.
        let first_move = self.waiting.len();
        for mv in rules.game.moves(&state) {
            let step = rules.step(&state, &mv);
            let child = self.number(step.state)?;
            self.waiting.push(Edge { child, keeps_turn: step.keeps_turn, reward: step.reward });
        }
        if self.waiting.len() == first_move {
            rules.conclude(&state, worth::NO_PATH)?;
        }
        self.path.push(Frame { state: number, first_move, best: worth::NO_PATH });
        Ok(self.entries.marks.set(number as usize, mark::BUSY, self.monitor)?)
    }

    #[inline(always)]
    fn number(&mut self, state: G::State) -> Result<u32, Halt> {
        self.until_poll -= 1;
        if self.until_poll == 0 {
            self.poll()?;
        }
        Ok(self.numbering.number(self.rules, state, self.monitor)?)
    }

    /// Checks the limits, and makes room for the states that can be met before the next call.
    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        self.until_poll = POLL_EVERY;
        self.entries.grow(
            self.entries.len().max(self.numbering.len() + POLL_EVERY as usize),
            self.monitor,
        )?;
        self.monitor.found(std::mem::take(&mut self.uncounted))?;
        if self.job.due_checkpoint().is_some() {
            self.save()?;
        }
        if self.path.len() >= self.patience.depth {
            self.patience.states = u64::MAX;
        }
        if self.monitor.states() > self.patience.states { Err(Halt::Unfit) } else { Ok(()) }
    }

    #[cold]
    fn cycle(&self, first: u32) -> Error {
        let cycle = self.path.iter().map(|frame| frame.state).skip_while(|&state| state != first);
        let name = |state| self.rules.state_name(&self.numbering.state(self.rules, state));
        Error::Cycle { cycle: cycle.map(name).collect() }
    }
}
