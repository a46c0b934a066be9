//! An independent check of a whole table, from the forward rules alone.
//!
//! On purpose this shares no arithmetic with the engines.

mod bounds;
mod entries;
mod fractions;
mod look_ups;
mod outcomes;
mod region;
mod tolls;

use self::look_ups::LookUps;
use crate::error::Error;
use crate::game::{AnyState, Game};
use crate::solution::{AnySolution, Solution};
use crate::value::AnyEntry;

/// States for one thread at a time, and for all threads together.
const TASK: usize = 512;
const ROUND: usize = 128 * TASK;

impl<G: Game> Solution<G> {
    /// Checks every state's value and distance against the rules, and that best play makes progress. With chance,
    /// it proves that every state's bounds hold its value. Gives the number of states.
    ///
    /// With symmetry it sees one state of each class, so it trusts [`Symmetric`](crate::Symmetric),
    /// which [`check`](crate::check) tries. It trusts no other fact.
    ///
    /// # Errors
    ///
    /// [`Error::Wrong`] names the first wrong state. [`Error::NotKept`] unless the whole game was solved.
    pub fn verify(&self) -> Result<u64, Error> {
        verify(&self.erased)
    }
}

pub(crate) fn verify(solution: &AnySolution) -> Result<u64, Error> {
    solution.whole_table()?;
    solution.monitor.begin("verifying", Some(solution.monitor.states()));
    if solution.rules().has_chance() { bounds::verify(solution) } else { entries::verify(solution) }
}

type Task<'a, R> = dyn Fn(&[(AnyState, AnyEntry)], &LookUps) -> Result<R, Error> + Sync + 'a;

/// Has all threads `examine` the table, a few states at a time. Gives the number of states, and the results in order.
fn examine_all<R: Send>(
    solution: &AnySolution,
    examine: &Task<'_, R>,
) -> Result<(u64, Vec<R>), Error> {
    let (monitor, workers) = (&*solution.monitor, &*solution.workers);
    // Look-ups at random are quick only while the table's cache holds most of it.
    let room = monitor.buffer() as usize / 4;
    let in_order = solution.table.is_on_disk()
        && !solution.rules().has_chance()
        && monitor.states() as usize > room / 10;
    let size = if in_order { (room / 4096).clamp(16, 16 * TASK) } else { TASK };
    let (mut states, mut results) = (0, Vec::new());
    let mut finish_round =
        |tasks: Vec<Vec<(AnyState, AnyEntry)>>, look_ups: Vec<LookUps>| -> Result<(), Error> {
            LookUps::make(solution, &look_ups)?;
            states += tasks.iter().map(|task| task.len() as u64).sum::<u64>();
            results.extend(workers.map(tasks.into_iter().enumerate(), &|(number, task)| {
                monitor.worked(task.len() as u64)?;
                examine(&task, look_ups.get(number).unwrap_or(&LookUps::default()))
            })?);
            Ok(())
        };
    let list = |tasks: &[Vec<_>]| {
        workers.map(tasks.iter().filter(|_| in_order), &|task| Ok(LookUps::new(solution, task)))
    };
    let (mut tasks, mut look_ups, mut bytes) = (vec![Vec::with_capacity(size)], Vec::new(), 0);
    solution.table.scan(solution.rules(), None, &mut |state, entry| {
        let last = tasks.len() - 1;
        tasks[last].push((state, entry));
        if tasks[last].len() < size {
            return Ok(());
        } else if in_order && tasks.len().is_multiple_of(4 * workers.count()) {
            for new in list(&tasks[look_ups.len()..])? {
                bytes += new.bytes() + size * size_of::<(AnyState, AnyEntry)>();
                look_ups.push(new);
            }
        }
        if if in_order { bytes > room } else { tasks.len() * size == ROUND } {
            bytes = 0;
            finish_round(std::mem::take(&mut tasks), std::mem::take(&mut look_ups))?;
        }
        tasks.push(Vec::with_capacity(size));
        Ok(())
    })?;
    look_ups.extend(list(&tasks[look_ups.len()..])?);
    finish_round(tasks, look_ups)?;
    Ok((states, results))
}

/// Every child has an entry, so the table is whole if the roots have. `look_up` gets each unfinished one.
fn require_roots(
    solution: &AnySolution,
    look_up: &(dyn Fn(&AnyState) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    let (rules, mut roots) = (solution.rules(), solution.rules().roots().peekable());
    while roots.peek().is_some() {
        let round: Vec<_> = roots.by_ref().take(ROUND).collect();
        solution.workers.map(round.chunks(TASK), &|roots| {
            solution.monitor.poll()?;
            let mut unfinished = roots.iter().filter(|root| rules.payoff(root).is_none());
            unfinished.try_for_each(|root| look_up(&rules.canonical(root)))
        })?;
    }
    Ok(())
}

fn wrong(solution: &AnySolution, state: &AnyState, problem: String) -> Error {
    let (state, evidence) = solution.rules().named(state);
    Error::Wrong { state, evidence, problem }
}

/// What the table says of a canonical state.
fn listed(solution: &AnySolution, state: &AnyState) -> Result<AnyEntry, Error> {
    let entry = solution.table.get(solution.rules(), state)?;
    entry.ok_or_else(|| wrong(solution, state, "the table has no entry for it".into()))
}
