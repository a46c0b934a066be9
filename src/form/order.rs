//! Comparing games: G ≤ H unless H ≤ some left option of G, or some right option of H ≤ G.

use smallvec::SmallVec;

use super::store::{Form, Forms, LEFT, Options, RIGHT};
use crate::error::Error;

/// A comparison that is under way, with the options that are still to be tried.
struct Frame {
    pair: [Form; 2],
    lefts: Options,
    rights: Options,
}

impl Frame {
    /// The next comparison that would refute this one. Those of the draft's options come first, since they are canonical.
    fn next(&self) -> Option<[Form; 2]> {
        let [g, h] = self.pair;
        let (left, right) =
            (self.lefts.last().map(|&it| [h, it]), self.rights.last().map(|&it| [it, g]));
        if h == Form::DRAFT { right.or(left) } else { left.or(right) }
    }

    fn advance(&mut self) {
        let takes_right =
            self.lefts.is_empty() || (self.pair[1] == Form::DRAFT && !self.rights.is_empty());
        if takes_right { &mut self.rights } else { &mut self.lefts }.pop();
    }
}

impl Forms {
    #[inline]
    pub fn is_at_most(&mut self, g: Form, h: Form) -> Result<bool, Error> {
        self.spend(1)?;
        self.known_order([g, h]).map_or_else(|| self.compare([g, h]), Ok)
    }

    #[inline]
    fn known_order(&self, pair @ [g, h]: [Form; 2]) -> Option<bool> {
        if pair.contains(&Form::DRAFT) {
            return self.draft_comparisons.get(&pair).copied();
        }
        let (ours, theirs) = (self.node(g), self.node(h));
        if g == h || ours.stops[LEFT] < theirs.stops[RIGHT] {
            Some(true)
        } else if ours.stops[LEFT] > theirs.stops[LEFT]
            || ours.stops[RIGHT] > theirs.stops[RIGHT]
            || (ours.wins[LEFT] && !theirs.wins[LEFT])
            || (theirs.wins[RIGHT] && !ours.wins[RIGHT])
        {
            Some(false)
        } else if let Some((g, h)) = self.simple(g).zip(self.simple(h)) {
            Some(g.is_at_most(h))
        } else {
            self.comparisons.get(&self.key(pair)).copied()
        }
    }

    /// G ≤ H is the same as −H ≤ −G.
    #[inline]
    fn key(&self, [g, h]: [Form; 2]) -> [Form; 2] {
        [g, h].min([self.negative(h), self.negative(g)])
    }

    fn frame(&mut self, pair @ [g, h]: [Form; 2]) -> Result<Frame, Error> {
        // Beside a game that is no number, nobody need move in a number.
        let is_canonical = !pair.contains(&Form::DRAFT);
        let mut options = |form, side| match is_canonical && self.is_number(form) {
            true => Ok(Options::new()),
            false => self.options(form, side),
        };
        Ok(Frame { pair, lefts: options(g, LEFT)?, rights: options(h, RIGHT)? })
    }

    #[inline(never)]
    fn compare(&mut self, pair: [Form; 2]) -> Result<bool, Error> {
        let (mut path, mut holds) = (SmallVec::<[Frame; 8]>::new(), false);
        path.push(self.frame(pair)?);
        while let Some(frame) = path.last_mut() {
            self.spend(1)?;
            holds = match frame.next().map(|next| (next, self.known_order(next))) {
                None => true,
                Some((_, Some(true))) => false,
                Some((_, Some(false))) => {
                    frame.advance();
                    continue;
                }
                Some((next, None)) => {
                    path.push(self.frame(next)?);
                    continue;
                }
            };
            match frame.pair.contains(&Form::DRAFT) {
                true => self.draft_comparisons.insert(frame.pair, holds),
                false => self.comparisons.insert(self.key(frame.pair), holds),
            };
            path.pop();
        }
        Ok(holds)
    }
}
