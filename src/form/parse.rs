//! Reading CGSuite's notation.

use std::str::FromStr;

use super::canonical::CanonicalForm;
use super::dyadic::Dyadic;
use super::store::{Form, Forms, NumberUpStar, Options, Shape};
use crate::error::Error;

/// Comparing a nimber with another form lists its options.
const MAX_NIMBER: u32 = 1 << 20;

/// What stands before a term.
#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Minus,
    PlusMinus,
    Tiny,
}

/// What has been read within one pair of brackets.
struct Group {
    closing: Option<u8>,
    /// The options before each run of bars that is still open, and the length of that run.
    lefts: Vec<(Options, usize)>,
    options: Options,
    /// The terms so far of the next option.
    sum: Option<Form>,
    prefixes: Vec<Prefix>,
}

impl Group {
    fn new(closing: Option<u8>) -> Self {
        Self {
            closing,
            lefts: Vec::new(),
            options: Options::new(),
            sum: None,
            prefixes: Vec::new(),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    forms: Forms,
    group: Group,
    outer: Vec<Group>,
    /// Whether a term must come next, and whether one may.
    needs_term: bool,
    takes_term: bool,
}

/// Besides what is printed, it reads `+` and `-` between games, runs of bars as in `{3|2||1}`, `Tiny(G)` and `Miny(G)`.
impl FromStr for CanonicalForm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (forms, group, outer) = (Forms::bounded(), Group::new(None), Vec::new());
        let mut parser =
            Parser { text, rest: text, forms, group, outer, needs_term: true, takes_term: true };
        while !parser.rest.trim_start().is_empty() {
            parser.rest = parser.rest.trim_start();
            parser.read_token()?;
        }
        match parser.group.sum {
            Some(form) if parser.outer.is_empty() && !parser.needs_term => {
                Ok(parser.forms.export(form))
            }
            _ => Err(parser.refusal("it ends too soon")),
        }
    }
}

