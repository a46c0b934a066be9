//! `play`, and the explorer's server. The page is tested in `tests/browser`.

use crate::program::{json, printed, refused};

#[track_caller]
fn ends(line: &str, typed: &str, ending: &str) -> String {
    let transcript = printed(line, &typed.replace(' ', "\n"));
    assert!(transcript.ends_with(&format!("{ending}\n")), "{transcript}");
    transcript
}

#[test]
fn games_for_two() {
    let line = "number_line play --moves 1,2 --pos 5";
    let transcript = ends(line, "7 hint 1 why undo 2 2", "You win.");
    for words in [
        "'7' is not a legal move: the legal moves are 1 2.",
        "Play 2 (step to 3): win in 3.",
        "Move 1, 1, turned a win into a loss. 2 was right.",
    ] {
        assert!(transcript.contains(words), "{transcript}");
    }
    ends(line, "1 1", "2 was right.\nThe second player wins.\nYou lose.");
    ends(&format!("{line} --second"), "2", "You lose.");
    ends("tic_tac_toe play", "5 2 4 3 9", "Draw.");
    ends("tic_tac_toe play", "5 quit 2", "Your move> quit");
    ends(
        "coin_line play examples/coin_line/sample.txt",
        "right right",
        "The second player wins, 13 to 8.\nYou lose.",
    );
}

#[test]
fn the_result_is_the_whole_games_in_the_games_own_words() {
    for (line, input, words) in [
        (
            "coin_line analyze --no-count --after left",
            "1 100 1",
            "The second player wins, 100 to 2.\nThe second player is to move.",
        ),
        ("coin_line analyze --no-count --after left", "2 2", "The game is a draw, 2 to 2."),
        (
            "coin_line analyze --no-count --position 1..3",
            "1 100 1",
            "The second player wins, 100 to 1.",
        ),
        ("kalah --holes 3 --seeds 2 --after 1 --line", "", "store 10"),
        ("tic_tac_toe --position o../.../...", "", "X is to move."),
        ("quixo --size 3 --after a1-c1", "", "1 . . x"),
        ("nim --position [1,2,3] --line", "", "The player to move loses in 6 moves."),
        ("nim --misere --heaps 0,0,2", "", "Best move: (2,1) (take 1 from heap 2)"),
        ("pig --goal 10 --position 6,3+5", "", "11, of which 5 in the winning turn"),
        ("yahtzee --position 6+/45/66666/0", "", "score 30, and 35 as the upper bonus, and 100 as"),
        ("sliding_puzzle --size 2x2 --after 1", "", "It can be solved in 6 moves, with 5 to go."),
        ("octal_game --position 100", "", "The player to move wins.\n"),
    ] {
        let told = printed(line, input);
        assert!(told.contains(words), "{line}: {told}");
    }
}

#[test]
fn the_clock_of_a_fen_draws_a_mate_that_comes_too_late() {
    let ask = |options: &str| json(&format!("chess_endgame --ending KRvK {options}"), "");
    let at = |counters| format!("--position '8/8/8/4k3/8/8/8/R3K3 w - - {counters}'");
    let rule = serde_json::json!("the fifty-move rule");
    // The mate takes 27 plies.
    assert!(ask(&at("73 80"))["drawn_by"].is_null());
    for counters in ["74 80", "100 80", "hmvc 74; fmvn 80;"] {
        let answer = ask(&at(counters));
        assert_eq!((&answer["drawn_by"], &answer["value"]), (&rule, &"win".into()), "{counters}");
    }
    let slow = ask(&format!("{} --after Ra2", at("73 80")));
    assert_eq!(slow["drawn_by"], rule);
    assert_eq!(slow["position"], "8/8/8/4k3/8/8/R7/4K3 b - - 74 80");
    for mv in ask(&format!("analyze {}", at("73 80")))["moves"].as_array().unwrap() {
        assert_eq!(mv["drawn_by"] == rule, mv["distance"].as_u64() > Some(27), "{mv}");
    }
    let file = "4k3/8/4K3/8/8/8/8/R7 w - - 99 1\n4k3/8/4K3/8/8/8/8/R7 w - - 100 1";
    assert_eq!(
        printed("chess_endgame --ending KRvK --positions -", file),
        "4k3/8/4K3/8/8/8/8/R7 w - - 99 1: win, mate in 1 (1 ply), best move Ra8#\n\
         4k3/8/4K3/8/8/8/8/R7 w - - 100 1: draw by the fifty-move rule; without it, win, mate in 1 (1 ply), best move Ra8#\n"
    );
    let line = "chess_endgame play --ending KRvK --position '4k3/8/4K3/8/8/8/8/R7 w - - 99 1'";
    let transcript = ends(line, "Rb1 why undo Ra8#", "You win.");
    assert!(transcript.contains("Rb1, turned a win into a draw. Ra8# was right."), "{transcript}");
}

