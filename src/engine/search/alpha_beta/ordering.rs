//! The order in which moves are tried, for any game.
//!
//! Source: the fastest-first heuristic of Othello's endgame solvers, with a [`model`](super::model) that is learnt, and a
//! [`lookahead`](super::lookahead) in the transposition table.
//! Cost: counting each move's replies, which is less than making them.
//!
//! A move should come early if it is likely to cause a cutoff, and cheap to search. So it ranks by the logarithm of that
//! probability over that cost. The model gives the first, and the number of replies stands for the second. The search
//! measures how large its subtrees are at each depth, and spends more on the order only where they are large.
//!
//! The model may be worse than the order in which the game lists its moves. So there are randomised trials: now and then,
//! where the two differ, a coin decides which to follow. The model counts for as much as it has saved in those.
//!
//! The constants were fitted to the mean time of random positions of fourteen games.

use super::frame::{Child, Frame, Node, horizon};
use super::model::{Context, Model, exp2, log2, push_bytes};
use crate::game::{Game, Rules};
use crate::value::{Bounds, PayoffKind, Points, WIN};

/// The rank of a move that is twice as good, for each unit of its weights.
pub(super) const UNIT: f32 = 65536.0;
/// Of moves that are otherwise equal the first comes first, since a fixed order leads to more transpositions. The
/// second weight is for an `Ordered` game, whose list is likely to be in a good order.
pub(super) const PER_PLACE: [i64; 2] = [170, 1 << 14];

const REPLIES_WEIGHT: f32 = 1.5;
const PROBABILITY_WEIGHT: f32 = 0.66;
/// It tells moves apart where all are nearly sure to cause a cutoff.
const ODDS_WEIGHT: f32 = 0.19;
const REWARD_WEIGHT: f32 = 0.5;
const EXTRA_TURN_WEIGHT: f32 = 1.4;

/// The model is asked where subtrees have this many states.
const WORTH_MODEL: f32 = 2.7;
/// A game's own order is mostly good, so its ties are broken only where subtrees are large.
const WORTH_TIE_BREAK: f32 = 256.0;
/// One cut node in this many is a trial. They are held only where subtrees are within `TRIAL_RANGE` times the smallest
/// that the model is asked about, since a poor choice costs little there.
const TRIAL_EVERY: u64 = 16;
const TRIAL_RANGE: f32 = 64.0;
/// A changing order loses transpositions, which trials do not see. So the model must save this much, as a binary logarithm.
const LEAST_SAVING: f32 = 0.12;
/// Counting replies costs the square of the moves, so a state with more than this gets no order.
const MAX_MOVES: usize = 1024;
/// A subtree of this size is always a sample for the model, and smaller ones now and then.
const WORTH_SAMPLE: u64 = 16;
/// Threads blend their models after this many samples.
const BLEND_EVERY: u32 = 1 << 11;
const LEVELS: usize = 128;
/// The typical reward is the mean of this many.
const REWARDS: u32 = 1024;

/// What one thread has learnt of the game.
pub(super) struct Ordering {
    /// Tests with a horizon have their own, since they favour other moves.
    tests: [Learnt; 2],
    /// The sum of the sizes of the first rewards, and their number.
    rewards: (f32, u32),
    per_reward: f32,
    bytes: Vec<u8>,
    unblended_samples: u32,
}

struct Learnt {
    /// For the root's player, and for the opponent.
    models: [Model; 2],
    /// Likewise, by the player who chooses.
    trials: [Trials; 2],
    /// For each depth or horizon, and for cut nodes apart: a running mean of the states in a subtree.
    costs: [[f32; 2]; LEVELS],
}

/// Without the model, and with it: a running mean of the logarithm of a subtree's size over the usual size, and its weight.
#[derive(Clone, Copy)]
struct Trials([(f32, f32); 2]);

impl Trials {
    /// The model gets the benefit of the doubt at first.
    const NONE: Self = Self([(0.15, 30.0), (-0.15, 30.0)]);

