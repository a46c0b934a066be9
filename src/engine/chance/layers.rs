//! Finding the states, and grouping them in layers such that no move leads to a later one.
//!
//! A game that states no layers gets them from its strongly connected components: a state's layer is the most
//! components that play can pass through from it. Only the successors of the numbered states are stored for that.
//! A large layer that a game has stated is split in the same way, since its graph takes several times as much memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::table::{Cell, States, Successors};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::graph::Components;
use crate::runtime::{chunks, memory};

/// States for one thread at a time, and such tasks between two rounds of numbering.
const TASK: usize = 256;
const TASKS_PER_ROUND: usize = 128;

/// The game's number for a layer, and its states. Those that were found last come first, as play does backwards.
pub type Layer = (usize, Vec<u32>);

/// Numbers the states breadth first. `cells` are those of a snapshot, whose states have their numbers.
pub fn find(job: &AnyJob, states: &mut dyn States, cells: &[Cell]) -> Result<Vec<Layer>, Error> {
    let (monitor, is_layered) = (&*job.monitor, job.rules().info.facts.layered);
    let solved = cells.iter().filter(|cell| cell.value().is_some()).count();
    let mut next = if is_layered || solved == cells.len() { cells.len() } else { 0 };
    if next > 0 {
        monitor.restored(solved as u64);
        monitor.count_elsewhere((next - solved) as u64, false)?;
    }
    let mut rows =
        Rows { starts: vec![0; if is_layered { 1 } else { next + 1 }], children: Vec::new() };
    states.number_roots(job)?;
    while next < states.len() {
        let tasks = Vec::from_iter(chunks(next..states.len(), TASK).take(TASKS_PER_ROUND));
        next = tasks[tasks.len() - 1].end;
        for found in states.explore(job, &tasks)?.into_iter().filter(|_| !is_layered) {
            rows.extend(found, job)?;
        }
    }
    if is_layered { stated(job, states) } else { by_components(job, &rows) }
}

/// Each state's distinct successors.
struct Rows {
    starts: Vec<usize>,
    children: Vec<u32>,
}

impl Rows {
    fn extend(&mut self, mut found: Successors, job: &AnyJob) -> Result<(), Error> {
        job.monitor.make_room(&mut self.children, found.numbers.len())?;
        job.monitor.make_room(&mut self.starts, found.ends.len())?;
        let mut first = 0;
        for end in found.ends {
            let row = &mut found.numbers[std::mem::replace(&mut first, end)..end];
            row.sort_unstable();
            let distinct = row.chunk_by(u64::eq).filter_map(|same| u32::try_from(same[0]).ok());
            self.children.extend(distinct);
            self.starts.push(self.children.len());
        }
        Ok(())
    }

    fn row(&self, state: usize) -> Range<usize> {
        self.starts[state]..self.starts[state + 1]
    }

    fn components(&self, job: &AnyJob) -> Result<Components, Error> {
        let child = |at: usize| Some(self.children[at] as usize);
        Components::of(self.starts.len() - 1, |state| self.row(state), child, &job.monitor)
    }
}

/// Divides the unsolved states of a layer into parts, such that no move leads to a later one. A part has at most `size`
/// states, unless it is a single component.
pub fn split(
    job: &AnyJob,
    states: &dyn States,
    mut numbers: Vec<u32>,
    cells: &mut [Cell],
    size: usize,
) -> Result<Vec<Vec<u32>>, Error> {
    numbers.retain(|&number| cells[number as usize].value().is_none());
    (0..).zip(&numbers).for_each(|(place, &number)| cells[number as usize] = Cell::of_node(place));
    let mut rows = Rows { starts: vec![0], children: Vec::new() };
    for round in numbers.chunks(TASK * TASKS_PER_ROUND) {
        let places = |numbers: &[u32]| {
            let mut found = states.successors(job, numbers)?;
            let place = |number: u64| cells.get(number as usize).and_then(|cell| cell.node());
            found
                .numbers
                .iter_mut()
                .for_each(|number| *number = place(*number).map_or(u64::MAX, u64::from));
            job.monitor.poll().map(|()| found)
        };
        job.workers
            .map(round.chunks(TASK), &places)?
            .into_iter()
            .try_for_each(|found| rows.extend(found, job))?;
    }
    numbers.iter().for_each(|&number| cells[number as usize] = Cell::default());
    let (components, mut parts) = (rows.components(job)?, Vec::<Vec<u32>>::new());
    drop(rows);
    for members in components.members() {
        let own = members.iter().map(|&place| numbers[place as usize]);
        match parts.last_mut().filter(|part| part.len() + members.len() <= size) {
            Some(part) => part.extend(own),
            None => parts.push(own.collect()),
        }
    }
    drop((components, numbers));
    memory::trim();
    job.workers.map(parts, &|mut part| {
        part.sort_unstable_by_key(|&number| Reverse(number));
        Ok(part)
    })
}

fn stated(job: &AnyJob, states: &dyn States) -> Result<Vec<Layer>, Error> {
    let mut layers = BTreeMap::<_, Vec<u32>>::new();
    for round in chunks(0..states.len(), 1 << 20) {
        let parts = job.workers.map(chunks(round, 1 << 15), &|numbers| {
            let mut part = BTreeMap::<_, Vec<u32>>::new();
            for (layer, number) in states.layers(numbers.clone()).into_iter().zip(numbers) {
                part.entry(layer).or_default().push(number as u32);
            }
            job.monitor.poll().map(|()| part)
        })?;
        for (layer, numbers) in parts.into_iter().flatten() {
            layers.entry(layer).or_default().extend(numbers);
        }
    }
    layers.values_mut().for_each(|numbers| numbers.reverse());
    Ok(layers.into_iter().collect())
}

fn by_components(job: &AnyJob, rows: &Rows) -> Result<Vec<Layer>, Error> {
    let (len, components) = (rows.starts.len() - 1, rows.components(job)?);
    // Heights count from 1, so that the states of the same component, which still have 0, do not matter.
    let (mut heights, mut layers) = (job.monitor.zeros::<u32>(len)?, Vec::<Layer>::new());
    for (count, members) in components.members().enumerate() {
        let below = members.iter().flat_map(|&state| &rows.children[rows.row(state as usize)]);
        let height = 1 + below.map(|&child| heights[child as usize]).max().unwrap_or(0);
        members.iter().for_each(|&state| heights[state as usize] = height);
        layers.resize_with(layers.len().max(height as usize), Layer::default);
        job.monitor.poll_at(count)?;
    }
    for (state, &height) in heights.iter().enumerate().rev() {
        layers[height as usize - 1].1.push(state as u32);
    }
    Ok(layers)
}
