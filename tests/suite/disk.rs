//! Whole games through a scratch folder. A buffer of a few kilobytes forces on small games every path that a huge one takes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use perfect_play::{Cancel, Error, Need, Outcome, Request, Stop};

use crate::agreement::kind;
use crate::facts::{anywhere, large};
use crate::random_game::{
    Board, ENCODED, Edge, Hook, INDEXED, Kind, LAYERED, NEIGHBOURS, Number, RandomGame, SYMMETRIC,
    UNMOVES,
};
use crate::verification::entries;

const SORTED: u8 = SYMMETRIC | LAYERED | ENCODED;
const ONE_LAYER: u8 = SYMMETRIC | ENCODED;
const DENSE: u8 = SYMMETRIC | LAYERED | INDEXED;
const IN_PLACE: u8 = DENSE | UNMOVES;
const PUZZLE: u8 = SYMMETRIC | INDEXED | UNMOVES;

/// Three layers of 5,000 states, with every move to the next.
pub fn tower(kind: Kind, bits: u32) -> Arc<Board> {
    const WIDTH: usize = 5000;
    let (mut random, mut moves, mut payoffs) =
        (fastrand::Rng::with_seed(3), Vec::new(), Vec::new());
    for state in 0..3 * WIDTH {
        let below = (state / WIDTH).checked_sub(1).filter(|_| state % 9 > 0);
        let mut edge = |layer: usize| Edge {
            to: layer * WIDTH + random.usize(..WIDTH),
            reward: random.i64(kind.rewards.clone()),
            keeps_turn: kind.single || random.u8(..9) == 0,
        };
        moves.push(Vec::from_iter([below; 3].into_iter().flatten().map(&mut edge)));
        payoffs.push(below.is_none().then(|| random.i64(kind.payoffs.clone())));
    }
    Arc::new(Board::new(
        kind,
        moves,
        payoffs,
        Vec::from_iter((0..=3).map(|layer| layer * WIDTH)),
        bits,
    ))
}

fn outcomes(cycles: bool) -> Kind {
    Kind { payoffs: -1..=1, ..kind(false, cycles) }
}

fn cyclic(bits: u32) -> Arc<Board> {
    large(outcomes(true), (14_000, 12, bits), anywhere(14_000))
}

fn puzzle() -> Arc<Board> {
    large(
        Kind { rewards: -1..=-1, payoffs: 0..=0, ..kind(true, true) },
        (6000, 500, 30),
        anywhere(6000),
    )
}

fn whole<P: Number, const STATED: u8>() -> Request<RandomGame<P, STATED>> {
    Request::new(Need::Table).symmetry(false).trust_facts(true)
}

/// Counts the calls for moves, and does something at one of them.
fn count_calls(
    board: &Board,
    at: usize,
    act: impl Fn() + Send + Sync + 'static,
) -> Arc<AtomicUsize> {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let hook = move || (counter.fetch_add(1, Relaxed) == at).then(&act).unwrap_or_default();
    board.on_moves.set(Hook(Box::new(hook))).unwrap();
    calls
}

/// Gives how many times as often it made moves as in memory.
fn streams<P: Number, const STATED: u8>(board: &Arc<Board>, buffer: u64, algorithm: &str) -> f64 {
    let (folder, game) = (tempfile::tempdir().unwrap(), || RandomGame::<P, STATED>::new(board));
    let calls = count_calls(board, usize::MAX, || {});
    let in_memory = whole().solve(game()).unwrap();
    let calls_in_memory = calls.swap(0, Relaxed);
    let on_disk = whole().scratch(folder.path()).scratch_buffer(buffer).solve(game()).unwrap();
    let ratio = calls.load(Relaxed) as f64 / calls_in_memory as f64;
    assert_eq!(on_disk.algorithm(), algorithm);
    assert!(entries(&on_disk) == entries(&in_memory), "{algorithm}");
    assert_eq!(
        (on_disk.stats().unwrap(), on_disk.states_visited()),
        (in_memory.stats().unwrap(), in_memory.states_visited())
    );
    assert_eq!(on_disk.verify().unwrap(), board.moves.len() as u64);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    ratio
}

