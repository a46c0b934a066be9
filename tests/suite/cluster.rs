//! Several processes on loopback, against one.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use perfect_play::{Cluster, Error, Need, Outcome, PeerProblem, Request};
use proptest::prelude::*;
use socket2::{Domain, Socket, Type};
use tempfile::TempDir;

use crate::agreement::kind;
use crate::disk::tower;
use crate::examples::tic_tac_toe::TicTacToe;
use crate::facts::{anywhere, large};
use crate::program::{Run, binary, json, plain_answer, printed, refused};
use crate::random_game::{
    Board, ENCODED, INDEXED, Kind, LAYERED, Number, RandomGame, SYMMETRIC, UNMOVES, cases,
};
use crate::saved::with_command;
use crate::verification::entries;

/// Free ports, from below those that the system hands out, so that nothing takes them meanwhile.
fn hosts(count: usize) -> Vec<String> {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let first = 12_000 + (std::process::id() % 10) as u16 * 2000;
    std::iter::repeat_with(|| {
        SocketAddr::from(([127, 0, 0, 1], first + NEXT.fetch_add(1, Relaxed)))
    })
    .filter(|&address| is_free(address))
    .take(count)
    .map(|address| address.to_string())
    .collect()
}

/// This binds as `TcpListener` does, but must not listen. A child process that another test is starting
/// holds a copy of every socket until its `exec`, and the copy of a listener would keep the port in use.
fn is_free(address: SocketAddr) -> bool {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_reuse_address(cfg!(unix)).unwrap();
    socket.bind(&address.into()).is_ok()
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn random_games(seed: u64, cycles: bool, processes in 1..4_usize) {
        let outcomes = Board::random(seed, Kind { payoffs: -1..=1, stuck: true, ..kind(false, cycles) });
        let scores = Board::random(seed, Kind { rewards: -900..=900, ..kind(false, false) });
        agrees::<Outcome, { LAYERED | ENCODED | SYMMETRIC }>(&outcomes, processes);
        agrees::<Outcome, { LAYERED | INDEXED | SYMMETRIC }>(&outcomes, processes);
        agrees::<Outcome, { LAYERED | INDEXED | UNMOVES | ENCODED | SYMMETRIC }>(&outcomes, processes);
        agrees::<i32, { LAYERED | ENCODED | SYMMETRIC }>(&scores, processes);
    }

    #[test]
    fn scores_with_cycles(seed: u64, processes in 1..4_usize, rewards in prop::sample::select(vec![-9..=2, -1..=-1])) {
        let path = Board::random(seed, Kind { rewards, ..kind(true, true) });
        for board in [Board::random(seed, kind(false, true)), path] {
            agrees::<i32, { LAYERED | ENCODED | SYMMETRIC }>(&board, processes);
            agrees::<i32, { LAYERED | INDEXED | SYMMETRIC }>(&board, processes);
        }
    }
}

#[test]
fn a_large_game_with_cycles() {
    let outcomes =
        large(Kind { payoffs: -1..=1, ..kind(false, true) }, (20_000, 12, 30), anywhere(20_000));
    agrees::<Outcome, { ENCODED | UNMOVES | SYMMETRIC }>(&outcomes, 2);
    let path =
        large(Kind { rewards: -9..=-1, ..kind(true, true) }, (30_000, 500, 64), anywhere(30_000));
    agrees::<i32, { LAYERED | ENCODED | SYMMETRIC }>(&path, 3);
}

#[test]
fn each_process_streams_through_a_folder_of_its_own() {
    let outcomes = |cycles| Kind { payoffs: -1..=1, ..kind(false, cycles) };
    let (cyclic, layered) =
        (large(outcomes(true), (20_000, 12, 30), anywhere(20_000)), tower(outcomes(false), 30));
    agrees_within::<Outcome, { ENCODED | UNMOVES | SYMMETRIC }>(&cyclic, 2, Some(40_000));
    agrees_within::<Outcome, { LAYERED | ENCODED | SYMMETRIC }>(&cyclic, 3, Some(20_000));
    agrees_within::<Outcome, { LAYERED | ENCODED | SYMMETRIC }>(&layered, 2, Some(4000));
    agrees_within::<Outcome, { LAYERED | INDEXED | SYMMETRIC }>(&layered, 3, Some(1000));
}

