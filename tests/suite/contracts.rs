//! `check` finds each kind of broken contract, planted in a small game.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use perfect_play::{
    Bounded, Bounds, Check, Described, Encoded, Error, Facts, Game, Indexed, Layered, Notation,
    Ordered, Scoring, Side, Solution, Step, Symmetric, Unmoves, check, solve_all,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    EqIgnoresTheTurn,
    HashSeesMore,
    Random,
    Stuck,
    LeastPayoff,
    Panic,
    NotIdempotent,
    JoinsUnlike,
    MissesImages,
    Rises,
    ShortReach,
    FewLayers,
    SmallSize,
    SharedIndex,
    SmallCanonicalSize,
    Unreached,
    StrayCell,
    FewBits,
    LossyCode,
    MissingUnmove,
    FalseUnmove,
    WrongUnmoveReward,
    TightBounds,
    DropsTheBest,
    NoCandidate,
    IllegalCandidate,
    Unreadable,
    SpacedMove,
    SameMoveNames,
    ChangingIdentity,
    SameSide,
    PointsNeverFall,
    MovesForTwo,
}

/// Take one or two counters from either of two heaps and score them, or even the heaps out by one.
struct Flawed {
    flaw: Flaw,
    size: usize,
    calls: AtomicU32,
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    heaps: [usize; 2],
    /// `Eq` ignores these. They are `false` unless a flaw sets them.
    turn: bool,
    hashed: bool,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.heaps == other.heaps
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.heaps, self.hashed).hash(hasher);
    }
}

fn state(heaps: [usize; 2]) -> State {
    State { heaps, ..State::default() }
}

impl Flawed {
    fn new(flaw: Flaw, size: usize) -> Self {
        Self { flaw, size, calls: AtomicU32::new(0) }
    }

    /// `bad` if the game has this flaw.
    fn or<T>(&self, flaw: Flaw, bad: T, good: T) -> T {
        if self.flaw == flaw { bad } else { good }
    }
}

impl Game for Flawed {
    type State = State;
    /// A heap, and how many to take. To take none is to move one over.
    type Move = (usize, usize);
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new()
        .notation()
        .described()
        .symmetric()
        .layered()
        .indexed()
        .unmoves()
        .encoded()
        .bounded()
        .ordered()
        .identified(|game: &Self, f| {
            write!(
                f,
                "{}",
                if game.flaw == Flaw::ChangingIdentity {
                    game.calls.fetch_add(1, Relaxed)
                } else {
                    0
                }
            )
        });

    fn start(&self) -> State {
        state([self.size; 2])
    }

    fn payoff(&self, state: &State) -> Option<i32> {
        assert!(self.flaw != Flaw::Panic || state.heaps != [1, 2], "planted");
        let score = match self.flaw {
            Flaw::Stuck => return None,
            Flaw::Random => (self.calls.fetch_add(1, Relaxed) % 1000) as i32,
            _ => self.or(Flaw::LeastPayoff, i32::MIN, state.turn.into()),
        };
        (state.heaps == [0, 0]).then_some(score)
    }

    fn moves(&self, &State { heaps, .. }: &State) -> impl IntoIterator<Item = (usize, usize)> {
        let legal = move |&(heap, take): &(usize, usize)| {
            heaps[heap] >= if take == 0 { heaps[1 - heap] + 2 } else { take }
        };
        [(0, 1), (0, 2), (1, 1), (1, 2), (0, 0), (1, 0)].into_iter().filter(legal)
    }

    fn play(
        &self,
        &State { mut heaps, turn, hashed }: &State,
        &(heap, take): &(usize, usize),
    ) -> Step<Self> {
        heaps[heap] -= take.max(1);
        heaps[1 - heap] += usize::from(take == 0);
        let (turn, hashed) = (
            self.or(Flaw::EqIgnoresTheTurn, !turn, false),
            self.or(Flaw::HashSeesMore, !hashed, false),
        );
        Step::to(State { heaps, turn, hashed }).scoring(take as i32)
    }
}

