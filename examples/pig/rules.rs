//! Pig. In a turn, a player rolls a die until they hold, and then scores what they rolled. A 1 ends
//! the turn with nothing. Whoever reaches the goal wins: that is worth 1, and a loss -1.
//!
//! * Recurrence: `value = max(hold, roll)`, where `roll` is the mean over the six faces.
//! * Base case: the score and the turn's total together reach the goal.
//! * Order: by falling sum of the scores. Two 1s in a row repeat a state, so each pair of scores is iterated.
//! * Cost: about `goal³ / 2` states.

use perfect_play::{Expected, Facts, Game, Step};

use super::facts;

pub struct Pig {
    pub goal: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scores {
    pub mine: u16,
    pub theirs: u16,
    pub turn: u16,
    pub is_rolling: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Roll,
    Hold,
    Face(u16),
}

impl Game for Pig {
    type State = Scores;
    type Move = Move;
    type Payoff = Expected;

    const FACTS: Facts<Self> = facts::FACTS;

    fn start(&self) -> Scores {
        Scores::default()
    }

    fn payoff(&self, scores: &Scores) -> Option<Expected> {
        (scores.mine + scores.turn >= self.goal).then_some(1.into())
    }

    fn is_chance(&self, scores: &Scores) -> bool {
        scores.is_rolling
    }

    fn moves(&self, scores: &Scores) -> impl IntoIterator<Item = Move> {
        use Move::{Face, Hold, Roll};
        let moves: &[Move] = match scores {
            Scores { is_rolling: true, .. } => {
                &[Face(1), Face(2), Face(3), Face(4), Face(5), Face(6)]
            }
            Scores { turn: 0, .. } => &[Roll],
            _ => &[Roll, Hold],
        };
        moves.iter().copied()
    }

    fn play(&self, &scores: &Scores, mv: &Move) -> Step<Self> {
        let pass = |score| Step::to(Scores { mine: scores.theirs, theirs: score, ..self.start() });
        match *mv {
            Move::Roll => Step::to(Scores { is_rolling: true, ..scores }).keeping_turn(true),
            Move::Hold => pass(scores.mine + scores.turn),
            Move::Face(1) => pass(scores.mine),
            Move::Face(face) => {
                Step::to(Scores { turn: scores.turn + face, is_rolling: false, ..scores })
                    .keeping_turn(true)
            }
        }
    }
}
