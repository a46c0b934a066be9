//! A list of coins.

use crate::numbers::Numbers;
use crate::sheet::quoted;

/// This many are 10^13 states: about an hour of work.
const MAX_COINS: usize = 5_000_000;

/// If `counted`, a first line that holds one number is the count of the coins.
pub fn coins(text: &str, counted: bool) -> Result<Vec<i64>, String> {
    let file = Numbers::new(text);
    let (mut coins, mut count) = (Vec::new(), None);
    for (number, row) in file.rows().enumerate() {
        let row = row?;
        for column in (0..row.fields.len()).filter(|&column| !row.fields[column].is_empty()) {
            let not_whole = || {
                format!("line {}: {} is not a whole number", row.line, quoted(&row.fields[column]))
            };
            coins.push(file.decimal(&row, column)?.whole().ok_or_else(not_whole)?);
        }
        if coins.len() > MAX_COINS {
            return Err(format!("line {}: there are more than {MAX_COINS} coins", row.line));
        }
        if counted && number == 0 && coins.len() == 1 {
            count = coins.pop().map(|count| (row.line, count));
        }
    }
    match count {
        Some((line, count)) if count != coins.len() as i64 => Err(format!(
            "line {line}: the count is {count}, but the coins that follow number {}. \
             If that first number is a coin, pass --no-count",
            coins.len()
        )),
        None if coins.is_empty() => {
            Err("line 1: the input is empty. Give the count, then the coins".into())
        }
        _ => Ok(coins),
    }
}
