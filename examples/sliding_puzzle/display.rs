//! How boards and moves are written, read and drawn.

use perfect_play::{Described, Game, Indexed, Notation, Picture, Scoring, Tile};

use super::rules::{Board, Puzzle};

impl Puzzle {
    /// Reads a board, whether or not it can be solved.
    pub fn read(&self, text: &str) -> Result<Board, String> {
        // Programs print a board as a list, such as `array([[1, 2], [3, None]])`.
        let (text, squares) = (
            text.split("dtype").next().unwrap_or(text).replace("None", "0").replace("null", "0"),
            self.blanks.len(),
        );
        let is_separator =
            |letter: char| letter.is_whitespace() || ",;/|[](){}'\"".contains(letter);
        let is_name =
            |word: &str| word.contains("array") || word.starts_with("np.") || word == "tensor";
        let words = text.split(is_separator).filter(|word| !word.is_empty() && !is_name(word));
        let words: Vec<_> = words.map(|word| word.replace(['_', '.'], "0")).collect();
        let numbers: Option<Vec<u64>> = match words.len() == squares {
            true => words.iter().map(|word| word.parse().ok()).collect(),
            false => {
                words.concat().chars().map(|digit| digit.to_digit(16).map(u64::from)).collect()
            }
        };
        let is_permutation = |numbers: &Vec<u64>| {
            numbers.len() == squares && (0..squares as u64).all(|n| numbers.contains(&n))
        };
        let numbers = numbers.filter(is_permutation).ok_or_else(|| {
            format!("write each of 0 (the blank) to {} once, row by row", squares - 1)
        })?;
        let tiles = numbers.iter().filter(|&&number| number > 0);
        let blank = numbers.iter().take_while(|&&number| number > 0).count() as u32;
        Ok(Board::new(
            tiles.rfold(0, |tiles, number| tiles << 4 | (number - 1)),
            blank,
            self.tile_count(),
        ))
    }
}

/// A board is its rows, with 0 for the blank: `1,2,3/4,5,6/7,8,0`. A move is the tile that slides.
impl Notation for Puzzle {
    fn state_name(&self, board: &Board) -> String {
        let tiles: Vec<_> =
            (0..=self.tile_count()).map(|square| self.tile_at(board, square).to_string()).collect();
        tiles.chunks(self.columns as usize).map(|row| row.join(",")).collect::<Vec<_>>().join("/")
    }

    fn parse_state(&self, text: &str) -> Result<Board, String> {
        let board = self.read(text)?;
        let solvable = self.state(0, self.index(&board)) == Some(board);
        solvable
            .then_some(board)
            .ok_or_else(|| "it cannot be solved, though it could with any two tiles swapped".into())
    }

    fn move_name(&self, board: &Board, &square: &u32) -> String {
        self.tile_at(board, square).to_string()
    }

    fn diagram(&self, board: &Board) -> Option<String> {
        let square = |square: u32| {
            let tile = Some(self.tile_at(board, square))
                .filter(|&tile| tile > 0)
                .map_or(".".into(), |tile| tile.to_string());
            format!(
                "{tile:>2}{}",
                if (square + 1).is_multiple_of(self.columns) { '\n' } else { ' ' }
            )
        };
        Some((0..=self.tile_count()).map(square).collect())
    }

    fn picture(&self, board: &Board) -> Option<Picture<u32>> {
        let columns = self.columns as usize;
        let tile = |row: usize, column: usize| match self
            .tile_at(board, (row * columns + column) as u32)
        {
            0 => Tile::default().bare(true),
            number => Tile::text(number).dark(true),
        };
        let clicks = self
            .moves(board)
            .into_iter()
            .map(|square| (square, [square as usize / columns, square as usize % columns]));
        Some(Picture::new(self.blanks.len() / columns, columns, tile).clicks(clicks))
    }
}

impl Described for Puzzle {
    fn move_description(&self, board: &Board, &square: &u32) -> Option<String> {
        let is_in_row = square / self.columns == board.blank / self.columns;
        let ways = if is_in_row { ["left", "right"] } else { ["up", "down"] };
        Some(format!("slide {}", ways[usize::from(board.blank > square)]))
    }

    fn scoring(&self, _: &Board) -> Scoring {
        Scoring::Moves
    }
}
