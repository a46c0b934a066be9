//! The three types that a Python game's payoffs are read as.

use perfect_play::{Bounds, Error, Expected, Facts, Game, Horizon, Outcome, Request};
use pyo3::prelude::*;

use crate::game::{Native, Payoffs};
use crate::numbers::{Number, Value};
use crate::scale::Scale;
use crate::source::Source;

impl<R: Source> Payoffs<R> for Outcome {
    const FACTS: Facts<Native<R, Self>> = Native::COMMON_FACTS.bounded().partizan().decomposable();
    const IS_OUTCOME: bool = true;

    #[inline(always)]
    fn of_outcome(outcome: Outcome) -> Self {
        outcome
    }

    #[inline(always)]
    fn of_score(_: Number, _: Scale, _: f64) -> PyResult<Option<Self>> {
        Ok(None)
    }

    fn into_reward(self) {}

    #[inline(always)]
    fn bounds([least, greatest]: [Option<Value>; 2], _: Scale) -> Bounds<Self> {
        let or =
            |bound, widest| if let Some(Value::Outcome(bound)) = bound { bound } else { widest };
        Bounds::between(or(least, Self::Loss), or(greatest, Self::Win))
    }
}

impl<R: Source> Payoffs<R> for i64 {
    const FACTS: Facts<Native<R, Self>> = Native::COMMON_FACTS.bounded();

    fn of_outcome(outcome: Outcome) -> Self {
        outcome as Self - 1
    }

    #[inline(always)]
    fn of_score(score: Number, scale: Scale, tolerance: f64) -> PyResult<Option<Self>> {
        Ok(scale.units(score, tolerance))
    }

    #[inline(always)]
    fn into_reward(self) -> Self {
        self
    }

    #[inline(always)]
    fn bounds([least, greatest]: [Option<Value>; 2], scale: Scale) -> Bounds<Self> {
        let or = |bound, side, widest| match bound {
            Some(Value::Number(bound)) if !bound.float().is_nan() => scale.bound(bound, side),
            _ => widest,
        };
        Bounds::between(or(least, -1.0, Self::MIN), or(greatest, 1.0, Self::MAX))
    }
}

impl<R: Source> Payoffs<R> for Expected {
    const FACTS: Facts<Native<R, Self>> = match R::IS_NUMBERED {
        true => Native::COMMON_FACTS
            .within_turn(|game: &Native<R, Self>, state| game.source.row(state).is_none()),
        false => Native::COMMON_FACTS,
    };

    fn of_outcome(outcome: Outcome) -> Self {
        Self::new(f64::from(outcome as u8) - 1.0)
    }

    #[inline(always)]
    fn of_score(score: Number, _: Scale, _: f64) -> PyResult<Option<Self>> {
        score.exact_float("with chance or a discount").map(|score| Some(Self::new(score)))
    }

    #[inline(always)]
    fn into_reward(self) -> Self {
        self
    }

    fn with_tolerance<G: Game<Payoff = Self>>(request: Request<G>, tolerance: f64) -> Request<G> {
        request.tolerance(tolerance)
    }

    fn exact<G: Game<Payoff = Self>>(
        request: Request<G>,
        game: G,
    ) -> Result<Option<String>, Error> {
        request.exact(game)
    }

    fn timed(
        game: Native<R, Self>,
        discount: Option<f64>,
        horizon: Option<u32>,
    ) -> Result<Horizon<Native<R, Self>>, Error> {
        let game = Horizon::discounted(game, discount.unwrap_or(1.0))?;
        Ok(horizon.into_iter().fold(game, Horizon::ending_after))
    }
}
