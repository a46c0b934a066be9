//! What the rules alone achieve, or the rules and an encoding, on two threads:
//! `cargo bench --bench rules [NAME]`. It takes about five minutes, and 4 GB.

#![allow(dead_code, reason = "the examples' rules hold more than is measured")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../../examples/connect_four"]
mod connect_four {
    mod board;
    mod display;
    mod facts;
    mod rules;
    mod threats;
    pub use rules::*;
}
#[path = "../scale/connect_four_baseline.rs"]
mod connect_four_baseline;
mod cube;
#[path = "../../examples/dobutsu"]
mod dobutsu {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}
mod encoded_only;
#[path = "../../examples/quixo"]
mod quixo {
    mod board;
    mod display;
    mod facts;
    mod ranking;
    mod rules;
    pub use rules::*;
}

use common::{Bare, alone, measure, race, report};
use connect_four::ConnectFour;
use cube::Cube;
use encoded_only::EncodedOnly;
use perfect_play::{Game, Need, Outcome, Request, Stats};

fn main() {
    common::run(
        &[("cube", cube), ("connect", connect), ("quixo", quixo), ("dobutsu", dobutsu)],
        &[("growth", growth), ("beside-python", beside_python)],
    );
}

fn stats<G: Game>(game: G, symmetry: bool) -> Stats<G::Payoff> {
    let solution = Request::new(Need::Table).symmetry(symmetry).threads(2).solve(game);
    solution.and_then(|solution| solution.stats()).expect("the game fits")
}

fn counts<G: Game<Payoff = Outcome>>(game: G, symmetry: bool) -> [u64; 3] {
    let stats = stats(game, symmetry);
    [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| stats.values[&outcome])
}

fn board(width: u32, height: u32) -> ConnectFour {
    ConnectFour::new(width, height).expect("the board fits")
}

fn cube() {
    let by_distance = |stats: Stats<i32>| Vec::from_iter(stats.values.into_values().rev());
    let (counts, [bare, encoded, baseline]) = race(
        3,
        [
            &|| by_distance(stats(Cube::<false>::new(), false)),
            &|| by_distance(stats(Cube::<true>::new(), false)),
            &|| Cube::<false>::new().baseline(),
        ],
    );
    // OEIS A079761.
    assert_eq!(
        counts,
        [1, 9, 54, 321, 1847, 9992, 50_136, 227_536, 870_072, 1_887_748, 623_800, 2644]
    );
    for (work, cost) in
        [("the 2x2x2 cube, no facts", bare), ("the 2x2x2 cube, an encoding", encoded)]
    {
        alone(work, counts.iter().sum(), cost);
        report("  against HashMap", cost, baseline);
    }
}

fn connect() {
    let (bare, encoded) =
        (|| counts(Bare(board(5, 5)), false), || counts(EncodedOnly(board(5, 5)), false));
    let (counts, [bare, encoded, baseline]) =
        race(1, [&bare, &encoded, &connect_four_baseline::counts]);
    assert_eq!(counts, [28_047_793, 14_419_273, 27_296_634]);
    for (work, cost) in
        [("Connect Four 5x5, no facts", bare), ("Connect Four 5x5, an encoding", encoded)]
    {
        alone(work, counts.iter().sum(), cost);
        report("  against HashMap", cost, baseline);
    }
}

fn quixo() {
    let game = || quixo::Quixo::new(4);
    let (values, [encoded, every_fact]) =
        race(1, [&|| counts(EncodedOnly(game()), false), &|| counts(game(), false)]);
    assert_eq!(values, [15_003_736, 1_608_496, 26_434_489]);
    alone("Quixo 4x4, an encoding", values.iter().sum(), encoded);
    report("  against every fact, on the same states", encoded, every_fact);
    let (reduced, with_symmetry) = measure(|| stats(game(), true).states);
    assert_eq!(reduced, 5_398_083);
    report("  against every fact, up to symmetry", encoded, with_symmetry);
}

/// The counts are Tetsuro Tanaka's.
fn dobutsu() {
    let (counts, cost) = measure(|| counts(dobutsu::Dobutsu, true));
    assert_eq!(counts, [47_347_380, 2_682_700, 196_773_087]);
    alone("Dobutsu shogi", counts.iter().sum(), cost);
}

/// The counts are John Tromp's.
fn growth() {
    for (width, height, states) in
        [(4, 4, 161_029), (5, 4, 3_945_711), (4, 6, 15_835_683), (5, 5, 69_763_700)]
    {
        let bare = || stats(Bare(board(width, height)), false).states;
        let encoded = || stats(EncodedOnly(board(width, height)), false).states;
        let (found, [bare, encoded]) =
            race(if states < 1 << 24 { 3 } else { 1 }, [&bare, &encoded]);
        assert_eq!(found, states);
        report(&format!("Connect Four {width}x{height}, an encoding against none"), encoded, bare);
    }
}

/// Prints only the seconds, for `benches/python/main.py` to race against.
fn beside_python() {
    let (states, [cost]) = race(5, [&|| stats(Bare(board(5, 4)), false).states]);
    assert_eq!(states, 3_945_711);
    println!("{}", cost.seconds);
}
