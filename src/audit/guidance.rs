//! The contracts that speak of values: bounds, and moves that are left out.
//!
//! The part of the sample from which play cannot leave it is solved as a plain graph, so that none
//! of the game's facts has a say. Where that settles no value, a state's bounds and candidates must
//! still agree with the bounds of its children.

use petgraph::graph::{DiGraph, NodeIndex};

use super::contracts::{Breach, Kept, Subject, require};
use super::sample::Sample;
use crate::engine::{Need, Request, Settings};
use crate::error::Error;
use crate::game::{Game, GraphEdge, GraphGame, GraphNode, Rules, Step};
use crate::runtime::Limits;
use crate::value::{Bounds, Distance, Entry, Points, worth};

/// The entry of each node, where the sample settles it. The rules must be sound.
pub(super) fn entries<G: Game>(
    rules: Rules<'_, G>,
    sample: &Sample<'_, G>,
    limits: Limits,
) -> Result<Vec<Option<Entry<G::Payoff>>>, Error> {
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
    let request = Request::with_settings(Settings { limits, ..Settings::new(Need::Table) });
    let solution = match game.and_then(|game| request.solve(game)) {
        Err(stop @ Error::Stopped { .. }) => return Err(stop),
        // A game that has no values has no bounds to get wrong.
        solved => solved.ok(),
    };
    let entry = |number| Some(solution.as_ref()?.at(&NodeIndex::new(number)).ok()?.entry());
    Ok((0..nodes.len()).map(|number| entry(number).filter(|_| !is_open[number])).collect())
}

impl<G: Game> Subject<'_, G> {
    pub fn bounds(&self, entry: Entry<G::Payoff>) -> Kept {
        if entry.value.is_some() {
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

    /// The least and greatest that each move can be worth, by its child's entry if the sample settles
    /// that, and otherwise by the child's bounds.
    fn move_bounds(&self, children: &[Option<Entry<G::Payoff>>]) -> Vec<[i128; 2]> {
        let bounds = |(step, &child): (&Step<G>, &Option<Entry<G::Payoff>>)| {
            let ended = self.rules.game.payoff(&step.state);
            let known = child.or(ended.map(|payoff| Entry::new(payoff, Distance::Moves(0))));
            let [least, greatest] = match known {
                Some(Entry { value: None, .. }) => return [i128::MIN; 2],
                Some(entry) => [worth::of_entry(entry); 2],
                // Bounds do not say whether a single player can reach an end at all.
                None if self.rules.is_lone() && !Rules::<G>::OUTCOMES => {
                    return [i128::MIN, i128::MAX];
                }
                None => {
                    let Bounds { least, greatest, .. } =
                        self.rules.bounds(&step.state).and(Bounds::UNFINISHED);
                    [least, greatest]
                }
            };
            let [least, greatest] = [least, greatest].map(i128::from);
            let seen = if step.keeps_turn { [least, greatest] } else { [-greatest, -least] };
            // The slowest win and the slowest loss, 1 and -1, have no distance to count.
            seen.map(|bound| match Rules::<G>::OUTCOMES && bound.abs() > 1 {
                true => bound - bound.signum(),
                false => bound + i128::from(step.reward.points()),
            })
        };
        self.steps().zip(children).map(bounds).collect()
    }

    pub fn bounds_agree_with_children(&self, children: &[Option<Entry<G::Payoff>>]) -> Kept {
        const CURE: &str =
            "Loosen the bounds of this state or of its children: they cannot all hold.";
        let (own, moves) = (self.rules.bounds(self.state), self.move_bounds(children));
        let [least, greatest] = [own.least, own.greatest].map(i128::from);
        require!(least <= greatest, "Bounded", CURE, "no value lies within its bounds: {own}");
        for ((mv, _), [at_least, _]) in self.moves.iter().zip(&moves) {
            require!(
                *at_least <= greatest,
                "Bounded",
                CURE,
                "the move {} is worth more than its bounds allow: {own}",
                self.move_name(mv)
            );
        }
        let best = moves.iter().map(|[_, at_most]| *at_most).max().filter(|&best| best > i128::MIN);
        require!(
            best.is_none_or(|best| best >= least),
            "Bounded",
            CURE,
            "no move is worth as much as its bounds promise: {own}"
        );
        Ok(())
    }

    pub fn best_is_a_candidate(&self, children: &[Option<Entry<G::Payoff>>]) -> Kept {
        let kept: Vec<_> =
            self.candidate_moves().iter().map(|mv| self.rules.play(self.state, mv)).collect();
        let moves = Vec::from_iter(self.moves.iter().zip(self.move_bounds(children)));
        let candidates = moves.iter().filter(|((_, step), _)| kept.contains(step));
        let Some(best) = candidates.map(|(_, [_, at_most])| *at_most).max() else { return Ok(()) };
        for ((mv, _), [at_least, _]) in moves {
            require!(
                at_least <= best,
                "Ordered",
                "Leave a move out only where a candidate is as good, in distance too.",
                "the move {} is better than every candidate",
                self.move_name(mv)
            );
        }
        Ok(())
    }
}
