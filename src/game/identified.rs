//! Telling one game from another.

use std::fmt::{self, Display};

use super::{Game, Rules};

/// A game that can say which game it is, so that a saved table, a checkpoint or another machine is
/// never taken for another's. Those also need an [index](super::Indexed) or an
/// [encoding](super::Encoded).
///
/// # Contract
///
/// Games that differ in their rules, parameters or input, or in how states are indexed or encoded,
/// differ in this text. It is the same on every run.
pub trait Identified: Game {
    /// The game's name with its parameters, and after a colon any input:
    /// `format!("Nim: {:?}", self.heaps)`. Only its beginning and a digest are kept, so it may be long.
    /// What stands before the colon is the title of pictures and pages.
    fn identity(&self) -> impl Display;
}

pub(crate) type IdentityFn<G> = fn(&G, &mut dyn fmt::Write) -> fmt::Result;

pub(super) fn write_identity<G: Identified>(game: &G, out: &mut dyn fmt::Write) -> fmt::Result {
    write!(out, "{}", game.identity())
}

impl<G: Game> Rules<'_, G> {
    pub const IDENTIFIED: bool = G::FACTS.identity.is_some();

    pub fn write_identity(self, out: &mut dyn fmt::Write) {
        // A writer fails only to say that it has seen enough.
        let _ = G::FACTS.identity.map(|write| write(self.game, out));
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
