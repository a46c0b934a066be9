//! Limits, progress and cancellation.

use std::time::Duration;

use perfect_play::{
    Cancel, Engine, Error, Facts, Game, Layered, Minimax, Need, Outcome, Request, Retrograde, Step,
    Stop, solve,
};

use crate::examples::coin_line::CoinLine;

/// `n` leads to `n + 1`, for ever.
struct Endless;

impl Game for Endless {
    type State = u64;
    type Move = ();
    type Payoff = Outcome;

    fn start(&self) -> u64 {
        0
    }

    fn payoff(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn moves(&self, _: &u64) -> impl IntoIterator<Item = ()> {
        [()]
    }

    fn play(&self, n: &u64, (): &()) -> Step<Self> {
        Step::to(n + 1)
    }
}

fn stops(request: impl Fn() -> Request<Endless>, wanted: Stop) {
    for engine in [&Minimax as &dyn Engine<_>, &Retrograde] {
        let error = request().solve_with(engine, Endless).unwrap_err();
        assert!(
            matches!(error, Error::Stopped { reason, states: 1.., .. } if reason == wanted),
            "{error}"
        );
    }
}

#[test]
fn an_endless_game_stops_at_each_limit() {
    stops(|| Request::new(Need::Value).max_states(5000), Stop::States(5000));
    let moment = Duration::from_millis(200);
    stops(|| Request::new(Need::Value).timeout(moment), Stop::Time(moment));
}

#[test]
fn progress_is_reported_and_a_solve_can_be_cancelled() {
    let request = || {
        let cancel = Cancel::new();
        Request::new(Need::Value).cancelled_by(&cancel).on_progress(move |progress| {
            if progress.done > 0 {
                cancel.cancel();
            }
        })
    };
    stops(request, Stop::Cancelled);
}

#[test]
fn a_table_of_known_size_is_refused_before_it_is_begun() {
    let coins = |count| CoinLine::new(vec![1; count]);
    let refusal = Request::new(Need::Value).max_states(14).solve(coins(4));
    assert!(matches!(refusal, Err(Error::TooLarge { reason: Stop::States(14), needed: 15, .. })));
    assert!(Request::new(Need::Value).max_states(15).solve(coins(4)).is_ok());
    let refusal = Request::new(Need::Table).max_memory(4_000_000_000).solve(coins(1_000_000));
    assert!(matches!(
        refusal,
        Err(Error::TooLarge { reason: Stop::Memory(_), needed: 500_000_000_000.., .. })
    ));
}

/// Counts down from 9, within an index that is far too large to hold. Its flaws lie at 0.
struct Corner {
    payoff: Option<i32>,
    cancel: Cancel,
}

impl Game for Corner {
    type State = u64;
    type Move = u64;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().layered().ranged(|_, _| 0..=1 << 50);

    fn start(&self) -> u64 {
        9
    }

    fn payoff(&self, &state: &u64) -> Option<i32> {
        self.cancel.cancel();
        self.payoff.filter(|_| state == 0)
    }

    fn moves(&self, state: &u64) -> impl IntoIterator<Item = u64> {
        [state.checked_sub(1).unwrap_or(9)]
    }

    fn play(&self, _: &u64, &next: &u64) -> Step<Self> {
        Step::to(next)
    }
}

impl Layered for Corner {
    fn layer(&self, _: &u64) -> usize {
        0
    }
}

#[test]
fn a_table_too_large_to_hold_hides_no_other_result() {
    let (game, cancel) = (|payoff| Corner { payoff, cancel: Cancel::new() }, Cancel::new());
    assert_eq!(solve(game(Some(3))).unwrap().value(), Some(-3));
    assert_eq!(solve(game(None)).unwrap().value(), Some(0), "a cycle");
    assert!(matches!(solve(game(Some(i32::MIN))), Err(Error::Overflow { .. })));
    let cancelled =
        Request::new(Need::Value).cancelled_by(&cancel).solve(Corner { payoff: Some(3), cancel });
    assert!(matches!(cancelled, Err(Error::Stopped { reason: Stop::Cancelled, .. })));
}
