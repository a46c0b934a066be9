//! What endless play is worth in a graph, as far as its shape alone tells.

use super::arena::{Arena, EndComponents, Owner, Pull};
use super::graph::{Fault, Graph};
use crate::engine::AnyJob;
use crate::error::Error;

#[derive(Default)]
pub struct Cycles {
    /// Whether any move within the graph has a reward.
    pub has_rewards: bool,
    /// A cycle on which a single player can stay, and which both gains and pays. Only a direct solution can tell which outweighs.
    pub mixed: Option<Vec<u32>>,
    /// For each node, whether a single player risks a dead end from there, or paying for ever. Empty if none does.
    pub hopeless: Vec<bool>,
}

impl Cycles {
    /// Refuses the rewards of endless play, unless a single player pays them.
    pub fn of(
        job: &AnyJob,
        graph: &Graph,
        has_value: &dyn Fn(usize) -> bool,
    ) -> Result<Self, Fault> {
        let has_rewards = graph.rewards().any(|reward| reward != 0.0);
        let is_single_player = job.rules().info.is_single_player;
        let exits = || {
            (0..graph.targets.len()).map(|at| graph.child(at)).filter(|&child| child >= graph.len())
        };
        let has_dead_ends = is_single_player && !exits().all(has_value);
        if !has_rewards && !has_dead_ends {
            return Ok(Self::default());
        }
        let arena = &Arena::new(graph, &job.monitor)?;
        // A single player never passes the turn, so the odd nodes tell all.
        let counts = |mv| !is_single_player || arena.source(mv) % 2 == 1;
        let all = arena.end_components(counts)?;
        let cycle = |ends: &EndComponents, allowed: &dyn Fn(usize) -> bool| {
            let stays = |mv| ends.keeps(arena, mv) && allowed(mv);
            let gain = arena.moves().find(|&mv| stays(mv) && arena.reward(mv) > 0.0);
            gain.map(|mv| arena.cycle(mv, stays)).transpose()
        };
        let mixed = cycle(&all, &|_| true)?;
        if let Some(nodes) = mixed.clone() {
            if !is_single_player {
                return Err(Fault::Cycle { nodes, gains: false });
            }
            let is_unpaid = |mv| counts(mv) && arena.reward(mv) >= 0.0;
            if let Some(nodes) = cycle(&arena.end_components(is_unpaid)?, &is_unpaid)? {
                return Err(Fault::Cycle { nodes, gains: true });
            }
        }
        if !is_single_player || (all.is_empty() && !has_dead_ends) {
            return Ok(Self { has_rewards, ..Self::default() });
        }

        let free = arena.end_components(|mv| all.keeps(arena, mv) && arena.reward(mv) == 0.0)?;
        let mut hopeless = hopeless(arena, &free, has_value)?;
        // Where play cannot safely leave a mixed cycle, nothing says that it loses there.
        if let Some(nodes) = cycle(&all, &|mv| hopeless[arena.source(mv) / 2])? {
            return Err(Fault::Cycle { nodes, gains: false });
        } else if !hopeless.contains(&true) {
            hopeless.clear();
        }
        Ok(Self { has_rewards, mixed, hopeless })
    }
}

/// The nodes from which a single player cannot reach, with probability 1, an exit that has a value or a `free` cycle.
fn hopeless(
    arena: &Arena<'_>,
    free: &EndComponents,
    has_value: &dyn Fn(usize) -> bool,
) -> Result<Vec<bool>, Error> {
    let mut hopeless = vec![false; arena.graph.len()];
    loop {
        let is_lost = |target: usize| {
            hopeless.get(target / 2).copied().unwrap_or_else(|| !has_value(target / 2))
        };
        let towards_safety = |mv| match arena.target(mv) {
            target if target % 2 == 0 || is_lost(target) => Pull::Ignored,
            target if target >= arena.len() || free.has(target) => Pull::Goal,
            _ => Pull::Onward,
        };
        let hopeful = arena.attractor(towards_safety, |_| false)?;
        let towards_loss = |mv| match arena.target(mv) {
            target if is_lost(target) || (target < arena.len() && !hopeful.has(target)) => {
                Pull::Goal
            }
            _ => Pull::Onward,
        };
        let lost = arena.attractor(towards_loss, |owner| owner != Owner::Chance)?;
        let found = Vec::from_iter((0..hopeless.len()).map(|node| lost.has(2 * node + 1)));
        if found == hopeless {
            return Ok(hopeless);
        }
        hopeless = found;
    }
}
