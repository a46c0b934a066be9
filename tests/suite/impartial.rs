//! Grundy values, periods, sums and misère play.

use std::time::Duration;

use perfect_play::Outcome::{Loss, Win};
use perfect_play::{
    Error, Facts, Game, Grundy, Heaps, Impartial, Minimax, Misere, Need, Outcome, Removal, Request,
    Step, Sum, check, solve, solve_all,
};
use proptest::prelude::*;

use crate::examples::number_line::NumberLine;
use crate::examples::octal_game::Octal;
use crate::pitfalls::outcomes;
use crate::random_game::cases;

fn octal(code: &str, heaps: &[u64]) -> Octal {
    Octal::new(code.parse().unwrap(), heaps.iter().copied())
}

/// An octal game in the shortest way, with no fact to speed it up.
#[derive(Clone)]
struct Digits(Vec<u8>);

impl Impartial for Digits {
    type Part = u64;

    fn options(&self, &heap: &u64) -> impl IntoIterator<Item: IntoIterator<Item = u64>> {
        (0..=heap).zip(&self.0).flat_map(move |(taken, digit)| {
            let splits = (0..=(heap - taken) / 2).map(move |small| {
                [small, heap - taken - small].into_iter().filter(|&part| part > 0)
            });
            splits.filter(move |parts| digit >> parts.clone().count() & 1 == 1)
        })
    }
}

fn code(digits: &[u8]) -> String {
    format!("{}.{}", digits[0], String::from_iter(digits[1..].iter().map(u8::to_string)))
}

fn digits() -> impl Strategy<Value = Vec<u8>> {
    (prop::sample::select(vec![0, 0, 4]), prop::collection::vec(0..8_u8, 1..5))
        .prop_map(|(whole, rest)| [vec![whole], rest].concat())
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn a_value_is_zero_just_where_minimax_finds_a_loss(digits in digits(), heaps in prop::collection::vec(0..8_u64, 1..4)) {
        let (game, sum) = (|| octal(&code(&digits), &heaps), || Sum::new(Digits(digits.clone()), heaps.clone()));
        check(&game()).assert_ok();
        let (mut by_heaps, mut by_parts) = (Grundy::new(game()), Grundy::new(sum()));
        let compare = |position: perfect_play::Position<'_, Octal>| {
            let value = by_heaps.value(position.state())?;
            assert_eq!((value == 0, by_parts.value(&position.state()[..].into())?), (position.value() == Some(Loss), value));
            Ok(())
        };
        solve_all(game()).unwrap().for_each_state(compare).unwrap();

        let as_one = Request::new(Need::Line).solve_with(&Minimax, sum()).unwrap();
        let quick = Request::new(Need::Moves).outcome_only(true).solve(sum()).unwrap();
        assert_eq!((quick.engine(), quick.value(), as_one.entry()), ("grundy", as_one.value(), solve(game()).unwrap().entry()));
        let apart: Vec<_> = heaps.iter().map(|&heap| [heap][..].into()).collect();
        match by_parts.winning_move(&apart).unwrap() {
            Some((place, (_, option))) => assert_eq!(as_one.at(&sum().play(&sum().start(), &(place, option)).state).unwrap().value(), Some(Loss)),
            None => assert_eq!(as_one.value(), Some(Loss)),
        }
    }

    #[test]
    fn a_proven_period_holds_and_is_the_least(digits in digits()) {
        let (mut by_heaps, mut by_parts) = (Grundy::new(octal(&code(&digits), &[])), Grundy::new(Sum::new(Digits(digits), [])));
        let values: Vec<_> = (0..500).map(|heap| by_parts.value(&[heap][..].into()).unwrap()).collect();
        // The proof is tried on every length, so that one that came too soon would show.
        let period = (1..200).find_map(|heaps| by_heaps.period(heaps).unwrap());
        assert!((0..).zip(&values).all(|(heap, &value)| by_heaps.heap(heap).unwrap() == value));
        if let Some(found) = period {
            let (preperiod, period) = (found.preperiod as usize, found.period as usize);
            assert!(preperiod == 0 || values[preperiod - 1] != values[preperiod - 1 + period]);
            assert!((1..period).all(|less| values[250..][..period] != values[250 + less..][..period]));
        }
    }
}

/// OEIS A002186 and A002187.
#[test]
fn kayles_and_dawsons_chess() {
    let kayles =
        "012314321426412714321467412854721867412314721827412814721427412814721867412814721827";
    let dawson = "011203110332240522330113021104527401120311033224455233011302110453748112031103322445593301130211045374";
    for (code, values, preperiod, period) in [("0.77", kayles, 71, 12), ("0.137", dawson, 52, 34)] {
        let mut grundy = Grundy::new(octal(code, &[]));
        assert_eq!(
            String::from_iter(
                (0..values.len() as u64).map(|heap| grundy.heap(heap).unwrap().to_string())
            ),
            values
        );
        let found = grundy.period(u64::MAX).unwrap().unwrap();
        assert_eq!((found.preperiod, found.period), (preperiod, period));
    }
}

