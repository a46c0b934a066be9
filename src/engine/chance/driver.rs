//! Solving a game with chance layer by layer, until every value is within the tolerance.
//!
//! Source: Michie, "Game-playing and game-learning automata" (1966), for expectimax.
//! Cost: without cycles, each move is made once, or twice if the states must first be found. Memory is 16 bytes a
//! state beside its number, and the graph of one layer.

use std::sync::Arc;

use hashbrown::HashSet;

use super::graph::refusal;
use super::iteration::Iteration;
use super::join::{Joined, join};
use super::layers::{self, Layer};
use super::table::{Cell, ExpectedTable, Part, States};
use super::turn::Turn;
use super::{components, exact};
use crate::checkpoint::Snapshot;
use crate::engine::{AnyJob, Built, Need};
use crate::error::Error;
use crate::game::LONGEST_TURN;
use crate::runtime::{chunks, memory};
use crate::table::Codes;
use crate::value::Interval;

/// A tolerance below this binds only the positions that were asked about.
const FINEST_FOR_ALL: f64 = 1e-12;

/// A graph of this many times `Monitor::part_len` states takes about 100 MB. A layer is split if it has eight times as many.
const PARTS_PER_GRAPH: usize = 16;

/// Without layers, one position may reach only a small part of the index. A typed one may also lie outside it, or
/// within a turn that leads outside.
pub fn prefers_index(job: &AnyJob) -> Result<bool, Error> {
    let rules = job.rules();
    if !rules.info.facts.indexed || !(job.need == Need::Table || rules.info.facts.layered) {
        return Ok(false);
    }
    let mut waiting = Vec::from_iter(job.positions.iter().map(|state| (rules.canonical(state), 0)));
    let mut seen = HashSet::new();
    while let Some((state, depth)) = waiting.pop() {
        if !rules.is_within_turn(&state) {
            if rules.locate(&state).is_none() && (depth == 0 || rules.payoff(&state).is_none()) {
                return Ok(false);
            }
        } else if depth > LONGEST_TURN {
            return Err(rules.endless_turn(&state));
        } else if rules.payoff(&state).is_none() && seen.insert(state.clone()) {
            let possible = rules.branches(&state)?.into_iter().filter(|branch| branch.odds > 0.0);
            waiting.extend(possible.map(|branch| (branch.step.state, depth + 1)));
            job.monitor.poll_at(seen.len())?;
        }
    }
    Ok(true)
}

pub fn solve(
    job: &AnyJob,
    mut states: Box<dyn States>,
    snapshot: &Snapshot,
) -> Result<Built, Error> {
    job.monitor.restart("exploring", None);
    let (codes, mut cells): (Codes, Vec<Cell>) = snapshot.load()?.unwrap_or_default();
    states.restore(codes, &job.monitor)?;
    let (len, layers) = match states.layer_starts() {
        Some(starts) => {
            let len = starts[job.layers().min(starts.len() - 1)] as usize;
            job.monitor.admit(0, (len * size_of::<Cell>()) as u64)?;
            job.monitor.restored(cells.iter().filter(|cell| cell.value().is_some()).count() as u64);
            (len, None)
        }
        None => {
            let layers = layers::find(job, &mut *states, &cells)?;
            (states.len(), Some(layers))
        }
    };
    let restored = std::mem::replace(&mut cells, job.monitor.zeros(len)?);
    cells.iter_mut().zip(restored).for_each(|(cell, restored)| *cell = restored);

    let (table, by_index) = (ExpectedTable { states, cells }, layers.is_none());
    let turn = Turn::of(job)?;
    let mut driver =
        Driver { job, table, turn, snapshot, has_cycles: false, counts_states: by_index };
    driver.solve_layers(layers, job.tolerance.width)?;
    // Large values that cancel out need to be known more finely than their own tolerance.
    if !driver.imprecise()?.is_empty() {
        driver.table.cells.fill(Cell::default());
        driver.counts_states = false;
        let layers = (!by_index).then(|| layers::find(job, &mut *driver.table.states, &[]));
        driver.solve_layers(layers.transpose()?, job.tolerance.width * 1e-6)?;
        driver.tighten_exactly()?;
    }
    driver.table.states.save(snapshot, &driver.table.cells)?;
    Ok(Built { table: Arc::new(driver.table), by_index, has_cycles: driver.has_cycles })
}

struct Driver<'a> {
    job: &'a AnyJob,
    table: ExpectedTable,
    turn: Option<Turn>,
    snapshot: &'a Snapshot,
    has_cycles: bool,
    /// Whether the states are met for the first time as they are solved.
    counts_states: bool,
}

