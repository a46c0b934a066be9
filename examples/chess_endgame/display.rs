//! Endings such as `KQvKR`, positions in FEN, and moves in standard algebraic notation.

use std::str::FromStr;

use cozy_chess::{Color, File, Piece, Rank, Square};
use perfect_play::{Described, Game, Notation, Outcome, Picture, Side, Tile};

use super::board::{MAX_MEN, Position, members};
use super::rules::{Ending, Move};

pub fn letter((colour, piece): (Color, Piece)) -> char {
    if colour == Color::White { char::from(piece).to_ascii_uppercase() } else { piece.into() }
}

fn piece(letter: char) -> Result<Piece, String> {
    match Piece::try_from(letter.to_ascii_lowercase()) {
        Ok(Piece::Pawn) => Err("endings with pawns are not covered".into()),
        Ok(piece) => Ok(piece),
        Err(_) => Err(format!("'{letter}' is not one of the men K, Q, R, B and N")),
    }
}

impl FromStr for Ending {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str =
            "write White's men, v, and Black's men, each with one king first, such as KQvKR";
        let text = text.to_ascii_uppercase().replace("VS", "V").replace([' ', '-'], "");
        let at_second_king = || text.split_at_checked(text.rfind('K')?);
        let (white, black) = text.split_once('V').or_else(at_second_king).ok_or(FORM)?;
        let mut others = Vec::new();
        for (colour, side) in [(Color::White, white), (Color::Black, black)] {
            for man in side.strip_prefix('K').ok_or(FORM)?.chars() {
                others.push((
                    colour,
                    Some(piece(man)?).filter(|&piece| piece != Piece::King).ok_or(FORM)?,
                ));
            }
        }
        if others.len() + 2 > MAX_MEN {
            return Err(format!("an ending has at most {MAX_MEN} men"));
        }
        Ok(Self::new(others))
    }
}

/// The fields of a FEN or an EPD record. A URL has underscores for the spaces.
pub fn fields(fen: &str) -> impl Iterator<Item = &str> + Clone {
    fen.split(|letter: char| letter.is_whitespace() || letter == '_')
        .filter(|field| !field.is_empty())
}

impl Ending {
    /// The ending to use for `fen`: this one if it includes those men, or else this one with the
    /// colours swapped. If neither does and `may_change` is set, the ending of exactly those men.
    pub fn matching_fen(self, fen: &str, may_change: bool) -> Result<Self, String> {
        let placement = fields(fen).next().unwrap_or_default();
        let swapped =
            |ending: &Self| Self { colours_swapped: true, ..Self::new(ending.men[2..].to_vec()) };
        if self.place_men(placement).is_ok() || placement.matches('/').count() != 7 {
            return Ok(self);
        } else if swapped(&self).place_men(placement).is_ok() {
            return Ok(swapped(&self));
        } else if !may_change {
            return Ok(self);
        }
        let men = |is_theirs: fn(&char) -> bool| {
            String::from_iter(
                placement.chars().filter(|man| is_theirs(man) && !matches!(man, 'K' | 'k')),
            )
        };
        // If these are no men at all, reading the position will say what is wrong with it.
        match format!("K{}vK{}", men(char::is_ascii_uppercase), men(char::is_ascii_lowercase))
            .parse()
        {
            Err(why) if placement.chars().all(|mark| "KQRBNPkqrbnp/12345678".contains(mark)) => {
                Err(why)
            }
            ending => Ok(ending.unwrap_or(self)),
        }
    }

    /// Converts between the internal colour and the displayed one, in either direction.
    fn display_colour(&self, colour: Color) -> Color {
        if self.colours_swapped { !colour } else { colour }
    }

    pub fn man_on(&self, position: &Position, square: Square) -> Option<(Color, Piece)> {
        members(position.present())
            .find(|&man| position.square(man) == square)
            .map(|man| (self.display_colour(self.men[man].0), self.men[man].1))
    }

    /// From the eighth rank down, with a dot for an empty square.
    fn ranks(&self, position: &Position) -> [String; 8] {
        let mark = |file, rank| self.man_on(position, Square::new(file, rank)).map_or('.', letter);
        Rank::ALL.map(|rank| File::ALL.iter().map(|&file| mark(file, rank.flip())).collect())
    }

    fn place_men(&self, placement: &str) -> Result<Position, String> {
        let mut position = Position::new(0, Color::White);
        let expanded = (1..=8).fold(placement.to_owned(), |text, run| {
            text.replace(&run.to_string(), &".".repeat(run))
        });
        let ranks: Vec<_> = expanded.split('/').collect();
        if ranks.len() != 8 || ranks.iter().any(|rank| rank.chars().count() != 8) {
            return Err("a FEN begins with 8 ranks of 8 squares, separated by /".into());
        }
        // These come first, since no choice of ending would mend them.
        expanded
            .chars()
            .filter(|mark| !"./".contains(*mark))
            .try_for_each(|mark| piece(mark).map(drop))?;
        if ['K', 'k'].iter().any(|&king| expanded.matches(king).count() != 1) {
            return Err("each side needs just one king".into());
        }
        for (square, mark) in ranks
            .iter()
            .rev()
            .flat_map(|rank| rank.chars())
            .enumerate()
            .filter(|&(_, mark)| mark != '.')
        {
            let kind =
                (if mark.is_uppercase() { Color::White } else { Color::Black }, piece(mark)?);
            let man = (0..self.men.len()).find(|&man| {
                self.men[man] == (self.display_colour(kind.0), kind.1)
                    && position.place(man).is_none()
            });
            let man = man.ok_or_else(|| {
                format!(
                    "it has a {:?} {:?} more than --ending allows. Without that option, the ending is the position's own",
                    kind.0, kind.1
                )
            })?;
            position = position.placing(man, Some(Square::index(square)));
        }
        Ok(self.sort_identical(position))
    }

