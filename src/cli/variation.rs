//! The values that `--vary` names.

/// The values that one option runs through.
#[derive(Clone)]
pub struct Variation {
    pub name: String,
    values: Values,
}

#[derive(Clone)]
enum Values {
    Range { first: i128, last: i128 },
    List(Vec<String>),
}

impl Variation {
    /// Reads `NAME=A..B` or `NAME='X Y Z'`.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "write NAME=A..B for whole numbers, or NAME='X Y Z' for a list";
        let (name, values) = text.split_once('=').ok_or(FORM)?;
        let words: Vec<_> =
            values.trim_matches(['\'', '"']).split_whitespace().map(String::from).collect();
        let whole = |text: &str| text.parse::<i64>().ok().map(i128::from);
        let range = |word: &str| {
            word.split_once("..")
                .and_then(|(first, last)| whole(first).zip(whole(last.trim_start_matches('='))))
        };
        let values = match &words[..] {
            [] => return Err(FORM),
            [word] if word.contains("..") && !word.contains(['/', '\\']) => {
                match range(word).ok_or(FORM)? {
                    (first, last) if first > last => return Err("the range is empty"),
                    (first, last) => Values::Range { first, last },
                }
            }
            _ => Values::List(words),
        };
        Ok(Self { name: name.trim().trim_start_matches("--").into(), values })
    }

    /// The place of the last value, from 0.
    pub fn last(&self) -> u64 {
        match &self.values {
            Values::Range { first, last } => (last - first) as u64,
            Values::List(words) => words.len() as u64 - 1,
        }
    }

    pub fn value(&self, place: u64) -> String {
        match &self.values {
            Values::Range { first, .. } => (first + i128::from(place)).to_string(),
            Values::List(words) => words[place as usize].clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Variation;

    fn values(variation: &Variation) -> Vec<String> {
        (0..=variation.last().min(20)).map(|place| variation.value(place)).collect()
    }

    #[test]
    fn ranges_and_lists_give_their_values_and_no_text_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let first = [random.i64(..i64::MAX - 9), i64::MIN, i64::MAX - 9][random.usize(..3)];
            let wanted = Vec::from_iter(
                (first..=first + random.i64(0..10)).map(|number| number.to_string()),
            );
            for text in [
                format!("n={first}..{}", wanted[wanted.len() - 1]),
                format!("--n='{}'", wanted.join(" ")),
            ] {
                let variation = Variation::parse(&text).unwrap();
                assert_eq!((&*variation.name, values(&variation)), ("n", wanted.clone()));
            }

            let parts = ["n", "=", "..", "-", "1", "9223372036854775807", " ", "'", "/", "é"];
            let noise: String = (0..6).map(|_| parts[random.usize(..parts.len())]).collect();
            if let Ok(variation) = Variation::parse(&noise) {
                assert!(values(&variation).iter().all(|value| !value.is_empty()), "{noise}");
            }
        }
    }
}
