//! Writing a form in CGSuite's notation.

use std::fmt;

use hashbrown::HashMap;

use super::canonical::CanonicalForm;
use super::dyadic::Dyadic;
use super::store::{Form, NumberUpStar, Options, Shape};

enum Piece {
    Form(Form),
    Text(&'static str),
}

impl fmt::Display for NumberUpStar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number != Dyadic::ZERO || self.is_number() {
            write!(f, "{}", self.number)?;
        }
        let arrow = if self.ups > 0 { "^" } else { "v" };
        match self.ups.unsigned_abs() {
            count @ 0..=2 => f.write_str(&arrow.repeat(count as usize))?,
            count => write!(f, "{arrow}{count}")?,
        }
        match self.star {
            0 => Ok(()),
            1 => f.write_str("*"),
            star => write!(f, "*{star}"),
        }
    }
}

impl CanonicalForm {
    /// The most characters that are ever printed. The text of a form can be exponentially longer than the form.
    pub const MAX_TEXT: usize = 1 << 24;

    /// For each shape, whether it is its own negative.
    fn switches(&self) -> Vec<bool> {
        let places = HashMap::<_, _>::from_iter(self.shapes.iter().zip((0..).map(Form)));
        let mut negatives = Vec::<Option<Form>>::new();
        for shape in &*self.shapes {
            let negated = |side: &Options| {
                let mut side: Options =
                    side.iter().map(|it| negatives[it.0 as usize]).collect::<Option<_>>()?;
                side.sort_unstable();
                Some(side)
            };
            let negative = match shape {
                Shape::Simple(simple) => Some(Shape::Simple(simple.negated())),
                Shape::General([left, right]) => {
                    negated(right).zip(negated(left)).map(|sides| Shape::General(sides.into()))
                }
            };
            negatives.push(negative.and_then(|shape| places.get(&shape).copied()));
        }
        (0..).zip(negatives).map(|(place, negative)| negative == Some(Form(place))).collect()
    }
}

/// Text past the precision, as in `{:.80}`, or past [`MAX_TEXT`](CanonicalForm::MAX_TEXT) is replaced by `…`.
impl fmt::Display for CanonicalForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (limit, switches) = (f.precision().unwrap_or(Self::MAX_TEXT), self.switches());
        let (mut text, mut waiting) = (String::new(), vec![Piece::Form(self.root())]);
        while text.len() <= limit
            && let Some(piece) = waiting.pop()
        {
            let (form, [left, right]) = match piece {
                Piece::Text(piece) => {
                    text.push_str(piece);
                    continue;
                }
                Piece::Form(form) => match self.shape(form) {
                    Shape::General(options) => (form, options),
                    Shape::Simple(simple) => {
                        text.push_str(&simple.to_string());
                        continue;
                    }
                },
            };
            let mut push = |opening, options: &Options, closing| {
                waiting.push(Piece::Text(closing));
                for (place, &option) in options.iter().enumerate().rev() {
                    waiting.extend([
                        Piece::Form(option),
                        Piece::Text(if place > 0 { "," } else { opening }),
                    ]);
                }
            };
            let is_bare = |option: Form| match self.shape(option) {
                Shape::Simple(simple) => simple.is_number(),
                Shape::General(_) => true,
            };
            match left[..] {
                [only] if switches[form.0 as usize] && is_bare(only) => push("+-", left, ""),
                _ if switches[form.0 as usize] => push("+-(", left, ")"),
                _ => {
                    push("|", right, "}");
                    push("{", left, "");
                }
            }
        }
        if text.len() > limit {
            text.truncate(limit);
            text.push('…');
        }
        f.write_str(&text)
    }
}

impl fmt::Debug for CanonicalForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:.1000}")
    }
}
