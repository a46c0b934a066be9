//! Rules that numba has compiled. States and moves are words, and any thread may call the rules without the GIL.
//!
//! `perfect_play/_callbacks.py` is the other side of the calls, and says what each returns.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hashbrown::HashMap;
use perfect_play::{Side, SmallVec, smallvec};
use pyo3::prelude::*;

use crate::errors;
use crate::numbers::{Number, OUTCOMES, Value};
use crate::packing::{Shape, conformed};
use crate::source::{Context, Played, Source};
use crate::watch::{Place, lock};

/// It reads a state and a move, and writes words and up to four numbers. Below 0, the rules have raised an exception.
type Callback = unsafe extern "C" fn(*const i64, *const i64, *mut i64, *mut i64) -> i64;

const INT: i64 = 4;
const FLOAT: i64 = 5;
const KEEPS_TURN: i64 = 8;
/// The most states that are kept to be compared with Python.
const SAMPLE: usize = 512;

/// From the attributes of `perfect_play._compiled.Callbacks`. Each number is the address of a `Callback`.
#[derive(FromPyObject)]
pub struct Addresses<'py> {
    payoff: usize,
    moves: usize,
    play: usize,
    canonical: Option<usize>,
    is_chance: Option<usize>,
    odds: Option<usize>,
    bounds: Option<usize>,
    is_first: Option<usize>,
    other_to_move: Option<usize>,
    independent_parts: Option<usize>,
    a_state: Bound<'py, PyAny>,
    a_move: Bound<'py, PyAny>,
    /// Raises the exception that the rules have at a state. It also keeps the callbacks alive.
    explain: Py<PyAny>,
}

pub struct Code {
    payoff: Callback,
    moves: Callback,
    play: Callback,
    canonical: Option<Callback>,
    is_chance: Option<Callback>,
    odds: Option<Callback>,
    bounds: Option<Callback>,
    is_first: Option<Callback>,
    other_to_move: Option<Callback>,
    independent_parts: Option<Callback>,
    /// Of a state, and of a move.
    shapes: [Shape; 2],
    words: [usize; 2],
    pub explain: Py<PyAny>,
    /// The states that have been met and whose hashes are at most `threshold`, and whether each has been handed out.
    sample: Mutex<HashMap<Vec<i64>, bool>>,
    threshold: AtomicU64,
}

fn split(context: &Context, object: &Bound<'_, PyAny>, model: &[u8]) -> Option<(Shape, Vec<i64>)> {
    let mut bytes = Vec::new();
    context.packer.pack(object, &mut bytes).then(|| Shape::split(&conformed(&bytes, model)))?
}

impl Code {
    pub fn new(context: &Context, given: Addresses<'_>) -> PyResult<Self> {
        // SAFETY: `_compiled.py` gives the addresses of functions with this signature, which `explain` keeps alive.
        let callback = |address: usize| unsafe { std::mem::transmute::<usize, Callback>(address) };
        let shape = |object: &Bound<'_, PyAny>| {
            let refusal = || {
                errors::Error::new_err(format!(
                    "{object:?} is too long or too deeply nested to be compiled"
                ))
            };
            split(context, object, &[]).map(|(shape, _)| shape).ok_or_else(refusal)
        };
        let shapes = [shape(&given.a_state)?, shape(&given.a_move)?];
        Ok(Self {
            payoff: callback(given.payoff),
            moves: callback(given.moves),
            play: callback(given.play),
            canonical: given.canonical.map(callback),
            is_chance: given.is_chance.map(callback),
            odds: given.odds.map(callback),
            bounds: given.bounds.map(callback),
            is_first: given.is_first.map(callback),
            other_to_move: given.other_to_move.map(callback),
            independent_parts: given.independent_parts.map(callback),
            words: shapes.each_ref().map(Shape::words),
            shapes,
            explain: given.explain,
            sample: Mutex::default(),
            threshold: u64::MAX.into(),
        })
    }

    pub fn is_narrow(&self) -> bool {
        self.words.iter().all(|&words| words <= 2)
    }
}

/// A state or a move.
pub trait Words: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    fn zeros(len: usize) -> Self;
    fn of(words: &[i64]) -> Self;
    fn get(&self) -> &[i64];
    fn get_mut(&mut self) -> &mut [i64];
}

/// Two words, which is enough for most bitboards. What is not used is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Narrow([i64; 2]);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wide(SmallVec<[i64; 4]>);

/// A slice would write its length too, which tells a search nothing.
macro_rules! hash_words {
    ($($words:ty),*) => {$(
        impl Hash for $words {
            #[inline(always)]
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.0.iter().for_each(|&word| hasher.write_u64(word as u64));
            }
        }
    )*};
}
hash_words!(Narrow, Wide);

impl Words for Narrow {
    #[inline(always)]
    fn zeros(_: usize) -> Self {
        Self([0; 2])
    }

