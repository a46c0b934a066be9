//! Storing the undecided states of a layer as a graph, and solving that.
//!
//! On a cluster, process 0 gathers the graph and hands the entries back.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::bits::{BLOCK, Bits};
use super::block::Block;
use super::layer::{Culprit, Culprits, Layer, expand, tasks};
use super::ranking::Wanted;
use super::status::{OUTSIDE, Status, UNDECIDED};
use crate::collections::Packed;
use crate::engine::exchange::{Exchange, Message};
use crate::engine::graph::{self, Cycles, Fault, Graph, Moves};
use crate::error::{Error, Stop};
use crate::runtime::{Monitor, chunks, memory};
use crate::table::Entries;
use crate::value::PayoffKind;

/// The blocks that a process sends in one round.
const BLOCKS_PER_ROUND: usize = 64;

/// The undecided states of a block, and their moves to undecided states.
type Part = (Entries, Moves);

/// Tells whether the graph was solved as one with cycles.
pub fn solve(layer: &mut Layer<'_>, cycles: Cycles) -> Result<bool, Error> {
    let (monitor, kind) = (&*layer.job.monitor, layer.objective.kind);
    let nodes = Nodes::new(layer)?;
    let parts = gather(own_parts(layer, &nodes)?, layer.first, layer.ranking.exchange(), monitor)?;
    if nodes.len() > 1 << 20 {
        memory::trim();
    }
    let solved = match layer.ranking.exchange().me() {
        0 => graph::solve(Graph::new(parts, monitor)?, layer.objective, cycles, monitor),
        _ => Ok((Entries::default(), false)),
    };
    let (entries, has_cycles) = agree(solved, layer, &nodes)?;
    let own = layer.first..layer.first + layer.blocks.len();
    let (entries, offset) = scatter(entries, layer, &nodes, kind)?;
    layer.job.workers.map(layer.blocks.iter_mut().zip(own), &|(block, number)| {
        for (cell, node) in
            layer.status.undecided(number).cells().zip(nodes.first(number) - offset..)
        {
            block.entries.copy(kind, cell, &entries, node, monitor)?;
        }
        monitor.worked(block.open.count() as u64)
    })?;
    layer.ranking.exchange().any(has_cycles)
}

/// Numbers the undecided cells of all processes in order. For each 64 cells it has their bits, and the first node.
struct Nodes(Vec<(u64, usize)>);

impl Nodes {
    fn new(layer: &Layer<'_>) -> Result<Self, Error> {
        let (blocks, mut len) = (layer.first_blocks[layer.first_blocks.len() - 1], 0);
        let words = (0..blocks).flat_map(|block| layer.status.undecided(block).0).chain([0]);
        let nodes = Self(Vec::from_iter(words.map(|bits| {
            len += bits.count_ones() as usize;
            (bits, len - bits.count_ones() as usize)
        })));
        // The search for components counts both up and down, and needs two numbers to spare.
        let limit = u32::MAX as usize - 2;
        if len > limit {
            Err(layer.job.monitor.stopped(Stop::States(limit as u64)))
        } else {
            Ok(nodes)
        }
    }

    fn len(&self) -> usize {
        self.0[self.0.len() - 1].1
    }

    fn first(&self, block: usize) -> usize {
        self.0[block * BLOCK / 64].1
    }

    #[inline(always)]
    fn of(&self, cell: u64) -> u64 {
        let (bits, first) = self.0[cell as usize / 64];
        first as u64 + u64::from((bits & ((1 << (cell % 64)) - 1)).count_ones())
    }

    fn cell(&self, node: usize) -> usize {
        let word = self.0.partition_point(|&(_, first)| first <= node) - 1;
        let (bits, first) = self.0[word];
        64 * word + (0..64).filter(|bit| bits >> bit & 1 == 1).nth(node - first).unwrap_or(0)
    }
}

