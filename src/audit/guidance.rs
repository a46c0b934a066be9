//! The contracts that speak of values: bounds, and moves that are left out.
//!
//! The part of the sample from which play cannot leave it is solved as a plain graph, so that none
//! of the game's facts has a say.

use petgraph::graph::{DiGraph, NodeIndex};

use super::contracts::{Breach, Kept, Subject, require};
use super::sample::Sample;
use crate::engine::{Need, Request};
use crate::game::{Game, GraphEdge, GraphGame, GraphNode, Rules};
use crate::value::{Entry, worth};

/// The entry of each node, where the sample settles it. The rules must be sound.
pub(super) fn entries<G: Game>(
    rules: Rules<'_, G>,
    sample: &Sample<'_, G>,
) -> Vec<Option<Entry<G::Payoff>>> {
    let nodes = &sample.nodes;
    let mut parents = vec![Vec::new(); nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        node.children.iter().flatten().for_each(|&child| parents[child].push(parent));
    }
    let mut is_open = vec![false; nodes.len()];
    let mut waiting: Vec<_> =
        (0..nodes.len()).filter(|&node| nodes[node].children.is_none()).collect();
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut is_open[node], true) {
            waiting.append(&mut parents[node]);
        }
    }

    let mut graph = DiGraph::new();
    for (node, &is_open) in nodes.iter().zip(&is_open) {
        let level = worth::to_entry(0).value;
        graph.add_node(GraphNode::new(
            "",
            if is_open { level } else { rules.game.payoff(&node.state) },
        ));
    }
    for (number, node) in nodes.iter().enumerate().filter(|&(number, _)| !is_open[number]) {
        for (step, &child) in
            Subject::new(rules.game, &node.state).steps().zip(node.children.iter().flatten())
        {
            graph.add_edge(
                NodeIndex::new(number),
                NodeIndex::new(child),
                GraphEdge::new(step.reward, step.keeps_turn),
            );
        }
    }
    let game = GraphGame::new(graph, NodeIndex::new(0), rules.game.players());
    // A game that has no values has no bounds to get wrong.
    let solution = game.and_then(|game| Request::new(Need::Table).solve(game)).ok();
    let entry = |number| Some(solution.as_ref()?.at(&NodeIndex::new(number)).ok()?.entry());
    (0..nodes.len()).map(|number| entry(number).filter(|_| !is_open[number])).collect()
}

impl<G: Game> Subject<'_, G> {
    pub fn bounds(&self, entry: Entry<G::Payoff>) -> Kept {
        if self.payoff.is_none() && entry.value.is_some() {
            let bounds = self.rules.bounds(self.state);
            let holds = (bounds.least..=bounds.greatest).contains(&worth::of_entry(entry));
            require!(
                holds,
                "Bounded",
                "Loosen the bounds: they must hold always, not just usually.",
                "its value is {entry}, and its bounds are: {bounds}"
            );
        }
        Ok(())
    }

    /// `children` are the entries to which the moves lead.
    pub fn best_is_a_candidate(&self, children: &[Entry<G::Payoff>]) -> Kept {
        let worths = self.moves.iter().zip(children).filter_map(|((mv, step), &child)| {
            Some((worth::of_entry(worth::of_move(child, step.reward, step.keeps_turn)?), mv, step))
        });
        let kept: Vec<_> =
            self.candidate_moves().iter().map(|mv| self.rules.play(self.state, mv)).collect();
        if let Some((_, mv, step)) =
            worths.max_by_key(|&(worth, _, step)| (worth, kept.contains(step)))
        {
            require!(
                kept.contains(step),
                "Ordered",
                "Leave a move out only where a candidate is as good, in distance too.",
                "the move {} is better than every candidate",
                self.move_name(mv)
            );
        }
        Ok(())
    }
}
