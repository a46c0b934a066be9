//! One pass of Gauss-Seidel iteration over a graph, on all threads if it is large.

use std::hint::select_unpredictable;

use super::components::LARGE;
use super::graph::Graph;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::runtime::chunks;
use crate::runtime::cpu::{prefetch, tuned};
use crate::value::Interval;

/// A large graph is cut into this many parts, which are swept side by side, a run of nodes at a time. Each run sees the
/// old values of the others, so their number must not depend on the threads.
const PARTS: usize = 8;
/// The children of this many nodes are prefetched together, while as many before them are updated.
const AHEAD: usize = 16;

/// What a sweep does to a run of nodes, in order.
pub trait Update: Send {
    /// The node's new value. `value` gives the latest of any node.
    fn value<'a>(
        &mut self,
        graph: &Graph,
        node: usize,
        old: Interval,
        value: impl Fn(usize) -> &'a Interval,
    ) -> Interval;
}

/// `start` makes the update of each run of nodes in turn, from its length, and `finish` gets them back in that order.
pub fn sweep<U: Update>(
    job: &AnyJob,
    graph: &Graph,
    values: &mut [Interval],
    mut start: impl FnMut(usize) -> U,
    mut finish: impl FnMut(U),
) -> Result<(), Error> {
    let len = graph.len();
    if len < LARGE {
        finish(in_place(graph, values, start(len)));
        // Reading the clock would take as long as sweeping a small graph.
        return if graph.targets.len() >= 1 << 14 { job.monitor.poll() } else { Ok(()) };
    }
    let (part, size) = (len.div_ceil(PARTS), (len / 128).clamp(4096, 32768));
    let mut fresh = vec![Interval::NONE; size * PARTS];
    for within in chunks(0..part, size) {
        let runs = (0..PARTS).map(|number| {
            let [first, end] = [within.start, within.end].map(|at| len.min(number * part + at));
            first..end
        });
        let tasks = runs.clone().zip(fresh.chunks_mut(size));
        let tasks = tasks.map(|(run, own)| (start(run.len()), &mut own[..run.len()], run.start));
        let old = &*values;
        let updates = job.workers.map(tasks, &|(update, own, first)| {
            job.monitor.poll().map(|()| aside(graph, old, first, own, update))
        })?;
        updates.into_iter().for_each(&mut finish);
        runs.zip(fresh.chunks(size))
            .for_each(|(run, own)| values[run.clone()].copy_from_slice(&own[..run.len()]));
    }
    Ok(())
}

tuned! {
    fn in_place<U: Update>(graph: &Graph, values: &mut [Interval], update: U) -> U {
        let mut update = update;
        for node in 0..graph.len() {
            values[node] = update.value(graph, node, values[node], |child| &values[child]);
        }
        update
    }
}

tuned! {
    /// Sweeps the nodes from `first` on into `own`, where the later of them see the earlier.
    fn aside<U: Update>(graph: &Graph, values: &[Interval], first: usize, own: &mut [Interval], update: U) -> U {
        let (mut update, len) = (update, own.len());
        own.copy_from_slice(&values[first..first + len]);
        for run in chunks(first..first + len, AHEAD) {
            let [from, to] = [run.end, run.end + AHEAD].map(|node| graph.starts[node.min(graph.len())] as usize);
            graph.targets[from..to].iter().for_each(|&target| prefetch(values, target as usize >> 1));
            for node in run {
                // Which of the two holds a child is as good as random, so this must not branch.
                let value = |child: usize| {
                    let place = child.wrapping_sub(first);
                    let (slice, at) = select_unpredictable(place < len, (&*own, place), (values, child));
                    &slice[at]
                };
                own[node - first] = update.value(graph, node, own[node - first], value);
            }
        }
        update
    }
}
