//! Writing a proof from a solution.
//!
//! A proof is small if its lines meet. So of the moves that are good enough, the prover makes the one that leaves the
//! fewest new states to be answered, looking two moves ahead.

use std::io::{BufWriter, Write};

use serde::Serialize;

use super::format::{Claim, Decision, require_provable};
use super::walk::{CIRCLES_WITH_REWARDS, Thesis, Walk};
use crate::error::Error;
use crate::escape::printable_json;
use crate::game::{AnyMove, AnyRules, AnyState, AnyStep, Game};
use crate::solution::{AnyPosition, AnySolution, Position, Solution};
use crate::value::{Bounds, Units};

impl<G: Game> Solution<G> {
    /// Writes a proof of the position's value, as JSON Lines, and gives the number of its decisions.
    /// [`Request::verify_proof`](crate::Request::verify_proof) checks one without solving.
    ///
    /// A proof is a strategy for the winner or, for a draw or a score, one for each player. For a single player it is
    /// the line, and shows only that the total can be reached. It says nothing of distances.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] if the request needed less than [`Need::Line`](crate::Need::Line), [`Error::Invalid`] for a
    /// game with chance or a position with no path, and [`Error::Io`].
    pub fn prove(&self, out: impl Write) -> Result<u64, Error> {
        self.position().prove(out)
    }
}

impl<G: Game> Position<'_, G> {
    /// Like [`Solution::prove`], for this position.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn prove(&self, out: impl Write) -> Result<u64, Error> {
        let (mut out, position) = (BufWriter::new(out), self.erased());
        let decisions = prove(&position, position.solution.units, &mut out)?;
        Ok(out.flush().map(|()| decisions)?)
    }
}

pub fn prove(proved: &AnyPosition<'_>, units: Units, out: &mut dyn Write) -> Result<u64, Error> {
    let (solution, rules, position) = (proved.solution, proved.solution.rules(), &proved.state);
    require_provable(rules)?;
    let no_path =
        || Error::Invalid { problem: "no end can be reached, so there is no line to prove".into() };
    let value = proved.entry.value.ok_or_else(no_path)?;
    if value.is_infinite() {
        return Err(Error::Invalid {
            problem:
                "an infinite value has no proof by a strategy. `verify` checks its whole table"
                    .into(),
        });
    }
    write_line(out, &Claim::new(rules, position, value, units))?;
    solution.monitor.begin("proving", None);
    let shown =
        Thesis { rules, position, value, units }.show(&solution.monitor, &mut |walk, state| {
            let (place, mv, step) = choose(solution, walk, state)?;
            let (name, state) = (rules.name_of_move(state, place, &mv), rules.state_name(state));
            let decision = Decision { side: walk.side, state: state.into(), r#move: name.0.into() };
            write_line(out, &decision)?;
            Ok(step)
        });
    shown.map_err(|error| match error {
        Error::FalseProof { problem, .. } if problem == CIRCLES_WITH_REWARDS => {
            Error::Invalid { problem: format!("{problem}, which a proof by a strategy cannot cover. `verify` checks the whole table") }
        }
        _ => error.proving(Bounds::of_entry(proved.entry)),
    })
}

fn write_line(out: &mut dyn Write, line: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string(line).map_err(std::io::Error::from)?;
    Ok(writeln!(out, "{}", printable_json(json))?)
}

/// The work of a state that the proof does not hold yet, in decisions that end the game or join known lines.
const NEW_STATE: usize = 8;
/// A state with more moves than this is not looked into.
const MAX_LOOKED_AT: usize = 24;

fn choose(
    solution: &AnySolution,
    walk: &Walk<'_>,
    state: &AnyState,
) -> Result<(usize, AnyMove, AnyStep), Error> {
    let (rules, mut moves) = (solution.rules(), Vec::new());
    for (place, mv) in rules.moves(state).enumerate() {
        solution.monitor.poll_at(place)?;
        let step = rules.play(state, &mv);
        // A score may be needed in full by another line to this state, so there only a best move will do.
        if rules.has_outcomes() && is_settled(rules, walk, &step, true) {
            return Ok((place, mv, step));
        }
        solution.monitor.make_room(&mut moves, 1)?;
        moves.push((place, mv, step));
    }
    if moves.len() > 1 && !rules.info.is_single_player {
        moves.sort_by_cached_key(|(.., step)| work_after(rules, walk, step));
    }
    let position = solution.at(state.clone())?;
    for (place, mv, step) in moves {
        if position.if_best(&step)?.is_some() {
            return Ok((place, mv, step));
        }
    }
    Err(position.unattained())
}

/// Whether a move ends the game well enough for the prover, or leads to a state that needs no more decisions.
fn is_settled(rules: AnyRules<'_>, walk: &Walk<'_>, step: &AnyStep, by_prover: bool) -> bool {
    let is_provers = by_prover == step.keeps_turn;
    match rules.payoff(&step.state) {
        Some(payoff) if rules.has_outcomes() => {
            payoff.points() * if is_provers { 1 } else { -1 } >= walk.goal
        }
        Some(_) => true,
        None => walk
            .is_finished(&(step.state.clone(), is_provers))
            .is_some_and(|is_finished| is_finished || walk.goal == 0),
    }
}

/// An estimate of how much a move of the prover's adds to the proof.
fn work_after(rules: AnyRules<'_>, walk: &Walk<'_>, step: &AnyStep) -> usize {
    fn steps<'a>(rules: AnyRules<'a>, state: &'a AnyState) -> impl Iterator<Item = AnyStep> {
        rules.legal_moves(state).take(MAX_LOOKED_AT).map(move |mv| rules.play(state, &mv))
    }
    let decision = |state: &AnyState| {
        let can_settle = steps(rules, state).any(|step| is_settled(rules, walk, &step, true));
        if can_settle { 1 } else { NEW_STATE }
    };
    match step.keeps_turn {
        _ if is_settled(rules, walk, step, true) => 0,
        true => decision(&step.state),
        false => {
            let open =
                steps(rules, &step.state).filter(|reply| !is_settled(rules, walk, reply, false));
            1 + open.map(|reply| decision(&reply.state)).sum::<usize>()
        }
    }
}
