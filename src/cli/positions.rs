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

/// What a spreadsheet's first row may call the column.
const HEADERS: [&str; 5] = ["position", "positions", "state", "fen", "moves"];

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
        match &arguments.positions {
            Some(path) => {
                Self::read(path, build, options, arguments.after.as_deref().unwrap_or_default())
            }
            None => Ok(Self {
                groups: vec![Group::single(build, options, arguments)?],
                runs: vec![(0, 0..1)],
            }),
        }
    }

    fn read(path: &Path, build: Build<'_>, options: &Options, after: &str) -> Result<Self, String> {
        let (text, mut positions) = (read_text(Some(path))?, Self::default());
        let mut lines = (1..).zip(text.lines().map(str::trim));
        let mut has_header = false;
        while let Some((number, line)) = lines.next() {
            if line.trim_matches([',', ';', '"']).is_empty() {
                continue;
            }
            let fault = |why: String| format!("{}, line {number}: {why}", path.display());
            // A game with input of its own has errors that are not about this line.
            let mut add = |text: &str| {
                positions
                    .add(text, build, options, after)
                    .map_err(|why| if options.depends_on_position() { fault(why) } else { why })
            };
            // The line is first tried as it stands, since any text may be the name of a state.
            let Err(why) = add(line)? else { continue };
            if ["#", "```", "sep="].iter().any(|start| line.starts_with(start)) {
                continue;
            }
            let cell = match has_header || line.starts_with('"') {
                true => first_cell(line),
                false => with_further_lines(line, &mut lines.by_ref().map(|(_, line)| line)),
            };
            let Err(why) = (if cell == line { Err(why) } else { add(&cell)? }) else { continue };
            if !positions.runs.is_empty() || !HEADERS.contains(&&*first_cell(line).to_lowercase()) {
                return Err(fault(why));
            }
            has_header = true;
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

fn first_cell(line: &str) -> String {
    let mut rows =
        csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes()).into_records();
    rows.next().and_then(|row| Some(row.ok()?.get(0)?.to_owned())).unwrap_or_default()
}

/// The line without trailing separators, and with the further lines of any list that it opens.
fn with_further_lines<'a>(line: &str, further: &mut impl Iterator<Item = &'a str>) -> String {
    let depth = |text: &str| {
        text.matches(['[', '(']).count() as isize - text.matches([']', ')']).count() as isize
    };
    let (mut cell, mut open) = (line.to_owned(), depth(line));
    while open > 0
        && let Some(more) = further.next()
    {
        open += depth(more);
        cell.extend([" ", more]);
    }
    cell.trim_end_matches([',', ';', '\t', ' ']).into()
}