impl Symmetric for Flawed {
    fn canonical(&self, &original @ State { heaps: [a, b], .. }: &State) -> State {
        let heaps = match self.flaw {
            Flaw::NotIdempotent => [b, a],
            Flaw::JoinsUnlike => [(a + b) / 2, (a + b).div_ceil(2)],
            Flaw::MissesImages if a + b == 1 => [a, b],
            _ => [a.min(b), a.max(b)],
        };
        State { heaps, ..original }
    }
}

impl Layered for Flawed {
    fn layer(&self, &State { heaps: [a, b], .. }: &State) -> usize {
        if a + b == 1 { self.or(Flaw::Rises, 4, 1) } else { a + b }
    }

    fn reach(&self) -> usize {
        self.or(Flaw::ShortReach, 1, 2)
    }

    fn layers(&self) -> usize {
        2 * self.size + self.or(Flaw::FewLayers, 0, 1)
    }
}

impl Indexed for Flawed {
    fn size(&self, _: usize) -> usize {
        self.size + self.or(Flaw::SmallSize, 0, 2)
    }

    fn canonical_size(&self, layer: usize) -> usize {
        self.or(Flaw::SmallCanonicalSize, 1, self.size(layer))
    }

    fn index(&self, state: &State) -> usize {
        state.heaps[0] / self.or(Flaw::SharedIndex, 2, 1)
    }

    fn state(&self, layer: usize, index: usize) -> Option<State> {
        if self.flaw == Flaw::StrayCell && (layer, index) == (0, 1) {
            return Some(state([0, 0]));
        }
        let heaps = [index, layer.checked_sub(index)?];
        let is_stray = self.flaw == Flaw::Unreached && heaps == [0, 2 * self.size];
        (is_stray || heaps.iter().all(|&heap| heap <= self.size)).then(|| state(heaps))
    }
}

impl Unmoves for Flawed {
    fn unmoves(&self, &State { heaps, .. }: &State) -> impl IntoIterator<Item = Step<Self>> {
        (0..self.or(Flaw::MissingUnmove, 1, 2)).filter_map(move |heap| {
            let mut before = heaps;
            (before[heap], before[1 - heap]) = (heaps[heap] + 1, heaps[1 - heap].checked_sub(1)?);
            let is_legal = self.or(Flaw::FalseUnmove, true, heaps[heap] >= heaps[1 - heap]);
            (is_legal && before[heap] <= self.size)
                .then(|| Step::to(state(before)).scoring(self.or(Flaw::WrongUnmoveReward, 1, 0)))
        })
    }
}

impl Encoded for Flawed {
    fn bits(&self) -> u32 {
        self.or(Flaw::FewBits, 17, 32)
    }

    fn encode(&self, state: &State, code: &mut [u64]) {
        code[0] = (state.heaps[0] << 16 | state.heaps[1] & self.or(Flaw::LossyCode, 3, !0)) as u64;
    }

    fn decode(&self, code: &[u64]) -> State {
        state([code[0] as usize >> 16, code[0] as usize & 0xffff])
    }
}

impl Bounded for Flawed {
    fn bounds(&self, state: &State) -> Bounds<i32> {
        Bounds::between(-9, self.or(Flaw::TightBounds, 1, 9 + state.heaps[0] as i32))
    }
}

impl Ordered for Flawed {
    fn candidates(&self, state: &State) -> impl IntoIterator<Item = ((usize, usize), i32)> {
        let kept = self.moves(state).into_iter().filter(|&(_, take)| {
            self.or(Flaw::DropsTheBest, take < 2, self.flaw != Flaw::NoCandidate)
        });
        kept.chain(self.or(Flaw::IllegalCandidate, (state.heaps[0] > 2).then_some((0, 3)), None))
            .map(|mv| (mv, 0))
    }
}

impl Notation for Flawed {
    fn state_name(&self, &State { heaps: [a, b], .. }: &State) -> String {
        format!("{a}{}{b}", self.or(Flaw::Unreadable, "-", ","))
    }

    fn parse_state(&self, text: &str) -> Result<State, String> {
        let (a, b) = text.split_once(',').ok_or("no comma")?;
        Ok(state([a, b].map(|heap| heap.parse().unwrap())))
    }

