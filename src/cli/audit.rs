//! `check` and `verify`.

use std::io::Write;

use serde_json::{Value, json};

use super::failure::Failure;
use super::session::Session;
use crate::audit::{Check, Fault, Line};
use crate::engine::Need;
use crate::error::Error;
use crate::escape::printable_lines;
use crate::text::counted;

pub fn check(session: &mut Session<'_>, seed: u64, out: &mut dyn Write) -> Result<(), Failure> {
    let mut settings = session.begin();
    let check = Check::new().seed(seed);
    let check = settings.limits.states.take().map_or(check, |states| check.max_states(states));
    let report = session.game.check(check, settings)?;
    let text = if session.arguments.json {
        let faults: Vec<_> = report.faults.iter().map(fault_json).collect();
        let tried = serde_json::Map::from_iter(
            report.tried.iter().map(|&(contract, states)| (contract.into(), states.into())),
        );
        json!({ "tried": tried, "ok": report.is_ok(), "exhaustive": report.seed.is_none(), "seed": report.seed, "states": report.states, "facts": report.facts, "faults": faults }).to_string()
    } else {
        printable_lines(&report.to_string())
    };
    session.print(out, &text)?;
    if report.is_ok() { Ok(()) } else { Err(Failure::Refuted("the rules break a contract".into())) }
}

fn fault_json(fault: &Fault) -> Value {
    let other = fault
        .other_line
        .as_ref()
        .map(|Line { from, moves }| json!({ "from": from, "moves": moves }));
    json!({
        "fact": fault.fact,
        "state": fault.state,
        "problem": fault.problem,
        "cure": fault.cure,
        "from": fault.line.from,
        "moves": fault.line.moves,
        "other_line": other,
    })
}

pub fn verify(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let solution = session.solve(Need::Table)?;
    let verified = solution.verify();
    let text = match (&verified, session.arguments.json) {
        (Ok(states), true) => json!({ "ok": true, "states": states }).to_string(),
        (Ok(states), false) => format!("Verified {}: every value and distance is right.", counted(*states, "state")),
        (Err(Error::Wrong { state, problem }), true) => {
            json!({ "ok": false, "states": solution.states_visited(), "state": state, "problem": problem }).to_string()
        }
        (Err(_), _) => String::new(),
    };
    if !text.is_empty() {
        session.print(out, &text)?;
    }
    Ok(verified.map(drop)?)
}
