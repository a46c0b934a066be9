//! How rows, moves and totals are written, read and drawn.

use perfect_play::{
    Axes, Described, Disc, History, Mapped, Notation, Picture, Scoring, Side, Tile,
};

use super::rules::{Coin, CoinLine, End, Row};

impl<P: Coin> CoinLine<P> {
    /// The total that the player to move collects from `row`, given the final `margin`.
    pub fn total(&self, row: Row, margin: i128) -> i128 {
        (self.sum(row) + margin) / 2
    }

    fn sum(&self, row: Row) -> i128 {
        self.coins_in(row).iter().map(|&coin| Into::<i128>::into(coin)).sum()
    }

    fn show(&self, &coin: &P) -> String {
        match self.places {
            0 => coin.to_string(),
            places => format!("{coin}e-{places}").parse().unwrap_or(f64::NAN).to_string(),
        }
    }

    fn coins_in(&self, row: Row) -> &[P] {
        &self.coins[row.first..][..row.len]
    }
}

/// The place of the coin at one end of the row.
fn coin_at(&Row { first, len }: &Row, end: End) -> usize {
    match end {
        End::Left => first,
        End::Right => (first + len).saturating_sub(1),
    }
}

/// A row is a half-open range of coins, counted from 0: `2..5` is the third, fourth and fifth.
impl<P: Coin> Notation for CoinLine<P> {
    fn state_name(&self, row: &Row) -> String {
        format!("{}..{}", row.first, row.first + row.len)
    }

    fn parse_state(&self, text: &str) -> Result<Row, String> {
        let ends =
            text.split_once("..").and_then(|(a, b)| a.parse::<usize>().ok().zip(b.parse().ok()));
        match ends {
            Some((first, end)) if first <= end && end <= self.coins.len() => {
                Ok(Row { first, len: end - first })
            }
            _ => Err(format!(
                "write the coins that are left as a range within 0..{}",
                self.coins.len()
            )),
        }
    }

    fn move_name(&self, _: &Row, end: &End) -> String {
        format!("{end:?}").to_lowercase()
    }

    fn diagram(&self, &row: &Row) -> Option<String> {
        let coins =
            || Vec::from_iter(self.coins_in(row).iter().map(|coin| self.show(coin))).join(" ");
        (1..=40).contains(&row.len).then(coins)
    }
}

impl<P: Coin> Described for CoinLine<P> {
    fn side_to_move(&self, row: &Row) -> Option<Side> {
        Some([Side::First, Side::Second][(self.coins.len() - row.len) % 2])
    }

    fn move_description(&self, row: &Row, &end: &End) -> Option<String> {
        Some(format!("take {}", self.show(&self.coins[coin_at(row, end)])))
    }

    fn scoring(&self, &row: &Row) -> Scoring {
        Scoring::PointsLeft(self.sum(row))
    }

    /// Ten coins to a row, those that are gone in the colour of their owner. If more than 60 are left, only the
    /// two ends are shown.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<End>> {
        let Row { first, len } = *history.state;
        let left = first..first + len;
        let ends = [End::Left, End::Right].map(|end| (end, coin_at(history.state, end)));
        let owner = |coin| {
            let taken = history.moves.iter().find(|&&(_, row, &end)| coin_at(row, end) == coin);
            taken.map_or(Disc::Shared, |(side, ..)| side.disc())
        };
        let shown: Vec<_> = match len {
            _ if self.coins.len() <= 60 => (0..self.coins.len()).map(Some).collect(),
            ..=60 => left.clone().map(Some).collect(),
            _ => (first..first + 14)
                .map(Some)
                .chain([None; 2])
                .chain((left.end - 14..left.end).map(Some))
                .collect(),
        };
        let columns = shown.len().clamp(1, 10);
        let tile = |row: usize, column: usize| match shown.get(row * columns + column) {
            Some(&Some(at)) => Tile::score(Into::<i128>::into(self.coins[at]) as i64)
                .disc(owner(at))
                .faded(!left.contains(&at) && owner(at) == Disc::Shared)
                .bare(!left.contains(&at)),
            Some(None) => Tile::text('…').bare(true),
            None => Tile::default().bare(true),
        };
        let place = |coin| {
            shown.iter().position(|&at| at == Some(coin)).map(|at| [at / columns, at % columns])
        };
        let clicks = ends.into_iter().filter_map(|(end, coin)| Some((end, place(coin)?)));
        Some(Picture::new(shown.len().div_ceil(columns), columns, tile).clicks(clicks))
    }
}

impl<P: Coin> Mapped for CoinLine<P> {
    fn axes(&self) -> Axes {
        Axes::plane("coins gone from the left", "coins left in the row")
    }

    fn point(&self, row: &Row) -> Option<[i64; 2]> {
        (row.len > 0).then_some([row.first as i64, row.len as i64])
    }
}
