//! Carrying out a plan: trying its first algorithm, and planning again with what that has learnt.

use std::sync::Arc;

use super::algorithm::Algorithm;
use super::dispatch::{self, Step};
use super::handover::Handover;
use super::report::{Explanation, report};
use super::rules;
use super::situation::{EngineChoice, Shape, Shortage, Situation};
use crate::engine::acyclic::dfs::Budget;
use crate::engine::{AnyJob, Attempt, Built, Halt, grundy};
use crate::error::{Error, Stop};
use crate::game::Game;
use crate::runtime::memory;
use crate::solution::{AnySolution, Report};
use crate::table::AnyTable;

/// Where the whole table does not fit, or a search would be needed, a position that leads to this many states still gets
/// a table of its own.
const FEW_STATES: Budget = Budget { states: 1 << 16, ..Budget::UNLIMITED };

/// The algorithms that have been compiled for a game.
#[derive(Clone, Copy)]
pub struct Planner {
    survey: fn(&AnyJob, Budget) -> Attempt,
    tabulate: fn(&AnyJob, &Step) -> Attempt,
    search: fn(&AnyJob, &Step) -> Attempt,
}

impl Planner {
    pub fn new<G: Game>() -> Self {
        Self { search: dispatch::search::<G>, ..Self::for_tables::<G>() }
    }

    /// It spares compiling the searches, and serves only the engines that use none.
    pub fn for_tables<G: Game>() -> Self {
        let (survey, tabulate) = (dispatch::survey::<G>, dispatch::tabulate::<G>);
        Self { survey, tabulate, search: tabulate }
    }

    pub fn solve(self, job: AnyJob, engine: EngineChoice) -> Result<AnySolution, Error> {
        let (table, report) = self.table(&job, engine)?;
        job.into_solution(table, report)
    }

    pub fn table(
        self,
        job: &AnyJob,
        engine: EngineChoice,
    ) -> Result<(Arc<dyn AnyTable>, Report), Error> {
        let mut situation = Situation::new(job, engine);
        rules::admit(&situation)?;
        let (algorithm, built) = self.run(job, &mut situation)?;
        let method = algorithm.method_of(&built);
        let name = match algorithm {
            _ if engine != EngineChoice::Automatic => engine.name(),
            Algorithm::Expectimax => EngineChoice::Expectimax.name(),
            _ if situation.game.is_single_player => EngineChoice::BestPath.name(),
            Algorithm::Grundy => grundy::NAME,
            Algorithm::AlphaBeta | Algorithm::Sums => EngineChoice::ALPHA_BETA.name(),
            Algorithm::Deepening | Algorithm::DeepeningAlone => EngineChoice::DEEPENING.name(),
            _ if method.solves_cycles => EngineChoice::Retrograde.name(),
            _ => EngineChoice::Minimax.name(),
        };
        let report = report(job, name, method);
        if !algorithm.is_search() {
            return Ok((built.table, report));
        }
        // A later question may meet a cycle, which is then for a table to solve.
        let (job, is_for_moves) =
            (AnyJob { explain: None, ..job.clone() }, matches!(engine, EngineChoice::AlphaBeta(_)));
        let tabulate = move || {
            let mut situation =
                Situation { is_cyclic: true, ..Situation::new(&job, EngineChoice::Tabulating) };
            Ok(self.run(&job, &mut situation)?.1.table)
        };
        Ok((Arc::new(Handover::new(built.table, Box::new(tabulate), is_for_moves)), report))
    }

    fn run(self, job: &AnyJob, situation: &mut Situation) -> Result<(Algorithm, Built), Error> {
        let (mut explanation, mut surveyed, mut refusal) = (Explanation::new(job), None, None);
        // What a search has proven stands, even if a table then meets the limit too.
        let mut proven = None;
        loop {
            let plan = rules::plan(situation);
            let Some(chosen) = plan.iter().position(|(_, verdict)| verdict.is_ok()) else {
                // The first refusal says how much is needed.
                return Err(
                    refusal.unwrap_or_else(|| job.monitor.stopped(Stop::States(FEW_STATES.states)))
                );
            };
            let algorithm = plan[chosen].0;
            let (may_go_on, halt) = if let Some(budget) = rules::survey(algorithm, situation) {
                let survey = (self.survey)(job, budget);
                explanation.survey(&survey);
                let Err(halt) = survey.map(|built| surveyed = Some(built)) else {
                    situation.shape = Some(Shape::Small);
                    continue;
                };
                (situation.learn_from_survey(&halt), halt)
            } else {
                explanation.plan(&plan, chosen);
                let surveyed = surveyed.take().filter(|_| algorithm == Algorithm::SmallOrDeep);
                let halt =
                    match surveyed.map_or_else(|| self.attempt(job, algorithm, situation), Ok) {
                        Ok(built) => return Ok((algorithm, built)),
                        Err(halt) => halt,
                    };
                explanation.gave_up(algorithm, &halt);
                (situation.learn(algorithm, &halt), halt)
            };
            if let Halt::Failed(Error::Stopped { proven: Some(bounds), .. }) = halt {
                proven = Some(bounds);
            }
            match halt {
                Halt::Failed(error) if !may_go_on => {
                    return Err(proven.into_iter().fold(error, Error::proving));
                }
                Halt::Failed(Error::Cycle { .. } | Error::Unsupported { .. }) => {}
                Halt::Failed(error) => {
                    memory::trim();
                    refusal = refusal.or(situation.shortage.map(|_| error));
                }
                Halt::NotApplicable(_) => {}
            }
        }
    }

    fn attempt(self, job: &AnyJob, algorithm: Algorithm, situation: &Situation) -> Attempt {
        job.monitor.expect_disk(0);
        let may_hand_over =
            algorithm == Algorithm::AStar && situation.engine == EngineChoice::Automatic;
        let step = Step {
            algorithm,
            cycles: rules::cycles(algorithm, situation),
            is_cyclic: situation.is_cyclic,
            repetition: rules::repetition(algorithm, situation),
            budget: match situation.shortage.is_some() || algorithm == Algorithm::SmallWithCycles {
                true => FEW_STATES,
                false => Budget::UNLIMITED,
            },
            table_bytes: match (situation.engine, algorithm) {
                (
                    EngineChoice::AlphaBeta(bytes)
                    | EngineChoice::Deepening(bytes)
                    | EngineChoice::AStar(bytes),
                    _,
                ) => bytes,
                (_, Algorithm::AStar | Algorithm::AStarAlone) => u64::MAX,
                _ => EngineChoice::ALPHA_BETA_BYTES,
            },
            max_work: may_hand_over.then(|| work_of_table(job, situation)),
            few_states: Arc::new(move |job| {
                let mut situation = Situation::new(job, EngineChoice::Tabulating);
                situation.shortage = Some(Shortage::TooLarge);
                Ok(self.run(job, &mut situation)?.1.table)
            }),
        };
        (if algorithm.is_search() { self.search } else { self.tabulate })(job, &step)
    }
}

/// About how many moves IDA* makes in the time that a table takes. It is `u64::MAX` unless an index tells that.
fn work_of_table(job: &AnyJob, situation: &Situation) -> u64 {
    let size = situation.layer_size.unwrap_or(0) as u64;
    let work = match (situation.is_indexed, situation.game.facts.layered) {
        (true, true) => size.saturating_mul(situation.layers as u64) / 2,
        (true, false) if size < job.monitor.spare_memory() / 16 => 8 * size,
        _ => u64::MAX,
    };
    work.max(1 << 20)
}
