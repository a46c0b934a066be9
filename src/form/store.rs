//! Canonical forms, each stored once, so that equal games have equal numbers.

use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::dyadic::Dyadic;
use crate::error::Error;
use crate::runtime::Monitor;

/// A canonical form in a [`Forms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub u32);

impl Form {
    pub const ZERO: Self = Self(0);
    /// Holds the game that is being simplified, which is not canonical.
    pub(super) const DRAFT: Self = Self(1);
}

pub type Options = SmallVec<[Form; 4]>;
/// What a new form counts as, so that a limit on steps also bounds memory.
pub const STEPS_OF_NEW_FORM: usize = 64;
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// A number, plus some ups, plus a nimber. These add and compare without their options, which may be very many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NumberUpStar {
    pub number: Dyadic,
    pub ups: i32,
    pub star: u32,
}

impl NumberUpStar {
    pub fn negated(self) -> Self {
        Self { number: -self.number, ups: -self.ups, ..self }
    }

    pub fn plus(self, other: Self) -> Result<Self, Error> {
        let too_many = || Error::Invalid { problem: "a game would have 2^31 ups or downs".into() };
        let ups = self.ups.checked_add(other.ups).filter(|&ups| ups > i32::MIN);
        let (number, star) = (self.number.plus(other.number)?, self.star ^ other.star);
        Ok(Self { number, ups: ups.ok_or_else(too_many)?, star })
    }

    pub fn is_at_most(self, other: Self) -> bool {
        let (ups, star) = (i64::from(other.ups) - i64::from(self.ups), self.star ^ other.star);
        // Up is confused with star, and greater than every other nimber.
        let by_infinitesimals = ups > 1 || (ups == 1 && star != 1) || (ups == 0 && star == 0);
        self.number < other.number || (self.number == other.number && by_infinitesimals)
    }

    pub fn is_number(self) -> bool {
        (self.ups, self.star) == (0, 0)
    }

    /// Whether Left wins by moving first, and whether Right does.
    pub fn wins(self) -> [bool; 2] {
        [!self.is_at_most(Self::default()), !Self::default().is_at_most(self)]
    }

    pub fn options(self, side: usize) -> impl Iterator<Item = Self> {
        let turned = move |it: Self| if side == LEFT { it } else { it.negated() };
        turned(self).left_options().into_iter().map(turned)
    }

    fn left_options(self) -> Vec<Self> {
        let plus_star = |star| Self { ups: 0, star, ..self };
        match (self.ups, self.star) {
            (0, 0) if self.number.denominator() == 1 && self.number <= Dyadic::ZERO => Vec::new(),
            (0, 0) => vec![Self { number: Dyadic(self.number.0 - self.number.unit().0), ..self }],
            (0, star) => (0..star).map(plus_star).collect(),
            (1, 1) => vec![plus_star(0), plus_star(1)],
            (1.., _) | (-1, 1) => vec![plus_star(0)],
            (ups, star) => vec![Self { ups: ups + 1, star: star ^ 1, ..self }],
        }
    }
}

/// What a form is made of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Simple(NumberUpStar),
    /// Left's options and Right's, each sorted. Neither is empty, or the game would be an integer.
    General([Options; 2]),
}

pub(super) struct Node {
    pub shape: Shape,
    pub negative: Form,
    /// Left's stop, and Right's.
    pub stops: [Dyadic; 2],
    /// Whether Left wins by moving first, and whether Right does.
    pub wins: [bool; 2],
    /// The forms in its tree of options, in which a simple one counts as 1.
    pub size: u32,
}

pub struct Forms {
    pub(super) nodes: Vec<Node>,
    numbers: HashMap<Shape, Form>,
    pub(super) comparisons: HashMap<[Form; 2], bool>,
    /// Those with the draft.
    pub(super) draft_comparisons: HashMap<[Form; 2], bool>,
    pub(super) sums: HashMap<[Form; 2], Form>,
    monitor: Arc<Monitor>,
    steps: u64,
    /// Work that has no limits of its own is refused after this many steps.
    pub max_steps: u64,
}

impl Forms {
    pub fn new(monitor: Arc<Monitor>) -> Self {
        let (stops, wins, size) = Default::default();
        let zero = || Shape::Simple(NumberUpStar::default());
        let node = || Node { shape: zero(), negative: Form::ZERO, stops, wins, size };
        let (comparisons, draft_comparisons, sums) = Default::default();
        let (nodes, numbers) = (vec![node(), node()], HashMap::from([(zero(), Form::ZERO)]));
        Self {
            nodes,
            numbers,
            comparisons,
            draft_comparisons,
            sums,
            monitor,
            steps: 0,
            max_steps: u64::MAX,
        }
    }

    #[inline]
    pub(super) fn node(&self, form: Form) -> &Node {
        &self.nodes[form.0 as usize]
    }

    #[inline]
    pub fn negative(&self, form: Form) -> Form {
        self.node(form).negative
    }

    #[inline]
    pub fn size(&self, form: Form) -> u32 {
        self.node(form).size
    }

    #[inline]
    pub fn stops(&self, form: Form) -> [Dyadic; 2] {
        self.node(form).stops
    }

    /// Whether Left wins by moving first.
    #[inline]
    pub fn left_wins(&self, form: Form) -> bool {
        self.node(form).wins[LEFT]
    }

    #[inline]
    pub(super) fn simple(&self, form: Form) -> Option<NumberUpStar> {
        if let Shape::Simple(simple) = self.node(form).shape { Some(simple) } else { None }
    }