fn own_parts(layer: &mut Layer<'_>, nodes: &Nodes) -> Result<Vec<Part>, Error> {
    let Layer { job, cache, first, ref status, .. } = *layer;
    let (parts, culprits) = (Mutex::new(BTreeMap::new()), Culprits::default());
    let add = |number: usize, block: &Block, cells: &Bits, moves: Moves| {
        match part(
            block,
            status.undecided(first + number),
            cells,
            moves,
            status,
            nodes,
            &job.monitor,
        )? {
            Ok(part) => {
                drop(parts.lock().unwrap_or_else(PoisonError::into_inner).insert(number, part))
            }
            Err(culprit) => culprits.add(number, culprit),
        }
        job.monitor.poll()
    };
    let uncached = tasks(&layer.blocks, &mut |_, block| {
        if block.is_cached() { Bits::NONE } else { block.open }
    });
    let others = layer.blocks.iter_mut().enumerate().filter(|(_, block)| !block.is_uncached());
    job.workers.map(others, &|(number, block)| {
        let rows = cache.take(&mut block.cached)?.map(|rows| (rows.cells, rows.moves));
        let (cells, moves) = rows.unwrap_or((Bits::NONE, Moves::default()));
        add(number, block, &cells, moves)
    })?;
    expand(
        layer.ranking,
        &mut layer.blocks,
        &uncached,
        Wanted::Children,
        &|task, block, moves| add(task.block, block, &task.cells, moves),
    )?;
    culprits.check(layer)?;
    Ok(parts.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect())
}

/// `moves` has a row for each of the `cells`.
fn part(
    block: &Block,
    undecided: Bits,
    cells: &Bits,
    mut moves: Moves,
    status: &Status,
    nodes: &Nodes,
    monitor: &Monitor,
) -> Result<Result<Part, Culprit>, Error> {
    let (mut children, mut statuses) = (moves.children.to_vec(), Vec::new());
    status.get_all(&children, &mut statuses);
    if let Some(at) = statuses.iter().position(|&child| child == OUTSIDE) {
        return Ok(Err(Culprit::LeavesIndex(cells.cells().nth(moves.row_of(at)).unwrap_or(0))));
    }
    let mut kept = Vec::from_iter(statuses.iter().map(|&child| child == UNDECIDED));
    let (mut degrees, mut start) = (vec![0; block.entries.len()], 0);
    for (row, cell) in cells.cells().enumerate() {
        let row = &mut kept[start..][..moves.degrees.get(row) as usize];
        if !block.open.has(cell) {
            row.fill(false);
        }
        (degrees[cell], start) =
            (row.iter().filter(|&&kept| kept).count() as u64, start + row.len());
    }
    children.iter_mut().for_each(|child| *child = nodes.of(*child));
    moves.children = Packed::of(&children, monitor)?;
    moves.retain(&kept);
    moves.degrees =
        Packed::of(&Vec::from_iter(undecided.cells().map(|cell| degrees[cell])), monitor)?;
    moves.shrink();
    let is_node = Vec::from_iter((0..block.entries.len()).map(|cell| undecided.has(cell)));
    Ok(Ok((block.entries.filtered(&is_node), moves)))
}

/// All processes' parts in order, for process 0. A message is one column of one part.
fn gather(
    mut parts: Vec<Part>,
    first: usize,
    exchange: &mut dyn Exchange,
    monitor: &Monitor,
) -> Result<Vec<Part>, Error> {
    let sent = if exchange.me() == 0 { Vec::new() } else { std::mem::take(&mut parts) };
    let (rounds, mut sent) =
        (exchange.max(sent.len().div_ceil(BLOCKS_PER_ROUND))?, sent.into_iter().zip(first..));
    let mut received = BTreeMap::<usize, [Packed; 6]>::new();
    for _ in 0..rounds {
        let mut messages = Vec::new();
        for ((entries, moves), block) in sent.by_ref().take(BLOCKS_PER_ROUND) {
            let columns = entries.into_columns().into_iter().chain(moves.into_columns());
            let message = |(id, column): (_, Packed)| Message {
                peer: 0,
                layer: block,
                id,
                words: column.to_vec(),
            };
            messages.extend(columns.enumerate().map(message));
        }
        for Message { layer: block, id, words, .. } in exchange.round(messages, 0)?.0 {
            received.entry(block).or_default()[id] = Packed::of(&words, monitor)?;
        }
    }
    parts.extend(received.into_values().map(
        |[marks, scores, degrees, children, rewards, keep_turns]| {
            (Entries::of_columns(marks, scores), Moves { degrees, children, rewards, keep_turns })
        },
    ));
    Ok(parts)
}

