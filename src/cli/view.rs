//! Games and solutions without their types, so that the commands are compiled just once.

use std::any::Any;
use std::fmt;
use std::io::Write;
use std::path;
use std::sync::Arc;

use super::arguments::EngineName;
use super::grundy::{AnyGrundy, Values};
use super::spot::Spot;
use super::style::{Answer, Style, Units};
use crate::audit::{Check, Report};
use crate::disk::Header;
use crate::engine::{
    AlphaBeta, Engine, GRUNDY, Minimax, Need, Path, Request, Retrograde, Settings,
};
use crate::error::Error;
use crate::game::{Game, Misere, Rules, Step};
use crate::solution::{Choice, Format, Position, Solution, Stats};
use crate::value::{Distance, Entry, Outcome, Points, Value};

/// A game of any type, ready for the command line.
pub struct Program(pub(super) Box<dyn AnyGame>);

impl Program {
    /// The game, with its answers put in the usual way.
    pub fn new<G: Game>(game: G) -> Self {
        Self::styled(game, Style::new())
    }

    /// The game, with changes to how it is treated.
    pub fn styled<G: Game>(game: G, style: Style<G>) -> Self {
        Self::shared(Arc::new(game), style)
    }

    /// The game or, if `misere` is true, its [`Misere`] form, which keeps only [`Style::extend`] of the style.
    pub fn normal_or_misere<G: Game<Payoff = Outcome>>(
        game: G,
        style: Style<G>,
        misere: bool,
    ) -> Self {
        if !misere {
            return Self::styled(game, style);
        }
        let extend = move |Misere(game): &Misere<G>, state: &G::State| {
            style.extend.as_ref()?(game, state).map(Misere)
        };
        Self::styled(Misere(game), Style::new().extend(extend))
    }

