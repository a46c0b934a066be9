//! Reading a graph's dictionaries of neighbours, some nodes at a time.
//!
//! Their objects lie all over memory. Each stage here starts fetching what the next will read, so that the cache
//! misses overlap.

use std::ops::Range;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PySet};

use crate::numbering::{Digest, EQUAL, Numbering};
use crate::room;

/// Nodes that are read together.
pub const BATCH: usize = 48;

/// From the attributes of `perfect_play._game.Adjacency`.
#[derive(FromPyObject)]
pub struct Adjacency<'py> {
    edges: Bound<'py, PyDict>,
    payoffs: Bound<'py, PyDict>,
    ignored: Bound<'py, PySet>,
}

/// What was read of some nodes.
#[derive(Default)]
pub struct Batch<'py> {
    /// For each node, its places in `neighbours`, unless the game must be asked about it.
    lists: Vec<Option<Range<usize>>>,
    neighbours: Vec<(Bound<'py, PyAny>, Digest)>,
}

impl<'py> Batch<'py> {
    pub fn neighbours(&self, place: usize) -> Option<&[(Bound<'py, PyAny>, Digest)]> {
        Some(&self.neighbours[self.lists.get(place)?.clone()?])
    }
}

impl<'py> Adjacency<'py> {
    pub fn read(
        &self,
        nodes: &[Py<PyAny>],
        numbering: &Numbering,
        batch: &mut Batch<'py>,
    ) -> PyResult<()> {
        let Batch { lists, neighbours } = batch;
        let (has_payoffs, mut dicts) = (!self.payoffs.is_empty(), Vec::with_capacity(nodes.len()));
        for node in nodes {
            let is_end = has_payoffs && self.payoffs.contains(node)?;
            let edges = if is_end { None } else { self.edges.get_item(node)? };
            dicts.push(edges.and_then(|edges| edges.cast_into_exact::<PyDict>().ok()));
        }
        dicts.iter().flatten().for_each(prefetch_items);
        lists.clear();
        neighbours.clear();
        for edges in dicts {
            let first = neighbours.len();
            let is_plain =
                edges.map_or(Ok(false), |edges| self.list_if_plain(&edges, neighbours))?;
            lists.push(is_plain.then_some(first..neighbours.len()));
        }
        // A `__hash__` in Python could change a dictionary, so none is called while one is being read.
        for (neighbour, digest) in neighbours.iter_mut() {
            *digest = Digest::of(neighbour)?;
        }
        for &(_, digest) in neighbours.iter() {
            numbering.rival(digest).inspect(|known| prefetch(known.as_ptr()));
        }
        Ok(())
    }

    /// The nodes that have no number.
    pub fn unseen(&self, numbering: &Numbering) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut unseen = Vec::new();
        if numbering.objects.len() < self.edges.len() {
            for node in self.edges.keys() {
                if numbering.find(&node, Digest::of(&node)?, EQUAL)?.is_none() {
                    room::push(&mut unseen, node)?;
                }
            }
        }
        Ok(unseen)
    }

    /// Stops at an edge that has an attribute which is not `ignored`.
    fn list_if_plain(
        &self,
        edges: &Bound<'py, PyDict>,
        neighbours: &mut Vec<(Bound<'py, PyAny>, Digest)>,
    ) -> PyResult<bool> {
        for (neighbour, edge) in edges {
            let Ok(edge) = edge.cast_exact::<PyDict>() else { return Ok(false) };
            if !edge.is_empty() {
                for (name, _) in edge {
                    if !self.ignored.contains(name)? {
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
