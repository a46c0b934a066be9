//! States as points on a line or a plane.

use crate::game::{Game, Rules};

/// A game whose states lie on a line or a plane, so that its plot can show a map of their values.
///
/// # Contract
///
/// None: states that share a point are shown by their mean.
pub trait Mapped: Game {
    /// What the coordinates mean.
    fn axes(&self) -> Axes;

    /// The state's point, as `[x, y]`, or `None` to leave it off the map. On a line, `y` is ignored.
    fn point(&self, state: &Self::State) -> Option<[i64; 2]>;

    /// A score to write in the state's square, where there is room. By default, its value.
    fn label(&self, state: &Self::State) -> Option<i64> {
        let _ = state;
        None
    }
}

/// The axes of a [`Mapped`] game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Axes {
    pub(crate) x: String,
    pub(crate) y: Option<String>,
    pub(crate) downwards: bool,
}

impl Axes {
    /// One axis, with its name.
    pub fn line(x: &str) -> Self {
        Self { x: x.into(), y: None, downwards: false }
    }

    /// Two axes, of which `y` points up.
    pub fn plane(x: &str, y: &str) -> Self {
        Self { y: Some(y.into()), ..Self::line(x) }
    }

    /// Columns to the right, and rows downwards.
    pub fn board() -> Self {
        Self { downwards: true, ..Self::plane("column", "row") }
    }
}

pub(crate) struct MapFns<G: Game> {
    pub(in crate::game) axes: fn(&G) -> Option<Axes>,
    pub(in crate::game) point: fn(&G, &G::State) -> Option<[i64; 2]>,
    pub(in crate::game) label: fn(&G, &G::State) -> Option<i64>,
}

impl<G: Mapped> MapFns<G> {
    pub(in crate::game) const STATED: Self =
        Self { axes: |game| Some(game.axes()), point: G::point, label: G::label };
}

impl<G: Game> Rules<'_, G> {
    pub fn axes(self) -> Option<Axes> {
        (G::FACTS.map?.axes)(self.game)
    }

    pub fn point(self, state: &G::State) -> Option<[i64; 2]> {
        (G::FACTS.map?.point)(self.game, state)
    }

    pub fn label(self, state: &G::State) -> Option<i64> {
        (G::FACTS.map?.label)(self.game, state)
    }
}