#[test]
fn sorted_layers_stream_past_windows() {
    // Keys that are dense, sparse, and of three words.
    for bits in [20, 60, 130] {
        assert!(
            streams::<Outcome, SORTED>(&tower(outcomes(false), bits), 6000, "sorted layers") > 1.5
        );
    }
    let scored = Kind { rewards: -900..=900, ..kind(false, false) };
    assert!(streams::<i32, SORTED>(&tower(scored, 30), 6000, "sorted layers") > 1.5);
    assert!(
        streams::<Outcome, SORTED>(&tower(outcomes(false), 30), 1 << 24, "sorted layers") < 1.1
    );
}

#[test]
fn games_with_cycles_stream_from_an_encoding() {
    for (bits, buffer) in [(20, 8000), (60, 100_000), (130, 30_000), (30, 1 << 24)] {
        streams::<Outcome, SORTED>(&cyclic(bits), buffer, "sorted retrograde");
        streams::<Outcome, ONE_LAYER>(&cyclic(bits), buffer, "sorted retrograde");
    }
    let scores =
        large(Kind { payoffs: -2..=2, ..kind(false, true) }, (10_000, 8, 40), anywhere(10_000));
    streams::<i32, SORTED>(&scores, 8000, "sorted retrograde");
    streams::<i32, SORTED>(&puzzle(), 8000, "sorted retrograde");
}

#[test]
fn indexed_games_stream() {
    streams::<Outcome, DENSE>(&tower(outcomes(false), 30), 2000, "dense sweep");
    streams::<Outcome, DENSE>(&cyclic(30), 2000, "indexed retrograde");
    // A layer that fits costs no more moves than in memory.
    assert!(streams::<Outcome, IN_PLACE>(&cyclic(30), 11_000, "in-place retrograde") < 1.01);
    assert!(streams::<Outcome, IN_PLACE>(&cyclic(30), 4000, "in-place retrograde") > 1.01);
    streams::<Outcome, { SYMMETRIC | LAYERED | NEIGHBOURS }>(
        &cyclic(30).alternating(),
        4000,
        "in-place retrograde",
    );
    streams::<i32, PUZZLE>(&puzzle(), 3500, "in-place retrograde");
}

/// Distances past 125 need cells of two bytes, which no longer fit.
#[test]
fn cells_that_widen_move_to_disk() {
    let before = |state: usize, _: &mut fastrand::Rng| Some(state.saturating_sub(10));
    let board = large(Kind { payoffs: -1..=-1, ..kind(false, true) }, (2000, 2000, 30), before);
    streams::<Outcome, PUZZLE>(&board, 3000, "in-place retrograde");
}

/// Runs `$test` with a game and a buffer for each algorithm that streams.
macro_rules! for_each_algorithm {
    ($test:ident) => {
        $test::<Outcome, SORTED>(&|| tower(outcomes(false), 30), 6000);
        $test::<Outcome, SORTED>(&|| cyclic(60), 20_000);
        $test::<Outcome, DENSE>(&|| tower(outcomes(false), 30), 2000);
        $test::<Outcome, IN_PLACE>(&|| cyclic(30), 4000);
        $test::<i32, PUZZLE>(&puzzle, 3500);
    };
}

#[test]
fn the_limit_on_disk_binds() {
    fn test<P: Number, const STATED: u8>(board: &dyn Fn() -> Arc<Board>, buffer: u64) {
        let folder = tempfile::tempdir().unwrap();
        let request =
            whole::<P, STATED>().scratch(folder.path()).scratch_buffer(buffer).max_disk(1000);
        let solved = request.solve(RandomGame::new(&board()));
        assert!(
            matches!(solved, Err(Error::Stopped { reason: Stop::Disk(1000), .. })),
            "{solved:?}"
        );
    }
    for_each_algorithm!(test);
}

#[test]
fn a_solve_that_streams_resumes_from_its_checkpoint() {
    fn test<P: Number, const STATED: u8>(board: &dyn Fn() -> Arc<Board>, buffer: u64) {
        let solve = |folder: &Path, stop_at, buffer| {
            let (board, cancel) = (board(), Cancel::new());
            let request = whole::<P, STATED>()
                .threads(1)
                .checkpoint(folder)
                .scratch_buffer(buffer)
                .cancelled_by(&cancel);
            let calls = count_calls(&board, stop_at, move || cancel.cancel());
            (
                request.solve(RandomGame::new(&board)).map(|solution| entries(&solution)),
                calls.load(Relaxed),
            )
        };
        let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (wanted, calls) = solve(first.path(), usize::MAX, buffer);
        for stop_at in [calls / 3, calls / 2] {
            let _ = solve(second.path(), stop_at, buffer);
        }
        // A run may go on with more memory, or with less.
        for buffer in [1 << 24, buffer] {
            assert!(
                solve(second.path(), usize::MAX, buffer).0.unwrap() == *wanted.as_ref().unwrap()
            );
        }
    }
    for_each_algorithm!(test);
}

