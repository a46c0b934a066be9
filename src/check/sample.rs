//! The states that a check tries, each with the shortest line found to it.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::contracts::guarded;
use super::report::Line;
use crate::error::Error;
use crate::game::{AnyMove, AnyRules, AnyState};
use crate::runtime::Monitor;

/// Equal states that print differently are explored apart, in case `Eq` ignores too much.
const MAX_VARIANTS: usize = 4;
/// The moves that a state is allowed on average, so that a wide game gets fewer states.
const MOVES_PER_STATE: usize = 25;
/// Long enough to end most games, and short enough to leave room for many walks.
const LONGEST_WALK: usize = 400;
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

pub(super) struct Sample<'a> {
    rules: AnyRules<'a>,
    monitor: &'a Monitor,
    pub nodes: Vec<Node>,
    known: HashMap<AnyState, SmallVec<[usize; 1]>>,
    moves: usize,
}

impl<'a> Sample<'a> {
    pub fn new(rules: AnyRules<'a>, monitor: &'a Monitor) -> Self {
        let mut sample =
            Self { rules, monitor, nodes: Vec::new(), known: HashMap::new(), moves: 0 };
        sample.add(rules.start(), None);
        sample
    }

    pub fn contains(&self, state: &AnyState) -> bool {
        self.known.contains_key(state)
    }

    pub fn distinct(&self) -> usize {
        self.known.len()
    }

    fn is_within(&self, states: usize) -> bool {
        self.nodes.len() <= states && self.moves / MOVES_PER_STATE <= states
    }

    fn add(&mut self, state: AnyState, parent: Option<(usize, AnyMove)>) -> usize {
        let printed = self.known.hasher().hash_one(format!("{state:?}"));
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
        self.nodes.push(Node {
            state,
            parent,
            depth,
            equal_to: variants.first().copied(),
            printed,
            children: None,
        });
        variants.push(self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    fn expand(&mut self, number: usize) -> Result<&[usize], Error> {
        if self.nodes[number].children.is_none() {
            self.monitor.worked(1)?;
            let (rules, state) = (self.rules, &self.nodes[number].state);
            guarded(|| rules.require_listable(state)).unwrap_or(Ok(()))?;
            let (state, mut children) = (state.clone(), Vec::new());
            let play_all = || {
                rules.legal_moves(&state).enumerate().try_for_each(|(place, mv)| {
                    children.push(self.add(rules.play(&state, &mv).state, Some((number, mv))));
                    self.monitor.poll_at(place)
                })
            };
            // A panic is reported when the state is examined.
            guarded(play_all).unwrap_or(Ok(()))?;
            self.moves += children.len();
            self.nodes[number].children = Some(children);
        }
        Ok(self.nodes[number].children.as_deref().unwrap_or_default())
    }

    /// Goes breadth first from the start, and then from each other root. Tells whether it came to the end.
    pub fn breadth_first(&mut self, states: usize) -> Result<bool, Error> {
        let (mut next, rules) = (0, self.rules);
        for root in rules.roots() {
            self.add(root, None);
            while next < self.nodes.len() && self.is_within(states) {
                self.expand(next)?;
                next += 1;
            }
            if next < self.nodes.len() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds random play from the start, from other roots and from anywhere in the index.
    pub fn random_walks(&mut self, states: usize, random: &mut fastrand::Rng) -> Result<(), Error> {
        let rules = self.rules;
        let roots: Vec<_> = rules.other_roots().take(states).collect();
        // Walks that find nothing new must also come to an end.
        for _ in 0..states / 8 {
            let indexed = |random: &mut fastrand::Rng| {
                let layer = random.usize(..rules.layers().max(1));
                rules.stored_state(layer, random.choice(0..rules.size(layer))?)
            };
            let origin = match random.u8(..4) {
                0 => None,
                1 => random.choice(&roots).cloned(),
                _ => guarded(|| indexed(random)).ok().flatten(),
            };
            let mut walk = vec![origin.map_or(0, |state| self.add(state, None))];
            while walk.len() < LONGEST_WALK
                && let Some(&child) = random.choice(self.expand(walk[walk.len() - 1])?)
            {
                walk.push(child);
            }
            self.explore_ending(walk)?;
            if !self.is_within(states) {
                break;
            }
        }
        Ok(())
    }

    fn explore_ending(&mut self, mut walk: Vec<usize>) -> Result<(), Error> {
        let (mut waiting, limit) = (VecDeque::new(), self.nodes.len() + ENDING);
        while self.nodes.len() < limit
            && let Some(node) = waiting.pop_front().or_else(|| walk.pop())
        {
            let children = self.expand(node)?.to_vec();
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
