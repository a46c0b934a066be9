//! Whole games of many millions of states: `cargo bench --bench scale [NAME]`.
//!
//! `puzzle` and `growth` take minutes each, and run only by name. The puzzle's baseline needs 11 GB.

#![allow(dead_code, reason = "the examples' rules hold more than is measured")]

#[path = "../../examples/chess_endgame"]
mod chess_endgame {
    mod board;
    mod display;
    mod facts;
    mod moves;
    mod rules;
    pub use rules::*;
}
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
mod connect_four_baseline;
mod puzzle_baseline;
#[path = "../../examples/quixo"]
mod quixo {
    mod board;
    mod display;
    mod facts;
    mod ranking;
    mod rules;
    pub use rules::*;
}
mod quixo_baseline;
#[path = "../../examples/sliding_puzzle"]
mod sliding_puzzle {
    mod board;
    mod display;
    mod facts;
    mod pattern;
    mod rules;
    pub use rules::*;
}
mod stating;

use common::{Cost, alone, measure, race, report};
use connect_four::ConnectFour;
use perfect_play::{Game, Need, Outcome, Request, Stats};
use stating::Stating;

fn main() {
    common::run(
        &[
            ("connect", connect),
            ("quixo", quixo),
            ("chess", chess),
            ("facts", facts),
            ("files", files),
            ("disk", disk),
        ],
        &[("puzzle", puzzle), ("growth", growth)],
    );
}

fn stats<G: Game>(game: G, symmetry: bool, threads: usize) -> Stats<G::Payoff> {
    let solution = Request::new(Need::Table).symmetry(symmetry).threads(threads).solve(game);
    solution.and_then(|solution| solution.stats()).expect("the game fits")
}

fn counts(stats: Stats<Outcome>) -> [u64; 3] {
    [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| stats.values[&outcome])
}

fn board(width: u32, height: u32) -> ConnectFour {
    ConnectFour::new(width, height).expect("the board fits")
}

fn on_threads(work: &str, states: u64, one: Cost, two: Cost) {
    alone(&format!("{work}, 1 thread"), states, one);
    report("  on 2 threads, against 1", two, one);
}

fn connect() {
    let ours = |threads| move || counts(stats(board(5, 5), false, threads));
    let (counts, [one, two, baseline]) =
        race(2, [&ours(1), &ours(2), &connect_four_baseline::counts]);
    assert_eq!(counts, [28_047_793, 14_419_273, 27_296_634]);
    on_threads("Connect Four 5x5", counts.iter().sum(), one, two);
    report("  on 1 thread, against HashMap", one, baseline);
}

fn quixo() {
    let ours = |symmetry, threads| move || counts(stats(quixo::Quixo::new(4), symmetry, threads));
    let (counts, [one, two, baseline]) =
        race(3, [&ours(false, 1), &ours(false, 2), &quixo_baseline::counts]);
    assert_eq!(counts, [15_003_736, 1_608_496, 26_434_489]);
    on_threads("Quixo 4x4", counts.iter().sum(), one, two);
    report("  on 1 thread, against hand-written", one, baseline);
    let (counts, [one, two]) = race(3, [&ours(true, 1), &ours(true, 2)]);
    // By Burnside's lemma.
    assert_eq!(
        counts.iter().sum::<u64>(),
        (3_u64.pow(16) + 2 * 81 + 3 * 6561 + 2 * 3_u64.pow(10)) / 8
    );
    on_threads("Quixo 4x4 with symmetry", counts.iter().sum(), one, two);
}

fn chess() {
    let ending = || "KQvKR".parse::<chess_endgame::Ending>().expect("it is an ending");
    let (stats, [one, two]) = race(5, [&|| stats(ending(), true, 1), &|| stats(ending(), true, 2)]);
    assert_eq!(stats.distances[&Outcome::Win].keys().max(), Some(&69));
    on_threads("KQvKR", stats.states, one, two);
}

/// The buffers are about what limits of 64 MiB and of 24 MiB leave.
fn disk() {
    fn streamed<G: Game<Payoff = Outcome>>(game: G, buffer: u64) -> [u64; 3] {
        let request = Request::new(Need::Table).symmetry(false).threads(2);
        let solution =
            request.scratch(env!("CARGO_TARGET_TMPDIR")).scratch_buffer(buffer).solve(game);
        counts(solution.and_then(|solution| solution.stats()).expect("the disk has room"))
    }
    let (values, [on_disk, in_memory]) =
        race(2, [&|| streamed(board(5, 5), 50 << 20), &|| counts(stats(board(5, 5), false, 2))]);
    assert_eq!(values, [28_047_793, 14_419_273, 27_296_634]);
    report("Connect Four 5x5 on disk, against in memory", on_disk, in_memory);
    let game = || quixo::Quixo::new(4);
    let (values, [on_disk, in_memory]) =
        race(2, [&|| streamed(game(), 12 << 20), &|| counts(stats(game(), false, 2))]);
    assert_eq!(values, [15_003_736, 1_608_496, 26_434_489]);
    report("Quixo 4x4 on disk, against in memory", on_disk, in_memory);
}

