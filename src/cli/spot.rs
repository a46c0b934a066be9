//! A position, and the moves that led to it.

use super::view::{AnyGame, AnyState, Ply};
use crate::escape::unescape;

#[derive(Clone)]
pub struct Spot {
    origin: AnyState,
    pub played: Vec<Ply>,
    /// Whether the origin is the game's own start.
    pub from_start: bool,
}

impl Spot {
    /// The position that `--position` and `--after` name.
    pub fn parse(
        game: &mut dyn AnyGame,
        position: Option<&str>,
        after: &str,
    ) -> Result<Self, String> {
        let origin = match position {
            Some(text) => parse_state(game, text)
                .map_err(|why| format!("bad position '{}': {why}", text.trim()))?,
            None => game.start(),
        };
        game.extend_to(&origin);
        let mut spot = Self { origin, played: Vec::new(), from_start: position.is_none() };
        for (number, name) in (1..).zip(after.split_whitespace()) {
            spot.play(game, name)
                .map_err(|why| format!("move {number}, '{name}', is not legal: {why}"))?;
        }
        Ok(spot)
    }

    pub fn play(&mut self, game: &mut dyn AnyGame, name: &str) -> Result<(), String> {
        self.advance(game.parse_move(self.state(), name)?, game);
        Ok(())
    }

    pub fn advance(&mut self, ply: Ply, game: &mut dyn AnyGame) {
        game.extend_to(&ply.state);
        self.played.push(ply);
    }

    /// The spot as it was after so many moves.
    pub fn after(&self, moves: usize) -> Self {
        Self { origin: self.origin.clone(), played: self.played[..moves].to_vec(), ..*self }
    }

    pub fn state(&self) -> &AnyState {
        self.played.last().map_or(&self.origin, |ply| &ply.state)
    }

    pub fn states(&self) -> impl Iterator<Item = &AnyState> {
        std::iter::once(&self.origin).chain(self.played.iter().map(|ply| &ply.state))
    }

    /// Whether it is the turn of the player who was to move at the origin.
    pub fn is_first_players_turn(&self) -> bool {
        self.played.iter().filter(|ply| !ply.keeps_turn).count() % 2 == 0
    }

    /// Who is to move, or who is not.
    pub fn player(&self, to_move: bool, lone: bool) -> &'static str {
        match (self.from_start, to_move == self.is_first_players_turn()) {
            _ if lone => "the player",
            (true, true) => "the first player",
            (true, false) => "the second player",
            (false, _) if to_move => "the player to move",
            (false, _) => "the opponent",
        }
    }

    /// The value of the origin if play goes this way, given the value of this position.
    pub fn total(&self, value: i64) -> i128 {
        self.played.iter().rev().fold(value.into(), |value: i128, ply| {
            i128::from(ply.reward) + if ply.keeps_turn { value } else { -value }
        })
    }
}

/// Outer blanks count only if a state has just that name. An escaped name is read too.
fn parse_state(game: &dyn AnyGame, text: &str) -> Result<AnyState, String> {
    let named = |name: &str| {
        (name != text.trim())
            .then(|| game.parse_state(name).ok())?
            .filter(|state| game.name(state).0 == name)
    };
    named(text).map_or_else(
        || game.parse_state(text.trim()).or_else(|why| named(&unescape(text)).ok_or(why)),
        Ok,
    )
}
