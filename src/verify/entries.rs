//! Verifying outcomes and scores. If every entry follows from those of its moves, and play that should end
//! cannot go round for ever, then every entry is right.

use hashbrown::{HashMap, HashSet};

use super::look_ups::LookUps;
use super::{TASK, examine_all, listed, outcomes, require_roots, tolls, wrong};
use crate::error::Error;
use crate::game::{AnyRules, AnyState, Child};
use crate::solution::AnySolution;
use crate::value::{AnyEntry, Distance, Units};

pub fn verify(solution: &AnySolution) -> Result<u64, Error> {
    let rules = solution.rules();
    let verifier = Verifier { solution, rules, look_ups: &LookUps::default() };
    // Those entries all have distances, which rule out cycles.
    let examine = |state: &AnyState, entry| verifier.state(state, claim_of(entry)).map(drop);
    let look_up = |root: &AnyState| listed(solution, root).map(drop);
    if let Some((states, has_roots)) = outcomes::verify(solution, &examine)? {
        if !has_roots {
            require_roots(solution, &look_up)?;
        }
        return Ok(states);
    }
    let (states, risks) = examine_all(solution, &|states, look_ups| {
        let verifier = Verifier { solution, rules, look_ups };
        states.iter().try_fold(CycleRisk::default(), |risk, (state, entry)| {
            Ok(risk.and(verifier.state(state, claim_of(*entry))?))
        })
    })?;
    let risk = risks.into_iter().fold(CycleRisk::default(), CycleRisk::and);
    require_roots(solution, &look_up)?;

    if risk.in_best_play {
        verifier.refuse_cycles()?;
    }
    if risk.has_rewards && risk.in_any_play && !rules.info.is_single_player {
        tolls::require_one_payer(solution)?;
    }
    Ok(states)
}

/// An entry in plain numbers. An outcome is -1, 0 or 1.
#[derive(Clone, Copy, PartialEq)]
struct Claim {
    value: Option<i128>,
    /// From `ENDLESS` on, the game need not end. The rest then counts the moves to a value of 0, or up to the next toll.
    moves: Option<u64>,
}

const ENDLESS: u64 = Distance::ENDLESS;
const INFINITE: i128 = Units::INFINITE;

/// A move, with its value for the player who makes it.
struct Successor {
    /// Canonical.
    state: AnyState,
    claim: Claim,
    reward: i128,
    /// The layer and the index. `None` if the move ends the game.
    place: Option<(usize, usize)>,
}

/// Entries can all agree with their moves and still be wrong on a cycle. This says where one may be.
#[derive(Clone, Copy, Default)]
struct CycleRisk {
    has_rewards: bool,
    /// Some move does not lower the layer or the index.
    in_any_play: bool,
    /// Such a move is best in a state whose entry says that play ends, but stores no distance.
    in_best_play: bool,
}

impl CycleRisk {
    fn and(self, other: Self) -> Self {
        Self {
            has_rewards: self.has_rewards | other.has_rewards,
            in_any_play: self.in_any_play | other.in_any_play,
            in_best_play: self.in_best_play | other.in_best_play,
        }
    }
}

struct Verifier<'a> {
    solution: &'a AnySolution,
    rules: AnyRules<'a>,
    look_ups: &'a LookUps,
}

fn claim_of(entry: AnyEntry) -> Claim {
    let points = |value: crate::AnyPayoff| match i128::from(value.points()) {
        points if value.is_infinite() => points.signum() * INFINITE,
        points => points,
    };
    Claim { value: entry.value.map(points), moves: entry.distance.rank() }
}