    #[inline(always)]
    fn of(words: &[i64]) -> Self {
        Self([0, 1].map(|at| words.get(at).copied().unwrap_or(0)))
    }

    #[inline(always)]
    fn get(&self) -> &[i64] {
        &self.0
    }

    #[inline(always)]
    fn get_mut(&mut self) -> &mut [i64] {
        &mut self.0
    }
}

impl Words for Wide {
    #[inline]
    fn zeros(len: usize) -> Self {
        Self(smallvec![0; len])
    }

    #[inline]
    fn of(words: &[i64]) -> Self {
        Self(SmallVec::from_slice(words))
    }

    #[inline]
    fn get(&self) -> &[i64] {
        &self.0
    }

    #[inline]
    fn get_mut(&mut self) -> &mut [i64] {
        &mut self.0
    }
}

#[derive(Clone)]
pub struct Compiled<W> {
    context: Arc<Context>,
    pub code: Arc<Code>,
    words: PhantomData<fn() -> W>,
}

#[inline(always)]
fn value(tag: i64, word: i64) -> Option<Value> {
    match tag {
        0 => None,
        INT => Some(Value::Number(Number::Int(word))),
        FLOAT => Some(Value::Number(Number::Float(f64::from_bits(word as u64)))),
        _ => Some(Value::Outcome(OUTCOMES[(tag - 1) as usize % 3])),
    }
}

