//! Trying every contract of a game.

use std::collections::HashMap;
use std::time::Instant;

use super::contracts::{Breach, Kept, Subject, attempt, hash, require};
use super::sample::Sample;
use super::{Fault, Line, Report, guidance};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::{Limits, Monitor, Workers, chunks};
use crate::value::Entry;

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
}

impl Default for Check {
    fn default() -> Self {
        Self::new()
    }
}

/// A breach, at a node and perhaps a second.
type Found = (Breach, usize, Option<usize>);

/// States for one thread at a time.
const TASK: usize = 256;
/// Each state is compared with so many earlier ones that have the same moves.
const LIKE_STATES: usize = 64;

impl Check {
    /// As [`check`] does it.
    pub const fn new() -> Self {
        Self { states: 200_000, seed: 1 }
    }

    /// Tries all states of a game with up to so many, and about half as many of a larger one.
    pub const fn max_states(self, limit: u64) -> Self {
        // Far beyond any memory, and far enough from overflow.
        const MOST: u64 = usize::MAX as u64 >> 8;
        Self { states: if limit < MOST { limit } else { MOST } as usize, ..self }
    }

    /// Draws another sample.
    pub const fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the game, on all cores.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if memory runs out.
    pub fn run<G: Game>(&self, game: &G) -> Result<Report, Error> {
        self.run_within(game, Limits::default(), None)
    }

