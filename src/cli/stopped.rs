//! What JSON says where a limit leaves a question unanswered.

use serde::Serialize;

use super::output::Json;
use super::style::Style;
use crate::erased::Name;
use crate::error::{Error, PeerProblem, Stop};
use crate::value::{AnyPayoff, Bounds, Outcome};

#[derive(Serialize)]
pub struct StoppedJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Name>,
    stopped: &'static str,
    at_least: Json,
    at_most: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least_distance: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at_most_distance: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<u64>,
}

impl StoppedJson {
    /// `None` unless the error is a limit.
    pub fn of_error(error: &Error, style: Style) -> Option<Self> {
        let stopped = match *error {
            Error::Stopped { reason, states, proven, .. } => {
                let [at_least, at_most] = ends(proven, style);
                return Some(Self {
                    at_least,
                    at_most,
                    at_least_distance: proven.and_then(|it| it.least()?.distance.moves()),
                    at_most_distance: proven.and_then(|it| it.greatest()?.distance.moves()),
                    states: Some(states),
                    ..Self::of_stop(reason, None)?
                });
            }
            Error::TooLarge { reason, .. } | Error::NoPeriod { reason, .. } => {
                return Self::of_stop(reason, Some(style));
            }
            Error::NoFraction { .. } | Error::TooManyMoves { .. } => "states",
            Error::Imprecise { .. } => "tolerance",
            Error::Peer { problem: PeerProblem::Stopped(_), .. } => "peer",
            _ if error.is_disk_full() => "disk",
            _ => return None,
        };
        Some(Self::new(stopped, Some(style)))
    }

    /// There is no `style` until the game has been made.
    pub fn of_stop(reason: Stop, style: Option<Style>) -> Option<Self> {
        match reason {
            Stop::Time(_) => Some(Self::new("timeout", style)),
            Stop::Memory(_) => Some(Self::new("memory", style)),
            Stop::Disk(_) => Some(Self::new("disk", style)),
            Stop::States(_) => Some(Self::new("states", style)),
            Stop::Cancelled => None,
        }
    }

    fn new(stopped: &'static str, style: Option<Style>) -> Self {
        let [at_least, at_most] = style.map(|style| ends(None, style)).unwrap_or_default();
        let (position, at_least_distance, at_most_distance, states) = Default::default();
        Self { position, stopped, at_least, at_most, at_least_distance, at_most_distance, states }
    }
}

fn ends(proven: Option<Bounds<AnyPayoff>>, style: Style) -> [Json; 2] {
    let ends = [
        (proven.and_then(|it| it.least()), Outcome::Loss),
        (proven.and_then(|it| it.greatest()), Outcome::Win),
    ];
    let mut ends = ends.map(|(end, extreme)| {
        style.json(end.and_then(|end| end.value).or(style.outcomes.then_some(extreme.into())))
    });
    if style.units.costs && !style.outcomes {
        ends.reverse();
    }
    ends
}
