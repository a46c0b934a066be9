//! A game that exists only at run time.

use std::fmt;

use crate::game::facts::FactSet;
use crate::game::{
    AnyState, Bounded, Encoded, Facts, Game, Layered, Notation, Ordered, Players, Step, Symmetric,
};
use crate::value::{Bounds, Payoff};

/// Rules that are not known when the program is compiled, such as those of a script or a plug-in. [`Dynamic`] makes a [`Game`] of them.
///
/// A state is an [`AnyState`], and a move is its place among the state's moves. The first four methods are those of [`Game`].
/// The others state facts, with the contracts of the traits that they name: each gives `None` for every state, or for none.
///
/// ```
/// use perfect_play::{AnyState, DynGame, Dynamic, Outcome, Step};
///
/// /// A subtraction game, whose heap and steps might have been read from a file.
/// struct Subtraction(u32, Vec<u32>);
///
/// fn heap(state: &AnyState) -> u32 {
///     *state.downcast_ref().unwrap()
/// }
///
/// impl DynGame<Outcome> for Subtraction {
///     fn start(&self) -> AnyState {
///         AnyState::new(self.0)
///     }
///     fn payoff(&self, _: &AnyState) -> Option<Outcome> {
///         None
///     }
///     fn moves(&self, state: &AnyState) -> usize {
///         self.1.partition_point(|&step| step <= heap(state))
///     }
///     fn play(&self, state: &AnyState, place: usize) -> Step<Dynamic<Outcome>> {
///         Step::to(AnyState::new(heap(state) - self.1[place]))
///     }
/// }
///
/// let game = Dynamic::new(Box::new(Subtraction(14, vec![1, 3, 4])));
/// assert_eq!(perfect_play::solve(game)?.value(), Some(Outcome::Loss));
/// # Ok::<(), perfect_play::Error>(())
/// ```
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait DynGame<P: Payoff>: Send + Sync {
    /// As [`Game::start`].
    fn start(&self) -> AnyState;
    /// As [`Game::payoff`].
    fn payoff(&self, state: &AnyState) -> Option<P>;
    /// How many moves an unfinished state has.
    fn moves(&self, state: &AnyState) -> usize;
    /// Makes the move in this place, from 0.
    fn play(&self, state: &AnyState, place: usize) -> Step<Dynamic<P>>;

    /// As [`Game::players`].
    fn players(&self) -> Players {
        Players::Two
    }
    /// As [`Game::is_chance`].
    fn is_chance(&self, state: &AnyState) -> bool {
        false
    }
    /// As [`Game::odds`].
    fn odds(&self, state: &AnyState, place: usize) -> f64 {
        1.0
    }
    /// As [`Notation::state_name`]. By default it is the state's `Debug` form.
    fn state_name(&self, state: &AnyState) -> String {
        format!("{state:?}")
    }
    /// As [`Notation::parse_state`]. A game that reads no name gives `None`.
    fn parse_state(&self, text: &str) -> Option<Result<AnyState, String>> {
        None
    }
    /// As [`Notation::move_name`]. By default it is the place.
    fn move_name(&self, state: &AnyState, place: usize) -> String {
        place.to_string()
    }
    /// As [`Symmetric::canonical`].
    fn canonical(&self, state: &AnyState) -> Option<AnyState> {
        None
    }
    /// As [`Layered::layer`], with a [reach](Layered::reach) of any number of layers.
    fn layer(&self, state: &AnyState) -> Option<usize> {
        None
    }
    /// As [`Bounded::bounds`].
    fn bounds(&self, state: &AnyState) -> Option<Bounds<P>> {
        None
    }
    /// As [`Ordered::candidates`].
    fn candidates(&self, state: &AnyState) -> Option<Vec<(usize, i32)>> {
        None
    }
    /// As [`Encoded::bits`]. A game that gives a number also overrides the next two.
    fn bits(&self) -> Option<u32> {
        None
    }
    /// As [`Encoded::encode`].
    fn encode(&self, state: &AnyState, code: &mut [u64]) {}
    /// As [`Encoded::decode`].
    fn decode(&self, code: &[u64]) -> AnyState {
        self.start()
    }
    /// As for [`Facts::identified`].
    fn identity(&self) -> Option<String> {
        None
    }
}