/// The entries of this process's nodes, and the node that the first belongs to.
fn scatter(
    entries: Entries,
    layer: &mut Layer<'_>,
    nodes: &Nodes,
    kind: PayoffKind,
) -> Result<(Entries, usize), Error> {
    const NODES_PER_ROUND: usize = BLOCKS_PER_ROUND * BLOCK;
    let (exchange, monitor, mut parts) =
        (layer.ranking.exchange(), &*layer.job.monitor, Vec::new());
    for (peer, blocks) in layer.first_blocks.windows(2).enumerate().skip(1) {
        for some in chunks(nodes.first(blocks[0])..nodes.first(blocks[1]), NODES_PER_ROUND) {
            let mut messages = Vec::new();
            if exchange.me() == 0 {
                let (marks, scores) = some.map(|node| entries.encoded(kind, node)).unzip();
                messages.extend([marks, scores].map(|words| Message {
                    peer,
                    layer: 0,
                    id: 0,
                    words,
                }));
            }
            if let [marks, scores] = &exchange.round(messages, 0)?.0[..] {
                let (marks, scores) =
                    (Packed::of(&marks.words, monitor)?, Packed::of(&scores.words, monitor)?);
                parts.push(Entries::of_columns(marks, scores));
            }
        }
    }
    Ok((
        if exchange.me() == 0 { entries } else { Entries::concat(parts, monitor)? },
        nodes.first(layer.first),
    ))
}

/// Turns a fault that process 0 found into the same error on every process.
fn agree<T>(solved: Result<T, Fault>, layer: &mut Layer<'_>, nodes: &Nodes) -> Result<T, Error> {
    let report = |kind: u64, named: &[u32]| {
        [kind].into_iter().chain(named.iter().map(|&n| n.into())).collect()
    };
    let (solved, own) = match solved {
        Ok(solved) => (Some(solved), Vec::new()),
        Err(Fault::Failed(error)) => return Err(error),
        Err(Fault::Cycle(cycle)) => (None, report(0, &cycle)),
        Err(Fault::RewardsWithCycle(cycle)) => (None, report(1, &cycle)),
        Err(Fault::GainingCycle(cycle)) => (None, report(2, &cycle)),
        Err(Fault::Overflow(node)) => (None, report(3, &[node])),
    };
    let report = layer.ranking.exchange().all_gather_words(own)?;
    if let Some(solved) = solved.filter(|_| report.is_empty()) {
        return Ok(solved);
    }
    // Only a state's owner can name it. Each character travels with the place of its state.
    let (rules, mut characters) = (layer.job.rules(), Vec::new());
    for (place, &node) in (0..).zip(&report[1..]) {
        let cell = nodes.cell(node as usize).wrapping_sub(layer.first * BLOCK);
        if cell < layer.blocks.len() * BLOCK {
            let name = rules.state_name(&layer.ranking.state(cell));
            characters.extend(name.chars().map(|character| place << 32 | u64::from(character)));
        }
    }
    let mut cycle = vec![String::new(); report.len() - 1];
    for word in layer.ranking.exchange().all_gather_words(characters)? {
        cycle[(word >> 32) as usize].extend(char::from_u32(word as u32));
    }
    Err(match report[0] {
        0 => Error::Cycle { cycle },
        1 => Error::RewardsWithCycle { cycle },
        2 => Error::GainingCycle { cycle },
        _ => rules.overflow_at(cycle.concat()),
    })
}
