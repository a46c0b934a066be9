//! A game as a table: a move or an end on each row.

use std::borrow::Cow;

use perfect_play::cli::{InputError, Options};
use perfect_play::petgraph::Direction;
use perfect_play::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use perfect_play::{Expected, GraphEdge, GraphNode, Outcome, Players};

use crate::chance;
use crate::columns::{Columns, WEIGHTS};
use crate::names::{Names, without_point};
use crate::table::dialect::{self, Dialect, Given, Reading};
use crate::table::number::{Mark, Numbers};
use crate::table::records::{Cell, Row};
use crate::table::{self, Problem, Table, quoted};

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
        has_float_targets: has_float_targets(text, &columns),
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

/// Whether every `to` is like `2.0`, and no `from` is.
fn has_float_targets(text: &str, columns: &Columns) -> bool {
    let (mut records, mut row) = (columns.records(text), Row::default());
    while let Ok(true) = records.read(&mut row) {
        let [from, to] = columns.ends.map(|end| row.cells.get(end).map_or("", |cell| &cell.text));
        if row.line > columns.last_skipped
            && (without_point(from).is_some() || !(to.is_empty() || without_point(to).is_some()))
        {
            return false;
        }
    }
    true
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

impl<'a> Reader<'a> {
    fn row(&mut self, row: &mut Row<'a>) -> Result<(), String> {
        let (line, columns) = (row.line, &self.columns);
        if columns.header.is_none() {
            if row.cells.len() > 2 && row.cells[1].text == "->" {
                row.cells.remove(1);
            }
            take_weight_from_attributes(row);
            if row.cells.len() < 2 {
                return Err("the row has one name, and an edge needs two".into());
            }
        }
        let width = if columns.header.is_some() { columns.width } else { 3 };
        if row.cells.len() > width {
            let (fields, model) = (
                row.cells.len(),
                if columns.header.is_some() { "the header" } else { "an edge list at most" },
            );
            return Err(format!(
                "the row has {fields} fields, and {model} {width}. Quote a name or a number that holds a separator"
            ));
        }
        let mut take = |place: Option<usize>| {
            place.and_then(|place| row.cells.get_mut(place)).map(std::mem::take).unwrap_or_default()
        };
        let [from, mut to] = columns.ends.map(|end| take(Some(end)));
        let [mut reward, keeps_turn, payoff, weight, probability] = [
            columns.reward,
            columns.keeps_turn,
            columns.payoff,
            columns.weight,
            columns.probability,
        ]
        .map(|place| Some(take(place)).filter(|cell| !is_missing(cell)).unwrap_or_default().text);
        if is_missing(&to) && !payoff.is_empty() {
            to = Cell::default();
        } else if weight.is_empty() && !to.text.is_empty() {
            self.first.unweighted.get_or_insert(line);
        }
        if !weight.is_empty() {
            if columns.header.is_none() && !weight.contains(|letter: char| letter.is_ascii_digit())
            {
                return Err(format!(
                    "{} is not a weight. Without a header, a row is two names and perhaps a number. Pass --header if there is one",
                    quoted(&weight)
                ));
            }
            self.first.weight.get_or_insert(line);
            if self.weights_count {
                reward = weight;
            }
        }
        if [&from.text, &to.text, &reward, &keeps_turn, &payoff, &probability]
            .iter()
            .all(|text| text.is_empty())
        {
            return Ok(());
        } else if from.text.is_empty() {
            return Err("'from' is empty".into());
        } else if self.has_float_targets && !to.text.is_empty() {
            to.text = to.text[..to.text.len() - ".0".len()].to_owned().into();
        }
        self.first.row.get_or_insert(line);
        let keeps_turn = match &*keeps_turn.trim().to_ascii_lowercase() {
            "true" | "yes" | "1" | "1.0" => true,
            "false" | "no" | "0" | "0.0" | "" => false,
            _ => return Err(format!("keeps_turn is {}, not true or false", quoted(&keeps_turn))),
        };
        if to.text.is_empty() && !probability.is_empty() {
            return Err("a probability needs a move, and 'to' is empty".into());
        } else if !to.text.is_empty() && self.columns.probability.is_some() {
            self.probabilities.push((line, probability));
        }
        self.add(line, [from, to], reward, keeps_turn, payoff)
    }

    fn add(
        &mut self,
        line: usize,
        [from, to]: [Cell<'a>; 2],
        reward: Cow<'a, str>,
        keeps_turn: bool,
        payoff: Cow<'a, str>,
    ) -> Result<(), String> {
        let known = self.graph.node_count();
        let from = self.names.node(&from, line, &mut self.graph);
        let has_reward = reward
            .chars()
            .take_while(|letter| !matches!(letter, 'e' | 'E'))
            .any(|letter| matches!(letter, '1'..='9'));
        if has_reward {
            self.first.score.get_or_insert(line);
        }
        let mut owner = Owner::Nobody;
        match (&*to.text, &*payoff) {
            ("", _) if has_reward || keeps_turn => return Err("a reward or a kept turn needs a move, and 'to' is empty".into()),
            // More likely a stray note than a state that nothing leads to or from.
            ("", "") if from.index() == known && known > 0 && self.format.players == Players::Two => {
                return Err("the row has neither a 'to' nor a payoff".into());
            }
            ("", "") => {}
            ("", _) => self.end(line, from, payoff)?,
            (_, "") => {
                let to = self.names.node(&to, line, &mut self.graph);
                owner = Owner::Reward(self.graph.add_edge(from, to, GraphEdge::new(0, keeps_turn)));
            }
            _ => return Err("a row holds a move or a payoff, not both. Give the payoff a row with an empty 'to'".into()),
        }
        self.amounts.extend((!reward.is_empty()).then_some((line, reward, owner)));
        if self.graph[from].payoff.is_some() && self.graph.edges(from).next().is_some() {
            return Err(format!(
                "{} has both a move and a payoff, which ends the game",
                quoted(&self.graph[from].name)
            ));
        }
        Ok(())
    }

    fn end(&mut self, line: usize, node: NodeIndex, payoff: Cow<'a, str>) -> Result<(), String> {
        let Some(place) =
            OUTCOMES.iter().position(|(word, _)| word.eq_ignore_ascii_case(payoff.trim()))
        else {
            if !payoff.contains(|letter: char| letter.is_ascii_digit()) {
                return Err(format!(
                    "{} is not a payoff. A payoff is win, loss, draw or a number",
                    quoted(&payoff)
                ));
            }
            self.first.score.get_or_insert(line);
            self.graph[node].payoff.get_or_insert(0);
            self.amounts.push((line, payoff, Owner::Payoff(node)));
            return Ok(());
        };
        self.first.outcome.get_or_insert(line);
        match self.graph[node].payoff.replace(place as i64) {
            Some(earlier) if earlier != place as i64 && self.first.score.is_none() => {
                Err(another_payoff(&self.graph[node]))
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, text: &str, warnings: &mut Vec<Problem>) -> Result<File, Problem> {
        let Some(first_row) = self.first.row else {
            return Err(Problem::new(
                self.columns.header.unwrap_or(1),
                "no row follows the header",
            ));
        };
        self.doubt_first_row(first_row, warnings)?;
        if let (Some(line), false) =
            (self.first.weight, self.weights_count && self.format.is_cost.is_some())
        {
            let text = match (self.weights_count, self.columns.reward) {
                (true, _) => {
                    "the weights are read as rewards. Pass --cost if they are paid, or --reward if they are earned"
                }
                (false, None) => {
                    "the weights are ignored. Pass --cost if they are paid, or --reward if they are earned"
                }
                (false, Some(_)) => "the weights are ignored, since there is a column 'reward'",
            };
            warnings.push(Problem::new(line, text));
        }
        if let Some(line) = self.first.unweighted.filter(|_| self.weights_count) {
            if self.first.weight.is_some() {
                warnings.push(Problem::new(line, "the edge has no weight, and counts as 0"));
            } else if self.format.is_cost.is_some() {
                let text = format!(
                    "no edge has a weight. A weight's column or attribute is named one of: {}",
                    WEIGHTS.join(", ")
                );
                warnings.push(Problem::new(line, text));
            }
        }
        if let Some((outcome, score)) = self.first.outcome.zip(self.first.score) {
            let text = format!(
                "a game has outcomes or scores, but line {outcome} has an outcome and line {score} a score"
            );
            return Err(Problem::new(outcome.max(score), text));
        }
        let goal = self.format.goal.as_ref().map(|name| {
            self.names.find(name).ok_or_else(|| {
                Problem::new(
                    first_row,
                    format!("--goal names {}, which is not in the file", quoted(name)),
                )
            })
        });
        let goal = goal.transpose()?;
        let Reading { table: Table { values, places, .. }, warnings: about_numbers, .. } =
            self.read_amounts(text)?;
        warnings
            .extend(about_numbers.into_iter().chain(std::mem::take(&mut self.names).warnings()));
        let probabilities = std::mem::take(&mut self.probabilities);
        let has_scores = self.first.outcome.is_none() && !values.is_empty();
        let (scores, places) =
            match (has_scores, probabilities.iter().any(|(_, text)| !text.is_empty())) {
                (true, false) => return Ok(File::Scores(self.scored(values, goal)?, places)),
                (false, false) => return Ok(File::Outcomes(self.with_outcomes(goal))),
                (true, true) => (self.scored(values, goal)?, places),
                (false, true) => (as_scores(&self.with_outcomes(goal)), 0),
            };
        let lines = probabilities.iter().map(|&(line, _)| line).collect();
        Ok(File::Chance(chance::with_rolls(scores, &probabilities)?, places, lines))
    }

    fn with_outcomes(self, goal: Option<NodeIndex>) -> Graph<Outcome> {
        // Whoever moves to the goal wins, and a single player is still the one to move there.
        let at_goal =
            if self.format.players == Players::One { Outcome::Win } else { Outcome::Loss };
        self.graph.map_owned(
            |index, node| {
                let payoff = node.payoff.map(|place| OUTCOMES[place as usize].1);
                GraphNode::new(node.name, payoff.or((Some(index) == goal).then_some(at_goal)))
            },
            |_, edge| GraphEdge::new((), edge.keeps_turn),
        )
    }

    /// In a file with no known header, the first row may be some other header, a title or a size.
    fn doubt_first_row(&self, line: usize, warnings: &mut Vec<Problem>) -> Result<(), Problem> {
        const CHOICE: &str = "Pass --header to skip the row, or --no-header to read it as an edge";
        if self.columns.last_skipped > 0
            || self.format.header.is_some()
            || self.graph.edge_count() < 2
        {
            return Ok(());
        }
        let (graph, first) = (&self.graph, &self.graph.raw_edges()[0]);
        let ends = [first.source(), first.target()];
        let degree = |node| {
            [Direction::Outgoing, Direction::Incoming]
                .map(|way| graph.edges_directed(node, way).count())
                .iter()
                .sum::<usize>()
        };
        if ends.iter().all(|&node| degree(node) == 1) {
            return Err(Problem::new(
                line,
                format!("neither name comes up again, so the row may be a header. {CHOICE}"),
            ));
        }
        let [states, edges] = ends.map(|node| graph[node].name.parse::<usize>().ok());
        if edges == Some(graph.edge_count() - 1)
            && states.is_some_and(|states| states.abs_diff(graph.node_count()) <= 2)
        {
            warnings.push(Problem::new(line, format!("the row is read as an edge, though it could count the states and the edges. {CHOICE}")));
        }
        Ok(())
    }

    fn read_amounts(&self, text: &str) -> Result<Reading, Problem> {
        let read = |dialect: Dialect| {
            let (mut numbers, mut warnings) = (Numbers::default(), Vec::new());
            self.amounts
                .iter()
                .try_for_each(|(line, amount, _)| numbers.push(amount, dialect.notation, *line))?;
            let (values, places) = numbers.in_common_unit(usize::MAX, &mut warnings);
            let first_line = self.amounts.first().map_or(0, |amount| amount.0);
            Ok(Reading {
                table: Table { values, places, columns: 1 },
                first_line,
                warnings,
                has_columns: true,
            })
        };
        let given = Given { separator: Some(self.columns.separator), ..self.format.dialect };
        let mut dialects = given.candidates(if self.amounts.is_empty() { "" } else { text });
        // Where commas separate cells, nobody writes 1.5 as "1,500".
        if self.columns.separator == b',' {
            dialects.sort_by_key(|dialect| dialect.notation.thousands != Some(Mark::Comma));
        }
        dialect::choose(&dialects, &read)
    }

    fn scored(mut self, values: Vec<i64>, goal: Option<NodeIndex>) -> Result<Graph<i64>, Problem> {
        self.graph.node_weights_mut().for_each(|node| node.payoff = None);
        for ((line, _, owner), value) in self.amounts.into_iter().zip(values) {
            match owner {
                Owner::Reward(edge) if self.format.is_cost == Some(true) => {
                    self.graph[edge].reward = value
                        .checked_neg()
                        .ok_or(Problem::new(line, "the least 64-bit number cannot be a cost"))?;
                }
                Owner::Reward(edge) => self.graph[edge].reward = value,
                Owner::Payoff(node) if *self.graph[node].payoff.get_or_insert(value) != value => {
                    return Err(Problem::new(line, another_payoff(&self.graph[node])));
                }
                Owner::Payoff(_) | Owner::Nobody => {}
            }
        }
        // A weighted graph has no payoffs, so without a goal play ends where no edge leads on.
        let is_weighted =
            self.columns.payoff.is_none() && (self.weights_count || self.format.is_cost.is_some());
        let sinks = self
            .graph
            .externals(Direction::Outgoing)
            .filter(|_| is_weighted && (goal.is_none() || self.format.players == Players::Two));
        for node in Vec::from_iter(sinks.chain(goal)) {
            self.graph[node].payoff.get_or_insert(0);
        }
        Ok(self.graph)
    }
}

/// A win is 1, a draw 0, and a loss -1. A state with no move is still lost.
fn as_scores(graph: &Graph<Outcome>) -> Graph<i64> {
    graph.map(
        |index, node| {
            let outcome =
                node.payoff.or(graph.edges(index).next().is_none().then_some(Outcome::Loss));
            GraphNode::new(&node.name, outcome.map(|outcome| outcome.cmp(&Outcome::Draw) as i64))
        },
        |_, edge| GraphEdge::new(0, edge.keeps_turn),
    )
}

/// R writes an empty cell as `NA`.
fn is_missing(cell: &Cell<'_>) -> bool {
    cell.text == "NA" && !cell.is_quoted
}

fn another_payoff(node: &GraphNode<i64>) -> String {
    format!("{} already has another payoff", quoted(&node.name))
}

/// networkx writes an edge as `a b {'weight': 3, 'colour': 'red'}`. This leaves `a b 3`.
fn take_weight_from_attributes(row: &mut Row<'_>) {
    if !row.cells.get(2).is_some_and(|cell| cell.text.starts_with('{')) {
        return;
    }
    let attributes: String =
        row.cells.drain(2..).flat_map(|cell| [cell.text, " ".into()]).collect();
    let weight = WEIGHTS.iter().find_map(|key| attributes.split_once(&format!("'{key}':"))).map(
        |(_, rest)| {
            let value = rest.trim_start().split([',', '}', ' ']).next().unwrap_or_default();
            // NumPy's numbers print as `np.float64(1.5)`.
            value.rsplit('(').next().unwrap_or_default().trim_end_matches(')').to_owned()
        },
    );
    row.cells.extend(weight.map(|weight| Cell { text: weight.into(), is_quoted: false }));
}
