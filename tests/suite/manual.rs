//! Runs every `console` block of the manual, and compares what it prints. The `sh` blocks start
//! servers, and are run by the tests of those.

use std::fs;

use crate::program::{command, finish, root};

const RUN: &str = "cargo run --release --example ";

/// The one `sh` block of a page.
#[cfg(any(feature = "cluster", feature = "explore"))]
pub fn script(page: &str) -> String {
    let text = fs::read_to_string(root().join("docs").join(page));
    text.unwrap().split_once("```sh\n").unwrap().1.split_once("```").unwrap().0.into()
}

#[test]
fn the_manual_shows_what_the_programs_print() {
    let root = root();
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([root.join("README.md")]);
    // The manual puts its files there.
    fs::create_dir_all(root.join("target")).unwrap();
    let mut commands = 0;
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        for exchange in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let (before, arguments) =
                line.split_once(RUN).unwrap_or_else(|| panic!("cannot run `{line}`"));
            let input = before.trim_start_matches("echo ").trim_end_matches("| ");
            let arguments = arguments.replacen(" -- ", " ", 1);
            let run = finish(command(&arguments).stdin(input));
            assert_eq!(run.status, 0, "`{line}` in {}: {}", page.display(), run.stderr);
            // `...` stands for any lines, and `[..]` for any text within one.
            let expected =
                String::from_iter(shown.trim_end().lines().flat_map(|line| [line, "\n"]));
            snapbox::Assert::new().normalize_paths(false).eq(run.stdout, expected);
            commands += 1;
        }
    }
    assert!(commands > 5);
}
