//! The frontier of A*'s graph, in the order of the game's moves.
//!
//! A depth-first walk follows the best lines through the graph, and visits each state once. So the first best
//! line in the order of [`Game::moves`] passes through the first state of the frontier that lies on any.

use super::a_star::Graph;
use super::cost::{Cost, DEAD, Reached};
use super::databases::Guide;
use crate::engine::Halt;
use crate::game::Game;
use crate::runtime::cpu::prefetch;

/// A state on the real board, from which IDA* searches.
pub(super) struct Task<S> {
    /// Tasks are in the order of their numbers.
    pub number: u32,
    pub start: Reached<S>,
    /// The state before, and its cost.
    pub parent: Option<(S, Cost)>,
}

struct Visit {
    node: u32,
    /// The visit before this one on its line.
    parent: u32,
    place: u32,
}

pub(super) struct Frontier<'a, G: Game> {
    graph: &'a mut Graph<G>,
    limit: Cost,
    /// Whether the walk expands open states itself, while there is memory.
    extends: bool,
    waiting: Vec<(G::State, Cost, Visit)>,
    children: Vec<(G::State, G::State, Cost, u32)>,
    visits: Vec<Visit>,
    /// The least `f` above the limit.
    pub next_f: i64,
}

impl<'a, G: Game> Frontier<'a, G> {
    pub fn new(graph: &'a mut Graph<G>, root: &G::State, limit: Cost, extends: bool) -> Self {
        let (nodes, mut next_f) = (&mut graph.list.nodes, DEAD);
        let mut is_wanted = Vec::with_capacity(nodes.len());
        for node in nodes.iter() {
            let f = node.g().plus(node.rest());
            is_wanted.push(!node.is_closed && f <= limit);
            // The walk may skip the way to this state.
            next_f = next_f.min(if !node.is_closed && f > limit { f.points } else { DEAD });
        }
        graph.links.mark_ancestors(&mut is_wanted);
        nodes.iter_mut().zip(is_wanted).for_each(|(node, is_wanted)| node.is_visited = !is_wanted);
        let waiting = vec![(root.clone(), Cost::ZERO, Visit { node: 0, parent: 0, place: 0 })];
        let (children, visits) = Default::default();
        Self { graph, limit, extends, waiting, children, visits, next_f }
    }

    /// The next open state or end whose `f` is within the limit.
    pub fn next(&mut self, guide: &Guide<'_, G>) -> Result<Option<Task<G::State>>, Halt> {
        while let Some((state, g, visit @ Visit { node: at, parent, place })) = self.waiting.pop() {
            let node = &mut self.graph.list.nodes[at as usize];
            let (rest, number) = (node.rest(), self.visits.len() as u32);
            if node.g() != g {
                continue;
            } else if g.plus(rest) > self.limit {
                self.next_f = self.next_f.min(g.plus(rest).points);
                continue;
            } else if node.is_visited {
                continue;
            }
            node.is_visited = true;
            guide.job.monitor.poll_at(self.visits.len())?;
            guide.job.monitor.make_room(&mut self.visits, 1)?;
            self.visits.push(visit);
            if rest.is_end || !(node.is_closed || self.extends && !self.graph.is_full) {
                let (states, nodes) = (self.graph.states.states(), &self.graph.list.nodes);
                let before = self.visits[parent as usize].node as usize;
                let parent = (number > 0).then(|| (states[before].clone(), nodes[before].g()));
                return Ok(Some(Task { number, start: Reached { state, g, rest, place }, parent }));
            } else if !std::mem::replace(&mut node.is_closed, true) {
                self.graph.expand(guide, &[at])?;
            }
            self.push_children(guide, &state, g, number)?;
        }
        Ok(None)
    }

    /// All look-ups begin before any is finished, so that their cache misses overlap.
    fn push_children(
        &mut self,
        guide: &Guide<'_, G>,
        state: &G::State,
        g: Cost,
        parent: u32,
    ) -> Result<(), Halt> {
        let (rules, graph) = (guide.rules, &mut *self.graph);
        for (place, mv) in (0..).zip(rules.game.moves(state)) {
            let (child, g) = rules.play_at_cost(state, &mv, g, &mut graph.seen)?;
            let canonical = rules.canonical(child.clone());
            graph.states.prefetch(&canonical);
            self.children.push((child, canonical, g, place));
        }
        while let Some((child, canonical, g, place)) = self.children.pop() {
            // A dead end is not in the graph.
            if let Some(node) = graph.states.find(&canonical) {
                prefetch(&graph.list.nodes, node as usize);
                self.waiting.push((child, g, Visit { node, parent, place }));
            }
        }
        Ok(())
    }

    /// The places of the moves from the root to a task.
    pub fn line_to(&self, mut task: u32) -> Vec<u32> {
        let mut places = Vec::new();
        while task > 0 {
            places.push(self.visits[task as usize].place);
            task = self.visits[task as usize].parent;
        }
        places.reverse();
        places
    }
}
