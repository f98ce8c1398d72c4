//! A position of either game, which is told from the text.

use oihan::{backgammon, baso};

use crate::Result;

/// The length of every GNU Backgammon position ID.
const POSITION_ID_LENGTH: usize = 14;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A Baso Xake FEN (or `startpos`), a GNU Backgammon ID, or an XGID
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// The rest of a FEN that was not put in quotes
    #[arg(hide = true)]
    rest: Vec<String>,
    /// Backgammon: the dice, such as 31, instead of the ID's
    #[arg(long)]
    dice: Option<backgammon::Dice>,
}

pub enum Position {
    Backgammon(backgammon::Position),
    Baso(baso::Board),
}

impl PositionArgs {
    pub fn read(&self) -> Result<Position> {
        let mut words = vec![self.position.as_str()];
        words.extend(self.rest.iter().map(String::as_str));

        match (parse(&words.join(" "))?, self.dice) {
            (position, None) => Ok(position),
            (Position::Backgammon(position), dice) => {
                Ok(Position::Backgammon(position.with_dice(dice)))
            }
            (Position::Baso(_), Some(_)) => {
                Err("--dice is for backgammon, and this is a Baso Xake position".into())
            }
        }
    }
}

fn parse(text: &str) -> Result<Position> {
    let first_word = text.split_whitespace().next().unwrap_or("");
    if first_word == "startpos" {
        let board = baso::Board::from_transcript(text, baso::DrawRules::default())?;
        return Ok(Position::Baso(board));
    }

    let fen_error = match text.parse::<baso::Board>() {
        Ok(board) => return Ok(Position::Baso(board)),
        Err(error) => error,
    };

    // If neither game can read it, the error that helps is that of the game which was meant.
    match text.parse::<backgammon::Position>() {
        Ok(position) => Ok(Position::Backgammon(position)),
        Err(_) if looks_like_fen(first_word) => Err(fen_error.into()),
        Err(id_error) => Err(id_error.into()),
    }
}

/// Position IDs have slashes too, but seldom two. Most have an `A`, which names no piece.
fn looks_like_fen(word: &str) -> bool {
    let slashes = word.matches('/').count();
    slashes >= 2 && word.len() != POSITION_ID_LENGTH && !word.contains([':', 'A'])
}
