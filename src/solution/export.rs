//! A solved game as text, for other programs.

use std::io::{self, BufWriter, Write};

use petgraph::dot::{Config, Dot};
use petgraph::visit::EdgeRef;

use super::{Position, Solution};
use crate::error::Error;
use crate::escape::{csv_cell, printable_json};
use crate::game::{Game, Rules};
use crate::value::{AnyPayoff, Outcome, Points};

/// What [`Solution::export`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The table, as `state,value,distance,best_move`. What is absent is an empty cell.
    Csv,
    /// The table, as one JSON object a line, with the same fields. What is absent is `null`.
    JsonLines,
    /// The graph, for Graphviz: states coloured by value, and best moves in bold.
    Dot,
    /// The rules, as `from,to,reward,keeps_turn,payoff`, with the solved position first.
    Edges,
}

/// Writes a score as a JSON number.
pub(crate) type ShowScore<'a> = &'a dyn Fn(i64) -> String;

impl<G: Game> Solution<G> {
    /// Writes the whole game, up to symmetry. Names come from the game's
    /// [`Notation`](crate::Notation), and are quoted as each format needs. In CSV they are also
    /// [escaped](crate::unescape), so that no spreadsheet runs one as a formula.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, and [`Error::Io`].
    pub fn export(&self, format: Format, mut out: impl Write) -> Result<(), Error> {
        self.export_with(format, &mut out, &|score| score.to_string(), &|score| score.to_string())
    }

    /// `show` writes values. `show_rule` writes rewards and payoffs, with the signs that the rules give them.
    pub(crate) fn export_with(
        &self,
        format: Format,
        out: &mut dyn Write,
        show: ShowScore<'_>,
        show_rule: ShowScore<'_>,
    ) -> Result<(), Error> {
        self.whole_table()?;
        self.monitor().begin("writing", Some(self.states_visited()));
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match format {
            Format::Csv => {
                let mut csv = Csv::new(&mut out, &["state", "value", "distance", "best_move"])?;
                self.for_each_state(|position| csv.write(self.row(&position, show)?))?;
                csv.flush()?;
            }
            Format::JsonLines => self.for_each_state(|position| {
                Ok(write_json(&mut out, self.row(&position, show)?, Rules::<G>::OUTCOMES)?)
            })?,
            Format::Dot => self.write_dot(&mut out, show)?,
            Format::Edges => self.write_edges(&mut out, show_rule)?,
        }
        Ok(out.flush()?)
    }

    fn row(
        &self,
        position: &Position<'_, G>,
        show: ShowScore<'_>,
    ) -> Result<[Option<String>; 4], Error> {
        let (rules, state) = (self.rules(), position.state());
        Ok([
            Some(rules.state_name(state)),
            position.value().map(|value| value_text(value.into(), show)),
            position.distance().moves().map(|moves| moves.to_string()),
            position.best_move()?.map(|best| rules.move_name(state, &best.mv)),
        ])
    }

    fn write_edges(&self, out: &mut dyn Write, show: ShowScore<'_>) -> Result<(), Error> {
        let rules = self.rules();
        let mut csv = Csv::new(out, &["from", "to", "reward", "keeps_turn", "payoff"])?;
        let mut write_state = |state: &G::State| {
            let from = Some(rules.state_name(state));
            let mut moves = rules.legal_moves(state).peekable();
            if moves.peek().is_none() {
                let lost = Rules::<G>::OUTCOMES.then(|| Outcome::Loss.to_string());
                let payoff =
                    rules.game.payoff(state).map(|payoff| value_text(payoff.into(), show)).or(lost);
                return csv.write([from, None, None, None, payoff]);
            }
            moves.enumerate().try_for_each(|(place, mv)| {
                self.monitor().poll_at(place)?;
                let step = rules.step(state, &mv);
                let reward = (!Rules::<G>::OUTCOMES).then(|| show(step.reward.points()));
                let again = step.keeps_turn.then(|| "true".to_owned());
                csv.write([from.clone(), Some(rules.state_name(&step.state)), reward, again, None])
            })
        };
        let start = rules.canonical(self.position.clone());
        write_state(&start)?;
        self.for_each_state(|position| match position.state() {
            state if *state == start => Ok(()),
            state => write_state(state),
        })?;
        Ok(csv.flush()?)
    }

