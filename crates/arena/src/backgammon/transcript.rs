//! The moves of an arena game, as a results file keeps them.

use std::fmt;
use std::str::FromStr;

use oihan_backgammon::{Game, Position};

use super::Action;
use crate::Error;

/// Every game of a match, or one money game.
///
/// Its text has a line for each game: the XGID before the first roll, and then each action after a
/// comma. A play follows its dice, and a decision not to double is left out.
///
/// ```
/// use oihan_arena::backgammon::{Action, Transcript};
///
/// let text = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10, 31: 8/5 6/5, double, drop";
/// let transcript: Transcript = text.parse()?;
///
/// let (_start, actions) = transcript.games().next().unwrap();
/// assert_eq!(actions[1..], [Action::Double, Action::Pass]);
/// assert_eq!(transcript.to_string(), text);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Transcript(Vec<OneGame>);

#[derive(Clone, PartialEq, Eq, Debug)]
struct OneGame {
    start: Position,
    actions: Vec<Action>,
}

impl Transcript {
    /// Each game's position before the first roll, and what the players then did. The player in
    /// seat 0 is [`Player::Zero`](oihan_backgammon::Player::Zero).
    pub fn games(&self) -> impl ExactSizeIterator<Item = (&Position, &[Action])> {
        self.0.iter().map(|game| (&game.start, &game.actions[..]))
    }

    pub(super) fn begin_game(&mut self, start: Position) {
        self.0.push(OneGame {
            start,
            actions: Vec::new(),
        });
    }

    pub(super) fn push(&mut self, action: Action) {
        if let Some(game) = self.0.last_mut() {
            game.actions.push(action);
        }
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, game) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }

            f.write_str(&game.start.xgid())?;
            for action in &game.actions {
                match action {
                    Action::Play(play) => write!(f, ", {}: {play:#}", play.dice())?,
                    cube_action => write!(f, ", {}", in_words(cube_action))?,
                }
            }
        }
        Ok(())
    }
}

/// An action in GNU Backgammon's words, with a play written step by step.
pub fn in_words(action: &Action) -> String {
    match action {
        Action::Play(play) => format!("{play:#}"),
        Action::Pass => "drop".into(),
        Action::Raccoon => Action::Beaver.name().into(),
        other => other.name().into(),
    }
}

type AnyError = Box<dyn std::error::Error>;

/// Reads one action, and carries it out.
fn replay(game: &mut Game, entry: &str) -> Result<Action, AnyError> {
    let mut words = entry;
    if let Some((dice, play)) = entry.split_once(':') {
        game.roll(dice.parse()?)?;
        words = play;
    }

    let action = Action::parse(words, game.position())?;
    game.act(&action)?;
    Ok(action)
}

fn parse_game(line: &str) -> Result<OneGame, AnyError> {
    let mut entries = line.split(',');
    let start = Position::from_stored_xgid(entries.next().unwrap_or_default())?;

    let mut game = Game::from(start);
    let actions = entries
        .map(|entry| replay(&mut game, entry))
        .collect::<Result<_, _>>()?;
    Ok(OneGame { start, actions })
}

impl FromStr for Transcript {
    type Err = Error;

    fn from_str(text: &str) -> Result<Transcript, Error> {
        let parse_line = |(number, line)| {
            parse_game(line)
                .map_err(|why| Error::InvalidData(format!("transcript line {number}: {why}")))
        };
        let games = oihan_files::numbered_lines(text).map(parse_line);
        games.collect::<Result<_, _>>().map(Transcript)
    }
}
