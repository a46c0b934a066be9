//! What the page shows of a position once it is solved. Totals count the moves already played.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde_json::{Value as Json, json};

use super::board::{MAX_MOVES, named};
use super::released;
use crate::cli::amount::Amount;
use crate::cli::commentary::Commentary;
use crate::cli::style::percent;
use crate::erased::Ply;
use crate::error::Error;
use crate::game::Scoring;
use crate::solution::{AnyChoice, AnySolution};
use crate::text::counted;
use crate::value::{AnyEntry, AnyPayoff};

const LONGEST_LINE: usize = 300;
const LONGEST_WALK: usize = 20_000;

/// The whole game's total for the player to move, given the entry of the position or of one of its moves.
fn total(Commentary { line, .. }: Commentary<'_>, entry: AnyEntry) -> Option<Amount> {
    entry.value.map(|value| line.total_for(line.side(), value))
}

/// Whether a total is neither won nor lost in itself.
fn has_no_winner(Commentary { style, .. }: Commentary<'_>) -> bool {
    style.is_single_player && !style.outcomes && !style.win_chance
}

/// 1 if the whole game is won for the player to move, 0 if it is level, and -1 if it is lost.
fn sign(commentary: Commentary<'_>, entry: AnyEntry) -> Option<i8> {
    match total(commentary, entry) {
        None => Some(-1),
        Some(_) if commentary.scoring() == Scoring::Moves && commentary.is_over() => Some(1),
        Some(_) if has_no_winner(commentary) => None,
        Some(total) => Some(total.sign() as i8),
    }
}

pub fn value(solution: &AnySolution, commentary: Commentary<'_>) -> Result<Json, Error> {
    let state = commentary.line.state();
    let (entry, best) = (solution.entry_at(state)?, solution.best_ply(state)?);
    Ok(json!({
        "verdict": commentary.result(commentary.verdict(entry)?),
        "sign": sign(commentary, entry),
        "bestId": best.as_ref().map(|(ply, _)| ply.place),

        "kind": released::kind(entry, entry, commentary.style),
        "best": best.map(|(ply, _)| ply.name),
    }))
}

pub fn moves(solution: &AnySolution, commentary: Commentary<'_>) -> Result<Json, Error> {
    let Commentary { game, style, line, .. } = commentary;
    let moves = solution.ranked_moves(line.state())?;
    let rated = moves.iter().take(MAX_MOVES).map(|(name, choice)| {
        let (&AnyChoice { entry, place, probability, .. }, best) = (choice, moves[0].1.entry);
        let is_choice = probability.is_none();
        let is_best = is_choice && entry.value.is_some() && entry == best;
        let [label, badge] = words(commentary, entry);
        json!({
            "id": place,
            "move": name,
            "description": game.move_description(line.state(), &choice.mv),
            "best": is_best,
            "label": label,
            "badge": badge,
            "sign": sign(commentary, entry).or((is_choice && entry.value == best.value).then_some(1)),
            "loses": (is_choice && !is_best).then(|| loss(commentary, best, entry)),

            "value": style.word(entry.value),
            "distance": entry.distance.moves(),
            "kind": released::kind(entry, best, style),
        })
    });
    Ok(rated.collect())
}

