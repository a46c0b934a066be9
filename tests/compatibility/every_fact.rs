//! A game that states every fact, and the questions that its solution answers.

use std::ops::RangeInclusive;
use std::time::Duration;

use perfect_play::Outcome::{Draw, Loss, Win};
use perfect_play::{
    AlphaBeta, AnyPayoff, Axes, BestPath, Bounded, Bounds, Cancel, Check, Choice, Cluster, Disc,
    Distance, Encoded, Engine, Entry, Error, Facts, Fault, FileProblem, Format, Game, Grundy,
    Heaps, Impartial, Indexed, Layered, Line, Mapped, Minimax, Misere, Need, Notation, Ordered,
    Outcome, PeerProblem, Period, Picture, Players, Position, Progress, Removal, Report, Request,
    Retrograde, SmallVec, Solution, Stats, Step, Stop, Sum, Symmetric, Tile, Unmoves, check, load,
    smallvec, solve, solve_all,
};

/// Two heaps of up to `SIDE - 1` matches. A move takes one or two from either.
struct Matches;

const SIDE: u8 = 6;

type State = [u8; 2];
type Move = (usize, u8);

impl Game for Matches {
    type State = State;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::new()
        .notation()
        .symmetric()
        .layered()
        .indexed()
        .unmoves()
        .encoded()
        .bounded()
        .ordered()
        .heaps()
        .mapped()
        .identified(|_, f| write!(f, "matches"));

    fn start(&self) -> State {
        [5, 4]
    }

    fn payoff(&self, state: &State) -> Option<Outcome> {
        (*state == [0, 0]).then_some(Loss)
    }

    fn moves(&self, state: &State) -> impl IntoIterator<Item = Move> {
        let mut moves: SmallVec<[Move; 4]> = smallvec![(0, 1), (0, 2), (1, 1), (1, 2)];
        moves.retain(|&mut (heap, take)| take <= state[heap]);
        moves
    }

    fn play(&self, &(mut state): &State, &(heap, take): &Move) -> Step<Self> {
        state[heap] -= take;
        Step::to(state).keeping_turn(false)
    }

    fn players(&self) -> Players {
        Players::Two
    }

    fn roots(&self) -> impl IntoIterator<Item = State> {
        self.states()
    }
}

impl Notation for Matches {
    fn state_name(&self, [a, b]: &State) -> String {
        format!("{a}+{b}")
    }

    fn parse_state(&self, text: &str) -> Result<State, String> {
        self.states().find(|state| self.state_name(state) == text).ok_or("no such heaps".into())
    }

    fn move_name(&self, _: &State, (heap, take): &Move) -> String {
        format!("{}{take}", ["a", "b"][*heap])
    }

    fn move_aliases(&self, _: &State, (heap, take): &Move) -> Vec<String> {
        vec![format!("{heap}:{take}")]
    }

    fn diagram(&self, state: &State) -> Option<String> {
        Some(state.map(|heap| "|".repeat(heap.into())).join("\n"))
    }

    fn picture(&self, state: &State) -> Option<Picture<Move>> {
        let tile = |row: usize, column| match column {
            0 => Tile::score(state[row].into()).dark(true),
            _ => Tile::text(column).disc([Disc::First, Disc::Second, Disc::Shared][column]),
        };
        let moves = || self.moves(state).into_iter();
        let picture = Picture::new(2, 3, |row, column| tile(row, column).faded(false))
            .clicks(moves().map(|mv| (mv, [mv.0, mv.1.into()])))
            .drags(moves().map(|mv| (mv, [mv.0, 0], [mv.0, mv.1.into()])));
        Some(picture.row_labels(["a", "b"]).column_labels(0..3))
    }
}

impl Symmetric for Matches {
    fn canonical(&self, &[a, b]: &State) -> State {
        [a.min(b), a.max(b)]
    }
}

impl Layered for Matches {
    fn layer(&self, [a, b]: &State) -> usize {
        (a + b).into()
    }

    fn reach(&self) -> usize {
        2
    }

    fn layers(&self) -> usize {
        (2 * SIDE - 1).into()
    }
}

impl Indexed for Matches {
    fn size(&self, _: usize) -> usize {
        SIDE.into()
    }

    fn index(&self, state: &State) -> usize {
        state[0].into()
    }

    fn state(&self, layer: usize, index: usize) -> Option<State> {
        let rest = layer.checked_sub(index)? as u8;
        (rest < SIDE).then_some([index as u8, rest])
    }

