//! The library's values and errors, as Python gets them.

use perfect_play::{AnyPayoff, Error, Expected};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors;
use crate::game::Native;
use crate::source::Source;
use crate::watch::{Place, lock};

/// The middle of the bounds, without the noise in its last digits where they allow: 0.5, and not 0.4999999999999999.
fn plainest(value: Expected) -> f64 {
    let rounded = format!("{:.13e}", value.get()).parse().ok();
    let mut plain = [Some(0.0), rounded].into_iter().flatten();
    plain.find(|number| value.bounds().contains(number)).unwrap_or(value.get())
}

impl<R: Source, P> Native<R, P> {
    pub fn value(&self, py: Python<'_>, payoff: AnyPayoff) -> PyResult<Py<PyAny>> {
        match payoff {
            AnyPayoff::Outcome(outcome) => {
                Ok(self.source.context().outcomes[outcome as usize].clone_ref(py))
            }
            AnyPayoff::Score(units) => self.format.scale.value(units).into_py_any(py),
            AnyPayoff::Expected(value) => plainest(value).into_py_any(py),
            AnyPayoff::NegativeInfinity => f64::NEG_INFINITY.into_py_any(py),
            AnyPayoff::Infinity => f64::INFINITY.into_py_any(py),
            _ => unreachable!("a Python game is solved for no other kind of payoff"),
        }
    }

    /// Between which the true value lies, if it is a sum of at most so many `terms`.
    pub fn value_bounds(
        &self,
        py: Python<'_>,
        payoff: AnyPayoff,
        terms: u64,
    ) -> PyResult<(Py<PyAny>, Py<PyAny>)> {
        let [lower, upper] = match payoff {
            AnyPayoff::Score(units) => {
                self.format.scale.bounds(units, terms).map(|end| end.into_py_any(py))
            }
            AnyPayoff::Expected(value) => {
                <[_; 2]>::from(value.bounds().into_inner()).map(|end| end.into_py_any(py))
            }
            _ => [payoff; 2].map(|end| self.value(py, end)),
        };
        Ok((lower?, upper?))
    }

    /// Does some work of the library's, within the limits.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        place: Place,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        match self.source.context().watch.run(py, place, work) {
            (Some(Ok(answer)), None) => Ok(answer),
            (result, raised) => Err(self
                .exception(py, result.and_then(Result::err), raised)
                .unwrap_or_else(|error| error)),
        }
    }

    fn exception(
        &self,
        py: Python<'_>,
        error: Option<Error>,
        raised: Option<PyErr>,
    ) -> PyResult<PyErr> {
        let context = self.source.context();
        let proven = if let Some(Error::Stopped { proven, .. }) = error { proven } else { None };
        let exception = match (raised, error) {
            (Some(raised), _) => raised,
            (_, Some(Error::Overflow { .. }))
                if let Some(restart) = lock(&context.widening).for_overflow() =>
            {
                restart
            }
            (_, Some(error)) => {
                let timed = error.states::<(R::State, u32)>().map(|(state, _)| state);
                let states = error.states().chain(timed).map(|state| self.source.object(py, state));
                let (states, met) = (states.collect::<PyResult<_>>()?, context.watch.states());
                errors::convert(py, error, states, met)
            }
            (None, None) => unreachable!("work that gives no answer has failed"),
        };
        if let Some(proven) = proven.filter(|_| exception.is_instance_of::<errors::LimitError>(py))
        {
            let [least, greatest] = [proven.least(), proven.greatest()].map(|entry| entry?.value);
            let bounds = |end| self.value_bounds(py, end, context.watch.states().max(1 << 19));
            exception
                .value(py)
                .setattr("at_least", least.map(bounds).transpose()?.map(|both| both.0))?;
            exception
                .value(py)
                .setattr("at_most", greatest.map(bounds).transpose()?.map(|both| both.1))?;
        }
        Ok(exception)
    }
}
