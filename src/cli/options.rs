//! The values of a game's own options.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use clap::{Arg, ArgMatches};

use super::arguments::{Arguments, Command};
use super::failure::{self, InputError};
use super::input;
use super::values::choose;
use crate::runtime::lock;

/// The values of the options that an [`App`](super::App) declared.
///
/// Every error names the option and its value, so it can be passed on with `?`.
#[derive(Clone, Debug)]
pub struct Options {
    values: BTreeMap<String, Option<String>>,
    input: Option<PathBuf>,
    /// Standard input can be read only once, and a sweep makes many games of it.
    kept_input: Option<Arc<OnceLock<Result<String, String>>>>,
    position: Option<String>,
    /// Whether [`position`](Self::position) has been called.
    depends_on_position: Arc<AtomicBool>,
    warnings: Arc<Mutex<HashSet<String>>>,
    is_checking: bool,
}

impl Options {
    pub(super) fn new(declared: &[Arg], matches: &ArgMatches, arguments: &Arguments) -> Self {
        let value = |option: &Arg| {
            let (id, name) = (option.get_id().as_str(), option.get_long().unwrap_or_default());
            let raw = matches.get_raw(id).and_then(|mut values| values.next_back());
            (name.to_owned(), raw.map(|raw| raw.to_string_lossy().into_owned()))
        };
        Self {
            values: declared.iter().map(value).collect(),
            input: arguments.input.clone(),
            kept_input: matches!(arguments.command, Command::Sweep { .. }).then(Arc::default),
            position: arguments.position.clone(),
            depends_on_position: Arc::default(),
            warnings: Arc::default(),
            is_checking: matches!(arguments.command, Command::Check { .. }),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// The same options, with some values changed.
    pub(super) fn with(&self, values: impl Iterator<Item = (String, String)>) -> Self {
        let mut changed = self.clone();
        changed.values.extend(values.map(|(name, value)| (name, Some(value))));
        changed
    }

    /// The same options, for one line of `--positions`.
    pub(super) fn at(&self, position: &str) -> Self {
        Self { position: Some(position.into()), ..self.clone() }
    }

    /// Unlike [`position`](Self::position), this does not count as depending on it.
    pub(super) fn typed_position(&self) -> Option<&str> {
        self.position.as_deref()
    }

    pub(super) fn depends_on_position(&self) -> bool {
        self.depends_on_position.load(Relaxed)
    }

    /// The value of an [option](super::App::option).
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, InputError> {
        self.get_with(name, str::parse)
    }

    /// The value of an option that is a whole number within `range`.
    pub fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<T, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.get_with(name, |text| within(text, &range))
    }

    /// The value of an option, read by `parse`.
    pub fn get_with<T, E: Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, InputError> {
        let text = self.text(name)?.ok_or_else(|| format!("--{name} is required"))?;
        parse(text.replace('\u{2212}', "-").trim())
            .map_err(|problem| format!("invalid value '{text}' for --{name}: {problem}").into())
    }

    /// Whether an [optional](super::App::optional) option was given.
    pub fn has(&self, name: &str) -> Result<bool, InputError> {
        Ok(self.text(name)?.is_some())
    }

    /// One or more [numbers](Self::number), separated by commas or spaces.
    pub fn numbers<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Vec<T>, InputError>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.get_with(name, |text| split(text, |item| within(item, &range)))
    }

    /// The value that goes with the option's word, in any letter case.
    pub fn choice<T: Clone>(&self, name: &str, choices: &[(&str, T)]) -> Result<T, InputError> {
        self.get_with(name, |word| choose(word, choices))
    }

    /// One or more [choices](Self::choice), separated by commas or spaces.
    pub fn choices<T: Clone>(
        &self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Vec<T>, InputError> {
        self.get_with(name, |text| split(text, |word| choose(word, choices)))
    }

    /// Whether a [flag](super::App::flag) was given.
    pub fn flag(&self, name: &str) -> Result<bool, InputError> {
        let words = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
            ("1", true),
            ("0", false),
        ];
        self.choice(name, &words)
    }

    /// The text of the [input](super::App::input) file, or of standard input, with `\n` for every
    /// kind of line ending. It may be UTF-8, or UTF-16 with a byte order mark, and up to 2 GB.
    pub fn input(&self) -> Result<String, InputError> {
        let read = || input::read_text(self.input.as_deref());
        Ok(self.kept_input.as_ref().map_or_else(read, |kept| kept.get_or_init(read).clone())?)
    }

    /// The text of the position that is asked about, for a game whose parameters follow from it, as a
    /// chess ending does. `None` for the start.
    ///
    /// With `--positions`, a game that calls this is made again for each line that the games made so far
    /// refuse.
    pub fn position(&self) -> Option<&str> {
        self.depends_on_position.store(true, Relaxed);
        self.position.as_deref()
    }

    /// Prints a warning about the input on standard error, once however often the game is made.
    pub fn warn(&self, warning: impl Display) {
        if lock(&self.warnings).insert(warning.to_string()) {
            failure::say(format_args!("warning: {warning}"));
        }
    }

    /// Whether the command is `check`. A reader can then pass on the faults that `check` itself reports.
    pub fn is_checking(&self) -> bool {
        self.is_checking
    }

    fn text(&self, name: &str) -> Result<Option<&str>, InputError> {
        let value =
            self.values.get(name).ok_or_else(|| format!("the program declares no --{name}"))?;
        Ok(value.as_deref())
    }
}

fn split<T, E: Display>(
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, String> {
    let items = text.split([',', ';', ' ']).filter(|item| !item.is_empty());
    let list: Vec<T> = items.map(parse).collect::<Result<_, _>>().map_err(|why| why.to_string())?;
    if list.is_empty() { Err("the list is empty".into()) } else { Ok(list) }
}

fn within<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: &RangeInclusive<T>,
) -> Result<T, String> {
    let number = text.replace('_', "").parse().ok().filter(|number| range.contains(number));
    number
        .ok_or_else(|| format!("it takes whole numbers from {} to {}", range.start(), range.end()))
}
