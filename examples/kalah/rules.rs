//! Kalah. Each player has a row of holes and a store. A move lifts the seeds of one of the mover's
//! holes, and sows them one by one anticlockwise, into every hole and the mover's own store.
//!
//! If the last seed lands in the store, the mover goes again. If it lands in an empty hole of the
//! mover's, opposite one that has seeds, both holes go to the store; with *empty capture* the last
//! seed goes there even if the opposite hole is empty. The game ends when either row is empty, and
//! each player keeps the seeds in their own. The value is the margin.
//!
//! * Recurrence: `margin = max(stored ± margin(next))`, with `+` after an extra turn. Seeds in a store
//!   never move again, so they are rewards and no part of the state.
//! * Base case: with a row empty, the mover's seeds less the opponent's.
//! * Order: alpha-beta, depth first.
//! * Cost: far fewer states than the game has; memory is a table of limited size.

use std::fmt;

use perfect_play::{Bounded, Bounds, Encoded, Facts, Game, Notation, Ordered, Step};

pub const MAX_HOLES: usize = 15;

pub struct Kalah {
    pub holes: usize,
    seeds: u8,
    empty_capture: bool,
}

/// The mover's row and the opponent's, a byte for each hole, in the order of sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rows([u128; 2]);

/// A seed in each of the first `count` holes.
#[inline(always)]
fn one_each(count: usize) -> u128 {
    (u128::MAX / 255).unbounded_shr(128 - 8 * count as u32)
}

#[inline(always)]
pub fn seeds_in(row: u128, hole: usize) -> u8 {
    (row >> (8 * hole)) as u8
}

#[inline(always)]
fn total(row: u128) -> i32 {
    // No sum passes 255, so the product's top byte is the sum of all bytes.
    ((row as u64 + (row >> 64) as u64).wrapping_mul(u64::MAX / 255) >> 56) as i32
}

impl Kalah {
    pub fn new(holes: usize, seeds: u8, empty_capture: bool) -> Result<Self, String> {
        if !(1..=MAX_HOLES).contains(&holes) || 2 * holes * usize::from(seeds) > 255 {
            return Err(format!(
                "a board has 1 to {MAX_HOLES} holes a side, and at most 255 seeds in all"
            ));
        }
        Ok(Self { holes, seeds, empty_capture })
    }

    fn all_seeds(&self) -> u32 {
        2 * self.holes as u32 * u32::from(self.seeds)
    }
}

impl Game for Kalah {
    type State = Rows;
    type Move = usize;
    type Payoff = i32;

    const FACTS: Facts<Self> =
        Facts::new().notation().encoded().bounded().ordered().identified(Self::identity);

    fn start(&self) -> Rows {
        Rows([one_each(self.holes) * u128::from(self.seeds); 2])
    }

    #[inline(always)]
    fn payoff(&self, &Rows([mine, theirs]): &Rows) -> Option<i32> {
        (mine == 0 || theirs == 0).then(|| total(mine) - total(theirs))
    }

    #[inline(always)]
    fn moves(&self, &Rows([mine, _]): &Rows) -> impl IntoIterator<Item = usize> {
        (0..self.holes).filter(move |&hole| seeds_in(mine, hole) > 0)
    }

    #[inline(always)]
    fn play(&self, &Rows([mut mine, mut theirs]): &Rows, &hole: &usize) -> Step<Self> {
        // Places round the board: the mover's holes, the store, then the opponent's holes.
        let (holes, ring) = (self.holes, 2 * self.holes + 1);
        let mut last = hole + usize::from(seeds_in(mine, hole));
        mine = (mine & !(255 << (8 * hole))).wrapping_sub(one_each(hole + 1));
        let mut stored = 0;
        while last >= ring {
            (mine, theirs) = (mine.wrapping_add(one_each(holes)), theirs + one_each(holes));
            (stored, last) = (stored + 1, last - ring);
        }
        mine = mine.wrapping_add(one_each(holes.min(last + 1)));
        theirs += one_each(last.saturating_sub(holes));
        stored += i32::from(last >= holes);

        if last < holes && seeds_in(mine, last) == 1 {
            let opposite = holes - 1 - last;
            if self.empty_capture || seeds_in(theirs, opposite) > 0 {
                stored += 1 + i32::from(seeds_in(theirs, opposite));
                (mine, theirs) = (mine & !(255 << (8 * last)), theirs & !(255 << (8 * opposite)));
            }
        }
        let again = last == holes;
        Step::to(Rows(if again { [mine, theirs] } else { [theirs, mine] }))
            .scoring(stored)
            .keeping_turn(again)
    }
}

