//! Solves that are stopped and resumed.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use perfect_play::{Cancel, Error, Facts, FileProblem, Game, Need, Outcome, Request, Step};
use tempfile::TempDir;

use crate::examples::connect_four::ConnectFour;
use crate::program::{command, finish, json, plain_answer, root};
use crate::saved::{FIXTURES, with_command};
use crate::verification::entries;

/// One game for each algorithm. Each run is given longer, until one finishes.
#[test]
fn every_algorithm_resumes_after_a_limit() {
    let games = [
        "connect_four --width 4 --height 5",
        "connect_four --width 4 --height 4 --engine retrograde",
        "chess_endgame --ending KRvK",
        "sliding_puzzle --size 3x3",
        "kalah --holes 3 --seeds 3",
        "number_line --pos 1000000 --moves 1,3,4",
    ];
    for game in games {
        let (folder, stats) = (tempfile::tempdir().unwrap(), with_command(game, "stats"));
        let line = |tenths| {
            format!(
                "{stats} --json --checkpoint '{}' --timeout {}",
                folder.path().display(),
                f64::from(tenths * tenths) / 10.0
            )
        };
        let last =
            (2..).map(|tenths| finish(command(&line(tenths)))).find(|run| run.status != 3).unwrap();
        let (mut resumed, again) = (
            serde_json::from_str::<serde_json::Value>(&last.stdout).unwrap(),
            json(&line(9000).replace("--json", ""), ""),
        );
        assert_eq!(again["resumed_states"], again["states"], "{game}");
        resumed.as_object_mut().unwrap().remove("resumed_states");
        // A checkpoint has a use for an encoding.
        let plain = plain_answer(&stats);
        resumed["unused_facts"] = plain["unused_facts"].clone();
        assert_eq!(resumed, plain, "{game}");
    }
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

/// A solve writes to its checkpoint, so a fixture is resumed in a copy.
pub fn copy_of(fixture: &str) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for (path, bytes) in contents(&root().join("tests/fixtures").join(fixture)) {
        fs::write(copy.path().join(path.file_name().unwrap()), bytes).unwrap();
    }
    copy
}

#[test]
fn a_folder_serves_one_solve_of_one_game() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |width| {
        Request::new(Need::Value)
            .checkpoint(folder.path())
            .solve(ConnectFour::new(width, 3).unwrap())
    };
    let first = solve(3).unwrap();
    assert!(matches!(solve(3), Err(Error::File { problem: FileProblem::InUse, .. })));
    drop(first);
    let before = contents(folder.path());
    assert!(matches!(solve(4), Err(Error::File { problem: FileProblem::OtherGame(_), .. })));
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn the_first_version_of_the_format_still_resumes() {
    // This one was stopped within a layer, while some of its distances were only bounds.
    let stopped = ("waves-stopped", "quixo --size 3", 572);
    for (name, game, states) in FIXTURES.into_iter().chain([stopped]) {
        let copy = copy_of(&format!("version-1/{name}"));
        let line = |command| {
            format!("{} --checkpoint '{}'", with_command(game, command), copy.path().display())
        };
        assert_eq!(json(&line("stats"), "")["resumed_states"], states, "{name}");
        assert_eq!(json(&line("verify"), "")["ok"], true, "{name}");
    }
}

/// A walk among scattered numbers. It stops its solve after some calls, and once before that is so slow that a
/// snapshot falls due.
struct Interrupted {
    calls: AtomicU32,
    cancel: Cancel,
}

impl Interrupted {
    fn after(calls: u32) -> Self {
        Self { calls: AtomicU32::new(calls), cancel: Cancel::new() }
    }
}

const NUMBERS: u32 = 20_011;

impl Game for Interrupted {
    type State = u32;
    type Move = u32;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().packed(|_| 0..=NUMBERS).identified(|_, f| write!(f, "walk"));

    fn start(&self) -> u32 {
        1
    }

    fn payoff(&self, number: &u32) -> Option<Outcome> {
        number.is_multiple_of(13).then_some(Outcome::Loss)
    }

    fn moves(&self, _: &u32) -> impl IntoIterator<Item = u32> {
        match self.calls.fetch_sub(1, Relaxed) {
            0 => self.cancel.cancel(),
            12_000 => std::thread::sleep(Duration::from_millis(300)),
            _ => {}
        }
        2..5
    }

    fn play(&self, number: &u32, factor: &u32) -> Step<Self> {
        Step::to((number * factor + 1) % NUMBERS)
    }
}

#[test]
fn a_game_with_cycles_resumes_within_its_one_layer() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |request: Request<_>, calls| {
        let game = Interrupted::after(calls);
        request.trust_facts(true).threads(1).move_cache(0).cancelled_by(&game.cancel).solve(game)
    };
    let kept = || Request::new(Need::Table).checkpoint(folder.path());
    for (calls, piece) in [(14_000, "frontier.piece"), (75_000, "entries-unfinished.piece")] {
        assert!(matches!(solve(kept(), calls), Err(Error::Stopped { .. })));
        assert!(folder.path().join(piece).exists(), "{piece}");
    }
    let (resumed, fresh) =
        (solve(kept(), u32::MAX).unwrap(), solve(Request::new(Need::Table), u32::MAX).unwrap());
    assert_eq!(
        (entries(&resumed), resumed.states_visited()),
        (entries(&fresh), fresh.states_visited())
    );
    assert!(resumed.game().calls.load(Relaxed) > fresh.game().calls.load(Relaxed) + 50_000);
}

/// A piece that no longer opened would be computed again, which only the count of calls shows.
#[test]
fn released_checkpoints_of_a_game_with_cycles_keep_their_work() {
    let solve = |request: Request<_>| {
        let game = Interrupted::after(u32::MAX);
        let solution = request.trust_facts(true).threads(1).move_cache(0).solve(game).unwrap();
        (entries(&solution), u32::MAX - solution.game().calls.load(Relaxed))
    };
    let (fresh, _) = solve(Request::new(Need::Table));
    for (name, piece) in [
        ("cycles/exploring", "frontier.piece"),
        ("cycles/solving", "entries-unfinished.piece"),
        ("cycles/solved", "keys-0.piece"),
        ("cycles/solved", "entries-0.piece"),
    ] {
        let (whole, partial) = (copy_of(name), copy_of(name));
        fs::remove_file(partial.path().join(piece)).unwrap();
        let [(table, calls), (_, calls_without)] =
            [whole, partial].map(|copy| solve(Request::new(Need::Table).checkpoint(copy.path())));
        assert_eq!(table, fresh, "{name}");
        assert!(calls < calls_without, "{name}/{piece} saved no work");
    }
}

#[test]
fn a_checkpoint_takes_in_a_position_that_the_start_does_not_reach() {
    let folder = tempfile::tempdir().unwrap();
    let game = || Interrupted::after(u32::MAX);
    let kept = || Request::new(Need::Table).checkpoint(folder.path());
    let reached = entries(&kept().solve(game()).unwrap());
    let apart =
        (1..NUMBERS).find(|number| number % 13 > 0 && !reached.contains_key(number)).unwrap();
    let fresh = Request::new(Need::Table).at(apart).solve(game()).unwrap();
    assert_eq!(entries(&kept().at(apart).solve(game()).unwrap()), entries(&fresh));
}
