//! Reading a graph's dictionaries of neighbours, some nodes at a time.
//!
//! Their objects lie all over memory. Each stage here starts fetching what the next will read, so that the cache
//! misses overlap.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PySet};
use pyo3::{PyTraverseError, PyVisit, ffi};

use super::graph::Kind;
use super::store::Store;
use crate::numbering::Digest;
use crate::room;

/// Nodes that are read together.
const BATCH: u32 = 48;

/// From the attributes of `perfect_play._game.Adjacency`.
#[derive(FromPyObject)]
pub struct Adjacency {
    edges: Py<PyDict>,
    payoffs: Py<PyDict>,
    ignored: Py<PySet>,
}

impl Adjacency {
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.edges)?;
        visit.call(&self.payoffs)?;
        visit.call(&self.ignored)
    }

    /// Stores the moves of some nodes from the `first` on, apart from those that the game must be asked about. Gives the
    /// node after the last.
    pub fn read_from(&self, py: Python<'_>, first: u32, store: &mut Store) -> PyResult<u32> {
        let (edges, payoffs) = (self.edges.bind(py), self.payoffs.bind(py));
        let nodes = first..(first + BATCH).min(store.states.len() as u32);
        let (has_payoffs, mut dicts) = (!payoffs.is_empty(), Vec::with_capacity(nodes.len()));
        for node in nodes.clone() {
            let object = store.states.object(py, node)?;
            if !(has_payoffs && payoffs.contains(&object)?)
                && let Some(Ok(dict)) =
                    edges.get_item(object)?.map(Bound::cast_into_exact::<PyDict>)
            {
                dicts.push((node, dict));
            }
        }
        dicts.iter().for_each(|(_, dict)| prefetch_items(dict));
        let (mut lists, mut neighbours) =
            (Vec::with_capacity(dicts.len()), Vec::with_capacity(512));
        for (node, dict) in dicts {
            let start = neighbours.len();
            if self.list_if_plain(&dict, &mut neighbours)? {
                lists.push((node, start..neighbours.len()));
            }
        }
        // A `__hash__` in Python could change a dictionary, so none is called while one is being read.
        for (neighbour, digest) in &mut neighbours {
            *digest = Digest::of(neighbour)?;
        }
        for &(_, digest) in &neighbours {
            store.states.rival(digest).inspect(|known| prefetch(known.as_ptr()));
        }
        for (node, list) in lists {
            let first = store.graph().targets.len() as u32;
            for (neighbour, digest) in &neighbours[list.clone()] {
                let target = store.number(neighbour, *digest)?;
                store.push_edge(py, target, None)?;
            }
            let own = store.node_mut(node);
            (own.kind, own.first, own.moves) = (Some(Kind::Decision), first, list.len() as u32);
            store.finished += 1;
        }
        Ok(nodes.end)
    }

    /// The nodes that have no number.
    pub fn unseen<'py>(
        &self,
        py: Python<'py>,
        store: &mut Store,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (edges, mut unseen) = (self.edges.bind(py), Vec::new());
        if store.states.len() < edges.len() {
            for node in edges.keys() {
                if store.states.find(&node, Digest::of(&node)?)?.is_none() {
                    room::push(&mut unseen, node)?;
                }
            }
        }
        Ok(unseen)
    }

    /// Stops at an edge that has an attribute which is not `ignored`.
    fn list_if_plain<'py>(
        &self,
        edges: &Bound<'py, PyDict>,
        neighbours: &mut Vec<(Bound<'py, PyAny>, Digest)>,
    ) -> PyResult<bool> {
        for (neighbour, edge) in edges {
            let Ok(edge) = edge.cast_exact::<PyDict>() else { return Ok(false) };
            if !edge.is_empty() {
                for (name, _) in edge {
                    if !self.ignored.bind(edges.py()).contains(name)? {
                        return Ok(false);
                    }
                }
            }
            room::push(neighbours, (neighbour, Digest::default()))?;
        }
        Ok(true)
    }
}

/// The safe iterator would wait for each object, to count a reference to it.
fn prefetch_items(list: &Bound<'_, PyDict>) {
    let (mut place, mut key, mut value) = (0, std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: `list` is a dictionary and the GIL is held. The pointers that come back are never read through.
    while unsafe { ffi::PyDict_Next(list.as_ptr(), &mut place, &mut key, &mut value) } != 0 {
        prefetch(key);
        prefetch(value);
    }
}

fn prefetch(object: *mut ffi::PyObject) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(object.cast(), _MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = object;
}
