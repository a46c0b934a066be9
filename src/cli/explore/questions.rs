//! What the page asks, and the answers. Both are private to the page.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::board::{MOST_MOVES, board};
use crate::cli::InputError;
use crate::cli::oracle::{Oracle, Ticket};
use crate::cli::session::Session;
use crate::cli::spot::Spot;
use crate::cli::stats;
use crate::cli::view::{AnyGame, AnySolution, Traits};
use crate::engine::{Need, Settings};
use crate::error::{Error, Stop};
use crate::runtime::Cancel;
use crate::text::{Count, capitalised};
use crate::value::{AnyPayoff, Entry};

const LONGEST_LINE: usize = 300;
const MOST_VALUES: usize = 8;
/// Unless the person insists, the whole game is counted only if that is quick.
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
    game: Box<dyn AnyGame>,
    oracle: Oracle,
    settings: Settings,
    /// The whole table, if the options have loaded or kept it.
    whole: Option<Arc<dyn AnySolution>>,
    introduction: Json,
    stats: OnceLock<Json>,
}

impl Explorer {
    pub fn new(session: &mut Session<'_>) -> Result<Self, Error> {
        let (oracle, arguments, traits) =
            (session.oracle(false)?, session.arguments, session.traits);
        let after: Vec<_> =
            arguments.after.iter().flat_map(|moves| moves.split_whitespace()).collect();
        let introduction = json!({ "title": capitalised(&session.game.title()), "lone": traits.lone, "position": arguments.position, "after": after });
        Ok(Self {
            game: session.game.fork(),
            oracle,
            settings: arguments.settings.clone(),
            whole: session.solution.clone(),
            introduction,
            stats: OnceLock::new(),
        })
    }

    pub fn answer(&self, question: &Question, ticket: &Ticket) -> Result<Json, InputError> {
        let mut game = self.game.fork();
        let spot =
            Spot::parse(&mut *game, question.position.as_deref(), &question.after.join(" "))?;
        let ask = |question: &dyn Fn(&dyn AnySolution) -> Result<Json, Error>| {
            self.oracle.ask(&*game, spot.state(), ticket, question)
        };
        Ok(match question.about {
            Topic::Game => self.introduction.clone(),
            Topic::QuickStats | Topic::Stats => {
                self.stats(question.about == Topic::QuickStats, ticket)?
            }
            Topic::Board => board(&*game, &spot),
            Topic::Value => ask(&|solution| value(&*game, solution, &spot))?,
            Topic::Moves => ask(&|solution| moves(&*game, solution, &spot))?,
            Topic::Line => ask(&|solution| line(&*game, solution, &spot))?,
        })
    }

    /// `null` if it was to be quick, and is not.
    fn stats(&self, quick: bool, ticket: &Ticket) -> Result<Json, Error> {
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
        let counted = ticket.during(&switch, || match &self.whole {
            Some(whole) if quick && whole.states_visited() > 20 * QUICK_STATES => Ok(Json::Null),
            Some(whole) => figures(&**whole, self.game.traits()),
            None => figures(&*self.game.solve(settings, None, None, &[])?, self.game.traits()),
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

/// How an entry is marked. A lone player's score is good only if it is the `best`.
fn kind(entry: Entry<AnyPayoff>, best: Entry<AnyPayoff>, traits: Traits) -> &'static str {
    match entry.value.map(AnyPayoff::points) {
        Some(_) if traits.lone && !traits.outcomes => {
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

fn value(game: &dyn AnyGame, solution: &dyn AnySolution, spot: &Spot) -> Result<Json, Error> {
    let (state, traits) = (spot.state(), game.traits());
    let entry = solution.entry(state)?;
    Ok(json!({
        "verdict": traits.verdict(spot, entry, game.ending(state).is_some()),
        "kind": kind(entry, entry, traits),
        "best": solution.best_move(state)?.map(|(ply, _)| ply.name),
    }))
}

fn moves(game: &dyn AnyGame, solution: &dyn AnySolution, spot: &Spot) -> Result<Json, Error> {
    let (moves, traits) = (solution.moves(spot.state())?, game.traits());
    let rated = moves.iter().take(MOST_MOVES).map(|(ply, entry)| {
        let best = moves[0].1;
        json!({
            "move": ply.name,
            "value": traits.word(entry.value),
            "distance": entry.distance.moves(),
            "kind": kind(*entry, best, traits),
            "best": entry.value.is_some() && *entry == best,
        })
    });
    Ok(rated.collect())
}

fn line(game: &dyn AnyGame, solution: &dyn AnySolution, spot: &Spot) -> Result<Json, Error> {
    let (mut state, mut moves, mut seen) = (spot.state().clone(), Vec::new(), HashSet::new());
    let note = loop {
        if !seen.insert(game.name(&state)) {
            break "and round again, for ever";
        } else if moves.len() == LONGEST_LINE {
            break "and so on";
        }
        let Some((ply, _)) = solution.best_move(&state)? else { break "" };
        moves.push(ply.name);
        state = ply.state;
    };
    Ok(json!({ "moves": moves, "note": note }))
}

fn figures(solution: &dyn AnySolution, traits: Traits) -> Result<Json, Error> {
    let stats = solution.stats()?;
    let reduced = if solution.uses_symmetry() { ", up to symmetry" } else { "" };
    let mut rows = vec![[format!("States{reduced}"), Count(stats.states).to_string()]];
    if stats.values.len() <= MOST_VALUES {
        rows.extend(stats::values(&stats).map(|(value, count)| {
            [format!("Value: {}", traits.word(value)), Count(count).to_string()]
        }));
    } else {
        let [best, worst] = [stats.values.keys().last(), stats.values.keys().next()]
            .map(|value| traits.word(value.copied()));
        rows.extend([
            ["Different values".into(), Count(stats.values.len() as u64).to_string()],
            ["Best value".into(), best],
            ["Worst value".into(), worst],
        ]);
    }
    let longest = stats.hardest.and_then(|entry| entry.distance.moves());
    rows.extend(longest.map(|moves| {
        [
            format!("Moves in the longest {}", if traits.outcomes { "win" } else { "line" }),
            Count(moves).to_string(),
        ]
    }));
    let hardest = stats.hardest.map_or(Ok(Vec::new()), |entry| solution.names_with(entry, 3))?;
    Ok(json!({ "rows": rows, "hardest": hardest }))
}
