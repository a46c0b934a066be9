//! Lazy solutions, asked from the caller's own threads.

use perfect_play::{AlphaBeta, Game, Need, Request, solve_all};
use rayon::prelude::*;

use crate::examples::connect_four::ConnectFour;

#[test]
fn a_search_answers_from_the_callers_rayon_pool() {
    let game = || ConnectFour::new(5, 4).unwrap();
    let (rules, mut states) = (game(), vec![game().start()]);
    for _ in 0..2 {
        let children = |state| {
            Vec::from_iter(rules.moves(state).into_iter().map(|mv| rules.play(state, &mv).state))
        };
        states = states.iter().flat_map(children).collect();
    }
    // A small table forgets, so that each question needs all threads.
    let search = || {
        Request::new(Need::Value)
            .threads(2)
            .solve_with(&AlphaBeta::new().table_bytes(1 << 16), game())
            .unwrap()
    };
    let (shared, alone) = (search(), search());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let entries: Vec<_> = pool.install(|| {
        states.par_iter().with_max_len(1).map(|state| shared.at(state).unwrap().entry()).collect()
    });
    assert!(states.iter().map(|state| alone.at(state).unwrap().entry()).eq(entries));
}

#[test]
fn whole_games_are_solved_within_the_callers_rayon_pool() {
    let states = |width| solve_all(ConnectFour::new(width, 4).unwrap()).unwrap().states_visited();
    assert_eq!(
        [3, 4].par_iter().map(|&width| states(width)).collect::<Vec<_>>(),
        [3, 4].map(states)
    );
}
