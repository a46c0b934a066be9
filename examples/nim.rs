//! Nim: take any number of counters from one heap. Whoever takes the last counter wins.
//!
//! * Recurrence: a position is won if some move leaves a lost one.
//! * Base case: with every heap empty, the player to move has lost.
//! * Order: depth first, each position once.
//! * Cost: memory for the product of the heap sizes, each plus one; time for that many positions
//!   times the number of counters.

use perfect_play::cli::{App, Program};
use perfect_play::{Described, Facts, Game, Outcome, Step};

struct Nim([u8; 3]);

impl Game for Nim {
    type State = [u8; 3];
    type Move = (usize, u8);
    type Payoff = Outcome;

    // Optional. `plain` derives a notation and an encoding, and `identified` lets the table be saved.
    const FACTS: Facts<Self> =
        Facts::new().plain().described().identified(|nim: &Self, f| write!(f, "Nim {:?}", nim.0));

    fn start(&self) -> [u8; 3] {
        self.0
    }
    fn payoff(&self, heaps: &[u8; 3]) -> Option<Outcome> {
        (*heaps == [0; 3]).then_some(Outcome::Loss)
    }
    fn moves(&self, heaps: &[u8; 3]) -> impl IntoIterator<Item = (usize, u8)> {
        (0..3).flat_map(|heap| (1..=heaps[heap]).map(move |take| (heap, take)))
    }
    fn play(&self, &(mut heaps): &[u8; 3], &(heap, take): &(usize, u8)) -> Step<Self> {
        heaps[heap] -= take;
        Step::to(heaps)
    }
}

impl Described for Nim {
    fn move_description(&self, _: &[u8; 3], &(heap, take): &(usize, u8)) -> Option<String> {
        Some(format!("take {take} from heap {}", heap + 1))
    }
}

fn main() -> std::process::ExitCode {
    App::new("Nim with three heaps.")
        .option("heaps", "3,4,5", "The three heaps")
        .flag("misere", "Whoever takes the last counter loses")
        .run(|options| {
            let heaps = options
                .numbers("heaps", 0..=255)?
                .try_into()
                .map_err(|_| "--heaps takes three numbers")?;
            Ok(Program::new(Nim(heaps)).misere(options.flag("misere")?))
        })
}
