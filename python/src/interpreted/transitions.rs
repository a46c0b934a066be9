//! A decision process that is given as arrays, read without calling any rules.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;

use super::graph::Kind;
use super::store::Store;
use crate::numbering::digest_of;
use crate::numbers::Numbers;

/// From the attributes of `perfect_play._game.Transitions`.
#[derive(FromPyObject)]
pub struct Transitions<'py> {
    pub states: u32,
    nodes: Vec<Bound<'py, PyAny>>,
    ends: Bound<'py, PyAny>,
    targets: Bound<'py, PyAny>,
    rewards: Bound<'py, PyAny>,
    odds: Bound<'py, PyAny>,
    actions: Vec<Bound<'py, PyAny>>,
}

fn copy<T: Element>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    PyBuffer::get(array)?.to_vec(array.py())
}

impl Transitions<'_> {
    /// The store must be empty.
    pub fn read(&self, store: &mut Store) -> PyResult<()> {
        let mut first = 0;
        for (object, end) in self.nodes.iter().zip(copy::<u32>(&self.ends)?) {
            let node = store.number(object, digest_of(object)?)?;
            let own = store.node_mut(node);
            own.kind = Some(if node < self.states { Kind::Decision } else { Kind::Chance });
            (own.first, own.moves, first) = (first, end - first, end);
        }
        self.actions
            .iter()
            .enumerate()
            .try_for_each(|(edge, action)| store.set_move(edge, action))?;
        store.finished = self.nodes.len();
        let graph = store.graph_mut();
        graph.targets = copy(&self.targets)?;
        (graph.rewards, graph.odds) =
            (Numbers::Floats(copy(&self.rewards)?), Numbers::Floats(copy(&self.odds)?));
        Ok(())
    }
}
