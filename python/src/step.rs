//! The result of a move.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

/// What a move does, where it earns a reward or keeps the turn.
///
/// `state` is where it leads, and `reward` what it earns for the player who makes it.
/// With `keeps_turn`, that player moves again.
#[pyclass(frozen, generic, module = "perfect_play")]
pub struct Step {
    #[pyo3(get)]
    pub state: Py<PyAny>,
    pub reward: Option<Py<PyAny>>,
    #[pyo3(get)]
    pub keeps_turn: bool,
}

#[pymethods]
impl Step {
    #[new]
    #[pyo3(signature = (state, reward = None, keeps_turn = false), text_signature = "(state, reward=0, keeps_turn=False)")]
    fn new(
        state: Py<PyAny>,
        #[pyo3(from_py_with = given)] reward: Option<Py<PyAny>>,
        #[pyo3(from_py_with = is_truthy)] keeps_turn: bool,
    ) -> Self {
        Self { state, reward, keeps_turn }
    }

    #[getter]
    fn reward(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        self.reward.as_ref().map_or_else(|| 0.into_py_any(py), |reward| Ok(reward.clone_ref(py)))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (&self.state, self.reward(py)?, self.keeps_turn).into_pyobject(py)
    }

    fn __eq__(&self, other: &Self, py: Python<'_>) -> PyResult<bool> {
        self.__getnewargs__(py)?.eq(other.__getnewargs__(py)?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (state, reward) = (self.state.bind(py).repr()?, self.reward(py)?.bind(py).repr()?);
        let keeps_turn = if self.keeps_turn { "True" } else { "False" };
        Ok(format!("Step({state}, reward={reward}, keeps_turn={keeps_turn})"))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.state)?;
        visit.call(&self.reward)
    }
}

/// Python's `None` is kept as it is, so that a forgotten reward is refused and not taken for 0.
fn given(value: &Bound<'_, PyAny>) -> PyResult<Option<Py<PyAny>>> {
    Ok(Some(value.clone().unbind()))
}

fn is_truthy(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    value.is_truthy()
}
