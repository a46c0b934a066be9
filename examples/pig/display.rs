//! How positions and moves are written, read and drawn.

use perfect_play::{Notation, Picture, Tile};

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

    fn diagram(&self, Scores { mine, theirs, turn, .. }: &Scores) -> Option<String> {
        Some(format!(
            "to move   {mine:>3} and {turn} in this turn\nopponent  {theirs:>3}\ngoal      {:>3}",
            self.goal
        ))
    }

    fn picture(&self, scores: &Scores) -> Option<Picture<Move>> {
        let choices = [(Move::Roll, [0, 0]), (Move::Hold, [0, 1])];
        let legal =
            &choices[..if scores.is_rolling { 0 } else { 1 + usize::from(scores.turn > 0) }];
        let picture = Picture::new(2, 3, |row, column| match (row, choices.get(column)) {
            (1, _) => Tile::text([scores.mine, scores.turn, scores.theirs][column]).dark(true),
            (_, Some((mv, _))) => {
                Tile::text(self.move_name(scores, mv)).faded(column >= legal.len())
            }
            _ => Tile::default(),
        });
        Some(picture.clicks(legal.iter().copied()).column_labels([
            "to move",
            "this turn",
            "opponent",
        ]))
    }
}
