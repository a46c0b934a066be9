//! All of Quixo 4×4, by a dense retrograde solver written for it: a base-3 index, unmoves, a counter
//! of undecided moves for each board, and a queue for each distance.

const BOARDS: usize = 43_046_721;
const LINES: [u16; 10] =
    [0x000f, 0x00f0, 0x0f00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248];
/// A cell below this is a counter, and from here on it is `DECIDED + 2 * distance + win`.
const DECIDED: u8 = 64;

/// Takes a push back: the tile at `to` returns to `from`.
#[derive(Clone, Copy, Default)]
struct Undo {
    from: u16,
    to: u16,
    span: u16,
    slide: u32,
}

fn undos() -> Vec<Undo> {
    let mut undos = Vec::new();
    for from in (0..16_u32).filter(|tile| 0xf99f >> tile & 1 == 1) {
        for (to, gap) in [(from & 12, 1), (from | 3, 1), (from & 3, 4), (from | 12, 4)] {
            if to != from {
                let span =
                    (from.min(to)..=from.max(to)).step_by(gap as usize).map(|tile| 1 << tile).sum();
                undos.push(Undo {
                    from: 1 << from,
                    to: 1 << to,
                    span,
                    slide: if to > from { gap } else { 16 - gap },
                });
            }
        }
    }
    undos
}

/// How many boards are lost, drawn and won.
pub fn counts() -> [u64; 3] {
    let undos = undos();
    let table = |of: &dyn Fn(u16) -> u32| (0..=u16::MAX).map(of).collect::<Vec<_>>();
    let ternary =
        table(&|set| (0..16).map(|tile| u32::from(set >> tile & 1) * 3_u32.pow(tile)).sum());
    let has_line = table(&|set| LINES.iter().any(|&line| line & !set == 0).into());
    let move_count =
        table(&|theirs| undos.iter().filter(|undo| undo.from & theirs == 0).count() as u32);
    let possible = table(&|theirs| {
        (0..).zip(&undos).map(|(n, undo)| u32::from(undo.to & theirs != 0) << n).sum()
    });
    let index = |mine: u16, theirs: u16| {
        (ternary[usize::from(mine)] + 2 * ternary[usize::from(theirs)]) as usize
    };

    let mut cells = vec![0_u8; BOARDS];
    let mut queue = Vec::new();
    for theirs in 0..=u16::MAX {
        let mut mine = 0_u16;
        loop {
            let (won, lost) =
                (has_line[usize::from(mine)] == 1, has_line[usize::from(theirs)] == 1);
            cells[index(mine, theirs)] = if won || lost {
                queue.push((mine, theirs));
                DECIDED + u8::from(won)
            } else {
                move_count[usize::from(theirs)] as u8
            };
            mine = mine.wrapping_sub(!theirs) & !theirs;
            if mine == 0 {
                break;
            }
        }
    }

    let mut decided = DECIDED;
    while !queue.is_empty() {
        decided += 2;
        for (mine, theirs) in std::mem::take(&mut queue) {
            let lost = cells[index(mine, theirs)].is_multiple_of(2);
            let mut left = possible[usize::from(theirs)];
            while left != 0 {
                let undo = undos[left.trailing_zeros() as usize];
                left &= left - 1;
                let back = |set: u16| {
                    set & !undo.span | (set & undo.span & !undo.to).rotate_left(undo.slide)
                };
                let (mover, other) = (back(theirs), back(mine));
                for mover in [mover, mover | undo.from] {
                    let cell = &mut cells[index(mover, other)];
                    if *cell < DECIDED {
                        *cell -= 1;
                        if lost || *cell == 0 {
                            *cell = decided + u8::from(lost);
                            queue.push((mover, other));
                        }
                    }
                }
            }
        }
    }
    let mut counts = [0; 3];
    cells
        .iter()
        .for_each(|&cell| counts[if cell < DECIDED { 1 } else { usize::from(cell % 2 * 2) }] += 1);
    counts
}