/// A win holds just if some move keeps it, and a loss just if no move escapes it.
#[test]
fn a_capture_in_time_saves_a_long_mate_from_the_clock() {
    use perfect_play::{Indexed, Notation};

    let ending: crate::examples::chess_endgame::Ending = "KQvKR".parse().unwrap();
    let mut random = fastrand::Rng::with_seed(50);
    let fens = (0..600).filter_map(|at| {
        let fen = ending.state_name(&ending.state(3, random.usize(..ending.size(3)))?);
        Some(fen.replace("0 1", &format!("{} 90\n", 40 + at / 10)))
    });
    let answers = printed("chess_endgame analyze --json --positions -", &String::from_iter(fens));
    let ruled = |answer: &serde_json::Value| match answer["value"].as_str() {
        Some("win") if answer["drawn_by"].is_null() => 1,
        Some("loss") if answer["drawn_by"].is_null() => -1,
        _ => 0,
    };
    let (mut drawn, mut saved) = (0, 0);
    for line in answers.lines() {
        let answer: serde_json::Value = serde_json::from_str(line).unwrap();
        let moves = answer["moves"].as_array().unwrap();
        let Some(best) = moves.iter().map(ruled).max() else { continue };
        assert_eq!((ruled(&answer), ruled(&moves[0])), (best, best), "{line}");
        let clock = answer["position"].as_str().unwrap().split(' ').nth(4).unwrap();
        let is_late =
            clock.parse::<u64>().unwrap() + answer["distance"].as_u64().unwrap_or(0) > 100;
        saved += usize::from(is_late && best != 0);
        drawn += usize::from(!answer["drawn_by"].is_null());
    }
    assert!(drawn > 20 && saved > 20, "{drawn} drawn, {saved} saved");
}

#[test]
fn play_follows_the_token_over_an_endless_board() {
    let transcript =
        ends("number_line play --bidirectional --pos 4", &"+3 ".repeat(12), "Your move> ");
    assert!(!transcript.contains("Draw."), "{transcript}");
}

#[test]
fn a_lone_player_is_held_against_the_best() {
    let line = "grid_path play examples/grid_path/sample.txt";
    ends(line, "1,4 right down down right", "The total is 12. The best is 12.\nYou win.");
    ends(
        line,
        "1,4 right right",
        "Move 3, right, cost 7. down was right.\nThe total is 5. The best is 12.\nYou lose.",
    );
    refused(&format!("{line} --second"), "", 2, &["two"]);
    let detour = "2 2 2 3 1 2";
    ends(
        "sliding_puzzle play --size 2x2",
        detour,
        "Solved in 6 moves. The best is 4 moves.\nYou lose.",
    );
}

#[cfg(feature = "explore")]
mod server {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;
    use std::process::{Child, Command, Stdio};

    use crate::program::{binary, refused, root};

    struct Server(Child, String);

    impl Server {
        fn start(example: &str) -> Self {
            Self::with(example, "explore")
        }

        fn with(example: &str, arguments: &str) -> Self {
            let mut child = Command::new(binary(example))
                .args(arguments.split_whitespace())
                .args(["--port", "0", "--quiet"])
                .current_dir(root())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let line =
                BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            Self(child, line.trim_start_matches("http://").trim_end_matches('/').into())
        }

        fn send(&self, host: &str, kind: &str, body: &str) -> TcpStream {
            let mut socket = TcpStream::connect(&self.1).unwrap();
            let head = format!(
                "Host: {host}\r\nConnection: close\r\nContent-Type: {kind}\r\nContent-Length: {}",
                body.len()
            );
            // The server may hang up on a body that is too long.
            let _ = write!(socket, "POST /ask HTTP/1.1\r\n{head}\r\n\r\n{body}");
            socket
        }

        fn ask(&self, host: &str, kind: &str, body: &str) -> String {
            let mut answer = Vec::new();
            let _ = self.send(host, kind, body).read_to_end(&mut answer);
            String::from_utf8(answer).unwrap()
        }
    }

    impl Drop for Server {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }

    const JSON: &str = "application/json";

    #[test]
    fn the_manuals_command_serves_a_board() {
        let script = crate::manual::script("playing.md");
        let line =
            script.strip_prefix("cargo run --release --features explore --example ").unwrap();
        let (example, arguments) = line.split_once(" -- ").unwrap();
        let server = Server::with(example, arguments);
        assert!(server.ask(&server.1, JSON, r#"{"about":"board"}"#).starts_with("HTTP/1.1 200"));
    }

    #[test]
    fn it_refuses_what_it_should() {
        let (server, board) = (Server::start("tic_tac_toe"), r#"{"about":"board"}"#);
        let status = |host, kind, body: &str| server.ask(host, kind, body)[9..12].to_owned();
        assert_eq!(status("localhost:1", JSON, board), "200");
        for host in ["other.example", "localhost.other.example", "127.0.0.1:80@other.example", ""] {
            assert_eq!(status(host, JSON, board), "403");
        }
        assert_eq!(status(&server.1, "text/plain", board), "415");
        assert_eq!(status(&server.1, JSON, &format!("{board}{}", " ".repeat(270_000))), "413");
        assert!(
            server
                .ask(&server.1, JSON, r#"{"about":"value","after":["5","5"]}"#)
                .contains("move 2, '5', is not legal")
        );
        refused(
            &format!("tic_tac_toe explore --port {}", server.1.rsplit(':').next().unwrap()),
            "",
            2,
            &["cannot listen"],
        );
    }

    #[test]
    fn a_slow_question_holds_up_no_other() {
        let server = Server::start("connect_four");
        let _slow = server.send(&server.1, JSON, r#"{"about":"moves"}"#);
        assert!(
            server
                .ask(&server.1, JSON, r#"{"about":"value","position":"4455"}"#)
                .contains("wins in 3 moves")
        );
    }
}
