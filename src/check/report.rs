//! What a check found.

use std::fmt::{self, Display};

use crate::text::{Count, counted};

/// The result of [`check`](crate::check). It prints as a report for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "call `assert_ok`, or look at `faults`"]
pub struct Report {
    /// How many states were tried, symmetric ones apart.
    pub states: u64,
    /// `None` if those were all of the game's states. Otherwise the seed of the random sample.
    pub seed: Option<u64>,
    /// The facts that the game [lists](crate::Game::FACTS), and that were tried with its rules.
    pub facts: Vec<&'static str>,
    /// Each contract, and how many states it was tried on. Bounds and candidates are tried against
    /// exact values only where the sample settles those, which in a large game may be nowhere.
    pub tried: Vec<(&'static str, u64)>,
    /// One of each kind, at the shortest line that was found to it.
    pub faults: Vec<Fault>,
}

/// A broken contract.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The trait whose contract it is.
    pub fact: &'static str,
    /// The state at which it is broken.
    pub state: String,
    /// How.
    pub problem: String,
    /// What is likely to mend it.
    pub cure: &'static str,
    /// Play that leads to the state.
    pub line: Line,
    /// Play that leads to a second state, where the fault lies between two.
    pub other_line: Option<Line>,
}

/// Moves by name, from a named state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Where it begins: `None` for the start.
    pub from: Option<String>,
    /// The moves, in order.
    pub moves: Vec<String>,
}

impl Report {
    /// Whether no fault was found.
    #[must_use]
    pub fn is_ok(&self) -> bool {
        self.faults.is_empty()
    }

    /// For a test.
    ///
    /// # Panics
    ///
    /// With the whole report, if there is a fault.
    #[track_caller]
    pub fn assert_ok(&self) {
        assert!(self.is_ok(), "{self}");
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faults = match self.faults.len() {
            0 => "No fault".into(),
            count => counted(count as u64, "fault"),
        };
        let states = counted(self.states, "state");
        match self.seed {
            None => write!(f, "{faults} in an exhaustive check of all {states}.")?,
            Some(seed) => {
                write!(f, "{faults} in a random sample of {states}, with the seed {seed}.")?
            }
        }
        let facts = if self.facts.is_empty() { "none".into() } else { self.facts.join(", ") };
        write!(f, "\nFacts listed: {facts}.")?;
        write!(f, "\nStates tried:")?;
        for &(contract, states) in &self.tried {
            let note = if states == 0 { " (not checked)" } else { "" };
            write!(f, "\n{:>9}  {contract}{note}", Count(states))?;
        }
        self.faults.iter().try_for_each(|fault| write!(f, "\n\n{fault}"))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "`{}` is broken at {}: {}.", self.fact, self.state, self.problem)?;
        if self.line.from.as_ref() != Some(&self.state) || self.other_line.is_some() {
            writeln!(f, "  line: {}", self.line)?;
        }
        self.other_line.iter().try_for_each(|line| writeln!(f, "  and:  {line}"))?;
        write!(f, "  cure: {}", self.cure)
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.from.as_deref().unwrap_or("the start"))?;
        if self.moves.is_empty() { Ok(()) } else { write!(f, ", then {}", self.moves.join(" ")) }
    }
}
