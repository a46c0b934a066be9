//! A solved game as a picture.

mod canvas;
mod figure;
mod histogram;
mod map;
mod page;
mod palette;
mod thermograph;

#[cfg(feature = "cli")]
pub(crate) use page::svg;
