//! The moves within a layer, listed without being made.

use std::ops::ControlFlow;

use crate::game::{AnyMove, AnyState, Game, Indexed, Rules, Unmoves};

/// A game that can list the moves within a [layer](crate::Layered) apart from those that leave it, and perhaps
/// by their indices alone.
///
/// Retrograde analysis of outcomes then spends no time on moves of the wrong kind, and need not make a state,
/// its canonical form and its index for each move. Every method has a default, so write those that save work.
///
/// # Contract
///
/// * The game is for two players, and every move within a layer passes the turn.
/// * `exits` lists every move to a lower layer, and only legal moves.
/// * `children` and `parents` list every neighbour within the layer. Repeats are allowed. Nothing else is listed,
///   except what engines pass over: holes of the index, states of other layers, and parents that are finished.
/// * If the state is [canonical](crate::Symmetric), so is each that is listed by its index.
pub trait Neighbours: Indexed + Unmoves {
    /// The moves of an unfinished state that lower the layer. By default, all of its moves.
    fn exits(&self, state: &Self::State) -> impl IntoIterator<Item = Self::Move> {
        self.moves(state)
    }

    /// Passes to `visit` what the moves of an unfinished state lead to within its layer, until that breaks.
    /// `index` is the state's own. By default, it makes every move.
    #[inline(always)]
    fn children(
        &self,
        state: &Self::State,
        index: usize,
        mut visit: impl FnMut(Neighbour<Self::State>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let _ = index;
        for mv in self.moves(state) {
            visit(Neighbour::State(self.play(state, &mv).state))?;
        }
        ControlFlow::Continue(())
    }

    /// Like [`children`](Self::children), for the states that lead to this one. By default, it makes every unmove.
    #[inline(always)]
    fn parents(
        &self,
        state: &Self::State,
        index: usize,
        mut visit: impl FnMut(Neighbour<Self::State>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let _ = index;
        for step in self.unmoves(state) {
            visit(Neighbour::State(step.state))?;
        }
        ControlFlow::Continue(())
    }
}

/// Some children or parents of a state. See [`Neighbours`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbour<S> {
    /// One state, on the real board.
    State(S),
    /// The index `first + n * stride`, for each bit `n` that is set in `bits`. Where a piece's square is a digit
    /// of the index, `bits` is the bitboard of its targets.
    Indices {
        /// The index for bit 0, whether or not that is set.
        first: usize,
        /// What each further bit adds to the index.
        stride: usize,
        /// Which of the 64 indices are meant.
        bits: u64,
    },
}

/// Takes the index of a canonical state of the layer, or of a hole.
type IndexVisitor<'a> = dyn FnMut(usize) -> ControlFlow<()> + 'a;
type ListFn<G> =
    fn(Rules<'_, G>, &<G as Game>::State, [usize; 2], &mut IndexVisitor<'_>) -> ControlFlow<()>;
type ExitVisitor<'a, G> = dyn FnMut(<G as Game>::Move) -> ControlFlow<()> + 'a;

pub(crate) struct NeighbourFns<G: Game> {
    pub(in crate::game) exits: fn(&G, &G::State, &mut ExitVisitor<'_, G>) -> ControlFlow<()>,
    pub(in crate::game) children: ListFn<G>,
    pub(in crate::game) parents: ListFn<G>,
}

impl<G: Neighbours> NeighbourFns<G> {
    pub(in crate::game) const STATED: Self = Self { exits, children, parents };
}

// The visitors are `dyn` only because a function pointer cannot be generic. All of this is inlined, and they with it.
#[inline(always)]
fn exits<G: Neighbours>(
    game: &G,
    state: &G::State,
    visit: &mut ExitVisitor<'_, G>,
) -> ControlFlow<()> {
    for mv in game.exits(state) {
        visit(mv)?;
    }
    ControlFlow::Continue(())
}

#[inline(always)]
fn children<G: Neighbours>(
    rules: Rules<'_, G>,
    state: &G::State,
    [layer, index]: [usize; 2],
    visit: &mut IndexVisitor<'_>,
) -> ControlFlow<()> {
    rules.game.children(
        state,
        index,
        #[inline(always)]
        |found| visit_indices(rules, layer, found, visit),
    )
}

#[inline(always)]
fn parents<G: Neighbours>(
    rules: Rules<'_, G>,
    state: &G::State,
    [layer, index]: [usize; 2],
    visit: &mut IndexVisitor<'_>,
) -> ControlFlow<()> {
    rules.game.parents(
        state,
        index,
        #[inline(always)]
        |found| visit_indices(rules, layer, found, visit),
    )
}

#[inline(always)]
fn visit_indices<G: Game>(
    rules: Rules<'_, G>,
    layer: usize,
    found: Neighbour<G::State>,
    visit: &mut IndexVisitor<'_>,
) -> ControlFlow<()> {
    match found {
        Neighbour::State(state) if rules.layer(&state) == layer => {
            visit(rules.index(&rules.canonical(state)))?;
        }
        Neighbour::State(_) => {}
        Neighbour::Indices { first, stride, mut bits } => {
            while bits != 0 {
                visit(first.wrapping_add(stride.wrapping_mul(bits.trailing_zeros() as usize)))?;
                bits &= bits - 1;
            }
        }
    }
    ControlFlow::Continue(())
}

/// What [`Neighbours`] lists for one state.
#[derive(Default)]
pub struct AnyNeighbours {
    pub exits: Vec<AnyMove>,
    pub children: Vec<usize>,
    pub parents: Vec<usize>,
}

/// A place is a state's layer and its index. Without the fact, every move counts as an exit and there are no neighbours.
impl<G: Game> Rules<'_, G> {
    pub const LISTS_NEIGHBOURS: bool = G::FACTS.neighbours.is_some();

    #[inline(always)]
    pub fn for_each_exit(
        self,
        state: &G::State,
        mut visit: impl FnMut(G::Move) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if let Some(fns) = G::FACTS.neighbours {
            return (fns.exits)(self.game, state, &mut visit);
        }
        for mv in self.game.moves(state) {
            visit(mv)?;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    pub fn for_each_child_index(
        self,
        state: &G::State,
        place: [usize; 2],
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(fns) = G::FACTS.neighbours else { return ControlFlow::Continue(()) };
        (fns.children)(self, state, place, &mut visit)
    }

    #[inline(always)]
    pub fn for_each_parent_index(
        self,
        state: &G::State,
        place: [usize; 2],
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(fns) = G::FACTS.neighbours else { return ControlFlow::Continue(()) };
        (fns.parents)(self, state, place, &mut visit)
    }

    pub(in crate::game) fn neighbours(self, state: &AnyState) -> AnyNeighbours {
        fn push<T>(list: &mut Vec<T>, item: T) -> ControlFlow<()> {
            list.push(item);
            ControlFlow::Continue(())
        }
        let (state, mut found) = (state.get(), AnyNeighbours::default());
        let place = [self.layer(state), self.index(state)];
        if self.game.payoff(state).is_none() {
            let _ = self.for_each_exit(state, |mv| push(&mut found.exits, AnyMove::new(mv)));
            let _ = self.for_each_child_index(state, place, |at| push(&mut found.children, at));
        }
        let _ = self.for_each_parent_index(state, place, |at| push(&mut found.parents, at));
        found
    }
}
