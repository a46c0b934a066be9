//! Trying every contract of a game.

use std::collections::HashMap;

use super::abstractions::Abstractions;
use super::contracts::{Broken, StateUnderTest, Violation, attempt, guarded, hash, panicked};
use super::report::{Fault, Line, Report};
use super::sample::{Sample, Size, Suspect};
use super::{index, values};
use crate::error::Error;
use crate::game::{AnyGame, AnyRules, Game};
use crate::runtime::{Limits, Monitor, Workers, chunks};

/// Tries every contract of [`Game`] and of each fact that the game states: on all of its states if
/// there are up to 200,000, and otherwise on a seeded random sample.
///
/// ```
/// # use perfect_play::petgraph::graph::DiGraph;
/// # use perfect_play::{GraphEdge, GraphGame, GraphNode, Outcome, Players};
/// # let graph = DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (1, 2)])
/// #     .map(|node, ()| GraphNode::<Outcome>::new(node.index().to_string(), None), |_, ()| GraphEdge::default());
/// # let game = GraphGame::new(graph, 0.into(), Players::Two).unwrap();
/// perfect_play::check(&game).assert_ok();
/// ```
///
/// # Panics
///
/// If memory runs out. [`Check::run`] returns that as an error.
pub fn check<G: Game>(game: &G) -> Report {
    Check::new().run(game).unwrap_or_else(|error| panic!("the check did not finish: {error}"))
}

/// A [`check`] of another size, or with another seed.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Check {
    states: usize,
    seed: u64,
    threads: Option<usize>,
}

impl Default for Check {
    fn default() -> Self {
        Self::new()
    }
}

/// A violation, at a node and perhaps a second.
type Found = (Violation, usize, Option<usize>);

/// States for one thread at a time.
const TASK: usize = 256;
/// The moves that a state is allowed on average, so that a wide game gets fewer states.
const MOVES_PER_STATE: usize = 25;
/// An abstraction is solved if it has up to this many states for each that the check may try.
const DATABASE_STATES: u64 = 128;
/// Each state is compared with this many earlier ones that have the same moves.
const MAX_COMPARISONS: usize = 64;

impl Check {
    /// As [`check`] does it.
    pub const fn new() -> Self {
        Self { states: 200_000, seed: 1, threads: None }
    }

    /// Tries all states of a game with up to this many, and about half as many of a larger one.
    pub const fn max_states(self, limit: u64) -> Self {
        // Far beyond any memory, and far enough from overflow.
        const MAX: u64 = usize::MAX as u64 >> 8;
        Self { states: if limit < MAX { limit } else { MAX } as usize, ..self }
    }

    /// Draws another sample.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many threads may work. 0, the default, is one for each core.
    pub const fn threads(self, count: usize) -> Self {
        Self { threads: if count > 0 { Some(count) } else { None }, ..self }
    }

    /// Checks the game.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if memory runs out.
    pub fn run<G: Game>(&self, game: &G) -> Result<Report, Error> {
        self.run_within(game, Limits::default(), self.threads)
    }

