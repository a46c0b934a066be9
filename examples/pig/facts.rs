//! Optional facts about the game. The rules can be solved without them, and none changes an answer.

use perfect_play::{Facts, Game, Indexed, Layered};

use super::rules::{Pig, Scores};

pub const FACTS: Facts<Pig> = Facts::<Pig>::new()
    // Lets the command line read and print positions and moves. See `display.rs`.
    .notation()
    .described()
    // Only the states in which a player decides need a place in the table.
    .within_turn(|pig, scores| scores.is_rolling || pig.payoff(scores).is_some())
    // Scores never fall, so the moves of only one sum of scores are held at a time.
    .layered()
    // Values go in a flat array, and no state is stored or hashed.
    .indexed()
    // Names the game and its goal, so that its table can be saved and loaded.
    .identified(|pig, f| write!(f, "Pig to {}", pig.goal));

/// The layer is what both players still need, less 1 each.
impl Layered for Pig {
    fn layer(&self, scores: &Scores) -> usize {
        usize::from(2 * (self.goal - 1) - scores.mine - scores.theirs)
    }

    fn reach(&self) -> usize {
        self.goal.into()
    }
}

/// A mover who needs `n` points has `n` totals for the turn, so the index is a triangle of such rows.
impl Indexed for Pig {
    fn size(&self, layer: usize) -> usize {
        triangle((layer + 1).min(self.goal.into()))
    }

    fn index(&self, scores: &Scores) -> usize {
        triangle(usize::from(self.goal - 1 - scores.mine)) + usize::from(scores.turn)
    }

    fn state(&self, layer: usize, index: usize) -> Option<Scores> {
        let row = (((8 * index + 1) as f64).sqrt() as usize - 1) / 2;
        let (mine, turn) = (self.goal - 1 - row as u16, (index - triangle(row)) as u16);
        let theirs = (self.goal - 1).checked_sub((layer - row) as u16)?;
        // No roll scores a single point.
        (![mine, theirs, turn].contains(&1)).then_some(Scores {
            mine,
            theirs,
            turn,
            is_rolling: false,
        })
    }
}

fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}
