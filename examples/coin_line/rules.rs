//! Coins lie in a row. Two players take turns to remove one from either end, and keep its value.
//!
//! * Recurrence: with coins `i..j` left, the player to move finishes ahead by
//!   `margin(i, j) = max(coin[i] - margin(i + 1, j), coin[j - 1] - margin(i, j - 1))`.
//!   The first player's total is half of the sum of all coins plus the margin.
//! * Base case: with no coin left, the margin is 0.
//! * Order: by the number of coins left, which is the layer.
//! * Cost: n²/2 states in time, and two rows of n numbers in memory.

use perfect_play::{
    Axes, Disc, Facts, Game, Indexed, Layered, Mapped, Notation, Payoff, Picture, Step, Tile,
};

/// `P` is `i64`, or `i32` for twice the speed where every margin fits.
pub struct CoinLine<P> {
    pub coins: Vec<P>,
    /// The coins are in units of `10^-places`. Only the diagram needs to know.
    pub places: u32,
}

/// The coins that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub first: usize,
    pub len: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum End {
    Left,
    Right,
}

pub trait Coin: Payoff<Reward = Self> + Default + Into<i128> {}
impl Coin for i32 {}
impl Coin for i64 {}

impl<P: Coin> CoinLine<P> {
    pub fn new(coins: Vec<P>) -> Self {
        Self { coins, places: 0 }
    }

    /// What the player to move collects of `row`, finishing ahead by `margin`.
    pub fn total(&self, row: Row, margin: i128) -> i128 {
        (self.of(row).iter().map(|&coin| Into::<i128>::into(coin)).sum::<i128>() + margin) / 2
    }

    fn of(&self, row: Row) -> &[P] {
        &self.coins[row.first..][..row.len]
    }
}

impl<P: Coin> Game for CoinLine<P> {
    type State = Row;
    type Move = End;
    type Payoff = P;

    const FACTS: Facts<Self> =
        Facts::new().notation().layered().indexed().mapped().identified(|game: &Self, f| {
            write!(f, "coin line of {} coins: {:?}", game.coins.len(), game.coins)
        });

    fn start(&self) -> Row {
        Row { first: 0, len: self.coins.len() }
    }

    fn payoff(&self, row: &Row) -> Option<P> {
        (row.len == 0).then(P::default)
    }

    fn moves(&self, _: &Row) -> impl IntoIterator<Item = End> {
        [End::Left, End::Right]
    }

    fn play(&self, &Row { first, len }: &Row, end: &End) -> Step<Self> {
        match end {
            End::Left => {
                Step::to(Row { first: first + 1, len: len - 1 }).scoring(self.coins[first])
            }
            End::Right => {
                Step::to(Row { first, len: len - 1 }).scoring(self.coins[first + len - 1])
            }
        }
    }
}

impl<P: Coin> Layered for CoinLine<P> {
    fn layer(&self, row: &Row) -> usize {
        row.len
    }
}

impl<P: Coin> Indexed for CoinLine<P> {
    fn size(&self, len: usize) -> usize {
        self.coins.len() + 1 - len
    }

    fn index(&self, row: &Row) -> usize {
        row.first
    }

    fn state(&self, len: usize, first: usize) -> Option<Row> {
        Some(Row { first, len })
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

/// `2..5` is what lies between the second gap and the fifth: the third, fourth and fifth coins.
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
        let show = |&coin: &P| match self.places {
            0 => coin.to_string(),
            places => format!("{coin}e-{places}").parse().unwrap_or(f64::NAN).to_string(),
        };
        let coins = || self.of(row).iter().map(show).collect::<Vec<_>>().join(" ");
        (1..=40).contains(&row.len).then(coins)
    }

    /// In rows of ten. Of a long line, just the two ends of what is left.
    fn picture(&self, &Row { first, len }: &Row) -> Option<Picture<End>> {
        let (left, ends) = (
            first..first + len,
            [(End::Left, first), (End::Right, (first + len).saturating_sub(1))],
        );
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
                .disc(Disc::Shared)
                .faded(!left.contains(&at)),
            Some(None) => Tile::text('…'),
            None => Tile::default(),
        };
        let place = |coin| {
            shown.iter().position(|&at| at == Some(coin)).map(|at| [at / columns, at % columns])
        };
        let clicks = ends.into_iter().filter_map(|(end, coin)| Some((end, place(coin)?)));
        Some(Picture::new(shown.len().div_ceil(columns), columns, tile).clicks(clicks))
    }
}
