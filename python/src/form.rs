//! The library's canonical form, as a Python class. `_native.pyi` documents it.

use std::cmp::Ordering;

use perfect_play::{Dyadic, Error};
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::errors;

/// The value of a partizan game, from its text in CGSuite's notation or from a number.
#[derive(Clone)]
#[pyclass(frozen, module = "perfect_play")]
pub struct CanonicalForm(pub perfect_play::CanonicalForm);

/// A form, or a number.
struct Operand(perfect_play::CanonicalForm);

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(form) = object.cast::<CanonicalForm>() {
            return Ok(Self(form.get().0.clone()));
        }
        let Some(ratio) = object.getattr_opt("as_integer_ratio")? else {
            return Err(PyTypeError::new_err(format!(
                "{:?} is neither a CanonicalForm nor a number",
                &*object
            )));
        };
        let (numerator, denominator) = ratio.call0()?.extract()?;
        let number = Dyadic::new(numerator, denominator);
        let refusal = || {
            PyValueError::new_err(
                "a number must be below 2^62, with a power of two as its denominator",
            )
        };
        number.map(|number| Self(number.into())).ok_or_else(refusal)
    }
}

fn fraction(py: Python<'_>, number: Dyadic) -> PyResult<Bound<'_, PyAny>> {
    py.import("fractions")?.getattr("Fraction")?.call1((number.numerator(), number.denominator()))
}

/// Does work that may take seconds.
fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(work).map_err(|error| errors::convert(py, error, Vec::new(), 0))
}

type Corner<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

#[pymethods]
impl CanonicalForm {
    #[new]
    fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Ok(text) = value.extract::<String>() else {
            return value.extract().map(|Operand(form)| Self(form));
        };
        detached(value.py(), || text.parse()).map(Self)
    }

    #[staticmethod]
    fn from_options(py: Python<'_>, left: Vec<Operand>, right: Vec<Operand>) -> PyResult<Self> {
        let [left, right] =
            [left, right].map(|side| Vec::from_iter(side.into_iter().map(|it| it.0)));
        detached(py, || perfect_play::CanonicalForm::from_options(&left, &right)).map(Self)
    }

    #[getter]
    fn options(&self) -> (Vec<Self>, Vec<Self>) {
        self.0.options().map(|side| side.into_iter().map(Self).collect()).into()
    }

    #[getter]
    fn outcome(&self) -> String {
        self.0.outcome().to_string()
    }

    #[getter]
    fn number<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.number().map(|number| fraction(py, number)).transpose()
    }

    #[getter]
    fn stops<'py>(&self, py: Python<'py>) -> PyResult<Corner<'py>> {
        let [left, right] = self.0.stops();
        Ok((fraction(py, left)?, fraction(py, right)?))
    }

    #[getter]
    fn temperature<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        fraction(py, detached(py, || self.0.thermograph())?.temperature)
    }

    #[getter]
    fn mean<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        fraction(py, detached(py, || self.0.thermograph())?.mean)
    }

    #[getter]
    fn thermograph<'py>(&self, py: Python<'py>) -> PyResult<(Vec<Corner<'py>>, Vec<Corner<'py>>)> {
        let corner = |(at, stop)| Ok((fraction(py, at)?, fraction(py, stop)?));
        let walls = detached(py, || self.0.thermograph())?.walls;
        let [left, right] = walls.map(|wall| wall.into_iter().map(corner).collect::<PyResult<_>>());
        Ok((left?, right?))
    }

    #[pyo3(signature = (path = None))]
    fn plot<'py>(
        &self,
        py: Python<'py>,
        path: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut svg = Vec::new();
        detached(py, || self.0.plot("A partizan game", &mut svg))?;
        py.import("perfect_play._display")?.getattr("plotted")?.call1((svg, path))
    }

    fn __add__(&self, py: Python<'_>, other: Operand) -> PyResult<Self> {
        detached(py, || self.0.checked_add(&other.0)).map(Self)
    }

    fn __radd__(&self, py: Python<'_>, other: Operand) -> PyResult<Self> {
        self.__add__(py, other)
    }

    fn __sub__(&self, py: Python<'_>, other: Operand) -> PyResult<Self> {
        self.__add__(py, Operand(-other.0))
    }

    fn __rsub__(&self, py: Python<'_>, other: Operand) -> PyResult<Self> {
        self.__neg__().__add__(py, other)
    }

    fn __neg__(&self) -> Self {
        Self(-&self.0)
    }

    fn __richcmp__(&self, py: Python<'_>, other: Operand, operator: CompareOp) -> PyResult<bool> {
        let order = match operator {
            CompareOp::Eq | CompareOp::Ne => (self.0 == other.0).then_some(Ordering::Equal),
            _ => detached(py, || self.0.checked_cmp(&other.0))?,
        };
        Ok(order.map_or(matches!(operator, CompareOp::Ne), |order| operator.matches(order)))
    }

    /// A number has the hash of the `Fraction` that it equals.
    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        match self.number(py)? {
            Some(number) => number.hash(),
            None => pyo3::types::PyString::new(py, &format!("{:.1000}", self.0)).hash(),
        }
    }

    fn __bool__(&self) -> bool {
        self.0 != perfect_play::CanonicalForm::default()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("CanonicalForm('{:?}')", self.0)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        let text = Some(self.0.to_string()).filter(|text| !text.ends_with('…'));
        text.map(|text| (text,))
            .ok_or_else(|| PyValueError::new_err("the form is too long to be pickled"))
    }
}
