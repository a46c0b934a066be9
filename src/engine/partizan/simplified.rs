//! A game of sums as another game with the same winner, in which each small part is replaced by its canonical form.
//!
//! Source: Müller and Li, "Locally informed global search for sums of combinatorial games" (2004), and Griebel and Uiterwijk,
//! "Combining combinatorial game theory with an α-β solver for Clobber" (2016).
//!
//! Sums that differ only in the place or the shape of their small parts become one state, and opposite ones cancel. Opposite
//! large parts do not, since one of them might have a cycle.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Mutex;

use hashbrown::DefaultHashBuilder;
use smallvec::{SmallVec, smallvec};

use super::values::{self, Budget, Values};
use crate::error::Error;
use crate::form::{Form, Forms};
use crate::game::{Facts, Game, SharedGame, Step};
use crate::runtime::lock;
use crate::value::Outcome;

/// For a part that the search meets. Past this, forms cost more than they save.
const SMALL: Budget = Budget { moves: 8, depth: 16, size: 400, parts: 1 << 12 };
/// For a part of a sum that is asked about, which every state of the search would else hold.
const ASKED: Budget = Budget { moves: 40, depth: 64, size: 10_000, parts: 1 << 14 };
/// Two forms are added if the product of their sizes is at most this.
const MAX_PRODUCT: u32 = 2000;

/// All of it is seen by the player to move, as Left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum<S> {
    /// Canonical states, in the order of their hashes.
    large: SmallVec<[S; 1]>,
    /// Sorted, and without zeros.
    small: SmallVec<[Form; 4]>,
    /// Once the winner is known, the others are empty.
    result: Option<Outcome>,
}

/// The search learns from the first bytes, so those are a part's own.
impl<S: Hash> Hash for Sum<S> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.large.iter().for_each(|part| part.hash(hasher));
        self.small.iter().for_each(|form| form.hash(hasher));
    }
}

impl<S> Sum<S> {
    fn ended(is_won: bool) -> Self {
        let result = Some(if is_won { Outcome::Win } else { Outcome::Loss });
        Self { large: SmallVec::new(), small: SmallVec::new(), result }
    }
}

/// The place of a part, and the move in it.
#[derive(Clone, Debug)]
pub enum Move<M> {
    Large(usize, M),
    Small(usize, Form),
}

pub struct Simplified<G: Game> {
    game: SharedGame,
    work: Mutex<Work<G>>,
    hasher: DefaultHashBuilder,
}

struct Work<G: Game> {
    values: Values<G>,
    parts: Vec<G::State>,
    /// The rules cannot fail. So after an error every move ends the game, and the search's answer must be thrown away.
    failure: Option<Error>,
    has_failed: bool,
}

impl<G: Game> Simplified<G> {
    pub fn new(values: Values<G>) -> Self {
        let game = values.game.clone();
        let work = Mutex::new(Work { values, parts: Vec::new(), failure: None, has_failed: false });
        Self { game, work, hasher: DefaultHashBuilder::default() }
    }

    /// The error after which the search has been given false results, if there was one.
    pub fn failure(&self) -> Option<Error> {
        let work = &mut *lock(&self.work);
        let again = || Error::Invalid {
            problem: "an earlier question has failed, so the game must be solved again".into(),
        };
        work.has_failed.then(|| work.failure.take().unwrap_or_else(again))
    }

    /// The sum that stands for a state of the game itself.
    pub fn of(&self, state: &G::State) -> Result<Sum<G::State>, Error> {
        let (rules, work) = (self.game.typed::<G>(), &mut *lock(&self.work));
        let (mut sum, mut parts) = (Sum { result: None, ..Sum::ended(false) }, Vec::new());
        rules.push_parts(state.clone(), &mut parts);
        let budget = if parts.len() > 1 { ASKED } else { SMALL };
        for part in parts {
            match work.values.of_part(rules, &part, budget)? {
                Some(form) => sum.small.push(form),
                None => sum.large.push(part),
            }
        }
        self.simplify(&mut work.values.forms, sum)
    }

    #[inline]
    fn after(
        &self,
        work: &mut Work<G>,
        sum: &Sum<G::State>,
        mv: &Move<G::Move>,
    ) -> Result<Sum<G::State>, Error> {
        let (rules, Work { values, parts, .. }) = (self.game.typed::<G>(), work);
        let mut next = Sum { large: SmallVec::new(), small: sum.small.clone(), result: None };
        if let &Move::Small(place, option) = mv {
            next.small[place] = option;
        }
        next.small.iter_mut().for_each(|form| *form = values.forms.negative(*form));
        for (place, part) in sum.large.iter().enumerate() {
            match mv {
                Move::Large(moved, mv) if *moved == place => {
                    rules.push_parts(values::play(rules, part, mv)?, parts)
                }
                _ => next.large.push(rules.canonical(rules.pass(part))),
            }
        }
        for part in parts.drain(..) {
            let count = |state: &G::State, most| match values::is_over(rules, state)? {
                true => Ok::<_, Error>(0),
                false => Ok(rules.game.moves(state).into_iter().take(most).count()),
            };
            let own = count(&part, SMALL.moves + 1)?;
            let is_small = own <= SMALL.moves
                && own + count(&rules.pass(&part), SMALL.moves + 1)? <= SMALL.moves;
            match if is_small { values.of_part(rules, &part, SMALL)? } else { None } {
                Some(form) => next.small.push(form),
                None => next.large.push(part),
            }
        }
        self.simplify(&mut values.forms, next)
    }

