//! Saved tables: round trips, old files, and damaged ones.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use perfect_play::{Error, FileProblem, Need, Outcome, Request, load, solve_all};
use proptest::prelude::*;

use crate::examples::connect_four::ConnectFour;
use crate::program::{json, printed, refused};
use crate::random_game::{
    Board, ENCODED, INDEXED, LAYERED, Number, RandomGame, SYMMETRIC, UNMOVES, cases,
};
use crate::verification::{boards, entries, every_form};

proptest! {
    #![proptest_config(cases(25))]

    #[test]
    fn every_kind_of_table_comes_back(seed: u64, single: bool, cycles: bool) {
        let [outcomes, scores] = boards(seed, single, cycles);
        every_form!(round_trip, Outcome, &outcomes, seed);
        every_form!(round_trip, i32, &scores, seed);
    }
}

/// Through a file, and through a checkpoint that loses some of its pieces.
fn round_trip<P: Number, const STATED: u8>(board: &Arc<Board>, seed: u64) {
    let (game, folder) = (|| RandomGame::<P, STATED>::new(board), tempfile::tempdir().unwrap());
    let [path, copy, pieces] = ["table", "copy", "pieces"].map(|name| folder.path().join(name));
    let request = || Request::new(Need::Table).symmetry(seed.is_multiple_of(2));
    let fresh = request().solve(game()).unwrap();
    fresh.save(&path).unwrap();
    let loaded = load(&path, game()).unwrap();
    assert_eq!(
        (entries(&loaded), loaded.verify().unwrap()),
        (entries(&fresh), fresh.states_visited())
    );
    loaded.save(&copy).unwrap();
    assert_eq!(fs::read(&copy).unwrap(), fs::read(&path).unwrap());

    let mut random = fastrand::Rng::with_seed(seed);
    for run in 0..4 {
        let kept = request().checkpoint(&pieces).solve(game()).unwrap();
        assert_eq!(
            (entries(&kept), kept.verify().unwrap(), kept.states_visited()),
            (entries(&fresh), fresh.states_visited(), fresh.states_visited())
        );
        // A puzzle without an end has no pass to save.
        if run == 1 && board.payoffs.iter().any(Option::is_some) {
            assert_eq!(kept.states_resumed(), kept.states_visited());
        }
        for piece in fs::read_dir(&pieces).unwrap().map(|entry| entry.unwrap().path()) {
            if run > 0 && piece.extension().unwrap() == "piece" && random.u8(..4) == 0 {
                let mut bytes = fs::read(&piece).unwrap();
                *random.choice(&mut bytes).unwrap() ^= 1 << random.u8(..8);
                fs::write(piece, bytes).unwrap();
            }
        }
    }
}

/// Each fixture's name, the command that wrote it, and its states. They must never be written again.
pub const FIXTURES: [(&str, &str, u64); 8] = [
    ("sweep", "coin_line examples/coin_line/sample.txt", 15),
    ("narrow-sweep", "number_line --pos 300 --moves 2,4,7", 301),
    ("waves", "quixo --size 3", 2862),
    ("puzzle", "sliding_puzzle --size 2x3", 360),
    ("sorted-layers", "connect_four --width 3 --height 2", 64),
    ("memo", "tic_tac_toe", 765),
    ("scored-memo", "kalah --holes 2 --seeds 2", 26),
    (
        "graph",
        "grid_path --directions up,down,right --minimize --end last-column tests/fixtures/costs.txt",
        13,
    ),
];

pub fn with_command(game: &str, command: &str) -> String {
    let (name, options) = game.split_once(' ').unwrap_or((game, ""));
    format!("{name} {command} {options}")
}

#[test]
fn the_first_version_of_the_format_still_opens() {
    for (name, game, states) in FIXTURES {
        let load = format!("--load tests/fixtures/version-1/{name}.table");
        assert_eq!(
            json(&format!("{} {load}", with_command(game, "verify")), "")["states"],
            states,
            "{name}"
        );
        let sorted = |line: &str| {
            printed(line, "").lines().map(String::from).collect::<std::collections::BTreeSet<_>>()
        };
        let export = with_command(game, "export");
        assert_eq!(sorted(&format!("{export} {load}")), sorted(&export), "{name}");
    }
}

