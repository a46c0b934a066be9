//! `solve` and `analyze`.

use std::io::Write;

use serde::Serialize;

use super::failure::{Failure, say};
use super::session::{Session, Work};
use super::spot::Spot;
use super::view::AnySolution;
use super::words::{Json, Name, columns};
use crate::engine::Need;
use crate::error::Error;
use crate::text::capitalised;
use crate::value::{AnyPayoff, Entry, Outcome};

pub fn solve(session: &mut Session<'_>, line: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let could_skip = session.traits.heaps && !session.arguments.settings.outcome_only;
    let solution = session.solve(if line { Need::Line } else { Need::Moves }).inspect_err(|error| {
        if could_skip && matches!(error, Error::TooLarge { .. }) {
            say("note: --outcome-only skips the distance, and then a proven period answers for any size");
        }
    })?;
    for spot in session.spots() {
        let question = Question::new(session, &*solution, spot)?;
        let mut text = match session.arguments.json {
            true => serde_json::to_string(&question.solve_json(line)?)?,
            false if session.arguments.positions.is_some() => question.one_line()?,
            false => question.summary()?,
        };
        if line && !session.arguments.json {
            text = format!("{}\n\n{}", text.trim_end(), question.story()?);
        }
        session.print(out, &text)?;
    }
    Ok(())
}

