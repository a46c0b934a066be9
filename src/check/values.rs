//! The contracts that speak of values: bounds, and moves that are left out.
//!
//! Sampled states whose descendants are all in the sample are solved as an explicit graph, without the
//! game's facts. Where that gives no value, a state's bounds and candidates must
//! still agree with the bounds of its children.

use super::contracts::{Checked, StateUnderTest, Violation, require};
use super::sample::Sample;
use crate::engine::retrograde::graph::{Edge, ForwardGraph, Graph, Node};
use crate::engine::retrograde::solve_graph;
use crate::error::Error;
use crate::game::{AnyRules, AnyStep};
use crate::runtime::Monitor;
use crate::table::Entries;
use crate::value::{AnyEntry, Best, Bounds, Entry, PayoffKind, WIN};

/// The entry of each node, where the sample determines it. The rules must be sound.
pub(super) fn entries(
    rules: AnyRules<'_>,
    sample: &Sample<'_>,
    monitor: &Monitor,
) -> Result<Vec<Option<AnyEntry>>, Error> {
    let (kind, graph) = (rules.info.kind, closed_graph(rules, sample, monitor)?);
    let state = |node| sample.nodes[node as usize].state.clone();
    let solved = in_topological_order(&graph, kind, monitor)?
        .map_or_else(|| solve_graph(graph, rules, Vec::new(), &state, monitor), Ok);
    let entries = match solved {
        Err(stop @ Error::Stopped { .. }) => return Err(stop),
        // A game that has no values has no bounds to get wrong.
        solved => solved.ok(),
    };
    Ok((0..sample.nodes.len()).map(|node| entries.as_ref()?.get(kind, node)).collect())
}

/// The sample as a graph. A node from which play can leave the sample is a hole.
fn closed_graph(
    rules: AnyRules<'_>,
    Sample { nodes, .. }: &Sample<'_>,
    monitor: &Monitor,
) -> Result<Graph, Error> {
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
    let mut graph = ForwardGraph::default();
    for (node, is_open) in nodes.iter().zip(is_open) {
        if is_open {
            graph.extend(&[Node::Hole], &[], monitor)?;
            continue;
        }
        let tested = StateUnderTest::new(rules, &node.state);
        let moves = tested.steps().zip(node.children.iter().flatten());
        let edges = Vec::from_iter(moves.map(|(step, &child)| Edge {
            other: child as u32,
            reward: step.reward,
            keeps_turn: step.keeps_turn,
        }));
        let node = match tested.payoff {
            Some(payoff) => Node::End(AnyEntry::terminal(payoff).score()),
            None if edges.is_empty() && rules.has_outcomes() => Node::End(-WIN),
            None => Node::Moves(edges.len() as u32),
        };
        graph.extend(&[node], &edges, monitor)?;
    }
    graph.transpose(monitor)
}

/// Backward induction in the order of Kahn's algorithm. `None` if there is a cycle, or an overflow.
fn in_topological_order(
    graph: &Graph,
    kind: PayoffKind,
    monitor: &Monitor,
) -> Result<Option<Entries>, Error> {
    let (mut entries, mut best, mut remaining) =
        (Entries::new(graph.len()), vec![Best::NONE; graph.len()], graph.degrees.clone());
    graph
        .ends
        .iter()
        .for_each(|&(node, score)| best[node as usize] = Best::with_score(kind, score));
    let mut ready: Vec<_> = graph.states().filter(|&node| remaining[node] == 0).collect();
    while let Some(node) = ready.pop() {
        let score = best[node].score(kind);
        entries.set_score(kind, node, score, monitor)?;
        for Edge { other, reward, keeps_turn } in graph.predecessors(node as u32) {
            let parent = other as usize;
            if best[parent].add(kind, score, reward, keeps_turn).is_none() {
                return Ok(None);
            }
            remaining[parent] -= 1;
            ready.extend((remaining[parent] == 0).then_some(parent));
        }
    }
    Ok(remaining.iter().all(|&moves| moves == 0).then_some(entries))
}

impl StateUnderTest<'_> {
    pub fn bounds(&self, entry: AnyEntry) -> Checked {
        if entry.value.is_some() {
            let bounds = self.rules.bounds(self.state);
            let holds = (bounds.least..=bounds.greatest).contains(&entry.score());
            require!(
                holds,
                "Bounded",
                "Loosen the bounds: they must hold always, not just usually.",
                "its value is {entry}, and its bounds are: {bounds}"
            );
        }
        Ok(())
    }

    /// The least and greatest that each move can be worth, by its child's entry if the sample gives
    /// that, and otherwise by the child's bounds.
    fn move_bounds(&self, children: &[Option<AnyEntry>]) -> Vec<[i128; 2]> {
        let bounds = |(step, &child): (&AnyStep, &Option<AnyEntry>)| {
            let ended = self.rules.payoff(&step.state);
            let known = child.or(ended.map(AnyEntry::terminal));
            let [least, greatest] = match known {
                Some(Entry { value: None, .. }) => return [i128::MIN; 2],
                Some(entry) => [entry.score(); 2],
                // Bounds do not say whether a single player can reach an end at all.
                None if self.rules.is_path_problem() => {
                    return [i128::MIN, i128::MAX];
                }
                None => {
                    let Bounds { least, greatest, .. } = self.rules.bounds(&step.state);
                    // A win takes at least one move.
                    [
                        least,
                        if self.rules.has_outcomes() { greatest.min(WIN - 1) } else { greatest },
                    ]
                }
            };
            let [least, greatest] = [least, greatest].map(i128::from);
            let seen = if step.keeps_turn { [least, greatest] } else { [-greatest, -least] };
            // Add a ply, except to the bounds 1 and -1, which stand for a win and a loss at any distance.
            seen.map(|bound| match self.rules.has_outcomes() && bound.abs() > 1 {
                true => bound - bound.signum(),
                false => bound + i128::from(step.reward),
            })
        };
        self.steps().zip(children).map(bounds).collect()
    }

    pub fn bounds_agree_with_children(&self, children: &[Option<AnyEntry>]) -> Checked {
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

    pub fn best_is_a_candidate(&self, children: &[Option<AnyEntry>]) -> Checked {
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
