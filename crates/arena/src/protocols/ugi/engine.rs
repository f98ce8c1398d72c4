//! What the server needs of an engine.

use std::fmt;
use std::time::Duration;

use oihan_search::alphabeta::{MAX_TABLE_MB, Score};
use oihan_search::{Limits, MAX_THREADS};

use super::Spoken;

/// An engine that can be served. Its errors are for the client to read.
pub trait Engine: Send {
    type Turn: Spoken + Send;

    /// The options that it takes.
    fn options(&self) -> Vec<EngineOption>;

    /// Changes one of them. Any memory that this needs is ready when it returns.
    fn set_option(&mut self, name: &str, value: Value) -> Result<(), String>;

    fn new_game(&mut self);

    /// The best move, in words. `report` is called with the lines found so far, the best first.
    fn search(
        &mut self,
        turn: &Self::Turn,
        limits: &Limits,
        report: &mut dyn FnMut(Vec<Info>),
    ) -> Result<String, String>;
}

/// An option as it is announced after `ugi`.
#[derive(Clone)]
pub struct EngineOption {
    pub name: &'static str,
    pub default: Value,
    /// The least and the most that a number may be.
    pub range: [usize; 2],
}

/// The value of an option.
#[derive(Clone)]
pub enum Value {
    Number(usize),
    #[cfg_attr(not(feature = "baso"), expect(dead_code))]
    Text(String),
}

impl EngineOption {
    pub fn number(name: &'static str, default: usize, range: [usize; 2]) -> EngineOption {
        EngineOption {
            name,
            default: Value::Number(default),
            range,
        }
    }

    pub fn threads(default: usize) -> EngineOption {
        EngineOption::number("Threads", default, [1, MAX_THREADS])
    }

    pub fn hash(default: usize) -> EngineOption {
        EngineOption::number("Hash", default, [1, MAX_TABLE_MB])
    }
}

impl fmt::Display for EngineOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, most] = self.range;

        write!(f, "option name {} ", self.name)?;
        match &self.default {
            Value::Number(number) => write!(f, "type spin default {number} min {least} max {most}"),
            Value::Text(text) => write!(f, "type string default {text}"),
        }
    }
}

/// One line of play that a search has found.
pub struct Info {
    pub depth: u32,
    pub score: Score,
    pub nodes: u64,
    pub elapsed: Duration,
    /// The moves expected, in words.
    pub pv: Vec<String>,
}

impl Info {
    /// Whether it tells nothing new but the time and the nodes.
    pub fn repeats(&self, other: &Info) -> bool {
        self.depth == other.depth && self.score == other.score && self.pv == other.pv
    }

    /// The `info` line for the move that ranks `rank`, from 1.
    pub fn line(&self, rank: usize) -> String {
        let Info { depth, nodes, .. } = self;
        let score = self.score_in_words();
        let time = self.elapsed.as_millis();
        let seconds = self.elapsed.max(Duration::from_micros(1)).as_secs_f64();
        let speed = (*nodes as f64 / seconds) as u64;
        let pv = self.pv.join(" ");

        format!(
            "info depth {depth} multipv {rank} score {score} time {time} nodes {nodes} \
             nps {speed} pv {pv}"
        )
    }

    /// A mate is counted in moves, each of which is two plies.
    fn score_in_words(&self) -> String {
        if let Some(plies) = self.score.plies_to_win() {
            format!("mate {}", plies.div_ceil(2))
        } else if let Some(plies) = self.score.plies_to_loss() {
            format!("mate -{}", plies.div_ceil(2))
        } else {
            format!("cp {}", crate::turns::as_number(self.score))
        }
    }
}
