//! Partizan games played side by side: a move is made in any one.

use std::fmt::Write;
use std::sync::Arc;

use crate::game::{
    AnyGame, AnyHistory, AnyMove, AnyRules, AnyState, Decomposable, Described, Facts, Game,
    History, Notation, Partizan, Picture, Side, Step, Symmetric,
};
use crate::value::Outcome;

/// Stands between the positions of a sum.
pub const PLUS: char = '+';

pub struct DisjunctiveSum {
    /// Equal games are kept once, so that their parts are solved once.
    games: Vec<Arc<dyn AnyGame>>,
    /// For each term, the place of its game.
    terms: Vec<usize>,
}

/// The place of a game, and a state of that.
type Term = (usize, AnyState);

impl DisjunctiveSum {
    /// There must be a game, and all must be partizan.
    pub fn new(terms: Vec<Arc<dyn AnyGame>>) -> Self {
        let (mut games, mut identities) = (Vec::new(), Vec::new());
        let place = |game: Arc<dyn AnyGame>| {
            let mut identity = String::new();
            game.write_identity(&mut identity);
            identities
                .iter()
                .position(|known| *known == identity && !identity.is_empty())
                .unwrap_or_else(|| {
                    games.push(game);
                    identities.push(identity);
                    games.len() - 1
                })
        };
        Self { terms: terms.into_iter().map(place).collect(), games }
    }

    fn rules(&self, place: usize) -> AnyRules<'_> {
        AnyRules::new(&*self.games[place], true)
    }

    fn side(&self, (place, state): &Term) -> Option<Side> {
        self.games[*place].side_to_move(state)
    }

    /// Gives the turn in all terms to whoever has it in the last.
    fn in_step(&self, mut terms: Vec<Term>) -> Vec<Term> {
        let side = terms.last().and_then(|term| self.side(term));
        for term in terms.iter_mut().filter(|term| self.side(term) != side) {
            term.1 = self.games[term.0].pass(&term.1);
        }
        terms
    }

    /// Each term's game, with the moves that were made in it.
    fn histories<'a>(
        &'a self,
        history: &History<'a, Self>,
    ) -> impl Iterator<Item = (&'a dyn AnyGame, AnyHistory<'a>)> {
        history.state.iter().enumerate().map(|(number, (place, state))| {
            let own = history.moves.iter().filter(|(.., mv)| mv.0 == number);
            let moves = own.map(|&(side, before, mv)| (side, &before[number].1, &mv.1)).collect();
            (&*self.games[*place], AnyHistory { state, side: history.side, moves, typed: None })
        })
    }
}

impl Game for DisjunctiveSum {
    type State = Vec<Term>;
    /// The number of a term, and a move in that.
    type Move = (usize, AnyMove);
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts::<Self>::new()
        .notation()
        .described()
        .symmetric()
        .partizan()
        .decomposable()
        .identified(|sum, f| {
            write!(f, "a sum of {} games:", sum.terms.len())?;
            sum.terms.iter().try_for_each(|&place| {
                f.write_char(' ').map(|()| sum.games[place].write_identity(f))
            })
        });

    fn start(&self) -> Vec<Term> {
        self.in_step(self.terms.iter().map(|&place| (place, self.games[place].start())).collect())
    }

    /// A term's own draw or win is passed on, to be refused.
    fn payoff(&self, terms: &Vec<Term>) -> Option<Outcome> {
        let payoffs = terms.iter().filter_map(|(place, state)| self.games[*place].payoff(state));
        let best = payoffs.map(|payoff| payoff.points()).max()?;
        (best >= 0).then_some(if best > 0 { Outcome::Win } else { Outcome::Draw })
    }

    fn moves(&self, terms: &Vec<Term>) -> impl IntoIterator<Item = Self::Move> {
        let moves = terms.iter().enumerate().flat_map(|(number, (place, state))| {
            self.rules(*place).legal_moves(state).map(move |mv| (number, mv))
        });
        Vec::from_iter(moves)
    }

