//! `explore`: a page on which to walk through the game.

mod board;
mod questions;
mod server;

pub(super) use server::explore;
