//! The figures of the whole game.

use serde_json::{Value as Json, json};

use crate::cli::commands::stats;
use crate::cli::style::Style;
use crate::error::Error;
use crate::solution::AnySolution;
use crate::text::{Count, counted};
use crate::value::AnyPayoff;

/// The page gives no scores here. One of another position, beside the result of this one, would only mislead.
pub fn figures(solution: &AnySolution, style: Style) -> Result<Json, Error> {
    let stats = solution.stats()?;
    let reduced = if solution.rules().symmetry { ", up to symmetry" } else { "" };
    let mut figures = vec![[format!("States{reduced}"), Count(stats.states).to_string()]];
    figures.extend(stats::values(&stats).filter_map(|(value, count)| {
        let label = match value.map(AnyPayoff::points) {
            None => "With no way to an end",
            Some(_) if !style.outcomes => return None,
            Some(1..) => "Won for the player to move",
            Some(0) => "Drawn",
            Some(_) => "Lost for the player to move",
        };
        Some([label.into(), Count(count).to_string()])
    }));
    figures.extend(stats.hardest.and_then(|entry| {
        let moves = counted(entry.distance.moves()?, "move");
        let label = if style.outcomes { "Longest win" } else { "Longest best line" };
        Some([label.into(), style.named_distance(entry).unwrap_or(moves)])
    }));
    let hardest = stats.hardest.map_or(Ok(Vec::new()), |entry| solution.names_with(entry, 3))?;
    Ok(json!({ "figures": figures, "hardest": hardest }))
}
