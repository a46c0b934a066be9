//! A solved game as a graph.

use hashbrown::HashMap;
use petgraph::graph::DiGraph;

use super::{Choice, Position, Solution};
use crate::error::{Error, Stop};
use crate::game::Game;

impl<G: Game> Solution<G> {
    /// The whole game as a [`petgraph`] graph: a node for each state, up to symmetry, and an edge
    /// for each move. A state's edges are added best first, so petgraph lists them best last.
    ///
    /// ```
    /// # use perfect_play::petgraph::graph::DiGraph;
    /// # use perfect_play::{GraphEdge, GraphGame, GraphNode, Outcome, Players};
    /// # let graph = DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (1, 2)])
    /// #     .map(|_, ()| GraphNode::<Outcome>::new("", None), |_, ()| GraphEdge::default());
    /// # let game = GraphGame::new(graph, 0.into(), Players::Two).unwrap();
    /// let solution = perfect_play::solve_all(game)?;
    /// let graph = solution.graph()?;
    /// assert!(perfect_play::petgraph::algo::is_cyclic_directed(&graph));
    /// assert_eq!(graph.node_weights().filter(|node| node.value() == Some(Outcome::Win)).count(), 1);
    /// # Ok::<(), perfect_play::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, and [`Error::Stopped`] past 2^32
    /// states or moves.
    pub fn graph(&self) -> Result<DiGraph<Position<'_, G>, Choice<G>>, Error> {
        let full = |_| self.monitor().stopped(Stop::States(u32::MAX.into()));
        let mut graph = DiGraph::new();
        let mut nodes = HashMap::new();
        self.for_each_state(|position| {
            let state = position.state().clone();
            let kept = Position::new(self, state.clone(), position.entry());
            nodes.insert(state, graph.try_add_node(kept).map_err(full)?);
            Ok(())
        })?;
        let rules = self.rules();
        for from in graph.node_indices() {
            for choice in graph[from].moves()? {
                let child = rules.canonical(choice.step.state.clone());
                let to = *nodes.get(&child).ok_or_else(|| rules.unreachable(&child))?;
                graph.try_add_edge(from, to, choice).map_err(full)?;
            }
            self.monitor().poll()?;
        }
        Ok(graph)
    }
}
