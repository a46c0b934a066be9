//! Proofs: made by every engine, and judged by a plain checker too.

use std::collections::HashMap;
use std::sync::Arc;

use perfect_play::{AlphaBeta, Error, Game, Need, Outcome, Request, Solution, solve, solve_all};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::agreement::kind;
use crate::pitfalls::outcomes;
use crate::random_game::{Board, Edge, GUIDED, Kind, Number, RandomGame, SYMMETRIC, cases};
use crate::reference;

fn lines_of<G: Game>(solution: &Solution<G>) -> Vec<Value> {
    let mut text = Vec::new();
    let decisions = solution.prove(&mut text).unwrap();
    let lines =
        Vec::from_iter(str::from_utf8(&text).unwrap().lines().map(|line| line.parse().unwrap()));
    assert_eq!(lines.len() as u64, decisions + 1);
    lines
}

fn verify<G: Game>(game: &G, lines: &[Value]) -> Result<G::Payoff, Error> {
    let text = String::from_iter(lines.iter().map(|line| format!("{line}\n")));
    Request::new(Need::Value).verify_proof(text.as_bytes(), game).map(|proof| proof.value)
}

/// What the first player gets if `side` keeps to its decisions, by the reference solver. Each state is there
/// twice, once with either player to move. A missing decision is the worst that can happen.
fn guaranteed<P: Number>(board: &Board, lines: &[Value], side: usize) -> i64 {
    let number =
        |line: &Value, field: &str| line[field].as_str().unwrap().parse::<usize>().unwrap();
    let own = lines[1..].iter().filter(|line| line["side"] == ["first", "second"][side]);
    let strategy =
        HashMap::<_, _>::from_iter(own.map(|line| (number(line, "state"), number(line, "move"))));
    let (mut moves, mut payoffs) = (Vec::new(), Vec::new());
    for (state, mover) in (0..board.moves.len()).flat_map(|state| [(state, 0), (state, 1)]) {
        let edges = board.moves[state].iter().enumerate();
        let allowed = edges.filter(|(mv, _)| mover != side || strategy.get(&state) == Some(mv));
        let twin = |edge: &Edge| Edge {
            to: 2 * edge.to + (mover ^ usize::from(!edge.keeps_turn)),
            ..*edge
        };
        let edges = Vec::from_iter(allowed.map(|(_, edge)| twin(edge)));
        payoffs.push(board.payoffs[state].or(edges.is_empty().then_some(if P::OUTCOMES {
            -1
        } else {
            -9999
        })));
        moves.push(edges);
    }
    let states = moves.len();
    let twins = Board::new(board.kind.clone(), moves, payoffs, vec![0, states], 30);
    let answers =
        if P::OUTCOMES { reference::outcomes(&twins) } else { reference::scores(&twins).unwrap() };
    answers[2 * number(&lines[0], "position")].0.unwrap()
}

fn is_true<P: Number>(board: &Board, lines: &[Value], value: i64) -> bool {
    guaranteed::<P>(board, lines, 0) >= value && guaranteed::<P>(board, lines, 1) <= value
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn random_outcomes(seed: u64, cycles: bool) {
        every_engine::<Outcome>(&Board::random(seed, Kind { payoffs: -1..=1, stuck: true, ..kind(false, cycles) }), seed);
    }

    #[test]
    fn random_scores(seed: u64, cycles: bool) {
        let rewards = if cycles { 0..=0 } else { -4..=4 };
        every_engine::<i32>(&Board::random(seed, Kind { rewards, ..kind(false, cycles) }), seed);
    }

    #[test]
    fn a_single_players_proof_is_the_line(seed: u64, cycles: bool) {
        let board = Board::random(seed, Kind { rewards: -3..=0, ..kind(true, cycles) });
        let game = || RandomGame::<i32, GUIDED>::new(&board);
        let solution = solve(game()).unwrap();
        if let Some(value) = solution.value() {
            let mut lines = lines_of(&solution);
            assert_eq!((verify(&game(), &lines).unwrap(), lines.len()), (value, solution.line().unwrap().len() + 1));
            for other in [value - 1, value + 1] {
                lines[0]["value"] = other.into();
                assert!(matches!(verify(&game(), &lines), Err(Error::FalseProof { .. })));
            }
        } else {
            assert!(matches!(solution.prove(Vec::new()), Err(Error::Invalid { .. })));
        }
    }
}