fn agrees<P: Number, const STATED: u8>(board: &Arc<Board>, processes: usize) {
    agrees_within::<P, STATED>(board, processes, None);
}

/// With a `buffer`, the processes stream. Each has less of it than the one before.
fn agrees_within<P: Number, const STATED: u8>(
    board: &Arc<Board>,
    processes: usize,
    buffer: Option<u64>,
) {
    let (hosts, game) = (hosts(processes), || RandomGame::<P, STATED>::new(board));
    // A large game is not symmetric, and without room for its moves it takes the longest way.
    let request = || match board.moves.len() > 1024 {
        true => Request::new(Need::Table).symmetry(false).move_cache(0),
        false => Request::new(Need::Table),
    };
    let folder = tempfile::tempdir().unwrap();
    let solve = |process: usize| {
        let streaming = |bytes| {
            request()
                .scratch(folder.path().join(process.to_string()))
                .scratch_buffer(bytes >> process)
        };
        buffer
            .map_or_else(request, streaming)
            .solve_on(&Cluster::new(&hosts, process).unwrap(), game())
    };
    std::thread::scope(|scope| {
        for process in 1..processes {
            scope.spawn(move || {
                assert!(matches!(solve(process), Ok(None) | Err(Error::GainingCycle { .. })))
            });
        }
        let (together, alone) = match (solve(0), request().solve(game())) {
            (Err(Error::GainingCycle { cycle, .. }), Err(Error::GainingCycle { .. })) => {
                let states =
                    Vec::from_iter(cycle.iter().map(|name| name.parse::<usize>().unwrap()));
                let leads_on = |at: usize| {
                    board.moves[states[at]]
                        .iter()
                        .any(|edge| edge.to & !1 == states[(at + 1) % states.len()])
                };
                return assert!((0..states.len()).all(leads_on), "{cycle:?}");
            }
            (together, alone) => (together.unwrap().unwrap(), alone.unwrap()),
        };
        assert_eq!(
            (entries(&together), together.states_visited()),
            (entries(&alone), alone.states_visited())
        );
        assert_eq!(
            together.best_move().unwrap().map(|best| best.mv),
            alone.best_move().unwrap().map(|best| best.mv)
        );
    });
}

/// The fields that say how an answer was found.
const HOW: [&str; 3] = ["engine", "algorithm", "unused_facts"];

struct Processes {
    folder: TempDir,
    running: Vec<Child>,
}

impl Processes {
    fn new(count: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("hosts"),
            format!("# On this machine\r\n{}", hosts(count).join("\r\n")),
        )
        .unwrap();
        Self { folder, running: Vec::new() }
    }

    /// Paths are within the folder.
    fn start(&mut self, lines: &[&str]) -> &mut Self {
        for (process, line) in lines.iter().enumerate() {
            let mut words = line.split(' ').filter(|word| !word.is_empty());
            let mut command = Command::new(binary(words.next().unwrap()));
            command.args(words).args([
                "--json",
                "--threads",
                "1",
                "--hosts",
                "hosts",
                "--process",
                &process.to_string(),
            ]);
            self.running.push(
                command
                    .current_dir(&self.folder)
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped())
                    .spawn()
                    .unwrap(),
            );
        }
        self
    }

    fn finish(&mut self) -> Vec<Run> {
        self.running.drain(..).map(|child| Run::of(child.wait_with_output().unwrap())).collect()
    }

    /// The answer, once it has been held against that of one machine.
    fn answer(&mut self, line: &str) -> serde_json::Value {
        let runs = self.finish();
        assert!(
            runs.iter().all(|run| run.status == 0) && runs[1].stdout.is_empty(),
            "{}",
            runs[0].stderr
        );
        let (together, alone): (serde_json::Value, _) =
            (serde_json::from_str(&runs[0].stdout).unwrap(), plain_answer(line));
        for (field, value) in
            alone.as_object().unwrap().iter().filter(|(field, _)| !HOW.contains(&field.as_str()))
        {
            assert_eq!(together[field], *value, "{field} of `{line}`");
        }
        together
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        self.running.iter_mut().for_each(|child| drop(child.kill()));
    }
}