pub fn analyze(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let solution = session.solve(Need::Moves)?;
    for spot in session.spots() {
        let question = Question::new(session, &*solution, spot)?;
        let text = match session.arguments.json {
            true => serde_json::to_string(&question.analyze_json()?)?,
            false => question.ranking()?,
        };
        session.print(out, &text)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct AnswerJson {
    position: Name,
    value: Json,
    distance: Option<u64>,
    best_move: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<Name>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveJson>>,
    states: u64,
    engine: String,
    #[serde(flatten)]
    work: Work,
}

#[derive(Serialize)]
struct MoveJson {
    r#move: Name,
    value: Json,
    distance: Option<u64>,
}

/// One solved position.
struct Question<'a> {
    session: &'a Session<'a>,
    solution: &'a dyn AnySolution,
    spot: &'a Spot,
    entry: Entry<AnyPayoff>,
}

impl<'a> Question<'a> {
    fn new(
        session: &'a Session<'a>,
        solution: &'a dyn AnySolution,
        spot: &'a Spot,
    ) -> Result<Self, Error> {
        Ok(Self { session, solution, spot, entry: solution.entry(spot.state())? })
    }

    fn best_move(&self) -> Result<Option<Name>, Error> {
        Ok(self.solution.best_move(self.spot.state())?.map(|(ply, _)| ply.name))
    }

    fn json(&self, best_move: Option<Name>) -> Result<AnswerJson, Error> {
        Ok(AnswerJson {
            position: self.session.game.name(self.spot.state()),
            value: self.session.traits.json(self.entry.value),
            distance: self.entry.distance.moves(),
            best_move,
            score: self
                .solution
                .score(self.spot)?
                .map(|score| score.map_or(Json::Null, Json::Number)),
            line: None,
            moves: None,
            states: self.solution.states_visited(),
            engine: self.solution.engine().into(),
            work: self.session.work(),
        })
    }

    fn solve_json(&self, with_line: bool) -> Result<AnswerJson, Error> {
        if !with_line {
            return self.json(self.best_move()?);
        }
        let mut line = Vec::new();
        let ends = self.solution.follow_line(self.spot.state(), &mut |ply| line.push(ply.name))?;
        let mut json = self.json(line.first().cloned())?;
        if ends && !self.session.traits.outcomes {
            json.distance = Some(line.len() as u64);
        }
        Ok(AnswerJson { line: Some(line), ..json })
    }

    fn analyze_json(&self) -> Result<AnswerJson, Error> {
        let moves = self.solution.moves(self.spot.state())?;
        let best = moves
            .first()
            .filter(|(_, entry)| entry.value.is_some())
            .map(|(ply, _)| ply.name.clone());
        let moves = moves.into_iter().map(|(ply, entry)| MoveJson {
            r#move: ply.name,
            value: self.session.traits.json(entry.value),
            distance: entry.distance.moves(),
        });
        Ok(AnswerJson { moves: Some(moves.collect()), ..self.json(best)? })
    }

    /// Who is to move, or who is not.
    fn player(&self, to_move: bool) -> &'static str {
        self.spot.player(to_move, self.session.traits.lone)
    }

    /// The board, and what becomes of it.
    fn heading(&self) -> String {
        let (game, state) = (&self.session.game, self.spot.state());
        let board = match game.diagram(state) {
            Some(diagram) if self.session.arguments.positions.is_none() => {
                format!("{}\n", diagram.trim_end())
            }
            _ => format!("Position: {}", game.name(state)),
        };
        let verdict =
            self.session.traits.verdict(self.spot, self.entry, game.ending(state).is_some());
        format!("{board}\n{verdict}\n")
    }

    fn summary(&self) -> Result<String, Error> {
        if let Some(summary) = self.solution.summary(self.spot)? {
            return Ok(summary);
        }
        Ok(self.heading()
            + &self.best_move()?.map_or(String::new(), |best| format!("Best move: {best}")))
    }

    fn one_line(&self) -> Result<String, Error> {
        let best = self.best_move()?.map_or(String::new(), |best| format!(", best move {best}"));
        let (name, value) =
            (self.session.game.name(self.spot.state()), self.session.traits.brief(self.entry));
        Ok(format!("{name}: {value}{best}"))
    }

    fn ranking(&self) -> Result<String, Error> {
        let traits = self.session.traits;
        let moves = self.solution.moves(self.spot.state())?;
        let rows: Vec<_> = moves
            .into_iter()
            .map(|(ply, entry)| [ply.name.to_string(), traits.brief(entry)])
            .collect();
        let alignment = if traits.outcomes { b"<<" } else { b"<>" };
        Ok(format!("{}\n{}", self.heading(), columns(&rows, alignment)))
    }

    /// Best play, move by move.
    fn story(&self) -> Result<String, Error> {
        let (game, traits) = (&self.session.game, self.session.traits);
        let (mut rows, mut to_move, mut last) = (Vec::new(), true, self.spot.state().clone());
        let ends = self.solution.follow_line(self.spot.state(), &mut |ply| {
            let reward = traits.units.show(ply.reward);
            rows.push([
                format!("{}.", self.spot.played.len() + rows.len() + 1),
                if traits.lone {
                    String::new()
                } else {
                    self.player(to_move)["the ".len()..].into()
                },
                ply.name.to_string(),
                match ply.reward {
                    0 => String::new(),
                    _ if reward.starts_with('-') => reward,
                    _ => format!("+{reward}"),
                },
                format!("-> {}", game.name(&ply.state)),
            ]);
            (to_move, last) = (to_move == ply.keeps_turn, ply.state);
        })?;
        let ending = match self.entry.value {
            _ if rows.is_empty() => return Ok(String::new()),
            _ if !ends => "that position has come up before, so play can go on for ever".into(),
            Some(AnyPayoff::Outcome(Outcome::Win)) => format!("{} wins", self.player(true)),
            Some(AnyPayoff::Outcome(Outcome::Loss)) if traits.lone => "the player loses".into(),
            Some(AnyPayoff::Outcome(Outcome::Loss)) => format!("{} wins", self.player(false)),
            Some(AnyPayoff::Score(score)) if traits.lone => {
                format!("the total is {}", traits.units.show(self.spot.total(score)))
            }
            Some(AnyPayoff::Score(score)) => {
                let sign = if self.spot.is_first_players_turn() { 1 } else { -1 };
                format!("{} {}", self.player(true), traits.margin(sign * self.spot.total(score)))
            }
            _ => "it is a draw".into(),
        };
        let board = game
            .diagram(&last)
            .map_or(String::new(), |diagram| format!("{}\n\n", diagram.trim_end()));
        Ok(format!("Best play:\n{}\n{board}{}.", columns(&rows, b"><<><"), capitalised(&ending)))
    }
}