impl Parser<'_> {
    fn refusal(&self, why: &str) -> Error {
        let place = self.text.chars().count() - self.rest.chars().count() + 1;
        Error::Invalid { problem: format!("the game cannot be read at character {place}: {why}") }
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_run(&mut self, token: &str) -> usize {
        std::iter::from_fn(|| self.take(token).then_some(())).count()
    }

    fn read_token(&mut self) -> Result<(), Error> {
        use Prefix::*;
        let signs = [("+-", &[PlusMinus][..]), ("±", &[PlusMinus]), ("-", &[Minus]), ("+", &[])];
        let names = [("Tiny", &[Tiny][..]), ("Miny", &[Minus, Tiny])];
        let is_number = self.takes_term
            && self
                .rest
                .strip_prefix('-')
                .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        let known = signs.iter().chain(&names[..2 * usize::from(self.takes_term)]);
        if let Some((_, prefixes)) =
            known.filter(|_| !is_number).find(|(token, _)| self.take(token))
        {
            self.group.prefixes.extend(*prefixes);
            (self.needs_term, self.takes_term) = (true, true);
            return Ok(());
        }
        match self.rest.as_bytes()[0] {
            opening @ (b'{' | b'(') if self.takes_term => {
                let inner = Group::new(Some(if opening == b'{' { b'}' } else { b')' }));
                self.outer.push(std::mem::replace(&mut self.group, inner));
                (self.rest, self.needs_term) = (&self.rest[1..], opening == b'(');
                Ok(())
            }
            mark @ (b',' | b'|' | b'}' | b')') if !self.needs_term => self.end_option(mark),
            _ if self.takes_term => {
                let term = self.read_simple()?;
                self.add_term(Options::from_slice(&[term]))
            }
            _ => Err(self.refusal("a sign, a comma, a bar or a closing bracket must come here")),
        }
    }

    fn end_option(&mut self, mark: u8) -> Result<(), Error> {
        let closing = self.group.closing;
        let is_allowed = match mark {
            b',' => closing.is_some() && self.group.sum.is_some(),
            b'|' => closing == Some(b'}'),
            _ => closing == Some(mark) && (mark == b')' || !self.group.lefts.is_empty()),
        };
        if !is_allowed {
            return Err(self.refusal(&format!("'{}' cannot come here", char::from(mark))));
        }
        self.group.options.extend(self.group.sum.take());
        (self.needs_term, self.takes_term) = (mark == b',', true);
        if mark == b'|' {
            let bars = self.take_run("|");
            self.close_bars(bars)?;
            self.group.lefts.push((std::mem::take(&mut self.group.options), bars));
            return Ok(());
        }
        self.rest = &self.rest[1..];
        if mark == b',' {
            return Ok(());
        }
        self.close_bars(usize::MAX)?;
        let outer = self.outer.pop().unwrap_or_else(|| Group::new(None));
        let inner = std::mem::replace(&mut self.group, outer);
        self.add_term(inner.options)
    }

    /// A shorter run of bars binds more tightly.
    fn close_bars(&mut self, bars: usize) -> Result<(), Error> {
        while let Some((left, own)) = self.group.lefts.pop_if(|(_, own)| *own <= bars) {
            if own == bars {
                return Err(self.refusal("two runs of bars are equally long, so it is ambiguous"));
            }
            let form = self.forms.simplify([left, std::mem::take(&mut self.group.options)])?;
            self.group.options.push(form);
        }
        Ok(())
    }

    /// Only `+-` takes a list of several.
    fn add_term(&mut self, mut list: Options) -> Result<(), Error> {
        if list.len() > 1 && self.group.prefixes.last() != Some(&Prefix::PlusMinus) {
            return Err(self.refusal("a list in round brackets must follow '+-'"));
        }
        while let Some(prefix) = self.group.prefixes.pop() {
            let negatives = list.iter().map(|&form| self.forms.negative(form)).collect::<Options>();
            let zero = || Options::from_slice(&[Form::ZERO]);
            let term = match prefix {
                Prefix::Minus => negatives[0],
                Prefix::PlusMinus => self.forms.simplify([list, negatives])?,
                Prefix::Tiny => {
                    let threat = self.forms.simplify([zero(), negatives])?;
                    self.forms.simplify([zero(), Options::from_slice(&[threat])])?
                }
            };
            list = Options::from_slice(&[term]);
        }
        self.group.sum = Some(self.forms.add(self.group.sum.unwrap_or(Form::ZERO), list[0])?);
        (self.needs_term, self.takes_term) = (false, false);
        Ok(())
    }

    fn read_count<T: FromStr>(&mut self) -> Result<Option<T>, Error> {
        let (digits, rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        let count = (!digits.is_empty())
            .then(|| digits.parse().map_err(|_| self.refusal("the number is too large")));
        self.rest = rest;
        count.transpose()
    }

    /// Such as `-1/2`, `^*` or `3v4*2`.
    fn read_simple(&mut self) -> Result<Form, Error> {
        let (before, sign) = (self.rest.len(), if self.take("-") { -1 } else { 1 });
        let numerator = self.read_count::<i128>()?;
        let denominator =
            if numerator.is_some() && self.take("/") { self.read_count()? } else { Some(1) };
        let number =
            denominator.and_then(|below| Dyadic::new(sign * numerator.unwrap_or(0), below));
        let number = number.ok_or_else(|| {
            self.refusal(
                "a number must be below 2^62, with a power of two up to that as its denominator",
            )
        })?;
        let arrow = [("^", 1), ("↑", 1), ("v", -1), ("↓", -1)]
            .into_iter()
            .find(|(arrow, _)| self.take(arrow));
        let ups = match arrow.map(|(arrow, sign)| (sign, self.take_run(arrow))) {
            None => 0,
            Some((sign, 0)) => sign * self.read_count::<i32>()?.unwrap_or(1),
            Some((sign, more)) => {
                sign * i32::try_from(more + 1)
                    .map_err(|_| self.refusal("there are too many arrows"))?
            }
        };
        let star = if self.take("*") { self.read_count()?.unwrap_or(1) } else { 0 };
        if self.rest.len() == before {
            return Err(self.refusal("a number, '^', 'v', '*' or a bracket must come here"));
        } else if star >= MAX_NIMBER {
            return Err(self.refusal(&format!("a nimber must be below *{MAX_NIMBER}")));
        }
        self.forms.intern(Shape::Simple(NumberUpStar { number, ups, star }))
    }
}
