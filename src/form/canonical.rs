//! A canonical form that stands by itself.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use hashbrown::HashMap;

use super::dyadic::Dyadic;
use super::store::{Form, Forms, LEFT, NumberUpStar, Options, RIGHT, STEPS_OF_NEW_FORM, Shape};
use crate::error::Error;
use crate::runtime::{Limits, Monitor};

/// Some seconds' work, and some hundred megabytes.
const MAX_STEPS: u64 = 64_000_000;

/// The value of a partizan game: the simplest game that behaves like it in every sum.
///
/// It prints and parses in CGSuite's notation. Two forms are equal just where their games are, and
/// [`partial_cmp`](PartialOrd::partial_cmp) gives `None` where they are confused.
///
/// ```
/// use perfect_play::CanonicalForm;
///
/// let [up, star, switch] = ["^", "*", "{2|-1/2}"].map(|text| text.parse::<CanonicalForm>().unwrap());
/// assert_eq!((&up + &star).to_string(), "^*");
/// assert!(up > CanonicalForm::default() && up.partial_cmp(&star).is_none());
/// assert_eq!(switch.thermograph()?.temperature.to_string(), "5/4");
/// # Ok::<(), perfect_play::Error>(())
/// ```
///
/// # Panics
///
/// The operators panic where [`checked_add`](Self::checked_add) and [`checked_cmp`](Self::checked_cmp) fail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CanonicalForm {
    /// The form is last. Options are places in this list, which has the same order however the form was made.
    pub(super) shapes: Arc<[Shape]>,
}

/// Who wins a partizan game. It prints as `L`, `R`, `N` or `P`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutcomeClass {
    /// Left, whoever begins.
    Left,
    /// Right, whoever begins.
    Right,
    /// Whoever begins.
    Next,
    /// Whoever does not begin.
    Previous,
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["L", "R", "N", "P"][*self as usize])
    }
}

impl Forms {
    /// For work that has no request, and so no limit on its time.
    pub(super) fn bounded() -> Self {
        let mut forms = Self::new(Arc::new(Monitor::new(Limits::default())));
        forms.max_steps = MAX_STEPS;
        forms
    }

    pub(super) fn import(&mut self, value: &CanonicalForm) -> Result<Form, Error> {
        let mut forms = Vec::with_capacity(value.shapes.len());
        self.max_steps += (1 + STEPS_OF_NEW_FORM as u64) * value.shapes.len() as u64;
        for shape in &*value.shapes {
            forms.push(self.intern(renumbered(shape, |option| forms[option.0 as usize]))?);
        }
        Ok(forms[forms.len() - 1])
    }

    pub fn export(&self, form: Form) -> CanonicalForm {
        CanonicalForm::of(form, |form| &self.node(form).shape, |shape| shape)
    }
}

fn options_of(shape: &Shape) -> impl Iterator<Item = Form> {
    let options = if let Shape::General(options) = shape { &options[..] } else { &[] };
    options.iter().flatten().copied()
}

fn renumbered(shape: &Shape, number: impl Fn(Form) -> Form) -> Shape {
    let Shape::General(options) = shape else { return shape.clone() };
    Shape::General(options.each_ref().map(|side| {
        let mut side = Options::from_iter(side.iter().map(|&option| number(option)));
        side.sort_unstable();
        side
    }))
}