    fn add(&mut self, uses_model: bool, size: f32) {
        let (mean, weight) = &mut self.0[usize::from(uses_model)];
        *weight = (*weight + 1.0).min(500.0);
        *mean += (log2(size) - *mean) / *weight;
    }

    /// How much the model counts.
    #[inline(always)]
    fn trust(self) -> f32 {
        ((self.0[0].0 - self.0[1].0 - LEAST_SAVING) * 5.0).clamp(0.0, 1.5)
    }
}

/// A random byte for a node, from the count of those before it.
#[inline(always)]
fn lot<P>(frame: &Frame<P>, byte: u32) -> u64 {
    frame.nodes_before.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (56 - 8 * byte) & 255
}

impl Ordering {
    pub fn new(kind: PayoffKind) -> Self {
        let slope = if kind.is_outcome() { 0.0 } else { -0.75 };
        let learnt = |_| Learnt {
            models: [slope; 2].map(Model::new),
            trials: [Trials::NONE; 2],
            costs: [[1e3; 2]; LEVELS],
        };
        Self {
            tests: [0, 1].map(learnt),
            rewards: (0.0, 0),
            per_reward: 1.0,
            bytes: Vec::new(),
            unblended_samples: 0,
        }
    }

    /// Where a node's statistics are: its kind of test, and its level.
    #[inline(always)]
    fn place(kind: PayoffKind, node: Node, threshold: i128) -> (usize, usize) {
        let horizon = horizon(kind, threshold);
        (usize::from(horizon.is_some()), horizon.unwrap_or(node.depth.into()) as usize % LEVELS)
    }

    /// How many states the search of such a node is likely to expand, unless it ends at once.
    #[inline(always)]
    pub fn cost(&self, kind: PayoffKind, node: Node, threshold: i128) -> f32 {
        let (test, level) = Self::place(kind, node, threshold);
        self.tests[test].costs[level][usize::from(node.expects_cutoff)]
    }

    #[inline(always)]
    fn context(&self, kind: PayoffKind, node: Node, threshold: i128, replies: u32) -> Context {
        let points = threshold as i64;
        match horizon(kind, threshold) {
            Some(moves) => {
                Context { replies, depth: moves as u32, threshold: points.signum() as f32 }
            }
            None => {
                Context { replies, depth: node.depth, threshold: points as f32 * self.per_reward }
            }
        }
    }

