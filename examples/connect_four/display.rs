//! How boards and moves are written, read and drawn.
//!
//! A position is the columns that were played, from 1: `4453`. Past 9 come `a`, `b` and so on. The
//! empty board is `start`.

use std::collections::HashSet;

use perfect_play::{Described, Disc, Game, Notation, Picture, Side, Tile};

use super::rules::{Board, ConnectFour};

impl ConnectFour {
    fn column_of(&self, cell: u64) -> char {
        char::from_digit(cell.trailing_zeros() / (self.height + 1) + 1, 36).unwrap_or('?')
    }

    /// Rows count from the top.
    fn cell(&self, row: usize, column: usize) -> u64 {
        1 << (column as u32 * (self.height + 1) + self.height - 1 - row as u32)
    }

    /// `x` for a stone of the first player, `o` for one of the second, and `.` for an empty cell.
    fn mark(&self, board: &Board, row: usize, column: usize) -> char {
        let (cell, first_to_move) =
            (self.cell(row, column), board.both.count_ones().is_multiple_of(2));
        match (board.both & cell != 0, board.mine & cell != 0) {
            (false, _) => '.',
            (true, is_movers) if is_movers == first_to_move => 'x',
            (true, _) => 'o',
        }
    }

    /// Strips the score from a line of Pons's test sets, which is the moves followed by a score.
    fn without_score<'a>(&self, text: &'a str) -> &'a str {
        let words =
            Vec::from_iter(text.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty()));
        let [moves, score] = words[..] else { return text };
        match score.parse::<i32>() {
            // `4 4` and `44 55` are moves.
            Ok(1..) if moves.len() == 1 => text,
            Ok(score)
                if score.unsigned_abs() as usize + moves.len() / 2
                    <= (self.width * self.height).div_ceil(2) as usize + 1 =>
            {
                moves
            }
            _ => text,
        }
    }

    /// Finds a sequence of moves that leads to the board, by removing stones with backtracking.
    /// `visited` holds the sets of occupied cells that have been tried.
    fn history(&self, board: Board, visited: &mut HashSet<u64>) -> Option<String> {
        if board.both == 0 {
            return Some(String::new());
        }
        let theirs = board.mine ^ board.both;
        let tops = theirs & (board.both + self.bottom) >> 1;
        let cells = self.columns.iter().rev().map(|column| tops & column).filter(|&cell| cell != 0);
        cells.filter(|cell| !self.has_line(theirs ^ cell)).find_map(|cell| {
            let before = Board { mine: theirs ^ cell, both: board.both ^ cell };
            let mut moves =
                visited.insert(before.both).then(|| self.history(before, visited))??;
            moves.push(self.column_of(cell));
            Some(moves)
        })
    }
}

impl Notation for ConnectFour {
    fn state_name(&self, &board: &Board) -> String {
        match self.history(board, &mut HashSet::new()) {
            Some(moves) if moves.is_empty() => "start".into(),
            Some(moves) => moves,
            None => format!("{board:?}"),
        }
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let mut board = self.start();
        let moves = if text.eq_ignore_ascii_case("start") { "" } else { self.without_score(text) };
        for (number, column) in (1..).zip(moves.chars().filter(|&c| c != ' ' && c != ',')) {
            let fault = |why: &str| format!("move {number}, '{column}', {why}");
            if !column.to_digit(36).is_some_and(|column| (1..=self.width).contains(&column)) {
                return Err(fault(&format!("is not one of the {} columns", self.width)));
            } else if self.payoff(&board).is_some() {
                return Err(fault("comes after the end of the game"));
            }
            let cell = self
                .moves(&board)
                .into_iter()
                .find(|&cell| self.column_of(cell).eq_ignore_ascii_case(&column));
            board = self.play(&board, &cell.ok_or_else(|| fault("goes into a full column"))?).state;
        }
        Ok(board)
    }

    fn move_name(&self, _: &Board, &cell: &u64) -> String {
        self.column_of(cell).into()
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let row = |mark: &dyn Fn(usize) -> char| {
            (0..self.width as usize)
                .map(|column| mark(column).to_string())
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        };
        let rows = (0..self.height as usize).map(|at| row(&|column| self.mark(board, at, column)));
        Some(rows.collect::<String>() + &row(&|column| self.column_of(self.cell(0, column))))
    }

    fn picture(&self, board: &Board) -> Option<Picture<u64>> {
        let (rows, columns) = (self.height as usize, self.width as usize);
        let tile = |row, column| match self.mark(board, row, column) {
            'x' => Tile::text('X').disc(Disc::First),
            'o' => Tile::text('O').disc(Disc::Second),
            _ => Tile::default(),
        };
        // Any empty cell of a column drops a stone there.
        let clicks = self.moves(board).into_iter().flat_map(|cell| {
            let (column, height) =
                (cell.ilog2() as usize / (rows + 1), cell.ilog2() as usize % (rows + 1));
            (0..rows - height).rev().map(move |row| (cell, [row, column]))
        });
        let labels = (0..columns).map(|column| self.column_of(self.cell(0, column)));
        Some(Picture::new(rows, columns, tile).clicks(clicks).column_labels(labels))
    }
}

impl Described for ConnectFour {
    fn side_names(&self) -> Option<[&str; 2]> {
        Some(["X", "O"])
    }

    fn side_to_move(&self, board: &Board) -> Option<Side> {
        Some([Side::First, Side::Second][board.both.count_ones() as usize % 2])
    }

    fn end_description(&self, board: &Board) -> Option<String> {
        let has_four = self.has_line(board.mine ^ board.both);
        Some(if has_four { "four in a row" } else { "the board is full" }.into())
    }

    fn names_states_by_moves(&self) -> bool {
        true
    }
}
