//! The contract of `Abstracted`: the sums of the pattern databases are consistent bounds.

use super::contracts::{Broken, Violation, attempt, guarded};
use crate::engine::search::heuristic::{AnyDatabases, Builder, databases_of, inconsistency};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::{Monitor, Workers};

const FACT: &str = "Abstracted";

pub(super) struct Abstractions<'a> {
    rules: AnyRules<'a>,
    databases: Box<dyn AnyDatabases>,
}

impl<'a> Abstractions<'a> {
    /// Builds the databases of up to `max_states`. `None` if there are none so small.
    pub fn solve(
        rules: AnyRules<'a>,
        max_states: u64,
        monitor: &Monitor,
        workers: &Workers,
    ) -> Result<Result<Option<Self>, Violation>, Error> {
        let (positions, threads) = (&[rules.start()], workers.count());
        let builder = Builder { rules, positions, monitor, threads, store: None };
        let built = guarded(|| {
            let Some(mut databases) = databases_of(rules) else { return Ok(None) };
            builder.build_all(&mut *databases, max_states)?;
            Ok((databases.sums().len() > 0).then_some(Self { rules, databases }))
        });
        let problem = match built {
            Ok(Ok(solved)) => return Ok(Ok(solved)),
            Ok(Err(error @ Error::Stopped { .. })) => return Err(error),
            Ok(Err(error)) => format!("an abstraction cannot be solved: {error}"),
            Err(panic) => format!("a method panics: {panic}"),
        };
        Ok(Err((FACT, Broken { problem, cure: "Run `check` on the abstraction itself." })))
    }

    pub fn violation(&self, state: &AnyState) -> Option<Violation> {
        attempt(FACT, &mut || {
            let found = inconsistency(self.rules, &*self.databases, state);
            found.map_or(Ok(()), |(problem, cure)| Err(Broken { problem, cure }))
        })
    }
}
