//! `verify` passes every right table, and names the state of any one wrong entry.

use std::collections::BTreeMap;
use std::sync::Arc;

use perfect_play::{
    Distance, Engine, Entry, Error, Game, Job, Need, Outcome, Players, Request, Retrograde,
    Solution, Table, solve_all,
};
use proptest::prelude::*;

use crate::agreement::kind;
use crate::pitfalls::{outcomes, scores};
use crate::random_game::{
    Board, ENCODED, INDEXED, Kind, LAYERED, Number, RandomGame, SYMMETRIC, UNMOVES, cases,
};

/// Any entries at all, as an engine and as its table.
struct Claimed<S, P>(BTreeMap<S, Entry<P>>);

impl<G: Game<State: Ord>> Engine<G> for Claimed<G::State, G::Payoff> {
    fn name(&self) -> &str {
        "claimed"
    }

    fn solve(&self, _: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        Ok(Box::new(self.0.clone()))
    }
}

fn verify_claim<G: Game<State: Ord>>(
    game: G,
    entries: BTreeMap<G::State, Entry<G::Payoff>>,
) -> Result<u64, Error> {
    Request::new(Need::Table).solve_with(&Claimed(entries), game)?.verify()
}

pub fn entries<G: Game<State: Ord>>(
    solution: &Solution<G>,
) -> BTreeMap<G::State, Entry<G::Payoff>> {
    let mut entries = BTreeMap::new();
    let note = |position: perfect_play::Position<'_, G>| {
        assert!(entries.insert(position.state().clone(), position.entry()).is_none());
        Ok(())
    };
    solution.for_each_state(note).unwrap();
    entries
}

/// Runs `$test` with facts that between them lead to every form of every engine.
macro_rules! every_form {
    ($test:ident, $payoff:ty, $($argument:expr),*) => {{
        $test::<$payoff, { LAYERED | ENCODED | SYMMETRIC }>($($argument),*);
        $test::<$payoff, { LAYERED | INDEXED | SYMMETRIC }>($($argument),*);
        $test::<$payoff, { LAYERED | INDEXED | UNMOVES | ENCODED | SYMMETRIC }>($($argument),*);
    }};
}
pub(crate) use every_form;

/// A game of outcomes, and a scored one that has an answer.
pub fn boards(seed: u64, single: bool, cycles: bool) -> [Arc<Board>; 2] {
    let rewards = match (cycles, single) {
        (false, _) => -900..=900,
        (true, true) => -1 - (seed % 2) as i64..=-1,
        (true, false) => 0..=0,
    };
    let payoffs = if seed.is_multiple_of(3) { 2..=2 } else { -5..=5 };
    [
        Kind { payoffs: -1..=1, stuck: true, ..kind(single, cycles) },
        Kind { rewards, payoffs, ..kind(single, cycles) },
    ]
    .map(|kind| Board::random(seed, kind))
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn one_altered_entry_is_found(seed: u64, single: bool, cycles: bool) {
        let [outcomes, scores] = boards(seed, single, cycles);
        every_form!(alter, Outcome, &outcomes, seed);
        every_form!(alter, i32, &scores, seed);
    }
}

#[cfg(feature = "store")]
proptest! {
    #![proptest_config(cases(200))]

    /// An indexed table of outcomes is screened by other code than a table of any kind.
    #[test]
    fn a_saved_table_of_other_rules_is_judged_as_any_other_table(seed: u64, single: bool, cycles: bool) {
        let game = RandomGame::<Outcome, { LAYERED | INDEXED | UNMOVES | SYMMETRIC }>::new;
        let ([board, _], [mut other, _]) = (boards(seed, single, cycles), boards(seed, single, cycles));
        let (solution, file) = (solve_all(game(&board)).unwrap(), tempfile::NamedTempFile::new().unwrap());
        solution.save(file.path()).unwrap();

        // The game's identity leaves out its payoffs.
        let payoffs = &mut Arc::get_mut(&mut other).unwrap().payoffs;
        let state = fastrand::Rng::with_seed(seed).usize(..payoffs.len()) & !1;
        payoffs[state..state + 2].fill(Some(seed as i64 % 2));
        let loaded = perfect_play::load(file.path(), game(&other)).unwrap();
        let verdicts = [loaded.verify(), verify_claim(game(&other), entries(&solution))];
        let [quick, general] = verdicts.map(|verdict| verdict.map_err(|error| matches!(error, Error::Wrong { .. })));
        assert_eq!(quick, general);
    }
}

fn alter<P: Number, const STATED: u8>(board: &Arc<Board>, seed: u64) {
    let (game, mut random) =
        (|| RandomGame::<P, STATED>::new(board), fastrand::Rng::with_seed(seed));
    let backwards = Request::new(Need::Table).solve_with(&Retrograde, game()).ok();
    for solution in [solve_all(game()).unwrap()].into_iter().chain(backwards) {
        let right = entries(&solution);
        assert_eq!(solution.verify().unwrap(), right.len() as u64);
        for _ in 0..6 {
            let (&state, &entry) = right.iter().nth(random.usize(..right.len())).unwrap();
            let value = entry.value.map_or(0, P::number);
            let altered = match entry.distance {
                Distance::Moves(moves) if random.bool() => {
                    Entry::new(P::of(value), Distance::Moves(moves + random.u64(1..3)))
                }
                _ if P::OUTCOMES => Entry::new(
                    P::of((value + random.i64(2..4)) % 3 - 1),
                    Distance::Moves(random.u64(..9)),
                ),
                distance => Entry::new(P::of(value + 1), distance),
            };
            let mut wrong = right.clone();
            wrong.insert(state, altered);
            let error = verify_claim(game(), wrong).unwrap_err();
            let Error::Wrong { state: named, .. } = &error else { panic!("{error}") };
            // Round a cycle, one wrong entry can look just like another.
            assert!(
                board.kind.cycles || *named == state.to_string(),
                "{state} was altered: {error}"
            );
        }
    }
}

#[test]
fn a_table_that_fits_the_recurrence_and_never_ends_is_wrong() {
    fn claim<P: perfect_play::Payoff>(
        values: [P; 2],
    ) -> BTreeMap<perfect_play::petgraph::graph::NodeIndex, Entry<P>> {
        (0..)
            .zip(values)
            .map(|(node, value)| (node.into(), Entry::new(value, Distance::Unknown)))
            .collect()
    }
    let round = |players| scores(players, &[("A", "B", 0), ("B", "A", 0)], &[]);
    let errors = [
        verify_claim(outcomes("A>B B>A", &[]), claim([Outcome::Win, Outcome::Loss])),
        verify_claim(round(Players::Two), claim([5, -5])),
        verify_claim(round(Players::One), claim([0, 0])),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert!(error.to_string().contains("no progress"), "{error}");
    }
    assert_eq!(verify_claim(round(Players::Two), claim([0, 0])).unwrap(), 2);
}

#[test]
fn a_missing_state_is_found() {
    let game = || outcomes("A>B B>C D>C", &[]);
    for (node, name) in [(1, "B"), (3, "D")] {
        let mut entries = entries(&solve_all(game()).unwrap());
        entries.remove(&node.into());
        assert_eq!(
            verify_claim(game(), entries).unwrap_err().to_string(),
            format!("the solution is wrong at {name}: the table has no entry for it")
        );
    }
}
