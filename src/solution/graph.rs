//! A solved game as a graph.

use hashbrown::HashMap;
use petgraph::graph::DiGraph;

use super::any::{AnyChoice, AnyPosition, AnySolution};
use crate::error::{Error, Stop};

impl AnySolution {
    /// A state's edges are added best first.
    pub fn graph<'a>(&'a self) -> Result<DiGraph<AnyPosition<'a>, AnyChoice>, Error> {
        let full = |_| self.monitor.stopped(Stop::States(u32::MAX.into()));
        let (rules, mut graph, mut nodes) = (self.rules(), DiGraph::new(), HashMap::new());
        let mut add = |position: AnyPosition<'a>| {
            nodes.insert(position.state.clone(), graph.try_add_node(position).map_err(full)?);
            Ok(())
        };
        match rules.info.facts.within_turn {
            true => self.for_each_node(&mut |state| add(self.at(state.clone())?))?,
            false => self.for_each_state(&mut add)?,
        }
        for from in graph.node_indices() {
            for choice in graph[from].moves()? {
                let child = rules.canonical(&choice.step.state);
                let to = *nodes.get(&child).ok_or_else(|| rules.unreachable(&child))?;
                graph.try_add_edge(from, to, choice).map_err(full)?;
            }
            self.monitor.poll()?;
        }
        Ok(graph)
    }
}
