//! How positions and moves are written, read and drawn.

use perfect_play::{Described, Game, History, Notation, Picture, Scoring, Side, Tile};

use super::board::{seeds_in, total};
use super::rules::{Kalah, Rows};

impl Kalah {
    /// The seeds in the first player's store and in the second's. At the end, each has also taken in its own row.
    fn stores(&self, History { state, side, moves, .. }: &History<'_, Self>) -> [i32; 2] {
        let is_over = self.payoff(state).is_some();
        let mut stores = side.in_order(state.0).map(|row| if is_over { total(row) } else { 0 });
        for &(side, rows, hole) in moves {
            stores[side as usize] += self.play(rows, hole).reward;
        }
        stores
    }

    /// The holes that stand in a column of the board, the second player's and below it the first player's.
    fn column(&self, history: &History<'_, Self>, column: usize) -> [(usize, u8); 2] {
        let is_over = self.payoff(history.state).is_some();
        let [first, second] = if is_over { [0; 2] } else { history.side.in_order(history.state.0) };
        [(second, self.holes - 1 - column), (first, column)]
            .map(|(row, hole)| (hole, seeds_in(row, hole)))
    }
}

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
}

/// The first player sits at the bottom, and has the store on the right.
impl Described for Kalah {
    fn move_description(&self, rows: &Rows, &hole: &usize) -> Option<String> {
        let (seeds, step) = (seeds_in(rows.0[0], hole), self.play(rows, &hole));
        let stored =
            if step.reward > 0 { format!(", store {}", step.reward) } else { String::new() };
        let goes_again = step.keeps_turn && self.payoff(&step.state).is_none();
        Some(format!("sow {seeds}{stored}{}", if goes_again { ", go again" } else { "" }))
    }

    fn scoring(&self, &Rows([mine, theirs]): &Rows) -> Scoring {
        Scoring::PointsLeft((total(mine) + total(theirs)).into())
    }

    fn diagram_after(&self, history: &History<'_, Self>) -> Option<String> {
        let [first, second] = self.stores(history);
        let [(far_holes, far), (near_holes, near)] = [0, 1].map(|row| {
            let holes = (0..self.holes).map(|column| self.column(history, column)[row]);
            holes
                .map(|(hole, seeds)| (format!("{:>3}", hole + 1), format!("{seeds:>3}")))
                .collect::<(String, String)>()
        });
        Some(format!(
            "hole           {far_holes}\n\
             second player  {far}   store {second}\n\
             first player   {near}   store {first}\n\
             hole           {near_holes}"
        ))
    }

    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<usize>> {
        let stores = self.stores(history);
        let store = |side: Side| {
            Tile::text(stores[side as usize]).disc(side.disc()).caption("store").dark(true)
        };
        let picture =
            Picture::new(3, self.holes + 2, |row, column| match (row, column.checked_sub(1)) {
                (1, None) => store(Side::Second),
                (1, Some(column)) if column == self.holes => store(Side::First),
                (0 | 2, Some(column)) if column < self.holes => {
                    let (hole, seeds) = self.column(history, column)[row / 2];
                    let side = if row == 0 { Side::Second } else { Side::First };
                    Tile::text(seeds)
                        .disc(side.disc())
                        .faded(seeds == 0)
                        .caption(format!("hole {}", hole + 1))
                }
                _ => Tile::default().bare(true),
            });
        let place =
            |hole| if history.side == Side::First { [2, hole + 1] } else { [0, self.holes - hole] };
        Some(picture.clicks(self.moves(history.state).into_iter().map(|hole| (hole, place(hole)))))
    }
}
