//! The positions that a command asks about, each with the game that holds it.

use std::ops::Range;
use std::path::Path;

use super::arguments::Arguments;
use super::failure::InputError;
use super::input::read_text;
use super::options::Options;
use super::played_line::PlayedLine;
use super::program::AnyProgram;

/// Makes a game from its options.
pub type Build<'a> = &'a dyn Fn(&Options) -> Result<AnyProgram, InputError>;

/// What a spreadsheet's first row may call the column, the likeliest first.
const HEADERS: [&str; 5] = ["position", "positions", "state", "fen", "moves"];
/// A title may stand above the header, on up to this many rows.
const TITLE_ROWS: usize = 20;

/// A game, and at least one of its positions.
pub struct Group {
    pub program: AnyProgram,
    pub lines: Vec<PlayedLine>,
}

/// Nearly always there is one group. See [`Options::position`] for the exception.
#[derive(Default)]
pub struct Positions {
    pub groups: Vec<Group>,
    /// The order of the file, as runs of one group's positions.
    pub runs: Vec<(usize, Range<usize>)>,
}

impl Group {
    /// The position that `--position` and `--after` name.
    pub fn single(
        build: Build<'_>,
        options: &Options,
        arguments: &Arguments,
    ) -> Result<Self, String> {
        let mut program = build(options).map_err(|error| error.to_string())?;
        let after = arguments.after.as_deref().unwrap_or_default();
        let lines = vec![PlayedLine::parse(&mut program, arguments.position.as_deref(), after)?];
        Ok(Self { program, lines })
    }
}

impl Positions {
    pub fn new(build: Build<'_>, options: &Options, arguments: &Arguments) -> Result<Self, String> {
        if let Some(path) = &arguments.positions {
            let after = arguments.after.as_deref().unwrap_or_default();
            return Self::read(path, build, options, after);
        }
        Ok(Self { groups: vec![Group::single(build, options, arguments)?], runs: vec![(0, 0..1)] })
    }

    fn read(path: &Path, build: Build<'_>, options: &Options, after: &str) -> Result<Self, String> {
        let (text, mut positions) = (read_text(Some(path))?, Self::default());
        let mut lines = (1..).zip(text.lines().map(|line| line.trim_matches(' ')));
        let mut header = None::<Header>;
        while let Some((number, line)) = lines.next() {
            if line.trim_matches([',', ';', '"']).trim().is_empty() {
                continue;
            }
            let fault = |why: String| format!("{}, line {number}: {why}", path.display());
            let is_first = positions.runs.is_empty() && header.is_none();
            // A game with input of its own has errors that are not about this line.
            let mut add = |text: &str| {
                positions
                    .add(text, build, options, after)
                    .map_err(|why| if options.depends_on_position() { fault(why) } else { why })
            };
            let is_remark = ["#", "```", "sep="].iter().any(|start| line.starts_with(start));
            if let Some(header) = header.filter(|header| header.width > 1) {
                if !is_remark {
                    add(&header.position(line).map_err(fault)?)?.map_err(fault)?;
                }
                continue;
            }
            let found = Header::find(line).filter(|_| is_first && !is_remark);
            // The line is first tried as it stands, since any text may be the name of a state.
            let Err(why) = add(line.trim())? else { continue };
            let has_header =
                || lines.clone().take(TITLE_ROWS).any(|(_, line)| Header::find(line).is_some());
            if is_remark || found.is_some() || is_first && has_header() {
                header = header.or(found);
                continue;
            }
            let cell = match &cells(line, b',')[..] {
                [cell] if line.starts_with('"') => cell.clone(),
                _ => with_further_lines(line, &mut lines.by_ref().map(|(_, line)| line)),
            };
            (if cell == line { Err(why) } else { add(&cell)? }).map_err(fault)?;
        }
        if positions.runs.is_empty() {
            return Err(format!("{} holds no position", path.display()));
        }
        positions.groups.pop_if(|group| group.lines.is_empty());
        Ok(positions)
    }

    /// The outer error is that of making the game, and the inner one that of reading the position.
    fn add(
        &mut self,
        text: &str,
        build: Build<'_>,
        options: &Options,
        after: &str,
    ) -> Result<Result<(), String>, String> {
        let mut refusal = None;
        for (number, group) in self.groups.iter_mut().enumerate() {
            match PlayedLine::parse(&mut group.program, Some(text), after) {
                Ok(line) => {
                    self.push(number, line);
                    return Ok(Ok(()));
                }
                Err(why) => refusal = Some(why),
            }
        }
        if let Some(why) = refusal.filter(|_| !options.depends_on_position()) {
            return Ok(Err(why));
        }
        self.groups.pop_if(|group| group.lines.is_empty());
        let mut program = build(&options.at(text)).map_err(|error| error.to_string())?;
        let line = PlayedLine::parse(&mut program, Some(text), after);
        self.groups.push(Group { program, lines: Vec::new() });
        Ok(line.map(|line| self.push(self.groups.len() - 1, line)))
    }

    fn push(&mut self, group: usize, line: PlayedLine) {
        let place = self.groups[group].lines.len();
        self.groups[group].lines.push(line);
        match self.runs.last_mut() {
            Some((last, run)) if *last == group => run.end += 1,
            _ => self.runs.push((group, place..place + 1)),
        }
    }
}

/// The first row of a spreadsheet, which says where the positions are.
#[derive(Clone, Copy)]
struct Header {
    separator: u8,
    column: usize,
    width: usize,
}

impl Header {
    fn find(line: &str) -> Option<Self> {
        b",;\t".iter().find_map(|&separator| {
            let names = cells(line, separator);
            let place =
                |known| names.iter().position(|name| name.trim().eq_ignore_ascii_case(known));
            let column = HEADERS.into_iter().find_map(place)?;
            Some(Self { separator, column, width: names.len() })
        })
    }

    fn position(self, line: &str) -> Result<String, String> {
        let cells = cells(line, self.separator);
        if cells.len() > self.width {
            return Err(format!(
                "the row has {} cells, and the header {}. Quote a position that holds a separator",
                cells.len(),
                self.width
            ));
        }
        cells.into_iter().nth(self.column).ok_or_else(|| "the row has no position".into())
    }
}

/// The cells of a line of CSV, without the empty ones at its end.
fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line.as_bytes());
    let mut cells: Vec<String> =
        reader.deserialize().next().and_then(Result::ok).unwrap_or_default();
    while cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
    cells
}

/// The line without trailing separators, and with the further lines of any list that it opens.
fn with_further_lines<'a>(line: &str, further: &mut impl Iterator<Item = &'a str>) -> String {
    let depth = |text: &str| {
        text.matches(['[', '(']).count() as isize - text.matches([']', ')']).count() as isize
    };
    let (mut cell, mut open) = (line.trim().to_owned(), depth(line));
    while open > 0
        && let Some(more) = further.next()
    {
        open += depth(more);
        cell.extend([" ", more.trim()]);
    }
    cell.trim_end_matches([',', ';', '\t', ' ']).into()
}
