//! Who wins Domineering, Clobber and Breakthrough, and what such a question costs.

use perfect_play::Outcome::{Loss, Win};
use perfect_play::{AlphaBeta, Game, Need, Outcome, Request, Solution, Step, solve_all};

use crate::examples::boards::Boards;
use crate::examples::breakthrough::Breakthrough;
use crate::examples::clobber::Clobber;
use crate::examples::domineering::Domineering;

fn board(width: u32, height: u32) -> Boards {
    Boards::new(width, height).unwrap()
}

/// The same game with no facts, and with each state on the heap.
struct Boxed<G>(G);

impl<G: Game<Payoff = Outcome>> Game for Boxed<G> {
    type State = Box<G::State>;
    type Move = G::Move;
    type Payoff = Outcome;

    fn start(&self) -> Self::State {
        self.0.start().into()
    }

    fn payoff(&self, state: &Self::State) -> Option<Outcome> {
        self.0.payoff(state)
    }

    fn moves(&self, state: &Self::State) -> impl IntoIterator<Item = G::Move> {
        self.0.moves(state)
    }

    fn play(&self, state: &Self::State, mv: &G::Move) -> Step<Self> {
        Step::to(self.0.play(state, mv).state.into())
    }
}

fn outcome<G: Game>(game: G) -> Solution<G> {
    Request::new(Need::Line).outcome_only(true).threads(1).solve(game).unwrap()
}

/// The winners are those of Breuker, Uiterwijk and van den Herik, and of Uiterwijk and Griebel.
#[test]
fn published_winners() {
    for (side, value) in [(2, Win), (3, Win), (4, Win), (5, Loss), (6, Win)] {
        assert_eq!(outcome(Domineering::new(board(side, side))).value(), Some(value), "{side}");
    }
    for (width, height, value) in [(9, 2, Loss), (5, 4, Win)] {
        assert_eq!(outcome(Clobber::new(board(width, height))).value(), Some(value));
    }
}

/// The whole table is solved without the facts, so this tests those too.
#[test]
fn the_search_with_facts_agrees_with_the_table_without() {
    fn compare<G: Game<Payoff = Outcome>>(game: impl Fn() -> G) {
        let found = Request::new(Need::Line).solve_with(&AlphaBeta::new(), game()).unwrap();
        let compare = |position: perfect_play::Position<'_, Boxed<G>>| {
            assert_eq!(found.at(position.state())?.entry(), position.entry(), "{position:?}");
            Ok(())
        };
        solve_all(Boxed(game())).unwrap().for_each_state(compare).unwrap();
    }
    compare(|| Domineering::new(board(4, 4)));
    compare(|| Clobber::new(board(3, 3)));
    compare(|| Breakthrough::new(board(2, 5)).unwrap());
}

#[test]
fn the_best_move_comes_with_the_outcome() {
    let solution = outcome(Boxed(Domineering::new(board(5, 6))));
    let states = solution.states_visited();
    let best = solution.best_move().unwrap().unwrap();
    assert_eq!((solution.engine(), solution.states_visited()), ("alpha-beta", states));
    assert_eq!(solution.at(&best.step.state).unwrap().value(), Some(Loss));
    assert_eq!(solution.line().unwrap().len() % 2, 1);
}

/// A plain recursion that tries the moves with the fewest replies first expands 171,000 states.
#[test]
fn the_rules_alone_give_a_good_order() {
    let solution = outcome(Boxed(Clobber::new(board(5, 4))));
    assert_eq!(solution.value(), Some(Win));
    assert!(solution.states_visited() < 171_000, "{}", solution.states_visited());
}

#[cfg(feature = "cli")]
mod programs {
    use serde_json::{Value, json as j};

    use crate::program::{command, finish, json, printed, refused};

    /// The last is Saffidine, Jouandeau and Cazenave's.
    #[test]
    fn boards_and_sums_are_read() {
        for (line, position, value) in [
            ("domineering --position '..X / ... RIGHT'", "..x/... right", "win"),
            ("domineering --position './. + .. + ..'", "./. + .. + .. left", "loss"),
            ("clobber --position 'xxo + oox'", "xxo + oox left", "loss"),
            ("clobber --width 2 --height 1 --after a1xb1", ".x right", "loss"),
            ("breakthrough --position 'o../.x./o../..x black'", "o../.x./o../..x black", "win"),
            ("breakthrough --width 3 --height 7", "ooo/ooo/.../.../.../xxx/xxx white", "loss"),
        ] {
            let answer = json(&format!("{line} --value-only"), "");
            assert_eq!([&answer["position"], &answer["value"]], [position, value], "{line}");
        }
        let widest = format!("clobber --position {}xo", ".".repeat(126));
        assert_eq!(json(&widest, "")["best_move"], "dw1-dx1");
        refused("domineering --position ../.", "", 2, &["equally long"]);
        refused("domineering --position xo", "", 2, &["'o'"]);
        refused("clobber --width 20 --height 7", "", 2, &["128 cells"]);
        refused("breakthrough --position x./../../oo", "", 2, &["White has already won"]);
    }

