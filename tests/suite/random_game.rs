//! Random games of which every fact is true, each stating any chosen few.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use perfect_play::{
    Bounded, Bounds, Encoded, Facts, Game, Indexed, Layered, Neighbour, Neighbours, Ordered,
    Outcome, Payoff, Players, Step, Symmetric, Unmoves,
};
use proptest::test_runner::{Config, RngSeed};

use crate::reference::{self, Answers};

pub const LAYERED: u8 = 1;
pub const INDEXED: u8 = 2;
pub const SYMMETRIC: u8 = 4;
pub const UNMOVES: u8 = 8;
pub const ENCODED: u8 = 16;
/// Bounded and ordered.
pub const GUIDED: u8 = 32;
pub const NEIGHBOURS: u8 = 64;

/// The same cases on every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A payoff that can be made from, and read as, a small number.
pub trait Number: Payoff {
    const OUTCOMES: bool;
    fn of(number: i64) -> Self;
    fn reward(number: i64) -> Self::Reward;
    fn number(self) -> i64;
    /// True bounds, the looser the greater `slack` is.
    fn bounds(value: i64, distance: Option<u64>, slack: i64) -> Bounds<Self>;
}

impl Number for Outcome {
    const OUTCOMES: bool = true;

    fn of(number: i64) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(number.signum() + 1) as usize]
    }

    fn reward(_: i64) {}

    fn number(self) -> i64 {
        self as i64 - 1
    }

    fn bounds(value: i64, distance: Option<u64>, slack: i64) -> Bounds<Self> {
        let moves = distance.unwrap_or(7) as u32;
        match (slack, value) {
            (0, 1) => Bounds::win_in(moves),
            (0, -1) => Bounds::loss_in(moves),
            (1, _) => Bounds::between(Self::of(value), Self::of(value)),
            (2, _) => Bounds::between(Self::of(value - 1), Self::of(value + 1)),
            _ => Bounds::ANY.no_win_before(moves).no_loss_before(moves),
        }
    }
}

impl Number for i32 {
    const OUTCOMES: bool = false;

    fn of(number: i64) -> Self {
        number as Self
    }

    fn reward(number: i64) -> Self {
        number as Self
    }

    fn number(self) -> i64 {
        self.into()
    }

    fn bounds(value: i64, _: Option<u64>, slack: i64) -> Bounds<Self> {
        Bounds::between(Self::of(value - slack), Self::of(value + slack * slack))
    }
}

/// What a random game may have.
#[derive(Clone, Debug)]
pub struct Kind {
    pub single: bool,
    pub cycles: bool,
    pub payoffs: std::ops::RangeInclusive<i64>,
    pub rewards: std::ops::RangeInclusive<i64>,
    /// Whether a state may have neither a move nor a payoff.
    pub stuck: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    pub reward: i64,
    pub keeps_turn: bool,
}

/// A graph joined to its mirror image. State `2n` mirrors `2n + 1`, unless that is a hole.
#[derive(Debug)]
pub struct Board {
    pub kind: Kind,
    pub moves: Vec<Vec<Edge>>,
    pub payoffs: Vec<Option<i64>>,
    pub holes: Vec<bool>,
    /// The first state of each layer, and then the total.
    starts: Vec<usize>,
    reach: usize,
    bits: u32,
    answers: OnceLock<Answers>,
    /// For each state, the moves into it: where from, and which.
    predecessors: Vec<Vec<(usize, usize)>>,
    pub on_moves: OnceLock<Hook>,
}

/// Called whenever the rules are asked for moves or unmoves.
pub struct Hook(pub Box<dyn Fn() + Send + Sync>);

impl std::fmt::Debug for Hook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Hook")
    }
}

