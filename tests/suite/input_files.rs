//! Files as people save them, and files that must be refused.

use serde_json::{Value, json};

use crate::program::{command, finish, json, printed, refused};

const CHEAPEST: &str = "grid_path --minimize --start top-left --end bottom-right";

/// The answer, after checking that there is a warning with each of `naming`, or else none.
#[track_caller]
fn answer(line: &str, input: &str, naming: &[&str]) -> Value {
    let run = finish(command(&format!("{line} --json --quiet")).stdin(input));
    let is_named = naming.iter().all(|word| run.stderr.contains(word));
    assert!(
        run.status == 0 && is_named && run.stderr.is_empty() == naming.is_empty(),
        "`{line}` on {input:?}: {}",
        run.stderr
    );
    serde_json::from_str(&run.stdout).unwrap()
}

#[track_caller]
fn scores(line: &str, inputs: &[&str], score: f64) {
    for input in inputs {
        assert_eq!(
            answer(line, input, &[])["score"].as_f64(),
            Some(score),
            "`{line}` on {input:?}"
        );
    }
}

/// The documented reading comes with a warning, which names an option that gives the other reading.
#[track_caller]
fn warns(line: &str, input: &str, score: f64, option: &str, other_score: f64) {
    assert_eq!(answer(line, input, &["line ", option])["score"].as_f64(), Some(score), "{input:?}");
    scores(&format!("{line} {option}"), &[input], other_score);
}

#[test]
fn coins() {
    let forms = [
        "4\r\n4\r\n4\r\n9\r\n4\r\n",
        "\u{feff}4\n4 4 9 4",
        "\n4\n\n 4\t4\n9 4\n\n",
        "4, 4,\t9, 4,",
        "4;;;\n\"4\";4,0;9.00;4e0",
    ];
    scores("coin_line", &forms, 13.0);
    scores("coin_line --no-count", &["4\n4\n9\n4\n"], 13.0);
    scores("coin_line", &["1;2,5\n"], 2.5);
    scores("coin_line", &["100,200,300", "100 200 300"], 400.0);
    scores("coin_line", &["-3\n9\n"], 9.0);
    warns("coin_line", "3.0\n9.0\n1.0\n2.0\n", 10.0, "--no-count", 11.0);
    refused("coin_line", "7\n1\n2\n", 2, &["line 1", "7", "2", "--no-count"]);
    refused("coin_line", "3\n1\nten\n2\n", 2, &["line 3", "ten"]);
    refused("coin_line", "1 9223372036854775808\n", 2, &["64 bits"]);
    refused("coin_line", "", 2, &["empty"]);
}

#[test]
fn a_long_line_of_coins_reads_as_a_column_does() {
    let coins = Vec::from_iter((0..1200).map(|coin| (coin * 7919 % 2001 - 1000).to_string()));
    let score = json("coin_line --no-count", &coins.join("\n"))["score"].as_f64().unwrap();
    let lines = [coins.join(" "), coins.join(", ") + "\n", format!("1200\n{}\n", coins.join(","))];
    scores("coin_line", &lines.each_ref().map(String::as_str), score);
    refused("coin_line", &format!("1199\n{}", lines[0]), 2, &["line 1", "1199"]);
    refused("coin_line", &format!("{} ten", lines[0]), 2, &["line 1", "ten"]);
}

#[test]
fn grids() {
    let forms = [
        "1.5 -2\n3 4\n",
        "1,5;\u{2212}2\n3;4\n",
        "1,5\t-2\n3\t4",
        "\"1,5\",-2\n,\n3,4,\n",
        "2\n1.5 -2\n3 4\n",
        "sep=;\n;15e-1;-2\n;3;+4\n",
        "1,5 -2\n3 4\n",
        "| a | b |\n|---|---|\n| 1.5 | -2 |\n| 3 | 4 |\n",
    ];
    scores("grid_path", &forms, 8.5);
    scores("grid_path", &["1 3\n1 1 1\n"], 3.0);
    scores(CHEAPEST, &["1 2\n3 4\n", "1,2\n3,4\n"], 7.0);
    refused("grid_path", "1 2 3\n4 5 6\n7 8\n", 2, &["line 3"]);
    refused("grid_path", "1,2\n3\n4,5\n", 2, &["line 3"]);
    refused("grid_path", "3 3\n1 2 3\n4 5 6\n", 2, &["line 1", "header"]);
    refused("grid_path", "1 \"2\n", 2, &["line 1", "quote"]);
}

