//! `explore`: a page on which to walk through the game.

mod board;
mod figures;
mod games;
mod listing;
mod parts;
mod positions;
mod questions;
mod server;
mod values;

pub(super) use server::explore;
