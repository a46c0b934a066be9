//! Games with chance, against a solver that tries every strategy, and against their exact fractions.

use std::sync::Arc;

use dashu_ratio::RBig;
use perfect_play::{
    AlphaBeta, BestPath, Engine, Error, Expected, Job, Minimax, Need, Request, Retrograde,
    Solution, Table, check, solve_all,
};
use proptest::prelude::*;

use crate::random_dice::{Arrow, Dice, Node, RandomDice, WITHIN_TURN};
use crate::random_game::{ENCODED, INDEXED, LAYERED, cases};

fn fractions(dice: &Arc<Dice>) -> Vec<Option<RBig>> {
    let exact =
        |state| Request::new(Need::Value).at(state).exact(RandomDice::<0>(dice.clone())).unwrap();
    (0..dice.nodes.len()).map(|state| exact(state).map(|text| text.parse().unwrap())).collect()
}

fn values<const STATED: u8>(solution: &Solution<RandomDice<STATED>>) -> Vec<Option<Expected>> {
    (0..solution.game().0.nodes.len()).map(|state| solution.at(&state).unwrap().value()).collect()
}

fn assert_bounds_hold<const STATED: u8>(dice: &Arc<Dice>, wanted: &[Option<RBig>], tolerance: f64) {
    let solution = Request::new(Need::Table)
        .tolerance(tolerance)
        .solve(RandomDice::<STATED>(dice.clone()))
        .unwrap();
    for (state, (value, wanted)) in values(&solution).into_iter().zip(wanted).enumerate() {
        assert_eq!(value.is_some(), wanted.is_some(), "{state} with {STATED} in {dice:?}");
        let Some((value, wanted)) = value.zip(wanted.as_ref()) else { continue };
        let (lower, upper) = value.bounds().into_inner();
        let bounds = RBig::try_from(lower).unwrap()..=RBig::try_from(upper).unwrap();
        assert!(
            bounds.contains(wanted),
            "{state} with {STATED}: {wanted} is not in {value:?}, in {dice:?}"
        );
        assert!(
            upper - lower <= tolerance * value.get().abs().max(1.0),
            "{state} with {STATED}: {value:?}"
        );
    }
    solution.verify().unwrap();
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn fractions_and_best_moves_agree_with_trying_every_strategy(seed: u64) {
        let dice = Dice::random(seed, 8);
        let solution = solve_all(RandomDice::<0>(dice.clone())).unwrap();
        let best = |state| solution.at(&state).unwrap().best_move().unwrap().map_or(0, |choice| choice.mv);
        let reached = dice.guarantee(&Vec::from_iter((0..8).map(best)));
        for ((wanted, exact), reached) in dice.values().into_iter().zip(fractions(&dice)).zip(reached) {
            prop_assert_eq!(wanted.is_some(), exact.is_some(), "{:?}", dice);
            let Some((wanted, exact)) = wanted.zip(exact) else { continue };
            prop_assert!((exact.to_f64().value() - wanted).abs() < 1e-6, "{} for {} in {:?}", exact, wanted, dice);
            prop_assert!((reached - wanted).abs() < 1e-6, "best moves reach {} of {} in {:?}", reached, wanted, dice);
        }
    }

    #[test]
    fn bounds_hold_the_exact_fraction_with_any_facts(seed: u64, len in 4..28_usize, digits in 1..13) {
        let (dice, tolerance) = (Dice::random(seed, len), 0.1_f64.powi(digits));
        let wanted = fractions(&dice);
        assert_bounds_hold::<0>(&dice, &wanted, tolerance);
        assert_bounds_hold::<{ LAYERED | ENCODED | WITHIN_TURN }>(&dice, &wanted, tolerance);
        assert_bounds_hold::<{ LAYERED | INDEXED | WITHIN_TURN }>(&dice, &wanted, tolerance);
        assert_bounds_hold::<INDEXED>(&dice, &wanted, tolerance);
    }
}

#[cfg(feature = "store")]
proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_table_comes_back_and_verifies_only_for_its_own_rules(seed: u64, len in 4..28_usize) {
        let dice = Dice::random(seed, len);
        round_trip::<{ LAYERED | ENCODED | WITHIN_TURN }>(&dice);
        round_trip::<{ LAYERED | INDEXED | WITHIN_TURN }>(&dice);
        round_trip::<INDEXED>(&dice);
    }
}

