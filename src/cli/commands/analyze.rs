//! `analyze`: every legal move, best first.

use std::io::Write;

use super::question::{AnswerJson, MoveJson, Question};
use crate::cli::failure::Failure;
use crate::cli::output::columns;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::error::Error;

pub fn analyze(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let solution = session.solve(Need::Moves)?;
    for line in session.lines() {
        let question = Question::new(session, &solution, line)?;
        let text = match session.arguments.json {
            true => serde_json::to_string(&question.analyze_json()?)?,
            false => question.ranking()?,
        };
        session.print(out, &text)?;
    }
    Ok(())
}

impl Question<'_> {
    fn analyze_json(&self) -> Result<AnswerJson, Error> {
        let moves = self.solution.ranked_moves(self.line.state())?;
        let best =
            moves.first().filter(|(_, entry)| entry.value.is_some()).map(|(name, _)| name.clone());
        let moves = moves.into_iter().map(|(name, entry)| MoveJson {
            r#move: name,
            value: self.session.style.json(entry.value),
            distance: entry.distance.moves(),
        });
        Ok(AnswerJson { moves: Some(moves.collect()), ..self.json(best)? })
    }

    fn ranking(&self) -> Result<String, Error> {
        let style = self.session.style;
        let moves = self.solution.ranked_moves(self.line.state())?;
        let rows: Vec<_> =
            moves.into_iter().map(|(name, entry)| [name.to_string(), style.brief(entry)]).collect();
        let alignment = if style.outcomes { b"<<" } else { b"<>" };
        Ok(format!("{}\n{}", self.heading(), columns(&rows, alignment)))
    }
}
