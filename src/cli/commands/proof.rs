//! `prove` and `verify --proof`: a strategy for the value of a position, written and checked.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use crate::cli::failure::Failure;
use crate::cli::output::Json;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::erased::Name;
use crate::error::{Error, FileProblem};
use crate::game::AnyState;
use crate::proof::{self, Reader};
use crate::runtime::Monitor;
use crate::tablebase::NewFile;
use crate::text::counted;
use crate::value::AnyPayoff;

#[derive(Serialize)]
struct Shown {
    ok: bool,
    position: Name,
    value: Json,
    decisions: u64,
}

pub fn prove(
    session: &mut Session<'_>,
    path: Option<&Path>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    proof::require_provable(session.program.rules())?;
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        let solution = session.solve(Need::Line)?;
        return Ok(proof::prove(&solution.position(), session.style.units, out).map(drop)?);
    };
    let failed = |error| FileProblem::Write(error).at(path);
    // This finds out before a long solve whether the file can be written, and leaves nothing behind meanwhile.
    crate::tablebase::probe(path)?;
    let solution = session.solve(Need::Line)?;
    let mut file = NewFile::beside(path).map_err(failed)?;
    let decisions = match proof::prove(&solution.position(), session.style.units, &mut file.out) {
        Err(Error::Io(error)) => Err(failed(error)),
        proved => proved,
    }?;
    file.finish().map_err(failed)?;
    let value = solution.entry.value.expect("a position without a value has no proof");
    print(session, "Proved", &solution.state, (value, decisions), out)
}

pub fn verify(session: &mut Session<'_>, path: &Path, out: &mut dyn Write) -> Result<(), Failure> {
    let unreadable = |error| FileProblem::Read(error).at(path);
    let mut source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(File::open(path).map_err(unreadable)?),
    };
    let error = match check(session, &mut source) {
        Ok((position, shown)) => return print(session, "Verified", &position, shown, out),
        Err(Error::Io(error)) => unreadable(error),
        Err(error) => error,
    };
    let json = match &error {
        Error::FalseProof { state, problem, .. } => {
            Some(json!({ "ok": false, "state": state, "problem": problem }))
        }
        Error::BadProof { line, .. } => {
            Some(json!({ "ok": false, "line": line, "problem": error.to_string() }))
        }
        _ => None,
    };
    let text = json.filter(|_| session.arguments.json).map(|json| json.to_string());
    session.print_verdict(out, &text.unwrap_or_default(), Some(error.into()))
}

fn check(
    session: &mut Session<'_>,
    source: &mut dyn Read,
) -> Result<(AnyState, (AnyPayoff, u64)), Error> {
    let (arguments, monitor) = (session.arguments, Monitor::new(session.begin().limits));
    let mut reader = Reader::new(source, session.program.rules())?;
    let is_asked = arguments.position.is_some() || arguments.after.is_some();
    let position = reader.position(session.program.rules(), is_asked.then(|| session.state()))?;
    session.program.extend_to(&position);
    let shown = reader.verify(session.program.rules(), &position, &monitor)?;
    Ok((position, shown))
}

fn print(
    session: &Session<'_>,
    verb: &str,
    position: &AnyState,
    (value, decisions): (AnyPayoff, u64),
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (style, position) = (session.style, session.program.rules().name_of(position));
    let claim = match (style.outcomes, style.is_single_player) {
        (true, true) => format!("can reach a {value}"),
        (false, true) => format!("can reach a total of {}", style.units.show(value)),
        (true, false) => format!("has a {value}"),
        (false, false) => style.margin(value.into()),
    };
    let text = if session.arguments.json {
        let value = style.json(Some(value));
        serde_json::to_string(&Shown { ok: true, position, value, decisions })?
    } else {
        let decisions = counted(decisions, "decision");
        format!("{verb}, with {decisions}: at {position}, the player to move {claim}.")
    };
    Ok(session.print(out, &text)?)
}
