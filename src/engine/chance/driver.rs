//! Solving a game with chance layer by layer, until every value is within the tolerance.
//!
//! Source: Michie, "Game-playing and game-learning automata" (1966), for expectimax.
//! Cost: without cycles, each move is made once, or twice if the states must first be found. Memory is 16 bytes a
//! state beside its number, and the graph of one layer.

use std::sync::Arc;

use super::fragment::{Fragment, STORED};
use super::graph::{Fault, Graph, MAX_SIZE};
use super::iteration::Iteration;
use super::layers::{self, Layer};
use super::table::{Cell, ExpectedTable, States};
use super::{components, exact};
use crate::checkpoint::Snapshot;
use crate::engine::algorithms::{Algorithms, HASHED_CHANCE, INDEXED_CHANCE};
use crate::engine::{AnyJob, Solved};
use crate::error::{Error, Stop};
use crate::game::{AnyRules, AnyState};
use crate::runtime::chunks;
use crate::table::Codes;
use crate::value::Interval;

/// A tolerance below this binds only the positions that were asked about.
const FINEST_FOR_ALL: f64 = 1e-12;

pub fn solve(job: &AnyJob, mut states: Box<dyn States>, snapshot: &Snapshot) -> Solved {
    let algorithms = if states.layer_starts().is_some() { INDEXED_CHANCE } else { HASHED_CHANCE };
    job.monitor.restart(algorithms.acyclic, "exploring", None);
    let (codes, mut cells): (Codes, Vec<Cell>) = snapshot.load()?.unwrap_or_default();
    states.restore(job, codes)?;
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

    let table = ExpectedTable { states, cells };
    let mut driver = Driver { job, table, snapshot, algorithms, counts_states: layers.is_none() };
    driver.solve_layers(layers.as_deref(), job.tolerance.width)?;
    // Large values that cancel out need to be known more finely than their own tolerance.
    if !driver.imprecise()?.is_empty() {
        driver.table.cells.fill(Cell::default());
        driver.counts_states = false;
        let layers = layers.map(|_| layers::find(job, &mut *driver.table.states, &[]));
        driver.solve_layers(layers.transpose()?.as_deref(), job.tolerance.width * 1e-6)?;
        driver.tighten_exactly()?;
    }
    driver.table.states.save(snapshot, &driver.table.cells)?;
    Ok(Arc::new(driver.table))
}

struct Driver<'a> {
    job: &'a AnyJob,
    table: ExpectedTable,
    snapshot: &'a Snapshot,
    algorithms: Algorithms,
    /// Whether the states are met for the first time as they are solved.
    counts_states: bool,
}