    fn canonical_size(&self, layer: usize) -> usize {
        layer / 2 + 1
    }
}

impl Unmoves for Matches {
    fn unmoves(&self, &[a, b]: &State) -> impl IntoIterator<Item = Step<Self>> {
        let before = [[a + 1, b], [a + 2, b], [a, b + 1], [a, b + 2]];
        before.into_iter().filter(|&[a, b]| a.max(b) < SIDE).map(Step::to)
    }
}

impl Encoded for Matches {
    fn bits(&self) -> u32 {
        6
    }

    fn encode(&self, [a, b]: &State, code: &mut [u64]) {
        code[0] = (a * 8 + b).into();
    }

    fn decode(&self, code: &[u64]) -> State {
        [code[0] as u8 / 8, code[0] as u8 % 8]
    }
}

impl Bounded for Matches {
    fn bounds(&self, &[a, b]: &State) -> Bounds<Outcome> {
        match [a.min(b), a.max(b)] {
            [0, 1 | 2] => Bounds::win_in(1),
            [1, 1] => Bounds::loss_in(2),
            [2, 2] => Bounds::between(Loss, Draw),
            _ => Bounds::ANY.over_within((a + b).into()).no_win_before(3).no_loss_before(2),
        }
    }
}

impl Ordered for Matches {
    fn candidates(&self, state: &State) -> impl IntoIterator<Item = (Move, i32)> {
        self.moves(state).into_iter().map(|mv| (mv, mv.1.into()))
    }
}

impl Heaps for Matches {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        [Removal::subtract(1), Removal::octal(2, 3)]
    }

    fn heaps(&self, state: &State) -> impl IntoIterator<Item = u64> {
        state.map(u64::from)
    }
}

impl Mapped for Matches {
    fn axes(&self) -> Axes {
        Axes::plane("a", "b")
    }

    fn point(&self, state: &State) -> Option<[i64; 2]> {
        Some(state.map(i64::from))
    }

    fn label(&self, state: &State) -> Option<i64> {
        Some(self.layer(state) as i64)
    }
}

fn value([a, b]: State) -> Option<Outcome> {
    Some(if a % 3 == b % 3 { Loss } else { Win })
}

#[test]
fn the_facts_hold() -> Result<(), Error> {
    check(&Matches).assert_ok();
    const CHECK: Check = Check::new().max_states(1000).seed(7);
    let report: Report = CHECK.run(&Matches)?;
    assert!(report.is_ok(), "{report}");
    let Report { states, seed, facts, faults, .. } = report;
    let _: (u64, Option<u64>, Vec<&'static str>, Vec<Fault>) = (states, seed, facts, faults);
    Ok(())
}

#[test]
fn every_engine_agrees() -> Result<(), Error> {
    const SEARCH: AlphaBeta = AlphaBeta::new().table_bytes(1 << 16);
    assert_eq!(solve(Matches)?.value(), Some(Win));
    for engine in [&Minimax as &dyn Engine<Matches>, &Retrograde, &SEARCH] {
        for need in [Need::Value, Need::Moves, Need::Line] {
            let solution = Request::new(need).at([4, 1]).solve_with(engine, Matches)?;
            assert_eq!((solution.value(), solution.engine()), (value([4, 1]), engine.name()));
        }
    }
    let refusal = Request::new(Need::Value).solve_with(&BestPath, Matches);
    assert!(matches!(refusal, Err(Error::Unsupported { .. })));
    Ok(())
}

#[test]
fn a_solution_answers() -> Result<(), Error> {
    let solution: Solution<Matches> = solve_all(Matches)?;
    let (_, visited): (&Matches, u64) = (solution.game(), solution.states_visited());
    assert!(visited > 0);
    assert_eq!(solution.verify()?, 21);
    assert_eq!(solution.position().state(), &[5, 4]);
    assert_eq!(solution.entry(), Entry::new(Win, solution.distance()));
    assert_eq!(solution.distance().moves(), Some(solution.line()?.len() as u64));
    assert_eq!(solution.moves()?.len(), 4);
    let Choice { mv, step, entry, .. } = solution.best_move()?.unwrap();
    assert_eq!((&step, entry.value), (&Matches.play(&[5, 4], &mv), Some(Win)));
    let Step { state, reward: (), keeps_turn, .. } = step;
    assert_eq!((value(state), keeps_turn), (Some(-Win), false));

    let last: Position<'_, Matches> = solution.at(&[0, 2])?;
    assert_eq!((last.entry().distance, last.distance()), (Distance::Moves(1), Distance::Moves(1)));
    assert_eq!((last.moves()?.len(), last.line()?.len()), (2, 1));
    assert_eq!(last.best_move()?.map(|best| best.mv), Some((1, 2)));
    assert_eq!(solution.positions_with(last.entry(), 9)?.len(), 2);
    solution.for_each_state(|position| {
        assert_eq!(position.value(), value(*position.state()));
        Ok(())
    })?;

    let stats: Stats<Outcome> = solution.stats()?;
    assert_eq!((stats.states, stats.values[&Loss], stats.no_path), (21, 9, 0));
    assert_eq!((stats.distances[&Win][&1], stats.hardest.is_some()), (2, true));
    assert_eq!(solution.graph()?.node_count(), 21);
    for format in [Format::Csv, Format::JsonLines, Format::Dot, Format::Edges] {
        let mut text = Vec::new();
        solution.export(format, &mut text)?;
        assert!(String::from_utf8_lossy(&text).contains("4+5"));
    }
    let mut picture = Vec::new();
    solution.plot(&mut picture)?;
    assert!(String::from_utf8_lossy(&picture).contains("<svg"));
    Ok(())
}

#[test]
fn a_solution_is_saved_and_resumed() -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("matches.table");
    let request = Request::new(Need::Table).checkpoint(folder.path().join("checkpoint"));
    request.clone().solve(Matches)?.save(&file)?;
    assert!(request.solve(Matches)?.states_resumed() > 0);
    assert_eq!(load(&file, Matches)?.verify()?, 21);
    assert_eq!(Request::new(Need::Value).at([3, 0]).load(&file, Matches)?.value(), Some(Loss));
    let missing = load(folder.path().join("missing"), Matches);
    assert!(matches!(missing, Err(Error::File { problem: FileProblem::Read(_), .. })));
    Ok(())
}

