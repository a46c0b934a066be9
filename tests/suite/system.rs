//! Limits and signals, which act on a whole process.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::program::{Run, binary, printed, process, refused};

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
        ("grid_path examples/grid_path/sample.txt", 0),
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
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let run = signalled("connect_four --threads 1", libc::SIG_DFL, signal);
        assert!(run.status == 130 && run.stderr.contains("interrupted, after"), "{}", run.stderr);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let run = signalled("connect_four --threads 1 --timeout 1.5", libc::SIG_IGN, libc::SIGINT);
    assert!(run.status == 3 && run.stderr.contains("time limit"), "{}", run.stderr);
}

/// Starts a program with this disposition of a signal, and sends it the signal once it is at work.
fn signalled(line: &str, disposition: libc::sighandler_t, signal: libc::c_int) -> Run {
    let mut program = process(line);
    // SAFETY: `signal` is async-signal-safe.
    unsafe {
        program.pre_exec(move || {
            libc::signal(signal, disposition);
            Ok(())
        })
    };
    let child = program.stderr(Stdio::piped()).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    // SAFETY: the call takes no pointer, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    Run::of(child.wait_with_output().unwrap())
}

#[test]
fn a_verdict_survives_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let (path, proof) = (folder.path().join("proof"), printed("tic_tac_toe prove", ""));
    for (lines, status) in [(5, 1), (usize::MAX, 0)] {
        fs::write(&path, String::from_iter(proof.split_inclusive('\n').take(lines))).unwrap();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let verified =
            process("tic_tac_toe verify --json --proof").arg(&path).stdout(writer).output();
        assert_eq!(Run::of(verified.unwrap()).status, status);
    }
}

#[test]
fn a_plot_that_cannot_be_written_whole_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    fs::write(&path, "old").unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" plot --output "$1""#;
    let plotted =
        Command::new("sh").args(["-c", script]).arg(binary("tic_tac_toe")).arg(&path).output();
    assert_eq!(Run::of(plotted.unwrap()).status, 3);
    assert_eq!(
        (&*fs::read_to_string(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        ("old", 1)
    );
    assert!(printed("tic_tac_toe plot --output /dev/stdout", "").contains("</svg>"));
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
