//! Another program as a player.

use std::path::Path;
use std::time::Duration;

use oihan_search::{Clock, Limits, Stop};

use super::Spoken;
use crate::deadline::Deadline;
use crate::protocols::process::Process;
use crate::spec::{Assignment, Spec};
use crate::time_control::limits_for_move;
use crate::turns::InProgress;
use crate::{Entrant, Error, Fault, Game, Player};

/// How long a program may take to get ready.
const TIME_TO_GET_READY: Duration = Duration::from_secs(10);

/// How much longer than its time it may take over a move before it counts as hung.
const GRACE: Duration = Duration::from_secs(2);

/// How long it may take over a move that has no time limit.
const TIME_WITHOUT_LIMIT: Duration = Duration::from_secs(60);

/// A larger program than this is known by its command alone.
const MAX_PROGRAM_BYTES: u64 = 1 << 30;

#[derive(Clone)]
struct Options {
    command: Vec<String>,
    settings: Vec<Assignment>,
    limits: Option<Limits>,
    /// Replaces each of the three allowances above.
    timeout: Option<Duration>,
}

struct Client {
    process: Process,
    options: Options,
    is_greeted: bool,
    last_score: Option<i32>,
}

/// The entrant of a description that starts with `ugi`. `rules` is an option that the game sets.
pub fn entrant<G: Game<View: Spoken<Move = G::Action>>>(
    mut spec: Spec,
    rules: Option<Assignment>,
) -> Result<Entrant<G>, Error> {
    let Some(command) = spec.take_command()? else {
        return Err(spec.invalid("it needs cmd=COMMAND"));
    };

    // An engine that has been rebuilt since a run began is another player.
    let checksum = checksum_of_program(Path::new(&command[0]));
    spec.identity = spec.identity.with_optional("program", checksum);

    let options = Options {
        command,
        settings: rules
            .into_iter()
            .chain(spec.take_prefixed("option."))
            .collect(),
        limits: spec.take_limits()?,
        timeout: spec.take_seconds("timeout")?,
    };
    spec.finish(move || Client::start(options.clone()))
}

fn checksum_of_program(program: &Path) -> Option<String> {
    let path = which::which(program).ok()?;
    let bytes = oihan_files::read_bounded(&path, MAX_PROGRAM_BYTES).ok()?;
    Some(format!("{:08x}", crc32fast::hash(&bytes)))
}

fn go_command(limits: &Limits, clocks: Option<[Clock; 2]>) -> String {
    let mut command = String::from("go");

    if let Some([first, second]) = clocks {
        command += &format!(" p1time {}", first.remaining.as_millis());
        command += &format!(" p2time {}", second.remaining.as_millis());
        command += &format!(" p1inc {}", first.increment.as_millis());
        command += &format!(" p2inc {}", second.increment.as_millis());
    }
    if let Some(time) = limits.time {
        command += &format!(" movetime {}", time.as_millis().max(1));
    }
    if let Some(depth) = limits.depth {
        command += &format!(" depth {depth}");
    }
    if let Some(nodes) = limits.nodes {
        command += &format!(" nodes {nodes}");
    }
    command
}

/// The score in an `info` line about the best move. A mate is beyond any margin.
fn score_in(line: &str) -> Option<i32> {
    let words: Vec<&str> = line
        .strip_prefix("info")?
        .split_whitespace()
        .take_while(|&word| word != "string")
        .collect();

    let is_about_another_move = |pair: &[&str]| pair[0] == "multipv" && pair[1] != "1";
    if words.windows(2).any(is_about_another_move) {
        return None;
    }

    words.windows(3).find_map(|three| match three {
        ["score", "cp", value] => value.parse().ok(),
        ["score", "mate", moves] if moves.parse::<i32>().ok()? > 0 => Some(i32::MAX),
        ["score", "mate", _] => Some(-i32::MAX),
        _ => None,
    })
}

fn best_move_in(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    (words.next()? == "bestmove").then(|| words.next().unwrap_or_default().to_owned())
}

impl Client {
    /// The greeting waits for the first game, so that a program that fails it forfeits like any
    /// other.
    fn start(options: Options) -> Result<Client, Fault> {
        Ok(Client {
            process: Process::start(&options.command)?,
            options,
            is_greeted: false,
            last_score: None,
        })
    }

    fn exchange(&self, request: &str, reply: &str, stop: &Stop) -> Result<(), Fault> {
        self.process.send(request);

        let deadline = Deadline::after(self.options.timeout.unwrap_or(TIME_TO_GET_READY));
        self.process
            .wait_for(deadline, stop, |line| (line == reply).then_some(()))
    }

    fn greet(&mut self, stop: &Stop) -> Result<(), Fault> {
        self.exchange("ugi", "ugiok", stop)?;
        for Assignment { key, value } in &self.options.settings {
            let command = format!("setoption name {key} value {value}");
            self.process.send(&command);
        }

        self.is_greeted = true;
        Ok(())
    }

    fn deadline_of_move(&self, limits: &Limits) -> Deadline {
        let time = limits.clock.map(|clock| clock.remaining).or(limits.time);
        let timeout = self.options.timeout;

        Deadline::after(match time {
            Some(time) => time.saturating_add(timeout.unwrap_or(GRACE)),
            None => timeout.unwrap_or(TIME_WITHOUT_LIMIT),
        })
    }
}

impl<G: Game<View: Spoken<Move = G::Action>>> Player<G> for Client {
    fn new_game(&mut self, _: u64, stop: &Stop) -> Result<(), Fault> {
        if !self.is_greeted {
            self.greet(stop)?;
        }
        self.process.send("uginewgame");
        self.exchange("isready", "readyok", stop)
    }

    fn act(&mut self, turn: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        let limits = limits_for_move(self.options.limits.as_ref(), turn.limits());
        let position = format!("position {}", turn.transcript());
        self.process.send(&position);
        self.process.send(&go_command(&limits, turn.clocks()));

        let mut score = None;
        let deadline = self.deadline_of_move(&limits);
        let best_move = self.process.wait_for(deadline, stop, |line| {
            score = score_in(line).or(score);
            best_move_in(line)
        })?;

        self.last_score = score;
        turn.parse_move(&best_move)
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}
