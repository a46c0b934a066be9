//! Once every row is read, decides whether the game has outcomes, scores or chance, and builds its graph.

use perfect_play::petgraph::Direction;
use perfect_play::petgraph::graph::NodeIndex;
use perfect_play::{GraphEdge, GraphNode, Outcome, Players};

use super::{File, Graph, OUTCOMES, Owner, Reader, another_payoff};
use crate::chance;
use crate::columns::WEIGHTS;
use crate::table::dialect::{self, Dialect, Given, Reading};
use crate::table::number::{Mark, Numbers};
use crate::table::{Problem, Table, quoted};

impl Reader<'_> {
    pub fn finish(mut self, text: &str, warnings: &mut Vec<Problem>) -> Result<File, Problem> {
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
