//! How soon a game falls into parts, which decides whether forms are worth their cost.

use fastrand::Rng;

use crate::engine::{AnyJob, Need};
use crate::game::{AnyRules, AnyState};

const GAMES: usize = 31;
/// Of each random game, only so many moves are played, each among so many.
const LONGEST: usize = 200;
const WIDEST: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splitting {
    /// Some position has several parts.
    Already,
    /// Most random games split in their first half.
    Early,
    /// They do not, or the question has no use for parts.
    Late,
}

impl Splitting {
    pub fn of(job: &AnyJob) -> Self {
        let (rules, facts, mut random) = (job.rules(), job.rules().info.facts, Rng::with_seed(1));
        if !(facts.partizan && facts.parts && job.outcome_only && job.need < Need::Table) {
            return Self::Late;
        } else if job.positions.iter().any(|state| rules.parts(state).len() > 1) {
            return Self::Already;
        }
        let games = (0..GAMES).take_while(|_| job.monitor.poll().is_ok());
        let early = games.filter(|_| splits_early(rules, job.positions[0].clone(), &mut random));
        if 2 * early.count() > GAMES { Self::Early } else { Self::Late }
    }
}

fn splits_early(rules: AnyRules<'_>, mut state: AnyState, random: &mut Rng) -> bool {
    let (mut length, mut split) = (0, None);
    while length < LONGEST {
        let Some(mv) = random.choice(Vec::from_iter(rules.legal_moves(&state).take(WIDEST))) else {
            break;
        };
        (state, length) = (rules.play(&state, &mv).state, length + 1);
        split = split.or_else(|| (rules.parts(&state).len() > 1).then_some(length));
    }
    split.is_some_and(|split| 2 * split < length)
}