#[test]
fn a_request_has_limits() {
    let cancel = Cancel::new();
    let request = Request::new(Need::Table)
        .symmetry(false)
        .outcome_only(true)
        .threads(2)
        .max_memory(1 << 34)
        .timeout(Duration::from_secs(600))
        .cancelled_by(&cancel)
        .on_progress(|progress: &Progress| {
            let Progress { stage, done, total, elapsed, memory, .. } = *progress;
            let _: (&str, u64, Option<u64>, Duration, u64) = (stage, done, total, elapsed, memory);
            let _: (f64, Option<Duration>) = (progress.rate(), progress.time_left());
        });
    assert!(request.clone().solve(Matches).is_ok());
    let (Error::Stopped { reason, .. } | Error::TooLarge { reason, .. }) =
        request.max_states(3).solve(Matches).unwrap_err()
    else {
        panic!("the limit is the reason")
    };
    assert_eq!(reason, Stop::States(3));
    cancel.cancel();
    assert!(cancel.is_cancelled());
}

#[test]
fn grundy_values() -> Result<(), Error> {
    let mut grundy: Grundy<Matches> = Request::new(Need::Value).grundy(Matches);
    assert_eq!((grundy.start()?, grundy.value(&[1, 1])?, grundy.heap(1001)?), (3, 0, 2));
    assert_eq!(grundy.sum(&[[1, 0], [0, 2]])?, 3);
    assert_eq!(grundy.move_to(&[2, 0], 1)?, Some((0, 1)));
    assert_eq!(grundy.winning_move(&[[0, 0], [0, 2]])?, Some((1, (1, 2))));
    assert!(matches!(grundy.period(100)?, Some(Period { preperiod: 0, period: 3, .. })));
    let _: (&Matches, u64) = (grundy.game(), grundy.states_visited());
    let _: Vec<(&State, u64)> = grundy.known().collect();
    Ok(())
}

/// Nim, by its heaps alone.
struct Nim;

impl Impartial for Nim {
    type Part = u8;

    fn options(&self, &heap: &u8) -> impl IntoIterator<Item: IntoIterator<Item = u8>> {
        (0..heap).map(Some)
    }
}

#[test]
fn games_are_made_of_others() -> Result<(), Error> {
    assert_eq!(Grundy::new(Sum::new(Nim, [3, 4, 5])).start()?, 2);
    assert_eq!(Misere(Matches).payoff(&[0, 0]), Some(Win));
    Ok(())
}

