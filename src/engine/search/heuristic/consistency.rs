//! Whether pattern databases are consistent bounds, as the contract of `Abstracted` requires.

use super::builder::AnyDatabases;
use super::cost::{self, is_dead};
use crate::engine::AnyJob;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::value::AnyEntry;

/// Each test of new databases examines about this many moves.
const MOVES: usize = 4000;
const LONGEST_WALK: usize = 200;

/// What is wrong at the state, and the likely cure.
pub fn inconsistency(
    rules: AnyRules<'_>,
    databases: &dyn AnyDatabases,
    state: &AnyState,
) -> Option<(String, &'static str)> {
    let (own, kind) = (databases.costs(rules.game, state), rules.info.kind);
    let text = |cost| if is_dead(cost) { "no path".into() } else { format!("a cost of {cost}") };
    if let Some(payoff) = rules.payoff(state) {
        let end = cost::of_score(kind, AnyEntry::terminal(payoff).score());
        let h = own.into_iter().flatten().find(|&h| h > end)?;
        let problem =
            format!("its payoff is {payoff}, and a list of abstractions gives {}", text(h));
        return Some((problem, "Project each end of the game to an end of every abstraction."));
    }
    rules.moves(state).find_map(|mv| {
        let step = rules.play(state, &mv);
        let cost = if kind.is_outcome() { 1 } else { step.reward.saturating_neg() };
        let sums = own.iter().zip(databases.costs(rules.game, &step.state));
        let (before, after) = sums.filter_map(|(before, after)| before.zip(after)).find(|&(before, after)| {
            !is_dead(after) && (is_dead(before) || before > after.saturating_add(cost))
        })?;
        let (name, before, after) = (rules.move_name(state, &mv), text(before), text(after));
        Some((
            format!("the move {name} costs {cost}, and a list of abstractions gives {before} before it and {after} after it"),
            "Allow every move of the game in each abstraction, and put two that charge for the same move in separate lists.",
        ))
    })
}

fn require(job: &AnyJob, databases: &dyn AnyDatabases, state: &AnyState) -> Result<(), Error> {
    let Some((problem, cure)) = inconsistency(job.rules(), databases, state) else {
        return job.monitor.poll();
    };
    Err(job.rules().broken("Abstracted", state, &format!("{problem}. {cure}")))
}

/// Tests the states of random play from `root`.
pub fn test_on_walks(
    job: &AnyJob,
    databases: &dyn AnyDatabases,
    root: &AnyState,
) -> Result<(), Error> {
    let (rules, mut random, mut left) = (job.rules(), fastrand::Rng::with_seed(1), MOVES);
    while left > 0 {
        let mut state = root.clone();
        for _ in 0..LONGEST_WALK {
            require(job, databases, &state)?;
            let moves = Vec::from_iter(rules.legal_moves(&state));
            left = left.saturating_sub(moves.len() + 1);
            let Some(mv) = random.choice(&moves).filter(|_| left > 0) else { break };
            state = rules.play(&state, mv).state;
        }
    }
    Ok(())
}

/// Tests the states of a line, which unlike random play is sure to reach an end.
pub fn test_on_line(
    job: &AnyJob,
    databases: &dyn AnyDatabases,
    root: &AnyState,
    places: &[u32],
) -> Result<(), Error> {
    let (rules, mut state) = (job.rules(), root.clone());
    for &place in places.iter().filter(|_| databases.sums().len() > 0) {
        let mv = rules.legal_moves(&state).nth(place as usize);
        state = rules.play(&state, &mv.ok_or_else(|| rules.inconsistent(&state))?).state;
        require(job, databases, &state)?;
    }
    Ok(())
}
