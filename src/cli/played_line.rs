//! A position, and the moves that led to it.

use super::amount::Amount;
use super::program::AnyProgram;
use super::style::Style;
use crate::erased::Ply;
use crate::game::AnyState;
use crate::text::{capitalised, counted};
use crate::value::{AnyEntry, AnyPayoff, Outcome};

#[derive(Clone)]
pub struct PlayedLine {
    origin: AnyState,
    pub played: Vec<Ply>,
    /// Whether the origin is the game's own start.
    pub from_start: bool,
}

impl PlayedLine {
    /// The position that `--position` and `--after` name.
    pub fn parse(
        program: &mut AnyProgram,
        position: Option<&str>,
        after: &str,
    ) -> Result<Self, String> {
        let origin = match position {
            Some(text) => program
                .rules()
                .parse_name(text)
                .map_err(|why| format!("bad position '{}': {why}", text.trim()))?,
            None => program.rules().start(),
        };
        program.extend_to(&origin);
        let mut line = Self { origin, played: Vec::new(), from_start: position.is_none() };
        for (number, name) in (1..).zip(after.split_whitespace()) {
            line.play(program, name)
                .map_err(|why| format!("move {number}, '{name}', is not legal: {why}"))?;
        }
        Ok(line)
    }

    pub fn play(&mut self, program: &mut AnyProgram, name: &str) -> Result<(), String> {
        self.advance(program.rules().parse_move(self.state(), name)?, program);
        Ok(())
    }

    pub fn advance(&mut self, ply: Ply, program: &mut AnyProgram) {
        program.extend_to(&ply.step.state);
        self.played.push(ply);
    }

    /// The line as it was after this many moves.
    pub fn after(&self, moves: usize) -> Self {
        Self { origin: self.origin.clone(), played: self.played[..moves].to_vec(), ..*self }
    }

    pub fn state(&self) -> &AnyState {
        self.played.last().map_or(&self.origin, |ply| &ply.step.state)
    }

    pub fn states(&self) -> impl Iterator<Item = &AnyState> {
        std::iter::once(&self.origin).chain(self.played.iter().map(|ply| &ply.step.state))
    }

    /// Whether it is the turn of the player who was to move at the origin.
    pub fn is_first_players_turn(&self) -> bool {
        self.played.iter().filter(|ply| !ply.step.keeps_turn).count() % 2 == 0
    }

    /// Who is to move, or who is not.
    pub fn player(&self, to_move: bool, is_single_player: bool) -> &'static str {
        match (self.from_start, to_move == self.is_first_players_turn()) {
            _ if is_single_player => "the player",
            (true, true) => "the first player",
            (true, false) => "the second player",
            (false, _) if to_move => "the player to move",
            (false, _) => "the opponent",
        }
    }

    /// The value of the origin if play goes this way, given the value of this position.
    pub fn total(&self, value: AnyPayoff) -> Amount {
        self.played.iter().rev().fold(value.into(), |value: Amount, ply| value.before(&ply.step))
    }

    /// The rewards so far, for the player to move at the origin.
    pub fn so_far(&self, style: Style) -> Amount {
        self.total(style.kind.payoff(0))
    }

    /// How the game goes from here, in a sentence or two.
    pub fn verdict(&self, style: Style, entry: AnyEntry, is_over: bool) -> String {
        let player = self.player(true, style.is_single_player);
        let within = match (style.named_distance(entry), entry.distance.moves()) {
            (Some(distance), _) => format!(": {distance}"),
            (None, Some(moves)) => format!(" in {}", counted(moves, "move")),
            (None, None) => String::new(),
        };
        let total = if style.kind.has_chance() && !is_over { "expected total" } else { "total" };
        let sentence = match (entry.value, is_over) {
            (None, _) => "no end can be reached".into(),
            (Some(AnyPayoff::Outcome(Outcome::Draw)), true) => {
                "the game is over: it is a draw".into()
            }
            (Some(AnyPayoff::Outcome(Outcome::Win)), true) => {
                format!("the game is over: {player} has won")
            }
            (Some(AnyPayoff::Outcome(Outcome::Loss)), true) => {
                format!("the game is over: {player} has lost")
            }
            (Some(AnyPayoff::Outcome(Outcome::Draw)), _) => {
                "the game is a draw: nobody can force a win".into()
            }
            (Some(AnyPayoff::Outcome(Outcome::Win)), _) => format!("{player} wins{within}"),
            (Some(AnyPayoff::Outcome(Outcome::Loss)), _) => format!("{player} loses{within}"),
            (Some(score), true) if style.win_chance && score.points() != 0 => {
                format!(
                    "the game is over: {player} has {}",
                    if score.points() > 0 { "won" } else { "lost" }
                )
            }
            (Some(score), true) => {
                format!(
                    "the game is over, with a payoff of {} for {player}",
                    style.units.show(score)
                )
            }
            (Some(score), _) if style.is_single_player && !style.win_chance => {
                format!("the best {total} is {}{within}", style.units.show(score))
            }
            (Some(score), _) => format!("{player} {}", style.expectation(score.into())),
        };
        let Some(value) = entry.value.filter(|_| self.has_rewards()) else {
            return capitalised(&sentence) + ".";
        };
        let told = |value| if is_over { style.margin(value) } else { style.expectation(value) };
        let sentence =
            if is_over { capitalised(&sentence) } else { format!("From here on, {sentence}") };
        let overall = match (style.is_single_player, self.from_start) {
            (true, _) => format!("the {total} is {}", style.units.show(self.total(value))),
            (_, true) => format!("the first player {}", told(self.total(value))),
            _ => format!("the player who moved first {}", told(self.total(value))),
        };
        format!("{sentence}.\nCounting the moves already played, {overall}.")
    }

    /// Whether any move so far has earned something.
    pub fn has_rewards(&self) -> bool {
        self.played.iter().any(|ply| ply.step.reward != 0)
    }
}