impl Verifier<'_> {
    /// The error for an entry that differs from what some `other` source claims.
    fn disagreement(&self, state: &AnyState, listed: Claim, other: &str, claim: Claim) -> Error {
        let (listed, claim) = (self.describe(listed), self.describe(claim));
        wrong(self.solution, state, format!("the table says {listed}, and {other} {claim}"))
    }

    fn describe(&self, claim: Claim) -> String {
        let value = match claim.value {
            None => "no path".into(),
            Some(value) if self.rules.has_outcomes() => {
                ["a loss", "a draw", "a win"][(value + 1) as usize].into()
            }
            Some(score) => Units::default().whole(score),
        };
        match claim.moves {
            Some(moves @ ENDLESS..) => format!("{value} in at least {}", moves - ENDLESS),
            Some(moves) => format!("{value} in {moves}"),
            None => value,
        }
    }

    fn listed(&self, state: &AnyState) -> Result<Claim, Error> {
        self.look_ups
            .get(self.rules, state)
            .map_or_else(|| listed(self.solution, state), Ok)
            .map(claim_of)
    }

    /// Whether an entry says that the game ends, and not when. Between two players, endless play is worth 0.
    fn lacks_distance(&self, Claim { value, moves }: Claim) -> bool {
        let must_end = self.rules.is_path_problem() || self.rules.info.must_end.is_some();
        moves.is_none() && value.is_some_and(|value| value != 0 || must_end)
    }

    /// The moves of an unfinished state, valued by the table or, for one child, by `instead`.
    fn successors(
        &self,
        state: &AnyState,
        instead: Option<(&AnyState, Claim)>,
    ) -> Result<Vec<Successor>, Error> {
        let (mut successors, mut failure) = (Vec::with_capacity(8), None);
        let mut visit = |Child { step, payoff, place }| {
            let child = match (payoff, instead) {
                (Some(payoff), _) => Ok(claim_of(AnyEntry::terminal(payoff))),
                (_, Some((other, claim))) if step.state == *other => Ok(claim),
                _ => self.listed(&step.state),
            };
            let Ok(child) = child.map_err(|error| _ = failure.get_or_insert(error)) else { return };
            let (reward, sign) = (i128::from(step.reward), if step.keeps_turn { 1 } else { -1 });
            let is_level =
                child.value == Some(0) && !self.lacks_distance(child) && !self.rules.has_outcomes();
            let moves =
                child.moves.or(is_level.then_some(ENDLESS)).map(|moves| moves.saturating_add(1));
            let claim = match child.value.map(|value| sign * value) {
                Some(value) if value.abs() == INFINITE => {
                    let is_toll = reward.signum() == value.signum();
                    Claim {
                        value: Some(value),
                        moves: if is_toll { Some(ENDLESS + 1) } else { moves },
                    }
                }
                value => Claim { value: value.map(|value| reward + value), moves },
            };
            let place = payoff.is_none().then_some(place);
            successors.push(Successor { state: step.state, claim, reward, place });
        };
        self.rules.for_each_child(state, self.rules.symmetry, &mut visit);
        failure.map_or(Ok(successors), Err)
    }

    /// What follows from the moves. A distance follows only where the table claims to know one.
    fn follows(&self, state: &AnyState, successors: &[Successor], listed: Claim) -> Claim {
        let Some(value) = successors.iter().map(|next| next.claim.value).max() else {
            return Claim {
                value: self.rules.has_outcomes().then_some(-1),
                moves: listed.moves.and(self.rules.has_outcomes().then_some(0)),
            };
        };
        let lengths =
            successors.iter().filter(|next| next.claim.value == value).map(|next| next.claim.moves);
        let (is_draw, must_end) =
            (self.rules.has_outcomes() && value == Some(0), self.rules.must_end_at(state));
        let moves = if listed.moves.is_none() || value.is_none() || is_draw {
            None
        } else if must_end.is_some() && value.is_some_and(|value| value.abs() == INFINITE) {
            Some(ENDLESS)
        } else if must_end.unwrap_or(value > Some(0) || self.rules.is_path_problem()) {
            lengths.flatten().min()
        } else {
            lengths.collect::<Option<Vec<_>>>().and_then(|lengths| lengths.into_iter().max())
        };
        Claim { value, moves }
    }

    fn state(&self, state: &AnyState, listed: Claim) -> Result<CycleRisk, Error> {
        if let Some(payoff) = self.rules.payoff(state) {
            let end = claim_of(AnyEntry::terminal(payoff));
            if listed.value != end.value || listed.moves.is_some_and(|moves| moves != 0) {
                return Err(self.disagreement(state, listed, "the game ends there with", end));
            }
            return Ok(CycleRisk::default());
        }
        let (successors, looked_up) =
            (self.successors(state, None)?, self.listed(&self.rules.canonical(state))?);
        if looked_up != listed {
            return Err(self.disagreement(state, listed, "a look-up gives", looked_up));
        } else if successors.is_empty()
            && !self.rules.has_outcomes()
            && !self.rules.info.is_single_player
        {
            return Err(self.rules.stuck(state));
        } else if self.follows(state, &successors, listed) != listed {
            return Err(self.blame(self.rules.canonical(state)).unwrap_or_else(|error| error));
        }
        // Any order that every move lowers rules out a cycle, whether or not the facts are true.
        let (here, lacks_distance) =
            ((self.rules.layer(state), self.rules.index(state)), self.lacks_distance(listed));
        let risks = successors.iter().map(|next| {
            let may_cycle = next.place >= Some(here);
            CycleRisk {
                has_rewards: next.reward != 0,
                in_any_play: may_cycle,
                in_best_play: lacks_distance && may_cycle && next.claim.value == listed.value,
            }
        });
        Ok(risks.fold(CycleRisk::default(), CycleRisk::and))
    }

    /// A wrong entry makes its parents look wrong too. To name the cause, this descends to a wrong child
    /// for as long as correcting that child would make the parent right.
    fn blame(&self, mut state: AnyState) -> Result<Error, Error> {
        let mut seen = HashSet::new();
        'descent: loop {
            seen.insert(state.clone());
            let (listed, successors) = (self.listed(&state)?, self.successors(&state, None)?);
            for next in successors.iter().filter(|next| next.place.is_some()) {
                let (child, its_own) = (next.state.clone(), self.listed(&next.state)?);
                let its_successors = self.successors(&child, None)?;
                let moves = listed.moves.or(its_own.moves);
                let corrected = self.follows(&child, &its_successors, Claim { moves, ..its_own });
                if self.follows(&child, &its_successors, its_own) != its_own
                    && !seen.contains(&child)
                    && self.follows(
                        &state,
                        &self.successors(&state, Some((&child, corrected)))?,
                        listed,
                    ) == listed
                {
                    state = child;
                    continue 'descent;
                }
            }
            let moves = listed.moves.or(self.rules.has_outcomes().then_some(0));
            let follows = self.follows(&state, &successors, Claim { moves, ..listed });
            return Ok(self.disagreement(&state, listed, "its moves give", follows));
        }
    }

    /// Searches depth first for a cycle: along the best moves of entries that lack a distance.
    fn refuse_cycles(&self) -> Result<(), Error> {
        let onward = |state: &AnyState| -> Result<Vec<AnyState>, Error> {
            let listed = self.listed(state)?;
            let is_followed = |next: &Successor| {
                next.place.is_some()
                    && self.lacks_distance(listed)
                    && next.claim.value == listed.value
            };
            let followed = self.successors(state, None)?.into_iter().filter(is_followed);
            Ok(followed.map(|next| next.state).collect())
        };
        let (monitor, mut is_on_path) = (&self.solution.monitor, HashMap::new());
        monitor.begin("following best play", Some(monitor.states()));
        self.solution.table.scan(self.rules, None, &mut |root, _| {
            let mut path = vec![(None, Vec::from_iter(self.rules.payoff(&root).is_none().then_some(root)))];
            while let Some((_, waiting)) = path.last_mut() {
                let Some(state) = waiting.pop() else {
                    is_on_path.extend(path.pop().and_then(|(state, _)| Some((state?, false))));
                    continue;
                };
                match is_on_path.get(&state) {
                    Some(true) => {
                        return Err(wrong(self.solution, &state, "play can come back to it and the table gives no distance, so it shows no progress to an end".into()));
                    }
                    Some(false) => continue,
                    None if is_on_path.len() == is_on_path.capacity() => monitor.reserve((3 * is_on_path.len() * size_of::<(AnyState, bool)>()) as u64)?,
                    None => {}
                }
                is_on_path.insert(state.clone(), true);
                path.push((Some(state.clone()), onward(&state)?));
                if is_on_path.len().is_multiple_of(TASK) {
                    monitor.worked(TASK as u64)?;
                }
            }
            Ok(())
        })
    }
}
