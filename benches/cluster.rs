//! All of Connect Four 5×5 and of Quixo 4×4 on several processes: `cargo bench --features cluster --bench cluster`.
//!
//! It starts itself once for each process, on loopback. Memory and traffic are read from Linux's `/proc`.

#![allow(dead_code, reason = "the examples' rules hold more than is measured")]

#[path = "../examples/connect_four"]
mod connect_four {
    mod board;
    mod display;
    mod facts;
    mod rules;
    mod threats;
    pub use rules::*;
}
#[path = "../examples/quixo"]
mod quixo {
    mod board;
    mod display;
    mod facts;
    mod ranking;
    mod rules;
    pub use rules::*;
}

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Instant;

use perfect_play::{Cluster, Game, Need, Outcome, Request, Stats};

const STATES: u64 = 69_763_700;
/// Up to symmetry, by Burnside's lemma.
const QUIXO_STATES: u64 = 5_398_083;

fn main() {
    if let Ok(part) = std::env::var("PART") {
        return take_part(&part);
    }
    // Names that are given are those of other benchmarks.
    if std::env::args().skip(1).any(|arg| !arg.starts_with('-')) {
        return;
    }
    compare("connect", STATES, Some(count_moves()));
    compare("quixo", QUIXO_STATES, None);
}

fn compare(game: &str, states: u64, moves: Option<usize>) {
    let mut quickest = [(f64::INFINITY, 0, 0); 3];
    for _ in 0..3 {
        for (best, (processes, threads)) in quickest.iter_mut().zip([(1, 2), (2, 1), (4, 1)]) {
            *best =
                std::cmp::min_by(*best, run(game, processes, threads), |a, b| a.0.total_cmp(&b.0));
        }
    }
    let (seconds_alone, bytes_alone, _) = quickest[0];
    for (name, (seconds, bytes, sent)) in
        ["1 process of 2 threads", "2 processes of 1", "4 processes of 1"].into_iter().zip(quickest)
    {
        println!(
            "{game:<8} {name:<24} {seconds:>6.2} s ({:.2}x)   the largest holds {:>4} MB ({:.0}%)   {:.1} bytes sent a state{}",
            seconds / seconds_alone,
            bytes / 1_000_000,
            100.0 * bytes as f64 / bytes_alone as f64,
            sent as f64 / states as f64,
            moves.map_or(String::new(), |moves| format!(
                ", {:.1} a move",
                sent as f64 / moves as f64
            )),
        );
    }
}

fn count_moves() -> usize {
    let game = connect_four::ConnectFour::new(5, 5).expect("the board fits");
    let (solution, mut moves) =
        (Request::new(Need::Table).symmetry(false).solve(game).expect("the game fits"), 0);
    let count = |position: perfect_play::Position<'_, _>| {
        let (game, board) = (solution.game(), position.state());
        moves += game.payoff(board).map_or_else(|| game.moves(board).into_iter().count(), |_| 0);
        Ok(())
    };
    solution.for_each_state(count).expect("it is whole");
    moves
}

/// The number after `label` in a file of `/proc`, or 0.
fn figure(file: &str, label: &str) -> u64 {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    text.split_once(label)
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok())
        .unwrap_or(0)
}

/// The seconds, the peak of the largest process, and the bytes sent.
fn run(game: &str, processes: usize, threads: usize) -> (f64, u64, u64) {
    let free: Vec<_> =
        (0..processes).map(|_| TcpListener::bind("127.0.0.1:0").expect("a port is free")).collect();
    let hosts = Vec::from_iter(
        free.into_iter().map(|port| port.local_addr().expect("it is bound").to_string()),
    )
    .join(" ");
    let (started, sent_before) = (Instant::now(), figure("/proc/net/dev", " lo:"));
    let start = |process| {
        let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
        command
            .env("PART", format!("{game} {process} {threads} {hosts}"))
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts")
    };
    let peaks = Vec::from_iter((0..processes).map(start)).into_iter().map(|child| {
        let output = child.wait_with_output().expect("it ends");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("it prints its peak")
    });
    let peak = peaks.fold(0, u64::max);
    (started.elapsed().as_secs_f64(), peak, figure("/proc/net/dev", " lo:") - sent_before)
}

/// `part` is the game, the process's number, its threads and the hosts.
fn take_part(part: &str) {
    let words: Vec<_> = part.split(' ').collect();
    if words[0] == "quixo" {
        let stats = solve(quixo::Quixo::new(4), true, &words[1..]);
        assert!(stats.is_none_or(|stats| {
            stats.states == QUIXO_STATES && stats.distances[&Outcome::Win].contains_key(&21)
        }));
    } else {
        let stats = solve(
            connect_four::ConnectFour::new(5, 5).expect("the board fits"),
            false,
            &words[1..],
        );
        assert!(stats.is_none_or(
            |stats| (stats.states, stats.values[&Outcome::Win]) == (STATES, 27_296_634)
        ));
    }
    println!("{}", 1024 * figure("/proc/self/status", "VmHWM:"));
}

/// One host alone is no cluster.
fn solve<G: Game>(game: G, symmetry: bool, words: &[&str]) -> Option<Stats<G::Payoff>> {
    let [process, threads] = [0, 1].map(|at| words[at].parse().expect("it is a number"));
    let request = Request::new(Need::Table).symmetry(symmetry).threads(threads);
    let solution = match &words[2..] {
        [_] => request.solve(game).map(Some),
        hosts => request
            .solve_on(&Cluster::new(hosts.iter().copied(), process).expect("it is listed"), game),
    };
    solution.expect("the game fits").map(|solution| solution.stats().expect("it is whole"))
}