#[test]
fn a_missing_or_mistyped_number_is_never_skipped() {
    for (game, text, naming) in [
        ("coin_line", "4,,9,4\n", "empty"),
        ("coin_line", "4\t\t9\t4\n", "empty"),
        ("coin_line", "v\n4\n\"\"\n9\n", "empty"),
        ("coin_line", ",v\n0,4\n1,\n2,9\n", "line 3"),
        ("coin_line", "name,v\nann,\nbob,4\ncy,9\n", "empty"),
        ("coin_line", "v\nabout 4\n4\n9\n", "'about"),
        ("coin_line", "NaN\n4\n9\n", "NaN"),
        ("coin_line", "[4, , 9]", "empty"),
        ("coin_line", "(4)\n(9)\n", "negative"),
        ("coin_line", "[4 9 ... 4]", "left out"),
        ("grid_path", "1,,3\n4,5,6\n", "empty"),
        ("grid_path", ",2\n3,\n", "line 2"),
        ("grid_path", ",9,2\n4,7,3\n", "empty"),
        ("grid_path", "x,9,2\n4,7,3\n", "'x'"),
        ("grid_path", "a,b,c\nx,9,2\n4,7,3\n", "'x'"),
        ("grid_path", "5 I 2\n4 7 3\n", "'I'"),
        ("grid_path", "#DIV/0!,9,2\n4,7,3\n", "#DIV/0!"),
        ("grid_path", "[[1, 2], [3]]", "length"),
        ("grid_path", "[[1, 2], [3, 4]", "']'"),
    ] {
        refused(game, text, 2, &["line ", naming]);
    }
}

#[test]
fn thousands_separators() {
    let sole_meaning = [
        "1\u{a0}500;2\u{202f}250;300",
        "\"1,500\",\"2,250\",300",
        "1'500 2'250 300",
        "1.500,0;2.250;300",
    ];
    scores("coin_line", &sole_meaning, 1800.0);
    warns("coin_line", "1.000;2.000;300", 301.0, "--thousands point", 1300.0);
    warns("coin_line", "1,500\n2,250\n300\n", 303.0, "--thousands comma", 1800.0);
    warns("coin_line", "1 500\n2 250\n300\n", 303.0, "--thousands space", 1800.0);
    warns("grid_path", "1,500\t250\n300\t2,750\n", 304.25, "--thousands comma", 4550.0);
    warns("grid_path", "1,5 2,5\n3,5 4,5\n", 20.0, "--separator space --thousands none", 9.5);
    scores("coin_line --thousands none", &["1.000;2.000;300"], 301.0);
    scores("coin_line --separator comma", &["1,500\n2,250\n300\n"], 303.0);
    scores("coin_line --decimal comma", &["1,5\n2,25\n3\n"], 4.5);
    refused("coin_line", "1,000 5\n", 2, &["line 1", "--thousands comma", "decimal"]);

    let graph = "from;to;reward;payoff\na;b;1.000;\na;c;5;\nb;;;0\nc;;;0\n";
    assert_eq!(answer("game_graph", graph, &["thousands"])["value"], 5);
    assert_eq!(answer("game_graph --thousands point", graph, &[])["value"], 1000);
    assert_eq!(
        answer("game_graph", "from,to,reward,payoff\na,b,\"1,500\",\nb,,,0\n", &[])["value"],
        1500
    );
}

