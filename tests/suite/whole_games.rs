//! Whole games against published tables.

use perfect_play::Outcome::{Draw, Loss, Win};
use perfect_play::{Game, Indexed, Need, Notation, Request, Retrograde, Solution, Step, solve_all};

use crate::examples::chess_endgame::Ending;
use crate::examples::coin_line::CoinLine;
use crate::examples::connect_four::ConnectFour;
use crate::examples::number_line_2d::{Direction, Jump, Plane};
use crate::examples::quixo::Quixo;
use crate::examples::sliding_puzzle::Puzzle;
use crate::examples::tic_tac_toe::TicTacToe;

fn unreduced<G: Game>(game: G) -> Solution<G> {
    Request::new(Need::Table).symmetry(false).threads(3).solve(game).unwrap()
}

fn names_round_trip<G: Notation>(solution: &Solution<G>) {
    let game = solution.game();
    let check = |position: perfect_play::Position<'_, G>| {
        assert_eq!(
            game.parse_state(&game.state_name(position.state())).as_ref(),
            Ok(position.state())
        );
        Ok(())
    };
    solution.for_each_state(check).unwrap();
}

#[test]
fn tic_tac_toe() {
    let (reduced, all) = (solve_all(TicTacToe).unwrap(), unreduced(TicTacToe));
    assert_eq!((reduced.stats().unwrap().states, all.stats().unwrap().states), (765, 5478));
    assert!(reduced.moves().unwrap().iter().all(|choice| choice.entry.value == Some(Draw)));
    names_round_trip(&all);
}

#[test]
fn a_move_is_reported_on_the_real_board() {
    let solution = solve_all(TicTacToe).unwrap();
    for (board, square) in [("xx./oo./...", 2), (".xx/.oo/...", 0), (".../.oo/.xx", 6)] {
        let position = solution.at(&TicTacToe.parse_state(board).unwrap()).unwrap();
        assert_eq!(position.best_move().unwrap().unwrap().mv, square);
    }
}

/// The counts are John Tromp's.
#[test]
fn connect_four() {
    for (width, height, states) in
        [(1, 1, 2), (2, 2, 18), (3, 3, 869), (4, 4, 161_029), (5, 4, 3_945_711)]
    {
        let solution = unreduced(ConnectFour::new(width, height).unwrap());
        assert_eq!((solution.stats().unwrap().states, solution.value()), (states, Some(Draw)));
    }
    names_round_trip(&solve_all(ConnectFour::new(4, 4).unwrap()).unwrap());
    assert_eq!(solve_all(ConnectFour::new(1, 63).unwrap()).unwrap().stats().unwrap().states, 64);
}

/// As in Tanaka, Bonnet, Tixeuil and Tamura, "Quixo Is Solved".
#[test]
fn quixo() {
    let all = unreduced(Quixo::new(3));
    assert_eq!((all.entry().to_string(), all.stats().unwrap().states), ("win in 7".into(), 19_683));
    names_round_trip(&all);
}

/// The longest mates are Kirill Kryukov's.
#[test]
#[cfg(feature = "cli")]
fn chess_longest_mates() {
    for (ending, moves) in [("KQvK", 10), ("KvKR", 16), ("KBBvK", 19)] {
        let stats = crate::program::json(&format!("chess_endgame stats --ending {ending}"), "");
        let wins = stats["distances"]["win"].as_object().unwrap().keys();
        assert_eq!(wins.map(|plies| plies.parse().unwrap()).max(), Some(2 * moves - 1), "{ending}");
    }
}

#[test]
fn chess_positions_keep_their_names() {
    names_round_trip(&solve_all("KRvK".parse::<Ending>().unwrap()).unwrap());
}

#[test]
fn chess_moves_agree_with_cozy_chess() {
    let mut random = fastrand::Rng::with_seed(4);
    for name in ["KQvKR", "KRRvKB", "KNNNvK", "KBNvKQ"] {
        let ending: Ending = name.parse().unwrap();
        let layer = (1 << (name.len() - 3)) - 1;
        for position in
            (0..4000).filter_map(|_| ending.state(layer, random.usize(..ending.size(layer))))
        {
            let fen = ending.state_name(&position);
            // It refuses checks that no move could have given, which the tables hold all the same.
            let Ok(board) = fen.parse::<cozy_chess::Board>() else { continue };
            let mut theirs = Vec::new();
            board.generate_moves(|moves| {
                theirs.extend(
                    moves
                        .into_iter()
                        .map(|mv| cozy_chess::util::display_san_move(&board, mv).to_string()),
                );
                false
            });
            let mut ours: Vec<_> = ending
                .moves(&position)
                .into_iter()
                .map(|mv| ending.move_name(&position, &mv))
                .collect();
            theirs.sort();
            ours.sort();
            assert_eq!(ours, theirs, "{fen}");
        }
    }
}