#[test]
fn three_processes_save_the_table_of_one() {
    for game in [
        "connect_four --width 4 --height 4",
        "quixo --size 3",
        "kalah --holes 3 --seeds 2",
        "sliding_puzzle --size 2x4",
    ] {
        let (stats, mut processes) = (with_command(game, "stats"), Processes::new(3));
        let answer =
            processes.start(&[&format!("{stats} --save table"), &stats, &stats]).answer(&stats);
        assert_eq!(answer["states_per_process"].as_array().unwrap().len(), 3);
        let load = format!("--load '{}'", processes.folder.path().join("table").display());
        assert_eq!(
            json(&format!("{} {load}", with_command(game, "verify")), "")["states"],
            answer["states"]
        );
        let moves = with_command(game, "analyze --json");
        let together = processes.start(&[&*moves; 3]).finish().remove(0).stdout;
        let alone = printed(&format!("{moves} {load}"), "");
        assert_eq!(together.split("\"engine").next(), alone.split("\"engine").next());
    }
}

#[test]
fn a_killed_process_ends_the_solve_and_the_same_commands_resume_it() {
    for (stats, piece) in [
        ("connect_four stats --width 4 --height 5", "keys-11-parts"),
        ("chess_endgame stats --ending KRvK", "entries-0-parts"),
    ] {
        let (line, mut processes) = (format!("{stats} --checkpoint kept"), Processes::new(2));
        processes.start(&[&*line; 2]);
        let is_kept = |folder: &Path, process| {
            folder.join(format!("kept/process-{process}-of-2/{piece}.piece")).exists()
        };
        while !(0..2).all(|process| is_kept(processes.folder.path(), process)) {
            assert!(processes.running[0].try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        processes.running[1].kill().unwrap();
        let first = processes.finish().remove(0);
        assert!(
            first.status == 1 && first.stdout.is_empty() && first.stderr.contains("process 1"),
            "{}",
            first.stderr
        );
        assert!(processes.start(&[&*line; 2]).answer(stats)["resumed_states"].as_u64() > Some(0));
    }
}

#[test]
fn every_process_learns_why_there_is_no_answer() {
    let all_say = |lines: &[&str], status, words| {
        for run in Processes::new(lines.len()).start(lines).finish() {
            assert!(
                run.status == status && !run.stdout.contains("value") && run.stderr.contains(words),
                "{lines:?}: {}",
                run.stderr
            );
        }
    };
    all_say(&["quixo --size 3", "quixo --size 3", "quixo --size 4"], 1, "another game");
    all_say(&["quixo --size 3", "quixo --size 3 --no-symmetry"], 1, "symmetry");
    all_say(&["connect_four", "connect_four --max-memory 40MB", "connect_four"], 3, "memory limit");
}

#[test]
fn bad_addresses_are_refused() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let cluster = Cluster::new([taken.local_addr().unwrap().to_string()], 0).unwrap();
    let game = RandomGame::<Outcome, { LAYERED | ENCODED | SYMMETRIC }>::new(&Board::random(
        1,
        kind(false, false),
    ));
    let refusal = Request::new(Need::Table).solve_on(&cluster, game);
    assert!(matches!(refusal, Err(Error::Peer { problem: PeerProblem::CannotListen(_), .. })));
    refused("quixo --hosts - --process 0", "127.0.0.1:1\n\n127.0.0.1\n", 2, &["line 3"]);
    refused("quixo --hosts - --process 1", "127.0.0.1:1\n", 2, &["no process 1"]);
    refused("quixo export --hosts - --process 0", "127.0.0.1:1\n", 2, &["--save"]);
}

#[cfg(unix)]
#[test]
fn the_manuals_commands_solve_a_game() {
    let (folder, hosts) = (TempDir::new().unwrap(), hosts(2));
    let script = crate::manual::script("cluster.md")
        .replace("cargo build --release --features cluster --example connect_four", "")
        .replace("target/release/examples/connect_four", r#""$0""#)
        .replace("127.0.0.1:7101", &hosts[0])
        .replace("127.0.0.1:7102", &hosts[1]);
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).arg(binary("connect_four")).current_dir(&folder);
    let run = Run::of(shell.output().unwrap());
    assert_eq!(run.status, 0, "{}", run.stderr);
    let alone = printed("connect_four stats --width 4 --height 4", "");
    assert!(run.stdout.lines().take(7).eq(alone.lines().take(7)), "{}", run.stdout);
}

#[test]
fn a_process_listens_where_it_is_told_and_never_on_loopback_for_remote_peers() {
    let game = || crate::examples::tic_tac_toe::TicTacToe;
    // This address is reserved for documentation. Process 0 calls nobody, so nothing is sent to it.
    let listed = [hosts(1).remove(0), "192.0.2.1:7101".into()];
    let error =
        Request::new(Need::Table).solve_on(&Cluster::new(&listed, 0).unwrap(), game()).unwrap_err();
    assert!(
        matches!(error, Error::Peer { problem: PeerProblem::CannotListen(_), .. })
            && error.to_string().contains("--listen"),
        "{error}"
    );

    // Nobody calls the last process, which cannot listen on its own entry.
    let solve = |cluster: Cluster| Request::new(Need::Table).solve_on(&cluster, game()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| solve(Cluster::new(&listed, 1).unwrap().listen_on(hosts(1).remove(0))));
        let solution = solve(Cluster::new(&listed, 0).unwrap().listen_on("127.0.0.1")).unwrap();
        assert_eq!(solution.states_visited(), 765);
    });
}