/// Code that needs only to compile. Nothing calls it, so it adds no engines to the build.
#[expect(dead_code)]
mod compiles {
    use super::*;

    fn solve_on_a_cluster() -> Result<Option<Vec<u64>>, Error> {
        let cluster = Cluster::new(["127.0.0.1:7001", "127.0.0.1:7002"], 0)?;
        let solution = Request::new(Need::Table).solve_on(&cluster, Matches)?;
        Ok(solution.and_then(|solution| solution.states_per_process().map(<[u64]>::to_vec)))
    }

    /// The facts of one line, on states of a user's own types.
    const fn plain_facts<G: Game<State = Board>>(
        range: fn(&G, usize) -> RangeInclusive<Board>,
    ) -> Facts<G> {
        Facts::new().plain().ranged(range)
    }

    enum Mark {
        Empty,
        Cross,
    }
    struct Passes(u8, bool);
    struct Board {
        squares: [Mark; 9],
        passes: Option<Passes>,
        rest: (i32, Vec<u16>),
    }
    perfect_play::plain!(
        enum Mark {
            Empty,
            Cross,
        }
    );
    perfect_play::plain!(Passes { 0, 1 });
    perfect_play::plain!(Board { squares, passes, rest });

    fn axes() -> [Axes; 2] {
        [Axes::line("x"), Axes::board()]
    }

    fn matches_are_exhaustive(outcome: Outcome) -> AnyPayoff {
        match outcome {
            Loss | Draw => AnyPayoff::Outcome(outcome),
            Win => AnyPayoff::Score(1),
        }
    }

    fn threads_share<G: Game>(solution: Solution<G>, error: Error) -> impl Send + Sync + 'static {
        (solution, Box::new(error) as Box<dyn std::error::Error + Send + Sync>)
    }

    fn fault(fault: Fault) -> (&'static str, [String; 2], &'static str, Vec<Line>) {
        let Fault { fact, state, problem, cure, line, other_line, .. } = fault;
        let _: (&Option<String>, &Vec<String>) = (&line.from, &line.moves);
        (fact, [state, problem], cure, other_line.into_iter().chain([line]).collect())
    }

    fn error(error: Error) -> String {
        match error {
            Error::Cycle { cycle, .. }
            | Error::RewardsWithCycle { cycle, .. }
            | Error::GainingCycle { cycle, .. } => cycle.concat(),
            Error::Stuck { state, .. }
            | Error::Unreachable { state, .. }
            | Error::Overflow { state, max: 0_i64, .. }
            | Error::TooManyMoves { state, limit: 0_u64, .. } => state,
            Error::Stopped { states: 0_u64, proven: Some(bounds), .. } => {
                let ends: [Option<Entry<AnyPayoff>>; 2] = [bounds.least(), bounds.greatest()];
                format!("{bounds} {ends:?}")
            }
            Error::TooLarge { reason, needed: 0_u64, .. }
            | Error::NoPeriod { reason, heaps: 0_u64, .. } => match reason {
                Stop::States(0_u64) | Stop::Memory(0_u64) | Stop::Time(Duration::ZERO) => "".into(),
                Stop::Cancelled => "cancelled".into(),
                other => other.to_string(),
            },
            Error::Unsupported { engine, reason, .. } => engine + &reason,
            Error::Contract { fact, state, problem, .. } => state + fact + &problem,
            Error::Wrong { state, problem, .. } => state + &problem,
            Error::File { path, problem, .. } => match problem {
                FileProblem::Read(error) | FileProblem::Write(error) => error.kind().to_string(),
                FileProblem::Damaged(text) | FileProblem::OtherGame(text) => text,
                FileProblem::Foreign(text) => text.into(),
                FileProblem::Newer(0_u32) | FileProblem::InUse => path.display().to_string(),
                _ => "".into(),
            },
            Error::Peer { process: 0_usize, host, problem, .. } => match problem {
                PeerProblem::CannotListen(error) => error.kind().to_string(),
                PeerProblem::OtherGame(text)
                | PeerProblem::Stopped(text)
                | PeerProblem::Failed(text) => text,
                PeerProblem::Absent | PeerProblem::Lost => host,
                _ => "".into(),
            },
            Error::MissingFact { work, facts, .. } => [work, facts].concat(),
            Error::Invalid { problem, .. } => problem,
            Error::Io(error) => error.kind().to_string(),
            Error::Other(error) => error.to_string(),
            Error::NotKept => "not kept".into(),
            other => other.to_string(),
        }
    }
}
