//! `check`: whether the rules keep their contracts.

use std::io::Write;

use serde_json::{Value, json};

use crate::check::{Check, Fault, Line};
use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::escape::printable_lines;

pub fn check(session: &mut Session<'_>, seed: u64, out: &mut dyn Write) -> Result<(), Failure> {
    let mut settings = session.begin();
    let check = Check::new().seed(seed);
    let check = settings.limits.states.take().map_or(check, |states| check.max_states(states));
    let report =
        check.run_within(&*session.program.solver.game, settings.limits, settings.threads)?;
    let text = if session.arguments.json {
        let faults: Vec<_> = report.faults.iter().map(fault_json).collect();
        let tried = serde_json::Map::from_iter(
            report.tried.iter().map(|&(contract, states)| (contract.into(), states.into())),
        );
        json!({ "tried": tried, "ok": report.is_ok(), "exhaustive": report.seed.is_none(), "seed": report.seed, "states": report.states, "facts": report.facts, "faults": faults }).to_string()
    } else {
        printable_lines(&report.to_string())
    };
    let fault = (!report.is_ok()).then(|| Failure::Faulty("the rules break a contract".into()));
    session.print_verdict(out, &text, fault)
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
