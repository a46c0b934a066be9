//! The counters of a FEN, and the fifty-move rule: 100 plies without a capture or a mate are a draw.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use perfect_play::{Distance, Error, Game, History, Notation, Outcome, Side, Solution};

use super::conversion::Conversion;
use super::display::fields;
use super::rules::Ending;

const LIMIT: u64 = 100;

/// The clock and the number of the move in the position that was typed, as a FEN or as an EPD record gives them.
fn counters(history: &History<'_, Ending>) -> [u64; 2] {
    let text = history.typed.unwrap_or_default().replace(';', " ");
    let words = Vec::from_iter(fields(&text).skip(4));
    let counts = Vec::from_iter(words.iter().map_while(|word| word.parse::<u32>().ok()));
    let operand = |opcode| words.windows(2).find(|pair| pair[0] == opcode)?[1].parse().ok();
    [(0, "hmvc", 0), (1, "fmvn", 1)].map(|(at, opcode, default)| {
        operand(opcode).or(counts.get(at).copied()).unwrap_or(default).into()
    })
}

/// The clock in each position of the history.
fn clocks(history: &History<'_, Ending>) -> Vec<u64> {
    let positions = history.moves.iter().map(|&(_, position, _)| position);
    let men = Vec::from_iter(positions.chain([history.state]).map(|position| position.present()));
    let mut clocks = vec![counters(history)[0]];
    for (ply, pair) in men.windows(2).enumerate() {
        clocks.push(if pair[0] == pair[1] { clocks[ply] + 1 } else { 0 });
    }
    clocks
}

/// The position with its counters.
pub fn fen(ending: &Ending, history: &History<'_, Ending>) -> String {
    let clock = clocks(history)[history.moves.len()];
    let replies = history.moves.iter().filter(|(side, ..)| *side == Side::Second).count();
    let number = counters(history)[1] + replies as u64;
    ending.state_name(history.state).replace("- 0 1", &format!("- {clock} {number}"))
}

/// The tables of distance to conversion that have been needed, by the set of men.
#[derive(Default)]
pub struct FiftyMoveRule(Mutex<HashMap<u8, Solution<Conversion>>>);

impl FiftyMoveRule {
    /// The outcome of a position that is won or lost without the rule. `None` if its mate comes in time.
    pub fn outcome(
        &self,
        ending: &Ending,
        history: &History<'_, Ending>,
        to_mate: Distance,
    ) -> Result<Option<Outcome>, Error> {
        let (position, clocks) = (history.state, clocks(history));
        let (clock, earlier) = (clocks[history.moves.len()], &clocks[..history.moves.len()]);
        // A mate with the last ply stands.
        let is_mate = ending.payoff(position).is_some();
        if earlier.iter().any(|&clock| clock >= LIMIT) || (clock >= LIMIT && !is_mate) {
            return Ok(Some(Outcome::Draw));
        } else if is_mate || to_mate.moves().is_some_and(|plies| clock + plies <= LIMIT) {
            return Ok(None);
        }
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let table = match tables.entry(position.present()) {
            Entry::Occupied(table) => table.into_mut(),
            Entry::Vacant(place) => place.insert(Conversion::solve(ending.of(position.present()))?),
        };
        let conversion = table.at(&position.without_gaps())?;
        let is_in_time = conversion.distance().moves().is_some_and(|plies| clock + plies <= LIMIT);
        Ok(if is_in_time { conversion.value() } else { Some(Outcome::Draw) })
    }
}
