//! The 462 sets of up to five dice, numbered, and what each scores.

/// The upper boxes are 0 to 5, for the ones to the sixes.
pub const BOXES: [&str; 13] = [
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "three-of-a-kind",
    "four-of-a-kind",
    "full-house",
    "small-straight",
    "large-straight",
    "yahtzee",
    "chance",
];
pub const YAHTZEE: u8 = 11;
pub const UPPER: u16 = 0b11_1111;
pub const ALL: u16 = (1 << BOXES.len()) - 1;

pub struct Dice {
    /// In rising order.
    pub faces: Vec<u8>,
    /// The number of the set with one more die, for each face.
    pub with: [u16; 6],
    /// The numbers of its subsets, but for itself.
    pub subsets: Vec<u16>,
    /// For each box: as it is, and as a joker.
    pub scores: [[u8; 13]; 2],
    /// The upper box of its face, if it is five of a kind.
    pub yahtzee: Option<u8>,
}

/// The empty set comes first.
pub fn all() -> Vec<Dice> {
    let mut sets = vec![Vec::new()];
    for at in 0.. {
        let Some(set) = sets.get(at).filter(|set| set.len() < 5).cloned() else { break };
        sets.extend(
            (set.last().copied().unwrap_or(1)..=6).map(|face| [&set[..], &[face]].concat()),
        );
    }
    let number = |mut faces: Vec<u8>| {
        faces.sort_unstable();
        sets.iter().position(|set| *set == faces).unwrap_or(0) as u16
    };
    let dice = |faces: &Vec<u8>| {
        let subset = |bits: u32| {
            (0..)
                .zip(faces)
                .filter(|(die, _)| bits >> die & 1 == 1)
                .map(|(_, &face)| face)
                .collect()
        };
        let mut subsets =
            Vec::from_iter((0..(1 << faces.len()) - 1).map(|bits| number(subset(bits))));
        subsets.sort_unstable();
        subsets.dedup();
        Dice {
            faces: faces.clone(),
            with: [1, 2, 3, 4, 5, 6].map(|face| number([&faces[..], &[face]].concat())),
            subsets,
            scores: [false, true].map(|is_joker| scores(faces, is_joker)),
            yahtzee: (faces.len() == 5 && faces[0] == faces[4]).then(|| faces[0] - 1),
        }
    };
    sets.iter().map(dice).collect()
}

fn scores(faces: &[u8], is_joker: bool) -> [u8; 13] {
    let counts =
        [1, 2, 3, 4, 5, 6].map(|face| faces.iter().filter(|&&die| die == face).count() as u8);
    let (sum, most) = (faces.iter().sum(), counts.into_iter().max().unwrap_or(0));
    let has_run = |length| counts.windows(length).any(|run| !run.contains(&0));
    let lower = [
        (most >= 3, sum),
        (most >= 4, sum),
        (is_joker || (counts.contains(&3) && counts.contains(&2)), 25),
        (is_joker || has_run(4), 30),
        (is_joker || has_run(5), 40),
        (most == 5, 50),
        (true, sum),
    ];
    std::array::from_fn(|at| match at.checked_sub(6) {
        None => counts[at] * (at as u8 + 1),
        Some(at) => u8::from(lower[at].0) * lower[at].1,
    })
}
