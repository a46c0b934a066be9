//! Limits and signals, which act on a whole process.

#![cfg(unix)]

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::program::{Run, binary, process, refused};

#[test]
fn limits_bind_more_than_the_solve() {
    for line in ["octal_game analyze --heap 3000000", "octal_game check --heap 3000000"] {
        refused(&format!("{line} --max-memory 40MB"), "", 3, &["memory limit"]);
        refused(&format!("{line} --timeout 0.1"), "", 3, &["time limit"]);
    }
    let sequence = process("number_line grundy --sequence --pos 90000000 --timeout 0.2")
        .stdout(Stdio::null())
        .output();
    assert_eq!(Run::of(sequence.unwrap()).status, 3);
}

#[test]
fn limits_bind_the_reading_of_input() {
    for (limit, chunks) in [("--timeout 0.1", 0), ("--max-memory 30MB", 200)] {
        let mut program = process(&format!("coin_line {limit}"));
        let mut child = program.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The pipe stays open, so the input never ends.
        let mut pipe = child.stdin.take().unwrap();
        let _ = (0..chunks).try_for_each(|_| pipe.write_all(&[b'\n'; 1 << 20]));
        let run = Run::of(child.wait_with_output().unwrap());
        assert!(
            run.status == 3 && run.stderr.contains("while reading the input"),
            "{}",
            run.stderr
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_is_a_limit_like_any_other() {
    for (example, line) in [
        ("connect_four", "stats --width 6 --height 5"),
        ("coin_line", "/dev/zero"),
        ("octal_game", "check --heap 9000000"),
    ] {
        let script = format!("ulimit -v 120000; exec \"$0\" {line}");
        let run = Run::of(
            Command::new("sh").args(["-c", &script]).arg(binary(example)).output().unwrap(),
        );
        assert!(
            run.status == 3 && run.stderr.contains("memory limit"),
            "{example}: {} {}",
            run.status,
            run.stderr
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_error_changes_no_status() {
    for (line, status) in [
        ("number_line --pos 1000000000000000000", 3),
        ("grid_path examples/coin_line/sample.txt", 0),
        ("nim --heaps 1", 2),
    ] {
        let mut program = process(line);
        assert_eq!(
            program.stderr(File::create("/dev/full").unwrap()).output().unwrap().status.code(),
            Some(status),
            "{line}"
        );
    }
}

#[test]
fn sigterm_stops_a_run_as_ctrl_c_does() {
    for signal in ["-INT", "-TERM"] {
        let child = process("connect_four --threads 1").stderr(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(Duration::from_secs(1));
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let run = Run::of(child.wait_with_output().unwrap());
        assert!(run.status == 130 && run.stderr.contains("interrupted, after"), "{}", run.stderr);
    }
}

#[test]
fn options_conflict_on_either_side_of_the_command() {
    for (one, other) in [
        ("--checkpoint a", "--load b"),
        ("--position a", "--positions b"),
        ("--engine minimax", "--load b"),
        ("--hosts a --process 0", "--load b"),
    ] {
        for line in [
            format!("{one} solve {other}"),
            format!("{other} solve {one}"),
            format!("{one} {other}"),
        ] {
            refused(&format!("tic_tac_toe {line}"), "", 2, &["cannot be used with"]);
        }
    }
    refused("tic_tac_toe --process 0 stats", "", 2, &["--hosts"]);
}
