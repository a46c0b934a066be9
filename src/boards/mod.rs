//! Helpers for the facts that board games repeat: symmetries, and ranking for an index or a code.

mod combinations;
mod permutations;
mod placements;
mod symmetries;

pub use combinations::Combinations;
pub use permutations::Permutations;
pub use placements::Placements;
pub use symmetries::Symmetries;
