//! Racing the library against a baseline, in one run.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use perfect_play::{Game, Players, Step};

/// The time and the peak of heap memory that some work took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: usize,
}

/// Runs the benchmarks that the arguments name, or else all but the `long` ones.
pub fn run(benchmarks: &[(&str, fn())], long: &[(&str, fn())]) {
    let names: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let long = if names.is_empty() { &[] } else { long };
    let is_selected = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    benchmarks.iter().chain(long).filter(|(name, _)| is_selected(name)).for_each(|(_, run)| run());
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let before = LIVE.load(Relaxed);
    PEAK.store(before, Relaxed);
    let started = Instant::now();
    let answer = std::hint::black_box(work());
    (answer, Cost { seconds: started.elapsed().as_secs_f64(), bytes: PEAK.load(Relaxed) - before })
}

/// Runs the contestants in turn, `rounds` times over, and gives each one's quickest run.
/// All must give the same answer.
pub fn race<T: PartialEq + Debug, const N: usize>(
    rounds: usize,
    contestants: [&dyn Fn() -> T; N],
) -> (T, [Cost; N]) {
    let mut best = [Cost { seconds: f64::INFINITY, bytes: 0 }; N];
    let mut agreed = None;
    for _ in 0..rounds {
        for (contestant, best) in contestants.iter().zip(&mut best) {
            let (answer, cost) = measure(contestant);
            if cost.seconds < best.seconds {
                *best = cost;
            }
            match &agreed {
                Some(agreed) => assert_eq!(&answer, agreed),
                None => agreed = Some(answer),
            }
        }
    }
    (agreed.expect("at least one run"), best)
}

pub fn report(work: &str, ours: Cost, baseline: Cost) {
    let ratio = ours.seconds / baseline.seconds;
    let megabytes = |cost: Cost| cost.bytes as f64 / 1e6;
    println!(
        "{work:<46} {:>8.3} s {:>8.1} MB   baseline {:>8.3} s {:>8.1} MB   {ratio:.3}x its time",
        ours.seconds,
        megabytes(ours),
        baseline.seconds,
        megabytes(baseline),
    );
}

pub fn alone(work: &str, states: u64, cost: Cost) {
    let (megabytes, each) = (cost.bytes as f64 / 1e6, cost.bytes as f64 / states as f64);
    println!(
        "{work:<46} {:>8.3} s {megabytes:>8.1} MB   {states} states, {each:.1} bytes each",
        cost.seconds
    );
}

/// The same game, with no facts stated.
pub struct Bare<G>(pub G);

impl<G: Game> Game for Bare<G> {
    type State = G::State;
    type Move = G::Move;
    type Payoff = G::Payoff;

    fn start(&self) -> G::State {
        self.0.start()
    }

    fn payoff(&self, state: &G::State) -> Option<G::Payoff> {
        self.0.payoff(state)
    }

    fn moves(&self, state: &G::State) -> impl IntoIterator<Item = G::Move> {
        self.0.moves(state)
    }

    fn play(&self, state: &G::State, mv: &G::Move) -> Step<Self> {
        let step = self.0.play(state, mv);
        Step::to(step.state).scoring(step.reward).keeping_turn(step.keeps_turn)
    }

    fn players(&self) -> Players {
        self.0.players()
    }

    fn is_chance(&self, state: &G::State) -> bool {
        self.0.is_chance(state)
    }

    fn odds(&self, state: &G::State, mv: &G::Move) -> f64 {
        self.0.odds(state, mv)
    }
}

/// One step of the usual memoized recursion.
pub fn memoized<S: Eq + Hash + Copy, V: Copy>(
    memo: &mut std::collections::HashMap<S, V>,
    state: S,
    solve: impl FnOnce(&mut std::collections::HashMap<S, V>) -> V,
) -> V {
    if let Some(&value) = memo.get(&state) {
        return value;
    }
    let value = solve(memo);
    memo.insert(state, value);
    value
}

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(freed: usize, taken: usize) {
    let change = taken.wrapping_sub(freed);
    PEAK.fetch_max(LIVE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: as the caller promises.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: as the caller promises.
        unsafe { System.realloc(block, layout, size) }
    }
}