    pub(crate) fn run_within(
        &self,
        game: &dyn AnyGame,
        limits: Limits,
        threads: Option<usize>,
    ) -> Result<Report, Error> {
        let (rules, monitor, workers) =
            (AnyRules::new(game, false), &Monitor::new(limits), &Workers::new(threads));
        let reduced = AnyRules::new(game, true);
        let mut random = fastrand::Rng::with_seed(self.seed);
        monitor.begin("exploring", None);
        let size =
            Size { states: self.states, moves: self.states * MOVES_PER_STATE, deadline: None };
        let mut sample = Sample::new(rules, monitor, Suspect::Rules);
        let is_whole = sample.breadth_first(&mut rules.roots(), size)?;
        if !is_whole {
            let roots = Vec::from_iter(rules.roots().take(1 + self.states / 2));
            sample = Sample::new(rules, monitor, Suspect::Rules);
            sample.breadth_first(&mut rules.roots(), size.divided(8))?;
            sample.random_walks(&roots, true, size.divided(2), &mut random)?;
        }

        let each_node = |examine: &(dyn Fn(usize) -> Vec<Found> + Sync)| {
            monitor.begin("checking", Some(sample.nodes.len() as u64));
            let task = |nodes: std::ops::Range<usize>| {
                let found = nodes.map(|node| monitor.worked(1).map(|()| examine(node)));
                Ok(nearest(&sample, found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten()))
            };
            Ok::<_, Error>(
                workers.map(chunks(0..sample.nodes.len(), TASK), &task)?.into_iter().flatten(),
            )
        };
        let at_start = guarded(|| unrepeatable(rules))
            .unwrap_or_else(|message| Some(("Game", panicked(message))));
        let mut found = Vec::from_iter(at_start.map(|violation| (violation, 0, None)));
        found.extend(each_node(&|node| examine(reduced, &sample, node))?);
        let (mut known, mut has_databases) = (Vec::new(), false);
        if found.iter().all(|((fact, _), ..)| *fact != "Game") {
            found.extend(unequal_hashes(rules, &sample));
            // No engine for chance uses these two.
            if (rules.info.facts.bounded || rules.info.facts.ordered) && !rules.has_chance() {
                known = values::known(rules, &sample, monitor)?;
                found.extend(each_node(&|node| examine_values(reduced, &sample, &known, node))?);
            }
            let max_states = self.states as u64 * DATABASE_STATES;
            match Abstractions::solve(rules, max_states, monitor, workers)? {
                Err(violation) => found.push((violation, 0, None)),
                Ok(None) => {}
                Ok(Some(solved)) => {
                    has_databases = true;
                    found.extend(each_node(&|node| {
                        let violation = solved.violation(&sample.nodes[node].state);
                        Vec::from_iter(violation.map(|violation| (violation, node, None)))
                    })?);
                }
            }
        }

        let mut faults = Vec::new();
        for ((fact, Broken { problem, cure }), node, other) in nearest(&sample, found.into_iter()) {
            let (state, line) = (sample.name(node), sample.line(node));
            let other_line = other.map(|other| sample.line(other));
            faults.push(Fault { fact, state, problem, cure, line, other_line });
        }
        if rules.info.facts.indexed && faults.is_empty() {
            for (layer, index) in index::cells(rules, is_whole, self.states, &mut random) {
                monitor.poll()?;
                let mut contract = || index::cell(rules, layer, index, is_whole.then_some(&sample));
                if let Some((fact, Broken { problem, cure })) = attempt("Indexed", &mut contract) {
                    let state = format!("index {index} of layer {layer}");
                    let line = Line { from: Some(state.clone()), moves: Vec::new() };
                    faults.push(Fault { fact, state, problem, cure, line, other_line: None });
                    break;
                }
            }
        }
        Ok(Report {
            states: sample.distinct() as u64,
            seed: (!is_whole).then_some(self.seed),
            facts: rules.info.facts.names(),
            tried: tried(rules, &sample, &known, has_databases),
            faults,
        })
    }
}

/// How many states each contract was tried on. `known` is empty if values were not examined.
fn tried(
    rules: AnyRules<'_>,
    sample: &Sample<'_>,
    known: &[values::Known],
    has_databases: bool,
) -> Vec<(&'static str, u64)> {
    let (mut examined, mut settled) = (0, 0);
    for (node, entry) in sample.nodes.iter().zip(known) {
        if node.equal_to.is_none() && rules.payoff(&node.state).is_none() {
            examined += 1;
            settled += u64::from(entry.entry.is_some());
        }
    }
    let of_values = |children, values| vec![(children, examined), (values, settled)];
    let contracts = |fact| match fact {
        "Bounded" => of_values("Bounded, against children", "Bounded, against exact values"),
        "Ordered" => of_values("Ordered, against children", "Ordered, against exact values"),
        "Abstracted" if !has_databases => vec![(fact, 0)],
        // These have no contract that speaks of a state.
        "Identified" | "Mapped" => Vec::new(),
        _ => vec![(fact, sample.distinct() as u64)],
    };
    ["Game"].into_iter().chain(rules.info.facts.names()).flat_map(contracts).collect()
}

