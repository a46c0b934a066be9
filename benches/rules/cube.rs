//! The 2×2×2 cube, turned by any amount on three faces, and a breadth-first search over `std`'s `HashMap`.

use std::array::from_fn;
use std::collections::{HashMap, VecDeque};

use perfect_play::{Facts, Game, Players, Step, plain};

/// Which corner is at each place, and how it is twisted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corners {
    places: [u8; 8],
    twists: [u8; 8],
}
plain!(Corners { places, twists });

const SOLVED: Corners = Corners { places: [0, 1, 2, 3, 4, 5, 6, 7], twists: [0; 8] };
/// Quarter turns of the upper, the right and the front face.
const FACES: [Corners; 3] = [
    Corners { places: [3, 0, 1, 2, 4, 5, 6, 7], twists: [0; 8] },
    Corners { places: [4, 1, 2, 0, 7, 5, 6, 3], twists: [2, 0, 0, 1, 1, 0, 0, 2] },
    Corners { places: [1, 5, 2, 3, 0, 4, 6, 7], twists: [1, 2, 0, 0, 2, 1, 0, 0] },
];

impl Corners {
    /// One word hashes quicker than two arrays, and takes half the room.
    fn key(&self) -> u64 {
        u64::from_le_bytes(self.places) | u64::from_le_bytes(self.twists) << 3
    }

    #[inline(always)]
    fn turned(&self, turn: &Self) -> Self {
        let mut next = *self;
        for at in 0..8 {
            let from = usize::from(turn.places[at] % 8);
            let twist = self.twists[from] + turn.twists[at];
            (next.places[at], next.twists[at]) =
                (self.places[from], twist.min(twist.wrapping_sub(3)));
        }
        next
    }
}

pub struct Cube<const ENCODED: bool>([Corners; 9]);

impl<const ENCODED: bool> Cube<ENCODED> {
    pub fn new() -> Self {
        Self(from_fn(|turn| (0..=turn % 3).fold(SOLVED, |cube, _| cube.turned(&FACES[turn / 3]))))
    }

    /// How many cubes lie at each distance from the solved one.
    pub fn baseline(&self) -> Vec<u64> {
        let (mut distances, mut queue) =
            (HashMap::from([(SOLVED.key(), 0_u8)]), VecDeque::from([(SOLVED, 0)]));
        let mut counts = vec![0; 12];
        while let Some((cube, distance)) = queue.pop_front() {
            counts[usize::from(distance)] += 1;
            for next in self.0.iter().map(|turn| cube.turned(turn)) {
                distances.entry(next.key()).or_insert_with(|| {
                    queue.push_back((next, distance + 1));
                    distance + 1
                });
            }
        }
        counts
    }
}

impl<const ENCODED: bool> Game for Cube<ENCODED> {
    type State = Corners;
    type Move = usize;
    type Payoff = i32;

    const FACTS: Facts<Self> = match ENCODED {
        true => Facts::new().packed(|_| {
            Corners { places: [0; 8], twists: [0; 8] }..=Corners { places: [7; 8], twists: [2; 8] }
        }),
        false => Facts::new(),
    };

    fn players(&self) -> Players {
        Players::One
    }

    fn start(&self) -> Corners {
        [0, 4, 8, 2, 6, 3].iter().fold(SOLVED, |cube, &turn| cube.turned(&self.0[turn]))
    }

    #[inline(always)]
    fn payoff(&self, cube: &Corners) -> Option<i32> {
        (*cube == SOLVED).then_some(0)
    }

    #[inline(always)]
    fn moves(&self, _: &Corners) -> impl IntoIterator<Item = usize> {
        0..9
    }

    #[inline(always)]
    fn play(&self, cube: &Corners, &turn: &usize) -> Step<Self> {
        Step::to(cube.turned(&self.0[turn])).scoring(-1)
    }
}