/// OEIS A089473.
#[test]
fn the_eight_puzzle() {
    let wanted = [
        1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
        10878, 16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
    ];
    assert!(
        unreduced(Puzzle::new(3, 3).unwrap())
            .stats()
            .unwrap()
            .values
            .into_values()
            .rev()
            .eq(wanted)
    );
    for (rows, columns, longest) in [(2, 2, 6), (2, 3, 21), (3, 2, 21), (2, 4, 36), (4, 2, 36)] {
        let solution = unreduced(Puzzle::new(rows, columns).unwrap());
        assert_eq!(solution.stats().unwrap().values.keys().min(), Some(&-longest));
        names_round_trip(&solution);
    }
}

#[test]
fn cells_widen_in_a_long_game() {
    let strip = Plane::bounded(
        [1, 70_000],
        vec![Jump(Direction::Left, 1), Jump(Direction::Up, 1)],
        [1, 70_000],
    );
    let solution = Request::new(Need::Table).solve_with(&Retrograde, strip).unwrap();
    assert_eq!(solution.entry().to_string(), "win in 70001");
    assert_eq!(solution.stats().unwrap().values[&Loss], 70_001);
}

/// The coin line, with moves so slow that each layer is worth sharing among threads.
struct Slow(CoinLine<i32>);

impl Game for Slow {
    type State = <CoinLine<i32> as Game>::State;
    type Move = <CoinLine<i32> as Game>::Move;
    type Payoff = i32;

    const FACTS: perfect_play::Facts<Self> = perfect_play::Facts::new().layered().indexed();

    fn start(&self) -> Self::State {
        self.0.start()
    }

    fn payoff(&self, row: &Self::State) -> Option<i32> {
        (0..300).for_each(|n| _ = std::hint::black_box(n));
        self.0.payoff(row)
    }

    fn moves(&self, row: &Self::State) -> impl IntoIterator<Item = Self::Move> {
        self.0.moves(row)
    }

    fn play(&self, row: &Self::State, end: &Self::Move) -> Step<Self> {
        let step = self.0.play(row, end);
        Step::to(step.state).scoring(step.reward)
    }
}

impl perfect_play::Layered for Slow {
    fn layer(&self, row: &Self::State) -> usize {
        row.len
    }
}

impl Indexed for Slow {
    fn size(&self, layer: usize) -> usize {
        self.0.size(layer)
    }

    fn index(&self, row: &Self::State) -> usize {
        row.first
    }

    fn state(&self, layer: usize, index: usize) -> Option<Self::State> {
        self.0.state(layer, index)
    }
}

#[test]
fn a_shared_sweep_gives_the_same_table() {
    let coins = || CoinLine::new((0..700).map(|n| n * n % 97).collect());
    assert_eq!(
        unreduced(Slow(coins())).stats().unwrap(),
        solve_all(coins()).unwrap().stats().unwrap()
    );
}

/// The whole game is too large for a test. The benchmark `rules` holds it against Tanaka's counts.
#[test]
fn dobutsu_has_its_rules() {
    let game = crate::examples::dobutsu::Dobutsu;
    let after = |position: &str, name: &str| {
        let position = game.parse_state(position).unwrap();
        let mv = game.moves(&position).into_iter().find(|mv| game.move_name(&position, mv) == name);
        mv.map(|mv| game.state_name(&game.play(&position, &mv).state))
    };
    assert_eq!(game.state_name(&game.start()), "gle/.c./.C./ELG");
    assert_eq!(game.moves(&game.start()).into_iter().count(), 4);
    assert_eq!(after("gle/.c./.C./ELG", "b3-b2").unwrap(), "gle/.../.c./ELG:c");
    // A chick is promoted by a move and not by a drop, and a hen is captured as a chick.
    assert_eq!(after("l../..C/.../..L:CEGeg", "c2-c1").unwrap(), "l../.../.../h.L:EGceg");
    assert_eq!(after("l../..C/.../..L:CEGeg", "C*b1").unwrap(), "l../.../c../.cL:EGeg");
    assert_eq!(after("l../.../..h/..L:CEGeg", "c4-c3").unwrap(), ".../l../.../..L:EGcceg");
    let payoff = |position| game.payoff(&game.parse_state(position).unwrap());
    let ends = [".../.L./.../l..:CCEEGG", ".../.../.L./l..:CCEEGG", "l../.../.L./...:CCEEGG"];
    assert_eq!(ends.map(payoff), [Some(Loss), Some(Win), None]);
    for bad in [
        "gle/.c./.C.",
        "gle/.c./.C./EL.",
        "gle/.c./.C./E.G:L",
        "gle/.c./.X./ELG",
        "gle/.c./.C./ELG:.",
    ] {
        assert!(game.parse_state(bad).is_err(), "{bad}");
    }
}
