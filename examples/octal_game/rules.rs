//! An octal game is played on heaps of counters, and whoever cannot move loses. The `k`th digit after
//! the point of its code says how `k` counters may be taken from a heap. It is the sum of 1 if they may be
//! the whole heap, 2 if one heap may remain, and 4 if the rest may be broken into two. A 4 before the
//! point lets a heap be broken with nothing taken.
//!
//! * Recurrence: the Grundy value of a heap is the least number that is not the value of an option,
//!   and that of several heaps is the exclusive or of theirs. A position is lost just if its value is 0.
//! * Base case: a heap with no move has the value 0.
//! * Order: heaps upwards, until the one that was asked about or until a period is proven.
//! * Cost: n²/4 steps for each digit that breaks heaps, and four bytes a heap. Distances and misère
//!   play need every set of heaps that can arise, which grows like the partitions of n.

use std::fmt;
use std::str::FromStr;

use perfect_play::{
    Axes, Encoded, Facts, Game, Heaps, Mapped, Notation, Outcome, Removal, SmallVec, Step,
};

pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;
const MAX_DIGITS: usize = 1000;

/// The digits, starting with the one before the point.
pub struct Code(Vec<u8>);

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (whole, fraction) = text.split_once(['.', '·']).unwrap_or((text, ""));
        if !matches!(whole, "" | "0" | "4") {
            return Err("only 0 or 4 can stand before the point, as in 0.77".into());
        } else if (whole.is_empty() && fraction.is_empty()) || fraction.len() > MAX_DIGITS {
            return Err(format!(
                "write a code such as 0.77, with up to {MAX_DIGITS} digits after the point"
            ));
        }
        let digit = |digit: char| {
            digit
                .to_digit(8)
                .map(|digit| digit as u8)
                .ok_or(format!("'{digit}' is not an octal digit, 0 to 7"))
        };
        let digits = whole
            .chars()
            .next()
            .or(Some('0'))
            .into_iter()
            .chain(fraction.trim_end_matches('0').chars());
        digits.map(digit).collect::<Result<_, _>>().map(Self)
    }
}

/// The heaps that are not empty, largest first.
pub type Position = SmallVec<[u64; 4]>;

/// From a heap of `size`, leaves heaps of `left`, the smaller first, of which either may be 0.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    size: u64,
    left: [u64; 2],
}

pub struct Octal {
    digits: Vec<u8>,
    start: Position,
}

fn position(heaps: impl IntoIterator<Item = u64>) -> Position {
    let mut heaps: Position = heaps.into_iter().filter(|&heap| heap > 0).collect();
    heaps.sort_unstable_by(|a, b| b.cmp(a));
    heaps
}

fn counters(heaps: &Position) -> u64 {
    heaps.iter().fold(0, |sum, &heap| heap.saturating_add(sum))
}

impl Octal {
    pub fn new(Code(digits): Code, heaps: impl IntoIterator<Item = u64>) -> Self {
        Self { digits, start: position(heaps) }
    }

    pub fn counters(&self) -> u64 {
        counters(&self.start)
    }

    /// The game that starts at `heaps`, if this one's codes are too short for them.
    pub fn holding(&self, heaps: &Position) -> Option<Self> {
        (counters(heaps) > self.counters())
            .then(|| Self { digits: self.digits.clone(), start: heaps.clone() })
    }
}

impl Game for Octal {
    type State = Position;
    type Move = Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> =
        Facts::new().notation().heaps().mapped().encoded().identified(Self::identity);

    fn start(&self) -> Position {
        self.start.clone()
    }

    fn payoff(&self, heaps: &Position) -> Option<Outcome> {
        heaps.is_empty().then_some(Outcome::Loss)
    }

    /// By the smaller part that is left, so that a winning move in a huge heap comes early.
    fn moves(&self, heaps: &Position) -> impl IntoIterator<Item = Move> {
        let breaks = self.digits.iter().any(|digit| digit & 4 != 0);
        let most = if breaks { heaps[0] / 2 } else { 0 };
        (0..=most).flat_map(move |small| {
            heaps.chunk_by(u64::eq).flat_map(move |alike| {
                (0..).zip(&self.digits).filter_map(move |(taken, digit)| {
                    let large =
                        alike[0].checked_sub(taken + small).filter(|&large| large >= small)?;
                    let parts = u8::from(small > 0) + u8::from(large > 0);
                    (digit >> parts & 1 == 1)
                        .then_some(Move { size: alike[0], left: [small, large] })
                })
            })
        })
    }

