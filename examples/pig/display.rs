//! How positions and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Picture, Side, Tile};

use super::rules::{Move, Pig, Scores};

/// A position is the mover's score, the opponent's, and the turn's total: `40,60+21`. A `?` after it says
/// that the die is rolling. A move is `roll`, `hold` or a face.
impl Notation for Pig {
    fn state_name(&self, &Scores { mine, theirs, turn, is_rolling }: &Scores) -> String {
        format!("{mine},{theirs}+{turn}{}", if is_rolling { "?" } else { "" })
    }

    fn parse_state(&self, text: &str) -> Result<Scores, String> {
        let numbers: Option<Vec<u16>> =
            text.trim_end_matches('?').split([',', '+']).map(|n| n.trim().parse().ok()).collect();
        let (mine, theirs, turn) =
            match numbers.as_deref() {
                Some(&[mine, theirs]) => (mine, theirs, 0),
                Some(&[mine, theirs, turn]) => (mine, theirs, turn),
                _ => return Err(
                    "write the mover's score, the opponent's and the turn's total, as in 40,60+21"
                        .into(),
                ),
            };
        if mine.max(theirs) >= self.goal || turn > self.goal + 5 - mine {
            return Err(format!("the game ends at {} points", self.goal));
        }
        Ok(Scores { mine, theirs, turn, is_rolling: text.ends_with('?') })
    }

    fn move_name(&self, _: &Scores, mv: &Move) -> String {
        match mv {
            Move::Roll => "roll".into(),
            Move::Hold => "hold".into(),
            Move::Face(face) => face.to_string(),
        }
    }
}

impl Pig {
    /// The first player's score and the second's. The turn that wins counts without a hold.
    fn banked(&self, history: &History<'_, Self>) -> [u16; 2] {
        let Scores { mine, theirs, turn, .. } = *history.state;
        let winning = if self.payoff(history.state).is_some() { turn } else { 0 };
        history.side.in_order([mine + winning, theirs])
    }
}

impl Described for Pig {
    fn move_description(&self, scores: &Scores, mv: &Move) -> Option<String> {
        match mv {
            Move::Hold => Some(format!("bank {}", scores.turn)),
            Move::Roll | Move::Face(1) if scores.turn == 0 => None,
            Move::Roll => Some(format!("risk {}", scores.turn)),
            Move::Face(1) => Some(format!("lose the turn's {}", scores.turn)),
            Move::Face(face) => Some(format!("{} in this turn", scores.turn + face)),
        }
    }

    fn end_description(&self, scores: &Scores) -> Option<String> {
        Some(format!("{} to {}", scores.mine + scores.turn, scores.theirs))
    }

    fn diagram_after(&self, history: &History<'_, Self>) -> Option<String> {
        let turn = match self.payoff(history.state) {
            Some(_) => format!(", of which {} in the winning turn", history.state.turn),
            None => format!(" and {} in this turn", history.state.turn),
        };
        let ([first, second], [a, b]) = (self.banked(history), history.side.in_order([&*turn, ""]));
        Some(format!(
            "first player   {first:>3}{a}\nsecond player  {second:>3}{b}\ngoal           {:>3}",
            self.goal
        ))
    }

    /// The two scores with the die between them, and below it the turn's total and the two choices.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<Move>> {
        let scores = history.state;
        let score = |side: Side| {
            Tile::text(self.banked(history)[side as usize])
                .disc(side.disc())
                .caption(format!("of {}", self.goal))
        };
        let die = match history.moves.last() {
            Some(&(.., &Move::Face(face))) => Tile::die(face as u8),
            _ => Tile::text('?').caption("die"),
        };
        let is_over = self.payoff(scores).is_some();
        let can_roll = !scores.is_rolling && !is_over;
        let turn = if is_over { "winning turn" } else { "this turn" };
        let tiles = [
            [score(Side::First).bare(true), die.bare(true), score(Side::Second).bare(true)],
            [
                Tile::text("Roll").faded(!can_roll),
                Tile::text(scores.turn).caption(turn).disc(history.side.disc()).bare(true),
                Tile::text("Hold").faded(!can_roll || scores.turn == 0),
            ],
        ];
        let clicks = self.moves(scores).into_iter().filter_map(|mv| match mv {
            Move::Roll => Some((mv, [1, 0])),
            Move::Hold => Some((mv, [1, 2])),
            Move::Face(_) => None,
        });
        Some(Picture::new(2, 3, |row, column| tiles[row][column].clone()).clicks(clicks))
    }
}
