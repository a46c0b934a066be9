//! A second opinion on a whole table, from the forward rules alone.
//!
//! On purpose this shares no arithmetic with the engines. If every entry follows from those of its
//! moves, and play that should end cannot go round for ever, then every entry is right.

use std::collections::{HashMap, HashSet};

use crate::error::Error;
use crate::game::{Game, Rules};
use crate::solution::Solution;
use crate::table::Table;
use crate::value::{Distance, Entry, Points};

/// States for one thread at a time, and for all threads together.
const TASK: usize = 512;
const ROUND: usize = 128 * TASK;

impl<G: Game> Solution<G> {
    /// Checks every state's value and distance against the rules, and that best play makes progress.
    /// Gives the number of states.
    ///
    /// With symmetry it sees one state of each class, so it trusts [`Symmetric`](crate::Symmetric),
    /// which [`check`](crate::check) tries. It trusts no other fact.
    ///
    /// # Errors
    ///
    /// [`Error::Wrong`] names the first wrong state. [`Error::NotKept`] unless the whole game was solved.
    pub fn verify(&self) -> Result<u64, Error> {
        let verifier = Verifier { solution: self, rules: self.rules(), table: self.whole_table()? };
        self.monitor().begin("verifying", Some(self.states_visited()));
        let (mut states, mut doubts, mut round) = (0, Doubts::default(), Vec::new());
        let mut finish_round = |round: &mut Vec<_>| {
            states += round.len() as u64;
            doubts = verifier.round(round)?.into_iter().fold(doubts, Doubts::and);
            round.clear();
            Ok(())
        };
        verifier.table.scan(&mut |state, entry| {
            round.push((state.clone(), entry));
            if round.len() == ROUND { finish_round(&mut round) } else { Ok(()) }
        })?;
        finish_round(&mut round)?;
        verifier.roots()?;

        // Endless play has no score if moves earn rewards, so then no cycle at all may be there.
        let any_move = doubts.rewards && !verifier.rules.is_lone();
        if doubts.untimed || (any_move && doubts.sideways) {
            verifier.refuse_cycles(any_move)?;
        }
        Ok(states)
    }
}

/// An entry in plain numbers. An outcome is -1, 0 or 1.
#[derive(Clone, Copy, PartialEq)]
struct Claim {
    value: Option<i128>,
    moves: Option<u64>,
}

/// A move, with what it is worth to the player who makes it.
struct Offer<S> {
    to: S,
    claim: Claim,
    reward: i128,
    ends: bool,
}

/// What the recurrence leaves open.
#[derive(Clone, Copy, Default)]
struct Doubts {
    rewards: bool,
    /// Some move does not lower the layer or the index, so there may be a cycle.
    sideways: bool,
    /// Such a move is best, for a state that claims an end at no stated distance.
    untimed: bool,
}

impl Doubts {
    fn and(self, other: Self) -> Self {
        Self {
            rewards: self.rewards | other.rewards,
            sideways: self.sideways | other.sideways,
            untimed: self.untimed | other.untimed,
        }
    }
}

struct Verifier<'a, G: Game> {
    solution: &'a Solution<G>,
    rules: Rules<'a, G>,
    table: &'a dyn Table<G>,
}

fn claim_of<P: Points>(entry: Entry<P>) -> Claim {
    Claim { value: entry.value.map(|value| value.points().into()), moves: entry.distance.moves() }
}

