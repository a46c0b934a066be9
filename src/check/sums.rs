//! The contracts of `Partizan` and `Decomposable`, each tried at one state.

use hashbrown::HashMap;

use super::contracts::{Broken, Checked, StateUnderTest, hash, require};
use crate::game::AnyState;

impl StateUnderTest<'_> {
    /// The state, and the same with the other player to move.
    fn both_turns(&self) -> [AnyState; 2] {
        [self.state.clone(), self.rules.pass(self.state)]
    }

    fn last_move_wins(&self) -> Checked {
        const CURE: &str =
            "State this fact only for two players who take turns, where whoever cannot move loses.";
        require!(
            self.payoff.is_none_or(|payoff| payoff.points() < 0),
            CURE,
            "its payoff is a {}",
            self.payoff_text()
        );
        let extra =
            self.moves.iter().find(|(_, step)| step.keeps_turn).map(|(mv, _)| self.move_name(mv));
        require!(extra.is_none(), CURE, "the move {} keeps the turn", extra.unwrap_or_default());
        Ok(())
    }

    pub fn partizan(&self) -> Checked {
        self.last_move_wins()?;
        let (rules, passed) = (self.rules, self.rules.pass(self.state));
        require!(
            rules.pass(&passed) == *self.state,
            "Let `pass` change only whose turn it is.",
            "two passes give {}",
            self.name(&rules.pass(&passed))
        );
        require!(
            rules.side_to_move(&passed) == rules.side_to_move(self.state).map(|side| !side),
            "Let `pass` change whose turn it is.",
            "after a pass the same side is to move"
        );
        require!(
            rules.canonical(&rules.pass(&rules.canonical(self.state))) == rules.canonical(&passed),
            "Let `canonical` keep all that either player's moves depend on.",
            "it is symmetric to {}, but not after a pass",
            self.name(&rules.canonical(self.state))
        );
        Ok(())
    }

    /// The canonical parts in which somebody can move, in an order that depends only on what they are.
    fn live_parts(&self, states: impl IntoIterator<Item = AnyState>) -> Vec<AnyState> {
        let rules = self.rules;
        let can_move = |state: &AnyState| rules.legal_moves(state).next().is_some();
        let parts = states.into_iter().flat_map(|state| rules.parts(&state));
        let live = parts.filter(|part| can_move(part) || can_move(&rules.pass(part)));
        let mut parts = Vec::from_iter(live.map(|part| rules.canonical(&part)));
        parts.sort_by_cached_key(hash);
        parts
    }

    pub fn decomposable(&self) -> Checked {
        const CURE: &str = "Split a position only where a move in one part cannot change the moves in another, and keep every move.";
        self.last_move_wins()?;
        let rules = self.rules;
        for state in &self.both_turns()[..1 + usize::from(rules.info.facts.partizan)] {
            let parts = rules.parts(state);
            let passed = Vec::from_iter(parts.iter().map(|part| rules.pass(part)));
            require!(
                self.live_parts(passed.clone()) == self.live_parts([rules.pass(state)]),
                "Split a position in the same way whoever is to move.",
                "its parts differ after a pass"
            );
            let mut in_parts = HashMap::new();
            for (place, part) in parts.iter().enumerate() {
                for mv in rules.legal_moves(part) {
                    let mut after = passed.clone();
                    after[place] = rules.play(part, &mv).state;
                    in_parts.entry(self.live_parts(after)).or_insert((part, mv, false));
                }
            }
            for mv in rules.legal_moves(state) {
                let found = in_parts.get_mut(&self.live_parts([rules.play(state, &mv).state]));
                require!(
                    found.map(|(.., is_matched)| *is_matched = true).is_some(),
                    CURE,
                    "no move in a part matches the move {} of {}",
                    rules.move_name(state, &mv),
                    self.name(state)
                );
            }
            let unmatched = in_parts.values().filter(|(.., is_matched)| !is_matched);
            let stray = unmatched
                .map(|(part, mv, _)| {
                    format!("{} of its part {}", rules.move_name(part, mv), self.name(part))
                })
                .min();
            require!(
                stray.is_none(),
                CURE,
                "none of its moves matches the move {}",
                stray.unwrap_or_default()
            );
        }
        Ok(())
    }
}