impl Driver<'_> {
    /// Without `layers`, they are those of the game's index.
    fn solve_layers(&mut self, layers: Option<&[Layer]>, target: f64) -> Result<(), Error> {
        self.job.monitor.begin("solving", Some(self.table.cells.len() as u64));
        if let Some(layers) = layers {
            return layers
                .iter()
                .try_for_each(|(layer, numbers)| self.solve_layer(*layer, numbers, target));
        }
        let starts = self.table.states.layer_starts().unwrap_or_default().to_vec();
        for (layer, bounds) in starts.windows(2).enumerate().take(self.job.layers()) {
            self.solve_layer(layer, &Vec::from_iter(bounds[0]..bounds[1]), target)?;
        }
        Ok(())
    }

    fn solve_layer(&mut self, layer: usize, numbers: &[u32], target: f64) -> Result<(), Error> {
        let (job, ExpectedTable { states, cells }) = (self.job, &mut self.table);
        let is_solved = |&number: &u32| cells[number as usize].value().is_some();
        // The holes of an index stay unsolved, but a snapshot holds each of its layers whole.
        let is_dense = states.layer_starts().is_some();
        if if is_dense { numbers.iter().any(is_solved) } else { numbers.iter().all(is_solved) } {
            return Ok(());
        }
        let size = (numbers.len() / 16).clamp(32, 4096);
        let fragments = job.workers.map(numbers.chunks(size), &|numbers| {
            let fragment = states.expand(job, layer, numbers, cells)?;
            job.monitor.count_elsewhere(
                if self.counts_states { fragment.roots.len() as u64 } else { 0 },
                false,
            )?;
            let is_done = fragment.graph.targets.is_empty();
            job.monitor.worked(if is_done { numbers.len() as u64 } else { 0 })?;
            Ok((fragment, if is_done { 0 } else { numbers.len() as u64 }))
        })?;
        let (fragments, waiting): (Vec<_>, Vec<u64>) = fragments.into_iter().unzip();
        let Joined { graph, mut values, roots } = join(job, &**states, cells, fragments)?;
        if !graph.targets.is_empty() {
            let has_cycles = components::solve(
                &Iteration { job, target },
                job,
                &graph,
                &mut values,
            )
            .map_err(|fault| {
                let owner = |node: u32| roots[roots.partition_point(|root| root.1 < node)].0;
                refusal(job.rules(), fault, &|node| Some(states.state(owner(node) as usize)))
            })?;
            if has_cycles {
                job.monitor.credit(self.algorithms.cyclic);
            }
        }
        for (number, node) in roots {
            cells[number as usize] = Cell::of_value(values[node as usize]);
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
        let asked = job
            .positions
            .iter()
            .filter_map(|state| table.states.find(&job.rules().canonical(state)));
        let asked = asked
            .map(|number| number as usize)
            .filter(|&number| is_too_wide(number, job.tolerance.width));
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

/// The error for a graph that was not solved. `state` gives that of a node, if it has one.
pub fn refusal(
    rules: AnyRules<'_>,
    fault: Fault,
    state: &dyn Fn(u32) -> Option<AnyState>,
) -> Error {
    match fault {
        Fault::Cycle { nodes, gains } => {
            let mut states = Vec::from_iter(nodes.into_iter().filter_map(state));
            states.dedup();
            if states.len() > 1 && states.first() == states.last() {
                states.pop();
            }
            let cycle = states.iter().map(|state| rules.state_name(state)).collect();
            if gains { Error::GainingCycle { cycle } } else { Error::RewardsWithCycle { cycle } }
        }
        Fault::OverBudget => Error::NoFraction { reason: "its fractions grow too long".into() },
        Fault::Failed(error) => error,
    }
}

/// The graph of a layer.
struct Joined {
    graph: Graph,
    values: Vec<Interval>,
    /// Each state's number and node, in order of node.
    roots: Vec<(u32, u32)>,
}

fn join(
    job: &AnyJob,
    states: &dyn States,
    cells: &mut [Cell],
    fragments: Vec<Fragment>,
) -> Result<Joined, Error> {
    let monitor = &*job.monitor;
    let nodes: usize = fragments.iter().map(|fragment| fragment.graph.len()).sum();
    let moves: usize = fragments.iter().map(|fragment| fragment.graph.targets.len()).sum();
    if nodes.max(moves) > MAX_SIZE {
        return Err(monitor.stopped(Stop::States(MAX_SIZE as u64)));
    }
    let (mut roots, mut firsts, mut first) = (Vec::new(), Vec::new(), 0);
    for fragment in &fragments {
        roots.extend(fragment.roots.iter().map(|&(number, node)| (number, first + node)));
        firsts.push(first);
        first += fragment.graph.len() as u32;
    }
    if moves == 0 {
        let values = fragments.into_iter().flat_map(|fragment| fragment.values).collect();
        return Ok(Joined { graph: Graph::new(), values, roots });
    }
    roots.iter().for_each(|&(number, node)| cells[number as usize] = Cell::of_node(node));

    let mut graph = Graph {
        starts: monitor.zeros(nodes + 1)?,
        is_chance: monitor.zeros(nodes)?,
        targets: monitor.zeros(moves)?,
        labels: monitor.zeros(moves)?,
    };
    let mut values = monitor.zeros(nodes)?;
    let (mut ends, mut kinds, mut rest) =
        (&mut graph.starts[1..], &mut graph.is_chance[..], &mut values[..]);
    let (mut targets, mut labels) = (&mut graph.targets[..], &mut graph.labels[..]);
    let parts = fragments.into_iter().zip(firsts).map(|(fragment, first)| {
        let (len, count, first_move) =
            (fragment.graph.len(), fragment.graph.targets.len(), moves - targets.len());
        let of_nodes = (cut(&mut ends, len), cut(&mut kinds, len), cut(&mut rest, len));
        (
            fragment,
            first,
            first_move as u32,
            of_nodes,
            (cut(&mut targets, count), cut(&mut labels, count)),
        )
    });
    let cells = &*cells;
    job.workers.map(parts, &|(
        mut fragment,
        first,
        first_move,
        (ends, kinds, values),
        (targets, labels),
    )| {
        for number in &mut fragment.numbers {
            let hole = || job.rules().leaves_index(&states.state(fragment.roots[0].0 as usize));
            *number = cells[*number as usize].node().ok_or_else(hole)?.into();
        }
        for (joined, &target) in targets.iter_mut().zip(&fragment.graph.targets) {
            *joined = match target & STORED {
                0 => target + (first << 1),
                _ => (fragment.numbers[(target ^ STORED) as usize >> 1] as u32) << 1 | target & 1,
            };
        }
        ends.iter_mut()
            .zip(&fragment.graph.starts[1..])
            .for_each(|(joined, end)| *joined = first_move + end);
        kinds.copy_from_slice(&fragment.graph.is_chance);
        labels.copy_from_slice(&fragment.graph.labels);
        values.copy_from_slice(&fragment.values);
        monitor.poll()
    })?;
    Ok(Joined { graph, values, roots })
}

fn cut<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len).expect("the parts add up to the whole")
}
