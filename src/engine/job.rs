//! A request, as an algorithm sees it.

use std::ops::Range;
use std::sync::Arc;

use super::halt::Solved;
use super::settings::{Need, Settings, Tolerance};
use crate::checkpoint::{Checkpoint, Snapshot};
use crate::error::Error;
use crate::game::{AnyGame, AnyRules, AnyState, Game, Rules, SharedGame};
use crate::runtime::{Monitor, Workers};
use crate::solution::AnySolution;
use crate::table::{AnyTable, Numbering};
use crate::value::{Entry, Interval};

/// Where pattern databases are kept between runs.
pub trait DatabaseStore: Send + Sync {
    /// The saved table of the job's game, or else the one that `solve` gives, which is then saved.
    fn load_or_solve(&self, job: &AnyJob, solve: fn(&AnyJob) -> Solved) -> Solved;
}

/// A clone shares the limits and the count of states, so a lazy table may keep one.
#[derive(Clone)]
pub struct AnyJob {
    pub game: SharedGame,
    /// At least one.
    pub positions: Arc<[AnyState]>,
    pub need: Need,
    pub outcome_only: bool,
    pub trusts_facts: bool,
    pub move_cache: Option<u64>,
    pub tolerance: Tolerance,
    pub monitor: Arc<Monitor>,
    pub workers: Arc<Workers>,
    pub databases: Option<Arc<dyn DatabaseStore>>,
    checkpoint: Option<Arc<Checkpoint>>,
}

impl AnyJob {
    /// With no positions, the job is about the start.
    pub fn new(
        game: Arc<dyn AnyGame>,
        mut positions: Vec<AnyState>,
        settings: Settings,
    ) -> Result<Self, Error> {
        if !(settings.tolerance.width > 0.0 && settings.tolerance.width <= 1.0) {
            let problem = format!(
                "the tolerance is {}, and must be above 0 and at most 1",
                settings.tolerance.width
            );
            return Err(Error::Invalid { problem });
        } else if positions.is_empty() {
            positions.push(game.start());
        }
        let game = SharedGame::new(game, settings.symmetry);
        let checkpoint = settings
            .checkpoint
            .map(|folder| Checkpoint::open(&folder, game.rules()))
            .transpose()?;
        let job = Self {
            game,
            positions: positions.into(),
            need: if checkpoint.is_some() { Need::Table } else { settings.need },
            checkpoint: checkpoint.map(Arc::new),
            databases: settings.databases,
            outcome_only: settings.outcome_only,
            trusts_facts: settings.trusts_facts,
            move_cache: settings.move_cache,
            tolerance: settings.tolerance,
            monitor: Arc::new(Monitor::new(settings.limits)),
            workers: Arc::new(Workers::new(settings.threads)),
        };
        job.monitor.poll()?;
        Ok(job)
    }

    /// More work on the position of a solution, within its limits.
    pub fn after(solution: &AnySolution) -> Self {
        Self {
            game: solution.game.clone(),
            positions: [solution.state.clone()].into(),
            need: Need::Value,
            outcome_only: false,
            trusts_facts: true,
            move_cache: None,
            tolerance: Tolerance::DEFAULT,
            monitor: Arc::clone(&solution.monitor),
            workers: Arc::clone(&solution.workers),
            databases: None,
            checkpoint: None,
        }
    }

    pub fn into_solution(
        self,
        engine: &str,
        table: Arc<dyn AnyTable>,
    ) -> Result<AnySolution, Error> {
        let Self { game, positions, need, monitor, workers, .. } = self.clone();
        let (engine, is_whole, state) = (engine.into(), need == Need::Table, positions[0].clone());
        let solution = AnySolution {
            game,
            table,
            engine,
            is_whole,
            monitor,
            workers,
            state,
            entry: Entry::NO_PATH,
            progress: Default::default(),
        };
        for state in positions.iter().filter(|_| self.rules().has_chance()) {
            // A table from a file may have been solved to a wider tolerance.
            let value = Interval::of_entry(solution.entry_at(state)?);
            if value.relative_width(self.tolerance.unit()) > self.tolerance.width {
                return Err(self.imprecise(state, value));
            }
        }
        Ok(AnySolution { entry: solution.entry_at(&solution.state)?, ..solution })
    }