#[test]
fn every_example_passes_check_and_verify() {
    let others = [
        "nim",
        "nim --misere",
        "octal_game --code 0.137 --heap 9,4",
        "octal_game --misere",
        "number_line_2d --misere --directions up,left --pos 4,5",
        "chess_endgame --ending KRvK",
        "game_graph examples/game_graph/sample.csv",
        "grid_path examples/grid_path/sample.txt",
        "number_line --pos 9 --bidirectional",
        "number_line_2d --pos 3,4 --moves 1,2",
    ];
    for game in FIXTURES.map(|(_, game, _)| game).into_iter().chain(others) {
        assert_eq!(json(&with_command(game, "check --max-states 20000"), "")["ok"], true, "{game}");
        assert_eq!(json(&with_command(game, "verify"), "")["ok"], true, "{game}");
    }
    for large in [
        "connect_four",
        "dobutsu",
        "kalah",
        "quixo --size 5",
        "chess_endgame --ending KRRvKN",
        "sliding_puzzle --size 4x4",
    ] {
        let report = json(&with_command(large, "check --max-states 10000"), "");
        assert_eq!(
            (&report["ok"], &report["exhaustive"]),
            (&true.into(), &false.into()),
            "{large}"
        );
    }
}

fn problem(path: &Path, bytes: &[u8]) -> FileProblem {
    fs::write(path, bytes).unwrap();
    match load(path, ConnectFour::new(2, 2).unwrap()).and_then(|solution| solution.verify()) {
        Err(Error::File { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

#[test]
fn any_damage_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    solve_all(ConnectFour::new(2, 2).unwrap()).unwrap().save(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        match (at, problem(&path, &flipped), problem(&path, &whole[..at])) {
            (0..8, FileProblem::Foreign(_), FileProblem::Foreign(_)) => {}
            (8..12, FileProblem::Newer(_), FileProblem::Damaged(_)) => {}
            (_, FileProblem::Damaged(_), FileProblem::Damaged(_)) => {}
            other => panic!("{other:?}"),
        }
    }
    // A header that promises a vast table, with its checksum made good.
    let mut boastful = whole;
    boastful[56..64].fill(0xff);
    let sum = crc32fast::hash(&boastful[..252]);
    boastful[252..256].copy_from_slice(&sum.to_le_bytes());
    assert!(problem(&path, &boastful).to_string().contains("cut short"));
}

#[test]
fn a_position_beyond_the_start_is_kept_whole() {
    let folder = tempfile::tempdir().unwrap();
    let game = format!(
        "octal_game verify --heap 3 --position 9,4 --checkpoint '{}'",
        folder.path().display()
    );
    assert_eq!(json(&game, ""), json(&game, ""));
    assert_eq!(json(&game, ""), json("octal_game verify --heap 9,4", ""));
}

#[test]
fn a_file_is_bound_to_its_game_and_a_failed_save_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let (name, long) = (path.display(), "1000 ".repeat(60));
    printed(&format!("coin_line --save '{name}'"), &format!("{long} 4"));
    let saved = fs::read(&path).unwrap();
    refused(&format!("coin_line --load '{name}'"), &format!("{long} 5"), 1, &["other input"]);
    refused(&format!("tic_tac_toe --load '{name}'"), "", 1, &["coin line", "tic-tac-toe"]);
    refused(&format!("tic_tac_toe --save '{name}' --max-states 5"), "", 3, &["limit"]);
    refused(&format!("tic_tac_toe --load '{name}.absent'"), "", 2, &["cannot be read"]);
    refused(
        &format!("connect_four --save '{}'", folder.path().display()),
        "",
        1,
        &["not a plain file"],
    );
    assert_eq!(
        (fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()),
        (saved, 1)
    );
    refused(
        "tic_tac_toe stats --no-symmetry --load tests/fixtures/version-1/memo.table",
        "",
        1,
        &["with symmetry"],
    );
}