    pub(super) fn shared<G: Game>(game: Arc<G>, style: Style<G>) -> Self {
        Self(Box::new(Styled { game, style: Arc::new(style) }))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub(super) struct AnyState(Arc<dyn Any + Send + Sync>);

impl AnyState {
    pub fn of<G: Game>(&self) -> &G::State {
        self.0.downcast_ref().expect("a state goes back only to the game that made it")
    }
}

/// A move that has been made.
#[derive(Clone)]
pub(super) struct Ply {
    pub name: String,
    pub state: AnyState,
    pub reward: i64,
    pub keeps_turn: bool,
}

/// A move, and what it is worth to the player who makes it.
pub(super) type Rated = (Ply, Entry<Value>);

/// What holds throughout a game.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub lone: bool,
    pub outcomes: bool,
    pub heaps: bool,
    pub outcome_only: bool,
    pub units: Units,
    pub need: Need,
}

pub(super) trait AnyGame: Send + Sync {
    fn traits(&self) -> Traits;
    fn start(&self) -> AnyState;
    /// The first legal moves.
    fn plies(&self, state: &AnyState, most: usize) -> Vec<Ply>;
    /// The payoff, where the game is over. Being stuck is a loss, or no path.
    fn ending(&self, state: &AnyState) -> Option<Entry<Value>>;
    #[cfg(feature = "explore")]
    fn title(&self) -> String;
    /// With each move as its name.
    #[cfg(feature = "explore")]
    fn picture(&self, state: &AnyState) -> Option<crate::game::Picture<String>>;
    /// The same game, to be extended apart from this one.
    #[cfg(feature = "explore")]
    fn fork(&self) -> Box<dyn AnyGame>;
    fn name(&self, state: &AnyState) -> String;
    fn diagram(&self, state: &AnyState) -> Option<String>;
    fn parse_state(&self, text: &str) -> Result<AnyState, String>;
    fn parse_move(&self, state: &AnyState, text: &str) -> Result<Ply, String>;
    /// See [`Style::extend`].
    fn extend_to(&mut self, state: &AnyState);
    fn check(&self, check: Check, settings: Settings) -> Result<Report, Error>;
    fn grundy(&self, settings: Settings) -> Box<dyn AnyGrundy>;
    /// Only process 0 gets a solution.
    #[cfg(feature = "cluster")]
    fn join(
        &self,
        settings: Settings,
        cluster: &crate::Cluster,
    ) -> Result<Option<Box<dyn AnySolution>>, Error>;
    /// Fails if saving would, so that no solve is wasted.
    fn prepare_to_save(&self, path: &path::Path) -> Result<(), Error>;
    fn solve(
        &self,
        settings: Settings,
        engine: EngineName,
        load: Option<&path::Path>,
        positions: &[&AnyState],
    ) -> Result<Box<dyn AnySolution>, Error>;
}

pub(super) trait AnySolution: Send + Sync {
    fn engine(&self) -> &str;
    fn states_visited(&self) -> u64;
    fn states_resumed(&self) -> u64;
    fn states_per_process(&self) -> Option<Vec<u64>>;
    fn uses_symmetry(&self) -> bool;
    /// Whether the game that was solved need not be extended to hold the state.
    fn covers(&self, state: &AnyState) -> bool;
    /// Whether its questions may take long.
    fn is_lazy(&self) -> bool {
        [AlphaBeta::NAME, GRUNDY].contains(&self.engine())
    }
    fn verify(&self) -> Result<u64, Error>;
    /// The names of the first positions with this entry, sorted.
    fn names_with(&self, entry: Entry<Value>, most: usize) -> Result<Vec<String>, Error>;
    fn svg(&self) -> Result<String, Error>;
    fn save(&self, path: &path::Path) -> Result<(), Error>;
    fn entry(&self, state: &AnyState) -> Result<Entry<Value>, Error>;
    fn best_move(&self, state: &AnyState) -> Result<Option<Rated>, Error>;
    fn moves(&self, state: &AnyState) -> Result<Vec<Rated>, Error>;
    /// Tells whether the line ends the game.
    fn follow_line(&self, state: &AnyState, take: &mut dyn FnMut(Ply)) -> Result<bool, Error>;
    fn stats(&self) -> Result<Stats<Value>, Error>;
    fn export(&self, format: Format, out: &mut dyn Write) -> Result<(), Error>;
    /// The style's score, if it has one. The inner `None` is no path.
    fn score(&self, spot: &Spot) -> Result<Option<Option<String>>, Error>;
    /// The style's summary, if it has one.
    fn summary(&self, spot: &Spot) -> Result<Option<String>, Error>;
}

struct Styled<G: Game> {
    game: Arc<G>,
    style: Arc<Style<G>>,
}

impl<G: Game> Styled<G> {
    fn rules(&self) -> Rules<'_, G> {
        Rules::new(&self.game, true)
    }
}

fn ply<G: Game>(rules: Rules<'_, G>, from: &G::State, mv: &G::Move, step: Step<G>) -> Ply {
    Ply {
        name: rules.move_name(from, mv),
        state: AnyState(Arc::new(step.state)),
        reward: step.reward.points(),
        keeps_turn: step.keeps_turn,
    }
}

impl<G: Game> AnyGame for Styled<G> {
    fn traits(&self) -> Traits {
        Traits {
            lone: self.rules().is_lone(),
            outcomes: Rules::<G>::OUTCOMES,
            heaps: Rules::<G>::HEAPS,
            outcome_only: self.style.outcome_only,
            units: self.style.units,
            need: self.style.need,
        }
    }

    fn start(&self) -> AnyState {
        AnyState(Arc::new(self.game.start()))
    }

    fn name(&self, state: &AnyState) -> String {
        self.rules().state_name(state.of::<G>())
    }

    fn diagram(&self, state: &AnyState) -> Option<String> {
        self.rules().diagram(state.of::<G>())
    }

    fn plies(&self, state: &AnyState, most: usize) -> Vec<Ply> {
        let (rules, state) = (self.rules(), state.of::<G>());
        rules
            .legal_moves(state)
            .take(most)
            .map(|mv| ply(rules, state, &mv, rules.play(state, &mv)))
            .collect()
    }

