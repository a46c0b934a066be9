//! `export`: the whole game as text.

use std::io::Write;

use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::solution::Format;
use crate::value::Units;

pub fn export(
    session: &mut Session<'_>,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (units, as_rewards) = (session.style.units, Units { costs: false, ..session.style.units });
    let solution = session.solve(Need::Table)?;
    Ok(solution.export(format, out, &|score| units.show(score), &|score| as_rewards.show(score))?)
}
