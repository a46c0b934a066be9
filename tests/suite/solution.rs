//! What a solution answers, and an engine from outside the crate.

use std::collections::HashMap;
use std::ops::ControlFlow;

use perfect_play::cli::{App, Host};
use perfect_play::{
    Cancel, Distance, Engine, Entry, Error, Facts, Format, Game, Indexed, Job, Layered, Need,
    Outcome, Request, Step, Table, solve, solve_all,
};

use crate::examples::coin_line::{CoinLine, Row};
use crate::pitfalls::{Colliding, CollidingMatches, outcomes};

#[test]
fn what_was_not_kept_differs_from_what_is_never_reached() {
    let coins = || CoinLine::new((0..100).collect::<Vec<i32>>());
    let part = Request::new(Need::Value).solve(coins()).unwrap();
    assert!(matches!(part.at(&Row { first: 3, len: 5 }), Err(Error::NotKept)));
    assert!(matches!(part.stats(), Err(Error::NotKept)));
    assert!(matches!(part.export(Format::Csv, Vec::new()), Err(Error::NotKept)));
    assert!(matches!(
        solve_all(coins()).unwrap().at(&Row { first: 99, len: 5 }),
        Err(Error::Unreachable { .. })
    ));
    assert!(matches!(solve(CollidingMatches(5)).unwrap().at(&Colliding(6)), Err(Error::NotKept)));
}

