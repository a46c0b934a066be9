//! What the page asks, and who answers.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::board::board;
use super::figures::figures;
use super::{positions, values};
use crate::cli::commentary::Commentary;
use crate::cli::failure::InputError;
use crate::cli::played_line::PlayedLine;
use crate::cli::program::AnyProgram;
use crate::cli::session::Session;
use crate::cli::solution_cache::{CancelToken, SolutionCache};
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::runtime::Cancel;
use crate::solution::AnySolution;
use crate::text::capitalised;

/// The whole game is counted unasked only within these limits.
const QUICK_STATES: u64 = 6_000_000;
const QUICK_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub struct Question {
    about: Topic,
    position: Option<String>,
    #[serde(default)]
    after: Vec<Move>,
    /// Decides the rolls and the shuffle.
    #[serde(default)]
    seed: u64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Move {
    /// Its place among the legal moves, from 0.
    Place(usize),
    Name(String),
}

impl Question {
    fn line(&self, program: &mut AnyProgram) -> Result<PlayedLine, String> {
        let mut line = PlayedLine::parse(program, self.position.as_deref(), "")?;
        for mv in &self.after {
            match mv {
                Move::Name(name) => line.play_all(program, name)?,
                Move::Place(place) => {
                    let ply = program.rules().ply_at(line.state(), *place);
                    let number = line.played.len() + 1;
                    line.advance(ply.ok_or(format!("move {number} is not legal"))?, program);
                }
            }
        }
        Ok(line)
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Topic {
    Game,
    QuickStats,
    Stats,
    Board,
    Value,
    Moves,
    Line,
    Shuffle,
}

pub struct Explorer {
    program: AnyProgram,
    cache: SolutionCache,
    settings: Settings,
    /// The whole table, if the options have loaded or kept it.
    whole: Option<Arc<AnySolution>>,
    introduction: Json,
    stats: OnceLock<Json>,
}

impl Explorer {
    pub fn new(session: &mut Session<'_>) -> Result<Self, Error> {
        let (cache, arguments, style) =
            (session.solution_cache(false)?, session.arguments, session.style);
        let after: Vec<_> =
            arguments.after.iter().flat_map(|moves| moves.split_whitespace()).collect();
        let game = session.program.rules();
        let introduction = json!({
            "title": capitalised(&game.name()),
            "lone": style.is_single_player,
            "hasChance": game.has_chance(),
            "canShuffle": positions::can_shuffle(game),
            "position": arguments.position,
            "after": after,
        });
        Ok(Self {
            program: session.program.fork(),
            cache,
            settings: arguments.settings.clone(),
            whole: session.solution.clone(),
            introduction,
            stats: OnceLock::new(),
        })
    }

    pub fn answer(&self, question: &Question, token: &CancelToken) -> Result<Json, InputError> {
        let mut program = self.program.fork();
        let line = question.line(&mut program)?;
        let mut commentary = Commentary::new(&program, &line);
        commentary.style.rounds = true;
        let ask = |answer: fn(&AnySolution, Commentary<'_>) -> Result<Json, Error>| {
            self.cache.ask(&program, line.state(), token, |solution| answer(solution, commentary))
        };
        Ok(match question.about {
            Topic::Game => self.introduction.clone(),
            Topic::QuickStats | Topic::Stats => {
                self.stats(question.about == Topic::QuickStats, token)?
            }
            Topic::Board => board(commentary, question.position.as_deref(), question.seed)?,
            Topic::Value => ask(values::value)?,
            Topic::Moves => ask(values::moves)?,
            Topic::Line => ask(values::best_line)?,
            Topic::Shuffle => {
                let state =
                    positions::shuffled(program.rules(), line.state().clone(), question.seed);
                json!({ "position": program.rules().name_of(&state) })
            }
        })
    }

    /// If `quick`, gives `null` for a game that is too large to count at once.
    fn stats(&self, quick: bool, token: &CancelToken) -> Result<Json, Error> {
        if let Some(stats) = self.stats.get() {
            return Ok(stats.clone());
        }
        let (mut settings, switch) =
            (Settings { need: Need::Table, ..self.settings.clone() }, Cancel::new());
        settings.limits.cancel = switch.clone();
        if quick {
            settings.limits.states =
                Some(settings.limits.states.map_or(QUICK_STATES, |limit| limit.min(QUICK_STATES)));
            settings.limits.time = Some(QUICK_TIME);
        }
        let counted = token.during(&switch, || match &self.whole {
            Some(whole) if quick && whole.monitor.states() > 20 * QUICK_STATES => Ok(Json::Null),
            Some(whole) => figures(whole, self.program.style()),
            None => figures(
                &self.program.solver.solve(Vec::new(), settings, None)?,
                self.program.style(),
            ),
        });
        match counted {
            Err(
                Error::Stopped {
                    reason: Stop::Time(_) | Stop::States(_) | Stop::Memory(_), ..
                }
                | Error::TooLarge { .. },
            ) if quick => Ok(Json::Null),
            Ok(stats) if !stats.is_null() => Ok(self.stats.get_or_init(|| stats).clone()),
            other => other,
        }
    }
}