    fn write_dot(&self, out: &mut dyn Write, show: ShowScore<'_>) -> Result<(), Error> {
        let (rules, graph) = (self.rules(), self.graph()?);
        let node = |_, (_, position): (_, &Position<'_, G>)| {
            let value = position.value();
            let verdict = match value.map(Into::into) {
                Some(AnyPayoff::Score(score)) => show(score),
                _ => position.entry().to_string(),
            };
            // Blue and orange, which the colour-blind can tell apart.
            let colour = match value.map_or(0, Points::points) {
                1.. => "#a6cee3",
                0 => "#e8e8e8",
                ..0 => "#fdbf6f",
            };
            let name = dot_text(&rules.state_name(position.state()));
            format!("label=\"{name}\\n{verdict}\" fillcolor=\"{colour}\" ")
        };
        let edge = |_, edge: petgraph::graph::EdgeReference<'_, super::Choice<G>>| {
            let (choice, from) = (edge.weight(), &graph[edge.source()]);
            let mut label = dot_text(&rules.move_name(from.state(), &choice.mv));
            if choice.step.reward.points() != 0 {
                label += &format!(" ({})", show(choice.step.reward.points()));
            }
            if choice.step.keeps_turn && !rules.is_lone() {
                label += ", again";
            }
            let previous =
                edge.id().index().checked_sub(1).map(|at| graph.raw_edges()[at].source());
            let is_best = previous != Some(edge.source()) && from.value().is_some();
            format!("label=\"{label}\" {}", if is_best { "penwidth=2.5 " } else { "color=gray50 " })
        };
        let bare = [Config::NodeNoLabel, Config::EdgeNoLabel, Config::GraphContentOnly];
        let body = Dot::with_attr_getters(&graph, &bare, &edge, &node);
        Ok(writeln!(
            out,
            "digraph {{\n    node [ shape=box style=\"filled,rounded\" ]\n{body:?}}}"
        )?)
    }
}

fn value_text(value: AnyPayoff, show: ShowScore<'_>) -> String {
    match value {
        AnyPayoff::Outcome(outcome) => outcome.to_string(),
        AnyPayoff::Score(score) => show(score),
    }
}

/// Text for a quoted DOT label, in which Graphviz would read escapes and HTML entities.
fn dot_text(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace('\n', "\\n").replace(char::is_control, " ")
}

fn write_json(out: &mut dyn Write, row: [Option<String>; 4], outcomes: bool) -> io::Result<()> {
    let [state, value, distance, best] = row;
    let quoted = |text: Option<String>| printable_json(serde_json::Value::from(text).to_string());
    let number = |text: Option<String>| text.unwrap_or_else(|| "null".into());
    let value = if outcomes { quoted(value) } else { number(value) };
    let (state, distance, best) = (quoted(state), number(distance), quoted(best));
    writeln!(out, r#"{{"state":{state},"value":{value},"distance":{distance},"best_move":{best}}}"#)
}

pub(crate) struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Csv<'a> {
    pub fn new(out: &'a mut dyn Write, header: &[&str]) -> Result<Self, Error> {
        let mut csv =
            Self(csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Never).from_writer(out));
        csv.write(header.iter().map(|&name| Some(name.to_owned())))?;
        Ok(csv)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn write(&mut self, cells: impl IntoIterator<Item = Option<String>>) -> Result<(), Error> {
        let mut cells = cells.into_iter().map(Option::unwrap_or_default);
        let written = cells.try_for_each(|cell| self.0.write_field(&*csv_cell(&cell)));
        let written = written.and_then(|()| self.0.write_record(None::<&[u8]>));
        written.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => Error::Io(error),
            other => io::Error::other(format!("{other:?}")).into(),
        })
    }
}