#[test]
fn headers_labels_titles_and_comments() {
    let grids = [
        ",0,1,2\n0,5,9,2\n1,4,7,3\n2,8,1,6\n",
        "a,b,c\n5,9,2\n4,7,3\n8,1,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",5,9,2\n\"2\",4,7,3\n\"3\",8,1,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 5 9 2\n\"2\" 4 7 3\n\"3\" 8 1 6\n",
        "   0  1  2\n0  5  9  2\n1  4  7  3\n2  8  1  6\n",
        "     [,1] [,2] [,3]\n[1,]    5    9    2\n[2,]    4    7    3\n[3,]    8    1    6\n",
        "Unnamed: 0,a,b,c\n7,5,9,2\n3,4,7,3\n5,8,1,6\n",
        ";2019;2020;2021\nnorth;5;9;2\nmid west;4;7;3\nsouth;8;1;6\n",
        "day,a,b,c\n2024-01-01,5,9,2\n2024-01-02,4,7,3\n2024-01-03,8,1,6\n",
        "x 5 9 2\ny 4 7 3\nz 8 1 6\n",
        "# costs, in euros; 3x3\n5 9 2 # top, left\n4 7 3\n#old 1 1 1\n8 1 6\n",
        "Costs for March,,\n\n5,9,2\n4,7,3\n8,1,6\n",
        "Costs (USD); draft\n5 9 2\n4 7 3\n8 1 6\n",
        "```\n5 9 2\n4 7 3\n8 1 6\n```\n",
        "3 3\n592\n473\n816\n",
    ];
    scores(CHEAPEST, &grids, 23.0);
    warns(CHEAPEST, "0,1,2\n5,9,2\n4,7,3\n8,1,6\n", 14.0, "--header", 23.0);
    warns(CHEAPEST, "0,5,9,2\n1,4,7,3\n2,8,1,6\n", 18.0, "--row-labels", 23.0);
    warns(CHEAPEST, "192\n181\n111\n", 484.0, "--digits", 5.0);
    warns("grid_path", "3 2\n-1 -2\n-3 -4\n-5 -6\n", 5.0, "--header", -2.0);
    scores("grid_path --no-header", &["3 2\n-1 -2\n-3 -4\n-5 -6\n"], 5.0);
    scores("grid_path", &["1".repeat(30).as_str()], 30.0);
    let totals = ",a,b,c,Total\nx,5,9,2,16\ny,4,7,3,14\nz,8,1,6,15\nTotal,17,17,11,45\n";
    assert_eq!(answer(CHEAPEST, totals, &["row of totals", "column of totals"])["score"], 23);
    refused(CHEAPEST, "n,a,b\n1,5,9\n2,4,7\n3,8,1\n", 2, &["line 2", "--row-labels"]);

    let coins = [
        ",0\n0,3\n1,9\n2,1\n3,2\n",
        "coin,value\n1,3\n2,9\n3,1\n4,2\n",
        "[1] 3 9 1\n[4] 2\n",
        "My coins\n\n4\n3\n9\n1\n2\n",
        "a,3\nb,9\nc,1\nd,2\n",
    ];
    scores("coin_line", &coins, 11.0);
    warns("coin_line", "coins\n3\n9\n1\n2\n", 11.0, "--count", 10.0);
    refused("coin_line", "weight,value\n5,3\n5,9\n", 2, &["line 1", "--column"]);
    scores("coin_line --column value", &["weight,value\n5,3\n5,9\n"], 9.0);
    assert_eq!(
        answer("coin_line", "name,v,note\nann,3,old\nbob,9,new\n", &["column 3"])["score"],
        9
    );
    scores("coin_line --header", &["0\n3\n9\n1\n2\n"], 11.0);
}

#[test]
fn lists_and_floats_from_programs() {
    let coins = [
        "[3, 9, 1, 2]\n",
        "(3, 9,\n 1, 2,)",
        "[3. 9. 1. 2.]",
        "c(3, 9, 1, 2)",
        "coins = [np.int64(3), np.int64(9), np.int64(1), np.int64(2)]",
        "[\"3\", \"9\", \"1\", \"2\"]",
    ];
    scores("coin_line", &coins, 11.0);
    let grids = [
        "[[5,9,2],[4,7,3],[8,1,6]]",
        "[[5 9 2]\n [4 7 3]\n [8 1 6]]\n",
        "array([[5, 9, 2],\n       [4, 7, 3],\n       [8, 1, 6]], dtype=int32)\n",
        "# rows\n[5, 9, 2]\n[4, 7, 3]\n[8, 1, 6]\n",
        "[5 9 2; 4 7 3; 8 1 6]",
        "{{5, 9, 2}, {4, 7, 3}, {8, 1, 6}};",
        "[\n  [\n    5,\n    9,\n    2\n  ],\n  [4, 7, 3], [8, 1, 6]\n]",
    ];
    scores(CHEAPEST, &grids, 23.0);
    assert_eq!(
        answer(CHEAPEST, "0.30000000000000004,150.5\n2.5,1.5\n", &["line 1", "rounded"])["score"],
        4.3
    );
    scores(CHEAPEST, &["1.000000000000000000e+00 2.5E-1\n1e3 1.25e+01\n"], 13.75);
    assert!(printed(CHEAPEST, "1e-25 2e-25").starts_with("0.0000000000000000000000003\n"));

    let boards = "[[1,2,3],[4,5,6],[7,0,8]]\n(1, 2, 3, 4, 5, 6, 7, None, 8)\narray([[1, 2, 3],\n [4, 5, 6],\n [7, 0, 8]])\n";
    assert_eq!(
        printed("sliding_puzzle --positions -", boards),
        "1,2,3/4,5,6/7,0,8: -1, best move 8\n".repeat(3)
    );
}