impl CanonicalForm {
    /// Lists all that the root is made of: by height, and then by shape. An option's number must be below its form's.
    fn of<'a>(root: Form, shape: impl Fn(Form) -> &'a Shape, change: fn(Shape) -> Shape) -> Self {
        let (mut found, mut heights) = (vec![root], HashMap::<Form, u32>::from([(root, 0)]));
        for next in 0.. {
            let Some(&form) = found.get(next) else { break };
            found.extend(options_of(shape(form)).filter(|&it| heights.insert(it, 0).is_none()));
        }
        found.sort_unstable();
        for &form in &found {
            let height = options_of(shape(form)).map(|option| heights[&option] + 1).max();
            heights.insert(form, height.unwrap_or(0));
        }
        found.sort_by_key(|form| heights[form]);
        let (mut shapes, mut places) = (Vec::new(), HashMap::<Form, Form>::new());
        for level in found.chunk_by(|a, b| heights[a] == heights[b]) {
            let own = |&form| (change(renumbered(shape(form), |option| places[&option])), form);
            let mut level = Vec::from_iter(level.iter().map(own));
            level.sort_unstable();
            for (shape, form) in level {
                places.insert(form, Form(shapes.len() as u32));
                shapes.push(shape);
            }
        }
        Self { shapes: shapes.into() }
    }

    pub(super) fn root(&self) -> Form {
        Form(self.shapes.len() as u32 - 1)
    }

    pub(super) fn shape(&self, form: Form) -> &Shape {
        &self.shapes[form.0 as usize]
    }

    /// The canonical form of the game in which Left and Right have these options.
    ///
    /// # Errors
    ///
    /// As for [`checked_add`](Self::checked_add).
    pub fn from_options(left: &[Self], right: &[Self]) -> Result<Self, Error> {
        let mut forms = Forms::bounded();
        let [left, right] = [left, right]
            .map(|side| side.iter().map(|it| forms.import(it)).collect::<Result<_, _>>());
        forms.simplify([left?, right?]).map(|form| forms.export(form))
    }

    /// Left's options, and Right's.
    pub fn options(&self) -> [Vec<Self>; 2] {
        match self.shape(self.root()) {
            Shape::General(options) => options.each_ref().map(|side| {
                side.iter()
                    .map(|&it| Self::of(it, |form| self.shape(form), |shape| shape))
                    .collect()
            }),
            Shape::Simple(simple) => [LEFT, RIGHT].map(|side| {
                simple.options(side).map(|it| Self { shapes: [Shape::Simple(it)].into() }).collect()
            }),
        }
    }

    /// The number that it equals, if it is one.
    pub fn number(&self) -> Option<Dyadic> {
        match self.shape(self.root()) {
            Shape::Simple(simple) if simple.is_number() => Some(simple.number),
            _ => None,
        }
    }

    /// Who wins it.
    pub fn outcome(&self) -> OutcomeClass {
        match self.fold(NumberUpStar::wins, |mut wins, side| {
            Iterator::any(&mut wins, |wins| !wins[1 - side])
        }) {
            [true, false] => OutcomeClass::Left,
            [false, true] => OutcomeClass::Right,
            [true, true] => OutcomeClass::Next,
            [false, false] => OutcomeClass::Previous,
        }
    }

    /// The first number that best play reaches if Left begins, and if Right does.
    pub fn stops(&self) -> [Dyadic; 2] {
        self.fold(
            |simple| [simple.number; 2],
            |stops, side| {
                let stops = stops.map(|stops| stops[1 - side]);
                if side == LEFT { stops.max() } else { stops.min() }.unwrap_or_default()
            },
        )
    }

    /// Finds something for each side, from what has been found of that side's options.
    fn fold<T: Copy>(
        &self,
        of_simple: fn(NumberUpStar) -> [T; 2],
        of_options: fn(&mut dyn Iterator<Item = [T; 2]>, usize) -> T,
    ) -> [T; 2] {
        let mut found = Vec::<[T; 2]>::with_capacity(self.shapes.len());
        for shape in &*self.shapes {
            found.push(match shape {
                &Shape::Simple(simple) => of_simple(simple),
                Shape::General(options) => [LEFT, RIGHT].map(|side| {
                    of_options(&mut options[side].iter().map(|it| found[it.0 as usize]), side)
                }),
            });
        }
        found[found.len() - 1]
    }

    /// The value of the two games played side by side.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a number leaves the range of a [`Dyadic`], or after some seconds' work.
    /// [`Error::Stopped`] if the machine's memory runs out.
    pub fn checked_add(&self, other: &Self) -> Result<Self, Error> {
        let mut forms = Forms::bounded();
        let (g, h) = (forms.import(self)?, forms.import(other)?);
        forms.add(g, h).map(|sum| forms.export(sum))
    }

    /// Which of the two is better for Left. `None` if they are confused.
    ///
    /// # Errors
    ///
    /// As for [`checked_add`](Self::checked_add).
    pub fn checked_cmp(&self, other: &Self) -> Result<Option<Ordering>, Error> {
        let mut forms = Forms::bounded();
        let (g, h) = (forms.import(self)?, forms.import(other)?);
        Ok(match (forms.is_at_most(g, h)?, forms.is_at_most(h, g)?) {
            (false, false) => None,
            (at_most, at_least) => Some(at_least.cmp(&at_most)),
        })
    }
}

/// Zero: the game in which nobody can move.
impl Default for CanonicalForm {
    fn default() -> Self {
        Dyadic::ZERO.into()
    }
}

impl From<Dyadic> for CanonicalForm {
    fn from(number: Dyadic) -> Self {
        Self { shapes: [Shape::Simple(NumberUpStar { number, ups: 0, star: 0 })].into() }
    }
}

impl PartialOrd for CanonicalForm {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.checked_cmp(other).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl Neg for &CanonicalForm {
    type Output = CanonicalForm;

    fn neg(self) -> CanonicalForm {
        CanonicalForm::of(
            self.root(),
            |form| self.shape(form),
            |shape| match shape {
                Shape::Simple(simple) => Shape::Simple(simple.negated()),
                Shape::General([left, right]) => Shape::General([right, left]),
            },
        )
    }
}

impl Add for &CanonicalForm {
    type Output = CanonicalForm;

    fn add(self, other: Self) -> CanonicalForm {
        self.checked_add(other).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl Sub for &CanonicalForm {
    type Output = CanonicalForm;

    fn sub(self, other: Self) -> CanonicalForm {
        Add::add(self, &-other)
    }
}

impl Neg for CanonicalForm {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl Add for CanonicalForm {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        &self + &other
    }
}

impl Sub for CanonicalForm {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        &self - &other
    }
}
