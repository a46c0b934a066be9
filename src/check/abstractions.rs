//! The contract of `Abstracted`: the sums of the pattern databases are consistent bounds.

use super::contracts::{Checked, StateUnderTest, Violation, attempt, guarded, require};
use crate::engine::heuristic::{AnyDatabases, Builder, cost_of_score, databases_of, is_dead};
use crate::error::Error;
use crate::game::{AnyRules, AnyState};
use crate::runtime::{Monitor, Workers};
use crate::value::AnyEntry;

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
        Ok(Err(Violation { fact: FACT, problem, cure: "Run `check` on the abstraction itself." }))
    }

    pub fn violation(&self, state: &AnyState) -> Option<Violation> {
        attempt(FACT, &mut || self.sums(&StateUnderTest::new(self.rules, state)))
    }

    fn sums(&self, tested: &StateUnderTest<'_>) -> Checked {
        let costs = |state| self.databases.costs(self.rules.game, state);
        let (own, kind) = (costs(tested.state), self.rules.info.kind);
        let text =
            |cost| if is_dead(cost) { "no path".into() } else { format!("a cost of {cost}") };
        if let Some(payoff) = tested.payoff {
            let end = cost_of_score(kind, AnyEntry::terminal(payoff).score());
            for h in own.iter().copied().flatten() {
                require!(
                    h <= end,
                    "Abstracted",
                    "Project each end of the game to an end of every abstraction.",
                    "its payoff is {payoff}, and a list of abstractions gives {}",
                    text(h)
                );
            }
        }
        for (mv, step) in &tested.moves {
            let cost = if kind.is_outcome() { 1 } else { step.reward.saturating_neg() };
            let sums = own.iter().zip(costs(&step.state));
            for (before, after) in sums.filter_map(|(before, after)| before.zip(after)) {
                require!(
                    is_dead(after) || (!is_dead(before) && before <= after.saturating_add(cost)),
                    "Abstracted",
                    "Allow every move of the game in each abstraction, and put two that charge for the same move in separate lists.",
                    "the move {} costs {cost}, and a list of abstractions gives {} before it and {} after it",
                    tested.move_name(mv),
                    text(before),
                    text(after)
                );
            }
        }
        Ok(())
    }
}
