//! Random games with chance, and a plain solver that tries every strategy.

use std::sync::Arc;

use perfect_play::{Encoded, Expected, Facts, Game, Indexed, Layered, Players, Step};

use crate::random_game::{ENCODED, INDEXED, LAYERED};

pub const WITHIN_TURN: u8 = 64;
/// States in a layer.
const WIDTH: usize = 9;

/// The kinds of game that must have a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Acyclic,
    FreeCycles,
    /// For a single player.
    PaidCycles,
    /// Every cycle has a roll that may end the game.
    Stopping,
}

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub to: usize,
    pub reward: f64,
    pub odds: f64,
    pub keeps_turn: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub payoff: Option<f64>,
    pub is_chance: bool,
    pub moves: Vec<Arrow>,
}

#[derive(Clone, Debug)]
pub struct Dice {
    pub single: bool,
    pub nodes: Vec<Node>,
}

impl Dice {
    /// The first three of its `len` states are ends.
    pub fn random(seed: u64, len: usize) -> Arc<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        let families = [Family::Acyclic, Family::FreeCycles, Family::PaidCycles, Family::Stopping];
        let family = families[[0, 1, 1, 2, 3][random.usize(..5)]];
        let single = family == Family::PaidCycles || random.bool();
        let mut nodes = vec![Node::default(); len];
        nodes.iter_mut().for_each(|node| node.is_chance = random.bool());
        for (state, node) in nodes.iter_mut().enumerate() {
            if state < 3 {
                *node =
                    Node { payoff: Some(f64::from(random.i8(-4..=4)) / 2.0), ..Node::default() };
                continue;
            }
            let is_chance = node.is_chance;
            let may_return = family != Family::Acyclic && (is_chance || family != Family::Stopping);
            let end = if may_return { len.min(state / WIDTH * WIDTH + WIDTH) } else { state };
            for mv in 0..random.usize(1..=2) + usize::from(is_chance) {
                let ends = family == Family::Stopping && is_chance && mv == 0;
                let reward = match family {
                    Family::FreeCycles => 0,
                    Family::PaidCycles => random.i8(-3..=1).min(0),
                    _ => random.i8(-9..=9),
                };
                let to = random.usize(if ends { 0..3 } else { end.saturating_sub(2 * WIDTH)..end });
                let (odds, keeps_turn) = (random.u8(1..=7).into(), single || random.u8(..3) == 0);
                node.moves.push(Arrow { to, reward: reward.into(), odds, keeps_turn });
            }
        }
        Arc::new(Self { single, nodes })
    }

    /// A move for each state. The time is exponential in the choices.
    pub fn strategies(&self) -> Vec<Vec<usize>> {
        self.nodes.iter().fold(vec![Vec::new()], |all, node| {
            let moves = if node.is_chance { 1 } else { node.moves.len().max(1) };
            all.iter()
                .flat_map(|strategy| (0..moves).map(move |mv| [&strategy[..], &[mv]].concat()))
                .collect()
        })
    }

    /// What the player to move at each state gets by the first strategy, against the second. It is found by squaring
    /// the matrix of the chain, and is hugely negative where they pay for ever.
    fn outcome(&self, strategies: [&[usize]; 2]) -> Vec<f64> {
        let len = 2 * self.nodes.len();
        let (mut totals, mut matrix) = (vec![0.0; len + 1], vec![vec![0.0; len + 1]; len + 1]);
        matrix[len][len] = 1.0;
        for at in 0..len {
            let (node, side) = (&self.nodes[at / 2], at % 2);
            let sign = [1.0, -1.0][side];
            if let Some(payoff) = node.payoff {
                (totals[at], matrix[at][len]) = (sign * payoff, 1.0);
                continue;
            }
            let moves = if node.is_chance {
                &node.moves
            } else {
                &node.moves[strategies[side][at / 2]..][..1]
            };
            for arrow in moves {
                let share = arrow.odds / moves.iter().map(|arrow| arrow.odds).sum::<f64>();
                totals[at] += share * sign * arrow.reward;
                matrix[at][2 * arrow.to + (side ^ usize::from(!arrow.keeps_turn))] += share;
            }
        }
        for _ in 0..24 {
            let (mut sums, mut square) = (totals.clone(), vec![vec![0.0; len + 1]; len + 1]);
            for (from, row) in matrix.iter().enumerate() {
                for (via, &share) in row.iter().enumerate().filter(|(_, share)| **share > 1e-30) {
                    sums[from] += share * totals[via];
                    square[from]
                        .iter_mut()
                        .zip(&matrix[via])
                        .for_each(|(sum, onward)| *sum += share * onward);
                }
            }
            (totals, matrix) = (sums, square);
        }
        totals[..len].iter().copied().step_by(2).collect()
    }

    /// What a strategy is sure of, at each state.
    pub fn guarantee(&self, strategy: &[usize]) -> Vec<f64> {
        let replies = if self.single { vec![strategy.to_vec()] } else { self.strategies() };
        let outcomes = replies.iter().map(|reply| self.outcome([strategy, reply]));
        outcomes.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.min(b)).collect()).unwrap()
    }

    /// `None` where a single player has no value.
    pub fn values(&self) -> Vec<Option<f64>> {
        let guarantees = self.strategies().into_iter().map(|strategy| self.guarantee(&strategy));
        let best =
            guarantees.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a.max(b)).collect()).unwrap();
        best.into_iter().map(|value| (value > -1e3).then_some(value)).collect()
    }
}

