//! What one cell of a row says.

use oihan_backgammon::Win;

use crate::backgammon::Action;

pub enum Entry<'a> {
    /// Two digits, which need not be dice, and whatever is written after them.
    Roll {
        dice: &'a str,
        play: &'a str,
    },
    /// `00:`, the place of a player who did not roll.
    NoRoll,
    /// With the cube's value, as in `Doubles => 2`, if that is given.
    Cube {
        action: Action,
        value: Option<u32>,
    },
    Wins(Amount),
    /// `Resigns`, `Resign gammon`, `Resigned Match` or `Losses 2 point`.
    GivesUp {
        amount: Amount,
        /// Whether the word always stands in the loser's column. Some are found in either.
        marks_loser: bool,
    },
}

/// How much a result says was won or given up.
#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub points: Option<u32>,
    pub size: Option<Win>,
    pub is_match: bool,
}

/// The first word of an entry that is not a roll.
#[derive(Clone)]
enum Verb {
    Cube(Action),
    Wins,
    Loses,
    /// The game was given up, by one player or the other.
    GivenUp,
}

impl Verb {
    fn parse(word: &str) -> Option<Verb> {
        let word = word.trim_end_matches(['.', ':', '!']).to_ascii_lowercase();

        // A bare `pass` is missing on purpose: it is a blocked roll's play.
        Some(match word.as_str() {
            "double" | "doubles" | "redouble" | "redoubles" => Verb::Cube(Action::Double),
            "take" | "takes" | "accept" | "accepts" => Verb::Cube(Action::Take),
            "drop" | "drops" | "passes" | "reject" | "rejects" => Verb::Cube(Action::Pass),
            "beaver" | "beavers" => Verb::Cube(Action::Beaver),
            "raccoon" | "raccoons" | "racoons" | "otters" => Verb::Cube(Action::Raccoon),
            "win" | "wins" | "won" => Verb::Wins,
            "losses" | "loses" | "lost" | "resigns" | "forfeits" => Verb::Loses,
            "resign" | "resigned" | "forfeit" | "forfeited" | "timeout" => Verb::GivenUp,
            _ => return None,
        })
    }
}

fn is_dice(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b':', ..])
}

pub fn starts_entry(word: &str) -> bool {
    is_dice(word) || Verb::parse(word).is_some()
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Entry<'a>> {
        if is_dice(text) {
            let (dice, play) = text.split_once(':')?;
            let play = without_spare_dice(play);
            return Some(if dice == "00" && !has_moves(play) {
                Entry::NoRoll
            } else {
                Entry::Roll { dice, play }
            });
        }

        let amount = Amount::parse(text);
        Some(match Verb::parse(text.split_whitespace().next()?)? {
            Verb::Cube(action) => Entry::Cube {
                action,
                value: amount.points,
            },
            Verb::Wins => Entry::Wins(amount),
            verb @ (Verb::Loses | Verb::GivenUp) => Entry::GivesUp {
                amount,
                marks_loser: matches!(verb, Verb::Loses),
            },
        })
    }

    /// Whether it is a roll or a cube action, and not part of the result.
    pub fn is_action(&self) -> bool {
        matches!(self, Entry::Roll { .. } | Entry::Cube { .. })
    }

    /// Whether it moves a checker or the cube, as a roll with no play shown does not.
    pub fn shows_move(&self) -> bool {
        match self {
            Entry::Roll { play, .. } => !play.is_empty() && !is_hidden(play),
            other => other.is_action(),
        }
    }
}

/// Whether a play is written as unknown: `???`, or `Illegal play` with no position.
pub fn is_hidden(play: &str) -> bool {
    play.starts_with('?') || (is_marked_illegal(play) && !play.contains('('))
}

pub fn is_marked_illegal(play: &str) -> bool {
    let word = "illegal";
    play.get(..word.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(word))
}

fn has_moves(play: &str) -> bool {
    play.contains('/')
}

/// eXtreme Gammon writes `0/0` for each die that had nothing left to move.
fn without_spare_dice(play: &str) -> &str {
    let mut play = play.trim();
    while let Some(rest) = play.strip_suffix("0/0")
        && !rest.ends_with(|c: char| !c.is_whitespace())
    {
        play = rest.trim_end();
    }
    play
}

impl Amount {
    fn parse(text: &str) -> Amount {
        let mut amount = Amount::default();
        let text = text.to_ascii_lowercase();

        for word in text.split(|c: char| !c.is_ascii_alphanumeric()) {
            match word {
                "normal" | "single" => amount.size = Some(Win::Single),
                "gammon" => amount.size = Some(Win::Gammon),
                "backgammon" => amount.size = Some(Win::Backgammon),
                "match" => amount.is_match = true,
                _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    // Too many digits are as impossible as any other huge number.
                    let digits = word.trim_end_matches(char::is_alphabetic);
                    amount
                        .points
                        .get_or_insert(digits.parse().unwrap_or(u32::MAX));
                }
                _ => {}
            }
        }
        amount
    }

    /// This amount, with whatever it leaves unsaid taken from `other`.
    pub fn or(self, other: Amount) -> Amount {
        Amount {
            points: self.points.or(other.points),
            size: self.size.or(other.size),
            is_match: self.is_match || other.is_match,
        }
    }
}
