//! The column `probability`, which makes a file a game with chance.

use std::borrow::Cow;

use perfect_play::petgraph::visit::EdgeRef;
use perfect_play::{Expected, GraphEdge, GraphNode};

use crate::input::Graph;
use crate::table::{Problem, quoted};

/// How far from 1 the probabilities of a state may add up to, as when a third is written to ten places.
const SLACK: f64 = 1e-9;
/// Whole numbers up to this are exact as floats.
const MAX_EXACT: u128 = 1 << 53;

/// The line and the probability of each edge, which is empty for a choice.
pub type Cells<'a> = Vec<(usize, Cow<'a, str>)>;

#[derive(Clone, Copy)]
struct Probability {
    value: f64,
    /// In lowest terms, unless it has too many digits.
    fraction: Option<(u128, u128)>,
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Probability {
    /// Reads `0.25`, `0,25`, `25%`, `2.5e-1` or `1/4`.
    fn parse(text: &str) -> Option<Self> {
        let (above, below) = text
            .split_once('/')
            .or(text.strip_suffix('%').map(|share| (share, "100")))
            .unwrap_or((text, "1"));
        let (above, below) = (Self::decimal(above)?, Self::decimal(below)?);
        let fraction = above.fraction.zip(below.fraction).and_then(|((a, b), (c, d))| {
            let (above, below) = (a.checked_mul(d)?, b.checked_mul(c).filter(|&below| below > 0)?);
            Some((above / gcd(above, below), below / gcd(above, below)))
        });
        Some(Self { value: above.value / below.value, fraction })
            .filter(|read| (0.0..=1.0 + SLACK).contains(&read.value))
    }

    fn decimal(text: &str) -> Option<Self> {
        let text = text.trim().replace(',', ".").replace('\u{2212}', "-");
        let value = text.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let (whole, places) = digits.split_once('.').unwrap_or((digits, ""));
        let fraction = || {
            let exponent = exponent.parse::<i32>().ok()?.checked_sub(places.len() as i32)?;
            let (digits, power) = (
                format!("{whole}{places}").parse::<u128>().ok()?,
                10_u128.checked_pow(exponent.unsigned_abs())?,
            );
            Some(if exponent < 0 { (digits, power) } else { (digits.checked_mul(power)?, 1) })
        };
        Some(Self { value, fraction: fraction() })
    }
}

/// Whole odds where those are exact, so that a tenth is a tenth and not the nearest float.
fn odds(probabilities: &[Probability]) -> Vec<f64> {
    let whole = || {
        let common = probabilities.iter().try_fold(1_u128, |common, probability| {
            let (_, below) = probability.fraction?;
            common.checked_mul(below / gcd(common, below)).filter(|&common| common <= MAX_EXACT)
        })?;
        probabilities
            .iter()
            .map(|p| p.fraction.map(|(above, below)| (above * (common / below)) as f64))
            .collect::<Option<_>>()
    };
    whole().unwrap_or_else(|| probabilities.iter().map(|probability| probability.value).collect())
}

/// The game with its rolls. Its scores keep their unit.
pub fn with_rolls(graph: Graph<i64>, cells: &Cells<'_>) -> Result<Graph<Expected>, Problem> {
    let mut all = vec![None; cells.len()];
    for node in graph.node_indices() {
        let mut edges = Vec::from_iter(graph.edges(node).map(|edge| edge.id().index()));
        edges.reverse();
        let Some(&first) = edges.first() else { continue };
        let (name, (first_line, first_text)) = (&graph[node].name, &cells[first]);
        if let Some(&odd) =
            edges.iter().find(|&&edge| cells[edge].1.is_empty() != first_text.is_empty())
        {
            let (name, has) = (quoted(name), if first_text.is_empty() { "none" } else { "one" });
            let text = format!(
                "{name} mixes chance and choice. Give a probability to all of its moves or to none: that on line {first_line} has {has}"
            );
            return Err(Problem::new(cells[odd].0, text));
        } else if first_text.is_empty() {
            continue;
        }
        let read = |&edge: &usize| {
            let (line, text) = &cells[edge];
            let problem = || {
                format!(
                    "{} is not a probability of a move from {}. Write a number from 0 to 1, such as 0.25 or 1/6",
                    quoted(text),
                    quoted(name)
                )
            };
            Probability::parse(text.trim()).ok_or_else(|| Problem::new(*line, problem()))
        };
        let probabilities = edges.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let sum: f64 = probabilities.iter().map(|probability| probability.value).sum();
        if (sum - 1.0).abs() > SLACK {
            let sum = (sum * 1e12).round() / 1e12;
            let advice = if (sum - 1.0).abs() < 0.02 {
                ". A fraction such as 1/3 needs no rounding"
            } else {
                ""
            };
            let text = format!(
                "the probabilities of the moves from {} add up to {sum}, not 1{advice}",
                quoted(name)
            );
            return Err(Problem::new(*first_line, text));
        }
        edges.into_iter().zip(odds(&probabilities)).for_each(|(edge, odds)| all[edge] = Some(odds));
    }
    let real = |score: i64| Expected::new(score as f64);
    Ok(graph.map_owned(
        |_, node| GraphNode::new(node.name, node.payoff.map(real)),
        |index, edge| {
            let edge = GraphEdge::<Expected>::new(real(edge.reward), edge.keeps_turn);
            all[index.index()].map_or(edge, |odds| edge.with_odds(odds))
        },
    ))
}
