//! A name for each legal move that no other move of its state has.
//!
//! Where a game gives several moves one name, the later ones become `name#2`, `name#3` and so on.

use hashbrown::HashMap;

use super::words::Name;
use crate::escape::unescape;
use crate::game::{Game, Rules};

/// Naming a move means naming all those before it, so later moves than this keep the game's own names.
pub const MAX_NUMBERED: usize = 4096;
const MAX_LISTED: usize = 40;

/// Numbers the names of one state's moves, given in the order of [`Game::moves`].
#[derive(Default)]
struct Numbering {
    /// Each name that is taken, with the last number that was put after it.
    taken: HashMap<String, usize>,
}

impl Numbering {
    fn next(&mut self, own: String) -> Name {
        if self.taken.len() == MAX_NUMBERED {
            return Name(own);
        }
        let (mut name, mut number) = (own.clone(), self.taken.get(&own).copied().unwrap_or(1));
        while self.taken.contains_key(&name) {
            number += 1;
            name = format!("{own}#{number}");
        }
        self.taken.insert(name.clone(), 1);
        self.taken.insert(own, number);
        Name(name)
    }
}

/// The legal moves, with their names.
pub fn named_moves<'a, G: Game>(
    rules: Rules<'a, G>,
    state: &'a G::State,
) -> impl Iterator<Item = (G::Move, Name)> {
    let mut numbering = Numbering::default();
    rules.legal_moves(state).map(move |mv| {
        let name = numbering.next(rules.move_name(state, &mv));
        (mv, name)
    })
}

/// The name of `mv`, which has this place among the legal moves.
pub fn name_at<G: Game>(rules: Rules<'_, G>, state: &G::State, place: usize, mv: &G::Move) -> Name {
    let numbered = (1..MAX_NUMBERED).contains(&place).then(|| named_moves(rules, state).nth(place));
    numbered.flatten().map_or_else(|| Name(rules.move_name(state, mv)), |(_, name)| name)
}

/// The legal move that `text` names. Letter case counts only where it tells moves apart.
pub fn parse_move<G: Game>(
    rules: Rules<'_, G>,
    state: &G::State,
    text: &str,
) -> Result<(G::Move, Name), String> {
    if rules.game.payoff(state).is_some() {
        return Err("the game is over".into());
    }
    let (moves, unescaped) =
        (|| named_moves(rules, state).take(Rules::<G>::MOST_MOVES), unescape(text));
    let first =
        |wanted: &dyn Fn(&G::Move, &Name) -> bool| moves().find(|(mv, name)| wanted(mv, name));
    let in_any_case = || {
        let mut found = moves().filter(|(_, name)| name.0.eq_ignore_ascii_case(text));
        found.next().filter(|_| found.next().is_none())
    };
    let found = first(&|_, name| name.0 == text)
        .or_else(|| (unescaped != text).then(|| first(&|_, name| name.0 == unescaped))?)
        .or_else(in_any_case)
        .or_else(|| {
            first(&|mv, _| rules.move_aliases(state, mv).iter().any(|alias| alias == text))
        });
    found.ok_or_else(|| {
        let listed =
            Vec::from_iter(moves().take(MAX_LISTED).map(|(_, name)| name.to_string())).join(" ");
        match rules.legal_moves(state).take(Rules::<G>::MOST_MOVES).count() {
            0 => "there is no legal move".into(),
            1..=MAX_LISTED => format!("the legal moves are {listed}"),
            count => format!("the legal moves are {listed} and {} more", count - MAX_LISTED),
        }
    })
}
