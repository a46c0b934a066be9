//! `verify`: whether a solution is right in every state.

use std::io::Write;

use serde_json::json;

use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::error::Error;
use crate::text::counted;

pub fn verify(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let solution = session.solve(Need::Table)?;
    let verified = crate::verify::verify(&solution);
    let claim = match solution.rules().has_chance() {
        true => "every value lies within its bounds",
        false => "every value and distance is right",
    };
    let text = match (&verified, session.arguments.json) {
        (Ok(states), true) => json!({ "ok": true, "states": states }).to_string(),
        (Ok(states), false) => format!("Verified {}: {claim}.", counted(*states, "state")),
        (Err(Error::Wrong { state, problem, .. }), true) => {
            json!({ "ok": false, "states": solution.monitor.states(), "state": state, "problem": problem }).to_string()
        }
        (Err(_), _) => String::new(),
    };
    session.print_verdict(out, &text, verified.err().map(Failure::from))
}
