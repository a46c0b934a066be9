//! Trying contracts at one state, and those of `Game` itself.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::{Game, Rules, Step};

/// A broken contract, without its place. Its cure tells it from other kinds.
pub(super) struct Breach {
    pub fact: &'static str,
    pub problem: String,
    pub cure: &'static str,
}

pub(super) type Kept = Result<(), Breach>;

/// Returns a breach of the contract of `$fact` unless `$holds`.
macro_rules! require {
    ($holds:expr, $fact:literal, $cure:expr, $($problem:tt)+) => {
        if !$holds {
            return Err(Breach { fact: $fact, problem: format!($($problem)+), cure: $cure });
        }
    };
}
pub(super) use require;

/// Runs the user's code, and gives the message if it panics.
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        text.unwrap_or("no message").to_owned()
    })
}

/// Tries a contract, of which a panic is a breach too.
pub(super) fn attempt(fact: &'static str, contract: &mut dyn FnMut() -> Kept) -> Option<Breach> {
    let cure = "Every method must accept every state of the game, and every legal move.";
    guarded(contract)
        .unwrap_or_else(|message| {
            Err(Breach { fact, problem: format!("a method panics: {message}"), cure })
        })
        .err()
}

pub(super) fn hash(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A state with all that the rules say of it. Its `rules` use symmetry.
pub(super) struct Subject<'a, G: Game> {
    pub rules: Rules<'a, G>,
    pub state: &'a G::State,
    pub payoff: Option<G::Payoff>,
    pub moves: Vec<(G::Move, Step<G>)>,
}

impl<'a, G: Game> Subject<'a, G> {
    pub fn new(game: &'a G, state: &'a G::State) -> Self {
        let rules = Rules::new(game, true);
        let moves = rules
            .legal_moves(state)
            .map(|mv| (rules.play(state, &mv), mv))
            .map(|(step, mv)| (mv, step))
            .collect();
        Self { rules, state, payoff: game.payoff(state), moves }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step<G>> {
        self.moves.iter().map(|(_, step)| step)
    }

    pub fn name(&self, state: &G::State) -> String {
        self.rules.state_name(state)
    }

    pub fn move_name(&self, mv: &G::Move) -> String {
        self.rules.move_name(self.state, mv)
    }

    /// The first broken contract of each fact.
    pub fn breaches(&self) -> Vec<Breach> {
        let mut breaches = Vec::from_iter(attempt("Game", &mut || self.game()));
        // Constant conditions spare a game the compiling of contracts that it does not have.
        macro_rules! if_stated {
            ($($fact:literal $field:ident $contract:ident),*) => {$(
                if const { G::FACTS.$field.is_some() } {
                    breaches.extend(attempt($fact, &mut || self.$contract()));
                }
            )*};
        }
        if_stated!("Notation" notation notation, "Symmetric" canonical symmetric, "Layered" layers layered);
        if_stated!("Indexed" index indexed, "Encoded" code encoded, "Unmoves" unmoves unmoves);
        if_stated!("Heaps" heaps heaps, "Ordered" candidates candidates);
        breaches
    }

    /// How another state behaves differently, if it does.
    fn difference(&self, other: &Subject<'_, G>) -> Option<String> {
        if self.payoff != other.payoff {
            Some(format!("the payoffs are {:?} and {:?}", self.payoff, other.payoff))
        } else if self.moves.len() != other.moves.len() {
            Some(format!("there are {} moves and {}", self.moves.len(), other.moves.len()))
        } else {
            let (_, ((_, ours), (_, theirs))) =
                (0..).zip(self.moves.iter().zip(&other.moves)).find(|(_, (a, b))| a.1 != b.1)?;
            Some(format!("one move gives {ours:?} and {theirs:?}"))
        }
    }

    fn game(&self) -> Kept {
        let copy = self.state.clone();
        require!(
            copy == *self.state && hash(&copy) == hash(self.state),
            "Game",
            "Derive `Clone`, `Eq` and `Hash` for the state.",
            "a clone of the state differs from it, or in its hash"
        );
        let difference = self.difference(&Subject::new(self.rules.game, &copy));
        require!(
            difference.is_none(),
            "Game",
            "Keep randomness, counters and the order of a `HashMap` or `HashSet` out of the rules.",
            "asked twice, {}",
            difference.unwrap_or_default()
        );
        require!(
            self.payoff.is_some()
                || !self.moves.is_empty()
                || Rules::<G>::OUTCOMES
                || self.rules.is_lone(),
            "Game",
            "Return a final score from `payoff`, or add a move that passes.",
            "it has no move and no payoff"
        );
        require!(
            self.rules.final_worth(self.state).is_ok(),
            "Game",
            "Use a wider payoff type, or a smaller score.",
            "its payoff is the least integer, which cannot be negated"
        );
        Ok(())
    }

    /// `other` is equal to this state.
    pub fn twin(&self, other: &G::State) -> Kept {
        require!(
            hash(self.state) == hash(other),
            "Game",
            "Let `Hash` use only the fields that `Eq` compares.",
            "{:?} and {other:?} are equal, and their hashes differ",
            self.state
        );
        let difference = self.difference(&Subject::new(self.rules.game, other));
        require!(
            difference.is_none(),
            "Game",
            "Let `Eq` and `Hash` use every field that the rules read, whose turn it is among them.",
            "{:?} and {other:?} are equal, but {}",
            self.state,
            difference.unwrap_or_default()
        );
        require!(
            self.code(self.state) == self.code(other),
            "Encoded",
            "Encode only the fields that `Eq` compares.",
            "{:?} and {other:?} are equal, and their codes differ",
            self.state
        );
        Ok(())
    }
}