/// A [`DynGame`] as a [`Game`], for every engine and tool. The planner goes by the facts that it states at its start.
pub struct Dynamic<P: Payoff> {
    rules: Box<dyn DynGame<P>>,
    facts: FactSet,
}

impl<P: Payoff> Dynamic<P> {
    /// Asks the rules which facts they state.
    pub fn new(rules: Box<dyn DynGame<P>>) -> Self {
        let start = rules.start();
        let is_unfinished = rules.payoff(&start).is_none();
        let facts = FactSet {
            notation: rules.parse_state(&rules.state_name(&start)).is_some(),
            symmetric: rules.canonical(&start).is_some(),
            layered: rules.layer(&start).is_some(),
            bounded: is_unfinished && rules.bounds(&start).is_some(),
            ordered: is_unfinished && rules.candidates(&start).is_some(),
            encoded: rules.bits().is_some(),
            identified: rules.identity().is_some(),
            ..Self::FACTS.stated()
        };
        Self { rules, facts }
    }
}

impl<P: Payoff> Game for Dynamic<P> {
    type State = AnyState;
    type Move = usize;
    type Payoff = P;

    const FACTS: Facts<Self> = Facts {
        narrowed: Some(|game| game.facts),
        identity: Some(|game, f| f.write_str(&game.rules.identity().unwrap_or_default())),
        ..Facts::new().notation().symmetric().layered().bounded().ordered().encoded()
    };

    fn start(&self) -> AnyState {
        self.rules.start()
    }
    fn payoff(&self, state: &AnyState) -> Option<P> {
        self.rules.payoff(state)
    }
    fn moves(&self, state: &AnyState) -> impl IntoIterator<Item = usize> {
        0..self.rules.moves(state)
    }
    fn play(&self, state: &AnyState, &place: &usize) -> Step<Self> {
        self.rules.play(state, place)
    }
    fn is_chance(&self, state: &AnyState) -> bool {
        self.rules.is_chance(state)
    }
    fn odds(&self, state: &AnyState, &place: &usize) -> f64 {
        self.rules.odds(state, place)
    }
    fn players(&self) -> Players {
        self.rules.players()
    }
}

impl<P: Payoff> Notation for Dynamic<P> {
    fn state_name(&self, state: &AnyState) -> String {
        self.rules.state_name(state)
    }
    fn parse_state(&self, text: &str) -> Result<AnyState, String> {
        self.rules.parse_state(text).unwrap_or_else(|| Err("the game reads no positions".into()))
    }
    fn move_name(&self, state: &AnyState, &place: &usize) -> String {
        self.rules.move_name(state, place)
    }
}

impl<P: Payoff> Symmetric for Dynamic<P> {
    fn canonical(&self, state: &AnyState) -> AnyState {
        self.rules.canonical(state).unwrap_or_else(|| state.clone())
    }
}

impl<P: Payoff> Layered for Dynamic<P> {
    fn layer(&self, state: &AnyState) -> usize {
        self.rules.layer(state).unwrap_or(0)
    }
    fn reach(&self) -> usize {
        if self.facts.layered { usize::MAX } else { 0 }
    }
}

impl<P: Payoff> Bounded for Dynamic<P> {
    fn bounds(&self, state: &AnyState) -> Bounds<P> {
        self.rules.bounds(state).unwrap_or(Bounds::ANY)
    }
}

impl<P: Payoff> Ordered for Dynamic<P> {
    fn candidates(&self, state: &AnyState) -> impl IntoIterator<Item = (usize, i32)> {
        self.rules
            .candidates(state)
            .unwrap_or_else(|| (0..self.rules.moves(state)).map(|place| (place, 0)).collect())
    }
}

impl<P: Payoff> Encoded for Dynamic<P> {
    fn bits(&self) -> u32 {
        self.rules.bits().unwrap_or(1)
    }
    fn encode(&self, state: &AnyState, code: &mut [u64]) {
        self.rules.encode(state, code);
    }
    fn decode(&self, code: &[u64]) -> AnyState {
        self.rules.decode(code)
    }
}

impl<P: Payoff> fmt::Debug for Dynamic<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dynamic").field(&self.facts).finish()
    }
}
