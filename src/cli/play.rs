//! `play`.

use std::collections::HashSet;
use std::io::{BufRead, Read, Write};

use super::failure::Failure;
use super::input::keyboard;
use super::oracle::{Oracle, Ticket};
use super::session::Session;
use super::spot::Spot;
use super::view::{AnySolution, AnyState, Ply};
use super::words::columns;
use crate::error::Error;
use crate::value::{AnyPayoff, Entry};

const HELP: &str = "Type a move, or: hint, values, undo, why, help, quit.";
const MORE_HELP: &str = "  hint    a best move
  values  every move, with what it is worth
  undo    take back your last move
  why     the moves of yours that lost something
  quit    leave the game";
const LISTED: usize = 40;
const LONGEST_LINE: u64 = 1 << 16;

struct Match<'a, 'b> {
    session: &'a mut Session<'b>,
    oracle: Oracle,
    spot: Spot,
    /// Whether the person has the turns of the player who is to move at the spot's origin.
    is_first: bool,
    /// How many moves the options had played.
    given: usize,
    out: &'a mut dyn Write,
}

pub fn play(session: &mut Session<'_>, second: bool, out: &mut dyn Write) -> Result<(), Failure> {
    if second && session.traits.lone {
        return Err(Failure::input("--second needs a game for two"));
    }
    let (mut keys, is_terminal) = keyboard().map_err(Failure::Input)?;
    let (oracle, spot) = (session.oracle(true)?, session.spots()[0].clone());
    let (is_first, given) = (spot.is_first_players_turn() != second, spot.played.len());
    let mut game = Match { session, oracle, spot, is_first, given, out };
    game.say(HELP)?;
    let mut has_changed = true;
    while game.reply()? {
        if has_changed {
            game.show()?;
        }
        write!(game.out, "Your move> ")?;
        game.out.flush()?;
        let mut line = Vec::new();
        let has_ended = keys.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0;
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{feff}').trim();
        if has_ended || !is_terminal {
            game.say(line)?;
        }
        match game.obey(line)? {
            Some(changed) if !has_ended => has_changed = changed,
            _ => break,
        }
    }
    Ok(())
}

impl Match<'_, '_> {
    fn say(&mut self, text: &str) -> Result<(), Failure> {
        Ok(self.session.print(self.out, text)?)
    }

    fn ask<T>(
        &self,
        state: &AnyState,
        question: impl Fn(&dyn AnySolution) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.oracle.ask(&*self.session.game, state, &Ticket::default(), question)
    }

    fn entry(&self, state: &AnyState) -> Result<Entry<AnyPayoff>, Error> {
        self.session
            .game
            .ending(state)
            .map_or_else(|| self.ask(state, |solution| solution.entry(state)), Ok)
    }

    /// A best move or, where none leads to an end, the first.
    fn best(&self, state: &AnyState) -> Result<Option<Ply>, Error> {
        let best = self.ask(state, |solution| solution.best_move(state))?;
        Ok(best.map(|(ply, _)| ply).or_else(|| self.session.game.plies(state, 1).pop()))
    }

    fn is_yours(&self, spot: &Spot) -> bool {
        spot.is_first_players_turn() == self.is_first
    }

    /// A value of the spot, as the person's total from the origin.
    fn total(&self, spot: &Spot, entry: Entry<AnyPayoff>) -> Option<i128> {
        entry.value.map(|value| spot.total(value.points()) * if self.is_first { 1 } else { -1 })
    }

    fn board(&self) -> String {
        let (game, state) = (&self.session.game, self.spot.state());
        let board =
            game.diagram(state).unwrap_or_else(|| format!("Position: {}", game.name(state)));
        format!("\n{}", board.trim_end())
    }

    fn show(&mut self) -> Result<(), Failure> {
        let (traits, mut text) = (self.session.traits, self.board());
        if self.spot.played.iter().any(|ply| ply.reward != 0) {
            let so_far = self.spot.total(0) * if self.is_first { 1 } else { -1 };
            text += &format!(
                "\nYour {} so far: {}",
                if traits.lone { "total" } else { "lead" },
                traits.units.show(so_far)
            );
        }
        let mut names: Vec<_> = self
            .session
            .game
            .plies(self.spot.state(), LISTED + 1)
            .into_iter()
            .map(|ply| ply.name.to_string())
            .collect();
        names.iter_mut().skip(LISTED).for_each(|name| *name = "...".into());
        self.say(&format!("{text}\nMoves: {}", names.join(" ")))
    }

