//! The frame that each panel has: its title, axes and legend.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::palette::INK;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Plane<'a> = DrawingArea<SVGBackend<'a>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub const WIDTH: u32 = 900;
const LEGEND: u32 = 150;
/// Around a panel's plotting area.
const LEFT: u32 = 104;
pub const ABOVE: u32 = 40;
pub const BELOW: u32 = 62;
const MARGIN: u32 = 16;
pub const PLOT_WIDTH: u32 = WIDTH - LEGEND - LEFT;

pub fn font(size: u32, colour: &RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(colour)
}

/// Replaces the characters that XML cannot hold. `plotters` escapes markup itself.
pub fn printable(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_barred, " ")
}

/// An axis whose ticks are whole numbers.
pub struct Axis<'a> {
    pub name: &'a str,
    pub range: Range<f64>,
    pub tick: &'a dyn Fn(i64) -> String,
}

impl Axis<'_> {
    fn ticks(&self, pixels: u32, apart: u32) -> usize {
        ((self.range.end - self.range.start).ceil() as usize).min((pixels / apart) as usize).max(1)
    }

    fn label(&self, at: f64) -> String {
        if at.fract() == 0.0 { (self.tick)(at as i64) } else { String::new() }
    }
}

/// Draws the title, the axes and the legend of a panel, and gives the area to plot in.
pub fn frame<'a>(
    area: &Area<'a>,
    title: &str,
    width: u32,
    [x, y]: [Axis<'_>; 2],
    legend: &[(String, RGBColor)],
) -> Drawn<Plane<'a>> {
    area.draw_text(&printable(title), &font(20, &INK), (LEFT as i32, 14))?;
    let (left, right) = area.split_horizontally(LEFT + width);
    for (row, (name, colour)) in (0..).zip(legend) {
        let top = ABOVE as i32 + 22 * row;
        right.draw(&Rectangle::new([(20, top), (36, top + 16)], colour.filled()))?;
        right.draw(&Rectangle::new([(20, top), (36, top + 16)], INK.mix(0.4)))?;
        right.draw_text(name, &font(16, &INK), (42, top + 3))?;
    }
    let mut chart = ChartBuilder::on(&left)
        .margin_top(ABOVE)
        .margin_bottom(MARGIN)
        .margin_left(MARGIN)
        .x_label_area_size(BELOW - MARGIN)
        .y_label_area_size(LEFT - MARGIN)
        .build_cartesian_2d(x.range.clone(), y.range.clone())?;
    let digits = |end: f64| (x.tick)(end as i64).len();
    let longest = digits(x.range.start).max(digits(x.range.end)).max(2);
    let height = area.dim_in_pixel().1 - ABOVE - BELOW;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_desc(printable(x.name))
        .y_desc(printable(y.name))
        .x_labels(x.ticks(width, 20 + 10 * longest as u32))
        .y_labels(if y.name.is_empty() { 0 } else { y.ticks(height, 28) })
        .x_label_formatter(&|&at| x.label(at))
        .y_label_formatter(&|&at| y.label(at))
        .label_style(font(15, &INK))
        .axis_desc_style(font(17, &INK))
        .draw()?;
    Ok(chart.plotting_area().clone())
}

/// Whole numbers in runs of equal length.
#[derive(Clone, Copy)]
pub struct Bins {
    first: i64,
    pub width: u64,
    pub count: usize,
}

impl Bins {
    pub fn new(first: i64, last: i64, most: u64) -> Self {
        let width = last.abs_diff(first) / most + 1;
        Self { first, width, count: (last.abs_diff(first) / width + 1) as usize }
    }

    pub fn of(self, number: i64) -> usize {
        (number.abs_diff(self.first) / self.width) as usize
    }

    /// Where a bin begins, if each number is the middle of a unit.
    pub fn edge(self, bin: usize) -> f64 {
        self.first as f64 - 0.5 + bin as f64 * self.width as f64
    }

    pub fn range(self) -> Range<f64> {
        // Past 2^53 a float cannot tell neighbours apart, and an axis must have some length.
        self.edge(0)..self.edge(self.count).max(self.edge(0) + self.edge(0).abs() * 1e-9)
    }
}
