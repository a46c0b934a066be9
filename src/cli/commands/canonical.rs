//! `canonical`: the value of a partizan game.

use std::io::Write;

use crate::cli::failure::Failure;
use crate::cli::output::{Json, Object};
use crate::cli::session::Session;
use crate::engine::partizan::AnyValues;
use crate::error::Error;
use crate::form::{CanonicalForm, OutcomeClass};
use crate::text::Count;

/// Text for people is cut after this many characters.
const LONGEST: usize = 2000;
pub const COLUMNS: [&str; 6] =
    ["canonical", "outcome", "temperature", "mean", "left_stop", "right_stop"];

/// The cells of the `COLUMNS`.
pub fn cells(form: &CanonicalForm) -> Result<impl Iterator<Item = (&'static str, Json)>, Error> {
    let (graph, [left, right]) = (form.thermograph()?, form.stops());
    let numbers = [graph.temperature, graph.mean, left, right].map(|number| number.to_string());
    let texts = [form.to_string(), form.outcome().to_string()].into_iter().chain(numbers);
    Ok(COLUMNS.into_iter().zip(texts.map(Json::Word)))
}

pub fn values(session: &Session<'_>) -> Result<Box<dyn AnyValues>, Error> {
    let positions = Vec::from_iter(session.lines().map(|line| line.state().clone()));
    session.program.solver.canonical_forms(&positions, session.begin())
}

pub fn canonical(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let mut values = session.values.take().map_or_else(|| values(session), Ok)?;
    let rules = session.program.rules();
    for line in session.lines() {
        let (name, form) = (rules.name_of(line.state()), values.value(line.state())?);
        let text = if session.arguments.json {
            let position = ("position", Json::Word(name.to_string()));
            let fields = [position]
                .into_iter()
                .chain(cells(&form)?)
                .chain([("states", values.monitor().states().into())]);
            serde_json::to_string(&Object(fields.collect()))?
        } else if session.arguments.positions.is_some() {
            format!("{name}: {}", shortened(&form))
        } else {
            let (graph, [left, right]) = (form.thermograph()?, form.stops());
            let [first, second] = rules.side_names().unwrap_or(["Left", "Right"]);
            let outcome = match form.outcome() {
                OutcomeClass::Left => format!("{first} wins, whoever begins"),
                OutcomeClass::Right => format!("{second} wins, whoever begins"),
                OutcomeClass::Next => "whoever begins wins".into(),
                OutcomeClass::Previous => "whoever begins loses".into(),
            };
            format!(
                "Position: {name}\nCanonical form: {}\nOutcome: {}: {outcome}\nTemperature: {}\nMean: {}\nStops: {left} and {right}",
                shortened(&form),
                form.outcome(),
                graph.temperature,
                graph.mean
            )
        };
        session.print(out, &text)?;
    }
    session.values = Some(values);
    Ok(())
}

fn shortened(form: &CanonicalForm) -> String {
    let (text, most) = (format!("{form:.LONGEST$}"), Count(CanonicalForm::MAX_TEXT as u64));
    if text.ends_with('…') {
        format!("{text} (cut short; --json gives up to {most} characters)")
    } else {
        text
    }
}
