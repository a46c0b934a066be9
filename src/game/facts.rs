//! How a game tells the engines which optional traits it implements.

use std::fmt;

use super::bounded::BoundsFn;
use super::encoded::CodeFns;
use super::heaps::HeapFns;
use super::identified::{IdentityFn, write_identity};
use super::indexed::IndexFns;
use super::layered::LayerFns;
use super::mapped::MapFns;
use super::notation::NotationFns;
use super::ordered::{CandidatesFn, push_candidates};
use super::sum::PartsFn;
use super::unmoves::UnmoveFns;
use super::{
    Bounded, Encoded, Game, Heaps, Identified, Indexed, Layered, Mapped, Notation, Ordered, Plain,
    Symmetric, Unmoves,
};

type Canonical<G> = fn(&G, &<G as Game>::State) -> <G as Game>::State;

/// The list of optional traits that a game implements: its [`Game::FACTS`].
///
/// Rust cannot ask whether a type implements a trait, so the game says so, once:
///
/// ```text
/// const FACTS: Facts<Self> = Facts::new().notation().layered().indexed();
/// ```
///
/// A fact changes speed and never an answer; only symmetry changes the count of states.
// Each field holds the trait's methods as function pointers. They are constants, so the optimiser
// inlines them as it would direct calls, and an engine can use any mix of facts with no bounds.
pub struct Facts<G: Game> {
    pub(crate) notation: Option<NotationFns<G>>,
    pub(crate) canonical: Option<Canonical<G>>,
    pub(crate) layers: Option<LayerFns<G>>,
    pub(crate) index: Option<IndexFns<G>>,
    pub(crate) unmoves: Option<UnmoveFns<G>>,
    pub(crate) code: Option<CodeFns<G>>,
    pub(crate) bounds: Option<BoundsFn<G>>,
    pub(crate) candidates: Option<CandidatesFn<G>>,
    pub(crate) identity: Option<IdentityFn<G>>,
    pub(crate) heaps: Option<HeapFns<G>>,
    pub(crate) parts: Option<PartsFn<G>>,
    pub(crate) map: Option<MapFns<G>>,
}

impl<G: Game> Facts<G> {
    /// No facts.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            notation: None,
            canonical: None,
            layers: None,
            index: None,
            unmoves: None,
            code: None,
            bounds: None,
            candidates: None,
            identity: None,
            heaps: None,
            parts: None,
            map: None,
        }
    }

    /// Adds that the game has a [`Notation`].
    #[must_use]
    pub const fn notation(self) -> Self
    where
        G: Notation,
    {
        Self { notation: Some(NotationFns::STATED), ..self }
    }

    /// Adds that the game is [`Symmetric`].
    #[must_use]
    pub const fn symmetric(self) -> Self
    where
        G: Symmetric,
    {
        Self { canonical: Some(G::canonical), ..self }
    }

    /// Adds that the game is [`Layered`].
    #[must_use]
    pub const fn layered(self) -> Self
    where
        G: Layered,
    {
        Self { layers: Some(LayerFns::STATED), ..self }
    }

    /// Adds that the game is [`Indexed`].
    #[must_use]
    pub const fn indexed(self) -> Self
    where
        G: Indexed,
    {
        Self { index: Some(IndexFns::STATED), ..self }
    }

    /// Adds that the game has [`Unmoves`].
    #[must_use]
    pub const fn unmoves(self) -> Self
    where
        G: Unmoves,
    {
        Self { unmoves: Some(UnmoveFns::STATED), ..self }
    }

    /// Adds that the game is [`Encoded`].
    #[must_use]
    pub const fn encoded(self) -> Self
    where
        G: Encoded,
    {
        Self { code: Some(CodeFns::STATED), ..self }
    }

    /// Gives a game with a [`Plain`] state an encoding and a notation, unless it states its own.
    ///
    /// A state is then written as by `Debug`, and any values of its fields are read as one. Where the
    /// rules cannot take them all, write a [`Notation`] that refuses the others.
    #[must_use]
    pub const fn plain(self) -> Self
    where
        G::State: Plain,
    {
        Self {
            code: if self.code.is_some() { self.code } else { Some(CodeFns::PLAIN) },
            notation: if self.notation.is_some() {
                self.notation
            } else {
                Some(NotationFns::PLAIN)
            },
            ..self
        }
    }

    /// Adds that the game is [`Identified`].
    #[must_use]
    pub const fn identified(self) -> Self
    where
        G: Identified,
    {
        Self { identity: Some(write_identity), ..self }
    }

    /// Adds that the game is played on [`Heaps`].
    #[must_use]
    pub const fn heaps(self) -> Self
    where
        G: Heaps,
    {
        Self { heaps: Some(HeapFns::STATED), ..self }
    }

    /// Adds that the game is [`Mapped`].
    #[must_use]
    pub const fn mapped(self) -> Self
    where
        G: Mapped,
    {
        Self { map: Some(MapFns::STATED), ..self }
    }

    /// Adds that the game is [`Bounded`].
    #[must_use]
    pub const fn bounded(self) -> Self
    where
        G: Bounded,
    {
        Self { bounds: Some(G::bounds), ..self }
    }

    /// Adds that the game is [`Ordered`].
    #[must_use]
    pub const fn ordered(self) -> Self
    where
        G: Ordered,
    {
        Self { candidates: Some(push_candidates), ..self }
    }
}

impl<G: Game> Default for Facts<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> fmt::Debug for Facts<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = [
            ("Notation", self.notation.is_some()),
            ("Symmetric", self.canonical.is_some()),
            ("Layered", self.layers.is_some()),
            ("Indexed", self.index.is_some()),
            ("Unmoves", self.unmoves.is_some()),
            ("Encoded", self.code.is_some()),
            ("Identified", self.identity.is_some()),
            ("Heaps", self.heaps.is_some()),
            ("Mapped", self.map.is_some()),
            ("Bounded", self.bounds.is_some()),
            ("Ordered", self.candidates.is_some()),
        ];
        f.debug_set().entries(facts.iter().filter(|fact| fact.1).map(|fact| fact.0)).finish()
    }
}
