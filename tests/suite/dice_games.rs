//! The examples with chance, as programs.

use crate::checkpoints::copy_of;
use crate::program::{json, printed, refused};
use crate::saved::with_command;

const HEADER: &str = "from,to,reward,probability,payoff\n";

#[track_caller]
fn assert_near(line: &str, input: &str, field: &str, wanted: f64, error: f64) {
    let answer = json(line, input);
    assert!((answer[field].as_f64().unwrap() - wanted).abs() <= error, "`{line}`: {answer}");
}

#[test]
fn published_values_are_matched() {
    // Neller and Presser, "Optimal play of the dice game Pig" (2004).
    assert_near("pig", "", "score", 0.5306, 5e-5);
    // Whoever first rolls anything but a 1 wins: p = 5/6 + (1 - p)/6.
    assert_eq!(json("pig --goal 2 --exact", "")["exact"], "5/7");
    // Each die is worth 14/3 in three rolls.
    assert_eq!(json("yahtzee --position C/0 --exact", "")["exact"], "70/3");
    // Five of a kind in three rolls has the well-known probability 2,783,176 / 6^10.
    assert_near("yahtzee --position Y/0", "", "value", 50.0 * 2_783_176.0 / 6_f64.powi(10), 1e-9);
}

#[test]
fn a_joker_is_forced_into_its_upper_box() {
    let moves = |joker| {
        json(&format!("yahtzee analyze --joker {joker} --position 2L+/0/22222/0"), "")["moves"]
            .clone()
    };
    assert_eq!(
        [moves("forced"), moves("free")].map(|moves| moves.as_array().unwrap().len()),
        [1, 2]
    );
    assert_near("yahtzee --position L+/0/22222/0", "", "value", 140.0, 1e-9);
}

#[test]
fn the_examples_pass_check_and_verify() {
    for game in ["pig --goal 12", "royal_ur --pieces 1"] {
        assert_eq!(json(&with_command(game, "check"), "")["ok"], true, "{game}");
        assert_eq!(json(&with_command(game, "verify"), "")["ok"], true, "{game}");
    }
    for large in ["royal_ur", "yahtzee"] {
        assert_eq!(
            json(&with_command(large, "check --max-states 3000"), "")["ok"],
            true,
            "{large}"
        );
    }
}

#[test]
fn a_position_within_a_turn_may_lie_outside_the_index() {
    let chance = |position| {
        json(&format!("pig --goal 10 --position {position}"), "")["value"].as_f64().unwrap()
    };
    let faces: f64 = (3..8).map(|turn| chance(format!("1,0+{turn}"))).sum();
    assert!((6.0 * chance("1,0+1?".into()) - faces + chance("0,1+0".into())).abs() < 1e-8);
}

#[test]
fn exported_rules_have_the_same_value() {
    let edges = printed("royal_ur export --pieces 1 --format edges", "");
    assert_eq!(
        json("game_graph --exact", &edges)["exact"],
        json("royal_ur --pieces 1 --exact", "")["exact"]
    );
}

#[test]
fn probabilities_are_read_as_people_write_them() {
    for (won, lost) in [("0.1", "0.9"), ("1/10", "9/10"), ("10%", "90%"), ("1e-1", "\"0,9\"")] {
        let file = format!("{HEADER}a,won,,{won},\na,lost,,{lost},\nwon,,,,2.5\nlost,,,,0\n");
        assert_eq!(json("game_graph --players 1 --exact", &file)["exact"], "1/4", "{file}");
    }
}

#[test]
fn faults_in_a_file_name_the_state_and_the_line() {
    let faults = [
        ("a,b,,0.5,\na,b,,0.4,\n", 2, ["'a'", "line 2", "0.9"]),
        ("a,b,,1,\na,b,,,\n", 2, ["'a'", "line 3", "mixes"]),
        ("a,b,,-1,\na,b,,2,\n", 2, ["'a'", "line 2", "-1"]),
        ("a,b,,,\na,c,1,,\nc,a,,1,\n", 1, ["a", "line", "cycle"]),
    ];
    for (rows, status, naming) in faults {
        refused("game_graph --players 1", &format!("{HEADER}{rows}b,,,,0\n"), status, &naming);
    }
}

#[test]
fn what_cannot_serve_chance_refuses() {
    refused("pig grundy", "", 1, &["chance"]);
    refused("pig --goal 10 --engine minimax", "", 1, &["chance"]);
    refused("pig --goal 10 --tolerance 1e-20", "", 3, &["tolerance"]);
    refused("pig --goal 10 --tolerance 0", "", 2, &["tolerance"]);
    refused("pig --goal 60 --exact", "", 3, &["100,000"]);
}

#[test]
fn play_repeats_its_rolls_and_prices_a_mistake() {
    let play = || printed("pig play --goal 30 --position 0,0+2 --seed 3", "hold\nwhy\n");
    let value = |after: &str| {
        json(&format!("pig --goal 30 --position {after}"), "")["score"].as_f64().unwrap()
    };
    let cost = format!("hold, cost {:.6}", value("0,0+2") - (1.0 - value("0,2+0")));
    assert!(play() == play() && play().contains(&cost[..cost.len() - 1]), "{cost}: {}", play());
}

#[test]
fn the_second_version_of_the_format_still_opens() {
    for (name, game, states) in
        [("indexed", "pig --goal 6", 60), ("keyed", "royal_ur --pieces 1", 232)]
    {
        let copy = copy_of(&format!("version-2/{name}"));
        let resume = format!("--checkpoint '{}'", copy.path().display());
        assert_eq!(json(&format!("{game} {resume}"), "")["resumed_states"], states, "{name}");
        for source in [resume, format!("--load tests/fixtures/version-2/{name}.table")] {
            assert_eq!(
                json(&format!("{} {source}", with_command(game, "verify")), "")["states"],
                states,
                "{name}"
            );
            assert_near(
                &format!("{game} {source}"),
                "",
                "value",
                json(game, "")["value"].as_f64().unwrap(),
                1e-9,
            );
        }
    }
}
