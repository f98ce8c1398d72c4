//! A game between a person and the engine, or two people, whatever its interface.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use oihan_search::{Error, Limits};

use super::{Board, Driver, Engine, Judgement, Level, Record, State};
use crate::Grade;

/// Enough to see a person's tactical mistakes. The time is for a slow game, which must not keep
/// them waiting.
const ADVICE_NODES: u64 = 100_000;
const ADVICE_TIME: Duration = Duration::from_millis(500);

/// Who plays, for [`play`](super::play) and [`Session`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayOptions {
    /// The computer's strength; 3 by default. With `None`, two people play and it only advises.
    pub level: Option<Level>,
    /// The person's side: 0, the default, for the player who starts a game, or 1.
    pub player: usize,
    /// The seed of the dice and of the computer's lapses; random by default.
    pub seed: u64,
    /// The longest that the computer thinks about a move, whatever its level.
    pub time: Option<Duration>,
    /// A new file in which [`play`](super::play) saves the game after every move.
    pub file: Option<PathBuf>,
}

impl Default for PlayOptions {
    fn default() -> PlayOptions {
        PlayOptions {
            level: Some(Level::default()),
            player: 0,
            seed: RandomState::new().hash_one(()),
            time: None,
            file: None,
        }
    }
}

impl PlayOptions {
    /// Sets the computer's strength.
    #[must_use]
    pub fn level(self, level: impl Into<Option<Level>>) -> PlayOptions {
        let level = level.into();
        PlayOptions { level, ..self }
    }

    /// Sets the person's side.
    #[must_use]
    pub fn player(self, player: usize) -> PlayOptions {
        PlayOptions { player, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> PlayOptions {
        PlayOptions { seed, ..self }
    }

    /// Sets the file.
    #[must_use]
    pub fn file(self, path: impl Into<PathBuf>) -> PlayOptions {
        let file = Some(path.into());
        PlayOptions { file, ..self }
    }
}

/// A game in progress with its dice, the computer's moves, hints and warnings.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use oihan::any::{PlayOptions, Session};
///
/// let game = oihan::games::named("connect-four")?;
/// let mut session = Session::new(game.board().into(), PlayOptions::default())?;
///
/// session.enter("4")?;
/// while session.advance()? {}
/// assert_eq!(session.board().actions().len(), 2);
/// # }
/// # Ok::<(), oihan::search::Error>(())
/// ```
pub struct Session {
    record: Record,
    options: PlayOptions,
    opponent: Box<dyn Engine>,
    /// A second engine, so that its deep searches cannot strengthen a weak opponent.
    adviser: Box<dyn Engine>,
}

impl Session {
    /// Goes on from the end of `record`, in which the computer is then named with its level.
    pub fn new(mut record: Record, options: PlayOptions) -> Result<Session, Error> {
        if options.player > 1 {
            let why = format!("the player must be 0 or 1, not {}", options.player);
            return Err(Error::InvalidOption(why));
        }
        if let Some(level) = options.level {
            record.set_name(
                1 - options.player,
                &format!("oihan level {}", level.number()),
            );
        }

        let game = record.board.game();
        Ok(Session {
            opponent: game.engine(Driver::default())?,
            adviser: game.engine(Driver::default())?,
            record,
            options,
        })
    }

    /// The game so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The record's board.
    pub fn board(&self) -> &Board {
        &self.record.board
    }

    /// Whether the computer plays this side.
    pub fn is_computer(&self, player: usize) -> bool {
        self.options.level.is_some() && player != self.options.player
    }

    /// Whether the moves have ended the game, or a resignation or agreement in the record.
    pub fn is_over(&self) -> bool {
        self.record.result() != "*"
    }

    /// Throws the dice or makes the computer's move, and says whether either was due.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if self.is_over() {
            return Ok(false);
        }

        let PlayOptions { level, seed, .. } = self.options;
        if self.record.board.roll(seed)? {
            return Ok(true);
        }
        let Some(level) = level.filter(|_| self.is_computer(self.board().state().player())) else {
            return Ok(false);
        };

        let mut limits = Limits::new();
        limits.time = self.options.time;
        let action = level.choose(&mut self.opponent, &self.record.board, seed, &limits)?;
        self.record.board.push(action).map(|()| true)
    }

