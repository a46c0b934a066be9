//! Lists as programs print them: Python, NumPy, JSON, Julia, MATLAB, R's `c(…)`, Rust and C.

use super::records::{Row, is_decoration};
use super::{Problem, Result, refuse};

const MARKS: &str = "[](){},; \t\"'";

/// `None` unless the text begins with a list, perhaps as in `grid = np.array([`.
pub fn rows(text: &str) -> Option<Result<Vec<Row<'_>>>> {
    let code = text.lines().filter_map(|line| line.split("# ").next()?.split("//").next());
    let lines = (1..).zip(code.map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !is_decoration(line));
    let (number, first) = lines.next()?;
    let (name, list) = first.split_at(first.find(['[', '(', '{'])?);
    let name = name.rsplit('=').next()?.trim_start();
    let is_name = !name.contains([' ', '\t', ',', ';', '|']) && !name.starts_with(char::is_numeric);
    // A heading such as `cost(USD)` is no list, and neither is what R prints: `[1] 3 9` or `[,1] [,2]`.
    let is_heading = list[1..].starts_with(char::is_alphabetic) && !list[1..].starts_with("np.");
    let is_r = ["[1] ", "[1,] ", "[,1]"].iter().any(|start| first.starts_with(start));
    let lines =
        [(number, &first[first.len() - list.len() - name.len()..])].into_iter().chain(lines);
    (is_name && !is_heading && !is_r).then(|| innermost(lines))
}

fn innermost<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Row<'a>>> {
    // The line of each open bracket, and whether it is a call such as `np.int64(3)`, which holds no row.
    let mut open = Vec::<(usize, bool)>::new();
    let (mut rows, mut cells, mut last) = (Vec::new(), Vec::new(), ',');
    for (line, text) in lines {
        for piece in text.split_inclusive(|letter| MARKS.contains(letter)) {
            let word = piece.trim_end_matches(|letter| MARKS.contains(letter));
            let mark = piece[word.len()..].trim_matches([' ', '\t', '"', '\'']);
            let is_name = word.starts_with(char::is_alphabetic) && ["(", "["].contains(&mark);
            if word == "..." {
                refuse!(line, "'...' stands for numbers that were left out. Print the whole list");
            } else if !word.is_empty() && !is_name && !word.starts_with("dtype=") {
                cells.push(word);
                if open.last().is_none_or(|&(_, is_call)| !is_call && (last, mark) == ('(', ")")) {
                    refuse!(line, "'{word}' is not in a list. Give a negative number a minus sign");
                }
            } else if piece == "," && "[({,".contains(last) {
                refuse!(line, "an item of the list is empty");
            }
            let ends_row = match mark {
                "[" | "(" | "{" => !open.push_mut((line, is_name && mark == "(")).1,
                "]" | ")" | "}" if open.is_empty() => refuse!(line, "'{mark}' closes no bracket"),
                "]" | ")" | "}" => {
                    open.pop().is_some_and(|(_, is_call)| !is_call) || open.is_empty()
                }
                _ => mark == ";",
            };
            if open.len() > 8 || open.iter().filter(|(_, is_call)| !is_call).count() > 2 {
                refuse!(line, "the lists are nested more than two deep");
            } else if ends_row && !cells.is_empty() {
                rows.push(Row { line, cells: std::mem::take(&mut cells) });
            }
            last = mark.chars().chain(word.chars()).next().unwrap_or(last);
        }
    }
    match open.last() {
        Some(&(line, _)) => refuse!(line, "a bracket is never closed"),
        None if rows.is_empty() => refuse!(1, "the list is empty"),
        None => Ok(rows),
    }
}
