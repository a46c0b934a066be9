//! Telling one game from another.

use std::fmt::{self, Formatter};

use super::{Game, Rules};

pub(crate) type IdentityFn<G> = fn(&G, &mut Formatter<'_>) -> fmt::Result;

impl<G: Game> Rules<'_, G> {
    pub const IDENTIFIED: bool = G::FACTS.identity.is_some();

    pub fn write_identity(self, out: &mut dyn fmt::Write) {
        // A writer fails only to say that it has seen enough.
        let _ = G::FACTS
            .identity
            .map(|identity| write!(out, "{}", fmt::from_fn(|f| identity(self.game, f))));
    }

    /// A short name for people: that of the identity, or else of the type.
    #[cfg(feature = "plot")]
    pub fn name(self) -> String {
        let path = std::any::type_name::<G>().split('<').next().unwrap_or_default();
        let name = if Self::IDENTIFIED {
            self.title(72)
        } else {
            path.rsplit("::").next().unwrap_or(path).into()
        };
        name.split(':').next().unwrap_or_default().into()
    }

    /// The beginning of the identity, in at most `bytes`.
    pub fn title(self, bytes: usize) -> String {
        let mut beginning = Beginning { text: String::new(), bytes };
        self.write_identity(&mut beginning);
        beginning.text.replace(char::is_control, " ")
    }
}

struct Beginning {
    text: String,
    bytes: usize,
}

impl fmt::Write for Beginning {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.text.push_str(&more[..more.ceil_char_boundary(self.bytes + 1)]);
        if self.text.len() <= self.bytes {
            return Ok(());
        }
        self.text.truncate(self.text.floor_char_boundary(self.bytes - 3));
        self.text.push_str("...");
        Err(fmt::Error)
    }
}