    fn play(&self, terms: &Vec<Term>, (number, mv): &Self::Move) -> Step<Self> {
        let ((place, state), mut next) = (&terms[*number], Partizan::pass(self, terms));
        let step = self.games[*place].play(state, mv);
        next[*number].1 = step.state;
        Step::to(next).keeping_turn(step.keeps_turn)
    }
}

impl Partizan for DisjunctiveSum {
    fn pass(&self, terms: &Vec<Term>) -> Vec<Term> {
        terms.iter().map(|(place, state)| (*place, self.games[*place].pass(state))).collect()
    }
}

impl Decomposable for DisjunctiveSum {
    fn parts(&self, terms: &Vec<Term>) -> impl IntoIterator<Item = Vec<Term>> {
        terms.iter().flat_map(|(place, state)| {
            self.games[*place].parts(state).into_iter().map(|part| vec![(*place, part)])
        })
    }
}

impl Symmetric for DisjunctiveSum {
    fn canonical(&self, terms: &Vec<Term>) -> Vec<Term> {
        terms.iter().map(|(place, state)| (*place, self.rules(*place).canonical(state))).collect()
    }
}

/// A move is the number of its term, from 1, and its own name: `2:a1-a2`.
impl Notation for DisjunctiveSum {
    fn state_name(&self, terms: &Vec<Term>) -> String {
        let name = |(number, (place, state)): (usize, &Term)| {
            let game = &self.games[*place];
            let (name, side) =
                (game.state_name(state), game.side_names().zip(game.side_to_move(state)));
            // Who is to move is said once, if a term can be read without that.
            let short = name.rsplit_once(' ').filter(|(short, last)| {
                let is_side = side
                    .is_some_and(|(names, side)| last.eq_ignore_ascii_case(names[side as usize]));
                number + 1 < terms.len()
                    && is_side
                    && game
                        .parse_state(short)
                        .is_ok_and(|it| it == *state || game.pass(&it) == *state)
            });
            short.map_or(&*name, |(short, _)| short).to_owned()
        };
        Vec::from_iter(terms.iter().enumerate().map(name)).join(" + ")
    }

    fn parse_state(&self, text: &str) -> Result<Vec<Term>, String> {
        if text.split(PLUS).count() != self.terms.len() {
            return Err(format!("the game is a sum of {} positions", self.terms.len()));
        }
        let terms = text
            .split(PLUS)
            .zip(&self.terms)
            .map(|(text, &place)| Ok((place, self.games[place].parse_state(text.trim())?)));
        Ok(self.in_step(terms.collect::<Result<_, String>>()?))
    }

    fn move_name(&self, terms: &Vec<Term>, (number, mv): &Self::Move) -> String {
        let (place, state) = &terms[*number];
        format!("{}:{}", number + 1, self.games[*place].move_name(state, mv))
    }

    fn move_aliases(&self, terms: &Vec<Term>, (number, mv): &Self::Move) -> Vec<String> {
        let (place, state) = &terms[*number];
        self.games[*place]
            .move_aliases(state, mv)
            .iter()
            .map(|alias| format!("{}:{alias}", number + 1))
            .collect()
    }
}

impl Described for DisjunctiveSum {
    fn side_names(&self) -> Option<[&str; 2]> {
        self.games[0].side_names()
    }

    fn side_to_move(&self, terms: &Vec<Term>) -> Option<Side> {
        self.side(terms.first()?)
    }

    fn diagram_after(&self, history: &History<'_, Self>) -> Option<String> {
        let diagrams = self.histories(history).zip(1..).map(|((game, own), number)| {
            Some(format!("{number}:\n{}\n", game.diagram(&own)?.trim_end()))
        });
        Some(diagrams.collect::<Option<Vec<_>>>()?.join("\n"))
    }

    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<Self::Move>> {
        let pictures = self
            .histories(history)
            .enumerate()
            .map(|(number, (game, own))| Some(game.picture(&own)?.map_moves(|mv| (number, mv))));
        Some(Picture::stacked(pictures.collect::<Option<_>>()?))
    }
}
