//! Which column is which: by a header, or by place in an edge list that has none.

use crate::input::Format;
use crate::table::number::Mark;
use crate::table::records::{Blanks, Records, Row, declared_separator};
use crate::table::{Problem, quoted};

/// A title may stand above the header, on up to this many rows.
const TITLE_ROWS: usize = 20;
/// The names of an edge's two ends. The first pair is ours.
const ENDS: [[&str; 2]; 7] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["source", "destination"],
    ["parent", "child"],
    ["state", "next_state"],
    ["node1", "node2"],
];
const OTHERS: [&str; 3] = ["reward", "keeps_turn", "payoff"];
pub const WEIGHTS: [&str; 4] = ["weight", "cost", "length", "distance"];

#[derive(Default)]
pub struct Columns {
    pub separator: u8,
    /// The line of the header, if there is one.
    pub header: Option<usize>,
    /// The last line that is not data: a header, a title or a size. 0 if there is none.
    pub last_skipped: usize,
    pub width: usize,
    pub ends: [usize; 2],
    pub reward: Option<usize>,
    pub keeps_turn: Option<usize>,
    pub payoff: Option<usize>,
    pub probability: Option<usize>,
    /// A number that may be a reward or a cost.
    pub weight: Option<usize>,
    /// Whether the header has `from` and `to`. Any other file comes from some other program.
    pub is_ours: bool,
}

fn plain_names(row: &Row<'_>) -> Vec<String> {
    row.cells.iter().map(|cell| cell.text.trim().to_lowercase().replace([' ', '-'], "_")).collect()
}

impl Columns {
    /// In a file with no header, every `#` begins a comment, as in networkx.
    pub fn records<'a>(&self, text: &'a str) -> Records<'a> {
        let blanks = if self.separator == b' ' { Blanks::Ascii } else { Blanks::None };
        Records::new(text, self.separator, blanks, self.header.is_none())
    }

    pub fn find(text: &str, format: &Format, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let separators = format
            .dialect
            .separator
            .or(declared_separator(text))
            .map_or(b",;\t |".to_vec(), |given| vec![given]);
        let first_rows = |separator, header| {
            let (mut records, mut row) =
                (Self { separator, header, ..Self::default() }.records(text), Row::default());
            std::iter::from_fn(move || records.read(&mut row).ok()?.then(|| row.clone()))
                .take(TITLE_ROWS)
        };
        let headers =
            separators.iter().filter(|_| format.header != Some(false)).flat_map(|&separator| {
                first_rows(separator, Some(0)).enumerate().filter_map(move |(place, row)| {
                    let names = plain_names(&row);
                    let find = |end| names.iter().position(|name| name == end);
                    let (kind, from, to) = (0..)
                        .zip(ENDS)
                        .find_map(|(kind, [from, to])| Some((kind, find(from)?, find(to)?)))?;
                    // Further down an edge list, `parent child` is more likely an edge.
                    (kind < 2 || place == 0).then_some((kind, separator, row, [from, to]))
                })
            });
        // A title's words may look like a header that is separated by spaces.
        if let Some((kind, separator, row, ends)) =
            headers.min_by_key(|(kind, separator, row, _)| (*separator == b' ', *kind, row.line))
        {
            return Self { separator, ends, is_ours: kind == 0, ..Self::default() }
                .named(&row, warnings);
        }

        // A name may hold spaces and commas, so those are the last separators to be believed.
        let splits = |separator: &u8| {
            let rows = Vec::from_iter(first_rows(*separator, None));
            let is_split = |row: &Row<'_>| row.cells.len() > 1 && !row.cells[0].text.contains(" {");
            2 * rows.iter().filter(|row| is_split(row)).count() > rows.len()
        };
        // In `a b 1,5` the comma is a decimal mark.
        let has_decimal_commas = format.dialect.decimal == Some(Mark::Comma)
            || first_rows(b' ', None).all(|row| match &row.cells[..] {
                [from, to, weight] => {
                    !from.text.contains(',')
                        && !to.text.contains(',')
                        && weight.text.replacen(',', ".", 1).parse::<f64>().is_ok()
                }
                _ => false,
            });
        let separator = if has_decimal_commas { b"\t;| ," } else { b"\t;|, " }
            .iter()
            .copied()
            .filter(|separator| separators.contains(separator))
            .find(splits);
        let Some((separator, first)) =
            separator.and_then(|separator| Some((separator, first_rows(separator, None).next()?)))
        else {
            return Err(Problem::new(
                1,
                "there is no header with the columns 'from' and 'to', and no list of edges",
            ));
        };
        let columns = Self { separator, ends: [0, 1], ..Self::default() };
        let known = plain_names(&first).into_iter().any(|name| {
            OTHERS.contains(&&*name) || name == "probability" || WEIGHTS.contains(&&*name)
        });
        match format.header {
            Some(true) if known || first.cells.len() > 3 => columns.named(&first, warnings),
            // A Matrix Market file gives its size before its edges.
            header if header.unwrap_or(text.starts_with("%%MatrixMarket")) => {
                Ok(Self { weight: Some(2), last_skipped: first.line, ..columns })
            }
            _ => Ok(Self { weight: Some(2), ..columns }),
        }
    }

    fn named(mut self, header: &Row<'_>, warnings: &mut Vec<Problem>) -> Result<Self, Problem> {
        let (names, line) = (plain_names(header), header.line);
        (self.header, self.last_skipped, self.width) = (Some(line), line, names.len());
        for (place, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let (shown, is_end) = (
                quoted(&header.cells[place].text),
                self.ends.iter().any(|&end| names[end] == *name),
            );
            if (is_end || OTHERS.contains(&&**name)) && names[..place].contains(name) {
                return Err(Problem::new(line, format!("there are two columns '{name}'")));
            }
            match &**name {
                _ if is_end => {}
                "reward" => self.reward = Some(place),
                "keeps_turn" => self.keeps_turn = Some(place),
                "payoff" => self.payoff = Some(place),
                "probability" | "prob" if self.probability.replace(place).is_some() => {
                    return Err(Problem::new(line, "there are two columns 'probability'"));
                }
                "probability" | "prob" => {}
                name if WEIGHTS.contains(&name) && self.weight.is_none() => {
                    self.weight = Some(place)
                }
                name => match OTHERS.iter().find(|known| name.starts_with(&known[..3])) {
                    Some(near) => {
                        return Err(Problem::new(
                            line,
                            format!("there is no column {shown}. Is it '{near}'?"),
                        ));
                    }
                    None => {
                        warnings.push(Problem::new(line, format!("the column {shown} is ignored")))
                    }
                },
            }
        }
        Ok(self)
    }
}
