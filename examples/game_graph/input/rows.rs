//! Reads one row into a move or an end.

use std::borrow::Cow;

use perfect_play::petgraph::graph::NodeIndex;
use perfect_play::{GraphEdge, Players};

use super::{OUTCOMES, Owner, Reader, another_payoff};
use crate::columns::{Columns, WEIGHTS};
use crate::names::without_point;
use crate::table::quoted;
use crate::table::records::{Cell, Row};

impl<'a> Reader<'a> {
    pub fn row(&mut self, row: &mut Row<'a>) -> Result<(), String> {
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
}

/// Whether every `to` is like `2.0`, and no `from` is.
pub fn has_float_targets(text: &str, columns: &Columns) -> bool {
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

/// R writes an empty cell as `NA`.
fn is_missing(cell: &Cell<'_>) -> bool {
    cell.text == "NA" && !cell.is_quoted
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
