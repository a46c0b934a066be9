//! Guessing the size of a game from its first layers, for progress and for the advice when memory runs out.

use crate::collections::Scrambler;
use crate::runtime::Monitor;

/// The layers that have been found, from the top, each with its states.
#[derive(Default)]
pub struct Forecast(Vec<(usize, f64)>);

impl Forecast {
    pub fn add(&mut self, layer: usize, states: u64) {
        self.0.drain(..self.0.len().saturating_sub(6));
        self.0.push((layer, (states.max(1) as f64).ln()));
    }

    /// The states below the last layer. In most games the logarithm of a layer's size is close to a parabola, which this
    /// continues. Every second layer is left out, since the two players' layers often differ. `None` until growth has slowed.
    fn states_below(&self) -> Option<f64> {
        let [(top, first), _, (_, second), _, (_, third), _, (layer, last)] = self.0[..] else {
            return None;
        };
        let (growth, earlier_growth) = ((last - third) / 2.0, (second - first) / 2.0);
        let bend = (growth - earlier_growth) / 4.0;
        let steps = (6 * layer.min(1 << 10) / (top - layer).max(1)) as u32;
        let size = |step: f64| (last + growth * step + bend * step * (step + 2.0) / 2.0).exp();
        (bend < 0.0 && growth < 1.0).then(|| (1..=steps).map(|step| size(step.into())).sum())
    }

    /// `processes` share the states.
    pub fn tell(&self, scrambler: Scrambler, processes: usize, monitor: &Monitor) {
        let (found, below) = (monitor.states() as f64, self.states_below());
        let pending = self.0.last().map_or(0.0, |&(_, size)| size.exp());
        monitor.expect_states(
            below.map(|below| ((below - pending).max(0.0) / processes as f64) as u64),
        );
        // A key takes what its neighbour does not imply. Entries and unmerged runs take about a byte more.
        let states = (found + below.unwrap_or(0.0)).max(monitor.memory_limit() as f64 / 12.0);
        let bits = (64 * scrambler.words) as f64 - f64::from(scrambler.spare);
        let bytes = ((bits - states.log2()).max(0.0) / 8.0 + 1.5) * states / processes as f64;
        monitor.expect_disk(bytes as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::Forecast;

    #[test]
    fn half_of_a_bell_foretells_the_rest() {
        let size = |layer: usize| (20.0 - 0.04 * (layer as f64 - 10.0).powi(2)).exp();
        let mut forecast = Forecast::default();
        (18..=30).rev().for_each(|layer| forecast.add(layer, size(layer) as u64));
        let (guess, truth) = (forecast.states_below().unwrap(), (0..18).map(size).sum::<f64>());
        assert!((guess / truth - 1.0).abs() < 0.01, "{guess} {truth}");
    }
}
