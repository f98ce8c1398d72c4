//! What the server needs of an engine.

use std::time::Duration;

use oihan_search::Limits;
use oihan_search::alphabeta::Score;

use super::Spoken;
use super::options::SetOption;
use crate::Fault;
use crate::turns::as_number;

/// Takes the lines of play found so far, the best first.
pub type Report<'a> = &'a mut (dyn FnMut(Vec<Info>) + Send);

/// An engine that can be served. Its faults are for the client to read.
pub trait Engine {
    type Turn: Spoken + Send;

    /// Changes an option that the server announced. Any memory that this needs is ready when it
    /// returns.
    fn set_option(&mut self, _option: SetOption) -> Result<(), Fault> {
        Ok(())
    }

    fn new_game(&mut self) -> Result<(), Fault>;

    /// The best move, in words.
    fn search(
        &mut self,
        turn: &Self::Turn,
        limits: &Limits,
        report: Report,
    ) -> Result<String, Fault>;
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
            format!("cp {}", as_number(self.score))
        }
    }
}