    #[inline]
    fn simplify(&self, forms: &mut Forms, mut sum: Sum<G::State>) -> Result<Sum<G::State>, Error> {
        if sum.large.len() > 1 {
            sum.large.sort_unstable_by_key(|part| self.hasher.hash_one(part));
        }
        combine(forms, &mut sum.small)?;
        Ok(sum
            .large
            .is_empty()
            .then(|| winner(forms, &sum.small))
            .flatten()
            .map_or(sum, Sum::ended))
    }
}

/// Adds up the forms whose sum is no larger than they are.
fn combine(forms: &mut Forms, terms: &mut SmallVec<[Form; 4]>) -> Result<(), Error> {
    terms.retain(|form| *form != Form::ZERO);
    // Opposites come together, and so mostly cancel before either is added to a third.
    terms.sort_unstable_by_key(|&form| form.min(forms.negative(form)));
    let mut waiting = std::mem::take(terms);
    'terms: while let Some(term) = waiting.pop() {
        for (place, &other) in terms.iter().enumerate() {
            let sizes = [term, other].map(|form| forms.size(form));
            if sizes[0].saturating_mul(sizes[1]) <= MAX_PRODUCT || forms.negative(term) == other {
                let sum = forms.add(term, other)?;
                if forms.size(sum) <= sizes[0].saturating_add(sizes[1]) {
                    terms.swap_remove(place);
                    waiting.extend((sum != Form::ZERO).then_some(sum));
                    continue 'terms;
                }
            }
        }
        terms.push(term);
    }
    terms.sort_unstable();
    Ok(())
}

/// Whether Left wins by moving first, if that needs no search.
fn winner(forms: &Forms, terms: &[Form]) -> Option<bool> {
    if terms.len() <= 1 {
        return Some(terms.first().is_some_and(|&form| forms.left_wins(form)));
    }
    // Left can begin in one term, and answer Right in each.
    let stops = terms.iter().map(|&form| forms.stops(form).map(|stop| stop.units()));
    let (mut most, mut least, mut gain) = (0_i128, 0_i128, 0);
    for [left, right] in stops {
        (most, least, gain) =
            (most.checked_add(left)?, least.checked_add(right)?, gain.max(left - right));
    }
    if least.checked_add(gain)? > 0 { Some(true) } else { (most < 0).then_some(false) }
}

impl<G: Game> Game for Simplified<G> {
    type State = Sum<G::State>;
    type Move = Move<G::Move>;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = match G::FACTS.features {
        Some(_) => {
            Facts::<Self>::new().features(|it, sum| match (G::FACTS.features, sum.large.first()) {
                (Some(features), Some(part)) => features(it.game.typed::<G>().game, part),
                _ => smallvec![],
            })
        }
        None => Facts::new(),
    };

    fn start(&self) -> Self::State {
        Sum::ended(false)
    }

    #[inline]
    fn payoff(&self, sum: &Self::State) -> Option<Outcome> {
        sum.result
    }

    #[inline]
    fn moves(&self, sum: &Self::State) -> impl IntoIterator<Item = Self::Move> {
        let (game, mut moves) = (self.game.typed::<G>().game, Vec::with_capacity(48));
        for (place, part) in
            sum.large.iter().enumerate().filter(|(_, it)| game.payoff(it).is_none())
        {
            moves.extend(game.moves(part).into_iter().map(|mv| Move::Large(place, mv)));
        }
        if !sum.small.is_empty() {
            let work = &mut *lock(&self.work);
            for (place, &form) in sum.small.iter().enumerate() {
                let options = work
                    .values
                    .forms
                    .left_options(form)
                    .unwrap_or_else(|error| work.fail(error, SmallVec::new()));
                moves.extend(options.into_iter().map(|option| Move::Small(place, option)));
            }
        }
        moves
    }

    #[inline]
    fn play(&self, sum: &Self::State, mv: &Self::Move) -> Step<Self> {
        let work = &mut *lock(&self.work);
        let next = if work.has_failed { Ok(Sum::ended(false)) } else { self.after(work, sum, mv) };
        Step::to(next.unwrap_or_else(|error| work.fail(error, Sum::ended(false))))
    }
}

impl<G: Game> Work<G> {
    #[cold]
    fn fail<T>(&mut self, error: Error, instead: T) -> T {
        self.has_failed = true;
        self.failure.get_or_insert(error);
        instead
    }
}
