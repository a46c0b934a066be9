//! A game as CSV: a move or an end on each row.

use std::collections::HashMap;

use perfect_play::petgraph::graph::{DiGraph, NodeIndex};
use perfect_play::{GraphEdge, GraphNode, Outcome, Players};

use crate::numbers::decimal;
use crate::sheet::{self, Row, quoted};

/// Node 0 is the start.
pub type Graph<P> = DiGraph<GraphNode<P>, GraphEdge<P>>;

pub enum File {
    Outcomes(Graph<Outcome>),
    Scores(Graph<i64>),
}

const COLUMNS: [&str; 5] = ["from", "to", "reward", "keeps_turn", "payoff"];
const OUTCOMES: [(&str, i64); 3] = [("win", 1), ("draw", 0), ("loss", -1)];
/// A title may stand above the header, on up to this many rows.
const TITLE_ROWS: usize = 20;

pub fn read(text: &str, players: Players) -> Result<File, String> {
    let header = Header::find(text)?;
    let mut reader = Reader {
        header: &header,
        players,
        graph: Graph::new(),
        nodes: HashMap::new(),
        word_line: None,
        number_line: None,
        scored: false,
    };
    for row in sheet::rows(text, header.separator, header.separator == ' ') {
        let row = row?;
        if row.line > header.line {
            reader.row(&row).map_err(|problem| format!("line {}: {problem}", row.line))?;
        }
    }
    match (reader.word_line, reader.number_line) {
        (Some(word), Some(number)) => Err(format!(
            "line {}: a game has outcomes or scores, but line {word} has an outcome and line {number} a score",
            word.max(number)
        )),
        (None, _) if reader.scored => Ok(File::Scores(reader.graph)),
        _ => Ok(File::Outcomes(reader.graph.map_owned(
            |_, node| {
                GraphNode::new(
                    node.name,
                    node.payoff.map(|sign| {
                        [Outcome::Loss, Outcome::Draw, Outcome::Win][(sign + 1) as usize]
                    }),
                )
            },
            |_, edge| GraphEdge::new((), edge.keeps_turn),
        ))),
    }
}

struct Header {
    line: usize,
    separator: char,
    width: usize,
    /// Where each of `COLUMNS` is.
    places: [Option<usize>; 5],
}

impl Header {
    fn find(text: &str) -> Result<Self, String> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
        let candidates = [',', ';', '\t', ' '].into_iter().filter_map(|separator| {
            let mut rows = sheet::rows(text, separator, separator == ' ')
                .take(TITLE_ROWS)
                .map_while(Result::ok);
            let has = |row: &Row<'_>, name| row.fields.iter().any(|field| plain(field) == name);
            Some((separator, rows.find(|row| has(row, "from") && has(row, "to"))?))
        });
        // A title's words may look like a header that is separated by spaces.
        let Some((separator, row)) =
            candidates.min_by_key(|(separator, row)| (*separator == ' ', row.line))
        else {
            return Err("line 1: there is no header with the columns 'from' and 'to'".into());
        };
        let (line, mut places) = (row.line, [None; 5]);
        for (place, field) in row.fields.iter().enumerate().filter(|(_, field)| !field.is_empty()) {
            let name = plain(field);
            if let Some(column) = COLUMNS.iter().position(|&known| known == name) {
                if places[column].replace(place).is_some() {
                    return Err(format!("line {line}: there are two columns '{name}'"));
                }
            } else if let Some(near) =
                COLUMNS[2..].iter().find(|known| name.starts_with(&known[..3]))
            {
                return Err(format!(
                    "line {line}: there is no column {}. Is it '{near}'?",
                    quoted(field)
                ));
            } else {
                eprintln!("warning: line {line}: the column {} is ignored", quoted(field));
            }
        }
        Ok(Self { line, separator, width: row.fields.len(), places })
    }
}

struct Reader<'a> {
    header: &'a Header,
    players: Players,
    /// An outcome stands here as its sign.
    graph: Graph<i64>,
    nodes: HashMap<String, NodeIndex>,
    /// The first line with an outcome, and the first with a score that no outcome game could have.
    word_line: Option<usize>,
    number_line: Option<usize>,
    /// Whether there is any number, even a reward of 0.
    scored: bool,
}

impl Reader<'_> {
    fn row(&mut self, row: &Row<'_>) -> Result<(), String> {
        if row.fields.len() > self.header.width {
            let (fields, columns) = (row.fields.len(), self.header.width);
            return Err(format!(
                "the row has {fields} fields, and the header {columns}. Quote a name that holds a separator"
            ));
        }
        let cell = |place: Option<usize>| {
            place.and_then(|place| row.fields.get(place)).map_or("", |field| &**field)
        };
        let [from, to, reward, keeps_turn, payoff] = self.header.places.map(cell);
        if [from, to, reward, keeps_turn, payoff] == [""; 5] {
            return Ok(());
        }
        let is_new = !self.nodes.contains_key(from);
        let from = self.node(from)?;
        let reward = if reward.is_empty() { 0 } else { self.number(reward)? };
        if reward != 0 {
            self.number_line.get_or_insert(row.line);
        }
        let keeps_turn = match keeps_turn.to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => true,
            "false" | "no" | "0" | "" => false,
            _ => return Err(format!("keeps_turn is {}, not true or false", quoted(keeps_turn))),
        };
        match (to, payoff) {
            ("", _) if reward != 0 || keeps_turn => return Err("a reward or a kept turn needs a move, and 'to' is empty".into()),
            // More likely a stray note than a state that nothing leads to or from.
            ("", "") if is_new && from.index() > 0 && self.players == Players::Two => {
                return Err("the row has neither a 'to' nor a payoff".into());
            }
            ("", "") => {}
            ("", _) => {
                let payoff = self.payoff(payoff, row.line)?;
                if self.graph[from].payoff.replace(payoff).is_some_and(|earlier| earlier != payoff) {
                    return Err(format!("{} already has another payoff", quoted(&self.graph[from].name)));
                }
            }
            (_, "") => {
                let to = self.node(to)?;
                self.graph.add_edge(from, to, GraphEdge::new(reward, keeps_turn));
            }
            _ => return Err("a row holds a move or a payoff, not both. Give the payoff a row with an empty 'to'".into()),
        }
        if self.graph[from].payoff.is_some() && self.graph.edges(from).next().is_some() {
            return Err(format!(
                "{} has both a move and a payoff, which ends the game",
                quoted(&self.graph[from].name)
            ));
        }
        Ok(())
    }

    fn node(&mut self, name: &str) -> Result<NodeIndex, String> {
        match self.nodes.get(name) {
            Some(&node) => Ok(node),
            None if name.is_empty() => Err("'from' is empty".into()),
            None => {
                let node = self.graph.add_node(GraphNode::new(name, None));
                self.nodes.insert(name.into(), node);
                Ok(node)
            }
        }
    }

    fn payoff(&mut self, field: &str, line: usize) -> Result<i64, String> {
        if let Some(&(_, sign)) = OUTCOMES.iter().find(|(word, _)| word.eq_ignore_ascii_case(field))
        {
            self.word_line.get_or_insert(line);
            return Ok(sign);
        }
        self.number_line.get_or_insert(line);
        self.number(field)
            .map_err(|problem| format!("{problem}. A payoff is win, loss, draw or a whole number"))
    }

    fn number(&mut self, field: &str) -> Result<i64, String> {
        self.scored = true;
        let whole = decimal(field, self.header.separator)?.whole();
        whole.ok_or_else(|| format!("{} is not a whole number", quoted(field)))
    }
}
