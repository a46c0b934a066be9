//! How a program writes scores.

use super::expected::Expected;
use super::payoff::AnyPayoff;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Units {
    pub decimals: u32,
    /// Whether a score is written negated.
    pub costs: bool,
}

impl Units {
    /// Stands for infinity. No total of a line comes near half of it.
    pub const INFINITE: i128 = 1 << 120;

    pub fn is_infinite(score: i128) -> bool {
        score.unsigned_abs() >= Self::INFINITE.unsigned_abs() / 2
    }

    /// Unless it is infinite, it is also valid JSON.
    pub fn whole(self, score: i128) -> String {
        let sign = if score != 0 && (score < 0) != self.costs { "-" } else { "" };
        if Self::is_infinite(score) {
            return format!("{sign}infinity");
        }
        let places = self.decimals as usize;
        let digits = format!("{:01$}", score.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        match fraction.trim_end_matches('0') {
            "" => format!("{sign}{whole}"),
            fraction => format!("{sign}{whole}.{fraction}"),
        }
    }

    /// With all digits that are known.
    pub fn payoff(self, payoff: AnyPayoff) -> String {
        match payoff {
            AnyPayoff::Score(score) => self.whole(score.into()),
            AnyPayoff::Expected(value) => self.convert(value).to_string(),
            other => other.to_string(),
        }
    }

    pub fn convert(self, value: Expected) -> Expected {
        if self.costs { -value } else { value }.with_decimals(self.decimals)
    }

    /// The inverse of [`whole`](Self::whole).
    pub fn parse(self, text: &str) -> Option<i64> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let fraction = fraction.trim_end_matches('0');
        let scale = 10_i64.checked_pow(self.decimals.checked_sub(fraction.len() as u32)?)?;
        let score = format!("{whole}{fraction}").parse::<i64>().ok()?.checked_mul(scale)?;
        if self.costs { score.checked_neg() } else { Some(score) }
    }
}
