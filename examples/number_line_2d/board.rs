//! The geometry of the board, and how much of it is solved.
//!
//! # The endless board
//!
//! Without a size, the board is endless downwards and to the right. If no move goes either of those
//! ways, play stays in the rectangle between the token and the corner.
//!
//! Otherwise the mover can always retreat by the longest step `M`, and **every square more than `M`
//! down or to the right is a draw**. Suppose that some square other than the corner is lost, and take
//! one that is lost in the fewest moves. Its mover can retreat, to a square that must be won. The
//! winning step from there leads to a square that is lost sooner, which can only be the corner. But
//! after such a retreat the corner is more than one step away. So only the corner is lost, and only
//! squares one step from it are won.
//!
//! So on each side where play can retreat, the rules stop the game, as a draw, past a horizon of at
//! least `M`.

use super::rules::{Jump, Plane, Square};

/// The limit on coordinates and steps, so that the board's area fits 64 bits.
pub const MAX_COORDINATE: u32 = 1_000_000_000;

impl Plane {
    /// The board from (0, 0) to `last`.
    pub fn bounded(pos: Square, jumps: Vec<Jump>, last: Square) -> Self {
        Self { pos, jumps, endless: false, horizon: last, edge: last }
    }

    /// Enough of the endless board to hold `far`.
    pub fn endless(pos: Square, jumps: Vec<Jump>, far: Square) -> Self {
        let retreat =
            [0, 1].map(|axis| jumps.iter().map(|jump| jump.offset()[axis]).fold(0, i32::max));
        let horizon = [0, 1].map(|axis| far[axis].max(retreat[axis] as u32));
        Self { pos, jumps, endless: true, horizon, edge: shifted(horizon, retreat) }
    }

    /// A larger part of the endless board, if `square` lies past this one.
    pub fn reaching(&self, &square: &Square) -> Option<Self> {
        let far = [0, 1].map(|axis| square[axis].max(self.horizon[axis]).min(2 * MAX_COORDINATE));
        (far != self.horizon).then(|| Self::endless(self.pos, self.jumps.clone(), far))
    }
}

impl Jump {
    #[inline]
    pub fn offset(self) -> [i32; 2] {
        let length = self.1 as i32;
        [[-length, 0], [0, -length], [length, 0], [0, length]][self.0 as usize]
    }
}

#[inline]
pub fn shifted(square: Square, offset: [i32; 2]) -> Square {
    [0, 1].map(|axis| square[axis].wrapping_add_signed(offset[axis]))
}

/// Whether `square` lies in the rectangle from (0, 0) to `corner`.
#[inline]
pub fn within(square: Square, corner: Square) -> bool {
    square[0] <= corner[0] && square[1] <= corner[1]
}
