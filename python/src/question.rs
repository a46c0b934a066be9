//! What Python asks, as the library's game and request.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use perfect_play::{Error, Game, Horizon, Need, Request, Side};
use pyo3::prelude::*;

use crate::codes::Codes;
use crate::game::{Native, Payoffs};
use crate::source::Source;
use crate::watch::lock;

/// From the attributes of `perfect_play._settings.Question`.
#[derive(FromPyObject)]
pub struct Question<'py> {
    start: Bound<'py, PyAny>,
    roots: Vec<Bound<'py, PyAny>>,
    position: Bound<'py, PyAny>,
    step: u32,
    pub is_whole: bool,
    pub outcome_only: bool,
    symmetry: bool,
    check: bool,
    discount: Option<f64>,
    horizon: Option<u32>,
    /// Whether the side that must end the game is the first.
    pub must_end: Option<bool>,
    threads: usize,
    max_states: Option<u64>,
    max_memory: Option<u64>,
    pub engine: Option<String>,
    checkpoint: Option<PathBuf>,
    fingerprint: Option<String>,
    is_listed: bool,
    reads_names: bool,
    side_names: Option<[String; 2]>,
    pub members: Option<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub struct Variant {
    pub discount: Option<f64>,
    pub horizon: Option<u32>,
    symmetry: bool,
    must_end: Option<bool>,
}

impl Variant {
    /// Adds the settings that decide which table a request gives.
    pub fn apply<G: Game>(self, request: Request<G>) -> Request<G> {
        let request = request.symmetry(self.symmetry);
        let side = self.must_end.map(|is_first| if is_first { Side::First } else { Side::Second });
        side.into_iter().fold(request, Request::must_end)
    }
}

/// A game with or without a horizon or a discount.
pub trait Posed:
    Game<Move = <Self::Source as Source>::Move, Payoff: Payoffs<Self::Source>>
{
    type Source: Source;

    fn of(game: Native<Self::Source, Self::Payoff>, variant: Variant) -> Result<Self, Error>;
    /// A state, after so many steps have begun.
    fn at(state: <Self::Source as Source>::State, steps: u32) -> Self::State;
    fn split(state: &Self::State) -> (&<Self::Source as Source>::State, u32);
}

impl<R: Source, P: Payoffs<R>> Posed for Native<R, P> {
    type Source = R;

    fn of(game: Self, _: Variant) -> Result<Self, Error> {
        Ok(game)
    }

    fn at(state: R::State, _: u32) -> R::State {
        state
    }

    fn split(state: &R::State) -> (&R::State, u32) {
        (state, 0)
    }
}

impl<R: Source, P: Payoffs<R>> Posed for Horizon<Native<R, P>> {
    type Source = R;

    fn of(game: Native<R, P>, variant: Variant) -> Result<Self, Error> {
        P::timed(game, variant.discount, variant.horizon)
    }

    fn at(state: R::State, steps: u32) -> Self::State {
        (state, steps)
    }

    fn split((state, steps): &Self::State) -> (&R::State, u32) {
        (state, *steps)
    }
}

pub struct Problem<G: Posed> {
    pub game: Native<G::Source, G::Payoff>,
    pub variant: Variant,
    pub request: Request<G>,
}

impl<G: Posed> Clone for Problem<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), variant: self.variant, request: self.request.clone() }
    }
}

impl<'py> Question<'py> {
    pub fn py(&self) -> Python<'py> {
        self.start.py()
    }

    pub fn is_timed(&self) -> bool {
        self.discount.is_some() || self.horizon.is_some()
    }

    pub fn pose<G: Posed>(&self, source: G::Source) -> PyResult<Problem<G>> {
        let context = Arc::clone(source.context());
        let (format, tolerance) = {
            let widening = lock(&context.widening);
            (widening.format, widening.tolerance)
        };
        let game = Native {
            start: source.state_of(&self.start)?,
            roots: self.roots.iter().map(|root| source.state_of(root)).collect::<PyResult<_>>()?,
            source,
            format,
            tolerance,
            ignores_scores: false,
            // Bounds speak of the game's own values, and only a search has a use for them.
            has_bounds: context.stated.has_bounds && self.must_end.is_none() && !self.is_whole,
            has_sums: !self.is_whole,
            reads_names: self.reads_names,
            side_names: self.side_names.clone(),
            codes: self
                .fingerprint
                .clone()
                .map(|fingerprint| Arc::new(Codes::new(fingerprint, self.is_listed))),
            payoff: PhantomData,
        };
        // The time limit is the watch's, since it holds for each later question anew.
        let request = Request::new(if self.is_whole { Need::Table } else { Need::Line })
            .at(G::at(game.source.state_of(&self.position)?, self.step))
            .outcome_only(self.outcome_only)
            .trust_facts(!self.check)
            .threads(self.threads)
            .max_states(self.max_states.unwrap_or(u64::MAX))
            .max_memory(self.max_memory.unwrap_or(u64::MAX))
            .decimals(format.scale.decimals())
            .cancelled_by(&context.watch.cancel)
            .on_progress(move |progress| context.watch.observe(Some(progress)));
        let Self { discount, horizon, symmetry, must_end, .. } = *self;
        let variant = Variant { discount, horizon, symmetry, must_end };
        let request = self.checkpoint.iter().fold(variant.apply(request), Request::checkpoint);
        Ok(Problem { game, variant, request: G::Payoff::with_tolerance(request, tolerance) })
    }
}
