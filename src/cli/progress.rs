//! The progress bar.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::runtime::Progress;
use crate::text::{Bytes, Count};

/// A bar on standard error that appears once the work has proved long.
#[derive(Clone)]
pub struct Bar {
    bar: ProgressBar,
    started: Instant,
}

const DELAY: Duration = Duration::from_millis(500);

impl Bar {
    /// `None` unless standard error is a terminal.
    pub fn new() -> Option<Self> {
        let bar = || ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        io::stderr().is_terminal().then(|| Self { bar: bar(), started: Instant::now() })
    }

    pub fn show(&self, progress: &Progress) {
        if self.started.elapsed() < DELAY {
            return;
        }
        let template = match progress.total {
            Some(_) => "{prefix} [{bar:12}] {wide_msg}",
            None => "{prefix} {spinner} {wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.bar.set_style(style.progress_chars("=> "));
        }
        let left = progress.time_left().map(|left| format!("{:#} left, ", HumanDuration(left)));
        let disk = (progress.disk > 0).then(|| format!(", {} on disk", Bytes(progress.disk)));
        let layer = progress.layer.map(|layer| format!(" layer {layer}"));
        self.bar.set_prefix(format!("{}{}", progress.stage, layer.unwrap_or_default()));
        self.bar.set_length(progress.total.unwrap_or(0));
        self.bar.set_position(progress.done);
        // A narrow terminal cuts off the end, so what matters most comes first.
        self.bar.set_message(format!(
            "{}{}{}, {} states, {:.1}M/s",
            left.unwrap_or_default(),
            Bytes(progress.memory),
            disk.unwrap_or_default(),
            Count(progress.done),
            progress.rate() / 1e6,
        ));
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.tick();
    }

    /// Erases the bar until the next report.
    pub fn hide(&self) {
        if !self.bar.is_hidden() {
            let blank = ProgressStyle::with_template("").expect("an empty template is valid");
            self.bar.set_style(blank);
            self.bar.force_draw();
            self.bar.set_draw_target(ProgressDrawTarget::hidden());
        }
    }
}