impl Board {
    pub fn random(seed: u64, kind: Kind) -> Arc<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        // Wide layers and narrow ones go through different loops.
        let (layers, widest) =
            if random.bool() { (random.usize(1..12), 3) } else { (random.usize(1..5), 40) };
        let mut starts = vec![0];
        for layer in 0..layers {
            starts.push(starts[layer] + 2 * random.usize(1..=widest));
        }
        let (total, reach) = (starts[layers], random.usize(1..=3));
        let (with_holes, within_layers) = (random.bool(), kind.cycles || random.bool());
        let forward_moves = random.u8(..4) == 0;
        let holes: Vec<_> =
            (0..total).map(|state| with_holes && state % 2 == 1 && random.u8(..4) == 0).collect();
        let mirror = |state: usize| if holes[state | 1] { state & !1 } else { state ^ 1 };
        let (mut moves, mut payoffs) = (vec![Vec::new(); total], vec![None; total]);
        for layer in 0..layers {
            for state in (starts[layer]..starts[layer + 1]).step_by(2) {
                let lower = starts[layer.saturating_sub(reach)]..starts[layer];
                let beside = match (within_layers, kind.cycles, forward_moves) {
                    (false, ..) => 0..0,
                    (_, true, _) => starts[layer]..starts[layer + 1],
                    (_, _, true) => state + 2..starts[layer + 1],
                    _ => starts[layer]..state,
                };
                let ends = (0..lower.start).filter(|&end| payoffs[end].is_some());
                let targets: Vec<_> =
                    ends.chain(lower).chain(beside).filter(|&to| !holes[to]).collect();
                if targets.is_empty() || random.u8(..6) == 0 {
                    let payoff = (!kind.stuck || random.u8(..4) > 0)
                        .then(|| random.i64(kind.payoffs.clone()));
                    (payoffs[state], payoffs[state + 1]) = (payoff, payoff);
                    continue;
                }
                for _ in 0..random.usize(1..=3) {
                    let to = targets[random.usize(..targets.len())];
                    let keeps_turn = kind.single || random.u8(..5) == 0;
                    let edge = Edge { to, reward: random.i64(kind.rewards.clone()), keeps_turn };
                    moves[state].push(edge);
                    moves[mirror(state)].insert(0, Edge { to: mirror(to), ..edge });
                }
            }
        }
        let bits = [10, 30, 64, 130][random.usize(..4)];
        Arc::new(Self { holes, reach, ..Self::new(kind, moves, payoffs, starts, bits) })
    }

    /// `starts` holds the first state of each layer, and then the total.
    pub fn new(
        kind: Kind,
        moves: Vec<Vec<Edge>>,
        payoffs: Vec<Option<i64>>,
        starts: Vec<usize>,
        bits: u32,
    ) -> Self {
        let mut predecessors = vec![Vec::new(); moves.len()];
        for (from, edges) in moves.iter().enumerate() {
            edges.iter().enumerate().for_each(|(mv, edge)| predecessors[edge.to].push((from, mv)));
        }
        let (holes, answers) = (vec![false; moves.len()], OnceLock::new());
        Self {
            kind,
            moves,
            payoffs,
            holes,
            starts,
            reach: 1,
            bits,
            answers,
            predecessors,
            on_moves: OnceLock::new(),
        }
    }

    /// The same game, but for the turn, which every move within a layer now passes.
    pub fn alternating(self: Arc<Self>) -> Arc<Self> {
        let mut board = Arc::into_inner(self).unwrap();
        let layer = |state| board.starts.partition_point(|&start| start <= state);
        for (from, edges) in board.moves.iter_mut().enumerate() {
            edges.iter_mut().for_each(|edge| edge.keeps_turn &= layer(edge.to) != layer(from));
        }
        Arc::new(board)
    }

    pub fn states(&self) -> impl Iterator<Item = usize> {
        (0..self.holes.len()).filter(|&state| !self.holes[state])
    }

    /// Where the high part of a state lies in a code.
    fn shift(&self) -> u32 {
        self.bits.min(64) - if self.moves.len() > 1024 { 16 } else { 8 }
    }
}

pub struct RandomGame<P, const STATED: u8>(pub Arc<Board>, PhantomData<P>);

impl<P, const STATED: u8> RandomGame<P, STATED> {
    pub fn new(board: &Arc<Board>) -> Self {
        Self(Arc::clone(board), PhantomData)
    }

    /// Of a game that has them.
    pub fn answers(&self) -> &Answers
    where
        P: Number,
    {
        self.0.answers.get_or_init(|| match P::OUTCOMES {
            true => reference::outcomes(&self.0),
            false => reference::scores(&self.0).unwrap(),
        })
    }

    /// Without layers, the index is that of the one layer 0.
    fn span(&self, layer: usize) -> std::ops::Range<usize> {
        if STATED & LAYERED == 0 {
            0..self.0.holes.len()
        } else {
            self.0.starts[layer]..self.0.starts[layer + 1]
        }
    }
}

impl<P: Number, const STATED: u8> Game for RandomGame<P, STATED> {
    type State = usize;
    type Move = usize;
    type Payoff = P;

    const FACTS: Facts<Self> = {
        let facts = Facts::new()
            .identified(|game: &Self, f| write!(f, "a random game: {:?}", game.0.moves));
        let facts = if STATED & LAYERED != 0 { facts.layered() } else { facts };
        let facts = if STATED & INDEXED != 0 { facts.indexed() } else { facts };
        let facts = if STATED & UNMOVES != 0 { facts.unmoves() } else { facts };
        let facts = if STATED & NEIGHBOURS != 0 { facts.neighbours() } else { facts };
        let facts = if STATED & ENCODED != 0 { facts.encoded() } else { facts };
        let facts = if STATED & GUIDED != 0 { facts.bounded().ordered() } else { facts };
        if STATED & SYMMETRIC != 0 { facts.symmetric() } else { facts }
    };

    fn start(&self) -> usize {
        self.0.states().last().unwrap()
    }

    fn payoff(&self, &state: &usize) -> Option<P> {
        self.0.payoffs[state].map(P::of)
    }

    fn moves(&self, &state: &usize) -> impl IntoIterator<Item = usize> {
        assert!(self.0.payoffs[state].is_none(), "asked for the moves of a finished game");
        self.0.on_moves.get().inspect(|hook| hook.0());
        0..self.0.moves[state].len()
    }

    fn play(&self, &state: &usize, &mv: &usize) -> Step<Self> {
        let edge = self.0.moves[state][mv];
        Step::to(edge.to)
            .scoring(P::reward(edge.reward))
            .keeping_turn(edge.keeps_turn && !self.0.kind.single)
    }