    /// The move in standard algebraic notation, without `+` or `#`.
    fn san_without_check(&self, position: &Position, mv: Move) -> String {
        let from = position.square(mv.man);
        let rivals = self.moves(position).into_iter().filter(|other| {
            other.to == mv.to && other.man != mv.man && self.men[other.man] == self.men[mv.man]
        });
        let rivals: Vec<_> = rivals.map(|rival| position.square(rival.man)).collect();
        let origin = match () {
            () if rivals.is_empty() => String::new(),
            () if rivals.iter().all(|rival| rival.file() != from.file()) => from.file().to_string(),
            () if rivals.iter().all(|rival| rival.rank() != from.rank()) => from.rank().to_string(),
            () => from.to_string(),
        };
        let capture = if self.man_on(position, mv.to).is_some() { "x" } else { "" };
        format!("{}{origin}{capture}{}", letter((Color::White, self.men[mv.man].1)), mv.to)
    }
}

impl Notation for Ending {
    fn state_name(&self, position: &Position) -> String {
        let expanded = self.ranks(position).join("/");
        let placement = (1..=8)
            .rev()
            .fold(expanded, |text, run| text.replace(&".".repeat(run), &run.to_string()));
        format!("{placement} {} - - 0 1", self.display_colour(position.turn()))
    }

    /// The fields after the side to move are optional. `clock.rs` reads the counters.
    fn parse_state(&self, text: &str) -> Result<Position, String> {
        let mut fields = fields(text);
        let position = self.place_men(fields.next().unwrap_or_default())?;
        let turn = fields.next().and_then(|turn| turn.to_ascii_lowercase().parse().ok());
        let turn: Color = turn.ok_or("the side to move, w or b, must follow the men")?;
        let position = if self.display_colour(turn) == position.turn() {
            position
        } else {
            position.flip_turn()
        };
        if fields.by_ref().take(2).any(|field| field != "-") {
            Err("castling and en passant are not covered: write - for both".into())
        } else if !text.contains(';')
            && fields
                .find(|count| count.parse::<u32>().is_err())
                .is_some_and(|opcode| !opcode.starts_with(char::is_alphabetic))
        {
            Err("a FEN ends with two counts of moves, and an EPD record with operations such as `bm Ra8;`".into())
        } else if cozy_chess::get_king_moves(position.square(0)).has(position.square(1)) {
            Err("the kings are adjacent".into())
        } else if self.in_check(&position, !position.turn()) {
            Err(format!("{:?} is in check, but it is {turn:?}'s turn", !turn))
        } else {
            Ok(position)
        }
    }

    fn move_name(&self, position: &Position, &mv: &Move) -> String {
        let next = self.play(position, &mv).state;
        let sign = match self.payoff(&next) {
            Some(Outcome::Loss) => "#",
            _ if self.in_check(&next, next.turn()) => "+",
            _ => "",
        };
        self.san_without_check(position, mv) + sign
    }

    /// A move may also be written without `+` or `#`, or in UCI notation: `a1a8`.
    fn move_aliases(&self, position: &Position, &mv: &Move) -> Vec<String> {
        vec![self.san_without_check(position, mv), format!("{}{}", position.square(mv.man), mv.to)]
    }

    fn diagram(&self, position: &Position) -> Option<String> {
        let spaced = |rank: &str| rank.chars().flat_map(|mark| [' ', mark]).collect::<String>();
        let ranks = (1..=8)
            .rev()
            .zip(self.ranks(position))
            .map(|(number, rank)| format!("{number}{}\n", spaced(&rank)));
        Some(format!("{} {}", ranks.collect::<String>(), spaced("abcdefgh")))
    }

    fn picture(&self, position: &Position) -> Option<Picture<Move>> {
        const MEN: [[char; 6]; 2] =
            [['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']];
        let tile = |row: usize, column: usize| {
            let man = self.man_on(position, Square::index(8 * (7 - row) + column));
            man.map_or(Tile::default(), |(colour, piece)| {
                Tile::text(MEN[colour as usize][piece as usize])
            })
            .dark((row + column) % 2 == 1)
        };
        let place = |square: Square| [7 - square.rank() as usize, square.file() as usize];
        let drags = self
            .moves(position)
            .into_iter()
            .map(|mv| (mv, place(position.square(mv.man)), place(mv.to)));
        Some(
            Picture::new(8, 8, tile)
                .drags(drags)
                .row_labels((1..=8).rev())
                .column_labels('a'..='h'),
        )
    }
}

impl Described for Ending {
    fn side_names(&self) -> Option<[&str; 2]> {
        Some(["White", "Black"])
    }

    fn side_to_move(&self, position: &Position) -> Option<Side> {
        Some([Side::First, Side::Second][self.display_colour(position.turn()) as usize])
    }

    fn end_description(&self, position: &Position) -> Option<String> {
        Some(
            if self.in_check(position, position.turn()) { "checkmate" } else { "stalemate" }.into(),
        )
    }
}