    #[test]
    fn the_facts_hold() {
        for line in [
            "domineering --width 4 --height 4",
            "clobber --width 4 --height 3",
            "breakthrough --width 3 --height 4",
            "domineering --width 9 --height 8 --max-states 2000",
        ] {
            assert_eq!(json(&format!("{line} check"), "")["ok"], true, "{line}");
        }
    }

    #[test]
    fn the_value_alone_has_no_distance_and_no_move() {
        for game in [
            "domineering",
            "tic_tac_toe --after 1",
            "number_line --pos 7",
            "kalah --holes 3 --seeds 2",
        ] {
            let answer = json(&format!("{game} --value-only"), "");
            assert_eq!(answer["value"], json(game, "")["value"]);
            assert_eq!([&answer["distance"], &answer["best_move"]], [&Value::Null; 2], "{game}");
        }
        assert!(
            printed("domineering --value-only", "").ends_with("Right wins.\nLeft is to move.\n")
        );
        refused("domineering --value-only --line", "", 2, &["--outcome-only"]);
    }

    #[test]
    fn a_stopped_search_tells_what_it_has_proven() {
        let stopped = |line: &str, input: &str| {
            let run = finish(command(&format!("{line} --json")).stdin(input));
            let last: Value = serde_json::from_str(run.stdout.lines().last().unwrap()).unwrap();
            assert_eq!(run.status, 3, "{line}");
            (j!([last["position"], last["stopped"], last["at_least"], last["at_most"]]), run.stderr)
        };
        let (answer, words) = stopped("connect_four --positions - --max-states 3000", "4455\n4\n");
        assert_eq!(answer, j!(["4", "states", "loss", "win"]));
        assert!(
            words.contains("It is proven that the player to move does not win within"),
            "{words}"
        );
        let (answer, words) = stopped("kalah --timeout 0.2", "");
        assert_eq!(answer, j!(["4,4,4,4,4,4/4,4,4,4,4,4", "timeout", -48, 48]));
        assert!(words.contains("the value is at least -48, and at most 48"), "{words}");
        assert_eq!(stopped("quixo stats --size 5 --max-memory 1GB", "").0[1], "memory");
    }

    #[test]
    fn a_search_forgets_rather_than_pass_the_memory_limit() {
        let answer =
            json("clobber --width 5 --height 4 --no-symmetry --value-only --max-memory 19MB", "");
        assert_eq!(answer["value"], "win");
    }

    /// The first move of the opponent's that looks safe leads to a win, which no horizon needs to find.
    #[test]
    fn a_draw_is_shown_past_a_false_trap() {
        let moves = "start,fork fork,a fork,e a,b a,c a,a b,W b,b1 b,b b1,b2 b2,L c,c1 c,d1 c1,c2 c2,c3 c3,W2 d1,d2 d2,x e,e1 e,x e1,e2 e2,W2 x,D ";
        let graph = format!(
            "from,to,payoff\n{}W,,win\nW2,,win\nL,,loss\nD,,draw\n",
            moves.replace(' ', ",\n")
        );
        let answer =
            json("game_graph --engine iterative-deepening --threads 1 --max-states 1000", &graph);
        assert_eq!(answer["value"], "draw");
    }

    #[test]
    fn winning_moves_of_separate_runs_do_not_circle() {
        let graph =
            "from,to,keeps_turn,payoff\na,b,true,\nb,a,true,\na,c,,\nb,c,,\nc,d,,\nd,,,win\n";
        for (engine, position) in
            ["iterative-deepening", "alpha-beta"].into_iter().flat_map(|it| [(it, "a"), (it, "b")])
        {
            let answer = json(
                &format!("game_graph --engine {engine} --outcome-only --position {position}"),
                graph,
            );
            assert_eq!(answer["best_move"], "c");
        }
    }

    #[test]
    fn what_was_proven_outlasts_a_table_that_meets_the_limit_too() {
        let run = finish(command(
            "dobutsu --position .l./.g./.G./L..:CCEE --max-states 70000 --threads 1 --json",
        ));
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(
            answer["at_most_distance"].as_u64().is_some_and(|moves| (3..=10).contains(&moves)),
            "{answer}"
        );
    }
}
