//! Records of any game that has a notation.

use std::path::Path;

use oihan_files::quoted;
use oihan_search::any::{AnyGame, Board, State};

use crate::Error;
use crate::error::Fault;
use crate::game::{self, GameRecord, Recorded, SetUp, VERSION};

/// What follows a roll, to tell it from the move.
const ROLL_MARK: char = ':';

/// One game of an [`AnyGame`]. It displays as the text of a record.
///
/// ```
/// use oihan_records::any::Record;
///
/// let game = oihan_games::named("ur")?;
/// let mut record = Record::parse(&game, r#"[Light "Ann"] 1. 2: 0-2 {Slow.} 3:"#)?;
/// assert_eq!(record.names(), ["Ann", "Dark"]);
///
/// record.board.push_word("0-3")?;
/// assert!(record.to_string().ends_with("1. 2: 0-2 {Slow.} 3: 0-3 *\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Record = GameRecord<Board>;

impl Record {
    /// Reads every game in a file. They may have a million moves and rolls in all.
    pub fn load(game: &AnyGame, path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        game::load(path.as_ref(), game.clone())
    }

    /// Reads every game in a text.
    pub fn parse_all(game: &AnyGame, text: &str) -> Result<Vec<Self>, Error> {
        game::parse_all(text, game.clone())
    }

    /// Reads a text that has one game.
    pub fn parse(game: &AnyGame, text: &str) -> Result<Self, Error> {
        game::only(Self::parse_all(game, text)?)
    }
}

impl Recorded for Board {
    fn heading(&self) -> (String, &'static str) {
        (self.game().name().into(), VERSION)
    }

    fn set_up_tags(&self) -> Vec<(&'static str, String)> {
        Vec::from_iter(
            self.is_set_up()
                .then(|| ("FEN", self.states()[0].to_string())),
        )
    }

    fn name_tags(&self) -> [&str; 2] {
        self.game().player_names()
    }

    fn plies(&self) -> usize {
        self.actions().len()
    }

    fn words(&self) -> impl Iterator<Item = (usize, String)> {
        let made = self.states().iter().zip(self.actions());
        made.map(|(state, &action)| (state.player(), written(state, action)))
    }

    fn is_legal(&self, plies: usize, word: &str) -> bool {
        let Some(state) = self.states().get(plies) else {
            return false;
        };
        (0..state.actions()).any(|action| written(state, action) == word)
    }

    fn push_word(&mut self, word: &str) -> Result<(), Fault> {
        let state = self.state();
        let marked = word
            .rsplit_once(ROLL_MARK)
            .filter(|_| state.is_before_roll());

        // The move may follow the mark with no space.
        let (first, rest) = marked.unwrap_or((word, ""));
        Board::push_word(self, first)?;
        if !rest.is_empty() {
            Board::push_word(self, rest)?;
        }
        Ok(())
    }

    fn winner(&self) -> Option<Option<usize>> {
        Some(self.ending()?.winner())
    }
}

fn written(state: &State, action: usize) -> String {
    let mut word = state.write(action);
    word.extend(state.is_before_roll().then_some(ROLL_MARK));
    word
}

impl SetUp for AnyGame {
    type Board = Board;

    /// A board keeps every state with its moves, which is some hundreds of bytes for each.
    const MOST_PLIES: usize = 1_000_000;

    fn add_tag(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        if name == "variant" && plain(value) != plain(self.name()) {
            return Err(format!("this is a game of {}, not {}", quoted(value), self.name()).into());
        }
        Ok(())
    }

    fn board(&self, fen: Option<&str>) -> Result<Board, Fault> {
        Ok(match fen {
            None => AnyGame::board(self),
            // So a game that cannot read positions can still read its own records.
            Some(fen) if fen == self.start().to_string() => self.board_at(self.start().clone()),
            Some(fen) => self.board_at(self.parse_position(fen)?),
        })
    }
}
