//! Positions as the page reads, writes and shuffles them.

use crate::cli::commentary::Commentary;
use crate::erased::{Name, Ply};
use crate::game::{AnyRules, AnyState, Scoring};

/// A shuffle is a random walk of at least this many moves, and at most twice as many.
const SHUFFLE_MOVES: usize = 200;

/// The places of the moves from the start that `text` spells, in a game that names states by moves.
/// `state` is what the game reads the text as.
pub fn spelt_moves(game: AnyRules<'_>, text: &str, state: &AnyState) -> Option<Vec<usize>> {
    if !game.names_states_by_moves() {
        return None;
    }
    let (mut rest, mut reached, mut places) = (text, game.start(), Vec::new());
    while reached != *state {
        rest = rest.trim_start_matches([' ', ',']);
        let comes_next = |Ply { name: Name(name), .. }: &Ply| {
            !name.is_empty()
                && rest.get(..name.len()).is_some_and(|next| next.eq_ignore_ascii_case(name))
        };
        let ply = game.plies(&reached).filter(comes_next).max_by_key(|ply| ply.name.0.len())?;
        places.push(ply.place);
        (rest, reached) = (&rest[ply.name.0.len()..], ply.step.state);
    }
    Some(places)
}

/// The name of the line's last state. Where that is a list of moves, they stand in the order of play.
pub fn written(commentary @ Commentary { game, line, .. }: Commentary<'_>) -> Name {
    let moves = game
        .names_states_by_moves()
        .then(|| String::from_iter(line.played.iter().map(|ply| &*ply.name.0)));
    let is_read_back =
        |moves: &String| !moves.is_empty() && game.parse_state(moves).as_ref() == Ok(line.state());
    moves.filter(is_read_back).map_or_else(|| commentary.position(), Name)
}

pub fn can_shuffle(game: AnyRules<'_>) -> bool {
    game.info.facts.notation && game.scoring(&game.start()) == Scoring::Moves
}

/// An unfinished state, some random moves away from `state`.
pub fn shuffled(game: AnyRules<'_>, mut state: AnyState, seed: u64) -> AnyState {
    let (mut random, mut previous) = (fastrand::Rng::with_seed(seed), None);
    for _ in 0..random.usize(SHUFFLE_MOVES..=2 * SHUFFLE_MOVES) {
        let children = game.legal_moves(&state).take(AnyRules::MAX_MOVES);
        let children = children.map(|mv| game.play(&state, &mv).state);
        let (back, onward): (Vec<_>, Vec<_>) = children
            .filter(|child| game.ending(child).is_none())
            .partition(|child| Some(child) == previous.as_ref());
        let Some(next) = random.choice(onward).or(back.into_iter().next()) else { break };
        previous = Some(std::mem::replace(&mut state, next));
    }
    state
}