/// A lower layer is solved again, while the unfinished one is still in the checkpoint's file.
#[test]
fn unfinished_work_outlives_a_lost_layer() {
    let solve = |folder: &Path, pause_at: usize, stop_at: usize| {
        let (board, cancel) = (cyclic(30), Cancel::new());
        let request = whole::<Outcome, IN_PLACE>().threads(1).checkpoint(folder);
        let request = request.scratch_buffer(4000).cancelled_by(&cancel);
        let calls = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&calls);
        let hook = move || match counter.fetch_add(1, Relaxed) {
            // A save is due after this.
            call if call == pause_at => std::thread::sleep(Duration::from_millis(400)),
            call if call == stop_at => cancel.cancel(),
            _ => {}
        };
        board.on_moves.set(Hook(Box::new(hook))).unwrap();
        let solved = request.solve(RandomGame::new(&board));
        (solved.map(|solution| entries(&solution)), calls.load(Relaxed))
    };
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (wanted, calls) = solve(first.path(), usize::MAX, usize::MAX);
    assert!(solve(second.path(), calls * 3 / 4, calls - 20).0.is_err());
    let named = |start: &str| {
        let mut files = fs::read_dir(second.path()).unwrap().map(Result::unwrap);
        files.find(|file| file.file_name().to_str().unwrap().starts_with(start)).unwrap().path()
    };
    assert!(named("waves-unfinished").exists());
    fs::remove_file(named("waves-0")).unwrap();
    assert!(solve(second.path(), 0, usize::MAX).0.unwrap() == wanted.unwrap());
}

/// The descriptors of the files without a name that this process has in a folder.
#[cfg(target_os = "linux")]
fn open_in(folder: &Path) -> Vec<PathBuf> {
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten().map(|entry| entry.path());
    descriptors
        .filter(|path| fs::read_link(path).is_ok_and(|file| file.starts_with(folder)))
        .collect()
}

/// Makes a descriptor stand for another file, or for its own with other rights.
#[cfg(target_os = "linux")]
fn replace(descriptor: &Path, file: fs::File) {
    let number = descriptor.file_name().unwrap().to_str().unwrap().parse().unwrap();
    // SAFETY: both descriptors are open, and stay so.
    assert!(unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&file), number) } == number);
}

/// Each fault strikes at several moments. The solve must then fail and name the folder, or else be right.
#[test]
#[cfg(target_os = "linux")]
fn a_failing_disk_never_gives_a_wrong_table() {
    fn open(path: &Path, read: bool, write: bool) -> fs::File {
        fs::File::options().read(read).write(write).open(path).unwrap()
    }
    type Fault = fn(&Path);
    const FAULTS: [(Fault, &str); 5] = [
        (|file| replace(file, open(file, true, false)), "cannot be written"),
        (|file| replace(file, open(file, false, true)), "cannot be read"),
        (|file| replace(file, open("/dev/full".as_ref(), true, true)), ""),
        (|file| open(file, false, true).set_len(10).unwrap(), ""),
        (
            |file| {
                fs::write(file, Vec::from_iter(fs::read(file).unwrap().iter().map(|byte| byte ^ 4)))
                    .unwrap()
            },
            "is damaged",
        ),
    ];
    fn test<P: Number, const STATED: u8>(board: &dyn Fn() -> Arc<Board>, buffer: u64) {
        let folder = tempfile::tempdir().unwrap();
        let solve = |at, fault: fn(&Path)| {
            let (board, path) = (board(), folder.path().to_owned());
            let calls =
                count_calls(&board, at, move || open_in(&path).iter().for_each(|file| fault(file)));
            let request =
                whole::<P, STATED>().threads(1).scratch(folder.path()).scratch_buffer(buffer);
            (
                request.solve(RandomGame::new(&board)).and_then(|solution| solution.stats()),
                calls.load(Relaxed),
            )
        };
        let (wanted, calls) = solve(usize::MAX, |_| {});
        for (fault, words) in FAULTS {
            let solved = [2, 5, 7].map(|eighths| solve(calls * eighths / 8, fault).0);
            assert!(solved.iter().any(Result::is_err), "{STATED}: {words}");
            for solved in solved {
                match solved {
                    Ok(stats) => assert_eq!(&stats, wanted.as_ref().unwrap()),
                    Err(Error::File { path, problem, .. }) => {
                        assert!(
                            path == folder.path() && problem.to_string().contains(words),
                            "{problem}"
                        );
                    }
                    Err(other) => panic!("{other}"),
                }
            }
        }
    }
    for_each_algorithm!(test);
}