const KEY: &str = "sixteen bytes or more";

#[test]
fn listening_beyond_loopback_needs_a_key() {
    let (folder, listed) = (TempDir::new().unwrap(), hosts(1).remove(0));
    refused("quixo --hosts - --process 0 --listen 0.0.0.0", &listed, 2, &["--cluster-key"]);
    let key = folder.path().join("key");
    fs::write(&key, "secret\n").unwrap();
    refused(
        &format!("quixo --hosts - --process 0 --cluster-key '{}'", key.display()),
        &listed,
        2,
        &["6 bytes"],
    );
    assert!(!format!("{:?}", Cluster::new([listed], 0).unwrap().key([77; 16])).contains("77, 77"));
}

#[test]
fn a_key_may_end_as_any_editor_ends_a_line() {
    let (mut processes, line) = (Processes::new(2), "quixo stats --size 3");
    fs::write(processes.folder.path().join("one"), KEY).unwrap();
    fs::write(processes.folder.path().join("other"), format!("{KEY}\r\n")).unwrap();
    processes
        .start(&[&format!("{line} --cluster-key one"), &format!("{line} --cluster-key other")])
        .answer(line);
}

#[test]
fn strangers_are_dropped_and_the_cluster_carries_on() {
    let listed = hosts(2);
    let member = |process| Cluster::new(&listed, process).unwrap();
    let solve = |cluster: Cluster| Request::new(Need::Table).solve_on(&cluster, TicTacToe);
    let call = || loop {
        match TcpStream::connect(&listed[0]) {
            Ok(socket) => break socket,
            Err(_) => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    std::thread::scope(|scope| {
        let first = scope.spawn(|| solve(member(0).key(KEY).unwrap()));
        let _silent = Vec::from_iter((0..140).map(|_| call()));
        call().write_all(&[b'?'; 1000]).unwrap();
        // This one sends the greeting and the challenge back, and then a guess. It hears only zeros.
        let (mut echo, mut greeting, mut rest) = (call(), [0; 65], Vec::new());
        echo.read_exact(&mut greeting).unwrap();
        echo.write_all(&[&greeting[..], &[7; 32]].concat()).unwrap();
        echo.read_to_end(&mut rest).unwrap();
        assert_eq!(rest, [0; 32]);
        for stranger in [member(1), member(1).key("a different secret").unwrap()] {
            assert!(matches!(
                solve(stranger),
                Err(Error::Peer { problem: PeerProblem::OtherKey, .. })
            ));
        }
        scope.spawn(|| solve(member(1).key(KEY).unwrap()).unwrap());
        assert_eq!(first.join().unwrap().unwrap().unwrap().states_visited(), 765);
    });
}

#[test]
fn all_or_none_must_have_a_scratch_folder() {
    let (hosts, folder) = (hosts(2), tempfile::tempdir().unwrap());
    let solve = |process, request: Request<TicTacToe>| {
        let cluster = Cluster::new(&hosts, process).unwrap();
        let error = request.solve_on(&cluster, TicTacToe).err().unwrap().to_string();
        assert!(error.contains("its scratch folder is"), "{error}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| solve(1, Request::new(Need::Table)));
        solve(0, Request::new(Need::Table).scratch(folder.path()));
    });
}