    /// Makes a person's move, and returns a warning if it is a blunder.
    pub fn enter(&mut self, text: &str) -> Result<Option<String>, Error> {
        let state = self.state_to_move()?;
        let action = state.parse(text)?;
        if state.actions() == 1 {
            return self.record.board.push(action).map(|()| None);
        }

        let judged = Judgement::new(&mut self.adviser, &self.record.board, action, &advice())?;
        self.record.board.push(action)?;

        Ok((judged.grade == Grade::Blunder).then(|| {
            format!(
                "Blunder: your chances fell from {} to {}. Better was {}; undo takes it back.",
                percent(judged.before),
                percent(judged.after),
                state.write(judged.best)
            )
        }))
    }

    /// The engine's advice.
    pub fn hint(&mut self) -> Result<String, Error> {
        let state = self.state_to_move()?;
        let board = &self.record.board;
        let found = self.adviser.think(board, &advice(), 1, &mut |_| Ok(()))?;
        let best = found.lines.first().ok_or(Error::Interrupted)?;

        let chances = percent(board.game().expectation(best)?);
        let word = state.write(best.pv[0]);
        Ok(format!("Hint: {word}, for an expected score of {chances}."))
    }

    /// Goes back to a person's last choice of move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let played = self.board().actions().len();
        let is_choice = |state: &State| {
            !self.is_computer(state.player()) && !state.is_before_roll() && state.actions() > 1
        };
        let Some(ply) = self.board().states()[..played].iter().rposition(is_choice) else {
            return false;
        };

        for _ in ply..played {
            self.record.board.pop();
        }
        self.record.comments.retain(|&after, _| after <= ply);
        self.record.decided = None;
        true
    }

    /// The last roll or move in words, such as `Dark rolls 3` or `2. Dark 0-3`.
    pub fn last_action(&self) -> Option<String> {
        let mut before = self.board().clone();
        let action = before.pop()?;

        let state = before.state();
        let side = before.game().player_names()[state.player()];
        Some(match state.is_before_roll() {
            true => format!("{side} rolls {}", state.write(action)),
            false => format!("{}. {side} {}", before.move_number(), state.write(action)),
        })
    }

    /// How the game ended, such as `White wins (no pawns)`, once it has.
    pub fn ending(&self) -> Option<String> {
        let Some(ending) = self.board().ending() else {
            let result = self.record.result();
            return self.is_over().then(|| format!("The game ended {result}"));
        };

        let sides = self.board().game().player_names();
        let result = ending
            .winner()
            .map(|winner| format!("{} wins", sides[winner]));
        let result = result.unwrap_or("Draw".into());
        Some(match ending.reason.as_str() {
            "won" | "drawn" => result,
            reason if reason.starts_with("won by ") => result + &reason["won".len()..],
            reason => format!("{result} ({reason})"),
        })
    }

    /// Whose move it is, with the legal moves if they are few.
    pub fn prompt(&self) -> String {
        /// More than this would not fit on two lines.
        const MOST_LISTED: usize = 16;

        let state = self.board().state();
        let side = self.board().game().player_names()[state.player()];
        match state.actions() {
            ..=MOST_LISTED => format!("{side} to move: {}", self.moves()),
            _ => format!("{side} to move."),
        }
    }

    /// The legal moves in words.
    pub fn moves(&self) -> String {
        let state = self.board().state();
        Vec::from_iter((0..state.actions()).map(|action| state.write(action))).join(" ")
    }

    fn state_to_move(&self) -> Result<State, Error> {
        let state = self.board().state();
        if self.is_over() {
            return Err(Error::GameOver);
        }
        if state.is_before_roll() {
            return Err(Error::InvalidOption("a move comes after the roll".into()));
        }
        Ok(state.clone())
    }
}

fn advice() -> Limits {
    Limits::new().nodes(ADVICE_NODES).time(ADVICE_TIME)
}

fn percent(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}