/// Of each kind of violation, the one with the shortest line.
fn nearest(sample: &Sample<'_>, found: impl Iterator<Item = Found>) -> Vec<Found> {
    let mut kinds: Vec<Found> = Vec::new();
    let kind = |((fact, broken), ..): &Found| (*fact, broken.cure);
    for next in found {
        match kinds.iter_mut().find(|kept| kind(kept) == kind(&next)) {
            Some(kept) if sample.nodes[next.1].depth < sample.nodes[kept.1].depth => *kept = next,
            Some(_) => {}
            None => kinds.push(next),
        }
    }
    kinds
}

/// The start, the roots and the identity must be the same each time.
fn unrepeatable(rules: AnyRules<'_>) -> Option<Violation> {
    let roots = || Vec::from_iter(rules.roots().take(1000));
    let identity = || {
        let mut text = String::new();
        rules.write_identity(&mut text);
        text
    };
    let (fact, problem) = if roots() != roots() {
        ("Game", "asked twice, `start` or `roots` gives different states")
    } else if identity() != identity() {
        ("Identified", "asked twice, `identity` gives different texts")
    } else {
        return None;
    };
    let cure = "Keep randomness, counters and the order of a `HashMap` or `HashSet` out of it.";
    Some((fact, Broken { problem: problem.into(), cure }))
}

fn examine(rules: AnyRules<'_>, sample: &Sample<'_>, number: usize) -> Vec<Found> {
    let (node, mut found) = (&sample.nodes[number], Vec::new());
    let panic = attempt("Game", &mut || {
        let tested = StateUnderTest::new(rules, &node.state);
        found.extend(tested.violations().into_iter().map(|violation| (violation, number, None)));
        found.extend(node.equal_to.and_then(|other| {
            Some((tested.same_as(&sample.nodes[other].state).err()?, number, Some(other)))
        }));
        Ok(())
    });
    found.extend(panic.map(|violation| (violation, number, None)));
    found
}

fn examine_values(
    rules: AnyRules<'_>,
    sample: &Sample<'_>,
    known: &[values::Known],
    number: usize,
) -> Vec<Found> {
    let tested = StateUnderTest::new(rules, &sample.nodes[number].state);
    let children = values::Known::of_children(&tested, &sample.nodes[number], known);
    let violations = values::CONTRACTS.into_iter().filter_map(|(fact, contract)| {
        attempt(fact, &mut || contract(&tested, known[number], &children))
    });
    violations.map(|violation| (violation, number, None)).collect()
}

/// Looks for equal states whose hashes differ. A hash table would miss them, so states are grouped by their moves.
fn unequal_hashes(rules: AnyRules<'_>, sample: &Sample<'_>) -> Option<Found> {
    let mut alike = HashMap::<_, Vec<usize>>::new();
    sample.nodes.iter().enumerate().find_map(|(number, node)| {
        let tested = StateUnderTest::new(rules, &node.state);
        let moves: String = tested.moves.iter().map(|(mv, _)| format!("{mv:?}")).collect();
        let earlier = alike.entry(hash(&(tested.payoff, moves))).or_default();
        let recent = earlier.iter().rev().take(MAX_COMPARISONS);
        let mut equal = recent.filter(|&&other| sample.nodes[other].state == node.state);
        let found = equal.find_map(|&other| {
            Some((tested.same_as(&sample.nodes[other].state).err()?, number, Some(other)))
        });
        earlier.push(number);
        found
    })
}
