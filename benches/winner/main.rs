//! Who wins, from the rules alone: `cargo bench --bench winner [NAME]`. No game here states a fact, except in `boards`.

#![allow(dead_code, reason = "the examples' rules hold more than is measured")]

mod baseline;
#[path = "../../examples/common/boards.rs"]
mod boards;
#[path = "../../examples/breakthrough"]
mod breakthrough {
    use super::boards;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}
#[path = "../../examples/clobber"]
mod clobber {
    use super::boards;
    mod display;
    mod facts;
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
#[path = "../../examples/domineering"]
mod domineering {
    use super::boards;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}
mod games;
#[path = "../../examples/kalah"]
mod kalah {
    mod board;
    mod display;
    mod facts;
    mod rules;
    pub use rules::*;
}

use baseline::{Points, Scored};
use boards::Boards;
use breakthrough::Breakthrough;
use clobber::Clobber;
use common::{Bare, alone, measure, race, report};
use domineering::Domineering;
use games::{Amazons, Chomp, DotsAndBoxes, Grid, Halma, Hex, InARow, Konane, NoGo, Othello};
use perfect_play::{AlphaBeta, CanonicalForms, Need, Request, Solution};

fn main() {
    common::run(
        &[("games", games), ("threads", threads)],
        &[("small", small), ("boards", boards), ("sums", sums)],
    );
}

fn board(width: u32, height: u32) -> Boards {
    Boards::new(width, height).expect("the board fits")
}

fn domineering(width: u32, height: u32) -> Domineering {
    Domineering::new(board(width, height))
}

fn clobber(width: u32, height: u32) -> Clobber {
    Clobber::new(board(width, height))
}

fn breakthrough(width: u32, height: u32) -> Breakthrough {
    Breakthrough::new(board(width, height)).expect("the board fits")
}

fn connect_four(width: u32, height: u32) -> connect_four::ConnectFour {
    connect_four::ConnectFour::new(width, height).expect("the board fits")
}

fn kalah(holes: usize, seeds: u8) -> kalah::Kalah {
    kalah::Kalah::new(holes, seeds, true).expect("the board fits")
}

fn solve<G: Scored>(game: G, threads: usize) -> Solution<G> {
    Request::new(Need::Value)
        .outcome_only(true)
        .threads(threads)
        .solve(game)
        .expect("no limit is set")
}

fn value<G: Scored>(solution: &Solution<G>) -> i32 {
    solution.value().expect("a game for two has a value").points()
}

/// Our time over the baseline's, on one thread. Both must find the value that is `wanted`.
fn ratio<G: Scored>(name: &str, wanted: i32, rounds: usize, game: impl Fn() -> G) -> f64 {
    let (found, [ours, theirs]) =
        race(rounds, [&|| value(&solve(Bare(game()), 1)), &|| baseline::value(&Bare(game()))]);
    assert_eq!(found, wanted, "{name}");
    report(name, ours, theirs);
    ours.seconds / theirs.seconds
}

fn report_mean(ratios: &[f64]) {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!(
        "the geometric mean is {mean:.3}x its time, and the worst {:.3}x",
        ratios.iter().copied().fold(0.0, f64::max)
    );
}

/// Boards that take the baseline from one second to half a minute.
fn games() {
    report_mean(&[
        ratio("Domineering 7x7", 1, 1, || domineering(7, 7)),
        ratio("Clobber 6x4", -1, 1, || clobber(6, 4)),
        ratio("Breakthrough 4x5", -1, 1, || breakthrough(4, 5)),
        ratio("Connect Four 6x5", 0, 1, || connect_four(6, 5)),
        ratio("Kalah, 6 holes of 3 seeds", 2, 1, || kalah(6, 3)),
        ratio("Hex 5x4", 1, 1, || Hex::new(Grid::new(5, 4))),
        ratio("four in a row on 5x4", 0, 1, || InARow::<20>::new(5)),
        ratio("Othello 6x5", 1, 1, || Othello(Grid::new(6, 5))),
        ratio("Konane 6x6", -1, 1, || Konane(Grid::new(6, 6))),
        ratio("NoGo 6x3", 1, 1, || NoGo(Grid::new(6, 3))),
        ratio("Amazons 6x3", 1, 1, || Amazons(Grid::new(6, 3))),
        ratio("Halma 6x5", 1, 1, || Halma { grid: Grid::new(6, 5), camp: 2 }),
        ratio("dots and boxes 5x2", -2, 1, || DotsAndBoxes::new(5, 2)),
        ratio("Chomp 16x10", 1, 1, || Chomp::<10>(16)),
    ]);
}

/// Boards that take the baseline less, and so leave little time to learn.
fn small() {
    report_mean(&[
        ratio("Domineering 7x6", 1, 3, || domineering(7, 6)),
        ratio("Clobber 11x2", 1, 3, || clobber(11, 2)),
        ratio("Breakthrough 3x6", 1, 3, || breakthrough(3, 6)),
        ratio("Connect Four 5x5", 0, 3, || connect_four(5, 5)),
        ratio("Kalah, 5 holes of 3 seeds", 8, 3, || kalah(5, 3)),
        ratio("Hex 4x4", 1, 3, || Hex::new(Grid::new(4, 4))),
        ratio("four in a row on 4x4", 0, 3, || InARow::<16>::new(4)),
        ratio("Othello 5x5", 1, 3, || Othello(Grid::new(5, 5))),
        ratio("Konane 6x5", -1, 3, || Konane(Grid::new(6, 5))),
        ratio("NoGo 4x4", -1, 3, || NoGo(Grid::new(4, 4))),
        ratio("Amazons 4x4", 1, 3, || Amazons(Grid::new(4, 4))),
        ratio("Halma 5x5", 1, 3, || Halma { grid: Grid::new(5, 5), camp: 2 }),
        ratio("dots and boxes 4x2", 2, 3, || DotsAndBoxes::new(4, 2)),
        ratio("Chomp 25x10", 1, 3, || Chomp::<10>(25)),
    ]);
}

fn threads() {
    fn compare<G: Scored>(name: &str, wanted: i32, game: impl Fn() -> G) {
        let on = |threads| value(&solve(Bare(game()), threads));
        let (found, [one, two]) = race(1, [&|| on(1), &|| on(2)]);
        assert_eq!(found, wanted, "{name}");
        report(&format!("{name}, 2 threads against 1"), two, one);
    }
    compare("Domineering 8x6", -1, || domineering(8, 6));
    compare("Clobber 5x5", -1, || clobber(5, 5));
    compare("Breakthrough 3x7", -1, || breakthrough(3, 7));
}

/// The examples with their facts. Domineering's winner is that of Breuker, Uiterwijk and van den Herik, and Breakthrough's that of
/// Saffidine, Jouandeau and Cazenave. Clobber's agrees with a separate solver, which turns small parts into canonical forms.
fn boards() {
    fn time<G: Scored>(name: &str, wanted: i32, game: G) {
        let (solution, cost) = measure(|| solve(game, 2));
        assert_eq!(value(&solution), wanted, "{name}");
        alone(&format!("{name}, 2 threads"), solution.states_visited(), cost);
    }
    time("Domineering 8x8", 1, domineering(8, 8));
    time("Clobber 6x5", -1, clobber(6, 5));
    time("Breakthrough 5x5", -1, breakthrough(5, 5));
}

/// Who wins with the facts about sums, against alpha-beta with all other facts; and canonical forms.
fn sums() {
    let request = || Request::new(Need::Value).outcome_only(true).threads(1);
    for (width, height) in [(12, 2), (14, 2)] {
        let game = || Clobber::new(board(width, height));
        let plain = || request().solve_with(&AlphaBeta::new(), game()).unwrap().value();
        let (_, [ours, plain]) = race(1, [&|| request().solve(game()).unwrap().value(), &plain]);
        report(&format!("Clobber {height}x{width}"), ours, plain);
    }
    // The outcomes are Breuker, Uiterwijk and van den Herik's.
    for (width, height, outcome) in [(5, 5, "P"), (6, 4, "N")] {
        let mut forms = CanonicalForms::new(domineering(width, height));
        let (form, cost) = measure(|| forms.start().unwrap());
        assert_eq!(form.outcome().to_string(), outcome);
        alone(&format!("the form of Domineering {height}x{width}"), forms.states_visited(), cost);
    }
}
