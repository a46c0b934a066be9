//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use std::fmt;

use perfect_play::{Encoded, Facts, Heaps, Notation, Removal};

use super::heaps::position;
use super::rules::{Octal, Position};

pub const FACTS: Facts<Octal> = Facts::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Computes one Grundy value for each heap size instead of a value for each set of heaps, and
    // proves periods. With a period, the outcome of any heap is known at once.
    .heaps()
    // Lets a plot show a map of the values. See `display.rs`.
    .mapped()
    // Writes a position as bits. Saving needs an encoding or an index.
    .encoded()
    // Names the game and its parameters, so that its table can be saved and loaded.
    .identified(Octal::identity);

impl Heaps for Octal {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        (0..).zip(&self.digits).map(|(taken, &digit)| Removal::octal(taken, digit))
    }

    fn heaps(&self, heaps: &Position) -> impl IntoIterator<Item = u64> {
        heaps.iter().copied()
    }
}

/// One bit for each counter, set for the last counter of each heap. A position with more counters
/// than `bits` sets the bit just past the end, which marks its code as out of range.
impl Encoded for Octal {
    fn bits(&self) -> u32 {
        self.counters().min(100_000) as u32 | 1
    }

    fn encode(&self, heaps: &Position, code: &mut [u64]) {
        let mut counters = 0_u64;
        for &heap in heaps {
            counters = counters.saturating_add(heap);
            let at = (counters - 1).min(self.bits().into()) as usize;
            code[at / 64] |= 1 << (at % 64);
        }
    }

    fn decode(&self, code: &[u64]) -> Position {
        let ends = (1..=u64::from(self.bits()))
            .filter(|end| code[(end - 1) as usize / 64] >> ((end - 1) % 64) & 1 == 1);
        position(ends.scan(0, |before, end| Some(end - std::mem::replace(before, end))))
    }
}

impl Octal {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: String = self.digits[1..].iter().map(u8::to_string).collect();
        write!(
            f,
            "octal game {}.{digits:0<1} from {}",
            self.digits[0],
            self.state_name(&self.start)
        )
    }
}
