//! The contract of `Indexed` that speaks of a place in the index, rather than of a state.

use super::contracts::{Broken, Checked, require};
use super::sample::Sample;
use crate::game::AnyRules;

/// Places in the index: all of a small one, and otherwise random ones.
pub(super) fn cells(
    rules: AnyRules<'_>,
    is_whole: bool,
    states: usize,
    random: &mut fastrand::Rng,
) -> Vec<(usize, usize)> {
    let most = if is_whole { 16 * states } else { 0 };
    let all = (0..rules.layers().min(most + 1))
        .flat_map(|layer| (0..rules.size(layer)).map(move |index| (layer, index)));
    let mut cells: Vec<_> = all.take(most + 1).collect();
    if cells.len() > most || rules.layers() > most {
        let any = |_| {
            let layer = random.choice(0..rules.layers())?;
            Some((layer, random.choice(0..rules.size(layer))?))
        };
        cells = (0..states / 4).filter_map(any).collect();
    }
    cells
}

pub(super) fn cell(
    rules: AnyRules<'_>,
    layer: usize,
    index: usize,
    whole: Option<&Sample<'_>>,
) -> Checked {
    let Some(state) = rules.stored_state(layer, index) else { return Ok(()) };
    let (its_layer, its_index) = (rules.layer(&state), rules.index(&state));
    require!(
        (its_layer, its_index) == (layer, index),
        "Return `None` from `state` for an index that stands for no state.",
        "it holds {state:?}, whose index is {its_index} of layer {its_layer}"
    );
    require!(
        whole.is_none_or(|sample| sample.contains(&state)),
        "Return `self.states()` from `roots`, or make it a hole.",
        "it holds {state:?}, which play never reaches"
    );
    Ok(())
}