pub struct RandomDice<const STATED: u8>(pub Arc<Dice>);

impl<const STATED: u8> RandomDice<STATED> {
    /// No cycle consists of such states alone.
    fn is_within_turn(&self, &state: &usize) -> bool {
        STATED & WITHIN_TURN != 0
            && state % 3 > 0
            && self.0.nodes[state].moves.iter().all(|arrow| arrow.to < state)
    }
}

impl<const STATED: u8> Game for RandomDice<STATED> {
    type State = usize;
    type Move = usize;
    type Payoff = Expected;

    const FACTS: Facts<Self> = {
        let facts = Facts::new().identified(|_: &Self, f| write!(f, "random dice"));
        let facts = if STATED & LAYERED != 0 { facts.layered() } else { facts };
        let facts = if STATED & INDEXED != 0 { facts.indexed() } else { facts };
        let facts = if STATED & ENCODED != 0 { facts.encoded() } else { facts };
        if STATED & WITHIN_TURN != 0 { facts.within_turn(Self::is_within_turn) } else { facts }
    };

    fn start(&self) -> usize {
        self.0.nodes.len() - 1
    }

    fn roots(&self) -> impl IntoIterator<Item = usize> {
        0..self.0.nodes.len()
    }

    fn players(&self) -> Players {
        if self.0.single { Players::One } else { Players::Two }
    }

    fn payoff(&self, &state: &usize) -> Option<Expected> {
        self.0.nodes[state].payoff.map(Expected::new)
    }

    fn is_chance(&self, &state: &usize) -> bool {
        self.0.nodes[state].is_chance
    }

    fn odds(&self, &state: &usize, &mv: &usize) -> f64 {
        self.0.nodes[state].moves[mv].odds
    }

    fn moves(&self, &state: &usize) -> impl IntoIterator<Item = usize> {
        0..self.0.nodes[state].moves.len()
    }

    fn play(&self, &state: &usize, &mv: &usize) -> Step<Self> {
        let arrow = self.0.nodes[state].moves[mv];
        Step::to(arrow.to)
            .scoring(arrow.reward.into())
            .keeping_turn(arrow.keeps_turn && !self.0.single)
    }
}

impl<const STATED: u8> Layered for RandomDice<STATED> {
    fn layer(&self, state: &usize) -> usize {
        state / WIDTH
    }

    fn reach(&self) -> usize {
        self.0.nodes.len()
    }
}

impl<const STATED: u8> Indexed for RandomDice<STATED> {
    fn size(&self, _: usize) -> usize {
        if STATED & LAYERED != 0 { WIDTH } else { self.0.nodes.len() }
    }

    fn index(&self, state: &usize) -> usize {
        state % self.size(0)
    }

    fn state(&self, layer: usize, index: usize) -> Option<usize> {
        Some(layer * WIDTH + index)
            .filter(|state| *state < self.0.nodes.len() && !self.is_within_turn(state))
    }
}

impl<const STATED: u8> Encoded for RandomDice<STATED> {
    fn bits(&self) -> u32 {
        16
    }

    fn encode(&self, &state: &usize, code: &mut [u64]) {
        code[0] = state as u64;
    }

    fn decode(&self, code: &[u64]) -> usize {
        code[0] as usize
    }
}
