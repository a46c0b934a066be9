//! Simplifying a game to its canonical form, and adding games.

use smallvec::SmallVec;

use super::store::{Form, Forms, LEFT, Options, RIGHT, Shape};
use crate::error::Error;

/// A sum that is under way.
struct Frame {
    pair: [Form; 2],
    /// The options that are still to be added up, each with its side.
    waiting: Vec<(usize, [Form; 2])>,
    options: [Options; 2],
}

impl Forms {
    /// The canonical form of the game in which Left and Right have these options.
    pub fn simplify(&mut self, options: [Options; 2]) -> Result<Form, Error> {
        let [left, right] = options;
        let mut options = [self.undominated(left, LEFT)?, self.undominated(right, RIGHT)?];
        self.nodes[Form::DRAFT.0 as usize].shape = Shape::General(options.clone());
        self.draft_comparisons.clear();
        self.draft_comparisons.shrink_to(64);
        for side in [LEFT, RIGHT] {
            let (mut waiting, mut is_changed) = (std::mem::take(&mut options[side]), false);
            while let Some(option) = waiting.pop() {
                let Some(reply) = self.reversing_move(option, side)? else {
                    options[side].push(option);
                    continue;
                };
                waiting.extend(self.options(reply, side)?);
                waiting.sort_unstable();
                waiting.dedup();
                is_changed = true;
            }
            if is_changed {
                options[side] = self.undominated(std::mem::take(&mut options[side]), side)?;
            }
        }
        self.with_options(options)
    }

    /// Whether the side likes `g` no better than `h`.
    fn is_no_better(&mut self, g: Form, h: Form, side: usize) -> Result<bool, Error> {
        if side == LEFT { self.is_at_most(g, h) } else { self.is_at_most(h, g) }
    }

    fn undominated(&mut self, mut options: Options, side: usize) -> Result<Options, Error> {
        options.sort_unstable();
        options.dedup();
        let mut kept = Options::new();
        'options: for option in options {
            let mut place = 0;
            while let Some(&other) = kept.get(place) {
                if self.is_no_better(option, other, side)? {
                    continue 'options;
                } else if self.is_no_better(other, option, side)? {
                    kept.swap_remove(place);
                } else {
                    place += 1;
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }

    /// A reply to one of the draft's options that leaves the side no better off than before it moved.
    fn reversing_move(&mut self, option: Form, side: usize) -> Result<Option<Form>, Error> {
        for reply in self.options(option, 1 - side)? {
            if self.is_no_better(reply, Form::DRAFT, side)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn add(&mut self, g: Form, h: Form) -> Result<Form, Error> {
        self.known_sum([g, h])?.map_or_else(|| self.add_up([g, h]), Ok)
    }

    #[inline]
    fn known_sum(&mut self, [g, h]: [Form; 2]) -> Result<Option<Form>, Error> {
        if g == Form::ZERO || h == Form::ZERO {
            return Ok(Some(g.max(h)));
        } else if self.negative(g) == h {
            return Ok(Some(Form::ZERO));
        }
        match self.simple(g).zip(self.simple(h)) {
            Some((g, h)) => self.intern(Shape::Simple(g.plus(h)?)).map(Some),
            None => Ok(self.sums.get(&[g.min(h), g.max(h)]).copied()),
        }
    }

    fn sum_frame(&mut self, pair @ [g, h]: [Form; 2]) -> Result<Frame, Error> {
        let mut waiting = Vec::new();
        // To add a number is to add it to every option.
        for (moved, other) in [(g, h), (h, g)] {
            for side in if self.is_number(moved) { 0..0 } else { LEFT..RIGHT + 1 } {
                waiting.extend(self.options(moved, side)?.iter().map(|&it| (side, [it, other])));
            }
        }
        Ok(Frame { pair, waiting, options: Default::default() })
    }

    #[inline(never)]
    fn add_up(&mut self, pair: [Form; 2]) -> Result<Form, Error> {
        let (mut path, mut sum) = (SmallVec::<[Frame; 4]>::new(), Form::ZERO);
        path.push(self.sum_frame(pair)?);
        while let Some(frame) = path.last_mut() {
            self.spend(1)?;
            if let Some(&(side, terms)) = frame.waiting.last() {
                if let Some(option) = self.known_sum(terms)? {
                    frame.options[side].push(option);
                    frame.waiting.pop();
                } else {
                    path.push(self.sum_frame(terms)?);
                }
                continue;
            }
            let ([g, h], options) = (frame.pair, std::mem::take(&mut frame.options));
            let is_translated = self.is_number(g) || self.is_number(h);
            sum = if is_translated { self.with_options(options) } else { self.simplify(options) }?;
            self.sums.insert([g.min(h), g.max(h)], sum);
            path.pop();
        }
        Ok(sum)
    }
}
