//! States as a file holds them: packed if they are plain data, and otherwise by name. Neither is ever run as code.

use std::sync::Mutex;

use hashbrown::HashMap;
use pyo3::intern;
use pyo3::prelude::*;

use crate::format::require_storable;
use crate::packing::{OTHER, conformed};
use crate::source::Source;
use crate::watch::lock;

pub struct Codes<R: Source> {
    /// Tells the game's rules and input from any other's.
    pub fingerprint: String,
    /// Whether a state's name is its place in a list that is pickled beside the table.
    is_listed: bool,
    /// Python is slow to write and read names, and an engine asks again and again.
    codes: Mutex<HashMap<R::State, Box<[u8]>>>,
    states: Mutex<HashMap<Box<[u8]>, R::State>>,
}

impl<R: Source> Codes<R> {
    pub fn new(fingerprint: String, is_listed: bool) -> Self {
        Self { fingerprint, is_listed, codes: Mutex::default(), states: Mutex::default() }
    }

    /// No code is the beginning of another, so they can be padded with zeros.
    pub fn code(&self, source: &R, state: &R::State) -> Vec<u8> {
        let (mut code, context) = (Vec::with_capacity(64), source.context());
        if source.pack(state, &mut code) {
            return conformed(&code, &context.start);
        }
        let known = lock(&self.codes).get(state).cloned();
        known.map(Vec::from).unwrap_or_else(|| {
            context.watch.attach(|py| {
                let arguments = (source.object(py, state)?, self.is_listed);
                let stored =
                    context.notation.bind(py).call_method1(intern!(py, "stored"), arguments)?;
                // An equal state may be plain data, as where this one holds NumPy's integers.
                let (plain, name): (Bound<'_, PyAny>, String) = stored.extract()?;
                code.clear();
                if context.packer.pack(&plain, &mut code) {
                    code = conformed(&code, &context.start);
                } else {
                    require_storable(name.len() + 3)?;
                    code = [&[OTHER][..], &(name.len() as u16).to_le_bytes(), name.as_bytes()]
                        .concat();
                }
                Ok(())
            });
            self.remember(state, &code);
            code
        })
    }

    pub fn state(&self, source: &R, code: &[u8]) -> R::State {
        let [OTHER, low, high, ref rest @ ..] = *code else { return source.unpack(code) };
        let (name, context) =
            (&rest[..rest.len().min(u16::from_le_bytes([low, high]).into())], source.context());
        let code = &code[..3 + name.len()];
        let known = lock(&self.states).get(code).cloned();
        known.unwrap_or_else(|| {
            let state = context.watch.attach(|py| {
                let arguments = (String::from_utf8_lossy(name), self.is_listed);
                source.state_of(
                    &context
                        .notation
                        .bind(py)
                        .call_method1(intern!(py, "stored_state"), arguments)?,
                )
            });
            self.remember(&state, code);
            state
        })
    }

    fn remember(&self, state: &R::State, code: &[u8]) {
        lock(&self.codes).insert(state.clone(), code.into());
        lock(&self.states).insert(code.into(), state.clone());
    }
}
