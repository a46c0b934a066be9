//! A game together with its engines.

use std::sync::Arc;

use crate::check::spot;
use crate::engine::grundy::{self, AnyGrundy};
use crate::engine::{AStar, AlphaBeta, AnyJob, Engine, Settings, Solved, chance, plugin, select};
use crate::error::Error;
use crate::game::{AnyGame, AnyRules, AnyState, Game, Rules, SharedGame};
use crate::runtime::Monitor;
use crate::solution::AnySolution;

#[derive(Clone)]
pub struct NamedEngine {
    pub name: String,
    solve: Arc<dyn Fn(&AnyJob) -> Solved + Send + Sync>,
}

impl NamedEngine {
    pub fn new<G: Game>(engine: impl Engine<G> + Send + Sync + 'static) -> Self {
        Self { name: engine.name().into(), solve: Arc::new(move |job| plugin::run(&engine, job)) }
    }
}

type Exact = fn(&AnyJob) -> Result<Vec<Option<String>>, Error>;
type BuiltIn = (&'static str, fn(&AnyJob) -> Solved);
#[cfg(feature = "cluster")]
type OnCluster = fn(
    &crate::Cluster,
    Arc<dyn AnyGame>,
    Vec<AnyState>,
    Settings,
) -> Result<Option<AnySolution>, Error>;

#[derive(Clone)]
pub struct AnySolver {
    /// It may be replaced by another game of the same type.
    pub game: Arc<dyn AnyGame>,
    /// The user's own come first, so that no later release can take one's name away.
    pub engines: Vec<NamedEngine>,
    automatic: fn(AnyJob) -> Result<AnySolution, Error>,
    exact: Option<Exact>,
    grundy: Option<fn(SharedGame, Arc<Monitor>) -> AnyGrundy>,
    #[cfg(feature = "cluster")]
    on_cluster: OnCluster,
}

fn with_built_in(mut engines: Vec<NamedEngine>, built_in: [BuiltIn; 6]) -> Vec<NamedEngine> {
    engines.extend(
        built_in.map(|(name, solve)| NamedEngine { name: name.into(), solve: Arc::new(solve) }),
    );
    engines
}

impl AnySolver {
    pub fn new<G: Game>(game: Arc<G>, own_engines: Vec<NamedEngine>) -> Self {
        let built_in: [BuiltIn; 6] = [
            (select::MINIMAX, select::minimax::<G>),
            (AlphaBeta::NAME, |job| select::alpha_beta::<G>(job, AlphaBeta::new())),
            (select::RETROGRADE, select::retrograde::<G>),
            (select::PATH, select::best_path::<G>),
            (select::EXPECTIMAX, select::expectimax::<G>),
            (AStar::NAME, |job| select::heuristic_search::<G>(job, AStar::new(), None)),
        ];
        Self {
            game,
            engines: with_built_in(own_engines, built_in),
            automatic: select::automatic::<G>,
            exact: if const { Rules::<G>::CHANCE } {
                Some(chance::exact::of_positions)
            } else {
                None
            },
            grundy: if const { Rules::<G>::OUTCOMES } { Some(AnyGrundy::new::<G>) } else { None },
            #[cfg(feature = "cluster")]
            on_cluster: crate::cluster::solve::<G>,
        }
    }

    pub fn rules(&self) -> AnyRules<'_> {
        AnyRules::new(&*self.game, true)
    }

    /// Without the name of an engine, the choice is automatic.
    pub fn solve(
        &self,
        positions: Vec<AnyState>,
        settings: Settings,
        engine: Option<&str>,
    ) -> Result<AnySolution, Error> {
        let job = AnyJob::new(Arc::clone(&self.game), positions, settings)?;
        let Some(NamedEngine { name, solve }) =
            self.engines.iter().find(|known| Some(&*known.name) == engine)
        else {
            return spot::around(job, &self.automatic);
        };
        spot::around(job, &|job| {
            let table = solve(&job)?;
            job.into_solution(name, table)
        })
    }

    /// The value of each position as a fraction.
    pub fn exact(
        &self,
        positions: Vec<AnyState>,
        settings: Settings,
    ) -> Result<Vec<Option<String>>, Error> {
        let of_positions = self.exact.ok_or_else(|| Error::Invalid {
            problem: "--exact is for a game with chance. The values of this one are always exact"
                .into(),
        })?;
        let settings = Settings { checkpoint: None, ..settings };
        let job = AnyJob::new(Arc::clone(&self.game), positions, settings)?;
        spot::before(&job)?;
        of_positions(&job)
    }

    /// Only process 0 gets a solution.
    #[cfg(feature = "cluster")]
    pub fn solve_on(
        &self,
        cluster: &crate::Cluster,
        settings: Settings,
    ) -> Result<Option<AnySolution>, Error> {
        (self.on_cluster)(cluster, Arc::clone(&self.game), Vec::new(), settings)
    }

    /// The facts are checked from the `positions`, and from the start.
    pub fn grundy(&self, positions: &[AnyState], settings: Settings) -> Result<AnyGrundy, Error> {
        let new = self.grundy.ok_or_else(grundy::needs_outcomes)?;
        let game = SharedGame::new(Arc::clone(&self.game), settings.symmetry);
        let values = new(game, Arc::new(Monitor::new(settings.limits)));
        if !settings.trusts_facts {
            spot::before_grundy(&values, positions)?;
        }
        Ok(values)
    }
}
