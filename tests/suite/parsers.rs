//! The table reader and the octal codes, on seeded random input.

#[path = "../../examples/common/table/mod.rs"]
mod table;

use proptest::prelude::*;

use self::table::{Format, Shape};
use crate::examples::octal_game::{Code, Octal};
use crate::random_game::cases;

const GRID: Shape = Shape::Grid { forward: true };

/// Writes hundredths with a decimal mark, and with a thousands separator if that is not empty.
fn written(hundredths: i64, decimal: char, thousands: &str) -> String {
    let mut whole = (hundredths.abs() / 100).to_string();
    for at in (1..whole.len()).rev().skip(2).step_by(3) {
        whole.insert_str(at, thousands);
    }
    format!(
        "{}{whole}{decimal}{:02}",
        if hundredths < 0 { "-" } else { "" },
        hundredths.abs() % 100
    )
}

fn rectangles() -> impl Strategy<Value = Vec<Vec<i64>>> {
    (2..5_usize).prop_flat_map(|width| {
        prop::collection::vec(prop::collection::vec(-999_999_999..999_999_999_i64, width), 2..40)
    })
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_table_reads_back_in_any_dialect_and_layout(
        rows in rectangles(),
        (separator, decimal, thousands, quote) in prop::sample::select(vec![
            (",", '.', "", ""), (", ", '.', "", ""), (",", '.', ",", "\""), (",", ',', "", "\""), (";", ',', "", ""), (";", ',', ".", ""),
            (";", ',', " ", ""), ("\t", '.', ",", ""), ("  ", '.', "", ""), (" ", ',', "\u{a0}", ""), (" ", '.', "'", ""),
        ]),
        title in prop::sample::select(vec!["", "# a, b; c\n", "Some costs for the month of March\n\n"]),
        has_header: bool,
        has_labels: bool,
    ) {
        let line = |label: String, cells: Vec<String>| Vec::from_iter(has_labels.then_some(label).into_iter().chain(cells)).join(separator) + "\n";
        let mut text = title.to_owned();
        if has_header {
            text += &line("index".into(), (0..rows[0].len()).map(|column| format!("c{column}")).collect());
        }
        for (number, row) in rows.iter().enumerate() {
            let label = if has_header { number.to_string() } else { format!("r{number}") };
            text += &line(label, row.iter().map(|&value| format!("{quote}{}{quote}", written(value, decimal, thousands))).collect());
        }
        let table = table::read(&text, &Format { shape: GRID, ..Format::default() }).map_err(|problem| TestCaseError::fail(format!("{problem} in\n{text}")))?;
        let hundredths = Vec::from_iter(table.values.iter().map(|value| value * 10_i64.pow(2 - table.places)));
        prop_assert_eq!((hundredths, table.columns), (rows.concat(), rows[0].len()), "{}", text);
    }

    #[test]
    fn printed_floats_are_read_to_their_precision(floats in prop::collection::vec(-1e6..1e6_f64, 2..20), scale in -12..6) {
        let floats = Vec::from_iter(floats.iter().map(|float| float * 10_f64.powi(scale)));
        for text in [format!("{floats:?}"), floats.iter().map(|float| format!("{float:.18e} ")).collect()] {
            let table = table::read(&text, &Format::default()).unwrap();
            let total: f64 = floats.iter().map(|float| float.abs()).sum();
            prop_assert!(table.values.iter().try_fold(0_i64, |sum, value| sum.checked_add(value.abs())).is_some());
            prop_assert_eq!(table.values.len(), floats.len());
            for (&value, float) in table.values.iter().zip(&floats) {
                prop_assert!((value as f64 / 10_f64.powi(table.places as i32) - float).abs() <= 1e-14 * total, "{}", text);
            }
        }
    }

    #[test]
    fn any_text_gives_a_rectangle_or_names_a_line(text in "[-0-9,,;.  \t\n\n\"#a\\[\\]()e\u{a0}]{0,24}") {
        match table::read(&text, &Format { shape: GRID, ..Format::default() }) {
            Ok(table) => prop_assert!(table.columns > 0 && table.values.len() % table.columns == 0),
            Err(problem) => prop_assert!((1..=1 + text.matches('\n').count()).contains(&problem.0), "{}", problem),
        }
    }

    #[test]
    fn an_octal_code_is_read_just_if_it_is_well_formed(text in "[0-9.]{0,2}[.0-8é]{0,4}") {
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let is_code = ["0", "4", ""].contains(&whole) && fraction.chars().all(|digit| digit.is_digit(8)) && whole.len() + fraction.len() > 0;
        prop_assert_eq!(text.parse::<Code>().is_ok(), is_code);
        if let Ok(code) = text.parse() {
            let grundy = |code| perfect_play::Grundy::new(Octal::new(code, [12])).start().unwrap();
            prop_assert_eq!(grundy(code), grundy(format!("{whole:0>1}.{fraction}0").parse().unwrap()));
        }
    }
}