#[inline(always)]
fn hash(words: &[i64]) -> u64 {
    words.iter().fold(1_u64, |hash, &word| {
        (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

impl Compiled<Wide> {
    pub fn new(context: Arc<Context>, code: Code) -> Self {
        Self { context, code: Arc::new(code), words: PhantomData }
    }

    pub fn narrow(&self) -> Option<Compiled<Narrow>> {
        let (context, code) = (Arc::clone(&self.context), Arc::clone(&self.code));
        self.code.is_narrow().then_some(Compiled { context, code, words: PhantomData })
    }

    /// Some of the states that the engines have met since the last call.
    pub fn sample(&self) -> Vec<Wide> {
        let mut sample = lock(&self.code.sample);
        let fresh = sample
            .iter_mut()
            .filter_map(|(words, is_out)| (!std::mem::replace(is_out, true)).then_some(words));
        let mut states = Vec::from_iter(fresh.map(|words| Wide::of(&words[..self.code.words[0]])));
        states.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        states
    }
}

impl<W: Words> Compiled<W> {
    /// Gives what the callback returns, and its numbers. `out` must have room for what it writes.
    #[inline(always)]
    fn call(
        &self,
        callback: Callback,
        state: &W,
        mv: &[i64],
        out: *mut i64,
        room: usize,
    ) -> (i64, [i64; 4]) {
        let mut numbers = [room as i64, 0, 0, 0];
        // SAFETY: states and moves have the words that the callback was compiled for, and it writes no more than it has room for.
        let code =
            unsafe { callback(state.get().as_ptr(), mv.as_ptr(), out, numbers.as_mut_ptr()) };
        if code < 0 {
            self.explain(state.clone());
        }
        (code, numbers)
    }

    #[inline(always)]
    fn ask(&self, callback: Callback, state: &W, mv: &[i64]) -> (i64, [i64; 4]) {
        self.call(callback, state, mv, std::ptr::null_mut(), 0)
    }

    /// The moves or the states that a callback lists, each of so many words.
    #[inline(always)]
    fn list(
        &self,
        callback: Callback,
        state: &W,
        width: usize,
    ) -> impl Iterator<Item = W> + use<W> {
        let mut words = SmallVec::<[i64; 32]>::new();
        let count = loop {
            let room = words.capacity();
            let count = self.call(callback, state, &[], words.as_mut_ptr(), room).0 as usize;
            if count * width <= room {
                break count;
            }
            words.reserve(count * width);
        };
        // SAFETY: the callback has written all its items, since they fit.
        unsafe { words.set_len(count * width) };
        (0..count).map(move |place| {
            W::of(words.get(place * width..(place + 1) * width).unwrap_or_default())
        })
    }

    /// The state that a callback gives, if there is one.
    #[inline(always)]
    fn changed(&self, callback: Option<Callback>, state: &W) -> W {
        let mut changed = state.clone();
        if let Some(callback) = callback {
            self.call(callback, state, &[], changed.get_mut().as_mut_ptr(), 0);
        }
        changed
    }

    #[cold]
    #[inline(never)]
    fn explain(&self, state: W) -> ! {
        self.context.watch.attach(|py| self.code.explain.call1(py, (self.object(py, &state)?,)));
        unreachable!("`explain` always raises an exception")
    }

    #[cold]
    #[inline(never)]
    fn add_to_sample(&self, state: W) {
        let (mut sample, threshold) = (lock(&self.code.sample), &self.code.threshold);
        sample.entry_ref(state.get()).or_insert(false);
        if sample.len() > SAMPLE {
            let half = threshold.load(Relaxed) / 2;
            threshold.store(half, Relaxed);
            sample.retain(|words, _| hash(words) <= half);
        }
        drop(sample);
        // Within a command, nothing else would see Ctrl-C.
        self.context.watch.observe(None);
    }

    fn joined<'py>(
        &self,
        py: Python<'py>,
        shape: &Shape,
        words: &W,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut bytes = Vec::new();
        shape.join(words.get(), &mut bytes);
        self.context.packer.unpack(py, &mut &bytes[..])
    }

    fn of_shape(&self, split: Option<(Shape, Vec<i64>)>) -> Option<W> {
        split.filter(|(shape, _)| *shape == self.code.shapes[0]).map(|(_, words)| W::of(&words))
    }
}

impl<W: Words> Source for Compiled<W> {
    type State = W;
    type Move = W;

    const PLACE: Place = Place::Background;

    #[inline(always)]
    fn context(&self) -> &Arc<Context> {
        &self.context
    }

    #[inline(always)]
    fn payoff(&self, state: &W) -> Option<Value> {
        if hash(state.get()) <= self.code.threshold.load(Relaxed) {
            self.add_to_sample(state.clone());
        }
        let (tag, [word, ..]) = self.ask(self.code.payoff, state, &[]);
        value(tag, word)
    }

    #[inline(always)]
    fn moves(&self, state: &W) -> impl Iterator<Item = W> {
        self.list(self.code.moves, state, self.code.words[1])
    }

    #[inline(always)]
    fn play(&self, state: &W, mv: &W) -> Played<W> {
        let mut next = W::zeros(self.code.words[0]);
        let (code, [word, ..]) =
            self.call(self.code.play, state, mv.get(), next.get_mut().as_mut_ptr(), 0);
        let reward = match value(code & !KEEPS_TURN, word) {
            Some(Value::Number(reward)) if reward.float() != 0.0 => reward,
            _ => Number::ZERO,
        };
        Played { state: next, reward, keeps_turn: code & KEEPS_TURN != 0 }
    }

    #[inline(always)]
    fn is_chance(&self, state: &W) -> bool {
        self.code.is_chance.is_some_and(|is_chance| self.ask(is_chance, state, &[]).0 == 1)
    }

    #[inline]
    fn odds(&self, state: &W, mv: &W) -> f64 {
        let Some((tag, [word, ..])) = self.code.odds.map(|odds| self.ask(odds, state, mv.get()))
        else {
            return 1.0;
        };
        let Some(Value::Number(odds)) = value(tag, word) else { self.explain(state.clone()) };
        odds.exact_float("as the weight of a roll")
            .unwrap_or_else(|error| self.context.watch.fail(error))
    }

    #[inline(always)]
    fn canonical(&self, state: &W) -> W {
        self.changed(self.code.canonical, state)
    }

    #[inline(always)]
    fn pass(&self, state: &W) -> W {
        self.changed(self.code.other_to_move, state)
    }

    #[inline]
    fn parts(&self, state: &W) -> impl IntoIterator<Item = W> {
        let parts =
            self.code.independent_parts.map(|parts| self.list(parts, state, self.code.words[0]));
        parts.into_iter().flatten()
    }

    #[inline(always)]
    fn bounds(&self, state: &W) -> [Option<Value>; 2] {
        let numbers = self.code.bounds.map_or([0; 4], |bounds| self.ask(bounds, state, &[]).1);
        [value(numbers[0], numbers[1]), value(numbers[2], numbers[3])]
    }

    fn side(&self, state: &W) -> Side {
        let is_first =
            self.code.is_first.is_none_or(|is_first| self.ask(is_first, state, &[]).0 == 1);
        if is_first { Side::First } else { Side::Second }
    }

    fn state_of(&self, object: &Bound<'_, PyAny>) -> PyResult<W> {
        self.of_shape(split(&self.context, object, &self.context.start)).ok_or_else(|| {
            let message = format!("the rules were compiled for states of the same form as the start, with integers of 64 bits, and {object:?} is none");
            errors::at_state("UnreachableError", message, object)
        })
    }

    fn object<'py>(&self, py: Python<'py>, state: &W) -> PyResult<Bound<'py, PyAny>> {
        self.joined(py, &self.code.shapes[0], state)
    }

    fn move_object<'py>(&self, py: Python<'py>, _: &W, mv: &W) -> PyResult<Bound<'py, PyAny>> {
        self.joined(py, &self.code.shapes[1], mv)
    }

    fn pack(&self, state: &W, bytes: &mut Vec<u8>) -> bool {
        self.code.shapes[0].join(state.get(), bytes);
        true
    }

    fn unpack(&self, bytes: &[u8]) -> W {
        let foreign = || {
            self.context
                .watch
                .fail(errors::Error::new_err("a stored state has another form than the start"))
        };
        self.of_shape(Shape::split(bytes)).unwrap_or_else(foreign)
    }
}
