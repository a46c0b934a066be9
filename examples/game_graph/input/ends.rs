//! What becomes of the goal, and of the states that are only ever named as targets.

use perfect_play::Players;
use perfect_play::petgraph::Direction;
use perfect_play::petgraph::graph::NodeIndex;

use super::{Owner, Reader};
use crate::table::{Problem, quoted, refuse};

/// What a file holds besides its moves.
#[derive(Clone, Copy)]
pub struct Contents {
    pub scores: bool,
    pub chance: bool,
    /// Weights or costs, as a graph from another program has.
    pub weights: bool,
}

impl Reader<'_> {
    pub fn goal(&self, line: usize) -> Result<Option<NodeIndex>, Problem> {
        let Some(name) = &self.format.goal else { return Ok(None) };
        match self.names.find(name) {
            None => refuse!(line, "--goal names {}, which is not in the file", quoted(name)),
            goal => Ok(goal),
        }
    }

    /// The states without a move or a payoff that end the game with 0. Refuses one that could be a mistake.
    pub fn free_ends(
        &self,
        goal: Option<NodeIndex>,
        has: Contents,
        first_row: usize,
    ) -> Result<Vec<NodeIndex>, Problem> {
        let (graph, is_alone) = (&self.graph, self.format.players == Players::One);
        let has_payoffs = graph.node_weights().any(|node| node.payoff.is_some());
        // Without rewards, a goal worth 0 is worth nothing, and missing it is not a loss of 1.
        let has_rewards = self.amounts.iter().any(|amount| matches!(amount.2, Owner::Move(..)));
        if let Some(goal) = goal.filter(|&goal| graph[goal].payoff.is_none())
            && is_alone
            && has.chance
            && has_payoffs
            && !has_rewards
        {
            let name = quoted(&graph[goal].name);
            refuse!(
                first_row,
                "other ends have payoffs, so give {name} a row with one too. For the probability of reaching it, pass --ignore payoff"
            );
        }
        let mut sinks = graph
            .externals(Direction::Outgoing)
            .filter(|&node| graph[node].payoff.is_none() && Some(node) != goal);
        match (goal.is_some() && is_alone, has.scores, has.chance) {
            // Whoever cannot move loses.
            (_, false, false) => return Ok(Vec::new()),
            _ if has_payoffs => {}
            // The value is the probability of reaching the goal.
            (true, false, true) => return Ok(sinks.collect()),
            // A path to the goal avoids the dead ends.
            (true, true, false) => return Ok(Vec::new()),
            (false, ..) if has.weights => return Ok(sinks.collect()),
            _ => {}
        }
        let undefined = sinks.find_map(|node| Some((node, self.names.line_if_undefined(node)?)));
        match undefined {
            Some((node, line)) if is_alone || !has.scores || !self.format.is_checking => {
                let name = quoted(&graph[node].name);
                let option =
                    if goal.is_none() { format!(", or pass --goal {name}") } else { String::new() };
                let dead_end = if is_alone {
                    " If it is a dead end, give it a row with no payoff."
                } else {
                    ""
                };
                refuse!(
                    line,
                    "{name} is named only as a target. If it ends the game, give it a row with a payoff{option}.{dead_end} Otherwise check its spelling"
                )
            }
            _ => Ok(Vec::new()),
        }
    }
}