fn puzzle() {
    let ours = |threads| {
        move || {
            stats(sliding_puzzle::Puzzle::new(3, 4).expect("it fits"), false, threads)
                .values
                .values()
                .sum()
        }
    };
    let (states, [one, two, baseline]) =
        race(1, [&ours(1), &ours(2), &puzzle_baseline::count::<3, 4>]);
    assert_eq!(states, 239_500_800);
    on_threads("the 3x4 puzzle", states, one, two);
    report("  on 2 threads, against pathfinding", two, baseline);
}

/// What each fact buys.
fn facts() {
    let steps: [(&str, &dyn Fn() -> Stats<Outcome>); 4] = [
        ("Connect Four 5x5, no facts", &|| stats(Stating::<0>(board(5, 5)), true, 1)),
        ("  and symmetry", &|| stats(Stating::<1>(board(5, 5)), true, 1)),
        ("  and layers with an encoding", &|| stats(Stating::<2>(board(5, 5)), true, 1)),
        ("  and a second thread", &|| stats(Stating::<2>(board(5, 5)), true, 2)),
    ];
    for (step, work) in steps {
        let (stats, cost) = measure(work);
        assert!([69_763_700, 34_888_367].contains(&stats.states), "{}", stats.states);
        alone(step, stats.states, cost);
    }
}

/// The counts are John Tromp's.
fn growth() {
    for (width, height, states) in [(5, 4, 3_945_711), (5, 5, 69_763_700), (6, 5, 2_818_972_642)] {
        let solve =
            || Request::new(Need::Table).symmetry(false).threads(2).solve(board(width, height));
        let (solution, cost) = measure(|| solve().expect("the game fits"));
        assert_eq!((solution.states_visited(), solution.value()), (states, Some(Outcome::Draw)));
        alone(&format!("Connect Four {width}x{height}, 2 threads"), states, cost);
    }
}

/// What saved tables and checkpoints cost.
fn files() {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let path = folder.path().join("table");
    fn whole<G: Game>() -> Request<G> {
        Request::new(Need::Table).symmetry(false)
    }
    let size = |states: u64| {
        let bytes = std::fs::metadata(&path).expect("it was saved").len();
        println!(
            "  on disk: {:.1} MB, {:.2} bytes a state",
            bytes as f64 / 1e6,
            bytes as f64 / states as f64
        );
    };
    let solution = whole().solve(quixo::Quixo::new(4)).expect("the game fits");
    let states = solution.states_visited();
    alone(
        "saving Quixo 4x4",
        states,
        measure(|| solution.save(&path).expect("the disk has room")).1,
    );
    size(states);
    drop(solution);
    let loaded = || perfect_play::load(&path, quixo::Quixo::new(4));
    let (moves, cost) =
        measure(|| loaded().and_then(|solution| solution.moves()).expect("it is whole"));
    assert_eq!(moves[0].entry.to_string(), "win in 21");
    alone("  loading it, and ranking the first moves", states, cost);
    let verify = || loaded().and_then(|solution| solution.verify()).expect("it is right");
    let solve = || whole().solve(quixo::Quixo::new(4)).expect("the game fits").states_visited();
    let (verified, [verifying, solving]) = race(2, [&verify, &solve]);
    assert_eq!(verified, states);
    report("  verifying it, against solving it", verifying, solving);

    let with_checkpoint = |request: Request<_>| {
        let pieces = tempfile::tempdir_in(folder.path()).expect("the disk has room");
        (request.checkpoint(pieces.path()).solve(board(5, 5)).expect("the game fits"), pieces)
    };
    let kept = || counts(with_checkpoint(whole()).0.stats().expect("it is whole"));
    let (counts, [kept, plain]) = race(5, [&kept, &|| counts(stats(board(5, 5), false, 0))]);
    report("Connect Four 5x5, checkpointed", kept, plain);
    let (saved, cost) = measure(|| with_checkpoint(whole().max_memory(400_000_000)).0.save(&path));
    saved.expect("400 MB are enough");
    alone("  and saved, under a limit of 400 MB", counts.iter().sum(), cost);
    size(counts.iter().sum());
}
