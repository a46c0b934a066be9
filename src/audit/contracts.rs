//! The contracts that can be tried at one state.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::{Game, Rules, Step};
use crate::value::Points;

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

    fn notation(&self) -> Kept {
        let name = self.name(self.state);
        require!(
            !name.trim().is_empty() && !name.contains(['\n', '\r']),
            "Notation",
            "Write a state on one line, and put a picture of it in `diagram`.",
            "its name, {name:?}, is empty or has several lines"
        );
        let parsed = self.rules.parse_state(&name);
        require!(
            parsed.as_ref() == Ok(self.state),
            "Notation",
            "Write every field of the state, and let `parse_state` read all that `state_name` writes.",
            "reading its name gives {parsed:?}, not {:?}",
            self.state
        );
        let mut targets = HashMap::new();
        for (mv, step) in &self.moves {
            let name = self.move_name(mv);
            require!(
                !name.is_empty() && !name.contains(char::is_whitespace),
                "Notation",
                "Write a move as one word.",
                "a move is named {name:?}"
            );
            let first = *targets.entry(name).or_insert(&step.state);
            require!(
                *first == step.state,
                "Notation",
                "Give each move of a state its own name.",
                "two moves to different states are both named {}",
                self.move_name(mv)
            );
        }
        Ok(())
    }

    fn symmetric(&self) -> Kept {
        const JOINS: &str =
            "`canonical` joins states that are not alike. Use only symmetries that every rule has.";
        let (rules, image) = (self.rules, self.rules.canonical(self.state.clone()));
        let again = rules.canonical(image.clone());
        require!(
            again == image,
            "Symmetric",
            "Take the least of all the state's images.",
            "its canonical form is {}, and that of that is {}",
            self.name(&image),
            self.name(&again)
        );
        let other = Subject::new(rules.game, &image);
        require!(
            other.payoff == self.payoff,
            "Symmetric",
            JOINS,
            "its payoff is {:?}, and that of its canonical form, {}, is {:?}",
            self.payoff,
            self.name(&image),
            other.payoff
        );
        require!(
            rules.layer(&image) == rules.layer(self.state),
            "Symmetric",
            "Give all states of a class the same layer.",
            "its canonical form, {}, is in another layer",
            self.name(&image)
        );
        let classes = |subject: &Subject<'_, G>| -> HashSet<_> {
            subject
                .steps()
                .map(|step| {
                    (rules.canonical(step.state.clone()), step.reward.points(), step.keeps_turn)
                })
                .collect()
        };
        require!(
            image == *self.state || classes(self) == classes(&other),
            "Symmetric",
            "Either `canonical` joins states that are not alike, or it misses some images: take the least of them all.",
            "its moves and those of its canonical form, {}, lead to different classes",
            self.name(&image)
        );
        Ok(())
    }

    fn layered(&self) -> Kept {
        let (rules, layer) = (self.rules, self.rules.layer(self.state));
        require!(
            layer < rules.layers(),
            "Layered",
            "Override `layers`: by default the start is in the highest.",
            "it is in layer {layer}, and `layers` is {}",
            rules.layers()
        );
        for (mv, Step { state, .. }) in &self.moves {
            let lower = rules.layer(state);
            require!(
                lower <= layer,
                "Layered",
                "Count something that is used up, such as empty squares.",
                "the move {} raises the layer from {layer} to {lower}",
                self.move_name(mv)
            );
            require!(
                layer - lower <= rules.reach() || rules.game.payoff(state).is_some(),
                "Layered",
                "Raise `reach`.",
                "the move {} descends {} layers, and `reach` is {}",
                self.move_name(mv),
                layer - lower,
                rules.reach()
            );
        }
        Ok(())
    }

    fn indexed(&self) -> Kept {
        let (rules, layer, index) =
            (self.rules, self.rules.layer(self.state), self.rules.index(self.state));
        let size = Rules::new(rules.game, false).size(layer);
        require!(
            index < size,
            "Indexed",
            "Raise `size`, or number each layer from 0.",
            "its index is {index}, and layer {layer} has the size {size}"
        );
        let found = rules.stored_state(layer, index);
        require!(
            found.as_ref() == Some(self.state),
            "Indexed",
            "Make `state` the inverse of `index`, and give no two states one index.",
            "its index, {index}, holds {}",
            found.map_or("a hole".into(), |found| self.name(&found))
        );
        require!(
            index < rules.size(layer) || !rules.is_canonical(self.state),
            "Indexed",
            "Raise `canonical_size`.",
            "it is canonical, and its index, {index}, is not below {}",
            rules.size(layer)
        );
        Ok(())
    }

    fn code(&self, state: &G::State) -> Vec<u64> {
        let mut code = vec![0; self.rules.words()];
        self.rules.encode(state, &mut code);
        code
    }

    fn encoded(&self) -> Kept {
        let (code, bits) = (self.code(self.state), self.rules.bits());
        require!(
            code[code.len() - 1].leading_zeros() >= bits.next_multiple_of(64) - bits,
            "Encoded",
            "Raise `bits`.",
            "its code, {code:#x?}, has more than {bits} bits"
        );
        let decoded = self.rules.decode(&code);
        require!(
            decoded == *self.state,
            "Encoded",
            "Encode every field, each in bits of its own, and make `decode` the inverse.",
            "its code decodes to {decoded:?}, not {:?}",
            self.state
        );
        Ok(())
    }

    fn unmoves(&self) -> Kept {
        let (rules, layer) = (self.rules, self.rules.layer(self.state));
        let back =
            |step: &Step<G>, state: &G::State| Step::<G> { state: state.clone(), ..step.clone() };
        for (mv, step) in self.moves.iter().filter(|(_, step)| rules.layer(&step.state) == layer) {
            require!(
                rules.unmoves(&step.state).contains(&back(step, self.state)),
                "Unmoves",
                "List every move into a state, with its reward and turn.",
                "no unmove of {} takes back the move {}",
                self.name(&step.state),
                self.move_name(mv)
            );
        }
        for unmove in
            rules.unmoves(self.state).iter().filter(|unmove| rules.layer(&unmove.state) == layer)
        {
            if Rules::<G>::INDEXED {
                let index = rules.index(&unmove.state);
                require!(
                    index < Rules::new(rules.game, false).size(layer),
                    "Unmoves",
                    "Leave out states that are no part of the game.",
                    "an unmove leads to {:?}, which is outside the index",
                    unmove.state
                );
                if rules.stored_state(layer, index).is_none() {
                    continue;
                }
            }
            let origin = Subject::new(rules.game, &unmove.state);
            require!(
                origin.payoff.is_some()
                    || origin.steps().any(|step| *step == back(unmove, self.state)),
                "Unmoves",
                "List only legal moves, each with its own reward and turn.",
                "an unmove leads to {}, which has no such move",
                self.name(&unmove.state)
            );
        }
        Ok(())
    }

    fn heaps(&self) -> Kept {
        let sorted = |mut heaps: Vec<u64>| {
            heaps.sort_unstable();
            heaps
        };
        let (heaps, mut allowed) = (self.rules.heaps(self.state), HashSet::new());
        for (place, removal) in (0..heaps.len()).flat_map(|place| {
            self.rules.removals().into_iter().map(move |removal| (place, removal))
        }) {
            let Some(rest) = heaps[place].checked_sub(removal.take) else { continue };
            let unbroken = removal.leaves(u8::from(rest > 0)).then_some(0);
            // One split more than there are moves is enough to show that some are missing.
            let splits =
                (1..=rest / 2).take(if removal.leaves(2) { self.moves.len() + 1 } else { 0 });
            for small in unbroken.into_iter().chain(splits) {
                let parts =
                    Vec::from_iter([small, rest - small].into_iter().filter(|&part| part > 0));
                allowed.insert(sorted([&heaps[..place], &parts, &heaps[place + 1..]].concat()));
            }
        }
        let made: HashSet<_> =
            self.steps().map(|step| sorted(self.rules.heaps(&step.state))).collect();
        let stray = allowed.symmetric_difference(&made).min();
        require!(
            stray.is_none(),
            "Heaps",
            "Let `removals` allow just the moves that `moves` lists.",
            "its moves and the removals disagree on whether it leads to the heaps {:?}",
            stray.unwrap_or(&heaps)
        );
        let is_normal = self.payoff.is_none_or(|payoff| payoff.points() < 0)
            && self.steps().all(|step| !step.keeps_turn);
        require!(
            is_normal,
            "Heaps",
            "State `Heaps` only where turns alternate and whoever cannot move loses.",
            "it has an extra turn, or ends in other than a loss"
        );
        Ok(())
    }

    /// The game's candidates, of an unfinished state.
    pub fn candidate_moves(&self) -> Vec<G::Move> {
        let mut candidates = Vec::new();
        if self.payoff.is_none() {
            self.rules.push_candidates(self.state, &mut candidates);
        }
        candidates.into_iter().map(|(mv, _)| mv).collect()
    }

    fn candidates(&self) -> Kept {
        let candidates = self.candidate_moves();
        require!(
            !candidates.is_empty() || self.moves.is_empty(),
            "Ordered",
            "Keep at least one move, even where all lose.",
            "it has moves, and no candidate"
        );
        for mv in candidates {
            let step = self.rules.play(self.state, &mv);
            require!(
                self.steps().any(|legal| *legal == step),
                "Ordered",
                "Take candidates from the legal moves.",
                "the candidate {mv:?} is not legal"
            );
        }
        Ok(())
    }
}
