//! A thermograph, drawn as in the literature: Left's values lie to the left, and the temperature rises.

use std::io::Write;

use plotters::prelude::*;

use super::canvas::{ABOVE, Area, Axis, BELOW, Drawn, PLOT_WIDTH, frame};
use super::page::page;
use super::palette::{INK, LOSS, WIN};
use crate::error::Error;
use crate::form::{CanonicalForm, Dyadic, Thermograph};

/// In pixels.
const HEIGHT: u32 = 380;

impl CanonicalForm {
    /// Writes an SVG picture of its thermograph.
    ///
    /// # Errors
    ///
    /// As for [`thermograph`](Self::thermograph), and [`Error::Io`].
    pub fn plot(&self, title: &str, mut out: impl Write) -> Result<(), Error> {
        let graph = self.thermograph()?;
        let subtitle =
            format!("{self:.60}: temperature {}, mean {}.", graph.temperature, graph.mean);
        let svg = page(title, &subtitle, ABOVE + HEIGHT + BELOW, |area| draw(&graph, area))?;
        Ok(out.write_all(svg.as_bytes())?)
    }
}

fn draw(graph: &Thermograph, area: &Area<'_>) -> Drawn {
    let (temperature, mean) = (graph.temperature.to_f64().max(0.0), graph.mean.to_f64());
    // The axes count in units that put some ticks below the temperature.
    let per_unit = if temperature > 0.0 {
        (4.0 / temperature).log2().ceil().clamp(0.0, 40.0).exp2()
    } else {
        4.0
    };
    let tick =
        |units: i64| Dyadic::new(units.into(), per_unit as u64).unwrap_or_default().to_string();
    let top = (1.4 * temperature * per_unit).max(4.0).ceil();
    let half = top * f64::from(PLOT_WIDTH) / f64::from(2 * HEIGHT);
    // Far from zero, a float cannot tell the ends of a short axis apart.
    let (middle, half) = (-mean * per_unit, half.max(mean.abs() * per_unit * 1e-9));
    let x = Axis {
        name: "value",
        range: middle - half..middle + half,
        tick: &|units| tick(units.saturating_neg()),
    };
    let y = Axis { name: "temperature", range: 0.0..top, tick: &tick };
    let legend = [("Left's wall", WIN), ("Right's wall", LOSS), ("mast", INK)]
        .map(|(name, colour)| (name.into(), colour));
    let plane = frame(area, "Thermograph", PLOT_WIDTH, [x, y], &legend)?;
    let point = |at: f64, stop: f64| (-stop * per_unit, at * per_unit);
    for (wall, colour) in graph.walls.iter().zip([WIN, LOSS]) {
        let corners = wall.iter().map(|&(at, stop)| point(at.to_f64(), stop.to_f64()));
        plane.draw(&PathElement::new(
            Vec::from_iter(corners.chain([point(temperature, mean)])),
            colour.stroke_width(3),
        ))?;
    }
    plane.draw(&PathElement::new([point(temperature, mean), (middle, top)], INK.stroke_width(3)))
}
