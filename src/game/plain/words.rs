//! Reading a plain state's name.

/// What is left of a name.
///
/// Spaces, commas and slashes separate words. If brackets are not `strict`, they do no more than that.
#[derive(Debug)]
pub struct Words<'a> {
    pub(super) rest: &'a str,
    pub(super) strict: bool,
}

const BRACKETS: [char; 4] = ['(', ')', '[', ']'];

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || letter == ',' || letter == '/'
}

impl<'a> Words<'a> {
    fn skip(&mut self) -> &'a str {
        let is_skipped = |letter| is_gap(letter) || (!self.strict && BRACKETS.contains(&letter));
        self.rest = self.rest.trim_start_matches(is_skipped);
        self.rest
    }

    /// The next word, unless a bracket comes first.
    pub fn word(&mut self) -> Option<&'a str> {
        let rest = self.skip();
        let end = rest.find(|letter| is_gap(letter) || BRACKETS.contains(&letter));
        let word;
        (word, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(word).filter(|word| !word.is_empty())
    }

    /// Reads something that stands between two brackets.
    pub fn within<T>(
        &mut self,
        [open, close]: [char; 2],
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if !self.strict {
            return read(self);
        }
        self.rest = self.skip().strip_prefix(open)?;
        let inside = read(self)?;
        self.rest = self.skip().strip_prefix(close)?;
        Some(inside)
    }

    /// Whether a list can go no further.
    pub(super) fn ends_a_list(&mut self) -> bool {
        self.skip().starts_with(']') || self.is_empty()
    }

    pub(super) fn is_empty(&mut self) -> bool {
        self.skip().is_empty()
    }
}
