//! A game's moves and positions as text.

use std::fmt::Debug;

use oihan_text::quoted;

use crate::{NoDice, Playable};

/// How a game writes and reads its moves and positions. With it, the game can have records, be
/// reviewed, be played in the terminal and speak the engine protocols.
///
/// Only the first three methods are required. A game with dice implements `Notation<WithDice>`.
///
/// ```
#[doc = include_str!("doc/stones.md")]
/// use oihan_search::Notation;
///
/// impl Notation for Stones {
///     fn write_move(&self, _: &u8, taken: u8) -> String {
///         taken.to_string()
///     }
///
///     fn write_position(&self, left: &u8) -> String {
///         left.to_string()
///     }
///
///     fn parse_position(&self, text: &str) -> Result<u8, String> {
///         text.parse().map_err(|_| "expected a number of stones".into())
///     }
/// }
///
/// assert_eq!(Stones.parse_move(&9, &[1, 2, 3], "2"), Ok(2));
/// ```
pub trait Notation<Dice = NoDice>: Playable<Dice, Roll: Debug> {
    /// A move that is legal in `position`, as one word.
    fn write_move(&self, position: &Self::Position, mv: Self::Move) -> String;

    /// A position on one line, without the word `moves`.
    fn write_position(&self, position: &Self::Position) -> String;

    /// The position that [`Notation::write_position`] writes so, or why there is none.
    fn parse_position(&self, text: &str) -> Result<Self::Position, String>;

    /// The one of the `legal` moves that `text` names, or why there is none. By default it is the
    /// move that is written so, in any letter case that leaves no doubt.
    fn parse_move(
        &self,
        position: &Self::Position,
        legal: &[Self::Move],
        text: &str,
    ) -> Result<Self::Move, String> {
        let words = legal.iter().map(|&mv| self.write_move(position, mv));
        find_word(words, text, "move").map(|index| legal[index])
    }

    /// A roll, as one word. By default it is the roll's `Debug` form, without spaces.
    fn write_roll(&self, _position: &Self::Position, roll: Self::Roll) -> String {
        format!("{roll:?}").replace(' ', "")
    }

    /// A position for people to look at, on any number of lines.
    fn diagram(&self, position: &Self::Position) -> String {
        self.write_position(position)
    }

    /// Who is to move: 0 for the player who starts a game, and 1 for the other. Supply it if a
    /// position can be set up with either to move, and the game's `player` does not say.
    fn player_to_move(&self, _position: &Self::Position) -> Option<usize> {
        None
    }

    /// What the player who starts is called, and the other, each as one word.
    fn player_names(&self) -> [&str; 2] {
        PLAYER_NAMES
    }

    /// How a finished game ended, such as `no pawns`.
    fn ending_reason(&self, _position: &Self::Position) -> Option<String> {
        None
    }
}

pub const PLAYER_NAMES: [&str; 2] = ["First", "Second"];

/// The place of `text` among the `words` for a position's legal moves or rolls.
pub fn find_word(
    words: impl Iterator<Item = String>,
    text: &str,
    kind: &str,
) -> Result<usize, String> {
    /// An error lists the words, unless there are more than this.
    const MOST_LISTED: usize = 16;

    let mut others = Vec::new();
    for (index, word) in words.enumerate() {
        if word == text {
            return Ok(index);
        }
        others.push(word);
    }

    let mut alike = (0..others.len()).filter(|&index| others[index].eq_ignore_ascii_case(text));
    if let (Some(only), None) = (alike.next(), alike.next()) {
        return Ok(only);
    }

    let mut why = format!("illegal {kind} {}", quoted(text));
    if others.len() <= MOST_LISTED {
        why += &format!("; the {kind}s are {}", others.join(" "));
    }
    Err(why)
}