    /// Makes the solver's moves, and tells whether the game goes on.
    fn reply(&mut self) -> Result<bool, Failure> {
        let mut seen = HashSet::new();
        loop {
            if let Some(ending) = self.session.game.ending(self.spot.state()) {
                return self.finish(ending).map(|()| false);
            } else if self.is_yours(&self.spot) {
                return Ok(true);
            } else if !seen.insert(self.session.game.name(self.spot.state())) {
                return self.say("The solver can keep the turn for ever.\nDraw.").map(|()| false);
            }
            let Some(ply) = self.best(self.spot.state())? else { continue };
            self.say(&format!("The solver plays {}.", ply.name))?;
            self.spot.advance(ply, &mut *self.session.game);
        }
    }

    /// Tells whether the position has changed. `None` ends the game.
    fn obey(&mut self, line: &str) -> Result<Option<bool>, Failure> {
        let Err(why) = self.spot.play(&mut *self.session.game, line) else { return Ok(Some(true)) };
        let (state, traits) = (self.spot.state(), self.session.traits);
        let answer = match &*line.to_lowercase() {
            "" => return Ok(Some(false)),
            "quit" | "exit" | "q" => return Ok(None),
            "help" | "?" => Ok(format!("{HELP}\n{MORE_HELP}")),
            "undo" | "u" => match self.your_turns().pop() {
                Some(before) => {
                    self.spot = before;
                    return Ok(Some(true));
                }
                None => Ok("You have made no move to take back.".into()),
            },
            "hint" | "h" => {
                self.ask(state, |solution| solution.best_move(state)).map(|best| match best {
                    Some((ply, entry)) => format!("Play {}: {}.", ply.name, traits.brief(entry)),
                    None => "No move leads to an end.".into(),
                })
            }
            "values" | "v" => self.ask(state, |solution| solution.moves(state)).map(|moves| {
                columns(
                    &Vec::from_iter(
                        moves
                            .into_iter()
                            .map(|(ply, entry)| [ply.name.to_string(), traits.brief(entry)]),
                    ),
                    b"<<",
                )
            }),
            "why" | "w" => self.mistakes().map(|text| {
                if text.is_empty() { "You have made no mistake.".into() } else { text }
            }),
            _ => Ok(format!(
                "'{}' is not a legal move: {why}.",
                line.replace(char::is_control, "?").chars().take(LISTED).collect::<String>()
            )),
        };
        // A question that cannot be answered is no reason to lose the game.
        self.say(&answer.unwrap_or_else(|error| format!("No answer: {error}.")))
            .map(|()| Some(false))
    }

    /// The spot before each of the person's moves.
    fn your_turns(&self) -> Vec<Spot> {
        (self.given..self.spot.played.len())
            .map(|moves| self.spot.after(moves))
            .filter(|spot| self.is_yours(spot))
            .collect()
    }

    /// A line for each move that lowered the value.
    fn mistakes(&self) -> Result<String, Error> {
        let (traits, mut text) = (self.session.traits, String::new());
        for before in self.your_turns() {
            let (number, after) =
                (before.played.len() + 1, self.spot.after(before.played.len() + 1));
            let (had, has) = (
                self.total(&before, self.entry(before.state())?),
                self.total(&after, self.entry(after.state())?),
            );
            let Some(had) = had.filter(|&had| Some(had) > has) else { continue };
            let outcome = |value: i128| ["a loss", "a draw", "a win"][(value + 1) as usize];
            let harm = match has {
                None => "left no way to an end".into(),
                Some(has) if traits.outcomes => {
                    format!("turned {} into {}", outcome(had), outcome(has))
                }
                Some(has) => {
                    format!("cost {}", traits.units.show(had - has).trim_start_matches('-'))
                }
            };
            let better = self
                .best(before.state())?
                .map_or(String::new(), |best| format!(" {} was right.", best.name));
            text += &format!("Move {number}, {}, {harm}.{better}\n", after.played[number - 1].name);
        }
        Ok(text)
    }

    fn finish(&mut self, ending: Entry<AnyPayoff>) -> Result<(), Failure> {
        let (traits, total) = (self.session.traits, self.total(&self.spot, ending));
        self.say(&self.board())?;
        let show =
            |total: Option<i128>| total.map_or("none".into(), |total| traits.units.show(total));
        let (summary, result) = if traits.outcomes {
            (String::new(), total)
        } else if traits.lone {
            let start = self.spot.after(self.given);
            let best = self.total(&start, self.entry(start.state())?);
            (
                format!("Your total is {}, and the best is {}.\n", show(total), show(best)),
                total.filter(|_| total == best).map(|_| 1),
            )
        } else {
            (format!("Your margin is {}.\n", show(total)), total)
        };
        let last = match result {
            Some(1..) => "You win.",
            Some(0) => "Draw.",
            _ => "You lose.",
        };
        let mistakes =
            if traits.outcomes && result > Some(0) { String::new() } else { self.mistakes()? };
        self.say(&format!("{mistakes}{summary}{last}"))
    }
}
