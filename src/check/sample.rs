//! The states that a check tries, each with the shortest line found to it.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::time::Instant;

use fastrand::Rng;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::contracts::guarded;
use super::report::Line;
use crate::error::Error;
use crate::game::{AnyMove, AnyRules, AnyState};
use crate::runtime::Monitor;

/// Equal states that print differently are explored apart, in case `Eq` ignores too much.
const MAX_VARIANTS: usize = 4;
/// Long enough to end most games, and short enough to leave room for many walks.
const LONGEST_WALK: usize = 400;
/// A walk chooses among a state's first moves, since there may be billions.
const WIDEST_CHOICE: usize = 1 << 10;
/// This many states along a walk have all their moves made.
const STOPS: usize = 6;
/// No deadline cuts a sample shorter, so that a busy machine cannot leave a small game untried.
const FEWEST_MOVES: usize = 2_000;
/// After a walk, this many states near its end are explored in full, so that their values are known.
const ENDING: usize = 150;

pub(super) struct Node {
    pub state: AnyState,
    /// The node and the move that it was reached from.
    parent: Option<(usize, AnyMove)>,
    pub depth: usize,
    /// The first node with an equal state.
    pub equal_to: Option<usize>,
    /// A hash of the state's `Debug` text.
    printed: u64,
    /// The node to which each move leads, once they have been made.
    pub children: Option<Vec<usize>>,
}

/// When a sample stops growing.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub states: usize,
    pub moves: usize,
    pub deadline: Option<Instant>,
}

