//! All that a plan depends on: the facts, the question, the limits, and what has been learnt of the game.

use super::algorithm::Algorithm;
use crate::checkpoint::Work;
use crate::engine::acyclic::dfs::Budget;
use crate::engine::partizan::Splitting;
use crate::engine::{AnyJob, Halt, Need, Unsuited};
use crate::error::{Error, Stop};
use crate::game::GameInfo;

/// The engine that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineChoice {
    Automatic,
    /// The automatic choice among the algorithms that build a table.
    Tabulating,
    Minimax,
    Retrograde,
    BestPath,
    Expectimax,
    /// With the most bytes for its transposition table.
    AlphaBeta(u64),
    /// Likewise.
    Deepening(u64),
    /// With the most bytes for its stored states.
    AStar(u64),
}

impl EngineChoice {
    pub const ALPHA_BETA_BYTES: u64 = 1 << 31;
    pub const ALPHA_BETA: Self = Self::AlphaBeta(Self::ALPHA_BETA_BYTES);
    pub const DEEPENING: Self = Self::Deepening(Self::ALPHA_BETA_BYTES);
    pub const A_STAR: Self = Self::AStar(u64::MAX);
    pub const NAMED: [Self; 7] = [
        Self::Minimax,
        Self::ALPHA_BETA,
        Self::DEEPENING,
        Self::Retrograde,
        Self::BestPath,
        Self::Expectimax,
        Self::A_STAR,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Automatic | Self::Tabulating => "auto",
            Self::Minimax => "minimax",
            Self::Retrograde => "retrograde",
            Self::BestPath => "path",
            Self::Expectimax => "expectimax",
            Self::AlphaBeta(_) => "alpha-beta",
            Self::Deepening(_) => "iterative-deepening",
            Self::AStar(_) => "a-star",
        }
    }
}

/// The survey solves a small game, and in most games with cycles it meets one.
pub const SURVEY_FOR_TABLE: Budget = Budget { moves: 1 << 18, ..Budget::UNLIMITED };
/// It takes about a millisecond, which a search hardly notices, and it solves a small game.
pub const SURVEY_FOR_ALPHA_BETA: Budget = Budget { states: 1 << 13, moves: 1 << 17, depth: 96 };
/// A long game is often narrow. Memoizing is then quicker than alpha-beta, which would search it again for each threshold.
pub const SURVEY_OF_LONG_GAME: Budget = Budget { states: 1 << 20, moves: 1 << 22, depth: 512 };
pub const SURVEY_FOR_A_STAR: Budget = Budget { moves: 1 << 14, ..Budget::UNLIMITED };

/// What the survey, a depth-first search within a budget, has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It has solved the game.
    Small,
    /// It has reached the depth of [`SURVEY_FOR_ALPHA_BETA`], so a longer survey is due.
    Long,
    Deep,
    Cyclic,
    Large,
}

/// What is left to try once a table has not fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// It was refused beforehand, so the position may still lead to only a few states.
    TooLarge,
    RanOut,
}

#[derive(Clone)]
pub struct Situation {
    pub engine: EngineChoice,
    pub game: GameInfo,
    pub need: Need,
    pub outcome_only: bool,
    pub splitting: Splitting,
    /// Whether the game has an index that holds the positions.
    pub is_indexed: bool,
    /// How many layers the question involves.
    pub layers: usize,
    /// The size of the index in the first position's layer, if that holds the positions.
    pub layer_size: Option<usize>,
    pub has_checkpoint: bool,
    /// Whether what does not fit in memory can go to disk.
    pub streams: bool,
    pub begun: Option<Work>,
    /// `None` until the survey is made.
    pub shape: Option<Shape>,
    /// Whether the table must allow for cycles: one has been met, a search has handed over, or a player must end the game.
    pub is_cyclic: bool,
    pub shortage: Option<Shortage>,
    /// Whether a dense sweep had too little memory.
    pub sweep_ran_out: bool,
    pub given_up: Vec<Algorithm>,
}

