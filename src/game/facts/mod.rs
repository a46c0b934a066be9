//! The optional facts about a game, one to a file.
//!
//! Each file has the public trait, the function pointers that [`Facts`] keeps for it, and the methods
//! by which engines call those. A game that does not state the fact gets a neutral default.

mod abstracted;
mod bounded;
pub(super) mod described;
pub(super) mod encoded;
mod features;
pub(super) mod heaps;
mod identified;
pub(super) mod indexed;
pub(super) mod layered;
mod list;
pub(super) mod mapped;
pub(super) mod neighbours;
pub(super) mod notation;
mod ordered;
mod parts;
mod ranged;
mod set;
mod symmetric;
pub(super) mod unmoves;
mod within_turn;

pub use abstracted::Abstracted;
pub(crate) use abstracted::AbstractionFns;
pub use bounded::Bounded;
pub(crate) use described::AnyHistory;
pub use described::{Described, History, Scoring, Side};
pub use encoded::Encoded;
pub(crate) use encoded::Encoding;
pub use heaps::{Heaps, Removal};
pub use indexed::Indexed;
pub use layered::Layered;
pub use list::Facts;
pub use mapped::{Axes, Mapped};
pub(crate) use neighbours::AnyNeighbours;
pub use neighbours::{Neighbour, Neighbours};
pub use notation::Notation;
pub use ordered::Ordered;
pub use parts::{Decomposable, Partizan};
pub use set::Fact;
pub(crate) use set::FactSet;
pub use symmetric::Symmetric;
pub(crate) use unmoves::Predecessor;
pub use unmoves::Unmoves;
pub(crate) use within_turn::LONGEST_TURN;
