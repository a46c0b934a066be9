//! What the page can show of a position before anything is solved.

use serde_json::{Value, json};

use crate::cli::played_line::PlayedLine;
use crate::cli::program::AnyProgram;
use crate::erased::Name;
use crate::game::{Disc, Picture};
use crate::value::AnyPayoff;
use crate::value::Units;

pub const MAX_MOVES: usize = 2000;
const MAX_TILES: usize = 2500;

pub fn board(program: &AnyProgram, line: &PlayedLine) -> Value {
    let (game, state, style) = (program.rules(), line.state(), program.style());
    json!({
        "name": game.name_of(state),
        "diagram": game.diagram(state),
        "picture": game.named_picture(state).filter(|picture| picture.tiles.len() <= MAX_TILES).map(|found| picture(found, style.units)),
        "moves": Vec::from_iter(game.named_moves(state).take(MAX_MOVES).map(|(name, _)| name)),
        "firstToMove": line.is_first_players_turn(),
        "soFar": line.has_rewards().then(|| style.units.show(line.so_far(style))),
        "roll": game.roll(state, fastrand::u64(..)).ok().flatten().map(|roll| roll.name),
    })
}

fn picture(
    Picture { columns, tiles, clicks, labels: [rows, below] }: Picture<Name>,
    units: Units,
) -> Value {
    let tiles = tiles.into_iter().map(|tile| {
        let disc = tile.disc.map(|disc| match disc {
            Disc::First => "first",
            Disc::Second => "second",
            Disc::Shared => "shared",
        });
        json!({ "text": tile.score.map_or(tile.text, |score| units.show(AnyPayoff::Score(score))), "disc": disc, "dark": tile.dark, "faded": tile.faded })
    });
    let clicks =
        clicks.into_iter().map(|(name, from, to)| json!({ "move": name, "from": from, "to": to }));
    json!({ "columns": columns, "tiles": Vec::from_iter(tiles), "clicks": Vec::from_iter(clicks), "rowLabels": rows, "columnLabels": below })
}