impl Situation {
    pub fn new(job: &AnyJob, engine: EngineChoice) -> Self {
        Self {
            engine,
            game: job.rules().info,
            need: job.need,
            outcome_only: job.outcome_only,
            splitting: Splitting::of(job),
            is_indexed: job.is_indexed(),
            layers: job.layers(),
            layer_size: job
                .is_indexed()
                .then(|| job.rules().size(job.rules().layer(&job.positions[0]))),
            has_checkpoint: job.has_checkpoint(),
            streams: job.monitor.streams(),
            begun: job.begun(),
            shape: None,
            is_cyclic: job.rules().info.must_end.is_some(),
            shortage: None,
            sweep_ran_out: false,
            given_up: Vec::new(),
        }
    }

    pub fn has_outcomes(&self) -> bool {
        self.game.kind.is_outcome()
    }

    /// Whether the question is about all states of an index, and no others.
    pub fn fills_index(&self) -> bool {
        self.need == Need::Table && self.is_indexed
    }

    /// Notes how an algorithm ended. Tells whether another may still answer.
    pub fn learn(&mut self, algorithm: Algorithm, halt: &Halt) -> bool {
        self.given_up.push(algorithm);
        let is_automatic = self.engine == EngineChoice::Automatic;
        match (algorithm, halt) {
            (_, Halt::NotApplicable(_)) => true,
            (_, Halt::Failed(Error::Cycle { .. })) => {
                self.is_cyclic = true;
                !matches!(self.engine, EngineChoice::Minimax | EngineChoice::AlphaBeta(_))
            }
            (
                Algorithm::SmallWithCycles | Algorithm::Deepening | Algorithm::DeepeningAlone,
                Halt::Failed(Error::Stopped { reason: Stop::States(_) | Stop::Memory(_), .. }),
            ) => is_automatic,
            // A search that ran out of memory has proven bounds to tell, and no successor needs less.
            (
                Algorithm::AStar | Algorithm::AStarAlone | Algorithm::AlphaBeta | Algorithm::Sums,
                _,
            ) => false,
            // The next stores no moves, or forgets. An index may be mostly holes.
            (
                Algorithm::HashedInduction | Algorithm::SmallOrDeep,
                Halt::Failed(Error::Stopped { reason: Stop::Memory(_), .. }),
            ) => algorithm == Algorithm::HashedInduction || self.shape == Some(Shape::Deep),
            // It may have counted a state at several depths.
            (
                Algorithm::LayersByDepth,
                Halt::Failed(Error::Stopped { reason: Stop::States(_), .. }),
            ) => true,
            (Algorithm::IndexedRetrograde, Halt::Failed(Error::TooLarge { .. })) => true,
            // A sweep holds the layers within reach at a word a state, and indexed layers hold none.
            (
                Algorithm::DenseSweep,
                Halt::Failed(
                    Error::TooLarge { reason: Stop::Memory(_), .. }
                    | Error::Stopped { reason: Stop::Memory(_), .. },
                ),
            ) if self.streams && self.need == Need::Table => {
                self.sweep_ran_out = true;
                true
            }
            // They solve no rewards beside cycles.
            (
                Algorithm::IndexedRetrograde | Algorithm::SortedRetrograde,
                Halt::Failed(Error::Unsupported { .. }),
            ) => true,
            (_, Halt::Failed(Error::TooLarge { .. })) => {
                self.shortage.get_or_insert(Shortage::TooLarge);
                is_automatic
            }
            (_, Halt::Failed(Error::Stopped { reason: Stop::Memory(_), .. })) => {
                self.shortage.get_or_insert(Shortage::RanOut);
                is_automatic
            }
            (_, Halt::Failed(Error::Stopped { reason: Stop::States(_), .. })) => {
                self.shortage.is_some()
            }
            _ => false,
        }
    }

    /// Notes how the survey ended, unless it solved the game. Tells whether an algorithm may still answer.
    pub fn learn_from_survey(&mut self, halt: &Halt) -> bool {
        self.shape = Some(match halt {
            Halt::NotApplicable(Unsuited::Deep) if self.shape.is_none() => Shape::Long,
            Halt::NotApplicable(Unsuited::Deep) => Shape::Deep,
            Halt::Failed(Error::Cycle { .. }) => Shape::Cyclic,
            Halt::NotApplicable(_)
            | Halt::Failed(Error::Stopped { reason: Stop::Memory(_) | Stop::States(_), .. }) => {
                Shape::Large
            }
            Halt::Failed(_) => return false,
        });
        self.is_cyclic |= self.shape == Some(Shape::Cyclic);
        !(self.is_cyclic && self.engine == EngineChoice::Minimax)
    }
}
