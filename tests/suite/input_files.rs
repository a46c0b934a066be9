//! Files as people save them, and files that must be refused.

use crate::program::{json, printed, refused};

#[test]
fn coins() {
    let forms = [
        "4\r\n4\r\n4\r\n9\r\n4\r\n",
        "\u{feff}4\n4 4 9 4",
        "\n4\n\n 4\t4\n9 4\n\n",
        "4, 4,\t9, 4,",
        "4;;;\n\"4\";4,0;9.00;4e0",
    ];
    for text in forms {
        assert_eq!(printed("coin_line", text), "13\n", "{text:?}");
    }
    assert_eq!(printed("coin_line --no-count", "4\n4\n9\n4\n"), "13\n");
    refused("coin_line", "7\n1\n2\n", 2, &["line 1", "7", "2", "--no-count"]);
    refused("coin_line", "3\n1\nten\n2\n", 2, &["line 3", "ten"]);
    refused("coin_line", "1;2,5\n", 2, &["line 1", "whole"]);
    refused("coin_line", "1,000 5\n", 2, &["line 1", "thousands"]);
    refused("coin_line", "1 9223372036854775808\n", 2, &["64 bits"]);
    refused("coin_line", "", 2, &["empty"]);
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
    ];
    for text in forms {
        assert_eq!(json("grid_path", text)["score"], 8.5, "{text:?}");
    }
    assert_eq!(json("grid_path", "2 2\n1 1\n1 1\n")["score"], 6, "a rectangle has no header");
    assert_eq!(json("grid_path", "1 3\n1 1 1\n")["score"], 3);
    assert_eq!(
        json("grid_path --minimize --start top-left --end bottom-right", "1 2\n3 4\n")["score"],
        7
    );
    refused("grid_path", "1 2 3\n4 5 6\n7 8\n", 2, &["line 3"]);
    refused("grid_path", "3 3\n1 2 3\n4 5 6\n", 2, &["line 1", "header"]);
    refused("grid_path", ",2\n3,\n", 2, &["line 2"]);
    refused("grid_path", "1,,3\n4,5,6\n", 2, &["line 1", "empty"]);
    refused("grid_path", "1 \"2\n", 2, &["line 1", "quote"]);
    refused("grid_path", "\"1,000\",2\n", 2, &["line 1", "thousands"]);
}

#[test]
fn graphs() {
    let forms = [
        "from,to,payoff\nNew York,b,\nb,,loss\n",
        "My game\n\nTo;From;Payoff\nb;New York\n;b;LOSS\n",
        "from   to\n\"New York\"   b\n",
        "\"from\", \"to\", Keeps Turn\nNew York , \"b\", FALSE\n,,\n",
    ];
    for text in forms {
        let answer = json("game_graph", text);
        assert_eq!([&answer["position"], &answer["value"]], ["New York", "win"], "{text:?}");
    }
    let faults = [
        ("a,b\n", "line 1"),
        ("from,to\n", "line 1"),
        ("from,to,rewards\na,b,1\n", "'reward'"),
        ("from,to\na,b,c\n", "line 2"),
        ("from,to\n,b\n", "line 2"),
        ("from,to,payoff\na,b,win\n", "line 2"),
        ("from,to,payoff\na,b,\nb,,maybe\n", "maybe"),
        ("from,to,payoff\na,b,\na,,win\n", "line 3"),
        ("from,to,payoff\na,,loss\na,,win\n", "line 3"),
        ("from,to,reward,payoff\na,b,2,\nb,,,win\n", "line 3"),
    ];
    for (text, naming) in faults {
        refused("game_graph", text, 2, &[naming]);
    }
}
