//! Joining the fragments that the threads made into the graph of a layer.

use super::fragment::{Fragment, STORED};
use super::graph::{Graph, MAX_SIZE};
use super::table::{Cell, States};
use crate::engine::AnyJob;
use crate::error::{Error, Stop};
use crate::runtime::memory;
use crate::value::Interval;

/// The fragments of a layer with this many moves are worth handing back to the system.
const MANY_MOVES: usize = 1 << 22;

pub struct Joined {
    pub graph: Graph,
    /// For each node. Only those of the constants matter.
    pub values: Vec<Interval>,
    /// Each state's number and node, in order of node.
    pub roots: Vec<(u32, u32)>,
}

pub fn join(
    job: &AnyJob,
    states: &dyn States,
    cells: &mut [Cell],
    mut fragments: Vec<Fragment>,
) -> Result<Joined, Error> {
    let monitor = &*job.monitor;
    let (mut roots, mut firsts, mut sizes) = (Vec::new(), Vec::new(), [0; 3]);
    roots.reserve_exact(fragments.iter().map(|fragment| fragment.roots.len()).sum());
    for Fragment { graph, roots: own, .. } in &mut fragments {
        firsts.push(sizes);
        let first = sizes[0] as u32;
        sizes =
            [sizes[0] + graph.len(), sizes[1] + graph.targets.len(), sizes[2] + graph.labels.len()];
        if sizes[0].max(sizes[1]) > MAX_SIZE {
            return Err(monitor.stopped(Stop::States(MAX_SIZE as u64)));
        }
        roots.extend(own.iter().map(|&(number, node)| (number, first + node)));
        *own = own.first().copied().into_iter().collect();
    }
    if sizes[1] == 0 {
        let values = fragments.into_iter().flat_map(|fragment| fragment.constants).collect();
        return Ok(Joined { graph: Graph::new(), values, roots });
    }
    roots.iter().for_each(|&(number, node)| cells[number as usize] = Cell::of_node(node));

    let (mut graph, mut values) = (Graph::zeros(sizes, monitor)?, monitor.zeros(sizes[0])?);
    let (mut ends, mut kinds, mut rest) =
        (&mut graph.starts[1..], &mut graph.kinds[..], &mut values[..]);
    let (mut targets, mut labels) = (&mut graph.targets[..], &mut graph.labels[..]);
    let parts = fragments.into_iter().zip(firsts).map(|(fragment, firsts)| {
        let own = &fragment.graph;
        let of_nodes =
            (cut(&mut ends, own.len()), cut(&mut kinds, own.len()), cut(&mut rest, own.len()));
        let of_moves = (cut(&mut targets, own.targets.len()), cut(&mut labels, own.labels.len()));
        (fragment, firsts, of_nodes, of_moves)
    });
    let cells = &*cells;
    job.workers.map(parts, &|(mut fragment, firsts, of_nodes, of_moves)| {
        let ((ends, kinds, values), (targets, labels)) = (of_nodes, of_moves);
        let ([first_node, first_move, first_label], own) = (firsts, &fragment.graph);
        for number in &mut fragment.numbers {
            let hole = || job.rules().leaves_index(&states.state(fragment.roots[0].0 as usize));
            *number = cells[*number as usize].node().ok_or_else(hole)?;
        }
        for (joined, &target) in targets.iter_mut().zip(&own.targets) {
            *joined = match target & STORED {
                0 => target + 2 * first_node as u32,
                _ => fragment.numbers[(target ^ STORED) as usize >> 1] << 1 | target & 1,
            };
        }
        for (joined, end) in ends.iter_mut().zip(&own.starts[1..]) {
            *joined = first_move as u32 + end;
        }
        for (joined, kind) in kinds.iter_mut().zip(&own.kinds) {
            *joined = kind.shifted(first_label);
        }
        labels.copy_from_slice(&own.labels);
        let constants = (0..own.len()).filter(|&node| own.row(node).is_empty());
        constants.zip(&fragment.constants).for_each(|(node, &value)| values[node] = value);
        monitor.poll()
    })?;
    if sizes[1] >= MANY_MOVES {
        memory::trim();
    }
    Ok(Joined { graph, values, roots })
}

fn cut<'a, T>(rest: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    rest.split_off_mut(..len).expect("the parts add up to the whole")
}