    fn players(&self) -> Players {
        if self.0.kind.single { Players::One } else { Players::Two }
    }

    fn roots(&self) -> impl IntoIterator<Item = usize> {
        self.0.states()
    }
}

impl<P: Number, const STATED: u8> Symmetric for RandomGame<P, STATED> {
    fn canonical(&self, state: &usize) -> usize {
        state & !1
    }
}

impl<P: Number, const STATED: u8> Layered for RandomGame<P, STATED> {
    fn layer(&self, &state: &usize) -> usize {
        self.0.starts.partition_point(|&start| start <= state) - 1
    }

    fn reach(&self) -> usize {
        self.0.reach
    }
}

impl<P: Number, const STATED: u8> Indexed for RandomGame<P, STATED> {
    fn size(&self, layer: usize) -> usize {
        self.span(layer).len()
    }

    fn index(&self, state: &usize) -> usize {
        state - self.span(self.layer(state)).start
    }

    fn state(&self, layer: usize, index: usize) -> Option<usize> {
        self.span(layer).nth(index).filter(|&state| !self.0.holes[state])
    }
}

/// With repeats, and with finished states that engines must pass over.
impl<P: Number, const STATED: u8> Unmoves for RandomGame<P, STATED> {
    fn unmoves(&self, &state: &usize) -> impl IntoIterator<Item = Step<Self>> {
        self.0.on_moves.get().inspect(|hook| hook.0());
        let real = self.0.predecessors[state].iter().flat_map(move |&(from, mv)| {
            let mut step = self.play(&from, &mv);
            step.state = from;
            std::iter::repeat_n(step, 1 + from % 2)
        });
        let finished =
            self.0.states().take(if self.0.moves.len() > 1024 { 10 } else { 1024 }).filter(
                move |&end| P::OUTCOMES && self.0.payoffs[end].is_some() && end % 5 == state % 5,
            );
        real.chain(finished.map(Step::to))
    }
}

impl<P: Number, const STATED: u8> RandomGame<P, STATED> {
    /// Lists canonical states of the layer by index, each with its mirror image if that is a hole.
    fn list(
        &self,
        state: usize,
        mut others: impl Iterator<Item = usize>,
        mut visit: impl FnMut(Neighbour<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        others.try_for_each(|other| {
            match other % 2 == 0 && self.layer(&other) == self.layer(&state) {
                true => {
                    let (index, hole) = (self.index(&other), u64::from(self.0.holes[other + 1]));
                    visit(Neighbour::Indices {
                        first: index - index % 32,
                        stride: 1,
                        bits: (1 | hole << 1) << (index % 32),
                    })
                }
                false => visit(Neighbour::State(other)),
            }
        })
    }
}

impl<P: Number, const STATED: u8> Neighbours for RandomGame<P, STATED> {
    fn exits(&self, state: &usize) -> impl IntoIterator<Item = usize> {
        let leaves = |mv: &usize| self.layer(&self.play(state, mv).state) < self.layer(state);
        self.moves(state).into_iter().filter(move |mv| leaves(mv) || mv % 3 == 2)
    }

    fn children(
        &self,
        &state: &usize,
        _: usize,
        visit: impl FnMut(Neighbour<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.list(state, self.0.moves[state].iter().map(|edge| edge.to), visit)
    }

    fn parents(
        &self,
        state: &usize,
        _: usize,
        visit: impl FnMut(Neighbour<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.list(*state, self.unmoves(state).into_iter().map(|step| step.state), visit)
    }
}

/// In a code of several words, the first and the last each hold a part.
impl<P: Number, const STATED: u8> Encoded for RandomGame<P, STATED> {
    fn bits(&self) -> u32 {
        self.0.bits
    }

    fn encode(&self, &state: &usize, code: &mut [u64]) {
        code[0] = (state as u64 / 4) << self.0.shift();
        code[code.len() - 1] |= state as u64 % 4;
    }

    fn decode(&self, code: &[u64]) -> usize {
        (4 * (code[0] >> self.0.shift()) + code[code.len() - 1] % 4) as usize
    }
}

impl<P: Number, const STATED: u8> Bounded for RandomGame<P, STATED> {
    fn bounds(&self, &state: &usize) -> Bounds<P> {
        let (value, distance) = self.answers()[state];
        value.map_or(Bounds::ANY, |value| P::bounds(value, distance, state as i64 / 2 % 5))
    }
}

/// Leaves out some of the moves that are worse, and gives the others no sensible order.
impl<P: Number, const STATED: u8> Ordered for RandomGame<P, STATED> {
    fn candidates(&self, &state: &usize) -> impl IntoIterator<Item = (usize, i32)> {
        self.0.moves[state].iter().enumerate().filter_map(move |(mv, &edge)| {
            let move_value =
                self.answers()[edge.to].0.map(|child| edge.reward + reference::seen(edge, child));
            (move_value == self.answers()[state].0 || mv % 2 == 0)
                .then_some((mv, (edge.to % 3) as i32 - 1))
        })
    }
}
