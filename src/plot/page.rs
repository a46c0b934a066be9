//! The whole picture: a heading, and its panels one under another.

use std::io::Write;

use plotters::prelude::*;

use super::canvas::{ABOVE, Area, BELOW, Drawn, WIDTH, font, printable};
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
    let map = Map::of(solution, figure.rounding)?;
    let map_height = map.as_ref().map_or(0, |map| map.size().1 + ABOVE + BELOW);
    let has_distances = figure.distances.keys().any(|&moves| moves > 0);
    let height = map_height + HISTOGRAM * (1 + u32::from(has_distances));
    page(&figure.title, &figure.subtitle, height, |area| {
        let (top, rest) = area.split_vertically(map_height);
        let (values, distances) = rest.split_vertically(HISTOGRAM);
        map.iter().try_for_each(|map| map.draw(&figure, &top))?;
        histogram::values(&figure, &values)?;
        if has_distances { histogram::distances(&figure, &distances) } else { Ok(()) }
    })
}

/// A heading, and below it an area of this height.
pub(super) fn page(
    title: &str,
    subtitle: &str,
    height: u32,
    draw: impl FnOnce(&Area<'_>) -> Drawn,
) -> Result<String, Error> {
    let mut svg = String::new();
    let drawn = (|| {
        let page = SVGBackend::with_string(&mut svg, (WIDTH, HEADING + height)).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(&printable(title), &font(28, &INK), (20, 16))?;
        page.draw_text(&printable(subtitle), &font(17, &INK), (20, 48))?;
        draw(&page.split_vertically(HEADING).1)?;
        page.present()
    })();
    drawn.map(|()| svg).map_err(|error| Error::Other(error.to_string().into()))
}
