//! Fields of the answers that version 0.1.0 gave and the page no longer reads. Programs may, so they stay.

use crate::cli::commands::stats;
use crate::cli::style::Style;
use crate::solution::Stats;
use crate::text::Count;
use crate::value::{AnyEntry, AnyPayoff};

const MAX_VALUES: usize = 8;

/// Whether an entry is good for the player to move, from here on. A single player's score is good only if it is
/// the `best`.
pub fn kind(entry: AnyEntry, best: AnyEntry, style: Style) -> &'static str {
    match entry.value.map(AnyPayoff::points) {
        Some(_) if style.is_single_player && !style.outcomes => {
            if entry.value == best.value {
                "good"
            } else {
                "level"
            }
        }
        Some(1..) => "good",
        Some(0) => "level",
        _ => "bad",
    }
}

/// The figures of the values, and of the longest line.
pub fn rows(stats: &Stats<AnyPayoff>, style: Style) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    if stats.values.len() <= MAX_VALUES {
        rows.extend(stats::values(stats).map(|(value, count)| {
            [format!("Value: {}", style.word(value)), Count(count).to_string()]
        }));
    } else {
        let [best, worst] = [stats.values.keys().last(), stats.values.keys().next()]
            .map(|value| style.word(value.copied()));
        rows.extend([
            ["Different values".into(), Count(stats.values.len() as u64).to_string()],
            ["Best value".into(), best],
            ["Worst value".into(), worst],
        ]);
    }
    let longest = stats.hardest.and_then(|entry| entry.distance.moves());
    rows.extend(longest.map(|moves| {
        [
            format!("Moves in the longest {}", if style.outcomes { "win" } else { "line" }),
            Count(moves).to_string(),
        ]
    }));
    rows
}
