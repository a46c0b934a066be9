//! How much a request wants to know, and how precisely.

/// How much a solution must be able to answer. Each includes those before it, and the less is
/// needed, the less an engine must compute and keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Need {
    /// The value and distance of the position.
    Value,
    /// Also those of its moves.
    Moves,
    /// Also best play to the end, and any other state that the position leads to.
    Line,
    /// Every state of the whole game.
    Table,
}

/// How far apart the bounds of an expected value may lie.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// It is relative to a value that is greater than the unit.
    pub width: f64,
    /// The decimal places with which the program prints values.
    pub decimals: u32,
}

impl Tolerance {
    pub const DEFAULT: Self = Self { width: 1e-9, decimals: 0 };

    /// The value that is printed as 1.
    pub fn unit(self) -> f64 {
        10_f64.powi(self.decimals as i32)
    }
}
