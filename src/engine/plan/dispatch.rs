//! From an algorithm to its code.
//!
//! The conditions here are constants, so a game compiles only the algorithms that its facts allow.

use super::algorithm::Algorithm;
use crate::engine::acyclic::dense;
use crate::engine::acyclic::dfs::{self, Budget};
use crate::engine::cyclic::in_place;
use crate::engine::search::alpha_beta::{self, Repetition};
use crate::engine::search::heuristic;
use crate::engine::tabulate::hashed;
use crate::engine::tabulate::sorted_table::{self, Numbers};
use crate::engine::{AnyJob, Attempt, Cycles, chance, grundy, partizan};
use crate::game::{Game, Rules};

/// An algorithm, with all that the planner has decided for it.
pub struct Step {
    pub algorithm: Algorithm,
    pub cycles: Cycles,
    /// Whether a cycle has been met, and not just assumed.
    pub is_cyclic: bool,
    pub repetition: Repetition,
    pub budget: Budget,
    /// The most memory for what a search remembers.
    pub table_bytes: u64,
    /// The work after which A* leaves the game to a table.
    pub max_work: Option<u64>,
    pub few_states: heuristic::FewStates,
}

const RULED_OUT: &str = "the rules offer no algorithm that the game's facts rule out";

pub fn survey<G: Game>(job: &AnyJob, budget: Budget) -> Attempt {
    if const { Rules::<G>::CHANCE } {
        unreachable!("{RULED_OUT}")
    } else {
        dfs::survey::<G>(job, budget)
    }
}

pub fn tabulate<G: Game>(job: &AnyJob, step: &Step) -> Attempt {
    if const { Rules::<G>::CHANCE } {
        return chance::solve::<G>(job);
    }
    let (kernels, cycles) = (&job.typed::<G>(), step.cycles);
    match step.algorithm {
        Algorithm::InPlaceRetrograde if const { Rules::<G>::INDEXED && Rules::<G>::REVERSIBLE } => {
            if const { Rules::<G>::OUTCOMES } {
                in_place::retrograde::solve(job, kernels)
            } else {
                in_place::bfs::solve(job, kernels)
            }
        }
        Algorithm::DenseSweep
            if const { Rules::<G>::LAYERED && Rules::<G>::INDEXED && !Rules::<G>::LISTS_NEIGHBOURS } =>
        {
            dense::solve::<G>(job)
        }
        Algorithm::IndexedLayers
        | Algorithm::LayersByDepth
        | Algorithm::SortedLayers
        | Algorithm::SortedRetrograde
        | Algorithm::IndexedRetrograde
            if const { Rules::<G>::INDEXED || Rules::<G>::ENCODED } =>
        {
            let numbers = match step.algorithm {
                Algorithm::IndexedLayers | Algorithm::IndexedRetrograde => Numbers::Index,
                Algorithm::LayersByDepth => Numbers::KeysByDepth,
                _ => Numbers::Keys,
            };
            sorted_table::solve(job, kernels, numbers, cycles, step.is_cyclic)
        }
        Algorithm::HashedInduction | Algorithm::HashedRetrograde | Algorithm::SmallWithCycles => {
            hashed::solve::<G>(job, cycles, step.budget.states)
        }
        Algorithm::SmallOrDeep | Algorithm::IndexedDepthFirst | Algorithm::DepthFirst => {
            dfs::solve::<G>(job, step.budget)
        }
        _ => unreachable!("{RULED_OUT}"),
    }
}

pub fn search<G: Game>(job: &AnyJob, step: &Step) -> Attempt {
    match step.algorithm {
        Algorithm::Grundy if const { Rules::<G>::HEAPS || Rules::<G>::DECOMPOSABLE } => {
            grundy::solve::<G>(job)
        }
        Algorithm::Sums if const { Rules::<G>::PARTIZAN && Rules::<G>::DECOMPOSABLE } => {
            partizan::solve::<G>(job, step.table_bytes)
        }
        // Most games give a constant for their players, so the optimiser drops this from a game for two.
        Algorithm::AStar | Algorithm::AStarAlone
            if const { Rules::<G>::BOUNDED && !Rules::<G>::CHANCE }
                && job.typed::<G>().is_single_player() =>
        {
            heuristic::solve::<G>(job, step.table_bytes, step.max_work, step.few_states.clone())
        }
        Algorithm::AlphaBeta | Algorithm::Deepening | Algorithm::DeepeningAlone
            if const { !Rules::<G>::CHANCE } =>
        {
            alpha_beta::solve::<G>(job, step.table_bytes, step.repetition)
        }
        _ => unreachable!("{RULED_OUT}"),
    }
}
