//! Lists as programs print them: Python, NumPy, JSON, Julia, MATLAB, R's `c(…)`, Rust and C.

use super::body::Body;
use super::dialect::Reading;
use super::number::{Mark, Notation};
use super::records::is_comment;
use super::{Problem, Shape, quoted};

const OPENING: [char; 3] = ['[', '(', '{'];
const NOTATION: Notation = Notation { decimal: Some(Mark::Point), thousands: Some(Mark::Space) };

/// Text from its first bracket on, and the line of that.
pub struct List<'a>(&'a str, usize);

fn is_skipped(line: &str) -> bool {
    line.is_empty() || is_comment(line) || line.starts_with("```") || line.starts_with("//")
}

/// `Some` if the text begins with a list, perhaps as in `grid = np.array([`.
pub fn find(text: &str) -> Option<List<'_>> {
    let mut rest = text.trim_start();
    while is_skipped(rest.lines().next()?) {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    let (first, _) = rest.split_once('\n').unwrap_or((rest, ""));
    let at = first.find(OPENING)?;
    let name = first[..at].rsplit_once('=').map_or(&first[..at], |(_, name)| name.trim_start());
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "._!".contains(letter))
        && !name.starts_with(|letter: char| letter.is_ascii_digit());
    // A heading such as `cost(USD)` is no list, and neither is what R prints: `[1] 3 9` or `[,1] [,2]`.
    let inside = rest[at..]
        .trim_start_matches(|letter: char| letter.is_whitespace() || "[({\"'".contains(letter));
    let begins_with_number = !inside
        .starts_with(|letter: char| letter.is_alphabetic() || letter == ',')
        || ["np.", "array(", "nan"].iter().any(|word| inside.starts_with(word));
    let is_r = ["[1] ", "[1,] "].iter().any(|label| first.starts_with(label));
    let start = text.len() - rest.len() + at;
    (is_name && begins_with_number && !is_r)
        .then(|| List(&text[start - name.len()..], 1 + text[..start].matches('\n').count()))
}

struct Bracket {
    closing: char,
    /// Whether it follows a name, as in `array(…)` or `np.int64(3)`, and so begins no row.
    is_call: bool,
    start: usize,
    has_comma: bool,
}

pub fn read(List(mut rest, mut line): List<'_>, shape: Shape) -> Result<Reading, Problem> {
    let (mut body, mut open) = (Body::new(shape), Vec::<Bracket>::new());
    let (mut follows_name, mut awaits_item, mut depth_of_numbers) = (false, true, None);
    while let Some(letter) = rest.chars().next() {
        let fault = |text: String| Problem::new(line, text);
        let mut len = letter.len_utf8();
        match letter {
            '\n' => line += 1,
            '"' | '\'' => {}
            _ if letter.is_whitespace() => {}
            '#' | '`' | '/' if is_skipped(rest) => len = rest.find('\n').unwrap_or(rest.len()),
            '[' | '(' | '{' => {
                let closing = [']', ')', '}']
                    [OPENING.iter().position(|&opening| opening == letter).unwrap_or(0)];
                let is_call = std::mem::take(&mut follows_name) && letter == '(';
                open.push(Bracket {
                    closing,
                    is_call,
                    start: body.numbers.len(),
                    has_comma: false,
                });
                awaits_item = true;
            }
            ']' | ')' | '}' => {
                let bracket = open
                    .pop_if(|bracket| bracket.closing == letter)
                    .ok_or_else(|| fault(format!("'{letter}' closes no bracket")))?;
                let count = body.numbers.len() - bracket.start;
                if letter == ')' && count == 1 && !bracket.is_call && !bracket.has_comma {
                    return Err(fault("a number in round brackets may be a negative one. Write it with a minus sign, or without the brackets".into()));
                } else if count == 0 {
                    return Err(fault("the list is empty".into()));
                } else if !bracket.is_call || open.is_empty() {
                    body.end_row()?;
                }
                awaits_item = false;
            }
            ',' if awaits_item => return Err(fault("an item of the list is empty".into())),
            ',' => {
                open.last_mut().into_iter().for_each(|bracket| bracket.has_comma = true);
                awaits_item = true;
            }
            ';' => body.end_row()?,
            _ => {
                len = rest
                    .find(|letter: char| letter.is_whitespace() || "[](){},;\"'".contains(letter))
                    .unwrap_or(rest.len());
                let word = &rest[..len];
                if word.starts_with("dtype=") {
                    len = rest.find(')').unwrap_or(rest.len());
                } else if letter.is_alphabetic() && rest[len..].starts_with(OPENING) {
                    follows_name = true;
                } else if word == "..." {
                    return Err(fault(
                        "'...' stands for numbers that were left out. Print the whole list".into(),
                    ));
                } else {
                    let depth = open.iter().take(8).filter(|bracket| !bracket.is_call).count();
                    body.push(word, NOTATION, line)?;
                    if open.is_empty()
                        || depth > 2
                        || *depth_of_numbers.get_or_insert(depth) != depth
                    {
                        return Err(fault(format!(
                            "{} is not in a list of numbers, or in a list of such lists. Write a negative number with a minus sign",
                            quoted(word)
                        )));
                    }
                    awaits_item = false;
                }
            }
        }
        rest = &rest[len..];
    }
    match open.last() {
        Some(bracket) => Err(Problem::new(
            line,
            format!("the input ends before a closing '{}'", bracket.closing),
        )),
        None => body.finish_without_size(),
    }
}
