//! The stops of a game as every move is taxed: its thermograph.

use super::canonical::CanonicalForm;
use super::dyadic::{Dyadic, out_of_range};
use super::store::{LEFT, RIGHT, Shape};
use crate::error::Error;

/// How a game's stops close in on its mean as it is cooled, from the temperature 0 up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thermograph {
    /// How urgent it is to move. That of a number is minus one over its denominator, so that of an integer is −1.
    pub temperature: Dyadic,
    /// What the game is worth on average, in a sum of many copies.
    pub mean: Dyadic,
    /// The corners of Left's wall and of Right's, each as a temperature and a stop. Above the last, a wall is the upright mast.
    pub walls: [Vec<(Dyadic, Dyadic)>; 2],
}

/// A wall as its own side sees it, in units of a [`Dyadic`]. Between corners it falls at a slope of 0 or 1.
type Wall = Vec<(i128, i128)>;

fn height(wall: &Wall, at: i128) -> i128 {
    let after = wall.partition_point(|&(temperature, _)| temperature <= at);
    let (from, stop) = wall[after - 1];
    if wall.get(after).is_some_and(|next| next.1 < stop) { stop - (at - from) } else { stop }
}

fn corners(a: &Wall, b: &Wall) -> Vec<i128> {
    let mut corners = Vec::from_iter(a.iter().chain(b).map(|&(temperature, _)| temperature));
    corners.sort_unstable();
    corners.dedup();
    corners
}

/// Without the corners at which it goes straight on.
fn straightened(points: impl IntoIterator<Item = (i128, i128)>) -> Wall {
    let mut wall = Wall::new();
    for point in points {
        if let [.., before, last] = wall[..]
            && (before.1 == last.1) == (last.1 == point.1)
        {
            wall.pop();
        }
        wall.push(point);
    }
    if let [.., before, last] = wall[..]
        && before.1 == last.1
    {
        wall.pop();
    }
    wall
}

fn lower_envelope(a: &Wall, b: &Wall) -> Wall {
    let (mut temperatures, gap) = (corners(a, b), |at| height(a, at) - height(b, at));
    let crossing =
        temperatures.windows(2).filter(|pair| gap(pair[0]).signum() * gap(pair[1]).signum() < 0);
    let crossings = Vec::from_iter(crossing.map(|pair| pair[0] + gap(pair[0]).abs()));
    temperatures.extend(crossings);
    temperatures.sort_unstable();
    straightened(temperatures.into_iter().map(|at| (at, height(a, at).min(height(b, at)))))
}

/// The temperature and the walls, from the best that each side can hold its opponent to by a move.
fn cooled(replies: &[Wall; 2]) -> Result<(i128, [Wall; 2]), Error> {
    let scaffold = |side: usize, at| -height(&replies[side], at) - at;
    let gap = |at| scaffold(LEFT, at) + scaffold(RIGHT, at);
    let mut below = corners(&replies[LEFT], &replies[RIGHT]);
    below.truncate(below.partition_point(|&at| gap(at) > 0));
    let temperature = match below.last() {
        None => 0,
        Some(&at) if gap(at) - gap(at + 1) == 1 => at + gap(at),
        Some(&at) if gap(at) % 2 == 0 => at + gap(at) / 2,
        Some(_) => return Err(out_of_range()),
    };
    below.push(temperature);
    Ok((
        temperature,
        [LEFT, RIGHT].map(|side| straightened(below.iter().map(|&at| (at, scaffold(side, at))))),
    ))
}

impl CanonicalForm {
    /// Its temperature, its mean and its walls.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a number leaves the range of a [`Dyadic`].
    pub fn thermograph(&self) -> Result<Thermograph, Error> {
        let (mut found, mut temperature) = (Vec::<[Wall; 2]>::new(), 0);
        for shape in &*self.shapes {
            let walls;
            (temperature, walls) = match shape {
                Shape::Simple(it) => {
                    let own = if it.is_number() { -it.number.unit().0 } else { 0 };
                    (own, [it.number.0, -it.number.0].map(|stop| vec![(0, stop)]))
                }
                Shape::General(options) => cooled(&[LEFT, RIGHT].map(|side| {
                    let walls =
                        options[side].iter().map(|it| found[it.0 as usize][1 - side].clone());
                    walls.reduce(|a, b| lower_envelope(&a, &b)).unwrap_or_default()
                }))?,
            };
            found.push(walls);
        }
        let [left, right] = &found[found.len() - 1];
        let wall = |wall: &Wall, sign: i128| {
            wall.iter().map(|&(at, stop)| (Dyadic(at), Dyadic(sign * stop))).collect()
        };
        let mean = Dyadic(height(left, temperature.max(0)));
        Ok(Thermograph {
            temperature: Dyadic::of_units(temperature)?,
            mean,
            walls: [wall(left, 1), wall(right, -1)],
        })
    }
}