#[cfg(feature = "store")]
fn round_trip<const STATED: u8>(dice: &Arc<Dice>) {
    let (game, folder) = (|| RandomDice::<STATED>(dice.clone()), tempfile::tempdir().unwrap());
    let [path, pieces] = ["table", "pieces"].map(|name| folder.path().join(name));
    assert!(check(&game()).is_ok(), "{}", check(&game()));
    let fresh = solve_all(game()).unwrap();
    fresh.save(&path).unwrap();
    let loaded = perfect_play::load(&path, game()).unwrap();
    assert_eq!(
        (values(&loaded), loaded.verify().unwrap()),
        (values(&fresh), fresh.verify().unwrap())
    );
    for resumed in [0, fresh.states_visited()] {
        let kept = Request::new(Need::Table).checkpoint(&pieces).solve(game()).unwrap();
        assert_eq!((values(&kept), kept.states_resumed()), (values(&fresh), resumed));
    }

    let mut other = Dice::clone(dice);
    other.nodes[0].payoff = other.nodes[0].payoff.map(|payoff| payoff + 1e-6);
    let verdict =
        perfect_play::load(&path, RandomDice::<STATED>(Arc::new(other))).unwrap().verify();
    assert!(matches!(verdict, Err(Error::Wrong { .. })), "{verdict:?}");
}

/// Each state is its payoff, or else its moves: where to, the reward, and the odds if it is a roll.
fn game(
    single: bool,
    states: impl IntoIterator<Item = Result<f64, Vec<(usize, f64, f64)>>>,
) -> RandomDice<0> {
    let node = |state: Result<f64, Vec<(usize, f64, f64)>>| {
        let (payoff, moves) = (state.clone().ok(), state.err().unwrap_or_default());
        let is_chance = moves.iter().any(|&(_, _, odds)| odds != 0.0);
        let arrow = |(to, reward, odds)| Arrow { to, reward, odds, keeps_turn: single };
        Node { payoff, is_chance, moves: moves.into_iter().map(arrow).collect() }
    };
    RandomDice(Arc::new(Dice { single, nodes: states.into_iter().map(node).collect() }))
}

/// The states are in reverse: the start is last. There the first move waits, and the second goes on.
#[test]
fn a_best_move_never_waits_for_ever() {
    let flip = |prize, wait| {
        let flip = Err(vec![(0, 0.0, 1.0), (2, 0.0, 9.0)]);
        game(true, [Ok(prize), flip, Err(vec![(2, wait, 0.0), (1, -1.0, 0.0)])])
    };
    // A toll that all but cancels the prize leaves the move's bounds much wider than the state's.
    let toll = |single| {
        let (sign, prize) = (if single { 1.0 } else { -1.0 }, 1e10 + 1.0);
        let flip = Err(vec![(0, 0.0, 1.0), (0, 0.0, 2.0)]);
        let mut dice = game(single, [Ok(prize), flip, Err(vec![(2, 0.0, 0.0), (1, -1e10, 0.0)])]);
        let nodes = &mut Arc::get_mut(&mut dice.0).unwrap().nodes;
        nodes[2].moves.iter_mut().for_each(|arrow| arrow.keeps_turn = true);
        nodes[0].payoff = Some(sign * prize);
        dice
    };
    // Here play never ends, but comes to rest.
    let rest = game(
        true,
        [
            Err(vec![(0, 0.0, 0.0)]),
            Err(vec![(0, 1e10, 1.0), (2, 0.0, 9.0)]),
            Err(vec![(2, -1e-7, 0.0), (1, -1.0, 0.0)]),
        ],
    );
    let costs = [-1e-7, -1e-12, -1e-40, 0.0];
    let flips = costs.into_iter().flat_map(|wait| [1e10, -1e12, 10.0].map(|prize| (prize, wait)));
    let flips = flips
        .filter(|&(prize, wait)| wait < 0.0 || prize > 0.0)
        .map(|(prize, wait)| flip(prize, wait));
    for dice in flips.chain([toll(true), toll(false), rest]) {
        let solution = solve_all(dice).unwrap();
        assert_eq!(solution.best_move().unwrap().unwrap().mv, 1, "{:?}", solution.game().0);
    }
}

#[test]
fn best_moves_end_the_game_when_costs_are_lost_in_the_rounding() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let len = random.usize(3..10);
        let mut state = |number: usize| {
            let (is_chance, count) = (random.u8(..3) == 0, random.usize(1..3));
            let mut mv = |to: Option<usize>| {
                let cost = [-1e-9, -1e-7, -1.0][random.usize(..3)];
                (to.unwrap_or_else(|| random.usize(1..len)), cost, f64::from(is_chance) * 9.0)
            };
            Err(Vec::from_iter((0..=count).map(|place| mv((place == count).then(|| number - 1)))))
        };
        let dice = game(true, [Ok(1e10)].into_iter().chain((1..len).map(&mut state)));
        let solution = solve_all(dice).unwrap();
        let (nodes, mut ends) = (&solution.game().0.nodes, vec![0]);
        for state in (1..len).cycle().take(len * len) {
            let best = solution.at(&state).unwrap().best_move().unwrap().map(|best| best.mv);
            let mut moves = nodes[state].moves.iter().enumerate();
            if moves
                .any(|(mv, arrow)| best.is_none_or(|best| best == mv) && ends.contains(&arrow.to))
            {
                ends.push(state);
            }
        }
        assert!((0..len).all(|state| ends.contains(&state)), "{nodes:?}");
    }
}

