//! Baso Xake on boards from 4×4 to 11×11, with any armies, steps and captures.
//!
//! A [`Variant`] is a starting position and the pieces' [`Powers`].
//!
//! ```
//! use oihan_baso::variant::{Powers, Variant};
//! use oihan_baso::{Board, Piece};
//!
//! let fast_bear = Powers::default().steps(Piece::Bear, 2);
//! let variant = Variant::new("wbw2/ppppp/5/PPPPP/2WBW w", fast_bear)?;
//! assert_eq!(variant.to_string(), "wbw2/ppppp/5/PPPPP/2WBW w 0 1 B=2");
//!
//! let mut board = Board::of(&variant);
//! board.push("d2d3".parse()?)?;
//! assert_eq!(board.position().fen(), "wbw2/ppppp/3P1/PPP1P/2WBW b 1 1");
//! # Ok::<(), oihan_baso::Error>(())
//! ```

mod powers;
mod rules;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use oihan_text::{quoted, trimmed};

pub use powers::Powers;
pub use rules::Rules;

use crate::state::State;
use crate::{Colour, Error, Position, fen};

const GAME: &str = "Baso Xake";

const USUAL: &str = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS w 0 1";

/// Each name with its variant's text. What a name means must never change.
const NAMED: [(&str, &str); 2] = [("usual", USUAL), ("bear-hunt", "usual B=2 S=SPB")];

/// A board, two armies and their powers. The default is the usual game. Clones share their memory.
///
/// As text it is its starting FEN and then its [`Powers`], or else one of [`Variant::names`].
///
/// ```
/// use oihan_baso::variant::Variant;
///
/// let variant: Variant = "srwbwrs/ppppppp/7/7/7/PPPPPPP/SRWBWRS w B=2 S=SPB".parse()?;
/// assert_eq!(variant.start().legal_moves().len(), 7);
///
/// let error = "bb2/4/4/PP2 w".parse::<Variant>().unwrap_err();
/// assert_eq!(error.to_string(), "invalid variant: Black has no pawn, and so has already lost");
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant(Arc<Definition>);

#[derive(PartialEq, Eq, Hash)]
struct Definition {
    start: State,
    rules: Rules,
}

impl Variant {
    /// The variant that starts from this FEN, which gives the board its size and each side its
    /// army.
    pub fn new(start: &str, powers: Powers) -> Result<Variant, Error> {
        powers.check()?;
        let size = fen::measure(start)?;
        let start: State = fen::parse(start, size)?;
        let rules = Rules::new(&start, size, powers);

        for colour in Colour::ALL {
            if start.lacks_pawns(colour) {
                return Err(Error::InvalidVariant(format!(
                    "{colour} has no pawn, and so has already lost"
                )));
            }
        }
        if rules.outcome(&start).is_some() {
            let turn = start.turn();
            return Err(Error::InvalidVariant(format!(
                "{turn} has no first move, and so has already lost"
            )));
        }
        Ok(Variant(Arc::new(Definition { start, rules })))
    }

    /// The usual game.
    pub fn usual() -> &'static Variant {
        static VARIANT: LazyLock<Variant> = LazyLock::new(|| {
            Variant::new(USUAL, Powers::default()).expect("the usual game is valid")
        });
        &VARIANT
    }

    /// The names that stand for a variant.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.into_iter().map(|(name, _)| name)
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        Variant::names().find(|name| name.parse().as_ref() == Ok(self))
    }

    /// The board, the armies and the powers.
    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Whether the rules are the usual ones, wherever the pieces start.
    pub fn has_usual_rules(&self) -> bool {
        self.rules() == Variant::usual().rules()
    }

    /// Fails unless the rules are the usual ones.
    pub fn require_usual_rules(&self) -> Result<(), Error> {
        if self.has_usual_rules() {
            return Ok(());
        }
        Err(Error::InvalidVariant(format!(
            "only the usual game can be used here, and this is a variant on {} squares",
            self.rules().size
        )))
    }

    /// `Baso Xake`, and unless it is the usual game, a colon and its text.
    pub fn title(&self) -> String {
        if self == Variant::usual() {
            GAME.into()
        } else {
            format!("{GAME}: {self}")
        }
    }

    /// The starting position.
    pub fn start(&self) -> Position {
        Position::new(self.clone(), self.0.start)
    }

    /// The position of a FEN. No side may have more of a piece than it starts with.
    pub fn position(&self, fen: &str) -> Result<Position, Error> {
        Ok(Position::new(self.clone(), self.rules().parse(fen)?))
    }
}

impl Default for Variant {
    fn default() -> Variant {
        Variant::usual().clone()
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Variant, Error> {
        if text.len() > fen::MAX_BYTES {
            let length = text.len();
            let limit = fen::MAX_BYTES;
            return Err(Error::InvalidVariant(format!(
                "{length} bytes is past the limit of {limit}"
            )));
        }

        let words: Vec<&str> = trimmed(text).split_whitespace().collect();
        let length = words.iter().position(|word| word.contains('='));
        let (start, powers) = words.split_at(length.unwrap_or(words.len()));

        let start = start.join(" ");
        let powers = powers.join(" ");
        if start.contains('/') {
            Variant::new(&start, powers.parse()?)
        } else {
            format!("{} {powers}", text_named(&start)?).parse()
        }
    }
}

fn text_named(name: &str) -> Result<&'static str, Error> {
    let found = NAMED
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, text)| text).ok_or_else(|| {
        let name = quoted(name);
        let names = Vec::from_iter(Variant::names()).join(", ");
        Error::InvalidVariant(format!(
            "{name} is neither a starting FEN nor a variant's name ({names})"
        ))
    })
}

/// The whole text, even of a variant with a name.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{} {}", self.start().fen(), self.rules().powers());
        f.pad(text.trim_end())
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variant({self})")
    }
}