    fn move_name(&self, _: &State, &(heap, take): &(usize, usize)) -> String {
        format!(
            "{}{}{take}",
            self.or(Flaw::SameMoveNames, "a", ["a", "b"][heap]),
            self.or(Flaw::SpacedMove, " ", "")
        )
    }
}

impl Described for Flawed {
    fn side_to_move(&self, _: &State) -> Option<Side> {
        self.or(Flaw::SameSide, Some(Side::First), None)
    }

    fn scoring(&self, _: &State) -> Scoring {
        let wrong = self.or(Flaw::MovesForTwo, Scoring::Moves, Scoring::Total);
        self.or(Flaw::PointsNeverFall, Scoring::PointsLeft(8), wrong)
    }
}

const PLANTED: [(Flaw, &str, &str); 33] = [
    (Flaw::EqIgnoresTheTurn, "Game", "are equal, but the payoffs"),
    (Flaw::HashSeesMore, "Game", "hashes differ"),
    (Flaw::Random, "Game", "asked twice"),
    (Flaw::Stuck, "Game", "no move and no payoff"),
    (Flaw::LeastPayoff, "Game", "least integer"),
    (Flaw::Panic, "Game", "panics: planted"),
    (Flaw::NotIdempotent, "Symmetric", "that of that"),
    (Flaw::JoinsUnlike, "Symmetric", "different classes"),
    (Flaw::MissesImages, "Symmetric", "different classes"),
    (Flaw::Rises, "Layered", "raises the layer"),
    (Flaw::ShortReach, "Layered", "`reach` is 1"),
    (Flaw::FewLayers, "Layered", "`layers` is"),
    (Flaw::SmallSize, "Indexed", "has the size"),
    (Flaw::SharedIndex, "Indexed", "holds"),
    (Flaw::SmallCanonicalSize, "Indexed", "it is canonical"),
    (Flaw::Unreached, "Indexed", "never reaches"),
    (Flaw::StrayCell, "Indexed", "whose index is 0"),
    (Flaw::FewBits, "Encoded", "more than 17 bits"),
    (Flaw::LossyCode, "Encoded", "decodes to"),
    (Flaw::MissingUnmove, "Unmoves", "takes back"),
    (Flaw::FalseUnmove, "Unmoves", "no such move"),
    (Flaw::WrongUnmoveReward, "Unmoves", "takes back"),
    (Flaw::TightBounds, "Bounded", "at most 1"),
    (Flaw::DropsTheBest, "Ordered", "better than every candidate"),
    (Flaw::NoCandidate, "Ordered", "no candidate"),
    (Flaw::IllegalCandidate, "Ordered", "not legal"),
    (Flaw::Unreadable, "Notation", "no comma"),
    (Flaw::SpacedMove, "Notation", "a move is named"),
    (Flaw::SameMoveNames, "Notation", "both named"),
    (Flaw::SameSide, "Described", "who moves next"),
    (Flaw::PointsNeverFall, "Described", "PointsLeft(8) into PointsLeft(8)"),
    (Flaw::MovesForTwo, "Described", "the number of players"),
    (Flaw::ChangingIdentity, "Identified", "asked twice"),
];

#[test]
fn a_sound_game_passes_and_the_report_says_how_it_was_tried() {
    let report = check(&Flawed::new(Flaw::None, 4)).to_string();
    assert!(report.starts_with(
        "No fault in an exhaustive check of all 25 states.\nFacts listed: Notation, Described, Symmetric, Layered, Indexed, Unmoves, Encoded, Identified, Bounded, Ordered."
    ));
    assert!(
        report.contains(" 25  Unmoves\n")
            && report.contains(" 24  Bounded, against exact values\n")
    );
    let sampled =
        || Check::new().max_states(2000).seed(7).run(&Flawed::new(Flaw::None, 90)).unwrap();
    sampled().assert_ok();
    assert_eq!((sampled().seed, sampled()), (Some(7), sampled()));
}

