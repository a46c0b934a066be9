//! `grundy`, `sweep`, `plot`, and the hardest positions.

use serde_json::json;

use crate::program::{json, printed, refused};

#[test]
fn grundy() {
    let answer = json("number_line grundy --moves 2,4,7 --pos 1000000000000000000", "");
    assert_eq!([&answer["grundy"], &answer["preperiod"], &answer["period"]], [2, 8, 3]);
    assert_eq!(
        printed("octal_game grundy --heap 4 --sequence", ""),
        "heap,grundy\n0,0\n1,1\n2,2\n3,3\n4,1\n"
    );
    assert_eq!(json("nim grundy --heaps 3,4,6", "")["grundy"], 1);
    assert_eq!(json("nim --misere --heaps 1,1,1", "")["value"], "loss");
    refused("octal_game grundy --misere", "", 1, &["a win"]);
    refused("octal_game analyze --heap 1000000000000000000", "", 3, &["too many"]);
    for code in ["0.79", "77", "1.7", "."] {
        refused(&format!("octal_game --code {code}"), "", 2, &["--code"]);
    }
}

#[test]
fn a_sweep_goes_on_past_a_row_that_fails() {
    let text = printed("number_line sweep --vary 'moves=1,3 0' --vary pos=2..3 --max 99", "");
    let rows: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert!(text.starts_with("moves,pos,value,distance,period,preperiod,states,seconds,error\n"));
    assert!(rows[1].iter().take(7).eq(["1,3", "3", "win", "1", "2", "0", "4"]), "{text}");
    assert!(rows.len() == 4 && rows[3][8].contains("--moves") && rows[3][2].is_empty());

    let lines = printed("grid_path sweep --json --vary 'minimize=false true'", "1 2\n3 4\n");
    let values = lines
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["value"].clone());
    assert!(values.eq([8, 2]));
    assert!(
        printed("quixo sweep --vary size=3..4 --max-states 30000", "")
            .lines()
            .last()
            .unwrap()
            .contains("limit")
    );
    refused("kalah sweep --vary pits=1..2", "", 2, &["holes"]);
    refused("kalah sweep --vary holes=3..2", "", 2, &["empty"]);
}

#[test]
fn plots_stay_small_and_keep_names_as_text() {
    let named = printed("game_graph plot", "from,to\n<a&b>,c\n");
    assert!(named.contains("&lt;a&amp;b&gt;") && !named.contains("<a&b>"));
    let coins = "7 1 300 ".repeat(200);
    let extreme = format!("from,to,payoff\na,b,\na,c,\nb,,{0}\nc,,-{0}\n", i64::MAX);
    for (line, input, words) in [
        ("number_line plot --pos 1000000", "", "in bins of 3,126"),
        ("coin_line plot", &coins, "in bins of 6 by 6"),
        ("grid_path plot", "1.5 -2\n3 4\n", "best path"),
        ("game_graph plot", &extreme, "States by value"),
        ("game_graph plot --players 1", "from,to,reward\na,b,1\nb\n", "no path"),
    ] {
        let svg = printed(line, input);
        assert!(svg.starts_with("<svg") && svg.contains(words) && svg.len() < 1_000_000, "{line}");
    }
}

#[test]
fn the_hardest_positions() {
    let hardest = &json("sliding_puzzle stats", "")["hardest"];
    assert_eq!(
        *hardest,
        json!({"distance": 31, "positions": ["6,4,7/8,5,0/3,2,1", "8,6,7/2,5,4/3,0,1"]})
    );
    assert!(printed("number_line stats --pos 9", "").ends_with("Hardest, won in 5 moves:\n  9\n"));
}