#[test]
fn values_past_a_word_of_bits() {
    // Any of 1 to 70 may be taken, so the values count up to 70 and begin again.
    let mut grundy = Grundy::new(NumberLine {
        pos: 71 * 1_000_000_007 + 69,
        last: 0,
        endless: true,
        steps: (1..=70).collect(),
    });
    assert_eq!(grundy.start().unwrap(), 69);
    let mut by_parts =
        Grundy::new(Sum::new(Digits([4].into_iter().chain([7; 80]).collect()), [150]));
    assert_eq!(
        Grundy::new(octal(&format!("4.{}", "7".repeat(80)), &[150])).start().unwrap(),
        by_parts.start().unwrap()
    );
}

#[test]
fn huge_heaps_have_a_winning_move_or_an_honest_refusal() {
    let game = || octal("0.137", &[10_u64.pow(18), 10_u64.pow(17) + 3, 1]);
    let solution = Request::new(Need::Moves).outcome_only(true).solve(game()).unwrap();
    let best = solution.best_move().unwrap().unwrap();
    assert_eq!(
        (solution.value(), Grundy::new(game()).value(&best.step.state).unwrap()),
        (Some(Win), 0)
    );
    let hopeless = Request::new(Need::Value)
        .timeout(Duration::from_millis(200))
        .grundy(octal("0.6", &[10_u64.pow(18)]))
        .start();
    assert!(matches!(hopeless, Err(Error::NoPeriod { heaps: 1.., .. })));
}

#[test]
fn a_game_that_is_not_impartial_is_refused() {
    let refusal = |moves, ends| Grundy::new(outcomes(moves, ends)).start().unwrap_err().to_string();
    assert!(refusal("A>B B>A", &[]).contains("A -> B -> A"));
    assert!(refusal("A=B", &[]).contains("extra turn at A"));
    assert!(refusal("A>B", &[("B", Win)]).contains("a win at B"));
    assert_eq!(Grundy::new(outcomes("A>B A>C B>C", &[])).start().unwrap(), 2);
}

#[test]
fn misere_play_keeps_only_the_facts_that_stay_true() {
    assert_eq!(
        format!("{:?}", Misere::<NumberLine>::FACTS),
        r#"{"Notation", "Described", "Layered", "Indexed", "Identified", "Mapped"}"#
    );
    let line = |pos| Misere(NumberLine { pos, last: pos, endless: true, steps: vec![2, 3] });
    check(&line(30)).assert_ok();
    // At 1 nobody can move, so that is won like 0.
    let values = (0..8).map(|pos| {
        Request::new(Need::Value).outcome_only(true).solve(line(pos)).unwrap().value().unwrap()
    });
    assert!(values.eq([Win, Win, Loss, Loss, Win, Win, Win, Loss]));
}

/// Takes one or two, and says that it takes only one.
struct Understated;

impl Game for Understated {
    type State = u64;
    type Move = u64;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().heaps();

    fn start(&self) -> u64 {
        5
    }

    fn payoff(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn moves(&self, &heap: &u64) -> impl IntoIterator<Item = u64> {
        1..=heap.min(2)
    }

    fn play(&self, heap: &u64, taken: &u64) -> Step<Self> {
        Step::to(heap - taken)
    }
}

impl Heaps for Understated {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        [Removal::subtract(1)]
    }

    fn heaps(&self, &heap: &u64) -> impl IntoIterator<Item = u64> {
        [heap]
    }
}

#[test]
fn false_removals_are_found() {
    assert!(check(&Understated).to_string().contains("`Heaps` is broken at 5"));
}

/// The part 2 may stay as it is, or become 1, which may vanish.
struct Loopy;

impl Impartial for Loopy {
    type Part = u8;

    fn options(&self, &part: &u8) -> impl IntoIterator<Item: IntoIterator<Item = u8>> {
        if part == 2 { vec![Some(2), Some(1)] } else { vec![None] }
    }
}

#[test]
fn a_sum_with_a_cycle_is_solved_backwards() {
    let request = || Request::new(Need::Line).outcome_only(true);
    let solution = request().solve(Sum::new(Loopy, [2, 1])).unwrap();
    assert_eq!((solution.engine(), solution.value()), ("retrograde", Some(Outcome::Win)));
    let later = request().at([1][..].into()).at([2][..].into()).solve(Sum::new(Loopy, [])).unwrap();
    assert_eq!(later.at(&[2][..].into()).unwrap().value(), Some(Outcome::Draw));
}
