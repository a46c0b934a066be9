//! What the page can show of a position before anything is solved.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::cli::spot::Spot;
use crate::cli::style::Units;
use crate::cli::view::{AnyGame, AnyState, Ply};
use crate::game::{Disc, Picture};

pub const MOST_MOVES: usize = 2000;
const MOST_TILES: usize = 2500;

/// The legal moves of a state, each with a word that stands for it alone.
pub struct Words(Vec<(Ply, String)>);

impl Words {
    pub fn new(game: &dyn AnyGame, state: &AnyState) -> Self {
        let mut counts = HashMap::<_, u32>::new();
        let word = |ply: Ply| {
            let count =
                *counts.entry(ply.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let word = if count == 1 { ply.name.clone() } else { format!("{}#{count}", ply.name) };
            (ply, word)
        };
        Self(game.plies(state, MOST_MOVES).into_iter().map(word).collect())
    }

    pub fn of(&self, ply: &Ply) -> String {
        let same = self.0.iter().find(|(other, _)| {
            (&other.name, other.reward, other.keeps_turn) == (&ply.name, ply.reward, ply.keeps_turn)
        });
        same.map_or(&ply.name, |(_, word)| word).clone()
    }
}

pub fn board(game: &dyn AnyGame, spot: &Spot) -> Value {
    let (state, traits) = (spot.state(), game.traits());
    let scored = spot.played.iter().any(|ply| ply.reward != 0);
    json!({
        "name": game.name(state),
        "diagram": game.diagram(state),
        "picture": game.picture(state).filter(|picture| picture.tiles.len() <= MOST_TILES).map(|found| picture(found, traits.units)),
        "moves": Vec::from_iter(Words::new(game, state).0.into_iter().map(|(_, word)| word)),
        "firstToMove": spot.is_first_players_turn(),
        "soFar": scored.then(|| traits.units.show(spot.total(0))),
    })
}

fn picture(
    Picture { columns, tiles, clicks, labels: [rows, below] }: Picture<String>,
    units: Units,
) -> Value {
    let tiles = tiles.into_iter().map(|tile| {
        let disc = tile.disc.map(|disc| match disc {
            Disc::First => "first",
            Disc::Second => "second",
            Disc::Shared => "shared",
        });
        json!({ "text": tile.score.map_or(tile.text, |score| units.show(score)), "disc": disc, "dark": tile.dark, "faded": tile.faded })
    });
    let clicks =
        clicks.into_iter().map(|(name, from, to)| json!({ "move": name, "from": from, "to": to }));
    json!({ "columns": columns, "tiles": Vec::from_iter(tiles), "clicks": Vec::from_iter(clicks), "rowLabels": rows, "columnLabels": below })
}
