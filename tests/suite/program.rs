//! Running the examples as programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use snapbox::cmd::Command;

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The top of the repository, where the examples are run.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// `cargo test` builds the examples only when it runs every target, so this makes sure.
pub fn binary(example: &str) -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let profile = if cfg!(debug_assertions) { "test" } else { "release" };
        let mut build = std::process::Command::new(env!("CARGO"));
        // Some build scripts watch the variables that cargo sets for a test, and would run again.
        for (name, _) in std::env::vars()
            .filter(|(name, _)| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST"))
        {
            build.env_remove(name);
        }
        let features =
            [("explore", cfg!(feature = "explore")), ("cluster", cfg!(feature = "cluster"))];
        build.current_dir(root()).args(["build", "--quiet", "--examples", "--profile", profile]);
        build.args(
            features.iter().filter(|(_, is_on)| *is_on).flat_map(|(name, _)| ["--features", name]),
        );
        assert!(build.status().unwrap().success());
        std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples")
    });
    FOLDER.join(example)
}

/// `line` is an example's name and its arguments, which may be in quotes.
pub fn command(line: &str) -> Command {
    Command::from_std(process(line))
}

pub fn process(line: &str) -> std::process::Command {
    let quoted = |(number, part)| {
        if number % 2 == 1 { vec![part] } else { str::split_whitespace(part).collect() }
    };
    let words: Vec<&str> = line.split(['"', '\'']).enumerate().flat_map(quoted).collect();
    let mut process = std::process::Command::new(binary(words[0]));
    process.current_dir(root()).args(&words[1..]);
    process
}

impl Run {
    pub fn of(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

pub fn finish(command: Command) -> Run {
    Run::of(command.output().unwrap())
}

#[track_caller]
pub fn printed(line: &str, input: &str) -> String {
    let run = finish(command(line).stdin(input));
    assert_eq!(run.status, 0, "`{line}`: {}", run.stderr);
    run.stdout
}

#[track_caller]
pub fn json(line: &str, input: &str) -> serde_json::Value {
    serde_json::from_str(&printed(&format!("{line} --json"), input)).unwrap()
}

/// The JSON of a plain solve that other runs are held against. Tests that ask for the same one share it.
#[track_caller]
pub fn plain_answer(line: &str) -> serde_json::Value {
    static ANSWERS: Mutex<BTreeMap<String, Arc<OnceLock<serde_json::Value>>>> =
        Mutex::new(BTreeMap::new());
    let answer = Arc::clone(ANSWERS.lock().unwrap().entry(line.into()).or_default());
    answer.get_or_init(|| json(line, "")).clone()
}

#[track_caller]
pub fn refused(line: &str, input: &str, status: i32, naming: &[&str]) {
    let run = finish(command(line).stdin(input));
    assert_eq!((run.status, &*run.stdout), (status, ""), "`{line}` on {input:?}: {}", run.stderr);
    assert!(
        naming.iter().all(|word| run.stderr.contains(word)),
        "`{line}` on {input:?}: {}",
        run.stderr
    );
}