    fn play(&self, heaps: &Position, mv: &Move) -> Step<Self> {
        let place = heaps.partition_point(|&heap| heap > mv.size);
        Step::to(position(
            heaps[..place].iter().chain(&heaps[place + 1..]).chain(&mv.left).copied(),
        ))
    }

    /// Every single heap up to the largest, so that tables and maps show the whole sequence.
    fn roots(&self) -> impl IntoIterator<Item = Position> {
        (0..=self.start.first().copied().unwrap_or(0)).map(|heap| position([heap]))
    }
}

impl Heaps for Octal {
    fn removals(&self) -> impl IntoIterator<Item = Removal> {
        (0..).zip(&self.digits).map(|(taken, &digit)| Removal::octal(taken, digit))
    }

    fn heaps(&self, heaps: &Position) -> impl IntoIterator<Item = u64> {
        heaps.iter().copied()
    }
}

impl Mapped for Octal {
    fn axes(&self) -> Axes {
        Axes::line("size of a single heap")
    }

    fn point(&self, heaps: &Position) -> Option<[i64; 2]> {
        (heaps.len() < 2).then(|| [heaps.iter().sum::<u64>() as i64, 0])
    }
}

/// A bit for each counter, set for the last of each heap. A position with more counters than the
/// start, or than any whole table could have, gets a code that is too wide.
impl Encoded for Octal {
    fn bits(&self) -> u32 {
        self.counters().min(100_000) as u32 | 1
    }

    fn encode(&self, heaps: &Position, code: &mut [u64]) {
        let mut counters = 0_u64;
        for &heap in heaps {
            counters = counters.saturating_add(heap);
            let at = (counters - 1).min(self.bits().into()) as usize;
            code[at / 64] |= 1 << (at % 64);
        }
    }

    fn decode(&self, code: &[u64]) -> Position {
        let ends = (1..=u64::from(self.bits()))
            .filter(|end| code[(end - 1) as usize / 64] >> ((end - 1) % 64) & 1 == 1);
        position(ends.scan(0, |before, end| Some(end - std::mem::replace(before, end))))
    }
}

impl Octal {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: String = self.digits[1..].iter().map(u8::to_string).collect();
        write!(
            f,
            "octal game {}.{digits:0<1} from {}",
            self.digits[0],
            self.state_name(&self.start)
        )
    }
}

/// A position is its heaps: `7,3,3`. A move is a heap and what it becomes: `7:4+2`, `7:5` or `2:0`.
impl Notation for Octal {
    fn state_name(&self, heaps: &Position) -> String {
        if heaps.is_empty() {
            "0".into()
        } else {
            heaps.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
        }
    }

    fn parse_state(&self, text: &str) -> Result<Position, String> {
        let heaps = text.split([',', '+', ' ']).filter(|heap| !heap.is_empty() || text.is_empty());
        let heaps: Option<Vec<_>> =
            heaps.map(|heap| heap.parse().ok().filter(|&heap| heap <= MAX_HEAP)).collect();
        heaps.map(position).ok_or_else(|| {
            format!("write the sizes of the heaps, each up to {MAX_HEAP}, such as 7,3,3")
        })
    }

    fn move_name(&self, _: &Position, &Move { size, left: [small, large] }: &Move) -> String {
        if small > 0 { format!("{size}:{large}+{small}") } else { format!("{size}:{large}") }
    }

    fn move_aliases(
        &self,
        _: &Position,
        &Move { size, left: [small, large] }: &Move,
    ) -> Vec<String> {
        vec![format!("{size}:{small}+{large}")]
    }

    fn diagram(&self, heaps: &Position) -> Option<String> {
        let row = |&heap: &u64| format!("{heap:>2}  {}\n", "o".repeat(heap as usize));
        (heaps.len() <= 20 && *heaps.first()? <= 60).then(|| heaps.iter().map(row).collect())
    }
}
