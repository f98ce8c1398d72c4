//! Another program as a player, over the Universal Game Interface.

use std::time::Duration;

use oihan_baso::Move;
use oihan_search::{Limits, Stop};

use super::openings::write_game;
use super::{BasoXake, Turn};
use crate::lines::Deadline;
use crate::process::Process;
use crate::{Fault, Player};

/// How much longer than its time a program may take over a move before it counts as hung.
const GRACE: Duration = Duration::from_secs(2);
/// How long it may take to get ready, and over a move that has no time limit.
const PATIENCE: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(60)];

#[derive(Clone)]
pub struct UgiOptions {
    pub command: Vec<String>,
    pub settings: Vec<(String, String)>,
    pub limits: Option<Limits>,
    /// Replaces the grace and the patience.
    pub timeout: Option<Duration>,
}

pub struct UgiPlayer {
    process: Process,
    options: UgiOptions,
    greeted: bool,
}

impl UgiPlayer {
    /// The greeting waits for the first game, so that a program that fails it forfeits like any other.
    pub fn start(options: UgiOptions) -> Result<UgiPlayer, Fault> {
        Ok(UgiPlayer {
            process: Process::start(&options.command)?,
            options,
            greeted: false,
        })
    }

    fn exchange(&self, request: &str, reply: &str, stop: &Stop) -> Result<(), Fault> {
        self.process.send(request);
        self.process.wait_for(
            Deadline::after(self.options.timeout.unwrap_or(PATIENCE[0])),
            stop,
            |line| (line == reply).then_some(()),
        )
    }
}

impl Player<BasoXake> for UgiPlayer {
    fn new_game(&mut self, _: u64, stop: &Stop) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.greeted, true) {
            self.exchange("ugi", "ugiok", stop)?;
            self.options.settings.iter().for_each(|(name, value)| {
                self.process
                    .send(&format!("setoption name {name} value {value}"))
            });
        }
        self.process.send("uginewgame");
        self.exchange("isready", "readyok", stop)
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<Move, Fault> {
        let limits = self.options.limits.as_ref().unwrap_or(&turn.limits);
        let clocks = turn.clocks.map(|[white, black]| {
            let [a, b, c, d] = [
                white.remaining,
                black.remaining,
                white.increment,
                black.increment,
            ]
            .map(|time| time.as_millis());
            format!(" p1time {a} p2time {b} p1inc {c} p2inc {d}")
        });
        let parts = [
            clocks,
            limits
                .time
                .map(|time| format!(" movetime {}", time.as_millis().max(1))),
            limits.depth.map(|depth| format!(" depth {depth}")),
            limits.nodes.map(|nodes| format!(" nodes {nodes}")),
        ];
        let time = turn
            .limits
            .clock
            .map(|clock| clock.remaining)
            .or(limits.time);
        let slack =
            self.options
                .timeout
                .unwrap_or(if time.is_some() { GRACE } else { PATIENCE[1] });
        self.process.send(&format!(
            "position {}\ngo{}",
            write_game(&turn.board),
            parts.into_iter().flatten().collect::<String>()
        ));
        let answer = self.process.wait_for(
            Deadline::after(time.unwrap_or_default().saturating_add(slack)),
            stop,
            |line| {
                let mut words = line.split_whitespace();
                (words.next() == Some("bestmove"))
                    .then(|| words.next().unwrap_or("").parse::<Move>())
            },
        )?;
        answer.map_err(Fault::new)
    }
}

impl Drop for UgiPlayer {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}