/// A 0 for each seed and a 1 after each hole.
impl Encoded for Kalah {
    fn bits(&self) -> u32 {
        self.all_seeds() + 2 * self.holes as u32
    }

    #[inline(always)]
    fn encode(&self, rows: &Rows, code: &mut [u64]) {
        let mut at = 0;
        for row in rows.0.map(u128::to_le_bytes) {
            for &seeds in &row[..self.holes] {
                at += usize::from(seeds);
                code[at / 64] |= 1 << (at % 64);
                at += 1;
            }
        }
    }

    fn decode(&self, code: &[u64]) -> Rows {
        let (mut rows, mut hole) = ([0; 2], 0);
        for bit in (0..self.bits() as usize).map(|at| code[at / 64] >> (at % 64) & 1) {
            match rows.get_mut(hole / self.holes) {
                Some(row) if bit == 0 => *row += 1 << (8 * (hole % self.holes)),
                _ => hole += 1,
            }
        }
        Rows(rows)
    }
}

/// Nobody can win by more than the seeds in play.
impl Bounded for Kalah {
    #[inline(always)]
    fn bounds(&self, &Rows([mine, theirs]): &Rows) -> Bounds<i32> {
        Bounds::between(-total(mine + theirs), total(mine + theirs))
    }
}

/// Extra turns first, then what a move stores, then the holes nearest the store.
impl Ordered for Kalah {
    #[inline(always)]
    fn candidates(&self, rows: &Rows) -> impl IntoIterator<Item = (usize, i32)> {
        self.moves(rows).into_iter().map(|hole| {
            let step = self.play(rows, &hole);
            let given = total(step.state.0[0]) - total(rows.0[1]);
            (
                hole,
                hole as i32
                    + 16 * if step.keeps_turn { 1000 } else { 2 * step.reward - given.max(0) },
            )
        })
    }
}

impl Kalah {
    fn identity(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = if self.empty_capture { ", with empty capture" } else { "" };
        write!(f, "Kalah, {} holes of {} seeds{rule}", self.holes, self.seeds)
    }
}

/// A position is the mover's holes and then the opponent's, each in the order of sowing:
/// `4,4,0/1,5,5`. A move is the hole's number, from 1.
impl Notation for Kalah {
    fn state_name(&self, rows: &Rows) -> String {
        let row = |row| {
            (0..self.holes)
                .map(|hole| seeds_in(row, hole).to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        rows.0.map(row).join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Rows, String> {
        let row = |text: &str| {
            let seeds: Vec<u8> =
                text.split(',').map(|seeds| seeds.trim().parse().ok()).collect::<Option<_>>()?;
            (seeds.len() == self.holes).then_some(seeds)
        };
        let rows = text.split_once('/').and_then(|(mine, theirs)| Some([row(mine)?, row(theirs)?]));
        let rows = rows.ok_or_else(|| {
            format!("write the mover's {} holes, a slash, and the opponent's", self.holes)
        })?;
        if rows.iter().flatten().map(|&seeds| u32::from(seeds)).sum::<u32>() > self.all_seeds() {
            return Err(format!("the game has only {} seeds", self.all_seeds()));
        }
        Ok(Rows(rows.map(|row| row.iter().rfold(0, |row, &seeds| row << 8 | u128::from(seeds)))))
    }

    fn move_name(&self, _: &Rows, hole: &usize) -> String {
        (hole + 1).to_string()
    }

    fn diagram(&self, &Rows([mine, theirs]): &Rows) -> Option<String> {
        let row = |seeds: &dyn Fn(usize) -> usize| {
            (0..self.holes).map(|hole| format!("{:>3}", seeds(hole))).collect::<String>()
        };
        Some(format!(
            "opponent {}\nto move  {}\nhole     {}",
            row(&|hole| seeds_in(theirs, self.holes - 1 - hole).into()),
            row(&|hole| seeds_in(mine, hole).into()),
            row(&|hole| hole + 1)
        ))
    }
}
