//! A game, behind the view that the commands have of it.

use std::path;
use std::sync::Arc;

use super::grundy::{AnyGrundy, Values};
use super::move_names::{named_moves, parse_move};
use super::solved::Solved;
use super::style::Style;
use super::view::{AnyGame, AnySolution, AnyState, Ply, Traits};
use super::words::Name;
use crate::audit::{Check, Report};
use crate::disk::Header;
use crate::engine::{Engine, Request, Settings};
use crate::error::Error;
use crate::game::{Game, Rules, Step};
use crate::value::{AnyPayoff, Distance, Entry, Points};

pub(super) struct Styled<G: Game> {
    pub game: Arc<G>,
    pub style: Arc<Style<G>>,
}

impl<G: Game> Styled<G> {
    fn rules(&self) -> Rules<'_, G> {
        Rules::new(&self.game, true)
    }
}

pub(super) fn ply<G: Game>(name: Name, step: Step<G>) -> Ply {
    Ply {
        name,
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
            distance_name: self.style.distance_name,
        }
    }

    fn engines(&self) -> Vec<&str> {
        self.style.engines.iter().map(|engine| engine.name()).collect()
    }

    fn start(&self) -> AnyState {
        AnyState(Arc::new(self.game.start()))
    }

    fn name(&self, state: &AnyState) -> Name {
        Name(self.rules().state_name(state.of::<G>()))
    }

    fn diagram(&self, state: &AnyState) -> Option<String> {
        self.rules().diagram(state.of::<G>())
    }

    fn plies(&self, state: &AnyState, most: usize) -> Vec<Ply> {
        let (rules, state) = (self.rules(), state.of::<G>());
        named_moves(rules, state)
            .take(most)
            .map(|(mv, name)| ply(name, rules.play(state, &mv)))
            .collect()
    }

    fn ending(&self, state: &AnyState) -> Option<Entry<AnyPayoff>> {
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
        let plies = self.plies(&AnyState(Arc::new(state.clone())), super::move_names::MAX_NUMBERED);
        // Moves cannot be compared, so a click is matched to its move by its name and its result.
        let name = |mv: &G::Move| {
            let (own, step) = (rules.move_name(state, mv), rules.play(state, mv));
            let same = plies.iter().find(|ply| {
                ply.name
                    .0
                    .strip_prefix(&own)
                    .is_some_and(|number| number.is_empty() || number.starts_with('#'))
                    && (ply.state.of::<G>(), ply.reward, ply.keeps_turn)
                        == (&step.state, step.reward.points(), step.keeps_turn)
            });
            same.map_or(own, |ply| ply.name.0.clone())
        };
        let clicks = legal.map(|(mv, from, to)| (name(&mv), from, to)).collect();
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
        let (mv, name) = parse_move(rules, state, text)?;
        Ok(ply(name, rules.play(state, &mv)))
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
        engine: Option<&str>,
        load: Option<&path::Path>,
        positions: &[&AnyState],
    ) -> Result<Box<dyn AnySolution>, Error> {
        let named = |name| self.style.engines.iter().find(|engine| engine.name() == name);
        let engine = engine.and_then(named).map(|engine| &**engine as &dyn Engine<G>);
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