fn every_engine<P: Number>(board: &Arc<Board>, seed: u64) {
    let (game, mut random) =
        (|| RandomGame::<P, { GUIDED | SYMMETRIC }>::new(board), fastrand::Rng::with_seed(seed));
    let mut solutions = vec![
        solve_all(game()),
        solve(game()),
        Request::new(Need::Line).outcome_only(true).solve(game()),
    ];
    solutions.extend(
        (!board.kind.cycles)
            .then(|| Request::new(Need::Line).solve_with(&AlphaBeta::new(), game())),
    );
    for solution in solutions.into_iter().map(Result::unwrap) {
        let (mut lines, value) = (lines_of(&solution), solution.value().unwrap());
        assert!(is_true::<P>(board, &lines, value.number()));
        random.shuffle(&mut lines[1..]);
        assert_eq!(verify(&game(), &lines).unwrap(), value);

        let mut other_claim = lines.clone();
        let other = if P::OUTCOMES { (value.number() + 2) % 3 - 1 } else { value.number() + 1 };
        other_claim[0]["value"] =
            if P::OUTCOMES { json!(P::of(other).to_string()) } else { json!(other) };
        assert!(matches!(verify(&game(), &other_claim), Err(Error::FalseProof { .. })));

        for at in 1..lines.len().min(6) {
            let shorter = [&lines[..at], &lines[at + 1..]].concat();
            let refusal = verify(&game(), &shorter).unwrap_err();
            assert!(
                matches!(&refusal, Error::FalseProof { state, .. } if lines[at]["state"] == **state),
                "{refusal}"
            );
            // Another move may be as good, and lead only to states that the proof answers anyway.
            let mut changed = lines.clone();
            changed[at]["move"] = json!(random.usize(..3).to_string());
            assert!(
                verify(&game(), &changed).is_err() || is_true::<P>(board, &changed, value.number())
            );
        }
    }
}

#[test]
fn a_winning_strategy_that_circles_is_false() {
    let game = outcomes("W>V W>T V>W", &[("T", Outcome::Loss)]);
    let proof = |mv| {
        [
            json!({"position": "W", "value": "win"}),
            json!({"side": "first", "state": "W", "move": mv}),
        ]
    };
    assert_eq!(verify(&game, &proof("T")).unwrap(), Outcome::Win);
    assert_eq!(
        verify(&game, &proof("V")).unwrap_err().to_string(),
        "the proof fails at W: play can circle for ever, which gives a draw for the first player, and the claim needs a win"
    );
}

