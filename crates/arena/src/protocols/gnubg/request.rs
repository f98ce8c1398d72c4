//! Reading a client's line. Keywords ignore case.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use oihan_backgammon::Win;
use oihan_files::quoted;

use super::fibs::{self, BoardError, Question, Rules};

pub enum Request {
    /// A board line, which asks for a play or a cube action.
    Action(Query),
    /// `evaluation fibsboard`, which asks for the chances.
    Evaluation(Query),
    Set(Setting),
    Help,
    Version,
    Quit,
}

/// A board line and the keywords after it.
pub struct Query {
    pub question: Question,
    pub plies: Option<u32>,
    pub cubeful: Option<bool>,
    /// What the player on roll offers to lose.
    pub resignation: Option<Win>,
}

/// What a `set` command changes.
pub enum Setting {
    Jacoby(bool),
    Crawford(bool),
    /// How many redoubles may follow a double: 1 allows a beaver, and 2 a raccoon too.
    Beavers(u32),
    NewInterface(bool),
    Debug(bool),
}

/// Why a line could not be answered.
#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("no command given")]
    Empty,
    #[error("unknown command {}", quoted(.0))]
    Command(String),
    #[error("there is no setting {}", quoted(.0))]
    Setting(String),
    #[error("{keyword} needs {expected}, not {}", quoted(.found))]
    Value {
        keyword: String,
        expected: &'static str,
        found: String,
    },
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error(transparent)]
    Engine(#[from] oihan_backgammon_engine::Error),
}

impl Request {
    /// `rules` hold unless the line itself says otherwise.
    pub fn parse(line: &str, rules: Rules) -> Result<Request, RequestError> {
        let line = line.to_ascii_lowercase();
        let (command, board) = line.split_at(line.find("board:").unwrap_or(line.len()));
        let words: Vec<&str> = command.split_whitespace().collect();

        match words[..] {
            [] if board.is_empty() => Err(RequestError::Empty),
            [] => Query::parse(board, rules).map(Request::Action),
            ["evaluation", "fibsboard"] => Query::parse(board, rules).map(Request::Evaluation),
            ["set", name, value] => Setting::parse(name, value).map(Request::Set),
            ["help"] => Ok(Request::Help),
            ["version"] => Ok(Request::Version),
            ["quit" | "exit"] => Ok(Request::Quit),
            _ => Err(RequestError::Command(line.clone())),
        }
    }
}

fn wrong_value(keyword: &str, expected: &'static str, found: &str) -> RequestError {
    RequestError::Value {
        keyword: keyword.to_owned(),
        expected,
        found: found.to_owned(),
    }
}

/// On is 1 and off is 0.
fn as_count(value: &str) -> Option<u32> {
    match value {
        "on" | "yes" | "true" => Some(1),
        "off" | "no" | "false" => Some(0),
        number => number.parse().ok(),
    }
}

fn count(keyword: &str, value: &str) -> Result<u32, RequestError> {
    as_count(value).ok_or_else(|| wrong_value(keyword, "on or off", value))
}

fn switch(keyword: &str, value: &str) -> Result<bool, RequestError> {
    count(keyword, value).map(|count| count > 0)
}

impl Setting {
    fn parse(name: &str, value: &str) -> Result<Setting, RequestError> {
        match (name, value) {
            ("jacobyrule", _) => switch(name, value).map(Setting::Jacoby),
            ("crawfordrule", _) => switch(name, value).map(Setting::Crawford),
            ("beavers", _) => count(name, value).map(Setting::Beavers),
            ("debug", _) => switch(name, value).map(Setting::Debug),
            ("interface", "new" | "old") => Ok(Setting::NewInterface(value == "new")),
            ("interface", _) => Err(wrong_value(name, "new or old", value)),
            _ => Err(RequestError::Setting(name.to_owned())),
        }
    }
}

/// The keywords after a board line, as they are read.
struct Keywords<'a> {
    words: Peekable<SplitWhitespace<'a>>,
    rules: Rules,
    plies: Option<u32>,
    cubeful: Option<bool>,
    resignation: Option<Win>,
}

impl<'a> Keywords<'a> {
    fn value(&mut self) -> &'a str {
        self.words.next().unwrap_or_default()
    }

    fn number<T: std::str::FromStr>(&mut self, keyword: &str) -> Result<T, RequestError> {
        let value = self.value();
        value
            .parse()
            .map_err(|_| wrong_value(keyword, "a number", value))
    }

    fn resignation(&mut self) -> Result<Option<Win>, RequestError> {
        match self.value() {
            "0" => Ok(None),
            "1" => Ok(Some(Win::Single)),
            "2" => Ok(Some(Win::Gammon)),
            "3" => Ok(Some(Win::Backgammon)),
            other => Err(wrong_value("resignation", "0 to 3 points", other)),
        }
    }

    fn apply(&mut self, keyword: &str) -> Result<(), RequestError> {
        match keyword {
            "plies" => self.plies = Some(self.number(keyword)?),
            "cubeful" => self.cubeful = Some(true),
            "cubeless" => self.cubeful = Some(false),
            "cube" => self.cubeful = Some(switch(keyword, self.value())?),
            "resignation" => self.resignation = self.resignation()?,
            "jacobyrule" => self.rules.jacoby = switch(keyword, self.value())?,
            "crawfordrule" => self.rules.crawford = switch(keyword, self.value())?,
            "beavers" => self.rules.beavers = switch(keyword, self.value())?,

            // These only make GNU Backgammon's answer worse or quicker, so ours ignores them.
            "noise" => _ = self.number::<f64>(keyword)?,
            "prune" | "deterministic" => _ = self.words.next_if(|word| as_count(word).is_some()),

            _ => return Err(RequestError::Setting(keyword.to_owned())),
        }
        Ok(())
    }
}

impl Query {
    fn parse(text: &str, rules: Rules) -> Result<Query, RequestError> {
        // Names may hold spaces, so the board ends at the first space after the last colon.
        let last_field = text.rfind(':').unwrap_or(0);
        let space = text[last_field..].find(char::is_whitespace);
        let (board, rest) = text.split_at(space.map_or(text.len(), |space| last_field + space));

        let mut keywords = Keywords {
            words: rest.split_whitespace().peekable(),
            rules,
            plies: None,
            cubeful: None,
            resignation: None,
        };
        while let Some(keyword) = keywords.words.next() {
            keywords.apply(keyword)?;
        }

        Ok(Query {
            question: fibs::parse(board, keywords.rules)?,
            plies: keywords.plies,
            cubeful: keywords.cubeful,
            resignation: keywords.resignation,
        })
    }
}