#[test]
fn every_planted_fault_is_found() {
    for (flaw, fact, words) in PLANTED {
        let report = check(&Flawed::new(flaw, 4));
        assert!(
            report.faults.iter().any(|fault| fault.fact == fact && fault.problem.contains(words)),
            "{flaw:?}: {report}"
        );
    }
}

#[test]
fn a_solve_refuses_every_fact_that_could_change_its_answer() {
    let table = |solution: Solution<Flawed>| {
        Vec::from_iter(
            (0..25).map(|heaps| solution.at(&state([heaps / 5, heaps % 5])).unwrap().value()),
        )
    };
    let is_left_to_check = |fact| ["Game", "Notation", "Described", "Identified"].contains(&fact);
    for (flaw, fact, _) in PLANTED.into_iter().filter(|&(_, fact, _)| !is_left_to_check(fact)) {
        match solve_all(Flawed::new(flaw, 4)) {
            Err(Error::Contract { fact: broken, .. }) => assert_eq!(broken, fact, "{flaw:?}"),
            // An index that does not hold the start goes unused.
            solved => {
                assert!(
                    matches!(
                        flaw,
                        Flaw::FewLayers
                            | Flaw::SharedIndex
                            | Flaw::SmallSize
                            | Flaw::SmallCanonicalSize
                    ),
                    "{flaw:?}"
                );
                assert_eq!(
                    table(solved.unwrap()),
                    table(solve_all(Flawed::new(Flaw::None, 4)).unwrap())
                );
            }
        }
    }
}

#[test]
fn a_sample_finds_faults_at_the_far_end_of_a_large_game() {
    for flaw in
        [Flaw::Stuck, Flaw::Rises, Flaw::TightBounds, Flaw::DropsTheBest, Flaw::EqIgnoresTheTurn]
    {
        let report = Check::new().max_states(4000).run(&Flawed::new(flaw, 90)).unwrap();
        assert!(report.seed.is_some() && !report.is_ok(), "{flaw:?}: {report}");
    }
}

#[test]
fn a_fault_comes_with_the_shortest_lines() {
    let stuck = check(&Flawed::new(Flaw::Stuck, 4)).faults.remove(0);
    assert_eq!(
        (&*stuck.state, stuck.line.to_string()),
        ("0,0", "the start, then a2 a2 b2 b2".into())
    );
    let twins = check(&Flawed::new(Flaw::EqIgnoresTheTurn, 4)).faults.remove(0);
    assert_eq!((twins.line.moves.len(), twins.other_line.unwrap().moves.len()), (5, 4));
}

/// Too deep for any sample to reach an end. The states 0, 7, 14 and so on claim to be worth `claim`.
struct Deep {
    claim: i32,
}

impl Game for Deep {
    type State = u64;
    type Move = u64;
    type Payoff = i32;

    const FACTS: Facts<Self> = Facts::new().bounded();

    fn start(&self) -> u64 {
        0
    }

    fn payoff(&self, &depth: &u64) -> Option<i32> {
        (depth > 1 << 40).then_some(0)
    }

    fn moves(&self, _: &u64) -> impl IntoIterator<Item = u64> {
        [1, 2]
    }

    fn play(&self, depth: &u64, step: &u64) -> Step<Self> {
        Step::to(depth + step)
    }
}

impl Bounded for Deep {
    fn bounds(&self, depth: &u64) -> Bounds<i32> {
        if depth.is_multiple_of(7) {
            Bounds::between(self.claim, self.claim)
        } else {
            Bounds::between(-1, 1)
        }
    }
}

#[test]
fn bounds_are_tried_against_their_children_where_no_value_is_known() {
    let report = |claim| Check::new().max_states(2000).run(&Deep { claim }).unwrap();
    let sound = report(0);
    sound.assert_ok();
    assert_eq!(
        sound.tried[1..],
        [("Bounded, against children", sound.states), ("Bounded, against exact values", 0)]
    );
    assert!(sound.to_string().contains("exact values (not checked)"));
    for claim in [-2, 2] {
        assert_eq!(report(claim).faults[0].fact, "Bounded");
    }
}
