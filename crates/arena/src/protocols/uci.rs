//! The referee's side of the Universal Chess Interface, and of UGI, which differs in a few words.

use oihan_files::quoted;
use oihan_search::{Clock, Limits, Stop};

use super::client::{Match, Program, Protocol};
use super::ugi::VARIANT_OPTION;
use crate::Fault;
use crate::search::Turn;
use crate::spec::Assignment;

const UCI_VARIANT_OPTION: &str = "UCI_Variant";

#[derive(Clone)]
pub struct Client {
    /// `uci` or `ugi`.
    name: &'static str,
    /// What `go` calls each seat.
    sides: [&'static str; 2],
    variant: Option<String>,
}

impl Client {
    pub fn ugi(setting: &Match) -> Client {
        Client {
            name: "ugi",
            sides: ["p1", "p2"],
            variant: setting.variant.clone(),
        }
    }

    pub fn uci(setting: &Match) -> Client {
        let black_starts = setting.game.player_names()[0].eq_ignore_ascii_case("black");
        Client {
            name: "uci",
            sides: if black_starts { ["b", "w"] } else { ["w", "b"] },
            variant: Some(setting.game_word()),
        }
    }

    /// The option that chooses the game. A UCI program is given it only if it offers the game.
    fn variant_option(&self, announced: &[String]) -> Option<Assignment> {
        let value = self.variant.clone()?;
        let is_offered = announcement(announced, UCI_VARIANT_OPTION)
            .is_some_and(|line| line.split(" var ").skip(1).any(|name| name == value));

        let key = match self.name {
            "ugi" => VARIANT_OPTION.into(),
            _ => is_offered.then_some(UCI_VARIANT_OPTION)?.into(),
        };
        Some(Assignment { key, value })
    }

    fn go_command(&self, limits: &Limits, clocks: Option<[Clock; 2]>) -> String {
        let mut command = String::from("go");

        for (side, clock) in self.sides.iter().zip(clocks.iter().flatten()) {
            command += &format!(" {side}time {}", clock.remaining.as_millis());
            command += &format!(" {side}inc {}", clock.increment.as_millis());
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
}

impl Protocol for Client {
    fn greet(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault> {
        let process = &program.process;
        let last_line = format!("{}ok", self.name);
        let mut announced = Vec::new();

        process.send(self.name);
        process.wait_for(program.deadline_of_answer(), stop, |line| {
            announced.extend(line.strip_prefix("option name ").map(String::from));
            (line == last_line).then_some(())
        })?;

        // A UCI program says nothing of an option that it lacks, and plays on with its defaults.
        let is_unknown = |option: &&Assignment| announcement(&announced, &option.key).is_none();
        if let ("uci", Some(option)) = (self.name, program.options.iter().find(is_unknown)) {
            return Err(Fault::new(format!("has no option {}", quoted(&option.key))));
        }

        let variant = self.variant_option(&announced);
        for Assignment { key, value } in variant.iter().chain(&program.options) {
            process.send(&format!("setoption name {key} value {value}"));
        }
        Ok(())
    }

    fn new_game(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault> {
        let process = &program.process;
        process.send(&format!("{}newgame\nisready", self.name));

        let is_ready = |line: &str| (line == "readyok").then_some(());
        process.wait_for(program.deadline_of_answer(), stop, is_ready)
    }

    fn choose(
        &mut self,
        program: &Program,
        turn: &Turn,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<(usize, Option<i32>), Fault> {
        let process = &program.process;
        process.send(&format!("position {}", turn.board.transcript()));
        process.send(&self.go_command(limits, turn.clocks));

        let time = limits.clock.map(|clock| clock.remaining).or(limits.time);
        let mut score = None;
        let best_move = process.wait_for(program.deadline_of_move(time), stop, |line| {
            score = score_in(line).or(score);
            best_move_in(line)
        })?;

        Ok((turn.board.state().parse(&best_move)?, score))
    }
}

/// What a program has announced of the option with this name.
fn announcement<'a>(announced: &'a [String], name: &str) -> Option<&'a str> {
    let mut options = announced.iter().filter_map(|it| it.split_once(" type "));
    let (_, details) = options.find(|(other, _)| other.eq_ignore_ascii_case(name))?;
    Some(details)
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
