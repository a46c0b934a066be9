//! `plot`: a picture of the solution.

use std::io::Write;
use std::path::Path;

use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::error::FileProblem;

pub fn plot(
    session: &mut Session<'_>,
    path: Option<&Path>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    path.filter(|path| !path.exists()).map_or(Ok(()), crate::tablebase::probe)?;
    let solution = session.solve(Need::Table)?;
    let svg = crate::plot::svg(&solution, &|score| session.style.units.show(score))?;
    match path {
        Some(path) => {
            std::fs::write(path, svg).map_err(|error| FileProblem::Write(error).at(path))?
        }
        None => session.print(out, &svg)?,
    }
    Ok(())
}
