//! Nim: take any number of counters from one heap. Whoever takes the last counter wins.
//!
//! * Recurrence: a position is won if some move leaves a lost one.
//! * Base case: with every heap empty, the player to move has lost.
//! * Order: depth first, each position once.
//! * Cost: memory for the product of the heap sizes, each plus one; time for that many positions
//!   times the number of counters.

use perfect_play::cli::{App, Program};
use perfect_play::{Described, Disc, Facts, Game, History, Outcome, Picture, Step, Tile};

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
        Some(format!("take {take} from heap {heap}"))
    }
    /// A row for each heap, with up to 8 of its counters. A click takes one, and those to its right.
    fn picture_after(&self, history: &History<'_, Self>) -> Option<Picture<(usize, u8)>> {
        let heaps = history.state;
        let widest = usize::from(*heaps.iter().chain(&self.0).max()?);
        let shown = heaps.map(|size| usize::from(size.min(8)));
        let tile =
            |heap: usize, at| Tile::default().disc((at < shown[heap]).then_some(Disc::Shared));
        let click = |(heap, take): (usize, u8)| {
            Some(((heap, take), [heap, shown[heap].checked_sub(take.into())?]))
        };
        let picture = Picture::new(3, widest.clamp(1, 8), tile)
            .clicks(self.moves(heaps).into_iter().filter_map(click))
            .row_labels((0..3).map(|heap| format!("heap {heap}: {}", heaps[heap])));
        Some(picture.part_of([3, usize::from(*heaps.iter().max()?)], [0, 0]))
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
