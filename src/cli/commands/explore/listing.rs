//! One page of a long list of moves.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::erased::Name;

/// The moves on a page.
pub const PAGE: usize = 100;
/// The moves on all pages. More would take too long to count, and the page does not ask for their values.
pub const MAX_LISTED: usize = 1_000_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// Keeps only the moves whose names hold this text.
    find: String,
    /// How many of those come before the page.
    from: usize,
}

impl Listing {
    /// The page, and the number of moves on all pages.
    pub fn page<T>(
        &self,
        moves: impl Iterator<Item = T>,
        name: impl Fn(&T) -> &Name,
        show: impl Fn(T) -> Json,
    ) -> Json {
        let (find, mut page, mut count) = (self.find.trim().to_lowercase(), Vec::new(), 0);
        for mv in moves.filter(|mv| name(mv).0.to_lowercase().contains(&find)) {
            if count >= self.from && page.len() < PAGE {
                page.push(show(mv));
            }
            count += 1;
        }
        json!({ "moves": page, "count": count })
    }
}
