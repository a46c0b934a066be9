//! The parts of a position, each with its canonical form or its nimber.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::cli::program::AnyProgram;
use crate::engine::Settings;
use crate::game::AnyState;

/// All parts together get this much work.
const STATES: u64 = 20_000;
const TIME: Duration = Duration::from_millis(300);
const MOST_PARTS: usize = 100;

/// A part that is too large has no value.
pub fn parts(program: &AnyProgram, state: &AnyState, settings: &Settings) -> Json {
    let rules = program.rules();
    if !(rules.info.facts.parts || rules.info.facts.partizan) {
        return json!([]);
    }
    let mut settings = Settings { trusts_facts: true, ..settings.clone() };
    (settings.limits.states, settings.limits.time, settings.limits.started) =
        (Some(STATES), Some(TIME), None);
    let mut forms = program.solver.canonical_forms(&[], settings.clone());
    let mut nimbers = program.solver.grundy(&[], settings);
    let mut parts = Vec::from_iter(rules.parts(state).into_iter().take(MOST_PARTS));
    parts.sort_by_cached_key(|part| rules.legal_moves(part).take(1000).count());
    let value = |part: &AnyState| match &mut forms {
        Ok(forms) => forms.value(part).ok().map(|form| format!("{form:.80}")),
        Err(_) => nimbers.as_mut().ok()?.value(part).ok().map(|nimber| match nimber {
            0 => "0".into(),
            1 => "*".into(),
            _ => format!("*{nimber}"),
        }),
    };
    let values = parts.iter().map(value);
    parts
        .iter()
        .zip(values)
        .map(|(part, value)| json!({ "name": rules.name_of(part), "value": value }))
        .collect()
}
