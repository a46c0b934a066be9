//! The states of a file, by name.

use std::borrow::Cow;

use hashbrown::HashMap;
use perfect_play::petgraph::graph::NodeIndex;
use perfect_play::{GraphNode, unescape};
use unicode_normalization::UnicodeNormalization;

use crate::input::Graph;
use crate::table::records::Cell;
use crate::table::{Problem, quoted};

#[derive(Default)]
pub struct Names<'a> {
    nodes: HashMap<Cow<'a, str>, NodeIndex>,
    /// The line, the name and a plainer spelling of each state that may have been split in two.
    doubtful: Vec<(usize, String, String)>,
    /// The first name that may have been meant as a comment.
    comment: Option<Problem>,
}

/// `2` for `2.0`, which is how pandas writes whole numbers in a column that has empty cells.
pub fn without_point(name: &str) -> Option<&str> {
    name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok())
}

/// Spellings that look the same on a screen are one name.
fn key(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.is_ascii() {
        name
    } else {
        name.replace('\u{a0}', " ").nfc().collect::<String>().into()
    }
}

impl<'a> Names<'a> {
    pub fn find(&self, name: &str) -> Option<NodeIndex> {
        self.nodes.get(&*key(name.into())).copied()
    }

    /// The cell's state, which is added to the graph if it is new.
    pub fn node(&mut self, cell: &Cell<'a>, line: usize, graph: &mut Graph<i64>) -> NodeIndex {
        let name = match &cell.text {
            Cow::Borrowed(text) => unescape(text),
            Cow::Owned(text) => unescape(text).into_owned().into(),
        };
        *self.nodes.entry(key(name.clone())).or_insert_with(|| {
            let plainer = without_point(&name).unwrap_or(name.trim());
            if plainer != name {
                self.doubtful.push((line, name.to_string(), plainer.into()));
            }
            if !cell.is_quoted && (name.starts_with('#') || name.contains(" #")) {
                let text = || format!("{} is read as a name. Quote it, or give a comment a line that begins with '# '", quoted(&name));
                self.comment.get_or_insert_with(|| Problem::new(line, text()));
            }
            graph.add_node(GraphNode::new(name, None))
        })
    }

    pub fn warnings(mut self) -> impl Iterator<Item = Problem> {
        let split = self.doubtful.iter().find(|(.., plainer)| self.find(plainer).is_some()).map(
            |(line, name, plainer)| {
                Problem::new(
                    *line,
                    format!(
                        "{} and {} are read as two states. If they are one, spell them alike",
                        quoted(name),
                        quoted(plainer)
                    ),
                )
            },
        );
        split.into_iter().chain(self.comment.take())
    }
}
