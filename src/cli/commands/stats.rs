//! `stats`: the whole game in figures.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use serde::Serialize;

use crate::cli::failure::Failure;
use crate::cli::output::{Object, columns};
use crate::cli::session::{Session, Work};
use crate::cli::style::{EntryJson, Style};
use crate::engine::Need;
use crate::erased::Name;
use crate::solution::Stats;
use crate::text::{Count, counted};
use crate::value::{AnyEntry, AnyPayoff, Outcome};

/// Up to this many of the hardest positions are sorted by name, so that every engine shows the same ones.
const COMPARED: usize = 10_000;
const SHOWN: usize = 5;

pub fn stats(session: &mut Session<'_>, out: &mut dyn Write) -> Result<(), Failure> {
    let solution = session.solve(Need::Table)?;
    let (stats, style) = (solution.stats()?, session.style);
    let entry = solution.entry_at(session.state())?;
    let mut names =
        stats.hardest.map_or(Ok(Vec::new()), |entry| solution.names_with(entry, COMPARED))?;
    let text = if session.arguments.json {
        let key = |value: Option<_>| value.map_or("null".into(), |_| style.word(value));
        let (win, loss) = (distances(&stats, Outcome::Win), distances(&stats, Outcome::Loss));
        names.truncate(SHOWN);
        let hardest =
            |entry: AnyEntry| Hardest { distance: entry.distance.moves(), positions: names };
        serde_json::to_string(&StatsJson {
            states: stats.states,
            values: Object(values(&stats).map(|(value, count)| (key(value), count)).collect()),
            distances: style.outcomes.then_some(Distances { win, loss }),
            hardest: stats.hardest.map(hardest),
            entry: style.entry_json(entry, None),
            work: session.work(&solution),
        })?
    } else {
        let reduced = solution.rules().symmetry;
        let states = counted(stats.states, "state") + if reduced { ", up to symmetry" } else { "" };
        let (name, value) = (session.program.rules().name_of(session.state()), style.brief(entry));
        let (values, distances) = (value_table(&stats, style), distance_table(&stats));
        let hardest = stats.hardest.map_or(String::new(), |entry| hardest(entry, &names, style));
        format!("{states}\nPosition {name}: {value}\n\n{values}\n{distances}{hardest}")
    };
    Ok(session.print(out, &text)?)
}

fn hardest(entry: AnyEntry, names: &[Name], style: Style) -> String {
    let moves = counted(entry.distance.moves().unwrap_or(0), "move");
    let length = format!("{} {moves}", if style.outcomes { "won in" } else { "at" });
    let length = style.named_distance(entry).unwrap_or(length);
    let shown = Vec::from_iter(names.iter().take(SHOWN).map(Name::to_string)).join("\n  ");
    let more = match names.len() {
        ..=SHOWN => String::new(),
        COMPARED => "\n  and many more".into(),
        count => format!("\n  and {} more", Count((count - SHOWN) as u64)),
    };
    format!("\nHardest, {length}:\n  {shown}{more}")
}

#[derive(Serialize)]
struct StatsJson<'a> {
    states: u64,
    values: Object<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distances: Option<Distances<'a>>,
    hardest: Option<Hardest>,
    #[serde(flatten)]
    entry: EntryJson,
    #[serde(flatten)]
    work: Work,
}

#[derive(Serialize)]
struct Distances<'a> {
    win: &'a BTreeMap<u64, u64>,
    loss: &'a BTreeMap<u64, u64>,
}

#[derive(Serialize)]
struct Hardest {
    distance: Option<u64>,
    positions: Vec<Name>,
}

/// Best first.
pub fn values(stats: &Stats<AnyPayoff>) -> impl Iterator<Item = (Option<AnyPayoff>, u64)> {
    let no_path = (stats.no_path > 0).then_some((None, stats.no_path));
    stats.values.iter().rev().map(|(&value, &count)| (Some(value), count)).chain(no_path)
}

fn distances(stats: &Stats<AnyPayoff>, outcome: Outcome) -> &BTreeMap<u64, u64> {
    static NONE: BTreeMap<u64, u64> = BTreeMap::new();
    stats.distances.get(&AnyPayoff::Outcome(outcome)).unwrap_or(&NONE)
}

fn value_table(stats: &Stats<AnyPayoff>, style: Style) -> String {
    let row = |(value, count)| {
        let share = 100.0 * count as f64 / stats.states as f64;
        [style.word(value), Count(count).to_string(), format!("{share:.1}%")]
    };
    let value = if style.kind.has_chance() { "value, rounded" } else { "value" };
    table([value, "states", "share"], values(stats).collect(), row)
}

fn distance_table(stats: &Stats<AnyPayoff>) -> String {
    let (wins, losses) = (distances(stats, Outcome::Win), distances(stats, Outcome::Loss));
    let all = BTreeSet::from_iter(wins.keys().chain(losses.keys()).copied());
    let row = |distance| {
        let count = |counts: &BTreeMap<u64, u64>| {
            counts.get(&distance).map_or("-".into(), |&n| Count(n).to_string())
        };
        [distance.to_string(), count(wins), count(losses)]
    };
    table(["distance", "wins", "losses"], Vec::from_iter(all), row)
}

/// The middle rows of a long table are left out.
fn table<T: Copy>(header: [&str; 3], items: Vec<T>, row: impl Fn(T) -> [String; 3]) -> String {
    const MAX_ROWS: usize = 300;
    const ENDS: usize = 20;
    let mut rows = vec![header.map(String::from)];
    let mut note = String::new();
    if items.is_empty() {
        return note;
    } else if items.len() <= MAX_ROWS {
        rows.extend(items.into_iter().map(row));
    } else {
        rows.extend(items[..ENDS].iter().copied().map(&row));
        rows.push(["...", "...", "..."].map(String::from));
        rows.extend(items[items.len() - ENDS..].iter().copied().map(&row));
        note = format!("  (--json lists all {})\n", counted(items.len() as u64, "row"));
    }
    columns(&rows, b">>>") + &note
}
