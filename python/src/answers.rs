//! A solution of any payoff type, by the numbers of nodes and edges.

use std::collections::BTreeMap;

use perfect_play::{AnyPayoff, Choice, Distance, Entry, Error, Solution};

use crate::graph::{FromNumber, Node, Stored};

/// A value, if there is one, and its distance.
pub type Valued = (Option<AnyPayoff>, Distance);

fn valued<P: FromNumber>(entry: Entry<P>) -> Valued {
    (entry.value.map(P::into), entry.distance)
}

pub struct Ranked {
    pub edge: u32,
    pub valued: Valued,
    pub probability: Option<f64>,
}

fn ranked<P: FromNumber>(choice: Choice<Stored<P>>) -> Ranked {
    Ranked { edge: choice.mv, valued: valued(choice.entry), probability: choice.probability }
}

pub struct Counts {
    pub values: Vec<(AnyPayoff, u64)>,
    pub no_path: u64,
    pub distances: Vec<(AnyPayoff, BTreeMap<u64, u64>)>,
}

pub trait Answers: Send + Sync {
    fn valued(&self, node: u32) -> Result<Valued, Error>;
    fn best(&self, node: u32) -> Result<Option<Ranked>, Error>;
    fn ranked(&self, node: u32) -> Result<Vec<Ranked>, Error>;
    fn counts(&self) -> Result<Counts, Error>;
    fn verify(&self) -> Result<u64, Error>;
}

impl<P: FromNumber> Answers for Solution<Stored<P>> {
    fn valued(&self, node: u32) -> Result<Valued, Error> {
        Ok(valued(self.at(&Node(node))?.entry()))
    }

    fn best(&self, node: u32) -> Result<Option<Ranked>, Error> {
        Ok(self.at(&Node(node))?.best_move()?.map(ranked))
    }

    fn ranked(&self, node: u32) -> Result<Vec<Ranked>, Error> {
        Ok(self.at(&Node(node))?.moves()?.into_iter().map(ranked).collect())
    }

    fn counts(&self) -> Result<Counts, Error> {
        let stats = self.stats()?;
        Ok(Counts {
            values: stats.values.into_iter().map(|(value, count)| (value.into(), count)).collect(),
            no_path: stats.no_path,
            distances: stats.distances.into_iter().map(|(value, by)| (value.into(), by)).collect(),
        })
    }

    fn verify(&self) -> Result<u64, Error> {
        Solution::verify(self)
    }
}

/// The lengths of best lines, which the engines do not keep for scores without cycles. Each is found when it is first asked for.
#[derive(Default)]
pub struct LineLengths(Vec<u32>);

impl LineLengths {
    const UNKNOWN: u32 = u32::MAX;
    /// Also marks the line that is being followed, so that one that comes back to itself ends there.
    const ENDLESS: u32 = u32::MAX - 1;

    /// `None` if the line from the node never ends.
    pub fn of(
        &mut self,
        mut node: u32,
        answers: &dyn Answers,
        targets: &[u32],
    ) -> Result<Option<u64>, Error> {
        let mut line = Vec::new();
        let end = loop {
            self.0.resize(self.0.len().max(node as usize + 1), Self::UNKNOWN);
            if self.0[node as usize] != Self::UNKNOWN {
                break self.0[node as usize];
            }
            let Some(best) = answers.best(node)? else { break 0 };
            self.0[node as usize] = Self::ENDLESS;
            line.push(node);
            node = targets[best.edge as usize];
        };
        if end == Self::ENDLESS {
            return Ok(None);
        }
        (end + 1..)
            .zip(line.iter().rev())
            .for_each(|(length, &node)| self.0[node as usize] = length);
        Ok(Some(u64::from(end) + line.len() as u64))
    }
}
