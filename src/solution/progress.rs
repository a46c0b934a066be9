//! Which best move makes progress, in a game with chance and cycles.
//!
//! The move with the highest lower bound is preferred. But where the cost of waiting is lost in the rounding, or the value
//! is 0, preferred moves can circle for ever. A player then *deviates* to another move that the bounds allow to be best,
//! choosing the one that gets out with the fewest deviations. Play gets out at an end, in a lower layer, or where all that can follow is worth 0.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Mutex;

use hashbrown::{HashMap, HashSet};

use crate::collections::Interner;
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::{Monitor, lock};
use crate::value::Interval;

const NEVER: u32 = u32::MAX;

/// For the canonical states met so far, the fewest deviations with which play has a chance to get out.
#[derive(Default)]
pub struct Progress(Mutex<HashMap<AnyState, u32>>);

/// Gives the value of a canonical state.
type Values<'a> = dyn FnMut(&AnyState) -> Result<Interval, Error> + 'a;

/// Whether a move may be as good as the best.
pub fn may_tie(value: Interval, best: Interval) -> bool {
    !value.is_none() && value.0[1] >= -best.0[0]
}

/// Between two players, the one who is losing is content to circle.
pub fn may_deviate(rules: AnyRules<'_>, value: Interval) -> bool {
    rules.info.is_single_player || value.0[1] >= 0.0
}

impl Progress {
    /// The place of the best among the `children` that may be best, of which the first is preferred.
    pub fn best_child(
        &self,
        rules: AnyRules<'_>,
        monitor: &Monitor,
        value: &mut Values<'_>,
        state: &AnyState,
        children: Vec<AnyState>,
    ) -> Result<usize, Error> {
        let (known, layer) = (&mut *lock(&self.0), rules.layer(state));
        let (mut search, mut best) = (Search { rules, monitor, value, known, layer }, (NEVER, 0));
        for (place, child) in children.into_iter().enumerate() {
            if best.0 > 0 {
                best = best.min((search.deviations(child)?, place));
            }
        }
        Ok(best.1)
    }
}

struct Search<'a, 'v> {
    rules: AnyRules<'a>,
    monitor: &'a Monitor,
    value: &'a mut Values<'v>,
    known: &'a mut HashMap<AnyState, u32>,
    layer: usize,
}

impl Search<'_, '_> {
    fn deviations(&mut self, state: AnyState) -> Result<u32, Error> {
        match self.known(&state) {
            Some(deviations) => Ok(deviations),
            None if self.gets_out_as_preferred(&state)? => Ok(0),
            None => self.fewest_deviations(state),
        }
    }

    fn known(&self, state: &AnyState) -> Option<u32> {
        let is_out = self.rules.payoff(state).is_some() || self.rules.layer(state) < self.layer;
        if is_out { Some(0) } else { self.known.get(state).copied() }
    }

    /// Where a roll or a move that may be best leads, and whether that is a deviation.
    fn onward(&mut self, state: &AnyState) -> Result<Vec<(AnyState, bool)>, Error> {
        self.monitor.poll()?;
        let branches = self.rules.branches(state)?.into_iter().filter(|branch| branch.odds > 0.0);
        if self.rules.is_chance(state) {
            return Ok(branches.map(|roll| (roll.step.state, false)).collect());
        }
        let (own, mut tied) = ((self.value)(state)?, Vec::new());
        for branch in branches {
            let child = (self.value)(&branch.step.state)?;
            let value = child.backed_up(branch.reward, branch.step.keeps_turn);
            tied.extend(may_tie(value, own).then_some((value.entry().value, branch.step.state)));
        }
        tied.sort_by_key(|&(value, _)| Reverse(value));
        tied.truncate(if may_deviate(self.rules, own) { usize::MAX } else { 1 });
        Ok(tied.into_iter().enumerate().map(|(place, (_, child))| (child, place > 0)).collect())
    }

    /// A depth-first search, which mostly follows a single line. It spares the whole graph that a deviation needs.
    fn gets_out_as_preferred(&mut self, root: &AnyState) -> Result<bool, Error> {
        let mut path = vec![(root.clone(), self.onward(root)?)];
        let mut seen = HashSet::<_>::from([root.clone()]);
        while let Some((_, onward)) = path.last_mut() {
            onward.retain(|(child, deviates)| !deviates && !seen.contains(child));
            if onward.iter().any(|(child, _)| self.known(child) == Some(0)) {
                self.known.extend(path.into_iter().map(|(state, _)| (state, 0)));
                return Ok(true);
            }
            match onward.pop() {
                Some((child, _)) if self.known(&child).is_none() => {
                    seen.insert(child.clone());
                    let onward = self.onward(&child)?;
                    path.push((child, onward));
                }
                Some(_) => {}
                None => drop(path.pop()),
            }
        }
        Ok(false)
    }

    /// Finds all states that the root leads to, and then searches backwards from the ways out.
    fn fewest_deviations(&mut self, root: AnyState) -> Result<u32, Error> {
        let (mut numbering, mut parents) = (Interner::new(), vec![Vec::new()]);
        numbering.intern(root, self.monitor)?;
        let (mut counts, mut matters) = (Vec::new(), Vec::new());
        while let Some(state) = numbering.states().get(counts.len()).cloned() {
            let (number, known) = (counts.len(), self.known(&state));
            counts.push(known.unwrap_or(NEVER));
            if known.is_some() || (self.value)(&state)?.least_size() > 0.0 {
                matters.push(number);
            }
            let onward = if known.is_none() { self.onward(&state)? } else { Vec::new() };
            for (child, deviates) in onward {
                let child = numbering.intern(child, self.monitor)? as usize;
                parents.resize_with(numbering.states().len(), Vec::new);
                parents[child].push((number, deviates));
            }
        }

        let states = numbering.states();
        let mut is_at_rest = vec![true; states.len()];
        while let Some(number) = matters.pop() {
            if std::mem::take(&mut is_at_rest[number]) {
                matters.extend(parents[number].iter().map(|&(parent, _)| parent));
            }
        }
        for (count, rests) in counts.iter_mut().zip(is_at_rest) {
            *count = if rests { 0 } else { *count };
        }

        let mut changed = VecDeque::from_iter((0..states.len()).filter(|&at| counts[at] < NEVER));
        while let Some(number) = changed.pop_front() {
            self.monitor.poll_at(number)?;
            for &(parent, deviates) in &parents[number] {
                if counts[number] + u32::from(deviates) < counts[parent] {
                    counts[parent] = counts[number] + u32::from(deviates);
                    if deviates { changed.push_back(parent) } else { changed.push_front(parent) }
                }
            }
        }
        let within = states.iter().cloned().zip(counts.iter().copied());
        self.known.extend(within.filter(|(state, _)| self.rules.layer(state) == self.layer));
        Ok(counts[0])
    }
}