    pub fn imprecise(&self, state: &AnyState, value: Interval) -> Error {
        let value = value.expected().unwrap_or_default().with_decimals(self.tolerance.decimals);
        Error::Imprecise {
            state: self.rules().state_name(state),
            value,
            tolerance: self.tolerance.width,
        }
    }

    #[inline]
    pub fn rules(&self) -> AnyRules<'_> {
        self.game.rules()
    }

    pub fn typed<G: Game>(&self) -> Rules<'_, G> {
        self.game.typed()
    }

    /// The canonical states to solve from: the game's start and roots if the whole table is needed, and
    /// then the positions. They may repeat.
    pub fn roots<G: Game>(&self) -> impl Iterator<Item = G::State> {
        let (rules, is_whole) = (self.typed::<G>(), self.need == Need::Table);
        let (mut start, mut others, mut positions) =
            (is_whole, is_whole.then(|| rules.other_roots()), self.positions.iter());
        std::iter::from_fn(move || {
            let root = if std::mem::take(&mut start) {
                Game::start(rules.game)
            } else if let Some(root) = others.as_mut().and_then(Iterator::next) {
                root
            } else {
                positions.next()?.get::<G::State>().clone()
            };
            Some(rules.canonical(root))
        })
    }

    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    pub fn snapshot(&self, name: String) -> Snapshot {
        Snapshot::new(self.checkpoint.clone(), Arc::clone(&self.monitor), name)
    }

    /// Numbers states by the game's index if all of them are wanted, and otherwise as they are met.
    /// Also gives the snapshot in which `algorithm` keeps states that are so numbered.
    pub fn numbering<G: Game>(&self, algorithm: &str) -> Result<(Numbering<G>, Snapshot), Error> {
        let numbering = Numbering::new(self.typed(), self.fills_index(), &self.monitor)?;
        let snapshot = self.snapshot_of_kind(algorithm, numbering.kind());
        Ok((numbering, snapshot))
    }

    pub fn snapshot_of_kind(&self, algorithm: &str, kind: Option<&str>) -> Snapshot {
        let name = format!("{algorithm}-{}", kind.unwrap_or_default());
        Snapshot::new(kind.and(self.checkpoint.clone()), Arc::clone(&self.monitor), name)
    }

    /// Whether the game has an index that holds every position that was asked about.
    pub fn is_indexed(&self) -> bool {
        self.positions
            .iter()
            .all(|state| self.rules().locate(&self.rules().canonical(state)).is_some())
    }

    /// Whether the question is about all states of an index, and no others.
    pub fn fills_index(&self) -> bool {
        self.need == Need::Table && self.is_indexed()
    }

    /// Whether the checkpoint holds work of `algorithm` over a [numbering](Self::numbering).
    pub fn resumes(&self, algorithm: &str) -> bool {
        ["hashed", "dense"]
            .iter()
            .any(|&kind| self.snapshot_of_kind(algorithm, Some(kind)).exists())
    }

    /// How many layers, counted from 0, the question involves.
    pub fn layers(&self) -> usize {
        let rules = self.rules();
        let highest = self.positions.iter().map(|state| rules.layer(state)).max().unwrap_or(0);
        if self.need == Need::Table { rules.layers() } else { highest + 1 }
    }

    pub fn needed_layers(&self) -> NeededLayers {
        let mut asked: Vec<_> =
            self.positions.iter().map(|state| self.rules().layer(state)).collect();
        asked.sort_unstable();
        let (asked, depth) = match self.need {
            _ if self.has_checkpoint() => (Vec::new(), 0),
            Need::Value => (asked, 0),
            Need::Moves => (asked, self.rules().reach()),
            Need::Line => (asked, usize::MAX),
            Need::Table => (vec![usize::MAX], usize::MAX),
        };
        NeededLayers { asked, depth }
    }
}

/// The layers that must stay in memory once those above them are solved: those up to `depth` below an asked one.
pub struct NeededLayers {
    asked: Vec<usize>,
    depth: usize,
}

impl NeededLayers {
    pub fn any_of(&self, layers: Range<usize>) -> bool {
        let next = self.asked.get(self.asked.partition_point(|&layer| layer < layers.start));
        next.is_some_and(|layer| layer.saturating_sub(self.depth) < layers.end)
    }
}
