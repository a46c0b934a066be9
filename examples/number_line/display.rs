//! How positions and steps are written, read and drawn.

use perfect_play::{Axes, Described, Disc, Game, Mapped, Notation, Picture, Tile};

use super::rules::{MAX_POSITION, NumberLine};
use super::two_way::TwoWay;

impl Notation for NumberLine {
    fn state_name(&self, pos: &u64) -> String {
        pos.to_string()
    }

    fn parse_state(&self, text: &str) -> Result<u64, String> {
        let last = if self.endless { MAX_POSITION } else { self.last };
        text.parse()
            .ok()
            .filter(|&pos| pos <= last)
            .ok_or_else(|| format!("write a number from 0 to {last}"))
    }

    fn move_aliases(&self, _: &u64, step: &u64) -> Vec<String> {
        vec![format!("-{step}")]
    }

    fn picture(&self, &pos: &u64) -> Option<Picture<u64>> {
        Some(strip(pos, self.last, self.moves(&pos).into_iter().map(|step| (step, pos - step))))
    }
}

impl Described for NumberLine {
    fn move_description(&self, pos: &u64, step: &u64) -> Option<String> {
        Some(format!("step to {}", pos - step))
    }
}

impl Mapped for NumberLine {
    fn axes(&self) -> Axes {
        Axes::line("position")
    }

    fn point(&self, &pos: &u64) -> Option<[i64; 2]> {
        Some([pos as i64, 0])
    }
}

impl Notation for TwoWay {
    fn state_name(&self, pos: &u64) -> String {
        self.0.state_name(pos)
    }

    fn parse_state(&self, text: &str) -> Result<u64, String> {
        self.0.parse_state(text)
    }

    fn move_name(&self, _: &u64, step: &i64) -> String {
        format!("{step:+}")
    }

    fn picture(&self, &pos: &u64) -> Option<Picture<i64>> {
        Some(strip(
            pos,
            self.edge(),
            self.moves(&pos).into_iter().map(|step| (step, pos.wrapping_add_signed(step))),
        ))
    }
}

impl Described for TwoWay {
    fn move_description(&self, pos: &u64, &step: &i64) -> Option<String> {
        Some(format!("step to {}", pos.wrapping_add_signed(step)))
    }
}

impl Mapped for TwoWay {
    fn axes(&self) -> Axes {
        self.0.axes()
    }

    fn point(&self, pos: &u64) -> Option<[i64; 2]> {
        self.0.point(pos)
    }
}

/// Draws up to five rows of ten positions around the token, on the line from 0 to `last`.
fn strip<M>(pos: u64, last: u64, moves: impl Iterator<Item = (M, u64)>) -> Picture<M> {
    let first = (pos / 10).saturating_sub(2).min((last / 10).saturating_sub(4)) * 10;
    let count = (last - first + 1).min(50) as usize;
    let tile = |row: usize, column: usize| match first + (10 * row + column) as u64 {
        number if number > last => Tile::default().bare(true),
        number => {
            Tile::text(number).dark(number == 0).disc((number == pos).then_some(Disc::Shared))
        }
    };
    let clicks = moves.filter_map(|(mv, to)| {
        to.checked_sub(first).map(|at| (mv, [at as usize / 10, at as usize % 10]))
    });
    let (size, corner) = ([(last / 10 + 1) as usize, count.min(10)], [(first / 10) as usize, 0]);
    Picture::new(count.div_ceil(10), count.min(10), tile).clicks(clicks).part_of(size, corner)
}
