//! A table of states that are numbered one by one.

use std::io;

use super::interner::Interner;
use super::{Entries, Internal, Table, Visitor};
use crate::disk::{Reader, Writer};
use crate::error::Error;
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::Monitor;
use crate::value::Entry;

/// Gives each canonical state a number below 2^32.
pub enum Numbering<G: Game> {
    /// In order of discovery.
    Hashed(Interner<G::State>),
    /// By the game's index. `starts` holds each layer's first number, and then the total.
    Dense { starts: Vec<u32> },
}

impl<G: Game> Numbering<G> {
    pub fn hashed() -> Self {
        Self::Hashed(Interner::new())
    }

    /// The numbering by the game's index, if it has one that is small enough.
    pub fn dense(rules: Rules<'_, G>, monitor: &Monitor) -> Result<Option<Self>, Error> {
        if !Rules::<G>::INDEXED || u32::try_from(rules.layers()).is_err() {
            return Ok(None);
        }
        let mut starts = monitor.zeros::<u32>(rules.layers() + 1)?;
        for layer in 0..rules.layers() {
            let size = u32::try_from(rules.size(layer)).ok();
            let Some(end) = size.and_then(|size| size.checked_add(starts[layer])) else {
                return Ok(None);
            };
            starts[layer + 1] = end;
        }
        Ok(Some(Self::Dense { starts }))
    }

    /// Whether a checkpoint can hold this numbering and, if so, a word for its kind.
    pub fn kind(&self) -> Option<&'static str> {
        match self {
            Self::Hashed(_) => Rules::<G>::ENCODED.then_some("hashed"),
            Self::Dense { .. } => Some("dense"),
        }
    }

    /// Writes the states' codes in runs, and then an empty run.
    pub fn save(&self, rules: Rules<'_, G>, out: &mut Writer) -> io::Result<()> {
        if let Self::Hashed(interner) = self {
            for states in interner.states().chunks(1 << 16) {
                let mut codes = vec![0; states.len() * rules.words()];
                for (state, code) in states.iter().zip(codes.chunks_mut(rules.words())) {
                    rules.encode(state, code);
                    // Resuming from such a code would give wrong answers.
                    if rules.decode(code) != *state {
                        return Err(io::Error::other(rules.undecodable(state)));
                    }
                }
                out.put(&codes)?;
            }
        }
        out.put(&Vec::<u64>::new())
    }

    /// Reads what `save` wrote. It is decoded by [`restore`](Self::restore), once it can be trusted.
    pub fn read_codes(from: &mut Reader<'_>) -> Result<Vec<Vec<u64>>, Error> {
        std::iter::repeat_with(|| from.take::<Vec<u64>>())
            .take_while(|run| !run.as_ref().is_ok_and(Vec::is_empty))
            .collect()
    }

    pub fn restore(
        &mut self,
        rules: Rules<'_, G>,
        runs: Vec<Vec<u64>>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        for codes in runs {
            for code in codes.chunks(rules.words()) {
                self.number(rules, rules.decode(code), monitor)?;
            }
        }
        Ok(())
    }

    /// One more than the greatest number so far.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Hashed(interner) => interner.states().len(),
            Self::Dense { starts } => starts[starts.len() - 1] as usize,
        }
    }

    #[inline(always)]
    pub fn number(
        &mut self,
        rules: Rules<'_, G>,
        state: G::State,
        monitor: &Monitor,
    ) -> Result<u32, Error> {
        match self {
            Self::Hashed(interner) => interner.intern(state, monitor),
            Self::Dense { .. } => self.find(rules, &state).ok_or_else(|| {
                let problem = "play reaches it, and the index does not hold it";
                rules.broken("Indexed", &state, problem.into())
            }),
        }
    }

    #[inline]
    pub fn find(&self, rules: Rules<'_, G>, state: &G::State) -> Option<u32> {
        match self {
            Self::Hashed(interner) => interner.find(state),
            Self::Dense { starts } => {
                rules.locate(state).map(|(layer, index)| starts[layer] + index as u32)
            }
        }
    }

    /// `None` for a hole in the game's index.
    #[inline(always)]
    pub fn try_state(&self, rules: Rules<'_, G>, number: u32) -> Option<G::State> {
        match self {
            Self::Hashed(interner) => Some(interner.states()[number as usize].clone()),
            Self::Dense { starts } => {
                let layer = starts.partition_point(|&start| start <= number) - 1;
                rules.state(layer, (number - starts[layer]) as usize)
            }
        }
    }

    /// The state that was given this number.
    #[inline(always)]
    pub fn state(&self, rules: Rules<'_, G>, number: u32) -> G::State {
        self.try_state(rules, number).expect("`number` checks that a state round-trips")
    }
}

pub struct NumberedTable<G: Game> {
    pub rules: SharedRules<G>,
    pub numbering: Numbering<G>,
    pub entries: Entries,
}

impl<G: Game> Table<G> for NumberedTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        Ok(self.numbering.find(self.rules.get(), state).and_then(|n| self.entries.get(n as usize)))
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        for number in 0..self.numbering.len() {
            if let Some(entry) = self.entries.get(number) {
                visit(&self.numbering.state(self.rules.get(), number as u32), entry)?;
            }
        }
        Ok(())
    }

    fn tally(
        &self,
        count: &mut dyn FnMut(Entry<G::Payoff>, u64),
        _: Internal,
    ) -> Result<(), Error> {
        self.entries.tally(count);
        Ok(())
    }
}