#[cfg(feature = "cli")]
mod command_line {
    use crate::program::{Run, binary, plain_answer, refused};

    const BOARD: &str = "connect_four stats --width 4 --height 5";

    #[test]
    fn the_saved_table_is_the_same_to_the_byte() {
        let folder = tempfile::tempdir().unwrap();
        for game in [BOARD, "chess_endgame stats --ending KRvK", "sliding_puzzle stats --size 2x4"]
        {
            let [there, here] = [format!("--scratch '{}'", folder.path().display()), String::new()]
                .map(|scratch| {
                    let table = folder.path().join("table");
                    (
                        plain_answer(&format!("{game} {scratch} --save '{}'", table.display())),
                        std::fs::read(table).unwrap(),
                    )
                });
            assert!(there == here, "{game}");
        }
    }

    #[test]
    fn running_out_of_memory_names_the_option_only_where_it_would_help() {
        refused("connect_four stats --max-memory 60MB", "", 3, &["--scratch", "of disk"]);
        refused("quixo stats --size 5 --max-memory 60MB", "", 3, &["--scratch", "GB of disk"]);
        let run = crate::program::finish(crate::program::command("royal_ur --max-memory 60MB"));
        assert!(run.status == 3 && !run.stderr.contains("scratch"), "{}", run.stderr);
    }

    #[test]
    #[cfg(unix)]
    fn a_full_disk_is_a_limit() {
        let folder = tempfile::tempdir().unwrap();
        for option in ["--scratch", "--checkpoint"] {
            let arguments = format!(
                "stats --width 4 --height 5 --json {option} '{}'",
                folder.path().join(option).display()
            );
            refused(
                &format!("connect_four {arguments} --max-disk 20kB").replace("--json", ""),
                "",
                3,
                &["disk limit of 20"],
            );
            let line =
                format!("ulimit -f 40; exec '{}' {arguments}", binary("connect_four").display());
            let run =
                Run::of(std::process::Command::new("sh").args(["-c", &line]).output().unwrap());
            assert!(run.status == 3 && run.stderr.contains("the disk is full"), "{}", run.stderr);
            assert!(run.stdout.contains(r#""stopped":"disk""#));
        }
    }
}

/// Its graph is then held a few components at a time.
#[test]
fn a_large_layer_with_chance_is_split() {
    let solve =
        |request: Request<_>| request.solve(crate::examples::royal_ur::Ur { pieces: 2 }).unwrap();
    let (split, whole) =
        (solve(Request::new(Need::Table).scratch_buffer(1)), solve(Request::new(Need::Table)));
    assert_eq!(split.verify().unwrap(), whole.verify().unwrap());
    let [split, whole] = [split, whole].map(|solution| solution.value().unwrap().bounds());
    assert!(split.start() <= whole.end() && whole.start() <= split.end());
}

/// A sweep gives up at a move within its layer that raises the index.
#[test]
fn an_index_that_cannot_be_swept_streams_by_layers() {
    let upwards = |state: usize, random: &mut fastrand::Rng| match state % 3000 {
        2999 => None,
        _ if state >= 3000 && random.bool() => Some(random.usize(..3000)),
        place => Some(state + random.usize(1..3000 - place)),
    };
    let board = || large(Kind { rewards: -9..=9, ..kind(false, false) }, (6000, 7, 30), upwards);
    streams::<i32, DENSE>(&board(), 2000, "indexed layers");
    // With an encoding too, it keeps the kind of table that it has in memory.
    streams::<i32, { DENSE | ENCODED }>(&board(), 2000, "sorted layers");
}