    fn ending(&self, state: &AnyState) -> Option<Entry<Value>> {
        let lost = || Rules::<G>::OUTCOMES.then_some(G::Payoff::from_points(-1));
        let payoff = self.game.payoff(state.of::<G>()).or_else(lost);
        let entry = payoff.map_or(Entry::NO_PATH, |payoff| Entry::new(payoff, Distance::Moves(0)));
        self.rules().legal_moves(state.of::<G>()).next().is_none().then(|| entry.erased())
    }

    #[cfg(feature = "explore")]
    fn title(&self) -> String {
        self.rules().name()
    }

    #[cfg(feature = "explore")]
    fn picture(&self, state: &AnyState) -> Option<crate::game::Picture<String>> {
        let (rules, state) = (self.rules(), state.of::<G>());
        let crate::game::Picture { columns, tiles, clicks, labels } = rules.picture(state)?;
        let legal = clicks.into_iter().filter(|_| self.game.payoff(state).is_none());
        let clicks = legal.map(|(mv, from, to)| (rules.move_name(state, &mv), from, to)).collect();
        Some(crate::game::Picture { columns, tiles, clicks, labels })
    }

    #[cfg(feature = "explore")]
    fn fork(&self) -> Box<dyn AnyGame> {
        Box::new(Self { game: Arc::clone(&self.game), style: Arc::clone(&self.style) })
    }

    fn parse_state(&self, text: &str) -> Result<AnyState, String> {
        Ok(AnyState(Arc::new(self.rules().parse_state(text)?)))
    }

    fn parse_move(&self, state: &AnyState, text: &str) -> Result<Ply, String> {
        let (rules, state) = (self.rules(), state.of::<G>());
        let mv = rules.parse_move(state, text)?;
        Ok(ply(rules, state, &mv, rules.play(state, &mv)))
    }

    fn extend_to(&mut self, state: &AnyState) {
        if let Some(larger) =
            self.style.extend.as_ref().and_then(|extend| extend(&self.game, state.of::<G>()))
        {
            self.game = Arc::new(larger);
        }
    }

    fn check(&self, check: Check, settings: Settings) -> Result<Report, Error> {
        check.run_within(&*self.game, settings.limits, settings.threads)
    }

    fn grundy(&self, settings: Settings) -> Box<dyn AnyGrundy> {
        Box::new(Values::new(Arc::clone(&self.game), settings))
    }

    #[cfg(feature = "cluster")]
    fn join(
        &self,
        settings: Settings,
        cluster: &crate::Cluster,
    ) -> Result<Option<Box<dyn AnySolution>>, Error> {
        let solution = Request::with_settings(settings).join(cluster, Arc::clone(&self.game))?;
        Ok(solution
            .map(|solution| Box::new(Solved { solution, style: Arc::clone(&self.style) }) as _))
    }

    fn prepare_to_save(&self, path: &path::Path) -> Result<(), Error> {
        Header::require_facts::<G>("saving a table")?;
        crate::store::probe(path)
    }

    fn solve(
        &self,
        settings: Settings,
        engine: EngineName,
        load: Option<&path::Path>,
        positions: &[&AnyState],
    ) -> Result<Box<dyn AnySolution>, Error> {
        let engine: Option<&dyn Engine<G>> = match engine {
            EngineName::Auto => None,
            EngineName::Minimax => Some(&Minimax),
            EngineName::Retrograde => Some(&Retrograde),
            EngineName::Path => Some(&Path),
            EngineName::AlphaBeta => Some(&const { AlphaBeta::new() }),
        };
        let positions = positions.iter().map(|state| state.of::<G>().clone());
        let (request, game) =
            (positions.fold(Request::with_settings(settings), Request::at), Arc::clone(&self.game));
        let solution = match load {
            Some(path) => request.open(path, game)?,
            None => request.run(game, engine)?,
        };
        Ok(Box::new(Solved { solution, style: Arc::clone(&self.style) }))
    }
}

struct Solved<G: Game> {
    solution: Solution<G>,
    style: Arc<Style<G>>,
}

