//! The game that holds a typed position. Nearly always that is the program's own; see [`Options::position`].
//!
//! [`Options::position`]: crate::cli::Options::position

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::Value as Json;

use crate::cli::failure::InputError;
use crate::cli::program::AnyProgram;
use crate::cli::solution_cache::SolutionCache;
use crate::runtime::lock;
use crate::solution::AnySolution;
use crate::text::capitalised;

/// Asks for the game of a position. The user's code that makes it need not be `Send`, so it stays on its own thread.
pub type Order = (String, Sender<Result<AnyProgram, InputError>>);

/// A game, and what is known of it.
pub struct Explored {
    pub program: AnyProgram,
    pub title: String,
    pub cache: SolutionCache,
    /// The whole table, if the options have loaded or kept it.
    pub whole: Option<Arc<AnySolution>>,
    pub stats: OnceLock<Json>,
}

impl Explored {
    pub fn new(program: AnyProgram, cache: SolutionCache, whole: Option<Arc<AnySolution>>) -> Self {
        let title = capitalised(&program.rules().name());
        Self { program, title, cache, whole, stats: OnceLock::new() }
    }

    fn holds(&self, position: &str) -> bool {
        self.program.rules().parse_name(position).is_ok()
    }
}

pub struct Games {
    own: Arc<Explored>,
    /// Only the latest is kept, since each may have a large table.
    other: Mutex<Option<Arc<Explored>>>,
    /// `None` if the game does not depend on the position.
    orders: Option<Sender<Order>>,
}

impl Games {
    pub fn new(own: Explored, orders: Option<Sender<Order>>) -> Self {
        Self { own: Arc::new(own), other: Mutex::default(), orders }
    }

    /// If no game holds the position, gives the one that can best say why.
    pub fn holding(&self, position: Option<&str>) -> Result<Arc<Explored>, InputError> {
        let foreign = position.zip(self.orders.as_ref()).filter(|(text, _)| !self.own.holds(text));
        let Some((position, orders)) = foreign else { return Ok(Arc::clone(&self.own)) };
        let mut other = lock(&self.other);
        if let Some(other) = other.as_ref().filter(|other| other.holds(position)) {
            return Ok(Arc::clone(other));
        }
        let (reply, made) = channel();
        orders.send((position.into(), reply))?;
        let program =
            made.recv()?.map_err(|why| format!("bad position '{}': {why}", position.trim()))?;
        let game = Arc::new(Explored::new(program, self.own.cache.for_another_game(), None));
        if game.holds(position) {
            *other = Some(Arc::clone(&game));
        }
        Ok(game)
    }
}
