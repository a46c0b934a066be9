//! The algorithms by name, with the facts that each makes use of. `docs/engines.md` describes them.

use crate::runtime::Algorithm;

const fn acyclic(name: &'static str, facts: &'static [&'static str]) -> Algorithm {
    Algorithm { name, facts, solves_cycles: false }
}

const fn cyclic(name: &'static str, facts: &'static [&'static str]) -> Algorithm {
    Algorithm { name, facts, solves_cycles: true }
}

pub const DENSE_SWEEP: Algorithm = acyclic("dense sweep", &["Layered", "Indexed"]);
pub const SORTED_LAYERS: Algorithm = acyclic("sorted layers", &["Layered", "Encoded"]);
pub const INDEXED_LAYERS: Algorithm = acyclic("indexed layers", &["Layered", "Indexed"]);
pub const HASHED_INDUCTION: Algorithm = acyclic("hashed induction", &[]);
pub const DEPTH_FIRST: Algorithm = acyclic("depth-first search", &[]);
pub const INDEXED_DEPTH_FIRST: Algorithm = acyclic("indexed depth-first search", &["Indexed"]);
pub const ALPHA_BETA: Algorithm = acyclic("alpha-beta", &["Encoded", "Bounded", "Ordered"]);
pub const GRUNDY: Algorithm = acyclic("Grundy values", &["Heaps"]);

pub const A_STAR: Algorithm = cyclic("A*+IDA*", &["Bounded", "Abstracted"]);
pub const IN_PLACE: Algorithm =
    cyclic("in-place retrograde", &["Layered", "Indexed", "Unmoves", "Neighbours"]);
pub const SORTED_RETROGRADE: Algorithm =
    cyclic("sorted retrograde", &["Layered", "Encoded", "Unmoves"]);
pub const INDEXED_RETROGRADE: Algorithm =
    cyclic("indexed retrograde", &["Layered", "Indexed", "Unmoves"]);
/// The whole index is one layer here.
pub const FLAT_INDEXED_RETROGRADE: Algorithm =
    cyclic("indexed retrograde", &["Indexed", "Unmoves"]);
pub const HASHED_RETROGRADE: Algorithm = cyclic("hashed retrograde", &["Unmoves"]);

/// For a game with chance: until a cycle is met, and from then on.
#[derive(Clone, Copy)]
pub struct Algorithms {
    pub acyclic: Algorithm,
    pub cyclic: Algorithm,
}

pub const HASHED_CHANCE: Algorithms = Algorithms {
    acyclic: acyclic("hashed expectimax", &["Layered", "WithinTurn"]),
    cyclic: cyclic("hashed interval iteration", &["Layered", "WithinTurn"]),
};
pub const INDEXED_CHANCE: Algorithms = Algorithms {
    acyclic: acyclic("indexed expectimax", &["Layered", "Indexed", "WithinTurn"]),
    cyclic: cyclic("indexed interval iteration", &["Layered", "Indexed", "WithinTurn"]),
};