impl<G: Game> Solved<G> {
    fn at(&self, state: &AnyState) -> Result<Position<'_, G>, Error> {
        self.solution.at(state.of::<G>())
    }

    fn rated(&self, from: &AnyState, choice: Choice<G>) -> Rated {
        (ply(self.solution.rules(), from.of::<G>(), &choice.mv, choice.step), choice.entry.erased())
    }

    fn answer(&self, spot: &Spot) -> Result<Answer<'_, G>, Error> {
        let position = self.at(spot.state())?;
        let mut answer = Answer {
            game: self.solution.game(),
            states: spot.states().map(|state| state.of::<G>().clone()).collect(),
            total: position.value().map(|value| spot.total(value.points())),
            position,
            score: None,
            units: self.style.units,
        };
        let score = self.style.score.as_ref().and_then(|score| score(&answer));
        answer.score = score.map(|score| self.style.units.show(score));
        Ok(answer)
    }
}

impl<G: Game> AnySolution for Solved<G> {
    fn engine(&self) -> &str {
        self.solution.engine()
    }

    fn states_visited(&self) -> u64 {
        self.solution.states_visited()
    }

    fn states_per_process(&self) -> Option<Vec<u64>> {
        #[cfg(feature = "cluster")]
        return self.solution.states_per_process().map(Vec::from);
        #[cfg(not(feature = "cluster"))]
        None
    }

    fn states_resumed(&self) -> u64 {
        self.solution.states_resumed()
    }

    fn covers(&self, state: &AnyState) -> bool {
        self.style
            .extend
            .as_ref()
            .is_none_or(|extend| extend(self.solution.game(), state.of::<G>()).is_none())
    }

    fn uses_symmetry(&self) -> bool {
        self.solution.rules().uses_symmetry()
    }

    fn names_with(&self, entry: Entry<Value>, most: usize) -> Result<Vec<String>, Error> {
        let value = entry.value.map(|value| G::Payoff::from_points(value.points()));
        let positions =
            self.solution.positions_with(Entry { value, distance: entry.distance }, most)?;
        let mut names: Vec<_> = positions
            .iter()
            .map(|position| self.solution.rules().state_name(position.state()))
            .collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        Ok(names)
    }

    fn svg(&self) -> Result<String, Error> {
        self.solution.svg(&|score| self.style.units.show(score))
    }

    fn verify(&self) -> Result<u64, Error> {
        self.solution.verify()
    }

    fn save(&self, path: &path::Path) -> Result<(), Error> {
        self.solution.save(path)
    }

    fn entry(&self, state: &AnyState) -> Result<Entry<Value>, Error> {
        Ok(self.at(state)?.entry().erased())
    }

    fn best_move(&self, state: &AnyState) -> Result<Option<Rated>, Error> {
        Ok(self.at(state)?.best_move()?.map(|choice| self.rated(state, choice)))
    }

    fn moves(&self, state: &AnyState) -> Result<Vec<Rated>, Error> {
        Ok(self.at(state)?.moves()?.into_iter().map(|choice| self.rated(state, choice)).collect())
    }

    fn follow_line(&self, state: &AnyState, take: &mut dyn FnMut(Ply)) -> Result<bool, Error> {
        let mut from = state.clone();
        self.at(state)?.follow_line(|choice| {
            let (ply, _) = self.rated(&from, choice);
            from = ply.state.clone();
            take(ply);
        })
    }

    fn stats(&self) -> Result<Stats<Value>, Error> {
        Ok(self.solution.stats()?.erased())
    }

    fn export(&self, format: Format, out: &mut dyn Write) -> Result<(), Error> {
        self.solution.export_with(format, out, &|score| self.style.units.show(score))
    }

    fn score(&self, spot: &Spot) -> Result<Option<Option<String>>, Error> {
        self.style.score.as_ref().map(|_| Ok(self.answer(spot)?.score)).transpose()
    }

    fn summary(&self, spot: &Spot) -> Result<Option<String>, Error> {
        self.style.summary.as_ref().map(|summary| summary(&self.answer(spot)?)).transpose()
    }
}
