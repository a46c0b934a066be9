//! What the programs write: it replaces no input, stays text, and reads back.

use std::fs;

use crate::program::{command, finish, json, printed, process, refused};

#[test]
fn output_never_replaces_input() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link, positions] =
        ["grid", "link", "positions"].map(|name| folder.path().join(name));
    fs::write(&input, "1 2\n3 4\n").unwrap();
    fs::write(&positions, "1,1\n").unwrap();
    fs::hard_link(&input, &link).unwrap();
    let [grid, link, listed] =
        [&input, &link, &positions].map(|path| format!("'{}'", path.display()));
    for options in [
        format!("--save {grid} {grid}"),
        format!("--save {link} {grid}"),
        format!("plot --output {link} {grid}"),
        format!("--save {listed} --positions {listed} {grid}"),
        format!("plot --load {listed} --output {listed} {grid}"),
    ] {
        refused(&format!("grid_path {options}"), "", 2, &["overwrite"]);
    }
    let mut redirected = process(&format!("grid_path --save {grid}"));
    assert_eq!(
        redirected.stdin(fs::File::open(&input).unwrap()).output().unwrap().status.code(),
        Some(2)
    );
    assert_eq!(
        [input, positions].map(|path| fs::read_to_string(path).unwrap()),
        ["1 2\n3 4\n", "1,1\n"]
    );
}

#[test]
fn every_printed_move_plays_that_move() {
    let game = "from,to,reward,keeps_turn,payoff\ns,a,1,,\ns,a,5,,\ns,a,0,true,\ns,a#2,2,,\ns,b c,3,,\ns,b_c,4,,\na,,,,10\na#2,,,,0\nb c,,,,0\nb_c,,,,0\n";
    let answer = json("game_graph analyze", game);
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &answer["best_move"]), (6, &json("game_graph", game)["best_move"]));
    for listed in moves {
        let name = listed["move"].as_str().unwrap();
        let told = finish(command("game_graph --line --after").arg(name).stdin(game)).stdout;
        let (winner, margin) = told.split_once(" player wins by ").unwrap();
        let sign = if winner.ends_with("second") { "-" } else { "" };
        let total = format!("{sign}{}", margin.split_once(".\n").unwrap().0);
        assert_eq!(total, listed["value"].to_string(), "{name}");
    }
}

#[test]
fn exported_rules_keep_their_unit() {
    let edges = printed("grid_path export --format edges", "1.5 2\n");
    assert_eq!(json("game_graph --players 1", &edges)["value"], 3.5);
    let edges = printed("grid_path export --format edges --minimize --start top-left", "1.5 2\n");
    assert_eq!(json("game_graph --players 1", &edges)["value"], -1.5);
}

#[test]
fn names_stay_text_and_read_back() {
    let game = "from,to\n\x1b[2Ja,=1+1\n=1+1,@b\n@b,\"# c \"\n\"# c \",-1\n-1,\u{9b}d\n";
    for line in [
        "--line",
        "analyze",
        "stats",
        "check",
        "grundy",
        "grundy --sequence",
        "--json --line",
        "export",
        "export --format edges",
        "export --format jsonl",
        "export --format dot",
        "--after x",
    ] {
        let run = finish(command(&format!("game_graph {line}")).stdin(game));
        assert!(!(run.stdout + &run.stderr).contains(['\x1b', '\u{9b}']), "{line}");
    }
    let edges = printed("game_graph export --format edges", game);
    assert!(edges.contains("'=1+1,'@b,") && edges.contains("\n-1,"), "{edges}");
    assert_eq!(
        printed("game_graph export --format jsonl", &edges),
        printed("game_graph export --format jsonl", game)
    );
    assert_eq!(json(r"game_graph --position \u{1b}[2Ja", game)["distance"], 5);
    assert_eq!(json("game_graph --position '# c '", game)["distance"], 2);
}
