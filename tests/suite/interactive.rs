//! `play`, and the explorer's server. The page is tested in `tests/browser`.

use crate::program::{printed, refused};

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
        "Play 2: win in 3.",
        "Move 1, 1, turned a win into a loss. 2 was right.",
    ] {
        assert!(transcript.contains(words), "{transcript}");
    }
    ends(line, "1 1", "2 was right.\nYou lose.");
    ends(&format!("{line} --second"), "2", "You lose.");
    ends("tic_tac_toe play", "5 2 4 3 9", "Draw.");
    ends("tic_tac_toe play", "5 quit 2", "Your move> quit");
    ends(
        "coin_line play examples/coin_line/sample.txt",
        "right right",
        "Your margin is -5.\nYou lose.",
    );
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
    ends(line, "1,4 right down down right", "Your total is 12, and the best is 12.\nYou win.");
    ends(
        line,
        "1,4 right right",
        "Move 3, right, cost 7. down was right.\nYour total is 5, and the best is 12.\nYou lose.",
    );
    refused(&format!("{line} --second"), "", 2, &["two"]);
}

#[cfg(feature = "explore")]
mod server {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;
    use std::process::{Child, Command, Stdio};

    use crate::program::{binary, refused};

    struct Server(Child, String);

    impl Server {
        fn start(example: &str) -> Self {
            Self::with(example, "explore")
        }

        fn with(example: &str, arguments: &str) -> Self {
            let mut child = Command::new(binary(example))
                .args(arguments.split_whitespace())
                .args(["--port", "0", "--quiet"])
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
