//! `plot`: a picture of the solution.

use std::io::{self, Write};
use std::path::Path;

use super::canonical;
use crate::cli::failure::Failure;
use crate::cli::session::Session;
use crate::engine::Need;
use crate::error::FileProblem;
use crate::tablebase::{self, NewFile};
use crate::text::capitalised;

pub fn plot(
    session: &mut Session<'_>,
    path: Option<&Path>,
    table: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let path = path.filter(|path| *path != Path::new("-"));
    // A pipe or a device has no contents to lose, and must not be replaced.
    let is_stream = path.is_some_and(|path| path.exists() && !path.is_file() && !path.is_dir());
    path.filter(|_| !is_stream).map_or(Ok(()), tablebase::probe)?;
    let rules = session.program.rules();
    let svg = if rules.info.facts.partizan && !table && !session.arguments.has_files() {
        let (state, mut svg) = (session.state(), Vec::new());
        let position = String::from_iter(rules.state_name(state).chars().take(40));
        let title = format!("{}: {position}", capitalised(&rules.name()));
        canonical::values(session)?.value(state)?.plot(&title, &mut svg)?;
        String::from_utf8_lossy(&svg).into_owned()
    } else {
        let solution = session.solve(Need::Table)?;
        crate::plot::svg(&solution, &|score| session.style.units.show(score))?
    };
    let Some(path) = path else { return Ok(session.print(out, &svg)?) };
    let written = if is_stream { std::fs::write(path, svg) } else { replace(path, &svg) };
    Ok(written.map_err(|error| FileProblem::Write(error).at(path))?)
}

fn replace(path: &Path, svg: &str) -> io::Result<()> {
    let mut file = NewFile::beside(path)?;
    file.out.write_all(svg.as_bytes())?;
    file.finish()
}
