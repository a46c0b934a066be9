//! Solves that are stopped and resumed.

use std::fs;
use std::path::Path;

use perfect_play::{Error, FileProblem, Need, Request};

use crate::examples::connect_four::ConnectFour;
use crate::program::{command, finish, json, plain_answer, root};
use crate::saved::{FIXTURES, with_command};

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
        assert_eq!(resumed, plain_answer(&stats), "{game}");
    }
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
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
        let copy = tempfile::tempdir().unwrap();
        for (path, bytes) in contents(&root().join("tests/fixtures/version-1").join(name)) {
            fs::write(copy.path().join(path.file_name().unwrap()), bytes).unwrap();
        }
        let line = |command| {
            format!("{} --checkpoint '{}'", with_command(game, command), copy.path().display())
        };
        assert_eq!(json(&line("stats"), "")["resumed_states"], states, "{name}");
        assert_eq!(json(&line("verify"), "")["ok"], true, "{name}");
    }
}
