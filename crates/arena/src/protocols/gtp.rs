//! The referee's side of the Go Text Protocol, version 2. The program keeps the board, and is told
//! each move once.

use std::time::Duration;

use oihan_files::quoted;
use oihan_search::{Limits, Stop};

use super::client::{Match, Program, Protocol};
use crate::Fault;
use crate::deadline::Deadline;
use crate::search::Turn;
use crate::spec::Assignment;

const PASS: &str = "pass";

#[derive(Clone)]
pub struct Client {
    colours: [&'static str; 2],
    /// The size to ask for, unless the description names one.
    board_size: Option<u32>,
    /// How many of the game's moves the program knows, once it has been told the time control.
    known_moves: Option<usize>,
}

/// The protocol cannot limit a search but by whole seconds, so a command or an option may ask for
/// the limits as `{depth}`, `{nodes}` and `{time}`. Those of the player's `own` must be asked for.
pub fn fill_in(
    texts: &mut [&mut String],
    own: Option<&Limits>,
    of_match: &Limits,
) -> Result<(), String> {
    let limits = own.unwrap_or(of_match);
    let values = [
        ("depth", limits.depth.map(|depth| depth.to_string())),
        ("nodes", limits.nodes.map(|nodes| nodes.to_string())),
        ("time", limits.time.map(|it| it.as_secs_f64().to_string())),
    ];

    for (name, value) in values {
        let placeholder = format!("{{{name}}}");
        let is_asked_for = texts.iter().any(|text| text.contains(&placeholder));

        match value {
            None if is_asked_for => return Err(format!("no {name} is set for {placeholder}")),
            Some(_) if own.is_some() && !is_asked_for && name != "time" => {
                return Err(format!(
                    "GTP has no limit of {name}, so put {placeholder} in the command or an option"
                ));
            }
            Some(value) => {
                (texts.iter_mut()).for_each(|it| **it = it.replace(&placeholder, &value));
            }
            None => {}
        }
    }
    Ok(())
}

/// The program's answer to a command, or its reason for refusing.
fn ask(
    program: &Program,
    command: &str,
    deadline: Deadline,
    stop: &Stop,
) -> Result<Result<String, String>, Fault> {
    program.process.send(command);

    // An answer starts with `=` or `?`, and ends with a blank line.
    let mut answer = None;
    program.process.wait_for(deadline, stop, |line| {
        match (&answer, line.split_at_checked(1)) {
            (None, Some(("=", text))) => answer = Some(Ok(text.trim().to_owned())),
            (None, Some(("?", why))) => answer = Some(Err(why.trim().to_owned())),
            _ => {}
        }
        answer.take_if(|_| line.is_empty())
    })
}

fn refusal(command: &str, why: &str) -> Fault {
    Fault::new(format!("refused {}: {why}", quoted(command)))
}

/// Sends a command that the program must obey.
fn order(program: &Program, command: &str, stop: &Stop) -> Result<(), Fault> {
    let answer = ask(program, command, program.deadline_of_answer(), stop)?;
    answer.map(drop).map_err(|why| refusal(command, &why))
}

/// Sends one that it may refuse.
fn mention(program: &Program, command: &str, stop: &Stop) -> Result<(), Fault> {
    ask(program, command, program.deadline_of_answer(), stop).map(drop)
}

/// A time for each move is an overtime period of one stone. A clock has no increment, but the
/// program is told what it has left before each move.
fn time_settings(limits: &Limits) -> Option<String> {
    let seconds = |time: Duration| time.as_secs_f64().ceil();
    match (limits.time, limits.clock) {
        (Some(time), _) => Some(format!("time_settings 0 {} 1", seconds(time))),
        (_, Some(clock)) => Some(format!("time_settings {} 0 0", seconds(clock.remaining))),
        _ => None,
    }
}

impl Client {
    pub fn new(setting: &Match) -> Client {
        let mut colours = ["black", "white"];
        if setting.game.player_names()[0].eq_ignore_ascii_case("white") {
            colours.reverse();
        }

        Client {
            colours,
            board_size: (setting.game_word() == "othello").then_some(8),
            known_moves: None,
        }
    }

    /// Tells the program what it does not know yet.
    fn catch_up(
        &self,
        program: &Program,
        turn: &Turn,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<(), Fault> {
        if let (None, Some(command)) = (self.known_moves, time_settings(limits)) {
            mention(program, &command, stop)?;
        }

        let moves = turn.board.states().iter().zip(turn.board.actions());
        for (state, &action) in moves.skip(self.known_moves.unwrap_or(0)) {
            let word = state.write(action);
            let command = format!("play {} {word}", self.colours[state.player()]);

            // Some Othello programs follow passes by themselves, and refuse to be told of them.
            let send = if word == PASS { mention } else { order };
            send(program, &command, stop)?;
        }
        Ok(())
    }
}

impl Protocol for Client {
    fn greet(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault> {
        if let (Some(size), None) = (self.board_size, program.option("boardsize")) {
            order(program, &format!("boardsize {size}"), stop)?;
        }
        for Assignment { key, value } in &program.options {
            order(program, &format!("{key} {value}"), stop)?;
        }
        Ok(())
    }

    fn new_game(&mut self, program: &Program, stop: &Stop) -> Result<(), Fault> {
        self.known_moves = None;
        order(program, "clear_board", stop)
    }

    fn choose(
        &mut self,
        program: &Program,
        turn: &Turn,
        limits: &Limits,
        stop: &Stop,
    ) -> Result<(usize, Option<i32>), Fault> {
        let state = turn.board.state();
        // A program that has made the pass by itself might answer with its next move.
        if state.actions() == 1 && state.write(0) == PASS {
            return Ok((0, None));
        }
        self.catch_up(program, turn, limits, stop)?;

        let colour = self.colours[state.player()];
        let remaining = limits.clock.map(|clock| clock.remaining);
        if let (None, Some(left)) = (limits.time, remaining) {
            let command = format!("time_left {colour} {} 0", left.as_secs());
            mention(program, &command, stop)?;
        }

        // A program need not keep to a time for each move, so only a clock shows that it has hung.
        let unhurried = program.deadline_of_move(None);
        let deadline = match remaining {
            Some(_) => program.deadline_of_move(remaining),
            None => unhurried.extended(limits.time.unwrap_or_default()),
        };

        let command = format!("genmove {colour}");
        let word = ask(program, &command, deadline, stop)?;
        let word = word.map_err(|why| refusal(&command, &why))?;
        if word.eq_ignore_ascii_case("resign") {
            return Err(Fault::new("resigned"));
        }

        self.known_moves = Some(turn.board.actions().len() + 1);
        Ok((state.parse(&word)?, None))
    }
}