impl Driver<'_> {
    /// Without `layers`, they are those of the game's index.
    fn solve_layers(&mut self, layers: Option<Vec<Layer>>, target: f64) -> Result<(), Error> {
        self.job.monitor.begin("solving", Some(self.table.cells.len() as u64));
        if let Some(layers) = layers {
            return layers.into_iter().try_for_each(|layer| self.solve_in_parts(layer, target));
        }
        let starts = self.table.states.layer_starts().unwrap_or_default().to_vec();
        for (layer, bounds) in starts.windows(2).enumerate().take(self.job.layers()) {
            self.solve_part(
                Part { layer, numbers: &Vec::from_iter(bounds[0]..bounds[1]), is_split: false },
                target,
            )?;
        }
        Ok(())
    }

    fn solve_in_parts(&mut self, (layer, numbers): Layer, target: f64) -> Result<(), Error> {
        let (job, size) = (self.job, PARTS_PER_GRAPH * self.job.monitor.part_len());
        let is_split = job.rules().info.facts.layered && numbers.len() > 8 * size;
        let parts = match is_split {
            true => layers::split(job, &*self.table.states, numbers, &mut self.table.cells, size)?,
            false => vec![numbers],
        };
        parts.into_iter().try_for_each(|numbers| {
            self.solve_part(Part { layer, numbers: &numbers, is_split }, target)
        })
    }

    fn solve_part(
        &mut self,
        part @ Part { layer, numbers, .. }: Part<'_>,
        target: f64,
    ) -> Result<(), Error> {
        if self.job.rules().info.facts.layered {
            self.job.monitor.enter_layer(layer);
        }
        let (job, ExpectedTable { states, cells }) = (self.job, &mut self.table);
        let is_solved = |&number: &u32| cells[number as usize].value().is_some();
        // The holes of an index stay unsolved, but a snapshot holds each of its layers whole.
        let is_dense = states.layer_starts().is_some();
        if if is_dense { numbers.iter().any(is_solved) } else { numbers.iter().all(is_solved) } {
            return Ok(());
        }
        let size = (numbers.len() / 16).clamp(32, 4096);
        let fragments = job.workers.map(numbers.chunks(size), &|numbers| {
            let fragment =
                states.expand(job, Part { numbers, ..part }, cells, self.turn.as_ref())?;
            let met = if self.counts_states { fragment.roots.len() } else { 0 };
            job.monitor.count_elsewhere(met as u64, false)?;
            let is_done = fragment.graph.targets.is_empty();
            job.monitor.worked(if is_done { numbers.len() as u64 } else { 0 })?;
            Ok((fragment, if is_done { 0 } else { numbers.len() as u64 }))
        })?;
        let (fragments, waiting): (Vec<_>, Vec<u64>) = fragments.into_iter().unzip();
        let Joined { graph, mut values, roots } = join(job, &**states, cells, fragments)?;
        if !graph.targets.is_empty() {
            let owner = |node: u32| roots[roots.partition_point(|root| root.1 < node)].0;
            let state = |node| Some(states.state(owner(node) as usize));
            self.has_cycles |=
                components::solve(&Iteration { job, target }, job, &graph, &mut values)
                    .map_err(|fault| refusal(job.rules(), fault, &state))?;
        }
        for (number, node) in roots {
            cells[number as usize] = Cell::of_value(values[node as usize]);
        }
        drop((graph, values));
        if part.is_split {
            memory::trim();
        }
        job.monitor.worked(waiting.iter().sum())?;
        if self.snapshot.is_due() { states.save(self.snapshot, cells) } else { Ok(()) }
    }

    /// The first few states whose bounds are too wide.
    fn imprecise(&self) -> Result<Vec<usize>, Error> {
        let (job, table) = (self.job, &self.table);
        let is_too_wide = |number: usize, width: f64| {
            let value = table.cells.get(number).and_then(|cell| cell.value());
            value.is_some_and(|value| value.relative_width(job.tolerance.unit()) > width)
        };
        let all = job.workers.map(chunks(0..table.cells.len(), 1 << 18), &|numbers| {
            let width = job.tolerance.width.max(FINEST_FOR_ALL);
            let found =
                numbers.filter(|&number| is_too_wide(number, width)).take(exact::MAX_STATES);
            job.monitor.poll().map(|()| Vec::from_iter(found))
        })?;
        let find = |state| Some(table.states.find(&job.rules().canonical(state))? as usize);
        let asked = job.positions.iter().filter_map(find);
        let asked = asked.filter(|&number| is_too_wide(number, job.tolerance.width));
        Ok(asked.chain(all.into_iter().flatten()).take(exact::MAX_STATES + 1).collect())
    }

    /// Where rounding alone is too coarse, a small game can still be solved in fractions.
    fn tighten_exactly(&mut self) -> Result<(), Error> {
        let (job, numbers) = (self.job, self.imprecise()?);
        let states = Vec::from_iter(numbers.iter().map(|&number| self.table.states.state(number)));
        match exact::solve(job, states.iter().cloned()) {
            Ok(values) => {
                for (&number, state) in numbers.iter().zip(&states) {
                    self.table.cells[number] = Cell::of_value(exact::interval(&values[state]));
                }
            }
            Err(Error::NoFraction { .. }) => {}
            Err(error) => return Err(error),
        }
        self.imprecise()?.first().map_or(Ok(()), |&number| {
            let value = self.table.cells[number].value().unwrap_or(Interval::NONE);
            Err(job.imprecise(&self.table.states.state(number), value))
        })
    }
}