#[test]
fn graphs() {
    let forms = [
        "from,to,payoff\nNew York,b,\nb,,loss\n",
        "My game\n\nTo;From;Payoff\nb;New York\n;b;LOSS\n",
        "from   to\n\"New York\"   b\n",
        "\"from\", \"to\", Keeps Turn\nNew York , \"b\", FALSE\n,,\n",
        ",SOURCE,Target\n0,New York,b\n",
        "# edges\nNew York\tb\n",
    ];
    for text in forms {
        let answer = answer("game_graph", text, &[]);
        assert_eq!([&answer["position"], &answer["value"]], ["New York", "win"], "{text:?}");
    }
    let chains = [
        "a b\nb c\n",
        "a,b\nb,c\n",
        "#made by hand\na b {}\nb c {'colour': 'red', 'x': 1} # last\n",
        "from,to\n# old: x,y\na,b\nb,c\n",
        "from,to,payoff\n1,2.0,\n2,3.0,\n3,,loss\n",
        "from,to\na,caf\u{e9}\ncafe\u{301},c\n",
        "from,to\ns,\"x \"\n\"x \",u\n\" x\",t\nt,v\n",
    ];
    for text in chains {
        let answer = answer("game_graph", text, &[]);
        assert_eq!(
            (&answer["value"], &answer["distance"]),
            (&json!("loss"), &json!(2)),
            "{text:?}"
        );
    }
    answer("game_graph", "from,to\n1,2.0\n2,3\n", &["line 2", "'2.0' and '2'"]);
    answer("game_graph", "from,to\n#a,b\n", &["line 2", "comment"]);
    answer(
        "game_graph",
        "Source,Target,Type,Weight\na,b,Directed,1\n",
        &["'Type' is ignored", "--cost"],
    );
    assert_eq!(answer("game_graph --header", "u v\na b\nb c\n", &[])["position"], "a");

    let faults = [
        ("a\n", "line 1"),
        ("u v\na b\nb c\n", "--header"),
        ("a b c\n", "'c'"),
        ("from,to\n", "line 1"),
        ("from,to,rewards\na,b,1\n", "'reward'"),
        ("from,to\na,b,c\n", "line 2"),
        ("from,to\n,b\n", "line 2"),
        ("from,to,payoff\na,b,win\n", "line 2"),
        ("from,to,payoff\na,b,\nb,,maybe\n", "maybe"),
        ("from,to,payoff\na,b,\na,,win\n", "line 3"),
        ("from,to,payoff\na,,loss\na,,win\n", "line 3"),
        ("from,to,payoff\na,,1\na,,2\n", "line 3"),
        ("from,to,reward,payoff\na,b,2,\nb,,,win\n", "line 3"),
    ];
    for (text, naming) in faults {
        refused("game_graph", text, 2, &[naming]);
    }
}

#[test]
fn weighted_graphs() {
    for text in [
        "a b 1.5\nb c 2\na c 4\n",
        "source,target,weight\na,b,1.5\nb,c,2\na,c,4\n",
        "a b {'weight': 1.5}\nb c {'x': 1, 'weight': 2}\na c {'weight': np.int64(4)}\n",
    ] {
        assert_eq!(answer("game_graph --players 1 --cost", text, &[])["value"], 3.5);
        assert_eq!(answer("game_graph --players 1 --cost --goal b", text, &[])["value"], 1.5);
        assert_eq!(answer("game_graph --players 1", text, &["--cost"])["value"], 4);
        assert_eq!(answer("game_graph --reward", text, &[])["value"], 4);
    }
}