impl Size {
    pub fn divided(self, by: usize) -> Self {
        Self { states: self.states / by, moves: self.moves / by, ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Suspect {
    /// The rules may panic, or take unlike states for equal.
    Rules,
    /// Only the facts are in doubt. A state with more moves than the sample has room for is passed over.
    Facts,
}

pub(super) struct Sample<'a> {
    rules: AnyRules<'a>,
    monitor: &'a Monitor,
    suspect: Suspect,
    pub nodes: Vec<Node>,
    known: HashMap<AnyState, SmallVec<[usize; 1]>>,
    moves: usize,
}

impl<'a> Sample<'a> {
    pub fn new(rules: AnyRules<'a>, monitor: &'a Monitor, suspect: Suspect) -> Self {
        Self { rules, monitor, suspect, nodes: Vec::new(), known: HashMap::new(), moves: 0 }
    }

    pub fn contains(&self, state: &AnyState) -> bool {
        self.known.contains_key(state)
    }

    pub fn distinct(&self) -> usize {
        self.known.len()
    }

    fn is_within(&self, size: Size) -> bool {
        self.nodes.len() <= size.states
            && self.moves <= size.moves
            && (self.moves < FEWEST_MOVES
                || size.deadline.is_none_or(|deadline| Instant::now() < deadline))
    }

    /// Runs the game's code. A panic of suspect rules is reported when the state is examined.
    fn call<T>(suspect: Suspect, work: impl FnOnce() -> T) -> Option<T> {
        if suspect == Suspect::Rules { guarded(work).ok() } else { Some(work()) }
    }

    fn add(&mut self, state: AnyState, parent: Option<(usize, AnyMove)>) -> usize {
        let printed = match self.suspect {
            Suspect::Rules => self.known.hasher().hash_one(format!("{state:?}")),
            Suspect::Facts => 0,
        };
        let depth = parent.as_ref().map_or(0, |&(parent, _)| self.nodes[parent].depth + 1);
        let variants = self.known.entry(state.clone()).or_default();
        if let Some(&number) = variants.iter().find(|&&other| self.nodes[other].printed == printed)
        {
            if parent.is_some() && depth < self.nodes[number].depth {
                (self.nodes[number].parent, self.nodes[number].depth) = (parent, depth);
            }
            return number;
        } else if variants.len() == MAX_VARIANTS {
            return variants[0];
        }
        let equal_to = variants.first().copied();
        variants.push(self.nodes.len());
        self.nodes.push(Node { state, parent, depth, equal_to, printed, children: None });
        self.nodes.len() - 1
    }

    /// Makes all moves of a node, unless they are too many.
    fn expand(&mut self, number: usize, size: Size) -> Result<Option<&[usize]>, Error> {
        if self.nodes[number].children.is_none() {
            self.monitor.worked(1)?;
            let (rules, suspect, state) =
                (self.rules, self.suspect, self.nodes[number].state.clone());
            if suspect == Suspect::Rules {
                guarded(|| rules.require_listable(&state)).unwrap_or(Ok(()))?;
            } else if rules.legal_moves(&state).nth(size.moves).is_some() {
                self.moves += size.moves / 8;
                return Ok(None);
            }
            let mut children = Vec::new();
            let play_all = || {
                rules.legal_moves(&state).enumerate().try_for_each(|(place, mv)| {
                    children.push(self.add(rules.play(&state, &mv).state, Some((number, mv))));
                    self.monitor.poll_at(place)
                })
            };
            Self::call(suspect, play_all).transpose()?;
            self.moves += children.len();
            self.nodes[number].children = Some(children);
        }
        Ok(self.nodes[number].children.as_deref())
    }

    /// Goes breadth first from each root in turn. Tells whether it came to the end.
    pub fn breadth_first(
        &mut self,
        roots: &mut dyn Iterator<Item = AnyState>,
        size: Size,
    ) -> Result<bool, Error> {
        let mut next = 0;
        for root in roots {
            self.add(root, None);
            while next < self.nodes.len()
                && self.is_within(size)
                && self.expand(next, size)?.is_some()
            {
                next += 1;
            }
            if next < self.nodes.len() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds random play from the `roots`, half of it from the first, and perhaps from anywhere in the index.
    pub fn random_walks(
        &mut self,
        roots: &[AnyState],
        uses_index: bool,
        size: Size,
        random: &mut Rng,
    ) -> Result<(), Error> {
        let rules = self.rules;
        let anywhere = |random: &mut Rng| {
            // Low layers are favoured, since from there a walk reaches an end however deep the game is.
            let layers = rules.layers() >> random.u32(..=rules.layers().max(1).ilog2());
            let layer = random.usize(..layers.max(1));
            rules.stored_state(layer, random.choice(0..rules.size(layer))?)
        };
        // Walks that find nothing new must also come to an end.
        for _ in 0..size.states / 8 {
            if !self.is_within(size) {
                break;
            }
            let origin = match random.u8(..if uses_index { 4 } else { 2 }) {
                0 => None,
                1 => random.choice(roots).cloned(),
                _ => Self::call(self.suspect, || anywhere(random)).flatten(),
            };
            let mut walk = vec![self.add(origin.unwrap_or_else(|| roots[0].clone()), None)];
            while walk.len() < LONGEST_WALK
                && self.is_within(size)
                && let Some(child) = self.random_child(walk[walk.len() - 1], random)?
            {
                walk.push(child);
            }
            for _ in 0..STOPS {
                self.expand(walk[random.usize(..walk.len())], size.divided(STOPS))?;
            }
            self.explore_ending(walk, size)?;
        }
        Ok(())
    }

    fn random_child(&mut self, number: usize, random: &mut Rng) -> Result<Option<usize>, Error> {
        self.monitor.poll()?;
        let (rules, state) = (self.rules, &self.nodes[number].state);
        let step = Self::call(self.suspect, || {
            let mut moves = Vec::from_iter(rules.legal_moves(state).take(WIDEST_CHOICE));
            let (listed, mv) = (moves.len(), moves.swap_remove(random.choice(0..moves.len())?));
            Some((listed, rules.play(state, &mv).state, mv))
        });
        let Some((listed, child, mv)) = step.flatten() else { return Ok(None) };
        // Listing a move costs far less than making and examining it.
        self.moves += listed.div_ceil(32);
        Ok(Some(self.add(child, Some((number, mv)))))
    }

    fn explore_ending(&mut self, mut walk: Vec<usize>, size: Size) -> Result<(), Error> {
        let (mut waiting, limit) = (VecDeque::new(), self.nodes.len() + ENDING);
        while self.nodes.len() < limit
            && self.is_within(size)
            && let Some(node) = waiting.pop_front().or_else(|| walk.pop())
        {
            let children = self.expand(node, size.divided(STOPS))?.unwrap_or_default().to_vec();
            let open =
                |child: &usize| self.nodes[*child].children.is_none() && !waiting.contains(child);
            waiting.extend(Vec::from_iter(children.into_iter().filter(open).take(ENDING)));
        }
        Ok(())
    }

    /// The name, even if the game's notation panics.
    pub fn name(&self, number: usize) -> String {
        let state = &self.nodes[number].state;
        guarded(|| self.rules.state_name(state)).unwrap_or_else(|_| format!("{state:?}"))
    }

    pub fn line(&self, mut number: usize) -> Line {
        let mut moves = Vec::new();
        while let Some((parent, mv)) = &self.nodes[number].parent {
            let name = guarded(|| self.rules.move_name(&self.nodes[*parent].state, mv));
            moves.push(name.unwrap_or_else(|_| format!("{mv:?}")));
            number = *parent;
        }
        moves.reverse();
        Line { from: (number > 0).then(|| self.name(number)), moves }
    }
}
