//! How positions and moves are written, read and drawn.

use perfect_play::Notation;

use super::board::seeds_in;
use super::rules::{Kalah, Rows};

/// A position is the mover's holes and then the opponent's, each in the order of sowing:
/// `4,4,0/1,5,5`. A move is the hole's number, from 1.
impl Notation for Kalah {
    fn state_name(&self, rows: &Rows) -> String {
        let row = |row| {
            (0..self.holes)
                .map(|hole| seeds_in(row, hole).to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        rows.0.map(row).join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Rows, String> {
        let row = |text: &str| {
            let seeds: Vec<u8> =
                text.split(',').map(|seeds| seeds.trim().parse().ok()).collect::<Option<_>>()?;
            (seeds.len() == self.holes).then_some(seeds)
        };
        let rows = text.split_once('/').and_then(|(mine, theirs)| Some([row(mine)?, row(theirs)?]));
        let rows = rows.ok_or_else(|| {
            format!("write the mover's {} holes, a slash, and the opponent's", self.holes)
        })?;
        if rows.iter().flatten().map(|&seeds| u32::from(seeds)).sum::<u32>() > self.all_seeds() {
            return Err(format!("the game has only {} seeds", self.all_seeds()));
        }
        Ok(Rows(rows.map(|row| row.iter().rfold(0, |row, &seeds| row << 8 | u128::from(seeds)))))
    }

    fn move_name(&self, _: &Rows, hole: &usize) -> String {
        (hole + 1).to_string()
    }

    fn diagram(&self, &Rows([mine, theirs]): &Rows) -> Option<String> {
        let row = |seeds: &dyn Fn(usize) -> usize| {
            (0..self.holes).map(|hole| format!("{:>3}", seeds(hole))).collect::<String>()
        };
        Some(format!(
            "opponent {}\nto move  {}\nhole     {}",
            row(&|hole| seeds_in(theirs, self.holes - 1 - hole).into()),
            row(&|hole| seeds_in(mine, hole).into()),
            row(&|hole| hole + 1)
        ))
    }
}
