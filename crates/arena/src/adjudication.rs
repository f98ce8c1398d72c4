//! Ending a game early, once its result is plain.

use std::fmt;
use std::str::FromStr;

use oihan_files::quoted;

use crate::{Error, Verdict};

/// When the referee ends a game early. By default it never does.
///
/// A win or a draw needs both players to agree, through [`Player::last_score`], for some plies in a
/// row. A ply is one player's move. The margins are in the units of the players' evaluations.
///
/// ```
/// use oihan_arena::Adjudication;
///
/// let rules: Adjudication = "win=600,max_plies=400".parse()?;
/// assert_eq!(rules.win, Some(600));
/// assert_eq!(rules.win_plies, 8);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
///
/// [`Player::last_score`]: crate::Player::last_score
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Adjudication {
    /// A side wins when both players put it at least this far ahead.
    pub win: Option<u32>,
    /// For how many plies in a row they must say so; 8 by default, and never fewer than 2.
    pub win_plies: u32,
    /// The game is drawn when both players' scores are no farther from zero than this.
    pub draw: Option<u32>,
    /// For how many plies in a row they must say so; 16 by default, and never fewer than 2.
    pub draw_plies: u32,
    /// The plies to play before those begin to count, since most games start level; 60 by default.
    pub draw_after: u32,
    /// The game is drawn once the players have made this many plies.
    pub max_plies: Option<u32>,
}

impl Default for Adjudication {
    fn default() -> Adjudication {
        Adjudication {
            win: None,
            win_plies: 8,
            draw: None,
            draw_plies: 16,
            draw_after: 60,
            max_plies: None,
        }
    }
}

impl Adjudication {
    /// Itself, unless it can never end a game.
    pub(crate) fn if_active(self) -> Option<Adjudication> {
        let is_active = self.win.is_some() || self.draw.is_some() || self.max_plies.is_some();
        is_active.then_some(self)
    }

    /// The end of a game's description.
    pub(crate) fn clause(self) -> String {
        match self.if_active() {
            Some(rules) => format!(", adjudicated at {rules}"),
            None => String::new(),
        }
    }

    fn assign(&mut self, assignment: &str) -> Result<(), Error> {
        let invalid = |why: &str| {
            Error::InvalidOption(format!("the adjudication {} {why}", quoted(assignment)))
        };
        let (key, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        let Ok(number) = value.trim().parse() else {
            return Err(invalid("needs the form key=number"));
        };

        match key.trim().to_ascii_lowercase().replace('-', "_").as_str() {
            "win" => self.win = Some(number),
            "win_plies" => self.win_plies = number,
            "draw" => self.draw = Some(number),
            "draw_plies" => self.draw_plies = number,
            "draw_after" => self.draw_after = number,
            "max_plies" => self.max_plies = Some(number),
            _ => {
                let why = "is none of win, win_plies, draw, draw_plies, draw_after and max_plies";
                return Err(invalid(why));
            }
        }
        Ok(())
    }
}

/// Reads the fields as `key=number,key=number`.
impl FromStr for Adjudication {
    type Err = Error;

    fn from_str(text: &str) -> Result<Adjudication, Error> {
        let mut rules = Adjudication::default();
        for assignment in text.split(',').filter(|part| !part.trim().is_empty()) {
            rules.assign(assignment)?;
        }
        Ok(rules)
    }
}

/// Writes the rules that are in force, as [`FromStr`] reads them.
impl fmt::Display for Adjudication {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(margin) = self.win {
            parts.push(format!("win={margin},win_plies={}", self.win_plies));
        }
        if let Some(margin) = self.draw {
            parts.push(format!("draw={margin},draw_plies={}", self.draw_plies));
            parts.push(format!("draw_after={}", self.draw_after));
        }
        if let Some(plies) = self.max_plies {
            parts.push(format!("max_plies={plies}"));
        }
        f.write_str(&parts.join(","))
    }
}

/// An unbroken run of plies in which the players held one opinion.
#[derive(Clone, Copy, Default)]
struct Streak {
    plies: u32,
    /// With extra turns, a long run could be one player's alone.
    has_spoken: [bool; 2],
}

impl Streak {
    fn note(&mut self, seat: usize, agrees: bool) {
        if agrees {
            self.plies += 1;
            self.has_spoken[seat] = true;
        } else {
            *self = Streak::default();
        }
    }

    fn has_lasted(&self, plies: u32) -> bool {
        self.plies >= plies && self.has_spoken == [true; 2]
    }
}

/// Applies an [`Adjudication`] to one game.
pub(crate) struct Adjudicator {
    rules: Adjudication,
    plies: u32,
    /// For each seat, the opinion that it is winning.
    winning: [Streak; 2],
    level: Streak,
}

impl Adjudicator {
    pub fn new(rules: Adjudication) -> Adjudicator {
        Adjudicator {
            rules,
            plies: 0,
            winning: Default::default(),
            level: Streak::default(),
        }
    }

    /// The player in `mover` has moved, thinking that it stood `score` ahead.
    pub fn note(&mut self, mover: usize, score: Option<i32>) {
        self.plies += 1;
        let score = score.map(i64::from);

        for (seat, streak) in self.winning.iter_mut().enumerate() {
            let lead = score.map(|score| if seat == mover { score } else { -score });
            let is_winning = match (lead, self.rules.win) {
                (Some(lead), Some(margin)) => lead > 0 && lead >= i64::from(margin),
                _ => false,
            };
            streak.note(mover, is_winning);
        }

        let is_level = match (score, self.rules.draw) {
            (Some(score), Some(margin)) => score.abs() <= i64::from(margin),
            _ => false,
        };
        let is_late_enough = self.plies > self.rules.draw_after;
        self.level.note(mover, is_level && is_late_enough);
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let has_won = |streak: &Streak| streak.has_lasted(self.rules.win_plies);
        let is_too_long = self.rules.max_plies.is_some_and(|most| self.plies >= most);

        if let Some(winner) = self.winning.iter().position(has_won) {
            Some(Verdict::finished(Some(winner), "adjudicated a win"))
        } else if self.level.has_lasted(self.rules.draw_plies) {
            Some(Verdict::finished(None, "adjudicated a draw"))
        } else if is_too_long {
            let reason = format!("adjudicated a draw after {} plies", self.plies);
            Some(Verdict::finished(None, reason))
        } else {
            None
        }
    }
}
