//! A game as a table: a move or an end on each row.

mod graph;
mod rows;

use std::borrow::Cow;

use perfect_play::cli::{InputError, Options};
use perfect_play::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use perfect_play::{Expected, GraphEdge, GraphNode, Outcome, Players};

use crate::chance;
use crate::columns::Columns;
use crate::names::Names;
use crate::table::dialect::Given;
use crate::table::records::Row;
use crate::table::{self, Problem, quoted};

/// Node 0 is the start.
pub type Graph<P> = DiGraph<GraphNode<P>, GraphEdge<P>>;

pub enum File {
    Outcomes(Graph<Outcome>),
    /// With the decimal places of the scores.
    Scores(Graph<i64>, u32),
    /// Also with the line of each edge.
    Chance(Graph<Expected>, u32, Vec<usize>),
}

/// What the options say about the file.
pub struct Format {
    pub players: Players,
    pub dialect: Given,
    pub header: Option<bool>,
    /// Whether weights are costs or rewards.
    pub is_cost: Option<bool>,
    pub goal: Option<String>,
}

impl Format {
    pub fn new(options: &Options) -> Result<Self, InputError> {
        let is_cost = match (options.flag("cost")?, options.flag("reward")?) {
            (true, true) => return Err("--cost cannot be used with --reward".into()),
            (cost, reward) => (cost || reward).then_some(cost),
        };
        Ok(Self {
            players: options.choice("players", &[("1", Players::One), ("2", Players::Two)])?,
            dialect: Given::new(options)?,
            header: table::either(options, "header")?,
            is_cost,
            goal: options.has("goal")?.then(|| options.get("goal")).transpose()?,
        })
    }
}

const OUTCOMES: [(&str, Outcome); 3] =
    [("loss", Outcome::Loss), ("draw", Outcome::Draw), ("win", Outcome::Win)];

/// The game, and warnings about the file.
pub fn read(text: &str, format: &Format) -> Result<(File, Vec<Problem>), Problem> {
    let mut warnings = Vec::new();
    let columns = Columns::find(text, format, &mut warnings)?;
    // Two players with no payoffs play for a win, and then weights mean nothing.
    let weights_count = columns.reward.is_none()
        && (format.is_cost.is_some()
            || (!columns.is_ours && (format.players == Players::One || columns.payoff.is_some())));
    let mut reader = Reader {
        format,
        weights_count,
        has_float_targets: rows::has_float_targets(text, &columns),
        columns,
        graph: Graph::new(),
        names: Names::default(),
        amounts: Vec::new(),
        probabilities: Vec::new(),
        first: FirstLines::default(),
    };
    let (mut records, mut row) = (reader.columns.records(text), Row::default());
    while records.read(&mut row)? {
        if row.line > reader.columns.last_skipped {
            reader.row(&mut row).map_err(|text| Problem::new(row.line, text))?;
        }
    }
    let file = reader.finish(text, &mut warnings)?;
    Ok((file, warnings))
}

enum Owner {
    Reward(EdgeIndex),
    Payoff(NodeIndex),
    /// A reward of 0 on a row with no move.
    Nobody,
}

/// The first line with each thing.
#[derive(Default)]
struct FirstLines {
    row: Option<usize>,
    outcome: Option<usize>,
    /// A number that no game of outcomes could have.
    score: Option<usize>,
    weight: Option<usize>,
    /// An edge with no weight.
    unweighted: Option<usize>,
}

struct Reader<'a> {
    format: &'a Format,
    columns: Columns,
    weights_count: bool,
    has_float_targets: bool,
    /// Until all is read, a payoff here is an outcome's place in `OUTCOMES`, or 0 for a score.
    graph: Graph<i64>,
    names: Names<'a>,
    /// Numbers stay text until all are known, since one may decide how the others are written.
    amounts: Vec<(usize, Cow<'a, str>, Owner)>,
    /// Empty unless the file has the column.
    probabilities: chance::Cells<'a>,
    first: FirstLines,
}

fn another_payoff(node: &GraphNode<i64>) -> String {
    format!("{} already has another payoff", quoted(&node.name))
}
