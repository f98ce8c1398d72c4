//! A game's moves and positions as text.

use oihan_search::{Game, legal_moves};

/// How a game prints and reads its moves and positions. With it, transcripts are readable, and the
/// game can use the Universal Game Interface: [served](crate::protocols::ugi::serve), which has an
/// example, or against `ugi:COMMAND` players.
pub trait Notation: Game {
    /// A move that is legal in `position`, as one word.
    fn write_move(&self, position: &Self::Position, mv: Self::Move) -> String;

    /// A position on one line, without the word `moves`.
    fn write_position(&self, position: &Self::Position) -> String;

    /// The position that [`Notation::write_position`] writes so, or why there is none.
    fn parse_position(&self, text: &str) -> Result<Self::Position, String>;

    /// The move that `text` names. By default it is the legal move that is written so.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Option<Self::Move>
    where
        Self: Sized,
    {
        let is_named = |mv: &Self::Move| self.write_move(position, *mv) == text;
        legal_moves(self, position).into_iter().find(is_named)
    }

    /// Who is to move: 0 for the player who starts a game, and 1 for the other. By default it is
    /// [`Game::player`] or else 0, so supply it if a position can be set up with either to move.
    fn player_to_move(&self, position: &Self::Position) -> usize {
        self.player(position).unwrap_or(0)
    }
}

/// A game's [`Notation`], for code that also serves games without one.
pub struct Vocabulary<G: Game> {
    pub write_move: fn(&G, &G::Position, G::Move) -> String,
    pub write_position: fn(&G, &G::Position) -> String,
    pub parse_position: fn(&G, &str) -> Result<G::Position, String>,
    pub parse_move: fn(&G, &G::Position, &str) -> Option<G::Move>,
    pub player_to_move: fn(&G, &G::Position) -> usize,
}

impl<G: Notation> Vocabulary<G> {
    pub fn new() -> Self {
        Vocabulary {
            write_move: G::write_move,
            write_position: G::write_position,
            parse_position: G::parse_position,
            parse_move: G::parse_move,
            player_to_move: G::player_to_move,
        }
    }
}