#[test]
fn names_stay_text_in_every_export() {
    let solution = solve_all(outcomes("a\"1,>b\\&lt;", &[])).unwrap();
    let exported = |format| {
        let mut text = Vec::new();
        solution.export(format, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    assert_eq!(
        exported(Format::Csv),
        "state,value,distance,best_move\n\"a\"\"1,\",win,1,b\\&lt;\nb\\&lt;,loss,0,\n"
    );
    assert_eq!(
        exported(Format::Edges),
        "from,to,reward,keeps_turn,payoff\n\"a\"\"1,\",b\\&lt;,,,\nb\\&lt;,,,,loss\n"
    );
    let first: serde_json::Value =
        serde_json::from_str(exported(Format::JsonLines).lines().next().unwrap()).unwrap();
    assert_eq!(
        first,
        serde_json::json!({"state": "a\"1,", "value": "win", "distance": 1, "best_move": "b\\&lt;"})
    );
    let dot = exported(Format::Dot);
    assert!(
        dot.contains(r#"label="a\"1,\nwin in 1""#)
            && dot.contains(r#"label="b\\&amp;lt;\nloss in 0""#),
        "{dot}"
    );
}

#[test]
fn a_solved_game_is_a_graph() {
    let solution = solve_all(CoinLine::new(vec![4, 4, 9, 4])).unwrap();
    let graph = solution.graph().unwrap();
    assert_eq!((graph.node_count(), graph.edge_count()), (15, 20));
    for edge in graph.raw_edges() {
        assert_eq!(graph[edge.target()].state(), &edge.weight.step.state);
        assert!(edge.weight.entry.value <= graph[edge.source()].value());
    }
}

/// Counts up from the empty heap.
struct Upwards;

struct Heaps(HashMap<u32, Outcome>);

impl Engine<CollidingMatches> for Upwards {
    fn name(&self) -> &str {
        "upwards"
    }

    fn solve(
        &self,
        job: &Job<CollidingMatches>,
    ) -> Result<Box<dyn Table<CollidingMatches>>, Error> {
        let mut known = HashMap::<u32, Outcome>::new();
        for heap in (0..=job.roots().map(|heap| heap.0).max().unwrap_or(0)).map(Colliding) {
            let children =
                job.game().moves(&heap).into_iter().map(|mv| job.game().play(&heap, &mv).state);
            known.insert(
                heap.0,
                children.map(|child| -known[&child.0]).max().unwrap_or(Outcome::Loss),
            );
            job.advance(1)?;
        }
        Ok(Box::new(Heaps(known)))
    }
}

impl Table<CollidingMatches> for Heaps {
    fn get(&self, heap: &Colliding) -> Result<Option<Entry<Outcome>>, Error> {
        Ok(self.0.get(&heap.0).map(|&value| Entry::new(value, Distance::Unknown)))
    }
}

#[test]
fn an_engine_of_ones_own_gets_lines_and_limits() {
    let solution = Request::new(Need::Line).solve_with(&Upwards, CollidingMatches(8)).unwrap();
    assert_eq!((solution.engine(), solution.value()), ("upwards", Some(Outcome::Win)));
    assert_eq!(
        solution.line().unwrap().iter().map(|choice| choice.mv).collect::<Vec<_>>(),
        [2, 1, 2, 1, 2]
    );
    let limited = Request::new(Need::Line).max_states(5).solve_with(&Upwards, CollidingMatches(8));
    assert!(matches!(limited, Err(Error::Stopped { states: 6, .. })));
}

/// Each state leads to one other, `self.0` layers up and `self.1` cells along.
struct Misplaced(isize, usize);

impl Game for Misplaced {
    type State = (usize, usize);
    type Move = ();
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().layered().indexed();

    fn start(&self) -> (usize, usize) {
        (5, 0)
    }

    fn payoff(&self, state: &(usize, usize)) -> Option<i32> {
        (state.0 < 2).then_some(0)
    }

    fn moves(&self, _: &(usize, usize)) -> impl IntoIterator<Item = ()> {
        [()]
    }

    fn play(&self, &(layer, index): &(usize, usize), (): &()) -> Step<Self> {
        Step::to((layer.wrapping_add_signed(self.0), index + self.1))
    }
}

impl Layered for Misplaced {
    fn layer(&self, state: &(usize, usize)) -> usize {
        state.0
    }
}

impl Indexed for Misplaced {
    fn size(&self, _: usize) -> usize {
        1000
    }

    fn index(&self, state: &(usize, usize)) -> usize {
        state.1
    }

    fn state(&self, layer: usize, index: usize) -> Option<(usize, usize)> {
        Some((layer, index))
    }
}

#[test]
fn the_sweep_notices_a_false_fact() {
    assert_eq!(solve(Misplaced(-1, 0)).unwrap().value(), Some(0));
    for (game, wanted) in
        [(Misplaced(1, 0), "Layered"), (Misplaced(-2, 0), "Layered"), (Misplaced(-1, 1), "Indexed")]
    {
        assert!(matches!(solve(game), Err(Error::Contract { fact, .. }) if fact == wanted));
    }
}

#[test]
fn states_are_listed_breadth_first_within_the_limits() {
    let (coins, mut lengths) = (|| CoinLine::new((0..100).collect::<Vec<i32>>()), Vec::new());
    let listed = Request::new(Need::Table).for_each_state(&coins(), |row| {
        lengths.push(row.len);
        ControlFlow::Continue(())
    });
    listed.unwrap();
    assert!(lengths.is_sorted_by(|a, b| a >= b));
    assert_eq!(lengths.len() as u64, solve_all(coins()).unwrap().stats().unwrap().states);
    let limited = Request::new(Need::Table).max_states(100);
    let stopped = limited.for_each_state(&coins(), |_| ControlFlow::Continue(()));
    assert!(matches!(stopped, Err(Error::Stopped { .. })));
}

#[test]
fn any_position_has_a_proof() {
    let (coins, mut proof) = (|| CoinLine::new(vec![4, 4, 9, 4]), Vec::new());
    let (solution, row) = (solve_all(coins()).unwrap(), Row { first: 1, len: 2 });
    solution.at(&row).unwrap().prove(&mut proof).unwrap();
    let proven = Request::new(Need::Value).at(row).verify_proof(&proof[..], &coins()).unwrap();
    assert_eq!(proven.value, 5);
}

#[test]
fn a_host_gives_the_arguments_and_takes_the_answer() {
    let run = |arguments: &[&str]| {
        let (reader, writer) = std::io::pipe().unwrap();
        let host = Host::new(arguments, writer).guest(&Cancel::new());
        let ended = App::new("Coins.").run_in(host, |_| Ok(CoinLine::new(vec![4, 4, 9, 4])));
        (ended.map_err(|exit| exit.status), std::io::read_to_string(reader).unwrap())
    };
    let (ended, answer) = run(&["coins", "--json", "--quiet"]);
    assert!(ended.is_ok() && answer.contains(r#""value":5"#), "{answer}");
    assert_eq!(run(&["coins", "--no-such-option"]), (Err(2), String::new()));
}
