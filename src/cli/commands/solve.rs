//! `solve`: the value of a position, a best move, and perhaps the whole line.

use std::io::Write;

use super::question::{AnswerJson, Question};
use crate::cli::failure::{Failure, say};
use crate::cli::output::columns;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::erased::{Name, Ply};
use crate::error::Error;
use crate::text::capitalised;
use crate::value::{AnyPayoff, Outcome};

pub fn solve(
    session: &mut Session<'_>,
    with_line: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let could_skip =
        session.program.rules().info.facts.heaps && !session.arguments.settings.outcome_only;
    let solution = session.solve(if with_line { Need::Line } else { Need::Moves }).inspect_err(|error| {
        if could_skip && matches!(error, Error::TooLarge { .. }) {
            say("note: --outcome-only skips the distance, and then a proven period answers for any size");
        }
    })?;
    for line in session.lines() {
        let question = Question::new(session, &solution, line)?;
        let mut text = match session.arguments.json {
            true => serde_json::to_string(&question.solve_json(with_line)?)?,
            false if session.arguments.positions.is_some() => question.one_line()?,
            false => question.summary()?,
        };
        if with_line && !session.arguments.json {
            text = format!("{}\n\n{}", text.trim_end(), question.line_text()?);
        }
        session.print(out, &text)?;
    }
    Ok(())
}

impl Question<'_> {
    fn best_move(&self) -> Result<Option<Name>, Error> {
        Ok(self.solution.best_ply(self.line.state())?.map(|(ply, _)| ply.name))
    }

    fn solve_json(&self, with_line: bool) -> Result<AnswerJson, Error> {
        if !with_line {
            return self.json(self.best_move()?);
        }
        let mut moves = Vec::new();
        let ends = self.solution.follow_line(self.line.state(), |ply| moves.push(ply.name))?;
        let mut json = self.json(moves.first().cloned())?;
        if ends && !self.session.style.outcomes {
            json.distance = Some(moves.len() as u64);
        }
        Ok(AnswerJson { line: Some(moves), ..json })
    }

    /// Who is to move, or who is not.
    fn player(&self, to_move: bool) -> &'static str {
        self.line.player(to_move, self.session.style.is_single_player)
    }

    fn summary(&self) -> Result<String, Error> {
        if let Some(summary) = &self.session.program.changes.summary {
            return summary(&self.answer()?);
        }
        Ok(self.heading()
            + &self.best_move()?.map_or(String::new(), |best| format!("Best move: {best}")))
    }

    fn one_line(&self) -> Result<String, Error> {
        let best = self.best_move()?.map_or(String::new(), |best| format!(", best move {best}"));
        let (name, value) = (
            self.session.program.rules().name_of(self.line.state()),
            self.session.style.brief(self.entry),
        );
        let exact = self.session.fraction(self.line.state()).flatten();
        let exact = exact.map_or(String::new(), |fraction| format!(", exactly {fraction}"));
        Ok(format!("{name}: {value}{exact}{best}"))
    }

    /// Best play, move by move.
    fn line_text(&self) -> Result<String, Error> {
        let (game, style) = (self.session.program.rules(), self.session.style);
        let (mut rows, mut to_move, mut last) = (Vec::new(), true, self.line.state().clone());
        let ends = self.solution.follow_line(self.line.state(), |Ply { name, step }| {
            let reward = style.units.show(style.kind.payoff(step.reward));
            rows.push([
                format!("{}.", self.line.played.len() + rows.len() + 1),
                if style.is_single_player {
                    String::new()
                } else {
                    self.player(to_move)["the ".len()..].into()
                },
                name.to_string(),
                match step.reward {
                    0 => String::new(),
                    _ if reward.starts_with('-') => reward,
                    _ => format!("+{reward}"),
                },
                format!("-> {}", game.name_of(&step.state)),
            ]);
            (to_move, last) = (to_move == step.keeps_turn, step.state);
        })?;
        let ending = match self.entry.value {
            _ if rows.is_empty() => return Ok(String::new()),
            _ if game.chance_moves(&last) => "then chance moves".into(),
            _ if !ends => "that position has come up before, so play can go on for ever".into(),
            Some(AnyPayoff::Outcome(Outcome::Win)) => format!("{} wins", self.player(true)),
            Some(AnyPayoff::Outcome(Outcome::Loss)) if style.is_single_player => {
                "the player loses".into()
            }
            Some(AnyPayoff::Outcome(Outcome::Loss)) => format!("{} wins", self.player(false)),
            None | Some(AnyPayoff::Outcome(Outcome::Draw)) => "it is a draw".into(),
            Some(score) if style.is_single_player => {
                format!("the total is {}", style.units.show(self.line.total(score)))
            }
            Some(score) => {
                let total = self.line.total(score);
                let margin = if self.line.is_first_players_turn() { total } else { -total };
                format!("{} {}", self.player(true), style.margin(margin))
            }
        };
        let board = game
            .diagram(&last)
            .map_or(String::new(), |diagram| format!("{}\n\n", diagram.trim_end()));
        Ok(format!("Best play:\n{}\n{board}{}.", columns(&rows, b"><<><"), capitalised(&ending)))
    }
}