#[test]
fn a_proof_is_read_as_people_save_it_or_refused_with_its_line() {
    let game = outcomes("W>V W>T V>W", &[("T", Outcome::Loss)]);
    let read = |text: &[u8]| {
        Request::new(Need::Value).verify_proof(text, &game).map(|proof| proof.decisions)
    };
    let (claim, decision) = (
        r#"{"position":"W","value":"win"}"#,
        r#"{"move":"T","note":1,"side":"first","state":"W"}"#,
    );
    assert_eq!(read(format!("\u{feff}{claim}\r\n\r\n {decision}").as_bytes()).unwrap(), 1);
    for (text, message) in [
        (String::new(), "line 1 of the proof is missing"),
        (decision.into(), "line 1 of the proof cannot be read: missing field `position`"),
        (claim.replace("\"win\"", "1"), "line 1 of the proof claims 1"),
        (claim.replace('{', "{\"version\":2,"), "a newer release"),
        (claim.replace('{', "{\"decimals\":70000,"), "line 1 of the proof cannot be read"),
        (claim.replace('W', "X"), "names the position 'X'"),
        (format!("{claim}\n\n{}", &decision[..20]), "line 3 of the proof cannot be read"),
        (format!("{claim}\n{decision}\nrubbish"), "line 3 of the proof cannot be read"),
        (format!("{claim}\n{}", decision.replace('T', "Z")), "the move 'Z' on line 2 is not legal"),
        (claim.chars().flat_map(|letter| [letter, '\0']).collect(), "is not UTF-8"),
    ] {
        let error = read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[cfg(feature = "cli")]
mod command_line {
    use crate::program::{json, printed, refused};
    use crate::saved::with_command;

    #[test]
    fn the_examples_are_proved_and_verified() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("proof.jsonl").display().to_string();
        for game in [
            "nim",
            "nim --misere",
            "tic_tac_toe",
            "quixo --size 3",
            "connect_four --width 5 --height 4 --after 3",
            "kalah --holes 3 --seeds 3",
            "coin_line examples/coin_line/sample.txt",
            "grid_path --directions up,down,right --minimize --end last-column tests/fixtures/costs.txt",
            "number_line --pos 9 --bidirectional",
            "octal_game --code 0.137 --heap 9,4 --outcome-only",
            "chess_endgame --ending KRvK",
            "sliding_puzzle",
        ] {
            let made = json(&with_command(game, &format!("prove --output {path}")), "");
            assert_eq!(made["value"], json(&with_command(game, "solve"), "")["value"], "{game}");
            assert_eq!(
                json(&with_command(game, &format!("verify --proof {path}")), ""),
                made,
                "{game}"
            );
        }
        refused(
            &format!("sliding_puzzle verify --proof {path} --after 3"),
            "",
            1,
            &["is about the position"],
        );
        refused(
            &format!("sliding_puzzle verify --proof {path} --size 2x3"),
            "",
            1,
            &["sliding puzzle 3x3"],
        );
        refused(
            &format!("sliding_puzzle verify --proof {path} --engine path"),
            "",
            2,
            &["rules alone"],
        );
        refused("pig prove", "", 2, &["chance"]);
        refused("nim verify --proof missing.jsonl", "", 2, &["missing.jsonl"]);
        // A proof that is stopped leaves the old file whole.
        refused(
            &format!("connect_four prove --width 5 --height 4 --max-states 30000 --output {path}"),
            "",
            3,
            &["limit"],
        );
        assert_eq!(json(&format!("sliding_puzzle verify --proof {path}"), "")["value"], -30);
    }

    /// These files must never be written again.
    #[test]
    fn the_first_version_of_proofs_and_pattern_databases_still_opens() {
        for (game, file, value) in [
            ("connect_four --width 3 --height 4", "connect-four", "has a draw"),
            ("kalah --holes 2 --seeds 3", "kalah", "loses by 2"),
        ] {
            let line =
                with_command(game, &format!("verify --proof tests/fixtures/proofs/{file}.jsonl"));
            assert!(printed(&line, "").contains(value));
        }
        let (fixtures, folder) = (
            concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/databases"),
            tempfile::tempdir().unwrap(),
        );
        let files = |folder: &std::path::Path| {
            Vec::from_iter(folder.read_dir().unwrap().map(Result::unwrap))
        };
        for file in files(fixtures.as_ref()) {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let line = format!(
            "sliding_puzzle --size 2x3 --engine a-star --databases {}",
            folder.path().display()
        );
        assert_eq!(
            json(&line, "")["value"],
            json("sliding_puzzle --size 2x3 --engine path", "")["value"]
        );
        assert_eq!(files(folder.path()).len(), files(fixtures.as_ref()).len());
    }
}
