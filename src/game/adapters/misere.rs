//! Playing to lose.

use crate::game::facts::described::DescriptionFns;
use crate::game::facts::encoded::CodeFns;
use crate::game::facts::indexed::IndexFns;
use crate::game::facts::layered::LayerFns;
use crate::game::facts::mapped::MapFns;
use crate::game::facts::neighbours::NeighbourFns;
use crate::game::facts::notation::NotationFns;
use crate::game::facts::unmoves::UnmoveFns;
use crate::game::{Encoding, Facts, Game, Players, Rules, Step};
use crate::value::Outcome;

/// The same game with wins and losses swapped, so that whoever cannot move wins.
///
/// It keeps the facts that speak of states and moves. It drops those that speak of values:
/// [`Bounded`](crate::Bounded), [`Ordered`](crate::Ordered), [`Heaps`](crate::Heaps), and the parts
/// of a [`Sum`](crate::Sum).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Misere<G>(pub G);

impl<G: Game<Payoff = Outcome>> Misere<G> {
    #[inline(always)]
    fn normal(&self) -> Rules<'_, G> {
        Rules::new(&self.0, false)
    }

    #[inline(always)]
    fn reduced(&self) -> Rules<'_, G> {
        Rules::new(&self.0, true)
    }

    #[inline(always)]
    fn step(step: Step<G>) -> Step<Self> {
        Step::to(step.state).keeping_turn(step.keeps_turn)
    }
}

/// `$fns` if the normal game states `$fact`.
macro_rules! kept {
    ($fact:ident, $fns:expr) => {
        if G::FACTS.$fact.is_some() { Some($fns) } else { None }
    };
}

impl<G: Game<Payoff = Outcome>> Game for Misere<G> {
    type State = G::State;
    type Move = G::Move;
    type Payoff = Outcome;

    const FACTS: Facts<Self> = Facts {
        notation: kept!(
            notation,
            NotationFns::<Self> {
                state_name: |game, state| game.normal().state_name(state),
                parse_state: |game, text| game.normal().parse_state(text),
                move_name: |game, state, mv| game.normal().move_name(state, mv),
                move_aliases: |game, state, mv| game.normal().move_aliases(state, mv),
                diagram: |game, state| game.normal().diagram(state),
                picture: |game, state| game.normal().picture(state),
            }
        ),
        description: kept!(
            description,
            DescriptionFns::<Self> {
                side_names: |game| game.normal().side_names(),
                side_to_move: |game, state| game.normal().side_to_move(state),
                move_description: |game, state, mv| game.normal().move_description(state, mv),
                end_description: |game, state| game.normal().end_description(state),
                scoring: |game, state| game.normal().scoring(state),
                names_states_by_moves: |game| game.normal().names_states_by_moves(),
                diagram_after: |game, history| game.normal().diagram_after(&history.of()),
                picture_after: |game, history| game.normal().picture_after(&history.of()),
            }
        ),
        canonical: kept!(canonical, |game, state| game.reduced().canonical(state.clone())),
        layers: kept!(
            layers,
            LayerFns::<Self> {
                layer: |game, state| game.normal().layer(state),
                reach: |game| game.normal().reach(),
                layers: |game| game.normal().layers(),
            }
        ),
        index: kept!(
            index,
            IndexFns::<Self> {
                size: |game, layer| game.normal().size(layer),
                canonical_size: |game, layer| game.reduced().size(layer),
                index: |game, state| game.normal().index(state),
                state: |game, layer, index| game.normal().stored_state(layer, index),
            }
        ),
        unmoves: kept!(
            unmoves,
            UnmoveFns::<Self> {
                list: |game, state| game
                    .normal()
                    .unmoves(state)
                    .into_iter()
                    .map(Self::step)
                    .collect(),
                push_predecessors: |rules, state, layer, predecessors| {
                    Rules::new(&rules.game.0, rules.symmetry).push_predecessors(
                        state,
                        layer,
                        predecessors,
                    );
                },
            }
        ),
        neighbours: kept!(
            neighbours,
            NeighbourFns::<Self> {
                exits: |game, state, visit| game.normal().for_each_exit(state, visit),
                children: |rules, state, place, visit| Rules::new(&rules.game.0, rules.symmetry)
                    .for_each_child_index(state, place, visit),
                parents: |rules, state, place, visit| Rules::new(&rules.game.0, rules.symmetry)
                    .for_each_parent_index(state, place, visit),
            }
        ),
        code: kept!(
            code,
            CodeFns::<Self> {
                bits: |game| game.normal().bits(),
                encode: |game, state, code| game.normal().encode(state, code),
                decode: |game, code| game.normal().decode(code),
            }
        ),
        identity: kept!(identity, |game, f| {
            f.write_str("misère ").map(|()| game.normal().write_identity(f))
        }),
        map: kept!(
            map,
            MapFns::<Self> {
                axes: |game| game.normal().axes(),
                point: |game, state| game.normal().point(state),
                label: |game, state| game.normal().label(state),
            }
        ),
        ..Facts::new()
    };

    fn start(&self) -> G::State {
        self.0.start()
    }

    #[inline(always)]
    fn payoff(&self, state: &G::State) -> Option<Outcome> {
        match self.0.payoff(state) {
            Some(outcome) => Some(-outcome),
            None => self.0.moves(state).into_iter().next().is_none().then_some(Outcome::Win),
        }
    }

    #[inline(always)]
    fn moves(&self, state: &G::State) -> impl IntoIterator<Item = G::Move> {
        self.0.moves(state)
    }

    #[inline(always)]
    fn play(&self, state: &G::State, mv: &G::Move) -> Step<Self> {
        Self::step(self.0.play(state, mv))
    }

    fn players(&self) -> Players {
        self.0.players()
    }

    fn roots(&self) -> impl IntoIterator<Item = G::State> {
        self.normal().other_roots()
    }
}
