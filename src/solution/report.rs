//! Which algorithm solved a game, and what its facts were good for.

use super::any::AnySolution;

/// The facts that exist for the sake of speed.
const FOR_SPEED: [&str; 11] = [
    "Symmetric",
    "Layered",
    "Indexed",
    "Neighbours",
    "Unmoves",
    "Encoded",
    "Heaps",
    "Bounded",
    "Abstracted",
    "Ordered",
    "WithinTurn",
];

impl AnySolution {
    /// Where none of the library's algorithms did the work, it is the engine's name.
    pub fn algorithm(&self) -> &str {
        self.monitor.algorithm().map_or(&self.engine, |algorithm| algorithm.name)
    }

    pub(super) fn may_have_cycles(&self) -> bool {
        // The work that a checkpoint holds may have met one.
        self.monitor.resumed() > 0
            || self.monitor.algorithm().is_none_or(|algorithm| algorithm.solves_cycles)
    }

    /// The stated facts that the algorithm had no use for.
    pub fn unused_facts(&self) -> Vec<&'static str> {
        let (rules, Some(algorithm)) = (self.rules(), self.monitor.algorithm()) else {
            return Vec::new();
        };
        let is_used =
            |fact: &str| algorithm.facts.contains(&fact) || (fact == "Symmetric" && rules.symmetry);
        rules
            .info
            .facts
            .names()
            .into_iter()
            .filter(|fact| FOR_SPEED.contains(fact) && !is_used(fact))
            .collect()
    }

    /// The missing fact that would most likely have saved the most work, and what it buys.
    pub fn advice(&self) -> Option<&'static str> {
        let (rules, algorithm) = (self.rules(), self.monitor.algorithm()?);
        let (facts, has_keys) =
            (rules.info.facts, rules.info.facts.encoded || rules.info.facts.indexed);
        let (searches, has_cycles) =
            (algorithm.facts.contains(&"Bounded"), algorithm.solves_cycles);
        let is_alpha_beta = searches && !rules.info.is_single_player;
        let has_chance = rules.has_chance();
        let tabulates = !searches && !has_chance && !algorithm.facts.contains(&"Heaps");
        let (is_minimax, is_retrograde) = (tabulates && !has_cycles, tabulates && has_cycles);
        let advice = [
            (
                has_chance && !facts.within_turn,
                "`within_turn`: the states within a turn then need no place in the table",
            ),
            (
                has_chance && !facts.layered,
                "`Layered`: the moves of only one layer are then held at a time",
            ),
            (
                has_chance && !facts.indexed,
                "`Indexed`: the states then need not be found, stored or hashed",
            ),
            (
                searches && rules.info.is_single_player && !facts.abstracted,
                "`Abstracted`: with pattern databases, far fewer states are searched",
            ),
            (
                is_alpha_beta && !facts.ordered,
                "`Ordered`: with good moves tried first, far fewer states are searched",
            ),
            (
                is_alpha_beta && !facts.bounded,
                "`Bounded`: bounds on a value end many searches early",
            ),
            (
                is_alpha_beta && !facts.encoded,
                "`Encoded`: the transposition table then holds several times as many states",
            ),
            (
                is_retrograde && rules.info.is_single_player && !self.is_whole && !facts.bounded,
                "`Bounded`: one position is then searched by A*, and needs no table",
            ),
            (
                is_retrograde && !has_keys,
                "`Encoded`, which `packed` gives in a line: it takes a quarter of the memory",
            ),
            (
                is_minimax && !facts.layered,
                "`Layered`, with an index or an encoding: layers are solved in turn, at a few bytes a state",
            ),
            (
                is_minimax && !has_keys,
                "`Encoded`, which `packed` gives in a line: layers then take a few bytes a state",
            ),
            (
                (tabulates || has_chance) && !facts.symmetric,
                "`Symmetric`, if the game has a symmetry: each class of states is solved once",
            ),
            (
                is_retrograde && facts.indexed && !facts.unmoves,
                "`Unmoves`: the game is then solved in place, at a byte a state",
            ),
            (
                is_retrograde && !facts.indexed,
                "`Indexed`, together with `Unmoves`: the game is then solved in place, at a byte a state",
            ),
        ];
        advice.into_iter().find_map(|(applies, advice)| applies.then_some(advice))
    }
}