    pub(crate) fn run_within<G: Game>(
        &self,
        game: &G,
        limits: Limits,
        threads: Option<usize>,
    ) -> Result<Report, Error> {
        let limits = Limits { started: limits.started.or(Some(Instant::now())), ..limits };
        let (rules, monitor, workers) =
            (Rules::new(game, false), &Monitor::new(limits.clone()), &Workers::new(threads));
        let mut random = fastrand::Rng::with_seed(self.seed);
        monitor.begin("exploring", None);
        let mut sample = Sample::new(rules, monitor);
        let is_whole = sample.exhaust(self.states)?;
        if !is_whole {
            sample = Sample::new(rules, monitor);
            sample.exhaust(self.states / 8)?;
            sample.wander(self.states / 2, &mut random)?;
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
        let mut found = Vec::from_iter(
            attempt("Game", &mut || constants(rules)).map(|breach| (breach, 0, None)),
        );
        found.extend(each_node(&|node| examine(game, &sample, node))?);
        let mut entries = Vec::new();
        if found.iter().all(|(breach, ..)| breach.fact != "Game") {
            found.extend(unequal_hashes(game, &sample));
            if const { Rules::<G>::BOUNDED || Rules::<G>::ORDERED } {
                entries = guidance::entries(rules, &sample, limits)?;
                found.extend(each_node(&|node| examine_values(game, &sample, &entries, node))?);
            }
        }

        let fault = |Breach { fact, problem, cure }, state, line, other_line| Fault {
            fact,
            state,
            problem,
            cure,
            line,
            other_line,
        };
        let found = nearest(&sample, found.into_iter()).into_iter();
        let mut faults: Vec<_> = found
            .map(|(breach, node, other)| {
                fault(
                    breach,
                    sample.name(node),
                    sample.line(node),
                    other.map(|other| sample.line(other)),
                )
            })
            .collect();
        if Rules::<G>::INDEXED && faults.is_empty() {
            for (layer, index) in cells(rules, is_whole, self.states, &mut random) {
                monitor.poll()?;
                if let Some(breach) = attempt("Indexed", &mut || {
                    cell(rules, layer, index, is_whole.then_some(&sample))
                }) {
                    let place = format!("index {index} of layer {layer}");
                    faults.push(fault(
                        breach,
                        place.clone(),
                        Line { from: Some(place), moves: Vec::new() },
                        None,
                    ));
                    break;
                }
            }
        }
        Ok(Report {
            states: sample.distinct() as u64,
            seed: (!is_whole).then_some(self.seed),
            facts: G::FACTS.names(),
            tried: tried(game, &sample, &entries),
            faults,
        })
    }
}

/// How many states each contract was tried on. `entries` is empty if values were not examined.
fn tried<G: Game>(
    game: &G,
    sample: &Sample<'_, G>,
    entries: &[Option<Entry<G::Payoff>>],
) -> Vec<(&'static str, u64)> {
    let unfinished = sample
        .nodes
        .iter()
        .zip(entries)
        .filter(|(node, _)| node.twin.is_none() && game.payoff(&node.state).is_none());
    let [examined, settled] = unfinished
        .fold([0; 2], |[all, settled], (_, entry)| [all + 1, settled + u64::from(entry.is_some())]);
    let contracts = ["Game"].into_iter().chain(G::FACTS.names()).flat_map(|fact| match fact {
        "Bounded" => vec![
            ("Bounded, against children", examined),
            ("Bounded, against exact values", settled),
        ],
        "Ordered" => vec![
            ("Ordered, against children", examined),
            ("Ordered, against exact values", settled),
        ],
        // These have no contract that speaks of a state.
        "Identified" | "Mapped" => Vec::new(),
        _ => vec![(fact, sample.distinct() as u64)],
    });
    contracts.collect()
}

/// Of each kind of breach, the one with the shortest line.
fn nearest<G: Game>(sample: &Sample<'_, G>, found: impl Iterator<Item = Found>) -> Vec<Found> {
    let mut kinds: Vec<Found> = Vec::new();
    for next in found {
        match kinds.iter_mut().find(|kept| (kept.0.fact, kept.0.cure) == (next.0.fact, next.0.cure))
        {
            Some(kept) if sample.nodes[next.1].depth < sample.nodes[kept.1].depth => *kept = next,
            Some(_) => {}
            None => kinds.push(next),
        }
    }
    kinds
}

/// What a game says without a state must not change.
fn constants<G: Game>(rules: Rules<'_, G>) -> Kept {
    const CURE: &str =
        "Keep randomness, counters and the order of a `HashMap` or `HashSet` out of it.";
    let roots = || Vec::from_iter(rules.roots().take(1000));
    require!(
        roots() == roots(),
        "Game",
        CURE,
        "asked twice, `start` or `roots` gives different states"
    );
    let identity = || {
        let mut text = String::new();
        rules.write_identity(&mut text);
        text
    };
    require!(
        identity() == identity(),
        "Identified",
        CURE,
        "asked twice, `identity` gives different texts"
    );
    Ok(())
}

fn examine<G: Game>(game: &G, sample: &Sample<'_, G>, number: usize) -> Vec<Found> {
    let (node, mut found) = (&sample.nodes[number], Vec::new());
    let panic = attempt("Game", &mut || {
        let subject = Subject::new(game, &node.state);
        found.extend(subject.breaches().into_iter().map(|breach| (breach, number, None)));
        found.extend(node.twin.and_then(|twin| {
            Some((subject.twin(&sample.nodes[twin].state).err()?, number, Some(twin)))
        }));
        Ok(())
    });
    found.extend(panic.map(|breach| (breach, number, None)));
    found
}

fn examine_values<G: Game>(
    game: &G,
    sample: &Sample<'_, G>,
    entries: &[Option<Entry<G::Payoff>>],
    number: usize,
) -> Vec<Found> {
    let subject = Subject::new(game, &sample.nodes[number].state);
    if subject.payoff.is_some() {
        return Vec::new();
    }
    let children: Vec<_> = match &sample.nodes[number].children {
        Some(children) => children.iter().map(|&child| entries[child]).collect(),
        None => vec![None; subject.moves.len()],
    };
    let breaches = [
        attempt("Bounded", &mut || match entries[number] {
            Some(entry) => subject.bounds(entry),
            None => subject.bounds_agree_with_children(&children),
        }),
        attempt("Ordered", &mut || subject.best_is_a_candidate(&children)),
    ];
    breaches.into_iter().flatten().map(|breach| (breach, number, None)).collect()
}

/// A hash table cannot find equal states whose hashes differ, but they have the same moves.
fn unequal_hashes<G: Game>(game: &G, sample: &Sample<'_, G>) -> Option<Found> {
    let mut alike = HashMap::<_, Vec<usize>>::new();
    sample.nodes.iter().enumerate().find_map(|(number, node)| {
        let subject = Subject::new(game, &node.state);
        let moves: String = subject.moves.iter().map(|(mv, _)| format!("{mv:?}")).collect();
        let earlier = alike.entry(hash(&(subject.payoff, moves))).or_default();
        let mut equal = earlier
            .iter()
            .rev()
            .take(LIKE_STATES)
            .filter(|&&other| sample.nodes[other].state == node.state);
        let found = equal.find_map(|&other| {
            Some((subject.twin(&sample.nodes[other].state).err()?, number, Some(other)))
        });
        earlier.push(number);
        found
    })
}

/// Places in the index: all of a small one, and otherwise random ones.
fn cells<G: Game>(
    rules: Rules<'_, G>,
    is_whole: bool,
    states: usize,
    random: &mut fastrand::Rng,
) -> Vec<(usize, usize)> {
    let most = if is_whole { 16 * states } else { 0 };
    let all = (0..rules.layers().min(most + 1))
        .flat_map(|layer| (0..rules.size(layer)).map(move |index| (layer, index)));
    let mut cells: Vec<_> = all.take(most + 1).collect();
    if cells.len() > most || rules.layers() > most {
        let any = |_| {
            random
                .choice(0..rules.layers())
                .and_then(|layer| Some((layer, random.choice(0..rules.size(layer))?)))
        };
        cells = (0..states / 4).filter_map(any).collect();
    }
    cells
}

fn cell<G: Game>(
    rules: Rules<'_, G>,
    layer: usize,
    index: usize,
    whole: Option<&Sample<'_, G>>,
) -> Kept {
    let Some(state) = rules.stored_state(layer, index) else { return Ok(()) };
    let (its_layer, its_index) = (rules.layer(&state), rules.index(&state));
    require!(
        (its_layer, its_index) == (layer, index),
        "Indexed",
        "Return `None` from `state` for an index that stands for no state.",
        "it holds {state:?}, whose index is {its_index} of layer {its_layer}"
    );
    require!(
        whole.is_none_or(|sample| sample.contains(&state)),
        "Indexed",
        "Return `self.states()` from `roots`, or make it a hole.",
        "it holds {state:?}, which play never reaches"
    );
    Ok(())
}
