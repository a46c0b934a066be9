//! How octal codes, positions and moves are written, read and drawn.

use std::str::FromStr;

use perfect_play::{Axes, Described, Mapped, Notation};

use super::heaps::{Code, MAX_HEAP, position};
use super::rules::{Move, Octal, Position};

const MAX_DIGITS: usize = 1000;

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

impl Described for Octal {
    fn move_description(
        &self,
        _: &Position,
        &Move { size, left: [small, large] }: &Move,
    ) -> Option<String> {
        Some(match (size - small - large, small, large) {
            (_, _, 0) => format!("take the heap of {size}"),
            (0, ..) => format!("split {size} into {large} and {small}"),
            (taken, 0, _) => format!("take {taken} from {size}"),
            (taken, ..) => format!("take {taken} from {size}, and leave {large} and {small}"),
        })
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