    /// Adds to the rank of each of the frame's open `children`.
    #[inline(always)]
    pub fn rank<G: Game>(
        &mut self,
        rules: Rules<'_, G>,
        frame: &mut Frame<G::Payoff>,
        children: &mut [Child<G>],
    ) {
        let kind = Rules::<G>::KIND;
        let cost = self.cost(kind, frame.node, frame.threshold);
        if children.len() > MAX_MOVES || (rules.facts().ordered && cost < WORTH_TIE_BREAK) {
            return;
        }
        let least = if rules.facts().ordered { WORTH_TIE_BREAK } else { WORTH_MODEL };
        let trials = &self.tests[Self::place(kind, frame.node, frame.threshold).0].trials;
        let is_trial = frame.node.expects_cutoff
            && cost < TRIAL_RANGE * least
            && lot(frame, 1).is_multiple_of(TRIAL_EVERY);
        let trust =
            if is_trial { 1.0 } else { trials[usize::from(frame.node.is_opponents)].trust() };
        let uses_model = cost >= least && trust > 0.0 && children.len() > 1;
        // The best rank and its place, without the model and with it.
        let mut choices = [(i64::MIN, 0); 2];
        for (place, child) in children.iter_mut().enumerate() {
            let replies = rules.game.moves(&child.state).into_iter().count();
            child.replies = replies as u32;
            if kind.is_outcome() && replies == 0 {
                child.bounds = Bounds::of_scores(-WIN, -WIN);
                child.rank += (1000.0 * UNIT) as i64;
                continue;
            }
            let reward = child.reward.points() as f32;
            if !kind.is_outcome() && self.rewards.1 < REWARDS && reward != 0.0 {
                self.rewards = (self.rewards.0 + reward.abs(), self.rewards.1 + 1);
                self.per_reward = self.rewards.1 as f32 / self.rewards.0;
            }
            let mut rank = -REPLIES_WEIGHT * log2(child.replies as f32 + 1.0);
            if !kind.is_outcome() {
                rank += REWARD_WEIGHT * (reward * self.per_reward).clamp(-100.0, 100.0);
            }
            if child.keeps_turn {
                rank += EXTRA_TURN_WEIGHT;
            }
            child.rank += i64::from((rank * UNIT) as i32);
            if uses_model {
                let (node, threshold) =
                    (frame.node.child(child.keeps_turn, true), frame.threshold_of(child));
                let test = &self.tests[Self::place(kind, node, threshold).0];
                let odds = test.models[usize::from(node.is_opponents)].log_odds(
                    &rules.features(&child.state),
                    self.context(kind, node, threshold, child.replies),
                );
                let odds = if child.keeps_turn { odds } else { -odds };
                let gain = ODDS_WEIGHT * odds - PROBABILITY_WEIGHT * log2(1.0 + exp2(-odds));
                let ranks = [child.rank, child.rank + i64::from((gain * trust * UNIT) as i32)];
                child.rank = ranks[1];
                if is_trial {
                    choices = [0, 1].map(|arm| choices[arm].max((ranks[arm], place)));
                }
            }
        }
        if choices[0].1 != choices[1].1 {
            let uses_model = lot(frame, 2) < 128;
            children[choices[usize::from(uses_model)].1].rank += (50.0 * UNIT) as i64;
            frame.trial = Some(uses_model);
        }
    }

    /// Takes in a state whose search has ended, and has expanded `nodes` states.
    #[inline(always)]
    pub fn learn<G: Game>(
        &mut self,
        rules: Rules<'_, G>,
        frame: &Frame<G::Payoff>,
        child: &Child<G>,
        nodes: u64,
        fails_high: bool,
    ) {
        let (kind, node) = (Rules::<G>::KIND, frame.node);
        let (test, level) = Self::place(kind, node, frame.threshold);
        let (cost, size) = (
            &mut self.tests[test].costs[level][usize::from(node.expects_cutoff)],
            nodes.min(1 << 17) as f32,
        );
        let usual = *cost;
        *cost += (size - usual) / 16.0;
        if let Some(uses_model) = frame.trial.filter(|_| fails_high) {
            self.tests[test].trials[usize::from(node.is_opponents)].add(uses_model, size / usual);
        }
        if child.replies > 0 && nodes.min(WORTH_SAMPLE).pow(2) > lot(frame, 0) {
            // A result that was costly to prove counts for less, so that quick wins come first.
            let doubt = 0.35 * size / (size + usual);
            let context = self.context(kind, node, frame.threshold, child.replies);
            self.unblended_samples = self.unblended_samples.saturating_add(1);
            self.bytes.clear();
            push_bytes(&rules.features(&child.state), &mut self.bytes);
            let model = &mut self.tests[test].models[usize::from(node.is_opponents)];
            model.train(&self.bytes, context, if fails_high { 1.0 - doubt } else { doubt });
        }
    }

    pub fn should_blend(&self) -> bool {
        self.unblended_samples >= BLEND_EVERY
    }

    /// Threads whose orders drift apart would prove the same thing in different ways, so each blends its models with
    /// common ones now and then.
    pub fn blend(&mut self, common: &mut Self, has_horizon: bool) {
        self.unblended_samples = 0;
        let [ours, theirs] = [self, common].map(|all| &mut all.tests[usize::from(has_horizon)]);
        for side in 0..2 {
            ours.models[side].blend(&mut theirs.models[side]);
            for (ours, theirs) in ours.trials[side].0.iter_mut().zip(&mut theirs.trials[side].0) {
                ours.0 = ours.0.midpoint(theirs.0);
                theirs.0 = ours.0;
            }
        }
    }
}