/// What a move is worth, in full and short enough for a tile: `win in 3` and `W3`.
fn words(commentary: Commentary<'_>, entry: AnyEntry) -> [String; 2] {
    let (Commentary { style, line, .. }, Some((value, total))) =
        (commentary, entry.value.zip(total(commentary, entry)))
    else {
        return ["no way to an end".into(), "–".into()];
    };
    let outcome = ["loss", "draw", "win"][(total.sign() as i8 + 1) as usize];
    let label = match (value, total) {
        (AnyPayoff::Outcome(_), _) => {
            // A distance that has a name of its own may be counted in other units than moves.
            let moves = entry.distance.moves().filter(|_| style.distance_name.is_none());
            let moves = moves.map_or(String::new(), |moves| moves.to_string());
            return [style.brief(entry), outcome[..1].to_uppercase() + &moves];
        }
        (_, Amount::Real(total)) if style.win_chance => {
            return [1, 0].map(|places| percent(total.win_chance().shortest(), places));
        }
        _ if commentary.scoring() == Scoring::Moves => {
            let moves = value.points().unsigned_abs();
            return [format!("solves in {}", counted(moves, "move")), moves.to_string()];
        }
        _ if style.kind.has_chance() => format!("{} on average", style.number(total)),
        _ if style.is_single_player => format!("total {}", style.number(total)),
        _ => match commentary.final_points(line.side(), value) {
            Some([ours, theirs]) => format!("{outcome}, {ours} to {theirs}"),
            None if total.sign() == Ordering::Equal => outcome.into(),
            None => format!("{outcome} by {}", style.number(total).trim_start_matches('-')),
        },
    };
    [label, style.units.rounded(total, 3)]
}

/// In a game with chance, what a move gives away against the best.
fn loss(
    Commentary { style, .. }: Commentary<'_>,
    best: AnyEntry,
    entry: AnyEntry,
) -> Option<String> {
    let Amount::Real(loss) = Amount::from(best.value?).minus(entry.value?.into()) else {
        return None;
    };
    (loss.shortest() > 0.0).then(|| match style.win_chance {
        true => percent(loss.halved().shortest(), 2),
        false => style.units.rounded(Amount::Real(loss), 3).trim_start_matches('-').into(),
    })
}

pub fn best_line(solution: &AnySolution, commentary: Commentary<'_>) -> Result<Json, Error> {
    let Commentary { game, line, .. } = commentary;
    let (mut state, mut seen) = (line.state().clone(), HashSet::new());
    let (mut plies, mut steps) = (Vec::new(), Vec::new());
    // Past the moves that are shown, the line is followed only to learn whether it circles.
    let limit = if solution.table.is_lazy() { LONGEST_LINE } else { LONGEST_WALK };
    let (note, ending) = loop {
        if !seen.insert(state.clone()) {
            break ("and round again, for ever", "The line circles: a position repeats, for ever.");
        } else if game.chance_moves(&state) {
            break ("and then chance moves", "Then chance moves.");
        }
        let Some((ply, _)) = solution.best_ply(&state)? else { break ("", "") };
        if seen.len() > limit {
            break ("and so on", "");
        }
        let before = std::mem::replace(&mut state, ply.step.state.clone());
        if plies.len() < LONGEST_LINE {
            steps.push(named(game, &before, &ply));
            plies.push(ply);
        }
    };
    let is_cut = seen.len() > LONGEST_LINE + 1 || note == "and so on";
    let (note, ending) = match is_cut {
        true => ("and so on", format!("These are the first {LONGEST_LINE} moves. {ending}")),
        false => (note, ending.into()),
    };
    Ok(json!({
        "steps": steps,
        "ending": ending,
        "path": path(commentary, &plies),

        "moves": Vec::from_iter(plies.iter().map(|ply| &ply.name)),
        "note": note,
    }))
}

/// The tiles that a single player's best line visits, for as long as the board under it stays the same.
fn path(Commentary { game, style, line, .. }: Commentary<'_>, plies: &[Ply]) -> Vec<usize> {
    let Some(shown) = game.picture(&line.history()).filter(|_| style.is_single_player) else {
        return Vec::new();
    };
    let mut line = line.clone();
    let targets = plies.iter().map_while(|ply| {
        let clicks =
            game.named_picture(&line.history()).filter(|it| it.has_text_of(&shown))?.clicks;
        line.played.push(ply.clone());
        Some(clicks.into_iter().find(|click| click.mv.1 == Some(ply.place))?.target)
    });
    Some(Vec::from_iter(targets)).filter(|path| path.len() > 1).unwrap_or_default()
}