    #[inline]
    pub fn is_number(&self, form: Form) -> bool {
        self.simple(form).is_some_and(NumberUpStar::is_number)
    }

    /// Counts work, and keeps it within the limits.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        let before = self.steps;
        self.steps += steps as u64;
        if before >> 10 == self.steps >> 10 { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Error> {
        if self.steps > self.max_steps {
            let problem = "the canonical forms are too large to work with".into();
            return Err(Error::Invalid { problem });
        }
        // A table that doubles would pass the limit in one leap.
        let growth = |len: usize, capacity: usize, bytes: usize| {
            if capacity - len < 4096 && len > 1 << 16 { (2 * capacity * bytes) as u64 } else { 0 }
        };
        let bytes = growth(self.comparisons.len(), self.comparisons.capacity(), 16)
            + growth(self.sums.len(), self.sums.capacity(), 16)
            + growth(self.numbers.len(), self.numbers.capacity(), size_of::<(Shape, Form)>());
        if bytes > 0 { self.monitor.reserve(bytes) } else { self.monitor.poll() }
    }

    pub fn left_options(&mut self, form: Form) -> Result<Options, Error> {
        self.options(form, LEFT)
    }

    pub(super) fn options(&mut self, form: Form, side: usize) -> Result<Options, Error> {
        match self.node(form).shape {
            Shape::General(ref options) => Ok(options[side].clone()),
            Shape::Simple(simple) => {
                simple.options(side).map(|it| self.intern(Shape::Simple(it))).collect()
            }
        }
    }

    /// The form with these options, of which none is dominated or reversible.
    pub(super) fn with_options(&mut self, mut options: [Options; 2]) -> Result<Form, Error> {
        options.iter_mut().for_each(|side| side.sort_unstable());
        let simple = self.recognise(&options)?;
        self.intern(simple.map_or(Shape::General(options), Shape::Simple))
    }

    fn recognise(&self, options: &[Options; 2]) -> Result<Option<NumberUpStar>, Error> {
        let sides = options.each_ref().map(|side| {
            side.iter().map(|&option| self.simple(option)).collect::<Option<SmallVec<[_; 4]>>>()
        });
        let [Some(mut left), Some(mut right)] = sides else { return Ok(None) };
        let (low, high) = (left.first().map(|it| it.number), right.first().map(|it| it.number));
        let are_numbers = left.iter().chain(&right).all(|option| option.is_number());
        if are_numbers && low.zip(high).is_none_or(|(low, high)| low < high) {
            return Ok(Some(NumberUpStar {
                number: Dyadic::simplest(low, high)?,
                ups: 0,
                star: 0,
            }));
        }
        let (Some(&first), Some(&last)) = (left.first(), right.first()) else { return Ok(None) };
        let with = |ups, star| NumberUpStar { number: first.number, ups, star };
        let candidates: SmallVec<[_; 5]> = smallvec![
            with(0, left.len() as u32),
            with(1, 1),
            with(-1, 1),
            with(last.ups.saturating_add(1), last.star ^ 1),
            with(first.ups.saturating_sub(1).max(-i32::MAX), first.star ^ 1),
        ];
        right.iter_mut().for_each(|option| *option = option.negated());
        left.sort_unstable();
        right.sort_unstable();
        // The count of a nimber's options is compared first, since listing them may take long.
        let fits = |it: &NumberUpStar| {
            (it.ups != 0 || it.star as usize == left.len())
                && it.left_options() == left[..]
                && it.negated().left_options() == right[..]
        };
        Ok(candidates.into_iter().find(fits))
    }

    /// Stores a form together with its negative.
    pub(super) fn intern(&mut self, shape: Shape) -> Result<Form, Error> {
        self.spend(1)?;
        if let Some(&known) = self.numbers.get(&shape) {
            return Ok(known);
        }
        self.spend(STEPS_OF_NEW_FORM)?;
        self.monitor.make_room(&mut self.nodes, 2)?;
        let (stops, wins, size, negated) = match &shape {
            &Shape::Simple(simple) => {
                ([simple.number; 2], simple.wins(), 1, Shape::Simple(simple.negated()))
            }
            Shape::General(options) => {
                let nodes = |side: usize| options[side].iter().map(|&option| self.node(option));
                let left_stop = nodes(LEFT).map(|node| node.stops[RIGHT]).max();
                let right_stop = nodes(RIGHT).map(|node| node.stops[LEFT]).min();
                let wins = [LEFT, RIGHT].map(|side| nodes(side).any(|node| !node.wins[1 - side]));
                let sizes = nodes(LEFT).chain(nodes(RIGHT)).map(|node| node.size);
                let mut negated =
                    [RIGHT, LEFT].map(|side| Options::from_iter(nodes(side).map(|it| it.negative)));
                negated.iter_mut().for_each(|side| side.sort_unstable());
                let stops = [left_stop, right_stop].map(Option::unwrap_or_default);
                (stops, wins, sizes.fold(1, u32::saturating_add), Shape::General(negated))
            }
        };
        let form = Form(self.nodes.len() as u32);
        let negative = Form(form.0 + u32::from(negated != shape));
        self.numbers.insert(shape.clone(), form);
        self.nodes.push(Node { shape, negative, stops, wins, size });
        if negative != form {
            let (stops, wins) = ([-stops[RIGHT], -stops[LEFT]], [wins[RIGHT], wins[LEFT]]);
            self.numbers.insert(negated.clone(), negative);
            self.nodes.push(Node { shape: negated, negative: form, stops, wins, size });
        }
        Ok(form)
    }
}