/// Iteration that stops when little changes gives 0.0000013 for this with arms of 20.
#[test]
fn the_chain_of_haddad_and_monmege_is_seven_tenths() {
    for arm in [20, 100] {
        let step = |state: usize| Err(vec![(state - 2, 0.0, 1.0), (2 * arm, 0.0, 1.0)]);
        let middle = Err(vec![(2 * arm - 2, 0.0, 7.0), (2 * arm - 1, 0.0, 3.0)]);
        let chain = || {
            game(
                true,
                [Ok(1.0), Ok(0.0)]
                    .into_iter()
                    .chain((2..2 * arm).map(step))
                    .chain([middle.clone()]),
            )
        };
        let solution = solve_all(chain()).unwrap();
        assert!((solution.value().unwrap().get() - 0.7).abs() < 1e-9);
        assert_eq!(solution.verify().unwrap(), 2 * arm as u64 + 1);
        assert_eq!(Request::new(Need::Value).exact(chain()).unwrap().unwrap(), "7/10");
    }
}

#[test]
fn a_tiny_probability_keeps_its_digits() {
    // Each roll goes on 1 time in 11, fails 9 times, and is repeated once.
    let roll = |state: usize| Err(vec![(state - 1, 0.0, 1.0), (0, 0.0, 9.0), (state, 0.0, 1.0)]);
    let solution =
        solve_all(game(true, [Ok(0.0), Ok(1.0)].into_iter().chain((2..22).map(roll)))).unwrap();
    assert!((solution.value().unwrap().get() / 1e-20 - 1.0).abs() < 1e-9);
}

/// It is large enough to be swept in parts.
#[test]
fn a_large_component_has_the_same_bounds_on_any_threads() {
    const LEN: usize = 70_000;
    // From any state, a roll ends the game 1 time in 4.
    let roll = |state: usize| {
        Err(vec![(0, 1.0, 1.0), (1 + state % LEN, 1.0, 2.0), (1 + state * 7 % LEN, 1.0, 1.0)])
    };
    let ring = game(true, [Ok(0.0)].into_iter().chain((1..=LEN).map(roll)));
    let [one, three] = [1, 3].map(|threads| {
        values(
            &Request::new(Need::Table)
                .threads(threads)
                .solve(RandomDice::<0>(ring.0.clone()))
                .unwrap(),
        )
    });
    assert!(one == three && one[1..].iter().all(|value| value.unwrap().bounds().contains(&4.0)));
}

#[test]
fn cycles_without_a_total_are_refused() {
    let circle = |reward| {
        [
            Ok(0.0),
            Err(vec![(2, reward, 1.0), (2, 0.0, 1.0)]),
            Err(vec![(0, 0.0, 0.0), (1, 0.0, 0.0)]),
        ]
    };
    assert!(matches!(solve_all(game(true, circle(1.0))), Err(Error::GainingCycle { .. })));
    assert!(matches!(solve_all(game(false, circle(1.0))), Err(Error::RewardsWithCycle { .. })));
    assert!(solve_all(game(true, circle(-1.0))).unwrap().value().unwrap().bounds().contains(&0.0));
}

#[test]
fn bad_odds_are_refused_and_found_by_check() {
    for odds in [-1.0, f64::NAN, f64::INFINITY] {
        let bad = || game(true, [Ok(0.0), Err(vec![(0, 0.0, 1.0), (0, 0.0, odds)])]);
        assert!(solve_all(bad()).err().unwrap().to_string().contains("odds"), "{odds}");
        assert!(check(&bad()).to_string().contains("odds"), "{odds}");
    }
}

/// As written before games had chance.
struct Older;

impl Engine<RandomDice<0>> for Older {
    fn name(&self) -> &str {
        "older"
    }

    fn solve(&self, _: &Job<RandomDice<0>>) -> Result<Box<dyn Table<RandomDice<0>>>, Error> {
        panic!("it would take the rolls for choices")
    }
}

#[test]
fn engines_without_chance_refuse_it() {
    let engines: [&dyn Engine<_>; 5] =
        [&Minimax, &AlphaBeta::new(), &Retrograde, &BestPath, &Older];
    for (engine, single) in engines.into_iter().flat_map(|engine| [(engine, false), (engine, true)])
    {
        let coin = game(single, [Ok(1.0), Err(vec![(0, 0.0, 1.0), (0, 1.0, 1.0)])]);
        let refusal = Request::new(Need::Value).solve_with(engine, coin).err().unwrap();
        assert!(
            matches!(refusal, Error::Unsupported { .. }) && refusal.to_string().contains("chance"),
            "{refusal}"
        );
    }
}
