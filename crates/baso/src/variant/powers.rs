//! How far each piece walks and what it captures, and the same as text: `B=2 S=PSB`.

use std::fmt;
use std::str::FromStr;

use oihan_text::quoted;

use crate::{Colour, Error, Piece};

/// Stands for no prey at all.
const NOTHING: &str = "-";

/// Each piece's steps and captures. The default is the usual game's.
///
/// As text it is what differs from the usual, parted by spaces or commas: `B=2` gives the bear up
/// to two steps, and `S=SPB` lets the squirrel capture just squirrels, pawns and bears. With `S=-`
/// it captures nothing.
///
/// ```
/// use oihan_baso::Piece::{Bear, Pawn, Squirrel};
/// use oihan_baso::variant::Powers;
///
/// let powers = Powers::default().steps(Bear, 2).captures(Squirrel, [Squirrel, Pawn, Bear]);
/// assert_eq!("b=2, S=SPB".parse(), Ok(powers));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Powers {
    pub(super) steps: [u32; 5],
    /// By hunter, then by prey.
    pub(super) captures: [[bool; 5]; 5],
}

impl Default for Powers {
    fn default() -> Powers {
        Powers {
            steps: Piece::ALL.map(|piece| piece.steps().into()),
            captures: Piece::ALL.map(|hunter| Piece::ALL.map(|prey| prey <= hunter)),
        }
    }
}

impl Powers {
    /// The most steps that a piece may take: enough to cross the largest empty board.
    pub const MAX_STEPS: u8 = 20;

    /// Gives a piece up to this many steps a move, from 1 to 20.
    #[must_use]
    pub fn steps(mut self, piece: Piece, steps: u32) -> Powers {
        self.steps[piece as usize] = steps;
        self
    }

    /// Lets a piece capture these, and nothing else.
    #[must_use]
    pub fn captures(mut self, hunter: Piece, prey: impl IntoIterator<Item = Piece>) -> Powers {
        let captures = &mut self.captures[hunter as usize];
        *captures = [false; 5];
        for piece in prey {
            captures[piece as usize] = true;
        }
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for (piece, steps) in Piece::ALL.into_iter().zip(self.steps) {
            if !(1..=Powers::MAX_STEPS.into()).contains(&steps) {
                return Err(bad_steps(piece, steps));
            }
        }
        Ok(())
    }

    /// The powers with one rule of their text applied.
    fn with_rule(self, piece: Piece, value: &str) -> Result<Powers, Error> {
        if is_about_steps(value) {
            let steps = value.parse().map_err(|_| bad_steps(piece, quoted(value)))?;
            return Ok(self.steps(piece, steps));
        }

        let letters = if value == NOTHING { "" } else { value };
        let prey = letters.chars().map(|letter| letter.to_string().parse());
        Ok(self.captures(piece, prey.collect::<Result<Vec<Piece>, Error>>()?))
    }

    fn prey_letters(&self, hunter: Piece) -> String {
        let is_prey = |prey: &Piece| self.captures[hunter as usize][*prey as usize];
        let letters: String = Piece::ALL.into_iter().filter(is_prey).map(letter).collect();
        if letters.is_empty() {
            NOTHING.into()
        } else {
            letters
        }
    }
}

fn letter(piece: Piece) -> char {
    piece.letter(Colour::White)
}

fn is_about_steps(value: &str) -> bool {
    value.contains(|character: char| character.is_ascii_digit())
}

fn bad_steps(piece: Piece, steps: impl fmt::Display) -> Error {
    Error::InvalidVariant(format!(
        "the {piece} must take from 1 to {} steps, not {steps}",
        Powers::MAX_STEPS
    ))
}

impl FromStr for Powers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Powers, Error> {
        let mut powers = Powers::default();
        let mut given = Vec::new();

        for rule in text.replace(',', " ").split_whitespace() {
            let Some((piece, value)) = rule.split_once('=').filter(|(_, value)| !value.is_empty())
            else {
                let rule = quoted(rule);
                return Err(Error::InvalidVariant(format!(
                    "{rule} is not a rule such as B=2 or S=SPB"
                )));
            };
            let piece: Piece = piece.parse()?;

            let subject = if is_about_steps(value) {
                "steps"
            } else {
                "captures"
            };
            if given.contains(&(piece, subject)) {
                return Err(Error::InvalidVariant(format!(
                    "the {piece}'s {subject} are given twice"
                )));
            }
            given.push((piece, subject));

            powers = powers.with_rule(piece, value)?;
        }

        powers.check()?;
        Ok(powers)
    }
}

impl fmt::Display for Powers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = Powers::default();

        let mut rules = Vec::new();
        for (piece, steps) in Piece::ALL.into_iter().zip(self.steps) {
            if steps != usual.steps[piece as usize] {
                rules.push(format!("{}={steps}", letter(piece)));
            }
        }
        for (piece, captures) in Piece::ALL.into_iter().zip(self.captures) {
            if captures != usual.captures[piece as usize] {
                rules.push(format!("{}={}", letter(piece), self.prey_letters(piece)));
            }
        }
        f.pad(&rules.join(" "))
    }
}

impl fmt::Debug for Powers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Powers({self})")
    }
}
