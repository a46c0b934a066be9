//! Which facts a game states, as plain data.

use std::fmt::{self, Formatter};

/// A fact that a game may leave unstated at run time. See [`Facts::only_where`](crate::Facts::only_where).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// Unstated, states and moves keep their names, but no position is read.
    Notation,
    /// Unstated, `canonical` is not called.
    Symmetric,
    /// Unstated, every layer and the reach must be 0.
    Layered,
    /// Unstated, every size must be 0.
    Indexed,
    /// Unstated, no state is encoded.
    Encoded,
    /// Unstated, the bounds must be [`Bounds::ANY`](crate::Bounds::ANY).
    Bounded,
    /// Unstated, `candidates` is not called.
    Ordered,
    /// Unstated, `pass` is not called.
    Partizan,
    /// Unstated, `parts` is not called.
    Decomposable,
}

impl fmt::Debug for FactSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

/// Which facts a game states.
#[derive(Clone, Copy)]
pub(crate) struct FactSet {
    pub notation: bool,
    pub described: bool,
    pub symmetric: bool,
    pub layered: bool,
    pub indexed: bool,
    pub unmoves: bool,
    pub neighbours: bool,
    pub encoded: bool,
    pub packed: bool,
    pub identified: bool,
    pub heaps: bool,
    pub mapped: bool,
    pub bounded: bool,
    pub abstracted: bool,
    pub ordered: bool,
    pub within_turn: bool,
    pub same_turns: bool,
    pub partizan: bool,
    pub parts: bool,
}

impl FactSet {
    #[inline(always)]
    pub fn only_where(self, is_stated: impl Fn(Fact) -> bool) -> Self {
        Self {
            notation: self.notation && is_stated(Fact::Notation),
            symmetric: self.symmetric && is_stated(Fact::Symmetric),
            layered: self.layered && is_stated(Fact::Layered),
            indexed: self.indexed && is_stated(Fact::Indexed),
            encoded: self.encoded && is_stated(Fact::Encoded),
            bounded: self.bounded && is_stated(Fact::Bounded),
            ordered: self.ordered && is_stated(Fact::Ordered),
            partizan: self.partizan && is_stated(Fact::Partizan),
            parts: self.parts && is_stated(Fact::Decomposable),
            ..self
        }
    }

    /// Without the facts about values that `other` lacks.
    pub fn withholding(self, other: Self) -> Self {
        Self {
            bounded: self.bounded && other.bounded,
            ordered: self.ordered && other.ordered,
            partizan: self.partizan && other.partizan,
            parts: self.parts && other.parts,
            ..self
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        let facts = [
            ("Notation", self.notation),
            ("Described", self.described),
            ("Symmetric", self.symmetric),
            ("Layered", self.layered),
            ("Indexed", self.indexed),
            ("Unmoves", self.unmoves),
            ("Neighbours", self.neighbours),
            ("Encoded", self.encoded),
            ("Identified", self.identified),
            ("Heaps", self.heaps),
            ("Partizan", self.partizan),
            ("Decomposable", self.parts),
            ("Mapped", self.mapped),
            ("Bounded", self.bounded),
            ("Abstracted", self.abstracted),
            ("Ordered", self.ordered),
            ("WithinTurn", self.within_turn),
            ("SameTurns", self.same_turns),
        ];
        facts.iter().filter(|fact| fact.1).map(|fact| fact.0).collect()
    }
}
