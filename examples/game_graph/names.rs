//! The states of a file, by name.

use std::borrow::Cow;

use hashbrown::HashMap;
use perfect_play::petgraph::graph::NodeIndex;
use perfect_play::{GraphNode, unescape};
use unicode_normalization::UnicodeNormalization;

use crate::input::{Cell, Graph};
use crate::table::{Problem, quoted, refuse};

#[derive(Default)]
pub struct Names<'a> {
    nodes: HashMap<Cow<'a, str>, NodeIndex>,
    /// For each state that has no row of its own, the line that first leads to it.
    undefined: Vec<Option<usize>>,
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

    /// The state whose row this is.
    pub fn source(
        &mut self,
        cell: &Cell<'a>,
        line: usize,
        graph: &mut Graph<i64>,
    ) -> Result<NodeIndex, String> {
        let node = self.target(cell, line, graph)?;
        self.undefined[node.index()] = None;
        Ok(node)
    }

    /// The cell's state, which is added to the graph if it is new.
    pub fn target(
        &mut self,
        cell: &Cell<'a>,
        line: usize,
        graph: &mut Graph<i64>,
    ) -> Result<NodeIndex, String> {
        let name = match &cell.text {
            Cow::Borrowed(text) => unescape(text),
            Cow::Owned(text) => unescape(text).into_owned().into(),
        };
        let has_comment =
            name.split_once(" #").is_some_and(|(_, rest)| !rest.starts_with(char::is_numeric));
        if !cell.is_quoted && (name.starts_with('#') || has_comment) {
            return Err(format!(
                "{} may be a name or hold a comment. Quote a name, and give a comment a line that begins with '# '",
                quoted(&name)
            ));
        }
        Ok(*self.nodes.entry(key(name.clone())).or_insert_with(|| {
            self.undefined.push(Some(line));
            graph.add_node(GraphNode::new(name, None))
        }))
    }

    /// The line that names a state, if it is only ever a target.
    pub fn line_if_undefined(&self, node: NodeIndex) -> Option<usize> {
        self.undefined[node.index()]
    }

    /// Refuses a target with no row of its own, if another state's name differs only by blanks or a `.0`.
    pub fn refuse_near_misses(&self, graph: &Graph<i64>) -> Result<(), Problem> {
        for node in graph.node_indices() {
            let name = &graph[node].name;
            let plainer = without_point(name).unwrap_or(name.trim());
            if plainer != name
                && let Some(other) = self.find(plainer)
                && let Some(line) = self.line_if_undefined(node).or(self.line_if_undefined(other))
            {
                let (name, plainer) = (quoted(name), quoted(plainer));
                refuse!(
                    line,
                    "{name} and {plainer} may be one state or two. Spell them alike, or give each a row of its own"
                );
            }
        }
        Ok(())
    }
}
