//! Canonical forms and sums, against published values and plain references.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;
use perfect_play::{
    AlphaBeta, CanonicalForm, CanonicalForms, Decomposable, Dyadic, Error, Facts, Game, Need,
    Outcome, OutcomeClass, Partizan, Request, Step, check,
};
use proptest::prelude::*;

use crate::examples::boards::Boards;
use crate::examples::clobber::{self, Clobber};
use crate::examples::domineering::{self, Domineering};
use crate::random_game::cases;

fn form(text: &str) -> CanonicalForm {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn board(width: u32, height: u32) -> Boards {
    Boards::new(width, height).unwrap()
}

/// From Winning Ways, and Siegel's Combinatorial Game Theory.
#[test]
fn games_simplify_to_their_published_forms() {
    for (text, canonical) in [
        ("{|}", "0"),
        ("{0|}", "1"),
        ("{-5|7}", "0"),
        ("{1/4|1}", "1/2"),
        ("{|-2}", "-3"),
        ("{*|*}", "0"),
        ("{3/8|1/2}", "7/16"),
        ("{0|0}", "*"),
        ("{0,*,*3|0,*,*3}", "*2"),
        ("*5 + *6", "*3"),
        ("{1|1}", "1*"),
        ("{0|*}", "^"),
        ("{0,*|0}", "^*"),
        ("{0|^}", "^^*"),
        ("{^|^}", "^^*"),
        ("{^|v}", "*"),
        ("{0|*2}", "^*3"),
        ("↑ + ^ + ^ + *", "^3*"),
        ("-1/2 - ^^", "-1/2vv"),
        ("-1*", "-1*"),
        ("1 -1", "0"),
        ("{1|-1}", "+-1"),
        ("±1 + +-1", "0"),
        ("1+-1", "{2|0}"),
        ("{1*|-1*}", "+-(1*)"),
        ("+-{2|1}", "+-{2|1}"),
        ("+-(*,^)", "+-(*,^)"),
        ("{3|2||1}", "{{3|2}|1}"),
        ("{0||0|-2}", "{0|{0|-2}}"),
        ("Miny(2)", "{{2|0}|0}"),
        ("Tiny(0)", "^"),
        ("{2|1} + {2|1}", "3"),
        ("{1000000000000|0} + 1/1024", "{1024000000000001/1024|1/1024}"),
    ] {
        assert_eq!(form(text).to_string(), canonical, "{text}");
        assert_eq!(form(canonical), form(text), "{text}");
    }
}

#[test]
fn published_temperatures_and_means() {
    for (text, temperature, mean) in [
        ("3", "-1", "3"),
        ("3/8", "-1/8", "3/8"),
        ("2^*", "0", "2"),
        ("Tiny(5)", "0", "0"),
        ("{2|-1/2}", "5/4", "3/4"),
        ("{{4|2}|0}", "3/2", "3/2"),
        ("{{10|2}|0}", "2", "2"),
        ("{{5/2|2}|{-1|-3}}", "17/8", "1/8"),
    ] {
        let graph = form(text).thermograph().unwrap();
        assert_eq!(
            [graph.temperature, graph.mean].map(|it| it.to_string()),
            [temperature, mean],
            "{text}"
        );
    }
    // Berlekamp's 2×n boards, and Wolfe's values of Clobber.
    for (width, height, value) in [
        (2, 2, "+-1"),
        (3, 2, "{2|-1/2}"),
        (4, 2, "Miny(2)"),
        (5, 2, "1/2"),
        (3, 3, "+-1"),
        (4, 3, "-3/2"),
    ] {
        assert_eq!(
            CanonicalForms::new(Domineering::new(board(width, height))).start().unwrap(),
            form(value)
        );
    }
    for (width, value) in [(2, "*"), (3, "*"), (4, "+-(*,^)"), (6, "0")] {
        assert_eq!(
            CanonicalForms::new(Clobber::new(board(width, 1))).start().unwrap(),
            form(value)
        );
    }
}

#[test]
fn bad_text_is_refused_with_its_place() {
    for text in [
        "",
        "{",
        "{1}",
        "{1|2|3}",
        "1/3",
        "1/0",
        "1/",
        "{1,|2}",
        "{,1|2}",
        "(1,2)",
        "()",
        "1 2",
        "^v",
        "*9999999",
        "é",
        "1+",
        "{1|2)",
        "}",
        "|",
        "Tiny",
        &"9".repeat(50),
    ] {
        let error = text.parse::<CanonicalForm>().unwrap_err().to_string();
        assert!(error.contains("at character"), "{text}: {error}");
    }
    assert!(
        "^2000000000 + +-1".parse::<CanonicalForm>().unwrap_err().to_string().contains("too large")
    );
    assert!("{0|1/4611686018427387904}".parse::<CanonicalForm>().is_err());
    assert!(form("4611686018427387903").checked_add(&form("1")).is_err());
}

#[test]
fn a_deep_form_needs_no_deep_stack() {
    let depth = 20_000;
    let text = "{0|".repeat(depth) + "-1" + &"}".repeat(depth);
    let work = move || {
        let deep = form(&text);
        assert_eq!((deep.to_string(), deep.outcome()), (text, OutcomeClass::Left));
        assert!(-&deep < deep && &deep + &form("1") > deep);
        assert_eq!(deep.thermograph().unwrap().temperature, Dyadic::default());
        assert_eq!(format!("{deep:.9}"), "{0|{0|{0|…");
    };
    std::thread::Builder::new().stack_size(1 << 18).spawn(work).unwrap().join().unwrap();
}

/// Positions side by side, each with Left's options and Right's.
#[derive(Clone)]
struct Trees(Vec<[Vec<usize>; 2]>);

/// Each position with whether it is negated, and whether Right is to move.
type Terms = (Vec<(usize, bool)>, bool);

impl Trees {
    fn random(random: &mut Rng) -> Self {
        let options = |below: usize, random: &mut Rng| {
            Vec::from_iter((0..random.usize(..3).min(below)).map(|_| random.usize(..below)))
        };
        Self((0..12).map(|below| [options(below, random), options(below, random)]).collect())
    }

    fn wins(&self, state: &Terms, known: &mut HashMap<Terms, bool>) -> bool {
        if let Some(&wins) = known.get(state) {
            return wins;
        }
        let wins =
            self.moves(state).into_iter().any(|mv| !self.wins(&self.play(state, &mv).state, known));
        known.insert(state.clone(), wins);
        wins
    }
}

impl Game for Trees {
    type State = Terms;
    type Move = (usize, usize);
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().partizan().decomposable();

    fn start(&self) -> Self::State {
        (vec![(self.0.len() - 1, false)], false)
    }

    fn payoff(&self, _: &Self::State) -> Option<Outcome> {
        None
    }

    fn moves(&self, (terms, is_rights): &Self::State) -> impl IntoIterator<Item = (usize, usize)> {
        let options = |(place, &(at, is_negated)): (usize, &(usize, bool))| {
            self.0[at][usize::from(is_negated != *is_rights)].iter().map(move |&to| (place, to))
        };
        Vec::from_iter(terms.iter().enumerate().flat_map(options))
    }

    fn play(&self, state: &Self::State, &(place, to): &(usize, usize)) -> Step<Self> {
        let mut next = self.pass(state);
        next.0[place].0 = to;
        Step::to(next)
    }
}

impl Partizan for Trees {
    fn pass(&self, (terms, is_rights): &Self::State) -> Self::State {
        (terms.clone(), !is_rights)
    }
}

impl Decomposable for Trees {
    fn parts(&self, (terms, is_rights): &Self::State) -> impl IntoIterator<Item = Self::State> {
        Vec::from_iter(terms.iter().map(|&term| (vec![term], *is_rights)))
    }
}

/// The same game, not split into parts.
struct Whole<G>(G);

impl<G: Partizan> Game for Whole<G> {
    type State = G::State;
    type Move = G::Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new().partizan();

    fn start(&self) -> G::State {
        self.0.start()
    }

    fn payoff(&self, state: &G::State) -> Option<Outcome> {
        self.0.payoff(state)
    }

    fn moves(&self, state: &G::State) -> impl IntoIterator<Item = G::Move> {
        self.0.moves(state)
    }

    fn play(&self, state: &G::State, mv: &G::Move) -> Step<Self> {
        let step = self.0.play(state, mv);
        Step::to(step.state).keeping_turn(step.keeps_turn)
    }
}

impl<G: Partizan> Partizan for Whole<G> {
    fn pass(&self, state: &G::State) -> G::State {
        self.0.pass(state)
    }
}

/// The form has the winner that plain alpha-beta finds, and so does the search over sums, whose move wins.
fn agree<G: Partizan>(game: impl Fn() -> G, state: G::State) {
    let request = || Request::new(Need::Moves).outcome_only(true).at(state.clone());
    let plain = request().solve_with(&AlphaBeta::new(), game()).unwrap();
    let found = request().solve(game()).unwrap();
    assert_eq!(found.value(), plain.value());
    for choice in found.moves().unwrap() {
        assert_eq!(
            found.at(&choice.step.state).unwrap().value(),
            plain.at(&choice.step.state).unwrap().value()
        );
    }
    if found.value() == Some(Outcome::Win) {
        let best = request().solve(game()).unwrap().best_move().unwrap().unwrap();
        assert_eq!(plain.at(&best.step.state).unwrap().value(), Some(Outcome::Loss));
    }
    let value = CanonicalForms::new(game()).value(&state).unwrap();
    assert_eq!(value, CanonicalForms::new(Whole(game())).value(&state).unwrap());
    let wins = matches!(value.outcome(), OutcomeClass::Left | OutcomeClass::Next);
    assert_eq!(wins, plain.value() == Some(Outcome::Win));
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn forms_add_and_compare_as_their_games_play(seed: u64) {
        let random = &mut Rng::with_seed(seed);
        let (trees, known) = (Trees::random(random), &mut HashMap::new());
        let mut forms = CanonicalForms::new(Whole(trees.clone()));
        for _ in 0..10 {
            let terms = [(); 2].map(|()| (random.usize(..12), random.bool()));
            let [g, h] = terms.map(|term| forms.value(&(vec![term], false)).unwrap());
            assert_eq!(forms.value(&(terms.into(), false)).unwrap(), &g + &h);
            assert_eq!(forms.value(&(vec![terms[0], (terms[0].0, !terms[0].1)], false)).unwrap(), CanonicalForm::default());
            assert_eq!((&g - &g, &(&g + &h) - &h), (CanonicalForm::default(), g.clone()));
            let difference = vec![terms[0], (terms[1].0, !terms[1].1)];
            let order = match [false, true].map(|is_rights| trees.wins(&(difference.clone(), is_rights), known)) {
                [true, true] => None,
                [left, right] => Some(left.cmp(&right)),
            };
            assert_eq!((g.partial_cmp(&h), g == h), (order, order == Some(Ordering::Equal)));
            let [left, right] = g.options();
            assert_eq!((form(&g.to_string()), CanonicalForm::from_options(&left, &right).unwrap()), (g.clone(), g));
        }
    }

    #[test]
    fn means_add_and_no_sum_is_hotter_than_its_terms(seed: u64) {
        fn hot(random: &mut Rng, depth: u32) -> String {
            if depth == 0 || random.u8(..5) == 0 {
                return format!("{}/2", random.i32(-12..12));
            }
            let mut side = || Vec::from_iter((0..random.u8(1..3)).map(|_| hot(random, depth - 1))).join(",");
            format!("{{{}|{}}}", side(), side())
        }
        let random = &mut Rng::with_seed(seed);
        let [g, h] = [(); 2].map(|()| form(&hot(random, 3)));
        let [first, second, sum] = [&g, &h, &(&g + &h)].map(|it| it.thermograph().unwrap());
        assert_eq!(sum.mean.to_f64(), first.mean.to_f64() + second.mean.to_f64());
        let hotter = first.temperature.max(second.temperature);
        assert!(sum.temperature == hotter || (sum.temperature < hotter && first.temperature == second.temperature));
        assert_eq!(first.walls.map(|wall| wall[0].1), g.stops());
    }

    #[test]
    fn the_sign_of_a_value_agrees_with_the_search(seed: u64) {
        let random = &mut Rng::with_seed(seed);
        let trees = Trees::random(random);
        agree(|| trees.clone(), ((0..4).map(|_| (random.usize(6..12), random.bool())).collect(), false));
        let mut cells = || u128::from(random.u32(..1 << 15));
        let (empty, stones, mine) = (cells() | cells() & cells(), cells() | cells() & cells() & cells(), cells());
        agree(|| Domineering::new(board(5, 3)), domineering::Position { empty, is_lefts: true });
        agree(|| Clobber::new(board(5, 3)), clobber::Position { mine: stones & mine, theirs: stones & !mine, is_lefts: true });
    }
}

#[test]
fn a_sum_is_searched_with_the_forms_of_its_parts() {
    let solution =
        Request::new(Need::Value).outcome_only(true).solve(Clobber::new(board(10, 2))).unwrap();
    let plain = Request::new(Need::Value)
        .outcome_only(true)
        .solve_with(&AlphaBeta::new(), Clobber::new(board(10, 2)))
        .unwrap();
    assert_eq!((solution.algorithm(), solution.value()), ("alpha-beta over sums", plain.value()));
}

#[test]
fn a_loopy_game_is_refused_and_limits_bind() {
    // Only Left can circle, which alternating play never shows.
    let loopy = Trees(vec![[vec![1], vec![]], [vec![0], vec![]]]);
    assert!(matches!(CanonicalForms::new(loopy).start(), Err(Error::Cycle { .. })));
    let request = || Request::new(Need::Value);
    for request in [request().max_states(1000), request().timeout(Duration::from_millis(200))] {
        assert!(matches!(
            request.canonical_forms(Clobber::new(board(5, 5))).start(),
            Err(Error::Stopped { .. })
        ));
    }
    check(&Trees::random(&mut Rng::with_seed(1))).assert_ok();
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_take_sums() {
    use crate::program::{json, printed, refused};
    let answer = json("domineering canonical --position '.../... + ./. right'", "");
    assert_eq!(
        ["canonical", "outcome", "temperature", "mean"].map(|field| &answer[field]),
        ["{3|1/2}", "L", "5/4", "7/4"]
    );
    assert_eq!(
        printed("clobber canonical --positions -", "xxo\nxxo + xo\noox\n"),
        "xxo left: ^\nxxo + xo left: ^*\noox left: v\n"
    );
    assert_eq!(json("clobber --position 'xxo + xo'", "")["best_move"], "2:a1-b1");
    let boards = ".../.../.../x.. + ...x/..../.... + ".repeat(10);
    assert_eq!(
        json(&format!("domineering --outcome-only --position '{boards}./.'"), "")["value"],
        "win"
    );
    assert!(
        printed("domineering sweep --canonical --height 2 --vary width=2..3", "")
            .contains("3,{2|-1/2},N,5/4,3/4,2,")
    );
    assert!(
        printed("domineering plot --width 3 --height 2", "").contains("temperature 5/4, mean 3/4")
    );
    assert!(
        printed("clobber canonical --position 'xoxoxoxoxoxoxoxoxo'", "").contains("… (cut short")
    );
    assert!(printed("clobber check --position 'xox/oxo + xxo'", "").contains("Decomposable"));
    refused("clobber --position 'xo + xq'", "", 2, &["'q'"]);
    assert!(
        crate::program::finish(crate::program::command("clobber grundy"))
            .stderr
            .contains("canonical form")
    );
    refused("tic_tac_toe canonical", "", 2, &["partizan"]);
}
