//! Colours that the colour-blind can tell apart: the blue and orange of Okabe and Ito, and greys.

use plotters::style::RGBColor;

pub const WIN: RGBColor = RGBColor(0, 114, 178);
pub const LOSS: RGBColor = RGBColor(230, 159, 0);
pub const DRAW: RGBColor = RGBColor(204, 204, 204);
pub const NO_PATH: RGBColor = RGBColor(110, 110, 110);
pub const INK: RGBColor = RGBColor(30, 30, 30);
const PALE: RGBColor = RGBColor(245, 245, 240);

/// By an outcome's number, plus one.
pub const OUTCOMES: [(&str, RGBColor); 3] = [("loss", LOSS), ("draw", DRAW), ("win", WIN)];

/// The outcomes, best first.
pub fn outcome_legend() -> Vec<(String, RGBColor)> {
    OUTCOMES.iter().rev().map(|&(name, colour)| (name.into(), colour)).collect()
}

/// The mean of colours, by weights that come to 1.
pub fn blend(parts: impl IntoIterator<Item = (RGBColor, f64)>) -> RGBColor {
    let mut sum = [0.0; 3];
    for (RGBColor(red, green, blue), weight) in parts {
        sum.iter_mut()
            .zip([red, green, blue])
            .for_each(|(sum, part)| *sum += f64::from(part) * weight);
    }
    let [red, green, blue] = sum.map(|part| part.round() as u8);
    RGBColor(red, green, blue)
}

/// Orange at -1, pale at 0 and blue at 1, in few enough steps that neighbours often match.
pub fn shade(level: f64) -> RGBColor {
    let depth = (level.abs().min(1.0) * 16.0).round() / 16.0;
    blend([(if level < 0.0 { LOSS } else { WIN }, depth), (PALE, 1.0 - depth)])
}

/// Black or white, whichever reads better.
pub fn ink_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let brightness = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
    if brightness < 135.0 { RGBColor(255, 255, 255) } else { INK }
}
