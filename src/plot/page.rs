//! The whole picture: a heading, and its panels one under another.

use std::io::Write;

use plotters::prelude::*;

use super::canvas::{ABOVE, BELOW, Drawn, WIDTH, font, printable};
use super::figure::Figure;
use super::histogram;
use super::map::Map;
use super::palette::INK;
use crate::error::Error;
use crate::game::Game;
use crate::solution::{AnySolution, ShowScore, Solution};

/// In pixels.
const HEADING: u32 = 72;
const HISTOGRAM: u32 = 280;

impl<G: Game> Solution<G> {
    /// Writes an SVG picture: the states by value and by distance and, for a
    /// [`Mapped`](crate::Mapped) game, their map. Large tables are binned, so it stays under a megabyte or so.
    ///
    /// # Errors
    ///
    /// [`Error::NotKept`] unless the whole game was solved, and [`Error::Io`].
    pub fn plot(&self, mut out: impl Write) -> Result<(), Error> {
        Ok(out.write_all(svg(&self.erased, &|score| self.erased.units.payoff(score))?.as_bytes())?)
    }
}

pub(crate) fn svg(solution: &AnySolution, show: ShowScore<'_>) -> Result<String, Error> {
    let figure = Figure::of(solution, show)?;
    draw(&figure, Map::of(solution, figure.rounding)?)
        .map_err(|error| Error::Other(error.to_string().into()))
}

fn draw(figure: &Figure<'_>, map: Option<Map>) -> Drawn<String> {
    let map_height = map.as_ref().map_or(0, |map| map.size().1 + ABOVE + BELOW);
    let has_distances = figure.distances.keys().any(|&moves| moves > 0);
    let mut svg = String::new();
    {
        let height = HEADING + map_height + HISTOGRAM * (1 + u32::from(has_distances));
        let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(&printable(&figure.title), &font(28, &INK), (20, 16))?;
        page.draw_text(&printable(&figure.subtitle), &font(17, &INK), (20, 48))?;
        let (top, rest) = page.split_vertically(HEADING).1.split_vertically(map_height);
        let (values, distances) = rest.split_vertically(HISTOGRAM);
        map.iter().try_for_each(|map| map.draw(figure, &top))?;
        histogram::values(figure, &values)?;
        if has_distances {
            histogram::distances(figure, &distances)?;
        }
        page.present()?;
    }
    Ok(svg)
}