#[test]
fn rows_that_may_not_be_data_are_named() {
    let warned = [
        ("name,a,b\nx,1,2\ny,3,4\nSumme,4,6\n", "last row"),
        ("a,b,gesamt\n7,2,9\n3,4,7\n", "last column"),
        ("1 2 4\n7 5 6\n8 7 10\n", "last row"),
        ("Region,2010,2015\nx,1,2\ny,3,4\n", "--header"),
        ("a,b,c\n5,2\n3,4\n", "column is missing"),
    ];
    for (input, naming) in warned {
        answer(CHEAPEST, input, &["line ", naming]);
    }
    answer("coin_line", "1. 4\n2. 9\n3. 5\n", &["line 1", "--row-labels"]);
    refused(CHEAPEST, ",2,3\n4,5,6\n7,8,9\n", 2, &["line 2", "--header"]);
    let plain = [
        "year,a,b\n2010,1,2\n2015,3,4\n",
        "a  b\n-----\n1  2\n3  4\n",
        "   a  b\n0  1  2\n1  3  4\n\n[2 rows x 2 columns]\n",
    ];
    scores(CHEAPEST, &plain, 7.0);
    scores("coin_line --row-labels", &["0    4\n1    9\n2    5\ndtype: int64\n"], 9.0);
}

#[test]
fn graphs_from_more_programs() {
    let cheapest = |options: &str, input: &str, naming: &[&str]| {
        answer(&format!("game_graph --players 1 --cost {options}"), input, naming)["value"].as_f64()
    };
    let paths = [
        ("", "| from | to | weight |\n|:--|:--|--:|\n| a | b | 1.5 |\n| b | c | 2 |\n"),
        ("", "1 2 1,5\n2 3 2\n"),
        ("", "a b {'length': 1.5}\nb c {'length': 2}\n"),
        ("", "a -> b 1.5\nb -> c 2\n"),
        ("", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1.5\n2 3 2\n"),
        ("--header", "3 2\n1 2 1.5\n2 3 2\n"),
        ("--header", "u v w\n1 2 1.5\n2 3 2\n"),
        ("", "from,to,weight,payoff\na,b,1.5,NA\nb,c,2,NA\nc,NA,NA,0\n"),
    ];
    for (options, input) in paths {
        assert_eq!(cheapest(options, input, &[]), Some(3.5), "{input}");
    }
    assert_eq!(cheapest("", "a b 3\nb c\n", &["line 2", "no weight"]), Some(3.0));
    cheapest("", "a b {'km': 3}\nb c {'km': 1}\n", &["no edge has a weight"]);
}

#[test]
fn positions() {
    let pons = "53353265232747764352267577 6\n\"53353265232747764352267577,6\",\n";
    assert_eq!(printed("connect_four --positions -", pons).matches("win in 5").count(), 2);
    let table = printed("sliding_puzzle export --size 2x2", "");
    assert_eq!(printed("sliding_puzzle --size 2x2 --positions -", &table).lines().count(), 12);
    let small =
        |position| json(&format!("connect_four --width 4 --height 4 --position '{position}'"), "");
    assert_eq!(
        [small("1 2 3 4"), small("12 34"), small("1234 -1"), small("1234\t2")]
            .map(|answer| answer == small("1234")),
        [true; 4]
    );

    assert_eq!(json("tic_tac_toe --position oo./x../...", "")["distance"], 4);
    let after = json("tic_tac_toe --position oo./x../... --after 5", "");
    assert_eq!([&after["position"], &after["best_move"]], ["oo./xx./... o", "3"]);
    assert_eq!(json("tic_tac_toe --position 'oo./xx./... o'", "")["best_move"], "3");
    assert_eq!(
        json("octal_game grundy --code 4 --heap 6", ""),
        json("octal_game grundy --code 4.0 --heap 6", "")
    );
}

#[test]
fn chess_positions() {
    let file = "fen\n# mate in one\n4k3/8/4K3/8/8/8/8/R7 w - - bm Ra8#; id \"a\";\nr7/8/8/8/8/4k3/8/4K3 b - - 0 1\n4k3/8/4K3/8/8/8/8/R7_w_-_-_0_1\n";
    let white = "4k3/8/4K3/8/8/8/8/R7 w - - 0 1: win, mate in 1 (1 ply), best move Ra8#\n";
    let black = "r7/8/8/8/8/4k3/8/4K3 b - - 0 1: win, mate in 1 (1 ply), best move Ra1#\n";
    assert_eq!(
        printed("chess_endgame --ending KRK --positions -", file),
        [white, black, white].concat()
    );

    let mixed = "4k3/8/4K3/8/8/8/8/N7 w\n4k3/8/4K3/8/8/8/8/b7 w\n4k3/8/4K3/8/8/8/8/1N6 b\n";
    let answers = printed("chess_endgame --positions -", mixed);
    assert!(
        answers
            .lines()
            .zip(mixed.lines())
            .all(|(answer, line)| answer.starts_with(line) && answer.contains("draw"))
    );
    assert_eq!(answers.lines().count(), 3);
}
