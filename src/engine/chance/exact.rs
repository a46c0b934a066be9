//! Exact values of a small game, as fractions.

use std::collections::VecDeque;

use dashu_ratio::RBig;
use hashbrown::HashMap;

use super::arena::Arena;
use super::components;
use super::components::Solver;
use super::cycles::Cycles;
use super::graph::{Fault, Graph, refusal};
use super::numbers::{Budget, Number, rounded_up};
use super::strategy::Strategies;
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyState, Branch};
use crate::text::Count;
use crate::value::Interval;

/// Those within a turn count too.
pub const MAX_STATES: usize = 100_000;
const MAX_MOVES: usize = 20 * MAX_STATES;
/// About half a minute.
const MAX_STEPS: u64 = 1 << 29;

/// `None` where a single player has no value.
pub type Fraction = Option<RBig>;

/// The values of all states that these canonical `roots` reach.
pub fn solve(
    job: &AnyJob,
    roots: impl Iterator<Item = AnyState>,
) -> Result<HashMap<AnyState, Fraction>, Error> {
    let mut search = Search::default();
    roots.take(MAX_STATES + 1).for_each(|root| _ = search.node(root));
    let (graph, mut values) = search.graph(job)?;
    let solver = Exact { job, budget: Budget::new(MAX_STEPS, &job.monitor) };
    components::solve(&solver, job, &graph, &mut values).map_err(|fault| {
        let states =
            HashMap::<_, _>::from_iter(search.nodes.iter().map(|(state, &node)| (node, state)));
        refusal(job.rules(), fault, &|node| states.get(&node).map(|&state| state.clone()))
    })?;
    Ok(search
        .nodes
        .into_iter()
        .map(|(state, node)| (state, values[node as usize].take()))
        .collect())
}

/// The exact value of each of the job's positions, in the job's unit: `7/10`, or `3`.
pub fn of_positions(job: &AnyJob) -> Result<Vec<Option<String>>, Error> {
    let positions = || job.positions.iter().map(|state| job.rules().canonical(state));
    job.monitor.begin("solving exactly", None);
    let (values, unit) =
        (solve(job, positions())?, RBig::from(10).pow(job.tolerance.decimals as isize));
    Ok(positions()
        .map(|state| values[&state].as_ref().map(|value| (value / &unit).to_string()))
        .collect())
}

/// The tightest bounds that floats allow.
pub fn interval(value: &Fraction) -> Interval {
    value
        .as_ref()
        .map_or(Interval::NONE, |value| Interval([rounded_up(&-value), rounded_up(value)]))
}

/// A breadth-first search, which numbers the nodes as it finds them.
#[derive(Default)]
struct Search {
    nodes: HashMap<AnyState, u32>,
    waiting: VecDeque<Node>,
    found: u32,
}

enum Node {
    State(AnyState),
    /// The reward of a roll, on the way to this target.
    Reward(u32, f64),
}

impl Search {
    fn push(&mut self, node: Node) -> u32 {
        self.waiting.push_back(node);
        self.found += 1;
        self.found - 1
    }

    fn node(&mut self, state: AnyState) -> u32 {
        self.nodes.get(&state).copied().unwrap_or_else(|| {
            self.nodes.insert(state.clone(), self.found);
            self.push(Node::State(state))
        })
    }

    /// Also gives the values of the constants.
    fn graph(&mut self, job: &AnyJob) -> Result<(Graph, Vec<Fraction>), Error> {
        let (rules, mut graph, mut values) = (job.rules(), Graph::new(), Vec::new());
        while let Some(node) = self.waiting.pop_front() {
            if self.nodes.len() > MAX_STATES || graph.targets.len() > MAX_MOVES {
                let [states, moves] = [MAX_STATES, MAX_MOVES].map(|limit| Count(limit as u64));
                return Err(Error::NoFraction {
                    reason: format!("it has more than {states} states or {moves} moves"),
                });
            }
            let (mut payoff, mut is_chance) = (None, false);
            match node {
                Node::Reward(target, reward) => graph.push_move(target, reward),
                Node::State(state) if let Some(end) = rules.real_payoff(&state)? => {
                    payoff = Some(RBig::of(end))
                }
                Node::State(state) => {
                    is_chance = rules.is_chance(&state);
                    for Branch { step, reward, odds } in rules.branches(&state)? {
                        let target = self.node(step.state) << 1 | u32::from(!step.keeps_turn);
                        match reward {
                            _ if odds == 0.0 => {}
                            _ if !is_chance => graph.push_move(target, reward),
                            0.0 => graph.push_move(target, odds),
                            _ => {
                                graph.push_move(self.push(Node::Reward(target, reward)) << 1, odds)
                            }
                        }
                    }
                }
            }
            values.push(payoff);
            job.monitor.poll_at(graph.push_node(is_chance) as usize)?;
        }
        Ok((graph, values))
    }
}

struct Exact<'a> {
    job: &'a AnyJob,
    budget: Budget<'a>,
}

impl Solver for Exact<'_> {
    type Value = Fraction;
    const NONE: Fraction = None;

    fn has_value(value: &Fraction) -> bool {
        value.is_some()
    }

    fn of_move(value: &Fraction, target: u32, reward: f64) -> Fraction {
        value.as_ref().map(|value| {
            if target & 1 == 0 { RBig::of(reward) + value } else { RBig::of(reward) - value }
        })
    }

    fn evaluate(&self, graph: &Graph, node: usize, values: &[Fraction]) -> Result<Fraction, Fault> {
        let (is_chance, mut total) = (graph.is_chance(node), RBig::ZERO);
        let mut result = is_chance.then_some(RBig::ZERO);
        for (target, label) in graph.moves(node) {
            let (odds, reward) = if is_chance { (label, 0.0) } else { (1.0, label) };
            let value = Self::of_move(&values[target as usize >> 1], target, reward);
            result = match is_chance {
                true => result.zip(value).map(|(sum, value)| sum + value * RBig::of(odds)),
                false => result.max(value),
            };
            total += RBig::of(odds);
            result.iter().try_for_each(|result| self.budget.pay(result))?;
        }
        Ok(if is_chance { result.map(|sum| sum / total) } else { result })
    }

    fn solve_cyclic(
        &self,
        graph: &Graph,
        _: &Cycles,
        values: &mut [Fraction],
    ) -> Result<(), Fault> {
        let (arena, (nodes, exits)) =
            (Arena::new(graph, &self.job.monitor)?, values.split_at_mut(graph.len()));
        let exits = exits
            .iter()
            .flat_map(|exit| exit.clone().map_or([RBig::ZERO; 2], |exit| [-&exit, exit]));
        let free = arena.end_components(|mv| arena.reward(mv) == 0.0)?;
        let best = Strategies::best(&arena, &free, exits, 0.0, &self.budget)?;
        best.require_total()?;
        nodes
            .iter_mut()
            .zip(best.values.into_iter().skip(1).step_by(2))
            .for_each(|(node, value)| *node = Some(value));
        Ok(())
    }
}