impl<G: Game> Verifier<'_, G> {
    fn wrong(&self, state: &G::State, problem: String) -> Error {
        Error::Wrong { state: self.rules.state_name(state), problem }
    }

    fn told(claim: Claim) -> String {
        let value = match claim.value {
            None => "no path".into(),
            Some(value) if Rules::<G>::OUTCOMES => {
                ["a loss", "a draw", "a win"][(value + 1) as usize].into()
            }
            Some(score) => score.to_string(),
        };
        claim.moves.map_or(value.clone(), |moves| format!("{value} in {moves}"))
    }

    fn listed(&self, state: &G::State) -> Result<Claim, Error> {
        let entry = self.table.get(&self.rules.canonical(state.clone()))?;
        entry.map(claim_of).ok_or_else(|| self.wrong(state, "the table has no entry for it".into()))
    }

    /// Whether this value says that the game ends. Between two, endless play is level.
    fn claims_an_end(&self, value: Option<i128>) -> bool {
        value.is_some_and(|value| value != 0 || (self.rules.is_lone() && !Rules::<G>::OUTCOMES))
    }

    /// The moves of an unfinished state, by the table or, for one child, by `instead`.
    fn offers(
        &self,
        state: &G::State,
        instead: Option<(&G::State, Claim)>,
    ) -> Result<Vec<Offer<G::State>>, Error> {
        let game = self.rules.game;
        let offer = |mv| {
            let step = game.play(state, &mv);
            let payoff = game.payoff(&step.state);
            let child = match (payoff, instead) {
                (Some(payoff), _) => claim_of(Entry::new(payoff, Distance::Moves(0))),
                (_, Some((other, claim))) if self.rules.canonical(step.state.clone()) == *other => {
                    claim
                }
                _ => self.listed(&step.state)?,
            };
            let (reward, sign) = (
                i128::from(step.reward.points()),
                if step.keeps_turn || self.rules.is_lone() { 1 } else { -1 },
            );
            let claim = Claim {
                value: child.value.map(|value| reward + sign * value),
                moves: child.moves.map(|moves| moves.saturating_add(1)),
            };
            Ok(Offer { to: step.state, claim, reward, ends: payoff.is_some() })
        };
        game.moves(state).into_iter().map(offer).collect()
    }

    /// What follows from the moves. A distance follows only where the table claims to know one.
    fn follows(&self, offers: &[Offer<G::State>], listed: Claim) -> Claim {
        let Some(value) = offers.iter().map(|offer| offer.claim.value).max() else {
            return Claim {
                value: Rules::<G>::OUTCOMES.then_some(-1),
                moves: listed.moves.and(Rules::<G>::OUTCOMES.then_some(0)),
            };
        };
        let lengths =
            offers.iter().filter(|offer| offer.claim.value == value).map(|offer| offer.claim.moves);
        let moves = if listed.moves.is_none()
            || value.is_none()
            || (Rules::<G>::OUTCOMES && value == Some(0))
        {
            None
        } else if value > Some(0) || (self.rules.is_lone() && !Rules::<G>::OUTCOMES) {
            lengths.flatten().min()
        } else {
            lengths.collect::<Option<Vec<_>>>().and_then(|lengths| lengths.into_iter().max())
        };
        Claim { value, moves }
    }

    fn round(&self, states: &[(G::State, Entry<G::Payoff>)]) -> Result<Vec<Doubts>, Error> {
        self.solution.workers().map(states.chunks(TASK), &|states| {
            self.solution.monitor().worked(states.len() as u64)?;
            states.iter().try_fold(Doubts::default(), |doubts, (state, entry)| {
                Ok(doubts.and(self.state(state, claim_of(*entry))?))
            })
        })
    }

    fn state(&self, state: &G::State, listed: Claim) -> Result<Doubts, Error> {
        let says = |other: &str, claim| {
            format!("the table says {}, and {other} {}", Self::told(listed), Self::told(claim))
        };
        if let Some(payoff) = self.rules.game.payoff(state) {
            let end = claim_of(Entry::new(payoff, Distance::Moves(0)));
            let is_right = listed.value == end.value && listed.moves.is_none_or(|moves| moves == 0);
            return if is_right {
                Ok(Doubts::default())
            } else {
                Err(self.wrong(state, says("the game ends there with", end)))
            };
        }
        let (offers, looked_up) = (self.offers(state, None)?, self.listed(state)?);
        if looked_up != listed {
            return Err(self.wrong(state, says("a look-up gives", looked_up)));
        } else if offers.is_empty() && !Rules::<G>::OUTCOMES && !self.rules.is_lone() {
            return Err(self.rules.stuck(state));
        } else if self.follows(&offers, listed) != listed {
            return Err(self.blame(state.clone()).unwrap_or_else(|error| error));
        }
        // Any order that every move lowers rules out a cycle, whether or not the facts are true.
        let order = |state: &G::State| (self.rules.layer(state), self.rules.index(state));
        let (here, untimed) =
            (order(state), listed.moves.is_none() && self.claims_an_end(listed.value));
        let doubts = offers.into_iter().map(|offer| {
            let sideways = !offer.ends && order(&self.rules.canonical(offer.to)) >= here;
            Doubts {
                rewards: offer.reward != 0,
                sideways,
                untimed: untimed && sideways && offer.claim.value == listed.value,
            }
        });
        Ok(doubts.fold(Doubts::default(), Doubts::and))
    }

    /// A wrong entry makes its parents look wrong too. This goes on to a child while putting that
    /// child right would clear the parent.
    fn blame(&self, mut state: G::State) -> Result<Error, Error> {
        let mut seen = HashSet::new();
        'descent: loop {
            seen.insert(state.clone());
            let (listed, offers) = (self.listed(&state)?, self.offers(&state, None)?);
            for offer in offers.iter().filter(|offer| !offer.ends) {
                let (child, its_own) =
                    (self.rules.canonical(offer.to.clone()), self.listed(&offer.to)?);
                let its_offers = self.offers(&child, None)?;
                let mended = self.follows(
                    &its_offers,
                    Claim { moves: listed.moves.or(its_own.moves), ..its_own },
                );
                if self.follows(&its_offers, its_own) != its_own
                    && !seen.contains(&child)
                    && self.follows(&self.offers(&state, Some((&child, mended)))?, listed) == listed
                {
                    state = child;
                    continue 'descent;
                }
            }
            let follows = self.follows(
                &offers,
                Claim { moves: listed.moves.or(Rules::<G>::OUTCOMES.then_some(0)), ..listed },
            );
            return Ok(self.wrong(
                &state,
                format!(
                    "the table says {}, and its moves give {}",
                    Self::told(listed),
                    Self::told(follows)
                ),
            ));
        }
    }

    /// Every child has an entry, so the table is whole if the roots have.
    fn roots(&self) -> Result<(), Error> {
        let mut roots = self.rules.roots().peekable();
        while roots.peek().is_some() {
            let round: Vec<_> = roots.by_ref().take(ROUND).collect();
            self.solution.workers().map(round.chunks(TASK), &|roots| {
                self.solution.monitor().poll()?;
                roots
                    .iter()
                    .filter(|root| self.rules.game.payoff(root).is_none())
                    .try_for_each(|root| self.listed(root).map(drop))
            })?;
        }
        Ok(())
    }

    /// Searches depth first along all moves, or else along the best moves that claim an end.
    fn refuse_cycles(&self, any_move: bool) -> Result<(), Error> {
        let onward = |state: &G::State| -> Result<Vec<G::State>, Error> {
            let listed = self.listed(state)?;
            let untimed = listed.moves.is_none() && self.claims_an_end(listed.value);
            let followed = |offer: &Offer<_>| {
                !offer.ends && (any_move || (untimed && offer.claim.value == listed.value))
            };
            Ok(self
                .offers(state, None)?
                .into_iter()
                .filter(followed)
                .map(|offer| self.rules.canonical(offer.to))
                .collect())
        };
        self.solution.monitor().begin("following best play", Some(self.solution.states_visited()));
        let mut is_on_path = HashMap::new();
        self.table.scan(&mut |root, _| {
            let mut path = vec![(
                None,
                Vec::from_iter(self.rules.game.payoff(root).is_none().then(|| root.clone())),
            )];
            while let Some((_, waiting)) = path.last_mut() {
                let Some(state) = waiting.pop() else {
                    is_on_path.extend(path.pop().and_then(|(state, _)| Some((state?, false))));
                    continue;
                };
                match is_on_path.get(&state) {
                    Some(true) => {
                        let why = if any_move {
                            "moves earn rewards"
                        } else {
                            "the table gives no distance"
                        };
                        let problem = format!(
                            "play can come back to it and {why}, so it shows no progress to an end"
                        );
                        return Err(self.wrong(&state, problem));
                    }
                    Some(false) => continue,
                    None if is_on_path.len() == is_on_path.capacity() => self
                        .solution
                        .monitor()
                        .reserve((3 * is_on_path.len() * size_of::<(G::State, bool)>()) as u64)?,
                    None => {}
                }
                is_on_path.insert(state.clone(), true);
                path.push((Some(state.clone()), onward(&state)?));
                if is_on_path.len().is_multiple_of(TASK) {
                    self.solution.monitor().worked(TASK as u64)?;
                }
            }
            Ok(())
        })
    }
}
