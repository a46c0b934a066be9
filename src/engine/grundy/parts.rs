//! Grundy values of any game without cycles, depth first on a stack of its own.

use super::NAME;
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::runtime::Monitor;
use crate::table::Interner;
use crate::value::Points;

const UNKNOWN: u32 = u32::MAX;
const ON_PATH: u32 = u32::MAX - 1;
/// Ends an option in a list of parts.
const END: u32 = u32::MAX;

pub(super) struct Parts<G: Game> {
    numbers: Interner<G::State>,
    values: Vec<u32>,
    buffer: Vec<G::State>,
}

struct Frame {
    /// `None` for the state that was asked about, whose one "option" is its own parts.
    part: Option<u32>,
    /// The parts of each option, followed by `END`.
    options: Vec<u32>,
    /// How many of those have a value.
    settled: usize,
}

impl<G: Game> Parts<G> {
    pub fn new() -> Self {
        Self { numbers: Interner::new(), values: Vec::new(), buffer: Vec::new() }
    }

    pub fn known(&self) -> impl Iterator<Item = (&G::State, u64)> {
        let values = self.numbers.states().iter().zip(&self.values);
        values.filter(|&(_, &value)| value < ON_PATH).map(|(state, &value)| (state, value.into()))
    }

    pub fn value(
        &mut self,
        rules: Rules<'_, G>,
        state: &G::State,
        monitor: &Monitor,
    ) -> Result<u64, Error> {
        let mut parts = Vec::new();
        self.push_option(rules, state.clone(), &mut parts, monitor)?;
        let mut path = vec![Frame { part: None, options: parts.clone(), settled: 0 }];
        let searched = self.search(rules, &mut path, monitor);
        // A failure must not leave a later question the look of a cycle.
        path.iter()
            .filter_map(|frame| frame.part)
            .for_each(|part| self.values[part as usize] = UNKNOWN);
        searched.map(|()| self.sum(&parts).into())
    }

    fn search(
        &mut self,
        rules: Rules<'_, G>,
        path: &mut Vec<Frame>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        while let Some(frame) = path.last_mut() {
            let is_settled = |&&part: &&u32| part == END || self.values[part as usize] < ON_PATH;
            frame.settled += frame.options[frame.settled..].iter().take_while(is_settled).count();
            match frame.options.get(frame.settled) {
                Some(&part) if self.values[part as usize] == ON_PATH => {
                    let cycle = path
                        .iter()
                        .filter_map(|frame| frame.part)
                        .skip_while(|&other| other != part);
                    return Err(Error::Cycle {
                        cycle: cycle
                            .map(|part| rules.state_name(&self.numbers.states()[part as usize]))
                            .collect(),
                    });
                }
                Some(&part) => {
                    path.push(Frame {
                        part: Some(part),
                        options: self.options(rules, part, monitor)?,
                        settled: 0,
                    });
                    self.values[part as usize] = ON_PATH;
                }
                None => {
                    if let Some(part) = frame.part {
                        self.values[part as usize] = self.mex(&frame.options);
                    }
                    path.pop();
                }
            }
        }
        Ok(())
    }

    fn options(
        &mut self,
        rules: Rules<'_, G>,
        part: u32,
        monitor: &Monitor,
    ) -> Result<Vec<u32>, Error> {
        let (state, mut options) = (self.numbers.states()[part as usize].clone(), Vec::new());
        let refusal = |why: String| Error::Unsupported {
            engine: NAME.into(),
            reason: format!("needs {why} at {}", rules.state_name(&state)),
        };
        monitor.found(1)?;
        if let Some(payoff) = rules.game.payoff(&state).filter(|payoff| payoff.points() >= 0) {
            return Err(refusal(format!(
                "every end to be a loss for the player to move, and there is a {payoff}"
            )));
        }
        for (place, mv) in rules.legal_moves(&state).enumerate() {
            monitor.poll_at(place)?;
            let step = rules.play(&state, &mv);
            if step.keeps_turn {
                return Err(refusal("turns to alternate, and there is an extra turn".into()));
            }
            self.push_option(rules, step.state, &mut options, monitor)?;
        }
        Ok(options)
    }

    fn push_option(
        &mut self,
        rules: Rules<'_, G>,
        state: G::State,
        options: &mut Vec<u32>,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        rules.push_parts(state, &mut self.buffer);
        for part in self.buffer.drain(..) {
            options.push(self.numbers.intern(part, monitor)?);
            self.values.resize(self.numbers.states().len(), UNKNOWN);
        }
        options.push(END);
        Ok(())
    }

    fn sum(&self, option: &[u32]) -> u32 {
        option
            .iter()
            .filter(|&&part| part != END)
            .fold(0, |sum, &part| sum ^ self.values[part as usize])
    }

    /// The least value that no option has.
    fn mex(&self, options: &[u32]) -> u32 {
        let mut seen = vec![false; options.len()];
        for option in options.split_inclusive(|&part| part == END) {
            seen.get_mut(self.sum(option) as usize).into_iter().for_each(|seen| *seen = true);
        }
        seen.iter().take_while(|&&seen| seen).count() as u32
    }
}
