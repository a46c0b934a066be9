//! What the page can show of a position before anything is solved.

use serde_json::{Value, json};

use crate::cli::spot::Spot;
use crate::cli::style::Units;
use crate::cli::view::AnyGame;
use crate::game::{Disc, Picture};

pub const MOST_MOVES: usize = 2000;
const MOST_TILES: usize = 2500;

pub fn board(game: &dyn AnyGame, spot: &Spot) -> Value {
    let (state, traits) = (spot.state(), game.traits());
    let scored = spot.played.iter().any(|ply| ply.reward != 0);
    json!({
        "name": game.name(state),
        "diagram": game.diagram(state),
        "picture": game.picture(state).filter(|picture| picture.tiles.len() <= MOST_TILES).map(|found| picture(found, traits.units)),
        "moves": Vec::from_iter(game.plies(state, MOST_MOVES).into_iter().map(|ply| ply.name)),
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
