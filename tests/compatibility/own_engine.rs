//! An engine and a table of a user's own, on a game that is given as a graph.

use std::collections::{BTreeMap, HashMap};

use perfect_play::petgraph::graph::{DiGraph, NodeIndex};
use perfect_play::{
    Distance, Engine, Entry, Error, Game, GraphEdge, GraphGame, GraphNode, Job, Need, Payoff,
    Players, Request, Table, Visitor,
};

type Entries<G> = Vec<(<G as Game>::State, Entry<<G as Game>::Payoff>)>;

/// A table that is searched from end to end.
struct List<G: Game>(Entries<G>);

impl<G: Game> Table<G> for List<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(self.0.iter().find(|(known, _)| known == state).map(|&(_, entry)| entry))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.0.iter().try_for_each(|(state, entry)| visit(state, *entry))
    }
}

/// A table that has only the method that is required.
struct Empty;

impl<G: Game> Table<G> for Empty {
    fn get(&self, _: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(Some(Entry::NO_PATH))
    }
}

/// Recursion with a memo, and the way to make a table of that.
struct Memo<G: Game>(fn(Entries<G>) -> Box<dyn Table<G>>);

impl<G: Game> Engine<G> for Memo<G> {
    fn name(&self) -> &str {
        "memo"
    }

    fn solve(&self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        let _: (&G, Need, bool) = (job.game(), job.need(), job.outcome_only());
        let mut known = List(Vec::new());
        let asked = job.positions().iter().map(|state| job.canonical(state.clone()));
        for root in job.roots().chain(asked) {
            visit(&job.clone(), &root, &mut Vec::new(), &mut known)?;
        }
        Ok(self.0(known.0))
    }
}

fn visit<G: Game>(
    job: &Job<G>,
    state: &G::State,
    path: &mut Vec<G::State>,
    known: &mut List<G>,
) -> Result<Entry<G::Payoff>, Error> {
    if let Some(entry) = known.get(state)? {
        return Ok(entry);
    }
    if let Some(first) = path.iter().position(|earlier| earlier == state) {
        return Err(job.cycle(&path[first..]));
    }
    if job.state_name(state) == "forbidden" {
        return Err(Error::Other("this engine refuses".into()));
    }
    path.push(state.clone());
    let entry = job.evaluate(state, |child| visit(job, child, path, known))?;
    path.pop();
    known.0.push((state.clone(), entry));
    job.advance(1)?;
    Ok(entry)
}

type Graph = GraphGame<i64>;

const LIST: Memo<Graph> = Memo(|entries| Box::new(List(entries)));

/// From `a`, the best line goes through `middle`, keeps the turn there, and is worth 2 + 3 - 1.
fn game(middle: &str, has_cycle: bool) -> Result<Graph, Error> {
    let mut graph = DiGraph::new();
    let [a, b, c] = [("a", None), (middle, None), ("c", Some(1))]
        .map(|(name, payoff)| graph.add_node(GraphNode::new(name, payoff)));
    graph.add_edge(a, b, GraphEdge::new(2, true));
    graph.add_edge(b, c, GraphEdge::new(3, false));
    graph.add_edge(a, if has_cycle { a } else { c }, GraphEdge::default());
    GraphGame::new(graph, a, Players::Two)
}

fn earned<P: Payoff>(rewards: impl Iterator<Item = P::Reward>) -> Vec<P::Reward> {
    rewards.filter(|&reward| reward != P::Reward::default()).collect()
}

#[test]
fn everything_is_derived_from_a_table() -> Result<(), Error> {
    let engines: [Memo<Graph>; 3] = [
        LIST,
        Memo(|entries| Box::new(HashMap::<_, _>::from_iter(entries))),
        Memo(|entries| Box::new(BTreeMap::from_iter(entries))),
    ];
    for engine in engines {
        let solution = Request::new(Need::Table).solve_with(&engine, game("b", false)?)?;
        assert_eq!((solution.value(), solution.engine()), (Some(4), "memo"));
        assert_eq!((solution.verify()?, solution.stats()?.states), (3, 3));
        assert_eq!(earned::<i64>(solution.line()?.iter().map(|choice| choice.step.reward)), [2, 3]);
    }
    Ok(())
}

#[test]
fn a_table_need_not_list_its_states() -> Result<(), Error> {
    let engine = Memo(|_| Box::new(Empty));
    let solution = Request::new(Need::Table).solve_with(&engine, game("b", false)?)?;
    assert!(matches!((solution.value(), solution.distance()), (None, Distance::None)));
    assert!(matches!(solution.stats(), Err(Error::Unsupported { .. })));
    Ok(())
}

#[test]
fn an_engine_gives_errors() -> Result<(), Error> {
    let solve = |game| Request::new(Need::Value).solve_with(&LIST, game);
    assert!(matches!(solve(game("forbidden", false)?), Err(Error::Other(_))));
    let cycle = solve(game("b", true)?);
    assert!(matches!(cycle, Err(Error::Cycle { .. } | Error::RewardsWithCycle { .. })));
    Ok(())
}

#[test]
fn a_game_shows_its_graph() -> Result<(), Error> {
    let game = game("b", false)?;
    let GraphNode { name, payoff, .. } = &game.graph()[NodeIndex::new(2)];
    assert_eq!((&**name, *payoff), ("c", Some(1)));
    let GraphEdge { reward, keeps_turn, .. } = game.graph().edge_weights().next().unwrap();
    assert_eq!((*reward, *keeps_turn), (2, true));
    Ok(())
}
