//! What the page asks, and the answers. Both are private to the page.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::board::{MAX_MOVES, board};
use crate::cli::commands::stats;
use crate::cli::failure::InputError;
use crate::cli::played_line::PlayedLine;
use crate::cli::program::AnyProgram;
use crate::cli::session::Session;
use crate::cli::solution_cache::{CancelToken, SolutionCache};
use crate::cli::style::Style;
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::runtime::Cancel;
use crate::solution::{AnyChoice, AnySolution};
use crate::text::{Count, capitalised};
use crate::value::{AnyEntry, AnyPayoff, Entry, Expected};

const LONGEST_LINE: usize = 300;
const MAX_VALUES: usize = 8;
/// The whole game is counted unasked only within these limits.
const QUICK_STATES: u64 = 6_000_000;
const QUICK_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub struct Question {
    about: Topic,
    position: Option<String>,
    #[serde(default)]
    after: Vec<String>,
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
        let introduction = json!({ "title": capitalised(&session.program.rules().name()), "singlePlayer": style.is_single_player, "position": arguments.position, "after": after });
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
        let line = PlayedLine::parse(
            &mut program,
            question.position.as_deref(),
            &question.after.join(" "),
        )?;
        let style = program.style();
        let ask = |question: &dyn Fn(&AnySolution) -> Result<Json, Error>| {
            self.cache.ask(&program, line.state(), token, question)
        };
        Ok(match question.about {
            Topic::Game => self.introduction.clone(),
            Topic::QuickStats | Topic::Stats => {
                self.stats(question.about == Topic::QuickStats, token)?
            }
            Topic::Board => board(&program, &line),
            Topic::Value => ask(&|solution| value(solution, &line, style))?,
            Topic::Moves => ask(&|solution| moves(solution, &line, style))?,
            Topic::Line => ask(&|solution| best_line(solution, &line))?,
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

/// How an entry is marked. A single player's score is good only if it is the `best`.
fn kind(entry: AnyEntry, best: AnyEntry, style: Style) -> &'static str {
    match entry.value.map(AnyPayoff::points) {
        Some(_) if style.is_single_player && !style.outcomes => {
            if entry.value == best.value {
                "good"
            } else {
                "level"
            }
        }
        Some(1..) => "good",
        Some(0) => "level",
        _ => "bad",
    }
}

fn value(solution: &AnySolution, line: &PlayedLine, style: Style) -> Result<Json, Error> {
    let (game, state) = (solution.rules(), line.state());
    let entry = solution.entry_at(state)?;
    Ok(json!({
        "verdict": line.verdict(style, entry, game.ending(state).is_some()),
        "kind": kind(entry, entry, style),
        "best": solution.best_ply(state)?.map(|(ply, _)| ply.name),
    }))
}

fn moves(solution: &AnySolution, line: &PlayedLine, style: Style) -> Result<Json, Error> {
    let moves = solution.ranked_moves(line.state())?;
    let rated = moves.iter().take(MAX_MOVES).map(|(name, AnyChoice { entry, probability, .. })| {
        let best = moves[0].1.entry;
        json!({
            "move": name,
            "value": short(entry.value, 6, style),
            "badge": short(entry.value, 3, style),
            "distance": entry.distance.moves(),
            "probability": probability.map(|probability| probability.to_string()),
            "kind": kind(*entry, if probability.is_some() { Entry::NO_PATH } else { best }, style),
            "best": probability.is_none() && entry.value.is_some() && *entry == best,
        })
    });
    Ok(rated.collect())
}

/// Rounds an expected value to significant digits, so that it fits the page. An exact score keeps every digit.
fn short(value: Option<AnyPayoff>, digits: usize, style: Style) -> String {
    let value = style.word(value);
    let rounded = value.parse::<f64>().ok().filter(|_| style.kind.has_chance());
    let rounded = rounded.and_then(|value| format!("{value:.*e}", digits - 1).parse().ok());
    rounded.map_or(value, |value| Expected::new(value).to_string())
}

fn best_line(solution: &AnySolution, line: &PlayedLine) -> Result<Json, Error> {
    let (mut state, mut moves, mut seen) = (line.state().clone(), Vec::new(), HashSet::new());
    let note = loop {
        if !seen.insert(state.clone()) {
            break "and round again, for ever";
        } else if moves.len() == LONGEST_LINE {
            break "and so on";
        } else if solution.rules().chance_moves(&state) {
            break "and then chance moves";
        }
        let Some((ply, _)) = solution.best_ply(&state)? else { break "" };
        moves.push(ply.name);
        state = ply.step.state;
    };
    Ok(json!({ "moves": moves, "note": note }))
}

fn figures(solution: &AnySolution, style: Style) -> Result<Json, Error> {
    let stats = solution.stats()?;
    let reduced = if solution.rules().symmetry { ", up to symmetry" } else { "" };
    let mut rows = vec![[format!("States{reduced}"), Count(stats.states).to_string()]];
    if stats.values.len() <= MAX_VALUES {
        rows.extend(stats::values(&stats).map(|(value, count)| {
            [format!("Value: {}", style.word(value)), Count(count).to_string()]
        }));
    } else {
        let [best, worst] = [stats.values.keys().last(), stats.values.keys().next()]
            .map(|value| style.word(value.copied()));
        rows.extend([
            ["Different values".into(), Count(stats.values.len() as u64).to_string()],
            ["Best value".into(), best],
            ["Worst value".into(), worst],
        ]);
    }
    let longest = stats.hardest.and_then(|entry| entry.distance.moves());
    rows.extend(longest.map(|moves| {
        [
            format!("Moves in the longest {}", if style.outcomes { "win" } else { "line" }),
            Count(moves).to_string(),
        ]
    }));
    let hardest = stats.hardest.map_or(Ok(Vec::new()), |entry| solution.names_with(entry, 3))?;
    Ok(json!({ "rows": rows, "hardest": hardest }))
}
